//! What has become of each input of a search. The `conclusion` is what that is enough to say.

mod conclusion;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use self::conclusion::{Conclusion, Unsure};
use super::Finding;
use super::admit::{Limit, Rejection, with_input};
use super::engine::Candidate;
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::lock;
use crate::base::notice::{Notice, Progress};
use crate::judging::{Outcome, Tally};
use crate::problem::Trial;

/// How many more inputs are drawn in search of a sure failure, once there is a doubtful one.
const FURTHER: u64 = 6000;
/// No size above that of an input this long is tried unasked. Few real inputs are longer, and the next takes seconds.
const LONG_INPUT: u64 = 16 << 20;

/// When a search that finds nothing stops.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub count: Option<u64>,
    pub duration: Option<Duration>,
}

/// What an enumeration covers, if all of it is gone through.
pub struct Coverage {
    pub count: u64,
    /// How many of them are this search's to try.
    pub share: u64,
    pub noun: &'static str,
    /// Whether they are all the legal inputs, and if not how far they go.
    pub complete: bool,
    pub covered: Option<String>,
    pub has_larger_sizes: bool,
    pub is_size_asked: bool,
    pub is_shard: bool,
}

/// The inputs that have been tried.
#[derive(Clone, Default)]
pub struct Seen(Arc<Mutex<HashSet<[u8; 16]>>>);

impl Seen {
    fn key(hash: blake3::Hash) -> [u8; 16] {
        hash.as_bytes().as_chunks().0[0]
    }

    pub fn has(&self, input: &Blob) -> Result<bool> {
        let key = Self::key(input.hash()?);
        Ok(lock(&self.0).contains(&key))
    }

    /// Returns whether it is new.
    pub fn insert(&self, hash: blake3::Hash) -> bool {
        lock(&self.0).insert(Self::key(hash))
    }
}

pub struct Clock {
    pub started: Instant,
    /// When the search ended.
    pub seconds: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { started: Instant::now(), seconds: 0.0 }
    }
}

/// What came of one input.
#[derive(Default)]
pub struct Tried {
    pub position: u64,
    pub size: Option<u64>,
    pub is_meant_to_be_legal: bool,
    pub input: Option<Trial>,
    pub probes_passed: usize,
    /// If it failed its first look, the least doubt that it could have had.
    pub least_doubt: u32,
    /// Whether the solution had to be stopped on it.
    pub stalls: bool,
    pub step: Step,
}

#[derive(Default)]
pub enum Step {
    Rejected(Rejection),
    Passed(Option<Box<Outcome>>),
    Failed(Box<Finding>),
    /// It is slow and doubtful, and is judged in full only if nothing better turns up.
    Postponed(Box<Candidate>),
    /// It could not have less doubt than the finding that is held.
    #[default]
    Superseded,
}

/// How many inputs met one fate, and the first of them with the reason.
#[derive(Default)]
pub struct LeftOut {
    pub count: u64,
    pub first: Option<(Option<Trial>, String)>,
}

impl LeftOut {
    fn add(&mut self, input: Option<Trial>, reason: String) {
        self.count += 1;
        self.first.get_or_insert((input, reason));
    }

    pub fn reason(&self) -> Option<&str> {
        self.first.as_ref().map(|(_, reason)| reason.as_str())
    }
}

#[derive(Default)]
pub struct Evidence {
    pub budget: Budget,
    /// The passes and the sure failures.
    pub tally: Tally,
    pub clock: Clock,
    pub progress: Option<Progress>,
    /// With none, an input is judged each time that it comes.
    seen: Option<Seen>,
    /// A size that a pass must have reached.
    pub size_asked: Option<u64>,
    /// The doubt of a finding that another search has made.
    pub doubt_held_elsewhere: Option<u32>,
    /// Whether a program makes the inputs, and is at fault if it mostly repeats itself.
    pub is_of_a_program: bool,

    /// How many inputs came, whatever became of them, and with how many bytes.
    pub drawn: u64,
    pub bytes: u64,
    pub judged: u64,
    /// Whether each input starts with the number of its tests, and how many those that were judged had.
    pub counts_tests: bool,
    pub tests: u64,
    pub since_last_judged: u64,
    /// How many passed more than the first probe.
    pub probed_further: u64,
    pub largest_size: Option<u64>,
    pub slowest_pass: Duration,
    pub stalls: u64,
    pub repeats: u64,
    /// A size whose input had come at a smaller size has been reached too.
    largest_repeat: Option<u64>,
    pub refused: LeftOut,
    pub asserted: LeftOut,
    pub disputed: LeftOut,
    /// Guessed inputs that were meant to be legal, and the others.
    pub set_aside: LeftOut,
    pub set_aside_doubtful: LeftOut,
    judged_of_those_meant_legal: u64,
    /// The positions of the refused inputs of a shard.
    pub refused_at: Vec<u64>,
    /// The least size that proved too large.
    pub too_large: Option<(u64, Limit)>,
    long_input_at: Option<u64>,
    /// The input that ended the search by having no answer, or else the first that was too large to have one.
    pub reference_crash: Option<Trial>,
    fault: Option<Error>,

    pub coverage: Option<Coverage>,
    drawn_before_enumeration: u64,
    /// The first sure one, or else the one with least doubt, and how many inputs had come before any was held.
    finding: Option<Finding>,
    first_held_at: u64,
    postponed: Option<(Tried, Candidate)>,
    has_enough_failures: bool,
}

impl Evidence {
    pub fn new(tally: Tally, budget: Budget, seen: Option<Seen>) -> Self {
        Self { tally, budget, seen, ..Self::default() }
    }

    pub fn seen(&self) -> Option<Seen> {
        self.seen.clone()
    }

    pub fn elapsed(&self) -> Duration {
        self.clock.started.elapsed()
    }

    pub fn has_time(&self) -> bool {
        self.budget.duration.is_none_or(|duration| self.elapsed() < duration)
    }

    pub fn stop_the_clock(&mut self) {
        self.clock.seconds = self.elapsed().as_secs_f64();
    }

    /// How many more inputs are to be judged.
    pub fn left(&self) -> u64 {
        self.budget.count.map_or(u64::MAX, |count| count.saturating_sub(self.judged))
    }

    /// The largest size that is still worth trying. One just below a size that stopped the reference would most likely
    /// stop it too, after a long wait.
    pub fn ceiling(&self) -> u64 {
        let below_the_limit = self.too_large.as_ref().map_or(u64::MAX, |(size, _)| (size - size.div_ceil(3)).max(1));
        below_the_limit.min(self.long_input_at.unwrap_or(u64::MAX))
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }

    pub fn finding_mut(&mut self) -> Option<&mut Finding> {
        self.finding.as_mut()
    }

    pub fn take_finding(&mut self) -> Option<Finding> {
        self.finding.take()
    }

    /// A failure is of interest only with less doubt than this. A sure one always is.
    pub fn doubt_to_beat(&self) -> u32 {
        let own = self.finding.as_ref().map(|finding| finding.found.doubt());
        own.or(self.doubt_held_elsewhere).map_or(u32::MAX, |doubt| doubt.max(1))
    }

    pub fn is_over(&self) -> bool {
        let has_looked_on = self.finding.as_ref().filter(|finding| !finding.found.is_sure()).is_some_and(|finding| {
            let has_drawn_further = self.coverage.is_none() && self.drawn >= self.first_held_at + FURTHER;
            has_drawn_further || finding.found.has_least_doubt() || finding.found.suggests_several_answers()
        });
        self.fault.is_some() || self.has_enough_failures || has_looked_on || self.left() == 0
    }

    pub fn begin_enumeration(&mut self, coverage: Coverage) {
        self.drawn_before_enumeration = self.drawn;
        self.coverage = Some(coverage);
    }

    /// Takes the next input in order. Returns it if it passed.
    pub fn add(&mut self, mut tried: Tried) -> Result<Option<Trial>> {
        if matches!(tried.step, Step::Rejected(Rejection::OutOfTime)) {
            return Ok(None);
        }
        self.drawn += 1;
        self.since_last_judged += 1;
        self.progress.iter().filter(|_| self.coverage.is_some()).for_each(Progress::advance);
        if let Some(trial) = &tried.input {
            self.bytes += trial.input.len();
            // The first of two equal inputs may still have been running when the second was admitted.
            if self.seen.as_ref().map(|seen| trial.input.hash().map(|hash| seen.insert(hash))).transpose()?
                == Some(false)
            {
                tried = Tried { step: Step::Rejected(Rejection::Repeat), size: tried.size, ..Tried::default() };
            } else if trial.input.len() > LONG_INPUT && self.size_asked.is_none() {
                self.long_input_at = self.long_input_at.or(tried.size);
            }
        }
        self.stalls += u64::from(tried.stalls);
        self.count(tried)
    }

    /// As [`Evidence::add`], for an input that has come before or that no source gave.
    pub fn count(&mut self, mut tried: Tried) -> Result<Option<Trial>> {
        // Its job may have judged it in full before it heard of a better finding.
        if tried.least_doubt >= self.doubt_to_beat() {
            return Ok(None);
        }
        match std::mem::take(&mut tried.step) {
            Step::Superseded => {}
            Step::Rejected(rejection) => self.reject(tried, rejection),
            Step::Postponed(candidate) => {
                if self.postponed.as_ref().is_none_or(|(held, _)| tried.least_doubt < held.least_doubt) {
                    self.postponed = Some((tried, *candidate));
                }
                self.set_aside_doubtful.add(None, "the solution is slow on an input that may be illegal".into());
            }
            Step::Failed(finding) => self.hold(*finding, &tried)?,
            Step::Passed(outcome) => {
                self.count_judged(&tried);
                self.probed_further += u64::from(tried.probes_passed > 1);
                if let Some(outcome) = outcome {
                    self.slowest_pass = self.slowest_pass.max(outcome.usage.cpu);
                    let _ = self.tally.add(outcome.record(tried.position)?);
                }
                return Ok(tried.input);
            }
        }
        Ok(None)
    }

    fn count_judged(&mut self, tried: &Tried) {
        self.judged += 1;
        let start = tried.input.as_ref().filter(|_| self.counts_tests).and_then(|trial| trial.input.slice(0, 20).ok());
        self.tests += start.and_then(|start| str::from_utf8(&start).ok()?.lines().next()?.parse().ok()).unwrap_or(0);
        self.judged_of_those_meant_legal += u64::from(tried.is_meant_to_be_legal);
        self.since_last_judged = 0;
        self.largest_size = self.largest_size.max(tried.size);
        self.progress.iter().filter(|_| self.coverage.is_none()).for_each(Progress::advance);
    }

    fn hold(&mut self, finding: Finding, tried: &Tried) -> Result<()> {
        if finding.found.is_sure() {
            self.count_judged(tried);
            self.has_enough_failures = self.tally.add(finding.found.outcome.record(finding.position)?).is_break();
        }
        if self.finding.is_none() {
            self.first_held_at = self.drawn;
        }
        if self.finding.as_ref().is_none_or(|held| finding.found.doubt() < held.found.doubt()) {
            self.finding = Some(finding);
        }
        Ok(())
    }

    /// Takes a finding that was made apart, unless there is one with no more doubt.
    pub fn fall_back_on(&mut self, finding: Finding) -> Result<()> {
        // Of two outputs that may be right, the one on a stored case is easier to check.
        let is_no_worse =
            |held: &Finding| finding.found.doubt() < held.found.doubt() + u32::from(!held.found.is_sure());
        if self.finding.as_ref().is_none_or(is_no_worse) {
            self.finding = None;
            self.hold(finding, &Tried::default())?;
        }
        Ok(())
    }

    /// The postponed input, if it could still be the best finding.
    pub fn take_postponed(&mut self) -> Option<(Tried, Candidate)> {
        let postponed = self.postponed.take().filter(|(tried, _)| tried.least_doubt < self.doubt_to_beat())?;
        self.set_aside_doubtful.count -= 1;
        Some(postponed)
    }

    fn reject(&mut self, tried: Tried, rejection: Rejection) {
        let Tried { input, position, .. } = tried;
        if matches!(rejection, Rejection::Refused(_) | Rejection::Asserted(_))
            && self.coverage.as_ref().is_some_and(|coverage| coverage.is_shard)
        {
            self.refused_at.push(position);
        }
        match rejection {
            Rejection::OutOfTime => {}
            Rejection::Repeat => {
                self.repeats += 1;
                self.largest_repeat = self.largest_repeat.max(tried.size);
            }
            Rejection::Refused(reason) => {
                note_refusal(&reason);
                self.refused.add(input, reason);
            }
            Rejection::Asserted(words) => {
                Notice::ReferenceAsserts { assertion: words.clone() }.say();
                self.asserted.add(input, words);
            }
            Rejection::Disputed(reason) if tried.is_meant_to_be_legal => self.disputed.add(input, reason),
            Rejection::Disputed(reason) => self.set_aside_doubtful.add(input, reason),
            Rejection::SetAside { reason, stalls } => {
                self.stalls += u64::from(stalls);
                let left_out =
                    if tried.is_meant_to_be_legal { &mut self.set_aside } else { &mut self.set_aside_doubtful };
                left_out.add(input, reason);
            }
            Rejection::TooLarge(limit) if self.judged > 0 && tried.size > Some(1) => {
                if matches!(limit, Limit::ReferenceFails(_)) {
                    self.reference_crash = self.reference_crash.take().or(input);
                }
                self.too_large = tried.size.map(|size| (size, limit));
            }
            // Nothing is smaller than the first input.
            Rejection::TooLarge(limit) | Rejection::Unanswered(limit) => self.end_unanswered(input, limit),
        }
    }

    fn end_unanswered(&mut self, input: Option<Trial>, limit: Limit) {
        let fix = match limit {
            _ if self.is_of_a_program => "",
            Limit::ReferenceIsSlow(_) => {
                "\nkeep to inputs that it can answer, with a constraint such as --with 'a<=100'"
            }
            Limit::ReferenceFails(_) => {
                "\nif the statement forbids this input, say so in the spec, or with an `assert` in the reference"
            }
            Limit::CannotBeDrawn(_) => "",
        };
        self.reference_crash = input.clone().filter(|_| matches!(limit, Limit::ReferenceFails(_)));
        let (Limit::ReferenceIsSlow(cause) | Limit::ReferenceFails(cause) | Limit::CannotBeDrawn(cause)) = limit;
        let mut fault = Error::Role(cause);
        if let Some(trial) = input {
            fault = with_input(fault.within(&trial.name), &trial.input);
        }
        self.fault = Some(fault.reworded(|message| message + fix));
    }
}

/// Says, once, that a validator is filtering a spec's inputs.
pub fn note_refusal(reason: &str) {
    Notice::ValidatorFilters { reason: reason.into() }.say();
}
