//! Problems in other tools' formats. Most programs here are shell scripts, which need no build.

#[path = "../support/mod.rs"]
mod support;

mod default_validator;
mod folders;
mod icpc;
mod interactive;
mod kit;
mod listen;
mod passes;
mod polygon;
mod refusals;
mod roles;
mod scoring;
mod submissions;
