//! A pass needs evidence: ways in which a wrong solution could pass, or the wrong party be blamed.

#[path = "../support/mod.rs"]
mod support;

mod checkers;
mod files;
mod folders;
mod kit;
mod matrix;
mod references;
mod searches;
