//! Following an output over a figure, step by step.
//!
//! Which of several parallel lines a step uses does not matter. Between two points, the steps each way must
//! not outnumber the arrows that way plus the plain passes, and together they must use every pass.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::{self, BufRead};

use super::figure::Figure;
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

/// All the lines between two points. Index 0 is from the lower point to the higher.
#[derive(Default)]
struct Pair {
    plain: usize,
    arrows: [usize; 2],
    traced: [usize; 2],
}

impl Pair {
    fn shortfall(&self) -> isize {
        (self.plain + self.arrows[0] + self.arrows[1]) as isize - (self.traced[0] + self.traced[1]) as isize
    }

    fn account(&self, (low, high): (usize, usize)) -> String {
        let traced = self.traced[0] + self.traced[1];
        let needed = self.plain + self.arrows[0] + self.arrows[1];
        let done = if traced == 0 { "never traced".into() } else { format!("traced {}", times(traced)) };
        format!("line {}–{} {done}, needs {}", low + 1, high + 1, times(needed))
    }
}

pub fn times(count: usize) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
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
    while let Some(&byte) = output.fill_buf()?.first() {
        output.consume(1);
        if !is_space(byte) {
            token.push(byte);
        }
        if (is_space(byte) && !token.is_empty()) || token.len() == LONGEST_TOKEN {
            break;
        }
    }
    Ok(())
}

fn key(from: usize, to: usize) -> (usize, usize) {
    (from.min(to), from.max(to))
}

/// Takes one step, or says why it cannot be taken.
fn step(pairs: &mut HashMap<(usize, usize), Pair>, from: usize, to: usize) -> Result<(), String> {
    let pair = pairs.get_mut(&key(from, to)).ok_or(", where there is no line")?;
    let way = usize::from(from > to);
    pair.traced[way] += 1;
    let against = pair.traced[way] > pair.plain + pair.arrows[way];
    match pair.shortfall() {
        ..0 if pair.plain + pair.arrows[way] > 0 => Err(format!(" once too often: {}", pair.account(key(from, to)))),
        _ if against => Err(", against the arrow".into()),
        _ => Ok(()),
    }
}

pub fn follow(figure: &Figure, mut output: impl BufRead) -> io::Result<Trace> {
    let mut trace = Trace { points: Vec::new(), stumbled: false, fault: None };
    let mut token = Vec::new();
    next_token(&mut output, &mut token)?;
    if token == IMPOSSIBLE.as_bytes() {
        next_token(&mut output, &mut token)?;
        trace.fault = (!token.is_empty()).then(|| format!("extra token {} after \"{IMPOSSIBLE}\"", quote(&token)));
        return Ok(trace);
    }
    let mut pairs: HashMap<(usize, usize), Pair> = HashMap::with_capacity(figure.lines.len());
    for line in &figure.lines {
        let pair = pairs.entry(key(line.from, line.to)).or_default();
        *(if line.arrow { &mut pair.arrows[usize::from(line.from > line.to)] } else { &mut pair.plain }) += line.passes;
    }
    let steps = figure.passes();
    while !token.is_empty() && trace.fault.is_none() {
        let count = trace.points.len();
        let digits = std::str::from_utf8(&token).ok().filter(|text| !text.starts_with(['0', '+']));
        match digits.and_then(|text| text.parse::<usize>().ok()).filter(|&point| point <= figure.points) {
            _ if count > steps => trace.fault = Some(format!("extra token {} after the whole stroke", quote(&token))),
            None => {
                let or = if count == 0 { " or \"Impossible\"" } else { "" };
                trace.fault = Some(format!(
                    "token {} is {}, not a point from 1 to {}{or}",
                    count + 1,
                    quote(&token),
                    figure.points
                ));
            }
            Some(point) => {
                if let Some(&last) = trace.points.last()
                    && let Err(why) = step(&mut pairs, last as usize, point - 1)
                {
                    (trace.fault, trace.stumbled) =
                        (Some(format!("step {count} goes {} → {point}{why}", last + 1)), true);
                }
                trace.points.push(point as u32 - 1);
            }
        }
        next_token(&mut output, &mut token)?;
    }
    if trace.fault.is_none() && trace.points.len() <= steps {
        let unfinished = figure.lines.iter().map(|line| key(line.from, line.to)).find(|key| pairs[key].shortfall() > 0);
        trace.fault = Some(match (trace.points.len(), unfinished) {
            (count @ 1.., Some(key)) => {
                format!("the stroke ends after {} of {steps} steps: {}", count - 1, pairs[&key].account(key))
            }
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
        #![proptest_config(crate::base::random::seeded(3000))]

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
