//! Finding the event at which a term can be decided, and what its names mean at that moment.
//!
//! A name from a scope that has closed by then is no longer one value. If the term is decided in a scope with the
//! same count, it is the element at the same position. Otherwise it is each element in turn.

use super::term::{Binary, Term};
use super::{Builder, Event, OriginId, ROOT, ScopeId, Test, Total};
use crate::mistake::Mistake;

/// A name, with how many rounds it is from the position of its own scope.
fn reference(builder: &Builder, term: &Term) -> Option<(ScopeId, isize)> {
    match *term {
        Term::Slot(slot) => Some((builder.plan[slot].scope, 0)),
        Term::Near { scope, offset, .. } => Some((scope, offset)),
        Term::Position(scope) => Some((scope, 0)),
        _ => None,
    }
}

impl Builder {
    fn latest(&self, terms: &[Term]) -> Event {
        let events = terms.iter().map(|term| self.plan.event_of(term));
        events.max_by_key(|&event| self.plan.time(event)).unwrap_or(Event::Round(ROOT))
    }

    /// Takes names from closed scopes at the position of an open one that is as long.
    fn align(&self, term: &Term, current: ScopeId) -> Term {
        let plan = &self.plan;
        term.replace(&|part| {
            let (closed, offset) = reference(self, part).filter(|&(scope, _)| !plan.encloses(scope, current))?;
            let is_twin = |&open: &ScopeId| plan[open].count == plan[closed].count && !plan.encloses(open, closed);
            let are_words = plan.is_spelling(closed) && plan.is_spelling(current);
            let twin = plan.outwards(current).find(is_twin);
            let scope =
                twin.or(are_words.then_some(current)).filter(|_| plan.encloses(plan[closed].parent, current))?;
            match *part {
                // The earlier word may be the shorter.
                Term::Slot(slot) | Term::Near { slot, .. } if twin.is_none() => {
                    let index = Term::Position(scope).plus(Term::integer(offset as i128));
                    Some(Term::Element { slot, index: Box::new(index) })
                }
                Term::Slot(slot) | Term::Near { slot, .. } => Some(Term::Near { slot, scope, offset }),
                _ => Some(Term::Position(scope)),
            }
        })
    }

    /// The scopes that have closed by `current`, but from whose rounds a term takes a value.
    fn closed_scopes(&self, term: &Term, current: ScopeId) -> Vec<ScopeId> {
        let holder = |part: &Term| match *part {
            Term::Total(total) => Some(self.plan[self.plan[total].scope].parent),
            Term::Element { slot, .. } => Some(self.plan[self.plan[slot].scope].parent),
            Term::Cell { slot, .. } => Some(self.plan[self.plan.rows_of(slot)].parent),
            Term::Earlier(total) => Some(self.plan[total].scope),
            _ => reference(self, part).map(|(scope, _)| scope),
        };
        let mut scopes: Vec<ScopeId> = term.parts().into_iter().filter_map(holder).collect();
        scopes.retain(|&scope| !self.plan.encloses(scope, current));
        scopes.sort();
        scopes.dedup();
        scopes
    }

    /// Says `a[i] < a[i + 1]` as `a[i - 1] < a[i]`, and gives how many rounds that moved it.
    fn look_back(&self, terms: &mut [Term], current: ScopeId) -> isize {
        let lead_of = |part: &Term| match *part {
            Term::Near { slot, offset, .. } if self.plan[slot].scope == current => Some(offset),
            _ => None,
        };
        let lead = terms.iter().flat_map(Term::parts).filter_map(lead_of).max().unwrap_or(0).max(0);
        for term in terms.iter_mut().filter(|_| lead > 0) {
            *term = term.replace(&|part| {
                let (scope, offset) = reference(self, part).filter(|&(scope, _)| scope == current)?;
                Some(match *part {
                    Term::Slot(slot) | Term::Near { slot, .. } if offset == lead && self.plan[slot].scope == scope => {
                        Term::Slot(slot)
                    }
                    Term::Slot(slot) | Term::Near { slot, .. } => Term::Near { slot, scope, offset: offset - lead },
                    _ => part.clone().minus(Term::integer(lead as i128)),
                })
            });
        }
        lead
    }

    fn keep_histories(&mut self, term: &Term) {
        for part in term.parts() {
            if let Term::Near { slot, .. } | Term::Element { slot, .. } | Term::Each { slot, .. } = *part {
                self.plan.slots[slot.0].is_kept = true;
            }
            if let Term::Cell { slot, .. } = *part {
                let rows = self.plan.rows_of(slot);
                self.plan.slots[slot.0].is_kept = true;
                if !self.plan[rows].grids.contains(&slot) {
                    self.plan.scopes[rows.0].grids.push(slot);
                }
            }
        }
    }

    fn unrelated(&self, origin: OriginId) -> Mistake {
        let fix = "relate lists of the same length, or use a total such as `max(a)`";
        self.mistake(origin, "it is not clear which values of these names go together", fix)
    }

    /// Whether a term needs a round, of a scope that is still open, that has not come yet.
    fn looks_ahead(&self, term: &Term) -> bool {
        term.any(|part| matches!(part, Term::Near { offset: 1.., .. }) && !self.plan.is_parallel(part))
    }

    /// For terms that have one value in each round, such as what a sum adds up.
    pub(super) fn place_in_round(&mut self, terms: &mut [Term], origin: OriginId) -> Result<Event, Mistake> {
        let current = self.plan.scope_at(self.latest(terms));
        for term in terms.iter_mut() {
            *term = self.align(term, current);
        }
        self.look_back(terms, current);
        for term in terms.iter() {
            if !self.closed_scopes(term, current).is_empty() || self.looks_ahead(term) {
                return Err(self.unrelated(origin));
            }
            self.keep_histories(term);
        }
        Ok(self.latest(terms))
    }

    /// For the count of a list or a `repeat` that stands in `current`.
    pub(super) fn place_count(&mut self, count: Term, current: ScopeId, origin: OriginId) -> Result<Term, Mistake> {
        let count = self.align(&count, current);
        let is_unfinished = self.plan.time(self.plan.event_of(&count)) >= self.plan.events.len();
        if is_unfinished || self.looks_ahead(&count) || !self.closed_scopes(&count, current).is_empty() {
            let fix = "use a value that comes before it, or a total such as `sum(a)`";
            return Err(self.mistake(origin, "this count has no single value here", fix));
        }
        self.keep_histories(&count);
        Ok(count)
    }

    /// Says `a[1] = 0` as "in round 1, `a = 0`", which is known in time to choose that element by.
    fn in_its_round(&self, term: Term) -> Term {
        let Event::Close(scope) = self.plan.event_of(&term) else { return term };
        let parts = term.parts();
        let is_element = |part: &&Term| matches!(**part, Term::Element { slot, .. } if self.plan[slot].scope == scope);
        let Some(element @ Term::Element { slot, index }) = parts.into_iter().find(is_element) else { return term };
        if !self.plan.is_steady(&term.substitute(element, index), scope) {
            return term;
        }
        Term::Position(scope).equals(Term::clone(index)).implies(term.substitute(element, &Term::Slot(*slot)))
    }

    /// What a condition on several letters of a word, such as `s[1] = s[n]`, says of each as soon as the others have
    /// been read. That is in time to choose the letter by.
    fn while_spelling(&self, term: &Term) -> Vec<Term> {
        let Event::Close(scope) = self.plan.event_of(term) else { return Vec::new() };
        let Some(&letter) = self.plan[scope].slots.first().filter(|_| self.plan.is_spelling(scope)) else {
            return Vec::new();
        };
        let index_of = |part: &Term| match part {
            Term::Element { slot, index } if *slot == letter => Some(Term::clone(index)),
            _ => None,
        };
        let row = Term::Position(self.plan[scope].parent);
        let if_read = |part: &Term| Some(Term::Cell { slot: letter, index: Box::new([row.clone(), index_of(part)?]) });
        let in_turn = term.parts().into_iter().filter_map(|part| {
            Some(Term::Position(scope).equals(index_of(part)?).implies(term.substitute(part, &Term::Slot(letter))))
        });
        let at_a_letter = if term.mentions(&Term::Slot(letter)) { vec![term.clone()] } else { in_turn.collect() };
        let early = at_a_letter.iter().map(|own| own.replace(&if_read));
        early.filter(|own| self.plan.event_of(own) == Event::Read(letter)).collect()
    }

    /// One side of a comparison as its least or greatest value over the closed scopes that it lies in.
    fn extreme(&mut self, mut side: Term, operator: Binary, other: &Term, current: ScopeId) -> Term {
        loop {
            let scope = self.plan.scope_at(self.plan.event_of(&side));
            let is_shared = self.closed_scopes(other, current).iter().any(|&closed| self.plan.encloses(scope, closed));
            let is_plain = self.closed_scopes(&side, scope).is_empty() && !self.looks_ahead(&side);
            if self.plan.encloses(scope, current) || is_shared || !is_plain {
                return side;
            }
            self.keep_histories(&side);
            let name = format!("the {} element", if operator == Binary::Min { "least" } else { "greatest" });
            side = Term::Total(self.add_total(Total { name, scope, operator, terms: vec![side] }));
        }
    }

    /// Makes a condition a check.
    pub(super) fn place_check(&mut self, term: Term, origin: OriginId) -> Result<(), Mistake> {
        let term = self.in_its_round(term);
        for early in self.while_spelling(&term) {
            // The check at the end of the word decides, so one that has no place is not missed.
            drop(self.place_check(early, origin));
        }
        let current = self.plan.scope_at(self.plan.event_of(&term));
        let mut terms = [self.align(&term, current)];
        let lead = self.look_back(&mut terms, current);
        let [mut term] = terms;
        let has_old_position = term.any(|part| matches!(*part, Term::Near { offset, .. } if offset == -lead));
        if lead > 0 && !has_old_position {
            term = Term::integer(lead as i128 + 1).at_most(Term::Position(current)).implies(term);
        }
        if let Term::Binary(operator @ (Binary::Less | Binary::AtMost), left, right) = &term {
            let greatest = self.extreme(Term::clone(left), Binary::Max, right, current);
            term = Term::binary(*operator, greatest, self.extreme(Term::clone(right), Binary::Min, left, current));
        }
        let event = self.plan.event_of(&term);
        let earlier_round = term.parts().into_iter().find_map(|part| match *part {
            Term::Each { slot, .. } => Some(self.plan[slot].scope),
            Term::Visited(scope) => Some(scope),
            _ => None,
        });
        let test = match (&self.closed_scopes(&term, current)[..], earlier_round) {
            ([], None) => Test::Holds(term),
            ([], Some(scope)) if scope == current => Test::HoldsForEach(scope, term),
            (&[scope], None) if self.plan[scope].parent == current => {
                Test::HoldsForEach(scope, self.visiting(&term, scope).ok_or_else(|| self.unrelated(origin))?)
            }
            _ => return Err(self.unrelated(origin)),
        };
        if let Test::Holds(term) | Test::HoldsForEach(_, term) = &test {
            if self.looks_ahead(term) || (lead > 0 && term.any(|part| matches!(part, Term::Earlier(_)))) {
                return Err(self.unrelated(origin));
            }
            self.keep_histories(term);
        }
        self.add_check(event, test, origin);
        Ok(())
    }

    /// A term with its names from a closed scope taken at the round that is being visited.
    fn visiting(&self, term: &Term, scope: ScopeId) -> Option<Term> {
        let visiting = term.replace(&|part| {
            let (_, offset) = reference(self, part).filter(|&(own, _)| own == scope)?;
            match *part {
                Term::Slot(slot) | Term::Near { slot, .. } => Some(Term::Each { slot, offset }),
                _ => Some(Term::Visited(scope)),
            }
        });
        self.closed_scopes(&visiting, self.plan[scope].parent).is_empty().then_some(visiting)
    }
}
