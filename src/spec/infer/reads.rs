//! Which programs read their input as an outline has it, and what their reads say of its columns.

use super::outline::{Length, Times};
use super::table::{ColumnId, Kind, Table};
use crate::clues::{Clues, Read, Target, Trips};

/// The lists of reads that have one for each column, in loops that go round as often as the outline says.
#[derive(Clone, Default)]
pub struct AgreeingReads(Vec<Vec<Read>>);

/// How often a column repeats, outermost first.
fn repeats(table: &Table, id: ColumnId) -> Vec<Times> {
    let (column, outline) = (&table.columns[id], &table.outline);
    let section = outline.sections[column.field.section];
    let group = outline.group.filter(|_| table.is_grouped(id)).map(|group| group.times);
    [group, section.times, section.list().filter(|_| column.is_list).map(Times::Counted)]
        .into_iter()
        .flatten()
        .collect()
}

fn agrees(table: &Table, reads: &[Read], id: ColumnId) -> bool {
    let (Some(loops), repeats) = (&reads[id].loops, repeats(table, id)) else { return true };
    let is_as_often = |(trips, times): (&Trips, &Times)| match (trips, times) {
        (Trips::Counted { name, plus }, Times::Counted(Length::Linear { field, times: 1, plus: own })) => {
            let is_called = |read: &Read| read.name.as_ref() == Some(name);
            !reads.iter().any(is_called) || (is_called(&reads[table.id_of(*field)]) && plus == own)
        }
        _ => true,
    };
    // A word may be read letter by letter.
    let may_be_spelt = table.columns[id].kind == Kind::Word || reads[id].into == Target::Text;
    let is_as_deep = loops.len() == repeats.len() || (may_be_spelt && loops.len() == repeats.len() + 1);
    is_as_deep && loops.iter().zip(&repeats).all(is_as_often)
}

impl AgreeingReads {
    pub fn new(clues: &Clues, table: &Table) -> Self {
        let fits =
            |reads: &&Vec<Read>| reads.len() == table.columns.len() && table.ids().all(|id| agrees(table, reads, id));
        Self(clues.reads.iter().filter(fits).cloned().collect())
    }

    /// Whether the loops of a program, or the statement, vouch for the outline.
    pub fn confirm_the_layout(&self) -> bool {
        self.0.iter().flatten().any(|read| read.loops.is_some())
    }

    pub fn of(&self, id: ColumnId) -> impl Iterator<Item = &Read> {
        self.0.iter().map(move |reads| &reads[id])
    }

    /// Whether the column is read into this kind of variable, and into no other that could be told.
    pub fn all_into(&self, id: ColumnId, into: Target) -> bool {
        let is_other = |read: &Read| read.into != into && (into == Target::Narrow || read.into != Target::Other);
        self.of(id).any(|read| read.into == into) && !self.of(id).any(is_other)
    }

    /// The name that the first of them gives a column.
    pub fn name(&self, id: ColumnId) -> Option<&str> {
        self.0.first()?[id].name.as_deref()
    }
}
