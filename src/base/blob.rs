//! Test data of any size: small data in memory, large data behind an open file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use super::error::{Context, Result};

/// Data up to this size is kept in memory.
pub const SMALL: u64 = 64 << 10;

/// Immutable bytes that are cheap to clone and can be read by many threads at once.
#[derive(Clone, Debug)]
pub enum Blob {
    Memory(Arc<Vec<u8>>),
    File { file: Arc<File>, len: u64 },
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(Arc::new(bytes))
    }
}

impl From<String> for Blob {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl Blob {
    pub fn open(path: &Path) -> Result<Self> {
        File::open(path).and_then(Self::from_file).at("read", path)
    }

    /// The whole of a regular file, wherever its cursor is.
    pub fn from_file(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        if len > SMALL {
            return Ok(Self::File { file: Arc::new(file), len });
        }
        let mut bytes = vec![0; len as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(bytes.into())
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn reader(&self) -> Box<dyn BufRead + Send> {
        self.reader_from(0)
    }

    pub fn reader_from(&self, offset: u64) -> Box<dyn BufRead + Send> {
        let capacity = self.len().saturating_sub(offset).clamp(1, SMALL) as usize;
        Box::new(BufReader::with_capacity(capacity, Cursor { blob: self.clone(), offset }))
    }

    /// Up to `len` bytes from `offset`.
    pub fn slice(&self, offset: u64, len: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(len.min(self.len().saturating_sub(offset)) as usize);
        Cursor { blob: self.clone(), offset }.take(len).read_to_end(&mut bytes).cannot("read test data")?;
        Ok(bytes)
    }

    /// All of it in memory: for data whose size the caller has bounded.
    pub fn bytes(&self) -> Result<Arc<Vec<u8>>> {
        match self {
            Self::Memory(bytes) => Ok(bytes.clone()),
            Self::File { len, .. } => self.slice(0, *len).map(Arc::new),
        }
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => out.write_all(bytes),
            Self::File { .. } => io::copy(&mut self.reader(), out).map(drop),
        }
    }

    pub fn hash(&self) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        self.write_to(&mut hasher).cannot("read test data")?;
        Ok(hasher.finalize())
    }
}

struct Cursor {
    blob: Blob,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.blob.len().saturating_sub(self.offset).min(buffer.len() as u64) as usize;
        match &self.blob {
            _ if wanted == 0 => {}
            Blob::Memory(bytes) => buffer[..wanted].copy_from_slice(&bytes[self.offset as usize..][..wanted]),
            Blob::File { file, .. } => file.read_exact_at(&mut buffer[..wanted], self.offset)?,
        }
        self.offset += wanted as u64;
        Ok(wanted)
    }
}

/// Collects a stream into a [`Blob`], moving to a nameless file once it is large.
#[derive(Default)]
pub struct Spool {
    pending: Vec<u8>,
    file: Option<File>,
}

impl Spool {
    pub fn finish(mut self) -> io::Result<Blob> {
        match self.file.take() {
            None => Ok(self.pending.into()),
            Some(mut file) => file.write_all(&self.pending).and_then(|()| Blob::from_file(file)),
        }
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() as u64 > SMALL {
            let mut file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
            file.write_all(&self.pending)?;
            self.pending.clear();
            self.file = Some(file);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
