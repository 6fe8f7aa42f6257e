//! What a search returns, and its record for the report.

use super::admit::Limit;
use super::engine::Engine;
use super::evidence::{Budget, Evidence};
use super::source::stored_cases;
use super::{Conclusion, Counterexample, Doubt, Finding};
use crate::base::error::Result;
use crate::base::notice::Progress;
use crate::build::Built;
use crate::judging::{Basis, Judge, Legality, SanitizerReport, Search, SolutionResult, StopRule, Tally, Terms};
use crate::problem::{Origin, Trial};
use crate::run::StillCounts;

pub struct Searched {
    pub conclusion: Conclusion,
    /// The first sure one, or else the one with least doubt.
    pub finding: Option<Finding>,
    /// An input on which the reference crashed or failed an assertion, and one on which two references disagreed.
    pub reference_crash: Option<Trial>,
    pub disputed: Option<Trial>,
    pub result: SolutionResult,
}

/// A tally for a search, which lists only failures and ends after so many.
pub fn tally(blank: &SolutionResult, max_failures: usize) -> Tally {
    let terms = Terms { stop: StopRule { max_failures, ..StopRule::default() }, ..Terms::default() };
    Tally::new(SolutionResult { search: Some(Search::default()), ..blank.clone() }, terms)
}

/// What the stored cases came to. No search passes a solution that fails one of them.
#[derive(Default)]
pub struct StoredCases {
    pub passed: u64,
    pub finding: Option<Finding>,
}

impl Engine<'_> {
    pub fn try_stored_cases(&self, blank: &SolutionResult, still_counts: StillCounts) -> Result<StoredCases> {
        let mut evidence = Evidence::new(tally(blank, 1), Budget::default(), None);
        evidence.progress = Some(Progress::new("the stored cases", None));
        let mut cases = stored_cases(self.pool, self.admission.problem, self.admission.inputs)?;
        self.run(&mut cases, &mut evidence, still_counts, &mut |_| Ok(()))?;
        Ok(StoredCases { passed: evidence.judged, finding: evidence.take_finding() })
    }
}

/// The part of the record that the evidence fills.
fn describe(evidence: &Evidence, conclusion: &Conclusion, search: &mut Search) {
    search.seconds = evidence.clock.seconds;
    (search.largest_size, search.tests) = (evidence.largest_size, evidence.tests);
    match &evidence.too_large {
        Some((size, Limit::ReferenceIsSlow(_))) => search.too_slow_at = Some(*size),
        Some((size, Limit::ReferenceFails(_))) => search.reference_fails_at = Some(*size),
        Some((size, Limit::CannotBeDrawn(_))) => search.cannot_draw_at = Some(*size),
        None => {}
    }
    (search.repeats, search.sanitized) = (evidence.repeats, evidence.probed_further);
    let unanswered = [&evidence.disputed, &evidence.set_aside, &evidence.set_aside_doubtful];
    search.set_aside = unanswered.iter().map(|fate| fate.count).sum();
    search.set_aside_because = unanswered.iter().find_map(|fate| fate.reason()).map(Into::into);
    search.refused = evidence.refused.count + evidence.asserted.count - evidence.refused_at.len() as u64;
    search.refused_by_reference = evidence.asserted.count;
    search.refused_at.clone_from(&evidence.refused_at);
    if let Some(coverage) = &evidence.coverage {
        search.noun = coverage.noun.into();
        search.covered.clone_from(&coverage.covered);
        search.has_larger_sizes = coverage.has_larger_sizes;
        search.complete = match conclusion {
            Conclusion::Passed { complete } if !coverage.is_shard => *complete,
            _ => coverage.complete && evidence.has_left_nothing_out(),
        };
    }
}

/// Lists a finding's inputs, the smallest first. The tally has the one that was found, if that is sure.
fn list(finding: &Finding, result: &mut SolutionResult, search: &mut Search) -> Result<()> {
    let unlisted = [Some(&finding.found).filter(|found| !found.is_sure()), finding.shrunk.as_ref()];
    for Counterexample { outcome, .. } in unlisted.into_iter().flatten() {
        result.cases.insert(0, outcome.record(finding.position)?);
    }
    let Counterexample { outcome: found, .. } = &finding.found;
    if found.trial.origin != Origin::New {
        search.failed_case = Some(found.trial.name.clone());
        result.cases[usize::from(finding.shrunk.is_some())].input = Some(found.input_text()?);
    }
    let shown = finding.smallest();
    search.shrinking.clone_from(&finding.shrinking);
    (search.legality, search.doubts) = (Some(shown.legality()), shown.reasons());
    search.checker_hint = shown.outcome.likeness.map(|likeness| likeness.advice());
    if let Some(words) = shown.outcome.sanitizer_finding() {
        let doubts = if shown.doubts.iter().any(Doubt::is_about_the_input) { shown.reasons() } else { Vec::new() };
        search.sanitizer = Some(SanitizerReport { finding: words.into(), input: shown.outcome.input_text()?, doubts });
    }
    Ok(())
}

impl Searched {
    /// Of a solution that could not be run. `result` says why.
    pub fn not_run(result: SolutionResult, is_shard: bool) -> Self {
        let result = Tally::new(result, Terms::default()).finish(is_shard);
        Self { conclusion: Conclusion::Failed, finding: None, reference_crash: None, disputed: None, result }
    }

    /// `search` has what the evidence does not know, such as the seed.
    pub fn new(engine: &Engine, built: &Built, mut evidence: Evidence, mut search: Search) -> Result<Self> {
        let (pool, admission) = (engine.pool, engine.admission);
        evidence.progress = None;
        admission.problem.builder.cache().require_intact()?;
        let conclusion = evidence.conclusion();
        search.legality = Some(admission.legality);
        search.guess = admission.inputs.guess().map(|guess| guess.rings.guess.to_string());
        describe(&evidence, &conclusion, &mut search);

        let finding = evidence.take_finding();
        let result = &mut evidence.tally.result;
        finding.iter().try_for_each(|finding| list(finding, result, &mut search))?;
        result.total = evidence.coverage.as_ref().map(|coverage| coverage.count - search.refused);
        result.basis = pool.with_slot(|slot| Basis::of_search(slot, admission.problem, built))?;
        result.basis.inputs_unvalidated &= admission.legality != Legality::Stated;
        if let Conclusion::Unsure(unsure) = &conclusion {
            result.unsure = unsure.reasons();
        }
        if finding.as_ref().is_some_and(|finding| finding.found.is_sure()) && search.sanitizer.is_none() {
            let (problem, found) =
                (admission.problem, usize::from(finding.as_ref().is_some_and(|own| own.shrunk.is_some())));
            let judge = Judge::new(problem, built, problem.limits);
            pool.with_slot(|slot| judge.look_again(slot, &mut result.cases[found]))?;
            if let Some(shown) = finding.as_ref().map(Finding::smallest) {
                pool.with_slot(|slot| judge.locate_test(slot, &shown.outcome, &mut result.cases[0]))?;
            }
        }
        result.search = Some(search);

        let is_shard = evidence.coverage.as_ref().is_some_and(|coverage| coverage.is_shard);
        let reference_crash = evidence.reference_crash.or(evidence.asserted.first.and_then(|(input, _)| input));
        let disputed = evidence.disputed.first.and_then(|(input, _)| input);
        let result = evidence.tally.finish(is_shard);
        Ok(Self { conclusion, finding, reference_crash, disputed, result })
    }

    /// Fails if the problem's own programs kept it from judging.
    pub fn judged(self) -> Result<Self> {
        match self.conclusion {
            Conclusion::NotJudged(fault) => Err(fault),
            _ => Ok(self),
        }
    }
}
