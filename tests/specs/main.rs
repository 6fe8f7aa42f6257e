//! A spec as a problem's validator, generator, enumerator and shrinker.

#[path = "../support/mod.rs"]
mod support;

mod checking;
mod finding;
mod inferring;
mod kit;
mod making;
mod searching;
