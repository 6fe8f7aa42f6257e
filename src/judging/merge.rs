//! Joining the reports of shards into the report of the whole.

use super::{Basis, CaseResult, Checked, Diagnosis, Report, Search, SolutionResult, Tally, advise};
use crate::base::error::{Result, bail, error};
use crate::base::text;
use crate::problem::Verdict;

/// Each report comes with the name of its file.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report> {
    parts.sort_by_key(|(_, report)| report.shard.as_ref().map(|shard| shard.index));
    check_complete(&parts)?;
    let reports: Vec<&Report> = parts.iter().map(|(_, report)| report).collect();
    let mut whole = Report { skipped: reports[0].skipped.clone(), ..Report::new(&reports[0].command, None) };
    for place in 0..reports[0].results.len() {
        whole.results.push(joined(&Vec::from_iter(reports.iter().map(|report| &report.results[place]))));
    }
    for checked in &reports[0].checked {
        let shares = reports.iter().flat_map(|report| &report.checked).filter(|other| other.problem == checked.problem);
        whole.checked.push(Checked { cases: shares.map(|share| share.cases).sum(), ..checked.clone() });
    }
    whole.findings = reports.iter().flat_map(|report| report.findings.clone()).collect();
    advise(&mut whole);
    Ok(whole)
}

fn check_complete(parts: &[(String, Report)]) -> Result<()> {
    let mut shards = Vec::new();
    for (name, report) in parts {
        shards.push(
            report
                .shard
                .as_ref()
                .ok_or_else(|| error!("{name} is not a shard's report; make each with --shard K/N --format json"))?,
        );
    }
    let outline = |report: &Report| {
        let solutions = report.results.iter().map(|result| {
            (result.problem.clone(), result.solution.clone(), result.total, result.terms.clone(), result.was_run())
        });
        (report.command.clone(), solutions.collect::<Vec<_>>())
    };
    let (first_name, first) = &parts[0];
    for ((name, report), shard) in parts.iter().zip(&shards).skip(1) {
        if shard.count != shards[0].count {
            bail!(
                "{name} is one of {} shards, and {first_name} one of {}; they are not of the same run",
                shard.count,
                shards[0].count
            );
        }
        if shard.work != shards[0].work || outline(report) != outline(first) {
            bail!(
                "{name} and {first_name} are not of the same work: the solutions, cases, limits, options or version of judge differ; run the shards again"
            );
        }
    }
    if let Some(place) = shards.windows(2).position(|pair| pair[0].index == pair[1].index) {
        bail!(
            "shard {}/{} is repeated, in {} and {}; give each once",
            shards[place].index,
            shards[0].count,
            parts[place].0,
            parts[place + 1].0
        );
    }
    let missing = (1..=shards[0].count).filter(|&index| shards.iter().all(|shard| shard.index != index)).take(1000);
    let missing: Vec<String> = missing.map(|index| format!("{index}/{}", shards[0].count)).collect();
    if !missing.is_empty() {
        bail!("missing shard {}; give the reports of all {}", text::some_of(&missing, 8), shards[0].count);
    }
    Ok(())
}

/// Replays the shards' cases in their order, so that the same rules give the same result as in one run.
fn joined(parts: &[&SolutionResult]) -> SolutionResult {
    let (first, searches) = (parts[0], || parts.iter().flat_map(|part| &part.search));
    let refused_at = Vec::from_iter(searches().flat_map(|search| &search.refused_at).copied());
    let blank = SolutionResult {
        problem: first.problem.clone(),
        solution: first.solution.clone(),
        verdict: first.verdict.filter(|_| !first.was_run()),
        message: first.message.clone(),
        total: first.total.map(|total| total.saturating_sub(refused_at.len() as u64)),
        basis: Basis::joined(parts.iter().map(|part| &part.basis)),
        unlike_site: first.unlike_site.clone(),
        time_limit_ms: first.time_limit_ms,
        memory_limit_kib: first.memory_limit_kib,
        search: first.search.as_ref().map(|search| Search {
            noun: search.noun.clone(),
            covered: search.covered.clone(),
            has_larger_sizes: search.has_larger_sizes,
            complete: searches().all(|part| part.complete),
            refused: search.refused + refused_at.len() as u64,
            refused_by_reference: searches().map(|part| part.refused_by_reference).sum(),
            cases_passed: search.cases_passed,
            legality: search.legality,
            ..Search::default()
        }),
        ..SolutionResult::default()
    };
    // A search reports a stored case only if nothing else fails, and a doubtful failure only if no sure one does.
    let rank = |part: &SolutionResult| {
        let is_stored = part.search.as_ref().is_some_and(|search| search.failed_case.is_some());
        (part.is_unsure_search(), is_stored)
    };
    let best = parts.iter().copied().filter(|part| !part.cases.is_empty()).min_by_key(|part| rank(part));
    let listed = parts.iter().filter(|part| best.is_none_or(|best| rank(best) == rank(part)) || first.search.is_none());
    let mut cases: Vec<_> = listed.flat_map(|part| part.cases.iter().chain(&part.unjudged)).collect();
    cases.sort_by_key(|case| case.position);
    let mut tally = Tally::new(blank, first.terms.clone().unwrap_or_default());
    if best.is_some_and(|best| rank(best).0) {
        cases.clear();
    }
    let stopped_at = cases.into_iter().find(|&case| tally.add(case.clone()).is_break()).map(|case| case.position);
    if first.search.is_some() {
        let passed_over = |position: u64| refused_at.iter().filter(|&&refused| refused < position).count() as u64;
        add_unlisted(&mut tally.result, parts, stopped_at.map(|position| position - passed_over(position)));
        add_doubts(&mut tally.result, parts, best);
    }
    let mut result = tally.finish(false);
    let first_failure = result.failures().next().map(|case| case.position);
    let diagnosed = parts.iter().find(|part| part.failures().next().map(|case| case.position) == first_failure);
    result.diagnosis = diagnosed.map_or_else(Diagnosis::default, |part| part.diagnosis.clone());
    result
}

/// A search lists only its failures, so the rest is taken from the shards' own sums.
fn add_unlisted(result: &mut SolutionResult, parts: &[&SolutionResult], stopped_at: Option<u64>) {
    for part in parts {
        if part.max_cpu_ms > result.max_cpu_ms {
            (result.max_cpu_ms, result.slowest_case) = (part.max_cpu_ms, part.slowest_case.clone());
        }
        result.max_memory_kib = result.max_memory_kib.max(part.max_memory_kib);
        if let Some((whole, part)) = result.search.as_mut().zip(part.search.as_ref()) {
            whole.seconds = whole.seconds.max(part.seconds);
            whole.set_aside += part.set_aside;
            whole.set_aside_because = whole.set_aside_because.take().or(part.set_aside_because.clone());
            whole.saved.extend(part.saved.iter().cloned());
            part.kinds
                .iter()
                .filter(|_| stopped_at.is_none())
                .for_each(|(kind, count)| *whole.kinds.entry(kind.clone()).or_default() += count);
        }
    }
    let Some(position) = stopped_at else {
        result.counts.clear();
        for (&verdict, count) in parts.iter().flat_map(|part| &part.counts) {
            *result.counts.entry(verdict).or_default() += count;
        }
        // A stored case that is not reported is not counted.
        let is_reported = |case: &&CaseResult| result.cases.iter().any(|own| own.position == case.position);
        let stored = parts
            .iter()
            .filter(|part| part.unsure.is_empty() && part.search.as_ref().is_some_and(|own| own.failed_case.is_some()));
        for verdict in
            stored.flat_map(|part| &part.cases).filter(|case| !is_reported(case)).flat_map(|case| case.verdict)
        {
            result.counts.entry(verdict).and_modify(|count| *count -= 1);
        }
        result.counts.retain(|_, count| *count > 0);
        result.not_judged = parts.iter().map(|part| part.not_judged).sum();
        return;
    };
    // Every shard went at least this far, so each input before it that is not listed was passed.
    match (position + 1).saturating_sub(result.judged()) {
        0 => {}
        passed if parts.iter().any(|part| part.not_judged > 0) => result.not_judged = passed,
        passed => *result.counts.entry(Verdict::Ac).or_default() += passed,
    }
}

/// With no sure failure, the whole is as unsure as its parts. `best` is the part whose failure comes first.
fn add_doubts(result: &mut SolutionResult, parts: &[&SolutionResult], best: Option<&SolutionResult>) {
    if let Some((whole, part)) = result.search.as_mut().zip(best.and_then(|best| best.search.as_ref())) {
        whole.failed_case.clone_from(&part.failed_case);
        whole.doubts.clone_from(&part.doubts);
        whole.checker_hint.clone_from(&part.checker_hint);
    }
    let unsure = best.or(parts.iter().copied().find(|part| !part.unsure.is_empty()));
    if let Some(part) = unsure.filter(|part| !part.unsure.is_empty()) {
        (result.unsure, result.question, result.cases) =
            (part.unsure.clone(), part.question.clone(), part.cases.clone());
    } else if result.judged() + result.not_judged == 0 && result.was_run() {
        result.unsure = vec!["no shard could judge any input".into()];
    }
}
