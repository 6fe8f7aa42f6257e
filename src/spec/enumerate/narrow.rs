//! What a size leaves of each slot in an enumeration, and how to say so.

use super::WHOLE;
use crate::guide::{Choices, Guide};
use crate::interval::{End, Interval};
use crate::number::Number;
use crate::pattern::Pattern;
use crate::plan::{Kind, Plan, SlotId};
use crate::state::State;

/// Choices in the order of their distance from zero, with the positive one of two first.
#[derive(Clone)]
pub struct Outwards {
    first: Number,
    step: Number,
    /// How many there are on each side of the first. An endless side has `usize::MAX`.
    above: usize,
    below: usize,
}

impl Outwards {
    pub fn new(choices: &Choices) -> Self {
        let (first, step) = (choices.nearest(choices.round_up(Number::ZERO)), choices.step.clone());
        let steps_to = |end: &End| {
            end.number()
                .and_then(|end| (end - &first).abs().floor_over(&step))
                .map_or(usize::MAX, |steps| steps.as_count())
        };
        Self { above: steps_to(&choices.range.high), below: steps_to(&choices.range.low), first, step }
    }

    pub fn count(&self) -> usize {
        self.above.saturating_add(self.below).saturating_add(1)
    }

    /// The range that the first `count` of them take up.
    fn span_of_first(&self, count: usize) -> Interval {
        let others = count.min(self.count()) - 1;
        let above_if_even = if self.first.is_zero() { others.div_ceil(2) } else { others / 2 };
        let above = above_if_even.max(others.saturating_sub(self.below)).min(self.above);
        let distance = |steps: usize| &self.step * &steps.into();
        Interval::new(&self.first - &distance(others - above), &self.first + &distance(above))
    }

    pub fn nth(&self, index: usize) -> Number {
        let both_sides = self.above.min(self.below);
        let (steps, is_above) = if index <= both_sides.saturating_mul(2) {
            // If zero is not a choice, the first below it comes next.
            (index.div_ceil(2), (index % 2 == 1) == self.first.is_zero())
        } else {
            (index - both_sides, self.above > self.below)
        };
        let distance = &self.step * &steps.into();
        if is_above { &self.first + &distance } else { &self.first - &distance }
    }
}

/// The values that a size leaves a slot in every input, in the units of its choices.
pub fn window(guide: &Guide, state: &State, slot: SlotId, size: u64) -> Interval {
    let Some(overall) = guide.overall_choices(state, slot).aligned() else { return Interval::ALL };
    let role = guide[slot].role;
    match state.plan[slot].kind {
        _ if size == WHOLE => Interval::ALL,
        _ if role.is_count() && overall.range.low != End::Below => {
            Interval { low: End::Below, high: End::At(overall.nearest(role.cap(size))) }
        }
        Kind::Choice | Kind::Length | Kind::Letter(_) | Kind::Occurrences(_) => Interval::ALL,
        _ if let Some(mut members) = guide.fixed_members(state, slot, &overall) => {
            members.sort_by_key(|member| (member.abs(), member.is_negative()));
            let kept = members.into_iter().take(size as usize).map(Interval::point);
            kept.reduce(|all, own| all.hull(&own)).unwrap_or(Interval::ALL)
        }
        _ => Outwards::new(&overall).span_of_first(size as usize),
    }
}

fn words_for(plan: &Plan, guide: &Guide, slot: SlotId, size: u64) -> String {
    let name = &plan[slot].name;
    match &plan[slot].kind {
        Kind::Real { .. } => format!("{name} among the {size} values nearest zero"),
        Kind::Word(word) => match &word.pattern {
            Some(pattern @ Pattern::Repeat { piece, .. }) if matches!(**piece, Pattern::Letter(_)) => {
                format!("{name} made of {}", pattern.with_first_letters(size as usize, word.named).alphabet())
            }
            _ if word.named.is_empty() => format!("each letter of {name} among its first {size}"),
            _ => format!("each letter of {name} among its first {size} and {}", word.named),
        },
        _ => {
            let (kept, whole) = (window(guide, &State::new(plan), slot, size), &guide[slot].range);
            let low = kept.low.number().filter(|_| kept.low > whole.low);
            match (low, kept.high.number().filter(|_| kept.high < whole.high)) {
                (Some(low), Some(high)) if low == high => format!("{name} = {low}"),
                (Some(low), Some(high)) => format!("{low} ≤ {name} ≤ {high}"),
                (Some(low), None) => format!("{name} ≥ {low}"),
                (None, Some(high)) => format!("{name} ≤ {high}"),
                (None, None) => format!("any {name}"),
            }
        }
    }
}

/// As in "n ≤ 5 and a ≤ 3", for the slots that the size made a difference to.
pub fn covered(plan: &Plan, guide: &Guide, is_narrowed: &[bool], size: u64) -> String {
    let mut limits: Vec<String> = Vec::new();
    for slot in plan.slot_ids().filter(|slot| is_narrowed[slot.0]) {
        let words = words_for(plan, guide, slot, size);
        if !limits.contains(&words) {
            limits.push(words);
        }
    }
    match limits.pop() {
        Some(last) if !limits.is_empty() => format!("{} and {last}", limits.join(", ")),
        only => only.unwrap_or_default(),
    }
}
