//! Why work could not be judged. A solution's faults are verdicts, and never travel as an [`Error`].

use std::io;
use std::path::Path;

use super::files::shown;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// What happened, to which file, and what to do next.
    #[error("{0}")]
    Message(String),
    /// A language or its toolchain is missing. `verify` skips such a solution.
    #[error("{0}")]
    NotInstalled(String),
    /// A signal arrived, or the result is no longer wanted.
    #[error("cancelled")]
    Cancelled,
    /// The reader of standard output went away.
    #[error("standard output was closed")]
    OutputClosed,
}

impl Error {
    /// Puts `context` before the message.
    pub fn within(self, context: impl std::fmt::Display) -> Self {
        match self {
            Self::Message(message) => Self::Message(format!("{context}: {message}")),
            Self::NotInstalled(message) => Self::NotInstalled(format!("{context}: {message}")),
            other => other,
        }
    }
}

/// Makes an [`Error::Message`] from format arguments.
macro_rules! error {
    ($($words:tt)*) => { $crate::base::error::Error::Message(format!($($words)*)) };
}

/// Returns an [`Error::Message`] from format arguments.
macro_rules! bail {
    ($($words:tt)*) => { return Err($crate::base::error::error!($($words)*)) };
}

pub(crate) use {bail, error};

/// Turns a system error into a message that says what was being done.
pub trait Context<T> {
    /// "cannot `action`: cause"
    fn cannot(self, action: &str) -> Result<T>;
    /// "cannot `verb` `path`: cause"
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for std::result::Result<T, E> {
    fn cannot(self, action: &str) -> Result<T> {
        self.map_err(|cause| error!("cannot {action}: {}", describe(&cause.into())))
    }

    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| error!("cannot {verb} {}: {}", shown(path), describe(&cause.into())))
    }
}

/// A system error in words, with its usual fix.
pub fn describe(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
        io::ErrorKind::PermissionDenied => "permission denied; check its owner and mode".into(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "no space left on the disk; free some, or run `judge clean`".into()
        }
        _ => cause.to_string(),
    }
}
