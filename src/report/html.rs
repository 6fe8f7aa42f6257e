//! One self-contained page, with no script. Its size does not grow with the number of cases that pass.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::growth::{self, Plotted};
use super::screen::word_for;
use super::search::{extent, standing};
use super::summary::{by_group, caveats, failure_counts, scored_groups, verdict_of};
use super::{diff, worst};
use crate::base::error::{Result, error};
use crate::base::text::escape;
use crate::base::units::{Size, counted, show_millis, thousands};
use crate::judging::{Basis, CaseResult, Peak, Report, SolutionResult};

const TEMPLATE: &str = include_str!("page.html");
/// A row of the matrix, and of the plot, has at most so many marks.
const MARKS: usize = 100;
const MOST_GROUPS: usize = 12;
const MOST_FAILURES: usize = 1500;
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

fn solution(result: &SolutionResult, groups: &[&str], most_failures: usize) -> Value {
    let is_doubtful = result.is_unsure_search();
    let (cases, own): (Vec<&CaseResult>, _) =
        (result.cases.iter().filter(|_| !is_doubtful).collect(), by_group(result));
    let cells = groups.iter().map(|name| {
        let (_, cases) = own.iter().find(|(own, _)| own == name)?;
        let points = result.score.iter().flat_map(scored_groups).find(|score| score.name == *name).map(ToString::to_string);
        Some(json!({"verdict": word_for(verdict_of(cases)), "passed": cases.iter().filter(|case| !case.failed()).count(), "of": cases.len(), "points": points}))
    });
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
        "score": result.score.as_ref().map(ToString::to_string), "time": show_millis(result.max_cpu_ms), "memory": Size::kib(result.max_memory_kib).to_string(),
        "cells": cells.collect::<Vec<_>>(), "marks": marks.collect::<Vec<_>>(), "unlisted": (unlisted > 0).then(|| counted(unlisted, "more failure")), "failures": failures,
    })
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
        let widest = results.iter().map(by_group).max_by_key(Vec::len).unwrap_or_default();
        let groups: Vec<&str> = widest.iter().map(|(name, _)| *name).filter(|_| (2..=MOST_GROUPS).contains(&widest.len())).collect();
        let limit = results[0].time_limit_ms;
        let ticks = [0.001, 0.01, 0.1, 1.0].map(|part| json!({"x": plotted(part), "label": show_millis(part * limit)}));
        let mut notes = results.iter().map(extent).find(|notes| !notes.is_empty()).unwrap_or_default();
        notes.extend(results.iter().flat_map(standing));
        notes.extend(caveats(&Basis::joined(results.iter().map(|result| &result.basis))));
        json!({
            "name": results[0].problem, "time": show_millis(limit), "memory": Size::kib(results[0].memory_limit_kib).to_string(), "groups": groups,
            "caveats": notes, "ticks": ticks, "solutions": results.iter().map(|result| solution(result, &groups, most_failures)).collect::<Vec<_>>(),
        })
    });
    let mut context = json!({"command": report.command, "ok": report.ok, "unsure": report.unsure, "is_worst": report.results.iter().any(|result| result.worst.is_some()), "problems": problems.collect::<Vec<_>>(), "findings": report.findings, "skipped": report.skipped});
    make_printable(&mut context);
    let rendered =
        minijinja::Environment::new().render_named_str("page.html", TEMPLATE, minijinja::value::Serde(&context));
    rendered.map_err(|fault| error!("cannot make the HTML page: {fault}"))
}
