//! What a search does with an input that is ready.

mod java;
mod own_output;
mod real_judge;
mod wider;

pub use self::java::JavaOverflows;
pub use self::own_output::{SecondRun, TestsAlone};
pub use self::real_judge::{AsOnTheRealJudge, NEAR_MISS};
pub use self::wider::WiderIntegers;
use super::Doubt;
use crate::base::error::{Context, Result};
use crate::build::{Built, Source};
use crate::judging::{Checks, Judge, Mode, Outcome};
use crate::problem::{Origin, Trial, USUAL_SIZE};
use crate::run::Slot;

/// The sanitizers are many times slower than a fork. They get each of the first inputs, and then one in so many.
const SANITIZED_AT_FIRST: u64 = 24;
const SANITIZED_PERIOD: u64 = 12;

/// The text to make a twin of, if the source is one file in the language with this code.
fn text_in(code: &str, source: &Source, built: &Built) -> Result<Option<String>> {
    let is_in_it = built.language.as_ref().is_some_and(|language| language.code == code);
    let Some(path) = source.path().filter(|path| is_in_it && path.is_file()) else { return Ok(None) };
    Ok(Some(String::from_utf8_lossy(&std::fs::read(path).at("read", path)?).into_owned()))
}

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

/// The solution under the sanitizers. That build is optimised less, and must print the same.
pub struct Sanitizers<'a> {
    pub judge: &'a Judge<'a>,
    pub checks: Checks,
    /// Whether the inputs are so few that it looks at each.
    pub takes_all: bool,
}

impl Probe for Sanitizers<'_> {
    fn wants(&self, position: u64, size: Option<u64>) -> bool {
        let is_due = position < SANITIZED_AT_FIRST || position.is_multiple_of(SANITIZED_PERIOD);
        self.takes_all || is_due || size > Some(USUAL_SIZE)
    }

    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation> {
        const EVIDENCE: &str = "the expected lines are its own, from a build with less optimisation: it uses a value that it never set, or depends on chance";
        let problem = self.judge.problem();
        let checked = self.checks.examine(slot, problem, trial)?;
        if checked.sanitizer_finding().is_some() {
            return Ok(Observation::Ran(checked.into()));
        }
        if checked.verdict().is_some() || trial.origin != Origin::New || !problem.jury.only_compares() {
            return Ok(Observation::NothingFound);
        }
        own_output::contradiction(self.judge, slot, trial, &checked.output, mode, EVIDENCE)
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        match failure.sanitizer_finding() {
            Some(finding) => finding.contains("with overflow").then_some(Doubt::Wraps),
            None => own_output::doubt_about(self.judge, failure),
        }
    }
}
