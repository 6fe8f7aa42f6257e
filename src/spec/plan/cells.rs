//! Constraints on the cells of a grid, such as `a[i][j] = a[j][i]`.
//!
//! Each cell that a constraint names is in turn taken to be the one that is being read, its *anchor*. That gives `i`
//! and `j` their values, and the other cells are looked up among those that have been read. One that is still to come
//! is absent, so only the check of the last of them decides.

use super::lower::{Fault, Lowered, Surroundings};
use super::names::own_parts;
use super::ranges::surplus;
use super::term::{Binary, Term};
use super::{Builder, Event, ROOT, ScopeId, SlotId};
use crate::mistake::Mistake;
use crate::model::{Expr, Operator};

const POSITIONS: [&str; 2] = ["i", "j"];
/// Every set of the cells that may be the anchor too gets a check of its own.
const MOST_COINCIDING: usize = 4;

pub struct Anchor {
    /// The cell as the constraint writes it. Nothing for a total or a collection, in which every cell is read in turn.
    cell: Option<Expr>,
    columns: ScopeId,
    /// The values of `i` and `j`.
    positions: [Option<Term>; 2],
}

impl Anchor {
    pub fn position(&self, name: &str) -> Option<Term> {
        self.positions[usize::from(name == "j")].clone()
    }
}

fn cells<'a>(expressions: &[&'a Expr]) -> Vec<(&'a Expr, &'a str, &'a [Expr; 2])> {
    let mut cells: Vec<(&Expr, &str, &[Expr; 2])> = Vec::new();
    for part in own_parts(expressions) {
        if let Expr::Cell { name, index } = part
            && cells.iter().all(|(known, ..)| *known != part)
        {
            cells.push((part, name.as_str(), &**index));
        }
    }
    cells
}

pub fn has_cells(expressions: &[&Expr]) -> bool {
    !cells(expressions).is_empty()
}

impl Builder {
    pub(super) fn anchored<T>(&mut self, anchor: Option<Anchor>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.anchor, anchor);
        let done = work(self);
        self.anchor = outer;
        done
    }

    /// The slot of a grid's cells: the elements of its lists, or the letters of its words.
    pub(super) fn cell_slot(&self, name: &str, around: Surroundings) -> Result<SlotId, Fault> {
        let token = self.slots_named(name).next().ok_or_else(|| self.unknown(name, around.origin))?;
        let slot = self.letter_of(token).unwrap_or(token);
        if self.plan.rows_of(slot) == ROOT || self.slots_named(name).count() > 1 {
            let problem = format!("`{name}` has two subscripts, but is no grid");
            let fix =
                format!("a grid is one list in a `repeat`, or one word there with a pattern: `{name} ~ [.#]{{w}}`");
            return Err(Mistake::about(&self.plan[around.origin], name, problem, fix).into());
        }
        Ok(slot)
    }

    /// The scopes of a cell's row and of its column.
    fn axes(&self, slot: SlotId) -> [ScopeId; 2] {
        [self.plan.rows_of(slot), self.plan[slot].scope]
    }

    /// The position that a scope has reached, as the spec numbers it.
    fn reached(&self, scope: ScopeId) -> Term {
        Term::Position(scope).plus(Term::integer(self.plan[scope].first - 1))
    }

    pub(super) fn cell(
        &mut self,
        expr: &Expr,
        slot: SlotId,
        index: &[Expr; 2],
        around: Surroundings,
    ) -> Result<Lowered, Fault> {
        let ([rows, columns], sort) = (self.axes(slot), self.sort_of(slot));
        let (row, column) = (self.number(&index[0], around)?.term, self.number(&index[1], around)?.term);
        let row = self.index_in(rows, row, expr, around.origin)?;
        let column = self.index_in(columns, column, expr, around.origin)?;
        let anchor = self.anchor.as_ref().filter(|anchor| anchor.columns == columns);
        let term = match surplus(&column, &Term::Position(columns)).filter(|_| row == Term::Position(rows)) {
            _ if anchor.is_some_and(|anchor| anchor.cell.as_ref().is_none_or(|cell| cell == expr)) => Term::Slot(slot),
            Some(offset @ -1_000_000..0) if anchor.is_some() => {
                Term::Near { slot, scope: columns, offset: offset as isize }
            }
            _ => Term::Cell { slot, index: Box::new([row, column]) },
        };
        Ok(Lowered { term, sort })
    }

    /// A name with one subscript in a constraint on cells, such as the length `k_i` of a row.
    pub(super) fn beside_cell(
        &mut self,
        expr: &Expr,
        slot: SlotId,
        position: &str,
        offset: isize,
        around: Surroundings,
    ) -> Result<Term, Fault> {
        let (scope, anchor) = (self.plan[slot].scope, self.anchor.as_ref());
        let index = anchor.and_then(|anchor| anchor.position(position)).ok_or_else(|| self.unclear_cells(around))?;
        let index = self.index_in(scope, index.plus(Term::integer(offset as i128)), expr, around.origin)?;
        if anchor.is_none_or(|anchor| !self.plan.encloses(scope, anchor.columns)) {
            return Ok(Term::Element { slot, index: Box::new(index) });
        }
        match surplus(&index, &Term::Position(scope)) {
            Some(0) => Ok(Term::Slot(slot)),
            Some(offset @ -1_000_000..0) => Ok(Term::Near { slot, scope, offset: offset as isize }),
            _ => Err(self.unclear_cells(around).into()),
        }
    }

    fn unclear_cells(&self, around: Surroundings) -> Mistake {
        let fix = "give every cell the same positions, as in `a[i][j] = a[j][i]`, or use a validator program";
        self.mistake(around.origin, "it is not clear which cells go together", fix)
    }

    /// The anchor for a total or a collection over a grid. Nothing if the expressions name no cell.
    pub(super) fn at_every_cell(&self, expressions: &[&Expr], around: Surroundings) -> Result<Option<Anchor>, Fault> {
        let mut latest = None;
        for (_, name, index) in cells(expressions) {
            if *index != POSITIONS.map(Expr::name) {
                let fix = format!("write `{name}[i][j]` for all the cells, or `{name}` for each row alone");
                return Err(self.mistake(around.origin, "this cannot go over only some cells of a grid", fix).into());
            }
            latest = latest.max(Some(self.cell_slot(name, around)?));
        }
        Ok(latest.map(|slot| Anchor {
            cell: None,
            columns: self.plan[slot].scope,
            positions: self.axes(slot).map(|scope| Some(self.reached(scope))),
        }))
    }

    /// The value that `position` has where `index` is `value`, if the index only adds to it or takes it away.
    fn solved(&mut self, index: &Expr, position: &str, value: Term, around: Surroundings) -> Option<Term> {
        let Expr::Binary { operator, left, right } = index else {
            return (*index == Expr::name(position)).then_some(value);
        };
        let is_left = left.mentions(position);
        let (inner, other) = if is_left { (left, right) } else { (right, left) };
        let other = self.number(other, around).ok()?.term;
        let value = match operator {
            Operator::Add => value.minus(other),
            Operator::Subtract if is_left => value.plus(other),
            Operator::Subtract => other.minus(value),
            _ => return None,
        };
        self.solved(inner, position, value, around)
    }

    /// Makes a cell the anchor, and gives the conditions under which it is the one being read.
    fn anchor_at(
        &mut self,
        cell: &Expr,
        slot: SlotId,
        index: &[Expr; 2],
        around: Surroundings,
    ) -> Result<Vec<Term>, Fault> {
        let (mut positions, mut guards) = ([None, None], Vec::new());
        let anchor = |positions: &[Option<Term>; 2], columns| {
            Some(Anchor { cell: Some(cell.clone()), columns, positions: positions.clone() })
        };
        self.anchor = anchor(&positions, self.plan[slot].scope);
        for (own, scope) in index.iter().zip(self.axes(slot)) {
            let is_open = |&which: &usize| self.is_position(POSITIONS[which]) && own.mentions(POSITIONS[which]);
            match (0..2).filter(is_open).find(|&which| positions[which].is_none()) {
                Some(which) => {
                    let solved = self.solved(own, POSITIONS[which], self.reached(scope), around);
                    positions[which] = Some(solved.ok_or_else(|| self.unclear_cells(around))?);
                    self.anchor = anchor(&positions, self.plan[slot].scope);
                }
                None => guards.push(self.reached(scope).equals(self.number(own, around)?.term)),
            }
        }
        Ok(guards)
    }

    /// How far a limit on a position lies outside its scope, if it is one that the same holds for in every input.
    fn slack(&self, limit: &Term, axes: [ScopeId; 2]) -> Option<i128> {
        let Term::Binary(operator @ (Binary::Less | Binary::AtMost), low, high) = limit else { return None };
        let slack_in = |scope: ScopeId| {
            let position = Term::Position(scope);
            let at_start = surplus(high, &position).zip(surplus(low, &Term::ONE));
            let at_end = surplus(high, &self.plan[scope].count).zip(surplus(low, &position));
            at_start.or(at_end).and_then(|(high, low)| high.checked_sub(low))
        };
        Some(axes.into_iter().find_map(slack_in)? - i128::from(*operator == Binary::Less))
    }

    /// The check at one anchor, and those for where other cells of it are the anchor too. None if a cell comes later.
    fn with_coincidences(&self, check: Term, slot: SlotId, around: Surroundings) -> Result<Vec<Term>, Mistake> {
        let (mut checks, here) = (vec![check.clone()], self.axes(slot).map(Term::Position));
        for part in check.parts() {
            let Term::Cell { slot: other, index } = part else { continue };
            match [0, 1].map(|axis| surplus(&index[axis], &here[axis])) {
                _ if *other != slot => {}
                [Some(1..), _] | [Some(0), Some(1..)] => return Ok(Vec::new()),
                [Some(0) | None, Some(0) | None] => {
                    let open = checks.iter().filter(|known| known.mentions(part));
                    let same = open.map(|known| known.substitute(part, &Term::Slot(slot))).map(|known| {
                        (0..2).fold(known, |then, axis| here[axis].clone().equals(index[axis].clone()).implies(then))
                    });
                    let new = Vec::from_iter(same.filter(|own| !checks.contains(own)));
                    checks.extend(new);
                }
                _ => {}
            }
            if checks.len() > 1 << MOST_COINCIDING {
                return Err(self.unclear_cells(around));
            }
        }
        Ok(checks)
    }

    fn checks_at_cell(
        &mut self,
        (cell, name, index): (&Expr, &str, &[Expr; 2]),
        guard: Option<&Expr>,
        condition: &Expr,
        around: Surroundings,
    ) -> Result<Vec<Term>, Fault> {
        let slot = self.cell_slot(name, around)?;
        let mut guards = self.anchor_at(cell, slot, index, around)?;
        let is_unknown = |position: &str| self.anchor.as_ref().is_none_or(|anchor| anchor.position(position).is_none());
        if POSITIONS.iter().any(|position| self.uses(&[condition], position) && is_unknown(position)) {
            // No other cell has been read when the first is.
            let is_first = |axis: usize| index[axis] == Expr::integer(self.plan[self.axes(slot)[axis]].first);
            let is_one_of_several = cells(&[condition]).len() > 1 && is_first(0) && is_first(1);
            return if is_one_of_several { Ok(Vec::new()) } else { Err(self.unclear_cells(around).into()) };
        }
        if let Some(guard) = guard {
            for limit in self.truth(guard, around)?.conjuncts() {
                match self.slack(limit, self.axes(slot)) {
                    Some(1..) if *index == POSITIONS.map(Expr::name) && cells(&[guard, condition]).len() == 1 => {
                        return Err(self.unclear_range(guard, around).into());
                    }
                    Some(0..) => {}
                    _ => guards.push(limit.clone()),
                }
            }
        }
        let check = guards.into_iter().rev().fold(self.truth(condition, around)?, |then, guard| guard.implies(then));
        Ok(self.with_coincidences(check, slot, around)?)
    }

    pub(super) fn holds_in_cells(
        &mut self,
        guard: Option<&Expr>,
        condition: &Expr,
        around: Surroundings,
    ) -> Result<(), Mistake> {
        let expressions = Vec::from_iter(guard.into_iter().chain([condition]));
        let mut anchors = Vec::new();
        for cell in cells(&expressions) {
            let slot = self.cell_slot(cell.1, around).map_err(|fault| self.explain(fault, around.origin))?;
            anchors.push((self.plan.rows_of(slot), cell));
        }
        let rows = anchors.iter().map(|(rows, _)| *rows).max().unwrap_or(ROOT);
        let mut checks = Vec::new();
        // As in `s[x][y] = "."`, where `x` and `y` come after the grid.
        let has_position = |(_, (cell, ..)): &(_, (&Expr, _, _))| {
            POSITIONS.iter().any(|own| self.is_position(own) && cell.mentions(own))
        };
        if !anchors.iter().any(has_position) && !self.uses(&expressions, "j") {
            checks = self.in_each_alternative(around, |builder, around| {
                let guard = guard.map_or(Ok(Term::ONE), |guard| builder.truth(guard, around))?;
                Ok(vec![guard.implies(builder.truth(condition, around)?)])
            })?;
            let grid_is_read = self.plan.time(Event::Close(rows));
            checks.retain(|own| self.plan.time(self.plan.event_of(&own[0])) >= grid_is_read);
        }
        if checks.is_empty() {
            for &(_, cell) in anchors.iter().filter(|(own, _)| *own == rows) {
                let found = self.anchored(None, |builder| builder.checks_at_cell(cell, guard, condition, around));
                checks.push(found.map_err(|fault| self.explain(fault, around.origin))?);
            }
        }
        checks.into_iter().flatten().try_for_each(|check| self.place_check(check, around.origin))
    }
}
