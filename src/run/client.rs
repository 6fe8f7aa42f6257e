//! One worker, from the harness's side.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::job::Measured;
use super::launcher::Fork;
use super::links::Audience;
use super::scratch::Scratch;
use super::wire::{self, Invocation, Level, Purpose, Reply, Request, Setup};
use super::{Ending, Job, Protections, Run, Server, Stop, WORKER_ARGUMENT, engine, traces};
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result, bail, error};
use crate::base::notice::Notice;
use crate::base::units::Size;

/// How often a thread that waits for a worker asks whether the result is still wanted.
const CANCEL_CHECK_PERIOD: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
/// How long past a run's own deadline a worker may stay silent.
const SILENCE: Duration = Duration::from_secs(60);

/// Says whether the result of a run is no longer wanted.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// The worker's process. Closing the socket tells it to end.
struct Process {
    child: Child,
    socket: UnixStream,
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.child.wait();
    }
}

pub struct Worker {
    process: Process,
    scratch: Scratch,
    setup: Setup,
    pub protections: Protections,
    /// The program that it holds, and the variables that a job added.
    loaded: Option<(u64, Vec<(String, String)>)>,
    /// The standard input and output of the forks, while a fork server runs.
    served: Option<[File; 2]>,
    /// The scratch folder could not be emptied, so the worker must not be used again.
    spoilt: bool,
}

impl Worker {
    pub fn start(purpose: Purpose, level: Level, mount_point: Option<&Path>, scratch_size: Size) -> Result<Self> {
        let owned = match mount_point {
            Some(_) => None,
            None => Some(TempDir::with_prefix("judge-").at("make a scratch folder in", &std::env::temp_dir())?),
        };
        let scratch = mount_point.or(owned.as_ref().map(TempDir::path)).unwrap_or(Path::new(""));
        let scratch = scratch.canonicalize().at("use", scratch)?.into();
        let setup = Setup { purpose, level, scratch, scratch_size, processors: engine::processors().into() };
        Self::connect(setup, owned).cannot("start a worker process")
    }

    fn connect(setup: Setup, owned: Option<TempDir>) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let child = Command::new(engine::own_executable()?)
            .arg0("judge")
            .arg(WORKER_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let process = Process { child, socket };
        wire::send(&process.socket, &setup, &[])?;
        let (reply, mut descriptors) = wire::receive(&process.socket)?;
        match (reply, descriptors.pop().map(File::from)) {
            (Reply::Ready(protections), Some(folder)) => {
                let path = engine::scratch_path(&setup, &folder);
                let scratch = Scratch::new(folder, path, owned)?;
                Ok(Self { process, scratch, setup, protections, loaded: None, served: None, spoilt: false })
            }
            (Reply::Failed(cause), _) => Err(io::Error::other(cause)),
            _ => Err(io::Error::other("it gave no scratch folder")),
        }
    }

    /// Whether this worker will do for a job that needs so much scratch space.
    pub fn fits(&self, scratch_size: Size) -> bool {
        !self.spoilt && self.setup.scratch_size >= scratch_size
    }

    /// Nothing that ran under a dead worker can be trusted, and its programs must not outlive it.
    fn lost(&mut self) -> Error {
        self.spoilt = true;
        let _ = self.process.child.kill();
        engine::kill_descendants();
        error!(
            System,
            "a worker process died, so nothing is known about the run; was it killed, or is the machine out of memory?"
        )
    }

    fn send(&mut self, request: &Request, descriptors: &[BorrowedFd]) -> Result<()> {
        wire::send(&self.process.socket, request, descriptors).map_err(|_| self.lost())
    }

    fn reply(&mut self, deadline: Duration, cancelled: Cancelled) -> Result<Reply> {
        let (mut waited, mut told) = (Duration::ZERO, false);
        loop {
            let asked = Instant::now();
            if let Ok(1..) = poll(&mut [PollFd::new(&self.process.socket, PollFlags::IN)], Some(&CANCEL_CHECK_PERIOD)) {
                return wire::receive(&self.process.socket).map(|(reply, _)| reply).map_err(|_| self.lost());
            }
            if !told && cancelled() {
                told = true;
                self.send(&Request::Cancel, &[])?;
            }
            // Time during which the harness itself was stopped does not count.
            waited += asked.elapsed().min(Duration::from_secs(1));
            if waited > deadline + SILENCE {
                return Err(self.lost());
            }
        }
    }

    fn load(&mut self, job: &Job, words: &[OsString]) -> Result<()> {
        let (program, wanted) = (job.program, Some((job.program.id, job.env.to_vec())));
        if self.loaded == wanted {
            return Ok(());
        }
        self.loaded = wanted;
        let scratch = &self.setup.scratch;
        let defaults = ["HOME", "TMPDIR"].into_iter().filter(|name| program.env.iter().all(|(set, _)| set != name));
        let env = program.env.iter().cloned().chain(defaults.map(|name| (name.into(), scratch.clone())));
        let env = env.chain(job.env.iter().map(|(name, value)| (name.into(), value.into())));
        let paths = |paths: Vec<PathBuf>| paths.into_iter().map(Into::into).collect();
        let is_held_to_paths = self.protections.can_hold_to_paths(&program.access);
        if self.protections.landlock.is_some() && !is_held_to_paths {
            Notice::LandlockTooOld { program: program.name.clone() }.say();
        }
        let invocation = Invocation {
            words: words.to_vec(),
            env: env.map(|(name, value)| [name, value].join("=".as_ref())).collect(),
            folder: program.folder.clone().map_or_else(|| scratch.clone(), Into::into),
            stack: program.stack,
            is_held_to_paths,
            read: if is_held_to_paths { paths(program.access.readable()) } else { Vec::new() },
            list: paths(program.access.list.clone()),
            write: paths(program.access.write.clone()),
        };
        self.send(&Request::Load(invocation), &[])
    }

    pub fn stream(&self, data: &Blob) -> Result<File> {
        let mut file = engine::stream(self.setup.level).cannot("make a file for a program's input or output")?;
        if !data.is_empty() {
            data.write_to(&mut file).and_then(|()| file.rewind()).cannot("hand a program its input")?;
        }
        Ok(file)
    }

    /// Takes the job's files from the scratch folder, and empties it.
    fn finish(&mut self, job: &Job, measured: Measured, output: Blob) -> Result<Run> {
        let run = Run::new(measured, output);
        if self.setup.purpose == Purpose::Compilers {
            return Ok(run);
        }
        let traces = job.is_traced.then(|| self.scratch.traces(job.give));
        let files = self.scratch.take(job).cannot("read what a program wrote");
        self.spoilt |= self.scratch.empty().is_err();
        Ok(Run { files: files?, traces, ..run })
    }

    /// Starts the job's program afresh with these standard streams, which are dropped once it has them. Standard error
    /// may be left out. The run's `output` is empty.
    pub fn run_between<const N: usize>(
        &mut self,
        job: &Job,
        streams: [impl AsFd; N],
        audience: Audience,
        cancelled: Cancelled,
    ) -> Result<Run> {
        self.load(job, &job.program.words)?;
        self.scratch.give(job.give, job.is_traced).cannot("write to the scratch folder")?;
        self.scratch.link(job, audience).cannot("write to the scratch folder")?;
        self.send(
            &Request::Run { arguments: job.arguments.to_vec(), bounds: job.bounds },
            &streams.each_ref().map(AsFd::as_fd),
        )?;
        drop(streams);
        match self.reply(job.bounds.deadline(), cancelled)? {
            Reply::Ran(measured) => self.finish(job, measured, Blob::default()),
            Reply::Failed(cause) => {
                self.spoilt = true;
                bail!(
                    System,
                    "cannot start {}: {cause}; `judge doctor` lists the toolchains, and --no-sandbox lifts confinement",
                    job.program.name
                )
            }
            _ => Err(self.lost()),
        }
    }

    pub fn run(&mut self, job: &Job, cancelled: Cancelled) -> Result<Run> {
        let (input, output) = (self.stream(job.input)?, self.stream(&Blob::default())?);
        if job.is_traced {
            traces::mark_unread(&input).cannot("hand a program its input")?;
        }
        let mut run = self.run_between(job, [input.as_fd(), output.as_fd()], Audience::Jury, cancelled)?;
        if let Some(traces) = &mut run.traces {
            traces.read_input |= traces::was_read(&input);
            traces.input_taken = (&input).stream_position().cannot("see how far a program read")?;
        }
        if run.ending == Ending::Stopped(Stop::Cancelled) {
            return Err(Error::Cancelled);
        }
        if self.setup.level == Level::Posix && rustix::fs::fstatvfs(&output).is_ok_and(|disk| disk.f_bavail == 0) {
            bail!(
                System,
                "no space left on the disk that holds {}; free some, or set TMPDIR",
                std::env::temp_dir().display()
            );
        }
        let output = Blob::from_file(output).cannot("read a program's output")?;
        // A lower limit than the problem's, set by the user's shell, is not the program's fault.
        let inherited = || rustix::process::getrlimit(rustix::process::Resource::Fsize).maximum;
        if !output.is_empty() && inherited().is_some_and(|most| most <= job.bounds.output.0 && output.len() >= most) {
            bail!(System, "a program's output reached this shell's file size limit; raise it with `ulimit -f`");
        }
        Ok(Run { output: job.program.output_among(output, &run.files), ..run })
    }

    /// Runs the job in a fork of the server, or inside it if it is a warm one.
    pub fn fork(&mut self, job: &Job, server: &Server, cancelled: Cancelled) -> Result<Fork> {
        let [input, output] = match self.served.take() {
            Some(streams) => streams,
            None => {
                self.load(job, &server.words)?;
                let streams = [self.stream(&Blob::default())?, self.stream(&Blob::default())?];
                let request = Request::Serve { kind: server.kind, arguments: job.arguments.len(), bounds: job.bounds };
                self.send(&request, &streams.each_ref().map(AsFd::as_fd))?;
                match self.reply(SILENCE, cancelled)? {
                    Reply::Serving => streams,
                    _ if cancelled() => return Err(Error::Cancelled),
                    Reply::Failed(cause) => return Ok(Fork::Impossible(cause)),
                    _ => return Err(self.lost()),
                }
            }
        };
        refill(&input, job.input).cannot("hand a program its input")?;
        self.scratch.give(job.give, job.is_traced).cannot("write to the scratch folder")?;
        self.send(&Request::Fork { arguments: job.arguments.to_vec(), bounds: job.bounds }, &[])?;
        let reply = self.reply(job.bounds.deadline(), cancelled)?;
        let (goes_on, was_killed) = (matches!(reply, Reply::Ran(_)), matches!(reply, Reply::RanLast(_)));
        let measured = match reply {
            Reply::Ran(measured) | Reply::RanLast(measured) | Reply::RanAndRetired(measured) => measured,
            Reply::Failed(cause) => return Ok(Fork::Impossible(cause)),
            _ => return Err(self.lost()),
        };
        let printed = drain(&output).cannot("read a program's output")?;
        self.served = goes_on.then_some([input, output]);
        let run = self.finish(job, measured, printed)?;
        match run.ending {
            Ending::Stopped(Stop::Cancelled) => Err(Error::Cancelled),
            Ending::Exited(_) | Ending::Signalled(_) if was_killed => {
                Ok(Fork::Impossible("it leaves processes behind".into()))
            }
            _ => Ok(Fork::Ran(run)),
        }
    }
}

/// Makes `data` the whole of a file that forks share. They share its cursor too.
fn refill(mut file: &File, data: &Blob) -> io::Result<()> {
    // A fork may have set O_APPEND, which would send the write to the end.
    rustix::fs::fcntl_setfl(file, rustix::fs::OFlags::empty())?;
    file.rewind()?;
    data.write_to(&mut file)?;
    if file.metadata()?.len() != data.len() {
        file.set_len(data.len())?;
    }
    file.rewind()
}

/// Moves everything out of a file that forks share.
fn drain(mut file: &File) -> io::Result<Blob> {
    let mut spool = crate::base::blob::Spool::default();
    file.rewind()?;
    io::copy(&mut file, &mut spool)?;
    file.set_len(0)?;
    file.rewind()?;
    spool.finish()
}
