//! Running one shape at rising sizes, to see how its time and its memory grow.

use std::time::{Duration, Instant};

use super::drawer::Recipe;
use super::fit::{Resource, can_fit, fit};
use super::optimiser::Optimiser;
use super::results::{Results, Timed, is_breach};
use crate::base::error::Result;
use crate::base::units::millis;
use crate::judging::{Growth, Outcome, Point};
use crate::problem::{Count, Limits, Verdict};
use crate::run::{Ending, Slot, Turn};

/// Up to this size the steps are small, since the time of a search may double with each item.
const FINE_UP_TO: u64 = 64;
/// There are at most so many larger sizes.
const MOST_SIZES: u32 = 20;
/// A run that is shorter than this is repeated, and its least figures are taken.
const SHORT: Duration = Duration::from_millis(60);
const REPEATS: usize = 2;
/// Below an input that broke a limit, no run needs to be longer than this for a fit.
const LONGEST: Duration = Duration::from_secs(2);
/// No further size is begun after this long. A tight spec can take seconds to draw even a small input.
const MOST_TIME: Duration = Duration::from_secs(30);
/// Memory is worth a fit once it is this many times what a tiny input takes.
const NOTABLE_GROWTH: u64 = 4;
/// Where time or memory jumps, the sizes in between are tried, until so many runs have broken a limit.
const MOST_HALVINGS: usize = 5;
const MOST_BREACHES: usize = 2;

struct Measurement {
    size: u64,
    counts: Vec<Count>,
    cpu: Duration,
    memory_kib: u64,
    killed: bool,
    is_breach: bool,
}

impl Measurement {
    fn new(size: u64, counts: &[Count], outcome: &Outcome) -> Self {
        let usage = &outcome.usage;
        let (killed, is_breach) = (matches!(usage.ending, Ending::Stopped(_)), is_breach(outcome));
        Self { size, counts: counts.into(), cpu: usage.cpu, memory_kib: usage.memory.in_kib(), killed, is_breach }
    }

    fn point(&self, at: u64, resource: Resource) -> Point {
        let value = if resource == Resource::Time { millis(self.cpu) } else { self.memory_kib as f64 };
        Point { at, value, killed: self.killed }
    }

    fn count(&self, name: &str) -> Option<u64> {
        self.counts.iter().find(|count| count.name == name).map(|count| count.value)
    }
}

/// By rising size. The last is the input that is reported.
pub struct Series(Vec<Measurement>);

/// Rising, and below `top`.
fn sizes_below(top: u64) -> Vec<u64> {
    let shift = top.ilog2().div_ceil(MOST_SIZES).max(1);
    let lower = |&size: &u64| {
        Some(if size > 2 * FINE_UP_TO { (size >> shift).max(FINE_UP_TO) } else { size - size.div_ceil(6) })
    };
    let mut sizes = Vec::from_iter(std::iter::successors(Some(top), lower).skip(1).take_while(|&size| size > 0));
    // A large input's growth shows among the large sizes, and one that explodes is found by halving.
    sizes.retain(|&size| top <= 16 * FINE_UP_TO || size == 1 || size >= FINE_UP_TO || size.is_power_of_two());
    sizes.reverse();
    sizes
}

impl Series {
    /// With `top` as one more measurement, if it is given.
    fn can_fit(&self, resource: Resource, top: Option<&Measurement>) -> bool {
        can_fit(
            &Vec::from_iter(self.0.iter().chain(top).map(|measurement| measurement.point(measurement.size, resource))),
            resource,
        )
    }

    /// Whether `top` is far above the measurements in something that they are too few to fit.
    fn has_gap_below(&self, top: &Measurement) -> bool {
        let takes_memory = self.0.first().is_some_and(|first| top.memory_kib > NOTABLE_GROWTH * first.memory_kib);
        (top.is_breach && !self.can_fit(Resource::Time, Some(top)))
            || (takes_memory && !self.can_fit(Resource::Memory, Some(top)))
    }

    /// Whether there is a fit, and the next size is likely to take longer than `time`.
    fn is_about_to_pass(&self, time: Duration) -> bool {
        let [.., before, last] = &self.0[..] else { return false };
        last.cpu.as_secs_f64().powi(2) > time.as_secs_f64() * before.cpu.as_secs_f64()
            && self.can_fit(Resource::Time, None)
    }

    /// Against the largest count that changes. None if none does.
    pub fn growth(&self, resource: Resource, limits: Limits) -> Option<Growth> {
        let (top, lower) = self.0.split_last()?;
        let changes = |count: &&Count| {
            lower.iter().any(|measurement| measurement.count(&count.name).is_some_and(|low| low < count.value))
        };
        let variable = &top.counts.iter().rev().filter(changes).max_by_key(|count| count.value)?.name;
        let mut points: Vec<Point> = Vec::new();
        for measurement in self.0.iter().rev() {
            let at =
                measurement.count(variable).filter(|&at| at > 0 && points.last().is_none_or(|above| at < above.at));
            points.extend(at.map(|at| measurement.point(at, resource)));
        }
        points.reverse();
        let near_top = &lower[lower.len().saturating_sub(2)..];
        let still_grows = |count: &&Count| {
            near_top.iter().any(|measurement| measurement.count(&count.name).is_some_and(|low| low < count.value))
        };
        let along_with = top.counts.iter().filter(still_grows).map(|count| count.name.clone());
        let limit = if resource == Resource::Time { millis(limits.time) } else { limits.memory.in_kib() as f64 };
        Some(Growth {
            along_with: along_with.filter(|name| name != variable).collect(),
            fit: fit(&points, variable, resource, limit),
            variable: variable.clone(),
            points,
        })
    }
}

impl Optimiser<'_> {
    /// None if there is no such input, or the solution crashes on it.
    fn measurement(&self, slot: &mut Slot, results: &mut Results, recipe: &Recipe) -> Result<Option<Measurement>> {
        let Some(input) = self.drawer.draw(slot, recipe)? else { return Ok(None) };
        let trial = self.drawer.trial(slot, &input)?;
        let outcome = self.judge.case(slot, &trial, Turn::Extra)?;
        let mut measurement = Measurement::new(recipe.size, &input.facts.counts, &outcome);
        let has_crashed = !measurement.is_breach && outcome.verdict().is_some_and(|verdict| verdict != Verdict::Ac);
        results.note_failure(Timed { input, outcome })?;
        if has_crashed {
            return Ok(None);
        }
        for _ in 0..if measurement.cpu < SHORT && !measurement.is_breach { REPEATS } else { 0 } {
            let again = self.judge.once(slot, &trial)?.usage;
            (measurement.cpu, measurement.memory_kib) =
                (measurement.cpu.min(again.cpu), measurement.memory_kib.min(again.memory.in_kib()));
        }
        Ok(Some(measurement))
    }

    /// Runs the smaller inputs of a find's shape, one at a time. A failure among them goes in the results.
    pub fn measure_growth(&self, slot: &mut Slot, results: &mut Results, top: &Timed) -> Result<Series> {
        let Recipe { shape, size: top_size } = &top.input.recipe;
        let top = Measurement::new(*top_size, &top.input.facts.counts, &top.outcome);
        let mut run = |size| self.measurement(slot, results, &Recipe { shape: shape.clone(), size });
        let (mut series, mut breaches) = (Series(Vec::new()), Vec::new());
        let started = Instant::now();
        for size in sizes_below(top.size).into_iter().take_while(|_| started.elapsed() < MOST_TIME) {
            let Some(measurement) = run(size)? else { continue };
            if measurement.is_breach {
                breaches.push(measurement);
                break;
            }
            series.0.push(measurement);
            if top.is_breach && series.is_about_to_pass(self.search.problem.limits.time.min(LONGEST)) {
                break;
            }
        }
        for _ in 0..MOST_HALVINGS {
            let (low, high) =
                (series.0.last().map_or(0, |measurement| measurement.size), breaches.last().unwrap_or(&top).size);
            if !series.has_gap_below(&top) || breaches.len() == MOST_BREACHES || low + 1 >= high {
                break;
            }
            if started.elapsed() >= MOST_TIME {
                break;
            }
            match run(low + (high - low).div_ceil(3))? {
                Some(measurement) if measurement.is_breach => breaches.push(measurement),
                Some(measurement) => series.0.push(measurement),
                None => break,
            }
        }
        series.0.extend(breaches.into_iter().rev().chain([top]));
        Ok(series)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_rise_from_1_in_few_steps_at_any_scale() {
        assert!(sizes_below(1).is_empty());
        assert_eq!(sizes_below(200_000).last_chunk(), Some(&[25_000, 50_000, 100_000]));
        assert_eq!(sizes_below(24).last_chunk(), Some(&[13, 16, 20]));
        for top in [2, 100, 1000, 200_000, u64::MAX] {
            let sizes = sizes_below(top);
            assert!(sizes[0] == 1 && sizes.is_sorted_by(|a, b| a < b) && sizes.len() < 30, "{sizes:?}");
        }
    }
}
