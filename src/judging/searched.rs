//! The records of a search. They are JSON too, so fields are only ever added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::is_default;

/// What is known of whether an input is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Legality {
    /// By a validator, or by a spec with nothing guessed.
    Validated,
    /// It is as the user's generator or enumerator made it.
    Generated,
    /// It is one of the problem's cases.
    Stored,
    /// It keeps to the statement, all of which was read.
    Stated,
    /// It keeps to a guess, and nothing speaks against it.
    Likely,
    Doubtful,
}

/// What the sanitizers found on an input that the ordinary build got through.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SanitizerReport {
    /// With the source line.
    pub finding: String,
    pub input: String,
    /// Why the input may be illegal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

/// How an input was made smaller.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shrinking {
    pub from_bytes: u64,
    pub to_bytes: u64,
    /// Whether a validator passed the result.
    pub validated: bool,
    /// Whether it ran out of candidates, and not of time.
    pub finished: bool,
}

/// What `exhaust` and `stress` add to a result.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// What one input is called.
    pub noun: String,
    pub seconds: f64,
    pub seed: Option<u64>,
    /// How many inputs were of each kind that the enumerator counts.
    pub kinds: BTreeMap<String, u64>,
    /// The largest size that a generator was asked for, of the inputs that were judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_size: Option<u64>,
    /// The size at which the reference became too slow, which ended the rise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_slow_at: Option<u64>,
    /// Likewise, the size at which it crashed or ran out of memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_fails_at: Option<u64>,
    /// Likewise, the size at which the spec could draw no input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cannot_draw_at: Option<u64>,
    /// How many stored cases the solution passed first, and the one that it failed if that is what is reported.
    #[serde(skip_serializing_if = "is_default")]
    pub cases_passed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_case: Option<String>,
    /// Whether an enumeration is of every legal input.
    #[serde(skip_serializing_if = "is_default")]
    pub complete: bool,
    /// How many of a spec's inputs were refused, and how many of those by an assertion of the reference.
    #[serde(skip_serializing_if = "is_default")]
    pub refused: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub refused_by_reference: u64,
    /// A shard gives the positions of its refused inputs, in place of their number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused_at: Vec<u64>,
    /// Whether a spec has more inputs at a larger size.
    #[serde(skip_serializing_if = "is_default")]
    pub has_larger_sizes: bool,
    /// How far an enumeration goes, if it is not of every legal input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered: Option<String>,
    /// Of the first failure that is listed, or else of all the inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legality: Option<Legality>,
    /// Why that failure is doubtful.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    /// Why its output may be another right answer, and what to do then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_hint: Option<String>,
    /// The spec that the inputs come from, if it is a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
    /// How many inputs came again, and were not judged again.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: u64,
    /// How many were not judged since they may be illegal or have no sure answer, and the reason for one of them.
    #[serde(skip_serializing_if = "is_default")]
    pub set_aside: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_aside_because: Option<String>,
    /// How many ran under the sanitizers as well, and what those found.
    #[serde(skip_serializing_if = "is_default")]
    pub sanitized: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sanitizer: Option<SanitizerReport>,
    /// How many tests the inputs held, where each is a file of several.
    #[serde(skip_serializing_if = "is_default")]
    pub tests: u64,
    /// For `check`, in words: what was tried without a finding, and what could not be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tried: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<String>,
    pub shrinking: Option<Shrinking>,
    pub saved: Vec<String>,
    pub reproduce: Option<String>,
}
