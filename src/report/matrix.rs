//! One problem's solutions, a row for each: against its groups, or against its cases where it has too many of those.

use colored::Colorize;

use super::groups::{Table, is_partial};
use super::screen::{badge, padded, painted, width, word_for, wrapped};
use super::summary::{partial_badge, verdict_of};
use crate::base::text;
use crate::base::units::{Size, counted, decimal, show_millis};
use crate::judging::{CaseResult, SolutionResult};
use crate::problem::Verdict;

/// The columns of the verdict, the time and the memory.
const FIGURES: usize = 23;
const FOLDER_COLUMNS: std::ops::RangeInclusive<usize> = 6..=10;
const LONGEST_SUBTASK_TITLE: usize = 14;
/// The names of solutions are cut to no less than this, to make room for groups.
const LEAST_FOR_NAMES: usize = 20;

/// What stands to the right of the solutions' names.
struct Block {
    title: String,
    /// The most points of each column, if any has them.
    out_of: String,
    rows: Vec<String>,
}

impl Block {
    fn beside(self, other: Self) -> Self {
        let rows = self.rows.into_iter().zip(other.rows).map(|(left, right)| left + &right).collect();
        Self { title: self.title + &other.title, out_of: self.out_of + &other.out_of, rows }
    }

    fn width(&self) -> usize {
        text::width(&self.title)
    }
}

/// The verdict, the time, the memory, the score, and whether all that is as expected.
fn figures(results: &[SolutionResult]) -> Block {
    let expects = results.iter().any(|result| result.expected.is_some());
    let total = results.iter().find_map(|result| result.score.as_ref());
    let score_columns = if total.is_some() { 7 } else { 0 };
    let points = |points: Option<f64>| points.map(|points| text::cut(&decimal(points, 2), 6)).unwrap_or_default();
    let row = |result: &SolutionResult| {
        let cached = if result.cases.iter().any(|case| case.cached) { "*" } else { " " };
        let used = match result.judged() + result.not_judged {
            0 => " ".repeat(17),
            _ => format!("{:>7}{cached}{:>9}", show_millis(result.max_cpu_ms), Size::kib(result.max_memory_kib)),
        };
        let mark = match (expects, result.ok) {
            (false, _) => " ".normal(),
            (true, true) => "  ok  ".green(),
            (true, false) if !result.unsure.is_empty() => "  ?   ".yellow().bold(),
            (true, false) => "  BAD ".red().bold(),
        };
        let badge = if is_partial(&Vec::from_iter(&result.cases)) { partial_badge() } else { badge(result.verdict) };
        format!(" {badge:4}{used}{:>score_columns$}{mark}", points(result.score.as_ref().map(|score| score.points)))
    };
    let (score, gap) = (if total.is_some() { "score" } else { "" }, if expects { "      " } else { " " });
    Block {
        title: format!("{:>13}{:>9}{score:>score_columns$}{gap}", "slowest", "memory"),
        out_of: format!("{:>1$}{gap}", points(total.and_then(|total| total.best)), FIGURES - 1 + score_columns),
        rows: results.iter().map(row).collect(),
    }
}

fn group_column(table: &Table, place: usize, has_short_title: bool) -> Block {
    let column = &table.columns[place];
    let title = text::escape_line(if has_short_title { &column.short_title } else { &column.title });
    let cells = Vec::from_iter(table.rows.iter().map(|row| row[place].as_ref()));
    let widest = cells.iter().flatten().map(|cell| cell.text.len()).fold(column.out_of.len(), usize::max);
    let columns = match table.has_subtasks() {
        true => text::width(&title).min(LONGEST_SUBTASK_TITLE).max(widest),
        false => text::width(&title).clamp(*FOLDER_COLUMNS.start(), *FOLDER_COLUMNS.end()).max(widest),
    };
    let rows = cells.into_iter().map(|cell| match cell {
        None => format!(" {:columns$}", "-"),
        Some(cell) if cell.is_partial => format!(" {:columns$}", cell.text.yellow()),
        Some(cell) => format!(" {:columns$}", painted(&cell.text, cell.verdict)),
    });
    let (title, out_of) = (format!(" {}", padded(&title, columns)), format!(" {:columns$}", column.out_of));
    Block { title, out_of, rows: rows.collect() }
}

/// A mark stands for `per_mark` cases.
fn strip(result: &SolutionResult, per_mark: u64) -> String {
    let (cases, mut strip, mut drawn): (Vec<&CaseResult>, _, _) = (result.cases.iter().collect(), " ".to_string(), 0);
    for part in cases.chunk_by(|a, b| a.position / per_mark == b.position / per_mark) {
        let (verdict, place) = (verdict_of(part), (part[0].position / per_mark).min(200) as usize);
        let mark = match verdict {
            _ if is_partial(part) => "P".yellow(),
            Some(Verdict::Ac) => painted(".", verdict),
            _ => painted(&word_for(verdict)[..1], verdict),
        };
        strip += &format!("{}{mark}", " ".repeat(place.saturating_sub(drawn)));
        drawn = place + 1;
    }
    strip
}

fn longest_name(results: &[SolutionResult]) -> usize {
    results.iter().map(|result| text::width(&result.solution)).max().unwrap_or(0).max("solution".len())
}

/// The block, with at most `room` columns for the names at its left.
fn drawn(results: &[SolutionResult], block: &Block, room: usize) -> String {
    let (expects, longest) = (results.iter().any(|result| result.expected.is_some()), longest_name(results));
    let names = longest.min(room);
    let heading = |start: &str, rest: &str| format!("{}\n", (padded(start, names) + rest).trim_end().dimmed());
    let mut out = heading("solution", &block.title);
    out.extend((!block.out_of.trim().is_empty()).then(|| heading("out of", &block.out_of)));
    let mut folder = None;
    for (result, row) in results.iter().zip(&block.rows) {
        // Under its folder's name a solution needs less room.
        let (own_folder, name) = result.solution.split_once('/').filter(|_| expects && longest > names).unzip();
        if own_folder != folder {
            out.extend(
                own_folder.map(|folder| format!("{}\n", text::cut(&text::escape_line(format!("{folder}/")), width()))),
            );
            folder = own_folder;
        }
        let name = padded(&name.map_or_else(|| result.solution.clone(), |name| format!("  {name}")), names);
        out += (name + row).trim_end();
        out.push('\n');
    }
    out
}

/// Joins each column to the one before it while `room` allows.
fn packed(columns: impl Iterator<Item = Block>, room: usize) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for column in columns {
        match blocks.pop_if(|last| last.width() + column.width() <= room) {
            Some(last) => blocks.push(last.beside(column)),
            None => blocks.push(column),
        }
    }
    blocks
}

/// The groups stand beside the figures if all fit there, and else in tables of their own below. Also says whether the
/// subtasks go by their numbers.
fn with_groups(results: &[SolutionResult], table: &Table) -> (Vec<Block>, bool) {
    let room = width() - longest_name(results).min(LEAST_FOR_NAMES);
    let columns = |places: &[usize], is_short| places.iter().map(|&at| group_column(table, at, is_short)).collect();
    let beside_figures = |columns: Vec<Block>| packed([figures(results)].into_iter().chain(columns), room);
    let all = Vec::from_iter(0..table.columns.len());
    let together = beside_figures(columns(&all, false));
    if together.len() == 1 {
        return (together, false);
    }
    let (below, beside): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|&place| table.columns[place].is_subtask || !table.has_subtasks());
    let [long, short] = [false, true].map(|is_short| packed(Vec::into_iter(columns(&below, is_short)), room));
    let is_short = short.len() < long.len();
    let blocks = beside_figures(columns(&beside, false)).into_iter().chain(if is_short { short } else { long });
    (blocks.collect(), is_short)
}

pub fn matrix(results: &[SolutionResult]) -> String {
    let (table, mut legend) = (Table::of(results), Vec::new());
    let out = if table.columns.is_empty() {
        let figures = figures(results);
        let room = width() - figures.width();
        let names = longest_name(results).min(room / 2 + 4);
        let ends = results.iter().flat_map(|result| result.cases.last()).map(|case| case.position.saturating_add(1));
        let per_mark = ends.max().unwrap_or(1).div_ceil((room - names - 1) as u64);
        legend.push(format!("a mark is {}: . passed, else its verdict's first letter", counted(per_mark, "case")));
        let rows = results.iter().map(|result| strip(result, per_mark)).collect();
        drawn(results, &figures.beside(Block { title: " cases".into(), out_of: String::new(), rows }), names)
    } else {
        let (blocks, has_short_titles) = with_groups(results, &table);
        legend = table.legend(has_short_titles);
        let room = |block: &Block| width().saturating_sub(block.width()).max("solution".len());
        Vec::from_iter(blocks.iter().map(|block| drawn(results, block, room(block)))).join("\n")
    };
    legend.extend(
        results.iter().flat_map(|result| &result.cases).any(|case| case.cached).then(|| "* with cached results".into()),
    );
    out + &String::from_iter(legend.iter().map(|line| format!("{}\n", wrapped(0, line).trim_end().dimmed())))
}
