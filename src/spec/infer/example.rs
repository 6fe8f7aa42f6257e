//! An example input as lines of tokens.

use std::ops::Range;

/// Blank lines at the end are ignored, so up to this many are imagined there for lists that are empty.
pub const MOST_BLANK_ENDS: usize = 3;

pub struct Example<'a> {
    pub text: &'a str,
    tokens: Vec<&'a str>,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    text: &'a str,
    tokens: Range<usize>,
    /// How many lines in a row, from this one on, have as many tokens as it has.
    alike: usize,
}

/// An integer in its plain form. `007` is a word, and so is a number beyond 64 bits.
pub fn integer(token: &str) -> Option<i64> {
    match token.as_bytes() {
        [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..] => None,
        _ => token.parse().ok(),
    }
}

/// The lines without the blanks at their ends, and without the blank lines that come last.
pub fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_ascii_end().lines().map(str::trim_ascii_end)
}

impl<'a> Example<'a> {
    /// Nothing if it is not text.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let text = std::str::from_utf8(bytes).ok()?;
        if bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            return None;
        }
        let (mut tokens, mut lines) = (Vec::new(), Vec::new());
        for text in trimmed_lines(text) {
            let first = tokens.len();
            tokens.extend(text.split_ascii_whitespace());
            lines.push(Line { text, tokens: first..tokens.len(), alike: 1 });
        }
        for next in (1..lines.len()).rev() {
            if lines[next - 1].tokens.len() == lines[next].tokens.len() {
                lines[next - 1].alike += lines[next].alike;
            }
        }
        Some(Self { text, tokens, lines })
    }

    /// The number of lines.
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// A line's tokens. Past the end there are none.
    pub fn row(&self, line: usize) -> &[&'a str] {
        self.lines.get(line).map_or(&[], |line| &self.tokens[line.tokens.clone()])
    }

    pub fn line(&self, line: usize) -> &'a str {
        self.lines.get(line).map_or("", |line| line.text)
    }

    pub fn last_row(&self) -> &[&'a str] {
        self.row(self.height().saturating_sub(1))
    }

    /// How many lines in a row, from this one on, have as many tokens as it has.
    pub fn alike(&self, line: usize) -> usize {
        self.lines.get(line).map_or(MOST_BLANK_ENDS, |line| line.alike)
    }
}
