//! The names that a statement would give the columns.

use super::guess::Guess;
use super::habits::Habit;
use super::outline::{Form, Length};
use super::table::{ColumnId, Kind};
use super::words::Spelling;
use crate::model::Function;

/// A program's names that mean something else in a spec.
const RESERVED: &str = "i j and or if in is are not for mod of one repeat until end group look";

fn is_usable(name: &str) -> bool {
    let is_function = Function::ALL.iter().any(|function| function.name() == name);
    let is_plain = name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_') && !name.ends_with('_');
    name.starts_with(char::is_alphabetic) && is_plain && !is_function && !RESERVED.split(' ').any(|own| own == name)
}

impl Guess<'_> {
    fn is_edge_start(&self, id: ColumnId) -> bool {
        self.habits().any(|habit| match *habit {
            Habit::Graph { from, .. } => from == id,
            Habit::Unequal(from, to) => from == id && to == id + 1 && self.ceiling_of(id).is_some(),
            _ => false,
        })
    }

    /// The names of a column and the next one, if they go together.
    fn pair_names(&self, id: ColumnId) -> Option<[&'static str; 2]> {
        let (table, next) = (&self.table, id + 1);
        let (own, other) = (&table.columns[id], table.columns.get(next)?);
        let is_on_one_line = (own.field.section, own.alternative) == (other.field.section, other.alternative);
        if !is_on_one_line || other.is_list || table.is_count(id) || table.is_count(next) || own.kind != Kind::Integer {
            return None;
        }
        let is_range = self.orders.iter().any(|order| (order.smaller, order.larger) == (id, next));
        let share_a_ceiling = self.ceiling_of(id).is_some() && self.ceiling_of(id) == self.ceiling_of(next);
        if self.is_edge_start(id) || (share_a_ceiling && !is_range && table.is_in_block(id)) {
            return Some(["u", "v"]);
        }
        is_range.then_some(["l", "r"])
    }

    fn count_names(&self, id: ColumnId) -> &'static [&'static str] {
        let (table, outline) = (&self.table, &self.table.outline);
        let own = Some(Length::of(table.columns[id].field));
        let is_row = |row: &ColumnId| table.is_in_block(*row) && table.columns[*row].length.is_some();
        for row in table.ids().filter(is_row).map(|row| &table.columns[row]) {
            let height = outline.sections[row.field.section].height();
            if height != row.length && row.length.is_some_and(|width| width.fields()[0].section != row.field.section) {
                if height == own {
                    return &["h", "n"];
                } else if row.length == own {
                    return &["w", "m"];
                }
            }
        }
        if id == 0 && outline.group.is_some_and(|group| group.start == 1 && group.times.length() == own) {
            return &["t"];
        }
        let Some(block) = outline.sections.iter().position(|section| section.height() == own) else {
            return if table.is_in_block(id) { &["k", "c"] } else { &["n", "m", "k"] };
        };
        let is_graph = table.ids().any(|from| table.columns[from].field.section == block && self.is_edge_start(from));
        let follows_data = (0..block)
            .any(|earlier| outline.sections[earlier].times.is_some() || outline.sections[earlier].list().is_some());
        let are_queries = follows_data && !is_graph && block + 1 == outline.sections.len() && id > 0;
        if are_queries || matches!(outline.sections[block].form, Form::Mixed { .. }) {
            &["q", "m"]
        } else {
            &["n", "m", "q", "k"]
        }
    }

    /// Whether a count follows a column on its line, as `m` follows `n`.
    fn heads_counts(&self, id: ColumnId) -> bool {
        let next =
            self.table.columns.get(id + 1).filter(|next| next.field.section == self.table.columns[id].field.section);
        next.is_some() && self.table.is_count(id + 1)
    }

    /// The names that would suit a column, best first.
    fn fitting_names(&self, id: ColumnId) -> &'static [&'static str] {
        let (table, column) = (&self.table, &self.table.columns[id]);
        let is_placed = |habit: &Habit| matches!(habit, Habit::Permutation(own) | Habit::AtMostPosition { id: own, .. } if *own == id);
        let is_alone = matches!(table.outline.sections[column.field.section].form, Form::Tokens { head: 1, .. });
        match &self.spellings[id] {
            Some(Spelling::Keywords(_)) => &["op", "kind"],
            Some(_)
                if table.is_in_block(id) && is_alone && (column.length.is_some() || column.least == column.most) =>
            {
                &["row", "s"]
            }
            Some(_) if column.most == 1 => &["c", "s"],
            Some(_) => &["s", "t", "word"],
            None if table.is_count(id) => self.count_names(id),
            None if column.kind != Kind::Integer && !column.is_list => &["x", "y", "z", "r"],
            None if self.habits().any(is_placed) => &["p", "q"],
            None if column.is_list || (table.is_in_block(id) && is_alone) => &["a", "b", "c", "d"],
            None if id >= 2 && self.is_edge_start(id - 2) && table.is_in_block(id) => &["w", "c"],
            None if table.is_in_block(id) => &["x", "y", "z", "w"],
            None if id == 0 && (self.is_size(id) || table.columns.len() == 1 || self.heads_counts(id)) => &["n"],
            None if table.lengths().next().is_some() => &["k", "x", "y", "z", "d"],
            None => &["a", "b", "c", "d", "e", "f", "g", "h"],
        }
    }

    /// A different name for each column: that of the statement or a source, or else a usual one. Counts choose first.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.table.columns.len()];
        for id in self.table.ids() {
            if let Some(name) =
                self.reads.name(id).filter(|name| is_usable(name) && !names.iter().any(|own| own == name))
            {
                names[id] = name.into();
            }
        }
        let is_early = |&id: &ColumnId| id == 0 || self.table.is_count(id);
        let (early, late): (Vec<ColumnId>, Vec<ColumnId>) = self.table.ids().partition(is_early);
        for id in early.into_iter().chain(late) {
            if !names[id].is_empty() {
                continue;
            }
            let suffixes = || std::iter::once(String::new()).chain((2..).map(|number: usize| number.to_string()));
            let is_free = |name: &String| !names.contains(name);
            if let Some(pair) = self.pair_names(id).filter(|_| names[id + 1].is_empty()) {
                let free = suffixes()
                    .map(|suffix| pair.map(|name| format!("{name}{suffix}")))
                    .find(|both| both.iter().all(is_free));
                [names[id], names[id + 1]] = free.unwrap_or_default();
            } else {
                let fitting = self.fitting_names(id);
                let mut all = suffixes().flat_map(|suffix| fitting.iter().map(move |name| format!("{name}{suffix}")));
                names[id] = all.find(is_free).unwrap_or_default();
            }
        }
        names
    }
}
