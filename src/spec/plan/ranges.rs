//! The positions `i` and `j` as statements use them: in a closing range such as `(2 <= i <= n)`.
//!
//! A statement may number a list from 0 or from 2. A range that is as long as its list says so, and means all of it.

use super::cells::has_cells;
use super::lower::Surroundings;
use super::rules::conditions;
use super::term::{Binary, Term};
use super::{Builder, ScopeId};
use crate::mistake::Mistake;
use crate::model::{Expr, Operator, Relation};

/// The first and the last value that a range gives a position.
#[derive(Default)]
struct Extent {
    first: Option<Term>,
    last: Option<Term>,
}

/// By how much `one` exceeds `other`, if that is the same in every input.
pub fn surplus(one: &Term, other: &Term) -> Option<i128> {
    fn split(term: &Term) -> Option<(&Term, i128)> {
        Some(match term {
            Term::Constant(number) => (&Term::ZERO, number.small()?),
            Term::Binary(Binary::Add, rest, end) if end.constant().is_some() => (rest, end.constant()?.small()?),
            _ => (term, 0),
        })
    }
    let (one, other) = (split(one)?, split(other)?);
    one.1.checked_sub(other.1).filter(|_| one.0 == other.0)
}

impl Builder {
    /// Whether `i` or `j` stands anywhere in an expression as a name of its own.
    fn has_position(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |part| found |= matches!(part, Expr::Name(name) if self.is_position(name)));
        found
    }

    /// How a name is subscripted by a position: `i` or `j`. A position is its own subscript.
    fn letter<'a>(&self, part: &'a Expr) -> Option<&'a str> {
        let Expr::Name(written) = part else { return None };
        let subscript = || self.kinds.spelling(written)?.subscript.filter(|found| ["i", "j"].contains(found));
        if self.is_position(written) { Some(written) } else { subscript() }
    }

    pub(super) fn uses(&self, expressions: &[&Expr], letter: &str) -> bool {
        super::names::own_parts(expressions).into_iter().any(|part| self.letter(part) == Some(letter))
    }

    /// Refuses a condition whose subscripts say more than that values go together by position.
    pub(super) fn check_subscripts(&self, expressions: &[&Expr], around: Surroundings) -> Result<(), Mistake> {
        if self.uses(expressions, "i") && self.uses(expressions, "j") && !self.is_about_pairs(expressions) {
            let problem = "`i` and `j` can be used together only with one name at both";
            let fix =
                "write `a != b` for equal positions, `r[i - 1] < l` for neighbours, or `max(a) < min(b)` for all pairs";
            return Err(self.mistake(around.origin, problem, fix));
        }
        Ok(())
    }

    pub(super) fn unclear_range(&self, range: &Expr, around: Surroundings) -> Mistake {
        let problem = format!("it is not clear which elements `{range}` means");
        let fix =
            "count `i` from 1, and leave the range out for all of them, or write `if 2 <= i <= k: a <= i` for some";
        self.mistake(around.origin, problem, fix)
    }

    /// Parts a range into the extents of `i` and `j`, counted from 1, and whatever else it says.
    fn extents(&mut self, range: &Expr, around: Surroundings) -> Result<([Extent; 2], Vec<Expr>), Mistake> {
        let (mut extents, mut others) = (<[Extent; 2]>::default(), Vec::new());
        for link in conditions(range) {
            let Expr::Chain { sides, relations } = &link else {
                others.push(link);
                continue;
            };
            let (low, high) = match relations[0] {
                Relation::AtLeast | Relation::Greater => (&sides[1][0], &sides[0][0]),
                _ => (&sides[0][0], &sides[1][0]),
            };
            let gap = i128::from(matches!(relations[0], Relation::Less | Relation::Greater));
            let is_bound = !matches!(relations[0], Relation::Equal | Relation::Unequal);
            let index = |side: &Expr, bound: &Expr| {
                let index = ["i", "j"].iter().position(|letter| *side == Expr::name(letter));
                index.filter(|_| self.has_position(side) && !self.has_position(bound))
            };
            let (end, bound, step) = match (index(low, high), index(high, low)) {
                (Some(index), _) if is_bound => (&mut extents[index].last, high, -gap),
                (_, Some(index)) if is_bound => (&mut extents[index].first, low, gap),
                (Some(_), _) | (_, Some(_))
                    if [low, high].contains(&&Expr::integer(0)) && self.plan[around.home].first > 0 =>
                {
                    return Err(self.unclear_range(range, around));
                }
                _ => {
                    others.push(link);
                    continue;
                }
            };
            let bound =
                self.in_each_alternative(around, |builder, around| Ok(vec![builder.number(bound, around)?.term]))?;
            if end.replace(bound[0][0].clone().plus(Term::integer(step + 1 - self.plan[around.home].first))).is_some() {
                others.push(link);
            }
        }
        Ok((extents, others))
    }

    /// Whether an extent has as many values as a scope has rounds.
    fn is_as_long(&self, extent: &Extent, scope: ScopeId) -> bool {
        let (Some(first), Some(last)) = (&extent.first, &extent.last) else { return false };
        surplus(first, &Term::ONE).is_some_and(|shift| surplus(last, &self.plan[scope].count) == Some(shift))
    }

    /// A constraint with a closing range.
    pub(super) fn holds_over(&mut self, range: &Expr, then: &Expr, around: Surroundings) -> Result<(), Mistake> {
        if !self.has_position(range) {
            return self.holds(Some(range), then, around);
        }
        for condition in conditions(then) {
            if has_cells(&[&condition]) {
                self.holds_in_cells(Some(range), &condition, around)?;
                continue;
            }
            let own = self.home(&[&condition]);
            let is_outer = own != around.home && self.plan.encloses(own, around.home);
            let home = if is_outer && self.has_position(&condition) { around.home } else { own };
            let around = Surroundings { home, ..around };
            self.check_subscripts(&[&condition], around)?;
            if is_outer && !["i", "j"].iter().any(|letter| self.uses(&[&condition], letter)) {
                self.holds(None, &condition, around)?;
            } else if self.is_about_pairs(&[&condition]) {
                self.holds_in_pairs(range, &condition, around)?;
            } else {
                self.holds_in_rounds(range, &condition, around)?;
            }
        }
        Ok(())
    }

    /// For a grid's name with no subscripts.
    fn holds_in_grid(&mut self, range: &Expr, condition: &Expr, around: Surroundings) -> Result<(), Mistake> {
        let (extents, others) = self.extents(range, around)?;
        let is_whole = |(extent, scope): (&Extent, ScopeId)| {
            (extent.first.is_none() && extent.last.is_none()) || self.is_as_long(extent, scope)
        };
        if !others.is_empty() || !extents.iter().zip([self.plan[around.home].parent, around.home]).all(is_whole) {
            return Err(self.unclear_range(range, around));
        }
        self.holds(None, condition, around)
    }

    fn holds_in_pairs(&mut self, range: &Expr, condition: &Expr, around: Surroundings) -> Result<(), Mistake> {
        let (extents, others) = self.extents(range, around)?;
        let count = &self.plan[around.home].count;
        let starts = extents.iter().flat_map(|extent| &extent.first).map(|first| surplus(first, &Term::ONE));
        let ends = extents.iter().flat_map(|extent| &extent.last).map(|last| surplus(last, count));
        let (starts, ends): (Vec<_>, Vec<_>) = (starts.collect(), ends.collect());
        let are_shifted = |by| starts.iter().chain(&ends).all(|shift| *shift == Some(by));
        let is_order = |link: &Expr| ["i < j", "j < i", "i > j", "j > i", "i != j"].contains(&&*link.to_string());
        let is_from_zero = are_shifted(-1) && !starts.is_empty() && !self.has_position(condition);
        if are_shifted(0) || (is_from_zero && others.iter().all(is_order)) {
            self.holds(Expr::joined(Operator::And, others).as_ref(), condition, around)
        } else if starts.iter().all(|shift| *shift == Some(0)) {
            self.holds(Some(range), condition, around)
        } else {
            Err(self.unclear_range(range, around))
        }
    }

    fn holds_in_rounds(&mut self, range: &Expr, condition: &Expr, around: Surroundings) -> Result<(), Mistake> {
        let home = around.home;
        let terms = self.in_each_alternative(around, |builder, around| Ok(vec![builder.truth(condition, around)?]))?;
        let terms = terms.concat();
        let has = |test: fn(&Term) -> bool| terms.iter().any(|term| term.any(test));
        let ([of_i, of_j], others) = self.extents(range, around)?;
        let has_both = self.uses(&[range], "i") && self.uses(&[range], "j");
        let is_j = if has_both { self.uses(&[condition], "j") } else { self.uses(&[range], "j") };
        let is_bare_grid = has_both && !is_j && !self.uses(&[condition], "i");
        if is_bare_grid {
            return self.holds_in_grid(range, condition, around);
        }
        if self.uses(&[condition], if is_j { "i" } else { "j" }) {
            return self.holds(None, condition, around);
        }
        let extent = if is_j { of_j } else { of_i };
        let fits_rows = self.plan.outwards(home).skip(1).any(|outer| self.is_as_long(&extent, outer));
        let Extent { first, last } = extent;

        // How far the elements that the range names lie past each end of the list, counted from 1.
        let offset_of = |part: &Term| if let Term::Near { offset, .. } = part { Some(*offset as i128) } else { None };
        let offsets: Vec<i128> = terms.iter().flat_map(Term::parts).filter_map(offset_of).chain([0]).collect();
        let [back, ahead] = [offsets.iter().min(), offsets.iter().max()].map(|end| Term::integer(*end.unwrap_or(&0)));
        let count = &self.plan[home].count;
        let start = first.map_or(Some(0), |first| surplus(&first.plus(back), &Term::ONE));
        let end = last.clone().and_then(|last| surplus(&last.plus(ahead), count));
        let overruns = last.and_then(|last| surplus(&last, count)).is_some_and(|by| by > 0);

        let is_numbered = has(|part| matches!(part, Term::Element { .. }))
            || (self.has_position(condition) && has(|part| matches!(part, Term::Total(_) | Term::Earlier(_))));
        match (start, end) {
            (Some(shift), _) if end == start && others.is_empty() && (shift == 0 || !is_numbered) => {
                let shifted =
                    |part: &Term| (*part == Term::Position(home)).then(|| part.clone().plus(Term::integer(shift)));
                terms.iter().try_for_each(|term| self.place_check(term.replace(&shifted), around.origin))
            }
            (Some(0) | None, _) | (Some(1..), Some(..=0)) if !overruns && !has_both && !fits_rows => {
                self.holds(Some(range), condition, around)
            }
            _ => Err(self.unclear_range(range, around)),
        }
    }
}
