//! Which parts of two excerpts differ in a way that counts.

use std::cell::OnceCell;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::compare::tokens_match;
use super::excerpt::{Extent, Window};
use super::{Comparison, Difference, Excerpt, Mode, is_space, stock};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result};

const DEADLINE: Duration = Duration::from_millis(50);
const LINE_BREAK: &[u8] = b"\n";

/// A token, a run of spaces, or a line break, which has the place just past its line.
struct Unit<'a> {
    line: usize,
    place: Range<usize>,
    bytes: &'a [u8],
}

/// The units that the mode heeds, from the end of the last token that matched.
struct Units<'a> {
    list: Vec<Unit<'a>>,
    /// Whether they go on to the end of the file.
    are_all: bool,
}

impl<'a> Units<'a> {
    fn of(window: &'a Window, mode: Mode) -> Self {
        let (mut list, mut are_all) = (Vec::new(), !window.more);
        for (line, text) in window.lines.iter().enumerate() {
            let mut start = 0;
            for bytes in text.bytes.chunk_by(|a, b| is_space(*a) == is_space(*b)) {
                let place = start..start + bytes.len();
                start = place.end;
                if !is_space(bytes[0]) && (line, place.end) <= (window.focus, window.column) {
                    list.clear();
                } else if !is_space(bytes[0])
                    || mode == Mode::Exact
                    || mode == Mode::Trimmed && start < text.bytes.len()
                {
                    list.push(Unit { line, place, bytes });
                }
            }
            if text.is_cut && line >= window.focus {
                // The last is only part of itself, and what follows it is not here.
                list.truncate((list.len().saturating_sub(1)).max(1));
                are_all = false;
                break;
            }
            if text.has_break && mode != Mode::Tokens {
                list.push(Unit { line, place: start..start + 1, bytes: LINE_BREAK });
            }
        }
        while matches!(mode, Mode::Lines | Mode::Trimmed)
            && are_all
            && list.pop_if(|last| last.bytes == LINE_BREAK).is_some()
        {}
        Self { list, are_all }
    }
}

/// Whether each unit of each side differs: by position, or if one has more, by the shortest edit.
fn differing(expected: &Units, got: &Units, how: &Comparison) -> [Vec<bool>; 2] {
    // What one side has beyond the other's is wrong only if the other really ends there.
    let mut marks = [vec![got.are_all; expected.list.len()], vec![expected.are_all; got.list.len()]];
    if expected.are_all && got.are_all && expected.list.len() != got.list.len() && how.tolerance.is_none() {
        let folded = |unit: &Unit| {
            let is_caseless = how.ignore_case || how.stock.is_some() && stock::is_yes_or_no(unit.bytes);
            if is_caseless { unit.bytes.to_ascii_lowercase() } else { unit.bytes.to_vec() }
        };
        let [old, new] = [expected, got].map(|side| Vec::from_iter(side.list.iter().map(folded)));
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DEADLINE)) {
            if let DiffOp::Equal { old_index, new_index, len } = step {
                marks[0][old_index..][..len].fill(false);
                marks[1][new_index..][..len].fill(false);
            }
        }
        return marks;
    }
    for (place, (old, new)) in expected.list.iter().zip(&got.list).enumerate() {
        let differs = !tokens_match(old.bytes, new.bytes, true, how, &OnceCell::new());
        (marks[0][place], marks[1][place]) = (differs, differs);
    }
    marks
}

impl Difference {
    /// The answer and the output round it, marked where order matters.
    pub fn excerpts(&self, answer: &Blob, output: &Blob, extent: Extent) -> Result<[Excerpt; 2]> {
        let expected = Window::read(answer, self.answer_offset, extent).cannot("read test data")?;
        let got = Window::read(output, self.output_offset, extent).cannot("read test data")?;
        if self.how.ignores_order() {
            return Ok([expected.excerpt(&[]), got.excerpt(&[])]);
        }
        let units = [&expected, &got].map(|window| Units::of(window, self.how.mode));
        let marks = differing(&units[0], &units[1], &self.how);
        let marked = |side: usize| {
            let differing = units[side].list.iter().zip(&marks[side]).filter(|(_, differs)| **differs);
            Vec::from_iter(differing.map(|(unit, _)| (unit.line, unit.place.clone())))
        };
        Ok([expected.excerpt(&marked(0)), got.excerpt(&marked(1))])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::{Compared, Tolerance, compare};

    /// The marked pieces of the answer, and of the output.
    fn marked(answer: &str, output: &str, how: Comparison) -> Option<[String; 2]> {
        let [answer, output]: [Blob; 2] = [answer, output].map(|text| text.to_owned().into());
        let Compared::Differs(difference) = compare(&answer, &output, &how).unwrap() else { return None };
        Some(difference.excerpts(&answer, &output, Extent::Usual).unwrap().map(|excerpt| {
            let pieces =
                excerpt.marks.iter().map(|mark| excerpt.lines[mark.line].get(mark.start..mark.end).unwrap_or("↵"));
            Vec::from_iter(pieces).join("|")
        }))
    }

    #[test]
    fn only_what_counts_in_the_mode_is_marked() {
        let by = |mode| Comparison { mode, ..Comparison::default() };
        let tolerant = Comparison { tolerance: Some(Tolerance::either(0.1)), ignore_case: true, ..by(Mode::Tokens) };
        for (answer, output, how, expected) in [
            ("1 2 3 4\n", "1\t\n2\n5  4 \r\n", by(Mode::Tokens), ["3", "5"]),
            ("1 2 3 4\n", "1 3 4\n", by(Mode::Tokens), ["2", ""]),
            ("7 1.00 Yes\n", "8 1.01 YES\n", tolerant, ["7", "8"]),
            ("1 2\n", "1\n2", by(Mode::Lines), ["", "↵"]),
            ("1\n2 3\n\n", "1  2 4\n", by(Mode::Lines), ["↵|3", "4"]),
            ("1\n", "1", by(Mode::Exact), ["↵", ""]),
            ("1 2\n", "1\t2\n", by(Mode::Exact), [" ", "\\t"]),
        ] {
            assert_eq!(marked(answer, output, how).unwrap(), expected, "{answer:?} {output:?}");
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(1000))]

        #[test]
        fn every_difference_has_a_mark(answer in "[aé\t \n]{0,7}", output in "[aé\t \n]{0,7}", mode in prop::sample::select(vec![Mode::Tokens, Mode::Lines, Mode::Exact])) {
            let marks = marked(&answer, &output, Comparison { mode, ..Comparison::default() });
            prop_assert!(marks.is_none_or(|marks| !marks.concat().is_empty()));
        }
    }
}
