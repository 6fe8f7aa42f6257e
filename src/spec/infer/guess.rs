//! All that is guessed about the examples under one outline.

use super::Purpose;
use super::graphs::{self, Edges};
use super::habits::{self, Finding, Findings, Habit};
use super::operations::{self, Balance};
use super::orders::{self, Ceiling, Order};
use super::outline::Length;
use super::reads::AgreeingReads;
use super::table::{ColumnId, Kind, Table};
use super::weights::choice;
use super::words::{self, Spelling};
use crate::clues::{Clues, Target};
use crate::names_tests;
use crate::pattern::Pattern;

pub struct Guess<'a> {
    pub table: Table<'a>,
    pub purpose: Purpose,
    /// For each column, if it holds words.
    pub spellings: Vec<Option<Spelling>>,
    ceilings: Vec<Option<Ceiling>>,
    graphs: Vec<Edges>,
    pub orders: Vec<Order>,
    pub findings: Vec<Finding>,
    /// The habits that the examples keep, and that chance could well explain.
    pub overlooked: Vec<Finding>,
    pub reads: AgreeingReads,
}

impl<'a> Guess<'a> {
    pub fn new(mut table: Table<'a>, purpose: Purpose, clues: &Clues) -> Self {
        let reads = AgreeingReads::new(clues, &table);
        for id in table.ids() {
            let column = &table.columns[id];
            // A line with several numbers is read as text only to be parsed by hand.
            let is_digits = column.kind == Kind::Integer && column.least >= 0 && !column.is_list;
            if is_digits && !table.is_count(id) && reads.all_into(id, Target::Text) {
                table.columns[id].take_as_words();
            }
        }
        let (spellings, ceilings, graphs, orders, findings, overlooked) = Default::default();
        let mut guess = Self { table, purpose, spellings, ceilings, graphs, orders, findings, overlooked, reads };
        for id in guess.table.ids() {
            let (column, named) = (&guess.table.columns[id], &clues.letters);
            let spelling = (column.kind == Kind::Word).then(|| words::spelling(column, guess.is_loose(id), named));
            guess.spellings.push(spelling);
        }
        guess.find_relations();
        guess
    }

    /// Which columns have a number worth comparing: integers, and words whose length is free.
    pub fn measured(&self) -> Vec<bool> {
        let has_number = |id: ColumnId| self.table.columns[id].kind == Kind::Integer || self.has_free_length(id);
        self.table.ids().map(|id| has_number(id) && !self.counts_tests(id)).collect()
    }

    /// Whether a column is the number of tests in a few samples. It has nothing to do with what is in them.
    pub fn counts_tests(&self, id: ColumnId) -> bool {
        let (outline, own) = (&self.table.outline, Some(Length::of(self.table.columns[id].field)));
        let counts_the_rest = match (outline.group, &outline.sections[..]) {
            (Some(group), _) => group.times.length() == own && outline.grouped() == (1..outline.sections.len()),
            (None, [_, lines]) => lines.height() == own && self.reads.name(id).is_some_and(names_tests),
            (None, _) => false,
        };
        id == 0 && counts_the_rest && self.is_loose(id) && outline.is_lone(self.table.columns[id].field)
    }

    fn find_relations(&mut self) {
        let (table, purpose, measured) = (&self.table, self.purpose, self.measured());
        let mut findings = Findings { purpose, kept: Vec::new(), overlooked: Vec::new() };
        let mut all_orders = Vec::new();
        for id in table.ids() {
            let comparisons = orders::comparisons(table, id, &measured);
            let (ceiling, own_orders) = orders::find(table, &comparisons, purpose);
            self.ceilings.push(ceiling);
            all_orders.extend(own_orders);
            comparisons.iter().for_each(|found| habits::of_comparison(table, found, ceiling, &mut findings));
            if !matches!(self.spellings[id], Some(Spelling::Keywords(_) | Spelling::Whole(_))) {
                habits::of_column(table, id, ceiling, &mut findings);
            }
        }
        for section in 0..table.sections.len() {
            self.graphs.extend(graphs::find(table, section, &self.ceilings, &mut findings));
            operations::find(table, section, &mut findings);
        }
        (self.orders, self.findings) = (orders::without_implied(&all_orders), findings.kept);
        self.overlooked = findings.overlooked;
    }

    /// Forgets how the edges of graphs happened to be listed. That is evidence for an outline, but no constraint.
    pub fn free_graphs(&mut self) {
        for edges in &self.graphs {
            self.findings.retain(|found| !edges.makes_needless(&found.habit));
            self.overlooked.retain(|found| !edges.makes_needless(&found.habit));
            edges.settle(&self.table, &mut self.ceilings, &mut self.orders);
        }
        self.orders = orders::without_implied(&self.orders);
    }

    /// Whether a column may be given more room than it was seen to take.
    pub fn is_loose(&self, id: ColumnId) -> bool {
        self.purpose == Purpose::Drawing && self.table.is_thin(id)
    }

    /// Whether a column holds words whose length only its bounds decide.
    pub fn has_free_length(&self, id: ColumnId) -> bool {
        let is_open = matches!(self.spellings[id], Some(Spelling::Alphabet(_) | Spelling::Digits | Spelling::Foreign));
        is_open && self.table.columns[id].length.is_none()
    }

    pub fn has_edges_in(&self, section: usize) -> bool {
        self.graphs.iter().any(|edges| self.table.columns[edges.ends[0]].field.section == section)
    }

    pub fn is_end_of_edges(&self, id: ColumnId) -> bool {
        self.graphs.iter().any(|edges| edges.ends.contains(&id))
    }

    pub fn has_foreign_words(&self) -> bool {
        self.spellings.iter().any(|spelling| matches!(spelling, Some(Spelling::Foreign)))
    }

    pub fn ceiling_of(&self, id: ColumnId) -> Option<ColumnId> {
        self.ceilings[id].map(|ceiling| ceiling.id)
    }

    pub fn habits(&self) -> impl Iterator<Item = &Habit> {
        self.findings.iter().map(|found| &found.habit)
    }

    pub fn balance(&self, section: usize) -> Option<&Balance> {
        self.habits().find_map(|habit| match habit {
            Habit::Balance(balance) if balance.section == section => Some(balance),
            _ => None,
        })
    }

    /// Roughly how many bits it takes to write the examples down, for one who knows the guess. An outline that mixes
    /// things of two kinds in one column finds wider ranges and fewer habits, and so takes more.
    pub fn bits(&self) -> f64 {
        let mut bits = 0.0;
        for (column, spelling) in self.table.columns.iter().zip(&self.spellings) {
            let (count, size) = (column.numbers.len() as f64, column.most as f64 - column.least.min(1) as f64 + 1.0);
            bits += choice::COLUMN;
            if let Some(Spelling::Keywords(Pattern::Choice(keywords))) = spelling {
                bits += count * (keywords.len() as f64).log2();
            } else if column.kind == Kind::Word {
                let letters: f64 = column.numbers.iter().map(|&length| length as f64).sum();
                bits += letters * (words::letters_of(column).iter().count() as f64 + 1.0).log2();
                bits += if column.length.is_none() { count * column.span().log2() } else { 0.0 };
            } else {
                bits += count * size.max(2.0).log2();
            }
        }
        for lines in self.table.sections.iter().filter(|lines| !lines.choices.is_empty()) {
            bits += lines.choices.len() as f64 * (lines.alternatives.len() as f64).log2();
        }
        let longest = self.table.columns.iter().map(|column| column.numbers.len()).max().unwrap_or(0);
        let most = choice::MOST_SAVED_FOR_A_VALUE * longest as f64;
        let saved =
            self.orders.iter().map(|order| order.bits).chain(self.findings.iter().map(|found| found.bits.min(most)));
        bits - saved.sum::<f64>()
    }

    /// Gives up the habit with the least evidence, or when there are none the order. Says whether there was one.
    pub fn drop_weakest(&mut self) -> bool {
        self.findings.sort_by(|one, other| other.bits.total_cmp(&one.bits));
        if self.findings.pop().is_some() {
            return true;
        }
        self.orders.sort_by(|one, other| other.bits.total_cmp(&one.bits));
        self.orders.pop().is_some()
    }
}
