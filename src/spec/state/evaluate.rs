//! The value of a term.

use std::cell::Cell;

use super::collection::Key;
use super::{State, Value};
use crate::interval::Interval;
use crate::number::Number;
use crate::pattern::Pattern;
use crate::plan::SlotId;
use crate::plan::term::{Binary, Gap, Term, Unary};

impl State<'_> {
    fn in_round(&self, slot: SlotId, round: usize, offset: isize) -> Result<&Value, Gap> {
        let round = round.checked_add_signed(offset).ok_or(Gap::Absent)?;
        self.histories[slot.0].get(round).and_then(Option::as_ref).ok_or(Gap::Absent)
    }

    /// The value of a term that names a slot.
    fn stored(&self, term: &Term) -> Result<&Value, Gap> {
        match term {
            Term::Slot(slot) => self.get(*slot).ok_or(Gap::Absent),
            Term::Near { slot, scope, offset } => self.in_round(*slot, self.finished[scope.0], *offset),
            Term::Each { slot, offset } => self.in_round(*slot, self.visited, *offset),
            Term::Element { slot, index } => self.in_round(*slot, self.number(index)?.as_count(), -1),
            Term::Cell { slot, index } => {
                let row = self.number(&index[0])?.as_count().checked_sub(1).ok_or(Gap::Absent)?;
                let column = self.number(&index[1])?.as_count().checked_sub(1).ok_or(Gap::Absent)?;
                let rows = &self.grids[slot.0];
                let cells = if row == rows.len() { Some(&self.histories[slot.0]) } else { rows.get(row) };
                cells.and_then(|cells| cells.get(column)?.as_ref()).ok_or(Gap::Absent)
            }
            _ => Err(Gap::Undefined),
        }
    }

    pub fn value(&self, term: &Term) -> Result<Value, Gap> {
        match term {
            Term::Text(text) => Ok(Value::Word(text.clone())),
            _ if term.slot().is_some() => self.stored(term).cloned(),
            _ => self.number(term).map(Value::Number),
        }
    }

    /// A term's value if it is a matter of plain arithmetic within 64 bits, as nearly every one is. That is several times
    /// faster than the exact way, which decides whenever this gives nothing.
    #[inline(always)]
    pub fn quick(&self, term: &Term) -> Option<i64> {
        match term {
            Term::Slot(slot) => self.get(*slot)?.number()?.narrow(),
            Term::Constant(number) => number.narrow(),
            _ => self.quick_compound(term),
        }
    }

    fn quick_compound(&self, term: &Term) -> Option<i64> {
        let (operator, left, right) = match term {
            Term::Binary(operator, left, right) => (operator, self.quick(left)?, right),
            Term::Position(scope) => return Some(self.finished[scope.0] as i64 + 1),
            Term::Total(total) | Term::Earlier(total) => return self.totals[total.0].as_ref()?.narrow(),
            Term::Visited(_) => return Some(self.visited as i64 + 1),
            Term::Unary(Unary::Abs, inner) => return self.quick(inner)?.checked_abs(),
            Term::Near { .. } | Term::Each { .. } => return self.stored(term).ok()?.number()?.narrow(),
            _ => return None,
        };
        match operator {
            Binary::AtMost => Some((left <= self.quick(right)?).into()),
            Binary::Less => Some((left < self.quick(right)?).into()),
            Binary::Equal => Some((left == self.quick(right)?).into()),
            Binary::Unequal => Some((left != self.quick(right)?).into()),
            Binary::Add => left.checked_add(self.quick(right)?),
            Binary::Subtract => left.checked_sub(self.quick(right)?),
            Binary::Multiply => left.checked_mul(self.quick(right)?),
            Binary::And if left == 0 => Some(0),
            Binary::And => Some((self.quick(right)? != 0).into()),
            Binary::Implies if left == 0 => Some(1),
            Binary::Implies => self.quick(right),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn number(&self, term: &Term) -> Result<Number, Gap> {
        match self.quick(term) {
            Some(narrow) => Ok(Number::Small(narrow.into())),
            None => self.exact(term),
        }
    }

    fn exact(&self, term: &Term) -> Result<Number, Gap> {
        match term {
            Term::Constant(number) => Ok(number.clone()),
            Term::Binary(operator, left, right) => {
                let left = self.exact(left)?;
                match (operator, left.is_zero()) {
                    (Binary::And, true) => Ok(Number::ZERO),
                    (Binary::Or, false) | (Binary::Implies, true) => Ok(Number::ONE),
                    _ => operator.apply(&left, &self.exact(right)?),
                }
            }
            Term::Unary(operator, inner) => operator.apply(&self.exact(inner)?),
            Term::Position(scope) => Ok((self.finished[scope.0] + 1).into()),
            Term::Visited(_) => Ok((self.visited + 1).into()),
            Term::Total(total) | Term::Earlier(total) => self.totals[total.0].clone().ok_or(Gap::Absent),
            Term::Within(..) => Err(Gap::Inexact),
            Term::Words(operator, left, right) => {
                Ok(operator.accepts(self.value(left)?.cmp(&self.value(right)?)).into())
            }
            Term::Matches(word, pattern) => match self.stored(word)? {
                Value::Word(word) => self.matches(pattern, word).map(Number::from),
                Value::Number(_) => Err(Gap::Undefined),
            },
            _ => self.stored(term)?.number().cloned().ok_or(Gap::Undefined),
        }
    }

    fn repeats(&self, count: &Term) -> Result<usize, Gap> {
        let count = self.number(count)?;
        if count.is_negative() { Err(Gap::Undefined) } else { Ok(count.as_count()) }
    }

    /// A pattern with the counts that it has here.
    pub fn resolve(&self, pattern: &Pattern<Term>) -> Result<Pattern<usize>, Gap> {
        pattern.try_map(&mut |count| self.repeats(count))
    }

    fn matches(&self, pattern: &Pattern<Term>, word: &[u8]) -> Result<bool, Gap> {
        match pattern {
            Pattern::Repeat { piece, least, most: Some(most) } if let Pattern::Letter(letters) = **piece => {
                let lengths = self.repeats(least)?..=self.repeats(most)?;
                Ok(lengths.contains(&word.len()) && word.iter().all(|&letter| letters.contains(letter)))
            }
            _ => Ok(self.resolve(pattern)?.matches(word)),
        }
    }

    /// What a term can be, if `unknown` is somewhere in its range and everything else is as it is now.
    pub fn range(&self, term: &Term, unknown: Option<(SlotId, &Interval)>) -> Interval {
        let is_absent = Cell::new(false);
        let range = Interval::of(term, &|leaf| match unknown {
            Some((slot, range)) if *leaf == Term::Slot(slot) => range.clone(),
            Some((slot, _)) if leaf.mentions(&Term::Slot(slot)) => Interval::ALL,
            _ => self
                .number(leaf)
                .inspect_err(|gap| is_absent.set(is_absent.get() || *gap == Gap::Absent))
                .map_or(Interval::ALL, Interval::point),
        });
        if is_absent.get() { Interval::ALL } else { range }
    }

    /// Whether a condition is met. One about something that does not exist is.
    #[inline(always)]
    pub fn holds(&self, condition: &Term) -> bool {
        self.quick(condition).map_or_else(|| self.holds_exactly(condition), |truth| truth != 0)
    }

    fn holds_exactly(&self, condition: &Term) -> bool {
        match self.exact(condition) {
            Ok(truth) => !truth.is_zero(),
            Err(Gap::Absent) => true,
            Err(Gap::Undefined) => false,
            Err(Gap::Inexact) => self.range(condition, None).is_true(),
        }
    }

    /// Whether a condition on every earlier round has a guard that fails whichever round that is.
    pub(super) fn is_waived(&self, condition: &Term) -> bool {
        use Binary::{Divide, FloorDivide, Power, Remainder};
        let Term::Binary(Binary::Implies, guard, _) = condition else { return false };
        let may_be_undefined = |part: &Term| {
            matches!(part, Term::Binary(Divide | FloorDivide | Power | Remainder, ..) | Term::Unary(Unary::Root, _))
        };
        let is_visited = |part: &Term| matches!(part, Term::Each { .. } | Term::Visited(_));
        let fails = |own: &&Term| !own.any(is_visited) && self.quick(own) == Some(0);
        guard.conjuncts().iter().any(fails) && !guard.any(may_be_undefined)
    }

    /// Whether a condition that looks ahead may yet be met.
    pub fn may_hold(&self, condition: &Term) -> bool {
        match self.number(condition) {
            Ok(truth) => !truth.is_zero(),
            Err(Gap::Absent | Gap::Undefined) => true,
            Err(Gap::Inexact) => !self.range(condition, None).is_false(),
        }
    }

    /// Nothing if this round has no such member.
    #[inline]
    pub(super) fn key(&self, member: &[Term]) -> Option<Key> {
        let narrow = |term: &Term| self.quick(term).or_else(|| self.exact(term).ok()?.narrow());
        let pair = match member {
            [only] => narrow(only).zip(Some(0)),
            [first, second] => narrow(first).zip(narrow(second)),
            _ => None,
        };
        match pair {
            Some((first, second)) => Some(Key::Pair(first, second)),
            None => member.iter().map(|term| self.value(term).ok()).collect::<Option<_>>().map(Key::Other),
        }
    }
}
