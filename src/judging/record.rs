//! The records that make up a report. They are its JSON too, so fields are only ever added, and nothing is decided
//! by their prose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Basis, Changes, Question, Score, Search, Shard, StopRule};
use crate::check::Excerpt;
use crate::problem::{Expectation, Group, Limits, Trial, Verdict};

pub const FORMAT: u32 = 1;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What there is to show about a case that failed or could not be judged.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub input: Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Excerpt>,
    pub output: Excerpt,
    /// Whether `expected` and `output` are centred on their first difference.
    pub compared: bool,
    /// Its first and last lines.
    pub stderr: String,
    /// Whether the text report is to cut it no further.
    #[serde(skip)]
    pub shows_all_stderr: bool,
    /// Whether the run was cut short by the sanitizers, so that its output says nothing.
    #[serde(skip)]
    pub hides_output: bool,
    /// The exchange with an interactor: `>` is the solution and `<` the interactor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<String>,
    /// An SVG document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// The same of the one test that failed, if the input has several.
    #[serde(skip)]
    pub of_test: Option<Box<Detail>>,
    /// The case itself, to run it again or to save it.
    #[serde(skip)]
    pub trial: Option<Trial>,
}

/// Several runs of one case.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spread {
    pub runs: usize,
    pub min_ms: f64,
    pub median_ms: f64,
    pub max_ms: f64,
    pub verdicts: BTreeMap<Verdict, usize>,
}

impl Spread {
    /// Of at least one run.
    pub fn of(runs: &[CaseResult]) -> Self {
        let mut times: Vec<f64> = runs.iter().map(|run| run.cpu_ms).collect();
        times.sort_by(f64::total_cmp);
        let mut verdicts = BTreeMap::new();
        for verdict in runs.iter().filter_map(|run| run.verdict) {
            *verdicts.entry(verdict).or_default() += 1;
        }
        let [min_ms, median_ms, max_ms] = [0, runs.len() / 2, runs.len() - 1].map(|rank| times[rank]);
        Self { runs: runs.len(), min_ms, median_ms, max_ms, verdicts }
    }

    pub fn varies(&self) -> bool {
        self.verdicts.len() > 1
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    pub name: String,
    /// None when the run was clean and there is no answer to judge it by.
    pub verdict: Option<Verdict>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Which test of the file failed, from 1, and how many it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<usize>,
    /// Whether its answer is only what the solution printed when it was run in another way.
    #[serde(skip)]
    pub is_held_to_own_output: bool,
    /// Whether the output differs from the answer only as right answers to the problem do.
    #[serde(skip_serializing_if = "is_default")]
    pub may_be_right: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The fraction of its points that the checker gave it, where that is how checkers score and it is not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// Whether it was accepted with fewer points than it is worth.
    #[serde(skip_serializing_if = "is_default")]
    pub partial: bool,
    /// Its place in the whole of the work, from 0.
    pub position: u64,
    /// Whether the harness cut the run short, so that its figures are lower bounds.
    #[serde(skip_serializing_if = "is_default")]
    pub killed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub cached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Box<Spread>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

/// The folder that a case is in.
pub fn group_of(case: &str) -> &str {
    case.rsplit_once('/').map_or("", |(group, _)| group)
}

impl CaseResult {
    pub fn failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    }

    /// Whether it was accepted, and for no points.
    pub fn earned_nothing(&self) -> bool {
        self.partial && self.share.is_none() && self.score.is_some_and(|score| score <= 0.0)
    }

    /// Lets go of the case itself, which is in no report and may hold a file open.
    pub fn drop_trial(&mut self) {
        if let Some(detail) = &mut self.detail {
            detail.trial = None;
        }
    }

    pub fn trial(&self) -> Option<&Trial> {
        self.detail.as_ref()?.trial.as_ref()
    }
}

/// The likely cause of a failure.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    pub warnings: Vec<String>,
    /// What a build with run-time checks found, with the source line.
    pub finding: Option<String>,
    /// What another dialect, or the real judge, makes of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What it takes to say whether a solution did as it should.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// Without one it must simply pass.
    pub expectation: Option<Expectation>,
    pub scoring: Option<Group>,
    pub stop: StopRule,
    /// Whether some of the problem's cases were left out on purpose.
    pub filtered: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SolutionResult {
    pub problem: String,
    pub solution: String,
    /// None when no case was judged.
    pub verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// Whether it did as it should.
    pub ok: bool,
    /// Why that cannot be told, if it cannot, and what would settle it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsure: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// How it fell short of that, beyond failing a case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// How it departs from what is expected of it, in ways that the problem's own judge lets pass.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// The case that the first fault is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case_at_fault: Option<String>,
    /// Why it could not be run at all: the compiler's message, say.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub counts: BTreeMap<Verdict, u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub not_judged: u64,
    /// How many cases there were to judge, over all shards.
    pub total: Option<u64>,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    pub max_cpu_ms: f64,
    pub slowest_case: String,
    pub max_memory_kib: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(skip_serializing_if = "is_default")]
    pub diagnosis: Diagnosis,
    #[serde(skip_serializing_if = "is_default")]
    pub basis: Basis,
    #[serde(skip_serializing_if = "is_default")]
    pub unlike_site: super::unlike_site::UnlikeSite,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst: Option<Box<super::Worst>>,
    /// Only in a shard's report, for `merge`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
    pub cases: Vec<CaseResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unjudged: Vec<CaseResult>,
}

impl SolutionResult {
    pub fn new(problem: &str, solution: &str, limits: Limits) -> Self {
        let (time_limit_ms, memory_limit_kib) = (crate::base::units::millis(limits.time), limits.memory.in_kib());
        Self { problem: problem.into(), solution: solution.into(), time_limit_ms, memory_limit_kib, ..Self::default() }
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts.get(&verdict).copied().unwrap_or(0)
    }

    pub fn judged(&self) -> u64 {
        self.counts.values().sum()
    }

    /// Whether it got as far as being run: it compiled, and so did the jury.
    pub fn was_run(&self) -> bool {
        self.judged() + self.not_judged > 0 || !matches!(self.verdict, Some(Verdict::Ce | Verdict::Je))
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.failed())
    }

    /// The accepted cases of which the checker or the interactor said something.
    pub fn passes_with_messages(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict == Some(Verdict::Ac) && !case.message.is_empty())
    }

    /// Whether any failure that it lists is a doubtful one, and no verdict.
    pub fn is_unsure_search(&self) -> bool {
        self.search.is_some() && !self.unsure.is_empty()
    }

    /// Whether it surely did not do as it should.
    pub fn has_failed(&self) -> bool {
        !self.ok && self.unsure.is_empty()
    }

    pub fn has_judge_error(&self) -> bool {
        self.verdict == Some(Verdict::Je) || self.count(Verdict::Je) > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Something that `verify` has to say about a problem.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    pub message: String,
}

/// A solution whose language is not installed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub problem: String,
    pub solution: String,
    pub reason: String,
    /// Whether nothing has excused it, so that the report is unsure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_required: bool,
}

/// What `verify` checked of a problem's own data.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checked {
    pub problem: String,
    pub cases: u64,
    pub by_validator: bool,
    pub by_oracle: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub ok: bool,
    /// Why it is neither a pass nor a failure, if it is not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsure: Vec<String>,
    #[serde(default)]
    pub command: String,
    pub results: Vec<SolutionResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checked: Vec<Checked>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
}

impl Report {
    pub fn new(command: &str, shard: Option<Shard>) -> Self {
        Self { format: FORMAT, command: command.into(), shard, ..Self::default() }
    }
}
