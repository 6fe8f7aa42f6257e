//! What a solution that comes with a problem is supposed to get.

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use super::{Verdict, Verdicts, enclosing_groups};
use crate::base::error::{Result, error};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    /// A pattern for the groups and cases that it covers; all of them without one.
    pub cases: Option<String>,
    /// Every case gets one of these. Empty allows any.
    pub permitted: Verdicts,
    /// Some case gets one of these. Empty asks for none.
    pub required: Verdicts,
    /// Whether the cases that it covers are freed from the `permitted` of rules that cover all cases.
    pub refines: bool,
    /// Whether a required verdict on the first case that fails excuses those that follow.
    pub first_decides: bool,
    /// If time-outs stand in its way, it may be met under this many times the time limit.
    pub extra_time: Option<f64>,
    /// The lowest and highest score.
    pub score: Option<(f64, f64)>,
    /// All the points; under a pattern, all those of each case that it covers.
    pub full: bool,
    /// Some points, and not all; under a pattern, on one of the cases that it covers.
    pub partial: bool,
    /// Text that some case's message holds.
    pub message: Option<String>,
    /// Whether a time limit that has to be derived must leave room for these cases.
    pub sets_time_limit: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expectation {
    pub rules: Vec<Rule>,
}

impl Rule {
    pub fn accepted() -> Self {
        Self { permitted: [Verdict::Ac].into(), full: true, sets_time_limit: true, ..Self::default() }
    }

    /// Some case fails in one of these ways, and no case in any other.
    pub fn fails(ways: &[Verdict]) -> Self {
        let required: Verdicts = ways.iter().copied().collect();
        Self { permitted: required.iter().copied().chain([Verdict::Ac]).collect(), required, ..Self::default() }
    }

    /// Permits these verdicts as well.
    pub fn or(mut self, others: &[Verdict]) -> Self {
        self.permitted.extend(others);
        self
    }

    /// The rule that a folder of solutions stands for.
    pub fn of_folder(folder: &str) -> Option<Self> {
        use Verdict::{Mle, Ole, Re, Tle, Wa};
        Some(match folder.to_lowercase().replace(['-', ' '], "_").as_str() {
            "accepted" => Self::accepted(),
            "wrong_answer" => Self::fails(&[Wa]),
            "time_limit_exceeded" => Self::fails(&[Tle]),
            "memory_limit_exceeded" => Self::fails(&[Mle]),
            "output_limit_exceeded" => Self::fails(&[Ole]),
            // Packages have no folder for running out of memory, and keep such solutions here.
            "run_time_error" => Self::fails(&[Re, Mle]),
            "brute_force" => Self::fails(&[Tle, Re, Mle]),
            "rejected" => Self::fails(&Verdict::FAILURES),
            "partially_accepted" => Self { partial: true, ..Self::default() },
            _ => return None,
        })
    }

    /// Tells which case names it covers.
    pub fn coverage(&self) -> impl Fn(&str) -> bool + use<> {
        let pattern = self.cases.as_deref().map(glob);
        move |name| pattern.as_ref().is_none_or(|pattern| pattern.as_ref().is_ok_and(|pattern| pattern.covers(name)))
    }
}

impl Expectation {
    pub fn of(rule: Rule) -> Self {
        Self { rules: vec![rule] }
    }

    fn general(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.cases.is_none())
    }

    /// Whether it must pass every case.
    pub fn is_accepted(&self) -> bool {
        self.general().any(|rule| rule.permitted == [Verdict::Ac].into())
            && !self.rules.iter().any(|rule| rule.refines && rule.permitted.len() > 1)
    }

    /// One word for it: a verdict, several joined by `/`, `partial`, `rejected` or `any`.
    pub fn label(&self) -> String {
        let required = self.general().map(|rule| &rule.required).find(|required| !required.is_empty());
        let mut verdicts: Vec<Verdict> = required.into_iter().flatten().copied().collect();
        // These two come along with WA and RE in a package, which has no names for them.
        if verdicts.len() > 1 {
            verdicts.retain(|verdict| ![Verdict::Mle, Verdict::Ole].contains(verdict));
        }
        match verdicts.len() {
            _ if self.is_accepted() => "AC".into(),
            _ if self.rules.iter().any(|rule| rule.partial) => "partial".into(),
            0 => "any".into(),
            1 | 2 => verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join("/"),
            _ => "rejected".into(),
        }
    }
}

/// A pattern over names with slashes in them: `*` stops at a slash, and `{a,b}` is either.
pub struct Glob(GlobMatcher);

pub fn glob(pattern: &str) -> Result<Glob> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).empty_alternates(true).build();
    glob.map(|glob| Glob(glob.compile_matcher()))
        .map_err(|fault| error!("the pattern `{pattern}` is malformed: {}", fault.kind()))
}

impl Glob {
    /// Whether it matches the name, or a folder that the name is in.
    pub fn covers(&self, name: &str) -> bool {
        enclosing_groups(name).any(|part| self.0.is_match(part))
    }
}
