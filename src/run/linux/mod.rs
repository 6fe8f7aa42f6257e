//! The Linux engine. Each layer of confinement is tried on its own, and the worker reports those that took.

mod filter;
mod footprint;
pub mod host;
mod landlock;
mod namespaces;
pub mod processors;
mod spawn;
mod tree;

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use self::footprint::Footprint;
use self::spawn::Image;
use self::tree::Tree;
use super::engine::{Engine, Launch, Pid, Sample};
use super::posix::kill;
use super::wire::{Invocation, Level, Purpose, Setup};
use super::{Protections, TASK_CAP};
use crate::base::units::Size;

struct Linux {
    purpose: Purpose,
    level: Level,
    scratch: PathBuf,
    processors: Vec<usize>,
    protections: Protections,
    image: Option<Image>,
    tree: Tree,
    footprint: Footprint,
    /// Whether the last run was long enough to be sampled, which brings in more of the worker's code.
    has_grown: bool,
    /// The kernel's list of this worker's children, where it keeps one.
    children: Option<File>,
}

pub fn enter(setup: &Setup) -> io::Result<(Box<dyn Engine>, Protections)> {
    let (harness, proc) = (rustix::process::getppid(), File::open("/proc").ok());
    let mut protections = Protections::default();
    if setup.level == Level::Namespaces {
        protections.read_only = namespaces::enter(setup)?;
        protections.namespaces = true;
    }
    host::adopt_orphans();
    if setup.level != Level::Unconfined {
        rustix::thread::set_no_new_privs(true)?;
        protections.landlock = landlock::version();
        protections.seccomp = filter::install(setup.purpose, &protections, harness).is_ok();
    }
    let engine = Linux {
        purpose: setup.purpose,
        level: setup.level,
        scratch: setup.scratch.clone().into(),
        processors: setup.processors.clone(),
        protections,
        image: None,
        tree: Tree::new(),
        footprint: Footprint::new(proc),
        has_grown: false,
        children: File::open("/proc/thread-self/children").ok(),
    };
    Ok((Box::new(engine), protections))
}

/// The running kernel's major and minor version.
fn kernel() -> (u32, u32) {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let mut numbers = release.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

impl Engine for Linux {
    fn load(&mut self, invocation: Invocation) -> io::Result<()> {
        let mut image = Image::new(&invocation, processors::set_of(&self.processors))?;
        if invocation.is_held_to_paths {
            image.ruleset = landlock::ruleset(&invocation, &self.scratch).map_err(io::Error::other)?;
        }
        if self.purpose == Purpose::Programs {
            image.drop_capabilities = self.level != Level::Unconfined;
            // Before 5.14, or outside a user namespace, the count would include all the user's other processes.
            image.task_limit = (self.protections.namespaces && kernel() >= (5, 14)).then_some(TASK_CAP as u64);
        }
        self.image = Some(image);
        self.has_grown = true;
        Ok(())
    }

    fn spawn(&mut self, launch: &Launch) -> io::Result<Pid> {
        if std::mem::take(&mut self.has_grown) {
            self.footprint.shed();
        }
        self.image.as_mut().ok_or_else(|| io::Error::other("no program is loaded"))?.spawn(launch)
    }

    fn begin(&mut self) {
        self.tree.forget();
    }

    fn sample(&mut self, leader: Pid, is_server: bool) -> Sample {
        self.has_grown = true;
        self.tree.sample(is_server.then_some(leader))
    }

    fn usage(&mut self, process: Pid) -> Option<(Duration, Size)> {
        tree::usage(process)
    }

    fn keep_near(&mut self, server: Pid) {
        processors::bring_along(server);
    }

    fn adopts_orphans(&self) -> bool {
        true
    }

    fn has_strays(&mut self, server: Pid) -> bool {
        let mut listing = [0; 64];
        match self.children.as_ref().map(|children| children.read_at(&mut listing, 0)) {
            Some(Ok(len)) => tree::numbers(&listing[..len]).any(|child| child != server),
            _ => tree::descendants() != [server],
        }
    }

    fn kill_all(&mut self, leader: Pid) {
        if self.protections.namespaces {
            // The worker is the first process of a PID namespace, so "everyone" is just its descendants.
            return kill(-1);
        }
        kill(-leader);
        tree::descendants().into_iter().for_each(kill);
    }
}
