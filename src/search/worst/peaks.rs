//! From the results to a result: the slowest input and the one that took most memory, each run again alone.

use std::collections::HashMap;
use std::time::Duration;

use super::drawer::{Input, Recipe};
use super::fit::Resource;
use super::growth::Series;
use super::optimiser::Optimiser;
use super::results::{Results, Timed, is_breach};
use super::words;
use crate::base::error::{Result, bail, error};
use crate::base::notice::Progress;
use crate::base::units::millis;
use crate::judging::{Outcome, Peak, Worst};
use crate::problem::{Trial, Verdict};
use crate::run::{Ending, Slot, Turn};

/// The slowest input may have been slow by chance. So the slowest few are run again, for about so long in all.
const MOST_RERUNS: usize = 6;
const RERUN_TIME: Duration = Duration::from_secs(1);
/// An input up to this long is shown in the report.
const LONGEST_SHOWN: u64 = 400;

/// No method is too slow for an input whose count is this small.
const TINY: u64 = 8;

pub struct Peaks {
    pub tried: u64,
    pub seconds: f64,
    /// The run that broke a limit, if one did, and then the crashes.
    pub failures: Vec<Outcome>,
    /// Whether the slowest shape is stopped even at a tiny size.
    pub hangs: bool,
    /// The one that broke a limit, or else the slowest.
    pub input: Trial,
    pub record: Worst,
}

impl Optimiser<'_> {
    fn rerun(&self, slot: &mut Slot, recipe: &Recipe) -> Result<Timed> {
        let input = self.drawer.draw_again(slot, recipe)?;
        let trial = self.drawer.trial(slot, &input)?;
        Ok(Timed { outcome: self.judge.case(slot, &trial, Turn::Extra)?, input })
    }

    /// The slowest of those that broke no limit. It may break one now.
    fn slowest(&self, slot: &mut Slot, results: &mut Results) -> Result<Option<Timed>> {
        let (mut reruns, mut spent) = (HashMap::new(), Duration::ZERO);
        while let Some(place) = results.slowest() {
            if let Some(find) = reruns.remove(&place) {
                return Ok(Some(find));
            }
            let find = self.rerun(slot, &results.timings[place].recipe)?;
            (results.timings[place].cpu, spent) = (find.outcome.usage.cpu, spent + find.outcome.usage.cpu);
            if is_breach(&find.outcome) {
                return Ok(Some(find));
            }
            reruns.insert(place, find);
            if reruns.len() == MOST_RERUNS || spent >= RERUN_TIME {
                break;
            }
        }
        Ok(reruns.into_values().max_by_key(|find| find.outcome.usage.cpu))
    }

    /// The find that is reported first: a breach, or else the slowest input.
    fn worst(&self, slot: &mut Slot, results: &mut Results) -> Result<Timed> {
        if let Some(breach) = results.breach.take() {
            return Ok(breach);
        }
        if results.at_full_size() == 0 {
            let said = self.drawer.last_refusal().unwrap_or_default();
            bail!(
                Role,
                "the validator refused every one of the spec's largest inputs; state more of its rules in the spec, or pass --generator\nof the last it said: {said}"
            );
        }
        self.slowest(slot, results)?.ok_or_else(|| error!(System, "no input was timed"))
    }

    /// The input that used more of a resource than `worst` did, if one did.
    fn rival(
        &self,
        slot: &mut Slot,
        results: &mut Results,
        worst: &Timed,
        resource: Resource,
    ) -> Result<Option<Timed>> {
        let usage = &worst.outcome.usage;
        let rival = match (resource, worst.outcome.verdict()) {
            (Resource::Time, Some(Verdict::Mle | Verdict::Ole)) => {
                results.timings.iter().max_by_key(|timing| timing.cpu).filter(|timing| timing.cpu > usage.cpu)
            }
            (Resource::Time, _) => None,
            // The same run differs by a few pages from one time to the next.
            (Resource::Memory, _) => {
                let is_more = |kib: u64| kib > usage.memory.in_kib() + usage.memory.in_kib() / 50 + 512;
                results
                    .timings
                    .iter()
                    .max_by_key(|timing| timing.memory)
                    .filter(|timing| is_more(timing.memory.in_kib()))
            }
        };
        let rival = rival.map(|timing| self.rerun(slot, &timing.recipe)).transpose()?;
        Ok(rival.filter(|rival| resource == Resource::Time || rival.outcome.usage.memory > usage.memory))
    }

    fn describe(&self, input: &Input) -> String {
        words::describe(input, &self.drawer.dials, &words::traits(input))
    }

    /// Leaves out the traits that its time does not depend on.
    fn describe_briefly(&self, input: &Input) -> Result<String> {
        if words::traits(input).len() < 2 {
            return Ok(self.describe(input));
        }
        let estimator = self.estimator()?;
        let telling = self.search.pool.with_slot(|slot| words::telling_traits(slot, &estimator, input))?;
        Ok(words::describe(input, &self.drawer.dials, &telling))
    }

    fn peak(&self, find: &Timed, words: String, series: &Series, resource: Resource) -> Result<Peak> {
        let (text, usage) = (&find.input.text, &find.outcome.usage);
        let shown = (text.len() <= LONGEST_SHOWN).then(|| text.slice(0, LONGEST_SHOWN)).transpose()?;
        Ok(Peak {
            words,
            bytes: text.len(),
            input: shown.map(|bytes| String::from_utf8_lossy(&bytes).into()),
            cpu_ms: millis(usage.cpu),
            memory_kib: usage.memory.in_kib(),
            killed: matches!(usage.ending, Ending::Stopped(_)),
            growth: series.growth(resource, self.search.problem.limits),
        })
    }

    /// The peaks of time and of memory. `words` describe `worst`.
    fn peaks(&self, slot: &mut Slot, results: &mut Results, worst: &Timed, words: &str) -> Result<[Peak; 2]> {
        let series = self.measure_growth(slot, results, worst)?;
        let mut peak = |resource| {
            let Some(rival) = self.rival(slot, results, worst, resource)? else {
                return self.peak(worst, words.into(), &series, resource);
            };
            let series = self.measure_growth(slot, results, &rival)?;
            let peak = self.peak(&rival, self.describe(&rival.input), &series, resource);
            results.note_failure(rival).and(peak)
        };
        Ok([peak(Resource::Time)?, peak(Resource::Memory)?])
    }

    pub fn conclude(&self, mut results: Results) -> Result<Peaks> {
        let pool = self.search.pool;
        let (seconds, _progress) = (self.started.elapsed().as_secs_f64(), Progress::new("measuring growth", None));
        let mut worst = pool.with_slot(|slot| self.worst(slot, &mut results))?;
        let (words, [slowest, hungriest]) = loop {
            let words = match worst.outcome.verdict() {
                Some(Verdict::Mle | Verdict::Ole) => self.describe(&worst.input),
                _ => self.describe_briefly(&worst.input)?,
            };
            let peaks = pool.with_slot(|slot| self.peaks(slot, &mut results, &worst, &words))?;
            // A smaller input may have broken a limit that the largest kept.
            match results.breach.take().filter(|_| !is_breach(&worst.outcome)) {
                Some(breach) => worst = breach,
                None => break (words, peaks),
            }
        };
        pool.with_slot(|slot| self.drawer.require_legal(slot, &worst.input))?;
        let trial = Trial { name: words.clone(), answer: None, ..worst.outcome.trial.clone() };
        let mut failures = Vec::new();
        if is_breach(&worst.outcome) {
            failures.push((words, worst));
        } else {
            results.note_failure(worst)?;
        }
        failures
            .extend(std::mem::take(&mut results.crashes).into_iter().map(|crash| (self.describe(&crash.input), crash)));

        let failures = failures.into_iter().map(|(name, Timed { input, mut outcome })| {
            pool.with_slot(|slot| self.drawer.require_legal(slot, &input))?;
            outcome.trial.name = name;
            Ok(outcome)
        });
        let mut points = slowest.growth.iter().flat_map(|growth| &growth.points);
        Ok(Peaks {
            tried: results.tried(),
            seconds,
            failures: failures.collect::<Result<_>>()?,
            hangs: points.any(|point| point.killed && point.at <= TINY),
            input: trial,
            record: Worst {
                at_full_size: results.at_full_size(),
                population: self.drawer.shapes.population(),
                steered_by: self.steered_by,
                shortfalls: self.drawer.shortfalls(),
                slowest,
                hungriest,
            },
        })
    }
}
