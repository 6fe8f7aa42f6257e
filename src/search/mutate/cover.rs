//! Choosing few inputs that catch every program which the cases miss.

use std::collections::HashSet;

use super::expose::Exposer;
use super::{Deadline, Mutate, Survivor, require_sound};
use crate::base::error::Result;
use crate::base::notice::Progress;
use crate::judging::Judge;
use crate::problem::{Limits, Trial, Verdict};
use crate::run::Slot;
use crate::search::small_cases;

/// Real mistakes are only like the variants, and the fewest cases that catch those let some through. So a cover
/// catches each variant this many times, until it has [`ENOUGH`] cases.
const DEPTH: usize = 4;
const ENOUGH: usize = 16;

/// A cover may choose among this many generated inputs, besides those that the searches found.
const SPARE_INPUTS: u64 = 24;

struct Candidate {
    trial: Trial,
    hash: blake3::Hash,
    /// Scaled from the original's time.
    limits: Limits,
}

impl Mutate<'_> {
    /// Returns each chosen input with the places in `missed` of the programs that it is the first to catch.
    /// Once the deadline has passed, a program is known to fail only on the input that its search found.
    pub(super) fn cover(
        &self,
        exposer: &Exposer,
        missed: &[Survivor],
        exposing: &[Trial],
        deadline: Deadline,
    ) -> Result<Vec<(Trial, Vec<usize>)>> {
        if missed.is_empty() {
            return Ok(Vec::new());
        }
        let progress = Progress::new("choosing cases", Some(missed.len() as u64));
        let candidates = self.candidates(exposer, exposing, deadline)?;
        let fails = self.pool.map(missed.iter(), |slot, program| {
            self.failures_of(slot, program, &candidates, deadline).inspect(|_| progress.advance())
        })?;
        let exposes = |input: usize| Vec::from_iter(fails.iter().map(|row| row[input]));
        let chosen = greedy_cover(&Vec::from_iter((0..candidates.len()).map(exposes)));
        Ok(chosen.into_iter().map(|(input, caught)| (candidates[input].trial.clone(), caught)).collect())
    }

    fn candidates(&self, exposer: &Exposer, exposing: &[Trial], deadline: Deadline) -> Result<Vec<Candidate>> {
        let mut trials = exposing.to_vec();
        if let Some(drawn) = self.drawn.filter(|_| !deadline.has_passed()) {
            trials.extend(small_cases(self.pool, self.problem, drawn, SPARE_INPUTS.min(self.count), deadline.left())?);
        }
        let candidates = self.pool.map(trials.into_iter(), |slot, trial| {
            let Some(original) = exposer.run_original(slot, &trial)? else { return Ok(None) };
            Ok(Some(Candidate {
                hash: trial.input.hash()?,
                trial,
                limits: self.limits_scaled_from(original.usage.cpu),
            }))
        })?;
        let mut seen = HashSet::new();
        Ok(candidates.into_iter().flatten().filter(|candidate| seen.insert(candidate.hash)).collect())
    }

    /// Which candidates a program fails on. A time-out under a scaled limit need not be one under the real limit,
    /// and is slow to come by, so it does not count and ends the trying.
    fn failures_of(
        &self,
        slot: &mut Slot,
        program: &Survivor,
        candidates: &[Candidate],
        deadline: Deadline,
    ) -> Result<Vec<bool>> {
        let found = program.exposed_by.as_ref();
        let own = found.map(|own| own.trial.input.hash()).transpose()?;
        let mut hangs = found.is_some_and(|found| found.verdict() == Some(Verdict::Tle));
        let fails = |Candidate { trial, hash, limits }: &Candidate| {
            if own == Some(*hash) || hangs || deadline.has_passed() {
                return Ok(own == Some(*hash));
            }
            let result = Judge::new(self.problem, &program.built, *limits).once(slot, trial)?;
            hangs = result.verdict() == Some(Verdict::Tle);
            require_sound(&result).map(|()| result.falls_short() && !hangs)
        };
        candidates.iter().map(fails).collect()
    }
}

/// Chooses few inputs that together expose every program, [`DEPTH`] times where they can. `exposes[input][program]`
/// says which does which. Returns each chosen input with the programs that it is the first to expose.
fn greedy_cover(exposes: &[Vec<bool>]) -> Vec<(usize, Vec<usize>)> {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(200))]

        #[test]
        fn each_program_is_credited_once_and_only_a_needed_input_makes_the_cover_large(
            exposes in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.1), 40), 1..60),
        ) {
            let chosen = greedy_cover(&exposes);
            let mut credited = Vec::from_iter(chosen.iter().flat_map(|(_, programs)| programs.clone()));
            credited.sort();
            prop_assert_eq!(credited, Vec::from_iter((0..40).filter(|&program| exposes.iter().any(|row| row[program]))));
            prop_assert!(chosen.iter().all(|(input, programs)| programs.iter().all(|&program| exposes[*input][program])));
            prop_assert!(chosen.iter().skip(ENOUGH).all(|(_, programs)| !programs.is_empty()));
        }
    }
}
