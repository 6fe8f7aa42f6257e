//! Which columns are always at most which others: `l <= r <= n`.
//!
//! The evidence for an order is counted in bits: how unlikely it would be to hold throughout if the column's values
//! were spread evenly over their range. A handful of samples shows no range, so there each of them counts as a coin.

use std::cmp::Ordering;

use super::Purpose;
use super::table::{ColumnId, Kind, Link, Table};
use super::weights::{enough, evidence, needed};

/// Evidence is added up over about this many values, and scaled to the rest.
const MOST_WEIGHED: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub smaller: ColumnId,
    pub larger: ColumnId,
    pub is_strict: bool,
    pub bits: f64,
}

/// How a column compares with an earlier one.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub id: ColumnId,
    pub earlier: ColumnId,
    pub link: Link,
    pub is_ever_less: bool,
    pub is_ever_greater: bool,
    pub ties: usize,
}

/// The single value that a column stays under, as points and indices stay under `n`.
#[derive(Clone, Copy)]
pub struct Ceiling {
    pub id: ColumnId,
    pub link: Link,
}

/// The greatest value that a column could have had at `index`.
pub fn top(table: &Table, id: ColumnId, index: usize, ceiling: Option<Ceiling>) -> f64 {
    let most = table.columns[id].most;
    ceiling.map_or(most, |ceiling| table.beside(id, index, ceiling.id, ceiling.link).min(most)) as f64
}

/// How many values a column could have had at `index`.
pub fn choices(table: &Table, id: ColumnId, index: usize, ceiling: Option<Ceiling>) -> f64 {
    (top(table, id, index, ceiling) - table.columns[id].least as f64 + 1.0).max(1.0)
}

/// The bits of surprise at `count` events, given the chance of each.
pub fn surprise(count: usize, chance: impl Fn(usize) -> f64) -> f64 {
    let stride = count.div_ceil(MOST_WEIGHED).max(1);
    (0..count).step_by(stride).map(|index| -chance(index).clamp(1e-9, 1.0).log2()).sum::<f64>() * stride as f64
}

/// Nothing if the column is sometimes less, sometimes greater and sometimes equal.
fn compare(table: &Table, id: ColumnId, earlier: ColumnId) -> Option<Comparison> {
    let link = table.link(id, earlier)?;
    let mut found = Comparison { id, earlier, link, is_ever_less: false, is_ever_greater: false, ties: 0 };
    let (own, other) = (&table.columns[id], &table.columns[earlier]);
    if own.most < other.least || own.least > other.most {
        return Some(Comparison {
            is_ever_less: own.most < other.least,
            is_ever_greater: own.least > other.most,
            ..found
        });
    }
    for (index, value) in own.numbers.iter().enumerate() {
        match value.cmp(&table.beside(id, index, earlier, link)) {
            Ordering::Less => found.is_ever_less = true,
            Ordering::Equal => found.ties += 1,
            Ordering::Greater => found.is_ever_greater = true,
        }
        if found.is_ever_less && found.is_ever_greater && (found.ties > 0 || link != Link::Row) {
            return None;
        }
    }
    Some(found)
}

/// `is_measured` says which columns have a number worth comparing.
pub fn comparisons(table: &Table, id: ColumnId, is_measured: &[bool]) -> Vec<Comparison> {
    let is_word = |id: ColumnId| table.columns[id].kind == Kind::Word;
    let is_comparable =
        |&earlier: &ColumnId| is_measured[id] && is_measured[earlier] && (is_word(earlier) || !is_word(id));
    table.ids().filter(is_comparable).filter_map(|earlier| compare(table, id, earlier)).collect()
}

impl Comparison {
    fn bits(&self, table: &Table, ceiling: Option<Ceiling>) -> f64 {
        let column = &table.columns[self.id];
        surprise(column.numbers.len(), |index| {
            let bound = table.beside(self.id, index, self.earlier, self.link) as f64;
            let allowed = if self.is_ever_less {
                bound - column.least as f64
            } else {
                top(table, self.id, index, ceiling) - bound
            };
            (allowed + 1.0) / choices(table, self.id, index, ceiling)
        })
    }

    /// The evidence that the two never being equal is no accident.
    pub fn bits_of_no_tie(&self, table: &Table, ceiling: Option<Ceiling>) -> f64 {
        let (own, other) = (&table.columns[self.id], &table.columns[self.earlier]);
        surprise(own.numbers.len(), |index| {
            let value = table.beside(self.id, index, self.earlier, self.link);
            let could_tie = (own.least.saturating_sub(1)..=own.most.saturating_add(1)).contains(&value);
            let is_near = could_tie || other.least <= own.most && own.least <= other.most && self.link == Link::Row;
            if is_near { 1.0 - 1.0 / (choices(table, self.id, index, ceiling) + 1.0) } else { 1.0 }
        })
    }

    /// The evidence that the earlier column is this one's ceiling, beyond what the ranges give.
    fn bits_as_ceiling(&self, table: &Table, purpose: Purpose) -> f64 {
        let (own, bound) = (&table.columns[self.id], &table.columns[self.earlier]);
        let is_count = table.is_count(self.earlier);
        let is_parameter = table.is_single(self.id) && !table.is_count(self.id) && is_count;
        if own.least < 0 {
            return 0.0;
        }
        if purpose == Purpose::Drawing && table.is_thin(self.id) {
            let tests = bound.numbers.len().min(own.numbers.len()) as f64;
            let is_reached = self.ties > 0 || (own.least == 0 && own.most == bound.most - 1);
            let is_index = is_reached && !table.is_single(self.id);
            let hints = [is_index, is_index && own.numbers.len() >= enough::VALUES_FOR_A_CODE, is_parameter];
            let hints = hints.into_iter().filter(|&hint| hint).count();
            return tests.min(evidence::CEILING_FROM_TESTS) + evidence::CEILING_HINT * hints as f64;
        }
        let is_filled = bound.least == bound.most && bound.most > 2 && own.least <= 2 && own.most >= bound.most - 1;
        // `k` may be below `n` by its range alone, but it should not be left above an `n` that is shrunk.
        let would_be_passed = purpose == Purpose::Shrinking && is_parameter && own.least <= 2;
        if (is_filled && !table.is_count(self.id)) || would_be_passed { evidence::CEILING_REACHED } else { 0.0 }
    }

    /// The coins that a few samples add for two neighbours on a line.
    fn bits_as_neighbours(&self, table: &Table) -> f64 {
        let (own, other) = (&table.columns[self.id], &table.columns[self.earlier]);
        let is_like = |one: i64, other: i64| one.unsigned_abs() / 4 <= other.unsigned_abs();
        let are_alike = is_like(own.most, other.most) && is_like(other.most, own.most);
        let are_neighbours = self.link == Link::Row && own.field.place == other.field.place + 1 && !own.is_list;
        let weight = if self.is_ever_greater { evidence::RISING_NEIGHBOURS } else { evidence::FALLING_NEIGHBOURS };
        if table.is_thin(self.id) && are_alike && are_neighbours { weight * own.numbers.len() as f64 } else { 0.0 }
    }

    fn order(&self, table: &Table, purpose: Purpose, ceiling: Option<Ceiling>, bits: f64) -> Order {
        let counts_from_zero = self.is_ever_less && table.columns[self.id].least == 0 && !table.is_single(self.id);
        let needed = match self.link {
            _ if purpose == Purpose::Shrinking => needed::STRICT_FOR_SHRINKING,
            Link::Row => needed::STRICT_ON_A_LINE,
            _ => needed::STRICT,
        };
        let is_strict = self.ties == 0 && (counts_from_zero || self.bits_of_no_tie(table, ceiling) >= needed);
        let (smaller, larger) = if self.is_ever_less { (self.id, self.earlier) } else { (self.earlier, self.id) };
        Order { smaller, larger, is_strict, bits }
    }
}

/// The ceiling of one column, and all its orders with earlier columns.
pub fn find(table: &Table, comparisons: &[Comparison], purpose: Purpose) -> (Option<Ceiling>, Vec<Order>) {
    let one_sided = || comparisons.iter().filter(|found| found.is_ever_less != found.is_ever_greater);
    let mut best: Option<Order> = None;
    let mut ceiling = None;
    for found in one_sided().filter(|found| found.is_ever_less && table.is_single(found.earlier)) {
        let bits = found.bits(table, None) + found.bits_as_ceiling(table, purpose);
        let is_plausible = !table.is_count(found.id) && table.columns[found.id].least >= 0;
        let is_lenient = purpose == Purpose::Shrinking || (table.is_thin(found.id) && is_plausible);
        let lead = if table.is_thin(found.id) { needed::LATER_CEILING_IN_SAMPLES } else { needed::LATER_CEILING };
        let needed = if is_lenient { needed::LIKELY_CEILING } else { needed::CEILING };
        if bits >= needed && best.is_none_or(|best| bits > best.bits + lead) {
            best = Some(found.order(table, purpose, None, bits));
            ceiling = Some(Ceiling { id: found.earlier, link: found.link });
        }
    }
    let mut orders = Vec::from_iter(best);
    for found in one_sided().filter(|found| ceiling.is_none_or(|ceiling| ceiling.id != found.earlier)) {
        let bits = found.bits(table, ceiling) + found.bits_as_neighbours(table);
        let is_on_one_line = found.link == Link::Row && found.earlier + 1 == found.id;
        let is_usual = is_on_one_line && (found.is_ever_greater || !table.is_in_block(found.id));
        if bits >= if is_usual || purpose == Purpose::Shrinking { needed::NEIGHBOUR_ORDER } else { needed::OTHER_ORDER }
        {
            orders.push(found.order(table, purpose, ceiling, bits));
        }
    }
    (ceiling, orders)
}

/// Leaves out each order that follows from two others.
pub fn without_implied(orders: &[Order]) -> Vec<Order> {
    let is_implied = |order: &Order| {
        let mut firsts = orders.iter().filter(|first| first.smaller == order.smaller);
        firsts.any(|first| {
            let mut seconds =
                orders.iter().filter(|second| (second.smaller, second.larger) == (first.larger, order.larger));
            seconds.any(|second| first.is_strict || second.is_strict || !order.is_strict)
        })
    };
    orders.iter().filter(|order| !is_implied(order)).copied().collect()
}
