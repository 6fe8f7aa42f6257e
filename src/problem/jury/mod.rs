//! What judges an output. Every command asks the same [`Jury`], and only it can accept one.
//!
//! Accepting takes evidence: a match with an answer, or the word of a checker or interactor that has been seen to be
//! able to say no. Where there is neither, the decision is [`Decision::Unjudged`], and never a pass.

mod flaws;
mod probe;
mod protocol;
mod said;
#[cfg(test)]
mod tests;
mod trust;

use std::sync::Arc;

use self::protocol::Exchange;
pub use self::protocol::{JuryProgram, Protocol};
pub use self::said::FAILED_ASSERTS;
use self::trust::Trust;
use super::{Award, Awards, CaseSettings, Checker, Origin, Role, Ruling, Scale, Trial};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Result, bail};
use crate::base::notice::Notice;
use crate::check::{self, Compared, Comparison, Difference, Mode, is_blank};
use crate::run::Slot;

/// An output that the jury lets pass.
#[derive(Debug, Default, PartialEq)]
pub struct Acceptance {
    pub message: String,
    pub score: Option<f64>,
    /// Whether it earned less than it could have.
    pub is_partial: bool,
    /// The fraction that it earned, if the checker gave one.
    pub share: Option<f64>,
}

#[derive(Debug)]
pub enum Decision {
    Accepted(Acceptance),
    Rejected(String),
    /// Wrong, and still worth these points.
    RejectedWithPoints(String, f64),
    Differs(Difference),
    /// Right so far: the solution is to run again on `input`.
    NextPass {
        input: Blob,
        feedback: Vec<(String, Blob)>,
    },
    /// The checker or the problem's data is at fault.
    Broken(String),
    /// There is nothing to judge it by.
    Unjudged,
}

/// What becomes of the output that an interactor writes, where there is no checker.
enum Written<'a> {
    IsComparedWith(&'a Blob),
    /// The interactor leaves the judging to it, and there is no answer.
    CannotBeJudged,
    /// The interactor's word is the verdict.
    IsIgnored,
}

pub struct Jury {
    comparison: Comparison,
    /// An output is right if all of them say so. With none, it is compared with the answer.
    checkers: Vec<Arc<dyn Checker>>,
    pub interactor: Option<Arc<JuryProgram>>,
    /// Whether the interactor's word is the verdict, whatever output it writes.
    pub interactor_judges_alone: bool,
    /// The most times that a solution is run on one case.
    pub passes: u32,
    /// Whether the user vouches for its programs, whatever flaws they seem to have.
    pub is_trusted: bool,

    trust: Trust,
}

impl Jury {
    /// Fails if these parts cannot judge the problem, which is called `name`.
    pub fn new(
        name: &str,
        comparison: Comparison,
        checkers: Vec<Arc<dyn Checker>>,
        interactor: Option<Arc<JuryProgram>>,
        passes: u32,
    ) -> Result<Self> {
        if passes > 1 && checkers.is_empty() && interactor.is_none() {
            bail!("{name} has several passes, so it needs a checker or an interactor that writes nextpass.in");
        }
        let (interactor_judges_alone, is_trusted, trust) = (false, false, Trust::default());
        Ok(Self { comparison, checkers, interactor, interactor_judges_alone, passes, is_trusted, trust })
    }

    pub fn has_checker(&self) -> bool {
        !self.checkers.is_empty()
    }

    /// Whether it can do nothing without an answer.
    pub fn only_compares(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none()
    }

    /// Whether an output can be judged only by talking to the solution, or by running it again.
    pub fn is_conversation(&self) -> bool {
        self.interactor.is_some() || self.passes > 1
    }

    /// Whether a CRLF in an answer could change a verdict.
    pub fn minds_line_ends(&self, settings: &CaseSettings) -> bool {
        !self.only_compares() || self.comparison_for(settings).mode == Mode::Exact
    }

    pub fn comparison_for(&self, settings: &CaseSettings) -> Comparison {
        settings.comparison.unwrap_or(self.comparison)
    }

    /// Covers all but its programs.
    fn key_of_rules(&self) -> Key {
        let Self { comparison, passes, interactor_judges_alone, is_trusted, .. } = self;
        Key::new().with_value(&(comparison, passes, self.checkers.len(), interactor_judges_alone, is_trusted))
    }

    fn members(&self) -> impl Iterator<Item = &dyn Role> {
        let checkers = self.checkers.iter().map(|checker| &**checker as &dyn Role);
        checkers.chain(self.interactor.iter().map(|interactor| &**interactor as &dyn Role))
    }

    /// Builds its programs, so that a fault in one shows once and before any solution is run.
    pub fn prepare(&self, slot: &mut Slot) -> Result<()> {
        self.members().try_for_each(|member| member.prepare(slot))
    }

    /// Judges the output of a solution that ran on its own.
    pub fn examine(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Decision> {
        // A stored case that lacks its answer is unfinished, whatever a checker might make of it.
        if trial.answer.is_none() && trial.origin != Origin::New {
            return Ok(Decision::Unjudged);
        }
        if self.has_checker() {
            return self.ask_checkers(slot, trial, output);
        }
        self.compare(slot, trial, output, Ruling::ACCEPTED)
    }

    /// Judges a dialogue in which the solution itself did not fail.
    pub fn examine_exchange(&self, slot: &mut Slot, trial: &Trial, exchange: &Exchange) -> Result<Decision> {
        let (ruling, written) = (exchange.ruling.clone(), &exchange.written);
        if trial.settings.is_shown_exchange && matches!(ruling, Ruling::Broken(_)) {
            Notice::ShownExchange { case: trial.name.clone() }.say();
            return Ok(Decision::Unjudged);
        }
        let Some(interactor) = self.interactor.as_ref().filter(|_| matches!(ruling, Ruling::Accepted { .. })) else {
            return self.decide(slot, trial, ruling);
        };
        if self.has_checker() {
            return self.ask_checkers(slot, trial, written);
        }
        self.require_sound(slot, trial)?;
        match self.use_of_written(slot, trial, written)? {
            Written::IsComparedWith(_) => self.compare(slot, trial, written, ruling),
            Written::CannotBeJudged => Ok(Decision::Unjudged),
            Written::IsIgnored => {
                if !self.interactor_judges_alone && !is_blank(written).cannot("read what the interactor wrote")? {
                    let title = interactor.title();
                    Notice::InteractorJudgesAlone { title }.say();
                }
                self.decide(slot, trial, ruling)
            }
        }
    }

    /// An interactor either gives the verdict itself, or leaves an output to be judged.
    fn use_of_written<'a>(&self, slot: &mut Slot, trial: &'a Trial, written: &Blob) -> Result<Written<'a>> {
        let has_written = !is_blank(written).cannot("read what the interactor wrote")?;
        Ok(match &trial.answer {
            _ if self.interactor_judges_alone => Written::IsIgnored,
            // The oracle's answer is what the interactor wrote for the reference, so silence must match it too.
            Some(answer) if has_written || trial.origin != Origin::Stored => Written::IsComparedWith(answer),
            _ if !self.interactor_defers(slot, trial)? => Written::IsIgnored,
            Some(answer) => Written::IsComparedWith(answer),
            None => Written::CannotBeJudged,
        })
    }

    /// Why `output` is not a right output for the trial, if it is not. In a conversation that cannot be told.
    pub fn dispute(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Option<String>> {
        if self.is_conversation() {
            return Ok(None);
        }
        let ruling = match &trial.answer {
            _ if self.has_checker() => self.vetted_ruling(slot, trial, output)?,
            Some(answer) => match check::compare(answer, output, &self.comparison_for(&trial.settings))? {
                Compared::Matches { .. } => Ruling::ACCEPTED,
                Compared::Differs(difference) => Ruling::Rejected(difference.message),
            },
            None => Ruling::ACCEPTED,
        };
        Ok(match ruling {
            Ruling::Rejected(reason) | Ruling::RejectedWithPoints(reason, _) | Ruling::Broken(reason) => Some(reason),
            Ruling::Accepted { .. } | Ruling::NextPass { .. } => None,
        })
    }

    /// `if_equal` is the ruling that stands if the output matches the answer.
    fn compare(&self, slot: &mut Slot, trial: &Trial, output: &Blob, if_equal: Ruling) -> Result<Decision> {
        let Some(answer) = &trial.answer else { return Ok(Decision::Unjudged) };
        match check::compare(answer, output, &self.comparison_for(&trial.settings))? {
            Compared::Differs(difference) => Ok(Decision::Differs(difference)),
            Compared::Matches { inexact_integer } => {
                if let Some(pair) = inexact_integer {
                    self.trust.note_inexact_integer(&trial.name, &pair);
                }
                self.decide(slot, trial, if_equal)
            }
        }
    }

    fn ask_checkers(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Decision> {
        let ruling = self.vetted_ruling(slot, trial, output)?;
        self.decide(slot, trial, ruling)
    }

    /// The first ruling that is no acceptance, or else the last.
    fn ruling(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        let mut ruling = Ruling::ACCEPTED;
        for checker in &self.checkers {
            ruling = checker.check(slot, trial, output)?;
            if !matches!(ruling, Ruling::Accepted { .. }) {
                break;
            }
        }
        Ok(ruling)
    }

    fn decide(&self, slot: &mut Slot, trial: &Trial, ruling: Ruling) -> Result<Decision> {
        Ok(match ruling {
            Ruling::Accepted { message, award } => self.score(slot, trial, message, award)?,
            Ruling::Rejected(reason) => Decision::Rejected(reason),
            Ruling::RejectedWithPoints(reason, points) => Decision::RejectedWithPoints(reason, points),
            Ruling::NextPass { input, feedback } => Decision::NextPass { input, feedback },
            Ruling::Broken(reason) => Decision::Broken(reason),
        })
    }

    fn score(&self, slot: &mut Slot, trial: &Trial, message: String, award: Option<Award>) -> Result<Decision> {
        let scale = trial.settings.worth.map(|worth| worth.scale).unwrap_or_default();
        let award = award.and_then(|award| scale.read(award));
        let passes_or_fails = trial.settings.worth.is_none_or(|worth| worth.awards == Awards::Forbidden);
        let gets_nothing = scale == Scale::PointsOrWrong && award.is_some_and(Award::is_zero);
        let is_wrong = match award {
            Some(Award::Share(share)) => passes_or_fails || share <= 0.0,
            Some(Award::Part(_)) => passes_or_fails,
            _ => passes_or_fails && gets_nothing,
        };
        if is_wrong {
            return Ok(Decision::Rejected(message));
        }
        let Some(worth) = trial.settings.worth else {
            let unscored = "the checker gave a score, and the problem is not scored; give it [groups] in problem.toml";
            return Ok(match award {
                Some(_) => Decision::Broken(unscored.into()),
                None => Decision::Accepted(Acceptance { message, ..Acceptance::default() }),
            });
        };
        let score = match worth.score(award) {
            Ok(score) => score,
            Err(fault) => return Ok(Decision::Broken(fault)),
        };
        let is_partial = worth.falls_short(award, || self.points_of_answer(slot, trial))?;
        if is_partial && gets_nothing {
            return Ok(Decision::Rejected(message));
        }
        let share = if let Some(Award::Share(share)) = award { Some(share) } else { None };
        Ok(Decision::Accepted(Acceptance { message, score: Some(score), is_partial, share }))
    }

    /// What the checker gives the answer itself, if that can be asked.
    fn points_of_answer(&self, slot: &mut Slot, trial: &Trial) -> Result<Option<f64>> {
        let Some(answer) = trial.answer.as_ref().filter(|_| self.has_checker() && self.passes == 1) else {
            return Ok(None);
        };
        Ok(match self.ruling(slot, trial, answer)? {
            Ruling::Accepted { award: Some(Award::Points(points) | Award::Part(points)), .. } => Some(points),
            _ => None,
        })
    }
}

impl Role for Jury {
    fn is_unchanged(&self) -> bool {
        self.members().all(Role::is_unchanged)
    }

    fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        let mut key = self.key_of_rules();
        for member in self.members() {
            let Some(own) = member.key(slot)? else { return Ok(None) };
            key = key.with(own.hex());
        }
        Ok(Some(key))
    }

    fn portable_key(&self, slot: &mut Slot) -> Result<Key> {
        let mut key = self.key_of_rules();
        for member in self.members() {
            key = key.with(member.portable_key(slot)?.hex());
        }
        Ok(key)
    }
}
