//! Measuring a corpus by the faulty variants that it lets through, and finding cases that catch them.

mod hunt;
mod outcome;
mod variants;

use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::hunt::{Hunter, Round, carries_over, greedy_cover};
pub use self::outcome::{Fate, Mutation, Suspect};
use self::variants::Variant;
use super::Draws;
use crate::base::error::{Context, Result, bail};
use crate::base::notice::Progress;
use crate::base::{files, text};
use crate::build::{Built, Flavour, Origin, Setting, Source};
use crate::judging::{CaseResult, FORMAT, Judge, Suite, build_all};
use crate::load::Store;
use crate::problem::{Case, Limits, Problem, Trial, Verdict};
use crate::run::{Pool, Slot, Start};

/// On each case a variant gets this many times the original's time, and this much more.
const SCALE: (u32, Duration) = (5, Duration::from_millis(100));
/// With this many variants to build, precompiling a header pays for itself.
const WORTH_PRECOMPILING: usize = 16;

/// A cover may choose among this many generated inputs, besides those that the hunts found.
const SPARE_INPUTS: u64 = 24;

pub struct Mutate<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub draws: Option<&'a Draws>,
    /// How many generated inputs a hunt tries.
    pub count: u64,
    /// For the enumerator.
    pub size: Option<u64>,
    pub max_variants: Option<usize>,
    pub duration: Option<Duration>,
    pub start: Start,
}

/// A program that passes the cases.
struct Survivor {
    /// Its place among the suspects.
    place: usize,
    built: Built,
    exposed_by: Option<CaseResult>,
}

/// A verdict that is the problem's fault says nothing about a variant.
fn require_sound(result: &CaseResult) -> Result<()> {
    match result.verdict {
        Some(Verdict::Je) => bail!("JE on {}: {}", result.name, result.message),
        _ => Ok(()),
    }
}

fn suspect(name: String, kind: &'static str) -> Suspect {
    let (before, after, message) = Default::default();
    Suspect { name, kind, before, after, fate: Fate::Untried, verdict: None, case: None, input: None, message }
}

/// Settles the fate of each survivor. Returns the different inputs that exposed them.
fn hunt_all(
    hunter: &Hunter,
    survivors: &mut [Survivor],
    suspects: &mut [Suspect],
    deadline: Option<Instant>,
) -> Result<Vec<CaseResult>> {
    let mut exposing: Vec<CaseResult> = Vec::new();
    for (round, title) in [(Round::Quick, "hunting for inputs"), (Round::Rest, "hunting further")] {
        let left = Vec::from_iter(survivors.iter_mut().filter(|survivor| survivor.exposed_by.is_none()));
        let progress = Progress::new(title, Some(left.len() as u64));
        for survivor in left {
            let (fate, found) = hunter.hunt(&survivor.built, &exposing, round, deadline)?;
            let suspect = &mut suspects[survivor.place];
            suspect.fate = fate;
            if let Some(found) = &found {
                (suspect.verdict, suspect.input, suspect.message) =
                    (found.verdict, found.input.clone(), found.message.clone());
                exposing.extend((found.position >= exposing.len() as u64).then(|| found.clone()));
            }
            survivor.exposed_by = found;
            progress.advance();
        }
    }
    Ok(exposing)
}

impl Mutate<'_> {
    pub fn run(&self, source: &Source, store: Option<&mut Store>) -> Result<Mutation> {
        let Self { problem, .. } = *self;
        // A variant that passes the cases says nothing until it is hunted, so a part of the time is kept for that.
        let [screening_ends, deadline] =
            [2, 3].map(|thirds| self.duration.map(|duration| Instant::now() + duration / 3 * thirds));
        let path = source.path().unwrap_or(Path::new(""));
        let text = fs::read(path).at("read", path)?;
        let language = problem.builder.languages().of(path).cloned().unwrap_or_default();
        let all = variants::of(&text, &language.code).map_err(|fault| fault.within(&source.name))?;
        let (cases, hunter) = (self.timed_cases(source)?, Hunter::new(self)?);
        // A budget takes variants from all over the source.
        let most = self.max_variants.unwrap_or(usize::MAX).min(all.len());
        let mut numbers = Vec::from_iter(0..most);
        if self.duration.is_some() {
            numbers.sort_by_key(|number| number.reverse_bits());
        }
        let chosen: Vec<usize> = numbers.into_iter().map(|number| number * all.len() / most).collect();
        if chosen.len() >= WORTH_PRECOMPILING {
            problem.builder.precompile_for(&text, &language)?;
        }
        let described = all.iter().map(|variant| {
            let (line, before, after) = variant.diff(&text);
            Suspect { before, after, ..suspect(format!("{}:{line}", files::name_of(path)), variant.kind) }
        });
        let mut suspects: Vec<Suspect> = described.collect();
        let mut survivors = self.screen(
            source,
            &text,
            &Vec::from_iter(chosen.iter().map(|&place| (place, &all[place]))),
            &cases,
            &mut suspects,
            screening_ends,
        )?;
        survivors.extend(self.wrong_solutions_that_pass(&mut suspects)?);

        let exposing = hunt_all(&hunter, &mut survivors, &mut suspects, deadline)?;
        survivors.retain(|survivor| survivor.exposed_by.is_some());
        let longest = cases.iter().map(|(_, limits)| limits.time).max().unwrap_or(problem.limits.time);
        let mut trials: Vec<Trial> = exposing.iter().filter_map(CaseResult::trial).cloned().collect();
        if let Some(draws) = self.draws.filter(|_| !survivors.is_empty()) {
            trials.extend(self.pool.map(0..SPARE_INPUTS.min(self.count), |slot, index| {
                let input = draws.draw(slot, problem, index, Start::Fresh)?;
                problem.trial_for(slot, &draws.origin(index), &input, Start::Fresh)
            })?);
        }
        let mut seen = HashSet::new();
        trials.retain(|trial| seen.insert(trial.input.hash().ok()));
        let cover = self.cover(&survivors, &trials, Limits { time: longest, ..problem.limits })?;
        let mut written = Vec::new();
        if let Some(store) = store {
            for (input, caught) in &cover {
                let trial = &trials[*input];
                let name = store.add("mutant-", trial, &trial.name)?;
                caught.iter().for_each(|&number| suspects[survivors[number].place].case = Some(name.clone()));
                written.push(files::shown(&store.folder().join(format!("{name}.in"))));
            }
        }
        let solutions = suspects.split_off(all.len());
        Ok(Mutation {
            format: FORMAT,
            ok: survivors.is_empty(),
            problem: problem.name.clone(),
            solution: source.name.clone(),
            cases: cases.len(),
            seed: self.draws.map(|draws| draws.seed),
            searched: hunter.searched(),
            variants: suspects,
            solutions,
            cover: cover.len(),
            written,
        })
    }

    /// Checks that the original is accepted. Returns the cases with a variant's limits on each, quickest first.
    fn timed_cases(&self, source: &Source) -> Result<Vec<(&Case, Limits)>> {
        let Self { pool, problem, .. } = *self;
        let original = build_all(pool, problem, std::slice::from_ref(source), Flavour::Release)?.remove(0)?;
        let result = Suite::new(pool, problem, problem.cases.iter().collect()).run(&original, None, &mut |_| Ok(()))?;
        if result.verdict != Some(Verdict::Ac) {
            let why = result.failures().next().map_or_else(
                || text::first_lines(&result.message, 10),
                |case| format!("{}: {}", case.name, case.message),
            );
            let verdict =
                result.verdict.map_or("not judged, for lack of answers".into(), |verdict| verdict.to_string());
            bail!("mutate needs an accepted solution, and {} is {verdict}\n{why}", source.name);
        }
        let timed = result.cases.iter().map(|case| {
            let time = (Duration::from_secs_f64(case.cpu_ms / 1000.0) * SCALE.0 + SCALE.1).min(problem.limits.time);
            (&problem.cases[case.position as usize], Limits { time, ..problem.limits })
        });
        let mut timed: Vec<_> = timed.collect();
        // In coarse steps, so that noise does not reorder the small cases from run to run.
        timed.sort_by_key(|(_, limits)| limits.time.as_millis() / 100);
        Ok(timed)
    }

    /// Builds a text in a folder where it has the original's name and neighbours.
    fn build_copy(&self, slot: &mut Slot, original: &Source, text: &[u8]) -> Result<Option<Built>> {
        let (builder, path) = (&self.problem.builder, original.path().unwrap_or(Path::new("")));
        let (home, draft) = (files::folder_of(path).canonicalize().at("read", path)?, builder.cache().draft()?);
        let copy = draft.path().join(files::name_of(path));
        fs::write(&copy, text).at("write", &copy)?;
        let is_module = |entry: &&std::path::PathBuf| entry.is_dir() || entry.extension() == path.extension();
        for neighbour in
            files::entries(&home)?.iter().filter(is_module).filter(|entry| entry.file_name() != path.file_name())
        {
            std::os::unix::fs::symlink(neighbour, draft.path().join(files::name_of(neighbour)))
                .at("write in", draft.path())?;
        }
        let mut setting = Setting::clone(&original.setting);
        setting.header_folders.push(home);
        let source = Source {
            name: format!("a variant of {}", original.name),
            origin: Origin::Path(copy),
            setting: Arc::new(setting),
            ..original.clone()
        };
        Ok(builder.build(slot, &source, Flavour::Transient, self.problem.limits.memory)?.ok())
    }

    /// Builds each variant and runs it up to its first failing case. Returns those that have none.
    fn screen(
        &self,
        original: &Source,
        text: &[u8],
        variants: &[(usize, &Variant)],
        cases: &[(&Case, Limits)],
        suspects: &mut [Suspect],
        deadline: Option<Instant>,
    ) -> Result<Vec<Survivor>> {
        let Self { pool, problem, .. } = *self;
        let Some(unchanged) = pool.with_slot(|slot| self.build_copy(slot, original, text))? else {
            bail!("a copy of {} does not build away from its folder; put all its code in one file", original.name);
        };
        let own_code = unchanged.machine_code();
        let (mut programs, mut survivors) = (HashSet::<blake3::Hash>::from_iter(own_code), Vec::new());
        let progress = Progress::new("trying variants", Some(variants.len() as u64));
        let work = |slot: &mut Slot, &(place, variant): &(usize, &Variant)| {
            let Some(built) = self.build_copy(slot, original, &variant.apply(text))? else { return Ok((place, None)) };
            let (code, mut failure) = (built.machine_code(), None);
            for (case, limits) in cases.iter().filter(|_| code.is_none() || code != own_code) {
                let trial = problem.open(slot, case)?;
                let result = Judge::new(problem, &built, *limits).case(slot, &trial, 0)?;
                require_sound(&result)?;
                if result.failed() {
                    failure = Some(CaseResult { detail: None, ..result });
                    break;
                }
            }
            Ok((place, Some((built, code, failure))))
        };
        pool.ordered(
            variants.iter().take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)),
            work,
            |(place, tried)| {
                let suspect = &mut suspects[place];
                match tried {
                    None => suspect.fate = Fate::DoesNotBuild,
                    Some((_, Some(code), _)) if !programs.insert(code) => suspect.fate = Fate::SameProgram,
                    Some((_, _, Some(failure))) => {
                        (suspect.fate, suspect.verdict, suspect.case, suspect.message) =
                            (Fate::Caught, failure.verdict, Some(failure.name), failure.message);
                    }
                    Some((built, ..)) => survivors.push(Survivor { place, built, exposed_by: None }),
                }
                progress.advance();
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(survivors)
    }

    fn wrong_solutions_that_pass(&self, suspects: &mut Vec<Suspect>) -> Result<Vec<Survivor>> {
        let Self { pool, problem, .. } = *self;
        let must_fail =
            |rule: &crate::problem::Rule| !rule.required.is_empty() && !rule.required.contains(&Verdict::Ac);
        let wrong = problem.solutions.iter().filter(|entry| entry.expectation.rules.iter().any(must_fail));
        let mut suite = Suite::new(pool, problem, problem.cases.iter().collect());
        suite.stop.max_failures = 1;
        let mut survivors = Vec::new();
        for contender in
            build_all(pool, problem, &Vec::from_iter(wrong.map(|entry| entry.source.clone())), Flavour::Release)?
        {
            let contender = match contender {
                Ok(contender) => contender,
                Err(missing) => {
                    crate::base::notice::warn(format!("skipped {missing}"));
                    continue;
                }
            };
            if let (Some(Verdict::Ac), Ok(built)) =
                (suite.run(&contender, None, &mut |_| Ok(()))?.verdict, contender.built)
            {
                survivors.push(Survivor { place: suspects.len(), built, exposed_by: None });
                suspects.push(suspect(contender.source.name, "declared wrong"));
            }
        }
        Ok(survivors)
    }

    /// Tries every input on every missed program, and picks few that catch them all.
    fn cover(&self, missed: &[Survivor], trials: &[Trial], scaled: Limits) -> Result<Vec<(usize, Vec<usize>)>> {
        let progress = Progress::new("choosing cases", Some(trials.len() as u64));
        let exposes = self.pool.map(trials.iter(), |slot, trial| {
            progress.advance();
            let exposes = missed.iter().map(|survivor| match &survivor.exposed_by {
                Some(own) if own.name != trial.name => {
                    Ok(carries_over(&Judge::new(self.problem, &survivor.built, scaled).once(slot, trial)?, own))
                }
                own => Ok(own.is_some()),
            });
            exposes.collect::<Result<Vec<bool>>>()
        })?;
        Ok(greedy_cover(&exposes))
    }
}
