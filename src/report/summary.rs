//! What one solution came to, in a few lines.

use std::collections::BTreeMap;

use colored::{ColoredString, Colorize};

use super::screen::{badge, padded, painted, quoted, word_for, wrapped};
use super::{search, unsure};
use crate::base::text;
use crate::base::units::{Size, counted, show_millis, thousands};
use crate::judging::{Basis, CaseResult, Diagnosis, Score, Search, SolutionResult, group_of};
use crate::problem::Verdict;

const MOST_GROUPS: usize = 16;
const LONG_NAME: usize = 24;
const COMPILER_LINES: usize = 30;

/// A result's cases by group, in their order.
pub fn by_group(result: &SolutionResult) -> Vec<(&str, Vec<&CaseResult>)> {
    let (mut groups, mut places): (Vec<(&str, Vec<_>)>, _) = (Vec::new(), BTreeMap::new());
    for case in &result.cases {
        let place = *places.entry(group_of(&case.name)).or_insert(groups.len());
        if place == groups.len() {
            groups.push((group_of(&case.name), Vec::new()));
        }
        groups[place].1.push(case);
    }
    super::order::as_declared(&mut groups, result.score.as_ref());
    groups
}

/// The verdict of the first of these cases that failed, or else AC.
pub fn verdict_of<'a>(cases: impl IntoIterator<Item = &'a &'a CaseResult>) -> Option<Verdict> {
    cases.into_iter().find(|case| case.failed()).map_or(Some(Verdict::Ac), |case| case.verdict)
}

/// Every group below a score, outer ones first.
pub fn scored_groups(score: &Score) -> Vec<&Score> {
    let mut outer = Vec::from_iter(&score.groups);
    outer.sort_by_key(|group| group.declared);
    outer.into_iter().flat_map(|group| [group].into_iter().chain(scored_groups(group))).collect()
}

fn groups(result: &SolutionResult) -> String {
    let mut groups = by_group(result);
    let scores = result.score.as_ref().map(|score| [vec![score], scored_groups(score)].concat()).unwrap_or_default();
    if groups.len() > MOST_GROUPS && scores.is_empty() {
        groups.retain(|(_, cases)| cases.len() > 1 && verdict_of(cases) != Some(Verdict::Ac));
        groups.truncate(MOST_GROUPS);
    } else if groups.len() < 2 && scores.is_empty() {
        return String::new();
    }
    let columns = groups.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0).clamp(7, 30);
    let line = |(name, cases): &(&str, Vec<&CaseResult>)| {
        let (verdict, passed) = (verdict_of(cases), cases.iter().filter(|case| !case.failed()).count());
        let slowest = show_millis(cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max));
        let points = scores
            .iter()
            .find(|score| score.name == *name && !name.is_empty())
            .map_or_else(String::new, |score| format!("  {score} points"));
        let (name, word) =
            (padded(if name.is_empty() { "(other)" } else { name }, columns), painted(&word_for(verdict), verdict));
        format!("    {name}  {word:3} {:>9} {slowest:>8}{points}\n", format!("{passed}/{}", cases.len()))
    };
    let outer = scores.iter().skip(1).filter(|score| groups.iter().all(|(name, _)| *name != score.name));
    groups
        .iter()
        .map(line)
        .chain(outer.map(|score| format!("    {}  {score} points\n", padded(&score.name, columns))))
        .collect()
}

/// `3 WA, 1 TLE`
pub fn failure_counts(result: &SolutionResult) -> String {
    let failures = result.counts.iter().filter(|(verdict, _)| **verdict != Verdict::Ac);
    failures.map(|(verdict, count)| format!("{} {verdict}", thousands(count))).collect::<Vec<_>>().join(", ")
}

fn headline(result: &SolutionResult) -> String {
    let (judged, passed, run) = (result.judged(), result.count(Verdict::Ac), result.judged() + result.not_judged);
    let tests = result.search.as_ref().map_or(0, |search| search.tests);
    let of_total = |noun: &str| match result.total.filter(|&total| total != run) {
        Some(total) => format!("{} of {}", thousands(run), counted(total, noun)),
        None if tests > run && result.cases.is_empty() => {
            format!("{} in {}", counted(tests, "test"), counted(run, "file"))
        }
        None => counted(run, noun),
    };
    match (&result.search, result.verdict) {
        (_, Some(verdict)) if !result.was_run() => verdict.meaning().into(),
        (Some(_), _) if !result.unsure.is_empty() => unsure::headline(result).into(),
        (Some(Search { failed_case: Some(case), .. }), _) => {
            format!("fails the stored case {}", text::escape_line(case))
        }
        (None, _) if !result.unsure.is_empty() && result.failures().any(|case| case.may_be_right) => {
            format!(
                "its output is not the given answer on {} of {}",
                thousands(judged - passed),
                counted(judged, "case")
            )
        }
        (None, None) => format!("nothing was judged: {} run, and none has an answer", counted(run, "case")),
        (None, _) => {
            let mut line = format!("{} of {} passed", thousands(passed), counted(judged, "case"));
            line.extend(result.failures().next().map(|case| {
                format!(" ({}); first failure: {}", failure_counts(result), text::escape_line(&case.name))
            }));
            line.extend(
                (result.not_judged > 0)
                    .then(|| format!("; {} not judged, for lack of an answer", thousands(result.not_judged))),
            );
            line.extend(
                result.total.filter(|&total| total > run).map(|total| format!("; {} not run", thousands(total - run))),
            );
            line
        }
        (Some(search), None) => format!(
            "no crash or time-out on {}; outputs were not checked, for lack of a --reference",
            of_total(&search.noun)
        ),
        (Some(search), Some(Verdict::Ac)) if !result.cases.is_empty() => {
            format!("less than full points within {}", of_total(&search.noun))
        }
        (Some(search), Some(Verdict::Ac)) => {
            let kinds = search.kinds.iter().map(|(kind, count)| format!(" ({} {kind})", thousands(count)));
            format!(
                "right on {}{}{}",
                if result.total == Some(judged) { "all " } else { "" },
                of_total(&search.noun),
                kinds.collect::<String>()
            )
        }
        (Some(search), _) => {
            let stopped =
                if result.total.is_some_and(|total| total > run + search.set_aside) { ", then stopped" } else { "" };
            format!("{} in {}{stopped}", failure_counts(result), of_total(&search.noun))
        }
    }
}

fn figures(result: &SolutionResult) -> String {
    let at =
        if result.search.is_some() { String::new() } else { format!(" ({})", text::escape_line(&result.slowest_case)) };
    let (peak, limit) = (Size::kib(result.max_memory_kib), Size::kib(result.memory_limit_kib));
    format!(
        "slowest {} of {}{at}, peak memory {peak} of {limit}",
        show_millis(result.max_cpu_ms),
        show_millis(result.time_limit_ms)
    )
}

/// The range of the slowest case's times, and each case whose verdict varies.
pub fn spread(result: &SolutionResult) -> Vec<String> {
    let repeated =
        || result.cases.iter().filter_map(|case| Some((text::escape_line(&case.name), case.spread.as_ref()?)));
    let times =
        repeated().max_by(|left, right| left.1.median_ms.total_cmp(&right.1.median_ms)).map(|(name, spread)| {
            let [least, median, most] = [spread.min_ms, spread.median_ms, spread.max_ms].map(show_millis);
            format!("{} runs of {name}: {least} to {most}, median {median}", spread.runs)
        });
    let varied = repeated().filter(|(_, spread)| spread.varies()).take(3).map(|(name, spread)| {
        format!(
            "{name} varies: {}",
            spread.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", ")
        )
    });
    times.into_iter().chain(varied).collect()
}

/// For a run that is accepted with part of the points, which must not look like a pass.
pub fn partial_badge() -> ColoredString {
    "PART".yellow().bold()
}

/// What a pass rests on, where that is less than it seems.
pub fn caveats(basis: &Basis) -> Vec<String> {
    let mut caveats = Vec::new();
    match &basis.answers_from {
        Some(_) if basis.is_the_reference => {
            caveats.push("it is the reference itself, so matching the answers shows nothing".into())
        }
        Some(reference) => caveats.push(format!("answers come from the reference {}", text::escape_line(reference))),
        None => {}
    }
    let others = [
        (basis.without_answers, "there are no answers: the checker judged alone"),
        (basis.answers_empty, "every answer is empty"),
        (basis.inputs_unvalidated, "the inputs were not validated"),
        (basis.accepts_anything, "junk and an empty output would pass too"),
    ];
    caveats.extend(others.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words.to_owned()));
    caveats
}

pub fn summary(result: &SolutionResult) -> String {
    let mut out = quoted(0, &text::first_lines(&result.message, COMPILER_LINES)) + &groups(result);
    let (name, outcome) = (text::escape_line(&result.solution), headline(result));
    // A long path takes a line of its own, and does not break the outcome in two.
    let is_long = text::width(&name) > LONG_NAME;
    let headline = wrapped(4, &format!("{name}:{}{outcome}", if is_long { "\n" } else { " " }));
    let badge = if !result.unsure.is_empty() {
        unsure::badge()
    } else if result.verdict == Some(Verdict::Ac) && !result.ok && result.expected.is_none() {
        partial_badge()
    } else {
        badge(result.verdict)
    };
    out += &format!("{badge:3} {}", headline.trim_start());
    out.extend(unsure::reasons(result).map(|reason| wrapped(4, reason)));
    out.extend(result.question.iter().map(|question| unsure::question(4, question)));
    let mut notes = search::standing(result);
    notes.extend(result.score.iter().map(|score| format!("score {score}")));
    notes.extend(
        result
            .faults
            .iter()
            .cloned()
            .chain((result.judged() + result.not_judged > 0).then(|| figures(result)))
            .chain(spread(result)),
    );
    notes.extend(result.search.iter().flat_map(|own| search::notes(result, own)));
    if result.ok {
        notes.extend(caveats(&result.basis));
    }
    out.extend(notes.iter().map(|note| wrapped(4, note)));
    // On one line however long, so that it can be pasted.
    out.extend(
        result
            .search
            .iter()
            .flat_map(|search| &search.reproduce)
            .filter(|_| result.question.is_none())
            .map(|line| format!("    reproduce: {}\n", text::escape_line(line))),
    );
    out
}

pub fn diagnosis(solution: &str, diagnosis: &Diagnosis) -> String {
    let title = |words: &str| format!("\n{}\n", format!("{words} {}:", text::escape_line(solution)).bold());
    let mut out = String::new();
    if !diagnosis.warnings.is_empty() {
        out += &(title("The compiler warns about") + &quoted(2, &diagnosis.warnings.join("\n")));
    }
    out.extend(
        diagnosis
            .finding
            .iter()
            .map(|finding| title("Run-time checks on the first failing case of") + &quoted(2, finding)),
    );
    out
}
