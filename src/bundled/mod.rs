//! The problems that ship inside the binary. Nothing outside this module knows what they are.

mod flip;
mod one_stroke;
mod words;

use std::sync::Arc;

use include_dir::{Dir, include_dir};

use crate::problem::{Checker, Limits, Roles};

pub struct Bundled {
    pub name: &'static str,
    pub limits: Limits,
    pub roles: fn() -> Roles,
    /// Without one, outputs are compared with the answers.
    pub checker: Option<fn() -> Arc<dyn Checker>>,
}

pub const ALL: [Bundled; 2] = [flip::PROBLEM, one_stroke::PROBLEM];

/// The repository's `cases/` and `solutions/`, each with a folder per problem.
pub static FILES: [(&str, Dir); 2] = [
    ("cases", include_dir!("$CARGO_MANIFEST_DIR/cases")),
    ("solutions", include_dir!("$CARGO_MANIFEST_DIR/solutions")),
];

pub fn find(name: &str) -> Option<&'static Bundled> {
    ALL.iter().find(|bundled| bundled.name == name)
}

/// `poj1753, one-stroke`
pub fn names() -> String {
    ALL.map(|bundled| bundled.name).join(", ")
}
