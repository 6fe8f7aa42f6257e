//! From constraints to checks.

use super::cells::has_cells;
use super::lower::Surroundings;
use super::term::{Binary, Term};
use super::{Builder, Kind, OriginId, ROOT, ScopeId, Test};
use crate::mistake::Mistake;
use crate::model::{Constraint, Expr, Operator, Relation, Rule};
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
        self.number_scopes(rules)?;
        // Points count from 0 if their bounds do, so the bounds come first.
        let needs_bounds =
            |rule: &&Rule| matches!(rule.constraint, Constraint::Permutation(_) | Constraint::Graph { .. });
        let (late, early): (Vec<&Rule>, Vec<&Rule>) = rules.iter().partition(needs_bounds);
        for rule in early.into_iter().chain(late) {
            let (origin, expressions) = (self.origin(&rule.origin), rule.constraint.expressions());
            let around = Surroundings { origin, home: self.home(&expressions), branch: None, pairs: None };
            let anchor = match rule.constraint {
                Constraint::Distinct(_) | Constraint::Permutation(_) => {
                    self.at_every_cell(&expressions, around).map_err(|fault| self.explain(fault, origin))?
                }
                Constraint::Sorted(_) | Constraint::Graph { .. } if has_cells(&expressions) => {
                    let fix =
                        "for each row alone, leave the subscripts out; else compare cells: `a[i][j] <= a[i + 1][j]`";
                    return Err(self.mistake(origin, "this cannot be said of the cells of a grid", fix));
                }
                _ => None,
            };
            self.anchored(anchor, |builder| builder.rule(&rule.constraint, around))?;
        }
        Ok(())
    }

    fn rule(&mut self, constraint: &Constraint, around: Surroundings) -> Result<(), Mistake> {
        match constraint {
            Constraint::Holds(then) => self.holds(None, then, around),
            Constraint::If { condition, then } => self.holds(Some(condition), then, around),
            Constraint::Over { range, then } => self.holds_over(range, then, around),
            Constraint::Matches { name, pattern } => self.matches(name, pattern, around.origin),
            Constraint::Numbered { .. } => Ok(()),
            Constraint::Distinct(members) => self.collection(None, &Vec::from_iter(members), around).map(drop),
            Constraint::Sorted(member) => self.sorted(member, around),
            Constraint::Permutation(member) => self.permutation(member, around),
            Constraint::Graph { property, points, from, to } => {
                self.graph(*property, points.as_ref(), [from, to], around)
            }
        }
    }

    /// A name's numbering is that of its scope, and also of its letters or its rows where constraints index those.
    fn number_scopes(&mut self, rules: &[Rule]) -> Result<(), Mistake> {
        let mut numbered: Vec<ScopeId> = Vec::new();
        for Rule { constraint, origin } in rules {
            let Constraint::Numbered { name, first } = constraint else { continue };
            let tokens = Vec::from_iter(self.slots_named(name));
            if tokens.is_empty() {
                let origin = self.origin(origin);
                return Err(self.unknown(name, origin));
            }
            for token in tokens {
                let slot = self.letter_of(token).unwrap_or(token);
                let rows = self.kinds.indexed.contains(name).then(|| self.plan.rows_of(slot));
                for scope in rows.into_iter().chain([self.plan[slot].scope]).filter(|&scope| scope != ROOT) {
                    let known = self.plan[scope].first;
                    if numbered.contains(&scope) && known != *first {
                        let problem = format!("`{name}` is numbered from {first} here, and from {known} elsewhere");
                        return Err(Mistake::of(origin, problem, "number it in one way throughout"));
                    }
                    numbered.push(scope);
                    self.plan.scopes[scope.0].first = *first;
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
        let shift = Term::integer(self.plan[home].first - 1);
        let [first, position, last] = [first, Term::Position(home), last].map(|own| own.plus(shift.clone()));
        let plain = [
            first.clone().at_most(position.clone()),
            Term::binary(Binary::Less, first.minus(Term::ONE), position.clone()),
            position.clone().at_most(last.clone()),
            Term::binary(Binary::Less, position, last.plus(Term::ONE)),
        ];
        let kept = guard.conjuncts().into_iter().filter(|limit| !plain.contains(limit));
        kept.fold(Term::ONE, |all, limit| Term::binary(Binary::And, all, limit.clone()))
    }

    /// The name that `a_i != a_j` is about, unless a guard says more than that the two rounds differ.
    fn distinct_in_disguise(&self, guard: Option<&Expr>, condition: &Expr, home: ScopeId) -> Option<Expr> {
        let (left, Relation::Unequal, right) = condition.as_comparison()? else { return None };
        let is_plain = |expr: &Expr| match expr {
            Expr::Element { index, .. } => matches!(&**index, Expr::Name(name) if self.is_position(name)),
            _ => true,
        };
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
        (is_plain(left) && is_plain(right) && is_unguarded).then_some(Expr::Name(name))
    }

    pub(super) fn holds(&mut self, guard: Option<&Expr>, then: &Expr, around: Surroundings) -> Result<(), Mistake> {
        for condition in conditions(then) {
            let expressions = Vec::from_iter(guard.into_iter().chain([&condition]));
            if has_cells(&expressions) {
                self.holds_in_cells(guard, &condition, around)?;
                continue;
            }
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
}
