//! A source built with run-time checks.

use super::diagnose::{finding, finding_after};
use super::outcome::Judgement;
use super::{Failure, Judge, Outcome};
use crate::base::error::{Error, Result};
use crate::build::{Built, Flavour, Policy, Source};
use crate::problem::{Problem, Trial, Verdict};
use crate::run::Slot;

/// Findings that may be due to the checks themselves, which make frames and allocations larger.
const OF_THE_BUILD: [&str; 5] =
    ["stack-overflow", "overflowed its stack", "allocation", "out of memory", "out-of-memory"];

/// What the checks that we write into a copy of a source print before a finding.
pub const TWIN_MARKER: &str = "judge's check: ";

pub struct Checks {
    built: Built,
    is_twin: bool,
}

impl Checks {
    /// Nothing for a language that has no such build, or on a machine without the sanitizers' libraries.
    pub fn new(slot: &mut Slot, problem: &Problem, source: &Source, ordinary: &Built) -> Result<Option<Self>> {
        let has_checks = ordinary.language.as_ref().is_some_and(|language| !language.sanitize_flags.is_empty());
        if !has_checks || !ordinary.is_self_contained() {
            return Ok(None);
        }
        let policy = Policy { memory: problem.limits.sanitized().memory, ..problem.policy(Flavour::Sanitized) };
        match problem.builder.build(slot, source, &policy) {
            Ok(built) => Ok(built.ok().map(|built| Self { built, is_twin: false })),
            Err(Error::NotInstalled(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }

    /// A copy of `original` with checks of our own written into it.
    pub fn of_twin(mut built: Built, original: &Built) -> Self {
        built.originals.clone_from(&original.originals);
        Self { built, is_twin: true }
    }

    fn finding(&self, stderr: &str) -> Option<String> {
        match self.is_twin {
            true => finding_after(&[TWIN_MARKER.into()], stderr, &self.built),
            false => finding(stderr, &self.built),
        }
    }

    fn run(&self, slot: &mut Slot, problem: &Problem, trial: &Trial) -> Result<Outcome> {
        let mut limits = problem.limits.sanitized();
        limits.time = problem.limits.time;
        Judge::new(problem, &self.built, limits).with_slack(1.0).once(slot, trial)
    }

    /// The run, which fails if the checks find a fault of the program in it.
    pub fn examine(&self, slot: &mut Slot, problem: &Problem, trial: &Trial) -> Result<Outcome> {
        let mut outcome = self.run(slot, problem, trial)?;
        let is_own = |found: &String| !OF_THE_BUILD.iter().any(|words| found.contains(words));
        if let Some(found) = self.finding(&outcome.stderr).filter(is_own) {
            (outcome.judgement, outcome.hint) = (Judgement::Failed(Failure::Sanitizer(found)), None);
            outcome.detail.iter_mut().for_each(|detail| (detail.stderr, detail.hides_output) = (String::new(), true));
        }
        Ok(outcome)
    }

    /// The run, if the checks find such a fault.
    pub fn fault(&self, slot: &mut Slot, problem: &Problem, trial: &Trial) -> Result<Option<Outcome>> {
        Ok(Some(self.examine(slot, problem, trial)?).filter(|outcome| outcome.sanitizer_finding().is_some()))
    }

    /// A finding, or else that this build does not give the answer that the ordinary one gave.
    pub fn objection(&self, slot: &mut Slot, problem: &Problem, trial: &Trial) -> Result<Option<String>> {
        let outcome = self.run(slot, problem, trial)?;
        let differs = matches!(outcome.verdict(), Some(Verdict::Wa | Verdict::Re));
        Ok(self.finding(&outcome.stderr).or(differs.then(|| "its answer changes".into())))
    }
}
