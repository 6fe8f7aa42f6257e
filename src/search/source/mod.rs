//! Which inputs a search tries, and in what order.
//!
//! A source yields them in batches. Those of a batch are judged in parallel, and the source sees the evidence only
//! between batches, so no choice depends on which job ends first.

mod classics;
mod lists;
mod rings;
mod sizes;

use std::time::{Duration, Instant};

pub use self::classics::Classics;
pub use self::lists::{Enumerated, Once, stored_cases};
pub use self::rings::RingsOutward;
pub use self::sizes::{RisingSizes, sizes_up_to};
use super::Draws;
use super::draws::{Drawn, draw_from};
use super::evidence::Evidence;
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::problem::{Case, Problem, Shape, Shapes};
use crate::run::Slot;
use crate::spec::{Ring, Spec};

pub trait Source {
    /// Nothing when there are no more, or no time for more.
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>>;
}

pub struct Batch<'a> {
    pub draws: Box<dyn Iterator<Item = Draw<'a>> + Send + 'a>,
    /// It ends once the search has judged so many inputs in all,
    pub until_judged: u64,
    /// or has gone on for so long,
    pub until_elapsed: Option<Duration>,
    /// or has waited in vain so many times in all.
    pub until_stalls: u64,
}

impl<'a> Batch<'a> {
    /// One that only the search's own budget ends early.
    pub fn new(evidence: &Evidence, draws: impl Iterator<Item = Draw<'a>> + Send + 'a) -> Self {
        let (until_judged, until_elapsed) = (evidence.budget.count.unwrap_or(u64::MAX), evidence.budget.duration);
        Self { draws: Box::new(draws), until_judged, until_elapsed, until_stalls: u64::MAX }
    }
}

/// How to get one input. It is made by the job that judges it.
pub struct Draw<'a> {
    pub recipe: Recipe<'a>,
    /// The size that it is drawn at, if that makes a difference.
    pub size: Option<u64>,
    pub demand: Demand,
}

pub enum Recipe<'a> {
    Seed(&'a Draws, u64),
    InRing {
        ring: &'a Ring,
        spec: &'a Spec,
        seed: u64,
        number: u64,
    },
    /// `place` is its place in the enumeration.
    Listed {
        noun: &'static str,
        place: u64,
        text: Result<Blob>,
    },
    Given {
        name: String,
        text: Blob,
    },
    Stored(&'a Case),
    Shaped(&'a dyn Shapes, Shape),
}

/// What it means if there is no input of some size, or no answer to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    /// The problem is at fault.
    Required,
    /// A reference that is too slow shows that the size is too large for it.
    UnlessSlow,
    /// Any failure means that the size is too large: a brute force often has room for small inputs only.
    Optional,
}

impl<'a> Draw<'a> {
    pub fn required(recipe: Recipe<'a>) -> Self {
        Self { recipe, size: None, demand: Demand::Required }
    }

    pub fn seeded(draws: &'a Draws, seed: u64, size: u64, demand: Demand) -> Self {
        Self { recipe: Recipe::Seed(draws, seed), size: draws.have_sizes.then_some(size), demand }
    }

    pub fn make(&self, slot: &mut Slot, problem: &Problem, deadline: Option<Instant>) -> Result<Drawn> {
        let (name, text) = match &self.recipe {
            Recipe::Seed(draws, seed) => return draws.draw(slot, *seed, self.size.unwrap_or(draws.largest), deadline),
            Recipe::InRing { spec, seed, number, .. } => {
                match draw_from(slot, spec, *seed, self.size.unwrap_or(1), deadline)? {
                    None => return Ok(Drawn::OutOfTime),
                    Some(Err(mistake)) => return Ok(Drawn::Nothing(mistake.to_string())),
                    Some(Ok(text)) => (format!("input {number}"), text.into()),
                }
            }
            Recipe::Listed { noun, place, text } => (format!("{noun} {}", place + 1), text.clone()?),
            Recipe::Given { name, text } => (name.clone(), text.clone()),
            Recipe::Shaped(shapes, shape) => match super::worst::draw_shape(slot, *shapes, shape)? {
                Some(drawn) => drawn,
                // A shape that the constraints rule out says nothing about its size.
                None => return Ok(Drawn::OutOfTime),
            },
            Recipe::Stored(case) => (case.name.clone(), problem.input_of(slot, case)?),
        };
        Ok(Drawn::Input { name, text })
    }
}
