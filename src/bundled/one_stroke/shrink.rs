//! Simpler figures: fewer lines, then fewer points, passes and arrows.

use std::sync::Arc;

use super::figure::{Figure, Line};
use crate::spec::{Candidate, spans};

/// Edits of single lines are tried on figures up to this size, and of pairs of lines up to its square root.
const FINE: usize = 900;

/// Renumbers the points in their order, leaving out those with no line, except for the first `kept`.
fn compact(figure: &mut Figure, kept: usize) {
    let mut used: Vec<usize> = figure.lines.iter().flat_map(|line| [line.from, line.to]).chain(0..kept).collect();
    used.sort_unstable();
    used.dedup();
    for line in &mut figure.lines {
        (line.from, line.to) =
            (used.partition_point(|&point| point < line.from), used.partition_point(|&point| point < line.to));
    }
    figure.points = used.len();
}

/// Makes a line's two ends one point, and takes the line out.
fn contract(figure: &mut Figure, index: usize) {
    let Line { from, to, .. } = figure.lines.remove(index);
    for end in
        figure.lines.iter_mut().flat_map(|line| [&mut line.from, &mut line.to]).filter(|end| **end == from.max(to))
    {
        *end = from.min(to);
    }
}

/// Replaces two lines that meet by one between their other ends.
fn splice(figure: &mut Figure, first: usize, second: usize) {
    let other = figure.lines.remove(second);
    let line = &mut figure.lines[first];
    if let Some(end) = [&mut line.to, &mut line.from].into_iter().find(|end| [other.from, other.to].contains(end)) {
        *end = other.from + other.to - *end;
    }
}

pub fn candidates(figure: Figure) -> Vec<Candidate> {
    let (count, figure) = (figure.lines.len(), Arc::new(figure));
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut add = |edit: Box<dyn Fn(&mut Figure) + Send + Sync>| {
        let original = figure.clone();
        candidates.push(Box::new(move || {
            let mut edited = Figure::clone(&original);
            edit(&mut edited);
            (!edited.lines.is_empty() && edited != *original).then(|| edited.to_string().into_bytes())
        }));
    };
    for span in spans(count) {
        add(Box::new(move |figure| _ = figure.lines.drain(span.clone())));
    }
    add(Box::new(|figure| compact(figure, 0)));
    add(Box::new(|figure| compact(figure, 1)));
    add(Box::new(|figure| figure.lines.iter_mut().for_each(|line| line.arrow = false)));
    add(Box::new(|figure| figure.lines.iter_mut().for_each(|line| line.passes = 1)));
    add(Box::new(|figure| figure.lines.iter_mut().for_each(|line| line.passes = 2 - line.passes % 2)));
    for index in 0..count.min(FINE) {
        add(Box::new(move |figure| contract(figure, index)));
        add(Box::new(move |figure| figure.lines[index].arrow = false));
        for lower in
            [|_| 1, |passes| 2 - passes % 2, |passes: usize| passes.div_ceil(2), |passes: usize| passes.max(2) - 1]
        {
            add(Box::new(move |figure| figure.lines[index].passes = lower(figure.lines[index].passes)));
        }
    }
    for (first, second) in (0..count.min(FINE.isqrt())).flat_map(|second| (0..second).map(move |first| (first, second)))
    {
        add(Box::new(move |figure| splice(figure, first, second)));
        add(Box::new(move |figure| [second, first].into_iter().for_each(|index| _ = figure.lines.remove(index))));
    }
    candidates
}
