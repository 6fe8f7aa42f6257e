//! Assumptions about the relations that the examples keep: those of the guess, and those with too little evidence.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::assumptions::{first_level, level, slight_if};
use super::habits::Habit;
use super::orders::{self, Order};
use super::table::{ColumnId, Kind};
use super::weights::{doubt, enough};
use super::writer::Writer;
use crate::model::{Constraint, Expr, Operator, Relation};
use crate::rings::{Assumption, Family};

fn holds(left: Expr, relation: Relation, right: Expr) -> Constraint {
    Constraint::Holds(Expr::compare(left, relation, right))
}

fn in_words(rules: &[Constraint]) -> String {
    format!("every sample has {}", rules.first().map(Constraint::to_string).unwrap_or_default())
}

/// A relation that is either kept or dropped.
pub fn plain(rules: Vec<Constraint>, doubt: u32) -> Assumption {
    let dropped = level(Vec::new(), in_words(&rules), doubt);
    Assumption { family: Family::Relation, levels: vec![first_level(rules), dropped] }
}

impl Writer<'_> {
    /// The orders of the guess, and then any other that no example breaks.
    fn all_orders(&self) -> Vec<Order> {
        let (guess, table) = (self.guess, &self.guess.table);
        let measured = guess.measured();
        let mut all = Vec::new();
        for found in table.ids().flat_map(|id| orders::comparisons(table, id, &measured)) {
            let is_edge = guess.is_end_of_edges(found.id) && guess.ceiling_of(found.id) != Some(found.earlier);
            if found.is_ever_less != found.is_ever_greater && !is_edge {
                let (smaller, larger) =
                    if found.is_ever_less { (found.id, found.earlier) } else { (found.earlier, found.id) };
                all.push(Order { smaller, larger, is_strict: found.ties == 0, bits: 0.0 });
            }
        }
        let is_same = |one: &Order, other: &Order| (one.smaller, one.larger) == (other.smaller, other.larger);
        let mut orders = guess.orders.clone();
        for order in &mut orders {
            order.is_strict |= all.iter().any(|seen| is_same(seen, order) && seen.is_strict);
        }
        let further = orders::without_implied(&all);
        orders.extend(further.into_iter().filter(|order| !guess.orders.iter().any(|own| is_same(own, order))));
        orders
    }

    fn order_assumption(&self, order: &Order) -> Assumption {
        let table = &self.guess.table;
        let compared = |relation| vec![holds(self.measure(order.smaller), relation, self.measure(order.larger))];
        let (strict, loose) = (compared(Relation::Less), compared(Relation::AtMost));
        let guessed = self.guess.orders.iter().find(|own| (own.smaller, own.larger) == (order.smaller, order.larger));
        let (first, last) = (order.smaller.min(order.larger), order.smaller.max(order.larger));
        let are_few = table.is_thin(last) && (table.is_single(first) || table.is_single(last));
        let tie_doubt = if guessed.is_some_and(|own| own.is_strict) { doubt::TIE } else { slight_if(!are_few) };
        let doubt = if guessed.is_some() { doubt::GUESSED_RELATION } else { doubt::SLIGHT };
        let mut levels = Vec::new();
        if order.is_strict {
            levels.push(first_level(strict.clone()));
            levels.push(level(loose.clone(), in_words(&strict), tie_doubt));
        } else {
            levels.push(first_level(loose.clone()));
        }
        levels.push(level(Vec::new(), in_words(&loose), doubt));
        Assumption { family: Family::Relation, levels }
    }

    fn habit_assumption(&self, habit: &Habit, is_guessed: bool) -> Assumption {
        let doubt = match habit {
            Habit::Balance(_) | Habit::Graph { .. } | Habit::Permutation(_) if is_guessed => doubt::STRUCTURE,
            _ if is_guessed => doubt::GUESSED_RELATION,
            Habit::Unequal(..) | Habit::Remainder { .. } if self.guess.table.has_few_examples() => 0,
            _ => doubt::SLIGHT,
        };
        plain(self.habit(habit), doubt)
    }

    /// That one number of a test divides another, or gives the length of a word.
    fn multiples(&self, id: ColumnId, earlier: ColumnId) -> Option<Assumption> {
        let table = &self.guess.table;
        let (own, link) = (&table.columns[id], table.link(id, earlier)?);
        let is_number = table.columns[earlier].kind == Kind::Integer
            && table.is_single(earlier)
            && !self.guess.counts_tests(earlier);
        let pairs =
            || own.numbers.iter().enumerate().map(|(index, &own)| (table.beside(id, index, earlier, link), own));
        if is_number && self.guess.has_free_length(id) {
            let times = [1, 2]
                .into_iter()
                .find(|&times| pairs().all(|(count, length)| count.checked_mul(times) == Some(length)))?;
            let count = self.name(earlier);
            let length = if times == 1 { count } else { Expr::binary(Operator::Multiply, Expr::integer(2), count) };
            return Some(plain(vec![holds(self.measure(id), Relation::Equal, length)], doubt::WORD_LENGTH));
        }
        let divides = pairs().all(|(whole, part)| part > 0 && whole % part == 0);
        let is_telling = pairs().filter(|&(whole, part)| 1 < part && part < whole).count() >= 2;
        let remainder = Expr::binary(Operator::Remainder, self.name(earlier), self.name(id));
        (is_number && own.kind == Kind::Integer && table.is_single(id) && divides && is_telling)
            .then(|| plain(vec![holds(remainder, Relation::Equal, Expr::integer(0))], doubt::SLIGHT))
    }

    /// That a column has a few values which come again and again, all of them multiples of one number, as 0 and 5 are.
    fn few_values(&self, id: ColumnId) -> Option<Assumption> {
        let column = &self.guess.table.columns[id];
        let values = BTreeSet::from_iter(&column.numbers);
        let divisor = values.iter().fold(0, |divisor: i128, &&value| divisor.gcd(&value.into()));
        let are_few = column.kind == Kind::Integer
            && values.len() > 1
            && column.numbers.len() >= enough::TIMES_EACH_MULTIPLE * values.len();
        let remainder = Expr::binary(Operator::Remainder, self.name(id), Expr::integer(divisor));
        (are_few && divisor > 1)
            .then(|| plain(vec![holds(remainder, Relation::Equal, Expr::integer(0))], doubt::FEW_MULTIPLES))
    }

    /// That two words of a test are never the same.
    fn different_words(&self, id: ColumnId, earlier: ColumnId) -> Option<Assumption> {
        let table = &self.guess.table;
        let are_words = [id, earlier].iter().all(|&own| self.guess.has_free_length(own) && table.is_single(own));
        let [own, other] = [id, earlier].map(|own| &table.columns[own].tokens);
        let differ = are_words && own.len() == other.len() && own.iter().zip(other).all(|(own, other)| own != other);
        differ.then(|| plain(vec![holds(self.name(earlier), Relation::Unequal, self.name(id))], doubt::SLIGHT))
    }

    pub fn relation_assumptions(&self) -> Vec<Assumption> {
        let (guess, table) = (self.guess, &self.guess.table);
        let mut assumptions = Vec::from_iter(self.all_orders().iter().map(|order| self.order_assumption(order)));
        assumptions.extend(guess.findings.iter().map(|found| self.habit_assumption(&found.habit, true)));
        assumptions.extend(guess.overlooked.iter().map(|found| self.habit_assumption(&found.habit, false)));
        for id in table.ids() {
            assumptions.extend(self.few_values(id));
            assumptions.extend(
                (0..id).flat_map(|earlier| [self.multiples(id, earlier), self.different_words(id, earlier)]).flatten(),
            );
        }
        assumptions
    }
}
