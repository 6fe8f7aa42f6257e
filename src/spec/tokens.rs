//! What the tokens and the lines of an input must look like.

use super::number::Number;
use super::plan::{Field, Kind, Plan};

/// How well a line fits an alternative whose fixed words it has. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Whether it has the right number of tokens.
    is_whole: bool,
    fixed: usize,
}

/// The alternative that a line takes: of those that fit its words and its length, the one with most fixed words.
pub fn alternative_for(plan: &Plan, lines: &[Vec<Field>], line: &[u8]) -> Option<usize> {
    let fit_of = |fields: &[Field]| {
        let mut tokens = line.split(|&byte| byte == b' ').filter(|_| !line.is_empty());
        let (mut fixed, mut is_whole) = (0, true);
        for field in fields {
            match field {
                Field::Fixed(word) if tokens.next() == Some(word) => fixed += 1,
                Field::Fixed(_) => return None,
                Field::Token(slot) if !matches!(&plan[*slot].kind, Kind::Word(word) if word.has_spaces) => {
                    is_whole &= tokens.next().is_some();
                }
                _ => return Some(Fit { is_whole, fixed }),
            }
        }
        Some(Fit { is_whole: is_whole && tokens.next().is_none(), fixed })
    };
    // Of equals the last is taken, so the lines are gone through backwards.
    let fits = (0..lines.len()).rev().filter_map(|index| Some((fit_of(&lines[index])?, index)));
    fits.max_by_key(|(fit, _)| *fit).map(|(_, index)| index)
}

/// An integer with no `+`, no leading zero and no `-0`.
#[inline]
pub fn integer(token: &[u8]) -> Option<Number> {
    match token {
        [b'0', _, ..] | [b'-', b'0', ..] => None,
        [b'-', digits @ ..] => Number::from_digits(digits).map(|number| -&number),
        digits => Number::from_digits(digits),
    }
}

/// A number that may have a point with digits on both sides, and how many follow it. `-0.00` is zero, since
/// that is how `printf` rounds a small negative number.
pub fn real(token: &[u8]) -> Option<(Number, usize)> {
    let Some(point) = token.iter().position(|&byte| byte == b'.') else { return Some((integer(token)?, 0)) };
    let (whole, decimals) = (&token[..point], &token[point + 1..]);
    let unsigned = whole.strip_prefix(b"-").unwrap_or(whole);
    if decimals.is_empty() || matches!(unsigned, [] | [b'0', _, ..]) {
        return None;
    }
    let size = Number::from_digits(&[unsigned, decimals].concat())?.over(&Number::power_of_ten(decimals.len()))?;
    Some((if unsigned.len() == whole.len() { size } else { -&size }, decimals.len()))
}
