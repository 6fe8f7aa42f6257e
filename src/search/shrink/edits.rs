//! The general shrinker's edits. Each keeps every count true.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::habits::{Column, Habits, Values, cells};
use super::shape::{Count, Field, Height, Item, Shape, Test, Tests, Width, integer, rows};
use crate::problem::{Candidate, Shrinker, spans};

/// Tokens and edges are edited one by one only up to this many. Before that, parts are being dropped.
const FINE: usize = 250;
/// Counts and numbers are lowered by every amount up to this, in case they must be multiples of something.
const STRIDE: usize = 10;

struct Format {
    shape: Shape,
    habits: Habits,
    /// Whether a validator has the last word, in place of the habits.
    validated: bool,
}

pub struct General(Arc<Format>);

/// An item, a row and a place on it.
type Cell = [usize; 3];
type Edit = Box<dyn Fn(&Format, &mut Test) -> Option<()> + Send + Sync>;

/// What becomes of the numbers that refer to things which are dropped.
#[derive(Clone, Copy)]
enum Orphans {
    /// Their lines go too.
    Dropped,
    /// They move to the thing before.
    Moved,
    /// All are renumbered by rank, as a permutation needs.
    Ranked,
    Untouched,
}

impl General {
    /// The first sample is the input to be shrunk.
    pub fn learn(samples: &[Vec<u8>], validated: bool) -> Option<Self> {
        let samples: Vec<_> = samples.iter().map(|text| rows(text)).collect::<Option<_>>()?;
        // A validator makes it safe to treat any input as lines of tokens.
        let any_lines = || Shape {
            tests: Tests::Until(None),
            items: vec![Item { height: Height::One, width: Width::Free, lengths: Vec::new() }],
        };
        let shape = Shape::infer(&samples).or_else(|| validated.then(any_lines))?;
        let learn = |shape: Shape| {
            let tests = samples.iter().map(|lines| shape.read(lines)).collect::<Option<Vec<_>>>()?;
            Some(Format { habits: Habits::of(&shape, &tests), shape, validated })
        };
        // Of equals the last is taken, which is the inferred shape.
        let best = shape.rivals().into_iter().chain([shape]).filter_map(learn).max_by_key(|one| one.habits.count())?;
        Some(Self(Arc::new(best)))
    }
}

fn without_letters(word: &str, span: &Range<usize>) -> String {
    word.chars().enumerate().filter(|(place, _)| !span.contains(place)).map(|(_, letter)| letter).collect()
}

/// Where `span` of the counted things lies in a dimension of `len`, which may be one shorter or longer than the count.
fn within(span: &Range<usize>, count: Count, len: usize) -> Option<Range<usize>> {
    let start = span.start.saturating_sub(usize::from(count.offset < 0)).min(len.checked_sub(span.len())?);
    Some(start..start + span.len())
}

impl Format {
    /// Lowers the count at `cell`, and takes `span` out of all that it counts. `rows_of` can name other rows for one item.
    fn cut(
        &self,
        test: &mut Test,
        [item, row, column]: Cell,
        span: &Range<usize>,
        rows_of: Option<(usize, Range<usize>)>,
    ) -> Option<()> {
        let field = Field { item, column };
        test[item][row][column] = (integer(&test[item][row][column])? - span.len() as i128).to_string();
        for (place, (shaped, lines)) in self.shape.items.iter().zip(test).enumerate() {
            if let Height::Counted(count) = shaped.height
                && count.field == field
            {
                let named = rows_of.clone().filter(|(named, _)| *named == place).map(|(_, rows)| rows);
                lines.drain(named.or_else(|| within(span, count, lines.len()))?);
            }
            for (_, line) in lines.iter_mut().enumerate().filter(|(number, _)| place != item || *number == row) {
                if let Width::Counted(head, count) = shaped.width
                    && count.field == field
                {
                    let span = within(span, count, line.len() - head)?;
                    line.drain(head + span.start..head + span.end);
                }
                for &(word, _) in shaped.lengths.iter().filter(|(_, count)| count.field == field) {
                    line[word] = Some(without_letters(&line[word], span)).filter(|word| !word.is_empty())?;
                }
            }
        }
        Some(())
    }

    fn is_count(&self, (item, _, column): Column) -> bool {
        self.shape.counts().iter().any(|count| count.field == Field { item, column })
    }

    /// The numbers that name things counted by `field`: where each is, which thing from 0, and the first's number.
    fn references(&self, test: &Test, field: Field) -> Vec<(Cell, i128, i128)> {
        let columns = self.habits.values.keys().filter(|&&column| !self.is_count(column));
        let bases: BTreeMap<Column, i128> =
            columns.filter_map(|&column| Some((column, self.habits.refers_to(column, field)?))).collect();
        cells(&self.shape, test)
            .filter_map(|(column, cell, token)| {
                bases.get(&column).and_then(|&base| Some((cell, integer(token)? - base, base)))
            })
            .collect()
    }

    fn renumber(&self, test: &mut Test, field: Field, new: impl Fn(i128) -> i128) {
        for ([item, row, place], thing, base) in self.references(test, field) {
            test[item][row][place] = (new(thing) + base).to_string();
        }
    }

    /// The count of an item's lines, unless that is `field`.
    fn other_count(&self, item: usize, field: Field) -> Option<Cell> {
        match self.shape.items[item].height {
            Height::Counted(count) if count.field != field => Some([count.field.item, 0, count.field.column]),
            _ => None,
        }
    }

    fn drop_things(&self, test: &mut Test, cell: Cell, span: &Range<usize>, orphans: Orphans) -> Option<()> {
        let field = Field { item: cell[0], column: cell[2] };
        let (start, end) = (span.start as i128, span.end as i128);
        if let Orphans::Dropped = orphans {
            let orphaned =
                self.references(test, field).into_iter().filter(|(_, thing, _)| (start..end).contains(thing));
            let lines: BTreeSet<(usize, usize)> = orphaned.map(|([item, row, _], ..)| (item, row)).collect();
            // Each cut costs a pass over the test, so with many lines this edit is left to the others.
            for &(item, row) in lines.iter().rev().filter(|_| lines.len() <= FINE) {
                if let Some(count) = self.other_count(item, field).filter(|_| row < test[item].len()) {
                    self.cut(test, count, &(row..row + 1), Some((item, row..row + 1)))?;
                }
            }
        }
        self.cut(test, cell, span, None)?;
        match orphans {
            Orphans::Dropped | Orphans::Moved => self.renumber(test, field, |thing| {
                if thing >= end { thing - (end - start) } else { thing.min(start - 1).max(0) }
            }),
            Orphans::Ranked => {
                let things = Vec::from_iter(
                    self.references(test, field).iter().map(|(_, thing, _)| *thing).collect::<BTreeSet<_>>(),
                );
                self.renumber(test, field, |thing| things.partition_point(|&other| other < thing) as i128);
            }
            Orphans::Untouched => {}
        }
        Some(())
    }

    /// Makes the two ends of an edge one point. A tree stays a tree, and a connected graph connected.
    fn contract(&self, test: &mut Test, field: Field, item: usize, row: usize) -> Option<()> {
        let mut ends = self
            .references(test, field)
            .into_iter()
            .filter(|([i, r, _], ..)| (*i, *r) == (item, row))
            .map(|(_, thing, _)| thing);
        let (one, other) = (ends.next()?, ends.next()?);
        let (kept, gone) = (one.min(other), usize::try_from(one.max(other)).ok().filter(|_| one != other)?);
        if let Some(count) = self.other_count(item, field) {
            self.cut(test, count, &(row..row + 1), Some((item, row..row + 1)))?;
        }
        self.cut(test, [field.item, 0, field.column], &(gone..gone + 1), Some((item, row..row + 1)))?;
        self.renumber(
            test,
            field,
            |thing| if thing == gone as i128 { kept } else { thing - i128::from(thing > gone as i128) },
        );
        Some(())
    }

    /// Edits that drop parts of a test.
    fn cuts(&self, test: &Test) -> Vec<Edit> {
        let mut edits: Vec<Edit> = Vec::new();
        for (column, cell @ [item, _, place], token) in
            cells(&self.shape, test).filter(|(column, cell, _)| cell[1] < FINE && cell[2] < 8 && self.is_count(*column))
        {
            let field = Field { item, column: place };
            let references = if self.shape.items[column.0].height == Height::One {
                self.references(test, field)
            } else {
                Vec::new()
            };
            let ways = [Orphans::Untouched, Orphans::Dropped, Orphans::Moved, Orphans::Ranked];
            let count = integer(token).and_then(|count| usize::try_from(count).ok()).unwrap_or(0);
            let ends = (2..count.min(STRIDE + 1)).flat_map(|len| [count - len..count, 0..len]);
            for span in spans(count).chain(ends) {
                for &orphans in &ways[..if references.is_empty() { 1 } else { ways.len() }] {
                    let span = span.clone();
                    edits.push(Box::new(move |format, test| format.drop_things(test, cell, &span, orphans)));
                }
            }
            let edges = references
                .iter()
                .map(|([item, row, _], ..)| (*item, *row))
                .filter(|(item, _)| self.shape.items[*item].height != Height::One);
            for (item, row) in edges.collect::<BTreeSet<_>>().into_iter().take(FINE) {
                edits.push(Box::new(move |format, test| format.contract(test, field, item, row)));
            }
        }
        for (item, _) in self
            .shape
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| (item.height, item.width) == (Height::One, Width::Free))
        {
            for span in spans(test[item][0].len()) {
                edits.push(Box::new(move |_, test| test[item][0].drain(span.clone()).next().map(drop)));
            }
        }
        edits
    }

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
    fn shared_numbers(&self, tests: &[Test]) -> Vec<Change> {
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

    /// Edits that make the tokens of a test simpler.
    fn simplifications(&self, test: &Test) -> Vec<Edit> {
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

type Change = Box<dyn Fn(&mut Vec<Test>) -> Option<()> + Send + Sync>;

impl Shrinker for General {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        let Some(tests) = rows(input).and_then(|lines| self.0.shape.read(&lines)) else { return Vec::new() };
        let mut changes: Vec<Change> = Vec::new();
        for span in spans(tests.len()).filter(|span| span.len() < tests.len()) {
            changes.push(Box::new(move |tests| tests.drain(span.clone()).next().map(drop)));
        }
        for edits in [Format::cuts, Format::simplifications] {
            for (place, test) in tests.iter().enumerate().take(FINE) {
                for edit in edits(&self.0, test) {
                    let format = self.0.clone();
                    changes.push(Box::new(move |tests| edit(&format, &mut tests[place])));
                }
            }
        }
        changes.extend(self.0.shared_numbers(&tests));
        let shared = Arc::new((self.0.clone(), tests, input.to_vec()));
        let candidate = |change: Change| -> Candidate {
            let shared = shared.clone();
            Box::new(move || {
                let (format, mut tests, input) = (&shared.0, shared.1.clone(), &shared.2);
                change(&mut tests)?;
                let text = format.shape.write(&tests);
                // Shorter, or as long and earlier in order, so that shrinking must end.
                let is_simpler = (text.len(), &text) < (input.len(), input);
                let reads_back =
                    || rows(&text).and_then(|lines| format.shape.read(&lines)).is_some_and(|read| read == tests);
                (is_simpler && reads_back() && (format.validated || format.habits.allow(&format.shape, &tests)))
                    .then_some(text)
            })
        };
        changes.into_iter().map(candidate).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::random::Random;

    /// `t`, then per test: `n q`, `n` weights, a tree's edges, and `q` ranges.
    fn generate(seed: u64) -> Vec<u8> {
        let mut random = Random::new(seed);
        let count = random.between(1, 3);
        let mut text = format!("{count}\n");
        for _ in 0..count {
            let (n, q) = (random.between(2, 7), random.between(1, 4));
            text += &format!(
                "{n} {q}\n{}\n",
                (0..n).map(|_| random.between(10, 99).to_string()).collect::<Vec<_>>().join(" ")
            );
            (2..=n).for_each(|point| text += &format!("{point} {}\n", random.between(1, point - 1)));
            for _ in 0..q {
                let low = random.between(1, n);
                text += &format!("{low} {}\n", random.between(low, n));
            }
        }
        text.into_bytes()
    }

    fn is_legal(text: &[u8]) -> Option<()> {
        let mut numbers = std::str::from_utf8(text).ok()?.split_whitespace().map(|token| token.parse::<usize>().ok());
        let mut next = |range: std::ops::RangeInclusive<usize>| numbers.next()?.filter(|value| range.contains(value));
        for _ in 0..next(1..=3)? {
            let (n, q) = (next(2..=7)?, next(1..=4)?);
            (0..n).try_for_each(|_| next(10..=99).map(drop))?;
            let mut piece: Vec<usize> = (0..=n).collect();
            for _ in 1..n {
                let (one, other) = (piece[next(1..=n)?], piece[next(1..=n)?]);
                (one != other).then(|| piece.iter_mut().filter(|own| **own == one).for_each(|own| *own = other))?;
            }
            (0..q).try_for_each(|_| next(1..=n).and_then(|low| next(low..=n)).map(drop))?;
        }
        next(0..=usize::MAX).is_none().then_some(())
    }

    proptest! {
        #![proptest_config(crate::base::random::seeded(6))]

        #[test]
        fn every_candidate_is_legal_and_following_them_reaches_the_least_input(seed: u32) {
            let samples: Vec<_> = (0..120).map(|index| generate(u64::from(seed) + index)).collect();
            let general = General::learn(&samples, false).unwrap();
            let mut input = samples[0].clone();
            loop {
                let candidates: Vec<_> = general.candidates(&input).iter().filter_map(|candidate| candidate()).collect();
                prop_assert!(candidates.iter().all(|text| is_legal(text).is_some()));
                let Some(first) = candidates.into_iter().next() else { break };
                input = first;
            }
            prop_assert_eq!(String::from_utf8(input).unwrap(), "1\n2 1\n10 10\n2 1\n1 1\n");
        }
    }

    proptest! {
        #![proptest_config(crate::base::random::seeded(300))]

        #[test]
        fn any_text_can_be_learnt_from_and_edited(samples in prop::collection::vec("(([0-3]|-1|ab|é|0\\.5)( [0-3]){0,3}\n){0,5}", 1..4), validated: bool) {
            let samples: Vec<Vec<u8>> = samples.into_iter().map(Into::into).collect();
            for candidate in General::learn(&samples, validated).map(|general| general.candidates(&samples[0])).unwrap_or_default() {
                prop_assert!(candidate().is_none_or(|text| text.len() <= samples[0].len() && text != samples[0]));
            }
        }
    }
}
