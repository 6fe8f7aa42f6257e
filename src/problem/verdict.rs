//! What a run can come to.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    #[serde(alias = "RTE")]
    Re,
    Ce,
    /// The fault is the problem's or the harness's, never the solution's.
    Je,
}

pub type Verdicts = BTreeSet<Verdict>;

impl Verdict {
    /// The ways in which a solution can fail a case.
    pub const FAILURES: [Self; 5] = [Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "run-time error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{self:?}").to_uppercase())
    }
}
