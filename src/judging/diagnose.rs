//! Looking for the cause of a failure, after its verdict is settled.

use std::path::PathBuf;

use super::{CaseResult, Contender, Diagnosis, Judge, SolutionResult, dialects};
use crate::base::error::{Error, Result};
use crate::base::notice::Progress;
use crate::base::{files, text};
use crate::build::{Built, Flavour, Policy, Source};
use crate::problem::{Limits, Problem, Verdict};
use crate::run::{Pool, Slot};

const MOST_WARNINGS: usize = 3;

#[derive(Clone, Copy)]
enum Inquiry {
    Checks,
    Dialects,
}

/// The compiler's warnings, what a build with run-time checks makes of the first failing case, and what other dialects
/// make of the solution.
pub fn diagnose(pool: &Pool, problem: &Problem, contender: &Contender, result: &SolutionResult) -> Result<Diagnosis> {
    let (mut diagnosis, source) = (Diagnosis::default(), &contender.source);
    let failure = result.failures().find(|case| case.verdict != Some(Verdict::Je));
    let _progress = failure.map(|_| Progress::new("looking for a cause; Ctrl-C skips", None));
    if let Ok(built) = &contender.built {
        diagnosis.notes.extend(built.remarks().map(Into::into));
        if failure.is_some() {
            let warnings = built.warnings();
            diagnosis.warnings.extend(warnings.iter().take(MOST_WARNINGS).map(|warning| text::first_lines(warning, 8)));
        } else if result.verdict == Some(Verdict::Ac) {
            let refusal = pool.with_slot(|slot| dialects::refusal_at_home(slot, problem, source, built));
            diagnosis.notes.extend(extra(refusal)?);
        }
    }
    // Both take a build, so they go side by side. With a real bug found, passing in another dialect would be luck.
    let found = pool.find([Inquiry::Checks, Inquiry::Dialects].into_iter(), |slot, inquiry| {
        let said = match (inquiry, &contender.built, failure) {
            (Inquiry::Checks, Ok(built), Some(failure)) => run_checked(slot, problem, source, built, failure),
            (Inquiry::Checks, ..) => Ok(None),
            (Inquiry::Dialects, ..) => dialects::older(slot, problem, contender, result),
        };
        Ok(extra(said)?.map(|said| (inquiry, said)))
    })?;
    match found {
        Some((Inquiry::Checks, finding)) => diagnosis.finding = Some(finding),
        Some((Inquiry::Dialects, note)) => diagnosis.notes.push(note),
        None => {}
    }
    Ok(diagnosis)
}

/// A diagnosis is an extra: a machine without the sanitizers' libraries, say, loses only that.
fn extra(found: Result<Option<String>>) -> Result<Option<String>> {
    match found {
        Err(Error::Cancelled) => Err(Error::Cancelled),
        found => Ok(found.unwrap_or(None)),
    }
}

/// What run-time checks find on a case that failed.
fn run_checked(
    slot: &mut Slot,
    problem: &Problem,
    source: &Source,
    built: &Built,
    failure: &CaseResult,
) -> Result<Option<String>> {
    let (Some(trial), Some(language), true) = (failure.trial(), &built.language, built.is_self_contained()) else {
        return Ok(None);
    };
    if problem.setting.dialect.is_debug && (language.findings.is_empty() || failure.verdict != Some(Verdict::Re)) {
        return Ok(None);
    }
    if problem.setting.dialect.is_debug {
        // It has the checks on already, but a result keeps only the ends of its stderr.
        return Ok(finding(&Judge::new(problem, built, problem.limits).once(slot, trial)?.stderr, built));
    }
    if language.sanitize_flags.is_empty() {
        return Ok(None);
    }
    let limits = problem.limits.sanitized();
    let policy = Policy { memory: limits.memory, ..problem.policy(Flavour::Sanitized) };
    let Ok(checked) = problem.builder.build(slot, source, &policy)? else { return Ok(None) };
    // A bug that makes a solution hang, or fill its memory, has usually struck long before the time limit.
    let time =
        if matches!(failure.verdict, Some(Verdict::Tle | Verdict::Mle)) { problem.limits.time } else { limits.time };
    let rerun = Judge::new(problem, &checked, Limits { time, ..limits }).with_slack(1.0).once(slot, trial)?;
    Ok(finding(&rerun.stderr, &checked))
}

/// The first place in `text` that is in one of the user's files, as `name:line`.
fn place<'a>(text: &str, originals: &'a [PathBuf]) -> Option<(&'a PathBuf, usize)> {
    let places = originals.iter().flat_map(|path| {
        let name = format!("{}:", files::name_of(path));
        let whole = text
            .match_indices(&name)
            .filter(|(at, _)| !text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_'));
        let line = |after: &str| after[..after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len())].parse().ok();
        Vec::from_iter(whole.filter_map(|(at, _)| Some((at, path, line(&text[at + name.len()..])?))))
    });
    places.min().map(|(_, path, line)| (path, line))
}

pub fn finding(stderr: &str, checked: &Built) -> Option<String> {
    finding_after(&checked.language.as_ref()?.findings, stderr, checked)
}

pub fn finding_after(markers: &[String], stderr: &str, checked: &Built) -> Option<String> {
    let (at, marker) = markers.iter().filter_map(|marker| Some((stderr.find(marker)?, marker))).min()?;
    let report = &stderr[stderr[..at].rfind('\n').map_or(0, |end| end + 1)..];
    let mut lines = stderr[at..].lines();
    let first = lines.next()?;
    // Rust names the place on one line and the cause on the next. A sanitizer ends with addresses that say nothing.
    let cause = if first.ends_with(':') {
        lines.next()?
    } else {
        first.strip_prefix(marker).filter(|_| marker.ends_with(": ")).unwrap_or(first)
    };
    let cause = [" on address", " on unknown address", " at pc"]
        .iter()
        .fold(cause, |cause, noise| cause.split(noise).next().unwrap_or(cause));
    let cause = match cause {
        "ABRT" => stderr[..at]
            .lines()
            .rev()
            .skip(1)
            .find(|line| line.contains(char::is_alphabetic) && !line.contains("Sanitizer"))?
            .trim(),
        _ if cause.contains("this->size()") && cause.contains("__n <") => {
            &format!("an index is past the end of a container ({cause})")
        }
        _ => cause,
    };
    let Some((path, line)) = place(report, &checked.originals) else { return Some(cause.into()) };
    let source = std::fs::read(path).unwrap_or_default();
    let quoted = source.split(|&byte| byte == b'\n').nth(line.saturating_sub(1)).unwrap_or_default();
    Some(format!("{}:{line}: {cause}\n{line:>5} | {}", files::name_of(path), text::prose(quoted).trim()))
}
