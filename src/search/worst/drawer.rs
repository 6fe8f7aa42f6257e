//! Where `worst` gets its inputs.

use std::sync::Mutex;

use super::seeds::Seeds;
use super::spec_shapes::SpecShapes;
use super::{Worst, buckets};
use crate::base::blob::{Blob, SMALL};
use crate::base::error::{Result, bail, error};
use crate::base::lock;
use crate::base::units::thousands;
use crate::build::Built;
use crate::problem::{Dial, Effort, Facts, Shape, Shapes, Trial};
use crate::run::Slot;
use crate::search::admit::{Admission, Rejection, with_input};
use crate::search::evidence::note_refusal;
use crate::search::{Draws, Inputs};

/// Each further seed of a shape is this far from the one before, clear of those of other shapes.
const REDRAW_SEEDS: u64 = 1 << 40;
/// How many seeds a shape gets while a validator refuses its inputs, if those are large and if they are small.
const LARGE_DRAWS: u64 = 3;
const SMALL_DRAWS: u64 = 30;

/// All that it takes to make an input again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub shape: Shape,
    pub size: u64,
}

pub struct Input {
    pub recipe: Recipe,
    pub text: Blob,
    pub facts: Facts,
}

pub struct Drawer<'a> {
    admission: &'a Admission<'a>,
    pub shapes: Box<dyn Shapes>,
    pub dials: Vec<Dial>,
    pub full_size: u64,

    /// What the validator said of the last input that it refused.
    refusal: Mutex<Option<String>>,
}

/// The shapes of a generator: its own, or else just its seeds.
fn shapes_of_generator(search: &Worst, arguments: &[String]) -> Result<Box<dyn Shapes>> {
    let Worst { pool, problem, inputs, seed, size, .. } = *search;
    let draws = Draws::new(pool, problem, inputs, seed, size)?;
    let generator = problem.roles.generator.clone().ok_or_else(|| error!("{} has no generator", problem.name))?;
    if let Some(own) = generator.shapes(arguments)? {
        return Ok(own);
    }
    if draws.have_sizes && size.is_none() {
        bail!(
            "judge cannot tell how large the generator's {{size}} may be; give the problem's bound, as in --size 200000"
        );
    }
    if !draws.follows_seed() {
        bail!(
            Role,
            "worst runs one seed at many sizes, so the generator must follow its seed; seed its random numbers with that argument"
        );
    }
    Ok(Box::new(Seeds { generator, words: arguments.into(), largest: size.filter(|_| draws.have_sizes) }))
}

impl<'a> Drawer<'a> {
    pub fn new(search: &Worst, admission: &'a Admission, solution: &Built) -> Result<Self> {
        let shapes = match search.inputs {
            Inputs::Program { arguments, .. } => shapes_of_generator(search, arguments)?,
            Inputs::Spec(narrowed) | Inputs::Guess(narrowed, _) => {
                let buckets = search.pool.with_slot(|slot| buckets::of(slot, search.problem, solution))?;
                Box::new(SpecShapes::new(narrowed, search.size, buckets)?)
            }
        };
        let full_size = shapes.full_size().min(search.size.unwrap_or(u64::MAX));
        Ok(Self { admission, dials: shapes.dials(), shapes, full_size, refusal: Mutex::default() })
    }

    /// None if the shape gives no input, or a validator keeps refusing those that it gives.
    pub fn draw(&self, slot: &mut Slot, recipe: &Recipe) -> Result<Option<Input>> {
        // A spec's inputs keep to it as they are drawn, and reading a large one again would cost as much as running it.
        let needs_validating =
            self.admission.inputs.spec().is_none() || !self.admission.problem.roles.filters().is_empty();
        let mut shape = recipe.shape.clone();
        for draws in 1.. {
            let Some((text, facts)) = self.shapes.draw(slot, &shape, recipe.size)? else { break };
            let input = Input { recipe: recipe.clone(), text, facts };
            if !needs_validating || !self.is_refused(slot, &input, Effort::Quick)? {
                return Ok(Some(input));
            }
            if draws == if input.text.len() > SMALL { LARGE_DRAWS } else { SMALL_DRAWS } {
                break;
            }
            shape.seed = shape.seed.wrapping_add(REDRAW_SEEDS);
        }
        Ok(None)
    }

    fn is_refused(&self, slot: &mut Slot, input: &Input, effort: Effort) -> Result<bool> {
        let trial = self.admission.problem.unanswered(&input.facts.numbers.join(", "), &input.text);
        let refusal = self.admission.refusal(slot, &trial, effort).map_err(|fault| with_input(fault, &input.text))?;
        let Some(Rejection::Refused(reason)) = refusal else { return Ok(false) };
        note_refusal(&reason);
        *lock(&self.refusal) = Some(reason);
        Ok(true)
    }

    /// For a recipe that has given an input before.
    pub fn draw_again(&self, slot: &mut Slot, recipe: &Recipe) -> Result<Input> {
        self.draw(slot, recipe)?.ok_or_else(|| error!(Role, "the validator refuses an input that it passed before"))
    }

    /// For an input that is reported.
    pub fn require_legal(&self, slot: &mut Slot, input: &Input) -> Result<()> {
        if self.is_refused(slot, input, Effort::Fresh)? {
            let reason = self.last_refusal().unwrap_or_default();
            return Err(with_input(error!(Role, "an input that was drawn is invalid: {reason}"), &input.text));
        }
        Ok(())
    }

    /// Only an interactor is given the answer: no other output is looked at.
    pub fn trial(&self, slot: &mut Slot, input: &Input) -> Result<Trial> {
        let name = input.facts.numbers.join(", ");
        if self.admission.problem.jury.is_conversation() {
            return self.admission.problem.new_trial(slot, &name, &input.text);
        }
        Ok(self.admission.problem.unanswered(&name, &input.text))
    }

    /// Why the inputs may fall short of the largest legal ones.
    pub fn shortfalls(&self) -> Vec<String> {
        let is_capped = self.full_size < self.shapes.full_size();
        let cap = is_capped
            .then(|| format!("--size holds the counts to {}, which is below their bounds", thousands(self.full_size)));
        self.shapes.shortfalls().into_iter().chain(cap).collect()
    }

    pub fn last_refusal(&self) -> Option<String> {
        lock(&self.refusal).clone()
    }
}
