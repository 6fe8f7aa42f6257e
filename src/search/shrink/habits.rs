//! What the generator's inputs always observe: ranges, alphabets, bounds, order, and the shape of a graph.
//! Without a validator, these stand in for the problem's constraints.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use super::shape::{Field, Height, Row, Shape, Test, Width, integer, is_determined};

/// A column of words with no more different values than this holds keywords, which are not to be respelt.
const MOST_KEYWORDS: usize = 6;

/// Tokens that play the same part: an item, the line's width if that is free, and a place on the line.
/// All of a list is one column.
pub type Column = (usize, usize, usize);

pub fn column(shape: &Shape, item: usize, row: &Row, place: usize) -> Column {
    match shape.items[item].width {
        Width::Free if shape.items[item].height != Height::One => (item, row.len(), place),
        _ => (item, 0, place.min(shape.items[item].head())),
    }
}

/// Every token of a test, with its column and its item, row and place.
pub fn cells<'a>(shape: &'a Shape, test: &'a Test) -> impl Iterator<Item = (Column, [usize; 3], &'a str)> {
    let rows = test
        .iter()
        .enumerate()
        .flat_map(|(item, rows)| rows.iter().enumerate().map(move |(number, row)| (item, number, row)));
    rows.flat_map(move |(item, number, row)| {
        row.iter()
            .enumerate()
            .map(move |(place, token)| (column(shape, item, row, place), [item, number, place], token.as_str()))
    })
}

pub enum Values {
    Integers(RangeInclusive<i128>),
    Words {
        letters: BTreeSet<char>,
        lengths: RangeInclusive<usize>,
        resizable: bool,
    },
    /// Keywords and decimals: only what was seen.
    Listed(BTreeSet<String>),
}

impl Values {
    fn allows(&self, token: &str) -> bool {
        match self {
            Self::Integers(range) => integer(token).is_some_and(|value| range.contains(&value)),
            Self::Words { letters, lengths, .. } => {
                lengths.contains(&token.chars().count()) && token.chars().all(|letter| letters.contains(&letter))
            }
            Self::Listed(seen) => seen.contains(token),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Habit {
    /// At most a field's value plus an offset.
    AtMost(Column, Field, i128),
    Differs(Column, Field),
    /// At most its own place in the column, from 1: an array of parents.
    AtMostItsPlace(Column),
    Even(Column),
    Odd(Column),
    Distinct(Column),
    Rising(Column),
    Falling(Column),
    /// A letter that occurs exactly once, such as the start of a maze.
    Once(Column, char),
    /// The first two columns of an item, as the edges of a graph.
    NoRepeatedPair(usize, bool),
    NoCycle(usize),
    Spans(usize, Field),
}

/// A test's tokens by column, each with its line.
type Table<'a> = HashMap<Column, Vec<(&'a str, &'a Row)>>;

fn table<'a>(shape: &'a Shape, test: &'a Test) -> Table<'a> {
    let mut table = Table::new();
    cells(shape, test)
        .for_each(|(column, [item, row, _], token)| table.entry(column).or_default().push((token, &test[item][row])));
    table
}

/// How many edges join two pieces that were apart.
fn joins(edges: &[Row]) -> usize {
    let mut parents: HashMap<&str, &str> = HashMap::new();
    let mut count = 0;
    for edge in edges {
        let [one, other] = [&edge[0], &edge[1]].map(|point| {
            let path: Vec<&str> =
                std::iter::successors(Some(point.as_str()), |point| parents.get(point).copied()).collect();
            let root = path[path.len() - 1];
            parents.extend(path[..path.len() - 1].iter().map(|&point| (point, root)));
            root
        });
        if one != other {
            parents.insert(one, other);
            count += 1;
        }
    }
    count
}

impl Habit {
    fn holds(self, test: &Test, table: &Table) -> bool {
        let tokens = |column| table.get(&column).into_iter().flatten();
        let numbers = |column| tokens(column).map(|(token, _)| integer(token));
        let against = |column: Column, field: Field, holds: &dyn Fn(i128, i128) -> bool| {
            tokens(column).all(|(token, row)| {
                integer(token).zip(field.value(test, column.0, row)).is_some_and(|(value, other)| holds(value, other))
            })
        };
        match self {
            Self::AtMost(column, field, offset) => against(column, field, &|value, bound| value <= bound + offset),
            Self::Differs(column, field) => against(column, field, &|value, other| value != other),
            Self::AtMostItsPlace(column) => numbers(column).zip(1..).all(|(value, place)| value <= Some(place)),
            Self::Even(column) => numbers(column).flatten().all(|value| value % 2 == 0),
            Self::Odd(column) => numbers(column).flatten().all(|value| value % 2 != 0),
            Self::Distinct(column) => {
                tokens(column).map(|(token, _)| token).collect::<HashSet<_>>().len() == tokens(column).count()
            }
            Self::Rising(column) => numbers(column).is_sorted(),
            Self::Falling(column) => numbers(column).is_sorted_by(|earlier, later| earlier >= later),
            Self::Once(column, letter) => {
                tokens(column).map(|(token, _)| token.matches(letter).count()).sum::<usize>() == 1
            }
            Self::NoRepeatedPair(item, ordered) => {
                let pairs = test[item]
                    .iter()
                    .map(|row| if ordered || row[0] < row[1] { (&row[0], &row[1]) } else { (&row[1], &row[0]) });
                pairs.collect::<HashSet<_>>().len() == test[item].len()
            }
            Self::NoCycle(item) => joins(&test[item]) == test[item].len(),
            Self::Spans(item, points) => points.value(test, item, &Vec::new()) == Some(joins(&test[item]) as i128 + 1),
        }
    }
}

pub struct Habits {
    pub values: HashMap<Column, Values>,
    habits: Vec<Habit>,
    fewest_tests: usize,
    /// The shortest line of each item.
    narrowest: Vec<usize>,
}

fn values_of(shape: &Shape, tests: &[&Test], tables: &[Table], column: Column) -> Values {
    let tokens = || tables.iter().filter_map(|table| table.get(&column)).flatten().map(|(token, _)| *token);
    let is_counted = shape.items[column.0].lengths.iter().any(|(place, _)| *place == column.2);
    if let Some(numbers) = tokens().map(integer).collect::<Option<Vec<_>>>().filter(|_| !is_counted) {
        return Values::Integers(
            numbers.iter().copied().min().unwrap_or(0)..=numbers.iter().copied().max().unwrap_or(0),
        );
    }
    let seen: BTreeSet<&str> = tokens().collect();
    let is_decimal = |token: &&str| {
        token.parse::<f64>().is_ok() && token.contains(['.', '-']) && token.contains(|c: char| c.is_ascii_digit())
    };
    if !is_counted && (seen.len() <= MOST_KEYWORDS || seen.iter().any(is_decimal)) {
        return Values::Listed(seen.into_iter().map(Into::into).collect());
    }
    // A length that follows from some number in a way that the shape does not know must stay as it is.
    let follows = |field: Field| {
        let of_test = tests
            .iter()
            .zip(tables)
            .flat_map(|(test, table)| table.get(&column).into_iter().flatten().map(move |cell| (test, cell)));
        let pairs: Option<Vec<_>> =
            of_test.map(|(test, (token, row))| Some((field.value(test, column.0, row)?, token.len()))).collect();
        pairs.is_some_and(|pairs| is_determined(pairs.into_iter()))
    };
    let resizable = !is_counted
        && !shape.fields().any(|field| (field.item, field.column) != (column.0, column.2) && follows(field));
    let lengths = || seen.iter().map(|word| word.chars().count());
    let lengths = lengths().min().unwrap_or(1)..=lengths().max().unwrap_or(1);
    Values::Words { letters: seen.iter().flat_map(|word| word.chars()).collect(), lengths, resizable }
}

fn conceivable(shape: &Shape, values: &HashMap<Column, Values>) -> Vec<Habit> {
    let mut habits = Vec::new();
    for (&column, kind) in values {
        habits.push(Habit::Distinct(column));
        match kind {
            Values::Integers(_) => {
                habits.extend(
                    [Habit::AtMostItsPlace, Habit::Even, Habit::Odd, Habit::Rising, Habit::Falling]
                        .map(|habit| habit(column)),
                );
                let beside = (0..shape.items[column.0].head().max(column.1).min(6))
                    .map(|place| Field { item: column.0, column: place });
                for field in shape
                    .fields()
                    .filter(|field| field.item != column.0)
                    .chain(beside.filter(|field| field.column != column.2))
                {
                    habits.extend([Habit::AtMost(column, field, -1), Habit::AtMost(column, field, 0)]);
                    habits.extend((field.item == column.0).then_some(Habit::Differs(column, field)));
                }
            }
            Values::Words { letters, .. } => habits.extend(letters.iter().map(|&letter| Habit::Once(column, letter))),
            Values::Listed(_) => {}
        }
    }
    for (item, _) in shape.items.iter().enumerate().filter(|(_, item)| item.height != Height::One && item.head() >= 2) {
        habits.extend([Habit::NoRepeatedPair(item, true), Habit::NoRepeatedPair(item, false), Habit::NoCycle(item)]);
        habits.extend(shape.fields().map(|points| Habit::Spans(item, points)));
    }
    habits
}

impl Habits {
    pub fn of(shape: &Shape, samples: &[Vec<Test>]) -> Self {
        let tests: Vec<&Test> = samples.iter().flatten().collect();
        let tables: Vec<Table> = tests.iter().map(|test| table(shape, test)).collect();
        let columns: HashSet<Column> = tables.iter().flat_map(|table| table.keys().copied()).collect();
        let values = columns.into_iter().map(|column| (column, values_of(shape, &tests, &tables, column))).collect();
        let mut habits = conceivable(shape, &values);
        habits.retain(|habit| tests.iter().zip(&tables).all(|(test, table)| habit.holds(test, table)));
        let narrowest = (0..shape.items.len())
            .map(|item| tests.iter().flat_map(|test| &test[item]).map(Vec::len).min().unwrap_or(0))
            .collect();
        Self { values, habits, fewest_tests: samples.iter().map(Vec::len).min().unwrap_or(1), narrowest }
    }

    /// How many there are. A shape that mixes lines of two kinds finds fewer.
    pub fn count(&self) -> usize {
        self.habits.len()
    }

    pub fn allow(&self, shape: &Shape, tests: &[Test]) -> bool {
        let allows = |test: &Test| {
            let table = table(shape, test);
            test.iter().zip(&self.narrowest).all(|(rows, &narrowest)| rows.iter().all(|row| row.len() >= narrowest))
                && cells(shape, test)
                    .all(|(column, _, token)| self.values.get(&column).is_some_and(|values| values.allows(token)))
                && self.habits.iter().all(|habit| habit.holds(test, &table))
        };
        tests.len() >= self.fewest_tests && tests.iter().all(allows)
    }

    /// If a column's values name the things that `count` counts, the number of the first thing: 0 or 1.
    pub fn refers_to(&self, column: Column, count: Field) -> Option<i128> {
        let (Values::Integers(range), Values::Integers(counts)) =
            (self.values.get(&column)?, self.values.get(&(count.item, 0, count.column))?)
        else {
            return None;
        };
        let is_bounded = self
            .habits
            .iter()
            .any(|habit| matches!(habit, Habit::AtMost(bounded, field, _) if (*bounded, *field) == (column, count)));
        // Values that never even reach the smallest count are below it by chance.
        (is_bounded && *range.start() >= 0 && range.end() >= counts.start()).then(|| (*range.start()).min(1))
    }
}
