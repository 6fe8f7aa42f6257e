//! From a source to a program that can be run.
//!
//! What differs between languages is data, in `languages.toml`. A build is cached under the hash of its
//! toolchain, its source and every file that the compiler read.

mod builder;
mod built;
mod compile;
mod config;
mod dependencies;
mod executable;
mod java;
mod language;
mod precompiled;
mod ready_made;
mod source;
mod stage;
mod toolchain;

pub use builder::{Builder, CompileError, Flavour, Policy};
pub use built::Built;
pub use config::Config;
pub use language::{Language, Languages};
pub use precompiled::PRECOMPILE_ARGUMENT;
pub use source::{Origin, Setting, Source, substitute};
