//! Keeping a job on one processor.
//!
//! A short case is a chain of hand-overs: thread, worker, program and back. On one processor each is a plain
//! switch; across two, each wakes an idle core. Programs themselves always get every processor back.

use std::sync::LazyLock;

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// The processors that the harness may use, read before any of its threads is tied to one.
pub fn processors() -> &'static [usize] {
    static ALLOWED: LazyLock<Vec<usize>> = LazyLock::new(|| {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU).filter(|&processor| allowed.is_set(processor)).collect()
    });
    &ALLOWED
}

pub fn set_of(processors: &[usize]) -> CpuSet {
    let mut set = CpuSet::new();
    processors.iter().for_each(|&processor| set.set(processor));
    set
}

/// Ties this thread to some processors. If the system refuses, work is only slower.
pub fn stay_on(processors: &[usize]) {
    let _ = sched_setaffinity(None, &set_of(processors));
}

/// Ties a process to wherever this thread is tied.
pub fn bring_along(pid: i32) {
    let _ = sched_getaffinity(None).and_then(|own| sched_setaffinity(Pid::from_raw(pid), &own));
}
