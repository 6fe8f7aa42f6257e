//! What is known part of the way through an input, whether it is being read or written.
//!
//! Totals, histories and collections take in a round only when it ends. Until then a value can be set again, and
//! a whole round can be started again, with nothing to undo.

mod collection;
mod evaluate;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use self::collection::{Key, Members};
use super::number::Number;
use super::plan::term::{Binary, Term};
use super::plan::{Check, Kind, Plan, ScopeId, SlotId, Test, Word};
use judge_primitives::text::{cut, quote};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Number(Number),
    Word(Arc<[u8]>),
}

impl Value {
    pub fn letter(letter: u8) -> Self {
        Self::Number(Number::Small(letter.into()))
    }

    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            Self::Word(_) => None,
        }
    }
}

/// Short, and safe to show.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => out.write_str(&cut(&number.to_string(), 50)),
            Self::Word(word) => out.write_str(&quote(word)),
        }
    }
}

pub struct State<'a> {
    pub plan: &'a Plan,
    values: Vec<Option<Value>>,
    /// For the slots that are kept, their value in each finished round.
    histories: Vec<Vec<Option<Value>>>,
    /// For the slots that are a grid's cells, the history of each finished row.
    grids: Vec<Vec<Vec<Option<Value>>>>,
    /// For each slot, integers that are known to pass its steady checks in this run of its scope.
    cleared: Vec<Range<i64>>,
    /// For each scope, how many of its rounds have ended.
    finished: Vec<usize>,
    totals: Vec<Option<Number>>,
    collections: Vec<Members>,
    /// For each collection, the current round's member.
    offered: Vec<Option<Key>>,
    /// For each collection that spans a grid, the members from the current row, which go if that starts again.
    of_row: Vec<Vec<Key>>,
    /// The round, from 0, that a check over every round has reached.
    visited: usize,
    /// How many rounds such checks have visited in all.
    pub visits: u64,
}

/// How often `text` occurs in `word`, overlaps included.
fn occurrences(word: &[u8], text: &[u8]) -> usize {
    word.windows(text.len().max(1)).filter(|window| *window == text).count()
}

impl<'a> State<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            values: vec![None; plan.slots.len()],
            histories: vec![Vec::new(); plan.slots.len()],
            grids: vec![Vec::new(); plan.slots.len()],
            cleared: vec![0..0; plan.slots.len()],
            finished: vec![0; plan.scopes.len()],
            totals: vec![None; plan.totals.len()],
            collections: plan.collections.iter().map(|_| Members::default()).collect(),
            offered: vec![None; plan.collections.len()],
            of_row: vec![Vec::new(); plan.collections.len()],
            visited: 0,
            visits: 0,
        }
    }

    pub fn finished_rounds(&self, scope: ScopeId) -> usize {
        self.finished[scope.0]
    }

    pub fn get(&self, slot: SlotId) -> Option<&Value> {
        self.values[slot.0].as_ref()
    }

    /// A slot's value as a count, or 0 if it has none.
    pub fn count_in(&self, slot: SlotId) -> usize {
        self.get(slot).and_then(Value::number).map_or(0, Number::as_count)
    }

    fn steady_range(&self, slot: SlotId) -> Option<Range<i64>> {
        let (own, mut range) = (&self.plan[slot], i64::MIN..i64::MAX);
        for check in &own.checks[..own.steady_checks] {
            let Test::Holds(Term::Binary(operator, left, right)) = &check.test else { return None };
            let is_strict = *operator == Binary::Less;
            // A bound past 64 bits still clears the integers that are within them.
            let narrow =
                |bound: &Term| Some(self.number(bound).ok()?.small()?.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
            if **left == Term::Slot(slot) {
                range.end = range.end.min(narrow(right)?.saturating_add((!is_strict).into()));
            } else {
                range.start = range.start.max(narrow(left)?.saturating_add(is_strict.into()));
            }
        }
        Some(range)
    }

    pub fn open(&mut self, scope: ScopeId) {
        let plan = self.plan;
        self.finished[scope.0] = 0;
        for slot in &plan[scope].slots {
            self.histories[slot.0].clear();
            self.cleared[slot.0] = self.steady_range(*slot).unwrap_or(0..0);
        }
        for &total in &plan[scope].totals {
            self.totals[total.0] = (plan[total].operator == Binary::Add).then_some(Number::ZERO);
        }
        for slot in &plan[scope].grids {
            self.grids[slot.0].clear();
        }
        for &collection in plan[scope].collections.iter().chain(&plan[scope].grid_collections) {
            let of_row = std::mem::take(&mut self.of_row[collection]);
            if plan.collections[collection].spans_grid && plan.collections[collection].scope == scope {
                of_row.iter().for_each(|key| self.collections[collection].remove(key));
                continue;
            }
            let points = plan.collections[collection].points.as_ref().and_then(|points| self.number(points).ok());
            self.collections[collection] = Members::new(&plan.collections[collection], points);
        }
    }

    #[inline]
    pub fn start_round(&mut self, scope: ScopeId) -> Result<(), &'a Check> {
        let own = &self.plan[scope];
        for slot in &own.slots {
            self.values[slot.0] = None;
        }
        for &collection in &own.collections {
            self.offered[collection] = None;
        }
        for slot in &own.grids {
            self.histories[slot.0].clear();
        }
        self.check(&own.round_checks)
    }

    /// Gives a slot its value, and a word's measures theirs, and makes their checks.
    #[inline(always)]
    pub fn set(&mut self, slot: SlotId, value: Value) -> Result<(), &'a Check> {
        let own = &self.plan[slot];
        let is_cleared =
            value.number().and_then(Number::narrow).is_some_and(|narrow| self.cleared[slot.0].contains(&narrow));
        self.values[slot.0] = Some(value);
        match &own.kind {
            Kind::Choice => self.forget_alternatives(slot),
            Kind::Word(word) => return self.set_word(slot, word),
            _ => {}
        }
        self.check(&own.checks[if is_cleared { own.steady_checks } else { 0 }..])
    }

    fn set_word(&mut self, slot: SlotId, measures: &Word) -> Result<(), &'a Check> {
        let Some(Value::Word(word)) = self.get(slot).cloned() else { return Ok(()) };
        self.set(measures.length, Value::Number(word.len().into()))?;
        for &counter in &measures.occurrences {
            let Kind::Occurrences(text) = &self.plan[counter].kind else { continue };
            self.set(counter, Value::Number(occurrences(&word, text).into()))?;
        }
        self.check(&self.plan[slot].checks)?;
        let Some(letter) = measures.letter else { return Ok(()) };
        let scope = self.plan[letter].scope;
        self.open(scope);
        for &own in word.iter() {
            self.start_round(scope)?;
            self.set(letter, Value::letter(own))?;
            self.end_round(scope);
        }
        self.close(scope)
    }

    /// The totals of a list in an alternative must not outlive the round that took it.
    fn forget_alternatives(&mut self, choice: SlotId) {
        let plan = self.plan;
        for scope in plan.scopes.iter().filter(|scope| scope.branch.is_some_and(|branch| branch.choice == choice)) {
            scope.totals.iter().for_each(|total| self.totals[total.0] = None);
            scope.slots.iter().for_each(|slot| self.histories[slot.0].clear());
        }
    }

    pub fn end_round(&mut self, scope: ScopeId) {
        let plan = self.plan;
        // A later total may be of an earlier one as it stood before this round.
        for &total in plan[scope].totals.iter().rev() {
            for term in &plan[total].terms {
                let Ok(share) = self.number(term) else { continue };
                self.totals[total.0] = match &self.totals[total.0] {
                    Some(before) => plan[total].operator.apply(before, &share).ok(),
                    None => Some(share),
                };
            }
        }
        for &collection in &plan[scope].collections {
            if let Some(key) = self.offered[collection].take() {
                if plan.collections[collection].spans_grid {
                    self.of_row[collection].push(key.clone());
                }
                self.collections[collection].add(key);
            }
        }
        for &collection in &plan[scope].grid_collections {
            self.of_row[collection].clear();
        }
        for slot in &plan[scope].grids {
            self.grids[slot.0].push(std::mem::take(&mut self.histories[slot.0]));
        }
        for &slot in plan[scope].slots.iter().filter(|&&slot| plan[slot].is_kept) {
            self.histories[slot.0].push(self.values[slot.0].clone());
        }
        self.finished[scope.0] += 1;
    }

    pub fn close(&mut self, scope: ScopeId) -> Result<(), &'a Check> {
        self.check(&self.plan[scope].closing_checks)
    }

    #[inline(always)]
    fn check(&mut self, checks: &'a [Check]) -> Result<(), &'a Check> {
        for check in checks {
            if !self.passes(&check.test) {
                return Err(check);
            }
        }
        Ok(())
    }

    #[inline]
    fn passes(&mut self, test: &Test) -> bool {
        match test {
            Test::Holds(term) => self.holds(term),
            Test::HoldsForEach(scope, term) => self.holds_for_each(*scope, term),
            Test::Fits { collection, member } => {
                let Some(key) = self.key(member) else { return true };
                let fits = self.collections[*collection].offer(&key);
                self.offered[*collection] = Some(key);
                fits
            }
            Test::Complete(collection) => self.collections[*collection].shortfall().is_none(),
        }
    }

    fn holds_for_each(&mut self, scope: ScopeId, term: &Term) -> bool {
        if self.is_waived(term) {
            return true;
        }
        (0..self.finished[scope.0]).all(|round| {
            self.visited = round;
            self.visits += 1;
            self.holds(term)
        })
    }

    /// The values that a check which has just failed was about, as in "u is 3 and n is 2".
    pub fn evidence(&self, check: &Check) -> Vec<String> {
        let terms = match &check.test {
            Test::Holds(term) | Test::HoldsForEach(_, term) => std::slice::from_ref(term),
            Test::Fits { member, .. } => member,
            Test::Complete(collection) => return Vec::from_iter(self.collections[*collection].shortfall()),
        };
        let mut parts: Vec<&Term> = terms.iter().flat_map(Term::parts).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(self.plan.time(self.plan.event_of(part))));
        let mut facts = Vec::new();
        for part in parts {
            let (Some(name), Ok(value)) = (self.name_of(part), self.value(part)) else { continue };
            let fact = match value.number().filter(|_| self.is_letter(part)) {
                Some(code) => format!("{name} is {}", quote([code.as_count() as u8])),
                None => format!("{name} is {value}"),
            };
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        facts
    }

    /// Whether a scope is the rows or the columns of a grid, in which case `i` may stand for either.
    fn is_in_grid(&self, scope: ScopeId) -> bool {
        !self.plan[scope].grids.is_empty() || !self.plan[self.plan[scope].parent].grids.is_empty()
    }

    fn is_letter(&self, term: &Term) -> bool {
        term.slot().is_some_and(|slot| matches!(self.plan[slot].kind, Kind::Letter(_)))
    }

    fn name_of(&self, term: &Term) -> Option<String> {
        let plan = self.plan;
        let numbered = |scope: ScopeId, index: i128| index.saturating_add(plan[scope].first - 1);
        let element = |slot: SlotId, index| Some(format!("{}[{}]", plan[slot].name, numbered(plan[slot].scope, index)));
        match term {
            Term::Slot(slot) if self.is_letter(term) => element(*slot, self.finished[plan[*slot].scope.0] as i128 + 1),
            Term::Cell { slot, index } => {
                let [row, column] = [self.number(&index[0]).ok()?.small()?, self.number(&index[1]).ok()?.small()?];
                let (row, column) = (numbered(plan.rows_of(*slot), row), numbered(plan[*slot].scope, column));
                Some(format!("{}[{row}][{column}]", plan[*slot].name))
            }
            Term::Slot(slot) if !matches!(plan[*slot].kind, Kind::Choice) => Some(plan[*slot].name.clone()),
            Term::Near { slot, scope, offset } => element(*slot, self.finished[scope.0] as i128 + 1 + *offset as i128),
            Term::Each { slot, offset } => element(*slot, self.visited as i128 + 1 + *offset as i128),
            Term::Element { slot, index } => element(*slot, self.number(index).ok()?.small()?),
            Term::Position(scope) if plan[*scope].first == 1 && !self.is_in_grid(*scope) => Some("i".into()),
            Term::Earlier(total) if plan[*total].operator == Binary::Add => {
                Some(format!("{} before it", plan[*total].name))
            }
            Term::Total(total) | Term::Earlier(total) => Some(plan[*total].name.clone()),
            _ => None,
        }
    }
}
