//! A result that is neither a pass nor a failure: why, and the question that would settle it.

use colored::{ColoredString, Colorize};

use super::screen::wrapped;
use crate::base::text;
use crate::judging::{Question, SolutionResult};

const MOST_REASONS: usize = 3;

pub fn badge() -> ColoredString {
    "UNSURE".yellow().bold()
}

/// What the search came to, in words that are no verdict.
pub fn headline(result: &SolutionResult) -> &'static str {
    if result.cases.is_empty() {
        "nothing failed, but too little was judged"
    } else {
        "it may be wrong, and this does not prove it"
    }
}

pub fn reasons(result: &SolutionResult) -> impl Iterator<Item = &String> {
    result.unsure.iter().take(MOST_REASONS)
}

/// Each command stays on one line however long, so that it can be pasted.
pub fn question(indent: usize, question: &Question) -> String {
    let mut out = format!("{}\n", wrapped(indent, &question.text).trim_end().bold());
    for reply in &question.replies {
        out +=
            &format!("{:indent$}  {}: {}\n", "", text::escape_line(&reply.answer), text::escape_line(&reply.command));
    }
    out
}

/// All of it as plain lines, for a report that is no terminal's.
pub fn lines(result: &SolutionResult) -> Vec<String> {
    let mut lines = Vec::from_iter(result.unsure.iter().map(|reason| format!("unsure: {reason}")));
    if let Some(question) = &result.question {
        lines.push(question.text.clone());
        lines.extend(question.replies.iter().map(|reply| format!("{}: {}", reply.answer, reply.command)));
    }
    lines
}
