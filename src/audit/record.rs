//! What an audit found, and what it could not try. This is its JSON report too, so fields are only ever added.

use std::fmt;

use serde::Serialize;

use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::judging::{FORMAT, Severity, Status};
use crate::problem::Trial;

/// A longer input or output is cut short in a report.
const LONGEST_REPORTED: u64 = 1 << 20;

/// Among findings of one severity, those of an earlier check are the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Cases,
    Solutions,
    Exhaust,
    Stress,
    Worst,
    Checker,
    Validator,
    SelfTests,
    Easy,
    Subtasks,
    TimeLimit,
    Bounds,
    Mutate,
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        clap::ValueEnum::to_possible_value(self).map_or(Ok(()), |value| out.pad(value.get_name()))
    }
}

/// What exposed a finding, and can be saved so that it stays exposed.
#[derive(Clone)]
pub enum Exhibit {
    /// A legal input, perhaps with no answer yet.
    Case(Trial),
    /// An input that may be illegal.
    Unsure(Blob),
    InvalidInput(Blob),
    InvalidOutput {
        trial: Trial,
        output: Blob,
    },
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub problem: String,
    /// An error is a fault, and a warning is advice.
    pub severity: Severity,
    pub check: Check,
    pub message: String,
    pub evidence: Vec<String>,
    pub fix: String,
    /// The solution that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The files that `--out` wrote for it.
    pub saved: Vec<String>,
    #[serde(skip)]
    pub exhibits: Vec<Exhibit>,
}

fn reported(data: &Blob) -> Result<Option<String>> {
    Ok(Some(String::from_utf8_lossy(&data.slice(0, LONGEST_REPORTED)?).into()))
}

impl Finding {
    pub fn because(&mut self, evidence: impl Into<String>) -> &mut Self {
        self.evidence.push(evidence.into());
        self
    }

    pub fn about(&mut self, solution: &str) -> &mut Self {
        self.solution = Some(solution.into());
        self
    }

    /// The first input that it is given is the one that it shows.
    pub fn showing(&mut self, input: &Blob) -> Result<&mut Self> {
        if self.input.is_none() {
            self.input = reported(input)?;
        }
        Ok(self)
    }

    pub fn with_output(&mut self, output: &Blob) -> Result<&mut Self> {
        self.output = reported(output)?;
        Ok(self)
    }

    /// Shows a legal input, and keeps it for `--out`.
    pub fn exposed_by(&mut self, trial: &Trial) -> Result<&mut Self> {
        self.exhibits.push(Exhibit::Case(trial.clone()));
        self.showing(&trial.input)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Done,
    /// Some of it could not be done.
    Partial,
    NotRun,
    /// The problem has nothing for it to check.
    NotNeeded,
    /// By `--only`.
    LeftOut,
}

/// One check's account of itself.
#[derive(Clone, Serialize)]
pub struct Account {
    pub check: Check,
    pub state: State,
    /// What it did, or why there was nothing to do.
    pub tried: Vec<String>,
    /// What it could not do, and why.
    pub gaps: Vec<String>,
    /// Why finding no fault is not enough for a pass.
    #[serde(skip)]
    pub unsure: Vec<String>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

impl Account {
    /// It has not run until it says what it tried.
    pub fn new(check: Check) -> Self {
        Self {
            check,
            state: State::NotRun,
            tried: Vec::new(),
            gaps: Vec::new(),
            unsure: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub fn not_run(check: Check, why: impl Into<String>) -> Self {
        Self { gaps: vec![why.into()], ..Self::new(check) }
    }

    pub fn left_out(check: Check) -> Self {
        Self { state: State::LeftOut, ..Self::not_run(check, "--only leaves it out") }
    }

    pub fn not_needed(check: Check, why: impl Into<String>) -> Self {
        Self { state: State::NotNeeded, tried: vec![why.into()], ..Self::new(check) }
    }

    pub fn did(&mut self, what: impl Into<String>) {
        self.tried.push(what.into());
        self.state = if self.gaps.is_empty() { State::Done } else { State::Partial };
    }

    pub fn could_not(&mut self, why: impl Into<String>) {
        let why = why.into();
        if !self.gaps.contains(&why) {
            self.gaps.push(why);
        }
        self.state = if self.tried.is_empty() { State::NotRun } else { State::Partial };
    }

    pub fn find(&mut self, severity: Severity, message: impl Into<String>, fix: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(Finding {
            problem: String::new(),
            severity,
            check: self.check,
            message: message.into(),
            evidence: Vec::new(),
            fix: fix.into(),
            solution: None,
            input: None,
            output: None,
            saved: Vec::new(),
            exhibits: Vec::new(),
        })
    }

    pub fn fault(&mut self, message: impl Into<String>, fix: impl Into<String>) -> &mut Finding {
        self.find(Severity::Error, message, fix)
    }

    pub fn advise(&mut self, message: impl Into<String>, fix: impl Into<String>) -> &mut Finding {
        self.find(Severity::Warning, message, fix)
    }
}

/// The longest that a solution took.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Timing {
    pub solution: String,
    pub case: String,
    pub cpu_ms: f64,
    /// Whether the run was cut short, so that the figure is a lower bound.
    pub killed: bool,
}

#[derive(Clone, Serialize)]
pub struct TimeLimit {
    pub current_ms: f64,
    /// None if no limit leaves a margin on both sides.
    pub proposed_ms: Option<f64>,
    pub slowest_accepted: Timing,
    pub fastest_too_slow: Option<Timing>,
}

/// The audit of one problem.
#[derive(Default, Serialize)]
pub struct Audited {
    pub problem: String,
    pub seconds: f64,
    pub checks: Vec<Account>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<TimeLimit>,
    /// Why it could not be audited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Worst first.
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

impl Audited {
    pub fn unsure(&self) -> Vec<String> {
        let mut reasons = Vec::from_iter(self.checks.iter().flat_map(|account| account.unsure.clone()));
        reasons.dedup();
        reasons
    }
}

#[derive(Serialize)]
pub struct AuditReport {
    format: u32,
    /// Whether every problem was audited, and none has a fault.
    ok: bool,
    /// Why it is neither a pass nor a failure, if it is not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsure: Vec<String>,
    /// Whether every check that had something to do was done.
    complete: bool,
    command: &'static str,
    seed: u64,
    findings: Vec<Finding>,
    pub problems: Vec<Audited>,
}

impl AuditReport {
    pub fn new(seed: u64, problems: Vec<Audited>) -> Self {
        let mut findings = Vec::from_iter(problems.iter().flat_map(|audited| audited.findings.clone()));
        findings.sort_by_key(|finding| finding.severity);
        let is_whole =
            |audited: &Audited| audited.error.is_none() && audited.checks.iter().all(|check| check.gaps.is_empty());
        let complete = problems.iter().all(is_whole);
        let mut report = Self {
            format: FORMAT,
            ok: false,
            unsure: Vec::new(),
            complete,
            command: "audit",
            seed,
            findings,
            problems,
        };
        report.ok = report.status() == Status::AsExpected;
        if report.status() == Status::Unsure {
            report.unsure = report.problems.iter().flat_map(Audited::unsure).collect();
        }
        report
    }

    pub fn status(&self) -> Status {
        Status::of(
            self.problems.iter().any(|audited| audited.error.is_some()),
            self.findings.iter().any(|finding| finding.severity == Severity::Error),
            self.problems.iter().any(|audited| !audited.unsure().is_empty()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_is_done_only_if_it_did_something_and_left_nothing() {
        let mut account = Account::new(Check::Stress);
        assert_eq!(account.state, State::NotRun);
        account.did("a.cpp");
        assert_eq!(account.state, State::Done);
        account.could_not("no time");
        account.did("b.cpp");
        assert_eq!(account.state, State::Partial);
    }

    #[test]
    fn advice_passes_and_a_gap_makes_the_report_incomplete() {
        let report = |severity, gap: Option<&str>| {
            let mut account = Account::new(Check::Bounds);
            account.find(severity, "", "");
            gap.into_iter().for_each(|gap| account.could_not(gap));
            let audited = Audited { findings: account.findings.clone(), checks: vec![account], ..Audited::default() };
            let report = AuditReport::new(1, vec![audited]);
            (report.ok, report.complete)
        };
        assert_eq!(report(Severity::Warning, None), (true, true));
        assert_eq!(report(Severity::Note, Some("no spec")), (true, false));
        assert_eq!(report(Severity::Error, None), (false, true));
    }
}
