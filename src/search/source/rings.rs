//! The inputs of a guess: first those that keep every habit of the samples, then those that drop some.
//!
//! Each batch comes from one ring. Once there is a doubtful finding, only rings with less doubt are drawn from.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Batch, Demand, Draw, Recipe, Source};
use crate::base::random::Random;
use crate::problem::USUAL_SIZE;
use crate::search::Draws;
use crate::search::evidence::Evidence;
use crate::spec::{Ring, Rings, Spec};

/// A batch has this part of the inputs that have been drawn so far, within these limits. So a slow program, which gets
/// through few inputs, still sees every ring.
const BATCH_PART: u64 = 40;
const BATCHES: RangeInclusive<u64> = 6..=48;
/// The inner rings each get so many batches before an outer one gets any.
const INNER_TURNS: usize = 2;
const SIZES: [u64; 16] = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 10, 10, 14, 20, LARGEST_SMALL];
const LARGEST_SMALL: u64 = 40;
/// One input of a batch is as large as its ring allows, or a tenth or a hundredth of that, while inputs have had no
/// more than so many bytes on average.
const BYTES_AN_INPUT: u64 = 300;
/// A batch ends after so many inputs on which a program hangs.
const STALLS_A_BATCH: u64 = 2;
/// Each of those after the first halves a ring's chance of another batch, so many times at most.
const MOST_HALVINGS: u64 = 6;
/// After this many inputs in a row with none to judge, there are no more to be had.
const EXHAUSTED_AFTER: u64 = 6000;

pub struct RingsOutward<'a> {
    rings: &'a Rings,
    draws: &'a Draws,
    /// With a validator to say what is legal, no ring has any doubt.
    is_validated: bool,
    random: Random,
    inner: Vec<Ring>,
    outer: Vec<Ring>,
    /// How many rings have been chosen, and how many of the outer ones have had their first turn.
    turns: usize,
    opened: usize,
    /// The ring of the last batch.
    current: Option<(Ring, Spec)>,
    stalls: HashMap<Ring, u64>,
}

impl<'a> RingsOutward<'a> {
    pub fn new(rings: &'a Rings, draws: &'a Draws, is_validated: bool) -> Self {
        let (inner, outer, random) = (rings.inner(), rings.outer(), Random::new(draws.seed));
        Self {
            rings,
            draws,
            is_validated,
            random,
            inner,
            outer,
            turns: 0,
            opened: 0,
            current: None,
            stalls: HashMap::new(),
        }
    }

    /// Every other turn is an inner ring's. The outer ones come in their order, and then by chance, some two at a time.
    fn choose(&mut self, doubt_below: u32) -> Ring {
        let is_wanted = |ring: &Ring| self.is_validated || self.rings.doubt(ring) < doubt_below;
        let wanted = self.outer.partition_point(is_wanted);
        if self.turns < INNER_TURNS * self.inner.len() {
            return self.inner[self.turns % self.inner.len()].clone();
        }
        if self.turns.is_multiple_of(2) || wanted == 0 {
            return self.inner[self.random.below(self.inner.len())].clone();
        }
        if self.opened < wanted {
            self.opened += 1;
            return self.outer[self.opened - 1].clone();
        }
        let [one, other] = [(); 2].map(|()| &self.outer[self.random.below(wanted)]);
        let both = Some(one.joined(other)).filter(|both| is_wanted(both) && self.random.one_in(2));
        self.rings.capped_by_chance(both.as_ref().unwrap_or(one), &mut self.random)
    }

    /// Passes over rings in which programs hang, most of the time.
    fn next_ring(&mut self, doubt_below: u32) -> Ring {
        loop {
            let ring = self.choose(doubt_below);
            self.turns += 1;
            let applies = |blamed: &Ring| *blamed == ring || (self.rings.doubt(blamed) > 0 && ring.holds(blamed));
            let stalls: u64 = self.stalls.iter().filter(|(blamed, _)| applies(blamed)).map(|(_, count)| count).sum();
            if self.random.one_in(1 << stalls.saturating_sub(1).min(MOST_HALVINGS)) {
                return ring;
            }
        }
    }

    /// Blames the hangs of the last batch on the habits that its ring drops, or if it drops none on the ring itself.
    fn blame_stalls(&mut self, evidence: &Evidence) {
        let new = evidence.stalls - self.stalls.values().sum::<u64>();
        if let Some((ring, _)) = self.current.take().filter(|_| new > 0) {
            let blamed = if self.rings.doubt(&ring) > 0 { self.rings.only_breaches(&ring) } else { ring };
            *self.stalls.entry(blamed).or_default() += new;
        }
    }

    fn sizes(&mut self, evidence: &Evidence, spec: &Spec) -> Vec<u64> {
        let length = (evidence.drawn / BATCH_PART).clamp(*BATCHES.start(), *BATCHES.end());
        let mut sizes = Vec::from_iter((0..length).map(|_| SIZES[self.random.below(SIZES.len())]));
        let largest = spec.largest_size().unwrap_or(USUAL_SIZE);
        if evidence.bytes <= BYTES_AN_INPUT * evidence.drawn && self.turns > self.inner.len() {
            sizes[0] = (largest / [1, 10, 100][self.random.below(3)]).max(USUAL_SIZE);
        }
        let asked = if self.draws.is_size_asked { self.draws.largest } else { u64::MAX };
        sizes.into_iter().map(|size| size.min(largest).min(asked).min(evidence.ceiling())).collect()
    }
}

impl Source for RingsOutward<'_> {
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>> {
        self.blame_stalls(evidence);
        if (self.turns > 0 && !evidence.has_time()) || evidence.since_last_judged >= EXHAUSTED_AFTER {
            return None;
        }
        // The rules of a ring may not hold together.
        let (ring, spec) = (0..EXHAUSTED_AFTER / BATCHES.end()).find_map(|_| {
            let ring = self.next_ring(evidence.doubt_to_beat());
            self.rings.spec(&ring).map(|spec| (ring, spec))
        })?;
        let (sizes, seed, have_sizes) = (self.sizes(evidence, &spec), self.draws.seed, self.draws.have_sizes);
        let (ring, spec) = &*self.current.insert((ring, spec));
        let draw = move |(index, size): (u64, u64)| Draw {
            recipe: Recipe::InRing { ring, spec, seed: seed.wrapping_add(index), number: index + 1 },
            size: Some(size).filter(|&size| have_sizes || size > 1),
            demand: if size > LARGEST_SMALL { Demand::UnlessSlow } else { Demand::Required },
        };
        let batch = Batch::new(evidence, (evidence.drawn..).zip(sizes).map(draw));
        Some(Batch { until_stalls: evidence.stalls + STALLS_A_BATCH, ..batch })
    }
}
