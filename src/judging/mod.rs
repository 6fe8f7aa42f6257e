//! Solutions against a stream of cases. This is the one place that decides a verdict.

mod advice;
mod attempt;
mod audit;
mod baseline;
mod conclude;
mod decide;
mod derive;
mod diagnose;
mod judge;
mod memo;
mod merge;
mod outcome;
mod score;
mod shard;
mod suite;
mod tally;

pub use advice::{CLEARLY_SLOW, advise};
pub use audit::{audit, digests, disputed};
pub use baseline::{Change, Changes, compare_with_baseline};
pub use derive::derive_time_limit;
pub use diagnose::diagnose;
pub use judge::{Judge, prepare_jury};
pub use merge::merge;
pub use outcome::*;
pub use score::Score;
pub use shard::Shard;
pub use suite::{Contender, Suite, build_all};
pub use tally::{StopRule, Tally};
