//! Inputs at the bounds: each classic shape in turn, and then the same with other seeds.

use super::{Batch, Demand, Draw, Recipe, Source};
use crate::problem::Shapes;
use crate::search::evidence::Evidence;

/// More rounds than this would mostly repeat what a small space has.
const ROUNDS: u64 = 20;

pub struct Classics<'a> {
    shapes: &'a dyn Shapes,
    seed: u64,
    is_done: bool,
}

impl<'a> Classics<'a> {
    pub fn new(shapes: &'a dyn Shapes, seed: u64) -> Self {
        Self { shapes, seed, is_done: false }
    }
}

impl Source for Classics<'_> {
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>> {
        let (shapes, seed) = (self.shapes, self.seed);
        let all = (0..ROUNDS).flat_map(move |round| shapes.classics(seed.wrapping_add(round)));
        let draw = move |shape| Draw {
            recipe: Recipe::Shaped(shapes, shape),
            size: Some(shapes.full_size()),
            demand: Demand::Optional,
        };
        (!std::mem::replace(&mut self.is_done, true)).then(|| Batch::new(evidence, all.map(draw)))
    }
}
