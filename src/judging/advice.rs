//! What `verify`'s results say about the limits and the strength of the cases.

use super::{Finding, Report, Severity, SolutionResult};
use crate::base::text::escape_line;
use crate::base::units::{Size, show_millis};
use crate::problem::Verdict;

/// An accepted solution should stay under this part of the time limit, and a slow one pass this multiple of it.
const COMFORTABLE: f64 = 0.5;
pub const CLEARLY_SLOW: f64 = 1.5;

fn advice_on(result: &SolutionResult) -> Vec<(Severity, String)> {
    let (name, limit) = (&result.solution, show_millis(result.time_limit_ms));
    let (slowest, case) = (show_millis(result.max_cpu_ms), escape_line(&result.slowest_case));
    let failures: Vec<_> = result.failures().collect();
    let passes = result.verdict == Some(Verdict::Ac) && result.expected.as_deref() == Some("AC");
    let only_just_slow = failures.iter().all(|case| case.verdict == Some(Verdict::Tle) && !case.killed)
        && result.max_cpu_ms < CLEARLY_SLOW * result.time_limit_ms;
    let advice = [
        (passes && result.max_cpu_ms > COMFORTABLE * result.time_limit_ms)
            .then(|| (Severity::Warning, format!("{name} is near the time limit: {slowest} of {limit} on {case}"))),
        (passes && result.max_memory_kib > result.memory_limit_kib / 10 * 9).then(|| {
            (
                Severity::Warning,
                format!(
                    "{name} is near the memory limit: {} of {}",
                    Size::kib(result.max_memory_kib),
                    Size::kib(result.memory_limit_kib)
                ),
            )
        }),
        (result.ok && !failures.is_empty() && only_just_slow).then(|| {
            (Severity::Warning, format!("{name} barely exceeds the time limit: {slowest} of {limit} on {case}"))
        }),
        (result.ok && failures.len() == 1 && result.total == Some(result.judged()) && result.judged() > 1).then(|| {
            (Severity::Note, format!("{name} is caught by only one case: {}", escape_line(&failures[0].name)))
        }),
        result
            .score
            .as_ref()
            .filter(|score| passes && result.ok && !score.is_best())
            .map(|score| (Severity::Warning, format!("{name} is accepted, and scores only {score}"))),
    ];
    let remarks = result.remarks.iter().map(|remark| (Severity::Warning, format!("{name} {remark}")));
    advice.into_iter().flatten().chain(remarks).collect()
}

/// Adds to the findings of a whole report. A shard sees too little to advise.
pub fn advise(report: &mut Report) {
    for result in report.results.iter().filter(|result| result.expected.is_some() && report.shard.is_none()) {
        report.findings.extend(advice_on(result).into_iter().map(|(severity, message)| Finding {
            problem: result.problem.clone(),
            severity,
            message,
        }));
    }
    let free = |result: &&SolutionResult| result.expected.as_deref() == Some("any") && report.shard.is_none();
    for results in Vec::from_iter(report.results.iter().filter(free)).chunk_by(|one, next| one.problem == next.problem)
    {
        let names = Vec::from_iter(results.iter().map(|result| result.solution.as_str())).join(", ");
        let message =
            format!("{names} {} not required to get any one verdict", if results.len() == 1 { "is" } else { "are" });
        report.findings.push(Finding { problem: results[0].problem.clone(), severity: Severity::Note, message });
    }
    report.findings.sort();
    report.findings.dedup();
}
