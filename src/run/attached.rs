//! One run that is attached to the harness's own standard streams, for a person to watch or to talk to.
//!
//! A terminal is handed to the program for its output, so that it buffers by lines as it would from a shell. All else
//! goes through pipes: a confined program could not open the user's file again as `/dev/stdout`, and one that read
//! the terminal itself would go on reading it while the harness was suspended.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::dialogue::loop_until_ready;
use super::launcher::scratch_for;
use super::links::Audience;
use super::wire::Purpose;
use super::{Job, Run, Sandbox, signals};
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result};
use crate::base::units::Size;

/// A pipe that is silent for this long, or holds more than this, is passed on as it comes.
const LONGEST_SILENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
const MOST_READ_AHEAD: Size = Size::mib(64);
/// How many times the wall limit a program gets when it may be waiting for the other end of a pipe.
const PIPE_PATIENCE: u32 = 10;
const NO_WALL_LIMIT: Duration = Duration::from_secs(1 << 32);

/// What a program gets as its standard input.
pub enum Feed {
    Whole(Blob),
    /// These bytes, and then the rest of the harness's own standard input as it comes.
    Live(Vec<u8>),
}

impl Feed {
    /// The harness's own standard input. If all of it is there at once, the program gets a file, as on a judge.
    pub fn standard_input() -> Result<Self> {
        let mut start = Vec::new();
        let mut input = File::from(io::stdin().as_fd().try_clone_to_owned().cannot("read standard input")?);
        let mut block = vec![0; 1 << 16];
        while !input.is_terminal()
            && (start.len() as u64) < MOST_READ_AHEAD.0
            && matches!(poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&LONGEST_SILENCE)), Ok(1..))
        {
            match input.read(&mut block).cannot("read standard input")? {
                0 => return Ok(Self::Whole(start.into())),
                count => start.extend(&block[..count]),
            }
        }
        Ok(Self::Live(start))
    }
}

/// What came of an attached run.
pub struct Attached {
    pub run: Run,
    /// The size of its output, unless that went to a terminal.
    pub written: Size,
    /// Whether the harness's standard error is known to be in the middle of a line.
    pub left_line_open: bool,
}

/// What the threads that pass a program's output on have seen.
#[derive(Default)]
struct Relay {
    written: AtomicU64,
    is_line_open: AtomicBool,
    /// Why it could not be passed on.
    fault: OnceLock<Error>,
    is_over: AtomicBool,
}

impl Relay {
    fn blocks(&self, mut from: PipeReader) -> impl Iterator<Item = Vec<u8>> {
        let mut block = vec![0; 1 << 16];
        std::iter::from_fn(move || {
            loop_until_ready(PollFd::new(&from, PollFlags::IN), &self.is_over).then_some(())?;
            from.read(&mut block).ok().filter(|&count| count > 0).map(|count| block[..count].to_vec())
        })
    }

    fn pass_on(&self, blocks: impl Iterator<Item = Vec<u8>>, mut to: File, is_beside_errors: bool) {
        for block in blocks {
            let written = match to.write_all(&block) {
                Err(closed) if closed.kind() == io::ErrorKind::BrokenPipe => Err(Error::OutputClosed),
                written => written.cannot("pass on the program's output"),
            };
            if let Err(fault) = written {
                self.fault.get_or_init(|| fault);
                return;
            }
            if is_beside_errors {
                self.is_line_open.store(!block.ends_with(b"\n"), Ordering::Relaxed);
            }
        }
    }
}

fn is_same_file(one: BorrowedFd, other: BorrowedFd) -> bool {
    let identity = |stream| rustix::fs::fstat(stream).ok().map(|file| (file.st_dev, file.st_ino));
    identity(one) == identity(other)
}

/// The thread is left behind if the program ends first, since a read cannot be interrupted.
fn live_input(start: Vec<u8>) -> io::Result<OwnedFd> {
    let (reader, mut writer) = io::pipe()?;
    let mut input = io::Cursor::new(start).chain(File::from(io::stdin().as_fd().try_clone_to_owned()?));
    std::thread::spawn(move || {
        let mut block = vec![0; 1 << 16];
        while let Ok(count @ 1..) = input.read(&mut block)
            && writer.write_all(&block[..count]).is_ok()
        {}
    });
    Ok(reader.into())
}

/// What a program writes to in place of one of the harness's streams, and the pipe to relay from, if there is one.
fn outlet(own: &File) -> io::Result<(OwnedFd, Option<PipeReader>)> {
    if own.is_terminal() {
        return Ok((own.try_clone()?.into(), None));
    }
    let (reader, writer) = io::pipe()?;
    Ok((writer.into(), Some(reader)))
}

impl Sandbox {
    /// The terminals that an attached program is handed, which it must be allowed to open again.
    pub fn terminals() -> Vec<PathBuf> {
        let streams = [("/dev/stdout", io::stdout().is_terminal()), ("/dev/stderr", io::stderr().is_terminal())];
        streams
            .iter()
            .filter(|(_, is_terminal)| *is_terminal)
            .filter_map(|(path, _)| std::fs::canonicalize(path).ok())
            .collect()
    }

    /// Runs a job on `feed` in place of its own input.
    pub fn run_attached(&self, job: &Job, feed: Feed) -> Result<Attached> {
        const CONNECT: &str = "connect a program to the standard streams";
        let mut worker = self.worker(Purpose::Programs, scratch_for(job))?;
        let mut job = *job;
        let input = match feed {
            Feed::Whole(data) => worker.stream(&data)?.into(),
            Feed::Live(start) => {
                let is_typed = io::stdin().is_terminal();
                job.bounds.wall = if is_typed { NO_WALL_LIMIT } else { job.bounds.wall * PIPE_PATIENCE };
                live_input(start).cannot(CONNECT)?
            }
        };
        let own_output = File::from(io::stdout().as_fd().try_clone_to_owned().cannot(CONNECT)?);
        let own_errors = File::from(io::stderr().as_fd().try_clone_to_owned().cannot(CONNECT)?);
        // One pipe for both keeps their lines in order.
        let are_joined = is_same_file(own_output.as_fd(), own_errors.as_fd());
        let (output, printed) = outlet(&own_output).cannot(CONNECT)?;
        let (errors, complaints) =
            if are_joined { output.try_clone().map(|twin| (twin, None)) } else { outlet(&own_errors) }
                .cannot(CONNECT)?;

        let (relay, most) = (&Relay::default(), job.bounds.output.0);
        let run = std::thread::scope(|scope| {
            if let Some(printed) = printed {
                // The queue lets the program finish while a pager at the other end waits for a key.
                let (queue, queued) = mpsc::channel();
                scope.spawn(move || relay.pass_on(queued.into_iter(), own_output, are_joined));
                scope.spawn(move || {
                    for block in relay.blocks(printed) {
                        if relay.written.fetch_add(block.len() as u64, Ordering::Relaxed) <= most {
                            let _ = queue.send(block);
                        }
                    }
                });
            }
            if let Some(complaints) = complaints {
                scope.spawn(move || relay.pass_on(relay.blocks(complaints), own_errors, true));
            }
            let must_stop = || {
                let is_flood = relay.written.load(Ordering::Relaxed) > most;
                is_flood || relay.fault.get().is_some() || signals::check().is_err()
            };
            let run = worker.run_between(&job, [input, output, errors], Audience::User, &must_stop);
            relay.is_over.store(true, Ordering::Relaxed);
            run
        })?;
        signals::check()?;
        relay.fault.get().cloned().map_or(Ok(()), Err)?;
        let written = Size(relay.written.load(Ordering::Relaxed));
        Ok(Attached { run, written, left_line_open: relay.is_line_open.load(Ordering::Relaxed) })
    }
}
