//! Constraints on all the rounds together: distinct and sorted values, permutations and graphs.

use super::lower::{Fault, Sort, Surroundings};
use super::term::{Binary, Term};
use super::{Builder, Collection, Ending, Event, Kind, ROOT, Test, Total};
use crate::mistake::Mistake;
use crate::model::{Expr, Function, GraphProperty, Operator, Relation};

impl Builder {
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
    pub(super) fn collection(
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
                let (spans_grid, rows) = (self.anchor.is_some(), self.plan[scope].parent);
                self.plan.scopes[rows.0].grid_collections.extend(spans_grid.then_some(collection));
                self.plan.collections.push(Collection {
                    scope,
                    spans_grid,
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

    pub(super) fn sorted(&mut self, member: &Expr, around: Surroundings) -> Result<(), Mistake> {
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

    pub(super) fn permutation(&mut self, member: &Expr, around: Surroundings) -> Result<(), Mistake> {
        self.require_integers(&[member], around)?;
        let collections = self.collection(None, &[member], around)?;
        let base = self.base(collections.clone());
        self.holds(None, &Expr::compare(Expr::integer(base), Relation::AtMost, member.clone()), around)?;
        for collection in collections {
            let Collection { scope, members, spans_grid, .. } = &self.plan.collections[collection];
            let in_alternative =
                |part: &Term| matches!(*part, Term::Slot(slot) if self.plan[slot].branch != self.plan[*scope].branch);
            let count = if *spans_grid { self.plan.cell_count(*scope) } else { Some(self.plan[*scope].count.clone()) };
            let is_counted = self.plan[*scope].ending == Ending::Counted && !members[0][0].any(in_alternative);
            if let Some(count) = count.filter(|_| is_counted) {
                let last = count.plus(Term::integer(base - 1));
                self.place_check(members[0][0].clone().at_most(last), around.origin)?;
            } else {
                let total = |function| Expr::Call { function, arguments: vec![member.clone()] };
                let end = Expr::binary(Operator::Add, total(Function::Count), Expr::integer(base));
                self.holds(None, &Expr::compare(total(Function::Max), Relation::Less, end), around)?;
            }
        }
        Ok(())
    }

    pub(super) fn graph(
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
