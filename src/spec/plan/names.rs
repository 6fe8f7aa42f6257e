//! What a name in an expression stands for: a slot, a neighbour, an element or a position.

use super::lower::{Fault, Lowered, Sort, Surroundings};
use super::ranges::surplus;
use super::term::Term;
use super::{Builder, Kind, OriginId, ROOT, ScopeId, SlotId};
use crate::mistake::Mistake;
use crate::model::{Expr, Operator};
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

/// A name of the layout in an expression.
#[derive(Clone, Copy, PartialEq)]
struct Reference<'a> {
    name: &'a str,
    /// Whether it stands for a letter of the word and not for the word.
    is_letter: bool,
}

pub fn own_parts<'a>(expressions: &[&'a Expr]) -> Vec<&'a Expr> {
    expressions.iter().flat_map(|expression| expression.own_parts()).collect()
}

impl Builder {
    pub(super) fn slots_named(&self, name: &str) -> impl Iterator<Item = SlotId> {
        self.tokens.iter().copied().filter(move |&slot| self.plan[slot].name == name)
    }

    pub(super) fn letter_of(&self, token: SlotId) -> Option<SlotId> {
        if let Kind::Word(word) = &self.plan[token].kind { word.letter } else { None }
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
    fn reference<'a>(&self, expr: &'a Expr) -> Option<(Reference<'a>, Round<'a>)> {
        let spelling = self.kinds.spelling(expr.written_name()?)?;
        let round = match (expr, spelling.subscript) {
            (Expr::Cell { .. }, _) => return None,
            (Expr::Element { index, .. } | Expr::Letter { index, .. }, _) => self.round_at(index),
            (_, None | Some("i")) => Round::Beside { position: "i", offset: 0 },
            (_, Some("j")) => Round::Beside { position: "j", offset: 0 },
            (_, Some(other)) => {
                Round::Numbered(Number::from_digits(other.as_bytes()).map_or_else(|| Expr::name(other), Expr::Integer))
            }
        };
        Some((Reference { name: spelling.name, is_letter: matches!(expr, Expr::Letter { .. }) }, round))
    }

    /// The names that expressions take from a position, each with that position.
    fn positioned<'a>(&self, expressions: &[&'a Expr]) -> Vec<(Reference<'a>, &'a str)> {
        let positioned = own_parts(expressions).into_iter().filter_map(|part| match self.reference(part)? {
            (name, Round::Beside { position, .. }) => Some((name, position)),
            (_, Round::Numbered(_)) => None,
        });
        positioned.collect()
    }

    /// The scope whose position `i` is: the innermost of those that hold the names.
    pub(super) fn home(&self, expressions: &[&Expr]) -> ScopeId {
        let slots = self.positioned(expressions).into_iter().flat_map(|(Reference { name, is_letter }, _)| {
            self.slots_named(name).map(move |token| self.letter_of(token).filter(|_| is_letter).unwrap_or(token))
        });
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

    /// The value of `i` or `j`, as the spec numbers it.
    fn position(&self, expr: &Expr, around: Surroundings) -> Result<Term, Fault> {
        let Some(name) = expr.written_name() else {
            return Err(self.mistake(around.origin, "a name is needed here", "put a name of the layout").into());
        };
        let unknown = || Fault::from(self.unknown(name, around.origin));
        if !matches!(expr, Expr::Name(_)) || !self.is_position(name) {
            return Err(unknown());
        }
        let from_one = match &self.anchor {
            Some(anchor) => return anchor.position(name).ok_or_else(unknown),
            None if around.pairs.is_some_and(|other| name.starts_with(other)) => Term::Visited(around.home),
            None if around.home != ROOT => Term::Position(around.home),
            None => return Err(unknown()),
        };
        Ok(from_one.plus(Term::integer(self.plan[around.home].first - 1)))
    }

    /// The index of `expr` in a scope, counted from 1 whatever the spec counts from.
    pub(super) fn index_in(&self, scope: ScopeId, index: Term, expr: &Expr, origin: OriginId) -> Result<Term, Mistake> {
        let (own, name) = (&self.plan[scope], expr.written_name().unwrap_or_default());
        let index = index.minus(Term::integer(own.first - 1));
        if surplus(&index, &Term::ONE).is_some_and(|by| by < 0) || surplus(&index, &own.count).is_some_and(|by| by > 0)
        {
            let other = i128::from(own.first != 1);
            let fix = format!("positions count from {} here; else add `{name} is numbered from {other}`", own.first);
            return Err(Mistake::about(&self.plan[origin], name, format!("`{expr}` never exists"), fix));
        }
        Ok(index)
    }

    pub(super) fn sort_of(&self, slot: SlotId) -> Sort {
        match self.plan[slot].kind {
            Kind::Word(_) => Sort::Word,
            Kind::Letter(_) => Sort::Letter,
            Kind::Real { .. } => Sort::Real,
            _ => Sort::Integer,
        }
    }

    /// A name, an element, a letter or a cell. `measure` may turn the token's slot into one that goes with it, such as
    /// its length.
    pub(super) fn named(
        &mut self,
        expr: &Expr,
        around: Surroundings,
        measure: impl Fn(&Self, SlotId) -> Option<SlotId>,
    ) -> Result<Lowered, Fault> {
        if let Expr::Cell { name, index } = expr {
            let slot = self.cell_slot(name, around)?;
            return self.cell(expr, measure(self, slot).unwrap_or(slot), index, around);
        }
        let Some((Reference { name, is_letter }, round)) = self.reference(expr) else {
            return Ok(Lowered { term: self.position(expr, around)?, sort: Sort::Integer });
        };
        let token = self.slot_in(name, around)?;
        let slot = if is_letter { self.letter_of(token) } else { measure(self, token) }.unwrap_or(token);
        let scope = self.plan[slot].scope;
        let is_bare = matches!(expr, Expr::Name(written) if written == name);
        let is_shared = is_bare && scope != around.home && self.plan.encloses(scope, around.home);
        let term = match round {
            Round::Beside { .. } if is_shared => Term::Slot(slot),
            Round::Beside { position, offset } if !is_bare && self.anchor.is_some() => {
                self.beside_cell(expr, slot, position, offset, around)?
            }
            Round::Beside { position, offset } if around.pairs.is_some_and(|other| position.starts_with(other)) => {
                Term::Each { slot, offset }
            }
            Round::Beside { offset: 0, .. } => Term::Slot(slot),
            Round::Beside { offset, .. } => Term::Near { slot, scope, offset },
            Round::Numbered(index) => {
                let index = self.number(&index, around)?.term;
                let index = if scope == ROOT { index } else { self.index_in(scope, index, expr, around.origin)? };
                Term::Element { slot, index: Box::new(index) }
            }
        };
        let is_in_alternative = self.plan[slot].branch.is_some() && self.plan[scope].branch.is_none();
        if term != Term::Slot(slot) && (scope == ROOT || is_in_alternative) {
            let problem = format!("`{name}` is not a list, nor on every round of a `repeat`");
            let fix = format!("use it without an index, or if it is a word add a pattern such as `{name} ~ [a-z]+`");
            return Err(Mistake::about(&self.plan[around.origin], name, problem, fix).into());
        }
        Ok(Lowered { term, sort: self.sort_of(slot) })
    }
}
