//! Whether an input may be judged, and how far a failure on it can be trusted.
//!
//! Every new input of every search comes through here, so this is the only place where a validator's refusal, a repeat
//! or the lack of an answer is given a meaning.

use std::time::Instant;

use super::draws::Drawn;
use super::evidence::Seen;
use super::finding::SLIGHT;
use super::guess::{ReferenceChecks, UNVALIDATED};
use super::sanitized_reference::SanitizedReference;
use super::source::{Demand, Draw, Recipe};
use super::{Doubt, Inputs};
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result, bail};
use crate::base::{files, text};
use crate::check::{Likeness, is_blank};
use crate::judging::{Legality, Outcome};
use crate::problem::{Answer, Case, Data, Effort, Origin, Problem, Trial, Verdict};
use crate::run::Slot;
use crate::spec::{Ring, Rings};

/// A limit may be passed on a guessed input this many times the size of any sample only because it is too large.
const MANY_TIMES: u64 = 100;
/// A reference that reads memory it never set gives the same answer twice about as often as not.
const FURTHER_ANSWERS: usize = 6;

/// Why an input is not judged.
#[derive(Debug)]
pub enum Rejection {
    Repeat,
    /// It is illegal, by a validator's words.
    Refused(String),
    /// It is illegal, by an assertion of the reference.
    Asserted(String),
    /// It is too large for the reference, or for the spec to draw.
    TooLarge(Limit),
    /// Two references answer it differently.
    Disputed(String),
    /// It is guessed, and troubles the reference as an illegal input would. It `stalls` if that took a wait.
    SetAside {
        reason: String,
        stalls: bool,
    },
    /// It must have an answer, and has none. That ends the search.
    Unanswered(Limit),
    OutOfTime,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    ReferenceIsSlow(String),
    ReferenceFails(String),
    CannotBeDrawn(String),
}

pub enum Admitted {
    Ready(Trial),
    Rejected(Rejection),
}

/// What is made of an input that the reference gave no answer to.
fn without_answer(inputs: &Inputs, demand: Demand, answer: Answer) -> Option<Rejection> {
    let first_line = |cause: &str| cause.lines().next().unwrap_or("").to_owned();
    Some(match (answer, inputs) {
        (Answer::Given(_) | Answer::NoOracle, _) => return None,
        (Answer::Disputed(reason), _) => Rejection::Disputed(reason),
        (Answer::Refused(cause), Inputs::Spec(_) | Inputs::Guess(..)) => {
            let words =
                cause.lines().rfind(|line| line.to_lowercase().contains("assert") && line.trim() != "AssertionError");
            Rejection::Asserted(words.unwrap_or("").trim().into())
        }
        (Answer::TooSlow(cause), _) if demand != Demand::Required => Rejection::TooLarge(Limit::ReferenceIsSlow(cause)),
        (Answer::TooSlow(cause), Inputs::Guess(..)) => Rejection::SetAside { reason: first_line(&cause), stalls: true },
        (Answer::TooSlow(cause), _) => Rejection::Unanswered(Limit::ReferenceIsSlow(cause)),
        (Answer::Crashed(cause) | Answer::Refused(cause), _) => match inputs {
            _ if demand == Demand::Optional => Rejection::TooLarge(Limit::ReferenceFails(cause)),
            Inputs::Guess(..) => Rejection::SetAside { reason: first_line(&cause), stalls: false },
            _ => Rejection::Unanswered(Limit::ReferenceFails(cause)),
        },
    })
}

/// Adds the input to an error that is about it.
pub fn with_input(fault: Error, input: &Blob) -> Error {
    let start = text::escape(input.slice(0, 4096).unwrap_or_default());
    fault.reworded(|message| format!("{message}\nthe input:\n{}", text::first_lines(&start, 10)))
}

pub struct Admission<'a> {
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    /// Of the inputs that it admits, before any doubt.
    pub legality: Legality,
    /// Only for a guess.
    reference_checks: Option<ReferenceChecks<'a>>,
    sanitized_reference: SanitizedReference,
}

impl<'a> Admission<'a> {
    pub fn new(slot: &mut Slot, problem: &'a Problem, inputs: &'a Inputs) -> Result<Self> {
        let legality = match inputs {
            _ if problem.is_validated(slot)? => Legality::Validated,
            Inputs::Program { .. } => Legality::Generated,
            // A written spec validates its own inputs.
            Inputs::Spec(_) if problem.roles.spec.is_none() => Legality::Stated,
            Inputs::Spec(_) | Inputs::Guess(..) => Legality::Likely,
        };
        let reference_checks = inputs.guess().map(|_| ReferenceChecks::new(slot, problem)).transpose()?;
        Ok(Self { problem, inputs, legality, reference_checks, sanitized_reference: SanitizedReference::default() })
    }

    /// Whether a trial's input may be one on which any program hangs or crashes.
    pub fn is_guessed(&self, trial: &Trial) -> bool {
        self.reference_checks.is_some() && trial.origin == Origin::New
    }

    /// The rings of a guess, unless a validator leaves nothing to doubt.
    fn doubted_rings(&self) -> Option<&Rings> {
        self.inputs.guess().filter(|_| self.legality != Legality::Validated).map(|guess| &guess.rings)
    }

    /// Whether a draw is meant to be legal. Those of a guess's outer rings are only a gamble.
    pub fn is_meant_to_be_legal(&self, draw: &Draw) -> bool {
        match (&draw.recipe, self.doubted_rings()) {
            (Recipe::InRing { ring, .. }, Some(rings)) => rings.doubt(ring) == 0,
            _ => true,
        }
    }

    /// Makes the input, and says whether it is ready. It is returned either way, if it was made.
    pub fn admit(
        &self,
        slot: &mut Slot,
        draw: &Draw,
        seen: Option<&Seen>,
        deadline: Option<Instant>,
    ) -> Result<(Option<Trial>, Admitted)> {
        let trial = match draw.make(slot, self.problem, deadline)? {
            Drawn::Input { name, text } => self.problem.unanswered(&name, &text),
            Drawn::Nothing(cause) => return Ok((None, Admitted::Rejected(self.undrawn(draw.demand, cause)))),
            Drawn::OutOfTime => return Ok((None, Admitted::Rejected(Rejection::OutOfTime))),
        };
        let admitted = match &draw.recipe {
            Recipe::Stored(case) => Admitted::Ready(self.stored(slot, case)?),
            _ if seen.map_or(Ok(false), |seen| seen.has(&trial.input))? => Admitted::Rejected(Rejection::Repeat),
            _ => self
                .validated_and_answered(slot, &trial, draw.demand)
                .map_err(|fault| with_input(fault, &trial.input))?,
        };
        Ok((Some(trial), admitted))
    }

    fn undrawn(&self, demand: Demand, cause: String) -> Rejection {
        match (self.inputs, demand) {
            (Inputs::Guess(..), _) => Rejection::SetAside { reason: cause, stalls: true },
            (_, Demand::Optional) => Rejection::TooLarge(Limit::CannotBeDrawn(cause)),
            (_, Demand::Required | Demand::UnlessSlow) => Rejection::Unanswered(Limit::CannotBeDrawn(cause)),
        }
    }

    /// A case that has no answer, and is beyond the reference, can still crash the solution.
    fn stored(&self, slot: &mut Slot, case: &Case) -> Result<Trial> {
        let trial = self.problem.stored_trial(slot, case)?;
        if trial.answer.is_some() {
            return Ok(trial);
        }
        Ok(Trial { answer: self.problem.ask(slot, &trial, Effort::Within(self.problem.patience()))?.given(), ..trial })
    }

    fn validated_and_answered(&self, slot: &mut Slot, trial: &Trial, demand: Demand) -> Result<Admitted> {
        if let Some(rejection) = self.refusal(slot, trial, Effort::Quick)? {
            return Ok(Admitted::Rejected(rejection));
        }
        // The samples say nothing of how long it may take within bounds that the statement gives.
        let has_stated_bounds =
            self.inputs.guess().is_some_and(|guess| guess.cases.is_none()) && self.problem.roles.spec.is_none();
        let effort = match (&self.reference_checks, demand) {
            (Some(_), _) if has_stated_bounds => Effort::Unconfirmed(self.problem.patience()),
            (Some(checks), _) => Effort::Unconfirmed(checks.preview_time),
            (None, Demand::Required) => Effort::Quick,
            (None, _) => Effort::Within(self.problem.patience()),
        };
        self.answered(slot, trial, effort, demand)
    }

    fn answered(&self, slot: &mut Slot, trial: &Trial, effort: Effort, demand: Demand) -> Result<Admitted> {
        let answer = self.problem.ask(slot, trial, effort).map_err(|fault| fault.within(&trial.name))?;
        Ok(match without_answer(self.inputs, demand, answer.clone()) {
            Some(rejection) => Admitted::Rejected(rejection),
            None => Admitted::Ready(Trial { answer: answer.given(), ..trial.clone() }),
        })
    }

    /// Puts an input to the validators. A program that made an illegal one is at fault.
    pub fn refusal(&self, slot: &mut Slot, trial: &Trial, effort: Effort) -> Result<Option<Rejection>> {
        let (roles, settings) = (&self.problem.roles, &trial.settings);
        for validator in &roles.validators {
            let reason = match effort {
                Effort::Fresh => validator.validate(slot, &trial.input, settings)?,
                _ => validator.validate_quickly(slot, &trial.input, settings)?,
            };
            match (reason, self.inputs) {
                (None, _) => {}
                (Some(reason), Inputs::Spec(_) | Inputs::Guess(..)) => return Ok(Some(Rejection::Refused(reason))),
                (Some(reason), Inputs::Program { enumerates: true, .. }) => {
                    bail!(Role, "the enumerator's {} is invalid: {reason}", trial.name)
                }
                (Some(reason), Inputs::Program { .. }) => {
                    bail!(Role, "the generator made an invalid input with `{}`: {reason}", trial.name)
                }
            }
        }
        Ok(None)
    }

    /// The habits of the samples that an input breaks, and the narrowest ring that holds it.
    pub fn habits(&self, trial: &Trial, within: Option<&Ring>) -> Result<(Ring, Option<Doubt>)> {
        let Some(guess) = self.inputs.guess().filter(|_| trial.origin == Origin::New) else {
            return Ok((Ring::default(), None));
        };
        let (rings, input) = (&guess.rings, trial.input.bytes()?);
        let ring = rings.ring_of(&input, within.unwrap_or(&rings.widest()));
        let weight = self.doubted_rings().map_or(0, |rings| rings.doubt(&ring));
        let doubt = (weight > 0).then(|| Doubt::Habits { broken: rings.broken(&ring), weight });
        Ok((ring, doubt))
    }

    /// All that speaks against accusing a solution on an input: the habits that it breaks, or else that nothing vouches for
    /// it, and what the statement may say against it.
    pub fn doubts_about(&self, trial: &Trial, within: Option<&Ring>) -> Result<(Ring, Vec<Doubt>)> {
        let (ring, habits) = self.habits(trial, within)?;
        let Some(rings) = self.doubted_rings().filter(|_| trial.origin == Origin::New) else {
            return Ok((ring, Vec::new()));
        };
        let mut unvouched = rings.unvouched(&ring);
        if self.problem.jury.interactor.is_some() {
            unvouched.push("an interactive problem's hidden input often has a promise that no case shows".into());
        }
        let unvouched = Some(unvouched).filter(|broken| !broken.is_empty() && self.problem.doubts_unshown);
        let doubt = habits.or(unvouched.map(|broken| Doubt::Habits { broken, weight: SLIGHT }));
        Ok((ring, self.unread().into_iter().chain(doubt).collect()))
    }

    pub fn unread(&self) -> Option<Doubt> {
        let sentences = self.doubted_rings()?.guess.unread();
        (!sentences.is_empty()).then(|| Doubt::Unread(sentences.to_vec()))
    }

    /// Before anything rests on an input: fresh starts must agree with the forks that admitted it, and if it is guessed
    /// the reference must show no sign of an illegal input. Lesser signs are added to `doubts`.
    pub fn confirm(&self, slot: &mut Slot, trial: &Trial, doubts: &mut Vec<Doubt>) -> Result<Admitted> {
        if trial.origin == Origin::New
            && let Some(rejection) = self.refusal(slot, trial, Effort::Fresh)?
        {
            return Ok(Admitted::Rejected(rejection));
        }
        let Some(checks) = self.reference_checks.as_ref().filter(|_| self.is_guessed(trial)) else {
            return Ok(Admitted::Ready(trial.clone()));
        };
        let confirmed = self.answered_again(slot, trial)?;
        if let (Admitted::Ready(trial), Some(_)) = (&confirmed, self.doubted_rings())
            && let Some(reason) = checks.objection(slot, &self.sanitized_reference, trial, doubts)?
        {
            return Ok(Admitted::Rejected(Rejection::SetAside { reason, stalls: false }));
        }
        Ok(confirmed)
    }

    fn answered_again(&self, slot: &mut Slot, trial: &Trial) -> Result<Admitted> {
        let again = self.answered(slot, trial, Effort::Fresh, Demand::Required)?;
        if let Admitted::Ready(Trial { answer: Some(answer), .. }) = &again
            && self.problem.jury.dispute(slot, trial, answer)?.is_some()
        {
            let reason = "the reference's answer varies from run to run".into();
            return Ok(Admitted::Rejected(Rejection::SetAside { reason, stalls: false }));
        }
        Ok(again)
    }

    /// What a confirmed failure shows about a guessed input. Lesser signs are added to `doubts`.
    pub fn review(&self, failure: &Outcome, doubts: &mut Vec<Doubt>) -> Option<Rejection> {
        let is_doubted = self.is_guessed(&failure.trial) && self.doubted_rings().is_some();
        let largest_sample = self.reference_checks.as_ref().filter(|_| is_doubted)?.largest_sample;
        match failure.verdict()? {
            Verdict::Je => {
                let reason = format!("the checker fails: {}", failure.message().lines().next().unwrap_or(""));
                return Some(Rejection::SetAside { reason, stalls: false });
            }
            Verdict::Tle | Verdict::Mle | Verdict::Ole
                if failure.trial.input.len() > MANY_TIMES * largest_sample && self.problem.statement.is_none() =>
            {
                doubts.push(Doubt::Size);
            }
            Verdict::Wa if self.problem.statement.is_none() && self.problem.roles.oracle.is_some() => {
                doubts.extend(self.may_be_another_answer(failure))
            }
            _ => {}
        }
        None
    }

    fn may_be_another_answer(&self, failure: &Outcome) -> Option<Doubt> {
        let is_open = self.problem.jury.only_compares()
            && !self.problem.states_comparison
            && failure.likeness.is_none()
            && self.problem.doubts_unshown;
        let answer = failure.trial.answer.as_ref().filter(|_| is_open)?;
        Likeness::without_statement(answer, &failure.output).ok()?.map(Doubt::OtherAnswer)
    }

    /// What speaks against the reference's answer to a legal input on which a solution differs from it. A brute force
    /// may overflow, or just return on an input that is too large for it.
    pub fn doubt_about_the_answer(&self, slot: &mut Slot, failure: &Outcome) -> Result<Option<Doubt>> {
        let (problem, trial) = (self.problem, &failure.trial);
        let is_new_wrong_answer = trial.origin == Origin::New && failure.verdict() == Some(Verdict::Wa);
        let is_of_interest = is_new_wrong_answer && problem.doubts_reference && self.doubted_rings().is_none();
        let Some(answer) = trial.answer.as_ref().filter(|_| is_of_interest) else { return Ok(None) };
        let is_empty = |case: &Case| case.answer.as_ref().is_some_and(Data::is_empty_line);
        if problem.jury.only_compares()
            && is_blank(answer).cannot("read an answer")?
            && !problem.small_cases().any(is_empty)
        {
            return Ok(Some(Doubt::Answer("the reference printed nothing, and may have given up".into())));
        }
        let Some(checks) = self.sanitized_reference.get(slot, problem)? else { return Ok(None) };
        let fault = checks.fault(slot, problem, trial)?;
        let finding = fault.as_ref().and_then(Outcome::sanitizer_finding).and_then(|finding| finding.lines().next());
        Ok(finding.map(|finding| Doubt::Answer(format!("the sanitizers object to the reference: {finding}"))))
    }

    /// Before a wrong answer to a guessed input is kept, the reference must keep to its own.
    pub fn unsteadiness(&self, slot: &mut Slot, failure: &Outcome) -> Result<Option<Rejection>> {
        if self.is_guessed(&failure.trial) && failure.verdict() == Some(Verdict::Wa) {
            for _ in 0..FURTHER_ANSWERS {
                if let Admitted::Rejected(rejection) = self.answered_again(slot, &failure.trial)? {
                    return Ok(Some(rejection));
                }
            }
        }
        Ok(None)
    }

    /// What is known of a trial's input, before any doubt.
    pub fn legality_of(&self, trial: &Trial) -> Legality {
        match trial.origin {
            Origin::New => self.legality,
            _ if self.legality == Legality::Validated => Legality::Validated,
            _ if files::name_of(trial.name.as_ref()).starts_with(UNVALIDATED) => Legality::Likely,
            Origin::Stored | Origin::StoredInput => Legality::Stored,
        }
    }
}
