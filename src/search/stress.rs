//! A solution against random inputs, until one fails.

use std::time::Duration;

use super::admit::Admission;
use super::engine::Engine;
use super::evidence::{Budget, Evidence, Seen};
use super::probe::Sanitizers;
use super::searched::{StoredCases, tally};
use super::shrink::READABLE;
use super::source::{Enumerated, RingsOutward, RisingSizes, Source};
use super::{Draws, Inputs, Searched, enumerate};
use crate::base::error::Result;
use crate::base::notice::{Notice, Progress};
use crate::base::random::Random;
use crate::judging::{Checks, Contender, Judge, Legality, Search, SolutionResult};
use crate::problem::{Enumeration, Problem};
use crate::run::{Pool, StillCounts};

/// A spec with no more legal inputs than this has each of them tried, where random ones would mostly be repeats.
const SMALL_SPACE: u64 = 500;
/// The simplest of them come first. The others are shuffled, so that a search which the clock ends has seen all kinds.
const SIMPLEST_FIRST: usize = 30;

pub struct Stress<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    pub draws: &'a Draws,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    /// None leaves a failing input as it is.
    pub shrink_time: Option<Duration>,
    /// Whether to run a share of the inputs under the sanitizers as well.
    pub sanitizes: bool,
    /// Whether the solution is known to pass the stored cases.
    pub skips_cases: bool,
}

impl Stress<'_> {
    pub fn run(&self, contender: &Contender) -> Result<Searched> {
        let Self { pool, problem, inputs, draws, .. } = *self;
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some(built) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Searched::not_run(blank, false));
        };
        let admission = pool.with_slot(|slot| Admission::new(slot, problem, inputs))?;
        let judge = Judge::new(problem, built, problem.limits);

        let checks =
            self.sanitizes.then(|| pool.with_slot(|slot| Checks::new(slot, problem, &contender.source, built)));
        let takes_all = self.sanitizes && self.small_space().is_some();
        let sanitizers = checks.transpose()?.flatten().map(|checks| Sanitizers { problem, checks, takes_all });
        let mut engine = Engine::new(pool, &admission, &judge)?;
        match &sanitizers {
            Some(sanitizers) => engine.probes.push(sanitizers),
            None if self.sanitizes => {
                Notice::NoSanitizers { solution: blank.solution.clone() }.say();
            }
            None => {}
        }

        let mut cases_passed = 0;
        let mut evidence = engine.search(|still_counts| {
            let stored = if self.skips_cases {
                StoredCases::default()
            } else {
                engine.try_stored_cases(&blank, still_counts)?
            };
            cases_passed = stored.passed;
            self.search(&engine, &blank, stored, still_counts)
        })?;
        evidence.progress = None;
        let slowest_pass = evidence.slowest_pass;
        if let Some((finding, budget)) = evidence.finding_mut().zip(self.shrink_time) {
            engine.shrink(finding, draws, &blank.solution, budget, slowest_pass)?;
        }
        let seed = draws.follows_seed().then_some(draws.seed);
        Searched::new(
            &engine,
            built,
            evidence,
            Search { noun: "input".into(), seed, cases_passed, ..Search::default() },
        )
    }

    fn search(
        &self,
        engine: &Engine,
        blank: &SolutionResult,
        stored: StoredCases,
        still_counts: StillCounts,
    ) -> Result<Evidence> {
        let Self { inputs, draws, duration, .. } = *self;
        let few = draws.population()?.filter(|&population| population <= SMALL_SPACE);
        let budget = Budget { count: self.count.into_iter().chain(few).min(), duration };
        let mut evidence = Evidence::new(tally(blank, 1), budget, Some(Seen::default()));
        evidence.is_of_a_program = matches!(inputs, Inputs::Program { .. });

        // A failing case that is too large to read is reported only if the search finds no smaller input.
        if stored.finding.as_ref().is_none_or(|finding| finding.found.outcome.trial.input.len() > READABLE) {
            evidence.progress = Some(Progress::within(&blank.solution, self.count, duration));
            let mut source: Box<dyn Source> = match (inputs, self.small_space()) {
                (_, Some(all)) => Box::new(Enumerated::new(all, None, false)),
                (Inputs::Guess(_, guess), None) => {
                    Box::new(RingsOutward::new(&guess.rings, draws, engine.admission.legality == Legality::Validated))
                }
                (Inputs::Program { .. } | Inputs::Spec(_), None) => {
                    evidence.size_asked = (draws.is_size_asked && draws.have_sizes).then_some(draws.largest);
                    Box::new(RisingSizes::new(draws, inputs.spec().is_some(), &evidence))
                }
            };
            engine.run(&mut *source, &mut evidence, still_counts, &mut |_| Ok(()))?;
        }
        stored.finding.into_iter().try_for_each(|finding| evidence.fall_back_on(finding))?;
        Ok(evidence)
    }

    /// All of a spec's inputs, if they are few.
    fn small_space(&self) -> Option<Enumeration> {
        let Inputs::Spec(narrowed) = self.inputs else { return None };
        let most = self.count.unwrap_or(u64::MAX).min(SMALL_SPACE);
        let all = enumerate::all_of(narrowed, most as usize).filter(|_| !self.draws.is_size_asked)?;
        let mut inputs = Vec::from_iter(all.inputs);
        Random::new(self.draws.seed).shuffle(inputs.get_mut(SIMPLEST_FIRST..).unwrap_or_default());
        Some(Enumeration { inputs: Box::new(inputs.into_iter()), ..all })
    }
}
