//! Solutions against subtasks, or against folders of cases. The terminal and the page draw the same table.

use std::collections::{HashMap, HashSet};

use super::screen::word_for;
use super::summary::{by_group, scored_groups, verdict_of};
use crate::base::units::{counted, decimal};
use crate::judging::{CaseResult, Score, SolutionResult};
use crate::problem::{Verdict, enclosing_groups};

/// With more columns than these, a strip of the cases is easier to read.
const MOST_FOLDERS: usize = 12;
const MOST_SUBTASKS: usize = 120;

pub struct Column<'a> {
    pub name: &'a str,
    pub title: String,
    /// A subtask's number, for where its title does not fit.
    pub short_title: String,
    pub is_subtask: bool,
    /// The most points, or nothing.
    pub out_of: String,
}

pub struct Cell {
    pub text: String,
    pub verdict: Option<Verdict>,
    /// Whether it has less than full points, and shows no verdict that says why.
    pub is_partial: bool,
    /// The same in a few words.
    pub description: String,
}

#[derive(Default)]
pub struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    /// For each solution. There is no cell where nothing was run.
    pub rows: Vec<Vec<Option<Cell>>>,
}

/// Whether none of the cases failed, and some earned only a part of their points.
pub fn is_partial(cases: &[&CaseResult]) -> bool {
    verdict_of(cases) == Some(Verdict::Ac) && cases.iter().any(|case| case.partial)
}

/// The innermost groups that have points, each once.
fn subtasks(results: &[SolutionResult]) -> Vec<&Score> {
    let all = Vec::from_iter(results.iter().flat_map(|result| &result.score).flat_map(scored_groups));
    // A group that a solution did not reach lists none of its own there.
    let mut seen: HashSet<&str> = all.iter().filter(|own| !own.groups.is_empty()).map(|own| &*own.name).collect();
    all.into_iter().filter(|group| group.best != Some(0.0) && seen.insert(&group.name)).collect()
}

fn folder_cell(cases: &[&CaseResult], has_count: bool) -> Cell {
    let (verdict, failed) = (verdict_of(cases), cases.iter().filter(|case| case.failed()).count());
    let text = match failed {
        _ if is_partial(cases) => "PART".into(),
        1.. if has_count => format!("{} {failed}", word_for(verdict)),
        _ => word_for(verdict),
    };
    let description = format!("{failed} of {} failed", counted(cases.len(), "case"));
    Cell { text, verdict, is_partial: is_partial(cases), description }
}

fn subtask_cell(cases: &[&CaseResult], score: &Score) -> Cell {
    let plain = folder_cell(cases, false);
    let description = format!("{score} points; {}", plain.description);
    if score.points == 0.0 && plain.verdict != Some(Verdict::Ac) {
        return Cell { description, ..plain };
    }
    let is_partial = !score.is_best() || !score.accepted;
    Cell { text: decimal(score.points, 2), verdict: Some(Verdict::Ac), is_partial, description }
}

fn last_part(group: &str) -> &str {
    group.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("(other)")
}

fn columns<'a>(names: &[&'a str], subtasks: &HashMap<&str, &Score>) -> Vec<Column<'a>> {
    let are_distinct = |titles: Vec<&str>| HashSet::<&str>::from_iter(titles.iter().copied()).len() == titles.len();
    let needs_paths = !are_distinct(names.iter().map(|name| last_part(name)).collect());
    let own_number = |name: &'a str| &name[name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..];
    let numbers = Vec::from_iter(names.iter().filter(|name| subtasks.contains_key(*name)).map(|name| own_number(name)));
    let are_numbered = numbers.iter().all(|number| (1..=3).contains(&number.len())) && are_distinct(numbers);
    let (mut columns, mut count) = (Vec::new(), 0);
    for &name in names {
        let title = if needs_paths && !name.is_empty() { name } else { last_part(name) }.to_owned();
        let subtask = subtasks.get(name);
        count += usize::from(subtask.is_some());
        let short_title = match subtask {
            None => title.clone(),
            Some(_) if are_numbered => own_number(name).into(),
            Some(_) => count.to_string(),
        };
        let out_of = subtask.and_then(|score| score.best).map(|best| decimal(best, 2)).unwrap_or_default();
        columns.push(Column { name, title, short_title, is_subtask: subtask.is_some(), out_of });
    }
    columns
}

impl<'a> Table<'a> {
    /// Of one problem's results. It has no columns if there would be too many, or just one that has no points.
    pub fn of(results: &'a [SolutionResult]) -> Self {
        let listed = subtasks(results);
        let subtasks: HashMap<&str, &Score> = listed.iter().map(|score| (&*score.name, *score)).collect();
        let column_of = |folder: &'a str| enclosing_groups(folder).find(|name| subtasks.contains_key(name));
        let folders = Vec::from_iter(results.iter().map(by_group));
        let fullest = folders.iter().max_by_key(|own| own.len());
        let run = fullest.into_iter().chain(&folders).flatten().map(|(folder, _)| column_of(folder).unwrap_or(folder));
        let mut seen = HashSet::new();
        let names = Vec::from_iter(run.chain(listed.iter().map(|own| &*own.name)).filter(|name| seen.insert(*name)));
        let is_too_few = subtasks.is_empty() && names.len() < 2;
        if is_too_few || subtasks.len() > MOST_SUBTASKS || names.len() - subtasks.len() > MOST_FOLDERS {
            return Self::default();
        }
        let cell = |result: &SolutionResult, folders: &[(&'a str, Vec<&CaseResult>)], name: &str| {
            let own = folders.iter().filter(|(folder, _)| column_of(folder).unwrap_or(folder) == name);
            let cases = Vec::from_iter(own.flat_map(|(_, cases)| cases).copied());
            match subtasks.get(name).zip(result.score.as_ref()) {
                Some((subtask, total)) => {
                    let unreached = Score { best: subtask.best, ..Score::default() };
                    Some(subtask_cell(&cases, total.of_group(name).unwrap_or(&unreached)))
                }
                None => (!cases.is_empty()).then(|| folder_cell(&cases, subtasks.is_empty())),
            }
        };
        let row = |(result, folders): (_, &Vec<_>)| names.iter().map(|name| cell(result, folders, name)).collect();
        Self { rows: results.iter().zip(&folders).map(row).collect(), columns: columns(&names, &subtasks) }
    }

    pub fn has_subtasks(&self) -> bool {
        self.columns.iter().any(|column| column.is_subtask)
    }

    /// What its cells mean, and with `has_short_titles` its titles.
    pub fn legend(&self, has_short_titles: bool) -> Vec<String> {
        let mut lines = Vec::new();
        let is_renamed = |column: &&Column| has_short_titles && !column.title.ends_with(&column.short_title);
        if self.columns.iter().any(|column| is_renamed(&column)) {
            let subtasks = self.columns.iter().filter(|column| column.is_subtask);
            lines.push(Vec::from_iter(subtasks.map(|own| format!("{}={}", own.short_title, own.title))).join(", "));
        }
        let cells = || self.rows.iter().flatten().flatten();
        if self.has_subtasks() && cells().any(|cell| cell.verdict != Some(Verdict::Ac)) {
            lines.push("a subtask shows the points earned, or the verdict that lost them".into());
        }
        if cells().any(|cell| cell.text == "0") {
            lines.push("0: no points, though no case of its own failed; it may require one that did".into());
        }
        lines
    }
}
