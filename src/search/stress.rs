//! A solution against random inputs, until one fails.

use std::time::Duration;

use super::admit::Admission;
use super::engine::Engine;
use super::evidence::{Budget, Evidence, Seen};
use super::probe::{AsOnTheRealJudge, NEAR_MISS, Probe, Sanitizers, SecondRun, TestsAlone};
use super::searched::{StoredCases, tally};
use super::shrink::READABLE;
use super::source::{Classics, Enumerated, RingsOutward, RisingSizes, Source};
use super::{Draws, Inputs, Searched, enumerate};
use crate::base::error::Result;
use crate::base::notice::{Notice, Progress};
use crate::base::random::Random;
use crate::judging::{Checks, Contender, Judge, Legality, Search, SolutionResult};
use crate::problem::{Enumeration, Problem, Shapes, Verdict};
use crate::run::{Pool, StillCounts};

/// A spec with no more legal inputs than this has each of them tried, where random ones would mostly be repeats.
const SMALL_SPACE: u64 = 500;
/// The simplest of them come first. The others are shuffled, so that a search which the clock ends has seen all kinds.
const SIMPLEST_FIRST: usize = 30;

/// How many inputs a quick rise has.
const QUICK_RISE: u64 = 100;

pub struct Stress<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    pub draws: &'a Draws,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    /// None leaves a failing input as it is.
    pub shrink_time: Option<Duration>,
    /// Whether to look for faults without a reference: under the sanitizers, and against the solution's own output.
    pub sanitizes: bool,
    /// Whether the solution is known to pass the stored cases.
    pub skips_cases: bool,
}

/// Which new inputs are tried.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    Rising,
    /// The same with few inputs of each size, for a search of a second or two.
    RisingQuickly,
    Classics(&'a dyn Shapes),
}

/// What one search looks for.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub reach: Reach<'a>,
    /// They follow the ordinary run.
    pub probes: &'a [&'a dyn Probe],
    /// Whether the solution is then held to its own output.
    pub against_itself: bool,
    /// A failure with this much doubt is passed over, since an earlier search has found one.
    pub doubt_held: Option<u32>,
}

impl<'a> Plan<'a> {
    pub fn new(reach: Reach<'a>) -> Self {
        Self { reach, probes: &[], against_itself: false, doubt_held: None }
    }
}

impl Stress<'_> {
    pub fn run(&self, contender: &Contender) -> Result<Searched> {
        let (pool, problem, source) = (self.pool, self.problem, &contender.source);
        let Some(built) = contender.built.as_ref().ok().filter(|_| self.sanitizes) else {
            return self.run_with(contender, Plan::new(Reach::Rising));
        };
        let (judge, takes_all) = (Judge::new(problem, built, problem.limits), self.small_space().is_some());
        let checks = pool.with_slot(|slot| Checks::new(slot, problem, source, built))?;
        let sanitizers = checks.map(|checks| Sanitizers { judge: &judge, checks, takes_all });
        if sanitizers.is_none() {
            Notice::NoSanitizers { solution: source.name.clone() }.say();
        }
        let probes = &Vec::from_iter(sanitizers.iter().map(|own| own as &dyn Probe));
        self.run_with(contender, Plan { probes, against_itself: true, ..Plan::new(Reach::Rising) })
    }

    pub(super) fn run_with(&self, contender: &Contender, plan: Plan) -> Result<Searched> {
        let Plan { reach, probes, against_itself, .. } = plan;
        let Self { pool, problem, inputs, draws, .. } = *self;
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some(built) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Searched::not_run(blank, false));
        };
        let admission = pool.with_slot(|slot| Admission::new(slot, problem, inputs))?;
        let is_at_bounds = matches!(reach, Reach::Classics(_));
        let judge = Judge::new(problem, built, problem.limits);
        let judge = if is_at_bounds { judge.with_slack(NEAR_MISS) } else { judge };
        let (forgiving, second_run) =
            (AsOnTheRealJudge { judge: &judge, source: &contender.source, built }, SecondRun(&judge));
        let against_itself = against_itself && problem.jury.only_compares();
        let tests = inputs
            .spec()
            .filter(|_| against_itself)
            .map(|narrowed| pool.with_slot(|slot| TestsAlone::new(slot, &judge, &narrowed.spec)));
        let tests = tests.transpose()?.flatten();

        let mut engine = Engine::new(pool, &admission, &judge)?;
        if !matches!(reach, Reach::Rising) {
            engine.probes = vec![&forgiving];
        }
        if is_at_bounds {
            engine.preview_time = problem.limits.time.mul_f64(NEAR_MISS);
        }
        engine.probes.extend(probes);
        engine.probes.extend(tests.as_ref().map(|own| own as &dyn Probe));
        engine.probes.extend((against_itself && !is_at_bounds).then_some(&second_run as &dyn Probe));

        let mut cases_passed = 0;
        let mut evidence = engine.search(|still_counts| {
            let stored = if self.skips_cases {
                StoredCases::default()
            } else {
                engine.try_stored_cases(&blank, still_counts)?
            };
            cases_passed = stored.passed;
            self.search(&engine, &blank, stored, plan, still_counts)
        })?;
        evidence.progress = None;
        let slowest_pass = evidence.slowest_pass;
        if let Some((finding, budget)) = evidence.finding_mut().zip(self.shrink_time).filter(|(finding, _)| {
            !is_at_bounds
                || finding.found.outcome.verdict() != Some(Verdict::Tle)
                || finding.found.outcome.trial.input.len() <= READABLE
        }) {
            engine.shrink(finding, draws, &blank.solution, budget, slowest_pass)?;
        }
        let seed = draws.follows_seed().then_some(draws.seed);
        if probes.is_empty() {
            evidence.probed_further = 0;
        }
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
        Plan { reach, doubt_held, .. }: Plan,
        still_counts: StillCounts,
    ) -> Result<Evidence> {
        let Self { inputs, draws, duration, .. } = *self;
        let few = draws.population()?.filter(|&population| population <= SMALL_SPACE);
        let budget = Budget { count: self.count.into_iter().chain(few).min(), duration };
        let mut evidence = Evidence::new(tally(blank, 1), budget, Some(Seen::default()));
        evidence.is_of_a_program = matches!(inputs, Inputs::Program { .. });
        evidence.doubt_held_elsewhere = doubt_held;
        evidence.counts_tests = inputs.single_test(self.problem).is_some();

        // A failing case that is in doubt, or too large to read, is reported only if the search finds no better input.
        if stored
            .finding
            .as_ref()
            .is_none_or(|own| !own.found.is_sure() || own.found.outcome.trial.input.len() > READABLE)
        {
            evidence.progress = Some(Progress::within(&blank.solution, self.count, duration));
            let mut source: Box<dyn Source> = match (inputs, self.small_space()) {
                _ if let Reach::Classics(shapes) = reach => Box::new(Classics::new(shapes, draws.seed)),
                (_, Some(all)) => Box::new(Enumerated::new(all, None, false)),
                (Inputs::Guess(_, guess), None) if guess.cases.is_some() => {
                    Box::new(RingsOutward::new(&guess.rings, draws, engine.admission.legality == Legality::Validated))
                }
                (_, None) => {
                    evidence.size_asked = (draws.is_size_asked && draws.have_sizes).then_some(draws.largest);
                    let sizes = RisingSizes::new(draws, inputs.spec().is_some(), &evidence);
                    Box::new(if matches!(reach, Reach::RisingQuickly) {
                        sizes.spread_over(QUICK_RISE, &evidence)
                    } else {
                        sizes
                    })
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
