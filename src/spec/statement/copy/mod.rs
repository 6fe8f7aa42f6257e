//! Mending the text that a browser gives for a page with formulas.
//!
//! How it comes depends on the browser and on what set the formulas. Each may be followed by a line break, have a line
//! for every sign, or come twice. What all of that leaves is a formula on its line, often with its exponents and
//! subscripts flattened, which is for `text` to mend.

mod katex;
mod repeats;

use crate::markup::{self, Kind, Line};
use crate::text::LONGEST_SECTION;

/// A line of prose that is shorter than this was not broken for its length.
const WRAPPED_WIDTH: usize = 50;
/// A copy that has its formulas twice shows it in the first few.
const FORMULAS_CONSULTED: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Each sign of a formula has a line, as a copy of MathML gives it.
    has_sign_lines: bool,
    /// The formula follows once more, as KaTeX sets it.
    is_katex: bool,
    /// Each formula comes twice on its line.
    is_doubled: bool,
}

impl Style {
    pub fn of(lines: &[Line]) -> Self {
        let copied = || {
            lines
                .iter()
                .filter(|line| line.kind == Kind::Copied && line.text.len() <= LONGEST_SECTION)
                .map(|line| line.text.as_str())
        };
        let has_sign_lines = copied().any(|line| line == "≤");
        let has_whole_formulas = copied().any(|line| line.contains('≤') && line != "≤");
        let is_italic = |line: &str| line.chars().count() == 1 && line.len() == 4;
        let has_letter_twice = copied()
            .zip(copied().skip(1))
            .any(|(line, next)| is_italic(line) && next.starts_with(&judge_spec::plain(line)));
        Self {
            has_sign_lines,
            is_katex: (has_sign_lines && has_whole_formulas)
                || copied().any(|line| line == "\u{200b}")
                || has_letter_twice,
            is_doubled: copied()
                .filter(|line| line.contains('≤'))
                .take(FORMULAS_CONSULTED)
                .any(repeats::has_doubled_formula),
        }
    }

    /// The text with each of KaTeX's formulas in one piece.
    pub fn with_whole_formulas(self, text: &str) -> String {
        if self.is_katex && text.len() <= 2 * LONGEST_SECTION { katex::mended(text) } else { text.into() }
    }

    fn continues(self, before: &str, line: &str) -> Option<&'static str> {
        let is_sign = |line: &str| !line.is_empty() && !line.contains(' ') && line.chars().count() <= 8;
        let is_open =
            before.ends_with([' ', '(', '\u{a0}']) || (before.ends_with(['"', '\'']) && !before.contains('.'));
        let follows_formula = line.starts_with([' ', '\u{a0}', ')', ',', ';', '.', ':', '"', '\'', '?'])
            || regex!(r"^(?:-[a-z]|th\b|s\b)").is_match(line);
        let has_ended = before.trim_end().ends_with(['.', ':', ';']);
        let is_space = |line: &str| !line.is_empty() && line.trim().is_empty();
        let is_mathml = self.has_sign_lines && !self.is_katex;
        if is_mathml && ((is_space(line) && !before.is_empty()) || (is_space(before) && !line.is_empty())) {
            return Some("");
        }
        let is_dots = !line.contains(|sign| !" .:⋮".contains(sign)) && !self.is_in_prose(before);
        if before.trim().is_empty() || line.trim().is_empty() || is_dots {
            return None;
        }
        let is_next_sign = is_mathml && is_sign(line) && (is_open || is_sign(before) || !has_ended);
        let is_rest =
            follows_formula && (!has_ended || is_sign(before)) && !line.trim_start().starts_with(['-', '*', '•']);
        if is_next_sign || is_rest || line.starts_with("-th") || (line.starts_with(" - ") && before.ends_with(')')) {
            return Some("");
        }
        let is_wrapped = before.len() >= WRAPPED_WIDTH && !has_ended && self.is_in_prose(before);
        (is_wrapped && !self.is_katex && !regex!(r"^(?:[-*•] |[A-Z][a-z]+ )").is_match(line)).then_some(" ")
    }

    fn is_in_prose(self, line: &str) -> bool {
        self.has_sign_lines && !self.is_katex || regex!(r"[a-z]{2} |^[ )]|≤").is_match(line)
    }

    /// A section's lines as paragraphs.
    pub fn mended(self, lines: Vec<Line>) -> Vec<Line> {
        if lines.iter().any(|line| line.kind != Kind::Copied) {
            return lines;
        }
        let text = self.with_whole_formulas(&Vec::from_iter(lines.iter().map(|line| line.text.as_str())).join("\n"));
        let (mut paragraphs, mut before) = (Vec::<String>::new(), "");
        for line in text.split('\n') {
            match (self.continues(before, line), paragraphs.last_mut()) {
                (Some(space), Some(last)) => *last += &format!("{space}{line}"),
                _ => paragraphs.push(line.into()),
            }
            before = line;
        }
        let paragraph = |text: &String| {
            let text = if self.is_doubled { repeats::single(text) } else { text.clone() };
            let text = markup::marked(&regex!(r"^\s*(?:[*•]|- )\s*").replace(&text, ""));
            Line::new(text.trim(), if text.matches('\t').count() > 1 { Kind::Cell } else { Kind::Paragraph })
        };
        paragraphs.iter().map(paragraph).filter(|line| !line.text.is_empty()).collect()
    }
}
