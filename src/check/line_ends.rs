//! Comparisons that forgive less than `trimmed` at the ends of lines and of the text. None minds a CR before a line
//! break, or a last line that has no break.
//!
//! | Mode | Beyond `trimmed` |
//! |---|---|
//! | `Hydro` | A line of spaces at the end is a line, so both texts must end on the same one |
//! | `HydroStrict` | Both have the same number of lines, which end in the same spaces |
//! | `Fcmp` | Each line of the answer, but for an empty last one, ends in the same spaces in the output |

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead};

use super::{Comparison, Difference, Mode, is_space};
use crate::base::blob::Blob;

#[derive(Clone, Copy)]
struct Line {
    offset: u64,
    /// Whether it holds nothing but CRs.
    is_empty: bool,
    /// A hash of the spaces that it ends in, if it ends in any.
    spaces: Option<u64>,
}

struct Lines<R> {
    bytes: io::Bytes<R>,
    offset: u64,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> io::Result<Option<Line>> {
        let (mut line, mut spaces) = (Line { offset: self.offset, is_empty: true, spaces: None }, None);
        for byte in self.bytes.by_ref() {
            self.offset += 1;
            match byte? {
                b'\n' => break,
                b'\r' => {}
                byte if is_space(byte) => {
                    line.is_empty = false;
                    spaces.get_or_insert_with(DefaultHasher::new).write_u8(byte);
                }
                _ => (line.is_empty, spaces) = (false, None),
            }
        }
        Ok((self.offset > line.offset).then(|| Line { spaces: spaces.map(|hasher| hasher.finish()), ..line }))
    }
}

/// How an output that is right under `trimmed` breaks the mode's further rule, if it does.
pub(super) fn difference(answer: &Blob, output: &Blob, how: &Comparison) -> io::Result<Option<Difference>> {
    let [mut expected, mut got] =
        [answer, output].map(|data| Lines { bytes: io::Read::bytes(data.reader()), offset: 0 });
    // Under `Hydro`, a later line that both have makes up for an earlier one that only one has.
    let mut unmatched = None;
    for number in 1.. {
        let (due, given) = (expected.next()?, got.next()?);
        if due.is_none() && given.is_none() {
            break;
        }
        let found = |what: &str| Difference {
            message: format!("line {number}: {what}; only whitespace differs"),
            answer_offset: due.map_or(answer.len(), |line| line.offset),
            output_offset: given.map_or(output.len(), |line| line.offset),
            how: Comparison { mode: Mode::Exact, ..*how },
        };
        let [is_due, is_given] = [due, given].map(|line| line.is_some_and(|line| !line.is_empty));
        let [due_spaces, given_spaces] = [due, given].map(|line| line?.spaces);
        match how.mode {
            Mode::Hydro if is_due && is_given => unmatched = None,
            Mode::Hydro if is_due => unmatched = Some(found("the answer ends in a line of spaces, which Hydro counts")),
            Mode::Hydro if is_given => {
                unmatched = Some(found("the output ends in a line of spaces, which Hydro counts"))
            }
            Mode::HydroStrict if due.is_none() => return Ok(Some(found("an extra blank line"))),
            Mode::HydroStrict if given.is_none() => return Ok(Some(found("a blank line is missing"))),
            Mode::Fcmp if !is_due && expected.offset == answer.len() => {}
            Mode::HydroStrict | Mode::Fcmp if due.is_some() && due_spaces != given_spaces => {
                return Ok(Some(found("the spaces at its end are not those of the answer")));
            }
            _ => {}
        }
    }
    Ok(unmatched)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Compared, compare};

    #[test]
    fn each_mode_forgives_what_its_judge_does() {
        for (answer, output, passes) in [
            ("1\n2\n", "1\r\n2", [true, true, true]),
            ("1\n2\n", "1 \n2\n", [true, false, false]),
            ("1 \n", "1\n", [true, false, false]),
            ("1\n", "1\n\n\r\n", [true, false, true]),
            ("1\n\n", "1\n", [true, false, true]),
            ("1\n", "1\n \n", [false, false, true]),
            ("1\n\n", "1\n \n", [false, false, true]),
            ("1\n \n", "1\n", [false, false, false]),
            ("1\n\n\t\n", "1\n \n \n", [true, false, false]),
            ("1\n\n2\n", "1\n \n2\n", [true, false, false]),
            ("1 2\n", "1  2\n", [false, false, false]),
        ] {
            let matches = |mode| {
                let how = Comparison { mode, ..Comparison::default() };
                let compared = compare(&answer.to_owned().into(), &output.to_owned().into(), &how).unwrap();
                matches!(compared, Compared::Matches { .. })
            };
            assert_eq!([Mode::Hydro, Mode::HydroStrict, Mode::Fcmp].map(matches), passes, "{answer:?} {output:?}");
        }
    }
}
