//! The processes below this one, as `/proc` shows them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::base::units::Size;
use crate::run::engine::{Pid, Sample};

/// The fields of `/proc/PID/stat` that matter here. Times are in clock ticks.
struct Stat {
    state: char,
    parent: Pid,
    own_time: u64,
    children_time: u64,
    threads: usize,
    mapped: u64,
    resident_pages: u64,
}

fn stat(pid: Pid) -> Option<Stat> {
    parse_stat(&fs::read(format!("/proc/{pid}/stat")).ok()?)
}

fn parse_stat(line: &[u8]) -> Option<Stat> {
    // The program chooses the name in brackets, so fields are counted from the last bracket.
    let after_name = std::str::from_utf8(&line[memchr::memrchr(b')', line)? + 1..]).ok()?;
    let fields: Vec<&str> = after_name.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Stat {
        state: fields.first()?.chars().next()?,
        parent: field(4)? as Pid,
        own_time: field(14)? + field(15)?,
        children_time: field(16)? + field(17)?,
        threads: field(20)? as usize,
        mapped: field(23)?,
        resident_pages: field(24)?,
    })
}

pub fn is_alive(pid: Pid) -> bool {
    stat(pid).is_some_and(|stat| stat.state != 'Z')
}

pub fn numbers(text: &[u8]) -> impl Iterator<Item = Pid> {
    std::str::from_utf8(text).unwrap_or("").split_whitespace().filter_map(|word| word.parse().ok())
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

/// Every process below this one, parents first.
pub fn descendants() -> Vec<Pid> {
    // Some kernels are built without the lists of children; then every process has to be asked for its parent.
    let parents: Option<Vec<(Pid, Pid)>> = (!Path::new("/proc/thread-self/children").exists())
        .then(|| numbered_entries("/proc").filter_map(|pid| Some((pid, stat(pid)?.parent))).collect());
    let mut found = vec![std::process::id() as Pid];
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        next += 1;
        match &parents {
            Some(parents) => {
                found.extend(parents.iter().filter(|&&(_, parent)| parent == pid).map(|&(child, _)| child))
            }
            None => threads(pid).for_each(|thread| {
                found.extend(numbers(&fs::read(format!("/proc/{pid}/task/{thread}/children")).unwrap_or_default()));
            }),
        }
    }
    found.split_off(1)
}

/// A process's share of the pages that it holds.
fn proportional_memory(pid: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kib: u64 =
        rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kib << 10)
}

/// The CPU time of a process's own threads, more finely than `stat` has it, and its peak memory.
pub fn usage(pid: Pid) -> Option<(Duration, Size)> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: each call writes only through its pointer, which is to a local of the right type.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &raw mut clock) == 0 && libc::clock_gettime(clock, &raw mut time) == 0
    };
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()?;
    is_read.then(|| (Duration::new(time.tv_sec as u64, time.tv_nsec as u32), Size::kib(kib)))
}

/// Samples one run.
pub struct Tree {
    /// The CPU time last seen of each process. It counts even if nobody waits for the process.
    seen: HashMap<Pid, u64>,
    peak: u64,
}

impl Tree {
    pub fn new() -> Self {
        Self { seen: HashMap::new(), peak: 0 }
    }

    pub fn forget(&mut self) {
        self.seen.clear();
        self.peak = 0;
    }

    pub fn sample(&mut self, server: Option<Pid>) -> Sample {
        let living = descendants().into_iter().filter(|&pid| Some(pid) != server);
        let processes: Vec<(Pid, Stat)> = living.filter_map(|pid| Some((pid, stat(pid)?))).collect();
        for (pid, stat) in &processes {
            let seen = self.seen.entry(*pid).or_default();
            *seen = stat.own_time.max(*seen);
        }
        let waited_for = processes.iter().map(|(_, stat)| stat.own_time + stat.children_time).sum();
        let ticks = self.seen.values().sum::<u64>().max(waited_for);
        self.peak = self.peak.max(self.memory(&processes));
        Sample {
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            memory: Size(self.peak),
            tasks: processes.iter().map(|(_, stat)| stat.threads).sum(),
            runnable: processes.iter().any(|(pid, process)| {
                process.state == 'R'
                    || (process.threads > 1 && threads(*pid).filter_map(stat).any(|thread| thread.state == 'R'))
            }),
        }
    }

    /// Resident memory, with each page counted once.
    fn memory(&self, processes: &[(Pid, Stat)]) -> u64 {
        // Between vfork and exec a child is in its sleeping parent's memory.
        let borrows = |child: &Stat| {
            processes.iter().any(|(pid, parent)| {
                *pid == child.parent && parent.mapped == child.mapped && (parent.state == 'D' || parent.threads > 1)
            })
        };
        let resident = |(pid, process): &(Pid, Stat)| {
            // Once the main thread has left, only the other threads show the memory.
            let pages = match process.state {
                'Z' => threads(*pid).filter_map(stat).map(|thread| thread.resident_pages).max().unwrap_or(0),
                _ => process.resident_pages,
            };
            pages * rustix::param::page_size() as u64
        };
        let owners: Vec<_> = processes.iter().filter(|(_, process)| !borrows(process)).collect();
        let total = owners.iter().copied().map(resident).sum();
        if owners.len() < 2 || total <= self.peak {
            return total;
        }
        // Reading shares takes a while, during which a process may end and leave its share to the others.
        let shares = owners.iter().map(|(pid, _)| (*pid, proportional_memory(*pid))).collect::<Vec<_>>();
        let unchanged = |(pid, before): &&(Pid, Stat)| stat(*pid).is_some_and(|now| now.mapped >= before.mapped);
        let largest = owners.iter().copied().map(resident).max().unwrap_or(0);
        match owners.iter().all(unchanged) {
            true => shares.iter().filter_map(|(_, share)| *share).sum::<u64>().max(largest),
            false => largest,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(64))]

        #[test]
        fn a_process_cannot_forge_its_figures_with_its_name(name in "[ )(R0-9]{0,15}") {
            let line = format!("7 ({name}) S 1 7 7 0 -1 0 0 0 0 0 30 4 5 6 20 0 3 0 9 4096 55 0");
            let stat = parse_stat(line.as_bytes()).unwrap();
            prop_assert_eq!((stat.parent, stat.own_time, stat.children_time, stat.threads, stat.resident_pages), (1, 34, 11, 3, 55));
        }
    }
}
