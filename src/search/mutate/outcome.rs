//! What `mutate` found. This is also its JSON report.

use serde::Serialize;

use crate::judging::Status;
use crate::problem::{Trial, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    DoesNotBuild,
    /// It builds to the same program as the original or as an earlier variant.
    SameProgram,
    Caught,
    /// It passes the cases, and another input exposes it.
    Missed,
    /// It is right on an enumeration of every legal input.
    Equivalent,
    NoDifferenceFound,
    /// The budget ran out before it was built, or before its search ended.
    Untried,
}

/// A variant, or a solution that the problem declares wrong.
#[derive(Clone, Serialize)]
pub struct Mutant {
    /// `a.cpp:12`, or the solution's name.
    pub name: String,
    pub kind: &'static str,
    pub before: String,
    pub after: String,
    pub fate: Fate,
    pub verdict: Option<Verdict>,
    /// The case that catches it: one of the problem's, or a new one.
    pub case: Option<String>,
    /// The input that exposes a missed one.
    pub input: Option<String>,
    pub message: String,
}

impl Mutant {
    pub(super) fn untried(name: String, kind: &'static str) -> Self {
        let (before, after, message) = Default::default();
        Self { name, kind, before, after, fate: Fate::Untried, verdict: None, case: None, input: None, message }
    }
}

#[derive(Serialize)]
pub struct Mutation {
    pub format: u32,
    /// Whether the cases miss nothing.
    pub ok: bool,
    /// Why that cannot be told, if it cannot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsure: Vec<String>,
    pub problem: String,
    pub solution: String,
    pub cases: usize,
    /// None without a generator.
    pub seed: Option<u64>,
    /// What the searches tried, in words.
    pub searched: String,
    pub variants: Vec<Mutant>,
    /// The solutions in wrong-verdict folders that pass every case.
    pub solutions: Vec<Mutant>,
    /// How many new cases catch everything that was missed.
    pub cover: usize,
    /// Their files, if they were saved.
    pub written: Vec<String>,
    /// Those cases themselves.
    #[serde(skip)]
    pub new_cases: Vec<Trial>,
}

impl Mutation {
    pub fn status(&self) -> Status {
        Status::of(false, !self.ok && self.unsure.is_empty(), !self.unsure.is_empty())
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.variants.iter().filter(|variant| variant.fate == fate).count()
    }
}
