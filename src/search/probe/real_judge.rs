//! The solution before it is submitted, when a time-out here may be none on the real judge.

use super::{Observation, Probe};
use crate::base::error::{Error, Result};
use crate::build::{Built, Flavour, Source};
use crate::judging::{Hint, Judge, Mode, Outcome};
use crate::problem::{Trial, Verdict};
use crate::run::Slot;
use crate::search::Doubt;

/// At the bounds, a run that ends within this many times the limit may be in time on the real judge.
pub const NEAR_MISS: f64 = 1.5;

fn is_near_miss(outcome: &Outcome) -> bool {
    outcome.verdict() == Some(Verdict::Tle) && !outcome.was_killed()
}

pub struct AsOnTheRealJudge<'a> {
    pub judge: &'a Judge<'a>,
    pub source: &'a Source,
    pub built: &'a Built,
}

impl AsOnTheRealJudge<'_> {
    /// A file's extension does not say which Python it is submitted to.
    fn may_be_in_time_under_pypy(&self, slot: &mut Slot, trial: &Trial) -> Result<bool> {
        let (problem, dialect) = (self.judge.problem(), &self.source.setting.dialect);
        let is_chosen =
            [&self.source.language, &dialect.language, &dialect.preferred_language].iter().any(|own| own.is_some());
        if is_chosen || self.built.language.as_ref().is_none_or(|language| language.code != "python3") {
            return Ok(false);
        }
        let source = Source { language: Some("pypy3".into()), ..self.source.clone() };
        match problem.builder.build(slot, &source, &problem.policy(Flavour::Release)) {
            Ok(Ok(built)) => {
                let outcome = Judge::new(problem, &built, problem.limits).with_slack(NEAR_MISS).once(slot, trial)?;
                Ok(!outcome.falls_short() || is_near_miss(&outcome))
            }
            Ok(Err(_)) | Err(Error::NotInstalled(_) | Error::BadInput(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }
}

impl Probe for AsOnTheRealJudge<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation> {
        let mut outcome = self.judge.in_mode(slot, trial, mode)?;
        let is_timed_out = outcome.verdict() == Some(Verdict::Tle) && !matches!(mode, Mode::Preview(..));
        if is_timed_out && self.may_be_in_time_under_pypy(slot, trial)? {
            outcome.hint = Some(Hint::InTimeUnderPyPy);
        }
        Ok(Observation::Ran(outcome.into()))
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        match failure.hint {
            Some(Hint::InTimeUnderPyPy) => Some(Doubt::WhichPython),
            _ if is_near_miss(failure) => Some(Doubt::NearLimit),
            _ => self.judge.doubt(failure),
        }
    }
}
