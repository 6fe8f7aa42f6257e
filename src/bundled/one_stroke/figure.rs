//! A figure and its text.

use std::fmt;

use crate::base::text::quote;
use crate::base::units::thousands;

pub const MOST_POINTS: usize = 100_000;
pub const MOST_LINES: usize = 200_000;
pub const MOST_PASSES: usize = 1_000_000;
/// No legal input is longer, so no more than this is ever read.
pub const LONGEST_TEXT: u64 = 32 * (MOST_LINES as u64 + 1);

/// Points count from 0 here, and from 1 in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub from: usize,
    pub to: usize,
    pub passes: usize,
    pub arrow: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub points: usize,
    pub lines: Vec<Line>,
}

struct Reader<'a> {
    text: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn fault(&self, offset: usize, what: &str) -> String {
        let line = self.text[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
        let column = self.text[..offset].iter().rev().take_while(|&&byte| byte != b'\n').count() + 1;
        format!("line {line}, column {column}: {what}")
    }

    fn unexpected(&self, expected: &str) -> String {
        let found = match &self.text[self.offset..] {
            [] => "the end of the input".into(),
            [b'\n', ..] => "the end of the line".into(),
            [b' ', ..] => "a space".into(),
            rest => quote(rest.split(|byte| b" \n".contains(byte)).next().unwrap_or(rest)),
        };
        self.fault(self.offset, &format!("expected {expected}, found {found}"))
    }

    /// Reads a number in plain decimal, and the one byte that must follow it.
    fn number(&mut self, name: &str, least: usize, most: usize, then: u8) -> Result<usize, String> {
        let rest = &self.text[self.offset..];
        let digits = &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        if matches!(digits, [] | [b'0', _, ..]) {
            return Err(self.unexpected(&format!("the number {name}")));
        }
        let value = digits
            .iter()
            .fold(0usize, |value, digit| value.saturating_mul(10).saturating_add(usize::from(digit - b'0')));
        if !(least..=most).contains(&value) {
            return Err(self.fault(
                self.offset,
                &format!(
                    "{name} is {}, and must be from {least} to {}",
                    quote(digits).trim_matches('"'),
                    thousands(most)
                ),
            ));
        }
        self.offset += digits.len();
        if self.text.get(self.offset) != Some(&then) {
            return Err(self.unexpected(if then == b' ' { "one space" } else { "the end of the line" }));
        }
        self.offset += 1;
        Ok(value)
    }
}

impl Figure {
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let mut reader = Reader { text, offset: 0 };
        let points = reader.number("n", 1, MOST_POINTS, b' ')?;
        let count = reader.number("m", 1, MOST_LINES, b'\n')?;
        let (mut lines, mut total) = (Vec::with_capacity(count), 0);
        for _ in 0..count {
            let (from, to) = (reader.number("u", 1, points, b' ')? - 1, reader.number("v", 1, points, b' ')? - 1);
            let place = reader.offset;
            let passes = reader.number("k", 1, MOST_PASSES, b' ')?;
            total += passes;
            if total > MOST_PASSES {
                return Err(reader.fault(place, &format!("the sum of all k passes {} here", thousands(MOST_PASSES))));
            }
            lines.push(Line { from, to, passes, arrow: reader.number("d", 0, 1, b'\n')? == 1 });
        }
        match reader.offset == text.len() {
            true => Ok(Self { points, lines }),
            false => Err(reader.unexpected(&format!("the end of the input, since m is {count}"))),
        }
    }

    /// K: the number of steps in a stroke.
    pub fn passes(&self) -> usize {
        self.lines.iter().map(|line| line.passes).sum()
    }

    /// The points at which an odd number of passes end.
    pub fn odd_points(&self) -> Vec<usize> {
        let mut odd = vec![false; self.points];
        for line in self.lines.iter().filter(|line| line.passes % 2 == 1) {
            odd[line.from] ^= true;
            odd[line.to] ^= true;
        }
        (0..self.points).filter(|&point| odd[point]).collect()
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} {}", self.points, self.lines.len())?;
        self.lines.iter().try_for_each(|line| {
            writeln!(out, "{} {} {} {}", line.from + 1, line.to + 1, line.passes, u8::from(line.arrow))
        })
    }
}

/// Small figures with loops, parallel lines and points that have no line.
#[cfg(test)]
pub fn small_figures() -> impl proptest::strategy::Strategy<Value = Figure> {
    use proptest::prelude::*;
    (1usize..6).prop_flat_map(|points| {
        let line = (0..points, 0..points, prop::sample::select(vec![1, 1, 1, 2, 3]), any::<bool>());
        let line = line.prop_map(|(from, to, passes, arrow)| Line { from, to, passes, arrow });
        prop::collection::vec(line, 1..7).prop_map(move |lines| Figure { points, lines })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(1000))]

        #[test]
        fn only_a_figure_s_own_text_is_accepted(figure in small_figures(), place: prop::sample::Index, byte in prop::sample::select(b" \n\r09-+x\xff".to_vec())) {
            let mut text = figure.to_string().into_bytes();
            prop_assert_eq!(Figure::parse(&text), Ok(figure));
            prop_assert!(Figure::parse(&text[..place.index(text.len())]).is_err());
            text.insert(place.index(text.len() + 1), byte);
            match Figure::parse(&text) {
                Ok(other) => prop_assert_eq!(other.to_string().into_bytes(), text),
                Err(fault) => prop_assert!(fault.starts_with("line ") && fault.contains(", column ")),
            }
        }
    }
}
