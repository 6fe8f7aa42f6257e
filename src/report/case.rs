//! One failed case, cut to fit a screen.

use colored::Colorize;

use super::diff;
use super::screen::{badge, width, wrapped};
use super::summary::partial_badge;
use crate::base::text;
use crate::base::units::{Size, show_millis};
use crate::check::Excerpt;
use crate::judging::{CaseResult, Detail};

const INPUT_LINES: usize = 10;
const OUTPUT_LINES: usize = 5;
const STDERR_LINES: usize = 4;

/// The verdict, the name and the reason.
pub fn brief(case: &CaseResult) -> String {
    let reason = text::escape_line(case.message.lines().next().unwrap_or(""));
    let line = text::cut(&format!("{}: {reason}", text::escape_line(&case.name)), width() - 4);
    format!("{:3} {line}\n", badge(case.verdict))
}

fn block<T: AsRef<str>>(title: &str, lines: impl IntoIterator<Item = T>) -> String {
    let line =
        |line: T| format!("      {} {}\n", "│".dimmed(), text::cut(&text::escape_line(line.as_ref()), width() - 8));
    format!("    {}\n{}", title.dimmed(), lines.into_iter().map(line).collect::<String>())
}

fn excerpt(title: &str, excerpt: &Excerpt, most: usize) -> String {
    let title = match excerpt.bytes {
        0 => format!("{title}: empty"),
        bytes if excerpt.more || excerpt.lines.len() > most => format!("{title} (the start of {})", Size(bytes)),
        _ => title.into(),
    };
    block(&title, excerpt.lines.iter().take(most))
}

fn differences(expected: &Excerpt, got: &Excerpt) -> String {
    let lines = diff::lines(expected, got);
    let digits = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(1);
    let mut out = format!("    {} {}, {}\n", "output:".dimmed(), "- expected".green(), "+ got".red());
    let has_colour = colored::control::SHOULD_COLORIZE.should_colorize();
    for line in lines {
        let (mut room, mut shown, mut carets) = (width() - digits - 7, String::new(), String::new());
        for (piece, differs) in &line.pieces {
            if room == 0 {
                break;
            }
            let piece = text::cut(piece, room);
            room = room.saturating_sub(text::width(&piece));
            carets += &(if *differs { "^" } else { " " }).repeat(text::width(&piece));
            let coloured = match line.sign {
                '-' => piece.green(),
                '+' => piece.red(),
                _ => piece.normal(),
            };
            shown += &(if *differs { coloured.bold().reversed() } else { coloured }).to_string();
        }
        out += &format!("    {} {} {shown}\n", format!("{:digits$}", line.number).dimmed(), line.sign);
        if !has_colour && line.sign == '+' && carets.contains('^') && carets.contains(' ') {
            out += &format!("    {:digits$}   {}\n", "", carets.trim_end());
        }
    }
    out
}

fn details(detail: &Detail) -> String {
    let mut out = excerpt("input", &detail.input, INPUT_LINES);
    if !detail.transcript.is_empty() {
        out += &block("exchange (> solution, < interactor)", &detail.transcript);
    }
    match &detail.expected {
        Some(expected) if detail.compared => out += &differences(expected, &detail.output),
        _ if !detail.transcript.is_empty() => {}
        expected => {
            out.extend(expected.iter().map(|expected| excerpt("expected", expected, OUTPUT_LINES)));
            out += &excerpt("output", &detail.output, OUTPUT_LINES);
        }
    }
    if !detail.stderr.is_empty() {
        out += &block("stderr", text::both_ends(&detail.stderr, STDERR_LINES).lines());
    }
    out
}

pub fn full(case: &CaseResult) -> String {
    let cached = if case.cached { ", cached" } else { "" };
    let figures = format!("{}, {}{cached}", show_millis(case.cpu_ms), Size::kib(case.memory_kib));
    let badge = if case.partial { partial_badge() } else { badge(case.verdict) };
    let mut out = format!("{badge:3} {}  {}\n", text::escape_line(&case.name).bold(), figures.dimmed());
    out += &wrapped(4, &case.message);
    out + &case.detail.as_deref().map(details).unwrap_or_default() + "\n"
}
