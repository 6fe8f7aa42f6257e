//! Facts that come from the layout, from patterns and from collections.

use super::facts::{Claim, Source};
use super::linear::Linear;
use super::{Analysis, Side};
use crate::model::GraphProperty;
use crate::pattern::{Letters, Pattern};
use crate::plan::term::{Binary, Term};
use crate::plan::{Check, Collection, Event, Kind, Node, OriginId, ScopeId, SlotId, Test, Word};

/// How the constraints relate two slots of one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Any,
    Different,
    Rising { may_tie: bool },
    Falling { may_tie: bool },
}

/// Two integer slots that are the ends of edges, or are distinct together.
pub struct Pair {
    pub slots: [SlotId; 2],
    pub order: Order,
    pub properties: Vec<GraphProperty>,
    pub is_distinct: bool,
    /// The least and the greatest value that either can have, as known before their scope.
    pub span: Option<[Term; 2]>,
}

/// A stated inequality with no guard: its sum is at most zero.
pub struct Stated {
    pub sum: Linear,
    pub origin: OriginId,
}

impl Order {
    pub fn allows<T: Ord>(self, first: T, second: T) -> bool {
        match self {
            Self::Any => true,
            Self::Different => first != second,
            Self::Rising { may_tie } => first < second || (may_tie && first == second),
            Self::Falling { may_tie } => first > second || (may_tie && first == second),
        }
    }
}

/// The length of a pattern's shortest or longest word. Nothing if there is no longest.
fn length_of(pattern: &Pattern<Term>, side: Side) -> Option<Term> {
    let all = |pieces: &[Pattern<Term>]| pieces.iter().map(|piece| length_of(piece, side)).collect::<Option<Vec<_>>>();
    match pattern {
        Pattern::Letter(_) => Some(Term::ONE),
        Pattern::Sequence(pieces) => Some(all(pieces)?.into_iter().fold(Term::ZERO, Term::plus)),
        Pattern::Choice(pieces) => {
            let operator = if side == Side::Lower { Binary::Min } else { Binary::Max };
            all(pieces)?.into_iter().reduce(|one, other| Term::binary(operator, one, other))
        }
        Pattern::Repeat { piece, least, .. } if side == Side::Lower => {
            Some(length_of(piece, side)?.times(least.clone()))
        }
        Pattern::Repeat { piece, most, .. } => Some(length_of(piece, side)?.times(most.clone()?)),
    }
}

impl Analysis<'_> {
    pub(super) fn add_structure(&mut self) {
        let plan = self.plan;
        self.add_choices(&plan.layout);
        for slot in plan.slot_ids() {
            match &plan[slot].kind {
                Kind::Integer | Kind::Real { .. } => {}
                Kind::Word(word) => self.add_word(slot, word),
                Kind::Letter(alphabet) => self.add_letter(slot, *alphabet),
                _ => self.conclude(&Term::ZERO.at_most(Term::Slot(slot)), Event::Read(slot), &[], Source::Derived),
            }
        }
        self.pairs.clear();
        for scope in plan.scope_ids() {
            let origins = [plan[scope].origin];
            self.conclude(
                &Term::ZERO.at_most(plan[scope].count.clone()),
                Event::Close(scope),
                &origins,
                Source::Derived,
            );
            let stated = self.stated_in(scope);
            for &slot in &plan[scope].slots {
                for side in [Side::Upper, Side::Lower] {
                    self.add_chain(slot, side, &stated);
                    self.add_curve(slot, side, &stated);
                }
            }
            plan[scope].collections.iter().for_each(|&index| self.add_collection(&plan.collections[index], &stated));
        }
    }

    fn add_choices(&mut self, layout: &[Node]) {
        for node in layout {
            match node {
                Node::Line(_) => {}
                Node::Repeat { body, .. } => self.add_choices(body),
                Node::OneOf { choice, lines } => {
                    let exists = Term::Slot(*choice).plus(Term::ONE).at_most(Term::Constant(lines.len().into()));
                    self.conclude(&exists, Event::Read(*choice), &[], Source::Derived);
                }
            }
        }
    }

    fn add_word(&mut self, slot: SlotId, word: &Word) {
        let (plan, length) = (self.plan, Term::Slot(word.length));
        for &counter in &word.occurrences {
            self.conclude(&Term::Slot(counter).at_most(length.clone()), Event::Read(counter), &[], Source::Derived);
        }
        let is_pattern = |check: &&Check| matches!(check.test, Test::Holds(Term::Matches(..)));
        let (Some(pattern), Some(check)) = (&word.pattern, plan[slot].checks.iter().find(is_pattern)) else { return };
        let counts = pattern.counts();
        if counts.iter().any(|count| {
            self.may_be_absent(count)
                || !self.is_integer(count)
                || plan.time(plan.event_of(count)) >= plan[word.length].time
        }) {
            return;
        }
        let mut conditions: Vec<Term> = counts.into_iter().map(|count| Term::ZERO.at_most(count.clone())).collect();
        conditions.extend(length_of(pattern, Side::Lower).map(|shortest| shortest.at_most(length.clone())));
        conditions.extend(length_of(pattern, Side::Upper).map(|longest| length.at_most(longest)));
        for condition in conditions {
            self.conclude(&condition, Event::Read(word.length), &[check.origin], Source::Derived);
        }
    }

    fn add_letter(&mut self, slot: SlotId, alphabet: Letters) {
        let code = |letter: Option<u8>| Term::integer(letter.unwrap_or(0).into());
        let (first, last, own) = (code(alphabet.iter().next()), code(alphabet.iter().last()), Term::Slot(slot));
        for condition in [first.at_most(own.clone()), own.at_most(last)] {
            self.conclude(&condition, Event::Read(slot), &[], Source::Derived);
        }
    }

    fn stated_in(&self, scope: ScopeId) -> Vec<Stated> {
        let mut stated = Vec::new();
        for check in self.plan[scope].slots.iter().flat_map(|&slot| &self.plan[slot].checks) {
            let Test::Holds(condition) = &check.test else { continue };
            for fact in self.facts(condition, &[], Source::Stated) {
                if let (Claim::Negative { sum, .. }, true) = (fact.claim, fact.guards.is_empty()) {
                    stated.push(Stated { sum, origin: check.origin });
                }
            }
        }
        stated
    }

    fn order(&self, slots: [SlotId; 2], stated: &[Stated]) -> Order {
        let [first, second] = slots.map(Term::Slot);
        let unequal = [(&first, &second), (&second, &first)]
            .map(|(one, other)| Term::binary(Binary::Unequal, one.clone(), other.clone()));
        let mut checks = slots.iter().flat_map(|&slot| &self.plan[slot].checks);
        let differ = checks.any(|check| matches!(&check.test, Test::Holds(term) if unequal.contains(term)));
        for Stated { sum, .. } in
            stated.iter().filter(|stated| stated.sum.multiples.len() == 2 && !stated.sum.constant.is_negative())
        {
            let may_tie = sum.constant.is_zero() && !differ;
            match (sum.factor_of(&first), sum.factor_of(&second)) {
                (Some(1), Some(-1)) => return Order::Rising { may_tie },
                (Some(-1), Some(1)) => return Order::Falling { may_tie },
                _ => {}
            }
        }
        if differ { Order::Different } else { Order::Any }
    }

    /// How many values a slot can have in one run of its scope.
    fn width(&self, slot: SlotId) -> Option<Term> {
        Some(self.steady_bound(slot, Side::Upper)?.minus(self.steady_bound(slot, Side::Lower)?).plus(Term::ONE))
    }

    /// Notes a pair of slots, and gives twice the number of different rounds that they allow, if they limit it.
    fn add_pair(&mut self, slots: [SlotId; 2], collection: &Collection, stated: &[Stated]) -> Option<Term> {
        let hull = |side: Side, operator: Binary| {
            Some(self.extreme(operator, self.steady_bound(slots[0], side)?, self.steady_bound(slots[1], side)?))
        };
        let span = hull(Side::Lower, Binary::Min).zip(hull(Side::Upper, Binary::Max)).map(|(low, high)| [low, high]);
        let order = self.order(slots, stated);
        if self.pairs.iter().all(|pair| pair.slots != slots) {
            self.pairs.push(Pair { slots, order, properties: Vec::new(), is_distinct: false, span: span.clone() });
        }
        let pair = self.pairs.iter_mut().find(|pair| pair.slots == slots)?;
        pair.properties.extend(collection.graph);
        pair.is_distinct |= collection.graph.is_none();
        let is_simple_by_others = pair.is_distinct && pair.properties.contains(&GraphProperty::Acyclic);
        let [low, high] = span?;
        let points = self.linear(&high.minus(low).plus(Term::ONE)).term();
        let with_others = |others: i128| points.clone().times(points.clone().plus(Term::integer(others)));
        match (collection.graph, order) {
            (Some(GraphProperty::Simple), _) => Some(with_others(-1)),
            _ if is_simple_by_others => Some(with_others(-1)),
            (Some(_), _) | (None, Order::Any) => None,
            (None, Order::Different) => Some(with_others(-1).times(Term::integer(2))),
            (None, Order::Rising { may_tie } | Order::Falling { may_tie }) => {
                Some(with_others(if may_tie { 1 } else { -1 }))
            }
        }
    }

    fn add_collection(&mut self, collection: &Collection, stated: &[Stated]) {
        let (plan, scope) = (self.plan, collection.scope);
        let ([member], count) = (&collection.members[..], || plan[scope].count.clone()) else { return };
        if !self.is_in_every_round(member, scope) {
            return;
        }
        let mut conditions = Vec::new();
        if let Some(points) = &collection.points {
            let least = points.clone().minus(Term::ONE);
            conditions.push(if collection.graph == Some(GraphProperty::Tree) {
                least.equals(count())
            } else {
                least.at_most(count())
            });
        }
        let as_slot = |term: &Term| match *term {
            Term::Slot(slot) | Term::Near { slot, .. }
                if matches!(plan[slot].kind, Kind::Integer | Kind::Letter(_)) =>
            {
                Some(slot)
            }
            _ => None,
        };
        let slots: Vec<SlotId> = member.iter().map(as_slot).collect::<Option<_>>().unwrap_or_default();
        let has_rounds = || Term::ONE.at_most(count());
        let widths = slots.iter().map(|&slot| self.width(slot).filter(|width| plan.is_steady(width, scope)));
        if let Some(room) = widths.collect::<Option<Vec<_>>>().and_then(|widths| widths.into_iter().reduce(Term::times))
            && matches!(collection.graph, None | Some(GraphProperty::Simple))
        {
            let rows = plan[scope].parent;
            if let Some(cells) = plan.cell_count(scope).filter(|_| collection.spans_grid && plan.is_steady(&room, rows))
            {
                let fits = Term::ONE.at_most(cells.clone()).implies(cells.at_most(room.clone()));
                self.conclude(&fits, Event::Close(rows), &[collection.origin], Source::Derived);
            }
            conditions.push(has_rounds().implies(count().at_most(room)));
        }
        if let [first, second] = slots[..]
            && first != second
            && let Some(twice) = self.add_pair([first, second], collection, stated)
        {
            conditions.push(has_rounds().implies(count().times(Term::integer(2)).at_most(twice)));
        }
        for condition in conditions {
            self.conclude(&condition, Event::Close(scope), &[collection.origin], Source::Derived);
        }
    }
}
