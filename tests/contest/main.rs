//! The tool to have open during a contest: running, debugging, and building as the real judge does.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod cargo;
mod debugging;
mod flags;
mod hints;
mod kit;
mod languages;
mod running;
mod showing;
mod sites;
mod toolchains;
mod waiting;
