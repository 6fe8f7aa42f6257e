//! Making new cases whose answers have been confirmed.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use super::admit::{Admission, Admitted, Rejection, with_input};
use super::engine::Engine;
use super::evidence::{Budget, Evidence, Seen};
use super::probe::{Observation, Probe};
use super::source::{Batch, Demand, Draw, Enumerated, RisingSizes, Source};
use super::{Draws, Inputs, UNVALIDATED};
use crate::base::blob::Blob;
use crate::base::error::{Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice::{Notice, Progress};
use crate::base::units::{counted, thousands};
use crate::judging::{Legality, Mode, Tally};
use crate::load::{Store, answer_path};
use crate::problem::{Data, Enumeration, Problem, Trial, USUAL_SIZE};
use crate::run::{Pool, Slot};

/// A generator that has given nothing new for this many seeds has nothing more to give.
const FRUITLESS_SEEDS: u64 = 300;

fn require_valid(slot: &mut Slot, problem: &Problem, input: &Blob, name: &str) -> Result<()> {
    let refusal = problem.validate_new(slot, input)?;
    refusal.map_or(Ok(()), |reason| Err(with_input(error!(Role, "{name} is invalid: {reason}"), input)))
}

/// Fails unless the trial has an answer, which the problem's own check accepts.
fn require_answer(slot: &mut Slot, problem: &Problem, trial: &Trial) -> Result<()> {
    let Some(answer) = &trial.answer else {
        bail!(
            "{} has no oracle to give answers; pass --reference with a solution that is known to be right",
            problem.name
        );
    };
    match problem.jury.dispute(slot, trial, answer)? {
        Some(reason) => bail!(Role, "{}: the checker rejects the reference's own answer: {reason}", trial.name),
        None => Ok(()),
    }
}

fn answered(slot: &mut Slot, problem: &Problem, name: &str, input: &Blob) -> Result<Trial> {
    let trial = problem.new_trial(slot, name, input)?;
    require_answer(slot, problem, &trial).map(|()| trial)
}

/// Passes the inputs that are fit to be cases: nothing speaks against them, or against their answers.
struct FitForCase<'a>(&'a Admission<'a>);

impl Probe for FitForCase<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, _: Mode) -> Result<Observation> {
        let Self(admission) = self;
        if admission.is_guessed(trial) {
            let mut doubts = Vec::from_iter(admission.habits(trial, None)?.1);
            match (admission.confirm(slot, trial, &mut doubts)?, doubts.first()) {
                (Admitted::Ready(_), None) => {}
                (Admitted::Ready(_), Some(doubt)) => return Ok(Observation::SetAside(doubt.reasons().join("; "))),
                (Admitted::Rejected(Rejection::SetAside { reason, .. } | Rejection::Disputed(reason)), _) => {
                    return Ok(Observation::SetAside(reason));
                }
                (Admitted::Rejected(_), _) => return Ok(Observation::SetAside("a second run refuses it".into())),
            }
        }
        require_answer(slot, admission.problem, trial).map(|()| Observation::NothingFound)
    }
}

/// Up to `count` inputs of rising size that are fit to be cases, with their answers.
pub fn small_cases(
    pool: &Pool,
    problem: &Problem,
    (inputs, draws): (&Inputs, &Draws),
    count: u64,
    duration: Option<Duration>,
) -> Result<Vec<Trial>> {
    let admission = pool.with_slot(|slot| Admission::new(slot, problem, inputs))?;
    let probe = FitForCase(&admission);
    let engine = Engine { pool, admission: &admission, probes: vec![&probe], preview_time: problem.limits.time };
    let mut evidence = Evidence::new(Tally::default(), Budget { count: Some(count), duration }, Some(Seen::default()));
    let (small, mut trials) = (draws.clone().at_most(USUAL_SIZE), Vec::new());
    let mut source = RisingSizes::new(&small, false, &evidence).spread_over(count, &evidence);
    engine.run(&mut source, &mut evidence, &|| true, &mut |trial| {
        trials.push(trial.clone());
        Ok(())
    })?;
    // Their answers may be those of forks.
    pool.map(trials.into_iter(), |slot, trial| problem.new_trial(slot, &trial.name, &trial.input))
}

/// Seed after seed, at the largest size.
struct Seeds<'a> {
    draws: &'a Draws,
    /// After so many in a row with nothing new there are no more to be had.
    patience: u64,
}

impl Source for Seeds<'_> {
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>> {
        // No more are begun than are still wanted, since a large one is costly.
        let length =
            evidence.left().min(self.patience.checked_sub(evidence.since_last_judged).filter(|&left| left > 0)?);
        let draws = self.draws;
        let draw = move |index| Draw::seeded(draws, draws.seed.wrapping_add(index), draws.largest, Demand::Required);
        Some(Batch::new(evidence, (evidence.drawn..evidence.drawn + length).map(draw)))
    }
}

pub struct Maker<'a> {
    pool: &'a Pool,
    problem: &'a Problem,
    pub store: Store,
    /// The inputs of the problem's cases, if they count as being there already.
    known: HashSet<blake3::Hash>,
    pub written: Vec<String>,
    /// Whether their inputs come from a guess, and no validator has passed them.
    pub are_unvalidated: bool,
}

impl<'a> Maker<'a> {
    /// In a folder that is part of the problem, an input that is among the problem's cases is no new one.
    pub fn new(pool: &'a Pool, problem: &'a Problem, store: Store) -> Result<Self> {
        let known = pool.map(problem.cases.iter().filter(|_| store.placement.is_in_problem), |slot, case| {
            problem.input_of(slot, case)?.hash()
        })?;
        // For the warning about a validator that refuses nothing.
        pool.with_slot(|slot| problem.is_validated(slot))?;
        Ok(Self {
            pool,
            problem,
            store,
            known: known.into_iter().collect(),
            written: Vec::new(),
            are_unvalidated: false,
        })
    }

    /// Writes each new input of a source that is fit to be a case, up to `count` of them.
    fn write(
        &mut self,
        inputs: &Inputs,
        source: &mut dyn Source,
        prefix: &str,
        count: Option<u64>,
        progress: Progress,
    ) -> Result<Evidence> {
        let Self { pool, problem, .. } = *self;
        let admission = pool.with_slot(|slot| Admission::new(slot, problem, inputs))?;
        self.are_unvalidated = admission.legality == Legality::Likely;
        let (prefix, mark) = if self.are_unvalidated { (UNVALIDATED, " (unvalidated)") } else { (prefix, "") };
        let seen = Seen::default();
        self.store.hashes().chain(&self.known).for_each(|hash| _ = seen.insert(*hash));

        let mut evidence = Evidence::new(Tally::default(), Budget { count, duration: None }, Some(seen));
        evidence.is_of_a_program = inputs.spec().is_none();
        evidence.progress = Some(progress);
        let probe = FitForCase(&admission);
        let engine = Engine { pool, admission: &admission, probes: vec![&probe], preview_time: problem.limits.time };
        engine.run(source, &mut evidence, &|| true, &mut |trial| {
            self.written.push(self.store.add(prefix, trial, &format!("{}{mark}", trial.name))?);
            Ok(())
        })?;
        evidence.progress = None;
        evidence.require_answers()?;
        if let Some(reason) = evidence.disputed.reason().or(evidence.set_aside.reason()) {
            Notice::NoSureAnswer { reason: reason.into() }.say();
        }
        Ok(evidence)
    }

    pub fn generate(&mut self, inputs: &Inputs, draws: &Draws, count: u64) -> Result<()> {
        let population = draws.population()?;
        if let Some(population) = population.filter(|&population| population < count) {
            bail!(
                "{} distinct cases were asked for, and only {} exist; ask for fewer, or use --all",
                thousands(count),
                thousands(population)
            );
        }
        // A generator that knows its population may pass over most of it before it comes to the last few.
        let patience = FRUITLESS_SEEDS + 8 * population.unwrap_or(0);
        let progress = Progress::new("generating", Some(count));
        let evidence = self.write(inputs, &mut Seeds { draws, patience }, "gen-", Some(count), progress)?;
        evidence.require_legal_inputs()?;
        if evidence.judged < count {
            bail!(
                "{} distinct cases were asked for, and only {} new ones seem to exist: {} more seeds gave nothing new. Those are in {}",
                thousands(count),
                thousands(evidence.judged),
                thousands(patience),
                shown(self.store.folder())
            );
        }
        Ok(())
    }

    pub fn enumerate(&mut self, inputs: &Inputs, all: Enumeration) -> Result<()> {
        let (progress, prefix) = (Progress::new("writing", Some(all.count)), format!("{}-", all.noun));
        self.write(inputs, &mut Enumerated::new(all, None, true), &prefix, None, progress)?.require_legal_inputs()
    }

    /// Adds one input that the user gave, with their answer or else the oracle's.
    pub fn add(&mut self, name: Option<&str>, input: &Blob, answer: Option<Blob>) -> Result<Trial> {
        let (problem, has_oracle) = (self.problem, self.problem.roles.oracle.is_some());
        let trial = self.pool.with_slot(|slot| {
            require_valid(slot, problem, input, "the input")?;
            let trial = if has_oracle {
                answered(slot, problem, "the input", input)?
            } else {
                Trial { input: input.clone(), ..Trial::default() }
            };
            match answer
                .as_ref()
                .filter(|_| has_oracle)
                .map(|answer| problem.jury.dispute(slot, &trial, answer))
                .transpose()?
                .flatten()
            {
                Some(reason) => {
                    Err(error!("the oracle rejects that answer: {reason}; leave it out to take the oracle's"))
                }
                None => Ok(Trial { answer: answer.or(trial.answer), ..trial }),
            }
        })?;
        if self.store.holder_of(input)?.is_some() || self.known.contains(&input.hash()?) {
            let holder = self
                .store
                .holder_of(input)?
                .map_or_else(|| format!("a case of {}", problem.name), |name| format!("the case {name}"));
            bail!("that input is already {holder}, so nothing was written");
        }
        let name = match name {
            None => self.store.add("added-", &trial, "given")?,
            Some(name) if self.store.add_as(name, &trial, "given")? => name.into(),
            Some(name) => {
                bail!("{} already has a case named {name}; choose another --name", shown(self.store.folder()))
            }
        };
        Ok(Trial { name, ..trial })
    }
}

/// Writes the oracle's answer beside each stored input that has none. Returns the new files.
pub fn fill_answers(pool: &Pool, problem: &Problem) -> Result<Vec<PathBuf>> {
    let stored = problem.cases.iter().filter(|case| case.answer.is_none());
    let lacking: Vec<_> =
        stored.filter_map(|case| if let Data::File(path) = &case.input { Some((case, path)) } else { None }).collect();
    let progress = Progress::new(&format!("answering {}", counted(lacking.len(), "case")), Some(lacking.len() as u64));
    pool.map(lacking.into_iter(), |slot, (case, path)| {
        let (input, name) = (problem.input_of(slot, case)?, shown(path));
        require_valid(slot, problem, &input, &name)?;
        let answer = answered(slot, problem, &name, &input)?.answer.unwrap_or_default();
        let target = answer_path(path, &problem.root)
            .ok_or_else(|| error!("cannot tell where the answer to {name} belongs; rename it to NAME.in"))?;
        progress.advance();
        if files::create(&target, &answer)? {
            Ok(target)
        } else {
            Err(error!("{} is in the way of the answer to {name}; move it", shown(&target)))
        }
    })
}
