//! Sums of multiples of terms, in which like terms cancel.

use crate::number::Number;
use crate::plan::term::{Binary, Term};

#[derive(Clone, Debug, PartialEq)]
pub struct Multiple {
    pub factor: Number,
    /// Neither a sum nor a multiple.
    pub atom: Term,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub multiples: Vec<Multiple>,
    pub constant: Number,
}

/// A term as `factor * unknown + rest`, where neither part holds the unknown.
pub struct Split {
    pub factor: Term,
    pub rest: Term,
}

impl Linear {
    /// An atom that cancels is kept, with the factor 0, if `must_stay` says so.
    pub fn of(term: &Term, must_stay: impl Fn(&Term) -> bool) -> Self {
        let mut linear = Self { multiples: Vec::new(), constant: Number::ZERO };
        linear.add(term, &Number::ONE);
        linear.multiples.retain(|multiple| !multiple.factor.is_zero() || must_stay(&multiple.atom));
        linear
    }

    fn add(&mut self, term: &Term, factor: &Number) {
        match term {
            Term::Constant(number) => self.constant = &self.constant + &(number * factor),
            Term::Binary(operator @ (Binary::Add | Binary::Subtract), left, right) => {
                self.add(left, factor);
                self.add(right, &if *operator == Binary::Add { factor.clone() } else { -factor });
            }
            Term::Binary(Binary::Multiply, left, right) if let Some(scale) = left.constant() => {
                self.add(right, &(factor * scale))
            }
            Term::Binary(Binary::Multiply, left, right) if let Some(scale) = right.constant() => {
                self.add(left, &(factor * scale))
            }
            _ => match self.multiples.iter_mut().find(|known| known.atom == *term) {
                Some(known) => known.factor = &known.factor + factor,
                None => self.multiples.push(Multiple { factor: factor.clone(), atom: term.clone() }),
            },
        }
    }

    pub fn term(&self) -> Term {
        let (taken, added): (Vec<&Multiple>, Vec<&Multiple>) =
            self.multiples.iter().partition(|multiple| multiple.factor.is_negative());
        let size = |multiple: &Multiple| multiple.atom.clone().times(Term::Constant(multiple.factor.abs()));
        let sum = added.into_iter().map(size).fold(Term::ZERO, Term::plus);
        taken.into_iter().map(size).fold(sum, Term::minus).plus(Term::Constant(self.constant.clone()))
    }

    pub fn factor_of(&self, atom: &Term) -> Option<i128> {
        self.multiples.iter().find(|multiple| multiple.atom == *atom)?.factor.small()
    }
}

/// Nothing if the term is not linear in `unknown`.
pub fn split(term: &Term, unknown: &Term) -> Option<Split> {
    let scaled = |inner: &Term, scale: &Term| {
        let Split { factor, rest } = split(inner, unknown)?;
        let rest = if rest == Term::ZERO { rest } else { rest.times(scale.clone()) };
        Some(Split { factor: factor.times(scale.clone()), rest })
    };
    match term {
        _ if term == unknown => Some(Split { factor: Term::ONE, rest: Term::ZERO }),
        _ if !term.mentions(unknown) => Some(Split { factor: Term::ZERO, rest: term.clone() }),
        Term::Binary(operator @ (Binary::Add | Binary::Subtract), left, right) => {
            let (left, right) = (split(left, unknown)?, split(right, unknown)?);
            let factor = Term::binary(*operator, left.factor, right.factor);
            Some(Split { factor, rest: Term::binary(*operator, left.rest, right.rest) })
        }
        Term::Binary(Binary::Multiply, left, right) if !left.mentions(unknown) => scaled(right, left),
        Term::Binary(Binary::Multiply, left, right) if !right.mentions(unknown) => scaled(left, right),
        _ => None,
    }
}
