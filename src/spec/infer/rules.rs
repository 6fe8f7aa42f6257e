//! The constraints of a guess, other than its bounds.

use super::Purpose;
use super::habits::Habit;
use super::operations::Balance;
use super::outline::Times;
use super::ranges::{self, Bounds};
use super::table::{ColumnId, Kind, decimals};
use super::words::{Spelling, literal, positive_integer, repeated};
use super::writer::{Writer, round_integer, shifted};
use crate::model::{Constraint, Expr, Function, Operator, Relation};
use crate::pattern::Pattern;

/// Tests that could together be larger than this get a bound on their total size, as they do in statements.
const LARGEST_UNSUMMED: i128 = 100_000;

fn call(function: Function, argument: Expr) -> Expr {
    Expr::Call { function, arguments: vec![argument] }
}

fn holds(left: Expr, relation: Relation, right: Expr) -> Constraint {
    Constraint::Holds(Expr::compare(left, relation, right))
}

fn total(parts: impl Iterator<Item = Expr>) -> Expr {
    parts.reduce(|sum, part| Expr::binary(Operator::Add, sum, part)).unwrap_or(Expr::integer(0))
}

impl Writer<'_> {
    fn previous(&self, id: ColumnId) -> Expr {
        Expr::Element { name: self.names[id].clone(), index: Box::new(shifted(Expr::name("i"), -1)) }
    }

    pub fn spelling(&self, id: ColumnId, spelling: &Spelling) -> Constraint {
        let column = &self.guess.table.columns[id];
        let pattern = match (spelling, column.length) {
            (Spelling::Foreign, _) => return holds(self.name(id), Relation::Unequal, Expr::Text(String::new())),
            (Spelling::Keywords(pattern) | Spelling::Whole(pattern), _) => pattern.clone(),
            (Spelling::Digits, _) => positive_integer(1, None),
            (&Spelling::Alphabet(letters), None) => {
                let length = self.length_in_pattern(id);
                repeated(Pattern::Letter(letters), length.unwrap_or(1), length)
            }
            (&Spelling::Alphabet(letters), Some(length)) => {
                let (piece, length) = (Box::new(Pattern::Letter(letters)), self.length(length));
                Pattern::Repeat { piece, least: length.clone(), most: Some(length) }
            }
        };
        Constraint::Matches { name: self.names[id].clone(), pattern }
    }

    fn decimals(&self, id: ColumnId) -> Constraint {
        let all = || self.guess.table.columns[id].tokens.iter().map(|token| decimals(token));
        let is_fixed = all().min() == all().max() && all().count() >= 3;
        let most = Expr::integer(all().max().unwrap_or(0) as i128);
        holds(call(Function::Decimals, self.name(id)), if is_fixed { Relation::Equal } else { Relation::AtMost }, most)
    }

    /// The number of lines that a section has had: in all, or with `Function::SoFar` up to the current one.
    fn lines_of(&self, function: Function, section: usize, alternatives: impl Iterator<Item = usize>) -> Expr {
        let all = &self.guess.table.sections[section].alternatives;
        let looking = self.guess.balance(section).map_or(&[][..], |balance| &balance.looking);
        let mut counted = Vec::new();
        for index in alternatives {
            let own = match all[index].keyword {
                _ if looking.contains(&index) => Expr::Name(self.looking_name(section)),
                Some(keyword) => Expr::Text(keyword.into()),
                None => self.name(all[index].columns.start),
            };
            if !counted.contains(&own) {
                counted.push(own);
            }
        }
        total(counted.into_iter().map(|own| call(function, own)))
    }

    fn balance(&self, Balance { section, adding, taking, looking }: &Balance) -> Vec<Constraint> {
        let [added, taken] = [adding, taking].map(|own| self.lines_of(Function::SoFar, *section, own.iter().copied()));
        let mut rules = vec![holds(taken.clone(), Relation::AtMost, added.clone())];
        if !looking.is_empty() {
            let (name, all) = (self.looking_name(*section), &self.guess.table.sections[*section].alternatives);
            let keywords = looking.iter().filter_map(|&index| all[index].keyword);
            let pattern = Pattern::Choice(keywords.map(|keyword| literal(keyword.as_bytes())).collect());
            let condition = Expr::compare(Expr::name(&name), Relation::Unequal, Expr::Text(String::new()));
            rules.push(Constraint::Matches { name, pattern });
            rules.push(Constraint::If { condition, then: Expr::compare(taken, Relation::Less, added) });
        }
        rules
    }

    pub fn habit(&self, habit: &Habit) -> Vec<Constraint> {
        vec![match *habit {
            Habit::Balance(ref balance) => return self.balance(balance),
            Habit::Equal(earlier, id) => holds(self.measure(id), Relation::Equal, self.measure(earlier)),
            Habit::Unequal(earlier, id) => holds(self.measure(earlier), Relation::Unequal, self.measure(id)),
            Habit::Remainder { id, divisor, remainder } => {
                let left = Expr::binary(Operator::Remainder, self.name(id), Expr::integer(divisor));
                holds(left, Relation::Equal, Expr::integer(remainder))
            }
            Habit::Distinct(id) => Constraint::Distinct(vec![self.name(id)]),
            Habit::DistinctPairs(one, other) => Constraint::Distinct(vec![self.name(one), self.name(other)]),
            Habit::Rising { id, is_strict: false } => Constraint::Sorted(self.name(id)),
            Habit::Rising { id, is_strict: true } => holds(self.previous(id), Relation::Less, self.name(id)),
            Habit::Falling { id, is_strict } => {
                holds(self.previous(id), if is_strict { Relation::Greater } else { Relation::AtLeast }, self.name(id))
            }
            Habit::Permutation(id) => Constraint::Permutation(self.name(id)),
            Habit::AtMostPosition { id, plus: -1 } => holds(self.name(id), Relation::Less, Expr::name("i")),
            Habit::AtMostPosition { id, plus } => {
                holds(self.name(id), Relation::AtMost, shifted(Expr::name("i"), plus))
            }
            Habit::SameLength(id) => holds(self.measure(id), Relation::Equal, Expr::Bars(Box::new(self.previous(id)))),
            Habit::Once { id, letter } => {
                let arguments = vec![self.name(id), Expr::Text(char::from(letter).into())];
                holds(Expr::Call { function: Function::Count, arguments }, Relation::Equal, Expr::integer(1))
            }
            Habit::Graph { property, points, from, to } => {
                let points = points.map(|points| self.name(points));
                Constraint::Graph { property, points, from: self.name(from), to: self.name(to) }
            }
        }]
    }

    /// Bounds the rounds of a repeat that nothing counts, by counting the lines of its first section.
    fn open_rounds(&self, section: usize, rounds: &[usize]) -> Constraint {
        let table = &self.guess.table;
        let [low, high] = [rounds.iter().min(), rounds.iter().max()].map(|end| *end.unwrap_or(&1) as i128);
        let Bounds { low, high } =
            ranges::of_count(Bounds { low, high }, 1, self.guess.purpose, table.has_few_examples());
        let count = self.lines_of(Function::Count, section, 0..table.sections[section].alternatives.len());
        let sides = vec![vec![Expr::integer(low.min(1))], vec![count], vec![round_integer(high)]];
        Constraint::Holds(Expr::Chain { sides, relations: vec![Relation::AtMost; 2] })
    }

    /// The bound on a count's total over all the tests of a file, if it needs one.
    fn total_size(&self, id: ColumnId) -> Option<Constraint> {
        let (table, high) = (&self.guess.table, self.bounds[id].high);
        let most_tests = *table.rounds.iter().max()? as i128;
        let is_size =
            self.guess.purpose == Purpose::Drawing && table.is_grouped(id) && table.is_single(id) && table.is_count(id);
        if !is_size || most_tests.max(10) * high <= LARGEST_UNSUMMED {
            return None;
        }
        let sum =
            |run: std::ops::Range<usize>| table.columns[id].numbers[run].iter().map(|&size| i128::from(size)).sum();
        let most: i128 = table.runs(id).into_iter().map(sum).max()?;
        let bound = round_integer(ranges::raised(most, most / 4).max(high));
        Some(holds(call(Function::Sum, self.name(id)), Relation::AtMost, bound))
    }

    /// Those that hold in every ring.
    pub fn common_rules(&self) -> Vec<Constraint> {
        let table = &self.guess.table;
        let is_open = |times: Times| times.length().is_none();
        let mut rules = Vec::new();
        if let Some(group) = table.outline.group.filter(|group| is_open(group.times)) {
            rules.push(self.open_rounds(group.start, &table.rounds));
        }
        for (index, section) in table.outline.sections.iter().enumerate() {
            if section.times.is_some_and(is_open) {
                rules.push(self.open_rounds(index, &table.sections[index].heights));
            }
        }
        for id in table.ids() {
            rules.extend(matches!(table.columns[id].kind, Kind::Real { .. }).then(|| self.decimals(id)));
            rules.extend(self.total_size(id));
        }
        rules
    }

    pub fn rules(&self) -> Vec<Constraint> {
        let guess = self.guess;
        let spellings = guess.table.ids().filter_map(|id| Some(self.spelling(id, guess.spellings[id].as_ref()?)));
        self.common_rules()
            .into_iter()
            .chain(spellings)
            .chain(guess.habits().flat_map(|habit| self.habit(habit)))
            .collect()
    }
}
