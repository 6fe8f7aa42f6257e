//! From a statement to a finding: reading it, `judge check`, and the tests inside a file.

#[path = "../support/mod.rs"]
mod support;

mod answers;
mod clipboard;
mod finding;
mod first_run;
mod kit;
mod statements;
mod submitting;
mod tests_in_files;
