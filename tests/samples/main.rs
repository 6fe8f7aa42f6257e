//! Searching with nothing but the samples, and what a search counts as evidence.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod evidence;
mod kit;
mod legality;
mod witnesses;
