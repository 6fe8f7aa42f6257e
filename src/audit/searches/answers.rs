//! Who gives the answers to new inputs: the problem's oracle, or else one of its accepted solutions.

use super::{first_line, or_reason};
use crate::audit::budget::Deadline;
use crate::audit::solutions::{Lineup, Solution};
use crate::base::error::Result;
use crate::build::Source;
use crate::judging::Judge;
use crate::load;
use crate::problem::{Effort, Problem, Trial, Verdict};
use crate::run::Pool;

/// Solutions whose times differ by less than this count as equally fast, so that noise does not choose among them.
const ALIKE_MS: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Giver {
    /// An oracle that is none of the accepted solutions.
    Oracle,
    /// The accepted solution at this place.
    Solution(usize),
    /// Why there is none.
    Missing(String),
}

pub struct Answers {
    pub giver: Giver,
    /// The problem, with the giver as its oracle.
    pub problem: Problem,
}

/// The places of the accepted solutions that give a wrong output for a trial, and of those that give a right one.
pub struct Vote {
    pub wrong: Vec<usize>,
    pub right: Vec<usize>,
}

pub fn speed_class(solution: &Solution) -> u64 {
    (solution.slowest_ms / ALIKE_MS) as u64
}

/// Why the reference's outputs cannot serve as answers, if they cannot. An answer may hold more than an output does.
fn unfitness(pool: &Pool, problem: &Problem, deadline: Deadline) -> Result<Option<String>> {
    if problem.jury.only_compares() {
        return Ok(None);
    }
    let found = pool.find(problem.cases.iter().take_while(|_| !deadline.has_passed()), |slot, case| {
        let trial = problem.stored_trial(slot, case)?;
        let answer = problem.answer(slot, &trial)?.unwrap_or_default();
        problem.jury.dispute(slot, &trial.with_answer(&answer), &answer)
    });
    Ok(or_reason(found)?.unwrap_or_else(Some))
}

impl Answers {
    pub fn find(pool: &Pool, problem: &Problem, lineup: &Lineup, deadline: Deadline) -> Result<Self> {
        // Accepted solutions that differ are a fault whichever is wrong. If both are right, a checker is lacking.
        let problem = Problem { states_comparison: true, doubts_reference: false, ..problem.clone() };
        if problem.roles.oracle.is_some() {
            let real = |source: &Source| source.path().and_then(|path| path.canonicalize().ok());
            let reference = problem.roles.references.first().and_then(|reference| real(&reference.tool().source));
            let is_it = |solution: &Solution| reference.is_some() && real(&solution.contender.source) == reference;
            return Ok(Self {
                giver: lineup.accepted.iter().position(is_it).map_or(Giver::Oracle, Giver::Solution),
                problem,
            });
        }
        if problem.jury.passes > 1 {
            return Ok(Self::missing(
                &problem,
                "no solution's output can be the answer to a problem with several passes".into(),
            ));
        }
        let answers = Self::by_the_fastest(&problem, lineup, "there is no accepted solution to give answers");
        let Giver::Solution(place) = answers.giver else { return Ok(answers) };
        let Some(cause) = unfitness(pool, &answers.problem, deadline)? else { return Ok(answers) };
        let (name, cause) = (lineup.accepted[place].name(), first_line(&cause));
        Ok(Self::missing(
            &problem,
            format!(
                "new inputs have no answers, since an output of {name} does not serve as one ({cause}); set `reference` to a program that prints answers"
            ),
        ))
    }

    pub fn by(problem: &Problem, lineup: &Lineup, place: usize) -> Self {
        let reference = load::as_reference(problem, &lineup.accepted[place].contender.source);
        Self { giver: Giver::Solution(place), problem: problem.answered_by(vec![reference]) }
    }

    /// Of the accepted solutions that have not been found to fail.
    pub fn by_the_fastest(problem: &Problem, lineup: &Lineup, if_none: &str) -> Self {
        match lineup.sound().min_by_key(|&place| speed_class(&lineup.accepted[place])) {
            Some(place) => Self::by(problem, lineup, place),
            None => Self::missing(problem, if_none.into()),
        }
    }

    fn missing(problem: &Problem, why: String) -> Self {
        Self { giver: Giver::Missing(why), problem: problem.answered_by(Vec::new()) }
    }

    pub fn vote(&self, pool: &Pool, lineup: &Lineup, voters: Vec<usize>, trial: &Trial) -> Result<Vote> {
        let outcomes = pool.map(voters.into_iter(), |slot, place| {
            let judge = Judge::new(&self.problem, lineup.accepted[place].built()?, self.problem.limits);
            Ok((place, or_reason(judge.once(slot, trial))?.ok()))
        })?;
        let (mut wrong, mut right) = (Vec::new(), Vec::new());
        for (place, outcome) in outcomes {
            match outcome {
                Some(outcome)
                    if matches!(outcome.verdict(), Some(Verdict::Wa | Verdict::Je)) || outcome.is_partial() =>
                {
                    wrong.push(place)
                }
                Some(outcome) if !outcome.falls_short() => right.push(place),
                _ => {}
            }
        }
        Ok(Vote { wrong, right })
    }

    /// The trial with the answer that may be saved with it. One accepted solution's is sure only if no other contradicts
    /// it, since most of them may share a fault.
    pub fn settled(&self, pool: &Pool, lineup: &Lineup, trial: &Trial) -> Result<Trial> {
        let answer = match &trial.answer {
            Some(answer) => Some(answer.clone()),
            None => or_reason(pool.with_slot(|slot| self.problem.ask(slot, trial, Effort::Fresh)))?
                .ok()
                .and_then(|own| own.given()),
        };
        let answered = Trial { answer, ..trial.clone() };
        if self.giver == Giver::Oracle || answered.answer.is_none() {
            return Ok(answered);
        }
        let is_agreed = self.vote(pool, lineup, Vec::from_iter(0..lineup.accepted.len()), &answered)?.wrong.is_empty();
        Ok(Trial { answer: answered.answer.filter(|_| is_agreed), ..trial.clone() })
    }
}
