//! A solution against generated inputs, until one fails.
//!
//! Sizes rise slowly, since most faults show on small inputs. A search that would end before they have risen to the
//! largest closes with a climb: a few more inputs whose sizes double up to it.

use std::time::{Duration, Instant};

use super::inputs::{Draws, judge_input};
use super::shrink::shrink;
use crate::base::error::{Error, Result};
use crate::base::notice::Progress;
use crate::judging::{Basis, Contender, Judge, Outcome, Search, SolutionResult, StopRule, Tally, Terms};
use crate::problem::{Problem, Request, Verdict};
use crate::run::{Pool, StillCounts, Turn};

/// On a size that nobody asked for, the reference gets the time limit, and at least this.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(2);

pub struct Stress<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub draws: &'a Draws,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    /// Whether the user named the largest size. Then it must be reached, and a reference that cannot is at fault.
    pub is_size_asked: bool,
    /// None leaves a failing input as it is.
    pub shrink_time: Option<Duration>,
}

/// What a search has come to so far.
struct Hunt {
    tally: Tally,
    search: Search,
    /// How many inputs have been judged.
    tried: u64,
    failure: Option<Outcome>,
}

impl Stress<'_> {
    /// A failure is listed as the shrunk input, if it could be shrunk, and then the generator's own.
    pub fn run(&self, contender: &Contender) -> Result<SolutionResult> {
        let Self { pool, problem, draws, .. } = *self;
        let terms = Terms { stop: StopRule { max_failures: 1, ..StopRule::default() }, ..Terms::default() };
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some(built) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Tally::new(blank, terms).finish(false));
        };
        let search = Search { noun: "input".into(), seed: Some(draws.seed), ..Search::default() };
        blank.search = Some(search.clone());
        let judge = Judge::new(problem, built, problem.limits);
        let hunt = |still_counts: StillCounts| {
            let tally = Tally::new(blank.clone(), terms.clone());
            self.hunt(&judge, Hunt { tally, search: search.clone(), tried: 0, failure: None }, still_counts)
        };
        let Hunt { mut tally, mut search, failure, .. } = pool.search(hunt, |hunt| hunt.failure.is_some())?;
        problem.builder.cache().require_intact()?;
        pool.with_slot(|slot| {
            tally.result.basis = Basis::of_search(slot, problem, built)?;
            tally.result.cases.first_mut().map_or(Ok(()), |first| judge.look_again(slot, first))
        })?;
        let failure = failure.filter(|failure| failure.verdict() != Some(Verdict::Je));
        if let (Some(failure), Some(budget)) = (failure, self.shrink_time) {
            let (smaller, shrinking) = shrink(pool, &judge, draws, &failure, budget)?;
            let position = tally.result.cases[0].position;
            tally.result.cases.splice(..0, smaller.map(|smaller| smaller.record(position)).transpose()?);
            search.shrinking = Some(shrinking);
        }
        tally.result.search = Some(search);
        Ok(tally.finish(false))
    }

    /// The inputs that close the search. A count keeps at least half of its inputs for the slow rise.
    fn climb(&self) -> Vec<Request> {
        match self.count {
            _ if !self.draws.have_sizes() => Vec::new(),
            None => self.draws.climb(u64::MAX),
            Some(count) if self.duration.is_some() => self.draws.climb(count / 2),
            Some(count) if self.is_size_asked && !self.draws.reach_largest_in(count) => {
                self.draws.climb(count.div_ceil(2))
            }
            Some(_) => Vec::new(),
        }
    }

    fn hunt(&self, judge: &Judge, mut hunt: Hunt, still_counts: StillCounts) -> Result<Hunt> {
        let (started, climb) = (Instant::now(), self.climb());
        let progress = Progress::new(&hunt.tally.result.solution, self.count);
        let has_time = |index: &u64| *index == 0 || self.duration.is_none_or(|duration| started.elapsed() < duration);
        let indices = 0..self.count.map_or(u64::MAX, |count| count - climb.len() as u64);
        let rise = indices.take_while(|index| has_time(index) && still_counts()).map(|index| self.draws.request(index));
        self.judge_all(judge, &mut hunt, rise, None, &progress)?;
        if hunt.failure.is_none() && still_counts() {
            let time = (!self.is_size_asked).then(|| self.problem.limits.time.max(LEAST_REFERENCE_TIME));
            let sizes = Vec::from_iter(climb.iter().map(|request| request.size));
            let before = hunt.tried;
            match self.judge_all(judge, &mut hunt, climb.into_iter(), time, &progress) {
                Err(Error::SlowRole(_)) if !self.is_size_asked => {
                    hunt.search.too_slow_at = Some(sizes[(hunt.tried - before) as usize]);
                }
                climbed => climbed?,
            }
        }
        hunt.search.seconds = started.elapsed().as_secs_f64();
        Ok(hunt)
    }

    /// Judges inputs in order, up to the first failure. The reference gets `time`, if that is given.
    fn judge_all(
        &self,
        judge: &Judge,
        hunt: &mut Hunt,
        requests: impl Iterator<Item = Request> + Send,
        time: Option<Duration>,
        progress: &Progress,
    ) -> Result<()> {
        let has_sizes = self.draws.have_sizes();
        self.pool.ordered(
            (hunt.tried..).zip(requests),
            |slot, (position, request)| {
                let input = self.draws.draw_quickly(slot, self.problem, &request)?;
                let outcome = judge_input(slot, judge, &input, Turn::At(position), time)?;
                Ok((outcome.record(position)?, request.size, Some(outcome).filter(Outcome::falls_short)))
            },
            |(record, size, failure)| {
                progress.advance();
                hunt.tried += 1;
                hunt.search.largest_size = hunt.search.largest_size.max(has_sizes.then_some(size));
                hunt.failure = failure;
                Ok(hunt.tally.add(record))
            },
        )
    }
}
