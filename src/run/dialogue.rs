//! A solution and an interactor talking to each other.
//!
//! The harness relays every byte, to keep a transcript and to count the output. Neither side sees the end of
//! its input before the other's exit has been recorded, which makes "who ended first" reliable, and neither
//! is ever sent SIGPIPE.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::client::{Cancelled, Worker};
use super::links::Audience;
use super::{Ending, Job, Run, Stop};
use crate::base::error::{Context, Error, Result, error};
use crate::base::lock;
use crate::base::units::Size;

/// How long an interactor may go on after the solution was stopped.
const GRACE: Duration = Duration::from_secs(3);
/// An interactor that is still there this long after its output closed did not close it by exiting.
const EXIT_FOLLOWS: Duration = Duration::from_millis(500);
/// How many lines are kept of each end of the exchange, and how many bytes of a line.
const KEPT_LINES: usize = 12;
const KEPT_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Solution,
    Interactor,
}

/// The start and the end of an exchange.
#[derive(Default)]
pub struct Transcript {
    pub lines: VecDeque<(Party, Vec<u8>)>,
    /// How many lines are missing after the first [`Transcript::HEAD`].
    pub omitted: usize,
    /// Bytes written by each party.
    written: [u64; 2],
    last_reply: Option<Instant>,
}

impl Transcript {
    pub const HEAD: usize = KEPT_LINES;

    pub fn written_by(&self, party: Party) -> Size {
        Size(self.written[party as usize])
    }

    fn record(&mut self, party: Party, bytes: &[u8]) {
        self.written[party as usize] += bytes.len() as u64;
        if party == Party::Interactor {
            self.last_reply = Some(Instant::now());
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.lines.back().is_some_and(|(last, line)| *last == party && !line.ends_with(b"\n")) {
                self.lines.push_back((party, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(piece.iter().take(KEPT_BYTES.saturating_sub(line.len())));
                if piece.ends_with(b"\n") && !line.ends_with(b"\n") {
                    line.push(b'\n');
                }
            }
            if self.lines.len() > 2 * KEPT_LINES {
                self.lines.remove(KEPT_LINES);
                self.omitted += 1;
            }
        }
    }
}

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub first_to_end: Party,
    /// Whether the interactor wrote anything in the second half of the solution's run, or after it.
    pub interactor_was_answering: bool,
    pub transcript: Transcript,
}

struct State {
    transcript: Mutex<Transcript>,
    first_to_end: OnceLock<Party>,
    /// When to stop each party.
    stop_at: [OnceLock<Instant>; 2],
    over: AtomicBool,
}

impl State {
    fn stop(&self, party: Party, after: Duration) {
        self.stop_at[party as usize].get_or_init(|| Instant::now() + after);
    }

    /// Copies what `party` writes to the other's input. Once nobody reads there, it is dropped.
    fn relay(&self, party: Party, mut from: PipeReader, mut to: PipeWriter, most: Size) {
        // Waits in short steps, since a process that escaped an unconfined run could hold a pipe open for ever.
        let wait = |pipe: PollFd| loop_until_ready(pipe, &self.over);
        let mut buffer = [0; 1 << 16];
        while wait(PollFd::new(&from, PollFlags::IN))
            && let Ok(count @ 1..) = from.read(&mut buffer)
        {
            let mut transcript = lock(&self.transcript);
            transcript.record(party, &buffer[..count]);
            if party == Party::Solution && transcript.written_by(party) > most {
                self.stop(party, Duration::ZERO);
            }
            drop(transcript);
            let mut rest = &buffer[..count];
            while !rest.is_empty() {
                match to.write(rest) {
                    Ok(sent) => rest = &rest[sent..],
                    Err(full) if full.kind() == io::ErrorKind::WouldBlock && wait(PollFd::new(&to, PollFlags::OUT)) => {
                    }
                    Err(_) => break,
                }
            }
        }
        let closed = Instant::now();
        while self.first_to_end.get().is_none() && closed.elapsed() < EXIT_FOLLOWS {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

/// Returns `false` if the pipe is not ready and the work is `over`.
pub(super) fn loop_until_ready(pipe: PollFd, over: &AtomicBool) -> bool {
    let mut pipes = [pipe];
    loop {
        if let Ok(1..) = poll(&mut pipes, Some(&Timespec { tv_sec: 0, tv_nsec: 50_000_000 })) {
            return true;
        }
        if over.load(Ordering::Relaxed) {
            return false;
        }
    }
}

fn pipes() -> io::Result<[(PipeReader, PipeWriter); 2]> {
    let (input, output) = (io::pipe()?, io::pipe()?);
    rustix::io::ioctl_fionbio(&input.1, true)?;
    Ok([input, output])
}

pub(super) fn hold(
    [solution_worker, interactor_worker]: [&mut Worker; 2],
    jobs: [&Job; 2],
    rejects: &(dyn Fn(&Run) -> bool + Sync),
    cancelled: Cancelled,
) -> Result<Dialogue> {
    let state = State {
        transcript: Mutex::default(),
        first_to_end: OnceLock::new(),
        stop_at: Default::default(),
        over: AtomicBool::new(false),
    };
    let [(solution_in, to_solution), (from_solution, solution_out)] = pipes().cannot("make a pipe")?;
    let [(interactor_in, to_interactor), (from_interactor, interactor_out)] = pipes().cannot("make a pipe")?;
    let take_part = |party: Party, worker: &mut Worker, input: PipeReader, output: PipeWriter| {
        let due = || state.stop_at[party as usize].get().is_some_and(|&when| Instant::now() >= when);
        // These copies keep the pipes open until the party's end is on record. Only an interactor may close its
        // output sooner, to tell the solution that there is no more input.
        let held = (input.try_clone(), (party == Party::Solution).then(|| output.try_clone()));
        let streams: [OwnedFd; 2] = [input.into(), output.into()];
        let run = worker.run_between(jobs[party as usize], streams, Audience::Jury, &|| due() || cancelled());
        state.first_to_end.get_or_init(|| party);
        match (party, &run) {
            (Party::Solution, Err(_)) => state.stop(Party::Interactor, Duration::ZERO),
            (Party::Solution, Ok(run)) if matches!(run.ending, Ending::Stopped(_)) => {
                state.stop(Party::Interactor, GRACE)
            }
            (Party::Interactor, run) if run.as_ref().map_or(true, rejects) => {
                state.stop(Party::Solution, Duration::ZERO)
            }
            _ => {}
        }
        drop(held);
        run
    };
    let (most, started) = (jobs[0].bounds.output, Instant::now());
    let (solution, interactor) = std::thread::scope(|scope| {
        scope.spawn(|| state.relay(Party::Solution, from_solution, to_interactor, most));
        scope.spawn(|| state.relay(Party::Interactor, from_interactor, to_solution, most));
        let interactor = scope.spawn(|| take_part(Party::Interactor, interactor_worker, interactor_in, interactor_out));
        let solution = take_part(Party::Solution, solution_worker, solution_in, solution_out);
        let interactor = interactor.join().unwrap_or_else(|_| Err(error!(System, "the interactor's thread failed")));
        state.over.store(true, Ordering::Relaxed);
        (solution, interactor)
    });
    let (solution, interactor) = (solution?, interactor?);
    if cancelled() && [&solution, &interactor].iter().any(|run| run.ending == Ending::Stopped(Stop::Cancelled)) {
        return Err(Error::Cancelled);
    }
    let first_to_end = state.first_to_end.get().copied().unwrap_or(Party::Solution);
    let transcript = std::mem::take(&mut *lock(&state.transcript));
    let interactor_was_answering = transcript.last_reply.is_some_and(|when| when > started + solution.wall / 2);
    Ok(Dialogue { solution, interactor, first_to_end, interactor_was_answering, transcript })
}
