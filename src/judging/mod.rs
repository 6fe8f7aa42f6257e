//! Solutions against a stream of cases. This is the one place that decides a verdict.
//!
//! An `attempt` runs a solution, and either `decide` finds that the run failed or the problem's jury judges its output.
//! A [`Judge`] repeats attempts where its runner asks for that. The typed [`Outcome`] then becomes a `record`, which a
//! [`Tally`] adds up.

mod advice;
mod attempt;
mod baseline;
mod basis;
mod checks;
mod conclude;
mod data;
mod decide;
mod derive;
mod diagnose;
mod dialects;
mod ending;
mod failed_test;
mod hint;
mod judge;
mod memo;
mod merge;
mod outcome;
mod profiler;
mod record;
mod score;
mod searched;
mod shard;
mod subtasks;
mod suite;
mod tally;
#[cfg(test)]
mod tests;
mod unlike_site;
mod variant;
mod worst;

pub use advice::{CLEARLY_SLOW, advise};
pub use baseline::{Change, Changes, SolutionChanges, compare_with_baseline};
pub use basis::Basis;
pub use checks::{Checks, TWIN_MARKER};
pub use data::{check_data, illegal_stored_input, warn_of_illegal_inputs};
pub use decide::{Failure, failure as failure_of_run};
pub use derive::derive_time_limit;
pub use diagnose::diagnose;
pub use ending::{Question, Reply, Status};
pub use hint::Hint;
pub use judge::{Judge, Mode};

pub use memo::{Digest, digests};
pub use merge::merge;
pub use outcome::Outcome;
pub use profiler::Profiler;
pub use record::*;
pub use score::Score;
pub use searched::{Legality, SanitizerReport, Search, Shrinking};
pub use shard::Shard;
pub use subtasks::{Subtask, Subtasks, with_required};
pub use suite::{Contender, Suite, build_all};
pub use tally::{StopRule, Tally};
pub use variant::build_variant;
pub use worst::{Fit, Growth, Peak, Point, Steering, Worst};
