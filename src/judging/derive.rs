//! Finding a time limit that a package does not state, from its accepted solutions.

use std::time::Duration;

use super::{Judge, build_all, digests};
use crate::base::cache::{Key, Section};
use crate::base::error::{Result, bail};
use crate::base::notice::{Notice, Progress};
use crate::base::units::{decimal, millis, show_millis, show_time};
use crate::build::Flavour;
use crate::problem::{Limits, Problem, Rule, Verdict};
use crate::run::{Pool, Turn};

const LIMIT_WHILE_MEASURING: Duration = Duration::from_secs(60);

/// The measurement is cached, so the limit stays the same from run to run until a solution or a case changes.
pub fn derive_time_limit(pool: &Pool, problem: &mut Problem) -> Result<()> {
    let Some(derivation) = problem.derivation.take().filter(|_| !problem.cases.is_empty()) else { return Ok(()) };
    let entries: Vec<_> = problem
        .solutions
        .iter()
        .filter(|entry| entry.expectation.rules.iter().any(|rule| rule.sets_time_limit))
        .collect();
    let sources: Vec<_> = entries.iter().map(|entry| entry.source.clone()).collect();
    let contenders = build_all(pool, problem, &sources, Flavour::Release)?;
    let programs: Vec<_> = entries
        .iter()
        .zip(&contenders)
        .filter_map(|(entry, contender)| Some((entry, contender.as_ref().ok()?.built.as_ref().ok()?)))
        .collect();

    let cases = digests(pool, problem, &Vec::from_iter(&problem.cases))?;
    let timed = programs.iter().map(|(entry, built)| Some((built.fingerprint()?, &entry.expectation)));
    let key =
        timed.collect::<Option<Vec<_>>>().map(|timed| Key::new().with("time limit").with_value(&(cases, timed)).hex());
    let cache = problem.builder.cache();
    let mut slowest: Option<(f64, String)> = key.as_ref().and_then(|key| cache.read_json(Section::Results, key));
    if slowest.is_none() {
        pool.with_slot(|slot| problem.jury.prepare(slot))?;
        for (entry, built) in programs {
            let scopes: Vec<_> =
                entry.expectation.rules.iter().filter(|rule| rule.sets_time_limit).map(Rule::coverage).collect();
            let cases: Vec<_> =
                problem.cases.iter().filter(|case| scopes.iter().any(|covers| covers(&case.name))).collect();
            let judge = Judge::new(problem, built, Limits { time: LIMIT_WHILE_MEASURING, ..problem.limits });
            let progress = Progress::new(&format!("timing {}", entry.source.name), Some(cases.len() as u64));
            let results = pool.map(cases.into_iter(), |slot, case| {
                let trial = problem.open(slot, case)?;
                let result = judge.case(slot, &trial, Turn::At(0))?;
                progress.advance();
                if result.verdict() == Some(Verdict::Tle) {
                    bail!(
                        "no time limit can be derived: {} does not finish {} in {}; give one with -t",
                        entry.source.name,
                        case.title(),
                        show_time(LIMIT_WHILE_MEASURING)
                    );
                }
                Ok((millis(result.usage.cpu), entry.source.name.clone()))
            })?;
            slowest = results.into_iter().chain(slowest).max_by(|left, right| left.0.total_cmp(&right.0));
        }
        if let Some((key, slowest)) = key.as_ref().zip(slowest.as_ref()) {
            cache.write_json(Section::Results, key, slowest);
        }
    }
    let Some((slowest_ms, name)) = slowest else {
        bail!(
            "{} states no time limit, and has no accepted solution that runs here to derive one from; give one with -t",
            problem.name
        );
    };
    let steps = (slowest_ms / 1000.0 * derivation.multiplier / derivation.resolution.as_secs_f64()).ceil().max(1.0);
    problem.limits.time = derivation.resolution.mul_f64(steps);
    let (limit, multiplier) = (show_time(problem.limits.time), decimal(derivation.multiplier, 2));
    Notice::TimeLimitDerived {
        problem: problem.name.clone(),
        limit,
        multiplier,
        slowest: show_millis(slowest_ms),
        solution: name,
    }
    .say();
    Ok(())
}
