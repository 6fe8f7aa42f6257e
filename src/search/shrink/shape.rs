//! The format of a contest input, inferred from examples.
//!
//! A test is a row of *items*: single lines, or blocks of lines. A number on a single line may be a *count*:
//! of a later block's lines, of a line's tokens, or of a word's letters. The shape that is chosen is the first,
//! preferring counts, that reads every example to its end.

use std::collections::HashMap;

pub type Row = Vec<String>;
/// The rows of each item.
pub type Test = Vec<Vec<Row>>;

const MOST_ITEMS: usize = 10;
/// Only the first tokens of a line can be counts.
const MOST_FIELDS: usize = 6;
/// How many partial shapes are tried for each way of holding tests.
const BUDGET: usize = 1500;

/// A token by its item and its place on the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub item: usize,
    pub column: usize,
}

/// A field's value plus an offset: a tree has n − 1 edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub field: Field,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Height {
    One,
    Counted(Count),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    Fixed(usize),
    /// So many tokens, then a list. Its count may be on the same line.
    Counted(usize, Count),
    Free,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub height: Height,
    pub width: Width,
    /// The columns whose words have a counted length.
    pub lengths: Vec<(usize, Count)>,
}

/// How a file holds its tests.
#[derive(Clone, Debug, PartialEq)]
pub enum Tests {
    Single,
    Counted,
    Until(Option<Row>),
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub tests: Tests,
    pub items: Vec<Item>,
}

pub fn rows(text: &[u8]) -> Option<Vec<Row>> {
    Some(
        std::str::from_utf8(text).ok()?.lines().map(|line| line.split_whitespace().map(Into::into).collect()).collect(),
    )
}

/// An integer in its plain form. `007` is a word.
pub fn integer(token: &str) -> Option<i128> {
    token.parse().ok().filter(|value: &i128| value.to_string() == token && value.abs() < 1 << 100)
}

impl Field {
    /// Its value as seen from `row` of item `from`: on that very line, or on an earlier single one.
    pub fn value(self, test: &Test, from: usize, row: &Row) -> Option<i128> {
        integer(if self.item == from { row } else { test.get(self.item)?.first()? }.get(self.column)?)
    }
}

impl Count {
    fn value(self, test: &Test, from: usize, row: &Row) -> Option<usize> {
        usize::try_from(self.field.value(test, from, row)? + i128::from(self.offset)).ok()
    }
}

impl Item {
    /// How many columns come before its list, or in all.
    pub fn head(&self) -> usize {
        match self.width {
            Width::Fixed(head) | Width::Counted(head, _) => head,
            Width::Free => 0,
        }
    }

    /// How many lines it takes, if they are there and fit.
    fn fit(&self, test: &Test, lines: &[Row]) -> Option<usize> {
        let place = test.len();
        let height = if let Height::Counted(count) = self.height { count.value(test, place, &Vec::new())? } else { 1 };
        let fits = |row: &Row| match self.width {
            Width::Fixed(width) => row.len() == width,
            Width::Counted(head, count) => {
                count.value(test, place, row).and_then(|len| len.checked_add(head)) == Some(row.len())
            }
            Width::Free => true,
        };
        lines.get(..height)?.iter().all(fits).then_some(height)
    }
}

/// Whether the second of each pair looks like a function of the first.
pub fn is_determined<K: std::hash::Hash + Eq>(pairs: impl Iterator<Item = (K, usize)>) -> bool {
    let (mut seen, mut repeats) = (HashMap::new(), 0);
    for (key, value) in pairs {
        match seen.insert(key, value) {
            Some(earlier) if earlier != value => return false,
            earlier => repeats += usize::from(earlier.is_some()),
        }
    }
    repeats >= 3 && seen.values().min() != seen.values().max()
}

impl Shape {
    /// The lines that hold the tests.
    fn body<'a>(&self, lines: &'a [Row]) -> Option<&'a [Row]> {
        match &self.tests {
            Tests::Counted => lines
                .split_first()
                .filter(|(first, _)| matches!(&first[..], [count] if integer(count).is_some()))
                .map(|(_, rest)| rest),
            Tests::Until(Some(last)) => lines.strip_suffix(std::slice::from_ref(last)),
            _ => Some(lines),
        }
    }

    fn read_test<'a>(&self, mut lines: &'a [Row]) -> Option<(Test, &'a [Row])> {
        let mut test = Test::new();
        for item in &self.items {
            let (taken, rest) = lines.split_at(item.fit(&test, lines)?);
            test.push(taken.to_vec());
            lines = rest;
        }
        Some((test, lines))
    }

    pub fn read(&self, lines: &[Row]) -> Option<Vec<Test>> {
        let (mut rest, mut tests) = (self.body(lines)?, Vec::new());
        while !rest.is_empty() && !self.items.is_empty() && (tests.is_empty() || self.tests != Tests::Single) {
            let (test, after) = self.read_test(rest)?;
            tests.push(test);
            rest = after;
        }
        let is_counted_right = self.tests != Tests::Counted || integer(&lines[0][0]) == Some(tests.len() as i128);
        (rest.is_empty() && !tests.is_empty() && is_counted_right).then_some(tests)
    }

    pub fn write(&self, tests: &[Test]) -> Vec<u8> {
        let count = (self.tests == Tests::Counted).then(|| vec![tests.len().to_string()]);
        let last = if let Tests::Until(last) = &self.tests { last.as_ref() } else { None };
        count
            .iter()
            .chain(tests.iter().flatten().flatten())
            .chain(last)
            .map(|row| row.join(" ") + "\n")
            .collect::<String>()
            .into_bytes()
    }

    /// The tokens on single lines that could be counts or bounds, latest line first.
    pub fn fields(&self) -> impl Iterator<Item = Field> + Clone {
        let single = self.items.iter().enumerate().rev().filter(|(_, item)| item.height == Height::One);
        single.flat_map(|(item, line)| (0..line.head().min(MOST_FIELDS)).map(move |column| Field { item, column }))
    }

    /// Every count that the shape uses.
    pub fn counts(&self) -> Vec<Count> {
        let of = |item: &Item| {
            let height = if let Height::Counted(count) = item.height { Some(count) } else { None };
            let width = if let Width::Counted(_, count) = item.width { Some(count) } else { None };
            Vec::from_iter(height.into_iter().chain(width).chain(item.lengths.iter().map(|(_, count)| *count)))
        };
        self.items.iter().flat_map(of).collect()
    }

    /// The items that could come next, those that explain most first.
    fn next_items(&self, widths: &[usize], allow_free: bool) -> Vec<Item> {
        let counts = [0, -1, 1].into_iter().flat_map(|offset| self.fields().map(move |field| Count { field, offset }));
        let own = (1..=2).map(|head| {
            Width::Counted(head, Count { field: Field { item: self.items.len(), column: head - 1 }, offset: 0 })
        });
        let listed = counts.clone().map(|count| Width::Counted(0, count));
        let all: Vec<Width> = listed.chain(own).chain(widths.iter().map(|&width| Width::Fixed(width))).collect();
        let free = allow_free.then_some(Width::Free);
        let blocks =
            counts.flat_map(|count| all.iter().copied().chain(free).map(move |width| (Height::Counted(count), width)));
        // A line of any length is safe to shorten only if no number before it could be its count.
        let lines = all.iter().copied().chain(free.filter(|_| self.items.is_empty())).map(|width| (Height::One, width));
        blocks.chain(lines).map(|(height, width)| Item { height, width, lengths: Vec::new() }).collect()
    }

    /// Adds items until every sample reads to its end. `cursors` has each sample's first test so far, and the rest.
    fn extend(
        &mut self,
        samples: &[Vec<Row>],
        cursors: &[(Test, &[Row])],
        allow_free: bool,
        budget: &mut usize,
    ) -> bool {
        if samples.iter().all(|lines| self.read(lines).is_some()) {
            return true;
        }
        let mut widths: Vec<usize> = cursors.iter().filter_map(|(_, rest)| Some(rest.first()?.len())).collect();
        widths.sort_unstable();
        widths.dedup();
        widths.truncate(4);
        for item in if self.items.len() < MOST_ITEMS { self.next_items(&widths, allow_free) } else { Vec::new() } {
            let Some(heights) = cursors.iter().map(|(test, rest)| item.fit(test, rest)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            // A block that never has two lines is better read as a line.
            if *budget == 0 || (item.height != Height::One && heights.iter().all(|&height| height <= 1)) {
                continue;
            }
            *budget -= 1;
            // Only single lines are looked back at.
            let kept = |rest: &[Row]| {
                if item.height == Height::One {
                    vec![rest[0].iter().take(MOST_FIELDS).cloned().collect()]
                } else {
                    Vec::new()
                }
            };
            let advanced: Vec<_> = cursors
                .iter()
                .zip(heights)
                .map(|((test, rest), height)| ([&test[..], &[kept(rest)]].concat(), &rest[height..]))
                .collect();
            self.items.push(item);
            if self.extend(samples, &advanced, allow_free, budget) {
                return true;
            }
            self.items.pop();
        }
        false
    }

    pub fn infer(samples: &[Vec<Row>]) -> Option<Self> {
        let last = samples.first()?.last().filter(|last| samples.iter().all(|lines| lines.last() == Some(last)));
        // If the first line decides how many follow, they are not independent tests.
        let is_headed = is_determined(samples.iter().map(|lines| (lines.first(), lines.len())));
        let open_ended = [last.map(|last| Tests::Until(Some(last.clone()))), Some(Tests::Until(None))]
            .into_iter()
            .flatten()
            .filter(|_| !is_headed);
        let ways: Vec<Tests> = [Tests::Single, Tests::Counted].into_iter().chain(open_ended).collect();
        let mut shape = [false, true]
            .into_iter()
            .flat_map(|free| ways.iter().map(move |tests| (tests, free)))
            .find_map(|(tests, allow_free)| {
                let mut shape = Self { tests: tests.clone(), items: Vec::new() };
                let cursors: Vec<_> =
                    samples.iter().map(|lines| Some((Test::new(), shape.body(lines)?))).collect::<Option<_>>()?;
                shape.extend(samples, &cursors, allow_free, &mut { BUDGET }).then_some(shape)
            })?;
        shape.find_lengths(&samples.iter().filter_map(|lines| shape.read(lines)).flatten().collect::<Vec<_>>());
        Some(shape)
    }

    /// Shapes that read the same inputs. Two blocks of one width show their total height and not where they meet:
    /// `n` lines and `q - 1` may be `n - 1` edges and `q` queries.
    pub fn rivals(&self) -> Vec<Self> {
        let mut rivals = Vec::new();
        for (place, pair) in self.items.windows(2).enumerate().filter(|(_, pair)| pair[0].width == pair[1].width) {
            let (Height::Counted(one), Height::Counted(other)) = (pair[0].height, pair[1].height) else { continue };
            for (first, second) in [(one, other), (other, one)] {
                for shift in [0, -1, 1] {
                    let mut rival = self.clone();
                    rival.items[place].height = Height::Counted(Count { offset: first.offset + shift, ..first });
                    rival.items[place + 1].height = Height::Counted(Count { offset: second.offset - shift, ..second });
                    rivals.push(rival);
                }
            }
        }
        rivals.retain(|rival| rival.items != self.items && rival.counts().iter().all(|count| count.offset.abs() <= 1));
        rivals
    }

    fn find_lengths(&mut self, tests: &[Test]) {
        let fields: Vec<Field> = self.fields().collect();
        for (place, item) in self.items.iter_mut().enumerate() {
            for column in 0..item.head() {
                let words = || tests.iter().flat_map(|test| test[place].iter().map(move |row| (test, row)));
                let earlier = fields.iter().filter(|field| (field.item, field.column) < (place, column)).copied();
                let candidates = earlier
                    .chain((0..column).map(|column| Field { item: place, column }))
                    .map(|field| Count { field, offset: 0 });
                let fits = |count: &Count| {
                    words().all(|(test, row)| count.value(test, place, row) == Some(row[column].chars().count()))
                };
                let is_telling = words().any(|(_, row)| row[column].len() > 1);
                item.lengths.extend({ candidates }.find(fits).filter(|_| is_telling).map(|count| (column, count)));
            }
        }
    }
}
