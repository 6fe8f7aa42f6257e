//! Which slots decide how large an input is.

use super::{Analysis, Side};
use crate::interval::End;
use crate::number::Number;
use crate::pattern::Pattern;
use crate::plan::term::{Binary, Term};
use crate::plan::{Kind, ROOT, SlotId};

/// A count that cannot pass this does not compete for room with the count of the rounds that hold it.
const SMALL_COUNT: i128 = 64;
const MOST_POINTS: i128 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    /// It counts nothing, but bounds values that are repeated, as `k` does in `a <= k`.
    Limit,
    Count(Counts),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    Items,
    /// Items, of which the more there are the less range is left to another count, as with `n * m <= 10^6`.
    Rivals,
    /// Rounds that have large counts of their own.
    Tests,
    /// The doublings of a count, as in `a[2^k]`.
    Doublings,
}

impl Role {
    pub fn is_count(self) -> bool {
        matches!(self, Self::Count(_))
    }

    /// The most that a size allows a slot in this role to be.
    pub fn cap(self, size: u64) -> Number {
        Number::Small(if self == Self::Count(Counts::Doublings) { size.max(1).ilog2().into() } else { size.into() })
    }
}

/// Whether a repeat in a pattern leaves open how often, other than by being optional.
fn varies(pattern: &Pattern<Term>) -> bool {
    match pattern {
        Pattern::Letter(_) => false,
        Pattern::Sequence(pieces) | Pattern::Choice(pieces) => pieces.iter().any(varies),
        Pattern::Repeat { piece, least, most } => {
            varies(piece) || most.as_ref().is_none_or(|most| most != least && *most != Term::ONE)
        }
    }
}

impl Analysis<'_> {
    /// The slots whose values go into a term.
    fn slots_in(&self, term: &Term) -> Vec<SlotId> {
        let mut slots = Vec::new();
        term.walk(&mut |part| match *part {
            Term::Slot(slot) | Term::Near { slot, .. } | Term::Element { slot, .. } => slots.push(slot),
            Term::Total(total) => slots.extend(self.plan[total].terms.iter().flat_map(|term| self.slots_in(term))),
            _ => {}
        });
        slots.retain(|&slot| matches!(self.plan[slot].kind, Kind::Integer | Kind::Rounds));
        slots
    }

    fn assign(&mut self, term: &Term, role: Role) {
        for slot in self.slots_in(term) {
            self.slots[slot.0].role = role;
        }
    }

    /// Whether an upper bound of another count falls as this slot rises, or a lower one rises and leaves it a choice.
    fn has_rival(&self, slot: SlotId) -> bool {
        let own = Term::Slot(slot);
        let others = self
            .plan
            .slot_ids()
            .filter(|&other| self.slots[other.0].role.is_count() && self.plan[other].scope == self.plan[slot].scope);
        others.map(|other| &self.slots[other.0].bounds).any(|bounds| {
            bounds.iter().any(|bound| {
                let factor = self.linear(&bound.limit).factor_of(&own).unwrap_or(0);
                let is_equation = || bounds.iter().any(|top| top.side == Side::Upper && top.limit == bound.limit);
                match bound.side {
                    Side::Upper => factor < 0 || bound.divisor.mentions(&own),
                    Side::Lower => factor > 0 && !is_equation(),
                }
            })
        })
    }

    /// Whether a slot bounds two values of one round, as it does the ends of edges or of ranges, and is small enough
    /// for a program to keep something for each.
    fn counts_points(&self, slot: SlotId) -> bool {
        let is_bounded_by_it = |other: &&SlotId| {
            self.steady_bound(**other, Side::Upper).is_some_and(|high| high.mentions(&Term::Slot(slot)))
        };
        let limits = &self.slots[slot.0];
        limits.role == Role::Limit
            && limits.range.high <= End::At(Number::Small(MOST_POINTS))
            && self.plan.scopes.iter().any(|scope| scope.slots.iter().filter(is_bounded_by_it).count() >= 2)
    }

    /// The values that a count must keep up with, as `n` in `|s| = n`. A size could not cap the count without them.
    fn values_under(&self, count: SlotId) -> Vec<SlotId> {
        let mut values = Vec::new();
        for bound in &self.slots[count.0].bounds {
            if bound.side == Side::Lower && bound.divisor == Term::ONE {
                let sum = self.linear(&bound.limit);
                let raises_it = |&slot: &SlotId| !sum.factor_of(&Term::Slot(slot)).is_some_and(i128::is_negative);
                values.extend(self.slots_in(&bound.limit).into_iter().filter(raises_it));
            }
        }
        let is_around = |slot: SlotId| self.plan.encloses(self.plan[slot].scope, self.plan[count].scope);
        values.retain(|&slot| !self.slots[slot.0].role.is_count() && is_around(slot));
        values
    }

    /// Each step overrules those before it.
    pub(super) fn assign_roles(&mut self) {
        let plan = self.plan;
        for slot in plan.slot_ids().filter(|&slot| plan[slot].scope != ROOT && matches!(plan[slot].kind, Kind::Integer))
        {
            if let Some(limit) = self.steady_bound(slot, Side::Upper) {
                self.assign(&limit, Role::Limit);
            }
        }
        let graphs = self.pairs.iter().filter(|pair| !pair.properties.is_empty());
        let mut points: Vec<Term> = graphs.filter_map(|pair| Some(pair.span.as_ref()?[1].clone())).collect();
        points.extend(plan.collections.iter().filter_map(|collection| collection.points.clone()));
        points.extend(plan.slot_ids().filter(|&slot| self.counts_points(slot)).map(Term::Slot));
        points.iter().for_each(|points| self.assign(points, Role::Count(Counts::Rivals)));
        let mut counts: Vec<&Term> = plan.scopes.iter().map(|scope| &scope.count).collect();
        for slot in &plan.slots {
            let Kind::Word(word) = &slot.kind else { continue };
            counts.extend(word.pattern.iter().flat_map(Pattern::counts));
            if word.pattern.as_ref().is_none_or(varies) {
                self.slots[word.length.0].role = Role::Count(Counts::Items);
            }
        }
        counts.iter().for_each(|count| self.assign(count, Role::Count(Counts::Items)));
        for count in Vec::from_iter(plan.slot_ids()).into_iter().rev() {
            if self.slots[count.0].role.is_count() {
                for slot in self.values_under(count) {
                    self.slots[slot.0].role = Role::Count(Counts::Items);
                }
            }
        }
        for slot in plan.slot_ids() {
            if self.slots[slot.0].role.is_count() && self.has_rival(slot) {
                self.slots[slot.0].role = Role::Count(Counts::Rivals);
            }
        }
        for scope in plan.scope_ids() {
            let is_large_count = |slot: &SlotId| {
                let limits = &self.slots[slot.0];
                limits.role.is_count() && limits.range.high > End::At(Number::Small(SMALL_COUNT))
            };
            if plan[scope].slots.iter().any(is_large_count) {
                self.assign(&plan[scope].count, Role::Count(Counts::Tests));
            }
        }
        let of_counts = self.slots.iter().filter(|limits| limits.role.is_count()).flat_map(|limits| &limits.bounds);
        let floors =
            Vec::from_iter(of_counts.filter(|bound| bound.side == Side::Lower).map(|bound| bound.limit.clone()));
        for part in counts.into_iter().chain(&floors).flat_map(Term::parts) {
            if let Term::Binary(Binary::Power, _, exponent) = part {
                self.assign(exponent, Role::Count(Counts::Doublings));
            }
        }
    }
}
