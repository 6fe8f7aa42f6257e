//! An input as columns of values, and writing it again after an edit.
//!
//! The rounds of a scope are numbered through the whole input, so a slot's values form one column. When a draft is
//! written, each value moves to the nearest that the spec allows there. An edit therefore need not be exact: it can
//! lower `n`, and leave it to the writing to pull `r <= n` down after it.

use std::borrow::Cow;
use std::ops::Range;

use crate::guide::Guide;
use crate::number::Number;
use crate::plan::{Kind, Plan, ROOT, ScopeId, SlotId, Word};
use crate::read::{Listener, read};
use crate::state::{State, Value};
use crate::write::{Chooser, Stuck, write};

/// How far on each side a value that is refused looks for one that is not.
const REACH: usize = 8;

pub type Column = Vec<Option<Value>>;

pub struct Record {
    pub columns: Vec<Column>,
    /// For each scope and each round of its parent, the rounds that it had there.
    pub runs: Vec<Vec<Range<usize>>>,
    /// How many rounds each scope had in all.
    pub rounds: Vec<usize>,
}

struct Recorder<'a> {
    plan: &'a Plan,
    record: Record,
}

impl Recorder<'_> {
    /// Gives a scope an empty run in each round of its parent that passed it by.
    fn catch_up(&mut self, scope: ScopeId) -> usize {
        let runs = &mut self.record.runs[scope.0];
        let end = runs.last().map_or(0, |run| run.end);
        if scope != ROOT {
            runs.resize(self.record.rounds[self.plan[scope].parent.0], end..end);
        }
        end
    }
}

impl Listener for Recorder<'_> {
    fn value(&mut self, slot: SlotId, value: &Value) {
        let column = &mut self.record.columns[slot.0];
        column.resize(self.record.rounds[self.plan[slot].scope.0], None);
        column.push(Some(value.clone()));
        if let (Kind::Word(word), Value::Word(letters)) = (&self.plan[slot].kind, value) {
            self.value(word.length, &Value::Number(letters.len().into()));
        }
    }

    fn round_ended(&mut self, scope: ScopeId) {
        self.record.rounds[scope.0] += 1;
    }

    fn closed(&mut self, scope: ScopeId) {
        let run = self.catch_up(scope)..self.record.rounds[scope.0];
        if let Some(slot) = self.plan.rounds_slot(scope) {
            self.value(slot, &Value::Number(run.len().into()));
        }
        self.record.runs[scope.0].push(run);
    }
}

impl Record {
    /// Nothing if the input is not legal.
    pub fn of(plan: &Plan, input: &[u8]) -> Option<Self> {
        let (slots, scopes) = (plan.slots.len(), plan.scopes.len());
        let record = Self { columns: vec![Vec::new(); slots], runs: vec![Vec::new(); scopes], rounds: vec![0; scopes] };
        let mut recorder = Recorder { plan, record };
        if !matches!(read(plan, input, &mut recorder), Ok(None)) {
            return None;
        }
        for scope in plan.scope_ids() {
            recorder.catch_up(scope);
        }
        let mut record = recorder.record;
        for (column, slot) in record.columns.iter_mut().zip(&plan.slots) {
            column.resize(record.rounds[slot.scope.0], None);
        }
        Some(record)
    }

    pub fn number(&self, cell: Cell) -> Option<&Number> {
        self.columns[cell.slot.0][cell.round].as_ref()?.number()
    }

    /// The rounds of `inner` that lie in the round of a cell. `inner` must be the cell's scope or lie in it.
    pub fn rounds_under(&self, plan: &Plan, cell: Cell, inner: ScopeId) -> Range<usize> {
        if inner == plan[cell.slot].scope || inner == ROOT {
            return cell.round..cell.round + 1;
        }
        let runs = &self.runs[inner.0][self.rounds_under(plan, cell, plan[inner].parent)];
        runs.first().zip(runs.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    /// The round of `outer` that a round of `inner` lies in.
    pub fn round_around(&self, plan: &Plan, inner: ScopeId, round: usize, outer: ScopeId) -> usize {
        let scopes = plan.outwards(inner).take_while(|&scope| scope != outer);
        scopes.fold(round, |round, scope| self.runs[scope.0].partition_point(|run| run.end <= round))
    }
}

/// One value of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub slot: SlotId,
    pub round: usize,
}

/// A record with changes.
pub struct Draft<'a> {
    pub record: &'a Record,
    pub columns: Vec<Cow<'a, Column>>,
    /// For each scope, which of its rounds are left out.
    pub dropped: Vec<Vec<bool>>,
}

impl<'a> Draft<'a> {
    pub fn new(record: &'a Record) -> Self {
        let dropped = record.rounds.iter().map(|&rounds| vec![false; rounds]).collect();
        Self { record, columns: record.columns.iter().map(Cow::Borrowed).collect(), dropped }
    }

    pub fn get(&self, cell: Cell) -> Option<&Value> {
        self.columns[cell.slot.0][cell.round].as_ref()
    }

    pub fn set(&mut self, cell: Cell, value: Value) {
        self.columns[cell.slot.0].to_mut()[cell.round] = Some(value);
    }

    pub fn add(&mut self, cell: Cell, amount: &Number) {
        if let Some(Value::Number(old)) = self.get(cell) {
            self.set(cell, Value::Number(old + amount));
        }
    }

    /// A legal input that is as near to the draft as one pass finds, with no more than `most_tokens`.
    pub fn written(&self, plan: &Plan, guide: &Guide, most_tokens: usize) -> Option<Vec<u8>> {
        let scopes = plan.scopes.len();
        let mut replay =
            Replay { plan, guide, draft: self, left: vec![0..0; scopes], current: vec![None; scopes], most_tokens };
        let mut text = Vec::new();
        write(plan, &mut replay, &mut text).ok().map(|()| text)
    }
}

struct Replay<'a> {
    plan: &'a Plan,
    guide: &'a Guide,
    draft: &'a Draft<'a>,
    /// For each scope, the rounds of the record that its run has still to use, and the one in use.
    left: Vec<Range<usize>>,
    current: Vec<Option<usize>>,
    most_tokens: usize,
}

impl Replay<'_> {
    fn wanted(&self, slot: SlotId) -> Option<&Value> {
        self.draft.get(Cell { slot, round: self.current[self.plan[slot].scope.0]? })
    }

    fn number(&self, state: &mut State, slot: SlotId, wanted: Option<&Number>) -> Option<()> {
        let choices = self.guide.choices(state, slot)?;
        let first = choices.nearest(wanted.map_or(Number::ZERO, |wanted| choices.units(wanted)));
        if let Some(mut members) = self.guide.members(state, slot, &choices) {
            members.sort_by_key(|member| (member - &first).abs());
            return members
                .into_iter()
                .find_map(|member| self.guide.try_value(state, slot, choices.value(member)).ok());
        }
        let is_taken = |attempt: usize| {
            let distance = &choices.step * &attempt.div_ceil(2).into();
            let units = if attempt % 2 == 1 { &first - &distance } else { &first + &distance };
            self.guide.try_value(state, slot, choices.value(choices.nearest(units))).is_ok()
        };
        (0..=2 * REACH).any(is_taken).then_some(())
    }

    /// A word that is too long is cut, and one that is too short is filled up.
    fn word(&self, state: &mut State, slot: SlotId, word: &Word) -> Option<()> {
        let mut letters = match self.wanted(slot) {
            Some(Value::Word(letters)) => letters.to_vec(),
            _ => Vec::new(),
        };
        self.number(state, word.length, Some(&letters.len().into()))?;
        let length = Some(state.count_in(word.length)).filter(|&length| length <= self.most_tokens)?;
        let filler = word.pattern.as_ref().and_then(|pattern| pattern.alphabet().iter().next());
        letters.resize(length, filler.unwrap_or(b'a'));
        if let Some(pattern) = word.letter.and(word.pattern.as_ref()) {
            self.guide.mend_letters(state, word, &state.resolve(pattern).ok()?, &mut letters, |_| 0);
        }
        state.set(slot, Value::Word(letters.into())).ok()
    }
}

impl Chooser for Replay<'_> {
    fn choose(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        let mut number = |slot| self.number(state, slot, self.wanted(slot).and_then(Value::number));
        let chosen = match &self.plan[slot].kind {
            Kind::Word(word) => self.word(state, slot, word),
            Kind::Real { decimals } => number(*decimals).and_then(|()| number(slot)),
            _ => number(slot),
        };
        chosen.ok_or(Stuck::DeadEnd(self.plan[slot].origin))
    }

    fn opened(&mut self, _: &State, scope: ScopeId, count: usize) -> Result<(), Stuck> {
        let around = if scope == ROOT { Some(0) } else { self.current[self.plan[scope].parent.0] };
        self.left[scope.0] = around.map_or(0..0, |round| self.draft.record.runs[scope.0][round].clone());
        // Rounds that the record does not have are made up, but only as many as could still give a shorter input.
        let made_up = count.saturating_sub(self.left[scope.0].len());
        self.most_tokens = self.most_tokens.checked_sub(made_up).ok_or(Stuck::TooLarge)?;
        Ok(())
    }

    fn round_started(&mut self, _: &State, scope: ScopeId) {
        self.current[scope.0] = self.left[scope.0].find(|&round| !self.draft.dropped[scope.0][round]);
    }
}
