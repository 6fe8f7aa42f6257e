//! A model made ready for use: names are resolved, and each constraint is tied to the moment when it can be decided.
//!
//! An input is a run of *slots*. A slot is a token, or something that is decided along with one: a word's length, a
//! real number's decimals, the alternative that a line takes. Every list and every `repeat` is a *scope*, whose slots
//! get a value in each *round*. So are the letters of a word, where a constraint names them: that scope is no part of
//! the layout, and is gone through whenever the word gets a value. A constraint becomes *checks*, each made at the
//! latest *event* that it depends on.
//! Reading, drawing, enumerating and shrinking all walk this one plan.

mod cells;
mod collections;
mod kinds;
mod layout;
mod lower;
mod names;
mod place;
mod ranges;
mod rules;
pub mod term;
mod totals;

use std::ops::Index;
use std::sync::Arc;

pub use self::kinds::Kinds;
pub use self::rules::conditions;
use self::term::{Binary, Term};
use super::mistake::Mistake;
use super::model::{GraphProperty, Model, Origin};
use super::pattern::{Letters, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlotId(pub usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(pub usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TotalId(pub usize);
/// Stands for a constraint or a line of the layout, in messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OriginId(pub usize);

/// The whole input, which has one round.
pub const ROOT: ScopeId = ScopeId(0);

#[derive(Debug, Default)]
pub struct Plan {
    pub layout: Vec<Node>,
    /// In the order of the input.
    pub slots: Vec<Slot>,
    pub scopes: Vec<Scope>,
    pub totals: Vec<Total>,
    pub collections: Vec<Collection>,
    pub origins: Vec<Origin>,
    /// Every event, in the order of the input.
    pub events: Vec<Event>,
}

#[derive(Debug)]
pub enum Node {
    Line(Vec<Field>),
    Repeat { scope: ScopeId, body: Vec<Node> },
    OneOf { choice: SlotId, lines: Vec<Vec<Field>> },
}

#[derive(Debug)]
pub enum Field {
    Token(SlotId),
    List { scope: ScopeId, token: SlotId },
    Fixed(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The start of each round.
    Round(ScopeId),
    Read(SlotId),
    /// After the last round.
    Close(ScopeId),
}

#[derive(Debug)]
pub struct Slot {
    /// What a message calls it.
    pub name: String,
    pub kind: Kind,
    pub scope: ScopeId,
    /// Its place in [`Plan::events`].
    pub time: usize,
    pub branch: Option<Branch>,
    /// The first `steady_checks` of them compare it with something that is the same in all its rounds.
    pub checks: Vec<Check>,
    pub steady_checks: usize,
    /// Whether a check needs its values from other rounds.
    pub is_kept: bool,
    pub origin: OriginId,
}

#[derive(Debug)]
pub enum Kind {
    Integer,
    Real {
        decimals: SlotId,
    },
    Word(Word),
    /// The ASCII code of one of these.
    Letter(Letters),
    Length,
    Decimals,
    /// Of this text in a word.
    Occurrences(Arc<[u8]>),
    /// Which alternative, from 0.
    Choice,
    /// How many rounds a `repeat until` has. A writer decides that first; a reader never needs it.
    Rounds,
}

#[derive(Debug)]
pub struct Word {
    pub length: SlotId,
    pub occurrences: Vec<SlotId>,
    /// The slot that takes each letter in turn, if a constraint names them.
    pub letter: Option<SlotId>,
    /// The letters that constraints name.
    pub named: Letters,
    /// The first pattern that is known by the time of the word. Every pattern is also a check.
    pub pattern: Option<Pattern<Term>>,
    /// Whether it may hold spaces, and so takes the rest of its line.
    pub has_spaces: bool,
}

/// One alternative of a `one of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    pub choice: SlotId,
    pub index: usize,
}

#[derive(Debug)]
pub struct Scope {
    /// The root is its own parent.
    pub parent: ScopeId,
    pub branch: Option<Branch>,
    pub count: Term,
    pub ending: Ending,
    /// The number that the spec gives its first round. Terms count from 1 all the same.
    pub first: i128,
    /// The places of its events in [`Plan::events`].
    pub opens: usize,
    pub closes: usize,
    pub slots: Vec<SlotId>,
    pub totals: Vec<TotalId>,
    pub collections: Vec<usize>,
    /// The slots and the collections of the scopes in it that last over all its rounds, as over the rows of a grid.
    pub grids: Vec<SlotId>,
    pub grid_collections: Vec<usize>,
    pub round_checks: Vec<Check>,
    pub closing_checks: Vec<Check>,
    pub origin: OriginId,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    Counted,
    Line(Vec<u8>),
    EndOfInput,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub test: Test,
    pub origin: OriginId,
}

#[derive(Clone, Debug)]
pub enum Test {
    Holds(Term),
    /// For every finished round of a scope.
    HoldsForEach(ScopeId, Term),
    /// This round's member fits into a collection.
    Fits {
        collection: usize,
        member: Vec<Term>,
    },
    /// A collection is as it must be in the end.
    Complete(usize),
}

/// A sum, a least or a greatest value over the rounds of a scope.
#[derive(Debug)]
pub struct Total {
    pub name: String,
    pub scope: ScopeId,
    pub operator: Binary,
    /// One for each alternative that has the names.
    pub terms: Vec<Term>,
}

/// Values that must be distinct, or edges that must form a kind of graph.
#[derive(Debug)]
pub struct Collection {
    pub scope: ScopeId,
    /// Whether it goes on through all the runs of its scope in one run of the scope around that.
    pub spans_grid: bool,
    /// Nothing for distinct values.
    pub graph: Option<GraphProperty>,
    /// One for each alternative that has the names.
    pub members: Vec<Vec<Term>>,
    pub points: Option<Term>,
    /// The first point's number.
    pub base: i128,
    pub origin: OriginId,
}

impl Index<SlotId> for Plan {
    type Output = Slot;

    fn index(&self, slot: SlotId) -> &Slot {
        &self.slots[slot.0]
    }
}

impl Index<ScopeId> for Plan {
    type Output = Scope;

    fn index(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0]
    }
}

impl Index<TotalId> for Plan {
    type Output = Total;

    fn index(&self, total: TotalId) -> &Total {
        &self.totals[total.0]
    }
}

impl Index<OriginId> for Plan {
    type Output = Origin;

    fn index(&self, origin: OriginId) -> &Origin {
        &self.origins[origin.0]
    }
}

impl Plan {
    pub fn new(model: &Model) -> Result<Self, Mistake> {
        let mut builder =
            Builder { plan: Self::default(), kinds: Kinds::of(model), tokens: Vec::new(), lowered: 0, anchor: None };
        builder.layout(&model.layout)?;
        builder.rules(&model.rules)?;
        builder.order_checks();
        Ok(builder.plan)
    }

    pub fn slot_ids(&self) -> impl DoubleEndedIterator<Item = SlotId> + use<> {
        (0..self.slots.len()).map(SlotId)
    }

    /// All but the root.
    pub fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (1..self.scopes.len()).map(ScopeId)
    }

    pub fn time(&self, event: Event) -> usize {
        match event {
            Event::Round(scope) => self[scope].opens,
            Event::Read(slot) => self[slot].time,
            Event::Close(scope) => self[scope].closes,
        }
    }

    /// The scope whose round an event is part of.
    pub fn scope_at(&self, event: Event) -> ScopeId {
        match event {
            Event::Round(scope) => scope,
            Event::Read(slot) => self[slot].scope,
            Event::Close(scope) => self[scope].parent,
        }
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self[outer].opens <= self[inner].opens && self[inner].opens <= self[outer].closes
    }

    /// `scope` and those around it, innermost first and without the root.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| Some(self[inner].parent)).take_while(|&scope| scope != ROOT)
    }

    /// The scope whose rounds are the rows, if a slot is taken as the cell of a grid.
    pub fn rows_of(&self, slot: SlotId) -> ScopeId {
        self[self[slot].scope].parent
    }

    /// How many rounds a scope has in all the rows around it, if that is known before the first.
    pub fn cell_count(&self, scope: ScopeId) -> Option<Term> {
        let (own, rows) = (&self[scope], &self[self[scope].parent]);
        let is_known = rows.ending == Ending::Counted && own.branch.is_none() && self.is_steady(&own.count, own.parent);
        is_known.then(|| rows.count.clone().times(own.count.clone()))
    }

    /// Whether the rounds of a scope are the letters of a word.
    pub fn is_spelling(&self, scope: ScopeId) -> bool {
        self[scope].slots.first().is_some_and(|&slot| matches!(self[slot].kind, Kind::Letter(_)))
    }

    /// The event after which a term can be worked out.
    pub fn event_of(&self, term: &Term) -> Event {
        let mut latest = Event::Round(ROOT);
        term.walk(&mut |part| {
            let event = match *part {
                Term::Slot(slot) | Term::Near { slot, offset: 1.., .. } if !self.is_parallel(part) => Event::Read(slot),
                Term::Near { scope, .. } | Term::Position(scope) | Term::Visited(scope) => Event::Round(scope),
                Term::Each { slot, .. } => Event::Round(self[slot].scope),
                Term::Cell { slot, .. } => Event::Round(self.rows_of(slot)),
                Term::Element { slot, .. } => Event::Close(self[slot].scope),
                Term::Earlier(total) => Event::Round(self[total].scope),
                Term::Total(total) => Event::Close(self[total].scope),
                _ => return,
            };
            if self.time(event) > self.time(latest) {
                latest = event;
            }
        });
        latest
    }

    /// Whether a term is the element of an earlier list that goes with the current round.
    pub fn is_parallel(&self, term: &Term) -> bool {
        matches!(*term, Term::Near { slot, scope, .. } if self[slot].scope != scope)
    }

    /// Whether a term is known before a scope opens, and so is the same in all its rounds.
    pub fn is_steady(&self, term: &Term, scope: ScopeId) -> bool {
        self.time(self.event_of(term)) < self[scope].opens
    }

    /// The slot that holds the number of rounds of a `repeat until`.
    pub fn rounds_slot(&self, scope: ScopeId) -> Option<SlotId> {
        match self[scope].count {
            Term::Slot(slot) if self[scope].ending != Ending::Counted => Some(slot),
            _ => None,
        }
    }

    pub fn checks_at(&self, event: Event) -> &[Check] {
        match event {
            Event::Round(scope) => &self[scope].round_checks,
            Event::Read(slot) => &self[slot].checks,
            Event::Close(scope) => &self[scope].closing_checks,
        }
    }
}

/// A plan in the making. Its methods are spread over this folder's files.
struct Builder {
    plan: Plan,
    kinds: Kinds,
    /// The slots that the layout names. A name has one for each alternative that holds it.
    tokens: Vec<SlotId>,
    /// How many expressions have been lowered.
    lowered: usize,
    /// The cell that is being read, while a constraint on a grid's cells is lowered.
    anchor: Option<cells::Anchor>,
}

impl Builder {
    fn origin(&mut self, origin: &Origin) -> OriginId {
        self.plan.origins.push(origin.clone());
        OriginId(self.plan.origins.len() - 1)
    }

    fn add_check(&mut self, event: Event, test: Test, origin: OriginId) {
        let checks = match event {
            Event::Round(scope) => &mut self.plan.scopes[scope.0].round_checks,
            Event::Read(slot) => &mut self.plan.slots[slot.0].checks,
            Event::Close(scope) => &mut self.plan.scopes[scope.0].closing_checks,
        };
        checks.push(Check { test, origin });
    }

    /// Bounds come first, so that an edge to a point that does not exist is reported as that.
    fn order_checks(&mut self) {
        for slot in self.plan.slot_ids() {
            let mut checks = std::mem::take(&mut self.plan.slots[slot.0].checks);
            let is_steady = |check: &Check| {
                let Test::Holds(Term::Binary(Binary::Less | Binary::AtMost, left, right)) = &check.test else {
                    return false;
                };
                let bounds = |one: &Term, other: &Term| {
                    *one == Term::Slot(slot) && self.plan.is_steady(other, self.plan[slot].scope)
                };
                bounds(left, right) || bounds(right, left)
            };
            checks.sort_by_key(|check| (matches!(check.test, Test::Fits { .. }), !is_steady(check)));
            let steady_checks = checks.iter().filter(|check| is_steady(check)).count();
            let own = &mut self.plan.slots[slot.0];
            (own.checks, own.steady_checks) = (checks, steady_checks);
        }
    }
}
