//! Solutions against groups, or against cases where the groups would not fit.

use colored::Colorize;

use super::screen::{badge, padded, painted, width, word_for};
use super::summary::{by_group, partial_badge, verdict_of};
use crate::base::text;
use crate::base::units::{Size, counted, decimal, show_millis};
use crate::judging::{CaseResult, SolutionResult};
use crate::problem::Verdict;

/// The columns of the verdict, the time and the memory.
const FIGURES: usize = 23;
const GROUP_COLUMNS: std::ops::RangeInclusive<usize> = 6..=10;

enum Cells<'a> {
    /// Each group's name and width.
    Groups(Vec<(&'a str, usize)>),
    /// How many cases a character stands for.
    Strip(u64),
}

fn last_part(group: &str) -> &str {
    group.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("(other)")
}

/// Whether none of the cases failed, and some earned only a part of their points.
fn is_partial(cases: &[&CaseResult]) -> bool {
    verdict_of(cases) == Some(Verdict::Ac) && cases.iter().any(|case| case.partial)
}

impl Cells<'_> {
    fn row(&self, result: &SolutionResult) -> String {
        match self {
            Self::Groups(groups) => {
                let own = by_group(result);
                let cell = |(name, columns): &(&str, usize)| {
                    let Some((_, cases)) = own.iter().find(|(own, _)| own == name) else {
                        return format!(" {:columns$}", "-");
                    };
                    if is_partial(cases) {
                        return format!(" {:columns$}", partial_badge());
                    }
                    let (verdict, failed) = (verdict_of(cases), cases.iter().filter(|case| case.failed()).count());
                    let text = if failed == 0 {
                        "AC".into()
                    } else {
                        text::cut(&format!("{} {failed}", word_for(verdict)), *columns)
                    };
                    format!(" {:columns$}", painted(&text, verdict))
                };
                groups.iter().map(cell).collect()
            }
            Self::Strip(per_mark) => {
                let (cases, mut strip, mut drawn): (Vec<&CaseResult>, _, _) =
                    (result.cases.iter().collect(), " ".to_string(), 0);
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
        }
    }
}

/// The table for the results of one problem.
pub fn matrix(results: &[SolutionResult]) -> String {
    let expects = results.iter().any(|result| result.expected.is_some());
    let score_columns = if results.iter().any(|result| result.score.is_some()) { 7 } else { 0 };
    let fixed = FIGURES + score_columns + if expects { 5 } else { 0 };
    let longest = results.iter().map(|result| text::width(&result.solution)).max().unwrap_or(0).max(8);
    let mut groups: Vec<(&str, usize)> = Vec::new();
    for (name, _) in results.iter().flat_map(by_group) {
        if groups.len() < 40 && groups.iter().all(|(known, _)| *known != name) {
            groups.push((name, text::width(last_part(name)).clamp(*GROUP_COLUMNS.start(), *GROUP_COLUMNS.end())));
        }
    }
    let (room, needed) = (width() - fixed, groups.iter().map(|(_, columns)| columns + 1).sum::<usize>());
    let total = results
        .iter()
        .flat_map(|result| result.cases.last())
        .map(|case| case.position.saturating_add(1))
        .max()
        .unwrap_or(1);
    let (cells, names) = if groups.len() > 1 && needed + longest.min(20) <= room {
        (Cells::Groups(groups), longest.min(room - needed))
    } else {
        let names = longest.min(room / 2 + 4);
        (Cells::Strip(total.div_ceil((room - names - 1) as u64)), names)
    };
    let titles = match &cells {
        Cells::Groups(groups) => {
            groups.iter().map(|(name, columns)| format!(" {}", padded(last_part(name), *columns))).collect()
        }
        Cells::Strip(_) => " cases".to_string(),
    };
    let title = format!(
        "{}{:5}{:>8}{:>9}{:>score_columns$}{}",
        padded("solution", names),
        "",
        "slowest",
        "memory",
        &" score"[..score_columns.min(6)],
        if expects { "      " } else { " " }
    );
    let mut out = format!("{}\n", (title + &titles).trim_end().dimmed());
    let mut folder = None;
    for result in results {
        // Under its folder's name a solution needs less room.
        let (own_folder, name) = result.solution.split_once('/').filter(|_| expects && longest > names).unzip();
        if own_folder != folder {
            out.extend(
                own_folder.map(|folder| format!("{}\n", text::cut(&text::escape_line(format!("{folder}/")), width()))),
            );
            folder = own_folder;
        }
        let name = padded(&name.map_or_else(|| result.solution.clone(), |name| format!("  {name}")), names);
        let cached = if result.cases.iter().any(|case| case.cached) { "*" } else { " " };
        let figures = match result.judged() + result.not_judged {
            0 => " ".repeat(17),
            _ => format!("{:>7}{cached}{:>9}", show_millis(result.max_cpu_ms), Size::kib(result.max_memory_kib)),
        };
        let score = result.score.as_ref().map_or_else(String::new, |score| text::cut(&decimal(score.points, 2), 6));
        let mark = match (expects, result.ok) {
            (false, _) => " ".normal(),
            (true, true) => "  ok  ".green(),
            (true, false) if !result.unsure.is_empty() => "  ?   ".yellow().bold(),
            (true, false) => "  BAD ".red().bold(),
        };
        let badge = if is_partial(&Vec::from_iter(&result.cases)) { partial_badge() } else { badge(result.verdict) };
        out += format!("{name} {badge:4}{figures}{score:>score_columns$}{mark}{}", cells.row(result)).trim_end();
        out.push('\n');
    }
    let mut legend = Vec::new();
    if let Cells::Strip(per_mark) = cells {
        legend.push(format!("a mark is {}: . passed, else its verdict's first letter", counted(per_mark, "case")));
    }
    legend.extend(
        results.iter().flat_map(|result| &result.cases).any(|case| case.cached).then(|| "* with cached results".into()),
    );
    out + &legend.iter().map(|line| format!("{}\n", line.dimmed())).collect::<String>()
}
