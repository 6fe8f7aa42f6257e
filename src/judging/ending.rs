//! How a command ends. A pass needs evidence, and so does an accusation; what has neither is unsure.

use serde::{Deserialize, Serialize};

use super::{Report, Severity, SolutionResult};

/// The number is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    AsExpected = 0,
    Failed = 1,
    NotJudged = 2,
    Unsure = 3,
}

impl Status {
    /// A fault of the problem outranks a failure, since that may rest on it, and a sure failure outranks any doubt.
    pub fn of(is_not_judged: bool, has_failed: bool, is_unsure: bool) -> Self {
        match (is_not_judged, has_failed, is_unsure) {
            (true, ..) => Self::NotJudged,
            (false, true, _) => Self::Failed,
            (false, false, true) => Self::Unsure,
            (false, false, false) => Self::AsExpected,
        }
    }
}

/// The one question that would settle an unsure result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    pub text: String,
    pub replies: Vec<Reply>,
}

/// One answer to it, and the command to run then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub answer: String,
    pub command: String,
}

impl Question {
    pub fn about_several_answers() -> Self {
        let replies = [
            ("to have it checked", "judge new --checker"),
            ("if only the given answer is right", "pass --compare tokens"),
        ];
        let reply = |(answer, command): (&str, &str)| Reply { answer: answer.into(), command: command.into() };
        Self { text: "is this output right too?".into(), replies: replies.map(reply).into() }
    }
}

impl Report {
    /// Whether there were cases and none had an answer. A search without an oracle is asked only for crashes.
    pub fn judged_nothing(&self) -> bool {
        self.shard.is_none() && self.results.iter().any(|result| result.verdict.is_none() && result.search.is_none())
    }

    fn reasons_to_be_unsure(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        for result in &self.results {
            let whose = if self.results.len() > 1 && result.search.is_some() {
                format!("{}: ", result.solution)
            } else {
                String::new()
            };
            reasons.extend(result.unsure.iter().map(|reason| format!("{whose}{reason}")));
        }
        reasons.dedup();
        let missing = self.skipped.iter().filter(|skipped| skipped.is_required);
        reasons
            .extend(missing.map(|skipped| format!("{} was not run: its language is not installed", skipped.solution)));
        reasons
    }

    pub fn status(&self) -> Status {
        let has_failed = match &self.changes {
            Some(changes) => changes.is_regression(),
            None => self.results.iter().any(SolutionResult::has_failed),
        };
        Status::of(
            self.judged_nothing() || self.results.iter().any(SolutionResult::has_judge_error),
            has_failed || self.findings.iter().any(|finding| finding.severity == Severity::Error),
            !self.reasons_to_be_unsure().is_empty(),
        )
    }

    /// Fills in `ok` and `unsure`.
    pub fn conclude(&mut self) -> Status {
        let status = self.status();
        self.ok = status == Status::AsExpected;
        self.unsure = if status == Status::Unsure { self.reasons_to_be_unsure() } else { Vec::new() };
        status
    }
}
