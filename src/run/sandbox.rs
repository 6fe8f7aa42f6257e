//! How much confinement this machine grants, found out by the first worker and kept for the rest.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::client::Worker;
use super::wire::{Level, Purpose};
use super::{Access, engine};
use crate::base::error::{Result, bail};
use crate::base::lock;
use crate::base::notice::Notice;
use crate::base::units::Size;

/// The most processes and threads that a program may have at once.
pub const TASK_CAP: usize = 256;

/// The layers that are in force.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Protections {
    pub namespaces: bool,
    pub read_only: bool,
    /// The kernel's Landlock version.
    pub landlock: Option<u32>,
    pub seccomp: bool,
}

impl Protections {
    /// Whether a program can signal only what it started.
    pub fn contains_signals(&self) -> bool {
        self.namespaces || self.landlock >= Some(6)
    }

    /// Whether Landlock can confine a program that needs this access. Its first version, that of Linux 5.13 to 5.18,
    /// forbids every move from one folder to another.
    pub(super) fn can_hold_to_paths(&self, access: &Access) -> bool {
        self.landlock >= Some(if access.moves_files { 2 } else { 1 })
    }

    /// Each layer, whether it is in force, and what is lost without it.
    pub fn layers(&self) -> [(&'static str, bool, &'static str); 3] {
        let files =
            if self.read_only { "solutions can read your files" } else { "solutions can read and write your files" };
        let calls = if self.namespaces { "system calls are not filtered" } else { "solutions can use the network" };
        [
            ("namespaces", self.namespaces, "scratch space has no quota"),
            ("Landlock", self.landlock.is_some(), files),
            ("seccomp", self.seccomp, calls),
        ]
    }
}

pub struct Sandbox {
    level: Mutex<Level>,
    /// A folder that no program needs, for each worker to cover with its own scratch folder.
    mount_point: Option<PathBuf>,
    confine: bool,
}

impl Sandbox {
    /// `cache` holds the programs, so it must stay in sight.
    pub fn new(confine: bool, cache: &Path) -> Result<Self> {
        engine::adopt_orphans();
        let here = std::env::current_dir().unwrap_or_default();
        // First choice is where POSIX semaphores live, which Python's multiprocessing needs.
        let candidates =
            ["/dev/shm", "/var/tmp", "/mnt"].into_iter().filter_map(|path| Path::new(path).canonicalize().ok());
        let mount_point = { candidates }.find(|path| !cache.starts_with(path) && !here.starts_with(path));
        let level = match (std::env::var("JUDGE_ENGINE").unwrap_or_default().as_str(), engine::BEST_LEVEL) {
            ("posix", _) | ("", Level::Posix) => Level::Posix,
            ("", _) if !confine => Level::Unconfined,
            ("", _) if mount_point.is_none() => Level::Filters,
            ("", best) => best,
            (other, _) => bail!("JUDGE_ENGINE is `{other}`; set it to `posix`, or unset it"),
        };
        Ok(Self { level: Mutex::new(level), mount_point, confine })
    }

    /// Whether programs are kept from the user's files and environment, as far as the system allows.
    pub fn confines(&self) -> bool {
        self.confine
    }

    pub(super) fn can_serve(&self) -> bool {
        *lock(&self.level) != Level::Posix
    }

    /// Starts a worker to see what it gets.
    pub fn probe(&self) -> Result<Protections> {
        Ok(self.start(Purpose::Programs, Size::mib(1))?.protections)
    }

    fn start(&self, purpose: Purpose, scratch_size: Size) -> Result<Worker> {
        let level = *lock(&self.level);
        if let (Level::Namespaces, Some(mount_point)) = (level, &self.mount_point) {
            // Some systems grant the namespaces and then refuse their use, which spoils that process.
            match Worker::start(purpose, level, Some(mount_point), scratch_size) {
                Ok(worker) => return Ok(worker),
                Err(_) => super::signals::check()?,
            }
            if purpose == Purpose::Programs {
                *lock(&self.level) = Level::Filters;
            }
            return Worker::start(purpose, Level::Filters, None, scratch_size);
        }
        Worker::start(purpose, level, None, scratch_size)
    }

    pub(super) fn worker(&self, purpose: Purpose, scratch_size: Size) -> Result<Worker> {
        let worker = self.start(purpose, scratch_size)?;
        let missing = worker.protections.layers().into_iter().filter(|(_, active, _)| !active);
        let missing: Vec<_> = missing.map(|(layer, _, loss)| format!("no {layer} ({loss})")).collect();
        if self.confine && purpose == Purpose::Programs && !missing.is_empty() {
            Notice::PartialConfinement { missing: missing.join(", ") }.say();
        }
        Ok(worker)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_that_moves_files_escapes_the_first_landlock() {
        let holds = |landlock, moves_files| {
            let mut access = Access::default();
            access.moves_files = moves_files;
            Protections { landlock, ..Protections::default() }.can_hold_to_paths(&access)
        };
        assert_eq!([None, Some(1), Some(2)].map(|version| holds(version, false)), [false, true, true]);
        assert_eq!([None, Some(1), Some(2)].map(|version| holds(version, true)), [false, false, true]);
    }
}
