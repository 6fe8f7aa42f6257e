//! Slots that must be one of a few values, as `a = 1 or a = 1000` says. No range would find those by luck.

use super::{Choices, Guide};
use crate::number::Number;
use crate::plan::term::{Binary, Term};
use crate::plan::{Plan, SlotId, Test};
use crate::state::State;

/// Where the guards hold, the slot is one of the members.
#[derive(Clone)]
pub struct Set {
    guards: Vec<Term>,
    members: Vec<Term>,
}

/// Nothing if the condition allows anything else.
fn members(condition: &Term, own: &Term) -> Option<Vec<Term>> {
    match condition {
        Term::Binary(Binary::Or, left, right) => Some([members(left, own)?, members(right, own)?].concat()),
        Term::Binary(Binary::Equal, left, right) => {
            let other = [(left, right), (right, left)].into_iter().find(|(one, _)| ***one == *own)?.1;
            (!other.mentions(own)).then(|| vec![Term::clone(other)])
        }
        _ => None,
    }
}

pub fn sets_of(plan: &Plan, slot: SlotId) -> Vec<Set> {
    let (own, mut sets) = (Term::Slot(slot), Vec::new());
    for check in &plan[slot].checks {
        let Test::Holds(whole) = &check.test else { continue };
        let (mut condition, mut guards) = (whole, Vec::new());
        while let Term::Binary(Binary::Implies, guard, then) = condition {
            guards.push(Term::clone(guard));
            condition = then;
        }
        let members =
            members(condition, &own).filter(|all| all.len() > 1 && !guards.iter().any(|guard| guard.mentions(&own)));
        sets.extend(members.map(|members| Set { guards, members }));
    }
    sets
}

impl Guide {
    /// Those of its choices that a slot's set has, in order. Nothing if no set applies, or a member has no value yet.
    #[inline]
    pub fn members(&self, state: &State, slot: SlotId, choices: &Choices) -> Option<Vec<Number>> {
        let set = self[slot].sets.iter().find(|set| super::choices::all_hold(&set.guards, state))?;
        let units = set.members.iter().map(|member| Some(choices.units(&state.number(member).ok()?)));
        let mut units: Vec<Number> = units.collect::<Option<_>>()?;
        units.retain(|own| choices.nearest(own.clone()) == *own);
        units.sort();
        units.dedup();
        Some(units)
    }

    /// The same, if the set is made of numbers and holds in every input.
    pub fn fixed_members(&self, state: &State, slot: SlotId, choices: &Choices) -> Option<Vec<Number>> {
        let is_fixed = |set: &Set| set.guards.is_empty() && set.members.iter().all(|own| own.constant().is_some());
        self.members(state, slot, choices).filter(|_| self[slot].sets.iter().all(is_fixed))
    }
}
