//! Making, walking, rewriting and working out the expressions of a model.

use super::model::{Constraint, Expr, Function, Operator, Relation};
use super::number::Number;
use super::plan::term::Binary;

impl Relation {
    /// 1 if the right side is the greater, -1 if the left is, and 0 for `=` and `!=`.
    pub fn direction(self) -> i8 {
        match self {
            Self::Less | Self::AtMost => 1,
            Self::AtLeast | Self::Greater => -1,
            Self::Equal | Self::Unequal => 0,
        }
    }
}

impl Expr {
    pub fn integer(value: i128) -> Self {
        Self::Integer(Number::Small(value))
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub fn element(name: &str, index: Self) -> Self {
        Self::Element { name: name.into(), index: Box::new(index) }
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary { operator, left: Box::new(left), right: Box::new(right) }
    }

    pub fn call(function: Function, argument: Self) -> Self {
        Self::Call { function, arguments: vec![argument] }
    }

    pub fn compare(left: Self, relation: Relation, right: Self) -> Self {
        Self::Chain { sides: vec![vec![left], vec![right]], relations: vec![relation] }
    }

    /// Nothing if there are none to join.
    pub fn joined(operator: Operator, parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts.into_iter().reduce(|all, part| Self::binary(operator, all, part))
    }

    /// What [`Expr::joined`] joined.
    pub fn operands(&self, wanted: Operator) -> Vec<&Self> {
        match self {
            Self::Binary { operator, left, right } if *operator == wanted => {
                [left.operands(wanted), right.operands(wanted)].concat()
            }
            _ => vec![self],
        }
    }

    /// The name that it is, or is an element, a letter or a cell of, as that is written.
    pub fn written_name(&self) -> Option<&str> {
        match self {
            Self::Name(name) | Self::Element { name, .. } | Self::Letter { name, .. } | Self::Cell { name, .. } => {
                Some(name)
            }
            _ => None,
        }
    }

    /// The sides and the relation of a comparison of two values.
    pub fn as_comparison(&self) -> Option<(&Self, Relation, &Self)> {
        let Self::Chain { sides, relations } = self else { return None };
        let ([left, right], [relation]) = (&sides[..], &relations[..]) else { return None };
        let ([left], [right]) = (&left[..], &right[..]) else { return None };
        Some((left, *relation, right))
    }

    pub fn is_constant(&self) -> bool {
        !self.any(|part| part.written_name().is_some() || matches!(part, Self::Text(_)))
    }

    /// Whether it goes over all the rounds of a list or a `repeat`.
    pub fn is_total(&self) -> bool {
        match self {
            Self::Call { function: Function::Min | Function::Max, arguments } => arguments.len() == 1,
            Self::Call { function, .. } => matches!(function, Function::Sum | Function::Count),
            _ => false,
        }
    }

    pub fn is_condition(&self) -> bool {
        matches!(
            self,
            Self::Chain { .. }
                | Self::Binary { operator: Operator::And | Operator::Or, .. }
                | Self::Call { function: Function::Prime, .. }
        )
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Integer(_) | Self::Real(_) | Self::Text(_) | Self::Name(_) => Vec::new(),
            Self::Element { index: inner, .. }
            | Self::Letter { index: inner, .. }
            | Self::Negative(inner)
            | Self::Bars(inner) => vec![inner],
            Self::Cell { index, .. } => index.iter().collect(),
            Self::Binary { left, right, .. } => vec![left, right],
            Self::Chain { sides, .. } => sides.iter().flatten().collect(),
            Self::Call { arguments, .. } => arguments.iter().collect(),
        }
    }

    /// Calls `visit` on this and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }

    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = Vec::new();
        self.walk(&mut |part| parts.push(part));
        parts
    }

    /// The parts that belong to one round, which leaves out what is inside a total.
    pub fn own_parts(&self) -> Vec<&Self> {
        let inside = if self.is_total() { Vec::new() } else { self.children() };
        [self].into_iter().chain(inside.into_iter().flat_map(Self::own_parts)).collect()
    }

    pub fn any(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        self.parts().into_iter().any(is_wanted)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.any(|part| matches!(part, Self::Name(own) if own == name))
    }

    /// A copy with each of its children changed.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        let mut copy = self.clone();
        let children: Vec<&mut Self> = match &mut copy {
            Self::Integer(_) | Self::Real(_) | Self::Text(_) | Self::Name(_) => Vec::new(),
            Self::Element { index: inner, .. }
            | Self::Letter { index: inner, .. }
            | Self::Negative(inner)
            | Self::Bars(inner) => vec![inner],
            Self::Cell { index, .. } => index.iter_mut().collect(),
            Self::Binary { left, right, .. } => vec![left, right],
            Self::Chain { sides, .. } => sides.iter_mut().flatten().collect(),
            Self::Call { arguments, .. } => arguments.iter_mut().collect(),
        };
        for child in children {
            *child = change(child);
        }
        copy
    }

    /// A copy in which each part that `change` answers for is replaced.
    pub fn replace(&self, change: &dyn Fn(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| self.map(&mut |child| child.replace(change)))
    }

    /// Its value with no division rounded, if it is arithmetic. `leaf` answers for the other parts.
    pub fn exact_value(&self, leaf: &dyn Fn(&Self) -> Option<Number>) -> Option<Number> {
        let Self::Binary { operator, left, right } = self else {
            return match self {
                Self::Integer(number) | Self::Real(number) => Some(number.clone()),
                Self::Negative(inner) => Some(-&inner.exact_value(leaf)?),
                _ => leaf(self),
            };
        };
        let (left, right) = (left.exact_value(leaf)?, right.exact_value(leaf)?);
        match operator {
            Operator::Add => Some(&left + &right),
            Operator::Subtract => Some(&left - &right),
            Operator::Multiply => Binary::Multiply.apply(&left, &right).ok(),
            Operator::Divide | Operator::Fraction => left.over(&right),
            Operator::Remainder => left.remainder(&right),
            Operator::Power if right.is_negative() => Number::ONE.over(&Binary::Power.apply(&left, &-&right).ok()?),
            Operator::Power => Binary::Power.apply(&left, &right).ok(),
            Operator::And | Operator::Or => None,
        }
    }

    pub fn constant(&self) -> Option<Number> {
        self.exact_value(&|_| None)
    }

    /// With a number added, and gathered with the one that it may end in.
    pub fn shifted(&self, by: i128) -> Self {
        let gathered = |number: &Expr, sign: i128| number.constant()?.narrow().map(|own| by + sign * i128::from(own));
        let (rest, by) = match self {
            _ if let Some(sum) = gathered(self, 1) => return Self::integer(sum),
            Self::Binary { operator: Operator::Add, left, right } if let Some(by) = gathered(right, 1) => (&**left, by),
            Self::Binary { operator: Operator::Subtract, left, right } if let Some(by) = gathered(right, -1) => {
                (&**left, by)
            }
            _ => (self, by),
        };
        match by {
            0 => rest.clone(),
            ..0 => Self::binary(Operator::Subtract, rest.clone(), Self::integer(-by)),
            _ => Self::binary(Operator::Add, rest.clone(), Self::integer(by)),
        }
    }
}

impl Constraint {
    /// The expressions that it is directly made of.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Holds(only) | Self::Sorted(only) | Self::Permutation(only) => vec![only],
            Self::If { condition, then } | Self::Over { range: condition, then } => vec![condition, then],
            Self::Matches { pattern, .. } => pattern.counts(),
            Self::Numbered { .. } => Vec::new(),
            Self::Distinct(members) => members.iter().collect(),
            Self::Graph { points, from, to, .. } => points.iter().chain([from, to]).collect(),
        }
    }

    pub fn parts(&self) -> Vec<&Expr> {
        self.expressions().into_iter().flat_map(Expr::parts).collect()
    }

    /// What it demands, without the condition or the range that it is under.
    pub fn demand(&self) -> Option<&Expr> {
        match self {
            Self::Holds(then) | Self::If { then, .. } | Self::Over { then, .. } => Some(then),
            _ => None,
        }
    }

    /// A copy with each of its expressions changed, but for the counts of a pattern.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Holds(only) => Self::Holds(change(only)),
            Self::Sorted(only) => Self::Sorted(change(only)),
            Self::Permutation(only) => Self::Permutation(change(only)),
            Self::If { condition, then } => Self::If { condition: change(condition), then: change(then) },
            Self::Over { range, then } => Self::Over { range: change(range), then: change(then) },
            Self::Matches { .. } | Self::Numbered { .. } => self.clone(),
            Self::Distinct(members) => Self::Distinct(members.iter().map(change).collect()),
            Self::Graph { property, points, from, to } => Self::Graph {
                property: *property,
                points: points.as_ref().map(&mut *change),
                from: change(from),
                to: change(to),
            },
        }
    }

    pub fn replace(&self, change: &dyn Fn(&Expr) -> Option<Expr>) -> Self {
        self.map(&mut |expr| expr.replace(change))
    }
}
