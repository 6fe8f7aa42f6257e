//! Edits that make the tokens of a test simpler: lower numbers and plainer words.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cell, Change, Edit, FINE, Format, STRIDE, without_letters};
use crate::problem::spans;
use crate::search::shrink::habits::{Column, Values, cells};
use crate::search::shrink::shape::{Test, integer};

impl Format {
    /// The values to lower a column's numbers to: the nearest to zero that it was seen to hold, and with a validator, lower.
    fn floors(&self, column: Column) -> Vec<i128> {
        let Some(Values::Integers(range)) = self.habits.values.get(&column) else { return Vec::new() };
        let seen = 0.clamp(*range.start(), *range.end());
        if self.validated { vec![0, 1, seen] } else { vec![seen] }
    }

    /// What to try in place of a number that stands in these columns, boldest first.
    fn lower_than(&self, value: i128, columns: impl Iterator<Item = Column>) -> Vec<i128> {
        let floors: BTreeSet<i128> = columns.flat_map(|column| self.floors(column)).collect();
        let Some(&least) = floors.first() else { return Vec::new() };
        let halves = std::iter::successors(Some((value - least) / 2), |step| Some(step / 2));
        let small = (1..=STRIDE as i128).rev().map(|step| step * value.signum());
        let steps = halves.take_while(|step| step.abs() > STRIDE as i128).chain(small).map(|step| value - step);
        floors
            .into_iter()
            .chain([least + 1, least + 2])
            .chain(steps)
            .filter(|lower| lower.abs() < value.abs())
            .collect()
    }

    /// Lowers a number in every test at once, since state that one test leaves for the next depends on equal ones.
    pub(super) fn shared_numbers(&self, tests: &[Test]) -> Vec<Change> {
        let mut equal: BTreeMap<i128, Vec<(Column, usize, Cell)>> = BTreeMap::new();
        for (number, test) in tests.iter().enumerate().take(FINE) {
            for (column, cell, token) in
                cells(&self.shape, test).take(FINE).filter(|(column, ..)| !self.is_count(*column))
            {
                integer(token)
                    .into_iter()
                    .for_each(|value| equal.entry(value).or_default().push((column, number, cell)));
            }
        }
        equal.retain(|_, places| places.iter().any(|place| place.1 != places[0].1));
        let mut changes: Vec<Change> = Vec::new();
        for (value, places) in equal.into_iter().take(FINE) {
            for lower in self.lower_than(value, places.iter().map(|(column, ..)| *column)) {
                let places = places.clone();
                changes.push(Box::new(move |tests| {
                    for &(_, number, [item, row, place]) in &places {
                        tests[number][item][row][place] = lower.to_string();
                    }
                    Some(())
                }));
            }
        }
        changes
    }

    pub(super) fn simplifications(&self, test: &Test) -> Vec<Edit> {
        let mut edits: Vec<Edit> = Vec::new();
        let mut set = |changes: Vec<(Cell, String)>| {
            edits.push(Box::new(move |_, test| {
                changes.iter().for_each(|([item, row, place], token)| test[*item][*row][*place].clone_from(token));
                Some(())
            }));
        };
        let free: Vec<_> =
            cells(&self.shape, test).filter(|(column, ..)| !self.is_count(*column)).take(8 * FINE).collect();
        let numbers: Vec<(Column, Cell, i128)> = free
            .iter()
            .filter(|(column, ..)| !self.floors(*column).is_empty())
            .filter_map(|&(column, cell, token)| Some((column, cell, integer(token)?)))
            .collect();
        let mut equal: BTreeMap<i128, Vec<(Column, Cell)>> = BTreeMap::new();
        numbers.iter().for_each(|&(column, cell, value)| equal.entry(value).or_default().push((column, cell)));

        // All of a column at once: to its floor, or to ranks, which keeps every comparison as it was.
        for column in numbers.iter().map(|(column, ..)| *column).collect::<BTreeSet<_>>() {
            let own = || numbers.iter().filter(move |(other, ..)| *other == column);
            let ranks = Vec::from_iter(own().map(|(.., value)| *value).collect::<BTreeSet<_>>());
            for floor in self.floors(column) {
                set(own().map(|(_, cell, _)| (*cell, floor.to_string())).collect());
                set(own()
                    .map(|(_, cell, value)| {
                        (*cell, (floor + ranks.partition_point(|other| other < value) as i128).to_string())
                    })
                    .collect());
            }
        }
        let together = equal.into_iter().filter(|(_, cells)| cells.len() > 1);
        let alone = numbers.iter().take(FINE).map(|&(column, cell, value)| (value, vec![(column, cell)]));
        for (value, cells) in together.take(FINE).chain(alone) {
            for lower in self.lower_than(value, cells.iter().map(|(column, _)| *column)) {
                set(cells.iter().map(|(_, cell)| (*cell, lower.to_string())).collect());
            }
        }
        for &(column, cell, word) in free.iter().take(FINE) {
            simpler_words(word, self.habits.values.get(&column))
                .into_iter()
                .for_each(|simpler| set(vec![(cell, simpler)]));
        }
        edits
    }
}

fn simpler_words(word: &str, values: Option<&Values>) -> Vec<String> {
    match values {
        Some(Values::Listed(seen)) => {
            let mut seen = Vec::from_iter(seen.iter().cloned());
            seen.sort_by_key(String::len);
            seen.into_iter().take(8).collect()
        }
        Some(Values::Words { letters, resizable, .. }) => {
            let parts: Vec<_> =
                spans(word.chars().count()).take(if word.len() > 8 * FINE { 32 } else { usize::MAX }).collect();
            let shorter = parts
                .iter()
                .filter(|_| *resizable)
                .map(|span| without_letters(word, span))
                .filter(|word| !word.is_empty());
            let used: BTreeSet<char> = word.chars().collect();
            let renamed = used
                .iter()
                .flat_map(|&from| letters.range(..from).take(3).map(move |to| word.replace(from, &to.to_string())));
            let plainer = parts.iter().flat_map(|span| {
                letters.first().map(|&first| {
                    word.chars()
                        .enumerate()
                        .map(|(place, own)| if span.contains(&place) { first } else { own })
                        .collect()
                })
            });
            shorter.chain(renamed).chain(plainer).collect()
        }
        _ => Vec::new(),
    }
}
