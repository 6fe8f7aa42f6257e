//! Making a finding's input smaller, while it is admitted, fails the same probe alike, and gains no doubt.

mod steps;
mod way;

use std::time::Duration;

use self::steps::{Steps, follow};
use self::way::Way;
use super::admit::Admitted;
use super::engine::Engine;
use super::evidence::Step;
use super::finding::weight_of;
use super::source::{Demand, Draw, Recipe};
use super::{Counterexample, Doubt, Draws, Finding};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::notice;
use crate::base::notice::Notice;
use crate::judging::{Legality, Mode, Shrinking};
use crate::problem::{Origin, Trial, Verdict};
use crate::run::{Slot, Turn};

/// A larger input is left as it is.
const LARGEST: u64 = 16 << 20;
/// A person can take in an input of this many bytes.
pub const READABLE: u64 = 2000;
/// If shrinking takes longer than this, the failure is shown as it was found.
const UNNOTICED: Duration = Duration::from_millis(400);

/// While a time-out is shrunk, an input counts as slow if it takes this part of the limit, or this many times as long
/// as the slowest pass.
const SLOW_PART: u32 = 8;
const SLOW_FACTOR: u32 = 3;

fn show(solution: &str, found: &Counterexample) {
    Notice::Shrinking {
        solution: solution.into(),
        verdict: found.outcome.verdict().filter(|_| found.is_sure()).map(|verdict| verdict.to_string()),
        bytes: found.outcome.trial.input.len(),
    }
    .say();
}

/// An input that the problem's own programs cannot handle is not a legal one.
fn unless_faulty<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(Error::Role(_)) => Ok(None),
        result => result,
    }
}

impl Engine<'_> {
    pub fn shrink(
        &self,
        finding: &mut Finding,
        draws: &Draws,
        solution: &str,
        budget: Duration,
        slowest_pass: Duration,
    ) -> Result<()> {
        let (known, validated) = (&finding.found, self.admission.legality == Legality::Validated);
        let Trial { input, origin, .. } = &known.outcome.trial;
        // A stored case is surely legal, and nothing less would be as good.
        if known.outcome.verdict() == Some(Verdict::Je) || (*origin != Origin::New && !validated) {
            return Ok(());
        }
        let mut shrinking = Shrinking { from_bytes: input.len(), to_bytes: input.len(), validated, finished: true };
        let shrunk = notice::if_slower_than(
            UNNOTICED,
            || show(solution, known),
            || {
                let Some(way) = (input.len() <= LARGEST).then(|| Way::of(self, draws, known)).transpose()?.flatten()
                else {
                    Notice::NotShrunk.say();
                    return Ok(None);
                };
                let mut steps = match known.outcome.verdict() {
                    Some(Verdict::Tle) => {
                        let slow = (self.admission.problem.limits.time / SLOW_PART).max(slowest_pass * SLOW_FACTOR);
                        self.shrink_timeout(finding, &way, budget, slow)?
                    }
                    _ => follow(self.pool, &*way.shrinker, input, budget, |slot, input| {
                        self.fails_alike(slot, finding, input)
                    })?,
                };
                shrinking.finished = steps.is_finished;
                Ok(steps.taken.pop().map(|mut smallest| {
                    // It is no longer as the generator made it.
                    if smallest.source == Legality::Generated {
                        smallest.source = Legality::Likely;
                    }
                    smallest.doubts.extend(way.guesses_operations.then_some(Doubt::Operations));
                    shrinking.to_bytes = smallest.outcome.trial.input.len();
                    smallest
                }))
            },
        )?;
        (finding.shrunk, finding.shrinking) = (shrunk, Some(shrinking));
        Ok(())
    }

    fn admitted(&self, slot: &mut Slot, input: &Blob) -> Result<Option<Trial>> {
        let recipe = Recipe::Given { name: "shrunk".into(), text: input.clone() };
        Ok(match self.admission.admit(slot, &Draw { recipe, size: None, demand: Demand::Optional }, None, None)?.1 {
            Admitted::Ready(trial) => Some(trial),
            Admitted::Rejected(_) => None,
        })
    }

    fn fails_alike(&self, slot: &mut Slot, finding: &Finding, input: &Blob) -> Result<Option<Counterexample>> {
        let known = &finding.found;
        let mut attempt = || {
            let Some(trial) = self.admitted(slot, input)? else { return Ok(None) };
            let first_look =
                self.probes[finding.probe].run(slot, &trial, self.first_mode(&trial, Turn::Extra))?.failure();
            let Some(first_look) = first_look.filter(|own| own.fails_like(&known.outcome)) else { return Ok(None) };
            let within = self.admission.inputs.guess().map(|guess| guess.rings.for_shrinking(&known.ring));
            let candidate = self.candidate(finding.probe, first_look, within.as_ref())?;
            if weight_of(&candidate.doubts) > known.doubt() {
                return Ok(None);
            }
            let Step::Failed(smaller) = self.confirm(slot, finding.position, candidate)? else { return Ok(None) };
            Ok(Some(smaller.found).filter(|own| own.outcome.fails_like(&known.outcome) && own.doubt() <= known.doubt()))
        };
        unless_faulty(attempt())
    }

    /// Each step that times out would cost the whole limit. So the steps need only be `slow`, and then the smallest that
    /// really times out is sought among them. A time-out that needs a large input is left as it is: shrunk, it would be
    /// no easier to read, and nearer the limit.
    fn shrink_timeout(
        &self,
        finding: &Finding,
        way: &Way,
        budget: Duration,
        slow: Duration,
    ) -> Result<Steps<Counterexample>> {
        let is_slow = |slot: &mut Slot, input: &Blob| {
            let Some(trial) = unless_faulty(self.admitted(slot, input))? else { return Ok(None) };
            let preview = self.probes[finding.probe].run(slot, &trial, Mode::Preview(Turn::Extra, slow));
            let failure = unless_faulty(preview.map(|observation| observation.failure()))?;
            Ok(failure.filter(|own| own.verdict() == Some(Verdict::Tle)).map(|_| input.clone()))
        };
        let original = &finding.found.outcome.trial.input;
        let Steps { mut taken, is_finished } = follow(self.pool, &*way.shrinker, original, budget, is_slow)?;
        taken.retain(|input| input.len() <= READABLE);
        let (mut untried, mut best) = (0..taken.len(), None);
        while !untried.is_empty() {
            // A hang is a time-out however small it gets, so the smallest comes first.
            let place = if untried.end == taken.len() { untried.end - 1 } else { untried.start.midpoint(untried.end) };
            match self.pool.with_slot(|slot| self.fails_alike(slot, finding, &taken[place]))? {
                Some(smaller) => (untried.start, best) = (place + 1, Some(smaller)),
                None => untried.end = place,
            }
        }
        Ok(Steps { taken: Vec::from_iter(best), is_finished })
    }
}
