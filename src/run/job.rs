//! What to run, and what came of it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Access, Traces};
use crate::base::blob::Blob;
use crate::base::text;
use crate::base::units::Size;

/// A command line that is ready to run.
#[derive(Debug)]
pub struct Program {
    pub(super) id: u64,
    /// What to call it in a message.
    pub name: String,
    /// The first word is an absolute path.
    pub words: Vec<OsString>,
    pub server: Option<Server>,
    pub env: Vec<(OsString, OsString)>,
    pub access: Access,
    /// Where it runs, if not in the scratch folder.
    pub folder: Option<PathBuf>,
    /// Its stack, if that is smaller than its memory.
    pub stack: Option<Size>,
    /// Names in its scratch folder that lead to its own standard streams.
    pub links: Vec<(String, Stream)>,
    /// More such names, which only seem to stand for a stream. One may be a log.
    pub guessed_links: Vec<(String, Stream)>,
}

/// A way to run a program on many inputs with one start.
#[derive(Debug)]
pub struct Server {
    /// The command line that starts it.
    pub(super) words: Vec<OsString>,
    pub(super) kind: ServerKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerKind {
    /// It stops short of the program's own code, and forks for each input.
    Forking,
    /// It runs each input inside itself. Such a run is handled as a fork is, and trusted less.
    Warm,
}

impl Server {
    pub fn forking(words: Vec<OsString>) -> Self {
        Self { words, kind: ServerKind::Forking }
    }

    pub fn warm(words: Vec<OsString>) -> Self {
        Self { words, kind: ServerKind::Warm }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Errors,
}

impl Stream {
    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Input => "/dev/stdin",
            Self::Output => "/dev/stdout",
            Self::Errors => "/dev/stderr",
        }
    }
}

impl Program {
    pub fn new(name: &str, words: Vec<OsString>, access: Access) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.into(),
            words,
            server: None,
            env: Vec::new(),
            access,
            folder: None,
            stack: None,
            links: Vec::new(),
            guessed_links: Vec::new(),
        }
    }

    pub(super) fn is_served_warm(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.kind == ServerKind::Warm)
    }
}

/// Where a run is stopped. Whether it was too slow or too large is for the caller to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// A program that is idle is stopped here. One that is only short of a processor gets [`Bounds::deadline`].
    pub wall: Duration,
    pub memory: Size,
    pub output: Size,
}

impl Bounds {
    /// The wall time that no run outlasts.
    pub fn deadline(&self) -> Duration {
        self.wall * 10
    }
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Program,
    pub arguments: &'a [String],
    /// Variables besides the program's own.
    pub env: &'a [(String, String)],
    pub input: &'a Blob,
    pub bounds: Bounds,
    /// Files to put in the scratch folder first. A name that ends in `/` makes a folder.
    pub give: &'a [(String, Blob)],
    /// A file to take from the scratch folder afterwards. A name that ends in `/` takes all in that folder.
    pub take: Option<&'a str>,
    /// Whether to find out what a fresh start does with its files.
    pub is_traced: bool,
}

impl<'a> Job<'a> {
    pub fn new(program: &'a Program, input: &'a Blob, bounds: Bounds) -> Self {
        Self { program, arguments: &[], env: &[], input, bounds, give: &[], take: None, is_traced: false }
    }
}

impl std::fmt::Display for Job<'_> {
    /// Its command line, and the size of its input.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let words = self.program.words.iter().map(|word| word.to_string_lossy());
        let line = text::shell_line(words.chain(self.arguments.iter().map(Into::into)));
        write!(out, "{} < {}", text::escape_line(line), Size(self.input.len()))
    }
}

/// Why the worker killed a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Tasks,
    Cancelled,
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Stop),
}

/// What a worker measured, over the whole process tree.
#[derive(Debug, Serialize, Deserialize)]
pub struct Measured {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    /// The start and the end of it.
    pub stderr: Vec<u8>,
}

#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    pub output: Blob,
    pub stderr: Vec<u8>,
    /// Those of [`Job::take`] that were there.
    pub files: Vec<(String, Blob)>,
    /// For a job that [asked](Job::is_traced).
    pub traces: Option<Traces>,
    /// Whether another slot ran anything at the same time.
    pub was_crowded: bool,
}

impl Run {
    pub fn new(measured: Measured, output: Blob) -> Self {
        let Measured { ending, cpu, wall, memory, stderr } = measured;
        Self { ending, cpu, wall, memory, output, stderr, files: Vec::new(), traces: None, was_crowded: false }
    }

    pub fn file(&self, name: &str) -> Option<&Blob> {
        self.files.iter().find(|(taken, _)| taken == name).map(|(_, data)| data)
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

impl std::fmt::Display for Ending {
    /// Completes "the program …".
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with code {code}"),
            Self::Signalled(signal) => write!(out, "was killed by {}", super::signals::explain(signal)),
            Self::Stopped(Stop::Cpu | Stop::Wall) => write!(out, "ran out of time"),
            Self::Stopped(Stop::Memory) => write!(out, "ran out of memory"),
            Self::Stopped(Stop::Tasks) => write!(out, "started more than {} processes and threads", super::TASK_CAP),
            Self::Stopped(Stop::Cancelled) => write!(out, "was stopped"),
        }
    }
}
