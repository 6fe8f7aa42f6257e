//! `judge export`, and the problem that `judge new --setter` starts from.

mod files;
mod judges;
mod juries;
mod kit;
mod outside;
mod packages;
mod refusals;
mod scoring;
mod standalone;
mod starter;
#[path = "../support/mod.rs"]
mod support;
