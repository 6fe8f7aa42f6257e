//! One solution, ready to be put to any trial. Its [`Runner`] decides when one attempt is not enough.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::Examiner;
use super::{CaseResult, Outcome, Spread};
use crate::base::error::{Result, bail};
use crate::base::text;
use crate::build::Built;
use crate::check::Extent;
use crate::problem::{Effort, Limits, Origin, Problem, Trial, Verdict};
use crate::run::{Bounds, Owner, Runner, Slot, Turn};

/// A solution runs to this many times its limit, so that a near miss is measured and not just killed.
pub const USUAL_SLACK: f64 = 1.2;
/// How many more times a search's failure is run, to see whether it varies.
const RERUNS: usize = 2;

/// How a search has a trial judged.
#[derive(Clone, Copy)]
pub enum Mode {
    /// By a fork where that is safe. A failure is that of a fresh start.
    Quick(Turn),
    /// By a fork where that can be done, and for no longer than this time. A failure has yet to be judged.
    Preview(Turn, Duration),
    Fresh,
}

pub struct Judge<'a> {
    examiner: Examiner<'a>,
    runner: Runner,
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, built: &'a Built, limits: Limits) -> Self {
        let limits = Limits { time: limits.time * built.time_factor, ..limits };
        Self {
            examiner: Examiner {
                problem,
                built,
                limits,
                bounds: limits.bounds(USUAL_SLACK),
                ignores_output: false,
                extent: Extent::Usual,
                files_in_use: Arc::default(),
            },
            runner: Runner::new(&built.program.name, Owner::Contestant, limits.time),
        }
    }

    pub fn with_slack(mut self, slack: f64) -> Self {
        self.examiner.bounds = self.examiner.limits.bounds(slack);
        self
    }

    /// How much of a failed case's data its result holds.
    pub fn showing(mut self, extent: Extent) -> Self {
        self.examiner.extent = extent;
        self
    }

    /// Takes a run that had to be killed for a time-out, even if it shared the machine.
    pub fn believing_kills(self) -> Self {
        Self { runner: self.runner.believing_kills(), ..self }
    }

    /// Judges only whether a run keeps to the limits and ends well. A clean one gets no verdict.
    pub fn ignoring_output(mut self) -> Self {
        self.examiner.ignores_output = true;
        self
    }

    /// Another judge of the same solution, which is [`Judge::ignoring_output`].
    pub fn without_output_check(&self) -> Self {
        Self::new(self.examiner.problem, self.examiner.built, self.examiner.limits).ignoring_output()
    }

    pub fn problem(&self) -> &'a Problem {
        self.examiner.problem
    }

    /// One fresh start, never repeated: for a caller that reports no verdict from it.
    pub fn once(&self, slot: &mut Slot, trial: &Trial) -> Result<Outcome> {
        self.examiner.attempt(slot, &self.runner.once(), trial)
    }

    /// Judges a fresh start.
    pub fn case(&self, slot: &mut Slot, trial: &Trial, turn: Turn) -> Result<Outcome> {
        self.runner.fresh(slot, turn, |slot, start| self.examiner.attempt(slot, start, trial))
    }

    /// As [`Judge::case`], but a pass may rest on a fork alone: for a caller that reports only failures.
    pub fn quickly(&self, slot: &mut Slot, trial: &Trial) -> Result<Outcome> {
        if self.problem().jury.is_conversation() {
            return self.case(slot, trial, Turn::Extra);
        }
        self.runner.quick(slot, Turn::Extra, |slot, start| self.examiner.attempt(slot, start, trial))
    }

    /// The trial's answer may be that of a fork. Call it within [`Pool::search`](crate::run::Pool::search).
    pub fn in_mode(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Outcome> {
        match mode {
            Mode::Quick(turn) => self.input(slot, trial, turn),
            Mode::Preview(turn, time) => self.preview(slot, trial, turn, time),
            Mode::Fresh => self.case(slot, trial, Turn::Extra),
        }
    }

    fn input(&self, slot: &mut Slot, trial: &Trial, turn: Turn) -> Result<Outcome> {
        let problem = self.problem();
        if problem.jury.is_conversation() {
            return self.case(slot, trial, turn);
        }
        let outcome = self.runner.quick(slot, turn, |slot, start| self.examiner.attempt(slot, start, trial))?;
        let checks_answer = trial.origin != Origin::Stored && (outcome.falls_short() || turn.is_sampled());
        let Some(oracle) = problem.roles.oracle.as_ref().filter(|_| checks_answer) else {
            return Ok(outcome);
        };
        match oracle.correction(slot, trial)? {
            Some(answer) => self.case(slot, &trial.with_answer(&answer), turn),
            None => Ok(outcome),
        }
    }

    fn preview(&self, slot: &mut Slot, trial: &Trial, turn: Turn, time: Duration) -> Result<Outcome> {
        let Examiner { bounds, .. } = self.examiner;
        let bounds = Bounds { cpu: bounds.cpu.min(time), wall: bounds.wall.min(time * 2), ..bounds };
        let examiner = Examiner { bounds, files_in_use: self.examiner.files_in_use.clone(), ..self.examiner };
        if self.problem().jury.is_conversation() {
            return examiner.attempt(slot, &self.runner.once(), trial);
        }
        let forked = self.runner.unconfirmed(slot, |slot, start| examiner.attempt(slot, start, trial))?;
        if forked.falls_short() || !turn.is_sampled() {
            return Ok(forked);
        }
        // On an illegal input a program may well vary, so a failure that follows says nothing about its forks.
        let answer = self.problem().ask(slot, trial, Effort::Fresh)?.given().or_else(|| trial.answer.clone());
        self.once(slot, &Trial { answer, ..trial.clone() })
    }

    /// Runs a search's failure again, and marks it if its verdict varies. It stays a failure all the same, unless it is
    /// the reference that varies.
    pub fn look_again(&self, slot: &mut Slot, failure: &mut CaseResult) -> Result<()> {
        // A time-out has been run alone already, and is slow to come by.
        let is_worth_it = !matches!(failure.verdict, Some(Verdict::Tle | Verdict::Je));
        let Some(trial) = failure.trial().filter(|_| is_worth_it) else { return Ok(()) };
        if failure.verdict == Some(Verdict::Wa) && trial.origin != Origin::Stored {
            self.require_steady_answer(slot, trial)?;
        }
        let mut runs = vec![failure.clone()];
        for _ in 0..RERUNS {
            tracing::debug!(
                "re-run of {} on {}: to see whether it varies",
                self.examiner.built.program.name,
                trial.name
            );
            runs.push(self.once(slot, trial)?.record(failure.position)?);
        }
        failure.spread = Some(Box::new(Spread::of(&runs))).filter(|spread| spread.varies());
        Ok(())
    }

    fn require_steady_answer(&self, slot: &mut Slot, trial: &Trial) -> Result<()> {
        let problem = self.problem();
        let Some(reference) = problem.roles.oracle.as_ref().and_then(|oracle| oracle.program()) else { return Ok(()) };
        let Some(again) = problem.answer(slot, trial)? else { return Ok(()) };
        if let Some(reason) = problem.jury.dispute(slot, trial, &again)? {
            let (title, name) = (reference.title(), text::escape_line(&trial.name));
            bail!(
                Role,
                "{title} cannot be trusted: its own answer to {name}, from a second run, is rejected ({reason})"
            );
        }
        Ok(())
    }
}
