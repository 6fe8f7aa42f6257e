//! Looking for an input that exposes a program which the cases let through.

use super::{Deadline, Fate, Mutate, Survivor, Suspect, require_sound};
use crate::base::blob::Blob;
use crate::base::error::{Result, error};
use crate::base::notice::Progress;
use crate::base::units::counted;
use crate::build::Built;
use crate::judging::{CaseResult, Judge};
use crate::problem::{Trial, Verdict};
use crate::run::{Slot, Start};
use crate::search::inputs::{enumerate, enumerated, judge_input, with_input};

/// The first so many inputs expose most faults.
const QUICK_LOOK: u64 = 200;

/// The inputs of a hunt are numbered: the generated ones, then the enumeration.
pub struct Hunter<'a> {
    mutate: &'a Mutate<'a>,
    original: &'a Built,
    /// Kept, since every survivor needs all of it.
    enumeration: Vec<Blob>,
    noun: &'static str,
    complete: bool,
    draws: u64,
}

impl<'a> Hunter<'a> {
    pub fn new(mutate: &'a Mutate<'a>, original: &'a Built) -> Result<Self> {
        let Mutate { pool, problem, .. } = *mutate;
        let mut hunter = Self { mutate, original, enumeration: Vec::new(), noun: "input", complete: false, draws: 0 };
        if problem.roles.enumerator.is_some() {
            let all = enumerate(pool, problem, mutate.size)?;
            (hunter.noun, hunter.complete) = (all.noun, all.complete);
            hunter.enumeration =
                pool.map((0..).zip(all.inputs), |slot, item| Ok(enumerated(slot, problem, all.noun, item)?.1))?;
        }
        if let Some(draws) = mutate.draws {
            draws.check_seeding(pool)?;
            hunter.draws = if hunter.complete { QUICK_LOOK } else { mutate.count };
        }
        Ok(hunter)
    }

    /// What a hunt that finds nothing has tried.
    pub fn searched(&self) -> String {
        let enumerated =
            (!self.enumeration.is_empty()).then(|| format!("all {}", counted(self.enumeration.len(), self.noun)));
        let generated = (self.draws > 0 && !self.complete).then(|| counted(self.draws, "generated input"));
        let tried: Vec<String> = enumerated.into_iter().chain(generated).collect();
        if tried.is_empty() { "no input, for lack of a generator or an enumerator".into() } else { tried.join(" and ") }
    }

    /// The original's result on a new input. If it fails there too, the input says nothing about a variant.
    pub fn try_original(&self, slot: &mut Slot, trial: &Trial) -> Result<CaseResult> {
        let problem = self.mutate.problem;
        let result = Judge::new(problem, self.original, problem.limits).case(slot, trial, 0)?;
        require_sound(&result)?;
        match result.verdict.filter(|_| result.failed()) {
            None => Ok(result),
            Some(verdict) => Err(with_input(
                error!(
                    "mutate needs a right solution, and {} itself is {verdict} on {}: {}\nmend it first; `judge stress` shrinks such an input",
                    self.original.program.name, trial.name, result.message
                ),
                &trial.input,
            )),
        }
    }

    /// Settles the fate of each survivor. Returns the different inputs that exposed them.
    ///
    /// Every program gets a quick look before any gets the rest, so that a harmless one cannot use up a time budget.
    pub fn hunt_all(
        &self,
        survivors: &mut [Survivor],
        suspects: &mut [Suspect],
        deadline: Deadline,
    ) -> Result<Vec<Trial>> {
        let mut exposing = Vec::new();
        let first_finds = self.quick_look(survivors, deadline)?;
        for (survivor, found) in survivors.iter_mut().zip(first_finds) {
            self.record(found, survivor, &mut suspects[survivor.place], &mut exposing)?;
        }
        let (seen_by_all, left) =
            (exposing.len(), survivors.iter_mut().filter(|survivor| survivor.exposed_by.is_none()));
        let left = Vec::from_iter(left);
        let progress = Progress::new("hunting further", Some(left.len() as u64));
        for survivor in left {
            let suspect = &mut suspects[survivor.place];
            let found = self.long_look(survivor, &exposing[seen_by_all..], deadline)?;
            if !deadline.has_passed() {
                suspect.fate = if self.complete { Fate::Equivalent } else { Fate::NoDifferenceFound };
            }
            self.record(found, survivor, suspect, &mut exposing)?;
            progress.advance();
        }
        Ok(exposing)
    }

    fn record(
        &self,
        found: Option<CaseResult>,
        survivor: &mut Survivor,
        suspect: &mut Suspect,
        exposing: &mut Vec<Trial>,
    ) -> Result<()> {
        let Some(found) = found else { return Ok(()) };
        if let Some(new) = found.trial().filter(|trial| exposing.iter().all(|known| known.name != trial.name)) {
            self.mutate.pool.with_slot(|slot| self.try_original(slot, new))?;
            exposing.push(new.clone());
        }
        (suspect.fate, suspect.verdict) = (Fate::Missed, found.verdict);
        (suspect.input, suspect.message) = (found.input.clone(), found.message.clone());
        survivor.exposed_by = Some(found);
        Ok(())
    }

    fn total(&self) -> u64 {
        self.draws + self.enumeration.len() as u64
    }

    fn input(&self, slot: &mut Slot, number: u64, start: Start) -> Result<(String, Blob)> {
        match self.mutate.draws.filter(|_| number < self.draws) {
            Some(draws) => Ok((draws.origin(number), draws.draw(slot, self.mutate.problem, number, start)?)),
            None => {
                let place = (number - self.draws) as usize;
                Ok((format!("{} {}", self.noun, place + 1), self.enumeration[place].clone()))
            }
        }
    }

    /// Many variants hang, so [`Hunter::failure`] decides which time-outs are worth running again alone.
    fn judge_for<'b>(&'b self, built: &'b Built) -> Judge<'b> {
        let Mutate { problem, start, .. } = *self.mutate;
        Judge::new(problem, built, problem.limits).starting(start).believing_kills()
    }

    /// The program's result on an input, if it fails there.
    fn failure(
        &self,
        slot: &mut Slot,
        judge: &Judge,
        program: &Survivor,
        (name, input): &(String, Blob),
        position: u64,
    ) -> Result<Option<CaseResult>> {
        let problem = self.mutate.problem;
        let (result, _) = judge_input(slot, judge, name, input, position)?;
        require_sound(&result)?;
        if let Some(trial) = result.trial().filter(|_| result.verdict == Some(Verdict::Tle)) {
            // A busy machine does not make a variant several times slower than the original.
            let scaled = self.mutate.limits_scaled_from(&self.try_original(slot, trial)?);
            let is_plain = program.is_variant && scaled.time < problem.limits.time;
            if !is_plain && !Judge::new(problem, &program.built, problem.limits).case(slot, trial, 0)?.failed() {
                return Ok(None);
            }
        }
        Ok(Some(result).filter(CaseResult::failed))
    }

    /// Tries the first inputs on each program. Most end within a few, so it is the programs that run in parallel.
    fn quick_look(&self, survivors: &[Survivor], deadline: Deadline) -> Result<Vec<Option<CaseResult>>> {
        let Mutate { pool, start, .. } = *self.mutate;
        let progress = Progress::new("hunting for inputs", Some(survivors.len() as u64));
        let is_wanted = |_: &u64| !survivors.is_empty() && !deadline.has_passed();
        let numbers = (0..self.total().min(QUICK_LOOK)).take_while(is_wanted);
        let inputs = pool.map(numbers, |slot, number| self.input(slot, number, start))?;
        pool.map(survivors.iter(), |slot, survivor| {
            let judge = self.judge_for(&survivor.built);
            let found = judge.search(|| {
                let mut numbered = (0..).zip(&inputs).take_while(|_| !deadline.has_passed());
                numbered
                    .find_map(|(position, input)| self.failure(slot, &judge, survivor, input, position).transpose())
                    .transpose()
            });
            progress.advance();
            found
        })
    }

    /// Tries the inputs that exposed others after the quick look, and then all the rest.
    fn long_look(&self, program: &Survivor, known: &[Trial], deadline: Deadline) -> Result<Option<CaseResult>> {
        let (judge, first) = (self.judge_for(&program.built), known.len() as u64);
        let positions = 0..first + self.total().saturating_sub(QUICK_LOOK);
        judge.search(|| {
            self.mutate.pool.find(positions.clone().take_while(|_| !deadline.has_passed()), |slot, position| {
                let input = match known.get(position as usize) {
                    Some(trial) => (trial.name.clone(), trial.input.clone()),
                    None => self.input(slot, position - first + QUICK_LOOK, judge.start())?,
                };
                self.failure(slot, &judge, program, &input, position)
            })
        })
    }
}
