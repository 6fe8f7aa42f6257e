//! What a search does with an input that is ready.

use super::Doubt;
use crate::base::error::Result;
use crate::judging::{Checks, Judge, Mode, Outcome};
use crate::problem::{Problem, Trial, USUAL_SIZE};
use crate::run::Slot;

/// The sanitizers are many times slower than a fork. They get each of the first inputs, and then one in so many.
const SANITIZED_AT_FIRST: u64 = 24;
const SANITIZED_PERIOD: u64 = 12;

pub trait Probe: Sync {
    /// Whether it looks at the input that comes at this position, with this size.
    fn wants(&self, _position: u64, _size: Option<u64>) -> bool {
        true
    }

    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation>;

    /// Why a failure that it saw may be none, even if the input is legal.
    fn doubt(&self, _failure: &Outcome) -> Option<Doubt> {
        None
    }
}

pub enum Observation {
    /// A run that counts in the result, whether it passed or failed.
    Ran(Box<Outcome>),
    NothingFound,
    /// The input says nothing about the solution, for this reason.
    SetAside(String),
}

impl Observation {
    pub fn failure(self) -> Option<Outcome> {
        match self {
            Self::Ran(outcome) if outcome.falls_short() => Some(*outcome),
            _ => None,
        }
    }
}

/// The solution under the problem's limits, with its output put to the jury.
impl Probe for Judge<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation> {
        Ok(Observation::Ran(self.in_mode(slot, trial, mode)?.into()))
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        failure.likeness.filter(|_| !self.problem().states_comparison).map(Doubt::OtherAnswer)
    }
}

/// The solution under the sanitizers.
pub struct Sanitizers<'a> {
    pub problem: &'a Problem,
    pub checks: Checks,
    /// Whether the inputs are so few that it looks at each.
    pub takes_all: bool,
}

impl Probe for Sanitizers<'_> {
    fn wants(&self, position: u64, size: Option<u64>) -> bool {
        let is_due = position < SANITIZED_AT_FIRST || position.is_multiple_of(SANITIZED_PERIOD);
        self.takes_all || is_due || size > Some(USUAL_SIZE)
    }

    fn run(&self, slot: &mut Slot, trial: &Trial, _: Mode) -> Result<Observation> {
        Ok(self
            .checks
            .fault(slot, self.problem, trial)?
            .map_or(Observation::NothingFound, |fault| Observation::Ran(fault.into())))
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        failure.sanitizer_finding()?.contains("with overflow").then_some(Doubt::Wraps)
    }
}
