//! The seam between deciding to run a program and really running it.
//!
//! [`Workers`] is the real side. Unit tests put a script in its place, and so try the rules for confirming and judging
//! with no process at all.

use std::sync::Arc;

use super::client::{Cancelled, Worker};
use super::engine::LONGEST_ARGUMENTS;
use super::wire::Purpose;
use super::{Bounds, Dialogue, Job, Run, Sandbox, dialogue};
use crate::base::error::Result;
use crate::base::units::Size;

/// The scratch space that every program has, besides room for the files that it is given or asked for.
const SCRATCH: Size = Size::mib(64);
/// A solution, a few references, a generator, and two instrumented builds.
const SERVERS: usize = 8;
const NO_SERVER: &str =
    "only C, C++, Rust, Python 3, JavaScript and (with `javac`) Java and Kotlin sources have a server";

/// Whose program it is. Solutions and the problem's own programs never share a worker, and so never a scratch folder.
#[derive(Clone, Copy)]
pub enum Owner {
    Contestant,
    Problem,
}

/// What came of asking for a fork.
pub enum Fork {
    Ran(Run),
    /// Why this program cannot be run as a fork.
    Impossible(String),
}

/// Says, of an interactor that ended first, whether the solution need not go on.
pub type EndsDialogue<'a> = &'a (dyn Fn(&Run) -> bool + Sync);

pub trait Launcher: Send {
    fn run(&mut self, owner: Owner, job: &Job, cancelled: Cancelled) -> Result<Run>;
    /// Runs a fork of a copy of the program that stopped before its own code.
    fn fork(&mut self, job: &Job, cancelled: Cancelled) -> Result<Fork>;
    fn compile(&mut self, job: &Job, cancelled: Cancelled) -> Result<Run>;
    /// Runs a solution and an interactor, each reading what the other writes.
    fn converse(&mut self, jobs: [&Job; 2], ends: EndsDialogue, cancelled: Cancelled) -> Result<Dialogue>;
}

/// What is fixed when a fork server starts. The two sizes are resource limits, which it passes on to its forks.
#[derive(PartialEq)]
struct Serves {
    program: u64,
    arguments: usize,
    env: Vec<(String, String)>,
    memory: Size,
    output: Size,
}

/// The worker processes of one slot.
pub struct Workers {
    sandbox: Arc<Sandbox>,
    by_owner: [Option<Worker>; 2],
    /// Fork servers. The last was used last.
    servers: Vec<(Serves, Worker)>,
}

pub fn scratch_for(job: &Job) -> Size {
    let given: u64 = job.give.iter().map(|(_, data)| data.len() + 4096).sum();
    let room = if given > 0 { given.next_power_of_two().max(SCRATCH.0) } else { 0 };
    Size(SCRATCH.0 + room + if job.take.is_none() { 0 } else { job.bounds.output.0 })
}

/// The worker in `place`, started or replaced if the job needs that.
fn worker_for<'a>(place: &'a mut Option<Worker>, sandbox: &Sandbox, job: &Job) -> Result<&'a mut Worker> {
    let size = scratch_for(job);
    let worker = match place.take().filter(|worker| worker.fits(size)) {
        Some(worker) => worker,
        None => sandbox.worker(Purpose::Programs, size)?,
    };
    Ok(place.insert(worker))
}

impl Workers {
    pub fn new(sandbox: Arc<Sandbox>) -> Self {
        Self { sandbox, by_owner: [None, None], servers: Vec::new() }
    }
}

impl Launcher for Workers {
    fn run(&mut self, owner: Owner, job: &Job, cancelled: Cancelled) -> Result<Run> {
        worker_for(&mut self.by_owner[owner as usize], &self.sandbox, job)?.run(job, cancelled)
    }

    fn fork(&mut self, job: &Job, cancelled: Cancelled) -> Result<Fork> {
        let how = match &job.program.server {
            Some(how) if self.sandbox.can_serve() => how,
            Some(_) => return Ok(Fork::Impossible("servers need Linux".into())),
            None => return Ok(Fork::Impossible(NO_SERVER.into())),
        };
        // A warm server can take the standard streams from a program that has exited, but not the files that it opened.
        if job.program.is_served_warm() && job.take.is_some() {
            return Ok(Fork::Impossible("its output is a named file".into()));
        }
        if job.arguments.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST_ARGUMENTS {
            return Ok(Fork::Impossible("its arguments are too long for a fork server".into()));
        }
        let Bounds { memory, output, .. } = job.bounds;
        let key =
            Serves { program: job.program.id, arguments: job.arguments.len(), env: job.env.to_vec(), memory, output };
        let known = self.servers.iter().position(|(known, _)| *known == key);
        let mut server = known.map(|place| self.servers.remove(place).1);
        let fork = worker_for(&mut server, &self.sandbox, job)?.fork(job, how, cancelled)?;
        if self.servers.len() == SERVERS {
            self.servers.remove(0);
        }
        if let (Fork::Ran(_), Some(worker)) = (&fork, server) {
            self.servers.push((key, worker));
        }
        Ok(fork)
    }

    fn compile(&mut self, job: &Job, cancelled: Cancelled) -> Result<Run> {
        self.sandbox.worker(Purpose::Compilers, SCRATCH)?.run(job, cancelled)
    }

    fn converse(&mut self, jobs: [&Job; 2], ends: EndsDialogue, cancelled: Cancelled) -> Result<Dialogue> {
        let [first, second] = &mut self.by_owner;
        let workers = [worker_for(first, &self.sandbox, jobs[0])?, worker_for(second, &self.sandbox, jobs[1])?];
        dialogue::hold(workers, jobs, ends, cancelled)
    }
}
