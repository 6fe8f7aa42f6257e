//! Finding the first difference, and putting it into words.

use std::cell::OnceCell;
use std::io::{self, BufRead};

use super::excerpt::{Place, piece_start};
use super::scanner::{PIECE, Scanner};
use super::{Comparison, Mode, Stock, line_ends, number, stock};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result};
use crate::base::text::quote;

/// The first place where an output is wrong.
#[derive(Debug)]
pub struct Difference {
    pub message: String,
    pub answer_offset: u64,
    pub output_offset: u64,
    pub how: Comparison,
}

#[derive(Debug, PartialEq)]
enum Kind {
    Token,
    Line,
    /// The right token, after other spaces on its line.
    Gap,
    Space,
}

/// Two pieces that should have matched. An empty token is the end of its file.
#[derive(Debug)]
struct Mismatch {
    kind: Kind,
    answer: (u64, Vec<u8>),
    output: (u64, Vec<u8>),
}

#[derive(Debug)]
pub enum Compared {
    Matches {
        /// The first integer that only the tolerance let pass, in words.
        inexact_integer: Option<String>,
    },
    Differs(Difference),
}

impl Compared {
    fn difference(self) -> Option<Difference> {
        match self {
            Self::Matches { .. } => None,
            Self::Differs(difference) => Some(difference),
        }
    }
}

pub fn compare(answer: &Blob, output: &Blob, how: &Comparison) -> Result<Compared> {
    if how.mode.adds_to_trimmed() {
        let trimmed = compare(answer, output, &Comparison { mode: Mode::Trimmed, ..*how })?;
        if how.ignores_order() || matches!(trimmed, Compared::Differs(_)) {
            return Ok(trimmed);
        }
        let further = line_ends::difference(answer, output, how).cannot("compare an output with its answer")?;
        return Ok(further.map_or(trimmed, Compared::Differs));
    }
    let found = || -> io::Result<_> {
        let inexact_integer = OnceCell::new();
        let Some(equal) = equal_prefix(answer.reader(), output.reader())? else {
            return Ok(Compared::Matches { inexact_integer: None });
        };
        if how.ignores_order() {
            let difference = stock::unordered_difference(answer, output, how)?;
            return Ok(difference.map_or(Compared::Matches { inexact_integer: None }, Compared::Differs));
        }
        // Up to the run in which they part, the two are the same under any comparison.
        let start = piece_start(answer, equal)?;
        let from_there = |how: &Comparison| {
            let [answer, output] = [answer, output].map(|data| Scanner::new(data.reader_from(start), start));
            first_mismatch(answer, output, how, &inexact_integer)
        };
        let Some(mismatch) = from_there(how)? else {
            return Ok(Compared::Matches { inexact_integer: inexact_integer.into_inner() });
        };
        let same_tokens =
            mismatch.kind != Kind::Token && from_there(&Comparison { mode: Mode::Tokens, ..*how })?.is_none();
        describe(&mismatch, same_tokens, answer, output, how).map(Compared::Differs)
    };
    found().cannot("compare an output with its answer")
}

fn common_length(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

/// How many bytes are the same at the start, or `None` if all are.
fn equal_prefix(mut left: impl BufRead, mut right: impl BufRead) -> io::Result<Option<u64>> {
    let mut offset = 0;
    loop {
        let (ours, theirs) = (left.fill_buf()?, right.fill_buf()?);
        let count = ours.len().min(theirs.len());
        if count == 0 {
            return Ok((ours.len() != theirs.len()).then_some(offset));
        }
        if ours[..count] != theirs[..count] {
            return Ok(Some(offset + common_length(ours, theirs) as u64));
        }
        left.consume(count);
        right.consume(count);
        offset += count as u64;
    }
}

fn first_mismatch<R: BufRead>(
    mut answer: Scanner<R>,
    mut output: Scanner<R>,
    how: &Comparison,
    inexact_integer: &OnceCell<String>,
) -> io::Result<Option<Mismatch>> {
    let kind = loop {
        let misplaced = match how.mode {
            Mode::Tokens | Mode::Lines => {
                (answer.skip_space()? != output.skip_space()? && how.mode == Mode::Lines).then_some(Kind::Line)
            }
            Mode::Trimmed | Mode::Hydro | Mode::HydroStrict | Mode::Fcmp => {
                let (expected, got) = (answer.skip_gap()?, output.skip_gap()?);
                (expected != got).then_some(if expected.0 == got.0 { Kind::Gap } else { Kind::Line })
            }
            Mode::Exact if runs_match(&mut answer, &mut output, true, |left, right, _| left == right)? => None,
            Mode::Exact => break Kind::Space,
        };
        let before = answer.offset;
        if !runs_match(&mut answer, &mut output, false, |left, right, whole| {
            tokens_match(left, right, whole, how, inexact_integer)
        })? {
            break Kind::Token;
        }
        if answer.offset == before {
            return Ok(None);
        }
        if let Some(kind) = misplaced {
            break kind;
        }
    };
    Ok(Some(Mismatch {
        kind,
        answer: (answer.piece_offset(), answer.piece),
        output: (output.piece_offset(), output.piece),
    }))
}

/// Compares the next run of each, piece by piece. `same` is also told whether the pieces are the whole runs.
fn runs_match<R: BufRead>(
    answer: &mut Scanner<R>,
    output: &mut Scanner<R>,
    space: bool,
    same: impl Fn(&[u8], &[u8], bool) -> bool,
) -> io::Result<bool> {
    let mut first = true;
    loop {
        answer.read(space)?;
        output.read(space)?;
        let last = answer.piece.len() < PIECE && output.piece.len() < PIECE;
        let matched = same(&answer.piece, &output.piece, first && last);
        if !matched || last {
            return Ok(matched);
        }
        first = false;
    }
}

pub(super) fn tokens_match(
    answer: &[u8],
    output: &[u8],
    whole: bool,
    how: &Comparison,
    inexact_integer: &OnceCell<String>,
) -> bool {
    let is_caseless = how.ignore_case || how.stock == Some(Stock::YesNo) && whole && stock::is_yes_or_no(answer);
    if answer == output || (is_caseless && answer.eq_ignore_ascii_case(output)) {
        return true;
    }
    let Some(tolerance) = how.tolerance.filter(|_| whole) else { return false };
    let Some((expected, got)) = number::parse(answer).zip(number::parse(output)) else { return false };
    if !tolerance.accepts(expected, got) {
        return false;
    }
    if number::integer(answer).zip(number::integer(output)).is_some_and(|(expected, got)| expected != got) {
        inexact_integer.get_or_init(|| format!("{} for {}", quote(output), quote(answer)));
    }
    true
}

fn describe(
    mismatch: &Mismatch,
    same_tokens: bool,
    answer: &Blob,
    output: &Blob,
    how: &Comparison,
) -> io::Result<Difference> {
    let ((answer_start, expected), (output_start, got)) = (&mismatch.answer, &mismatch.output);
    // In a long token, show the part that differs.
    let skipped = if expected.len().max(got.len()) > 36 { common_length(expected, got).saturating_sub(12) } else { 0 };
    let shown = |piece: &[u8]| quote([if skipped > 0 { "…".as_bytes() } else { b"" }, &piece[skipped..]].concat());
    let (wanted, given) = (shown(expected), shown(got));
    let Place { line, token } = Place::of(output, *output_start)?;
    // A piece can also be empty because a long token ended just there.
    let at_end = |data: &Blob, start: u64, piece: &[u8]| piece.is_empty() && start == data.len();
    let message = match mismatch.kind {
        Kind::Space if same_tokens => format!("line {line}: only whitespace differs: expected {wanted}, got {given}"),
        Kind::Space => return first_wrong_token(answer, output, how),
        Kind::Gap => {
            let only = if same_tokens { "; only whitespace differs" } else { "" };
            format!("line {line}, token {token}: the spaces before {given} are not those of the answer{only}")
        }
        Kind::Line => {
            let proper = Place::of(answer, *answer_start)?.line;
            let only = if same_tokens { "; only the line breaks differ" } else { "" };
            format!("line {line}, token {token}: {given} belongs on line {proper}{only}")
        }
        Kind::Token if at_end(output, *output_start, got) && is_blank(output)? => {
            format!("no output; expected {wanted}")
        }
        Kind::Token if at_end(output, *output_start, got) => {
            let Place { line, token } = Place::of(answer, *answer_start)?;
            format!("line {line}, token {token}: expected {wanted}, but the output ends: a token is missing")
        }
        Kind::Token if at_end(answer, *answer_start, expected) => {
            format!("line {line}, token {token}: extra token {given} after the whole answer")
        }
        Kind::Token => {
            format!("line {line}, token {token}: expected {wanted}, got {given}{}", miss(expected, got, how))
        }
    };
    Ok(Difference {
        message,
        answer_offset: answer_start + skipped as u64,
        output_offset: output_start + skipped as u64,
        how: *how,
    })
}

/// When more than whitespace is wrong, the token is what matters.
fn first_wrong_token(answer: &Blob, output: &Blob, how: &Comparison) -> io::Result<Difference> {
    let difference = compare(answer, output, &Comparison { mode: Mode::Tokens, ..*how }).map_err(io::Error::other)?;
    difference
        .difference()
        .map(|found| Difference { how: *how, ..found })
        .ok_or_else(|| io::Error::other("the data changed while it was read"))
}

/// Whether there is nothing but whitespace.
pub fn is_blank(data: &Blob) -> io::Result<bool> {
    let mut scanner = Scanner::new(data.reader(), 0);
    scanner.skip_space().map(|_| scanner.offset == data.len())
}

/// By how much a number misses the tolerance, if there is one.
fn miss(expected: &[u8], got: &[u8], how: &Comparison) -> String {
    match (number::parse(expected).zip(number::parse(got)), how.tolerance) {
        (Some((expected, got)), Some(tolerance)) => {
            format!(" (off by {:.2e}, allowed {:.2e})", (expected - got).abs(), tolerance.allowed(expected))
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;

    use super::*;
    use crate::check::{Tolerance, is_space};

    /// The rules, with no thought for speed or memory.
    fn naive(answer: &[u8], output: &[u8], how: &Comparison) -> bool {
        let tokens = |text: &[u8]| {
            text.split(|&byte| is_space(byte)).filter(|t| !t.is_empty()).map(<[u8]>::to_vec).collect::<Vec<_>>()
        };
        let gaps = |text: &[u8]| {
            let runs = text.chunk_by(|&a, &b| is_space(a) == is_space(b));
            Vec::from_iter(runs.map(|run| if is_space(run[0]) { run.to_vec() } else { Vec::new() }))
        };
        let layout = |text: &[u8]| -> Vec<Vec<u8>> {
            match how.mode {
                Mode::Tokens => Vec::new(),
                Mode::Lines => {
                    let mut lines: Vec<_> =
                        text.split(|&byte| byte == b'\n').map(|line| vec![0; tokens(line).len()]).collect();
                    while lines.pop_if(|line| line.is_empty()).is_some() {}
                    lines
                }
                Mode::Trimmed => {
                    let trimmed = |line: &[u8]| {
                        line[..line.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)].to_vec()
                    };
                    gaps(&trimmed(&Vec::from_iter(text.split(|&byte| byte == b'\n').map(trimmed)).join(&b'\n')))
                }
                Mode::Exact => gaps(text),
                Mode::Hydro | Mode::HydroStrict | Mode::Fcmp => unreachable!("`line_ends` tests these"),
            }
        };
        let same = |(a, b): (&Vec<u8>, &Vec<u8>)| {
            let value = |token: &[u8]| {
                String::from_utf8_lossy(token).parse::<f64>().ok().filter(|x| x.is_finite() && token.len() < PIECE)
            };
            let close = how.tolerance.is_some()
                && value(a).zip(value(b)).is_some_and(|(a, b)| (a - b).abs() <= 0.25 * a.abs().max(1.0));
            a == b || (how.ignore_case && a.eq_ignore_ascii_case(b)) || close
        };
        let (ours, theirs) = (tokens(answer), tokens(output));
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(same) && layout(answer) == layout(output)
    }

    fn comparisons() -> impl Strategy<Value = Comparison> {
        let tolerance = Tolerance { forgives_rounding: false, ..Tolerance::either(0.25) };
        (
            prop::sample::select(vec![Mode::Tokens, Mode::Lines, Mode::Trimmed, Mode::Exact]),
            any::<bool>(),
            any::<bool>(),
        )
            .prop_map(move |(mode, ignore_case, tolerant)| Comparison {
                mode,
                ignore_case,
                tolerance: tolerant.then_some(tolerance),
                stock: None,
            })
    }

    /// A text, and the same text with a few of its parts changed.
    fn near_pairs(parts: Vec<Vec<u8>>) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
        let part = prop::sample::select(parts);
        prop::collection::vec((part.clone(), prop::option::weighted(0.2, part)), 0..10).prop_map(|parts| {
            let changed = parts.iter().flat_map(|(old, new)| new.as_ref().unwrap_or(old).clone()).collect();
            (parts.into_iter().flat_map(|(old, _)| old).collect(), changed)
        })
    }

    fn short_parts() -> Vec<Vec<u8>> {
        ["", " ", " ", "\n", "\n", "\r\n", "\t\x0b", "a", "A", "1", "1.1", "-0", "nan", "\0"].map(Vec::from).to_vec()
    }

    fn long_parts() -> Vec<Vec<u8>> {
        let runs = [
            (b'a', PIECE),
            (b'A', PIECE),
            (b'a', PIECE - 1),
            (b' ', PIECE),
            (b'0', PIECE),
            (b'\n', 65_535),
            (b'x', 65_536),
        ];
        runs.iter().map(|&(byte, count)| vec![byte; count]).chain(short_parts()).collect()
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(1500))]

        #[test]
        fn agrees_with_the_naive_comparer_at_every_buffer_boundary((answer, output) in near_pairs(short_parts()), how in comparisons()) {
            let expected = naive(&answer, &output, &how);
            for capacity in 1..=answer.len().max(output.len()) + 1 {
                let [ours, theirs] = [&answer, &output].map(|text| BufReader::with_capacity(capacity, &text[..]));
                prop_assert_eq!(first_mismatch(Scanner::new(ours, 0), Scanner::new(theirs, 0), &how, &OnceCell::new()).unwrap().is_none(), expected);
                let prefix = equal_prefix(BufReader::with_capacity(capacity, &answer[..]), BufReader::with_capacity(3, &output[..]));
                prop_assert_eq!(prefix.unwrap(), (answer != output).then(|| common_length(&answer, &output) as u64));
            }
            prop_assert_eq!(compare(&answer.into(), &output.into(), &how).unwrap().difference().is_none(), expected);
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(250))]

        #[test]
        fn agrees_on_runs_longer_than_any_buffer((answer, output) in near_pairs(long_parts()), how in comparisons()) {
            let expected = naive(&answer, &output, &how);
            prop_assert_eq!(compare(&answer.into(), &output.into(), &how).unwrap().difference().is_none(), expected);
        }
    }
}
