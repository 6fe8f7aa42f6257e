//! What every example keeps to, beyond ranges and orders, with the evidence that it is no accident.

use std::collections::BTreeMap;
use std::ops::Range;

use num_integer::Integer;

use super::Purpose;
use super::orders::{Ceiling, Comparison, choices, surprise};
use super::table::{Column, ColumnId, Kind, Link, Table};
use super::weights::{enough, evidence, needed};
use super::words::letters_of;
use crate::model::GraphProperty;

#[derive(Clone, Debug, PartialEq)]
pub enum Habit {
    Equal(ColumnId, ColumnId),
    Unequal(ColumnId, ColumnId),
    Remainder {
        id: ColumnId,
        divisor: i128,
        remainder: i128,
    },
    Distinct(ColumnId),
    DistinctPairs(ColumnId, ColumnId),
    Rising {
        id: ColumnId,
        is_strict: bool,
    },
    Falling {
        id: ColumnId,
        is_strict: bool,
    },
    Permutation(ColumnId),
    /// `p <= i + plus`, as in a list of parents.
    AtMostPosition {
        id: ColumnId,
        plus: i64,
    },
    /// The rows of a grid whose width is not given.
    SameLength(ColumnId),
    /// A letter that occurs exactly once, such as the start of a maze.
    Once {
        id: ColumnId,
        letter: u8,
    },
    Graph {
        property: GraphProperty,
        points: Option<ColumnId>,
        from: ColumnId,
        to: ColumnId,
    },
    Balance(super::operations::Balance),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub habit: Habit,
    pub bits: f64,
}

/// Collects the habits that have enough evidence.
pub struct Findings {
    pub purpose: Purpose,
    pub kept: Vec<Finding>,
    /// Those that have some evidence, but not enough.
    pub overlooked: Vec<Finding>,
}

impl Findings {
    /// Keeps a habit if it has the bits that it needs, and says whether it did.
    pub fn offer(&mut self, habit: Habit, bits: f64, needed: f64) -> bool {
        if bits >= needed {
            self.kept.push(Finding { habit, bits });
        } else if bits > 0.0 && !matches!(habit, Habit::Balance(_)) {
            self.overlooked.push(Finding { habit, bits });
        }
        bits >= needed
    }

    /// The bits needed by a habit that only forbids repeats. A generator with wide ranges gives no evidence either
    /// way, and a shrinker, which makes everything alike, had better keep to it.
    pub fn needed_against_repeats(&self, usual: f64) -> f64 {
        if self.purpose == Purpose::Shrinking { 0.0 } else { usual }
    }
}

pub fn has_repeats<T: Ord>(values: impl IntoIterator<Item = T>) -> bool {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}

/// The bits of surprise that no two of `count` things are alike, when any two are with this chance.
pub fn bits_of_no_repeat(count: usize, chance: f64) -> f64 {
    (count * count.saturating_sub(1)) as f64 / 2.0 * chance * std::f64::consts::LOG2_E
}

/// One column, with what is needed to weigh its habits.
struct ColumnInTests<'a> {
    table: &'a Table<'a>,
    id: ColumnId,
    column: &'a Column<'a>,
    ceiling: Option<Ceiling>,
    runs: Vec<Range<usize>>,
}

impl ColumnInTests<'_> {
    fn lists(&self) -> impl Iterator<Item = &[i64]> {
        self.runs.iter().map(|run| &self.column.numbers[run.clone()])
    }

    fn steps(&self) -> impl Iterator<Item = &[i64]> {
        self.lists().flat_map(|list| list.windows(2))
    }

    /// Whether `a[i - 1]` can be said of it.
    fn has_neighbours(&self) -> bool {
        !self.table.is_in_alternative(self.id) && !self.table.is_single(self.id)
    }

    fn remainder(&self, findings: &mut Findings) {
        let numbers = &self.column.numbers;
        let mut divisor: i128 = 0;
        for &number in numbers {
            divisor = divisor.gcd(&(i128::from(number) - i128::from(self.column.least)));
            if divisor == 1 {
                return;
            }
        }
        let common = divisor.gcd(&self.column.least.into());
        let divisor = if common > 1 && !self.table.is_thin(self.id) { common } else { divisor.gcd(&2) };
        let mut different = numbers[..numbers.len().min(200)].to_vec();
        different.sort_unstable();
        different.dedup();
        // Samples are full of round numbers, and a few values that come again and again are a list, not a rule.
        if self.table.is_thin(self.id) {
            different.retain(|number| number % 10 != 0);
        }
        let is_plentiful = self.table.examples >= enough::EXAMPLES_FOR_REPEATS && different.len() >= 3;
        let bits = if is_plentiful { numbers.len() } else { different.len() } as f64;
        if divisor > 1 && self.column.least < self.column.most {
            let remainder = i128::from(self.column.least).rem_euclid(divisor);
            findings.offer(Habit::Remainder { id: self.id, divisor, remainder }, bits, needed::REMAINDER);
        }
    }

    fn permutation(&self, findings: &mut Findings) -> bool {
        let base = self.column.least;
        let is_full = |list: &[i64]| list.iter().all(|&value| value - base < list.len() as i64) && !has_repeats(list);
        let bits = self.lists().map(|list| evidence::PERMUTATION_ELEMENT * (list.len() - 1) as f64).sum();
        (0..=1).contains(&base)
            && self.lists().all(is_full)
            && findings.offer(Habit::Permutation(self.id), bits, needed::PERMUTATION)
    }

    /// Says whether it found the column strictly monotone, so that its values are distinct.
    fn monotony(&self, findings: &mut Findings) -> bool {
        let (id, rises) = (self.id, self.steps().all(|step| step[0] <= step[1]));
        let falls = self.has_neighbours() && self.steps().all(|step| step[0] >= step[1]);
        if rises == falls {
            return false;
        }
        let arrangements = |list: &[i64]| surprise(list.chunk_by(i64::eq).count(), |rank| 1.0 / (rank + 1) as f64);
        let bits: f64 = self.lists().map(arrangements).sum();
        let has_no_tie = self.steps().all(|step| step[0] != step[1]);
        let is_strict = has_no_tie && self.has_neighbours();
        let habit = if rises { Habit::Rising { id, is_strict } } else { Habit::Falling { id, is_strict } };
        findings.offer(habit, bits, if self.table.is_single(id) { needed::SORTED_OVER_TESTS } else { needed::SORTED })
            && is_strict
    }

    /// The chance that two of the column's words are the same, judged by its first ones.
    fn chance_of_one_word(&self) -> f64 {
        let first = &self.column.tokens[..self.column.tokens.len().min(2000)];
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        first.iter().for_each(|word| *counts.entry(word).or_default() += 1);
        counts.values().map(|count| count * (count - 1)).sum::<usize>() as f64 / (first.len() * first.len()) as f64
    }

    fn distinct(&self, findings: &mut Findings) {
        let (table, column) = (self.table, self.column);
        let is_word = column.kind == Kind::Word;
        let repeats = |run: &Range<usize>| {
            if is_word { has_repeats(&column.tokens[run.clone()]) } else { has_repeats(&column.numbers[run.clone()]) }
        };
        if self.runs.iter().all(|run| run.len() < 2) || self.runs.iter().any(repeats) {
            return;
        }
        let of_words = if is_word { self.chance_of_one_word() } else { 0.0 };
        let chance = |index| if is_word { of_words } else { 1.0 / choices(table, self.id, index, self.ceiling) };
        let bits = self.runs.iter().map(|run| bits_of_no_repeat(run.len(), chance(run.start))).sum();
        let is_plain = !table.is_single(self.id) && !table.is_in_alternative(self.id) && column.length.is_none();
        findings.offer(
            Habit::Distinct(self.id),
            bits,
            if is_plain { findings.needed_against_repeats(needed::DISTINCT) } else { needed::DISTINCT_ELSEWHERE },
        );
    }

    fn position(&self, findings: &mut Findings) {
        let leads =
            self.lists().flat_map(|list| list.iter().zip(1..).map(|(&value, place)| value.saturating_sub(place)));
        let Some(plus @ -1..=1) = leads.max().filter(|_| self.has_neighbours() && self.column.least >= 0) else {
            return;
        };
        let bits_of = |run: &Range<usize>| {
            let all = choices(self.table, self.id, run.start, self.ceiling);
            surprise(run.len(), |place| (place as i64 + plus + 2 - self.column.least) as f64 / all)
        };
        // Flags and small codes are below their position nearly by themselves.
        if self.column.most > 2 {
            let is_usual = plus < 1 && (self.column.is_list || self.ceiling.is_some() && self.column.field.place == 0);
            let needed = if is_usual { needed::PARENT_LIST } else { needed::BELOW_POSITION };
            findings.offer(Habit::AtMostPosition { id: self.id, plus }, self.runs.iter().map(bits_of).sum(), needed);
        }
    }

    fn same_length(&self, findings: &mut Findings) {
        let varies = self.column.length.is_none() && self.column.least < self.column.most;
        if varies && self.has_neighbours() && self.steps().all(|step| step[0] == step[1]) {
            let bits = evidence::SAME_LENGTH * self.steps().count() as f64;
            findings.offer(Habit::SameLength(self.id), bits, needed::SAME_LENGTH);
        }
    }

    fn once(&self, findings: &mut Findings) {
        let table = self.table;
        let is_ever_missing = table.sections[self.column.field.section].heights.contains(&0);
        if (table.is_single(self.id) && table.is_grouped(self.id))
            || table.is_in_alternative(self.id)
            || is_ever_missing
        {
            return;
        }
        let letters = letters_of(self.column);
        let is_map = letters.iter().count() <= enough::MAP_LETTERS
            && letters.iter().any(|letter| !letter.is_ascii_alphanumeric());
        let words = |run: &Range<usize>| self.column.tokens[run.clone()].iter().flat_map(|word| word.bytes());
        let roomy = self.runs.iter().filter(|run| words(run).nth(3).is_some()).count() as f64;
        // In a few short words, most letters come once.
        let is_telling = |letter: &u8| is_map || !table.is_thin(self.id) || letter.is_ascii_punctuation();
        for letter in letters.iter().filter(u8::is_ascii_graphic).filter(is_telling) {
            if self.runs.iter().all(|run| words(run).filter(|&own| own == letter).take(2).count() == 1) {
                let weight = if is_map && letter.is_ascii_alphabetic() {
                    evidence::LETTER_ONCE_ON_MAP
                } else {
                    evidence::LETTER_ONCE
                };
                findings.offer(Habit::Once { id: self.id, letter }, weight * roomy, needed::LETTER_ONCE);
            }
        }
    }
}

/// The habits of one column by itself.
pub fn of_column(table: &Table, id: ColumnId, ceiling: Option<Ceiling>, findings: &mut Findings) {
    let own = ColumnInTests { table, id, column: &table.columns[id], ceiling, runs: table.runs(id) };
    match own.column.kind {
        Kind::Integer => {
            own.remainder(findings);
            if own.permutation(findings) {
                return;
            }
            if !own.monotony(findings) {
                own.distinct(findings);
            }
            own.position(findings);
        }
        Kind::Real { .. } => drop(own.monotony(findings)),
        Kind::Word => {
            own.distinct(findings);
            own.same_length(findings);
            own.once(findings);
        }
    }
}

/// That a column always equals an earlier one, or never equals one on its line.
pub fn of_comparison(table: &Table, found: &Comparison, ceiling: Option<Ceiling>, findings: &mut Findings) {
    let column = &table.columns[found.id];
    if !found.is_ever_less && !found.is_ever_greater && column.least < column.most {
        let bits = column.numbers.len() as f64 * column.span().log2().max(evidence::EQUAL_VALUE);
        let needed = if column.kind == Kind::Word { needed::EQUAL_LENGTHS } else { needed::EQUAL_NUMBERS };
        findings.offer(Habit::Equal(found.earlier, found.id), bits, needed);
    }
    let crosses = found.is_ever_less && found.is_ever_greater && found.ties == 0;
    if crosses && found.link == Link::Row && column.kind == Kind::Integer {
        let are_ends = ceiling.is_some() && !column.is_list && found.earlier + 1 == found.id;
        let needed = if are_ends { findings.needed_against_repeats(needed::UNEQUAL_ENDS) } else { needed::UNEQUAL };
        findings.offer(Habit::Unequal(found.earlier, found.id), found.bits_of_no_tie(table, ceiling), needed);
    }
}
