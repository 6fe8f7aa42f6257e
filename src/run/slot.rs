//! One job's share of the machine: the workers that it runs programs through.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use super::client::Worker;
use super::engine::LONGEST_ARGUMENTS;
use super::wire::Purpose;
use super::{Bounds, Dialogue, Job, Run, Sandbox, Start, dialogue, signals};
use crate::base::error::{Error, Result};
use crate::base::units::Size;

/// The scratch space that every program has, besides room for the files that it is given or asked for.
const SCRATCH: Size = Size::mib(64);
/// A solution, a reference and a generator.
const SERVERS: usize = 3;

/// Solutions and the problem's own programs never share a worker, and so never a scratch folder.
#[derive(Clone, Copy)]
pub enum Owner {
    Solution,
    Jury,
}

/// What the slots of a pool have in common.
pub(super) struct Shared {
    pub sandbox: Sandbox,
    /// Held for reading by every run, and for writing by a run that must be alone.
    pub floor: RwLock<()>,
    pub started: AtomicU64,
    pub finished: AtomicU64,
}

/// What is fixed when a fork server starts. The two sizes are resource limits, which it passes on to its forks.
#[derive(PartialEq)]
struct Serves {
    program: u64,
    arguments: usize,
    memory: Size,
    output: Size,
}

pub struct Slot {
    shared: Arc<Shared>,
    seats: [Option<Worker>; 2],
    /// Fork servers. The last was used last.
    servers: Vec<(Serves, Worker)>,
    pub(super) unwanted: Arc<AtomicBool>,
    /// Where its thread and its workers stay, if anywhere.
    pub(super) processor: Option<usize>,
    alone: bool,
    crowded: bool,
}

fn scratch_for(job: &Job) -> Size {
    let given: u64 = job.give.iter().map(|(_, data)| data.len() + 4096).sum();
    let room = if given > 0 { given.next_power_of_two().max(SCRATCH.0) } else { 0 };
    Size(SCRATCH.0 + room + if job.take.is_empty() { 0 } else { job.bounds.output.0 })
}

fn worker_for<'a>(seat: &'a mut Option<Worker>, sandbox: &Sandbox, job: &Job) -> Result<&'a mut Worker> {
    let size = scratch_for(job);
    let worker =
        seat.take().filter(|worker| worker.fits(size)).map_or_else(|| sandbox.worker(Purpose::Programs, size), Ok)?;
    Ok(seat.insert(worker))
}

impl Slot {
    pub(super) fn new(shared: Arc<Shared>, processor: Option<usize>) -> Self {
        Self {
            shared,
            seats: [None, None],
            servers: Vec::new(),
            unwanted: Arc::default(),
            processor,
            alone: false,
            crowded: false,
        }
    }

    /// Runs `work` when it may, and notes whether another slot ran anything meanwhile.
    fn take_turn<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &Sandbox, super::client::Cancelled) -> Result<T>,
    ) -> Result<T> {
        let (shared, unwanted) = (self.shared.clone(), self.unwanted.clone());
        let cancelled = || unwanted.load(Ordering::Relaxed) || signals::check().is_err();
        let _turn = (!self.alone).then(|| shared.floor.read().unwrap_or_else(PoisonError::into_inner));
        if cancelled() {
            return Err(Error::Cancelled);
        }
        let finished_before = shared.finished.load(Ordering::Relaxed);
        shared.started.fetch_add(1, Ordering::Relaxed);
        let outcome = work(self, &shared.sandbox, &cancelled);
        self.crowded = shared.started.load(Ordering::Relaxed) > finished_before + 1;
        shared.finished.fetch_add(1, Ordering::Relaxed);
        outcome
    }

    /// Whether the last run shared the machine with another slot's.
    pub fn was_crowded(&self) -> bool {
        self.crowded
    }

    /// Runs `work` while no other slot runs anything.
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let shared = self.shared.clone();
        let _floor = shared.floor.write().unwrap_or_else(PoisonError::into_inner);
        self.alone = true;
        let outcome = work(self);
        self.alone = false;
        outcome
    }

    pub fn run(&mut self, seat: Owner, job: &Job) -> Result<Run> {
        self.take_turn(|slot, sandbox, cancelled| {
            if job.start == Start::Forked && job.program.may_fork() {
                match slot.fork(sandbox, job, cancelled)? {
                    Ok(run) => return Ok(run),
                    Err(reason) => job.program.stop_forking(&reason),
                }
            }
            worker_for(&mut slot.seats[seat as usize], sandbox, job)?.run(job, cancelled)
        })
    }

    fn fork(
        &mut self,
        sandbox: &Sandbox,
        job: &Job,
        cancelled: super::client::Cancelled,
    ) -> Result<std::result::Result<Run, String>> {
        let words = match &job.program.server {
            Some(words) if sandbox.can_serve() => words,
            Some(_) => return Ok(Err("fork servers need Linux".into())),
            None => return Ok(Err("only C, C++, Rust and Python 3 sources have a fork server".into())),
        };
        if job.arguments.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST_ARGUMENTS {
            return Ok(Err("its arguments are too long for a fork server".into()));
        }
        let Bounds { memory, output, .. } = job.bounds;
        let key = Serves { program: job.program.id, arguments: job.arguments.len(), memory, output };
        let mut seat =
            self.servers.iter().position(|(known, _)| *known == key).map(|place| self.servers.remove(place).1);
        let outcome = worker_for(&mut seat, sandbox, job)?.fork(job, words, cancelled)?;
        if self.servers.len() == SERVERS {
            self.servers.remove(0);
        }
        self.servers.extend(seat.filter(|_| outcome.is_ok()).map(|worker| (key, worker)));
        Ok(outcome)
    }

    /// Runs a compiler, in a worker of its own.
    pub fn compile(&mut self, job: &Job) -> Result<Run> {
        self.take_turn(|_, sandbox, cancelled| sandbox.worker(Purpose::Compilers, SCRATCH)?.run(job, cancelled))
    }

    /// Runs a solution and an interactor, each reading what the other writes. `rejects` says, of an interactor
    /// that ended first, whether the solution need not go on.
    pub fn converse(
        &mut self,
        solution: &Job,
        interactor: &Job,
        rejects: &(dyn Fn(&Run) -> bool + Sync),
    ) -> Result<Dialogue> {
        self.take_turn(|slot, sandbox, cancelled| {
            let [first, second] = &mut slot.seats;
            let workers = [worker_for(first, sandbox, solution)?, worker_for(second, sandbox, interactor)?];
            dialogue::hold(workers, [solution, interactor], rejects, cancelled)
        })
    }
}
