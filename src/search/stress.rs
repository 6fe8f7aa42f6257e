//! A solution against generated inputs, until one fails.

use std::time::{Duration, Instant};

use super::inputs::{Draws, judge_input};
use super::shrink::shrink;
use crate::base::error::Result;
use crate::base::notice::Progress;
use crate::judging::{Contender, Judge, Search, SolutionResult, StopRule, Tally, Terms};
use crate::problem::{Problem, Verdict};
use crate::run::{Pool, Start};

pub struct Stress<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub draws: &'a Draws,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    /// None leaves a failing input as it is.
    pub shrink_time: Option<Duration>,
    pub start: Start,
}

impl Stress<'_> {
    /// A failure is listed as the shrunk input, if it could be shrunk, and then the generator's own.
    pub fn run(&self, contender: &Contender) -> Result<SolutionResult> {
        let Self { pool, problem, draws, .. } = *self;
        let terms = Terms { stop: StopRule { max_failures: 1, ..StopRule::default() }, ..Terms::default() };
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some((built, _)) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Tally::new(blank, terms).finish(false));
        };
        let mut search = Search { noun: "input".into(), seed: Some(draws.seed), ..Search::default() };
        blank.search = Some(search.clone());
        let judge = Judge::new(problem, built, problem.limits).starting(self.start);
        let mut tally = judge.search(|| {
            let (mut tally, started) = (Tally::new(blank.clone(), terms.clone()), Instant::now());
            let progress = Progress::new(&contender.source.name, self.count);
            let has_time =
                |index: &u64| *index == 0 || self.duration.is_none_or(|duration| started.elapsed() < duration);
            pool.ordered(
                (0..self.count.unwrap_or(u64::MAX)).take_while(has_time),
                |slot, index| {
                    let input = draws.draw(slot, problem, index, judge.start())?;
                    Ok(judge_input(slot, &judge, &draws.origin(index), &input, index)?.0)
                },
                |result| {
                    progress.advance();
                    Ok(tally.add(result))
                },
            )?;
            search.seconds = started.elapsed().as_secs_f64();
            Ok(tally)
        })?;
        if let (Some(failure), Some(budget)) =
            (tally.result.cases.first().filter(|case| case.verdict != Some(Verdict::Je)), self.shrink_time)
        {
            let (smaller, shrinking) = shrink(pool, &judge, draws, failure, budget)?;
            search.shrinking = Some(shrinking);
            tally.result.cases.splice(..0, smaller);
        }
        tally.result.search = Some(search);
        Ok(tally.finish(false))
    }
}
