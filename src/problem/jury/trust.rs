//! How far the word of a checker or an interactor can be taken.
//!
//! On the first few inputs that it judges, it is also tried for [flaws](super::flaws). One ends the command, unless the
//! user trusts it. Where there is no answer it is handed an empty one, so there it must also show that its rulings do
//! not depend on the answer.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use super::flaws::{Flaw, Probe};
use super::{Jury, JuryProgram};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Result, bail};
use crate::base::notice::Notice;
use crate::base::units::Size;
use crate::base::{lock, text};
use crate::check::is_blank;
use crate::problem::{Checker, JUNK, Origin, Ruling, Trial};
use crate::run::Slot;

/// Answers that would make a checker which heeds the answer reject an output, whether it wants an equal, a larger or
/// a smaller one.
const DECOYS: [&str; 3] = [JUNK, "999999999 999999999 999999999\n", "-999999999 -999999999 -999999999\n"];
/// A checker is tried on so many inputs, since an answer such as `NO` shows little. Each costs about four runs.
const INPUTS_TRIED: usize = 3;
/// After the first, only an input and answer of up to this size are worth that.
const SMALL: Size = Size::kib(64);

/// What has been learnt about the jury while it judged.
#[derive(Default)]
pub struct Trust {
    tried: Mutex<Tried>,
    /// The first flaw that was found, in words. A trusted jury has none.
    flaw: OnceLock<String>,
    judges_despite_flaws: AtomicBool,
    is_lenient: AtomicBool,
    passed_inexact_integer: AtomicBool,
    accepted_without_answer: AtomicU64,
    /// What the checkers do when they have no answer.
    accepts_junk_alone: OnceLock<bool>,
    accepts_silence_alone: OnceLock<bool>,
    interactor_defers: OnceLock<bool>,
}

#[derive(Default)]
struct Tried {
    /// The keys of the trials on which an output was due.
    inputs: Vec<String>,
    has_met_empty_answer: bool,
    is_over: bool,
}

impl Trust {
    pub(super) fn note_inexact_integer(&self, case: &str, pair: &str) {
        if !self.passed_inexact_integer.swap(true, Ordering::Relaxed) {
            Notice::InexactInteger { case: text::escape_line(case), pair: pair.into() }.say();
        }
    }
}

fn remembered(known: &OnceLock<bool>, find_out: impl FnOnce() -> Result<bool>) -> Result<bool> {
    match known.get() {
        Some(&known) => Ok(known),
        None => find_out().map(|found| *known.get_or_init(|| found)),
    }
}

impl Jury {
    /// Whether it has been found to accept anything, which it may if it is trusted or the answer is empty.
    pub fn is_lenient(&self) -> bool {
        self.trust.is_lenient.load(Ordering::Relaxed)
    }

    /// Whether its passes come with a caveat. A cached result would not bring that back.
    pub fn has_warned(&self) -> bool {
        self.is_lenient() || self.flaw().is_some() || self.trust.passed_inexact_integer.load(Ordering::Relaxed)
    }

    /// Whether the user trusts a checker that accepts both junk and an empty output, so that no answer matters.
    pub fn accepts_anything(&self, slot: &mut Slot, trial: &Trial) -> Result<bool> {
        let is_asked = self.is_trusted && self.has_checker();
        Ok(is_asked && Probe::new(self, trial).flaw_on_junk(slot)? == Some(Flaw::AcceptsAnything))
    }

    /// Whether the interactor takes junk and writes it down, for something else to judge.
    pub fn interactor_defers(&self, slot: &mut Slot, trial: &Trial) -> Result<bool> {
        remembered(&self.trust.interactor_defers, || Probe::new(self, trial).interactor_defers(slot))
    }

    /// The user's programs, with the first to hear a solution in front.
    fn programs(&self) -> impl Iterator<Item = &JuryProgram> {
        self.interactor.as_deref().into_iter().chain(self.checkers.iter().filter_map(|checker| checker.program()))
    }

    /// Why it cannot tell right from wrong, if that has shown so far.
    pub fn flaw(&self) -> Option<&str> {
        self.trust.flaw.get().map(String::as_str)
    }

    /// For a caller that reports [`Jury::flaw`] itself.
    pub fn judge_despite_flaws(&self) {
        self.trust.judges_despite_flaws.store(true, Ordering::Relaxed);
    }

    fn note_flaw(&self, flaw: &Flaw, trial: &Trial) {
        let program = match flaw {
            Flaw::Swapped(_) | Flaw::PrintsVerdict(_) => self.programs().last(),
            Flaw::AcceptsAnything | Flaw::AcceptsJunk | Flaw::AcceptsSilence => self.programs().next(),
        };
        if let Some(program) = program.filter(|_| !self.is_trusted) {
            self.trust.flaw.get_or_init(|| flaw.explained(program, trial));
        }
    }

    fn require_no_flaw(&self) -> Result<()> {
        match self.flaw() {
            Some(flaw) if !self.trust.judges_despite_flaws.load(Ordering::Relaxed) => bail!(Role, "{flaw}"),
            _ => Ok(()),
        }
    }

    /// Fails if it cannot tell right from wrong, on this trial or an earlier one. Only the first few cost anything.
    pub fn require_sound(&self, slot: &mut Slot, trial: &Trial) -> Result<()> {
        if self.programs().next().is_none() || trial.answer.is_none() && self.interactor.is_none() {
            return Ok(());
        }
        // Other threads wait, so that none of them passes an output meanwhile.
        let mut tried = lock(&self.trust.tried);
        if !tried.is_over
            && let Some(flaw) = self.try_on(slot, trial, &mut tried)?
        {
            tried.is_over = true;
            self.note_flaw(&flaw, trial);
        }
        self.require_no_flaw()
    }

    fn try_on(&self, slot: &mut Slot, trial: &Trial, tried: &mut Tried) -> Result<Option<Flaw>> {
        let answer = trial.answer.clone().unwrap_or_default();
        let is_first = tried.inputs.is_empty();
        if !is_first && trial.input.len() + answer.len() > SMALL.0 {
            return Ok(None);
        }
        // In a dialogue an empty answer is usual, and says nothing of what is due.
        let may_be_silent = is_blank(&answer).cannot("read an answer")?
            && (self.interactor.is_none() || self.interactor_defers(slot, trial)? && !self.interactor_judges_alone);
        if may_be_silent && std::mem::replace(&mut tried.has_met_empty_answer, true) {
            return Ok(None);
        }
        let key = self.key_of_trial(slot, trial)?;
        if tried.inputs.contains(&key.hex()) {
            return Ok(None);
        }
        // A search's input may be illegal, or so small that next to nothing is due.
        let tries_junk = is_first || trial.origin != Origin::New;
        let mut probe = Probe::new(self, trial);
        let flaw = self.look_for_flaw(slot, &mut probe, &key, tries_junk)?;
        if may_be_silent {
            return Ok(None);
        }
        tried.inputs.push(key.hex());
        tried.is_over = tried.inputs.len() >= INPUTS_TRIED || probe.was_slow || self.interactor.is_some();
        Ok(flaw)
    }

    /// A build that shows none on a trial is not tried on it again by a later command.
    fn look_for_flaw(&self, slot: &mut Slot, probe: &mut Probe, key: &Key, tries_junk: bool) -> Result<Option<Flaw>> {
        let Some(keeper) = self.programs().next() else { return Ok(None) };
        let test = key.clone().with_value(&tries_junk);
        if keeper.has_passed(slot, &test)? {
            return Ok(None);
        }
        let on_junk = if tries_junk { probe.flaw_on_junk(slot)? } else { None };
        self.trust.is_lenient.fetch_or(on_junk == Some(Flaw::AcceptsAnything), Ordering::Relaxed);
        // A flaw that shows on a changed answer is the cause of any other.
        let flaw = probe.flaw_on_changes(slot)?.or(on_junk);
        tracing::debug!("{} was tried for flaws: {flaw:?}", keeper.title());
        if flaw.is_none() && !probe.was_slow {
            keeper.record_pass(slot, &test)?;
        }
        Ok(flaw)
    }

    fn key_of_trial(&self, slot: &mut Slot, trial: &Trial) -> Result<Key> {
        let circumstances = (trial.origin, &trial.settings.checker_arguments);
        let mut key = self.key_of_rules().with("shows no flaw").with_value(&circumstances);
        for data in [&trial.input].into_iter().chain(&trial.answer) {
            key = key.with(data.hash()?.as_bytes());
        }
        for program in self.programs() {
            key = key.with(program.key_of_build(slot)?.hex());
        }
        Ok(key)
    }

    /// The checkers' ruling, or an error if it cannot be trusted.
    pub(super) fn vetted_ruling(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        self.require_sound(slot, trial)?;
        let ruling = match trial.answer {
            Some(_) => self.ruling(slot, trial, output)?,
            None => self.ruling_without_answer(slot, trial, output)?,
        };
        if self.overlooks_silence(slot, trial, output, &ruling)? {
            self.note_flaw(&Flaw::AcceptsSilence, trial);
        }
        if let Some(said) = self.printed_denial(slot, trial, &ruling)? {
            self.note_flaw(&Flaw::PrintsVerdict(said), trial);
        }
        self.require_no_flaw().map(|()| ruling)
    }

    /// The `False` that a checker printed with an acceptance, unless it prints that for the answer too. One that
    /// crashes on every changed answer shows itself only so.
    fn printed_denial(&self, slot: &mut Slot, trial: &Trial, ruling: &Ruling) -> Result<Option<String>> {
        let Ruling::Accepted { message, award: None } = ruling else { return Ok(None) };
        let is_denial = |said: &str| ["false", "no", "bad"].iter().any(|word| said.eq_ignore_ascii_case(word));
        let Some(answer) = trial.answer.as_ref().filter(|_| is_denial(message)) else { return Ok(None) };
        let is_chatter =
            matches!(self.ruling(slot, trial, answer)?, Ruling::Accepted { message, .. } if is_denial(&message));
        Ok((!is_chatter).then(|| message.clone()))
    }

    /// A checker may overlook an empty output on some inputs only, as one that reads it as 0 does.
    fn overlooks_silence(&self, slot: &mut Slot, trial: &Trial, output: &Blob, ruling: &Ruling) -> Result<bool> {
        let is_accepted = self.interactor.is_none() && matches!(ruling, Ruling::Accepted { .. });
        if !is_accepted || !is_blank(output).cannot("read an output")? {
            return Ok(false);
        }
        let is_output_due = match &trial.answer {
            Some(answer) => !is_blank(answer).cannot("read an answer")?,
            // Nothing says what is due, so it must have been seen to refuse silence somewhere.
            None => self.trust.accepts_silence_alone.get() == Some(&true) && lock(&self.trust.tried).inputs.is_empty(),
        };
        Ok(is_output_due && Probe::new(self, trial).is_full_pass(slot, ruling)?)
    }

    fn ruling_without_answer(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        let mut passes = |text: &str| Probe::new(self, trial).checkers_pass(slot, &text.to_owned().into());
        if self.programs().next().is_some() {
            if remembered(&self.trust.accepts_junk_alone, || passes(JUNK))? {
                return self.needs_answer("it accepts junk");
            }
            remembered(&self.trust.accepts_silence_alone, || passes(""))?;
        }
        let ruling = self.ruling(slot, trial, output)?;
        let accepts = |ruling: &Ruling| matches!(ruling, Ruling::Accepted { .. });
        if matches!(ruling, Ruling::Rejected(_) | Ruling::RejectedWithPoints(..) | Ruling::Broken(_)) {
            if accepts(&self.ruling(slot, &trial.with_answer(output), output)?) {
                return self.needs_answer("it refuses an output that it accepts when given one");
            }
        } else if self.trust.accepted_without_answer.fetch_add(1, Ordering::Relaxed).wrapping_add(1).is_power_of_two() {
            // The first acceptance is tried, and ever fewer after it.
            for decoy in DECOYS {
                let other = self.ruling(slot, &trial.with_answer(&decoy.to_owned().into()), output)?;
                if matches!(other, Ruling::Rejected(_) | Ruling::RejectedWithPoints(..))
                    || (accepts(&other) && other.award() != ruling.award())
                {
                    return self.needs_answer("it accepts an output that it refuses when given one");
                }
            }
        }
        Ok(ruling)
    }

    fn needs_answer(&self, evidence: &str) -> Result<Ruling> {
        bail!(
            Role,
            "{} cannot judge without an answer: {evidence}; pass --reference with a solution that is known to be right",
            self.checkers[0].title()
        )
    }
}
