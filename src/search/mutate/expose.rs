//! Looking for an input that exposes a program which the cases let through.

use super::{Deadline, Fate, Mutant, Mutate, Survivor, require_sound};
use crate::base::error::{Result, error};
use crate::base::notice::{Notice, Progress};
use crate::base::units::counted;
use crate::build::Built;
use crate::judging::{Judge, Mode, Outcome, SolutionResult};
use crate::problem::{Problem, Trial, Verdict};
use crate::run::{Slot, Turn};
use crate::search::admit::Admission;
use crate::search::engine::Engine;
use crate::search::evidence::{Budget, Evidence, Seen};

use crate::search::probe::{Observation, Probe};
use crate::search::searched::tally;
use crate::search::source::{Draw, Enumerated, Once, Recipe, RisingSizes, Source};
use crate::search::{Conclusion, Draws, Listed, Unsure};

/// The first so many inputs expose most faults.
const FIRST_INPUTS: u64 = 200;
/// So many inputs show how large a one the reference can answer.
const SIZING_INPUTS: u64 = 40;
/// On a guessed input, on which anything may hang, a variant first gets this part of the time limit.
const PREVIEW_PART: u32 = 8;

/// A program against the answer, on inputs on which the original is right.
struct AgainstOriginal<'a> {
    exposer: &'a Exposer<'a>,
    survivor: &'a Survivor,
    judge: Judge<'a>,
}

impl Probe for AgainstOriginal<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation> {
        let (mutate, mut outcome) = (self.exposer.mutate, self.judge.in_mode(slot, trial, mode)?);
        if !outcome.falls_short() || matches!(mode, Mode::Preview(..)) {
            return Ok(Observation::Ran(outcome.into()));
        }
        let Some(original) = self.exposer.run_original(slot, &outcome.trial)? else {
            return Ok(Observation::SetAside("the original fails on it too".into()));
        };
        // Many variants hang, so a time-out is not run again alone where it is plain: a busy machine does not make a
        // variant several times slower than the original.
        let limits = mutate.problem.limits;
        let is_plain = self.survivor.is_variant && mutate.limits_scaled_from(original.usage.cpu).time < limits.time;
        if outcome.verdict() == Some(Verdict::Tle) && !is_plain {
            outcome = Judge::new(mutate.problem, &self.survivor.built, limits).case(slot, trial, Turn::At(0))?;
        }
        require_sound(&outcome).map(|()| Observation::Ran(outcome.into()))
    }
}

pub struct Exposer<'a> {
    mutate: &'a Mutate<'a>,
    original: &'a Built,
    /// Up to the largest size that the reference can answer.
    drawn: Option<(Admission<'a>, Draws)>,
    listed: Option<(Admission<'a>, &'a Listed)>,
}

/// What the searches for all the survivors came to.
#[derive(Default)]
pub struct Exposures {
    /// The different inputs that exposed them.
    pub inputs: Vec<Trial>,
    /// Why finding no difference shows little, if it does.
    pub unsure: Vec<String>,
}

impl<'a> Exposer<'a> {
    pub fn new(mutate: &'a Mutate<'a>, original: &'a Built) -> Result<Self> {
        let admission = |inputs| mutate.pool.with_slot(|slot| Admission::new(slot, mutate.problem, inputs));
        let drawn =
            mutate.drawn.map(|(inputs, draws)| admission(inputs).map(|own| (own, draws.clone()))).transpose()?;
        let listed = mutate.listed.map(|listed| admission(&listed.from).map(|own| (own, listed))).transpose()?;
        let mut exposer = Self { mutate, original, drawn, listed };
        if let Some((admission, draws)) = exposer.drawn.as_ref().filter(|(own, _)| own.inputs.spec().is_some()) {
            let mut evidence = exposer.evidence(SIZING_INPUTS, Deadline(None));
            let mut source = RisingSizes::new(draws, true, &evidence);
            exposer.engine(admission, Vec::new()).run(&mut source, &mut evidence, &|| true, &mut |_| Ok(()))?;
            if let (Some((size, _)), Some(largest), Some((_, draws))) =
                (evidence.too_large, evidence.largest_size, &mut exposer.drawn)
            {
                Notice::SizesLimited { size }.say();
                draws.largest = largest;
            }
        }
        Ok(exposer)
    }

    fn problem(&self) -> &'a Problem {
        self.mutate.problem
    }

    fn is_guessing(&self) -> bool {
        let mut admissions = self.drawn.iter().map(|own| &own.0).chain(self.listed.iter().map(|own| &own.0));
        admissions.any(|admission| admission.inputs.guess().is_some())
    }

    fn engine<'b>(&'b self, admission: &'b Admission, probes: Vec<&'b dyn Probe>) -> Engine<'b> {
        Engine { pool: self.mutate.pool, admission, probes, preview_time: self.problem().limits.time / PREVIEW_PART }
    }

    fn evidence(&self, count: u64, deadline: Deadline) -> Evidence {
        let budget = Budget { count: Some(count), duration: deadline.left() };
        Evidence::new(tally(&SolutionResult::default(), 1), budget, Some(Seen::default()))
    }

    /// Random inputs add nothing to an enumeration of every legal input, but for finding most faults sooner.
    fn draw_count(&self) -> u64 {
        if self.mutate.listed.is_some_and(Listed::is_complete) { FIRST_INPUTS } else { self.mutate.count }
    }

    /// What a search that finds nothing has tried.
    pub fn searched(&self) -> String {
        let enumerated = self.mutate.listed.map(|listed| {
            let which = if listed.kept() < listed.count { "the simplest" } else { "all" };
            format!("{which} {}", counted(listed.kept(), listed.noun))
        });
        let draws_too = self.drawn.is_some() && !self.mutate.listed.is_some_and(Listed::is_complete);
        let generated = draws_too.then(|| format!("up to {}", counted(self.draw_count(), "generated input")));
        let tried: Vec<String> = enumerated.into_iter().chain(generated).collect();
        if tried.is_empty() {
            "no input, for lack of a spec, a generator or an enumerator".into()
        } else {
            tried.join(" and ") + if self.is_guessing() { " of a guessed spec, unvalidated" } else { "" }
        }
    }

    /// The original's pass on a new input. Nothing if it fails on one that is guessed.
    pub fn run_original(&self, slot: &mut Slot, trial: &Trial) -> Result<Option<Outcome>> {
        let (problem, name) = (self.problem(), &self.original.program.name);
        let outcome = Judge::new(problem, self.original, problem.limits).case(slot, trial, Turn::At(0))?;
        let Some(verdict) = outcome.verdict().filter(|_| outcome.falls_short()) else { return Ok(Some(outcome)) };
        if self.is_guessing() {
            Notice::OriginalFailsGuess { solution: name.clone() }.say();
            return Ok(None);
        }
        require_sound(&outcome)?;
        Err(error!(
            "mutate needs a right solution, and {name} itself is {verdict} on {}: {}\nmend it first; `judge stress` shrinks such an input",
            trial.name,
            outcome.message()
        ))
    }

    /// Settles the fate of each survivor. Each gets the first inputs before any gets the rest, so that a harmless one
    /// cannot use up a time budget.
    pub fn expose_all(
        &self,
        survivors: &mut [Survivor],
        mutants: &mut [Mutant],
        deadline: Deadline,
    ) -> Result<Exposures> {
        let mut exposures = Exposures::default();
        for most in [FIRST_INPUTS, u64::MAX] {
            let left = Vec::from_iter(survivors.iter_mut().filter(|survivor| survivor.exposed_by.is_none()));
            let progress = Progress::new("looking for inputs", Some(left.len() as u64));
            for survivor in left.into_iter().take_while(|_| !deadline.has_passed()) {
                let mut searches = self.search(survivor, &exposures.inputs, most, deadline)?;
                let mutant = &mut mutants[survivor.place];
                match searches.last_mut().and_then(Evidence::take_finding).filter(|finding| finding.found.is_sure()) {
                    Some(finding) => exposures.record(finding.found.outcome, survivor, mutant)?,
                    None if most == FIRST_INPUTS || deadline.has_passed() => {}
                    None => mutant.fate = exposures.fate_of_unexposed(&searches),
                }
                progress.advance();
            }
        }
        if survivors.iter().any(|survivor| mutants[survivor.place].fate == Fate::Untried) {
            exposures
                .unsure
                .push("the time ran out while some variants that pass the cases were still being tried".into());
        }
        exposures.unsure.sort();
        exposures.unsure.dedup();
        Ok(exposures)
    }

    /// `source` makes the source, each time that the search starts.
    fn run<S: Source>(
        &self,
        probe: &dyn Probe,
        admission: &Admission,
        budget: (u64, Deadline),
        source: impl Fn(&Evidence) -> S,
    ) -> Result<Evidence> {
        let engine = self.engine(admission, vec![probe]);
        engine.search(|still_counts| {
            let mut evidence = self.evidence(budget.0, budget.1);
            evidence.is_of_a_program = admission.inputs.spec().is_none();
            engine.run(&mut source(&evidence), &mut evidence, still_counts, &mut |_| Ok(()))?;
            evidence.require_answers().map(|()| evidence)
        })
    }

    /// The inputs that exposed others, then random ones, then the enumeration: at most `most` of each, up to a failure.
    /// The evidence of the first is returned only if it has that failure.
    fn search(&self, survivor: &Survivor, known: &[Trial], most: u64, deadline: Deadline) -> Result<Vec<Evidence>> {
        let judge = Judge::new(self.problem(), &survivor.built, self.problem().limits).believing_kills();
        let probe = AgainstOriginal { exposer: self, survivor, judge };
        let has_failed = |evidence: &Evidence| matches!(evidence.conclusion(), Conclusion::Failed);

        let mut searches = Vec::new();
        let any = self.drawn.as_ref().map(|own| &own.0).or(self.listed.as_ref().map(|own| &own.0));
        if let Some(admission) = any.filter(|_| most > FIRST_INPUTS) {
            let given =
                |trial: &Trial| Draw::required(Recipe::Given { name: trial.name.clone(), text: trial.input.clone() });
            let evidence = self.run(&probe, admission, (most, deadline), |_| Once::new(known.iter().map(given)))?;
            searches.extend(Some(evidence).filter(has_failed));
        }
        if let Some((admission, draws)) = self.drawn.as_ref().filter(|_| searches.is_empty()) {
            let is_of_spec = admission.inputs.spec().is_some();
            searches.push(self.run(&probe, admission, (self.draw_count().min(most), deadline), |evidence| {
                RisingSizes::new(draws, is_of_spec, evidence).spread_over(self.mutate.count, evidence)
            })?);
        }
        let is_due = !searches.iter().any(has_failed) && (most > FIRST_INPUTS || self.drawn.is_none());
        if let Some((admission, listed)) = self.listed.as_ref().filter(|_| is_due) {
            searches
                .push(self.run(&probe, admission, (most, deadline), |_| Enumerated::new(listed.again(), None, false))?);
        }
        Ok(searches)
    }
}

impl Exposures {
    fn record(&mut self, found: Outcome, survivor: &mut Survivor, mutant: &mut Mutant) -> Result<()> {
        if self.inputs.iter().all(|known| known.name != found.trial.name) {
            self.inputs.push(found.trial.clone());
        }
        (mutant.fate, mutant.verdict) = (Fate::Missed, found.verdict());
        (mutant.input, mutant.message) = (Some(found.input_text()?), found.message());
        survivor.exposed_by = Some(found);
        Ok(())
    }

    /// One search that passes is enough, unless another met an input whose answer is disputed.
    fn fate_of_unexposed(&mut self, searches: &[Evidence]) -> Fate {
        let (mut has_passed, mut reasons) = (false, Vec::new());
        for evidence in searches {
            match evidence.conclusion() {
                Conclusion::Passed { complete: true } => return Fate::Equivalent,
                Conclusion::Passed { complete: false } | Conclusion::Failed => has_passed = true,
                Conclusion::Unsure(disputed @ Unsure::Disputed { .. }) => self.unsure.extend(disputed.reasons()),
                Conclusion::Unsure(unsure) => reasons.extend(unsure.reasons()),
                Conclusion::NotJudged(fault) => reasons.extend(fault.to_string().lines().next().map(Into::into)),
            }
        }
        if searches.is_empty() {
            reasons.push("there is no spec, generator or enumerator to try the variants that pass the cases".into());
        }
        self.unsure.extend(reasons.into_iter().take(1).filter(|_| !has_passed));
        Fate::NoDifferenceFound
    }
}
