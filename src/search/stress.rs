//! A solution against generated inputs, until one fails.
//!
//! Sizes rise slowly, since most faults show on small inputs. A search that would end before they have risen to the
//! largest closes with a climb: a few more inputs whose sizes double up to it.
//!
//! Where a spec says how large an input may be and the user names no size, the search goes in laps: a rise over the small
//! sizes, then a climb to the spec's bounds, and again. Sizes that the reference could not answer are left out from then on.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::inputs::{Draws, judge_input};
use super::shrink::shrink;
use crate::base::error::{Error, Result};
use crate::base::notice::{self, Progress};
use crate::base::units::thousands;
use crate::judging::{Basis, Contender, Judge, Outcome, Search, SolutionResult, StopRule, Tally, Terms};
use crate::problem::{Problem, Request, Verdict};
use crate::run::{Pool, StillCounts, Turn};

/// The seeds of each lap's climb start this far from the last one's.
const LAP_SEEDS: u64 = 100;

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
    started: Instant,
    progress: Progress,
}

impl Hunt {
    /// The largest size that is still worth trying. One just below a size that stopped the reference would most likely
    /// stop it too, after a long wait.
    fn ceiling(&self) -> u64 {
        let stops = [self.search.too_slow_at, self.search.reference_fails_at];
        stops.into_iter().flatten().min().map_or(u64::MAX, |size| size - size.div_ceil(3))
    }
}

/// What it means if the reference gives no answer to an input.
#[derive(Clone, Copy, PartialEq)]
enum NoAnswer {
    /// The problem is at fault.
    IsAnError,
    /// If it was too slow, the size is too large for it.
    LimitsIfSlow,
    /// It is, however the reference failed: a brute force often has room for small inputs only.
    Limits,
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
            let mut hunt = Hunt {
                tally: Tally::new(blank.clone(), terms.clone()),
                search: search.clone(),
                tried: 0,
                failure: None,
                started: Instant::now(),
                progress: Progress::new(&blank.solution, self.count),
            };
            if draws.generator.is_a_spec() && !self.is_size_asked {
                self.go_in_laps(&judge, &mut hunt, still_counts)?;
            } else {
                self.rise_and_climb(&judge, &mut hunt, still_counts)?;
            }
            hunt.search.seconds = hunt.started.elapsed().as_secs_f64();
            Ok(hunt)
        };
        let Hunt { mut tally, mut search, failure, progress, .. } = pool.search(hunt, |hunt| hunt.failure.is_some())?;
        drop(progress);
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

    fn has_time(&self, started: Instant) -> bool {
        self.duration.is_none_or(|duration| started.elapsed() < duration)
    }

    fn rise_and_climb(&self, judge: &Judge, hunt: &mut Hunt, still_counts: StillCounts) -> Result<()> {
        let (started, climb) = (hunt.started, self.climb());
        let indices = 0..self.count.map_or(u64::MAX, |count| count - climb.len() as u64);
        let rise = indices.take_while(|&index| (index == 0 || self.has_time(started)) && still_counts());
        self.judge_all(judge, hunt, rise.map(|index| self.draws.request(index)), NoAnswer::IsAnError)?;
        if hunt.failure.is_none() && still_counts() {
            let no_answer = if self.is_size_asked { NoAnswer::IsAnError } else { NoAnswer::LimitsIfSlow };
            self.judge_all(judge, hunt, climb.into_iter(), no_answer)?;
        }
        Ok(())
    }

    fn go_in_laps(&self, judge: &Judge, hunt: &mut Hunt, still_counts: StillCounts) -> Result<()> {
        let (started, whole, mut index) = (hunt.started, self.draws.clone().up_to_bounds()?, 0);
        let left = |hunt: &Hunt| self.count.map_or(u64::MAX, |count| count - hunt.tried);
        for lap in 0.. {
            let mut large = whole.clone().at_most(hunt.ceiling());
            large.seed = large.seed.wrapping_add(lap * LAP_SEEDS);
            let climb = large.climb_and_stay(left(hunt) / 2);
            let room = left(hunt) - climb.len() as u64;
            let small = large.clone().at_most(self.draws.generator.usual_size()).spread_over(room);
            let length = small.rise_length().min(room);
            let rise = (0..length).take_while(|&step| (lap + step == 0 || self.has_time(started)) && still_counts());
            let request = |step| Request { seed: self.draws.seed.wrapping_add(index + step), ..small.request(step) };
            self.judge_all(judge, hunt, rise.map(request), NoAnswer::LimitsIfSlow)?;
            index += length;
            if hunt.failure.is_none() && still_counts() {
                // The first climb is made however late it is, so that every pass has seen large inputs.
                let ceiling = hunt.ceiling();
                let is_due = |request: &Request| request.size <= ceiling && (lap == 0 || self.has_time(started));
                self.judge_all(judge, hunt, climb.into_iter().take_while(is_due), NoAnswer::Limits)?;
            }
            if hunt.failure.is_some() || !still_counts() || !self.has_time(started) || left(hunt) == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Judges inputs in order, up to the first failure or the first that is too large for the reference.
    fn judge_all(
        &self,
        judge: &Judge,
        hunt: &mut Hunt,
        requests: impl Iterator<Item = Request> + Send,
        no_answer: NoAnswer,
    ) -> Result<()> {
        let has_sizes = self.draws.have_sizes();
        let time = (no_answer != NoAnswer::IsAnError).then(|| self.problem.patience());
        self.pool.ordered(
            (hunt.tried..).zip(requests),
            |slot, (position, request)| {
                let input = self.draws.draw_quickly(slot, self.problem, &request)?;
                let judged = judge_input(slot, judge, &input, Turn::At(position), time)
                    .and_then(|outcome| Ok((outcome.record(position)?, Some(outcome).filter(Outcome::falls_short))));
                Ok((request.size, judged))
            },
            |(size, judged)| {
                let (record, failure) = match judged {
                    Ok(judged) => judged,
                    Err(fault) => return self.limit(hunt, size, fault, no_answer).map(ControlFlow::Break),
                };
                hunt.progress.advance();
                hunt.tried += 1;
                hunt.search.largest_size = hunt.search.largest_size.max(has_sizes.then_some(size));
                hunt.failure = failure;
                Ok(hunt.tally.add(record))
            },
        )
    }

    /// Notes that the reference cannot answer at `size`. The fault stands if it is not one of size.
    fn limit(&self, hunt: &mut Hunt, size: u64, fault: Error, no_answer: NoAnswer) -> Result<()> {
        let is_tiny = size == 1 || hunt.tried == 0;
        match fault {
            Error::SlowRole(_) if no_answer != NoAnswer::IsAnError && !is_tiny => hunt.search.too_slow_at = Some(size),
            Error::SlowRole(_) if self.draws.generator.is_a_spec() => {
                let fix = "keep to inputs that it can answer, with a constraint such as --with 'a<=100'";
                return Err(fault.reworded(|message| format!("{message}\n{fix}")));
            }
            Error::Role(cause) if no_answer == NoAnswer::Limits && size > self.draws.generator.usual_size() => {
                notice::warn(format!("sizes stay below {}: {}", thousands(size), cause.lines().next().unwrap_or("")));
                hunt.search.reference_fails_at = Some(size);
            }
            fault => return Err(fault),
        }
        Ok(())
    }
}
