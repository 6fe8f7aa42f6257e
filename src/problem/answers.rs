//! Getting answers from the oracle, which must first show that it reads an input and answers it.
//!
//! A reference that opens `sum.in` finds no such file, and often still exits with 0. A solution with the same habit
//! would then match it on every input. So until a reference has been seen to read and to print, none of its answers
//! is used. Usually its first run shows both, and this costs nothing.

use std::time::Duration;

use super::{Case, Data, Doubt, NamedFiles, Oracle, Origin, Problem, Request, Tool, Trial};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result, bail};
use crate::base::text;
use crate::check::{Likeness, Shared};
use crate::run::{Pool, Slot};

/// How many stored cases, and how many new inputs, a doubtful reference gets to clear itself on.
const STORED_TRIED: usize = 8;
const NEW_TRIED: u64 = 48;
/// The largest size that is asked of the generator for those, and the stride through an enumeration.
const SIZE_TRIED: u64 = 8;
const STRIDE: usize = 61;
/// Before new inputs are answered, a reference is held to this many small cases.
const CASES_HELD_TO: usize = 64;
const SAMPLES: usize = 4;

/// What the oracle made of an input. Whether the lack of an answer is a fault is for the caller to say.
#[derive(Clone, Debug)]
pub enum Answer {
    Given(Blob),
    /// The problem has no oracle.
    NoOracle,
    TooSlow(String),
    Crashed(String),
    /// It failed an assertion, which is how a reference says that the input breaks a promise.
    Refused(String),
    /// Two references gave different ones.
    Disputed(String),
}

impl Answer {
    /// For an input that must have one, if there is an oracle.
    pub fn required(self) -> Result<Option<Blob>> {
        match self {
            Self::Given(answer) => Ok(Some(answer)),
            Self::NoOracle => Ok(None),
            Self::TooSlow(cause) | Self::Crashed(cause) | Self::Refused(cause) | Self::Disputed(cause) => {
                Err(Error::Role(cause))
            }
        }
    }

    pub fn given(self) -> Option<Blob> {
        self.required().ok().flatten()
    }
}

/// How a reference is run.
#[derive(Clone, Copy)]
pub enum Effort {
    Fresh,
    /// By a fork where that can be done.
    Quick,
    /// Likewise, and for at most this time.
    Within(Duration),
    /// Likewise, and no fresh start confirms a fork's failure.
    Unconfirmed(Duration),
}

/// Treats a fault of the problem's programs as no result: the input may be one that they were never meant for.
fn unless_refused<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Role(_)) => Ok(None),
        Err(other) => Err(other),
    }
}

impl Problem {
    /// An input that is no stored case, with no answer yet.
    pub fn unanswered(&self, name: &str, input: &Blob) -> Trial {
        let (name, input, settings) = (name.into(), input.clone(), self.usual_settings.clone());
        Trial { name, input, settings, origin: Origin::New, ..Trial::default() }
    }

    /// The oracle's answer, by a fresh start. `None` if there is no oracle.
    pub fn answer(&self, slot: &mut Slot, trial: &Trial) -> Result<Option<Blob>> {
        self.ask(slot, trial, Effort::Fresh)?.required()
    }

    /// Asks the oracle, and then each further reference.
    pub fn ask(&self, slot: &mut Slot, trial: &Trial, effort: Effort) -> Result<Answer> {
        let Some(oracle) = self.roles.oracle.as_deref() else { return Ok(Answer::NoOracle) };
        let first = self.ask_one(slot, oracle, trial, effort)?;
        let Answer::Given(answer) = &first else { return Ok(first) };
        for other in self.roles.oracles().skip(1) {
            let second = self.ask_one(slot, other, trial, effort)?;
            let Answer::Given(own) = &second else { return Ok(second) };
            if let Some(reason) = self.jury.dispute(slot, &trial.with_answer(answer), own)? {
                let [first, other] = [oracle, other].map(|own| own.program().map_or("", |tool| &tool.source.name));
                return Ok(Answer::Disputed(format!("the references {first} and {other} disagree ({reason})")));
            }
        }
        Ok(first)
    }

    pub fn references(&self) -> impl Iterator<Item = &Tool> {
        self.roles.oracles().filter_map(Oracle::program)
    }

    /// The first few cases that are as small as samples are.
    pub fn small_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.is_small()).take(SAMPLES)
    }

    /// An input that is no stored case, with the oracle's answer if there is an oracle.
    pub fn new_trial(&self, slot: &mut Slot, name: &str, input: &Blob) -> Result<Trial> {
        let trial = self.unanswered(name, input);
        Ok(Trial { answer: self.answer(slot, &trial).map_err(|fault| fault.within(name))?, ..trial })
    }

    /// The time that the reference gets on an input that may be beyond it.
    pub fn patience(&self) -> Duration {
        self.limits.time.max(Duration::from_secs(2))
    }

    /// Refuses a reference that contradicts a small stored case. A solution with the same misreading of the statement
    /// would match it on every new input.
    pub fn require_reference_to_agree(&self, pool: &Pool) -> Result<()> {
        for oracle in self.roles.oracles().filter(|oracle| oracle.program().is_some() && !self.jury.is_conversation()) {
            let cases = self.cases.iter().filter(|case| case.answer.is_some() && case.is_small());
            // After a case that is too slow for it, the next is likely to be harder still.
            pool.find(cases.take(CASES_HELD_TO), |slot, case| {
                Ok(matches!(self.hold_to(slot, oracle, case)?, Answer::TooSlow(_)).then_some(()))
            })?;
        }
        Ok(())
    }

    /// A case that it cannot answer shows nothing: a brute force may have room for tiny inputs only.
    fn hold_to(&self, slot: &mut Slot, oracle: &dyn Oracle, case: &Case) -> Result<Answer> {
        let trial = self.stored_trial(slot, case)?;
        let answer = self.ask_one(slot, oracle, &trial, Effort::Within(self.patience()))?;
        if let Answer::Given(quick) = &answer
            && self.jury.dispute(slot, &trial, quick)?.is_some()
            && let fresh = oracle.answer(slot, &trial)?
            && let Some(reason) = self.jury.dispute(slot, &trial, &fresh)?
            && !self.may_be_another_answer(&trial, &fresh)?
        {
            bail!(
                Role,
                "{} fails {}: {reason}\nmend it or that answer; if several answers are right, pass --checker",
                title_of(oracle),
                case.title()
            );
        }
        Ok(answer)
    }

    /// A reference that gives another example than a sample does shows that several are right.
    fn may_be_another_answer(&self, trial: &Trial, own: &Blob) -> Result<bool> {
        let Some(answer) = trial.answer.as_ref().filter(|_| self.jury.only_compares() && !self.states_comparison)
        else {
            return Ok(false);
        };
        if Likeness::of(answer, own, &self.jury.comparison_for(&trial.settings))?
            .is_some_and(Likeness::is_another_arrangement)
        {
            self.several_answers.get_or_init(Shared::default);
        }
        self.shared_by_answers().map_or(Ok(false), |shared| Ok(Likeness::among_several(answer, own, shared)?.is_some()))
    }

    fn ask_one(&self, slot: &mut Slot, oracle: &dyn Oracle, trial: &Trial, effort: Effort) -> Result<Answer> {
        let answer = oracle.ask(slot, trial, effort)?;
        if matches!(answer, Answer::Given(_)) && oracle.doubt(trial).is_some() {
            self.settle_doubt(slot, oracle, trial)?;
        }
        Ok(answer)
    }

    fn settle_doubt(&self, slot: &mut Slot, oracle: &dyn Oracle, trial: &Trial) -> Result<()> {
        let gives_stored_answers = self.try_on_stored_cases(slot, oracle)?;
        if oracle.doubt(trial) == Some(Doubt::NeverPrinted) {
            self.try_on_new_inputs(slot, oracle, trial)?;
        }
        let Some(doubt) = oracle.doubt(trial) else { return Ok(()) };
        // The answer may truly be the same for every input, or truly be empty, or not matter at all.
        let files = oracle.files_in_use(slot)?;
        let uses_files = files.input.is_some() || files.output.is_some();
        if !uses_files && (gives_stored_answers || self.jury.accepts_anything(slot, trial)?) {
            oracle.excuse();
            return Ok(());
        }
        bail!(Role, "{}", complaint(&title_of(oracle), doubt, &files))
    }

    /// Returns whether there are cases with answers, and the oracle gives those answers.
    fn try_on_stored_cases(&self, slot: &mut Slot, oracle: &dyn Oracle) -> Result<bool> {
        let mut agreements = Vec::new();
        let stored = self.cases.iter().filter(|case| !matches!(case.input, Data::Generated(_)));
        for case in stored.take(STORED_TRIED) {
            let trial = self.stored_trial(slot, case)?;
            let answer = unless_refused(oracle.answer(slot, &trial))?;
            if oracle.doubt(&trial).is_none() {
                break;
            }
            if trial.answer.is_some() {
                let dispute = answer.map(|answer| self.jury.dispute(slot, &trial, &answer)).transpose()?;
                agreements.push(dispute == Some(None));
            }
        }
        Ok(!agreements.is_empty() && !agreements.contains(&false))
    }

    /// Looks for an input to which the oracle prints something.
    fn try_on_new_inputs(&self, slot: &mut Slot, oracle: &dyn Oracle, first: &Trial) -> Result<()> {
        let clears = |slot: &mut Slot, input: Blob| -> Result<bool> {
            unless_refused(oracle.answer(slot, &self.unanswered("", &input)))?;
            Ok(oracle.doubt(first).is_none())
        };

        for seed in 1..=NEW_TRIED {
            let request = Request { seed, size: 1 + seed % SIZE_TRIED, words: Vec::new() };
            let input = match (&self.roles.generator, &self.roles.spec) {
                (Some(generator), _) => unless_refused(generator.generate(slot, &request))?,
                (None, Some(spec)) => spec.whole().draw(seed, Some(request.size)).ok().map(Blob::from),
                (None, None) => None,
            };
            let Some(input) = input else { break };
            if clears(slot, input)? {
                return Ok(());
            }
        }
        if let Some(enumerator) = &self.roles.enumerator
            && let Some(all) = unless_refused(enumerator.enumerate(slot, None))?
        {
            let stride = STRIDE.min((all.count / NEW_TRIED).max(1) as usize);
            for input in all.inputs.step_by(stride).take(2 * NEW_TRIED as usize) {
                if clears(slot, input?)? {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn title_of(oracle: &dyn Oracle) -> String {
    oracle.program().map_or_else(|| "the oracle".into(), Tool::title)
}

fn complaint(title: &str, doubt: Doubt, files: &NamedFiles) -> String {
    let what = match doubt {
        Doubt::NeverRead => "never read its input",
        Doubt::NeverPrinted => "never printed an answer",
    };
    let uses = [("opens", "--input-file", &files.input), ("writes", "--output-file", &files.output)];
    let (mut habits, mut options) = (Vec::new(), Vec::new());
    for (verb, option, name) in uses {
        if let Some(name) = name {
            habits.push(format!("{verb} {}", text::quote(name)));
            options.push(text::shell_line([option, name]));
        }
    }
    if habits.is_empty() {
        let cause = match doubt {
            Doubt::NeverRead => "If it reads a file, pass --input-file; if every input has the same answer",
            Doubt::NeverPrinted => "It may not flush its output; if the answers really are empty",
        };
        return format!("{title} {what}. {cause}, add a case with that answer");
    }
    format!(
        "{title} {what}: it {}. Pass {}, or make it use the standard streams",
        habits.join(" and "),
        options.join(" ")
    )
}
