//! Following an output over a figure, step by step.

use std::fmt::Write;
use std::io::{self, BufRead};

use super::figure::Figure;
use super::pairs::Pairs;
use crate::base::text::quote;
use crate::check::is_space;

pub const IMPOSSIBLE: &str = "Impossible";
/// No token that matters is longer.
const LONGEST_TOKEN: usize = 64;

#[derive(Debug, PartialEq)]
pub struct Trace {
    /// The points up to and with the step that went wrong. Empty if the output is no stroke.
    pub points: Vec<u32>,
    /// Whether the last step in `points` is the fault.
    pub stumbled: bool,
    /// `None` for a valid stroke, or for the word `Impossible` alone.
    pub fault: Option<String>,
}

/// A stroke as the line that a solution prints.
pub fn write(stroke: &[u32]) -> String {
    let mut text = String::with_capacity(7 * stroke.len());
    for point in stroke {
        let _ = write!(text, "{} ", point + 1);
    }
    text.pop();
    text + "\n"
}

/// Reads the next token, or the start of a very long one. It is empty at the end.
fn next_token(output: &mut impl BufRead, token: &mut Vec<u8>) -> io::Result<()> {
    token.clear();
    loop {
        let buffer = output.fill_buf()?;
        let ends = |&byte: &u8| {
            if !is_space(byte) {
                token.push(byte);
            }
            (is_space(byte) && !token.is_empty()) || token.len() == LONGEST_TOKEN
        };
        let (end, len) = (buffer.iter().position(ends), buffer.len());
        output.consume(end.map_or(len, |end| end + 1));
        if end.is_some() || len == 0 {
            return Ok(());
        }
    }
}

/// The point that a token names in plain decimal, counted from 0.
fn point_named(token: &[u8], points: usize) -> Option<u32> {
    let digit = |number: u32, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
    let number = token.iter().try_fold(0, digit).filter(|&number| token[0] != b'0' && number as usize <= points)?;
    Some(number - 1)
}

/// Reads points up to the end, or up to a token that cannot be the stroke's next. `token` holds the first.
fn read_points(figure: &Figure, output: &mut impl BufRead, token: &mut Vec<u8>) -> io::Result<Trace> {
    let (mut points, steps, mut fault) = (Vec::new(), figure.passes(), None);
    while !token.is_empty() && fault.is_none() {
        match point_named(token, figure.points) {
            _ if points.len() > steps => fault = Some(format!("extra token {} after the whole stroke", quote(&token))),
            None => {
                let (place, or) = (points.len() + 1, if points.is_empty() { " or \"Impossible\"" } else { "" });
                fault =
                    Some(format!("token {place} is {}, not a point from 1 to {}{or}", quote(&token), figure.points));
            }
            Some(point) => points.push(point),
        }
        next_token(output, token)?;
    }
    Ok(Trace { points, stumbled: false, fault })
}

pub fn follow(figure: &Figure, mut output: impl BufRead) -> io::Result<Trace> {
    let mut token = Vec::new();
    next_token(&mut output, &mut token)?;
    if token == IMPOSSIBLE.as_bytes() {
        next_token(&mut output, &mut token)?;
        let fault = (!token.is_empty()).then(|| format!("extra token {} after \"{IMPOSSIBLE}\"", quote(&token)));
        return Ok(Trace { points: Vec::new(), stumbled: false, fault });
    }
    // With the reading done first, the processor can look up the lines of many steps at once.
    let mut trace = read_points(figure, &mut output, &mut token)?;
    let mut pairs = Pairs::of(figure);
    for count in 1..trace.points.len() {
        let (from, to) = (trace.points[count - 1], trace.points[count]);
        if let Err(why) = pairs.step(from, to) {
            trace.points.truncate(count + 1);
            let fault = Some(format!("step {count} goes {} → {}{why}", from + 1, to + 1));
            return Ok(Trace { stumbled: true, fault, ..trace });
        }
    }
    let steps = figure.passes();
    if trace.fault.is_none() && trace.points.len() <= steps {
        let unfinished = figure.lines.iter().find_map(|line| pairs.unfinished(line));
        trace.fault = Some(match (trace.points.len(), unfinished) {
            (count @ 1.., Some(account)) => format!("the stroke ends after {} of {steps} steps: {account}", count - 1),
            _ => "no output".into(),
        });
    }
    Ok(trace)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::super::figure::{Line, small_figures};
    use super::super::solve::solve;
    use super::*;

    /// Tries every way to give each step a line of its own. Without `tried`, parallel lines make that exponential.
    fn is_stroke(lines: &mut [Line], points: &[u32], tried: &mut HashSet<Vec<usize>>) -> bool {
        let [from, to, ..] = points else { return lines.iter().all(|line| line.passes == 0) };
        if !tried.insert(lines.iter().map(|line| line.passes).collect()) {
            return false;
        }
        (0..lines.len()).any(|index| {
            let line = lines[index];
            let ends = (*from as usize, *to as usize);
            if line.passes == 0 || (ends != (line.from, line.to) && (line.arrow || ends != (line.to, line.from))) {
                return false;
            }
            lines[index].passes -= 1;
            let valid = is_stroke(lines, &points[1..], tried);
            lines[index].passes += 1;
            valid
        })
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(3000))]

        #[test]
        fn accepts_exactly_the_valid_strokes(figure in small_figures(), edit in 0..5, a: prop::sample::Index, b: prop::sample::Index) {
            // A stroke that heeds no arrows is often right and often nearly so.
            let plain = Figure { lines: figure.lines.iter().map(|&line| Line { arrow: false, ..line }).collect(), ..figure.clone() };
            let mut points = solve(&figure).or_else(|_| solve(&plain)).unwrap_or(vec![0, 0]);
            let (a, b) = (a.index(points.len()), b.index(points.len()));
            match edit {
                0 => points.swap(a, b),
                1 => points[a.min(b)..=a.max(b)].reverse(),
                2 => points.insert(a, points[b]),
                3 => _ = points.remove(a),
                _ => {}
            }
            let trace = follow(&figure, write(&points).as_bytes()).unwrap();
            prop_assert_eq!(trace.fault.is_none(), is_stroke(&mut figure.lines.clone(), &points, &mut HashSet::new()));
        }

        #[test]
        fn garbage_is_a_fault(figure in small_figures(), output in "([1-3] ){0,3}(0|-1|\\+1|01|1\\.0|9{19,80}|x|\0|Impossible 1)( 1){0,3}") {
            prop_assert!(follow(&figure, output.as_bytes()).unwrap().fault.is_some());
        }
    }
}
