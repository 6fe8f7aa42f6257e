//! Adding up a solution's cases as they arrive, in order, and knowing when to stop.

use std::collections::HashMap;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{CaseResult, SolutionResult, Terms, conclude, group_of};
use crate::problem::Verdict;

/// How many failures keep their details, and how many a search lists.
const DETAILED: usize = 100;
/// How many failures keep the case itself, which may hold a file open.
const REPLAYABLE: usize = 8;

/// Zero means never.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StopRule {
    pub max_failures: usize,
    /// After this many time-outs the other cases are skipped: only those of their group, if groups matter.
    pub max_timeouts: usize,
}

#[derive(Default)]
pub struct Tally {
    pub result: SolutionResult,
    terms: Terms,
    failures: usize,
    timeouts: HashMap<String, usize>,
}

impl Tally {
    /// A `result` that has a `search` lists only its failures.
    pub fn new(result: SolutionResult, terms: Terms) -> Self {
        Self { result, terms, failures: 0, timeouts: HashMap::new() }
    }

    fn groups_matter(&self) -> bool {
        let mut rules = self.terms.expectation.iter().flat_map(|expectation| &expectation.rules);
        self.terms.scoring.is_some() || rules.any(|rule| rule.cases.is_some())
    }

    /// What a case's time-out counts against: its group if that has points or expectations, or else the solution.
    fn account<'a>(&self, case: &'a str) -> &'a str {
        if self.groups_matter() { group_of(case) } else { "" }
    }

    /// Whether there have been too many time-outs to run this case.
    pub fn skips(&self, case: &str) -> bool {
        let most = self.terms.stop.max_timeouts;
        most > 0 && self.timeouts.get(self.account(case)).is_some_and(|&count| count >= most)
    }

    pub fn add(&mut self, mut case: CaseResult) -> ControlFlow<()> {
        if case.verdict == Some(Verdict::Tle) {
            *self.timeouts.entry(self.account(&case.name).into()).or_default() += 1;
        }
        // Breaking off, where skipping would do, also cancels the cases that are running.
        let is_all_skipped = case.verdict == Some(Verdict::Tle) && !self.groups_matter() && self.skips(&case.name);
        let result = &mut self.result;
        if case.cpu_ms > result.max_cpu_ms || result.slowest_case.is_empty() {
            (result.max_cpu_ms, result.slowest_case) = (case.cpu_ms, case.name.clone());
        }
        result.max_memory_kib = result.max_memory_kib.max(case.memory_kib);
        match case.verdict {
            Some(verdict) => *result.counts.entry(verdict).or_default() += 1,
            None => result.not_judged += 1,
        }
        // A search looks for any input on which the solution earns less than it could.
        let is_failure = case.failed() || (case.partial && result.search.is_some());
        self.failures += usize::from(is_failure);
        let rank = if is_failure { self.failures } else { result.unjudged.len() + 1 };
        case.detail = case.detail.filter(|_| rank <= DETAILED);
        if rank > REPLAYABLE {
            case.drop_trial();
        }
        match (&result.search, case.verdict) {
            (None, None) => result.unjudged.push(case),
            (None, Some(_)) => result.cases.push(case),
            (Some(_), _) if is_failure && rank <= DETAILED => result.cases.push(case),
            (Some(_), _) => {}
        }
        if is_all_skipped || (self.failures > 0 && self.failures == self.terms.stop.max_failures) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// `is_shard` keeps the terms in the result, for `merge` to conclude from.
    pub fn finish(mut self, is_shard: bool) -> SolutionResult {
        conclude::conclude(&mut self.result, &self.terms, is_shard);
        self.result.terms = is_shard.then_some(self.terms);
        self.result
    }

    /// The most failures that a search may be asked to stop at and still be merged exactly.
    pub const MOST_LISTED: usize = DETAILED;
}
