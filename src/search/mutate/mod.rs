//! Measuring a corpus by the faulty variants that it lets through, and finding cases that catch them.
//!
//! `variants` plants the faults, `screen` puts them to the cases, `expose` looks for an input that exposes each
//! survivor, and `cover` picks few inputs that expose them all.

mod cover;
mod expose;
mod outcome;
mod screen;
mod variants;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use self::expose::{Exposer, Exposures};
pub use self::outcome::{Fate, Mutant, Mutation};
use super::{Draws, Inputs, Listed, enumerate};
use crate::base::error::{Context, Result, bail};
use crate::base::{files, text};
use crate::build::{Built, Source};
use crate::judging::{FORMAT, Outcome};
use crate::load::Store;
use crate::problem::{Limits, Problem, Verdict};
use crate::run::Pool;

/// On each input a variant gets this many times the original's time, and this much more.
const TIME_FACTOR: u32 = 5;
const TIME_MARGIN: Duration = Duration::from_millis(100);
/// With this many variants to build, precompiling a header pays for itself.
const WORTH_PRECOMPILING: usize = 16;
/// The parts of a time budget by which the screening, the searches and the cover end. Each step is of little use
/// without the next.
const STEPS_END: [f64; 3] = [0.6, 0.9, 1.0];
/// With no size asked for, all of a spec's inputs are tried if there are at most so many, and else only the simplest.
const MOST_FOR_PROOF: usize = 200_000;
const SIMPLEST_TRIED: usize = 5000;

pub struct Mutate<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub drawn: Option<(&'a Inputs, &'a Draws)>,
    pub listed: Option<&'a Listed>,
    /// How many generated inputs a search tries.
    pub count: u64,

    pub max_variants: Option<usize>,
    pub duration: Option<Duration>,
    /// Whether the problem's wrong solutions that pass the cases are looked into as well.
    pub tries_wrong_solutions: bool,
}

#[derive(Clone, Copy)]
struct Deadline(Option<Instant>);

impl Deadline {
    fn left(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }
}

/// A program that passes the cases.
struct Survivor {
    /// Its place among the mutants.
    place: usize,
    built: Built,
    /// Else it is a solution that the problem declares wrong.
    is_variant: bool,
    exposed_by: Option<Outcome>,
}

/// A verdict that is the problem's fault says nothing about a variant.
fn require_sound(result: &Outcome) -> Result<()> {
    match result.verdict() {
        Some(Verdict::Je) => bail!(Role, "JE on {}: {}", text::escape_line(&result.trial.name), result.message()),
        _ => Ok(()),
    }
}

impl Mutate<'_> {
    /// Whether it has faults to plant in the language of this source.
    pub fn knows(problem: &Problem, source: &Source) -> bool {
        let language =
            source.path().filter(|path| path.is_file()).and_then(|path| problem.builder.languages().of(path));
        language.is_some_and(|language| variants::of(b"", &language.code).is_ok())
    }

    /// The enumeration to try, since every survivor needs all of it.
    pub fn list(pool: &Pool, problem: &Problem, inputs: Inputs, size: Option<u64>) -> Result<Listed> {
        let all =
            inputs.spec().filter(|_| size.is_none()).and_then(|narrowed| enumerate::all_of(narrowed, MOST_FOR_PROOF));
        let all = all.map_or_else(|| enumerate(pool, problem, &inputs, size, Some(SIMPLEST_TRIED)), Ok)?;
        Listed::new(inputs, all, usize::MAX)
    }

    pub fn run(&self, source: &Source, store: Option<&mut Store>) -> Result<Mutation> {
        let Self { problem, .. } = *self;
        let after = |part| Deadline(self.duration.map(|duration| Instant::now() + duration.mul_f64(part)));
        let [screening_ends, searches_end, cover_ends] = STEPS_END.map(after);
        let path = source.path().unwrap_or(Path::new(""));
        let text = fs::read(path).at("read", path)?;
        let language = problem.builder.languages().of(path).cloned().unwrap_or_default();
        let all = variants::of(&text, &language.code).map_err(|fault| fault.within(&source.name))?;
        let (original, cases) = self.time_original(source)?;
        let exposer = Exposer::new(self, &original)?;
        let chosen = Vec::from_iter(self.choose_among(all.len()).map(|place| (place, &all[place])));
        if chosen.len() >= WORTH_PRECOMPILING {
            problem.builder.precompile_for(&text, &language)?;
        }
        let described = all.iter().map(|variant| {
            let (line, before, after) = variant.diff(&text);
            Mutant { before, after, ..Mutant::untried(format!("{}:{line}", files::name_of(path)), variant.kind) }
        });
        let mut mutants: Vec<Mutant> = described.collect();
        let mut survivors = self.screen(source, &text, &chosen, &cases, &mut mutants, screening_ends)?;
        if self.tries_wrong_solutions {
            survivors.extend(self.wrong_solutions_that_pass(&mut mutants)?);
        }

        let Exposures { inputs: exposing, mut unsure } =
            exposer.expose_all(&mut survivors, &mut mutants, searches_end)?;
        survivors.retain(|survivor| survivor.exposed_by.is_some());
        let cover = self.cover(&exposer, &survivors, &exposing, cover_ends)?;
        let mut written = Vec::new();
        if let Some(store) = store {
            for (trial, caught) in &cover {
                let name = store.add("mutant-", trial, &trial.name)?;
                caught.iter().for_each(|&number| mutants[survivors[number].place].case = Some(name.clone()));
                written.push(files::shown(&store.folder().join(format!("{name}.in"))));
            }
        }
        let solutions = mutants.split_off(all.len());
        if !all.is_empty() && mutants.iter().all(|mutant| mutant.fate == Fate::Untried) {
            unsure = vec!["there was no time to try any variant".into()];
        }
        unsure.retain(|_| survivors.is_empty());
        Ok(Mutation {
            format: FORMAT,
            ok: survivors.is_empty() && unsure.is_empty(),
            unsure,
            problem: problem.name.clone(),
            solution: source.name.clone(),
            cases: cases.len(),
            seed: self.drawn.map(|(_, draws)| draws.seed),
            searched: exposer.searched(),
            variants: mutants,
            solutions,
            cover: cover.len(),
            written,
            new_cases: cover.into_iter().map(|(trial, _)| trial).collect(),
        })
    }

    /// The places of the variants to try, in order. Either budget takes them from all over the source.
    fn choose_among(&self, all: usize) -> impl Iterator<Item = usize> {
        let most = self.max_variants.unwrap_or(usize::MAX).min(all);
        let mut numbers = Vec::from_iter(0..most);
        if self.duration.is_some() {
            numbers.sort_by_key(|number| number.reverse_bits());
        }
        numbers.into_iter().map(move |number| number * all / most)
    }

    /// A variant's limits on an input, from what the original took on it.
    fn limits_scaled_from(&self, original: Duration) -> Limits {
        let time = original * TIME_FACTOR + TIME_MARGIN;
        Limits { time: time.min(self.problem.limits.time), ..self.problem.limits }
    }
}
