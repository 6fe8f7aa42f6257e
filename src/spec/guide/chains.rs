//! Facts about lists in which each element is tied to those before it.

use super::facts::Source;
use super::structure::Stated;
use super::{Analysis, Side};
use crate::number::Number;
use crate::plan::term::{Binary, Term};
use crate::plan::{Collection, Event, OriginId, SlotId};

impl Analysis<'_> {
    fn is_distinct(&self, slot: SlotId) -> bool {
        let is_its = |collection: &Collection| collection.graph.is_none() && collection.members == [[Term::Slot(slot)]];
        self.plan.collections.iter().any(is_its) && self.is_integer(&Term::Slot(slot))
    }

    /// How much at least a slot moves towards `side` from one round to the next, as through `r[i - 1] < l <= r`.
    fn least_step(&self, slot: SlotId, side: Side, stated: &[Stated]) -> Option<(Number, OriginId)> {
        let (scope, sign) = (self.plan[slot].scope, if side == Side::Upper { 1 } else { -1 });
        let mut reached = vec![(Term::Near { slot, scope, offset: -1 }, Number::ZERO)];
        let mut origin = None;
        // The inequalities are in the order of their slots, so one pass follows every way forward.
        for Stated { sum, origin: own } in stated {
            let [one, other] = &sum.multiples[..] else { continue };
            let (from, to) = if one.factor.small() == Some(sign) { (one, other) } else { (other, one) };
            let is_step = from.factor.small() == Some(sign) && to.factor.small() == Some(-sign);
            let is_in_round = matches!(to.atom, Term::Slot(to) if self.plan[to].scope == scope)
                && self.is_in_every_round(std::slice::from_ref(&to.atom), scope);
            let gain =
                reached.iter().filter(|(atom, _)| *atom == from.atom).map(|(_, gain)| gain + &sum.constant).max();
            if let Some(gain) = gain.filter(|_| is_step && is_in_round) {
                reached.push((to.atom.clone(), gain));
                origin.get_or_insert(*own);
            }
        }
        let step = reached.into_iter().filter(|(atom, _)| *atom == Term::Slot(slot)).map(|(_, gain)| gain).max()?;
        Some((step, origin?))
    }

    /// A slot that keeps rising, or falling, must leave room for the rounds to come.
    pub(super) fn add_chain(&mut self, slot: SlotId, side: Side, stated: &[Stated]) {
        let Some((step, origin)) = self.least_step(slot, side, stated).filter(|(step, _)| !step.is_negative()) else {
            return;
        };
        self.slots[slot.0].is_chained = true;
        let (scope, own) = (self.plan[slot].scope, Term::Slot(slot));
        let step = Term::Constant(if self.is_distinct(slot) { step.max(Number::ONE) } else { step });
        let (previous, needed) = (Term::Near { slot, scope, offset: -1 }, self.remaining(scope).times(step.clone()));
        let Some(end) = self.steady_bound(slot, side) else { return };
        let (moves, fits) = match side {
            Side::Upper => (previous.plus(step).at_most(own.clone()), own.plus(needed).at_most(end)),
            Side::Lower => (own.clone().plus(step).at_most(previous), end.plus(needed).at_most(own)),
        };
        self.conclude(&moves, Event::Read(slot), &[origin], Source::Derived);
        // Even where the range shows that there is room, the room is to be shared out, so this is not simplified.
        let facts = self.facts(&fits, &[origin], Source::Shared);
        self.pending[self.plan[slot].time].extend(facts);
    }

    /// A list that is convex or concave must be able to go on in a straight line.
    pub(super) fn add_curve(&mut self, slot: SlotId, side: Side, stated: &[Stated]) {
        let (scope, own, sign) = (self.plan[slot].scope, Term::Slot(slot), if side == Side::Lower { 1 } else { -1 });
        let [previous, before] = [-1, -2].map(|offset| Term::Near { slot, scope, offset });
        let bends = |stated: &&Stated| {
            let factors = [&own, &previous, &before].map(|atom| stated.sum.factor_of(atom));
            factors == [sign, -2 * sign, sign].map(Some)
                && stated.sum.multiples.len() == 3
                && !stated.sum.constant.is_negative()
        };
        let (Some(stated), Some(end)) = (stated.iter().find(bends), self.steady_bound(slot, side)) else { return };
        self.slots[slot.0].is_chained = true;
        let remaining = Term::binary(Binary::Max, self.remaining(scope), Term::ZERO);
        let last = own.clone().plus(remaining.times(own.minus(previous)));
        let fits = if side == Side::Lower { end.at_most(last) } else { last.at_most(end) };
        self.conclude(&fits, Event::Read(slot), &[stated.origin], Source::Shared);
    }
}
