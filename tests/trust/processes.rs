//! Finding the processes that a test's own solution started.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};

/// A process name that no other test uses.
pub fn unique_name() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("t{}x{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed))
}

pub struct Process {
    pub id: i32,
    pub parent: i32,
}

/// The living processes of this name.
pub fn named(name: &str) -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (id, rest) = stat.split_once(&format!(" ({name}) "))?;
        let mut fields = rest.split(' ');
        fields.next().filter(|state| *state != "Z")?;
        Some(Process { id: id.parse().ok()?, parent: fields.next()?.parse().ok()? })
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}
