//! What changed since a baseline, and nothing else.

use colored::Colorize;

use super::screen::{badge, wrapped};
use crate::base::text;
use crate::base::units::{counted, decimal, show_millis};
use crate::judging::{Change, Changes, Report};

/// Per solution, of each kind.
const MOST_LISTED: usize = 20;

pub fn line(change: &Change) -> String {
    let name = |case: &str| text::escape_line(case);
    match change {
        Change::Verdict { case, before, after, message } => {
            let case = case.as_deref().map_or_else(String::new, |case| format!("  {}", name(case)));
            format!("  {} → {}{case}\n{}", badge(*before), badge(*after), wrapped(6, &text::first_lines(message, 5)))
        }
        Change::Score { before, after } => format!("  score {} → {}\n", decimal(*before, 4), decimal(*after, 4)),
        Change::NewCase { case, verdict, .. } => format!("  new case {}: {}\n", name(case), badge(*verdict)),
        Change::RemovedCase { case } => format!("  removed case {}\n", name(case)),
        Change::Slower { case, before_ms, after_ms } => {
            format!(
                "  {} slower on {}: {} → {}\n",
                "warning:".yellow(),
                name(case),
                show_millis(*before_ms),
                show_millis(*after_ms)
            )
        }
        Change::NewSolution { verdict, .. } => format!("  new solution: {}\n", badge(*verdict)),
        Change::RemovedSolution => "  removed solution\n".into(),
        Change::Unexpected { faults } => wrapped(2, &format!("no longer as expected: {}", faults.join("; "))),
    }
}

pub fn changes(report: &Report, changes: &Changes) -> String {
    let mut out = String::new();
    for solution in &changes.0 {
        out +=
            &format!("{} ({})\n", text::escape_line(&solution.solution).bold(), text::escape_line(&solution.problem));
        let (serious, minor): (Vec<_>, Vec<_>) = solution.changes.iter().partition(|change| change.is_regression());
        for kind in [serious, minor] {
            out.extend(kind.iter().take(MOST_LISTED).map(|change| line(change)));
            out.extend(
                (kind.len() > MOST_LISTED)
                    .then(|| format!("  and {}\n", counted(kind.len() - MOST_LISTED, "more change"))),
            );
        }
    }
    let failing = report.results.iter().filter(|result| result.has_failed());
    match &Vec::from_iter(failing.map(|result| text::escape_line(&result.solution)))[..] {
        _ if changes.is_regression() => out,
        [] => out + "no verdict changed\n",
        failing => out + &wrapped(0, &format!("no verdict changed; still failing: {}", text::some_of(failing, 5))),
    }
}
