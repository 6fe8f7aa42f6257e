//! One job's share of the machine. Slots run side by side, unless one asks to be alone.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, mpsc};
use std::time::{Duration, Instant};

use super::client::Cancelled;
use super::launcher::{EndsDialogue, Fork, Launcher, Owner};
use super::{Dialogue, Job, Run, signals};
use crate::base::error::{Context, Error, Result, bail};

/// What the slots of a pool have in common.
#[derive(Default)]
pub(super) struct Shared {
    /// Whether the command lets programs be run as forks.
    pub allows_forks: bool,
    /// How many programs have been found to behave differently as forks.
    pub unsound_forks: AtomicU64,
    /// Held for reading by every run, and for writing by a run that must be alone.
    machine: RwLock<()>,
    started: AtomicU64,
    finished: AtomicU64,
}

impl Shared {
    pub fn new(allows_forks: bool) -> Self {
        Self { allows_forks, ..Self::default() }
    }
}

pub struct Slot {
    pub(super) shared: Arc<Shared>,
    launcher: Box<dyn Launcher>,
    pub(super) unwanted: Arc<AtomicBool>,
    /// Where its thread and its workers stay, if anywhere.
    pub(super) processor: Option<usize>,
    is_alone: bool,
}

fn log(how: &str, job: &Job, run: &Run) {
    tracing::debug!("{how}: {job}: {} after {:?} of CPU time, with {}", run.ending, run.cpu, run.memory);
}

impl Slot {
    pub(super) fn new(shared: Arc<Shared>, launcher: Box<dyn Launcher>, processor: Option<usize>) -> Self {
        Self { shared, launcher, unwanted: Arc::default(), processor, is_alone: false }
    }

    /// Runs `work` when it may. Also returns whether another slot ran anything meanwhile.
    fn take_turn<T>(&mut self, work: impl FnOnce(&mut dyn Launcher, Cancelled) -> Result<T>) -> Result<(T, bool)> {
        let Self { shared, unwanted, launcher, .. } = self;
        let cancelled = || unwanted.load(Ordering::Relaxed) || signals::check().is_err();
        let _turn = (!self.is_alone).then(|| shared.machine.read().unwrap_or_else(PoisonError::into_inner));
        if cancelled() {
            return Err(Error::Cancelled);
        }
        let finished_before = shared.finished.load(Ordering::Relaxed);
        shared.started.fetch_add(1, Ordering::Relaxed);
        let outcome = work(launcher.as_mut(), &cancelled);
        let was_crowded = shared.started.load(Ordering::Relaxed) > finished_before + 1;
        shared.finished.fetch_add(1, Ordering::Relaxed);
        Ok((outcome?, was_crowded))
    }

    /// Does long work that runs no program, on a thread of its own, so that a signal can end the wait for it. Nothing if
    /// the deadline passes first. Work that is given up runs on to its end, unheard.
    pub fn compute<T: Send + 'static>(
        &self,
        deadline: Option<Instant>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Option<T>> {
        const POLL: Duration = Duration::from_millis(20);
        // As much as the main thread has.
        const STACK: usize = 8 << 20;
        let (done, waiting) = mpsc::channel();
        std::thread::Builder::new().stack_size(STACK).spawn(move || done.send(work())).cannot("start a thread")?;
        while deadline.is_none_or(|deadline| Instant::now() < deadline) {
            match waiting.recv_timeout(POLL) {
                Ok(result) => return Ok(Some(result)),
                Err(mpsc::RecvTimeoutError::Disconnected) => bail!(System, "a thread of judge ended early"),
                Err(mpsc::RecvTimeoutError::Timeout) if self.unwanted.load(Ordering::Relaxed) => {
                    return Err(Error::Cancelled);
                }
                Err(mpsc::RecvTimeoutError::Timeout) => signals::check()?,
            }
        }
        Ok(None)
    }

    /// Runs `work` while no other slot runs anything.
    pub(super) fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let shared = self.shared.clone();
        let _machine = shared.machine.write().unwrap_or_else(PoisonError::into_inner);
        self.is_alone = true;
        let outcome = work(self);
        self.is_alone = false;
        outcome
    }

    pub(super) fn run(&mut self, owner: Owner, job: &Job) -> Result<Run> {
        let (run, was_crowded) = self.take_turn(|launcher, cancelled| launcher.run(owner, job, cancelled))?;
        log("run", job, &run);
        Ok(Run { was_crowded, ..run })
    }

    pub(super) fn fork(&mut self, job: &Job) -> Result<Fork> {
        let (fork, _) = self.take_turn(|launcher, cancelled| launcher.fork(job, cancelled))?;
        if let Fork::Ran(run) = &fork {
            log("fork", job, run);
        }
        Ok(fork)
    }

    /// Runs a compiler, in a worker of its own.
    pub fn compile(&mut self, job: &Job) -> Result<Run> {
        let (run, _) = self.take_turn(|launcher, cancelled| launcher.compile(job, cancelled))?;
        log("compile", job, &run);
        Ok(run)
    }

    /// Runs a solution and an interactor, each reading what the other writes.
    pub fn converse(&mut self, solution: &Job, interactor: &Job, ends: EndsDialogue) -> Result<Dialogue> {
        let (mut dialogue, was_crowded) =
            self.take_turn(|launcher, cancelled| launcher.converse([solution, interactor], ends, cancelled))?;
        log("run", solution, &dialogue.solution);
        log("interact", interactor, &dialogue.interactor);
        dialogue.solution.was_crowded = was_crowded;
        Ok(dialogue)
    }
}
