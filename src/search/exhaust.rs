//! A solution against every input of the enumerator.

use std::time::Instant;

use super::enumerated::Enumerated;
use super::inputs::judge_input;
use crate::base::error::{Result, bail};
use crate::base::notice::Progress;
use crate::judging::{Basis, Contender, Judge, Search, Shard, SolutionResult, StopRule, Tally, Terms};
use crate::problem::{Enumeration, Problem};
use crate::run::{Pool, StillCounts, Turn};

pub struct Exhaust<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub size: Option<u64>,
    /// Further constraints, for a spec.
    pub words: &'a [String],
    pub stop: StopRule,
    pub shard: Option<Shard>,
}

impl Exhaust<'_> {
    /// Refuses work that cannot be done, before any solution is built.
    pub fn check(&self) -> Result<()> {
        let Problem { roles, jury, .. } = self.problem;
        if roles.enumerator.is_some() && roles.oracle.is_none() && jury.only_compares() {
            bail!(
                "{} has nothing to judge outputs by; pass --reference with a solution that is known to be right",
                self.problem.name
            );
        }
        if self.shard.is_some() && self.stop.max_failures > Tally::MOST_LISTED {
            bail!("with --shard, --max-failures must be 0 or at most {}", Tally::MOST_LISTED);
        }
        Ok(())
    }

    fn inputs(&self) -> Result<Enumerated<'_>> {
        Enumerated::new(self.pool, self.problem, self.size, self.words)
    }

    /// A hash of all the inputs, for shards to agree on.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        for input in self.inputs()?.all.inputs {
            hasher.update(input?.hash()?.as_bytes());
        }
        Ok(hasher.finalize().to_string())
    }

    pub fn run(&self, contender: &Contender) -> Result<SolutionResult> {
        let Self { pool, problem, .. } = *self;
        let terms = Terms { stop: self.stop, ..Terms::default() };
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some(built) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Tally::new(blank, terms).finish(self.shard.is_some()));
        };
        let judge = Judge::new(problem, built, problem.limits);
        let mut tally =
            pool.search(|still_counts| self.sweep(&judge, &blank, &terms, still_counts), Tally::has_failure)?;
        problem.builder.cache().require_intact()?;
        pool.with_slot(|slot| {
            tally.result.basis = Basis::of_search(slot, problem, built)?;
            tally.result.cases.first_mut().map_or(Ok(()), |first| judge.look_again(slot, first))
        })?;
        Ok(tally.finish(self.shard.is_some()))
    }

    fn sweep(&self, judge: &Judge, blank: &SolutionResult, terms: &Terms, still_counts: StillCounts) -> Result<Tally> {
        let (problem, mut inputs) = (self.problem, self.inputs()?);
        let Enumeration { count, noun, complete, .. } = inputs.all;
        let mut search =
            Search { noun: noun.into(), complete, covered: inputs.all.covered.clone(), ..Search::default() };
        let started = Instant::now();
        let result = SolutionResult { total: Some(count), search: Some(search.clone()), ..blank.clone() };
        let mut tally = Tally::new(result, terms.clone());
        let progress = Progress::new(&blank.solution, Some(count / self.shard.as_ref().map_or(1, |shard| shard.count)));
        inputs.each(
            |position| Shard::holds(self.shard.as_ref(), position),
            still_counts,
            |slot, position, input| {
                let outcome = judge_input(slot, judge, &input, Turn::At(position), None)?;
                let enumerator = problem.roles.enumerator.as_ref();
                let kind = outcome.trial.answer.as_ref().and_then(|answer| enumerator?.tally(answer));
                Ok((outcome.record(position)?, kind))
            },
            |(result, kind)| {
                progress.advance();
                if let Some(kind) = kind {
                    *search.kinds.entry(kind.into()).or_default() += 1;
                }
                let next = tally.add(result);
                if next.is_break() {
                    search.kinds.clear();
                }
                Ok(next)
            },
        )?;
        tally.result.total = Some(count - inputs.refused);
        tally.result.search =
            Some(Search { seconds: started.elapsed().as_secs_f64(), refused: inputs.refused, ..search });
        Ok(tally)
    }
}
