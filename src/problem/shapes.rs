//! Inputs of a chosen shape and size, for the search for slow ones.

use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::run::Slot;
pub use crate::spec::{Buckets, Count, Dial, Effect, Facts, Shape};

/// A maker of inputs that can keep to one shape while the size changes.
pub trait Shapes: Send + Sync {
    fn dials(&self) -> Vec<Dial> {
        Vec::new()
    }

    /// The shapes to try first. The first of them is the plain one.
    fn classics(&self, seed: u64) -> Vec<Shape>;

    /// The size of its largest inputs. It is 1 if a size makes no difference.
    fn full_size(&self) -> u64;

    /// None if no legal input of this shape was found. The plain shape always has one.
    fn draw(&self, slot: &mut Slot, shape: &Shape, size: u64) -> Result<Option<(Blob, Facts)>>;

    /// Why its largest inputs may fall short of the largest legal ones.
    fn shortfalls(&self) -> Vec<String> {
        Vec::new()
    }

    /// How many inputs there are, if the seeds below that number give each of them once.
    fn population(&self) -> Option<u64> {
        None
    }

    /// What one input is called.
    fn noun(&self) -> &'static str {
        "input"
    }
}
