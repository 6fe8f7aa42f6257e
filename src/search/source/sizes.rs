//! Random inputs that are known to be legal, in laps of rising size.
//!
//! In each lap the sizes rise slowly, since most faults show on small inputs, and then double up to the largest. Sizes
//! that prove too large are left out from then on.

use std::time::Duration;

use super::{Batch, Demand, Draw, Source};
use crate::problem::USUAL_SIZE;
use crate::search::Draws;
use crate::search::evidence::Evidence;

/// How many inputs each size of a rise gets, unless a count has too few to go round.
const PER_SIZE: u64 = 40;
/// The seeds of the doubling sizes start this far from the first seed, clear of the others and still within 32 bits.
const DOUBLING_SEEDS: u64 = 1_000_000_000;
const DOUBLING_FROM: u64 = 8;
/// How many more inputs of a spec follow at its bounds. A size only caps, so one input may fall far short of it.
const AT_THE_TOP: usize = 5;
/// The first rise ends after this part of the duration, so that even a slow program gets to large inputs.
const FIRST_RISE_PART: f64 = 0.7;
/// The first large inputs may overrun the duration by this much: a pass without any would show little.
const OVERTIME: Duration = Duration::from_secs(2);
/// After this many inputs in a row with none to judge, and a whole rise, there are no more to be had.
const EXHAUSTED_AFTER: u64 = 300;

/// By one up to 10, and then by a quarter.
pub fn sizes_up_to(top: u64) -> Vec<u64> {
    let next = |&size: &u64| (size < top).then(|| size.saturating_add(if size < 10 { 1 } else { size / 4 }).min(top));
    std::iter::successors(Some(1), next).collect()
}

pub struct RisingSizes<'a> {
    draws: &'a Draws,
    /// Whether the largest size is that of a spec's bounds, which nobody has promised that the reference can answer.
    goes_to_bounds: bool,
    per_size: u64,
    /// Whether a rise that does not get to the largest size is followed by doubling sizes.
    doubles: bool,
    /// Whether the search is too short to wait long for a reference.
    is_quick: bool,
    laps: u64,
    is_rising: bool,
    /// How many seeds the rises have used, and how many the doubling sizes.
    risen: u64,
    doubled: u64,
    drawn_before_rise: u64,
}

impl<'a> RisingSizes<'a> {
    pub fn new(draws: &'a Draws, is_of_spec: bool, evidence: &Evidence) -> Self {
        let (budget, goes_to_bounds) = (evidence.budget, is_of_spec && !draws.is_size_asked);
        // A generator with only a count keeps to its pace, so that a larger count tries the same inputs first.
        let must_reach = is_of_spec || draws.is_size_asked;
        let mut source = Self {
            draws,
            goes_to_bounds,
            per_size: PER_SIZE,
            doubles: draws.have_sizes && (must_reach || budget.duration.is_some()),
            is_quick: false,
            laps: 0,
            is_rising: false,
            risen: 0,
            doubled: 0,
            drawn_before_rise: 0,
        };
        if let Some(count) = budget.count.filter(|_| must_reach) {
            let room = count - source.doubling_sizes(evidence).len() as u64;
            source.per_size = (room / source.rising_sizes(evidence).len() as u64).clamp(1, PER_SIZE);
        }
        source
    }

    /// Has the sizes rise fast enough for the count to reach the largest.
    pub fn spread_over(mut self, count: u64, evidence: &Evidence) -> Self {
        self.per_size = self.per_size.min((count / self.rising_sizes(evidence).len() as u64).max(1));
        self.is_quick = true;
        self
    }

    fn top(&self, evidence: &Evidence) -> u64 {
        self.draws.largest.min(evidence.ceiling())
    }

    fn rising_sizes(&self, evidence: &Evidence) -> Vec<u64> {
        sizes_up_to(if self.goes_to_bounds { self.top(evidence).min(USUAL_SIZE) } else { self.top(evidence) })
    }

    /// A count keeps half of its inputs for the rise, and gives up the smallest of these first.
    fn doubling_sizes(&self, evidence: &Evidence) -> Vec<u64> {
        let top = self.top(evidence);
        if !self.doubles || (!self.goes_to_bounds && evidence.largest_size >= Some(top)) {
            return Vec::new();
        }
        let room = if self.draws.is_size_asked { evidence.left().div_ceil(2) } else { evidence.left() / 2 };
        let halves = std::iter::successors(Some(top), |size| Some(size / 2).filter(|&half| half >= DOUBLING_FROM));
        let mut sizes = Vec::from_iter(halves.take(room as usize));
        sizes.reverse();
        sizes.extend(std::iter::repeat_n(top, if self.goes_to_bounds { AT_THE_TOP } else { 0 }));
        sizes.truncate(room as usize);
        sizes
    }

    fn demand(&self, size: u64) -> Demand {
        match size {
            _ if self.draws.is_size_asked || !(self.draws.have_sizes || self.is_quick) => Demand::Required,
            ..=USUAL_SIZE => Demand::UnlessSlow,
            _ => Demand::Optional,
        }
    }

    fn rise(&mut self, evidence: &Evidence) -> Batch<'_> {
        let (sizes, later) = (self.rising_sizes(evidence), self.doubling_sizes(evidence).len() as u64);
        let (this, length) = (&*self, self.per_size * sizes.len() as u64);
        let draw = move |index: u64| {
            let size = sizes[(index % length / this.per_size) as usize];
            Draw::seeded(this.draws, this.draws.seed.wrapping_add(index), size, this.demand(size))
        };
        let mut batch = Batch::new(evidence, (self.risen..(self.risen / length + 1) * length).map(draw));
        batch.until_judged -= later;
        if self.laps == 0 && later > 0 {
            batch.until_elapsed = batch.until_elapsed.map(|duration| duration.mul_f64(FIRST_RISE_PART));
        }
        batch
    }

    fn double(&mut self, evidence: &Evidence) -> Batch<'_> {
        let (sizes, first) =
            (self.doubling_sizes(evidence), self.draws.seed.wrapping_add(DOUBLING_SEEDS + self.doubled));
        self.doubled += sizes.len() as u64;
        let this = &*self;
        let draw = move |(step, size)| Draw::seeded(this.draws, first.wrapping_add(step), size, this.demand(size));
        let mut batch = Batch::new(evidence, (0..).zip(sizes).map(draw));
        if self.laps == 1 {
            batch.until_elapsed = batch.until_elapsed.map(|duration| duration.max(evidence.elapsed()) + OVERTIME);
        }
        batch
    }
}

impl Source for RisingSizes<'_> {
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>> {
        if std::mem::take(&mut self.is_rising) {
            self.risen += evidence.drawn - self.drawn_before_rise;
            self.laps += 1;
            return Some(self.double(evidence));
        }
        let whole_rise =
            if self.draws.have_sizes { self.per_size * self.rising_sizes(evidence).len() as u64 } else { 0 };
        if self.laps > 0 && (!evidence.has_time() || evidence.since_last_judged >= EXHAUSTED_AFTER.max(whole_rise)) {
            return None;
        }
        (self.is_rising, self.drawn_before_rise) = (true, evidence.drawn);
        Some(self.rise(evidence))
    }
}
