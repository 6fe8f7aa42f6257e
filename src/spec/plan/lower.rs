//! From expressions to terms, with their sorts checked.

use super::term::{Binary, Term, Unary};
use super::{Branch, Builder, Event, Kind, OriginId, ROOT, ScopeId};
use crate::mistake::Mistake;
use crate::model::{Expr, Function, Operator, Relation};

/// An expression is lowered once for each alternative and each comparison that it is in, so nesting multiplies the work.
const MOST_LOWERED: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Truth,
    Integer,
    Real,
    Word,
    Letter,
}

pub struct Lowered {
    pub term: Term,
    pub sort: Sort,
}

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub origin: OriginId,
    /// The scope whose position `i` is.
    pub home: ScopeId,
    /// The alternative whose names can be used.
    pub branch: Option<Branch>,
    /// In a constraint about every two rounds, which of `i` and `j` is the earlier one.
    pub pairs: Option<char>,
}

pub enum Fault {
    Mistake(Mistake),
    InAnotherAlternative,
}

impl From<Mistake> for Fault {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}

/// A fraction with `/` in its place. Anything else stays as it is.
fn rounded_down(expr: &Expr) -> Expr {
    let mut rounded = expr.clone();
    if let Expr::Binary { operator: operator @ Operator::Fraction, .. } = &mut rounded {
        *operator = Operator::Divide;
    }
    rounded
}

/// A text of one letter as that letter. Anything else stays as it is.
fn as_letter(word: Lowered) -> Lowered {
    match &word.term {
        Term::Text(text) if text.len() == 1 => Lowered { term: Term::integer(text[0].into()), sort: Sort::Letter },
        _ => word,
    }
}

/// With each `/` of its sums and products a fraction.
fn unrounded(expr: &Expr) -> Expr {
    match expr {
        Expr::Binary { operator: Operator::Divide, left, right } => {
            Expr::binary(Operator::Fraction, unrounded(left), unrounded(right))
        }
        Expr::Binary { operator: Operator::Remainder, .. } => expr.clone(),
        Expr::Binary { .. } | Expr::Negative(_) | Expr::Bars(_) => expr.map(&mut unrounded),
        _ => expr.clone(),
    }
}

impl Builder {
    pub(super) fn mistake(&self, origin: OriginId, problem: impl Into<String>, fix: impl Into<String>) -> Mistake {
        Mistake::of(&self.plan[origin], problem, fix)
    }

    pub(super) fn explain(&self, fault: Fault, origin: OriginId) -> Mistake {
        match fault {
            Fault::Mistake(mistake) => mistake,
            Fault::InAnotherAlternative => {
                self.mistake(origin, "no alternative has all these names", "relate only names that occur together")
            }
        }
    }

    /// Lowers expressions once, or else once for each alternative that has their names.
    pub(super) fn in_each_alternative(
        &mut self,
        around: Surroundings,
        lower: impl Fn(&mut Self, Surroundings) -> Result<Vec<Term>, Fault>,
    ) -> Result<Vec<Vec<Term>>, Mistake> {
        let mut branches: Vec<Branch> = self.tokens.iter().filter_map(|&slot| self.plan[slot].branch).collect();
        branches.dedup();
        let mut found = Vec::new();
        for branch in [None].into_iter().chain(branches.into_iter().map(Some)) {
            let terms = match lower(self, Surroundings { branch, ..around }) {
                Ok(terms) if branch.is_none() => return Ok(vec![terms]),
                Ok(terms) => terms,
                Err(Fault::InAnotherAlternative) => continue,
                Err(Fault::Mistake(mistake)) => return Err(mistake),
            };
            let is_own = |part: &Term| match *part {
                Term::Slot(slot) | Term::Near { slot, .. } | Term::Element { slot, .. } | Term::Cell { slot, .. } => {
                    self.plan[slot].branch == branch
                }
                Term::Total(total) => self.plan[self.plan[total].scope].branch == branch,
                _ => false,
            };
            if terms.iter().any(|term| term.any(is_own)) {
                found.push(terms);
            }
        }
        if found.is_empty() { Err(self.explain(Fault::InAnotherAlternative, around.origin)) } else { Ok(found) }
    }

    pub(super) fn number(&mut self, expr: &Expr, around: Surroundings) -> Result<Lowered, Fault> {
        let lowered = self.lower(expr, around)?;
        if lowered.sort == Sort::Letter {
            let fix = format!("compare it with another letter, or with one in quotes, as in `{expr} = \"a\"`");
            return Err(self
                .mistake(around.origin, format!("`{expr}` is a letter, not a number or a word"), fix)
                .into());
        }
        if lowered.sort == Sort::Word {
            let (name, fix) = (expr.to_string(), format!("use its length `|{expr}|`, or compare it with another word"));
            return Err(Mistake::about(
                &self.plan[around.origin],
                &name,
                format!("`{name}` is a word, not a number"),
                fix,
            )
            .into());
        }
        Ok(Lowered { sort: lowered.sort.max(Sort::Integer), ..lowered })
    }

    pub(super) fn truth(&mut self, expr: &Expr, around: Surroundings) -> Result<Term, Fault> {
        let lowered = self.lower(expr, around)?;
        if lowered.sort != Sort::Truth {
            let fix = format!("compare it with something, as in `{expr} <= 100`");
            return Err(self.mistake(around.origin, format!("`{expr}` is not a condition"), fix).into());
        }
        Ok(lowered.term)
    }

    pub(super) fn compare(
        &mut self,
        left: &Expr,
        relation: Relation,
        right: &Expr,
        around: Surroundings,
    ) -> Result<Term, Fault> {
        let (operator, left, right) = match relation {
            Relation::Less => (Binary::Less, left, right),
            Relation::AtMost => (Binary::AtMost, left, right),
            Relation::Equal => (Binary::Equal, left, right),
            Relation::Unequal => (Binary::Unequal, left, right),
            Relation::AtLeast => (Binary::AtMost, right, left),
            Relation::Greater => (Binary::Less, right, left),
        };
        let (mut first, mut second) = (self.lower(left, around)?, self.lower(right, around)?);
        // An integer is at most a fraction just if it is at most its floor, which keeps the bound an integer.
        match (operator, first.sort, second.sort) {
            (Binary::AtMost, Sort::Integer, Sort::Real) => second = self.lower(&rounded_down(right), around)?,
            (Binary::Less, Sort::Real, Sort::Integer) => first = self.lower(&rounded_down(left), around)?,
            (_, Sort::Letter, Sort::Word) => second = as_letter(second),
            (_, Sort::Word, Sort::Letter) => first = as_letter(first),
            _ => {}
        }
        match (first.sort, second.sort) {
            (Sort::Letter, Sort::Letter) => Ok(Term::binary(operator, first.term, second.term)),
            (Sort::Letter, _) => self.number(left, around).map(|never| never.term),
            (_, Sort::Letter) => self.number(right, around).map(|never| never.term),
            (Sort::Word, Sort::Word) => Ok(Term::Words(operator, Box::new(first.term), Box::new(second.term))),
            (Sort::Word, _) => self.number(left, around).map(|never| never.term),
            (_, Sort::Word) => self.number(right, around).map(|never| never.term),
            _ => Ok(Term::binary(operator, first.term, second.term)),
        }
    }

    fn arithmetic(
        &mut self,
        operator: Binary,
        left: &Expr,
        right: &Expr,
        around: Surroundings,
    ) -> Result<Lowered, Fault> {
        let (left, right) = (self.number(left, around)?, self.number(right, around)?);
        let mut sort = left.sort.max(right.sort);
        let term = match (operator, right.term.constant()) {
            (Binary::FloorDivide, _) if sort == Sort::Real => Term::binary(Binary::Divide, left.term, right.term),
            (Binary::Divide, _) => {
                sort = Sort::Real;
                Term::binary(operator, left.term, right.term)
            }
            (Binary::Power, Some(exponent)) if exponent.is_negative() => {
                sort = Sort::Real;
                Term::binary(Binary::Divide, Term::ONE, Term::binary(operator, left.term, Term::Constant(-exponent)))
            }
            _ => Term::binary(operator, left.term, right.term),
        };
        if term.constant().is_none() && self.plan.event_of(&term) == Event::Round(ROOT) {
            let problem = "a number here is too large, or is divided by zero";
            return Err(self
                .mistake(around.origin, problem, "describe a very long number as a word, by a pattern")
                .into());
        }
        Ok(Lowered { term, sort })
    }

    pub(super) fn lower(&mut self, expr: &Expr, around: Surroundings) -> Result<Lowered, Fault> {
        self.lowered += 1;
        if self.lowered > MOST_LOWERED {
            let fix = "use fewer constraints, or nest fewer totals and comparisons in each other";
            return Err(self.mistake(around.origin, "the spec is too intricate", fix).into());
        }
        let (term, sort) = match expr {
            Expr::Integer(number) => (Term::Constant(number.clone()), Sort::Integer),
            Expr::Real(number) => (Term::Constant(number.clone()), Sort::Real),
            Expr::Text(text) => (Term::Text(text.as_bytes().into()), Sort::Word),
            Expr::Name(_) | Expr::Element { .. } | Expr::Letter { .. } | Expr::Cell { .. } => {
                return self.named(expr, around, |_, _| None);
            }
            Expr::Negative(inner) => return self.arithmetic(Binary::Subtract, &Expr::integer(0), inner, around),
            Expr::Bars(inner) if self.kinds.bare(inner).is_some_and(|name| self.kinds.words.contains(&name)) => {
                return self.named(inner, around, |builder, token| match &builder.plan[token].kind {
                    Kind::Word(word) => Some(word.length),
                    _ => None,
                });
            }
            Expr::Bars(inner) => return self.call(Function::Abs, std::slice::from_ref(inner), around),
            Expr::Binary { operator, left, right } => {
                let operator = match operator {
                    Operator::Add => Binary::Add,
                    Operator::Subtract => Binary::Subtract,
                    Operator::Multiply => Binary::Multiply,
                    Operator::Divide => Binary::FloorDivide,
                    Operator::Fraction => Binary::Divide,
                    Operator::Remainder => Binary::Remainder,
                    Operator::Power => Binary::Power,
                    Operator::And => Binary::And,
                    Operator::Or => Binary::Or,
                };
                if !matches!(operator, Binary::And | Binary::Or) {
                    return self.arithmetic(operator, left, right, around);
                }
                (Term::binary(operator, self.truth(left, around)?, self.truth(right, around)?), Sort::Truth)
            }
            Expr::Chain { sides, relations } => {
                let mut all = Term::ONE;
                for (left, relation, right) in super::rules::links(sides, relations) {
                    all = Term::binary(Binary::And, all, self.compare(left, relation, right, around)?);
                }
                (all, Sort::Truth)
            }
            Expr::Call { function, arguments } => return self.call(*function, arguments, around),
        };
        Ok(Lowered { term, sort })
    }

    pub(super) fn wrong_arguments(&self, function: Function, around: Surroundings) -> Fault {
        let (name, usual) = (function.name(), if function == Function::Gcd { "a, b" } else { "a" });
        let problem = format!("`{name}` cannot take these arguments");
        Mistake::about(&self.plan[around.origin], name, problem, format!("write `{name}({usual})`")).into()
    }

    /// `floor` or `ceil` of a value in which nothing else is rounded.
    fn rounded(&mut self, function: Function, value: &Expr, around: Surroundings) -> Result<Term, Fault> {
        let (top, bottom) = match unrounded(value) {
            Expr::Call { function: Function::Sqrt, arguments } if arguments.len() == 1 => {
                let square = self.number(&unrounded(&arguments[0]), around)?.term;
                let root = Term::unary(Unary::Root, square.clone());
                let falls_short = Term::binary(Binary::Less, root.clone().times(root.clone()), square);
                return Ok(if function == Function::Floor { root } else { root.plus(falls_short) });
            }
            Expr::Binary { operator: Operator::Fraction, left, right } => (*left, *right),
            other => (other, Expr::integer(1)),
        };
        let (top, bottom) = (self.number(&top, around)?.term, self.number(&bottom, around)?.term);
        Ok(match function {
            Function::Floor => Term::binary(Binary::FloorDivide, top, bottom),
            _ => Term::ZERO.minus(Term::binary(Binary::FloorDivide, Term::ZERO.minus(top), bottom)),
        })
    }

    fn call(&mut self, function: Function, arguments: &[Expr], around: Surroundings) -> Result<Lowered, Fault> {
        let mut unary = |operator, only, sort: Option<Sort>| {
            let inner = self.number(only, around)?;
            Ok(Lowered { term: Term::unary(operator, inner.term), sort: sort.unwrap_or(inner.sort) })
        };
        let operator = match (function, arguments) {
            (Function::Abs, [only]) => return unary(Unary::Abs, only, None),
            (Function::Sqrt, [only]) => return unary(Unary::Root, only, Some(Sort::Integer)),
            (Function::Prime, [only]) => return unary(Unary::Prime, only, Some(Sort::Truth)),
            (Function::Floor | Function::Ceil, [only]) => {
                return Ok(Lowered { term: self.rounded(function, only, around)?, sort: Sort::Integer });
            }
            (Function::Decimals, [only]) => {
                return self.named(only, around, |builder, token| match builder.plan[token].kind {
                    Kind::Real { decimals } => Some(decimals),
                    _ => None,
                });
            }
            (Function::Min, [_, _, ..]) => Binary::Min,
            (Function::Max, [_, _, ..]) => Binary::Max,
            (Function::Gcd, [_, _, ..]) => Binary::Gcd,
            (Function::Sum | Function::Min | Function::Max | Function::Count | Function::SoFar, _) => {
                return self.total(function, arguments, around);
            }
            _ => return Err(self.wrong_arguments(function, around)),
        };
        let mut all = self.number(&arguments[0], around)?;
        for argument in &arguments[1..] {
            let next = self.number(argument, around)?;
            all = Lowered { term: Term::binary(operator, all.term, next.term), sort: all.sort.max(next.sort) };
        }
        Ok(all)
    }
}
