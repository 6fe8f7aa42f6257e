//! What changed since an earlier report.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{CaseResult, Report, SolutionResult};
use crate::base::notice::Notice;
use crate::problem::Verdict;

/// A run is slower beyond noise if it takes this many times as long, and also this many milliseconds more.
const SLOWER_BY_FACTOR: f64 = 1.5;
const SLOWER_BY_MS: f64 = 25.0;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Change {
    /// Of the whole solution if there is no case: it stopped or started compiling.
    Verdict {
        case: Option<String>,
        before: Option<Verdict>,
        after: Option<Verdict>,
        message: String,
    },
    Score {
        before: f64,
        after: f64,
    },
    NewCase {
        case: String,
        verdict: Option<Verdict>,
        unexpected: bool,
    },
    RemovedCase {
        case: String,
    },
    Slower {
        case: String,
        before_ms: f64,
        after_ms: f64,
    },
    NewSolution {
        verdict: Option<Verdict>,
        unexpected: bool,
    },
    RemovedSolution,
    /// Its verdicts are the same, and no longer what is expected of it.
    Unexpected {
        faults: Vec<String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SolutionChanges {
    pub problem: String,
    pub solution: String,
    pub changes: Vec<Change>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Changes(pub Vec<SolutionChanges>);

impl Change {
    pub fn is_regression(&self) -> bool {
        match self {
            Self::Verdict { .. } | Self::Score { .. } | Self::Unexpected { .. } => true,
            Self::NewCase { unexpected, .. } | Self::NewSolution { unexpected, .. } => *unexpected,
            Self::RemovedCase { .. } | Self::Slower { .. } | Self::RemovedSolution => false,
        }
    }
}

impl SolutionChanges {
    pub fn is_regression(&self) -> bool {
        self.changes.iter().any(Change::is_regression)
    }
}

impl Changes {
    pub fn is_regression(&self) -> bool {
        self.0.iter().any(SolutionChanges::is_regression)
    }
}

fn changes_of(before: &SolutionResult, after: &SolutionResult) -> Vec<Change> {
    if !before.was_run() || !after.was_run() {
        let change = Change::Verdict {
            case: None,
            before: before.verdict,
            after: after.verdict,
            message: after.message.clone(),
        };
        return Vec::from_iter((before.verdict != after.verdict).then_some(change));
    }
    let earlier: HashMap<&str, &CaseResult> =
        before.cases.iter().chain(&before.unjudged).map(|case| (case.name.as_str(), case)).collect();
    let mut changes = Vec::new();
    for now in after.cases.iter().chain(&after.unjudged) {
        let case = now.name.clone();
        match earlier.get(now.name.as_str()) {
            None => changes.push(Change::NewCase {
                case,
                verdict: now.verdict,
                unexpected: now.failed() && after.has_failed(),
            }),
            Some(then) if then.verdict != now.verdict => {
                changes.push(Change::Verdict {
                    case: Some(case),
                    before: then.verdict,
                    after: now.verdict,
                    message: now.message.clone(),
                });
            }
            Some(then) => {
                // With --repeat, even the fastest run now must be slower than the slowest was.
                let before_ms = then.spread.as_ref().map_or(then.cpu_ms, |spread| spread.max_ms);
                let after_ms = now.spread.as_ref().map_or(now.cpu_ms, |spread| spread.min_ms);
                if !now.killed && after_ms > (before_ms * SLOWER_BY_FACTOR).max(before_ms + SLOWER_BY_MS) {
                    changes.push(Change::Slower { case, before_ms, after_ms });
                }
            }
        }
    }
    let present: HashSet<&str> = after.cases.iter().chain(&after.unjudged).map(|case| case.name.as_str()).collect();
    // After a stop, a case that is absent may only have been left unjudged.
    let saw_all = after.total.is_none_or(|total| total == present.len() as u64);
    let gone =
        before.cases.iter().chain(&before.unjudged).filter(|case| saw_all && !present.contains(case.name.as_str()));
    changes.extend(gone.map(|case| Change::RemovedCase { case: case.name.clone() }));
    if let Some((then, now)) =
        before.score.as_ref().zip(after.score.as_ref()).filter(|(then, now)| (then.points - now.points).abs() > 1e-6)
    {
        changes.push(Change::Score { before: then.points, after: now.points });
    }
    if !before.has_failed() && after.has_failed() && !changes.iter().any(Change::is_regression) {
        changes.push(Change::Unexpected { faults: after.faults.clone() });
    }
    changes
}

pub fn compare_with_baseline(before: &Report, after: &Report) -> Changes {
    // One solution against one other is a rewrite, whatever they are called.
    let is_rewrite = before.results.len() == 1 && after.results.len() == 1;
    let problems =
        |report: &Report| report.results.iter().map(|result| result.problem.clone()).collect::<HashSet<_>>().len();
    let is_one_problem = problems(before) == 1 && problems(after) == 1;
    let same = |then: &SolutionResult, now: &SolutionResult| {
        is_rewrite || (then.solution == now.solution && (is_one_problem || then.problem == now.problem))
    };
    let of = |result: &SolutionResult, changes| SolutionChanges {
        problem: result.problem.clone(),
        solution: result.solution.clone(),
        changes,
    };
    let present = after.results.iter().map(|now| match before.results.iter().find(|then| same(then, now)) {
        Some(then) => of(now, changes_of(then, now)),
        None => of(now, vec![Change::NewSolution { verdict: now.verdict, unexpected: now.has_failed() }]),
    });
    let judged = after.results.iter().map(|result| &result.problem);
    let judged: HashSet<&String> = judged.chain(after.checked.iter().map(|checked| &checked.problem)).collect();
    let absent = before.results.iter().filter(|then| !after.results.iter().any(|now| same(then, now)));
    let (gone, left_out): (Vec<_>, Vec<_>) = absent.partition(|then| is_one_problem || judged.contains(&then.problem));
    let mut problems = Vec::from_iter(left_out.into_iter().map(|then| then.problem.clone()));
    problems.dedup();
    if !problems.is_empty() {
        Notice::NotCompared { problems }.say();
    }
    Changes(
        present
            .chain(gone.into_iter().map(|then| of(then, vec![Change::RemovedSolution])))
            .filter(|solution| !solution.changes.is_empty())
            .collect(),
    )
}
