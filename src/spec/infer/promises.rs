//! Assumptions about promises that statements often make, and that a few examples can only hint at.
//!
//! Chance explains each of them easily. But a real fault is seldom out of reach of the inputs that keep one, while a
//! right solution often fails on just those that break it.

use super::relations::plain;
use super::table::{ColumnId, Kind};
use super::weights::doubt;
use super::words::{Spelling, classes_of, letters_of, literal, repeated};
use super::writer::Writer;
use crate::model::{Constraint, Expr, Operator, Relation};
use crate::pattern::Pattern;
use crate::rings::Assumption;

impl Writer<'_> {
    /// That the number which opens a test, and is the input's only one or counts its items, is even, or is odd.
    fn parity(&self, id: ColumnId) -> Option<Assumption> {
        let (table, column) = (&self.guess.table, &self.guess.table.columns[id]);
        let is_main = id == 0 && table.is_single(id) && (table.is_count(id) || table.columns.len() == 1);
        // 1 is odd, and 10 is even, in the samples of any problem.
        let telling = column.numbers.iter().filter(|&&number| number > 1 && number % 10 != 0).count();
        if !is_main || column.kind != Kind::Integer || telling < 2 || table.outline.group.is_some() {
            return None;
        }
        let remainder = [0, 1].into_iter().find(|&remainder| column.numbers.iter().all(|own| own % 2 == remainder))?;
        let left = Expr::binary(Operator::Remainder, self.name(id), Expr::integer(2));
        Some(plain(
            vec![Constraint::Holds(Expr::compare(left, Relation::Equal, Expr::integer(remainder.into())))],
            doubt::SLIGHT,
        ))
    }

    /// That a line of four numbers, which start at `id`, names two different points.
    fn different_points(&self, id: ColumnId) -> Option<Assumption> {
        let (table, first) = (&self.guess.table, &self.guess.table.columns[id]);
        let line = table.sections[first.field.section].alternatives[first.alternative].columns.clone();
        let [x, y, other_x, other_y] = &table.columns[line.clone()] else { return None };
        let are_numbers = [x, y, other_x, other_y].iter().all(|column| column.kind == Kind::Integer && !column.is_list);
        if line.start != id || !are_numbers || line.clone().any(|own| table.is_count(own)) {
            return None;
        }
        let differ_at = |row: usize| (x.numbers[row], y.numbers[row]) != (other_x.numbers[row], other_y.numbers[row]);
        let unequal = |own: ColumnId| Expr::compare(self.name(own), Relation::Unequal, self.name(own + 2));
        let either = Expr::binary(Operator::Or, unequal(id), unequal(id + 1));
        (0..x.numbers.len()).all(differ_at).then(|| plain(vec![Constraint::Holds(either)], doubt::SLIGHT))
    }

    /// That every word starts with one sign, as a path does.
    fn leading_sign(&self, id: ColumnId) -> Option<Assumption> {
        let Some(Spelling::Alphabet(letters)) = self.guess.spellings[id] else { return None };
        let column = &self.guess.table.columns[id];
        let sign = column.tokens.first()?.bytes().next().filter(u8::is_ascii_punctuation)?;
        let always_leads = column.tokens.iter().all(|token| token.starts_with(char::from(sign)));
        let has_text = letters_of(column).iter().any(|letter| letter.is_ascii_alphanumeric());
        if !always_leads || !has_text || !self.guess.has_free_length(id) {
            return None;
        }
        let rest = repeated(Pattern::Letter(classes_of(letters)), 0, None);
        let pattern = Pattern::Sequence(vec![literal(&[sign]), rest]);
        let mut assumption =
            plain(vec![Constraint::Matches { name: self.names[id].clone(), pattern }], doubt::LEADING_SIGN);
        assumption.levels[1].habit = format!("every sample's {} starts with {}", self.names[id], char::from(sign));
        Some(assumption)
    }

    pub fn promise_assumptions(&self, id: ColumnId) -> impl Iterator<Item = Assumption> {
        [self.parity(id), self.different_points(id), self.leading_sign(id)].into_iter().flatten()
    }
}
