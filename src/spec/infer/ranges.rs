//! The bounds of each column.
//!
//! For drawing, a bound moves out to the roundest number within the gap that so many values would leave by chance,
//! so it is loose on two samples and tight on hundreds. For shrinking it stays where it was seen, except that counts
//! may go down.

use super::Purpose;
use super::guess::Guess;
use super::habits::Habit;
use super::outline::Length;
use super::table::{ColumnId, Kind, decimals};
use super::weights::{enough, range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

/// The powers of ten and their halves, greatest first.
fn round_steps() -> impl Iterator<Item = i128> {
    (0..=20).rev().flat_map(|power| [5 * 10_i128.pow(power), 10_i128.pow(power)])
}

/// The roundest number from `value` to `value + slack`. One that already looks like a limit stays.
pub fn raised(value: i128, slack: i128) -> i128 {
    if value <= 0 {
        return -lowered(-value, slack);
    }
    let unit = 10_i128.pow(value.ilog10());
    if value >= 10 && value % unit == 0 && [1, 2, 5].contains(&(value / unit)) {
        return value;
    }
    // Values that all fit in 32 bits were probably promised to.
    let most = if value <= i32::MAX.into() { (value + slack).min(i32::MAX.into()) } else { value + slack };
    round_steps().map(|step| (value + step - 1) / step * step).find(|&round| round <= most).unwrap_or(value)
}

/// The roundest number from `value - slack` to `value`, which has the same sign.
fn lowered(value: i128, slack: i128) -> i128 {
    match value {
        0 => 0,
        ..0 => -raised(-value, slack),
        _ if value - slack <= 1 => 1,
        _ => round_steps().map(|step| value / step * step).find(|&round| round >= value - slack).unwrap_or(value),
    }
}

/// The bounds of something that counts, given the least that makes sense for it.
pub fn of_count(seen: Bounds, sensible: i128, purpose: Purpose, is_thin: bool) -> Bounds {
    let is_meant = seen.low <= range::HIGHEST_MEANT_FLOOR && seen.low < seen.high;
    match purpose {
        Purpose::Shrinking if is_meant => seen,
        Purpose::Shrinking => Bounds { low: seen.low.min(sensible), ..seen },
        // Many problems need two of what they count, so 1 has to be seen.
        Purpose::Drawing if is_thin => {
            Bounds { low: seen.low.min(sensible.max(2)), high: raised(seen.high, seen.high).max(range::LEAST_REACH) }
        }
        Purpose::Drawing => {
            let slack = (seen.high - seen.low) / range::COUNT_SLACK_PARTS;
            Bounds {
                low: if seen.low <= slack { seen.low.min(sensible.max(2)) } else { seen.low },
                high: raised(seen.high, slack),
            }
        }
    }
}

impl Guess<'_> {
    fn seen(&self, id: ColumnId) -> Bounds {
        let column = &self.table.columns[id];
        let mut seen = Bounds { low: column.least.into(), high: column.most.into() };
        if let Kind::Real { decimals: kept } = column.kind
            && column.tokens.iter().any(|token| decimals(token) > kept)
        {
            seen.low -= i128::from(column.tokens.iter().any(|token| token.starts_with('-')));
            seen.high += 1;
        }
        seen
    }

    /// The least value of a count at which all that it counts has an element.
    fn sensible_floor(&self, id: ColumnId) -> i128 {
        let needed_by = |length| match length {
            Length::Linear { field, times, plus } if self.table.id_of(field) == id => (times - plus) / times,
            Length::Pairs(field) if self.table.id_of(field) == id => 2,
            _ => 1,
        };
        self.table.lengths().map(needed_by).max().unwrap_or(1).max(1).into()
    }

    fn of_value(&self, id: ColumnId, seen: Bounds) -> Bounds {
        let column = &self.table.columns[id];
        let count = column.numbers.len().max(1) as i128;
        let times_seen = |value: i64| column.numbers.iter().filter(|&&own| own == value).count();
        if !self.table.is_thin(id) {
            let slack = |end| {
                if times_seen(end) >= enough::TIMES_AT_A_BOUND {
                    0
                } else {
                    (seen.high - seen.low) * range::GAPS_BEYOND / count
                }
            };
            return Bounds { low: lowered(seen.low, slack(column.least)), high: raised(seen.high, slack(column.most)) };
        }
        let is_code = seen.high <= range::HIGHEST_CODE
            && column.numbers.len() >= enough::VALUES_FOR_A_CODE
            && times_seen(column.most) >= enough::TIMES_AT_A_BOUND;
        let high = if is_code { seen.high } else { raised(seen.high.max(3), seen.high.max(3)) };
        // Values that cluster far from zero, as years do, are not taken down to 1.
        let is_clustered =
            count >= 3 && seen.low > range::FAR_FROM_ZERO && seen.high - seen.low < seen.low / range::CLUSTER_PARTS;
        match seen.low {
            ..0 if is_code => seen,
            ..0 => {
                let reach = raised(-seen.low, -seen.low).max(high);
                Bounds {
                    low: if seen.low == -1 && seen.high > range::HIGHEST_SIGNED_CODE { -1 } else { -reach },
                    high: reach,
                }
            }
            _ => Bounds {
                low: lowered(seen.low, if is_clustered { seen.low / (2 * range::CLUSTER_PARTS) } else { seen.low }),
                high,
            },
        }
    }

    /// Whether a column counts something, be it only the points that others name.
    pub fn is_size(&self, id: ColumnId) -> bool {
        let bounds_a_list = |other: ColumnId| self.ceiling_of(other) == Some(id) && !self.table.is_single(other);
        self.table.is_count(id) || self.table.ids().any(bounds_a_list)
    }

    /// Whether 2 to the power of it is a count.
    pub fn is_exponent(&self, id: ColumnId) -> bool {
        let table = &self.table;
        table.lengths().any(|length| matches!(length, Length::PowerOfTwo { field, .. } if table.id_of(field) == id))
    }

    /// The bound on a count, or on the length of a word, that the sources' arrays were made for.
    pub fn room_for(&self, id: ColumnId) -> Option<i128> {
        let table = &self.table;
        let is_own =
            |length: Length| matches!(length, Length::Linear { field, times: 1, .. } if table.id_of(field) == id);
        let is_sized_by_it = |&other: &ColumnId| {
            let (column, section) = (&table.columns[other], table.outline.sections[table.columns[other].field.section]);
            let lengths = [section.height(), section.list().filter(|_| column.is_list), column.length];
            lengths.into_iter().flatten().any(is_own) || (other == id && self.has_free_length(id))
        };
        let reads = table.ids().filter(is_sized_by_it).flat_map(|other| self.reads.of(other));
        // An array has a few elements to spare, and a string needs one for its end.
        let room = reads.filter_map(|read| read.room).min()? - i128::from(self.has_free_length(id));
        round_steps().find(|&step| step <= room / 2).map(|step| room / step * step)
    }

    fn own_bounds(&self, id: ColumnId) -> Bounds {
        let (table, seen) = (&self.table, self.seen(id));
        let is_word = table.columns[id].kind == Kind::Word;
        if is_word
            && seen.low == seen.high
            && (table.columns[id].tokens.len() > 2 || seen.high == 1 || self.purpose == Purpose::Shrinking)
        {
            return seen;
        }
        if is_word {
            let bounds = of_count(seen, 1, self.purpose, table.is_thin(id));
            return if self.is_loose(id) { Bounds { low: 1, ..bounds } } else { bounds };
        }
        if self.is_size(id) {
            let bounds = of_count(seen, self.sensible_floor(id), self.purpose, table.is_thin(id));
            return Bounds {
                low: if self.counts_tests(id) { bounds.low.min(1) } else { bounds.low },
                high: if self.is_exponent(id) {
                    bounds.high.min(seen.high.max(range::LEAST_REACH))
                } else {
                    bounds.high
                },
            };
        }
        if self.purpose == Purpose::Shrinking { seen } else { self.of_value(id, seen) }
    }

    /// The bounds of every column, made to agree with the orders, so that `1 <= l <= r <= n` needs no more said.
    pub fn bounds(&self) -> Vec<Bounds> {
        let table = &self.table;
        let mut bounds: Vec<Bounds> = table.ids().map(|id| self.own_bounds(id)).collect();
        for id in table.ids() {
            if let Some(room) = self.room_for(id).filter(|&room| self.is_loose(id) && room >= self.seen(id).high) {
                bounds[id].high = room;
            }
            let is_placed = |habit: &Habit| matches!(habit, Habit::Permutation(own) | Habit::AtMostPosition { id: own, .. } if *own == id);
            let is_index = self.ceiling_of(id).is_some_and(|count| table.is_count(count) || !table.is_single(id));
            // An index that never happened to be the first may still be, and must be once there is little to index.
            if (is_index && !table.is_count(id) && bounds[id].low * 4 <= bounds[id].high)
                || self.habits().any(is_placed)
            {
                bounds[id].low = bounds[id].low.min(1);
            }
        }
        for _ in 0..3 {
            for order in &self.orders {
                let (smaller, larger) = (bounds[order.smaller], bounds[order.larger]);
                let is_close = table.columns[order.smaller].most >= table.columns[order.larger].most / 2;
                let is_loose = self.is_loose(order.smaller) && !table.is_count(order.smaller);
                if is_close || is_loose || (self.is_loose(order.smaller) && larger.high <= 10 * smaller.high) {
                    bounds[order.smaller].high = smaller.high.max(larger.high);
                }
                if self.is_loose(order.larger) && !self.is_size(order.larger) && smaller.low >= 0 {
                    bounds[order.larger].low = larger.low.min(smaller.low.max(1));
                }
            }
        }
        bounds
    }
}
