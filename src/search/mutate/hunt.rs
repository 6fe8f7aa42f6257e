//! Looking for an input that exposes a program which the cases let through.

use super::{Deadline, Fate, Mutate, Survivor, Suspect, require_sound};
use crate::base::blob::Blob;
use crate::base::error::{Result, error};
use crate::base::notice::Progress;
use crate::base::units::counted;
use crate::build::Built;
use crate::judging::{CaseResult, Judge};
use crate::problem::Trial;
use crate::run::Slot;
use crate::search::inputs::{enumerate, enumerated, judge_input, with_input};

/// This many generated inputs expose most faults.
const QUICK_LOOK: u64 = 200;

/// Every program gets a quick look before any gets the rest, so that a harmless one cannot use up a time budget.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    Quick,
    Rest,
}

pub struct Hunter<'a> {
    mutate: &'a Mutate<'a>,
    original: &'a Built,
    /// Kept, since every survivor needs all of it.
    enumeration: Vec<Blob>,
    noun: &'static str,
    complete: bool,
    draws: u64,
}

impl<'a> Hunter<'a> {
    pub fn new(mutate: &'a Mutate<'a>, original: &'a Built) -> Result<Self> {
        let Mutate { pool, problem, .. } = *mutate;
        let mut hunter = Self { mutate, original, enumeration: Vec::new(), noun: "input", complete: false, draws: 0 };
        if problem.roles.enumerator.is_some() {
            let all = enumerate(pool, problem, mutate.size)?;
            (hunter.noun, hunter.complete) = (all.noun, all.complete);
            hunter.enumeration =
                pool.map((0..).zip(all.inputs), |slot, item| Ok(enumerated(slot, problem, all.noun, item)?.1))?;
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

    /// The original's result on a new input. If it fails there too, the input says nothing about a variant.
    pub fn try_original(&self, slot: &mut Slot, trial: &Trial) -> Result<CaseResult> {
        let problem = self.mutate.problem;
        let result = Judge::new(problem, self.original, problem.limits).case(slot, trial, 0)?;
        require_sound(&result)?;
        match result.verdict.filter(|_| result.failed()) {
            None => Ok(result),
            Some(verdict) => Err(with_input(
                error!(
                    "mutate needs a right solution, and {} itself is {verdict} on {}: {}\nmend it first; `judge stress` shrinks such an input",
                    self.original.program.name, trial.name, result.message
                ),
                &trial.input,
            )),
        }
    }

    /// Settles the fate of each survivor. Returns the different inputs that exposed them.
    pub fn hunt_all(
        &self,
        survivors: &mut [Survivor],
        suspects: &mut [Suspect],
        deadline: Deadline,
    ) -> Result<Vec<Trial>> {
        let mut exposing: Vec<Trial> = Vec::new();
        for (round, title) in [(Round::Quick, "hunting for inputs"), (Round::Rest, "hunting further")] {
            let left = Vec::from_iter(survivors.iter_mut().filter(|survivor| survivor.exposed_by.is_none()));
            let progress = Progress::new(title, Some(left.len() as u64));
            for survivor in left {
                let suspect = &mut suspects[survivor.place];
                (suspect.fate, survivor.exposed_by) = self.hunt(&survivor.built, &exposing, round, deadline)?;
                if let Some(found) = &survivor.exposed_by {
                    (suspect.verdict, suspect.input, suspect.message) =
                        (found.verdict, found.input.clone(), found.message.clone());
                    if let Some(new) = found.trial().filter(|_| found.position >= exposing.len() as u64) {
                        self.mutate.pool.with_slot(|slot| self.try_original(slot, new))?;
                        exposing.push(new.clone());
                    }
                }
                progress.advance();
            }
        }
        Ok(exposing)
    }

    /// Tries the inputs that exposed others, then generated ones, then the enumeration.
    fn hunt(
        &self,
        built: &Built,
        known: &[Trial],
        round: Round,
        deadline: Deadline,
    ) -> Result<(Fate, Option<CaseResult>)> {
        let Mutate { pool, problem, draws, start, .. } = *self.mutate;
        let judge = Judge::new(problem, built, problem.limits).starting(start);
        let first = known.len() as u64;
        let (looked, total) = (first + self.draws.min(QUICK_LOOK), first + self.draws + self.enumeration.len() as u64);
        let positions = (0..first).chain(if round == Round::Quick { first..looked } else { looked..total });
        let input = |slot: &mut Slot, position: u64| -> Result<(String, Blob)> {
            if let Some(trial) = known.get(position as usize) {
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

        let found = judge.search(|| {
            pool.find(positions.clone().take_while(|_| !deadline.has_passed()), |slot, position| {
                let (name, input) = input(slot, position)?;
                let (result, _) = judge_input(slot, &judge, &name, &input, position)?;
                require_sound(&result).map(|()| Some(result).filter(CaseResult::failed))
            })
        })?;
        let fate = match &found {
            Some(_) => Fate::Missed,
            None if round == Round::Quick || deadline.has_passed() => Fate::Untried,
            None if self.complete => Fate::Equivalent,
            None => Fate::NoDifferenceFound,
        };
        Ok((fate, found))
    }
}
