//! A solution against every input of the enumerator.

use std::time::Instant;

use super::inputs::{enumerate, enumerated, judge_input};
use crate::base::error::{Result, bail};
use crate::base::notice::Progress;
use crate::judging::{Contender, Judge, Search, Shard, SolutionResult, StopRule, Tally, Terms};
use crate::problem::Problem;
use crate::run::{Pool, Start};

pub struct Exhaust<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub size: Option<u64>,
    pub stop: StopRule,
    pub start: Start,
    pub shard: Option<Shard>,
}

impl Exhaust<'_> {
    /// Refuses work that cannot be done, before any solution is built.
    pub fn check(&self) -> Result<()> {
        let roles = &self.problem.roles;
        if roles.enumerator.is_some()
            && roles.oracle.is_none()
            && roles.checkers.is_empty()
            && roles.interactor.is_none()
        {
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

    /// A hash of all the inputs, for shards to agree on.
    pub fn fingerprint(&self) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        for input in enumerate(self.pool, self.problem, self.size)?.inputs {
            hasher.update(input?.hash()?.as_bytes());
        }
        Ok(hasher.finalize())
    }

    pub fn run(&self, contender: &Contender) -> Result<SolutionResult> {
        let Self { pool, problem, .. } = *self;
        let terms = Terms { stop: self.stop, ..Terms::default() };
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some((built, _)) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Tally::new(blank, terms).finish(self.shard.is_some()));
        };
        let judge = Judge::new(problem, built, problem.limits).starting(self.start);
        judge.search(|| {
            let enumeration = enumerate(pool, problem, self.size)?;
            let (noun, started) = (enumeration.noun, Instant::now());
            let mut search = Search { noun: noun.into(), ..Search::default() };
            let mut tally = Tally::new(
                SolutionResult { total: Some(enumeration.count), search: Some(search.clone()), ..blank.clone() },
                terms.clone(),
            );
            let progress = Progress::new(
                &contender.source.name,
                Some(enumeration.count / self.shard.as_ref().map_or(1, |shard| shard.count)),
            );
            let inputs =
                (0..).zip(enumeration.inputs).filter(|(position, _)| Shard::holds(self.shard.as_ref(), *position));
            pool.ordered(
                inputs,
                |slot, (position, input)| {
                    let (name, input) = enumerated(slot, problem, noun, (position, input))?;
                    let (result, answer) = judge_input(slot, &judge, &name, &input, position)?;
                    let enumerator = problem.roles.enumerator.as_ref();
                    Ok((result, answer.and_then(|answer| enumerator?.tally(&answer))))
                },
                |(result, kind)| {
                    progress.advance();
                    kind.into_iter().for_each(|kind| *search.kinds.entry(kind.into()).or_default() += 1);
                    Ok(tally.add(result))
                },
            )?;
            if self.stop.max_failures > 0 && tally.result.failures().count() == self.stop.max_failures {
                search.kinds.clear();
            }
            tally.result.search = Some(Search { seconds: started.elapsed().as_secs_f64(), ..search });
            Ok(tally.finish(self.shard.is_some()))
        })
    }
}
