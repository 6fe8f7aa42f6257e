//! One failed case. Data that is small is shown whole, and any other is cut to fit a screen.

use colored::Colorize;
use unicode_width::UnicodeWidthChar;

use super::diff;
use super::screen::{badge, width, wrapped};
use super::summary::partial_badge;
use crate::base::text;
use crate::base::units::{Size, show_millis};
use crate::check::Excerpt;
use crate::judging::{CaseResult, Detail};
use crate::problem::Verdict;

const INPUT_LINES: usize = 10;
const OUTPUT_LINES: usize = 5;
const STDERR_LINES: usize = 4;

/// The verdict, the name and the reason.
pub fn brief(case: &CaseResult) -> String {
    let reason = text::escape_line(case.message.lines().next().unwrap_or(""));
    let line = text::cut(&format!("{}: {reason}", text::escape_line(&case.name)), width() - 4);
    format!("{:3} {line}\n", badge(case.verdict))
}

/// Pieces of text, and whether each is marked.
type Row = Vec<(String, bool)>;

/// A line in rows of `room` columns. Unless it is to be whole, just the first, with a sign of the cut.
fn rows(pieces: &[(String, bool)], room: usize, is_whole: bool) -> Vec<Row> {
    let (mut rows, mut row, mut used) = (Vec::new(), Row::new(), 0);
    let is_cut = !is_whole && pieces.iter().map(|(piece, _)| text::width(piece)).sum::<usize>() > room;
    for (character, is_marked) in pieces.iter().flat_map(|(piece, is_marked)| piece.chars().map(|c| (c, *is_marked))) {
        let columns = character.width().unwrap_or(1);
        if is_cut && used + columns >= room {
            row.push(("…".into(), false));
            break;
        }
        if used + columns > room {
            rows.push(std::mem::take(&mut row));
            used = 0;
        }
        used += columns;
        match row.last_mut().filter(|(_, last)| *last == is_marked) {
            Some((piece, _)) => piece.push(character),
            None => row.push((character.into(), is_marked)),
        }
    }
    rows.push(row);
    rows
}

/// A row that goes on with the line above it has a dotted margin.
fn block<T: AsRef<str>>(title: &str, lines: impl IntoIterator<Item = T>, is_whole: bool) -> String {
    let (mut out, room) = (format!("    {}\n", title.dimmed()), width() - 8);
    for line in lines {
        for (place, row) in rows(&[(text::escape_line(line.as_ref()), false)], room, is_whole).into_iter().enumerate() {
            let shown: String = row.into_iter().map(|(piece, _)| piece).collect();
            out += &format!("      {} {shown}\n", if place == 0 { "│" } else { "┆" }.dimmed());
        }
    }
    out
}

fn excerpt(title: &str, excerpt: &Excerpt, most: usize) -> String {
    let most = if excerpt.is_whole { usize::MAX } else { most };
    let title = match (excerpt.bytes, excerpt.first_line) {
        (0, _) => format!("{title}: empty"),
        (bytes, line @ 2..) => format!("{title} (from line {line} of {})", Size(bytes)),
        (bytes, _) if excerpt.more || excerpt.lines.len() > most => format!("{title} (the start of {})", Size(bytes)),
        _ => title.into(),
    };
    block(&title, excerpt.lines.iter().take(most), excerpt.is_whole)
}

fn differences(expected: &Excerpt, got: &Excerpt) -> String {
    let lines = diff::lines(expected, got);
    let digits = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(1);
    let mut out = format!("    {} {}, {}\n", "output:".dimmed(), "- expected".green(), "+ got".red());
    let (has_colour, room) = (colored::control::SHOULD_COLORIZE.should_colorize(), width() - digits - 7);
    for line in lines {
        let is_whole = if line.sign == '-' { expected.is_whole } else { got.is_whole };
        for (place, row) in rows(&line.pieces, room, is_whole).iter().enumerate() {
            let (mut shown, mut carets) = (String::new(), String::new());
            for (piece, differs) in row {
                carets += &(if *differs { "^" } else { " " }).repeat(text::width(piece));
                let coloured = match line.sign {
                    '-' => piece.green(),
                    '+' => piece.red(),
                    _ => piece.normal(),
                };
                shown += &(if *differs { coloured.bold().reversed() } else { coloured }).to_string();
            }
            let number = if place == 0 { line.number.to_string() } else { String::new() };
            out += &format!("    {} {} {shown}\n", format!("{number:>digits$}").dimmed(), line.sign);
            if !has_colour && line.sign == '+' && carets.contains('^') && carets.contains(' ') {
                out += &format!("    {:digits$}   {}\n", "", carets.trim_end());
            }
        }
    }
    out
}

fn stderr(detail: &Detail) -> String {
    if detail.stderr.is_empty() {
        String::new()
    } else if detail.shows_all_stderr {
        block("stderr", detail.stderr.lines(), true)
    } else {
        block("stderr", text::both_ends(&detail.stderr, STDERR_LINES).lines(), false)
    }
}

fn details(detail: &Detail, title: &str) -> String {
    let mut out = excerpt(title, &detail.input, INPUT_LINES);
    if !detail.transcript.is_empty() {
        out += &block("exchange (> solution, < interactor)", &detail.transcript, false);
    }
    match &detail.expected {
        Some(expected) if detail.compared => out += &differences(expected, &detail.output),
        _ if !detail.transcript.is_empty() || detail.hides_output => {}
        expected => {
            out.extend(expected.iter().map(|expected| excerpt("expected", expected, OUTPUT_LINES)));
            out += &excerpt("output", &detail.output, OUTPUT_LINES);
        }
    }
    out + &stderr(detail)
}

fn heading(case: &CaseResult) -> String {
    let cached = if case.cached { ", cached" } else { "" };
    let figures = format!("{}, {}{cached}", show_millis(case.cpu_ms), Size::kib(case.memory_kib));
    let badge = if case.partial { partial_badge() } else { badge(case.verdict) };
    let test = case.test.zip(case.tests).map_or_else(String::new, |(test, tests)| format!(", test {test} of {tests}"));
    format!("{badge:3} {}  {}\n", (text::escape_line(&case.name) + &test).bold(), figures.dimmed())
}

pub fn full(case: &CaseResult) -> String {
    if case.may_be_right && case.verdict.is_some() {
        return doubtful(case);
    }
    let shown = |detail: &Detail| match detail.of_test.as_deref().filter(|_| !detail.shows_all_stderr) {
        Some(of_test) if of_test.expected.is_none() => {
            excerpt("input of that test", &of_test.input, INPUT_LINES) + &stderr(of_test)
        }
        Some(of_test) => details(of_test, "input of that test"),
        None => details(detail, "input"),
    };
    heading(case) + &wrapped(4, &case.message) + &case.detail.as_deref().map(shown).unwrap_or_default() + "\n"
}

/// A failure that is no verdict.
pub fn doubtful(case: &CaseResult) -> String {
    full(&CaseResult { verdict: None, partial: false, ..case.clone() })
}

/// What a case that passed wrote to standard error, if that was kept.
pub fn chatter(case: &CaseResult) -> Option<String> {
    let detail =
        case.detail.as_deref().filter(|detail| case.verdict == Some(Verdict::Ac) && !detail.stderr.is_empty())?;
    Some(heading(case) + &stderr(detail) + "\n")
}

/// A case that passed, with all that the checker said of it.
pub fn message(case: &CaseResult) -> String {
    let badge = if case.partial { partial_badge() } else { badge(case.verdict) };
    let words = wrapped(4, &format!("{}: {}", text::escape_line(&case.name), case.message));
    format!("{badge:3} {}", words.trim_start())
}
