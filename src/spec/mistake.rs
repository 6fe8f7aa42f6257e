//! What is wrong with a spec, and how to put it right.

use std::fmt;

use super::model::Origin;
use judge_primitives::text::{cut, cut_start, escape_line, width};

/// How many columns of a long line are shown on each side of the caret.
const CONTEXT: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// From 1. It is 0 for what is on no line of the file, such as a constraint that was added later.
    pub line: usize,
    pub problem: String,
    pub fix: String,
    text: std::sync::Arc<str>,
    /// The byte of `text` that the caret points at.
    offset: usize,
}

impl Mistake {
    pub(super) fn at(origin: &Origin, offset: usize, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { line: origin.line, problem: problem.into(), fix: fix.into(), text: origin.text.clone(), offset }
    }

    /// About a whole constraint or layout line.
    pub(super) fn of(origin: &Origin, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::at(origin, origin.span.start, problem, fix)
    }

    /// Points at where `name` first stands as a word of its own.
    pub(super) fn about(origin: &Origin, name: &str, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        let text = origin.quoted();
        let stands_alone = |&start: &usize| {
            !text[..start].ends_with(char::is_alphabetic)
                && !text[start + name.len()..].starts_with(char::is_alphabetic)
        };
        let start = text.match_indices(name).map(|(start, _)| start).find(stands_alone);
        Self::at(origin, origin.span.start + start.unwrap_or(0), problem, fix)
    }

    /// About the spec as a whole.
    pub(super) fn general(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::of(&Origin::default(), problem, fix)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.line > 0 {
            write!(out, "line {}: ", self.line)?;
        }
        writeln!(out, "{}", escape_line(&self.problem))?;
        if !self.text.is_empty() {
            let (before, after) = self.text.split_at(self.text.floor_char_boundary(self.offset));
            let shown = |part: &str| escape_line(part.replace(['\t', '\u{a0}'], " "));
            let before = cut_start(&shown(before.trim_start()), CONTEXT);
            writeln!(out, "    {before}{}", cut(&shown(after.trim_end()), CONTEXT))?;
            writeln!(out, "    {}^", " ".repeat(width(&before)))?;
        }
        write!(out, "  {}", escape_line(&self.fix))
    }
}

impl std::error::Error for Mistake {}
