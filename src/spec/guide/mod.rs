//! What a writer must know beforehand so that it does not run into a dead end.
//!
//! The plan checks `l < r <= n` when `r` is read, but whoever chooses `l` must already leave room for `r`. So the
//! constraints are turned into *facts*, and the events are gone through from the last to the first. At each slot,
//! every lower bound is set against every upper one, which gives facts about earlier slots only (Fourier–Motzkin
//! elimination). Sums, sorted lists and graphs add facts of their own, such as that each round must leave enough of
//! a sum for the rounds to come. Then a pass from first to last finds each slot's overall range, and with those
//! ranges the next pass can conclude more.
//!
//! Every fact follows from the constraints, so no legal input is ever ruled out. Not every dead end is foreseen.

mod chains;
mod choices;
mod eliminate;
mod facts;
mod letters;
mod linear;
mod proportion;
mod ranges;
mod roles;
mod sets;
mod structure;
mod totals;

use std::ops::Index;

pub use self::choices::Choices;
use self::facts::Fact;
pub use self::linear::Linear;
use self::proportion::Proportions;
pub use self::roles::{Counts, Role};
pub use self::structure::{Order, Pair};
use super::interval::{End, Interval};
use super::mistake::Mistake;
use super::plan::term::Term;
use super::plan::{Kind, OriginId, Plan, SlotId};

const PASSES: usize = 4;

pub struct Guide {
    slots: Vec<Limits>,
    /// The pairs of slots that are edges or must be distinct together.
    pub pairs: Vec<Pair>,
}

/// What limits one slot.
#[derive(Clone)]
pub struct Limits {
    /// It never lies outside this.
    pub range: Interval,
    pub bounds: Vec<Bound>,
    proportions: Proportions,
    strides: Vec<Stride>,
    sets: Vec<sets::Set>,
    /// Conditions that cannot be solved for it.
    filters: Vec<Filter>,
    /// The constraints that the two ends of `range` come from.
    low_causes: Vec<OriginId>,
    high_causes: Vec<OriginId>,
    pub role: Role,
    /// Its least and greatest value, as known before its scope.
    pub span: Option<[Term; 2]>,
    /// Whether each round's value is tied to the one before.
    pub is_chained: bool,
    /// Whether it is an integer that may be anything in a range which is the same in all its rounds.
    pub is_plain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

/// Where the guards hold, the slot times `divisor` is at least, or at most, `limit`.
#[derive(Clone)]
pub struct Bound {
    pub side: Side,
    pub limit: Term,
    /// Never negative.
    divisor: Term,
    is_strict: bool,
    guards: Vec<Term>,
    /// Whether the room that it leaves has to last for the rounds to come too.
    pub is_shared: bool,
    origins: Vec<OriginId>,
}

/// The slot leaves the same remainder as `anchor` when divided by `step`.
#[derive(Clone)]
struct Stride {
    anchor: Term,
    step: Term,
    guards: Vec<Term>,
}

#[derive(Clone)]
struct Filter {
    condition: Term,
    /// Whether the plan makes this check anyway.
    is_checked: bool,
    /// Whether interval arithmetic is likely to cut values off the ends of a range by it.
    can_narrow: bool,
    origins: Vec<OriginId>,
}

impl Index<SlotId> for Guide {
    type Output = Limits;

    fn index(&self, slot: SlotId) -> &Limits {
        &self.slots[slot.0]
    }
}

/// A guide in the making. Its methods are spread over this folder's files.
struct Analysis<'a> {
    plan: &'a Plan,
    slots: Vec<Limits>,
    /// For each event, the facts that are decided there and have not been gone through yet.
    pending: Vec<Vec<Fact>>,
    pairs: Vec<Pair>,
}

impl Guide {
    /// Fails if the constraints are seen not to have a solution.
    pub fn new(plan: &Plan) -> Result<Self, Mistake> {
        Self::within(plan, vec![Interval::ALL; plan.slots.len()])
    }

    /// For the inputs in which each slot also keeps to a range of its own.
    pub fn within(plan: &Plan, ranges: Vec<Interval>) -> Result<Self, Mistake> {
        let limits = |range| Limits {
            range,
            bounds: Vec::new(),
            proportions: Proportions::default(),
            strides: Vec::new(),
            sets: Vec::new(),
            filters: Vec::new(),
            low_causes: Vec::new(),
            high_causes: Vec::new(),
            role: Role::Value,
            span: None,
            is_chained: false,
            is_plain: false,
        };
        let slots = ranges.into_iter().map(limits).collect();
        let mut analysis = Analysis { plan, slots, pending: Vec::new(), pairs: Vec::new() };
        for _ in 0..PASSES {
            analysis.pending = vec![Vec::new(); plan.events.len()];
            analysis.add_stated_facts();
            analysis.add_impossible_slots();
            analysis.add_structure();
            analysis.eliminate()?;
            analysis.narrow_ranges();
            analysis.note_proportions();
        }
        analysis.assign_roles();
        for slot in plan.slot_ids() {
            let ends = analysis.steady_bound(slot, Side::Lower).zip(analysis.steady_bound(slot, Side::Upper));
            let limits = &mut analysis.slots[slot.0];
            limits.span = ends.map(|(low, high)| [low, high]);
            let is_steady = |bound: &Bound| {
                let mut terms = bound.guards.iter().chain([&bound.limit, &bound.divisor]);
                !bound.is_shared && terms.all(|term| plan.is_steady(term, plan[slot].scope))
            };
            limits.sets = sets::sets_of(plan, slot);
            limits.is_plain = matches!(plan[slot].kind, Kind::Integer | Kind::Length | Kind::Choice)
                && limits.bounds.iter().all(is_steady)
                && limits.strides.is_empty()
                && limits.sets.is_empty()
                && limits.filters.iter().all(|filter| !filter.can_narrow);
        }
        Ok(Self { slots: analysis.slots, pairs: analysis.pairs })
    }

    /// Finds a token that cannot be chosen because nothing bounds it. A size, if there is one, bounds the counts.
    pub fn require_bounds(&self, plan: &Plan, has_size: bool) -> Result<(), Mistake> {
        require_patterns(plan)?;
        for slot in plan.slot_ids() {
            if !matches!(plan[slot].kind, Kind::Integer | Kind::Real { .. } | Kind::Length) {
                continue;
            }
            let limits = &self[slot];
            let is_bounded = |side: Side, end: &End| {
                let is_firm = |bound: &Bound| {
                    bound.side == side && !bound.limit.any(|part| matches!(part, Term::Near { offset: ..0, .. }))
                };
                end.number().is_some() || limits.bounds.iter().any(is_firm)
            };
            if !is_bounded(Side::Lower, &limits.range.low) {
                return Err(unbounded(plan, slot, Side::Lower));
            }
            if !(is_bounded(Side::Upper, &limits.range.high) || (has_size && limits.role.is_count())) {
                return Err(unbounded(plan, slot, Side::Upper));
            }
        }
        Ok(())
    }

    /// A constraint to name when a slot is left with no value.
    pub fn blame(&self, plan: &Plan, slot: SlotId) -> OriginId {
        let limits = &self[slot];
        let origins =
            limits.filters.iter().map(|filter| &filter.origins).chain(limits.bounds.iter().map(|bound| &bound.origins));
        origins.chain([&limits.low_causes, &limits.high_causes]).flatten().next().copied().unwrap_or(plan[slot].origin)
    }
}

/// Finds a word that cannot be made because nothing says what it looks like.
pub fn require_patterns(plan: &Plan) -> Result<(), Mistake> {
    match plan.slots.iter().find(|slot| matches!(&slot.kind, Kind::Word(word) if word.pattern.is_none())) {
        None => Ok(()),
        Some(slot) => {
            let (name, fix) = (&slot.name, format!("add one such as `{} ~ [a-z]{{1,100}}`", slot.name));
            let problem = format!("the word `{name}` has no pattern that is known when it is written");
            Err(Mistake::about(&plan[slot.origin], name, problem, fix))
        }
    }
}

pub fn unbounded(plan: &Plan, slot: SlotId, side: Side) -> Mistake {
    let name = &plan[slot].name;
    let (which, example) = match side {
        Side::Lower => ("lower", format!("1 <= {name}")),
        Side::Upper => ("upper", format!("{name} <= 1000")),
    };
    let problem = format!("`{name}` has no {which} bound, so it cannot be chosen");
    Mistake::about(
        &plan[plan[slot].origin],
        name.trim_matches('|'),
        problem,
        format!("add a constraint such as `{example}`"),
    )
}
