//! `judge audit`, through the real binary: a sound problem, and one planted flaw of each kind.

#[path = "../support/mod.rs"]
mod support;

mod checkers;
mod corpus;
mod kit;
mod reporting;
mod saving;
mod solutions;
mod subtasks;
mod validators;
