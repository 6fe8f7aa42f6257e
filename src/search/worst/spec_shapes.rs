//! The shapes of a spec's inputs.

use std::sync::Arc;

use crate::base::blob::Blob;
use crate::base::error::{Error, Result, error};
use crate::problem::{Buckets, Dial, Facts, Shape, Shapes};
use crate::run::Slot;
use crate::search::inputs::NarrowedSpec;
use crate::spec::{Mistake, Shaper, Unguessed};

pub struct SpecShapes {
    /// The spec's file.
    name: String,
    shaper: Arc<Shaper>,
    /// The numbers whose upper bound is a guess.
    guessed: Vec<String>,
}

fn fault(name: &str, mistake: &Mistake) -> Error {
    error!(Role, "{name}: {mistake}")
}

/// The error that asks for the bounds of these names.
fn ask_for_bounds(spec: &str, names: &[String]) -> Error {
    let quoted = Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(" and ");
    let example = Vec::from_iter(names.iter().map(|name| format!("--with '{name}<=200000'"))).join(" ");
    let sums = if names.len() > 1 { ", and any on a sum, as in --with 'sum(n)<=200000'" } else { "" };
    error!("{spec} cannot tell how large {quoted} may be; give the statement's bounds, as in {example}{sums}")
}

impl SpecShapes {
    /// With a `size`, a count needs no upper bound. A guessed one is never taken for the problem's.
    pub fn new(narrowed: &NarrowedSpec, size: Option<u64>, buckets: Buckets) -> Result<Self> {
        let name = &narrowed.whole.name;
        let at_fault = |mistake| fault(name, &mistake);
        let (mut spec, mut guessed) = (narrowed.spec.clone(), Vec::new());
        if narrowed.whole.has_guesses() {
            let unguessed = Unguessed::of(&spec).map_err(at_fault)?;
            if size.is_none() && !unguessed.unbounded.is_empty() {
                return Err(ask_for_bounds(name, &unguessed.unbounded));
            }
            (spec, guessed) = (unguessed.spec, unguessed.guessed);
        }
        let shaper = Shaper::new(&spec, size, buckets).map_err(at_fault)?;
        Ok(Self { name: name.clone(), shaper: shaper.into(), guessed })
    }
}

impl Shapes for SpecShapes {
    fn dials(&self) -> Vec<Dial> {
        self.shaper.dials()
    }

    fn classics(&self, seed: u64) -> Vec<Shape> {
        self.shaper.classics(seed)
    }

    fn full_size(&self) -> u64 {
        self.shaper.full_size()
    }

    fn draw(&self, slot: &mut Slot, shape: &Shape, size: u64) -> Result<Option<(Blob, Facts)>> {
        let (shaper, shape) = (self.shaper.clone(), shape.clone());
        let drawn = slot
            .compute(None, move || shaper.draw(&shape, size))?
            .ok_or(Error::Cancelled)?
            .map_err(|mistake| fault(&self.name, &mistake))?;
        Ok(drawn.map(|(text, facts)| (text.into(), facts)))
    }

    fn shortfalls(&self) -> Vec<String> {
        let guesses = self.guessed.first().map(|first| {
            let names = self.guessed.join(", ");
            format!("the bounds of {names} are guessed, and may be far larger; give them, as in --with '{first}<=10^9'")
        });
        self.shaper.shortfall().into_iter().chain(guesses).collect()
    }
}
