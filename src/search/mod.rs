//! Looking for an input on which a solution fails, as a property test does.
//!
//! Every search is the one loop of `engine`:
//!
//! 1. A `source` yields inputs. `inputs` says who makes them: a program, a spec, the statement, or a `guess`.
//! 2. `admit` says whether each is ready to be judged, or is a repeat, refused, too large or disputed.
//! 3. Each `probe` looks at the ready ones. To add a check, write a probe.
//! 4. `evidence` counts what came of them, and alone says passed, failed or unsure.
//! 5. A `finding` carries the doubts about its input and its answer. `shrink` makes it smaller and adds none.
//!
//! The commands choose the source and the probes. `worst` chooses its inputs by their cost, and shares the rest.

mod admit;
mod check;
mod draws;
mod engine;
mod enumerate;
mod evidence;
mod exhaust;
mod finding;
mod guess;
mod inputs;
mod make;
mod mutate;
mod probe;
mod sanitized_reference;
mod searched;
mod shrink;
mod source;
mod stress;
#[cfg(test)]
mod tests;
mod worst;

pub use check::Check;
pub use draws::Draws;
pub use enumerate::{Listed, affordable_inputs, enumerate, enumerate_tests};
pub use evidence::{Conclusion, Unsure};
pub use exhaust::Exhaust;
pub use finding::{Counterexample, Doubt, Finding};
pub use guess::{Guess, UNVALIDATED};
pub use inputs::Inputs;
pub use make::{Maker, fill_answers, small_cases};
pub use mutate::{Fate, Mutant, Mutate, Mutation};
pub use searched::Searched;
pub use stress::Stress;
pub use worst::{Slowest, Worst};
