//! Keeping many variants of a solution honest: `verify`, baselines, the result cache, `--watch`, reports and shards.

#[path = "../support/mod.rs"]
mod support;

mod baseline;
mod browser;
mod cache;
mod hashes;
mod html;
mod junit;
mod matrix;
mod shards;
mod subtasks;
mod sums;
mod verify;
mod watch;
