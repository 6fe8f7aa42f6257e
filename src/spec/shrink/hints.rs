//! What the constraints tell a shrinker about each slot: what it refers to, and how low it goes.

use crate::guide::{Guide, Role, Side};
use crate::number::Number;
use crate::plan::term::{Binary, Term};
use crate::plan::{Kind, Plan, Slot, SlotId};

#[derive(Clone, Default)]
pub struct Hint {
    pub reference: Option<Reference>,
    /// The values nearest zero that it may be able to take, the nearest first.
    pub floors: Vec<Number>,
    /// For a word, the term of other values that its length must equal.
    pub length: Option<Term>,
}

/// A value that names one of the things which another slot counts, as a point or an index does.
#[derive(Clone, Copy)]
pub struct Reference {
    pub count: SlotId,
    /// The number of the first thing.
    pub base: i128,
}

/// The one slot that a term is, give or take a constant.
pub fn slot_and_offset(term: &Term) -> Option<(SlotId, i128)> {
    match term {
        Term::Slot(slot) => Some((*slot, 0)),
        Term::Binary(Binary::Add, left, right) => Some((slot_and_offset(left)?.0, right.constant()?.small()?)),
        _ => None,
    }
}

fn reference(plan: &Plan, guide: &Guide, slot: SlotId) -> Option<Reference> {
    let limits = &guide[slot];
    let counted_by = |part: &Term| match *part {
        Term::Slot(count) if guide[count].role != Role::Value && plan[count].time < plan[slot].time => Some(count),
        Term::Position(scope) => slot_and_offset(&plan[scope].count).map(|(count, _)| count),
        _ => None,
    };
    let uppers = limits.bounds.iter().filter(|bound| bound.side == Side::Upper && !bound.is_shared);
    let count = uppers.flat_map(|bound| bound.limit.parts()).find_map(counted_by)?;
    let pair = guide.pairs.iter().find(|pair| pair.slots.contains(&slot));
    let first_point = pair.and_then(|pair| pair.span.as_ref()?[0].constant());
    let base = first_point.or(limits.range.low.number())?.small()?;
    let is_index = matches!(plan[slot].kind, Kind::Integer) && !limits.role.is_count() && (0..=2).contains(&base);
    is_index.then_some(Reference { count, base: base.min(1) })
}

fn length(plan: &Plan, guide: &Guide, slot: SlotId) -> Option<Term> {
    let Kind::Word(word) = &plan[slot].kind else { return None };
    let limits =
        |side| guide[word.length].bounds.iter().filter(move |bound| bound.side == side).map(|bound| &bound.limit);
    let mut varying = limits(Side::Lower).filter(|least| least.any(|part| matches!(part, Term::Slot(_))));
    varying.find(|&least| limits(Side::Upper).any(|most| most == least)).cloned()
}

pub fn hints(plan: &Plan, guide: &Guide) -> Vec<Hint> {
    let hint = |slot: SlotId| {
        let range = &guide[slot].range;
        let above_zero = range.low.number().filter(|low| low.is_positive());
        let floor =
            above_zero.or(range.high.number().filter(|high| high.is_negative())).cloned().unwrap_or(Number::ZERO);
        Hint { reference: reference(plan, guide, slot), floors: vec![floor], length: length(plan, guide, slot) }
    };
    plan.slot_ids().map(hint).collect()
}

/// Adds to the hints of a relaxed spec what the spec that it was made from knows.
pub fn inherit(own: &mut [Hint], plan: &Plan, strict_plan: &Plan, strict: &[Hint]) {
    let is_same = |slot: SlotId, original: SlotId| {
        let (slot, original) = (&plan[slot], &strict_plan[original]);
        let alternative = |slot: &Slot| slot.branch.map(|branch| branch.index);
        slot.name == original.name && slot.scope == original.scope && alternative(slot) == alternative(original)
    };
    let twin = |original: SlotId| plan.slot_ids().find(|&slot| is_same(slot, original));
    for (original, known) in strict_plan.slot_ids().zip(strict) {
        let Some(slot) = twin(original) else { continue };
        let hint = &mut own[slot.0];
        hint.reference =
            known.reference.and_then(|reference| Some(Reference { count: twin(reference.count)?, ..reference }));
        hint.floors.extend([Number::ONE].into_iter().chain(known.floors.iter().cloned()));
        hint.floors.sort_by_key(Number::abs);
        hint.floors.dedup();
    }
}
