//! The upper bounds that hold a count in proportion to something else, as `k <= n` does, or the pairs of a graph's
//! points. To reach one makes an input special, and not just large.

use super::{Analysis, Bound, Filter, Side};
use crate::interval::Interval;
use crate::model::GraphProperty;
use crate::number::Number;
use crate::plan::term::{Binary, Term};
use crate::plan::{OriginId, SlotId};

#[derive(Clone, Default)]
pub struct Proportions {
    pub bounds: Vec<Bound>,
    /// Those that cannot be solved for the slot. Any that ties it to another value is taken for a proportion.
    pub conditions: Vec<Term>,
}

impl Analysis<'_> {
    /// Whether a bound is higher when one of the values in it is, or when all are.
    fn grows(&self, bound: &Bound) -> bool {
        let quotient = Term::binary(Binary::Divide, bound.limit.clone(), bound.divisor.clone());
        let with_raised = |is_raised: &dyn Fn(&Term) -> bool| {
            Interval::of(&quotient, &|leaf| {
                let low = self.range_of(leaf).low.number().cloned().unwrap_or(Number::ONE).max(Number::ONE);
                Interval::point(if is_raised(leaf) { &low * &Number::Small(4) } else { low })
            })
        };
        let plain = with_raised(&|_| false);
        let singly = quotient.parts().into_iter().map(|part| with_raised(&|leaf| leaf == part));
        singly.chain([with_raised(&|_| true)]).any(|raised| raised.low > plain.high)
    }

    /// Whether a limit with these origins says that a count of edges cannot pass the number of pairs of points.
    fn counts_pairs(&self, slot: SlotId, origins: &[OriginId]) -> bool {
        self.plan.collections.iter().any(|collection| {
            let has_no_repeats = matches!(collection.graph, None | Some(GraphProperty::Simple));
            let has_pairs = collection.members.iter().all(|member| member.len() == 2);
            let is_counted = self.plan[collection.scope].count.mentions(&Term::Slot(slot));
            has_no_repeats && has_pairs && is_counted && origins.contains(&collection.origin)
        })
    }

    /// Called after each pass, since a later one drops what a slot's range has come to imply.
    pub(super) fn note_proportions(&mut self) {
        for slot in self.plan.slot_ids() {
            let mut known = std::mem::take(&mut self.slots[slot.0].proportions);
            let limits = &self.slots[slot.0];
            for bound in limits.bounds.iter().filter(|bound| bound.side == Side::Upper && !bound.is_shared) {
                let is_new = !known.bounds.iter().any(|own| own.limit == bound.limit && own.divisor == bound.divisor);
                if is_new && (self.counts_pairs(slot, &bound.origins) || self.grows(bound)) {
                    known.bounds.push(bound.clone());
                }
            }
            for Filter { condition, origins, .. } in limits.filters.iter().filter(|filter| filter.can_narrow) {
                let is_tied = condition.any(|part| matches!(*part, Term::Slot(other) if other != slot));
                if !known.conditions.contains(condition) && (is_tied || self.counts_pairs(slot, origins)) {
                    known.conditions.push(condition.clone());
                }
            }
            self.slots[slot.0].proportions = known;
        }
    }
}
