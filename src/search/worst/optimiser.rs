//! The order of the search: which shapes are timed at the largest size, and which are estimated at a small one.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;
use std::time::Instant;

use super::Worst;
use super::corpus::{self, Corpus, Rated};
use super::drawer::{Drawer, Recipe};
use super::estimate::{Estimator, Reading, Scale};
use super::results::Results;
use crate::base::error::Result;
use crate::base::notice::Progress;
use crate::base::random::Random;
use crate::build::{Built, Source};
use crate::judging::{Judge, Profiler, Steering};
use crate::problem::Shape;
use crate::run::Turn;

/// The opening tries classics until they add up to so many bytes, and at least so many. The others follow between batches.
const OPENING_BYTES: u64 = 32 << 20;
const LEAST_OPENING: usize = 3;
/// A batch of small inputs has so many at most, and about so many bytes.
const BATCH: u64 = 96;
const LEAST_BATCH: u64 = 4;
const BATCH_BYTES: u64 = 3 << 20;
/// After each batch, so many of its best are timed at the largest size, and so many classics that are still waiting.
const PROMOTED: usize = 2;
const WAITING_TIMED: usize = 2;
/// How long the small inputs are in each lap, as a multiple of the first lap's. Some costs show only from a size on.
const LAP_LENGTHS: [u64; 3] = [1, 4, 16];
/// How often in a lap the best shape's neighbours are tried and then a batch is bred.
const CLIMBS: usize = 3;

pub struct Optimiser<'a> {
    pub search: &'a Worst<'a>,
    pub drawer: &'a Drawer<'a>,
    pub judge: Judge<'a>,
    source: &'a Source,
    built: &'a Built,
    pub steered_by: Option<Steering>,
    pub started: Instant,
}

/// What changes as the search goes on.
struct State {
    results: Results,
    classics: Vec<Shape>,
    /// The classics that have not been timed yet.
    waiting: VecDeque<Shape>,
    timed: HashSet<Shape>,
    corpus: Corpus,
    random: Random,
}

impl<'a> Optimiser<'a> {
    pub fn new(search: &'a Worst<'a>, drawer: &'a Drawer<'a>, source: &'a Source, built: &'a Built) -> Self {
        let judge = Judge::new(search.problem, built, search.problem.limits).ignoring_output();
        Self { search, drawer, judge, source, built, steered_by: None, started: Instant::now() }
    }

    /// Builds the instrumented solution, where it has one.
    pub fn estimator(&self) -> Result<Estimator<'_>> {
        let Worst { pool, problem, .. } = *self.search;
        let profiler = pool.with_slot(|slot| Profiler::new(slot, problem, self.source, self.built))?;
        Ok(Estimator::new(self.drawer, &self.judge, profiler))
    }

    fn has_time(&self) -> bool {
        self.search.duration.is_none_or(|duration| self.started.elapsed() < duration)
    }

    fn is_over(&self, results: &Results) -> bool {
        results.breach.is_some() || self.search.count.is_some_and(|count| results.tried() >= count) || !self.has_time()
    }

    pub fn run(&mut self) -> Result<Results> {
        let classics = self.drawer.shapes.classics(self.search.seed);
        let mut state = State {
            results: Results::default(),
            waiting: classics.iter().cloned().collect(),
            classics,
            timed: HashSet::new(),
            corpus: Corpus::default(),
            random: Random::new(self.search.seed),
        };
        state.results.progress = Some(Progress::within(&self.source.name, self.search.count, self.search.duration));
        self.open(&mut state)?;
        if !self.is_over(&state.results) {
            let estimator = self.estimator()?;
            let steering = estimator.steering();
            match self.drawer.shapes.population() {
                Some(population) => self.sweep(&mut state, &estimator, population)?,
                None => self.go_in_laps(&mut state, &estimator)?,
            }
            // The last batch's best is timed however late it is.
            let best = Vec::from_iter(state.corpus.best().next().cloned());
            if state.results.breach.is_none() {
                self.time(&mut state, best, |_, _| false)?;
            }
            drop(estimator);
            self.steered_by = Some(steering);
        }
        state.results.progress = None;
        Ok(state.results)
    }

    /// Runs the ordinary build on shapes at the largest size, until `is_enough` says so of the results and of the length
    /// of the last input.
    fn time(
        &self,
        state: &mut State,
        mut shapes: Vec<Shape>,
        mut is_enough: impl FnMut(&Results, u64) -> bool + Send,
    ) -> Result<()> {
        let (drawer, State { results, timed, .. }) = (self.drawer, state);
        shapes.retain(|shape| !timed.contains(shape));
        self.search.pool.ordered(
            shapes.into_iter(),
            |slot, shape| {
                let recipe = Recipe { shape, size: drawer.full_size };
                let Some(input) = drawer.draw(slot, &recipe)? else { return Ok((recipe.shape, None)) };
                let trial = drawer.trial(slot, &input)?;
                Ok((recipe.shape, Some((self.judge.case(slot, &trial, Turn::Extra)?, input))))
            },
            |(shape, run)| {
                timed.insert(shape);
                let Some((outcome, input)) = run else { return Ok(ControlFlow::Continue(())) };
                let bytes = input.text.len();
                let flow = results.add(input, Some(outcome), drawer.full_size)?;
                Ok(if is_enough(results, bytes) { ControlFlow::Break(()) } else { flow })
            },
        )
    }

    fn open(&self, state: &mut State) -> Result<()> {
        let (mut inputs, mut all_bytes) = (0, 0);
        self.time(state, state.classics.clone(), |results, bytes| {
            (inputs, all_bytes) = (inputs + 1, all_bytes + bytes);
            self.is_over(results) || (inputs >= LEAST_OPENING && all_bytes >= OPENING_BYTES)
        })?;
        state.waiting.retain(|shape| !state.timed.contains(shape));
        Ok(())
    }

    /// Estimates every input, where there are few enough to number.
    fn sweep(&self, state: &mut State, estimator: &Estimator, population: u64) -> Result<()> {
        let scale = self.search.pool.with_slot(|slot| estimator.calibrate(slot, &state.classics[0], 1))?;
        let shapes = (0..population).map(|seed| Shape { settings: Vec::new(), seed });
        self.estimate_batch(state, estimator, scale, shapes)
    }

    /// Ends early if a whole round of laps finds no input that has not been tried.
    fn go_in_laps(&self, state: &mut State, estimator: &Estimator) -> Result<()> {
        loop {
            let before = state.results.tried();
            for times in LAP_LENGTHS {
                let scale = self.search.pool.with_slot(|slot| estimator.calibrate(slot, &state.classics[0], times))?;
                self.lap(state, estimator, scale)?;
                if self.is_over(&state.results) {
                    return Ok(());
                }
                if scale.is_heavy {
                    break;
                }
            }
            if state.results.tried() == before {
                return Ok(());
            }
        }
    }

    fn lap(&self, state: &mut State, estimator: &Estimator, scale: Scale) -> Result<()> {
        let (dials, plain) = (&self.drawer.dials, state.classics[0].clone());
        let earlier = std::mem::take(&mut state.corpus);
        let mut first = Vec::from_iter(earlier.best().chain(&state.classics).cloned());
        if earlier.best().next().is_none() {
            first.extend(corpus::neighbours(&plain, dials));
        }
        self.explore(state, estimator, scale, first)?;
        for _ in 0..CLIMBS {
            let near = state.corpus.best().next().map(|best| corpus::neighbours(best, dials));
            self.explore(state, estimator, scale, near.unwrap_or_default())?;
            let children = (0..BATCH).map(|_| state.corpus.child(&plain, dials, &mut state.random)).collect();
            self.explore(state, estimator, scale, children)?;
        }
        Ok(())
    }

    /// Estimates shapes batch by batch, and after each batch times a few at the largest size.
    fn explore(&self, state: &mut State, estimator: &Estimator, scale: Scale, shapes: Vec<Shape>) -> Result<()> {
        let length = (BATCH_BYTES / scale.bytes.max(1)).clamp(LEAST_BATCH, BATCH);
        for batch in state.corpus.unseen(shapes).chunks(length as usize) {
            if self.is_over(&state.results) {
                break;
            }
            self.estimate_batch(state, estimator, scale, batch.iter().cloned())?;
            if !self.is_over(&state.results) {
                let due = self.due(state);
                self.time(state, due, |results, _| self.is_over(results))?;
            }
        }
        Ok(())
    }

    /// The best that have not been timed, and then waiting classics. With none of those left, a variation on the best
    /// takes their place: no count sees what is slow inside a library, or in the processor's cache.
    fn due(&self, state: &mut State) -> Vec<Shape> {
        let mut due = state.corpus.leaders();
        due.truncate(2 * PROMOTED);
        due.retain(|shape| !state.timed.contains(shape));
        due.truncate(PROMOTED);
        if state.waiting.is_empty() {
            let mut variation = state.corpus.best().next().unwrap_or(&state.classics[0]).clone();
            corpus::change(&mut variation, &self.drawer.dials, &mut state.random);
            state.waiting.push_back(variation);
        }
        for shape in state.waiting.drain(..WAITING_TIMED.min(state.waiting.len())) {
            if !due.contains(&shape) {
                due.push(shape);
            }
        }
        due
    }

    fn estimate_batch(
        &self,
        state: &mut State,
        estimator: &Estimator,
        scale: Scale,
        shapes: impl Iterator<Item = Shape> + Send,
    ) -> Result<()> {
        let (drawer, State { results, corpus, .. }) = (self.drawer, state);
        self.search.pool.ordered(
            shapes,
            |slot, shape| {
                let mut reading = estimator.read(slot, &shape, scale)?;
                if let Some(reading) = reading.as_mut().filter(|reading| reading.needs_real_run) {
                    let trial = drawer.trial(slot, &reading.input)?;
                    reading.outcome = Some(self.judge.case(slot, &trial, Turn::Extra)?);
                }
                Ok(reading)
            },
            |reading| {
                if let Some(Reading { input, forecast, edges, hottest, outcome, .. }) = reading {
                    let shape = input.recipe.shape.clone();
                    results.forecasts.insert(shape.clone(), forecast);
                    corpus.add(Rated { shape, forecast }, &edges, hottest);
                    _ = results.add(input, outcome, drawer.full_size)?;
                }
                Ok(if self.is_over(results) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        )
    }
}
