//! One self-contained page, with no script. Its size does not grow with the number of cases that pass.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::groups::{Cell, Table};
use super::growth::{self, Plotted};
use super::screen::word_for;
use super::search::{extent, standing};
use super::summary::{caveats, failure_counts, verdict_of};
use super::{changes, diff, failed, worst};
use crate::base::error::{Result, error};
use crate::base::text::{self, escape};
use crate::base::units::{Size, counted, decimal, show_millis, thousands};
use crate::judging::{Basis, CaseResult, Change, Changes, Peak, Report, Severity, SolutionResult, Status};

const TEMPLATE: &str = include_str!("page.html");
/// A row of the matrix, and of the plot, has at most so many marks.
const MARKS: usize = 100;
const MOST_FAILURES: usize = 1500;
/// Of one solution's passing cases, so many show what the checker said.
const MOST_MESSAGES: usize = 100;
/// The width of a table, in rem: the page's at most, that of the columns which every table has, and for each of the
/// others its margins and one letter.
const WIDEST: f64 = 74.0;
const FIXED_COLUMNS: f64 = 32.0;
const MARGINS: f64 = 0.35;
const LETTER: f64 = 0.55;
/// The plot is logarithmic, from this part of the time limit to this multiple of it.
const PLOTTED: (f64, f64) = (1e-4, 2.0);

/// Whether a file that starts like this is a page of ours, and so may be replaced.
pub fn is_page(start: &[u8]) -> bool {
    memchr::memmem::find(start, br#"<meta name="generator" content="judge">"#).is_some()
}

/// Where a time lies on the plot, in percent.
fn plotted(part_of_limit: f64) -> f64 {
    (1000.0 * (part_of_limit.clamp(PLOTTED.0, PLOTTED.1) / PLOTTED.0).ln() / (PLOTTED.1 / PLOTTED.0).ln()).round()
        / 10.0
}

fn failure(case: &CaseResult, is_doubtful: bool) -> Value {
    let detail = case.detail.as_deref();
    let compared = detail
        .filter(|detail| detail.compared)
        .and_then(|detail| Some(diff::lines(detail.expected.as_ref()?, &detail.output)));
    // As an image, a picture can run nothing, whoever wrote the report that it came from.
    let encoded = |svg: &String| utf8_percent_encode(svg, NON_ALPHANUMERIC).to_string();
    let picture = detail.and_then(|detail| detail.picture.as_ref()).map(encoded);
    json!({"name": case.name, "verdict": word_for(case.verdict.filter(|_| !is_doubtful)), "message": case.message, "time": show_millis(case.cpu_ms), "detail": detail, "diff": compared, "picture": picture})
}

/// What `worst` found, if the result is one of its.
fn peaks(result: &SolutionResult) -> Option<Value> {
    let (search, found) = (result.search.as_ref()?, result.worst.as_deref()?);
    let peak = |title: &str, plotted: Plotted, peak: &Peak| {
        json!({
            "title": title, "words": peak.words, "bytes": Size(peak.bytes).to_string(), "input": peak.input,
            "figure": worst::against_limit(&plotted, peak),
            "growth": peak.growth.as_ref().map(|growth| growth::sentence(&plotted, growth)),
            "plot": peak.growth.as_ref().map(|growth| growth::plot(&plotted, growth)),
        })
    };
    Some(json!({
        "headline": worst::headline(result, search, found), "notes": worst::notes(result, search, found), "reproduce": search.reproduce,
        "peaks": [peak("Slowest", Plotted::time(result), &found.slowest), peak("Most memory", Plotted::memory(result), &found.hungriest)],
    }))
}

/// The column of a table with its cells, which is at least this many rem wide.
fn column_width(table: &Table, place: usize, title: &str) -> f64 {
    let cells = table.rows.iter().filter_map(|row| row[place].as_ref()).map(|cell| cell.text.len());
    MARGINS + LETTER * cells.fold(text::width(title).max(table.columns[place].out_of.len()), usize::max) as f64
}

/// The heads of the groups' columns, the legend, and how many rem the table needs.
fn heads(table: &Table) -> (Vec<Value>, Vec<String>, f64) {
    let titles = |is_short: bool| {
        let all = table.columns.iter().map(|column| if is_short { &column.short_title } else { &column.title });
        Vec::from_iter(all.map(|title| text::cut_start(title, 24)))
    };
    let needed = |titles: &[String]| {
        FIXED_COLUMNS + titles.iter().enumerate().map(|(place, title)| column_width(table, place, title)).sum::<f64>()
    };
    let is_short = needed(&titles(false)) > WIDEST;
    let titles = titles(is_short);
    let heads = table.columns.iter().zip(&titles);
    let heads = heads.map(|(column, title)| json!({"name": column.name, "title": title, "out_of": column.out_of}));
    (heads.collect(), table.legend(is_short), needed(&titles))
}

fn solution(result: &SolutionResult, cells: &[Option<Cell>], most_failures: usize) -> Value {
    let is_doubtful = result.is_unsure_search();
    let cases: Vec<&CaseResult> = result.cases.iter().filter(|_| !is_doubtful).collect();
    let cells = cells.iter().map(|cell| {
        let cell = cell.as_ref().filter(|_| !is_doubtful)?;
        let verdict = if cell.is_partial { "PART".into() } else { word_for(cell.verdict) };
        Some(json!({"verdict": verdict, "text": cell.text, "description": cell.description}))
    });
    let messages = result.passes_with_messages().take(MOST_MESSAGES.min(most_failures));
    let messages =
        Vec::from_iter(messages.map(|case| json!({"name": case.name, "text": text::first_lines(&case.message, 5)})));
    let more_messages = result.passes_with_messages().count() - messages.len();
    let marks = cases.chunks(cases.len().div_ceil(MARKS).max(1)).map(|part| {
        let slowest = part.iter().fold(part[0], |slowest, case| if case.cpu_ms > slowest.cpu_ms { case } else { slowest });
        let named = part.iter().find(|case| case.failed()).unwrap_or(&slowest);
        json!({"verdict": word_for(verdict_of(part)), "name": named.name, "time": show_millis(slowest.cpu_ms), "x": plotted(slowest.cpu_ms / result.time_limit_ms.max(1e-3))})
    });
    let failures: Vec<Value> = result
        .failures()
        .chain(&result.unjudged)
        .filter(|case| case.detail.is_some())
        .take(most_failures)
        .map(|case| failure(case, is_doubtful))
        .collect();
    let failed = result.judged() - result.count(crate::problem::Verdict::Ac);
    let unlisted = failed.saturating_sub(failures.len() as u64);
    json!({
        "name": result.solution, "worst": peaks(result), "verdict": if result.unsure.is_empty() { word_for(result.verdict) } else { "unsure".into() },
        "unsure": result.unsure, "question": result.question, "ok": result.ok, "expected": result.expected, "faults": result.faults,
        "message": result.message, "judged": thousands(result.judged()), "counts": failure_counts(result), "diagnosis": result.diagnosis,
        "score": result.score.as_ref().map(|score| decimal(score.points, 2)), "was_run": result.was_run(),
        "messages": messages, "more_messages": more_messages, "reason": result.has_failed().then(|| failed::reason(result)),
        "time": show_millis(result.max_cpu_ms), "memory": Size::kib(result.max_memory_kib).to_string(),
        "cells": cells.collect::<Vec<_>>(), "marks": marks.collect::<Vec<_>>(), "unlisted": (unlisted > 0).then(|| counted(unlisted, "more failure")), "failures": failures,
    })
}

fn changed(changes: &Changes) -> Vec<Value> {
    let line = |change: &Change| {
        let (verdict, message) = match change {
            Change::Verdict { after, message, .. } => (Some(word_for(*after)), text::first_lines(message, 1)),
            _ => (None, String::new()),
        };
        json!({"text": changes::worded(change, word_for), "verdict": verdict, "message": message})
    };
    let solutions = changes::in_order(changes).into_iter().map(|solution| {
        let lines = changes::listed(solution)
            .into_iter()
            .flat_map(|(shown, more)| shown.into_iter().map(line).chain(more.map(|more| json!({"text": more}))));
        json!({"name": solution.solution, "problem": solution.problem, "lines": Vec::from_iter(lines)})
    });
    solutions.collect()
}

/// What the whole report comes to, and the verdict whose colour that gets.
fn headline(report: &Report) -> (String, &'static str) {
    let has_failure = report.results.iter().any(SolutionResult::has_failed);
    let is_broken =
        report.status() == Status::NotJudged || report.findings.iter().any(|own| own.severity == Severity::Error);
    let colour = if has_failure { "WA" } else { "AC" };
    match &report.changes {
        _ if !report.unsure.is_empty() => ("unsure".into(), "unsure"),
        Some(changes) if !is_broken => match changes.0.iter().filter(|own| own.is_regression()).count() {
            0 => ("no verdict changed".into(), if has_failure { "?" } else { "AC" }),
            count => (format!("{} changed", counted(count, "solution")), colour),
        },
        _ if !report.ok => ("something is wrong".into(), "WA"),
        _ if report.results.iter().any(|result| result.worst.is_some()) => {
            ("no input that was tried breaks a limit".into(), "?")
        }
        _ => ("all as expected".into(), "AC"),
    }
}

/// The template escapes markup. This takes out control characters, and the nulls that it would print as words.
fn make_printable(value: &mut Value) {
    match value {
        Value::Null => *value = "".into(),
        Value::String(text) => *text = escape(&text),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}

pub fn page(report: &Report) -> Result<String> {
    let most_failures = (MOST_FAILURES / report.results.len().max(1)).max(1);
    let problems = report.results.chunk_by(|a, b| a.problem == b.problem).map(|results| {
        let table = Table::of(results);
        let (groups, legend, width) = heads(&table);
        let solutions = results.iter().enumerate();
        let solutions = solutions.map(|(row, own)| solution(own, table.rows.get(row).map_or(&[], |row| row), most_failures));
        let best = results.iter().find_map(|result| result.score.as_ref()).map(|score| score.best.map(|best| decimal(best, 2)));
        let limit = results[0].time_limit_ms;
        let ticks = [0.001, 0.01, 0.1, 1.0].map(|part| json!({"x": plotted(part), "label": show_millis(part * limit)}));
        let mut notes = results.iter().map(extent).find(|notes| !notes.is_empty()).unwrap_or_default();
        notes.extend(results.iter().flat_map(standing));
        notes.extend(caveats(&Basis::joined(results.iter().map(|result| &result.basis))));
        json!({
            "name": results[0].problem, "time": show_millis(limit), "memory": Size::kib(results[0].memory_limit_kib).to_string(), "groups": groups,
            "caveats": ([legend, notes].concat()), "ticks": ticks, "solutions": Vec::from_iter(solutions),
            "is_scored": best.is_some(), "best": best, "width": width.ceil() as u64, "always_wraps": width > WIDEST,
        })
    });
    let (headline, colour) = headline(report);
    let mut findings = Vec::from_iter(&report.findings);
    findings.sort_by_key(|finding| finding.severity);
    let mut context = json!({
        "command": report.command, "headline": headline, "colour": colour, "problems": Vec::from_iter(problems),
        "has_failures": report.results.iter().any(|result| result.has_failed() && result.search.is_none()),
        "changes": report.changes.as_ref().map(changed), "findings": findings, "skipped": report.skipped,
    });
    make_printable(&mut context);
    let rendered =
        minijinja::Environment::new().render_named_str("page.html", TEMPLATE, minijinja::value::Serde(&context));
    rendered.map_err(|fault| error!("cannot make the HTML page: {fault}"))
}
