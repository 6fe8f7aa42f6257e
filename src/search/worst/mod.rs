//! Looking for the input on which a solution is slowest.
//!
//! The classic shapes are tried first, at the largest size. Then shapes are bred at a small size, where a run is cheap,
//! by an `estimate` of their cost at the largest, and the best are tried there. Only those runs of the
//! ordinary build, under the real limits, can give a verdict. At last the slowest shape is run at doubling sizes, to see
//! how its time grows.
//!
//! Counts decide which inputs are tried and in what order. The clock only says when to stop.

mod buckets;
mod corpus;
mod drawer;
mod estimate;
mod fit;
mod growth;
mod optimiser;
mod peaks;
mod results;
mod seeds;
mod spec_shapes;
mod words;

use std::time::Duration;

use self::drawer::Drawer;
use self::optimiser::Optimiser;
use self::peaks::Peaks;
use super::admit::Admission;
use super::engine::Engine;
use super::evidence::{Budget, Evidence, Step, Tried};
use super::searched::{StoredCases, tally};
use super::{Counterexample, Doubt, Finding, Inputs, Searched};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::build::Built;
use crate::judging::{Basis, Contender, Judge, Outcome, Search, SolutionResult};
use crate::problem::{Answer, Effort, Problem, Trial, Verdict};
use crate::problem::{Shape, Shapes};
use crate::run::{Pool, Slot};

pub struct Worst<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    pub seed: u64,
    /// The largest size, if the user names one.
    pub size: Option<u64>,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    /// Whether the solution is known to pass the stored cases.
    pub skips_cases: bool,
}

pub struct Slowest {
    /// Its cases are the input that broke a limit, if one did, and then the crashes.
    pub searched: Searched,
    /// The input that broke a limit, or else the slowest. It has no answer.
    pub input: Option<Trial>,
}

impl Worst<'_> {
    pub fn run(&self, contender: &Contender) -> Result<Slowest> {
        let Self { pool, problem, inputs, .. } = *self;
        let mut blank = SolutionResult::new(&problem.name, &contender.source.name, problem.limits);
        let Some(built) = contender.ready(pool, problem, &mut blank)? else {
            return Ok(Slowest { searched: Searched::not_run(blank, false), input: None });
        };
        let admission = pool.with_slot(|slot| Admission::new(slot, problem, inputs))?;
        let drawer = Drawer::new(self, &admission, built)?;
        let judge = Judge::new(problem, built, problem.limits);
        let engine = Engine { pool, admission: &admission, probes: vec![&judge], preview_time: problem.limits.time };
        let stored = match self.skips_cases {
            true => StoredCases::default(),
            false => {
                pool.search(|still_counts| engine.try_stored_cases(&blank, still_counts), |own| own.finding.is_some())?
            }
        };

        let mut optimiser = Optimiser::new(self, &drawer, &contender.source, built);
        let results = optimiser.run()?;
        let Peaks { tried, seconds, failures, hangs, input, record } = optimiser.conclude(results)?;

        // The optimiser has done as many as it was asked for.
        let mut evidence = Evidence::new(tally(&blank, 0), Budget { count: Some(tried), duration: None }, None);
        let mut is_input_sure = true;
        for (position, outcome) in (0..).zip(failures) {
            let found = pool.with_slot(|slot| with_doubts(slot, &admission, outcome, hangs))?;
            is_input_sure &= found.is_sure() || found.outcome.trial.name != input.name;
            evidence
                .count(Tried { step: Step::Failed(Finding::new(0, position, found).into()), ..Tried::default() })?;
        }
        evidence.tally.result.not_judged = tried.saturating_sub(evidence.judged);
        (evidence.judged, evidence.clock.seconds) = (tried, seconds);
        stored.finding.into_iter().try_for_each(|finding| evidence.fall_back_on(finding))?;

        let (noun, seed, cases_passed) = (drawer.shapes.noun().into(), Some(self.seed), stored.passed);
        let mut searched =
            Searched::new(&engine, built, evidence, Search { noun, seed, cases_passed, ..Search::default() })?;
        let result = &mut searched.result;
        (result.max_cpu_ms, result.slowest_case) = (record.slowest.cpu_ms, record.slowest.words.clone());
        result.max_memory_kib = record.hungriest.memory_kib;
        result.basis = Basis { inputs_unvalidated: result.basis.inputs_unvalidated, ..Basis::default() };
        result.worst = Some(record.into());
        Ok(Slowest { searched, input: Some(input).filter(|_| is_input_sure) })
    }
}

/// A solution that breaks a limit only on large inputs is too slow whatever their values, so the habits of the samples
/// count only against a crash, or where it `hangs` on a tiny input too.
fn with_doubts(slot: &mut Slot, admission: &Admission, outcome: Outcome, hangs: bool) -> Result<Counterexample> {
    let (problem, trial) = (admission.problem, &outcome.trial);
    let is_about_size = matches!(outcome.verdict(), Some(Verdict::Tle | Verdict::Mle | Verdict::Ole)) && !hangs;
    let (ring, mut doubts) = if is_about_size {
        (Default::default(), Vec::from_iter(admission.unread()))
    } else {
        admission.doubts_about(trial, None)?
    };
    let has_assertions = admission.inputs.spec().is_some() && problem.references().next().is_some();
    if has_assertions && matches!(problem.ask(slot, trial, Effort::Within(problem.patience()))?, Answer::Refused(_)) {
        doubts.push(Doubt::Reference("the reference fails an assertion on it".into()));
    }
    Ok(Counterexample { source: admission.legality, outcome, doubts, ring })
}

/// The shapes of a spec's inputs at its bounds. Nothing if there is no spec, or its bounds are only guessed.
pub fn classic_shapes(
    slot: &mut Slot,
    problem: &Problem,
    inputs: &Inputs,
    solution: &Built,
) -> Result<Option<Box<dyn Shapes>>> {
    let Some(narrowed) = inputs.spec() else { return Ok(None) };
    let shapes = spec_shapes::SpecShapes::new(narrowed, None, buckets::of(slot, problem, solution)?);
    Ok(shapes.ok().map(|shapes| Box::new(shapes) as _))
}

/// An input of a shape at its full size, with the words for it.
pub fn draw_shape(slot: &mut Slot, shapes: &dyn Shapes, shape: &Shape) -> Result<Option<(String, Blob)>> {
    let recipe = drawer::Recipe { shape: shape.clone(), size: shapes.full_size() };
    let Some((text, facts)) = shapes.draw(slot, shape, recipe.size)? else { return Ok(None) };
    let input = drawer::Input { recipe, text, facts };
    Ok(Some((words::describe(&input, &shapes.dials(), &words::traits(&input)), input.text)))
}
