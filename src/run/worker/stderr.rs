//! A program's standard error: drained as it is written, with its start and end kept.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

/// How much is kept of each end. A compiler's first error is at the start, and a traceback at the end.
const KEPT: usize = 16 << 10;

pub struct Stderr {
    reader: PipeReader,
    /// Held open so that the program's exit wakes the worker once, not twice.
    writer: PipeWriter,
    kept: Vec<u8>,
    dropped: usize,
}

impl Stderr {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self { reader, writer, kept: Vec::new(), dropped: 0 })
    }

    pub fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    pub fn writer(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    /// Reads once. Returns whether there was anything.
    pub fn drain(&mut self) -> bool {
        let mut buffer = [0; KEPT];
        let count = self.reader.read(&mut buffer).unwrap_or(0);
        self.kept.extend_from_slice(&buffer[..count]);
        if let excess @ 1.. = self.kept.len().saturating_sub(2 * KEPT) {
            self.kept.drain(KEPT..KEPT + excess);
            self.dropped += excess;
        }
        count > 0
    }

    /// Everything since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        // Bounded, for a writer that escaped the sweep: no pipe holds more than this.
        for _ in 0..(1 << 20) / KEPT {
            if !self.drain() {
                break;
            }
        }
        if let dropped @ 1.. = std::mem::take(&mut self.dropped) {
            self.kept.splice(KEPT..KEPT, format!("\n[{dropped} bytes left out]\n").into_bytes());
        }
        std::mem::take(&mut self.kept)
    }
}
