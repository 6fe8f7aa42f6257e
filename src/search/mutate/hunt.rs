//! Looking for an input that exposes a program which the cases let through.

use std::time::Instant;

use super::{Fate, Mutate};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::units::counted;
use crate::build::Built;
use crate::judging::{CaseResult, Judge};
use crate::problem::Verdict;
use crate::run::Slot;
use crate::search::inputs::{enumerate, judge_input, require_valid};

/// This many generated inputs expose most faults.
const QUICK_LOOK: u64 = 200;

/// Real mistakes are only like the variants, and the fewest cases that catch those let some through. So a cover
/// catches each variant this many times, until it has [`ENOUGH`] cases.
const DEPTH: usize = 4;
const ENOUGH: usize = 16;

/// Every program gets a quick look before any gets the rest, so that a harmless one cannot use up a time budget.
#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    Quick,
    Rest,
}

pub struct Hunter<'a> {
    mutate: &'a Mutate<'a>,
    /// Kept, since every survivor needs all of it.
    enumeration: Vec<Blob>,
    noun: &'static str,
    complete: bool,
    draws: u64,
}

impl<'a> Hunter<'a> {
    pub fn new(mutate: &'a Mutate<'a>) -> Result<Self> {
        let Mutate { pool, problem, .. } = *mutate;
        let mut hunter = Self { mutate, enumeration: Vec::new(), noun: "input", complete: false, draws: 0 };
        if problem.roles.enumerator.is_some() {
            let all = enumerate(pool, problem, mutate.size)?;
            (hunter.noun, hunter.complete) = (all.noun, all.complete);
            hunter.enumeration = pool.map(all.inputs, |slot, input| {
                let input = input?;
                require_valid(slot, problem, &input, || "the enumerator made an invalid input".into()).map(|()| input)
            })?;
        }
        if let Some(draws) = mutate.draws {
            draws.check_seeding(pool)?;
            hunter.draws = if hunter.complete { QUICK_LOOK } else { mutate.count };
        }
        Ok(hunter)
    }

    /// What a hunt that finds nothing has tried.
    pub fn searched(&self) -> String {
        let enumerated =
            (!self.enumeration.is_empty()).then(|| format!("all {}", counted(self.enumeration.len(), self.noun)));
        let generated = (self.draws > 0 && !self.complete).then(|| counted(self.draws, "generated input"));
        let tried: Vec<String> = enumerated.into_iter().chain(generated).collect();
        if tried.is_empty() { "no input, for lack of a generator or an enumerator".into() } else { tried.join(" and ") }
    }

    /// Tries the inputs that exposed others, then generated ones, then the enumeration.
    pub fn hunt(
        &self,
        built: &Built,
        known: &[CaseResult],
        round: Round,
        deadline: Option<Instant>,
    ) -> Result<(Fate, Option<CaseResult>)> {
        let Mutate { pool, problem, draws, start, .. } = *self.mutate;
        let judge = Judge::new(problem, built, problem.limits).starting(start);
        let first = known.len() as u64;
        let (looked, total) = (first + self.draws.min(QUICK_LOOK), first + self.draws + self.enumeration.len() as u64);
        let positions = (0..first).chain(if round == Round::Quick { first..looked } else { looked..total });
        let input = |slot: &mut Slot, position: u64| -> Result<(String, Blob)> {
            if let Some(trial) = known.get(position as usize).and_then(CaseResult::trial) {
                return Ok((trial.name.clone(), trial.input.clone()));
            }
            Ok(match (position - first, draws) {
                (index, Some(draws)) if index < self.draws => {
                    (draws.origin(index), draws.draw(slot, problem, index, judge.start())?)
                }
                (index, _) => (
                    format!("{} {}", self.noun, index - self.draws + 1),
                    self.enumeration[(index - self.draws) as usize].clone(),
                ),
            })
        };
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let found = judge.search(|| {
            pool.find(positions.clone().take_while(|_| has_time()), |slot, position| {
                let (name, input) = input(slot, position)?;
                let (result, _) = judge_input(slot, &judge, &name, &input, position)?;
                super::require_sound(&result).map(|()| Some(result).filter(CaseResult::failed))
            })
        })?;
        let fate = match &found {
            Some(_) => Fate::Missed,
            None if round == Round::Quick || !has_time() => Fate::Untried,
            None if self.complete => Fate::Equivalent,
            None => Fate::NoDifferenceFound,
        };
        Ok((fate, found))
    }
}

/// Chooses few inputs that together expose every program, [`DEPTH`] times where they can. `exposes[input][program]`
/// says which does which. Returns each chosen input with the programs that it is the first to expose.
pub fn greedy_cover(exposes: &[Vec<bool>]) -> Vec<(usize, Vec<usize>)> {
    let mut times = vec![0; exposes.first().map_or(0, Vec::len)];
    let mut chosen: Vec<(usize, Vec<usize>)> = Vec::new();
    for depth in 1..=DEPTH {
        while depth == 1 || chosen.len() < ENOUGH {
            let exposed = |input: usize| (0..exposes[input].len()).filter(move |&program| exposes[input][program]);
            let gain = |input: usize| exposed(input).filter(|&program| times[program] < depth).count();
            let unused = (0..exposes.len()).rev().filter(|input| chosen.iter().all(|(used, _)| used != input));
            let Some(best) = unused.max_by_key(|&input| gain(input)).filter(|&best| gain(best) > 0) else { break };
            chosen.push((best, exposed(best).filter(|&program| times[program] == 0).collect()));
            exposed(best).for_each(|program| times[program] += 1);
        }
    }
    chosen
}

/// Whether a failure under a scaled time limit would be one under the real limit too, given how the program
/// failed there before.
pub fn carries_over(scaled: &CaseResult, real: &CaseResult) -> bool {
    scaled.failed() && (scaled.verdict != Some(Verdict::Tle) || real.verdict == Some(Verdict::Tle))
}
