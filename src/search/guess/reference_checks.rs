//! What the reference's behaviour says about an input. It was written for legal inputs, and for no others.
//!
//! Each check is first made on the samples, and one that a sample fails is not used: plenty of right
//! programs read to the end of the file, stop reading once they know the answer, or index one past an array.

use std::time::{Duration, Instant};

use crate::base::blob::Blob;
use crate::base::error::Result;

use crate::problem::{Answer, Effort, Problem, Reference, Trial};
use crate::run::Slot;
use crate::search::Doubt;
use crate::search::sanitized_reference::SanitizedReference;

/// What follows an input to see whether the reference reads on.
const PADDING: &[u8] = b"7 7 7 7\n7 7 7 7\n";
/// On an input that may be illegal, a program gets this many times what it took on a sample, and at least this long.
const PREVIEW_FACTOR: u32 = 10;
const LEAST_PREVIEW: Duration = Duration::from_millis(100);
/// How much of an answer is looked at.
const ANSWER_READ: u64 = 4096;

/// The time for a first look at a program that took this long on a sample.
pub fn preview_time(slowest: Duration) -> Duration {
    (slowest * PREVIEW_FACTOR).max(LEAST_PREVIEW)
}

/// A way in which the reference's reading and an input do not end together.
#[derive(Clone, Copy, PartialEq)]
enum Misreading {
    /// Its standard input shows it. That works for C's streams, which give back what they did not use.
    ReadsOn,
    /// It answers differently, or fails, when more follows.
    HeedsWhatFollows,
    StopsShort,
}

/// Something in an answer that is more often a sign of an illegal input than a right answer.
#[derive(Clone, Copy, PartialEq)]
enum Oddity {
    Empty,
    NotANumber,
    NotText,
    Negative,
}

fn oddities(trial: &Trial) -> Result<Vec<Oddity>> {
    let Some(answer) = &trial.answer else { return Ok(Vec::new()) };
    let answer = String::from_utf8_lossy(&answer.slice(0, ANSWER_READ)?).into_owned();
    let numbers = || answer.split_whitespace().filter_map(|token| token.parse::<f64>().ok());
    let has_minus = trial.input.slice(0, ANSWER_READ)?.contains(&b'-');
    let found = [
        (Oddity::Empty, answer.trim().is_empty()),
        (Oddity::NotANumber, numbers().any(|number| !number.is_finite()) && answer.len() < 300),
        (Oddity::NotText, answer.contains(|letter: char| letter.is_control() && !letter.is_whitespace())),
        // -1 is how "impossible" is spelt.
        (Oddity::Negative, !has_minus && numbers().any(|number| number < -1.0)),
    ];
    Ok(found.into_iter().filter(|(_, is_found)| *is_found).map(|(oddity, _)| oddity).collect())
}

pub struct ReferenceChecks<'a> {
    problem: &'a Problem,
    /// None if there is no program to watch.
    reference: Option<&'a Reference>,
    usual_misreadings: Vec<Misreading>,
    usual_oddities: Vec<Oddity>,
    /// How long the reference gets on an input that may be illegal.
    pub preview_time: Duration,
    /// In bytes.
    pub largest_sample: u64,
}

impl<'a> ReferenceChecks<'a> {
    pub fn new(slot: &mut Slot, problem: &'a Problem) -> Result<Self> {
        let reference = problem.roles.references.first().map(|reference| &**reference);
        let mut checks = Self {
            problem,
            reference: reference.filter(|_| !problem.jury.is_conversation()),
            usual_misreadings: Vec::new(),
            usual_oddities: Vec::new(),
            largest_sample: 0,
            preview_time: LEAST_PREVIEW,
        };
        problem.references().try_for_each(|reference| reference.built(slot).map(drop))?;
        let mut times = Vec::new();
        for case in problem.small_cases() {
            let (input, started) = (problem.input_of(slot, case)?, Instant::now());
            checks.largest_sample = checks.largest_sample.max(input.len());
            let sample = problem.unanswered(&case.name, &input);
            let Some(answer) = problem.ask(slot, &sample, Effort::Fresh)?.given() else { continue };
            let sample = sample.with_answer(&answer);
            times.push(started.elapsed());
            checks.usual_misreadings.extend(checks.misreadings(slot, &sample)?);
            checks.usual_oddities.extend(oddities(&sample)?);
        }
        // The first run also pays for starting a worker.
        let slowest = times.iter().skip(usize::from(times.len() > 1)).max().copied();
        checks.preview_time = slowest.map_or(problem.patience(), preview_time).min(problem.patience());
        Ok(checks)
    }

    fn misreadings(&self, slot: &mut Slot, trial: &Trial) -> Result<Vec<Misreading>> {
        let Some(reference) = self.reference else { return Ok(Vec::new()) };
        let input = trial.input.bytes()?;
        let padded = Trial { input: [&input[..], b"\n", PADDING].concat().into(), ..trial.clone() };
        let Some((answer, consumed)) = reference.watched(slot, &padded, self.problem.patience())? else {
            return Ok(vec![Misreading::HeedsWhatFollows]);
        };
        let found = [
            (Misreading::ReadsOn, consumed > input.len() as u64 + 1),
            (Misreading::HeedsWhatFollows, self.problem.jury.dispute(slot, trial, &answer)?.is_some()),
            (Misreading::StopsShort, input.get(consumed as usize..).is_some_and(|rest| !rest.trim_ascii().is_empty())),
        ];
        let is_news = |own: &(Misreading, bool)| own.1 && !self.usual_misreadings.contains(&own.0);
        Ok(found.into_iter().filter(is_news).map(|(misreading, _)| misreading).collect())
    }

    /// Whether the reference takes an input for one of another layout.
    pub fn is_misread(&self, slot: &mut Slot, input: &Blob) -> Result<bool> {
        let trial = self.problem.unanswered("", input);
        Ok(match self.problem.ask(slot, &trial, Effort::Unconfirmed(self.preview_time))? {
            Answer::Given(answer) => !self.misreadings(slot, &trial.with_answer(&answer))?.is_empty(),
            Answer::Crashed(_) => true,
            Answer::NoOracle | Answer::TooSlow(_) | Answer::Refused(_) | Answer::Disputed(_) => false,
        })
    }

    /// Why the reference's answer to a trial means nothing, if it does not. Lesser signs are added to `doubts`.
    pub fn objection(
        &self,
        slot: &mut Slot,
        sanitized: &SanitizedReference,
        trial: &Trial,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Option<String>> {
        let Some(title) = self.reference.map(|reference| reference.tool().title()) else { return Ok(None) };
        for misreading in self.misreadings(slot, trial)? {
            if misreading != Misreading::StopsShort {
                return Ok(Some(format!("{title} reads past its end")));
            }
            doubts.push(Doubt::Reference(format!("{title} leaves part of it unread")));
        }
        if let Some(checks) = sanitized.get(slot, self.problem)?
            && let Some(objection) = checks.objection(slot, self.problem, trial)?
        {
            return Ok(Some(format!("under the sanitizers {title} fails: {}", objection.lines().next().unwrap_or(""))));
        }
        for oddity in oddities(trial)?.into_iter().filter(|oddity| !self.usual_oddities.contains(oddity)) {
            let printed = match oddity {
                Oddity::Empty => "nothing",
                Oddity::NotANumber => "nan or inf",
                Oddity::NotText => "a control character",
                Oddity::Negative => "a negative number, which it does for no sample",
            };
            doubts.push(Doubt::Reference(format!("{title} prints {printed}")));
        }
        Ok(None)
    }
}
