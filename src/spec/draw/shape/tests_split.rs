//! How the room of an input is split among its tests: a few of the largest, or as many as there may be.

use super::highest;
use crate::draw::NESTED_ITEMS;
use crate::guide::Guide;
use crate::plan::term::{Binary, Term};
use crate::plan::{Plan, ScopeId, SlotId, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tests {
    Few,
    Many,
    Between,
}

#[derive(Clone, Copy)]
pub struct Split {
    pub scope: ScopeId,
    /// How many tests of the largest size there is room for.
    few: u64,
    most: u64,
    /// Whether that room is the drawer's, and the spec would allow more.
    pub is_cut: bool,
}

/// The most that a term can be in one round, for the terms that bounded sums tend to have.
fn greatest(guide: &Guide, term: &Term) -> Option<u64> {
    match term {
        Term::Constant(number) => Some(number.as_count() as u64),
        Term::Slot(slot) => Some(highest(guide, *slot)),
        Term::Binary(operator, left, right) => {
            let (left, right) = (greatest(guide, left)?, greatest(guide, right)?);
            match operator {
                Binary::Add => Some(left.saturating_add(right)),
                Binary::Multiply => Some(left.saturating_mul(right)),
                Binary::Power => Some(left.saturating_pow(right.try_into().ok()?)),
                _ => None,
            }
        }
        _ => None,
    }
}

/// How many of the largest rounds the scope's bounded sums have room for, if it has such a sum.
fn room_in_sums(plan: &Plan, guide: &Guide, scope: ScopeId) -> Option<u64> {
    let rooms = plan[scope].closing_checks.iter().filter_map(|check| {
        let Test::Holds(Term::Binary(Binary::AtMost | Binary::Less, sum, bound)) = &check.test else { return None };
        let &Term::Total(total) = &**sum else { return None };
        let term = plan[total].terms.first().filter(|_| plan[total].operator == Binary::Add)?;
        let is_of_counts = term.any(|part| matches!(*part, Term::Slot(slot) if guide[slot].role.is_count()));
        is_of_counts.then_some(greatest(guide, bound)? / greatest(guide, term)?.max(1))
    });
    rooms.min()
}

impl Split {
    /// For the slot that counts the tests.
    pub fn of(plan: &Plan, guide: &Guide, slot: SlotId) -> Option<Self> {
        let scope = plan.scope_ids().find(|&scope| plan[scope].count.mentions(&Term::Slot(slot)))?;
        let most = highest(guide, slot).clamp(1, NESTED_ITEMS as u64);
        let largest = inner_counts(plan, guide, scope).map(|inner| highest(guide, inner)).max()?;
        let stated = room_in_sums(plan, guide, scope);
        let few = stated.unwrap_or(NESTED_ITEMS as u64 / largest.max(1)).clamp(1, most);
        Some(Self { scope, few, most, is_cut: stated.is_none() && few < most })
    }

    pub fn has_a_choice(self) -> bool {
        self.few < self.most
    }

    /// How many tests there are at full size.
    fn count(self, tests: Tests) -> u64 {
        match tests {
            Tests::Few => self.few,
            Tests::Many => self.most,
            Tests::Between => (self.few * self.most).isqrt(),
        }
    }

    /// The most tests, and the most for an inner count whose bound is `high`. Few tests shrink with the size, and many
    /// become fewer.
    pub fn ceilings(self, tests: Tests, size: u64, full_size: u64) -> (u64, impl Fn(u64) -> u64) {
        let count = self.count(tests);
        let scaled = (u128::from(count) * u128::from(size) / u128::from(full_size.max(size))) as u64;
        let inner =
            move |high: u64| if tests == Tests::Few { high } else { high.saturating_mul(self.few).div_ceil(count) };
        (if tests == Tests::Few { count } else { scaled.max(1) }, inner)
    }
}

pub fn inner_counts(plan: &Plan, guide: &Guide, scope: ScopeId) -> impl Iterator<Item = SlotId> {
    plan[scope].slots.iter().copied().filter(|&slot| guide[slot].role.is_count())
}
