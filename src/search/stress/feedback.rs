//! Keeping the inputs that reach new code in the solution or the reference, to breed from.
//!
//! Inputs are judged in batches, and what one batch reached is heard only when it is over. So no input depends on which
//! job ended first.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::build::{Built, Source};
use crate::judging::Profiler;
use crate::problem::{Problem, Trial};
use crate::run::{Pool, Slot};
use crate::spec::{Clues, Spec};

/// Tracing halves the rate, which on real faults costs as much as it gains. So a guess's search starts it only after this
/// many inputs, when chance has had its turn.
pub const TRACED_FROM: u64 = 6000;
/// A larger input is slow to trace and to breed from.
const LARGEST_PARENT: u64 = 4096;
const MOST_BLOCKS: u64 = 2_000_000;

/// A program, one of its edges, and the class of how often a run took it.
pub type Reach = (u8, u16, u8);

pub struct Tracer<'a> {
    problem: &'a Problem,
    source: &'a Source,
    built: &'a Built,
    profilers: OnceLock<Vec<Profiler<'a>>>,
}

impl<'a> Tracer<'a> {
    pub fn new(problem: &'a Problem, source: &'a Source, built: &'a Built) -> Self {
        Self { problem, source, built, profilers: OnceLock::new() }
    }

    /// Makes the instrumented builds, of whichever of the two programs has one.
    pub fn prepare(&self, pool: &Pool) -> Result<()> {
        if self.profilers.get().is_none() {
            let reference = self.problem.references().next().filter(|tool| tool.words.is_empty());
            let programs = [None].into_iter().chain(reference.map(Some));
            let profilers = pool.map(programs, |slot, reference| match reference {
                None => Profiler::new(slot, self.problem, self.source, self.built),
                Some(tool) => {
                    tool.built(slot).and_then(|built| Profiler::new(slot, self.problem, &tool.source, &built))
                }
            })?;
            self.profilers.get_or_init(|| profilers.into_iter().flatten().collect());
        }
        Ok(())
    }

    pub fn trace(&self, slot: &mut Slot, trial: &Trial) -> Result<Vec<Reach>> {
        let mut reached = Vec::new();
        let profilers = self.profilers.get().into_iter().flatten().filter(|_| trial.input.len() <= LARGEST_PARENT);
        for (program, profiler) in (0..).zip(profilers) {
            let edges = profiler.run(slot, trial, MOST_BLOCKS)?.into_iter().flat_map(|profile| profile.counts.edges);
            reached.extend(edges.map(|edge| (program, edge.id, edge.bucket())));
        }
        Ok(reached)
    }
}

#[derive(Default)]
pub struct Brood {
    parents: Vec<Vec<u8>>,
    reached: HashSet<Reach>,
}

impl Brood {
    pub fn admit(&mut self, input: &Blob) -> Result<()> {
        if input.len() <= LARGEST_PARENT {
            self.parents.push(input.slice(0, LARGEST_PARENT)?);
        }
        Ok(())
    }

    /// Admits an input if it reached anything that none before it did.
    pub fn hear(&mut self, input: &Blob, reached: Vec<Reach>) -> Result<()> {
        let known = self.reached.len();
        self.reached.extend(reached);
        if self.reached.len() > known { self.admit(input) } else { Ok(()) }
    }

    /// A new input of the spec.
    pub fn child(&self, spec: &Spec, _: &Clues, seed: u64, size: u64) -> Option<Vec<u8>> {
        spec.draw(seed, Some(size)).ok()
    }
}
