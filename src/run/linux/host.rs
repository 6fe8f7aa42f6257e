//! What the harness's own process uses of Linux.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};

use super::tree;
use crate::run::posix::kill;
use crate::run::wire::Level;

pub const BEST_LEVEL: Level = Level::Namespaces;

/// A file in memory: a confined program can seek it, map it and open it again as `/dev/stdin`.
pub fn stream_file() -> io::Result<File> {
    memfd_create("judge", MemfdFlags::CLOEXEC).map(File::from).or_else(|_| tempfile::tempfile())
}

/// This very binary, even after an upgrade has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() { Ok(link) } else { std::env::current_exe() }
}

/// Makes this process the parent of any descendant whose own parent ends.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Kills what a dead worker left behind, and every other worker with it. Parents die first, so that no
/// worker lives to report the death of its program as a crash.
pub fn kill_descendants() {
    for _ in 0..200 {
        let mut living = tree::descendants();
        living.retain(|&pid| tree::is_alive(pid));
        if living.is_empty() {
            return;
        }
        living.into_iter().for_each(kill);
        std::thread::sleep(Duration::from_millis(5));
    }
}
