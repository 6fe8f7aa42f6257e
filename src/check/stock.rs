//! The stock checkers. They are comparisons, so like any other they judge nothing without an answer.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::ops::ControlFlow;

use clap::ValueEnum;
use serde::Serialize;

use super::excerpt::Place;
use super::scanner::{PIECE, Scanner};
use super::{Comparison, Difference};
use crate::base::blob::Blob;
use crate::base::text::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
pub enum Stock {
    /// The words yes and no match in any case, and all else as ever.
    YesNo,
    UnorderedLines,
    UnorderedTokens,
}

impl Stock {
    pub fn named(name: &str) -> Option<Self> {
        Self::from_str(name, false).ok()
    }

    /// `yes-no, unordered-lines, unordered-tokens`
    pub fn names() -> String {
        let values = Self::value_variants().iter().filter_map(ValueEnum::to_possible_value);
        Vec::from_iter(values.map(|value| value.get_name().to_owned())).join(", ")
    }

    pub fn ignores_order(self) -> bool {
        self != Self::YesNo
    }
}

pub(super) fn is_yes_or_no(token: &[u8]) -> bool {
    token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no")
}

/// A token, or the tokens of a line that has any.
struct Item {
    offset: u64,
    hash: blake3::Hash,
}

fn each_item(data: &Blob, how: &Comparison, mut visit: impl FnMut(Item) -> ControlFlow<()>) -> io::Result<()> {
    let mut scanner = Scanner::new(data.reader(), 0);
    scanner.skip_space()?;
    while scanner.offset < data.len() {
        let (offset, mut hasher) = (scanner.offset, blake3::Hasher::new());
        loop {
            hash_token(&mut scanner, how, &mut hasher)?;
            let ends_line = scanner.skip_space()? > 0 || scanner.offset >= data.len();
            if ends_line || how.stock == Some(Stock::UnorderedTokens) {
                break;
            }
        }
        if visit(Item { offset, hash: hasher.finalize() }).is_break() {
            break;
        }
    }
    Ok(())
}

fn hash_token(scanner: &mut Scanner<impl BufRead>, how: &Comparison, hasher: &mut blake3::Hasher) -> io::Result<()> {
    let start = scanner.offset;
    loop {
        scanner.read(false)?;
        if how.ignore_case {
            scanner.piece.make_ascii_lowercase();
        }
        hasher.update(&scanner.piece);
        if scanner.piece.len() < PIECE {
            hasher.update(b" ");
            return if scanner.offset > start {
                Ok(())
            } else {
                Err(io::Error::other("the data changed while it was read"))
            };
        }
    }
}

/// Takes each item of `data` off the counts. Returns the place of the first that has no count left.
fn first_uncounted(data: &Blob, how: &Comparison, mut counts: HashMap<blake3::Hash, u64>) -> io::Result<Option<u64>> {
    let mut first = None;
    each_item(data, how, |item| match counts.get_mut(&item.hash) {
        Some(count @ 1..) => {
            *count -= 1;
            ControlFlow::Continue(())
        }
        _ => {
            first = Some(item.offset);
            ControlFlow::Break(())
        }
    })?;
    Ok(first)
}

/// With `known`, only of those items: a flood of output then takes no more memory than the answer does.
fn counts_among(
    data: &Blob,
    how: &Comparison,
    known: Option<&HashMap<blake3::Hash, u64>>,
) -> io::Result<HashMap<blake3::Hash, u64>> {
    let mut counts = HashMap::new();
    each_item(data, how, |item| {
        if known.is_none_or(|known| known.contains_key(&item.hash)) {
            *counts.entry(item.hash).or_default() += 1;
        }
        ControlFlow::Continue(())
    })?;
    Ok(counts)
}

fn shown_at(data: &Blob, offset: u64, how: &Comparison) -> io::Result<String> {
    let start = data.slice(offset, 200).map_err(io::Error::other)?;
    let is_end = |&byte: &u8| byte == b'\n' || how.stock == Some(Stock::UnorderedTokens) && super::is_space(byte);
    Ok(quote(start.split(is_end).next().unwrap_or_default().trim_ascii_end()))
}

/// How the output differs from the answer, if each item of one is not as often in the other.
pub(super) fn unordered_difference(answer: &Blob, output: &Blob, how: &Comparison) -> io::Result<Option<Difference>> {
    let wanted = counts_among(answer, how, None)?;
    let missing = first_uncounted(answer, how, counts_among(output, how, Some(&wanted))?)?;
    let extra = first_uncounted(output, how, wanted)?;
    let mut faults = Vec::new();
    if let Some(offset) = extra {
        let line = Place::of(output, offset)?.line;
        faults.push(format!("line {line}: {} is not in the answer, or not this often", shown_at(output, offset, how)?));
    }
    if let Some(offset) = missing {
        let line = Place::of(answer, offset)?.line;
        faults.push(format!("{} is missing (line {line} of the answer)", shown_at(answer, offset, how)?));
    }
    let (answer_offset, output_offset) = (missing.unwrap_or(0), extra.unwrap_or(0));
    Ok((!faults.is_empty()).then(|| Difference { message: faults.join("; "), answer_offset, output_offset, how: *how }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(2000))]

        #[test]
        fn an_output_passes_just_if_sorting_makes_it_the_answer(answer in "[aAb \n]{0,6}", output in "[aAb \n]{0,6}", ignore_case: bool, by_lines: bool) {
            let sorted = |text: &str| {
                let text = if ignore_case { text.to_lowercase() } else { text.into() };
                let parts = text.split(|c| c == '\n' || c == ' ' && !by_lines);
                let mut items = Vec::from_iter(parts.map(|part| Vec::from_iter(part.split_whitespace()).join(" ")));
                items.retain(|item| !item.is_empty());
                items.sort();
                items
            };
            let stock = Some(if by_lines { Stock::UnorderedLines } else { Stock::UnorderedTokens });
            let how = Comparison { stock, ignore_case, ..Comparison::default() };
            let found = unordered_difference(&answer.clone().into(), &output.clone().into(), &how).unwrap();
            prop_assert_eq!(found.is_none(), sorted(&answer) == sorted(&output));
        }
    }
}
