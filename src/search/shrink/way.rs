//! What an input is shrunk within.
//!
//! A bundled problem brings its own shrinker. Any other input is shrunk within a spec: the problem's, a ring of the
//! guess, or else one that is inferred from the generator's inputs.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::LARGEST;
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::judging::Legality;
use crate::problem::{Candidate, Shrinker};
use crate::run::Slot;
use crate::search::draws::Drawn;
use crate::search::engine::Engine;
use crate::search::source::sizes_up_to;
use crate::search::{Counterexample, Draws, Inputs};
use crate::spec::Spec;

/// How many of the generator's inputs the format is learnt from, and how many bytes of them at most.
const EXAMPLES: u64 = 400;
const EXAMPLE_BYTES: u64 = 4 << 20;
/// Half of them have the smallest sizes, where ranges have their lower ends, so many at each.
const EXAMPLES_A_SIZE: u64 = 40;

/// A spec that was inferred from a generator's inputs, which need not be as tidy as a spec wants.
struct Inferred(Spec);

impl Shrinker for Inferred {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        self.0.tidied(input).map(|input| self.0.shrinks(&input)).unwrap_or_default()
    }
}

pub struct Way {
    pub shrinker: Arc<dyn Shrinker>,
    /// Whether it rests on a guess at lines that are operations, between which there may be rules that no guess sees.
    pub guesses_operations: bool,
}

impl Way {
    fn within(spec: Spec) -> Self {
        Self { shrinker: Arc::new(spec), guesses_operations: false }
    }

    /// Nothing if the input's format is not recognised. An input of a guess is shrunk within the habits that it keeps,
    /// so that a likely one stays likely.
    pub fn of(engine: &Engine, draws: &Draws, found: &Counterexample) -> Result<Option<Self>> {
        let roles = &engine.admission.problem.roles;
        Ok(match (engine.admission.inputs, &roles.shrinker, &roles.spec) {
            (Inputs::Guess(_, guess), ..) => {
                guess.rings.spec(&guess.rings.for_shrinking(&found.ring)).map(Self::within)
            }
            (Inputs::Spec(narrowed), ..) => Some(Self::within(narrowed.without_constraints()?)),
            (Inputs::Program { .. }, Some(own), _) => Some(Self { shrinker: own.clone(), guesses_operations: false }),
            (Inputs::Program { arguments, .. }, None, Some(spec)) => Some(Self::within(spec.for_arguments(arguments)?)),
            (Inputs::Program { .. }, None, None) => learn(engine, draws, &found.outcome.trial.input)?,
        })
    }
}

fn learn(engine: &Engine, draws: &Draws, input: &Blob) -> Result<Option<Way>> {
    let (mut examples, mut bytes, sizes) = (vec![input.bytes()?.to_vec()], 0, sizes_up_to(draws.largest));
    let indices = (0..EXAMPLES).map(|number| if number % 2 == 0 { number / 2 } else { number * 7 });
    let draw = |slot: &mut Slot, index: u64| {
        let size = sizes[(index / EXAMPLES_A_SIZE) as usize % sizes.len()];
        match draws.draw(slot, draws.seed.wrapping_add(index), size, None) {
            Ok(Drawn::Input { text, .. }) if text.len() <= LARGEST => Ok(Some(text)),
            Ok(_) | Err(Error::Role(_)) => Ok(None),
            Err(other) => Err(other),
        }
    };
    engine.pool.ordered(indices, draw, |example: Option<Blob>| {
        if let Some(example) = example {
            bytes += example.len();
            examples.push(example.bytes()?.to_vec());
        }
        Ok(if bytes > EXAMPLE_BYTES && examples.len() > 4 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let inferred = Spec::infer_for_shrinking(&Vec::from_iter(examples.iter().map(Vec::as_slice)));
    let way = |spec: Spec, guesses_operations| Way { shrinker: Arc::new(Inferred(spec)), guesses_operations };
    // A validator has the last word, so then the generator's habits need not be kept.
    if engine.admission.legality == Legality::Validated {
        return Ok(Some(way(inferred.map_or_else(Spec::any_lines, |spec| spec.layout_only()), false)));
    }
    Ok(inferred.map(|spec| way(spec.clone(), spec.has_operations())))
}
