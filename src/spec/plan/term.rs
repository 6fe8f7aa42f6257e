//! Expressions with their names resolved. A truth is the number 0 or 1.

use std::sync::Arc;

use super::{ScopeId, SlotId, TotalId};
use crate::interval::Interval;
use crate::number::{MOST_BITS, Number};
use crate::pattern::Pattern;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Constant(Number),
    Text(Arc<[u8]>),
    /// Its value in the current round.
    Slot(SlotId),
    /// Its value so many rounds from the position that `scope` has reached: a neighbour, or the element of a list
    /// that runs in parallel.
    Near {
        slot: SlotId,
        scope: ScopeId,
        offset: isize,
    },
    /// Its value in a round, counted from 1, of a scope that has closed.
    Element {
        slot: SlotId,
        index: Box<Term>,
    },
    /// Its value in a row and a column, both counted from 1, if that has been read. The columns are the rounds of its
    /// scope, and the rows those of the scope around that.
    Cell {
        slot: SlotId,
        index: Box<[Term; 2]>,
    },
    /// Its value near the round that a check over every round is visiting.
    Each {
        slot: SlotId,
        offset: isize,
    },
    /// The number, from 1, of that round.
    Visited(ScopeId),
    Position(ScopeId),
    /// Over all the rounds of a scope that has closed.
    Total(TotalId),
    /// Over the rounds before the current one.
    Earlier(TotalId),
    /// The value, not known yet, that a later slot will have.
    Within(SlotId, Box<Interval>),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<Term>, Box<Term>),
    /// A comparison of two words, in ASCII order.
    Words(Binary, Box<Term>, Box<Term>),
    Matches(Box<Term>, Box<Pattern<Term>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Abs,
    Root,
    Prime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
    Implies,
}

/// Why a term has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It names something that does not exist here, such as the neighbour before the first. That breaks no rule.
    Absent,
    /// As a division by zero is. That breaks the rule.
    Undefined,
    /// Only a range can be given for it.
    Inexact,
}

impl Unary {
    pub fn apply(self, value: &Number) -> Result<Number, Gap> {
        match self {
            Self::Abs => Ok(value.abs()),
            Self::Root => value.root().ok_or(Gap::Undefined),
            Self::Prime => value.is_prime().map(Number::from).ok_or(Gap::Inexact),
        }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, left: &Number, right: &Number) -> Result<Number, Gap> {
        Ok(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply if left.bits() + right.bits() > 4 * MOST_BITS => return Err(Gap::Inexact),
            Self::Multiply => left * right,
            Self::FloorDivide => left.floor_over(right).ok_or(Gap::Undefined)?,
            Self::Divide => left.over(right).ok_or(Gap::Undefined)?,
            Self::Remainder => left.remainder(right).ok_or(Gap::Undefined)?,
            Self::Power if right.is_negative() || !right.is_integer() => return Err(Gap::Undefined),
            // 0, 1 and -1 can take any exponent, of which only the parity matters.
            Self::Power if left.bits() <= 1 && right.bits() > 2 => {
                let parity = right.remainder(&Number::Small(2)).ok_or(Gap::Undefined)?;
                left.power(2 + parity.as_count()).ok_or(Gap::Inexact)?
            }
            Self::Power => left.power(right.as_count()).ok_or(Gap::Inexact)?,
            Self::Min => left.min(right).clone(),
            Self::Max => left.max(right).clone(),
            Self::Gcd => left.gcd(right),
            Self::Less | Self::AtMost | Self::Equal | Self::Unequal => self.accepts(left.cmp(right)).into(),
            Self::And => (!left.is_zero() && !right.is_zero()).into(),
            Self::Or => (!left.is_zero() || !right.is_zero()).into(),
            Self::Implies => (left.is_zero() || !right.is_zero()).into(),
        })
    }

    /// Whether a comparison holds between two things in this order.
    #[inline]
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            _ => order.is_ne(),
        }
    }
}

impl Term {
    pub const ZERO: Self = Self::Constant(Number::ZERO);
    pub const ONE: Self = Self::Constant(Number::ONE);

    pub fn integer(value: i128) -> Self {
        Self::Constant(Number::Small(value))
    }

    pub fn constant(&self) -> Option<&Number> {
        match self {
            Self::Constant(number) => Some(number),
            _ => None,
        }
    }

    /// The slot that it is a value of.
    pub fn slot(&self) -> Option<SlotId> {
        match *self {
            Self::Slot(slot)
            | Self::Near { slot, .. }
            | Self::Element { slot, .. }
            | Self::Cell { slot, .. }
            | Self::Each { slot, .. } => Some(slot),
            _ => None,
        }
    }

    pub fn unary(operator: Unary, inner: Self) -> Self {
        match inner.constant().map(|value| operator.apply(value)) {
            Some(Ok(value)) => Self::Constant(value),
            _ => Self::Unary(operator, Box::new(inner)),
        }
    }

    /// Works out what is constant, and gathers a sum's constants at its end, so that equal things look equal.
    pub fn binary(operator: Binary, left: Self, right: Self) -> Self {
        use Binary::{Add, And, Implies, Multiply, Subtract};
        if let (Some(left), Some(right)) = (left.constant(), right.constant())
            && let Ok(value) = operator.apply(left, right)
        {
            return Self::Constant(value);
        }
        match (operator, left, right) {
            (Add | Subtract, kept, Self::Constant(Number::Small(0))) => kept,
            (Multiply | And, kept, Self::Constant(Number::Small(1))) => kept,
            (Multiply | And | Implies, Self::Constant(Number::Small(1)), kept) => kept,
            (Add, constant @ Self::Constant(_), other) => other.plus(constant),
            (Subtract, other, Self::Constant(constant)) => other.plus(Self::Constant(-&constant)),
            (Add, Self::Binary(Add, other, inner), outer @ Self::Constant(_)) if inner.constant().is_some() => {
                other.plus(inner.plus(outer))
            }
            (operator, left, right) => Self::Binary(operator, Box::new(left), Box::new(right)),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::binary(Binary::Add, self, other)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::binary(Binary::Subtract, self, other)
    }

    pub fn times(self, other: Self) -> Self {
        Self::binary(Binary::Multiply, self, other)
    }

    pub fn at_most(self, other: Self) -> Self {
        Self::binary(Binary::AtMost, self, other)
    }

    pub fn equals(self, other: Self) -> Self {
        Self::binary(Binary::Equal, self, other)
    }

    pub fn implies(self, other: Self) -> Self {
        Self::binary(Binary::Implies, self, other)
    }

    /// Calls `visit` on this and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Element { index: inner, .. } | Self::Unary(_, inner) => inner.walk(visit),
            Self::Cell { index, .. } => index.iter().for_each(|own| own.walk(visit)),
            Self::Binary(_, left, right) | Self::Words(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Matches(word, pattern) => {
                word.walk(visit);
                pattern.counts().into_iter().for_each(|count| count.walk(visit));
            }
            _ => {}
        }
    }

    /// This and everything inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = Vec::new();
        self.walk(&mut |part| parts.push(part));
        parts
    }

    pub fn any(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found = found || is_wanted(part));
        found
    }

    pub fn mentions(&self, wanted: &Self) -> bool {
        self.any(|part| part == wanted)
    }

    /// A copy in which each part that `change` answers for is replaced.
    pub fn replace(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        if let Some(changed) = change(self) {
            return changed;
        }
        let boxed = |inner: &Self| Box::new(inner.replace(change));
        match self {
            Self::Element { slot, index } => Self::Element { slot: *slot, index: boxed(index) },
            Self::Cell { slot, index } => {
                Self::Cell { slot: *slot, index: Box::new(index.each_ref().map(|own| own.replace(change))) }
            }
            Self::Unary(operator, inner) => Self::unary(*operator, inner.replace(change)),
            Self::Binary(operator, left, right) => Self::binary(*operator, left.replace(change), right.replace(change)),
            Self::Words(operator, left, right) => Self::Words(*operator, boxed(left), boxed(right)),
            Self::Matches(word, pattern) => {
                let Ok(pattern) =
                    pattern.try_map(&mut |count| Ok::<_, std::convert::Infallible>(count.replace(change)));
                Self::Matches(boxed(word), Box::new(pattern))
            }
            leaf => leaf.clone(),
        }
    }

    pub fn substitute(&self, old: &Self, new: &Self) -> Self {
        self.replace(&|part| (part == old).then(|| new.clone()))
    }

    /// The conditions that `and` joins in it.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(Binary::And, left, right) => [left.conjuncts(), right.conjuncts()].concat(),
            _ => vec![self],
        }
    }
}
