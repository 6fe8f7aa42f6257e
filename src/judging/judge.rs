//! Deciding when one attempt is not enough: a time-out on a busy machine, and anything that a fork reports.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::CaseResult;
use super::attempt::{Attempt, Examiner};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::units::{Size, millis};
use crate::build::Built;
use crate::problem::{Limits, Problem, Trial, Verdict};
use crate::run::{Bounds, Slot, Start};

/// A solution runs to this many times its limit, so that a near miss is measured and not just killed.
const SLACK: f64 = 1.2;
/// The first few inputs that a fork passes, and then one in this many, are checked by a fresh start.
const SAMPLED: (u64, u64) = (4, 127);
/// A fork's figures leave out the program's start, so it must stay this far below the memory limit to count.
const MEMORY_MARGIN: Size = Size::mib(12);

pub struct Judge<'a> {
    examiner: Examiner<'a>,
    slack: f64,
    /// The earliest case at which a time-out was confirmed.
    first_timeout: AtomicU64,
    forks: AtomicBool,
}

/// Builds what will judge outputs, so that a fault in it shows once and before any solution is run.
pub fn prepare_jury(slot: &mut Slot, problem: &Problem) -> Result<String> {
    use crate::problem::Role;
    let checkers = problem.roles.checkers.iter().map(|checker| checker.identity(slot)).collect::<Result<Vec<_>>>()?;
    Ok(format!(
        "{checkers:?} {:?}",
        problem.roles.interactor.as_ref().map(|interactor| interactor.identity(slot)).transpose()?
    ))
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, built: &'a Built, limits: Limits) -> Self {
        Self {
            examiner: Examiner { problem, built, limits },
            slack: SLACK,
            first_timeout: AtomicU64::new(u64::MAX),
            forks: AtomicBool::new(false),
        }
    }

    pub fn with_slack(self, slack: Option<f64>) -> Self {
        Self { slack: slack.unwrap_or(SLACK), ..self }
    }

    /// Takes a run that had to be killed for a time-out, even if it shared the machine.
    pub fn believing_kills(self) -> Self {
        Self { first_timeout: AtomicU64::new(0), ..self }
    }

    /// Lets [`Judge::input`] use fork servers.
    pub fn starting(self, start: Start) -> Self {
        Self { forks: AtomicBool::new(start == Start::Forked && !self.examiner.problem.is_conversation()), ..self }
    }

    pub fn problem(&self) -> &'a Problem {
        self.examiner.problem
    }

    /// How the problem's own programs may be started for this solution.
    pub fn start(&self) -> Start {
        if self.forks.load(Ordering::Relaxed) { Start::Forked } else { Start::Fresh }
    }

    /// One fresh start, never repeated: for a caller that reports no verdict from it.
    pub fn once(&self, slot: &mut Slot, trial: &Trial) -> Result<CaseResult> {
        Ok(self.examiner.attempt(slot, trial, self.examiner.limits.bounds(self.slack), Start::Fresh)?.result)
    }

    /// Judges a fresh start. `position` is the case's place in the order of the work.
    pub fn case(&self, slot: &mut Slot, trial: &Trial, position: u64) -> Result<CaseResult> {
        let attempt =
            |slot: &mut Slot| self.examiner.attempt(slot, trial, self.examiner.limits.bounds(self.slack), Start::Fresh);
        let Attempt { mut result, crowded, .. } = attempt(slot)?;
        // Other cases can slow a run by any amount. Once the solution has timed out alone, that is settled,
        // and only a near miss is worth the wait.
        let is_doubtful = || !result.killed || (crowded && position < self.first_timeout.load(Ordering::Relaxed));
        if result.verdict == Some(Verdict::Tle) {
            if is_doubtful() {
                let again = slot.alone(|slot| {
                    let again = is_doubtful().then(|| attempt(slot)).transpose()?.map(|again| again.result);
                    self.note_timeout(again.as_ref(), position);
                    Ok(again)
                })?;
                result = again.unwrap_or(result);
            } else {
                self.note_timeout(Some(&result), position);
            }
        }
        Ok(CaseResult { position, ..result })
    }

    fn note_timeout(&self, result: Option<&CaseResult>, position: u64) {
        if result.is_some_and(|result| result.verdict == Some(Verdict::Tle)) {
            self.first_timeout.fetch_min(position, Ordering::Relaxed);
        }
    }

    /// Judges an input that is no stored case, by a fork where that is safe. Also returns the answer.
    /// Call it within [`Judge::search`].
    pub fn input(
        &self,
        slot: &mut Slot,
        name: &str,
        input: &Blob,
        position: u64,
    ) -> Result<(CaseResult, Option<Blob>)> {
        let Examiner { problem, built, limits } = self.examiner;
        let mut forked = None;
        if self.start() == Start::Forked {
            let trial = problem.trial_for(slot, name, input, Start::Forked)?;
            let serves = built.program.may_fork();
            // A fork only has to show that the run is comfortably within the limits.
            let bounds = Bounds {
                cpu: limits.time / 2,
                wall: limits.time / 2 + Duration::from_millis(200),
                ..limits.bounds(1.0)
            };
            let Attempt { result, start, .. } = match serves {
                true => self.examiner.attempt(slot, &trial, bounds, Start::Forked)?,
                false => Attempt { result: self.case(slot, &trial, position)?, start: Start::Fresh, crowded: false },
            };
            let has_room = result.cpu_ms <= millis(bounds.cpu)
                && Size::kib(result.memory_kib).0 + MEMORY_MARGIN.0 <= limits.memory.0;
            let is_conclusive = !result.killed && (has_room || start == Start::Fresh);
            let is_sampled = position < SAMPLED.0 || position.is_multiple_of(SAMPLED.1);
            // Without a fork server only the answer is in doubt, and a time-out does not depend on that.
            if (is_conclusive && !result.failed() && !is_sampled) || (!serves && result.verdict == Some(Verdict::Tle)) {
                return Ok((CaseResult { position, ..result }, trial.answer));
            }
            forked = is_conclusive.then_some(result.verdict);
        }
        let trial = problem.trial_for(slot, name, input, Start::Fresh)?;
        let result = self.case(slot, &trial, position)?;
        if forked.is_some_and(|verdict| verdict != result.verdict) {
            self.forks.store(false, Ordering::Relaxed);
            built
                .program
                .stop_forking(&format!("a fork and a fresh start disagreed on {name}, so the search starts over"));
            return Err(Error::Cancelled);
        }
        Ok((result, trial.answer))
    }

    /// Runs a search. If a fork is caught out, none of the forks' passes can be trusted, and it is run again.
    pub fn search<T>(&self, mut search: impl FnMut() -> Result<T>) -> Result<T> {
        let before = self.start();
        let outcome = search();
        if self.start() == before { outcome } else { search() }
    }
}
