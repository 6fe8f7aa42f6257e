//! What the inputs so far have come to.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use super::drawer::{Input, Recipe};
use crate::base::error::{Error, Result};
use crate::base::notice::Progress;
use crate::base::units::Size;
use crate::judging::Outcome;
use crate::problem::{Shape, Verdict};
use crate::search::admit::with_input;

/// Crashes are told apart by how the program ended.
const MOST_CRASHES: usize = 3;
/// Times that are this close say nothing about which input is slower.
const NOISE: Duration = Duration::from_millis(2);
const NOISE_PART: u32 = 10;

/// A run of the ordinary build that broke no limit.
#[derive(Clone)]
pub struct Timing {
    pub recipe: Recipe,
    pub cpu: Duration,
    pub memory: Size,
}

pub struct Timed {
    pub input: Input,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Results {
    tried: HashSet<blake3::Hash>,
    /// Those of the largest size that the ordinary build has run.
    timed: HashSet<blake3::Hash>,
    pub timings: Vec<Timing>,
    pub forecasts: HashMap<Shape, f64>,
    /// The input on which a limit was broken. It ends the search.
    pub breach: Option<Timed>,
    pub crashes: Vec<Timed>,
    pub progress: Option<Progress>,
}

impl Results {
    /// How many different inputs have been run.
    pub fn tried(&self) -> u64 {
        self.tried.len() as u64
    }

    pub fn at_full_size(&self) -> u64 {
        self.timed.len() as u64
    }

    /// Notes an input, and what the ordinary build made of it if that was run.
    pub fn add(&mut self, input: Input, outcome: Option<Outcome>, full_size: u64) -> Result<ControlFlow<()>> {
        let hash = input.text.hash()?;
        if self.tried.insert(hash) {
            self.progress.iter().for_each(Progress::advance);
        }
        let Some(outcome) = outcome else { return Ok(ControlFlow::Continue(())) };
        if input.recipe.size == full_size {
            self.timed.insert(hash);
        }
        if !is_breach(&outcome) {
            self.timings.push(Timing {
                recipe: input.recipe.clone(),
                cpu: outcome.usage.cpu,
                memory: outcome.usage.memory,
            });
        }
        self.note_failure(Timed { input, outcome })?;
        Ok(if self.breach.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// Keeps the first breach, and the first input for each kind of crash.
    pub fn note_failure(&mut self, find: Timed) -> Result<()> {
        let is_new_crash = self.crashes.iter().all(|known| !known.outcome.fails_like(&find.outcome));
        match find.outcome.verdict() {
            None | Some(Verdict::Ac) => {}
            Some(Verdict::Je) => return Err(with_input(Error::Role(find.outcome.message()), &find.input.text)),
            Some(_) if is_breach(&find.outcome) => _ = self.breach.get_or_insert(find),
            Some(_) if is_new_crash && self.crashes.len() < MOST_CRASHES => self.crashes.push(find),
            Some(_) => {}
        }
        Ok(())
    }

    /// The place of the slowest timing. Among those that a clock cannot tell apart, size and then the forecast decide.
    pub fn slowest(&self) -> Option<usize> {
        let most = self.timings.iter().map(|timing| timing.cpu).max()?;
        let least = most.saturating_sub(NOISE.max(most / NOISE_PART));
        let rank = |place: &usize| {
            let Timing { recipe, cpu, .. } = &self.timings[*place];
            (recipe.size, self.forecasts.get(&recipe.shape).map(|&forecast| forecast as u128), *cpu)
        };
        (0..self.timings.len()).filter(|&place| self.timings[place].cpu >= least).max_by_key(rank)
    }
}

pub fn is_breach(outcome: &Outcome) -> bool {
    matches!(outcome.verdict(), Some(Verdict::Tle | Verdict::Mle | Verdict::Ole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forecast_decides_only_between_times_that_are_alike() {
        let slowest = |millis: [u64; 2]| {
            let mut results = Results::default();
            for (seed, millis) in (0..).zip(millis) {
                let recipe = Recipe { shape: Shape { settings: Vec::new(), seed }, size: 1 };
                results.forecasts.insert(recipe.shape.clone(), seed as f64);
                results.timings.push(Timing { recipe, cpu: Duration::from_millis(millis), memory: Size(0) });
            }
            results.slowest()
        };
        assert_eq!([[2, 1], [100, 95], [100, 80], [9, 1]].map(slowest), [1, 1, 0, 0].map(Some));
    }
}
