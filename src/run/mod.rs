//! One process: its limits, its confinement and its measurement. All of the library's `unsafe` code is below this module.
//!
//! # Theory of operation
//!
//! The harness never starts a solution itself, because a child's peak memory has its parent's as a floor.
//! It starts small single-threaded *workers* (this same binary) and sends them requests and file descriptors
//! over a socket. A worker confines itself once, then for each request starts the program, watches the whole
//! process tree, kills what is left, and replies with measurements. It holds no test data and decides nothing.
//! When the socket closes, for whatever reason, it kills everything and leaves.
//!
//! A [`Pool`] has one [`Slot`] per job, and a slot owns the workers that its job needs. Each program has a
//! [`Runner`], which decides whether it is forked and when a result must be confirmed. Whatever only Linux
//! can do is in `linux`, behind [`engine::Engine`]; `posix` is the plain way to do the same.

mod access;
mod attached;
mod client;
mod debugger;
mod dialogue;
mod engine;
#[cfg(test)]
pub mod fake;
mod job;
mod launcher;
mod links;
#[cfg(target_os = "linux")]
mod linux;
mod pool;
mod posix;
mod runner;
mod sandbox;
mod scratch;
pub mod signals;
mod slot;
mod traces;
mod wire;
mod worker;

pub use access::{Access, Hidden};
pub use attached::{Attached, Feed};
pub use debugger::debug;
pub use dialogue::{Dialogue, Party, Transcript};
pub use engine::lower_stack_cap;
pub use job::{Bounds, Ending, Job, Program, Run, Server, Stop, Stream};
pub use launcher::Owner;
pub use pool::{Forks, Pool};
pub use runner::{Attempt, Runner, Standing, Start, StillCounts, Turn};
pub use sandbox::{Protections, Sandbox, TASK_CAP};
pub use slot::Slot;
pub use traces::Traces;
pub use worker::{WORKER_ARGUMENT, worker_main};
