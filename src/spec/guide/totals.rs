//! What a fact about totals says about each round.

use super::facts::{Claim, Fact, Source};
use super::linear::split;
use super::{Analysis, Side};
use crate::number::Number;
use crate::plan::term::{Binary, Term};
use crate::plan::{Event, ScopeId, TotalId};

/// What a total is sure to reach, or not to pass, as seen from one round.
struct Estimate {
    value: Term,
    is_for_last_round: bool,
}

impl Analysis<'_> {
    /// How many rounds come after the current one.
    pub(super) fn remaining(&self, scope: ScopeId) -> Term {
        self.plan[scope].count.clone().minus(Term::Position(scope))
    }

    /// Whether every round gives these terms a value.
    pub(super) fn is_in_every_round(&self, terms: &[Term], scope: ScopeId) -> bool {
        let plan = self.plan;
        let is_in_alternative = |part: &Term| match *part {
            Term::Slot(slot) => plan[slot].scope == scope && plan[slot].branch != plan[scope].branch,
            Term::Total(total) => plan[plan[total].scope].branch.is_some(),
            _ => false,
        };
        terms.iter().all(|term| !self.may_be_absent(term) && !term.any(is_in_alternative))
    }

    /// The least or the most that a round to come adds to a sum.
    fn future_share(&self, total: TotalId, side: Side) -> Option<Term> {
        let (terms, range) = (&self.plan[total].terms, self.share_range(total));
        let end = if side == Side::Lower { range.low } else { range.high };
        match terms[..] {
            _ if !self.is_in_every_round(terms, self.plan[total].scope) => {
                let end = end.number()?.clone();
                Some(Term::Constant(if side == Side::Lower { end.min(Number::ZERO) } else { end.max(Number::ZERO) }))
            }
            [Term::Slot(slot)] => self.steady_bound(slot, side),
            _ => end.number().cloned().map(Term::Constant),
        }
    }

    /// `side` is the side on which the estimate must err, if it need not be exact.
    fn estimate(&self, total: TotalId, share: &Term, side: Option<Side>, is_alone: bool) -> Estimate {
        let operator = self.plan[total].operator;
        let is_always_there = self.is_in_every_round(std::slice::from_ref(share), self.plan[total].scope);
        let share = match self.range_of(share).only() {
            Some(only) if is_always_there && operator == Binary::Add => Term::Constant(only.clone()),
            _ => share.clone(),
        };
        let so_far = Term::binary(operator, Term::Earlier(total), share.clone());
        let value = match (operator, side) {
            (Binary::Add, Some(side)) => self
                .future_share(total, side)
                .map(|future| so_far.clone().plus(self.remaining(self.plan[total].scope).times(future))),
            (Binary::Max, Some(Side::Lower)) | (Binary::Min, Some(Side::Upper)) => {
                Some(if is_alone { share } else { so_far.clone() })
            }
            _ => None,
        };
        Estimate { is_for_last_round: value.is_none(), value: value.unwrap_or(so_far) }
    }

    /// The side to which a total may be moved without making a true fact false.
    fn safe_side(&self, fact: &Fact, total: TotalId) -> Option<Side> {
        let unknown = Term::Total(total);
        let Claim::Negative { sum, .. } = &fact.claim else { return None };
        if fact.guards.iter().any(|guard| guard.mentions(&unknown)) {
            return None;
        }
        let factor = split(&sum.term(), &unknown)?.factor;
        let sign = self.range_of(&factor);
        match (sign.is_never_negative(), sign.is_never_positive()) {
            _ if !self.plan.is_steady(&factor, self.plan[total].scope) => None,
            (true, _) => Some(Side::Lower),
            (_, true) => Some(Side::Upper),
            _ => None,
        }
    }

    pub(super) fn spread_over_rounds(&mut self, scope: ScopeId, fact: &Fact) {
        let (plan, condition) = (self.plan, fact.condition());
        let totals: Vec<TotalId> =
            plan[scope].totals.iter().copied().filter(|&total| condition.mentions(&Term::Total(total))).collect();
        let with_no_rounds =
            totals.iter().fold(condition.clone(), |term, &total| term.substitute(&Term::Total(total), &Term::ZERO));
        if !plan.is_steady(&with_no_rounds, scope) {
            return;
        }
        if totals.iter().all(|&total| plan[total].operator == Binary::Add) {
            let is_empty = plan[scope].count.clone().at_most(Term::ZERO);
            self.conclude(&is_empty.implies(with_no_rounds), Event::Close(scope), &fact.origins, Source::Derived);
        }
        let is_alone = totals.len() == 1;
        if !is_alone && !totals.iter().all(|&total| self.is_in_every_round(&plan[total].terms, scope)) {
            return;
        }
        for alternative in 0..totals.first().map_or(0, |&total| plan[total].terms.len()) {
            let (mut in_round, mut is_for_last_round) = (condition.clone(), false);
            let mut from = Event::Round(scope);
            for &total in &totals {
                let share = &plan[total].terms[alternative];
                let estimate = self.estimate(total, share, self.safe_side(fact, total), is_alone);
                in_round = in_round.substitute(&Term::Total(total), &estimate.value);
                is_for_last_round |= estimate.is_for_last_round;
                from = std::cmp::max_by_key(from, plan.event_of(share), |&event| plan.time(event));
            }
            let has_sum = totals.iter().any(|&total| plan[total].operator == Binary::Add);
            if is_for_last_round {
                in_round = self.remaining(scope).at_most(Term::ZERO).implies(in_round);
            }
            self.conclude(
                &in_round,
                from,
                &fact.origins,
                if has_sum && !is_for_last_round { Source::Shared } else { Source::Derived },
            );
        }
    }
}
