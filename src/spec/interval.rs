//! Interval arithmetic: what a term can be, given what its parts can be. The answer may be too wide, never too narrow.

use super::number::{MOST_BITS, Number};
use super::plan::term::{Binary, Term, Unary};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Below,
    At(Number),
    Above,
}

/// Both ends are included.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub low: End,
    pub high: End,
}

const ZERO: End = End::At(Number::ZERO);
const ONE: End = End::At(Number::ONE);

impl End {
    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::At(number) => Some(number),
            _ => None,
        }
    }

    /// An endless end stays as it is.
    pub fn map(&self, change: impl FnOnce(&Number) -> Number) -> Self {
        self.number().map_or_else(|| self.clone(), |number| Self::At(change(number)))
    }

    fn negated(&self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::At(number) => Self::At(-number),
            Self::Above => Self::Below,
        }
    }

    fn plus(&self, other: &Self) -> Self {
        self.number().map_or_else(|| self.clone(), |number| other.map(|other| number + other))
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::At(left), Self::At(right)) => Self::At(left * right),
            _ if *self == ZERO || *other == ZERO => ZERO,
            _ if (*self > ZERO) == (*other > ZERO) => Self::Above,
            _ => Self::Below,
        }
    }

    /// Both must be 0 or more. What is too large to compute is `Above`.
    fn power(&self, exponent: &Self) -> Self {
        match (self, exponent) {
            (Self::At(base), Self::At(exponent)) => {
                Binary::Power.apply(base, &exponent.floor()).map_or(Self::Above, Self::At)
            }
            _ if *exponent == ZERO => ONE,
            _ if *self <= ONE => self.clone(),
            _ => Self::Above,
        }
    }
}

impl Interval {
    pub const ALL: Self = Self { low: End::Below, high: End::Above };
    pub const FROM_ZERO: Self = Self { low: ZERO, high: End::Above };
    pub const FROM_ONE: Self = Self { low: ONE, high: End::Above };
    const EITHER_TRUTH: Self = Self { low: ZERO, high: ONE };

    pub fn new(low: Number, high: Number) -> Self {
        Self { low: End::At(low), high: End::At(high) }
    }

    pub fn point(number: Number) -> Self {
        Self::new(number.clone(), number)
    }

    /// Its one value, if it has just one.
    pub fn only(&self) -> Option<&Number> {
        self.low.number().filter(|_| self.low == self.high)
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn is_never_negative(&self) -> bool {
        self.low >= ZERO
    }

    pub fn is_never_positive(&self) -> bool {
        self.high <= ZERO
    }

    pub fn is_true(&self) -> bool {
        self.low > ZERO
    }

    pub fn is_false(&self) -> bool {
        self.is_never_positive()
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self { low: (&self.low).min(&other.low).clone(), high: (&self.high).max(&other.high).clone() }
    }

    pub fn meet(&self, other: &Self) -> Self {
        Self { low: (&self.low).max(&other.low).clone(), high: (&self.high).min(&other.high).clone() }
    }

    fn truth(surely: bool, possibly: bool) -> Self {
        Self::new(surely.into(), (surely || possibly).into())
    }

    fn negated(&self) -> Self {
        Self { low: self.high.negated(), high: self.low.negated() }
    }

    fn spanning(mut corners: [End; 4]) -> Self {
        corners.sort();
        let [low, _, _, high] = corners;
        Self { low, high }.tamed()
    }

    /// Widens an end that has grown too large to compute with.
    fn tamed(self) -> Self {
        let huge = || Number::power_of_two(MOST_BITS);
        let is_huge = |end: &End| end.number().is_some_and(|number| number.bits() > MOST_BITS && number.abs() > huge());
        let low = match self.low {
            low if low != End::Above && !is_huge(&low) => low,
            low if low > ZERO => End::At(huge()),
            _ => End::Below,
        };
        let high = match self.high {
            high if !is_huge(&high) => high,
            high if high < ZERO => End::At(-&huge()),
            _ => End::Above,
        };
        Self { low, high }
    }

    pub fn times(&self, other: &Self) -> Self {
        let (low, high) = (&self.low, &self.high);
        Self::spanning([low.times(&other.low), low.times(&other.high), high.times(&other.low), high.times(&other.high)])
    }

    fn abs(&self) -> Self {
        self.hull(&self.negated())
            .meet(&Self { low: self.low.clone().max(self.high.negated()).max(ZERO), high: End::Above })
    }

    fn over(&self, divisor: &Self) -> Self {
        if divisor.low <= ZERO && divisor.high >= ZERO {
            return Self::ALL;
        }
        let inverse = |end: &End| end.number().and_then(|number| Number::ONE.over(number)).map_or(ZERO, End::At);
        self.times(&Self { low: inverse(&divisor.high), high: inverse(&divisor.low) })
    }

    fn power(&self, exponent: &Self) -> Self {
        let (base, exponent) = (self.abs(), exponent.meet(&Self::FROM_ZERO));
        if exponent.is_empty() {
            return Self::ALL;
        }
        let (low, high) = (&exponent.low, &exponent.high);
        let mut size =
            Self::spanning([base.low.power(low), base.low.power(high), base.high.power(low), base.high.power(high)]);
        if base.low < ONE && exponent.only().is_none() {
            size.low = ZERO;
        }
        let is_even = exponent.only().and_then(Number::small).is_some_and(|exponent| exponent % 2 == 0);
        if self.is_never_negative() || is_even { size } else { size.hull(&size.negated()) }
    }

    fn unary(&self, operator: Unary) -> Self {
        if let Some(Ok(value)) = self.only().map(|only| operator.apply(only)) {
            return Self::point(value);
        }
        let root = |end: &End| end.max(&ZERO).map(|number| number.root().unwrap_or(Number::ZERO));
        match operator {
            Unary::Abs => self.abs(),
            Unary::Root => Self { low: root(&self.low), high: root(&self.high) },
            Unary::Prime => Self::truth(false, self.high > ONE),
        }
    }

    fn binary(&self, operator: Binary, other: &Self) -> Self {
        if let (Some(left), Some(right)) = (self.only(), other.only())
            && let Ok(value) = operator.apply(left, right)
        {
            return Self::point(value);
        }
        let overlaps = !self.meet(other).is_empty();
        match operator {
            Binary::Add => Self { low: self.low.plus(&other.low), high: self.high.plus(&other.high) },
            Binary::Subtract => self.binary(Binary::Add, &other.negated()),
            Binary::Multiply => self.times(other),
            Binary::Divide => self.over(other),
            Binary::FloorDivide => {
                let exact = self.over(other);
                Self { low: exact.low.map(Number::floor), high: exact.high.map(Number::floor) }
            }
            Binary::Remainder => other.hull(&Self::point(Number::ZERO)),
            Binary::Power => self.power(other),
            Binary::Min => Self { low: self.hull(other).low, high: self.meet(other).high },
            Binary::Max => Self { low: self.meet(other).low, high: self.hull(other).high },
            Binary::Gcd => Self { low: ZERO, high: self.abs().hull(&other.abs()).high },
            Binary::Less => Self::truth(self.high < other.low, self.low < other.high),
            Binary::AtMost => Self::truth(self.high <= other.low, self.low <= other.high),
            Binary::Equal => Self::truth(false, overlaps),
            Binary::Unequal => Self::truth(!overlaps, true),
            Binary::And => Self::truth(self.is_true() && other.is_true(), !self.is_false() && !other.is_false()),
            Binary::Or => Self::truth(self.is_true() || other.is_true(), !self.is_false() || !other.is_false()),
            Binary::Implies => Self::truth(self.is_false() || other.is_true(), !self.is_true() || !other.is_false()),
        }
    }

    /// What `term` can be. `leaf` answers for the parts that come from the input.
    pub fn of(term: &Term, leaf: &impl Fn(&Term) -> Self) -> Self {
        match term {
            Term::Constant(number) => Self::point(number.clone()),
            Term::Within(_, range) => Self::clone(range),
            Term::Unary(operator, inner) => Self::of(inner, leaf).unary(*operator),
            Term::Binary(Binary::Multiply, left, right) if left == right => {
                let size = Self::of(left, leaf).abs();
                size.times(&size)
            }
            Term::Binary(Binary::Equal, left, right) | Term::Words(Binary::Equal, left, right) if left == right => {
                Self::point(Number::ONE)
            }
            Term::Binary(operator, left, right) => Self::of(left, leaf).binary(*operator, &Self::of(right, leaf)),
            Term::Words(..) | Term::Matches(..) => leaf(term).meet(&Self::EITHER_TRUTH),
            _ => leaf(term),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(500))]

        #[test]
        fn every_exact_result_lies_in_the_interval(
            values in prop::array::uniform2(-6i128..7),
            margins in prop::array::uniform4(prop::option::weighted(0.8, 0i128..5)),
        ) {
            use Binary::*;
            let around = |value: i128, below: Option<i128>, above: Option<i128>| Interval {
                low: below.map_or(End::Below, |margin| End::At(Number::Small(value - margin))),
                high: above.map_or(End::Above, |margin| End::At(Number::Small(value + margin))),
            };
            let (left, right) = (around(values[0], margins[0], margins[1]), around(values[1], margins[2], margins[3]));
            for operator in [Add, Subtract, Multiply, FloorDivide, Divide, Remainder, Power, Min, Max, Gcd, Less, AtMost, Equal, Unequal] {
                if let Ok(exact) = operator.apply(&Number::Small(values[0]), &Number::Small(values[1])) {
                    let range = left.binary(operator, &right);
                    prop_assert!(!range.meet(&Interval::point(exact)).is_empty(), "{operator:?} gave {range:?}");
                }
            }
        }
    }
}
