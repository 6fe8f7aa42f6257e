//! The lines round a first difference, with the words that differ marked.

use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use crate::base::text;
use crate::check::Excerpt;

/// How many lines are compared from the first difference on.
const LINES_COMPARED: usize = 4;
const DEADLINE: Duration = Duration::from_millis(50);

#[derive(Serialize)]
pub struct Line {
    /// `-` expected, `+` got, or a space for both.
    pub sign: char,
    pub number: u64,
    /// Its text, and whether each piece differs.
    pub pieces: Vec<(String, bool)>,
}

fn runs(line: &str) -> Vec<&str> {
    let mut start = 0;
    let runs = line.as_bytes().chunk_by(|a, b| (*a == b' ') == (*b == b' '));
    runs.map(|run| {
        start += run.len();
        &line[start - run.len()..start]
    })
    .collect()
}

/// Which runs of each line differ: by position if there are as many, else by the shortest edit.
fn marks(expected: &[&str], got: &[&str]) -> [Vec<bool>; 2] {
    if expected.len() == got.len() {
        let differs: Vec<bool> = expected.iter().zip(got).map(|(one, other)| one != other).collect();
        return [differs.clone(), differs];
    }
    let mut marks = [vec![true; expected.len()], vec![true; got.len()]];
    for step in capture_diff_slices_deadline(Algorithm::Myers, expected, got, Some(Instant::now() + DEADLINE)) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            marks[0][old_index..][..len].fill(false);
            marks[1][new_index..][..len].fill(false);
        }
    }
    marks
}

/// Lines are paired by their distance from the difference, as a judge compares them.
pub fn lines(expected: &Excerpt, got: &Excerpt) -> Vec<Line> {
    let number = |side: &Excerpt, place: usize| side.first_line.saturating_add(place as u64);
    let same = |place, line: &str| Line {
        sign: ' ',
        number: number(got, place),
        pieces: vec![(text::escape_line(line), false)],
    };
    let mut lines: Vec<Line> =
        got.lines.iter().take(got.focus).enumerate().map(|(place, line)| same(place, line)).collect();
    for step in 0..LINES_COMPARED {
        let place = |side: &Excerpt| side.focus.saturating_add(step);
        let [old, new] = [expected, got].map(|side| side.lines.get(place(side)).map(text::escape_line));
        if let Some(line) = new.as_ref().filter(|_| old == new) {
            lines.push(same(place(got), line));
            continue;
        }
        let words = [&old, &new].map(|line| runs(line.as_deref().unwrap_or("")));
        let sides = [('-', expected, &old), ('+', got, &new)].into_iter().zip(&words).zip(marks(&words[0], &words[1]));
        for (((sign, side, _), words), marks) in sides.filter(|(((.., line), _), _)| line.is_some()) {
            let visible = |(word, differs): (&&str, bool)| {
                (if differs { word.replace(' ', "·") } else { word.to_string() }, differs)
            };
            lines.push(Line {
                sign,
                number: number(side, place(side)),
                pieces: words.iter().zip(marks).map(visible).collect(),
            });
        }
    }
    lines
}
