//! The two bundled problems, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod checker;
mod corpora;
mod solve;
mod sweeps;

/// A path in the repository, as one word of a command line.
fn in_repository(inner: &str) -> String {
    shlex::try_quote(&format!("{}/{inner}", env!("CARGO_MANIFEST_DIR"))).unwrap().into_owned()
}
