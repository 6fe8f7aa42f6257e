//! The range that each slot keeps to in every input.

use super::eliminate::joined;
use super::facts::Source;
use super::{Analysis, Bound, Filter, Side};
use crate::interval::{End, Interval};
use crate::number::Number;
use crate::plan::term::{Binary, Term};
use crate::plan::{Event, Kind, OriginId, ScopeId, SlotId, TotalId};

/// A search for the end of a range halves it this often at most, and looks this many bits out for an endless one.
const SEARCH_BITS: u64 = 130;

/// Moves `near` towards `far`, past the values that `is_ruled_out` refuses. That is asked about two ends of a run.
fn first_possible(near: &Number, far: &Number, is_ruled_out: impl Fn(&Number, &Number) -> bool) -> Number {
    if !is_ruled_out(near, near) {
        return near.clone();
    }
    let step = Number::Small(if near < far { 1 } else { -1 });
    let (mut refused, mut open) = (near.clone(), far.clone());
    for _ in 0..SEARCH_BITS + 10 {
        if (&open - &refused).abs() <= Number::ONE {
            break;
        }
        let middle = (&refused + &open).share(2);
        if is_ruled_out(&(&refused + &step), &middle) { refused = middle } else { open = middle }
    }
    &refused + &step
}

/// Cuts integers off both ends of a range, as far as `truth` shows them to be false. Nothing if all are.
pub fn shaved(range: &Interval, truth: impl Fn(&Interval) -> Interval) -> Option<Interval> {
    let overall = truth(range);
    if overall.is_true() || overall.is_false() {
        return overall.is_true().then(|| range.clone());
    }
    let mut range = range.clone();
    let horizon = Number::power_of_two(SEARCH_BITS);
    let beyond = Interval { low: End::At(horizon.clone()), high: End::Above };
    if range.high == End::Above && range.low < beyond.low && truth(&beyond).is_false() {
        range.high = beyond.low;
    }
    let beyond = Interval { low: End::Below, high: End::At(-&horizon) };
    if range.low == End::Below && range.high > beyond.high && truth(&beyond).is_false() {
        range.low = beyond.high;
    }
    let is_ruled_out =
        |one: &Number, other: &Number| truth(&Interval::new(one.min(other).clone(), one.max(other).clone())).is_false();
    if let End::At(low) = &range.low {
        range.low = End::At(first_possible(low, range.high.number().unwrap_or(&(low + &horizon)), is_ruled_out));
    }
    if let (End::At(high), false) = (&range.high, range.is_empty()) {
        range.high = End::At(first_possible(high, range.low.number().unwrap_or(&(high - &horizon)), is_ruled_out));
    }
    (!range.is_empty() && !truth(&range).is_false()).then_some(range)
}

impl Analysis<'_> {
    /// What one round can add to a total, or be the least or greatest of it.
    pub(super) fn share_range(&self, total: TotalId) -> Interval {
        let ranges = self.plan[total].terms.iter().map(|term| self.range_of(term));
        ranges.reduce(|one, other| one.hull(&other)).unwrap_or(Interval::ALL)
    }

    fn leaf_range(&self, leaf: &Term) -> Interval {
        let plan = self.plan;
        let rounds = |scope: ScopeId| self.range_of(&plan[scope].count).hull(&Interval::point(Number::ONE));
        match *leaf {
            Term::Slot(slot) | Term::Near { slot, .. } | Term::Element { slot, .. } | Term::Cell { slot, .. } => {
                self.slots[slot.0].range.clone()
            }
            Term::Position(scope) => rounds(scope).meet(&Interval::FROM_ONE),
            Term::Total(total) | Term::Earlier(total) if plan[total].operator == Binary::Add => {
                let some_rounds = Interval { low: End::At(Number::ZERO), ..rounds(plan[total].scope) };
                some_rounds.times(&self.share_range(total))
            }
            Term::Total(total) | Term::Earlier(total) => self.share_range(total),
            _ => Interval::ALL,
        }
    }

    pub(super) fn range_of(&self, term: &Term) -> Interval {
        Interval::of(term, &|leaf| self.leaf_range(leaf))
    }

    /// What a bound says whatever the other slots are.
    fn range_from_bound(&self, slot: SlotId, bound: &Bound) -> Option<Interval> {
        let quotient = Term::binary(Binary::Divide, bound.limit.clone(), bound.divisor.clone());
        if !bound.guards.is_empty() || self.may_be_absent(&quotient) {
            return None;
        }
        let Interval { mut low, mut high } = self.range_of(&quotient);
        if self.is_integer(&Term::Slot(slot)) {
            low = low.map(|low| if bound.is_strict { &low.floor() + &Number::ONE } else { low.ceiling() });
            high = high.map(|high| if bound.is_strict { &high.ceiling() - &Number::ONE } else { high.floor() });
        }
        Some(match bound.side {
            Side::Lower => Interval { low, high: End::Above },
            Side::Upper => Interval { low: End::Below, high },
        })
    }

    /// A range that would be empty is left as it was, and the slot gets a filter that nothing passes.
    fn narrow(&mut self, slot: SlotId, allowed: Option<Interval>, origins: &[OriginId]) {
        let limits = &mut self.slots[slot.0];
        let Some(range) = allowed.map(|allowed| limits.range.meet(&allowed)).filter(|range| !range.is_empty()) else {
            let origins = joined(&joined(origins, &limits.low_causes), &limits.high_causes);
            limits.filters.push(Filter { condition: Term::ZERO, is_checked: false, can_narrow: true, origins });
            return;
        };
        if range.low != limits.range.low {
            limits.low_causes = origins.into();
        }
        if range.high != limits.range.high {
            limits.high_causes = origins.into();
        }
        limits.range = range;
    }

    pub(super) fn narrow_ranges(&mut self) {
        for slot in self.plan.slot_ids() {
            for bound in self.slots[slot.0].bounds.clone() {
                if let Some(allowed) = self.range_from_bound(slot, &bound) {
                    self.narrow(slot, Some(allowed), &bound.origins);
                }
            }
            for Filter { condition, origins, .. } in self.slots[slot.0].filters.clone() {
                if self.may_be_absent(&condition) || matches!(self.plan[slot].kind, Kind::Real { .. }) {
                    continue;
                }
                let truth = |range: &Interval| {
                    Interval::of(&condition, &|leaf| {
                        if *leaf == Term::Slot(slot) { range.clone() } else { self.leaf_range(leaf) }
                    })
                };
                self.narrow(slot, shaved(&self.slots[slot.0].range, truth), &origins);
            }
        }
    }

    /// Says of each slot that was found to have no value that it must not be reached.
    pub(super) fn add_impossible_slots(&mut self) {
        for slot in self.plan.slot_ids() {
            let filters = &self.slots[slot.0].filters;
            if let Some(filter) = filters.iter().find(|filter| filter.condition == Term::ZERO).cloned() {
                self.conclude(&Term::ZERO, Event::Read(slot), &filter.origins, Source::Derived);
            }
        }
    }

    /// A bound on a slot that is the same in all the rounds of its scope.
    pub(super) fn steady_bound(&self, slot: SlotId, side: Side) -> Option<Term> {
        let limits = &self.slots[slot.0];
        let (end, operator) = match side {
            Side::Lower => (&limits.range.low, Binary::Max),
            Side::Upper => (&limits.range.high, Binary::Min),
        };
        let mut tightest = end.number().cloned().map(Term::Constant);
        for bound in &limits.bounds {
            let is_plain = bound.side == side && bound.guards.is_empty() && bound.divisor == Term::ONE;
            let is_steady =
                self.plan.is_steady(&bound.limit, self.plan[slot].scope) && !self.may_be_absent(&bound.limit);
            if is_plain && is_steady && self.is_integer(&bound.limit) {
                tightest = Some(
                    tightest.map_or(bound.limit.clone(), |known| self.extreme(operator, known, bound.limit.clone())),
                );
            }
        }
        tightest
    }

    /// The least or the greatest of two terms, as one of them if that is always the one.
    pub(super) fn extreme(&self, operator: Binary, one: Term, other: Term) -> Term {
        let excess = self.range_of(&self.linear(&one.clone().minus(other.clone())).term());
        match (operator, excess.is_never_negative(), excess.is_never_positive()) {
            (Binary::Min, true, _) | (Binary::Max, _, true) => other,
            (Binary::Min, _, true) | (Binary::Max, true, _) => one,
            _ => Term::binary(operator, one, other),
        }
    }
}
