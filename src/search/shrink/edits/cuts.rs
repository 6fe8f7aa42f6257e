//! Edits that drop parts of a test. Each keeps every count true.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Cell, Edit, FINE, Format, STRIDE, without_letters};
use crate::problem::spans;
use crate::search::shrink::habits::{Column, cells};
use crate::search::shrink::shape::{Count, Field, Height, Test, Width, integer};

/// What becomes of the numbers that refer to things which are dropped.
#[derive(Clone, Copy)]
enum Orphans {
    /// Their lines go too.
    Dropped,
    /// They move to the thing before.
    Moved,
    /// All are renumbered by rank, as a permutation needs.
    Ranked,
    Untouched,
}

/// Where `span` of the counted things lies in a dimension of `len`, which may be one shorter or longer than the count.
fn within(span: &Range<usize>, count: Count, len: usize) -> Option<Range<usize>> {
    let start = span.start.saturating_sub(usize::from(count.offset < 0)).min(len.checked_sub(span.len())?);
    Some(start..start + span.len())
}

impl Format {
    /// Lowers the count at `cell`, and takes `span` out of all that it counts. `rows_of` can name other rows for one item.
    fn cut(
        &self,
        test: &mut Test,
        [item, row, column]: Cell,
        span: &Range<usize>,
        rows_of: Option<(usize, Range<usize>)>,
    ) -> Option<()> {
        let field = Field { item, column };
        test[item][row][column] = (integer(&test[item][row][column])? - span.len() as i128).to_string();
        for (place, (shaped, lines)) in self.shape.items.iter().zip(test).enumerate() {
            if let Height::Counted(count) = shaped.height
                && count.field == field
            {
                let named = rows_of.clone().filter(|(named, _)| *named == place).map(|(_, rows)| rows);
                lines.drain(named.or_else(|| within(span, count, lines.len()))?);
            }
            for (_, line) in lines.iter_mut().enumerate().filter(|(number, _)| place != item || *number == row) {
                if let Width::Counted(head, count) = shaped.width
                    && count.field == field
                {
                    let span = within(span, count, line.len() - head)?;
                    line.drain(head + span.start..head + span.end);
                }
                for &(word, _) in shaped.lengths.iter().filter(|(_, count)| count.field == field) {
                    line[word] = Some(without_letters(&line[word], span)).filter(|word| !word.is_empty())?;
                }
            }
        }
        Some(())
    }

    /// The numbers that name things counted by `field`: where each is, which thing from 0, and the first's number.
    fn references(&self, test: &Test, field: Field) -> Vec<(Cell, i128, i128)> {
        let columns = self.habits.values.keys().filter(|&&column| !self.is_count(column));
        let bases: BTreeMap<Column, i128> =
            columns.filter_map(|&column| Some((column, self.habits.refers_to(column, field)?))).collect();
        cells(&self.shape, test)
            .filter_map(|(column, cell, token)| {
                bases.get(&column).and_then(|&base| Some((cell, integer(token)? - base, base)))
            })
            .collect()
    }

    fn renumber(&self, test: &mut Test, field: Field, new: impl Fn(i128) -> i128) {
        for ([item, row, place], thing, base) in self.references(test, field) {
            test[item][row][place] = (new(thing) + base).to_string();
        }
    }

    /// The count of an item's lines, unless that is `field`.
    fn other_count(&self, item: usize, field: Field) -> Option<Cell> {
        match self.shape.items[item].height {
            Height::Counted(count) if count.field != field => Some([count.field.item, 0, count.field.column]),
            _ => None,
        }
    }

    fn drop_things(&self, test: &mut Test, cell: Cell, span: &Range<usize>, orphans: Orphans) -> Option<()> {
        let field = Field { item: cell[0], column: cell[2] };
        let (start, end) = (span.start as i128, span.end as i128);
        if let Orphans::Dropped = orphans {
            let orphaned =
                self.references(test, field).into_iter().filter(|(_, thing, _)| (start..end).contains(thing));
            let lines: BTreeSet<(usize, usize)> = orphaned.map(|([item, row, _], ..)| (item, row)).collect();
            // Each cut costs a pass over the test, so with many lines this edit is left to the others.
            for &(item, row) in lines.iter().rev().filter(|_| lines.len() <= FINE) {
                if let Some(count) = self.other_count(item, field).filter(|_| row < test[item].len()) {
                    self.cut(test, count, &(row..row + 1), Some((item, row..row + 1)))?;
                }
            }
        }
        self.cut(test, cell, span, None)?;
        match orphans {
            Orphans::Dropped | Orphans::Moved => self.renumber(test, field, |thing| {
                if thing >= end { thing - (end - start) } else { thing.min(start - 1).max(0) }
            }),
            Orphans::Ranked => {
                let things = Vec::from_iter(
                    self.references(test, field).iter().map(|(_, thing, _)| *thing).collect::<BTreeSet<_>>(),
                );
                self.renumber(test, field, |thing| things.partition_point(|&other| other < thing) as i128);
            }
            Orphans::Untouched => {}
        }
        Some(())
    }

    /// Makes the two ends of an edge one point. A tree stays a tree, and a connected graph connected.
    fn contract(&self, test: &mut Test, field: Field, item: usize, row: usize) -> Option<()> {
        let mut ends = self
            .references(test, field)
            .into_iter()
            .filter(|([i, r, _], ..)| (*i, *r) == (item, row))
            .map(|(_, thing, _)| thing);
        let (one, other) = (ends.next()?, ends.next()?);
        let (kept, gone) = (one.min(other), usize::try_from(one.max(other)).ok().filter(|_| one != other)?);
        if let Some(count) = self.other_count(item, field) {
            self.cut(test, count, &(row..row + 1), Some((item, row..row + 1)))?;
        }
        self.cut(test, [field.item, 0, field.column], &(gone..gone + 1), Some((item, row..row + 1)))?;
        self.renumber(
            test,
            field,
            |thing| if thing == gone as i128 { kept } else { thing - i128::from(thing > gone as i128) },
        );
        Some(())
    }

    pub(super) fn cuts(&self, test: &Test) -> Vec<Edit> {
        let mut edits: Vec<Edit> = Vec::new();
        for (column, cell @ [item, _, place], token) in
            cells(&self.shape, test).filter(|(column, cell, _)| cell[1] < FINE && cell[2] < 8 && self.is_count(*column))
        {
            let field = Field { item, column: place };
            let references = if self.shape.items[column.0].height == Height::One {
                self.references(test, field)
            } else {
                Vec::new()
            };
            let ways = [Orphans::Untouched, Orphans::Dropped, Orphans::Moved, Orphans::Ranked];
            let count = integer(token).and_then(|count| usize::try_from(count).ok()).unwrap_or(0);
            let ends = (2..count.min(STRIDE + 1)).flat_map(|len| [count - len..count, 0..len]);
            for span in spans(count).chain(ends) {
                for &orphans in &ways[..if references.is_empty() { 1 } else { ways.len() }] {
                    let span = span.clone();
                    edits.push(Box::new(move |format, test| format.drop_things(test, cell, &span, orphans)));
                }
            }
            let edges = references
                .iter()
                .map(|([item, row, _], ..)| (*item, *row))
                .filter(|(item, _)| self.shape.items[*item].height != Height::One);
            for (item, row) in edges.collect::<BTreeSet<_>>().into_iter().take(FINE) {
                edits.push(Box::new(move |format, test| format.contract(test, field, item, row)));
            }
        }
        for (item, _) in self
            .shape
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| (item.height, item.width) == (Height::One, Width::Free))
        {
            for span in spans(test[item][0].len()) {
                edits.push(Box::new(move |_, test| test[item][0].drain(span.clone()).next().map(drop)));
            }
        }
        edits
    }
}
