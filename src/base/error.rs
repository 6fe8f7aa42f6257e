//! Why work could not be judged. A solution's faults are verdicts, and never travel as an [`Error`].
//!
//! The variant says whose fault it is, so that a caller catches only the kind that it can deal with. Each message
//! says what happened, to which file, and what to do next.

use std::io;
use std::path::Path;

use super::files::shown;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The user's options or files ask for something that cannot be done.
    #[error("{0}")]
    BadInput(String),
    /// One of the problem's own programs does not compile, failed on an input, or cannot be trusted.
    #[error("{0}")]
    Role(String),
    /// The machine refused: a file cannot be read, the disk is full, a worker died.
    #[error("{0}")]
    System(String),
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
    /// The same kind of error in other words.
    pub fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::BadInput(message) => Self::BadInput(reword(message)),
            Self::Role(message) => Self::Role(reword(message)),

            Self::System(message) => Self::System(reword(message)),
            Self::NotInstalled(message) => Self::NotInstalled(reword(message)),
            Self::Cancelled | Self::OutputClosed => self,
        }
    }

    /// Puts `context` before the message, unless it stands there already.
    pub fn within(self, context: impl std::fmt::Display) -> Self {
        let start = format!("{context}: ");
        self.reworded(|message| if message.starts_with(&start) { message } else { start + &message })
    }
}

/// Makes an error from format arguments: `error!(System, "…")`, or with no variant an [`Error::BadInput`].
macro_rules! error {
    ($variant:ident, $($words:tt)*) => { $crate::base::error::Error::$variant(format!($($words)*)) };
    ($($words:tt)*) => { $crate::base::error::Error::BadInput(format!($($words)*)) };
}

/// Returns an [`error!`].
macro_rules! bail {
    ($($words:tt)*) => { return Err($crate::base::error::error!($($words)*)) };
}

pub(crate) use {bail, error};

/// Turns a system error into an [`Error::System`] that says what was being done.
pub trait Context<T> {
    /// "cannot `action`: cause"
    fn cannot(self, action: &str) -> Result<T>;
    /// "cannot `verb` `path`: cause"
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for std::result::Result<T, E> {
    fn cannot(self, action: &str) -> Result<T> {
        self.map_err(|cause| error!(System, "cannot {action}: {}", describe(&cause.into())))
    }

    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| error!(System, "cannot {verb} {}: {}", shown(path), describe(&cause.into())))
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
