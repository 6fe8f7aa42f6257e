//! What a shape costs at a small size, and from that what it would cost at the largest.
//!
//! A quadratic loop is lost in the linear work around it while the input is small. So where blocks can be counted, the
//! shape is run at two sizes, and each edge of the program is followed up to the largest size at its own rate.

use super::drawer::{Drawer, Input, Recipe};
use crate::base::error::Result;
use crate::build::{Counts, Edge};
use crate::judging::{Judge, Outcome, Profiler, Steering};
use crate::problem::Shape;
use crate::run::Slot;

/// The two sizes differ by this factor.
const STEP: u64 = 4;
const STEEPEST: f64 = 3.0;
/// A run is cut short after so many blocks, or so many times those of the plain shape if that is more.
const LEAST_BUDGET: u64 = 40_000_000;
const BUDGET_FACTOR: u64 = 8;
/// A small input has about so many bytes. A clock needs more to see a difference.
const COUNTED_BYTES: u64 = 12 << 10;
const TIMED_BYTES: u64 = 48 << 10;
/// It is smaller if it would add more blocks, or nanoseconds, than this to the cost of a tiny input.
const HEAVY_BLOCKS: f64 = 2e6;
const HEAVY_NANOS: f64 = 2e7;
const SMALLEST_SIZE: u64 = 8;

pub struct Estimator<'a> {
    drawer: &'a Drawer<'a>,
    judge: &'a Judge<'a>,
    profiler: Option<Profiler<'a>>,
}

/// The size at which shapes are compared.
#[derive(Clone, Copy)]
pub struct Scale {
    pub size: u64,
    /// The length of the plain shape's input.
    pub bytes: u64,
    /// Whether the solution's cost, and not that length, is why it is no larger.
    pub is_heavy: bool,
    budget: u64,
}

pub struct Reading {
    pub input: Input,
    /// In blocks, or else in nanoseconds.
    cost: f64,
    /// It compares only with others of the same scale.
    pub forecast: f64,
    pub edges: Vec<Edge>,
    /// The edge that has most of the forecast.
    pub hottest: Option<u16>,
    /// Of the ordinary build, if that was run.
    pub outcome: Option<Outcome>,
    /// Whether the counted run crashed or was cut short, so that the ordinary build should be tried.
    pub needs_real_run: bool,
}

/// The hits that each edge would have on an input `reach` times as large as the one that `larger` is of.
fn extrapolate(smaller: &[Edge], larger: &[Edge], size: u64, reach: f64) -> impl Iterator<Item = (u16, f64)> {
    // An edge that is taken now and then shows no rate.
    let chance = 8.0 + (size as f64).sqrt().min(1000.0);
    larger.iter().map(move |edge| {
        let before = smaller.binary_search_by_key(&edge.id, |other| other.id).map_or(0, |place| smaller[place].hits);
        let ratio = (f64::from(edge.hits) + chance) / (f64::from(before) + chance);
        (edge.id, f64::from(edge.hits) * reach.powf(ratio.log(STEP as f64).clamp(0.0, STEEPEST)))
    })
}

impl<'a> Estimator<'a> {
    pub fn new(drawer: &'a Drawer<'a>, judge: &'a Judge<'a>, profiler: Option<Profiler<'a>>) -> Self {
        Self { drawer, judge, profiler }
    }

    pub fn steering(&self) -> Steering {
        if self.profiler.is_some() { Steering::Blocks } else { Steering::CpuTime }
    }

    /// The counts of a run, and whether it ended well.
    fn count(&self, slot: &mut Slot, profiler: &Profiler, input: &Input, budget: u64) -> Result<(Counts, bool)> {
        let trial = self.drawer.trial(slot, input)?;
        let profile = profiler.run(slot, &trial, budget)?;
        Ok(profile.map_or_else(Default::default, |profile| (profile.counts, profile.run.succeeded())))
    }

    /// One run, whose forecast is just its cost.
    fn measure(&self, slot: &mut Slot, shape: &Shape, size: u64, budget: u64) -> Result<Option<Reading>> {
        let Some(input) = self.drawer.draw(slot, &Recipe { shape: shape.clone(), size })? else { return Ok(None) };
        let (cost, edges, outcome, needs_real_run) = match &self.profiler {
            Some(profiler) => {
                let (counts, ended_well) = self.count(slot, profiler, &input, budget)?;
                (counts.blocks as f64, counts.edges, None, !ended_well)
            }
            None => {
                let trial = self.drawer.trial(slot, &input)?;
                let outcome = self.judge.quickly(slot, &trial)?;
                (outcome.usage.cpu.as_nanos() as f64, Vec::new(), Some(outcome), false)
            }
        };
        Ok(Some(Reading { input, cost, forecast: cost, edges, hottest: None, outcome, needs_real_run }))
    }

    /// None if the shape has no legal input.
    pub fn read(&self, slot: &mut Slot, shape: &Shape, scale: Scale) -> Result<Option<Reading>> {
        let Some(mut reading) = self.measure(slot, shape, scale.size, scale.budget)? else { return Ok(None) };
        let reach = self.drawer.full_size as f64 / scale.size as f64;
        if reading.edges.is_empty() || reach <= 1.0 {
            return Ok(Some(reading));
        }
        let smaller = self.measure(slot, shape, scale.size.div_ceil(STEP), scale.budget)?;
        let smaller = smaller.map(|smaller| smaller.edges).unwrap_or_default();
        let forecasts = Vec::from_iter(extrapolate(&smaller, &reading.edges, scale.size, reach));
        reading.hottest = forecasts.iter().max_by(|one, other| one.1.total_cmp(&other.1)).map(|(edge, _)| *edge);
        reading.forecast = forecasts.iter().map(|(_, hits)| hits).sum();
        if reading.cost >= scale.budget as f64 {
            reading.forecast = reading.forecast.max(reading.cost * reach.powi(2));
        }
        Ok(Some(reading))
    }

    /// Doubles the size until the shape's input is `times` as long as a small input is, or its run is heavy.
    pub fn calibrate(&self, slot: &mut Slot, shape: &Shape, times: u64) -> Result<Scale> {
        let (bytes, heavy) = match self.profiler {
            Some(_) => (COUNTED_BYTES, HEAVY_BLOCKS),
            None => (TIMED_BYTES, HEAVY_NANOS),
        };
        let size = SMALLEST_SIZE.min(self.drawer.full_size);
        let (mut scale, mut least) = (Scale { size, bytes: 0, is_heavy: false, budget: u64::MAX }, f64::INFINITY);
        loop {
            let mut cost = 0.0;
            if let Some(reading) = self.measure(slot, shape, scale.size, scale.budget)? {
                (cost, least) = (reading.cost, least.min(reading.cost));
                (scale.bytes, scale.is_heavy) = (reading.input.text.len(), cost - least > heavy);
            }
            scale.budget = LEAST_BUDGET.max(BUDGET_FACTOR.saturating_mul(cost as u64));
            if scale.size == self.drawer.full_size || scale.bytes >= bytes * times || scale.is_heavy {
                return Ok(scale);
            }
            scale.size = scale.size.saturating_mul(2).min(self.drawer.full_size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_quadratic_loop_outgrows_a_large_linear_one_and_a_huge_constant_one() {
        let edges = |hits: [u32; 4]| Vec::from_iter((0..).zip(hits).map(|(id, hits)| Edge { id, hits }));
        let (smaller, larger) = (edges([9_000_000, 50_000, 2_500, 0]), edges([9_000_000, 200_000, 40_000, 9]));
        let hits = Vec::from_iter(extrapolate(&smaller, &larger, 2000, 100.0).map(|(_, hits)| hits));
        assert!(hits[0] == 9e6 && (1.9e7..2.1e7).contains(&hits[1]) && (3.5e8..4.5e8).contains(&hits[2]), "{hits:?}");
        assert!(hits[3] < 100.0, "{hits:?}");
    }
}
