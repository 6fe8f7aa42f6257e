//! The one loop over inputs.
//!
//! Any program may hang on a guessed input, so there the probes first get a short preview, and only what fails it is run
//! in full. A doubtful finding is held while the search looks on for one with less doubt.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use super::admit::{Admission, Admitted, Rejection, with_input};
use super::evidence::{Evidence, Seen, Step, Tried};
use super::finding::weight_of;
use super::guess::preview_time;
use super::probe::{Observation, Probe};
use super::source::{Batch, Draw, Recipe, Source};
use super::{Counterexample, Finding};
use crate::base::error::Result;
use crate::judging::{Judge, Mode, Outcome};
use crate::problem::{Trial, Verdict};
use crate::run::{Pool, Slot, StillCounts, Turn};
use crate::spec::Ring;

pub struct Engine<'a> {
    pub pool: &'a Pool,
    pub admission: &'a Admission<'a>,
    /// In order, up to the first that finds something.
    pub probes: Vec<&'a dyn Probe>,
    /// How long a preview may take.
    pub preview_time: Duration,
}

/// An input that failed a probe's first look.
pub struct Candidate {
    pub probe: usize,
    pub first_look: Outcome,
    /// The narrowest ring that holds it, and what speaks against it so far.
    pub ring: Ring,
    pub doubts: Vec<super::Doubt>,
}

/// What the jobs of a batch share. They look at it only to save work: the evidence decides again, in order.
struct Shared {
    seen: Option<Seen>,
    doubt_to_beat: AtomicU32,
    deadline: Option<Instant>,
}

impl<'a> Engine<'a> {
    /// A preview is sized by what the solution takes on the samples.
    pub fn new(pool: &'a Pool, admission: &'a Admission, judge: &'a Judge) -> Result<Self> {
        let (problem, mut slowest) = (admission.problem, Duration::ZERO);
        for case in problem.small_cases().filter(|_| admission.inputs.guess().is_some()) {
            let outcome =
                pool.with_slot(|slot| problem.stored_trial(slot, case).and_then(|trial| judge.once(slot, &trial)))?;
            slowest = slowest.max(outcome.usage.cpu);
        }
        Ok(Self { pool, admission, probes: vec![judge], preview_time: preview_time(slowest) })
    }

    /// Runs a search, and runs it again if forks turn out to be unsound meanwhile.
    pub fn search(&self, mut search: impl FnMut(StillCounts) -> Result<Evidence>) -> Result<Evidence> {
        self.pool.search(&mut search, |evidence| evidence.finding().is_some())
    }

    /// Goes through a source until the evidence is enough. `on_pass` hears of each input that passes, in order.
    pub fn run(
        &self,
        source: &mut dyn Source,
        evidence: &mut Evidence,
        still_counts: StillCounts,
        on_pass: &mut (dyn FnMut(&Trial) -> Result<()> + Send),
    ) -> Result<()> {
        while !evidence.is_over()
            && still_counts()
            && let Some(batch) = source.next_batch(evidence)
        {
            self.run_batch(batch, evidence, still_counts, on_pass)?;
        }
        if let Some((mut tried, candidate)) = evidence.take_postponed() {
            tried.step = self.pool.with_slot(|slot| self.confirmed(slot, tried.position, candidate, u32::MAX))?;
            evidence.count(tried)?;
        }
        evidence.stop_the_clock();
        Ok(())
    }

    fn run_batch(
        &self,
        batch: Batch,
        evidence: &mut Evidence,
        still_counts: StillCounts,
        on_pass: &mut (dyn FnMut(&Trial) -> Result<()> + Send),
    ) -> Result<()> {
        let Batch { draws, until_judged, until_elapsed, until_stalls } = batch;
        if evidence.judged >= until_judged {
            return Ok(());
        }
        let (deadline, ceiling) = (until_elapsed.map(|elapsed| evidence.clock.started + elapsed), evidence.ceiling());
        let shared = Shared { seen: evidence.seen(), doubt_to_beat: evidence.doubt_to_beat().into(), deadline };
        let has_time = |index: u64| index == 0 || deadline.is_none_or(|deadline| Instant::now() < deadline);
        self.pool.ordered(
            (evidence.drawn..).zip(draws).take_while(|(index, _)| has_time(*index) && still_counts()),
            |slot, (index, draw)| self.try_input(slot, index, &draw, &shared),
            |tried| {
                if let Some(passed) = evidence.add(tried)? {
                    on_pass(&passed)?;
                }
                shared.doubt_to_beat.store(evidence.doubt_to_beat(), Ordering::Relaxed);
                let has_reached = evidence.judged >= until_judged || evidence.stalls >= until_stalls;
                let ends = evidence.is_over() || has_reached || evidence.ceiling() < ceiling;
                Ok(if ends { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        )
    }

    fn try_input(&self, slot: &mut Slot, index: u64, draw: &Draw, shared: &Shared) -> Result<Tried> {
        let (input, admitted) = self.admission.admit(slot, draw, shared.seen.as_ref(), shared.deadline)?;
        let mut tried = Tried {
            position: if let Recipe::Listed { place, .. } = draw.recipe { place } else { index },
            size: draw.size,
            is_meant_to_be_legal: self.admission.is_meant_to_be_legal(draw),
            input,
            ..Tried::default()
        };
        match admitted {
            Admitted::Rejected(rejection) => tried.step = Step::Rejected(rejection),
            Admitted::Ready(trial) => {
                let ring = if let Recipe::InRing { ring, .. } = draw.recipe { Some(ring) } else { None };
                self.probe(slot, &trial, ring, shared, &mut tried).map_err(|fault| with_input(fault, &trial.input))?;
                tried.input = Some(trial);
            }
        }
        Ok(tried)
    }

    fn probe(
        &self,
        slot: &mut Slot,
        trial: &Trial,
        ring: Option<&Ring>,
        shared: &Shared,
        tried: &mut Tried,
    ) -> Result<()> {
        let (mut passed, position) = (None, tried.position);
        for (place, probe) in self.probes.iter().enumerate().filter(|(_, probe)| probe.wants(position, tried.size)) {
            match probe.run(slot, trial, self.first_mode(trial, Turn::At(position)))? {
                Observation::Ran(outcome) if outcome.falls_short() => {
                    let candidate = self.candidate(place, *outcome, ring)?;
                    tried.least_doubt = weight_of(&candidate.doubts);
                    let to_beat = shared.doubt_to_beat.load(Ordering::Relaxed);
                    // Waiting out the time limit on a doubtful input is left until nothing better turns up.
                    let is_slow = candidate.first_look.verdict() == Some(Verdict::Tle);
                    tried.stalls = is_slow && self.admission.is_guessed(trial);
                    tried.step = match tried.least_doubt {
                        doubt if doubt >= to_beat => Step::Superseded,
                        1.. if is_slow => Step::Postponed(candidate.into()),
                        _ => self.confirmed(slot, position, candidate, to_beat)?,
                    };
                    return Ok(());
                }
                Observation::Ran(outcome) => passed = passed.or(Some(outcome)),
                Observation::NothingFound => {}
                Observation::SetAside(reason) => {
                    tried.step = Step::Rejected(Rejection::SetAside { reason, stalls: false });
                    return Ok(());
                }
            }
            tried.probes_passed += 1;
        }
        tried.step = Step::Passed(passed);
        Ok(())
    }

    pub fn first_mode(&self, trial: &Trial, turn: Turn) -> Mode {
        if self.admission.is_guessed(trial) { Mode::Preview(turn, self.preview_time) } else { Mode::Quick(turn) }
    }

    pub fn candidate(&self, probe: usize, first_look: Outcome, within: Option<&Ring>) -> Result<Candidate> {
        let (ring, mut doubts) = self.admission.doubts_about(&first_look.trial, within)?;
        doubts.extend(self.probes[probe].doubt(&first_look));
        Ok(Candidate { probe, first_look, ring, doubts })
    }

    /// As [`Engine::confirm`], and one that would be kept is tested further.
    fn confirmed(&self, slot: &mut Slot, position: u64, candidate: Candidate, doubt_to_beat: u32) -> Result<Step> {
        let step = self.confirm(slot, position, candidate)?;
        if let Step::Failed(finding) = &step
            && finding.found.doubt() < doubt_to_beat
            && let Some(rejection) = self.admission.unsteadiness(slot, &finding.found.outcome)?
        {
            return Ok(Step::Rejected(rejection));
        }
        Ok(step)
    }

    /// Judges a candidate in full.
    pub fn confirm(&self, slot: &mut Slot, position: u64, candidate: Candidate) -> Result<Step> {
        let Candidate { probe, first_look, ring, mut doubts } = candidate;
        doubts.retain(super::Doubt::is_about_the_input);
        let trial = match self.admission.confirm(slot, &first_look.trial, &mut doubts)? {
            Admitted::Ready(trial) => trial,
            Admitted::Rejected(rejection) => return Ok(Step::Rejected(rejection)),
        };
        let outcome = match self.admission.is_guessed(&trial) {
            false => first_look,
            true => match self.probes[probe].run(slot, &trial, Mode::Fresh)? {
                Observation::Ran(outcome) if outcome.falls_short() => *outcome,
                Observation::Ran(outcome) => return Ok(Step::Passed(Some(outcome))),
                Observation::NothingFound => return Ok(Step::Passed(None)),
                Observation::SetAside(reason) => {
                    return Ok(Step::Rejected(Rejection::SetAside { reason, stalls: false }));
                }
            },
        };
        if let Some(rejection) = self.admission.review(&outcome, &mut doubts) {
            return Ok(Step::Rejected(rejection));
        }
        doubts.extend(self.admission.doubt_about_the_answer(slot, &outcome)?);
        doubts.extend(self.probes[probe].doubt(&outcome));
        let found = Counterexample { source: self.admission.legality_of(&trial), outcome, doubts, ring };
        Ok(Step::Failed(Finding::new(probe, position, found).into()))
    }
}
