//! Keeping the worker's own peak memory low, since it is the floor of every figure that it reports.
//!
//! Nearly all of it is code that was used once. Worse, a kernel that caches files in large pages maps megabytes
//! of this binary for one touch. A fault never maps past the end of its mapping, so the code is split into
//! small ones, and is dropped and the peak reset before a run that follows other work.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

use rustix::fs::{Mode, OFlags, openat};

const PIECE: usize = 64 << 10;

pub struct Footprint {
    /// Mappings of files that can be read again at any time: none is writable, or has ever been written to.
    clean: Vec<Range<usize>>,
    reset: Option<File>,
}

fn clean_mappings(smaps: &str) -> Vec<Range<usize>> {
    let (mut clean, mut current) = (Vec::new(), None);
    for line in smaps.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Anonymous:", kib, _] => clean.extend(current.take().filter(|_| kib == "0")),
            [span, "r--p" | "r-xp", _, _, inode, ..] if inode != "0" => {
                let address = |hex| usize::from_str_radix(hex, 16).ok();
                current = span.split_once('-').and_then(|(start, end)| Some(address(start)?..address(end)?));
            }
            _ => {}
        }
    }
    clean
}

impl Footprint {
    /// `proc` is a `/proc` that was opened while it could still be written.
    pub fn new(proc: Option<File>) -> Self {
        let clean = clean_mappings(&fs::read_to_string("/proc/self/smaps").unwrap_or_default());
        let piece = PIECE.max(rustix::param::page_size());
        for span in &clean {
            for start in span.clone().step_by(2 * piece) {
                // SAFETY: this advice only leaves pages out of core dumps. It serves to tell neighbours apart.
                unsafe { libc::madvise(start as *mut _, piece.min(span.end - start), libc::MADV_DONTDUMP) };
            }
        }
        let open = |proc| openat(proc, "self/clear_refs", OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty()).ok();
        Self { clean, reset: proc.and_then(open).map(File::from) }
    }

    /// If the kernel refuses either step, figures for tiny programs are a little high.
    pub fn shed(&mut self) {
        for span in &self.clean {
            // SAFETY: the pages equal the file's, so the next access reads the same bytes back in.
            unsafe { libc::madvise(span.start as *mut _, span.len(), libc::MADV_DONTNEED) };
        }
        if let Some(reset) = &mut self.reset {
            let _ = reset.write_all(b"5");
        }
    }
}
