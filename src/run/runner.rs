//! How one program is started, and when one start of it is not enough.
//!
//! A fork is fast, and not quite what a real judge does. So it is believed only when it passes well within the limits,
//! and a sample of even those passes is started afresh. If the two starts disagree, the program is never forked again
//! and [`Pool::search`] repeats the work that relied on its forks. A failure of a fresh start always stands, with one
//! exception: a time-out on a shared machine is run again alone.
//!
//! A run inside a warm server goes by the same rules, and is called a fork here too.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::job::ServerKind;
use super::launcher::{Fork, Owner};
use super::{Bounds, Ending, Job, Pool, Run, Slot};
use crate::base::error::Result;
use crate::base::lock;
use crate::base::notice::Notice;
use crate::base::units::Size;

/// The first few passes of forks are checked by a fresh start, and after those one in so many.
const SAMPLED_AT_FIRST: u64 = 4;
const SAMPLE_PERIOD: u64 = 127;
/// A fork's figures leave out the program's start, so it must stay this far below the memory limit to count.
const MEMORY_MARGIN: Size = Size::mib(12);
/// A warm server's figure has its start in it, but not the memory of the optimising compiler that a fresh start uses.
const WARM_MEMORY_MARGIN: Size = Size::mib(6);
/// A warm run finds its library loaded and compiled, so it counts only within this fraction of the time limit.
const WARM_TIME_DIVISOR: u32 = 8;
/// A warm server is given up once this many of its runs, and over half of them, were too near a limit to count.
const WASTED_WARM_RUNS: u64 = 8;
/// How much longer than its CPU time a fork may sit idle.
const IDLE_MARGIN: Duration = Duration::from_millis(200);

pub(super) fn has_memory_to_spare(kind: ServerKind, used: Size, bounds: Bounds) -> bool {
    let margin = if kind == ServerKind::Warm { WARM_MEMORY_MARGIN } else { MEMORY_MARGIN };
    used.0 + margin.0 <= bounds.memory.0
}

/// Where an attempt stands in the order of a command's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// The case or input at this place, from 0.
    At(u64),
    /// After all of those, as a candidate of the shrinker is.
    Extra,
}

impl Turn {
    /// Whether a pass that rests on forks is checked by a fresh start.
    pub fn is_sampled(self) -> bool {
        matches!(self, Self::At(place) if place < SAMPLED_AT_FIRST || place.is_multiple_of(SAMPLE_PERIOD))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Passed,
    Failed,
    TimedOut { was_killed: bool, was_crowded: bool },
}

/// What an attempt came to, as far as the runner needs to know.
pub trait Attempt {
    fn standing(&self) -> Standing;
}

pub struct Runner {
    /// What to call the program in a message.
    name: String,
    owner: Owner,
    time_limit: Duration,
    may_fork: AtomicBool,
    has_forked: AtomicBool,
    is_caught_out: AtomicBool,
    warm_runs: AtomicU64,
    wasted_warm_runs: AtomicU64,
    /// The earliest turn at which a time-out was confirmed.
    first_timeout: Mutex<Option<Turn>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum How {
    Fresh,
    Forked,
    /// As a fork that came too near a limit to say anything.
    ForkedNearLimit,
}

/// One attempt's way to start the program. The attempt need not know whether it gets a fork.
pub struct Start<'a> {
    runner: &'a Runner,
    how: Cell<How>,
}

impl Start<'_> {
    pub fn run(&self, slot: &mut Slot, job: &Job) -> Result<Run> {
        if self.how.get() != How::Fresh {
            let cpu = job.bounds.cpu.min(self.runner.time_limit) / 2;
            let bounds = Bounds { cpu, wall: cpu + IDLE_MARGIN, ..job.bounds };
            match slot.fork(&Job { bounds, ..*job })? {
                Fork::Ran(run) => {
                    self.runner.has_forked.store(true, Ordering::Relaxed);
                    if !self.runner.counts(job, &run, bounds) {
                        self.how.set(How::ForkedNearLimit);
                    }
                    return Ok(run);
                }
                Fork::Impossible(reason) => {
                    self.runner.stop_forking(&reason);
                    self.how.set(How::Fresh);
                }
            }
        }
        slot.run(self.runner.owner, job)
    }
}

impl Runner {
    pub fn new(name: &str, owner: Owner, time_limit: Duration) -> Self {
        Self {
            name: name.into(),
            owner,
            time_limit,
            may_fork: AtomicBool::new(true),
            has_forked: AtomicBool::new(false),
            is_caught_out: AtomicBool::new(false),
            warm_runs: AtomicU64::new(0),
            wasted_warm_runs: AtomicU64::new(0),
            first_timeout: Mutex::default(),
        }
    }

    /// Takes a run that had to be killed for a time-out, even if it shared the machine.
    pub fn believing_kills(self) -> Self {
        Self { first_timeout: Mutex::new(Some(Turn::At(0))), ..self }
    }

    /// A fresh start that nothing confirms.
    pub fn once(&self) -> Start<'_> {
        Start { runner: self, how: Cell::new(How::Fresh) }
    }

    /// Makes an attempt by a fresh start.
    pub fn fresh<T: Attempt>(
        &self,
        slot: &mut Slot,
        turn: Turn,
        attempt: impl Fn(&mut Slot, &Start) -> Result<T>,
    ) -> Result<T> {
        let first = attempt(slot, &self.once())?;
        self.confirm_timeout(slot, turn, first, &attempt)
    }

    /// Makes an attempt by a fork where that can be done, and confirms it where it must be.
    pub fn quick<T: Attempt>(
        &self,
        slot: &mut Slot,
        turn: Turn,
        attempt: impl Fn(&mut Slot, &Start) -> Result<T>,
    ) -> Result<T> {
        if !slot.shared.allows_forks || !self.may_fork.load(Ordering::Relaxed) {
            return self.fresh(slot, turn, attempt);
        }
        let (forked, how) = self.try_fork(slot, &attempt)?;
        let fork_passed = forked.standing() == Standing::Passed;
        match how {
            How::Fresh => return self.confirm_timeout(slot, turn, forked, &attempt),
            How::Forked if fork_passed && !turn.is_sampled() => return Ok(forked),
            How::Forked if fork_passed => self.log(turn, "it is in the sample of passes"),
            How::Forked => self.log(turn, "a fork failed"),
            How::ForkedNearLimit => {
                self.log(turn, "a fork came near a limit");
                return self.fresh(slot, turn, attempt);
            }
        }
        let fresh = self.fresh(slot, turn, &attempt)?;
        if fork_passed == (fresh.standing() == Standing::Passed) {
            return Ok(fresh);
        }
        // Forks of one server are more alike than fresh starts are. If a second one passes where the first failed,
        // then forking is not the cause: the program fails now and then, and a judge would see that too.
        // The runs of a warm server differ in what came before them, so there a failure needs a fresh start's word.
        let is_warm = self.warm_runs.load(Ordering::Relaxed) > 0;
        if !fork_passed && !is_warm && self.try_fork(slot, &attempt)?.0.standing() == Standing::Passed {
            return Ok(forked);
        }
        let place = if let Turn::At(place) = turn { format!("input {}", place + 1) } else { "an input".into() };
        self.distrust_forks(slot, &place);
        Ok(fresh)
    }

    /// Makes an attempt by a fork where that can be done. A failure is not confirmed, so it is no verdict.
    pub fn unconfirmed<T: Attempt>(
        &self,
        slot: &mut Slot,
        attempt: impl Fn(&mut Slot, &Start) -> Result<T>,
    ) -> Result<T> {
        if slot.shared.allows_forks && self.may_fork.load(Ordering::Relaxed) {
            let (forked, how) = self.try_fork(slot, &attempt)?;
            if how != How::ForkedNearLimit || forked.standing() != Standing::Passed {
                return Ok(forked);
            }
        }
        attempt(slot, &self.once())
    }

    /// Whether a fork that ran under `bounds` stayed far enough from the limits to say anything.
    fn counts(&self, job: &Job, run: &Run, bounds: Bounds) -> bool {
        let kind = if job.program.is_served_warm() { ServerKind::Warm } else { ServerKind::Forking };
        let most = match kind {
            ServerKind::Forking => bounds.cpu,
            ServerKind::Warm => bounds.cpu.min(self.time_limit / WARM_TIME_DIVISOR),
        };
        let counts = run.cpu <= most
            && has_memory_to_spare(kind, run.memory, bounds)
            && !matches!(run.ending, Ending::Stopped(_));
        if kind == ServerKind::Warm {
            let all = self.warm_runs.fetch_add(1, Ordering::Relaxed) + 1;
            let wasted = self.wasted_warm_runs.fetch_add((!counts).into(), Ordering::Relaxed) + u64::from(!counts);
            if wasted >= WASTED_WARM_RUNS && 2 * wasted > all {
                self.stop_forking("most of its runs come too near a limit for a warm server to judge them");
            }
        }
        counts
    }

    fn try_fork<T>(&self, slot: &mut Slot, attempt: &impl Fn(&mut Slot, &Start) -> Result<T>) -> Result<(T, How)> {
        let start = Start { runner: self, how: Cell::new(How::Forked) };
        Ok((attempt(slot, &start)?, start.how.get()))
    }

    /// Other runs can slow a program by any amount. Once it has timed out alone that is settled, and from that turn on
    /// only a near miss is worth the wait.
    fn confirm_timeout<T: Attempt>(
        &self,
        slot: &mut Slot,
        turn: Turn,
        first: T,
        attempt: &impl Fn(&mut Slot, &Start) -> Result<T>,
    ) -> Result<T> {
        let Standing::TimedOut { was_killed, was_crowded } = first.standing() else { return Ok(first) };
        let is_settled = || lock(&self.first_timeout).is_some_and(|settled| settled <= turn);
        let is_doubtful = || !was_killed || (was_crowded && !is_settled());
        let settle = |last: T| {
            if matches!(last.standing(), Standing::TimedOut { .. }) && !is_settled() {
                *lock(&self.first_timeout) = Some(turn);
            }
            last
        };
        if !is_doubtful() {
            return Ok(settle(first));
        }
        slot.alone(|slot| {
            // Another slot may have settled it while this one waited.
            if !is_doubtful() {
                return Ok(first);
            }
            self.log(turn, "it timed out, so it is run alone");
            attempt(slot, &self.once()).map(settle)
        })
    }

    /// Whether anything that the program gave may have come from a fork.
    pub fn has_forked(&self) -> bool {
        self.has_forked.load(Ordering::Relaxed)
    }

    /// Gives up forks, one of which disagreed with a fresh start on `input`, and has searches repeat their work.
    pub fn distrust_forks(&self, slot: &Slot, input: &str) {
        self.stop_forking(&format!("its server and a fresh start disagreed on {input}, so the search starts over"));
        if !self.is_caught_out.swap(true, Ordering::Relaxed) {
            slot.shared.unsound_forks.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn stop_forking(&self, reason: &str) {
        if self.may_fork.swap(false, Ordering::Relaxed) {
            Notice::StartedAfresh { program: self.name.clone(), reason: reason.into() }.say();
        }
    }

    fn log(&self, turn: Turn, reason: &str) {
        tracing::debug!("re-run of {} ({turn:?}): {reason}", self.name);
    }
}

/// Says whether a search's work so far still counts.
pub type StillCounts<'a> = &'a (dyn Fn() -> bool + Sync);

impl Pool {
    /// Runs a search, and runs it again if forks turn out to be unsound meanwhile, since none of their passes counts.
    ///
    /// `search` is given a way to ask whether its work still counts, so that it can stop early. A result that
    /// `has_failure` is never exchanged for one that has none: that failure was real, even if it does not recur.
    pub fn search<T>(
        &self,
        mut search: impl FnMut(StillCounts) -> Result<T>,
        has_failure: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let mut failed = None;
        loop {
            let before = self.unsound_forks();
            let still_counts = || self.unsound_forks() == before;
            let result = search(&still_counts)?;
            if has_failure(&result) {
                failed = Some(result);
            } else if still_counts() {
                return Ok(failed.unwrap_or(result));
            }
            if let Some(result) = failed.take_if(|_| still_counts()) {
                return Ok(result);
            }
            tracing::debug!("the search starts over, without the forks that were caught out");
        }
    }
}

#[cfg(test)]
mod tests;
