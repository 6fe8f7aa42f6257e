//! What one solution came to on one trial. It becomes a report's [`CaseResult`] only once nothing more is decided.

use std::time::Duration;

use super::decide::Failure;
use super::hint::Hint;
use super::{CaseResult, Detail};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::units::{Size, millis};
use crate::check::Likeness;
use crate::problem::{Decision, Limits, Origin, Trial, Verdict};
use crate::run::{Attempt, Ending, Standing};

/// A longer input is cut short in a report.
const LONGEST_REPORTED: u64 = 1 << 20;

pub enum Judgement {
    /// The run itself failed, so its output was not looked at.
    Failed(Failure),
    Decided(Decision),
}

/// The most that any pass used, and how the last one ended.
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    pub ending: Ending,
    pub was_crowded: bool,
}

pub struct Outcome {
    pub trial: Trial,
    pub judgement: Judgement,
    pub usage: Usage,
    /// Of its last pass.
    pub output: Blob,
    /// The pass that it ended in, if the problem has several.
    pub pass: Option<u32>,
    pub hint: Option<Hint>,
    /// For a wrong answer that is to be shown, how it may be another right one.
    pub likeness: Option<Likeness>,
    /// For one that is to be shown.
    pub detail: Option<Box<Detail>>,
    /// With a `detail`, all that is kept of its standard error.
    pub stderr: String,
}

impl Attempt for Outcome {
    fn standing(&self) -> Standing {
        match self.verdict() {
            Some(Verdict::Tle) => {
                Standing::TimedOut { was_killed: self.was_killed(), was_crowded: self.usage.was_crowded }
            }
            _ if self.falls_short() => Standing::Failed,
            _ => Standing::Passed,
        }
    }
}

impl Outcome {
    /// None when the run was clean and there is nothing to judge it by.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.judgement {
            Judgement::Failed(failure) => Some(failure.verdict()),
            Judgement::Decided(Decision::Accepted(_)) => Some(Verdict::Ac),
            Judgement::Decided(Decision::Rejected(_) | Decision::RejectedWithPoints(..) | Decision::Differs(_)) => {
                Some(Verdict::Wa)
            }
            Judgement::Decided(Decision::Broken(_) | Decision::NextPass { .. }) => Some(Verdict::Je),
            Judgement::Decided(Decision::Unjudged) => None,
        }
    }

    pub fn is_partial(&self) -> bool {
        matches!(&self.judgement, Judgement::Decided(Decision::Accepted(acceptance)) if acceptance.is_partial)
    }

    /// Whether it failed, or earned only part of the points.
    pub fn falls_short(&self) -> bool {
        self.is_partial() || self.verdict().is_some_and(|verdict| verdict != Verdict::Ac)
    }

    pub fn was_killed(&self) -> bool {
        matches!(self.usage.ending, Ending::Stopped(_))
    }

    /// Whether both fall short in the same way. A crash is the same only if the program ends the same way.
    pub fn fails_like(&self, other: &Self) -> bool {
        let is_same_crash = self.verdict() != Some(Verdict::Re) || self.usage.ending == other.usage.ending;
        // The last line of a sanitizer's finding quotes the source, and the first has the values.
        let [place, other_place] =
            [self, other].map(|own| own.sanitizer_finding().map(|finding| finding.lines().last()));
        self.falls_short() && self.verdict() == other.verdict() && is_same_crash && place == other_place
    }

    pub fn sanitizer_finding(&self) -> Option<&str> {
        if let Judgement::Failed(Failure::Sanitizer(finding)) = &self.judgement { Some(finding) } else { None }
    }

    /// Whether another run is sure enough to end the same way: nothing near a limit, and nobody else's fault.
    pub fn is_repeatable(&self, limits: &Limits) -> bool {
        let limits = limits.shared(self.trial.settings.limit_share);
        let is_near_memory_limit = !self.was_killed() && self.usage.memory.0 > limits.memory.0 / 10 * 9;
        let is_near_time_limit = self.usage.cpu > limits.time / 2 || self.usage.wall > limits.wall() / 2;
        let was_killed_from_outside = self.usage.ending == Ending::Signalled(libc::SIGKILL);
        let is_settled = !matches!(self.verdict(), None | Some(Verdict::Tle | Verdict::Je));
        is_settled && !is_near_memory_limit && !is_near_time_limit && !was_killed_from_outside
    }

    pub fn message(&self) -> String {
        let reason = match &self.judgement {
            Judgement::Failed(failure) => failure.to_string(),
            Judgement::Decided(Decision::Accepted(acceptance)) => return acceptance.message.clone(),
            Judgement::Decided(
                Decision::Rejected(reason) | Decision::RejectedWithPoints(reason, _) | Decision::Broken(reason),
            ) => reason.clone(),
            Judgement::Decided(Decision::Differs(difference)) => difference.message.clone(),
            Judgement::Decided(Decision::NextPass { .. }) => {
                format!("the checker asks for another pass, and the problem allows {}", self.pass.unwrap_or(1))
            }
            Judgement::Decided(Decision::Unjudged) => "there is no answer to judge it by".into(),
        };
        let hint = self.hint.as_ref().map_or_else(String::new, |hint| format!("\n{hint}"));
        let pass = self.pass.map_or_else(String::new, |pass| format!("pass {pass}: "));
        format!("{pass}{reason}{hint}")
    }

    /// The input as a report gives it.
    pub fn input_text(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.trial.input.slice(0, LONGEST_REPORTED)?).into())
    }

    /// `position` is its place in the whole of the work.
    pub fn record(&self, position: u64) -> Result<CaseResult> {
        let (score, share) = match &self.judgement {
            Judgement::Decided(Decision::Accepted(acceptance)) => (acceptance.score, acceptance.share),
            Judgement::Decided(Decision::RejectedWithPoints(_, points)) => (Some(*points), None),
            Judgement::Decided(Decision::Unjudged) => (None, None),
            _ => (self.trial.settings.worth.map(|worth| worth.rejected), None),
        };
        let is_a_find = self.trial.origin == Origin::New && self.falls_short();
        Ok(CaseResult {
            name: self.trial.name.clone(),
            verdict: self.verdict(),
            cpu_ms: millis(self.usage.cpu),
            wall_ms: millis(self.usage.wall),
            memory_kib: self.usage.memory.in_kib(),
            message: self.message(),
            input: is_a_find.then(|| self.input_text()).transpose()?,
            is_held_to_own_output: matches!(self.hint, Some(Hint::OwnOutput(_))),
            test: None,
            tests: None,
            may_be_right: self.likeness == Some(Likeness::AmongSeveral),
            score,
            share,
            partial: self.is_partial(),
            position,
            killed: self.was_killed(),
            cached: false,
            spread: None,
            detail: self.detail.clone(),
        })
    }
}
