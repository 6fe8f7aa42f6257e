//! What every other layer shares. Nothing here knows about judging.

pub mod blob;
pub mod cache;
pub mod error;
pub mod files;
pub mod log;
pub mod notice;
pub mod settings;
pub mod syntax;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use judge_primitives::{random, text, units};

/// Locks a mutex. A poisoned one is taken as it is: the panic that poisoned it already ends the command.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
