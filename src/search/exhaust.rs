//! A solution against every input of an enumeration.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Draws;
use super::admit::Admission;
use super::engine::Engine;
use super::enumerate::FILE_OF_TESTS;
use super::evidence::{Budget, Evidence};
use super::probe::AsOnTheRealJudge;
use super::searched::{StoredCases, tally};
use super::source::Enumerated;
use super::{Inputs, Searched};
use crate::base::error::{Result, bail};
use crate::base::notice::{Notice, Progress};
use crate::judging::{Contender, Judge, Search, Shard, SolutionResult, Tally};
use crate::problem::{Enumeration, Problem, Trial};
use crate::run::Pool;

/// The user is told of a sweep that will take longer.
const LONG_SWEEP: Duration = Duration::from_secs(60);

/// For finding the failing test in a file of many.
const SHRINK_TIME: Duration = Duration::from_secs(15);

pub struct Exhaust<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    /// Gives the enumeration, each time that it is called.
    pub enumeration: &'a dyn Fn() -> Result<Enumeration>,
    pub is_size_asked: bool,
    /// Zero means never.
    pub max_failures: usize,
    pub shard: Option<Shard>,
    /// With one, the inputs that are left after this long are not tried.
    pub duration: Option<Duration>,
    /// Whether the solution is known to pass the stored cases.
    pub skips_cases: bool,
}

impl Exhaust<'_> {
    /// Refuses work that cannot be done, before any solution is built.
    pub fn check(problem: &Problem, inputs: &Inputs, is_shard: bool, max_failures: usize) -> Result<()> {
        let Problem { roles, jury, name, .. } = problem;
        if (roles.enumerator.is_some() || inputs.spec().is_some()) && roles.oracle.is_none() && jury.only_compares() {
            bail!("{name} has nothing to judge outputs by; pass --reference with a solution that is known to be right");
        }
        if is_shard && inputs.guess().is_some() {
            bail!("shards cannot share the doubts about a guessed spec; save it, check it and remove its marks first");
        }
        if is_shard && max_failures > Tally::MOST_LISTED {
            bail!("with --shard, --max-failures must be 0 or at most {}", Tally::MOST_LISTED);
        }
        Ok(())
    }

    /// A hash of all the inputs, for shards to agree on.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        for input in (self.enumeration)()?.inputs {
            hasher.update(input?.hash()?.as_bytes());
        }
        Ok(hasher.finalize().to_string())
    }

    pub fn run(&self, contender: &Contender) -> Result<Searched> {
        self.run_with(contender, false)
    }

    /// With `doubts_timeouts`, one that the real judge may not see is unsure.
    pub(super) fn run_with(&self, contender: &Contender, doubts_timeouts: bool) -> Result<Searched> {
        let Self { pool, problem, inputs, .. } = *self;
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some(built) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Searched::not_run(blank, self.shard.is_some()));
        };
        let admission = pool.with_slot(|slot| Admission::new(slot, problem, inputs))?;
        let judge = Judge::new(problem, built, problem.limits);
        let forgiving = AsOnTheRealJudge { judge: &judge, source: &contender.source, built };
        let mut engine = Engine::new(pool, &admission, &judge)?;
        if doubts_timeouts {
            engine.probes = vec![&forgiving];
        }
        let tries_cases = !self.skips_cases && self.shard.as_ref().is_none_or(|shard| shard.index == 1);

        let mut search = Search::default();
        let mut evidence = engine.search(|still_counts| {
            // A size that is too large is refused before any case is run.
            let all = (self.enumeration)()?;
            let stored =
                if tries_cases { engine.try_stored_cases(&blank, still_counts)? } else { StoredCases::default() };
            if let Some(case) = stored.finding.as_ref().map(|finding| &finding.found.outcome.trial.name) {
                Notice::LookingForSimpler { solution: blank.solution.clone(), case: case.clone() }.say();
            }
            let (count, budget) = (all.count, Budget { count: None, duration: self.duration });
            let mut evidence = Evidence::new(tally(&blank, self.max_failures), budget, None);
            let progress =
                Progress::new(&blank.solution, Some(count / self.shard.as_ref().map_or(1, |shard| shard.count)));
            let mut forecast = progress.forecast();
            (evidence.progress, evidence.counts_tests) = (Some(progress), all.noun == FILE_OF_TESTS);

            let mut kinds = BTreeMap::new();
            let mut on_pass = |trial: &Trial| {
                let enumerator = problem.roles.enumerator.as_ref();
                if let Some(kind) = trial.answer.as_ref().and_then(|answer| enumerator?.tally(answer)) {
                    *kinds.entry(kind.into()).or_default() += 1;
                }
                if let Some(left) = forecast().filter(|left| *left > LONG_SWEEP && budget.duration.is_none()) {
                    Notice::LongSweep { solution: blank.solution.clone(), left }.say();
                }
                Ok(())
            };
            let mut source = Enumerated::new(all, self.shard.clone(), self.is_size_asked);
            engine.run(&mut source, &mut evidence, still_counts, &mut on_pass)?;
            if let Some(mut finding) = stored.finding {
                finding.position = count;
                evidence.fall_back_on(finding)?;
            }
            kinds.retain(|_, _| evidence.finding().is_none());
            search = Search { kinds, cases_passed: stored.passed, ..Search::default() };
            Ok(evidence)
        })?;
        evidence.progress = None;
        if evidence.counts_tests
            && let Some(finding) = evidence.finding_mut()
        {
            let draws = Draws::new(pool, problem, inputs, 0, Some(1))?;
            engine.shrink(finding, &draws, &blank.solution, SHRINK_TIME, Duration::ZERO)?;
        }
        Searched::new(&engine, built, evidence, search)
    }
}
