//! What failed, by name and in one line each. A report opens with these.

use colored::Colorize;

use super::screen::wrapped;
use crate::base::text;
use crate::base::units::counted;
use crate::judging::{Report, Severity, SolutionResult};

/// Of one problem.
const MOST_LISTED: usize = 10;

/// Why a solution did not do as it should.
pub fn reason(result: &SolutionResult) -> String {
    let first_failure = result.failures().find_map(|case| Some(format!("{} is {}", case.name, case.verdict?)));
    match result.verdict {
        Some(verdict) if !result.was_run() => verdict.meaning().into(),
        _ if result.has_judge_error() => "the problem's own programs could not judge it (JE)".into(),
        _ => result.faults.first().cloned().or(first_failure).unwrap_or("no case has an answer".into()),
    }
}

/// Nothing if all is well in the problem.
pub fn lines(report: &Report, problem: &str) -> String {
    let errors = report.findings.iter().filter(|own| own.problem == problem && own.severity == Severity::Error);
    let failed = report.results.iter().filter(|result| result.problem == problem && result.has_failed());
    let all = Vec::from_iter(
        failed
            .map(|result| format!("{}: {}", result.solution, reason(result)))
            .chain(errors.map(|finding| finding.message.lines().next().unwrap_or_default().into())),
    );
    let more = (all.len() > MOST_LISTED).then(|| format!("and {}", counted(all.len() - MOST_LISTED, "more failure")));
    let line = |words: &String| {
        let words = wrapped(4, &text::escape_line(format!("{problem}: {words}")));
        format!("{} {}", "BAD".red().bold(), words.trim_start())
    };
    all.iter().take(MOST_LISTED).chain(&more).map(line).collect()
}
