//! What `judge check` says: a finding first and once, or else what was tried and what was not.

use colored::Colorize;

use super::screen::{badge, wrapped};
use super::{case, search, summary, unsure};
use crate::base::text;
use crate::base::units::show_millis;
use crate::judging::{CaseResult, Search, SolutionResult};

/// With the summary under it, a finding fits 35 lines.
const FINDING_LINES: usize = 27;
const INPUT_LINES: usize = 14;

fn on_one_screen(found: &CaseResult, show: fn(&CaseResult) -> String) -> String {
    let mut found = found.clone();
    found.detail.iter_mut().for_each(|detail| detail.input.is_whole &= detail.input.lines.len() <= INPUT_LINES);
    let shown = show(&found);
    let lines = Vec::from_iter(shown.trim_end().lines());
    lines[..lines.len().min(FINDING_LINES)].join("\n")
        + if lines.len() > FINDING_LINES { "\n    …\n\n" } else { "\n\n" }
}

fn unchecked(search: &Search) -> String {
    search.unchecked.iter().map(|words| wrapped(4, &format!("not checked: {words}"))).collect()
}

pub fn check(result: &SolutionResult) -> String {
    let Some(search) = result.search.as_ref().filter(|_| result.was_run()) else { return summary::summary(result) };
    let (name, took) = (text::escape_line(&result.solution), show_millis(search.seconds * 1000.0));
    let tried = String::from_iter(search.tried.iter().map(|words| wrapped(4, words)));
    if result.ok {
        return format!("{} {name}: nothing failed in {took}\n{tried}{}", "OK ".green().bold(), unchecked(search));
    }
    if !result.unsure.is_empty() {
        let mut out = String::from_iter(result.cases.first().map(|found| on_one_screen(found, case::doubtful)));
        out += &format!("{} {name}: {}\n", unsure::badge(), unsure::headline(result));
        out.extend(unsure::reasons(result).map(|reason| wrapped(4, reason)));
        out.extend(result.question.iter().map(|question| unsure::question(4, question)));
        return out
            + &if result.cases.is_empty() { tried + &unchecked(search) } else { wrapped(4, "nothing else failed") };
    }
    let mut out = String::from_iter(result.cases.first().map(|found| on_one_screen(found, case::full)));
    let what = search.failed_case.as_ref().map_or("this input".into(), text::escape_line);
    out += &format!("{:3} {name}: fails {what}, found in {took}\n", badge(result.verdict));
    out.extend(search::standing(result).iter().map(|note| wrapped(4, note)));
    out + "    to run it: judge run --last --debug; to keep it as a case: judge add --last\n"
}
