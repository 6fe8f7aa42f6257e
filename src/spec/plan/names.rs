//! What a name in an expression stands for: a slot, a neighbour, an element or a position.

use super::lower::{Fault, Lowered, Sort, Surroundings};
use super::ranges::surplus;
use super::term::Term;
use super::{Builder, Kind, OriginId, ROOT, ScopeId, SlotId};
use crate::mistake::Mistake;
use crate::model::{Expr, Function, Operator};
use crate::number::Number;
use judge_primitives::text::nearest;

/// How far from `i` a neighbour may be.
const FARTHEST: i128 = 1_000_000;

/// Which round of its scope a name is taken from.
enum Round<'a> {
    /// So many from the position `i` or `j`.
    Beside {
        position: &'a str,
        offset: isize,
    },
    Numbered(Expr),
}

/// The parts of expressions that belong to one round, which leaves out what is inside a total.
pub fn own_parts<'a>(expressions: &[&'a Expr]) -> Vec<&'a Expr> {
    let mut parts = Vec::new();
    let mut hidden: Vec<&Expr> = Vec::new();
    let mut visit = |part: &'a Expr| {
        if hidden.iter().any(|inner| std::ptr::eq(*inner, part)) {
            return;
        }
        parts.push(part);
        if let Expr::Call { function, arguments } = part
            && (matches!(function, Function::Sum | Function::Count)
                || (matches!(function, Function::Min | Function::Max) && arguments.len() == 1))
        {
            part.walk(&mut |inner| hidden.push(inner));
        }
    };
    expressions.iter().for_each(|expression| expression.walk(&mut visit));
    parts
}

impl Builder {
    pub(super) fn slots_named(&self, name: &str) -> impl Iterator<Item = SlotId> {
        self.tokens.iter().copied().filter(move |&slot| self.plan[slot].name == name)
    }

    pub(super) fn is_position(&self, name: &str) -> bool {
        matches!(name, "i" | "j") && !self.kinds.names.contains(name)
    }

    fn round_at<'a>(&self, index: &'a Expr) -> Round<'a> {
        let (position, offset) = match index {
            Expr::Binary { operator, left, right } => match (operator, &**right) {
                (Operator::Add, Expr::Integer(Number::Small(step @ 0..=FARTHEST))) => (&**left, *step),
                (Operator::Subtract, Expr::Integer(Number::Small(step @ 0..=FARTHEST))) => (&**left, -step),
                _ => (index, 0),
            },
            _ => (index, 0),
        };
        match position {
            Expr::Name(position) if self.is_position(position) => Round::Beside { position, offset: offset as isize },
            _ => Round::Numbered(index.clone()),
        }
    }

    /// The name of the layout that an expression is, and the round that it is taken from.
    fn reference<'a>(&self, expr: &'a Expr) -> Option<(&'a str, Round<'a>)> {
        let (Expr::Name(written) | Expr::Element { name: written, .. }) = expr else { return None };
        let spelling = self.kinds.spelling(written)?;
        let round = match (expr, spelling.subscript) {
            (Expr::Element { index, .. }, _) => self.round_at(index),
            (_, None | Some("i" | "ij")) => Round::Beside { position: "i", offset: 0 },
            (_, Some("j")) => Round::Beside { position: "j", offset: 0 },
            (_, Some(other)) => {
                Round::Numbered(Number::from_digits(other.as_bytes()).map_or_else(|| Expr::name(other), Expr::Integer))
            }
        };
        Some((spelling.name, round))
    }

    /// The names that expressions take from a position, each with that position.
    fn positioned<'a>(&self, expressions: &[&'a Expr]) -> Vec<(&'a str, &'a str)> {
        let positioned = own_parts(expressions).into_iter().filter_map(|part| match self.reference(part)? {
            (name, Round::Beside { position, .. }) => Some((name, position)),
            (_, Round::Numbered(_)) => None,
        });
        positioned.collect()
    }

    /// The scope whose position `i` is: the innermost of those that hold the names.
    pub(super) fn home(&self, expressions: &[&Expr]) -> ScopeId {
        let slots = self.positioned(expressions).into_iter().flat_map(|(name, _)| self.slots_named(name));
        slots.map(|slot| self.plan[slot].scope).max().unwrap_or(ROOT)
    }

    /// Whether a name is taken at both `i` and `j`, so that the constraint is about every two rounds.
    pub(super) fn is_about_pairs(&self, expressions: &[&Expr]) -> bool {
        let positioned = self.positioned(expressions);
        positioned.iter().any(|&(name, position)| position == "j" && positioned.contains(&(name, "i")))
    }

    pub(super) fn unknown(&self, written: &str, origin: OriginId) -> Mistake {
        let known = || self.tokens.iter().map(|&slot| self.plan[slot].name.as_str());
        let same_letters = known().find(|name| name.eq_ignore_ascii_case(written.split('_').next().unwrap_or(written)));
        let (problem, fix) = match same_letters.or_else(|| nearest(written, known())) {
            _ if self.kinds.spelling(written).is_some() => {
                (format!("`{written}` is not known yet here"), "a count may use only the values before it".into())
            }
            _ if self.is_position(written) => (
                format!("`{written}` is a position, and nothing here is in a list or a `repeat`"),
                "use it with a name that is repeated, as in `p < i`".into(),
            ),
            Some(other) => {
                (format!("the layout has no `{written}`"), format!("add it there, or did you mean `{other}`?"))
            }
            None => (format!("the layout has no `{written}`"), "put it on a line before this one".into()),
        };
        Mistake::about(&self.plan[origin], written, problem, fix)
    }

    pub(super) fn slot_in(&self, name: &str, around: Surroundings) -> Result<SlotId, Fault> {
        if self.slots_named(name).next().is_none() {
            return Err(self.unknown(name, around.origin).into());
        }
        let is_here = |&slot: &SlotId| self.plan[slot].branch.is_none_or(|branch| Some(branch) == around.branch);
        self.slots_named(name).find(is_here).ok_or(Fault::InAnotherAlternative)
    }

    /// A name or an element. `measure` may turn the token's slot into one that goes with it, such as its length.
    pub(super) fn named(
        &mut self,
        expr: &Expr,
        around: Surroundings,
        measure: impl Fn(&Self, SlotId) -> Option<SlotId>,
    ) -> Result<Lowered, Fault> {
        let Some((name, round)) = self.reference(expr) else {
            let term = match expr {
                Expr::Name(name)
                    if around.pairs == Some(name.chars().next().unwrap_or('i')) && self.is_position(name) =>
                {
                    Term::Visited(around.home)
                }
                Expr::Name(name) if self.is_position(name) && around.home != ROOT => Term::Position(around.home),
                Expr::Name(name) | Expr::Element { name, .. } => return Err(self.unknown(name, around.origin).into()),
                _ => {
                    return Err(self
                        .mistake(around.origin, "a name is needed here", "put a name of the layout")
                        .into());
                }
            };
            return Ok(Lowered { term, sort: Sort::Integer });
        };
        let token = self.slot_in(name, around)?;
        let slot = measure(self, token).unwrap_or(token);
        let scope = self.plan[slot].scope;
        let is_shared = matches!(expr, Expr::Name(written) if written == name)
            && scope != around.home
            && self.plan.encloses(scope, around.home);
        let term = match round {
            Round::Beside { .. } if is_shared => Term::Slot(slot),
            Round::Beside { position, offset } if around.pairs.is_some_and(|other| position.starts_with(other)) => {
                Term::Each { slot, offset }
            }
            Round::Beside { offset: 0, .. } => Term::Slot(slot),
            Round::Beside { offset, .. } => Term::Near { slot, scope, offset },
            Round::Numbered(index) => Term::Element { slot, index: Box::new(self.number(&index, around)?.term) },
        };
        let is_in_alternative = self.plan[slot].branch.is_some() && self.plan[scope].branch.is_none();
        if term != Term::Slot(slot) && (scope == ROOT || is_in_alternative) {
            let problem = format!("`{name}` is not a list, nor on every round of a `repeat`");
            return Err(Mistake::about(&self.plan[around.origin], name, problem, "use it without an index").into());
        }
        if let Term::Element { index, .. } = &term
            && (surplus(index, &Term::ONE).is_some_and(|by| by < 0)
                || surplus(index, &self.plan[scope].count).is_some_and(|by| by > 0))
        {
            let fix = format!("positions count from 1, so the first is `{name}[1]`");
            return Err(Mistake::about(&self.plan[around.origin], name, format!("`{expr}` never exists"), fix).into());
        }
        let sort = match self.plan[slot].kind {
            Kind::Word(_) => Sort::Word,
            Kind::Real { .. } => Sort::Real,
            _ => Sort::Integer,
        };
        Ok(Lowered { term, sort })
    }
}
