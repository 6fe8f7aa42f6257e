//! From a source to a program that can be run.
//!
//! What differs between languages is data, in `languages.toml`, and so is what differs between judges, in
//! `sites.toml`. A [`Dialect`] derives the row that a source is built by. A build is cached under the hash of its
//! toolchain, its source, every file that the compiler read and every place where it looked for one.

mod abilities;
mod builder;
mod built;
mod cargo;
mod compile;
mod config;
mod counter;
mod data_files;
mod dependencies;
mod dialect;
mod entry;
mod executable;
mod formats;
mod graders;
mod java;
mod language;
mod launch;
mod messages;
mod modules;
mod precompiled;
mod reach;
mod ready_made;
mod reuse;
mod site;
mod source;
mod stage;
mod support;
mod table;
mod toolchain;
mod warm;

pub use builder::{Builder, CompileError, Flavour, Policy};
pub use built::Built;
pub use config::Config;
pub use counter::{COUNTS_FILE, Counts, Edge};
pub use dialect::{Dialect, check_definition, check_standard};
pub use entry::language_and_main;
pub use graders::Graders;
pub use language::Language;
pub use modules::{library_modules, local_modules, own_module_folders};
pub use precompiled::PRECOMPILE_ARGUMENT;
pub use site::Sites;
pub use source::{Origin, Setting, Source, substitute};
pub use table::Languages;
