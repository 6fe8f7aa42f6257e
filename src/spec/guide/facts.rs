//! Facts: conditions in a form that can be solved for a slot.

use super::Analysis;
use super::linear::{Linear, Multiple};
use crate::number::Number;
use crate::plan::term::{Binary, Term, Unary};
use crate::plan::{Branch, Event, Kind, OriginId, ScopeId, Test};

/// Elimination can square the number of facts at each slot, and double their size. Past these, facts are let go.
const MOST_FACTS: usize = 48;
const MOST_PARTS: usize = 120;
/// How many `min`, `max` and `abs` in one inequality are split into their cases.
const MOST_SPLITS: usize = 4;

#[derive(Clone, PartialEq)]
pub enum Claim {
    /// The sum is below zero, or if it is not strict, at most zero.
    Negative {
        sum: Linear,
        is_strict: bool,
    },
    Other(Term),
}

#[derive(Clone)]
pub struct Fact {
    /// The claim holds where all of these do.
    pub guards: Vec<Term>,
    pub claim: Claim,
    pub origins: Vec<OriginId>,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The plan checks it.
    Stated,
    Derived,
    /// Derived, and about room that the rounds to come need too.
    Shared,
}

impl Claim {
    pub fn term(&self) -> Term {
        match self {
            Self::Negative { sum, is_strict } => {
                Term::binary(if *is_strict { Binary::Less } else { Binary::AtMost }, sum.term(), Term::ZERO)
            }
            Self::Other(term) => term.clone(),
        }
    }
}

impl Fact {
    /// The whole of it as one condition.
    pub fn condition(&self) -> Term {
        self.guards.iter().rev().fold(self.claim.term(), |then, guard| guard.clone().implies(then))
    }
}

impl Analysis<'_> {
    /// Whether a term may name something that does not exist, in which case a constraint on it says nothing.
    pub(super) fn may_be_absent(&self, term: &Term) -> bool {
        let plan = self.plan;
        term.any(|part| match *part {
            Term::Near { slot, offset, .. } => offset != 0 || plan[slot].branch.is_some(),
            Term::Element { .. } | Term::Cell { .. } | Term::Each { .. } => true,
            Term::Total(total) | Term::Earlier(total) => plan[total].operator != Binary::Add,
            _ => false,
        })
    }

    pub(super) fn is_integer(&self, term: &Term) -> bool {
        let plan = self.plan;
        !term.any(|part| match part {
            Term::Constant(number) => !number.is_integer(),
            Term::Binary(Binary::Divide, ..) => true,
            Term::Slot(slot)
            | Term::Within(slot, _)
            | Term::Near { slot, .. }
            | Term::Element { slot, .. }
            | Term::Cell { slot, .. } => {
                matches!(plan[*slot].kind, Kind::Real { .. })
            }
            Term::Total(total) | Term::Earlier(total) => !plan[*total].terms.iter().all(|term| self.is_integer(term)),
            _ => false,
        })
    }

    pub(super) fn linear(&self, term: &Term) -> Linear {
        Linear::of(term, |atom| self.may_be_absent(atom))
    }

    /// The two things that `max(a, b) <= c` says, and likewise for `min` and `abs`.
    fn cases(multiple: &Multiple) -> Option<[Term; 2]> {
        match (&multiple.atom, multiple.factor.is_negative()) {
            (Term::Binary(Binary::Max, left, right), false) | (Term::Binary(Binary::Min, left, right), true) => {
                Some([Term::clone(left), Term::clone(right)])
            }
            (Term::Unary(Unary::Abs, inner), false) => Some([Term::clone(inner), Term::ZERO.minus(Term::clone(inner))]),
            _ => None,
        }
    }

    fn add_negative(&self, term: &Term, is_strict: bool, splits: usize, claims: &mut Vec<Claim>) {
        let mut sum = self.linear(term);
        let can_split = |multiple: &&Multiple| splits > 0 && !self.may_be_absent(&multiple.atom);
        let split =
            sum.multiples.iter().filter(can_split).find_map(|multiple| Some((&multiple.atom, Self::cases(multiple)?)));
        if let Some((atom, cases)) = split {
            for case in cases {
                let is_that =
                    |multiple: &Multiple| if multiple.atom == *atom { case.clone() } else { multiple.atom.clone() };
                let multiples =
                    sum.multiples.iter().map(|old| Multiple { factor: old.factor.clone(), atom: is_that(old) });
                let narrowed = Linear { multiples: multiples.collect(), constant: sum.constant.clone() };
                self.add_negative(&narrowed.term(), is_strict, splits - 1, claims);
            }
        } else if is_strict && self.is_integer(term) {
            sum.constant = &sum.constant + &Number::ONE;
            claims.push(Claim::Negative { sum, is_strict: false });
        } else {
            claims.push(Claim::Negative { sum, is_strict });
        }
    }

    /// What a condition says, as facts.
    pub(super) fn facts(&self, mut condition: &Term, origins: &[OriginId], source: Source) -> Vec<Fact> {
        let mut guards = Vec::new();
        while let Term::Binary(Binary::Implies, guard, then) = condition {
            guards.push(Term::clone(guard));
            condition = then;
        }
        let mut claims = Vec::new();
        match condition {
            Term::Binary(operator @ (Binary::Less | Binary::AtMost | Binary::Equal), left, right) => {
                let difference = |left: &Term, right: &Term| left.clone().minus(right.clone());
                if *operator == Binary::Equal && matches!(**left, Term::Binary(Binary::Remainder, ..)) {
                    claims.push(Claim::Other(condition.clone()));
                } else {
                    self.add_negative(&difference(left, right), *operator == Binary::Less, MOST_SPLITS, &mut claims);
                    if *operator == Binary::Equal {
                        self.add_negative(&difference(right, left), false, MOST_SPLITS, &mut claims);
                    }
                }
            }
            _ => claims.push(Claim::Other(condition.clone())),
        }
        claims
            .into_iter()
            .map(|claim| Fact { guards: guards.clone(), claim, origins: origins.into(), source })
            .collect()
    }

    pub(super) fn add_stated_facts(&mut self) {
        for &event in &self.plan.events {
            for check in self.plan.checks_at(event) {
                if let Test::Holds(condition) = &check.test {
                    self.conclude(condition, event, &[check.origin], Source::Stated);
                }
            }
        }
    }

    /// Notes a condition that holds whenever the event `from` happens.
    pub(super) fn conclude(&mut self, condition: &Term, from: Event, origins: &[OriginId], source: Source) {
        if source != Source::Stated && condition.parts().len() > MOST_PARTS {
            return;
        }
        for fact in self.facts(condition, origins, source) {
            self.file(fact, from);
        }
    }

    /// Leaves out what the ranges decide. Nothing if they show that the fact always holds.
    fn simplified(&self, mut fact: Fact) -> Option<Fact> {
        let claim = fact.claim.term();
        if self.range_of(&claim).is_true() || fact.guards.iter().any(|guard| self.range_of(guard).is_false()) {
            return None;
        }
        if self.range_of(&claim).is_false() && !self.may_be_absent(&claim) {
            fact.claim = Claim::Other(Term::ZERO);
        }
        let mut guards = Vec::new();
        for guard in fact.guards {
            if !guards.contains(&guard) && (!self.range_of(&guard).is_true() || self.may_be_absent(&guard)) {
                guards.push(guard);
            }
        }
        Some(Fact { guards, ..fact })
    }

    /// Adds that the scopes around `inner` have rounds, for those that open after `since` and after the fact is decided.
    fn guard_by_rounds(&self, fact: &mut Fact, inner: ScopeId, since: usize) {
        let plan = self.plan;
        for scope in plan.outwards(inner).filter(|&scope| plan[scope].opens > since) {
            let has_rounds = Term::ONE.at_most(plan[scope].count.clone());
            if plan.is_steady(&fact.condition(), scope) && !self.range_of(&has_rounds).is_true() {
                fact.guards.insert(0, has_rounds);
            }
        }
    }

    /// Puts a fact at the event where it is decided. That may be before an alternative is taken or a scope is
    /// entered, and then the fact holds only if that does happen.
    fn file(&mut self, fact: Fact, from: Event) {
        let plan = self.plan;
        let Some(mut fact) = self.simplified(fact) else { return };
        let time_of = |fact: &Fact| plan.time(plan.event_of(&fact.condition()));
        let branch = match from {
            Event::Read(slot) => plan[slot].branch,
            Event::Round(scope) | Event::Close(scope) => plan[scope].branch,
        };
        if let Some(Branch { choice, index }) = branch
            && time_of(&fact) <= plan[choice].time
        {
            self.guard_by_rounds(&mut fact, plan.scope_at(from), plan[choice].time);
            fact.guards.insert(0, Term::Slot(choice).equals(Term::Constant(index.into())));
        } else {
            self.guard_by_rounds(&mut fact, plan.scope_at(from), 0);
        }
        let time = time_of(&fact);
        if time != plan.time(from) && fact.source == Source::Stated {
            fact.source = Source::Derived;
        }
        let facts = &mut self.pending[time];
        let is_known = facts.iter().any(|known| known.claim == fact.claim && known.guards == fact.guards);
        if !is_known && (facts.len() < MOST_FACTS || fact.source == Source::Stated) {
            facts.push(fact);
        }
    }
}
