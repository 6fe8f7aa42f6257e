//! Solutions against a problem's stored cases.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::memo::{Memo, is_repeatable};
use super::{CaseResult, Judge, Shard, SolutionResult, Spread, StopRule, Tally, Terms, audit, prepare_jury};
use crate::base::cache::Key;
use crate::base::error::{Error, Result};
use crate::base::lock;
use crate::base::notice::Progress;
use crate::build::{Built, CompileError, Flavour, Source};
use crate::problem::{Case, Expectation, Problem, Trial, Verdict};
use crate::run::{Pool, Slot};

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
    pub fn ready(
        &self,
        pool: &Pool,
        problem: &Problem,
        result: &mut SolutionResult,
    ) -> Result<Option<(&Built, String)>> {
        let (verdict, message) = match (&self.built, pool.with_slot(|slot| prepare_jury(slot, problem))) {
            (_, Err(Error::Role(fault))) => (Verdict::Je, fault),
            (_, Err(other)) => return Err(other),
            (Err(refusal), _) => (Verdict::Ce, refusal.0.clone()),
            (Ok(built), Ok(jury)) => return Ok(Some((built, jury))),
        };
        (result.verdict, result.message) = (Some(verdict), message);
        Ok(None)
    }
}

pub struct Suite<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    /// The cases that the user asked for, in every shard.
    pub cases: Vec<&'a Case>,
    pub shard: Option<Shard>,
    pub stop: StopRule,
    pub repeat: usize,
    /// How far past its time limit a solution may run.
    pub slack: Option<f64>,
    /// With the digest of each case, results are cached.
    pub digests: Option<&'a [String]>,
}

impl<'a> Suite<'a> {
    pub fn new(pool: &'a Pool, problem: &'a Problem, cases: Vec<&'a Case>) -> Self {
        Self { pool, problem, cases, shard: None, stop: StopRule::default(), repeat: 1, slack: None, digests: None }
    }

    /// This shard's cases, with their places among all.
    pub fn share(&self) -> impl Iterator<Item = (usize, &'a Case)> + Clone + Send {
        let shard = self.shard.clone();
        self.cases.iter().copied().enumerate().filter(move |(place, _)| Shard::holds(shard.as_ref(), *place as u64))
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
            ..SolutionResult::new(&problem.name, &contender.source.name, problem.limits)
        };
        let mut tally = Tally::new(result, terms);
        let Some((built, jury)) = contender.ready(pool, problem, &mut tally.result)? else {
            return Ok(tally.finish(self.shard.is_some()));
        };

        let circumstances =
            (problem.limits, problem.comparison, &problem.named_files, problem.passes, pool.sandbox().confines());
        let key = Key::new().with(&built.identity).with(jury).with_debug(&circumstances);
        let memo = Memo::open(
            self.digests.filter(|_| self.repeat == 1 && built.is_self_contained()).map(|_| problem.builder.cache()),
            &key,
        );
        let judge = Judge::new(problem, built, problem.limits).with_slack(self.slack);
        let progress = Progress::new(&contender.source.name, Some(self.share().count() as u64));
        tally.result.cases.reserve_exact(self.share().count());
        let tally = Mutex::new(tally);
        let work = |slot: &mut Slot, (place, case): (usize, &Case)| {
            if lock(&tally).skips(&case.name) {
                return Ok(None);
            }
            if let Some(known) = self.digests.and_then(|digests| memo.get(&digests[place])) {
                return Ok(Some(CaseResult { name: case.name.clone(), position: place as u64, cached: true, ..known }));
            }
            let trial = problem.open(slot, case)?;
            let mut result = self.repeated(slot, &judge, &trial, place as u64)?;
            if memo.is_on() && is_repeatable(&result, &problem.limits) {
                result.detail.iter_mut().for_each(|detail| detail.lighten());
                // Of what was in fact run, in case a file was saved since the digests were taken.
                memo.put(&audit::digest(&trial)?, result.clone());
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
        memo.save();
        Ok(tally.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner).finish(self.shard.is_some()))
    }

    /// The first run that failed, or else the one of median time.
    fn repeated(&self, slot: &mut Slot, judge: &Judge, trial: &Trial, position: u64) -> Result<CaseResult> {
        if self.repeat == 1 {
            return judge.case(slot, trial, position);
        }
        let (mut runs, mut failure) = (Vec::new(), None);
        let mut spread = Spread { runs: self.repeat, ..Spread::default() };
        for _ in 0..self.repeat {
            let run = judge.case(slot, trial, position)?;
            run.verdict.into_iter().for_each(|verdict| *spread.verdicts.entry(verdict).or_default() += 1);
            runs.push(CaseResult { detail: None, ..run.clone() });
            failure = failure.filter(CaseResult::failed).or((run.verdict != Some(Verdict::Ac)).then_some(run));
        }
        runs.sort_by(|left, right| left.cpu_ms.total_cmp(&right.cpu_ms));
        [spread.min_ms, spread.median_ms, spread.max_ms] =
            [0, runs.len() / 2, runs.len() - 1].map(|rank| runs[rank].cpu_ms);
        Ok(CaseResult { spread: Some(Box::new(spread)), ..failure.unwrap_or_else(|| runs.swap_remove(runs.len() / 2)) })
    }
}
