//! Solutions against a problem's stored cases.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::judge::USUAL_SLACK;
use super::memo::{Digest, Memo};
use super::{Basis, CaseResult, Judge, Shard, SolutionResult, Spread, StopRule, Tally, Terms};
use crate::base::cache::Key;
use crate::base::error::{Error, Result};
use crate::base::lock;
use crate::base::notice::Progress;
use crate::build::{Built, CompileError, Flavour, Source};
use crate::check::Extent;
use crate::problem::{Case, Expectation, Limits, Problem, Role, Trial, Verdict};
use crate::run::{Pool, Slot, Turn};

/// A solution whose build has been tried.
pub struct Contender {
    pub source: Source,
    pub built: std::result::Result<Built, CompileError>,
}

/// Builds in parallel. A missing toolchain is left for the caller to refuse or to skip.
pub fn build_all(
    pool: &Pool,
    problem: &Problem,
    sources: &[Source],
    flavour: Flavour,
) -> Result<Vec<Result<Contender>>> {
    let progress = Progress::new("building", Some(sources.len() as u64));
    pool.map(sources.iter(), |slot, source| {
        let built = problem.builder.build(slot, source, &problem.policy(flavour));
        progress.advance();
        match built {
            Err(missing @ Error::NotInstalled(_)) => Ok(Err(missing)),
            built => Ok(Ok(Contender { source: source.clone(), built: built? })),
        }
    })
}

impl Contender {
    /// The program if all is ready to judge it; else `result` gets its CE or JE.
    pub fn ready(&self, pool: &Pool, problem: &Problem, result: &mut SolutionResult) -> Result<Option<&Built>> {
        let (verdict, message) = match (&self.built, pool.with_slot(|slot| problem.jury.prepare(slot))) {
            (_, Err(Error::Role(fault))) => (Verdict::Je, fault),
            (_, Err(other)) => return Err(other),
            (Err(refusal), _) => (Verdict::Ce, refusal.0.clone()),
            (Ok(built), Ok(())) => {
                result.unlike_site = super::unlike_site::UnlikeSite::of(built, problem.limits);
                result.time_limit_ms *= f64::from(built.time_factor);
                return Ok(Some(built));
            }
        };
        (result.verdict, result.message) = (Some(verdict), message);
        Ok(None)
    }
}

#[derive(Clone)]
pub struct Suite<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    /// The cases that the user asked for, in every shard.
    pub cases: Vec<&'a Case>,
    pub limits: Limits,
    pub shard: Option<Shard>,
    pub stop: StopRule,
    pub repeat: usize,
    /// How far past its time limit a solution may run.
    pub slack: f64,
    pub extent: Extent,
    /// Whether to find which test of a failed case is the one that fails.
    pub locates_tests: bool,
    /// With the digest of each case, results are cached.
    pub digests: Option<&'a [Digest]>,
}

impl<'a> Suite<'a> {
    pub fn new(pool: &'a Pool, problem: &'a Problem, cases: Vec<&'a Case>) -> Self {
        Self {
            pool,
            problem,
            cases,
            limits: problem.limits,
            shard: None,
            stop: StopRule::default(),
            repeat: 1,
            slack: USUAL_SLACK,
            extent: Extent::Usual,
            locates_tests: false,
            digests: None,
        }
    }

    /// This shard's cases, with their places among all.
    pub fn share(&self) -> impl Iterator<Item = (usize, &'a Case)> + Clone + Send {
        let shard = self.shard.clone();
        self.cases.iter().copied().enumerate().filter(move |(place, _)| Shard::holds(shard.as_ref(), *place as u64))
    }

    /// Holds one of the problem's own solutions to what is expected of it.
    pub fn verify(&self, contender: &Contender, expectation: &Expectation) -> Result<SolutionResult> {
        let result = self.run(contender, Some(expectation), &mut |_| Ok(()))?;
        let is_slow = !result.ok && result.count(Verdict::Tle) > 0 && self.shard.is_none();
        let Some(factor) = expectation.rules.iter().find_map(|rule| rule.extra_time).filter(|_| is_slow) else {
            return Ok(result);
        };
        let limits = Limits { time: self.limits.time.mul_f64(factor), ..self.limits };
        let patient = Self { limits, slack: 1.0, ..self.clone() };
        let mut again = patient.run(contender, Some(expectation), &mut |_| Ok(()))?;
        again.remarks.push(format!("gets its verdict only with {factor} times the time limit"));
        Ok(if again.ok { again } else { result })
    }

    /// `on_case` sees each case as soon as its turn comes.
    pub fn run(
        &self,
        contender: &Contender,
        expectation: Option<&Expectation>,
        on_case: &mut (dyn FnMut(&CaseResult) -> Result<()> + Send),
    ) -> Result<SolutionResult> {
        let Self { pool, problem, .. } = *self;
        let filtered = self.cases.len() < problem.cases.len();
        let terms =
            Terms { expectation: expectation.cloned(), scoring: problem.scoring.clone(), stop: self.stop, filtered };
        let result = SolutionResult {
            total: Some(self.cases.len() as u64),
            ..SolutionResult::new(&problem.name, &contender.source.name, self.limits)
        };
        let mut tally = Tally::new(result, terms);
        let Some(built) = contender.ready(pool, problem, &mut tally.result)? else {
            return Ok(tally.finish(self.shard.is_some()));
        };

        let memo = Memo::open(problem.builder.cache(), self.key_of_results(built)?, &contender.source.name);
        let judge = Judge::new(problem, built, self.limits).with_slack(self.slack).showing(self.extent);
        let progress = Progress::new(&contender.source.name, Some(self.share().count() as u64));
        tally.result.cases.reserve_exact(self.share().count());
        let tally = Mutex::new(tally);
        let work = |slot: &mut Slot, (place, case): (usize, &Case)| {
            if lock(&tally).skips(&case.name) {
                return Ok(None);
            }
            if let Some(known) = self.digests.and_then(|digests| memo.get(&digests[place].key())) {
                return Ok(Some(CaseResult { name: case.name.clone(), position: place as u64, cached: true, ..known }));
            }
            let trial = problem.open(slot, case)?;
            if self.repeat > 1 {
                return self.repeated(slot, &judge, &trial, place as u64).map(Some);
            }
            let outcome = judge.case(slot, &trial, Turn::At(place as u64))?;
            let mut result = outcome.record(place as u64)?;
            if self.locates_tests {
                judge.locate_test(slot, &outcome, &mut result)?;
            }
            if memo.is_on() && outcome.is_repeatable(&self.limits) && !problem.jury.has_warned() {
                result.drop_trial();
                // Of what was in fact run, in case a file was saved since the digests were taken.
                memo.put(&Digest::of(&trial)?.key(), result.clone());
            }
            Ok(Some(result))
        };
        pool.ordered(self.share(), work, |case: Option<CaseResult>| {
            progress.advance();
            let Some(case) = case.filter(|case| !lock(&tally).skips(&case.name)) else {
                return Ok(ControlFlow::Continue(()));
            };
            on_case(&case)?;
            Ok(lock(&tally).add(case))
        })?;
        problem.builder.cache().require_intact()?;
        memo.save(|| built.is_unchanged() && problem.jury.is_unchanged());
        let mut tally = tally.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        if tally.result.count(Verdict::Ac) > 0 {
            tally.result.basis = pool.with_slot(|slot| Basis::of_cases(slot, problem, built, &self.cases))?;
        }
        Ok(tally.finish(self.shard.is_some()))
    }

    /// Covers all that decides a result, but for the case. Without one, results are not cached.
    fn key_of_results(&self, built: &Built) -> Result<Option<Key>> {
        let Self { pool, problem, .. } = *self;
        if self.digests.is_none() || self.repeat > 1 {
            return Ok(None);
        }
        let (Some(solution), Some(jury)) = (built.fingerprint(), pool.with_slot(|slot| problem.jury.key(slot))?) else {
            return Ok(None);
        };
        let conditions = (self.limits, built.time_factor, &problem.named_files, pool.sandbox().confines());
        Ok(Some(jury.with(solution).with_value(&conditions).with_value(&problem.shared_by_answers())))
    }

    /// The first run that fell short, or else the one of median time.
    fn repeated(&self, slot: &mut Slot, judge: &Judge, trial: &Trial, position: u64) -> Result<CaseResult> {
        let (mut runs, mut shown) = (Vec::new(), None::<CaseResult>);
        for _ in 0..self.repeat {
            let run = judge.case(slot, trial, Turn::At(position))?.record(position)?;
            runs.push(CaseResult { detail: None, ..run.clone() });
            let is_notable = run.verdict != Some(Verdict::Ac) || run.partial;
            if is_notable && !shown.as_ref().is_some_and(CaseResult::failed) {
                shown = Some(run);
            }
        }
        let spread = Some(Box::new(Spread::of(&runs)));
        runs.sort_by(|left, right| left.cpu_ms.total_cmp(&right.cpu_ms));
        Ok(CaseResult { spread, ..shown.unwrap_or_else(|| runs.swap_remove(runs.len() / 2)) })
    }
}
