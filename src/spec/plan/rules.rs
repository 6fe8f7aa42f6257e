//! From constraints to checks.

use super::lower::{Fault, Sort, Surroundings};
use super::term::{Binary, Term};
use super::{Builder, Collection, Ending, Event, Kind, OriginId, ROOT, ScopeId, Test, Total};
use crate::mistake::Mistake;
use crate::model::{Constraint, Expr, Function, GraphProperty, Operator, Relation, Rule};
use crate::pattern::Pattern;

/// Every comparison that a chain makes.
pub fn links<'a>(sides: &'a [Vec<Expr>], relations: &[Relation]) -> Vec<(&'a Expr, Relation, &'a Expr)> {
    let mut links = Vec::new();
    for (pair, &relation) in sides.windows(2).zip(relations) {
        for left in &pair[0] {
            links.extend(pair[1].iter().map(|right| (left, relation, right)));
        }
    }
    links
}

/// The smallest conditions that must all hold. Each is checked as soon as it can be.
pub fn conditions(expr: &Expr) -> Vec<Expr> {
    match expr {
        Expr::Binary { operator: Operator::And, left, right } => [conditions(left), conditions(right)].concat(),
        Expr::Chain { sides, relations } => links(sides, relations)
            .into_iter()
            .map(|(left, relation, right)| Expr::compare(left.clone(), relation, right.clone()))
            .collect(),
        other => vec![other.clone()],
    }
}

impl Builder {
    pub(super) fn rules(&mut self, rules: &[Rule]) -> Result<(), Mistake> {
        // Points count from 0 if their bounds do, so the bounds come first.
        let needs_bounds =
            |rule: &&Rule| matches!(rule.constraint, Constraint::Permutation(_) | Constraint::Graph { .. });
        let (late, early): (Vec<&Rule>, Vec<&Rule>) = rules.iter().partition(needs_bounds);
        for rule in early.into_iter().chain(late) {
            let origin = self.origin(&rule.origin);
            let around =
                Surroundings { origin, home: self.home(&rule.constraint.expressions()), branch: None, pairs: None };
            match &rule.constraint {
                Constraint::Holds(then) => self.holds(None, then, around)?,
                Constraint::If { condition, then } => self.holds(Some(condition), then, around)?,
                Constraint::Over { range, then } => self.holds_over(range, then, around)?,
                Constraint::Matches { name, pattern } => self.matches(name, pattern, origin)?,
                Constraint::Distinct(members) => {
                    self.collection(None, &Vec::from_iter(members), around)?;
                }
                Constraint::Sorted(member) => self.sorted(member, around)?,
                Constraint::Permutation(member) => self.permutation(member, around)?,
                Constraint::Graph { property, points, from, to } => {
                    self.graph(*property, points.as_ref(), [from, to], around)?;
                }
            }
        }
        Ok(())
    }

    /// Leaves out of a guard the limits on `i` that say only that the rounds which `then` names exist.
    fn without_plain_limits(&self, guard: &Term, then: &Term, home: ScopeId) -> Term {
        let offset_of = |part: &Term| if let Term::Near { offset, .. } = part { Some(*offset as i128) } else { None };
        let offsets: Vec<i128> = then.parts().into_iter().filter_map(offset_of).chain([0]).collect();
        let first = Term::integer(1 - offsets.iter().min().unwrap_or(&0));
        let last = self.plan[home].count.clone().minus(Term::integer(*offsets.iter().max().unwrap_or(&0)));
        let position = || Term::Position(home);
        let plain = [
            first.clone().at_most(position()),
            Term::binary(Binary::Less, first.minus(Term::ONE), position()),
            position().at_most(last.clone()),
            Term::binary(Binary::Less, position(), last.plus(Term::ONE)),
        ];
        let kept = guard.conjuncts().into_iter().filter(|limit| !plain.contains(limit));
        kept.fold(Term::ONE, |all, limit| Term::binary(Binary::And, all, limit.clone()))
    }

    /// The name that `a_i != a_j` is about, unless a guard says more than that the two rounds differ.
    fn distinct_in_disguise(&self, guard: Option<&Expr>, condition: &Expr, home: ScopeId) -> Option<Expr> {
        let Expr::Chain { sides, relations } = condition else { return None };
        let is_plain = |expr: &Expr| match expr {
            Expr::Element { index, .. } => matches!(**index, Expr::Name(_)),
            _ => true,
        };
        let (left, right) = (&sides[0][0], &sides[1][0]);
        let name = self.kinds.bare(left).filter(|name| Some(name) == self.kinds.bare(right).as_ref())?;
        let last = match self.plan[home].count {
            Term::Slot(count) => Some(format!("j <= {}", self.plan[count].name)),
            _ => None,
        };
        let is_order = |link: &Expr| {
            let text = link.to_string();
            ["1 <= i", "i < j", "i != j"].contains(&text.as_str()) || last == Some(text)
        };
        let is_unguarded = guard.is_none_or(|guard| conditions(guard).iter().all(is_order));
        (relations[..] == [Relation::Unequal] && is_plain(left) && is_plain(right) && is_unguarded)
            .then_some(Expr::Name(name))
    }

    pub(super) fn holds(&mut self, guard: Option<&Expr>, then: &Expr, around: Surroundings) -> Result<(), Mistake> {
        for condition in conditions(then) {
            let expressions = Vec::from_iter(guard.into_iter().chain([&condition]));
            self.check_subscripts(&expressions, around)?;
            let is_about_pairs = self.is_about_pairs(&expressions);
            if let Some(member) = self.distinct_in_disguise(guard, &condition, around.home).filter(|_| is_about_pairs) {
                self.collection(None, &[&member], around)?;
                continue;
            }
            for &pairs in if is_about_pairs { &[Some('j'), Some('i')][..] } else { &[None] } {
                let instances = self.in_each_alternative(Surroundings { pairs, ..around }, |builder, around| {
                    let then = builder.truth(&condition, around)?;
                    let guard = guard.map_or(Ok(Term::ONE), |guard| builder.truth(guard, around))?;
                    Ok(vec![builder.without_plain_limits(&guard, &then, around.home).implies(then)])
                })?;
                for term in instances.into_iter().flatten() {
                    self.place_check(term, around.origin)?;
                }
            }
        }
        Ok(())
    }

    fn matches(&mut self, written: &str, pattern: &Pattern<Expr>, origin: OriginId) -> Result<(), Mistake> {
        let name = self.kinds.spelling(written).ok_or_else(|| self.unknown(written, origin))?.name;
        for slot in self.slots_named(name).collect::<Vec<_>>() {
            let around =
                Surroundings { origin, home: self.plan[slot].scope, branch: self.plan[slot].branch, pairs: None };
            let lowered = pattern.try_map(&mut |count| self.number(count, around).map(|count| count.term));
            let pattern = lowered.map_err(|fault| self.explain(fault, origin))?;
            let known = self.plan[slot].checks.len();
            self.place_check(Term::Matches(Box::new(Term::Slot(slot)), Box::new(pattern)), origin)?;
            let slot = &mut self.plan.slots[slot.0];
            if let Some(Test::Holds(Term::Matches(_, placed))) = slot.checks.get(known).map(|check| &check.test)
                && let Kind::Word(word) = &mut slot.kind
            {
                word.pattern.get_or_insert_with(|| Pattern::clone(placed));
            }
        }
        Ok(())
    }

    /// The terms that each round gives, once for each alternative, with the event at which they are known.
    fn members(&mut self, members: &[&Expr], around: Surroundings) -> Result<Vec<(Event, Vec<Term>)>, Mistake> {
        let instances = self.in_each_alternative(around, |builder, around| {
            members.iter().map(|member| Ok(builder.lower(member, around)?.term)).collect::<Result<_, Fault>>()
        })?;
        let mut placed = Vec::new();
        for mut terms in instances {
            let event = self.place_in_round(&mut terms, around.origin)?;
            if self.plan.scope_at(event) == ROOT {
                let fix = "use it on a list or inside a `repeat`; compare single values with `!=` or `<=`";
                return Err(self.mistake(around.origin, "these values are not repeated", fix));
            }
            placed.push((event, terms));
        }
        Ok(placed)
    }

    /// Adds a collection for each scope that holds the members, and gives their numbers.
    fn collection(
        &mut self,
        graph: Option<GraphProperty>,
        members: &[&Expr],
        around: Surroundings,
    ) -> Result<std::ops::Range<usize>, Mistake> {
        let (first, origin) = (self.plan.collections.len(), around.origin);
        for (event, member) in self.members(members, around)? {
            let scope = self.plan.scope_at(event);
            let known = (first..self.plan.collections.len()).find(|&known| self.plan.collections[known].scope == scope);
            let collection = known.unwrap_or(self.plan.collections.len());
            if known.is_none() {
                self.plan.collections.push(Collection {
                    scope,
                    graph,
                    members: Vec::new(),
                    points: None,
                    base: 1,
                    origin,
                });
                self.plan.scopes[scope.0].collections.push(collection);
            }
            self.plan.collections[collection].members.push(member.clone());
            self.add_check(event, Test::Fits { collection, member }, origin);
        }
        Ok(first..self.plan.collections.len())
    }

    fn sorted(&mut self, member: &Expr, around: Surroundings) -> Result<(), Mistake> {
        let instances = self.members(&[member], around)?;
        for (event, terms) in &instances {
            let (scope, term) = (self.plan.scope_at(*event), terms[0].clone());
            let check = match term {
                Term::Slot(slot) if self.plan[slot].branch == self.plan[scope].branch => {
                    let previous = Term::Near { slot, scope, offset: -1 };
                    match self.plan[slot].kind {
                        Kind::Word(_) => Term::Words(Binary::AtMost, Box::new(previous), Box::new(term)),
                        _ => previous.at_most(term),
                    }
                }
                _ => {
                    self.in_each_alternative(around, |builder, around| Ok(vec![builder.number(member, around)?.term]))?;
                    let in_scope = instances.iter().filter(|(other, _)| self.plan.scope_at(*other) == scope);
                    let terms = in_scope.map(|(_, terms)| terms[0].clone()).collect();
                    let name = format!("the previous {member}");
                    Term::Earlier(self.add_total(Total { name, scope, operator: Binary::Max, terms })).at_most(term)
                }
            };
            self.place_check(check, around.origin)?;
        }
        Ok(())
    }

    /// 0 if a bound lets one of the members of these collections start there, and otherwise 1.
    fn base(&self, collections: std::ops::Range<usize>) -> i128 {
        let members =
            self.plan.collections[collections].iter().flat_map(|collection| collection.members.iter().flatten());
        let mut slots = members.filter_map(|member| match *member {
            Term::Slot(slot) | Term::Near { slot, .. } => Some(slot),
            _ => None,
        });
        let starts_at_zero = slots.any(|slot| {
            let bounds =
                [Term::ZERO.at_most(Term::Slot(slot)), Term::binary(Binary::Less, Term::integer(-1), Term::Slot(slot))];
            self.plan[slot].checks.iter().any(|check| matches!(&check.test, Test::Holds(term) if bounds.contains(term)))
        });
        i128::from(!starts_at_zero)
    }

    fn require_integers(&mut self, values: &[&Expr], around: Surroundings) -> Result<(), Mistake> {
        let checked = self.in_each_alternative(around, |builder, around| {
            let mut terms = Vec::new();
            for value in values {
                let lowered = builder.number(value, around)?;
                if lowered.sort != Sort::Integer {
                    return Err(builder
                        .mistake(around.origin, format!("`{value}` is not an integer"), "use integers")
                        .into());
                }
                terms.push(lowered.term);
            }
            Ok(terms)
        });
        checked.map(drop)
    }

    fn permutation(&mut self, member: &Expr, around: Surroundings) -> Result<(), Mistake> {
        self.require_integers(&[member], around)?;
        let collections = self.collection(None, &[member], around)?;
        let base = self.base(collections.clone());
        self.holds(None, &Expr::compare(Expr::integer(base), Relation::AtMost, member.clone()), around)?;
        for collection in collections {
            let Collection { scope, members, .. } = &self.plan.collections[collection];
            let in_alternative =
                |part: &Term| matches!(*part, Term::Slot(slot) if self.plan[slot].branch != self.plan[*scope].branch);
            if self.plan[*scope].ending == Ending::Counted && !members[0][0].any(in_alternative) {
                let last = self.plan[*scope].count.clone().plus(Term::integer(base - 1));
                self.place_check(members[0][0].clone().at_most(last), around.origin)?;
            } else {
                let total = |function| Expr::Call { function, arguments: vec![member.clone()] };
                let end = Expr::binary(Operator::Add, total(Function::Count), Expr::integer(base));
                self.holds(None, &Expr::compare(total(Function::Max), Relation::Less, end), around)?;
            }
        }
        Ok(())
    }

    fn graph(
        &mut self,
        property: GraphProperty,
        points: Option<&Expr>,
        ends: [&Expr; 2],
        around: Surroundings,
    ) -> Result<(), Mistake> {
        let origin = around.origin;
        self.require_integers(&Vec::from_iter(points.into_iter().chain(ends)), around)?;
        let collections = self.collection(Some(property), &ends, around)?;
        let base = self.base(collections.clone());
        for collection in collections {
            let scope = self.plan.collections[collection].scope;
            self.plan.collections[collection].base = base;
            self.add_check(Event::Close(scope), Test::Complete(collection), origin);
            let Some(points) = points else { continue };
            let count = self.number(points, around).map_err(|fault| self.explain(fault, origin))?.term;
            let count = self.place_count(count, self.plan[scope].parent, origin)?;
            if !self.plan.is_steady(&count, scope) {
                return Err(self.mistake(
                    origin,
                    format!("`{points}` comes after the edges"),
                    "count the points before them",
                ));
            }
            self.plan.collections[collection].points = Some(count);
        }
        for end in ends {
            let Some(points) = points else { break };
            let past_last = Expr::binary(Operator::Add, points.clone(), Expr::integer(base));
            self.holds(None, &Expr::compare(Expr::integer(base), Relation::AtMost, end.clone()), around)?;
            self.holds(None, &Expr::compare(end.clone(), Relation::Less, past_last), around)?;
        }
        Ok(())
    }
}
