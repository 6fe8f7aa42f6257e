//! Operations on a stack or a queue: nothing is taken from it, or looked at, while it is empty.

use std::collections::BTreeSet;

use super::habits::{Findings, Habit};
use super::table::{Lines, Table};
use super::weights::{enough, evidence, needed};

/// Alternatives of one section, by their numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    pub section: usize,
    pub adding: Vec<usize>,
    pub taking: Vec<usize>,
    /// Those, such as `top`, that are a keyword alone and come only while something is there.
    pub looking: Vec<usize>,
}

/// Each keyword alone, and those that start alike together, as `push_front` and `push_back` do.
fn families(lines: &Lines) -> BTreeSet<Vec<usize>> {
    let stem = |index: usize| lines.alternatives[index].keyword.and_then(|keyword| keyword.get(..3));
    let all = 0..lines.alternatives.len();
    let family = |index| {
        all.clone().filter(|&other| other == index || (stem(other).is_some() && stem(other) == stem(index))).collect()
    };
    all.clone().flat_map(|index| [vec![index], family(index)]).collect()
}

/// The balance and the evidence for it, if it holds.
fn balance(table: &Table, section: usize, adding: &[usize], taking: &[usize]) -> Option<(Balance, f64)> {
    let lines = &table.sections[section];
    let is_lone = |&index: &usize| {
        lines.alternatives[index].columns.is_empty()
            && lines.alternatives[index].rows as usize >= enough::LINES_THAT_LOOK
    };
    let mut looking: Vec<usize> = (0..lines.alternatives.len()).filter(is_lone).collect();
    looking.retain(|index| !adding.contains(index) && !taking.contains(index));
    let mut bits = 0.0;
    for test in lines.choices.chunk_by(|one, other| one.test == other.test) {
        let (mut held, mut close_calls) = (0_usize, 0.0);
        for choice in test {
            if held == 0 {
                looking.retain(|&index| index != choice.alternative);
            }
            if taking.contains(&choice.alternative) {
                held = held.checked_sub(1)?;
                close_calls += evidence::NEARLY_EMPTY / (held + 1) as f64;
            }
            held += usize::from(adding.contains(&choice.alternative));
        }
        bits += close_calls;
    }
    Some((Balance { section, adding: adding.into(), taking: taking.into(), looking }, bits))
}

pub fn find(table: &Table, section: usize, findings: &mut Findings) {
    let lines = &table.sections[section];
    let keywords: Option<BTreeSet<&str>> = lines.alternatives.iter().map(|own| own.keyword).collect();
    if keywords.is_none_or(|keywords| keywords.len() != lines.alternatives.len()) {
        return;
    }
    let families = families(lines);
    let mut best: Option<(Balance, f64)> = None;
    for adding in &families {
        for taking in families.iter().filter(|taking| taking.iter().all(|index| !adding.contains(index))) {
            let found = balance(table, section, adding, taking);
            if found.as_ref().is_some_and(|(_, bits)| best.as_ref().is_none_or(|(_, most)| bits > most)) {
                best = found;
            }
        }
    }
    if let Some((balance, bits)) = best {
        findings.offer(Habit::Balance(balance), bits, needed::NEVER_EMPTY);
    }
}
