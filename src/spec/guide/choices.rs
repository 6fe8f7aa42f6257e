//! The values that a slot may take next, given what has been written.

use super::ranges::shaved;
use super::{Bound, Guide, Side, Stride};
use crate::interval::{End, Interval};
use crate::number::Number;
use crate::plan::term::Term;
use crate::plan::{Kind, OriginId, SlotId};
use crate::state::{State, Value};

/// Evenly spaced integers. For a real number they count its last decimal place.
#[derive(Clone, Debug)]
pub struct Choices {
    pub range: Interval,
    pub step: Number,
    /// Some integer that is in step with them.
    anchor: Number,
    /// How many of the integers make 1.
    scale: Number,
    /// The nearest of the bounds whose room has to last for the rounds to come. It may lie outside `range`.
    pub shared: Option<(Side, Number)>,
}

impl Choices {
    fn new(range: Interval, scale: Number) -> Self {
        Self { range, step: Number::ONE, anchor: Number::ZERO, scale, shared: None }
    }

    /// The greatest integer in step that is not above `units`.
    #[inline]
    pub fn round_down(&self, units: Number) -> Number {
        if self.step == Number::ONE {
            return units;
        }
        &units - &(&units - &self.anchor).remainder(&self.step).unwrap_or(Number::ZERO)
    }

    pub fn round_up(&self, units: Number) -> Number {
        self.round_down(&(&units + &self.step) - &Number::ONE)
    }

    /// The one nearest to `units`.
    pub fn nearest(&self, units: Number) -> Number {
        match (self.range.low.number(), self.range.high.number()) {
            (Some(low), _) if units <= *low => low.clone(),
            (_, Some(high)) if units >= *high => high.clone(),
            _ => self.round_down(units),
        }
    }

    pub fn value(&self, units: Number) -> Value {
        Value::Number(if self.scale == Number::ONE { units } else { units.over(&self.scale).unwrap_or(units) })
    }

    /// Rounded towards zero.
    pub fn units(&self, value: &Number) -> Number {
        let size = (&value.abs() * &self.scale).floor();
        if value.is_negative() { -&size } else { size }
    }

    fn follow(&mut self, anchor: Number, step: &Number) {
        if step.abs() > self.step {
            (self.anchor, self.step) = (anchor, step.abs());
        }
    }

    /// Moves the ends inwards until they are in step. Nothing if no value is left.
    pub fn aligned(mut self) -> Option<Self> {
        if self.step != Number::ONE {
            let low = self.range.low.map(|low| self.round_up(low.clone()));
            self.range = Interval { low, high: self.range.high.map(|high| self.round_down(high.clone())) };
        }
        (!self.range.is_empty()).then_some(self)
    }

    /// Nothing if no value meets the bound.
    #[inline]
    fn tighten(&mut self, bound: &Bound, state: &State) -> Option<()> {
        let (Ok(mut limit), Ok(divisor)) = (state.number(&bound.limit), state.number(&bound.divisor)) else {
            return Some(());
        };
        let is_upper = bound.side == Side::Upper;
        if divisor.is_zero() {
            let is_met = if limit.is_zero() { !bound.is_strict } else { limit.is_negative() != is_upper };
            return is_met.then_some(());
        }
        if divisor != Number::ONE || self.scale != Number::ONE || bound.is_strict || !limit.is_integer() {
            let scaled = &limit * &self.scale;
            let (floor, ceiling) = (scaled.floor_over(&divisor)?, -&(-&scaled).floor_over(&divisor)?);
            limit = match (is_upper, bound.is_strict) {
                (true, false) => floor,
                (true, true) => &ceiling - &Number::ONE,
                (false, false) => ceiling,
                (false, true) => &floor + &Number::ONE,
            };
        }
        if bound.is_shared {
            let is_nearer = match &self.shared {
                None => true,
                Some((Side::Lower, known)) => is_upper || limit > *known,
                Some((Side::Upper, known)) => is_upper && limit < *known,
            };
            if is_nearer {
                self.shared = Some((bound.side, limit.clone()));
            }
        }
        let limit = End::At(limit);
        if is_upper && limit < self.range.high {
            self.range.high = limit;
        } else if !is_upper && limit > self.range.low {
            self.range.low = limit;
        }
        Some(())
    }
}

pub fn all_hold(guards: &[Term], state: &State) -> bool {
    guards.iter().all(|guard| state.number(guard).is_ok_and(|truth| !truth.is_zero()))
}

impl Guide {
    /// The values that a slot can have in any input, with a real number's decimals as they are now.
    #[inline]
    pub fn overall_choices(&self, state: &State, slot: SlotId) -> Choices {
        let (limits, range) = (&self[slot], &self[slot].range);
        if let Kind::Real { decimals } = state.plan[slot].kind {
            let scale = Number::power_of_ten(state.count_in(decimals));
            let low = range.low.map(|low| (low * &scale).ceiling());
            return Choices::new(Interval { low, high: range.high.map(|high| (high * &scale).floor()) }, scale);
        }
        let mut choices = Choices::new(range.clone(), Number::ONE);
        for Stride { anchor, step, guards } in &limits.strides {
            if let (Some(anchor), Some(step), []) = (anchor.constant(), step.constant(), &guards[..]) {
                choices.follow(anchor.clone(), step);
            }
        }
        choices
    }

    /// The values that a slot may take now. Some may still fail a check. Nothing if there is none.
    #[inline]
    pub fn choices(&self, state: &State, slot: SlotId) -> Option<Choices> {
        let (limits, mut choices) = (&self[slot], self.overall_choices(state, slot));
        for bound in limits.bounds.iter().filter(|bound| all_hold(&bound.guards, state)) {
            choices.tighten(bound, state)?;
        }
        for stride in limits.strides.iter().filter(|stride| all_hold(&stride.guards, state)) {
            if let (Ok(anchor), Ok(step)) = (state.number(&stride.anchor), state.number(&stride.step)) {
                choices.follow(anchor, &step);
            }
        }
        for filter in limits.filters.iter().filter(|filter| filter.can_narrow) {
            if choices.range.is_empty() {
                return None;
            }
            let as_value = |end: &End| end.map(|units| units.over(&choices.scale).unwrap_or(Number::ZERO));
            let truth = |units: &Interval| {
                let values = Interval { low: as_value(&units.low), high: as_value(&units.high) };
                state.range(&filter.condition, Some((slot, &values)))
            };
            choices.range = shaved(&choices.range, truth)?;
        }
        choices.aligned()
    }

    /// Whether an integer slot could not be `beyond` for a bound that is in proportion to something else.
    pub fn is_past_proportion(&self, state: &State, slot: SlotId, beyond: Number) -> bool {
        let (proportions, beyond) = (&self[slot].proportions, Interval::point(beyond));
        let mut left = Choices::new(beyond.clone(), Number::ONE);
        for bound in proportions.bounds.iter().filter(|bound| all_hold(&bound.guards, state)) {
            left.tighten(bound, state);
        }
        let is_broken = |condition| state.range(condition, Some((slot, &beyond))).is_false();
        left.range.is_empty() || proportions.conditions.iter().any(is_broken)
    }

    /// Gives a slot a value from its choices, or names the constraint that is in the way.
    #[inline]
    pub fn try_value(&self, state: &mut State, slot: SlotId, value: Value) -> Result<(), OriginId> {
        state.set(slot, value).map_err(|check| check.origin)?;
        match self[slot].filters.iter().find(|filter| !filter.is_checked && !state.may_hold(&filter.condition)) {
            Some(filter) => Err(filter.origins.first().copied().unwrap_or(state.plan[slot].origin)),
            None => Ok(()),
        }
    }
}
