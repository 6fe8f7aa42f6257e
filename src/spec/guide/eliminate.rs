//! The pass from the last event to the first, which solves facts for their slots and concludes what must hold before.

use super::facts::{Claim, Fact, Source};
use super::linear::{Split, split};
use super::{Analysis, Bound, Filter, Side, Stride};
use crate::mistake::Mistake;
use crate::plan::term::{Binary, Term};
use crate::plan::{Event, Kind, OriginId, ROOT, ScopeId, SlotId};
use judge_primitives::text::some_of;

const MOST_ORIGINS: usize = 5;
/// Only so many of a slot's bounds are set against each other.
const MOST_BOUNDS: usize = 48;

pub fn joined(first: &[OriginId], second: &[OriginId]) -> Vec<OriginId> {
    let others = second.iter().filter(|origin| !first.contains(origin));
    first.iter().chain(others).copied().take(MOST_ORIGINS).collect()
}

impl Analysis<'_> {
    pub(super) fn eliminate(&mut self) -> Result<(), Mistake> {
        for (time, &event) in self.plan.events.iter().enumerate().rev() {
            let facts = std::mem::take(&mut self.pending[time]);
            match event {
                Event::Round(ROOT) => {
                    if let Some(fact) = facts.iter().find(|fact| self.range_of(&fact.condition()).is_false()) {
                        return Err(self.contradiction(&fact.origins));
                    }
                }
                Event::Round(scope) => facts.iter().for_each(|fact| self.leave(scope, fact)),
                Event::Read(slot) => self.solve(slot, facts),
                Event::Close(scope) => facts.iter().for_each(|fact| self.spread_over_rounds(scope, fact)),
            }
        }
        Ok(())
    }

    fn contradiction(&self, origins: &[OriginId]) -> Mistake {
        let mut origins: Vec<_> = origins.iter().map(|&origin| &self.plan[origin]).collect();
        // What was added last is the likeliest to be wrong.
        origins.sort_by_key(|origin| origin.line.wrapping_sub(1));
        origins.dedup();
        let last = origins.pop().unwrap_or(&self.plan[self.plan[ROOT].origin]);
        let others: Vec<String> = origins.iter().map(|origin| format!("`{}`", origin.quoted())).collect();
        let with = if others.is_empty() {
            String::new()
        } else {
            format!(" together with {}", some_of(&others, MOST_ORIGINS))
        };
        Mistake::of(last, format!("no input can meet `{}`{with}", last.quoted()), "correct or loosen a bound")
    }

    fn as_bound(&self, fact: &Fact, unknown: &Term) -> Option<Bound> {
        let Claim::Negative { sum, is_strict } = &fact.claim else { return None };
        let Split { factor, rest } = split(&sum.term(), unknown)?;
        let sign = self.range_of(&factor);
        let negated = |term: Term| Term::ZERO.minus(term);
        let (side, divisor, limit) = if sign.is_never_negative() {
            (Side::Upper, factor, negated(rest))
        } else if sign.is_never_positive() {
            (Side::Lower, negated(factor), rest)
        } else {
            return None;
        };
        Some(Bound {
            side,
            limit: self.linear(&limit).term(),
            divisor: self.linear(&divisor).term(),
            is_strict: *is_strict,
            guards: fact.guards.clone(),
            is_shared: fact.source == Source::Shared,
            origins: fact.origins.clone(),
        })
    }

    /// Reads `(x + a) % m = r`.
    fn as_stride(&self, fact: &Fact, unknown: &Term) -> Option<Stride> {
        let Claim::Other(whole @ Term::Binary(Binary::Equal, left, remainder)) = &fact.claim else { return None };
        let Term::Binary(Binary::Remainder, dividend, step) = &**left else { return None };
        let Split { factor, rest } = split(dividend, unknown)?;
        let is_solvable = factor.constant().is_some_and(|factor| factor.bits() == 1) && self.is_integer(whole);
        let anchor = Term::clone(remainder).minus(rest).times(factor);
        (is_solvable && !step.mentions(unknown) && !remainder.mentions(unknown)).then(|| Stride {
            anchor,
            step: Term::clone(step),
            guards: fact.guards.clone(),
        })
    }

    fn solve(&mut self, slot: SlotId, facts: Vec<Fact>) {
        if matches!(self.plan[slot].kind, Kind::Word(_)) {
            return;
        }
        let (unknown, event) = (Term::Slot(slot), Event::Read(slot));
        let (mut bounds, mut strides, mut filters) = (Vec::new(), Vec::new(), Vec::new());
        for fact in facts {
            let is_guarded_by_it = fact.guards.iter().any(|guard| guard.mentions(&unknown));
            if let Some(bound) = self.as_bound(&fact, &unknown).filter(|_| !is_guarded_by_it) {
                bounds.push(bound);
                continue;
            }
            strides.extend(self.as_stride(&fact, &unknown).filter(|_| !is_guarded_by_it));
            self.leave_room_to_differ(&fact, event);
            let condition = fact.condition();
            let can_narrow = is_guarded_by_it || matches!(fact.claim, Claim::Negative { .. });
            if can_narrow {
                let anywhere = Term::Within(slot, Box::new(self.slots[slot.0].range.clone()));
                self.conclude(&condition.substitute(&unknown, &anywhere), event, &fact.origins, Source::Derived);
            }
            filters.push(Filter {
                condition,
                is_checked: fact.source == Source::Stated,
                can_narrow,
                origins: fact.origins,
            });
        }
        let with_ends: Vec<Bound> = bounds.iter().take(MOST_BOUNDS).cloned().chain(self.ends_as_bounds(slot)).collect();
        for lower in with_ends.iter().filter(|bound| bound.side == Side::Lower) {
            for upper in with_ends.iter().filter(|bound| bound.side == Side::Upper) {
                self.leave_room(lower, upper, event);
            }
        }
        let limits = &mut self.slots[slot.0];
        (limits.bounds, limits.strides, limits.filters) = (bounds, strides, filters);
    }

    fn ends_as_bounds(&self, slot: SlotId) -> Vec<Bound> {
        let limits = &self.slots[slot.0];
        let ends = [(Side::Lower, &limits.range.low), (Side::Upper, &limits.range.high)]
            .into_iter()
            .zip([&limits.low_causes, &limits.high_causes]);
        let bounds = ends.filter_map(|((side, end), origins)| {
            let limit = Term::Constant(end.number()?.clone());
            let origins = origins.clone();
            Some(Bound {
                side,
                limit,
                divisor: Term::ONE,
                is_strict: false,
                guards: Vec::new(),
                is_shared: false,
                origins,
            })
        });
        bounds.collect()
    }

    /// Concludes that a lower bound is not above an upper one.
    fn leave_room(&mut self, lower: &Bound, upper: &Bound, from: Event) {
        // Where a divisor is 0 the slot drops out, and what is left need not be strict.
        let is_plain = |bound: &Bound| bound.divisor.constant().is_some_and(|divisor| divisor.is_positive());
        let is_strict = (lower.is_strict || upper.is_strict) && is_plain(lower) && is_plain(upper);
        let (low, high) =
            (lower.limit.clone().times(upper.divisor.clone()), upper.limit.clone().times(lower.divisor.clone()));
        let claim = Term::binary(if is_strict { Binary::Less } else { Binary::AtMost }, low, high);
        let condition = lower.guards.iter().chain(&upper.guards).fold(claim, |then, guard| guard.clone().implies(then));
        let source = if lower.is_shared || upper.is_shared { Source::Shared } else { Source::Derived };
        self.conclude(&condition, from, &joined(&upper.origins, &lower.origins), source);
    }

    /// Two slots with the same bounds can differ only if the bounds do.
    fn leave_room_to_differ(&mut self, fact: &Fact, from: Event) {
        let Claim::Other(Term::Binary(Binary::Unequal, left, right)) = &fact.claim else { return };
        let (&Term::Slot(one), &Term::Slot(other), []) = (&**left, &**right, &fact.guards[..]) else { return };
        let limits = |slot: SlotId, side: Side| -> Vec<Term> {
            let bounds = self.slots[slot.0].bounds.iter().cloned().chain(self.ends_as_bounds(slot));
            let plain =
                bounds.filter(|bound| bound.side == side && bound.guards.is_empty() && bound.divisor == Term::ONE);
            plain.map(|bound| bound.limit).collect()
        };
        let shared = |side: Side| {
            Vec::from_iter(limits(one, side).into_iter().filter(|limit| limits(other, side).contains(limit)))
        };
        let (lows, highs) = (shared(Side::Lower), shared(Side::Upper));
        for low in &lows {
            for high in &highs {
                self.conclude(
                    &Term::binary(Binary::Less, low.clone(), high.clone()),
                    from,
                    &fact.origins,
                    Source::Derived,
                );
            }
        }
    }

    /// A fact about a round before any of its slots says something about the time before the scope: it holds for
    /// the first round and for the last.
    fn leave(&mut self, scope: ScopeId, fact: &Fact) {
        let (plan, condition, position) = (self.plan, fact.condition(), Term::Position(scope));
        let parts = condition.parts();
        if let Some(&&Term::Near { slot, .. }) =
            parts.iter().find(|part| matches!(part, Term::Near { scope: own, .. } if *own == scope))
        {
            return self.move_to_twin(scope, plan[slot].scope, fact);
        }
        let first = condition.replace(&|part| match *part {
            Term::Earlier(total) if plan[total].scope == scope && plan[total].operator == Binary::Add => {
                Some(Term::ZERO)
            }
            _ => (*part == position).then_some(Term::ONE),
        });
        for round in [first, condition.substitute(&position, &plan[scope].count)] {
            if plan.is_steady(&round, scope) {
                self.conclude(&round, Event::Round(scope), &fact.origins, Source::Derived);
            }
        }
    }

    /// A fact about the elements of an earlier list that runs in parallel goes to that list.
    fn move_to_twin(&mut self, scope: ScopeId, twin: ScopeId, fact: &Fact) {
        let plan = self.plan;
        let moved = fact.condition().replace(&|part| match *part {
            Term::Near { slot, scope: own, offset: 0 } if own == scope && plan[slot].scope == twin => {
                Some(Term::Slot(slot))
            }
            Term::Position(own) if own == scope => Some(Term::Position(twin)),
            _ => None,
        });
        let event = plan.event_of(&moved);
        let always_follows = plan[scope].parent == plan[twin].parent && plan[scope].branch.is_none();
        if twin != scope && always_follows && plan.scope_at(event) == twin {
            self.conclude(&moved, event, &fact.origins, Source::Derived);
        }
    }
}
