//! What changed since a baseline, and nothing else.

use colored::Colorize;

use super::screen::{badge, wrapped};
use crate::base::text;
use crate::base::units::{counted, decimal, show_millis};
use crate::judging::{Change, Changes, Report, SolutionChanges};
use crate::problem::Verdict;

/// Per solution, of each kind.
const MOST_LISTED: usize = 20;

/// A change in one line. `verdict` gives the word for each.
pub fn worded(change: &Change, verdict: impl Fn(Option<Verdict>) -> String) -> String {
    let name = |case: &str| text::escape_line(case);
    match change {
        Change::Verdict { case, before, after, .. } => {
            let case = case.as_deref().map_or_else(String::new, |case| format!("  {}", name(case)));
            format!("{} → {}{case}", verdict(*before), verdict(*after))
        }
        Change::Score { before, after } => format!("score {} → {}", decimal(*before, 4), decimal(*after, 4)),
        Change::NewCase { case, verdict: got, .. } => format!("new case {}: {}", name(case), verdict(*got)),
        Change::RemovedCase { case } => format!("removed case {}", name(case)),
        Change::Slower { case, before_ms, after_ms } => {
            format!("slower on {}: {} → {}", name(case), show_millis(*before_ms), show_millis(*after_ms))
        }
        Change::NewSolution { verdict: got, .. } => format!("new solution: {}", verdict(*got)),
        Change::RemovedSolution => "removed solution".into(),
        Change::Unexpected { faults } => format!("no longer as expected: {}", faults.join("; ")),
    }
}

pub fn line(change: &Change) -> String {
    let words = worded(change, |verdict| badge(verdict).to_string());
    match change {
        Change::Verdict { message, .. } => format!("  {words}\n{}", wrapped(6, &text::first_lines(message, 5))),
        Change::Slower { .. } => format!("  {} {words}\n", "warning:".yellow()),
        Change::Unexpected { .. } => wrapped(2, &words),
        _ => format!("  {words}\n"),
    }
}

/// The solutions whose changes fail the run come first.
pub fn in_order(changes: &Changes) -> Vec<&SolutionChanges> {
    let mut solutions = Vec::from_iter(&changes.0);
    solutions.sort_by_key(|solution| !solution.is_regression());
    solutions
}

/// The changes to show, of those that fail the run and then of the others, each with words for any that are left out.
pub fn listed(solution: &SolutionChanges) -> [(Vec<&Change>, Option<String>); 2] {
    let (serious, minor): (Vec<_>, Vec<_>) = solution.changes.iter().partition(|change| change.is_regression());
    [serious, minor].map(|mut kind| {
        let more = kind.split_off(kind.len().min(MOST_LISTED)).len();
        (kind, (more > 0).then(|| format!("and {}", counted(more, "more change"))))
    })
}

pub fn changes(report: &Report, changes: &Changes) -> String {
    let mut out = String::new();
    for solution in in_order(changes) {
        out +=
            &format!("{} ({})\n", text::escape_line(&solution.solution).bold(), text::escape_line(&solution.problem));
        for (shown, more) in listed(solution) {
            out.extend(shown.into_iter().map(line).chain(more.map(|more| format!("  {more}\n"))));
        }
    }
    let is_library = report.results.iter().any(|result| result.problem != report.results[0].problem);
    let mut failing = Vec::new();
    for result in report.results.iter().filter(|result| result.has_failed()) {
        let is_it = |own: &SolutionChanges| own.problem == result.problem && own.solution == result.solution;
        if !changes.0.iter().any(|own| is_it(own) && own.is_regression()) {
            let problem = if is_library { format!(" ({})", result.problem) } else { String::new() };
            failing.push(text::escape_line(format!("{}{problem}", result.solution)));
        }
    }
    let unchanged = (!changes.is_regression()).then(|| "no verdict changed".to_owned());
    let still = (!failing.is_empty()).then(|| format!("still failing: {}", text::some_of(&failing, 5)));
    out + &wrapped(0, &Vec::from_iter(unchanged.into_iter().chain(still)).join("; "))
}
