//! Bounds and orders, joined into the few chains that a statement would print: `1 <= l <= r <= n`.

use super::orders::Order;
use super::ranges::Bounds;
use super::table::{ColumnId, Kind};
use super::writer::{Writer, round_integer};
use crate::model::{Expr, Relation};
use crate::number::Number;

struct Chain {
    sides: Vec<Vec<Expr>>,
    relations: Vec<Relation>,
}

impl Chain {
    fn from(first: Expr) -> Self {
        Self { sides: vec![vec![first]], relations: Vec::new() }
    }

    fn push(&mut self, relation: Relation, next: Expr) {
        self.relations.push(relation);
        self.sides.push(vec![next]);
    }

    /// Takes in a chain that gives another name the same two bounds.
    fn absorb(&mut self, other: &Self) -> bool {
        let ([low, names, high], [other_low, other_names, other_high]) = (&mut self.sides[..], &other.sides[..]) else {
            return false;
        };
        let are_bare = names.iter().chain(other_names).all(|name| matches!(name, Expr::Name(_)));
        let is_same = are_bare && low == other_low && high == other_high && self.relations == other.relations;
        if is_same {
            names.extend_from_slice(other_names);
        }
        is_same
    }
}

/// What is still to be printed.
struct Links {
    lows: Vec<Option<Expr>>,
    highs: Vec<Option<Expr>>,
    orders: Vec<Order>,
}

impl Writer<'_> {
    pub fn bound(&self, id: ColumnId, value: i128) -> Expr {
        let Kind::Real { decimals } = self.guess.table.columns[id].kind else { return round_integer(value) };
        Expr::Real(Number::Small(value).over(&Number::power_of_ten(decimals)).unwrap_or(Number::ZERO))
    }

    /// Whether wherever `id` has a value, `other` has one too, so that a bound on `other` can stand for its own.
    fn comes_with(&self, id: ColumnId, other: ColumnId) -> bool {
        let table = &self.guess.table;
        other < id
            || (!table.columns[other].is_list && table.columns[other].field.section == table.columns[id].field.section)
    }

    fn links(&self) -> Links {
        let (guess, mut lows, mut highs) = (self.guess, Vec::new(), Vec::new());
        for id in guess.table.ids() {
            let Bounds { low, high } = self.bounds[id];
            let is_bounded =
                guess.spellings[id].is_none() || (guess.has_free_length(id) && self.length_in_pattern(id).is_none());
            let gives_low = |order: &Order| {
                let is_enough = self.bounds[order.smaller].low + i128::from(order.is_strict) >= low;
                order.larger == id && self.comes_with(id, order.smaller) && is_enough
            };
            let gives_high = |order: &Order| {
                let is_enough = self.bounds[order.larger].high - i128::from(order.is_strict) <= high;
                order.smaller == id && self.comes_with(id, order.larger) && is_enough
            };
            lows.push((is_bounded && !guess.orders.iter().any(gives_low)).then(|| self.bound(id, low)));
            highs.push((is_bounded && !guess.orders.iter().any(gives_high)).then(|| self.bound(id, high)));
        }
        Links { lows, highs, orders: guess.orders.clone() }
    }

    /// Follows what is left of the links upwards from a column.
    fn chain(&self, mut id: ColumnId, links: &mut Links) -> Chain {
        let mut chain = Chain::from(self.measure(id));
        if let Some(low) = links.lows[id].take() {
            if links.highs[id].take_if(|high| *high == low).is_some() {
                chain.push(Relation::Equal, low);
                return chain;
            }
            chain = Chain::from(low);
            chain.push(Relation::AtMost, self.measure(id));
        }
        loop {
            let Some(next) = links.orders.iter().position(|order| order.smaller == id) else {
                links.highs[id].take().into_iter().for_each(|high| chain.push(Relation::AtMost, high));
                return chain;
            };
            let order = links.orders.remove(next);
            chain.push(if order.is_strict { Relation::Less } else { Relation::AtMost }, self.measure(order.larger));
            let table = &self.guess.table;
            // A count has a line of its own, unless it takes its lower bound from this chain.
            let is_count = order.larger < id && table.is_single(order.larger);
            if is_count && (links.lows[order.larger].is_some() || !table.is_single(id)) {
                return chain;
            }
            id = order.larger;
        }
    }

    pub fn chains(&self) -> Vec<Expr> {
        let (mut links, ids) = (self.links(), self.guess.table.ids());
        let mut chains = Vec::new();
        for id in ids.clone() {
            if links.lows[id].is_some() {
                chains.push(self.chain(id, &mut links));
            }
        }
        for id in ids {
            while links.highs[id].is_some() || links.orders.iter().any(|order| order.smaller == id) {
                chains.push(self.chain(id, &mut links));
            }
        }
        let mut joined: Vec<Chain> = Vec::new();
        for chain in chains {
            if !joined.last_mut().is_some_and(|last| last.absorb(&chain)) {
                joined.push(chain);
            }
        }
        joined.into_iter().map(|Chain { sides, relations }| Expr::Chain { sides, relations }).collect()
    }
}
