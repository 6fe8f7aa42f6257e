//! Trying a jury on wrong outputs, to see whether it can tell them from right ones.
//!
//! Many outputs may be right, and an answer may be only a hint. So each test here is one that no sound checker fails,
//! but for one that takes an empty output, or any text at all. Those are what `--trust-checker` is for.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::protocol::{JuryProgram, Protocol};
use super::{Jury, Written};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result};
use crate::base::text::{escape_line, quote};
use crate::base::units::Size;
use crate::check::{self, Compared, is_blank, is_space};
use crate::problem::{Award, Checker, JUNK, Origin, Ruling, Trial};
use crate::run::Slot;

/// How long a program may take over a wrong output. One that waits for ever for a number has not accepted it.
const PATIENCE: Duration = Duration::from_secs(2);
/// [`JUNK`] starts with a word, which could be a right output. This does not.
const OTHER_JUNK: &str = "?!#~ @%^ ;;\n";
/// A larger answer is not changed, since each change costs a run of the checker.
const LARGEST_CHANGED: Size = Size::mib(1);
/// Added to twice a number to change it: a prime, beyond small bounds, and still quick to count up to.
const FAR: i128 = 999_983;

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    AcceptsAnything,
    AcceptsJunk,
    AcceptsSilence,
    /// It says this of a changed answer and something else of the answer, and accepts both.
    PrintsVerdict(String),
    /// It accepts this token in the output, and objects to it in the answer.
    Swapped(String),
}

impl Flaw {
    pub(super) fn explained(&self, program: &JuryProgram, trial: &Trial) -> String {
        let (call, rejection) = (program.protocol.call(), program.protocol.rejection());
        let (deed, fix) = match self {
            Self::AcceptsAnything => {
                ("accepts junk and an empty output".into(), format!("it is called as `{call}`, and must {rejection}"))
            }
            Self::AcceptsJunk => ("accepts junk".into(), format!("it is called as `{call}`, and must {rejection}")),
            Self::AcceptsSilence => (
                "accepts a solution that prints nothing".into(),
                format!("it must notice an output that ends too soon, and {rejection}"),
            ),
            Self::PrintsVerdict(said) => (
                format!("printed {} for a wrong output, and still accepted it", quote(said)),
                match program.protocol {
                    Protocol::Testlib => format!("it must {rejection}, unless it is CMS's and you pass --protocol cms"),
                    Protocol::Icpc | Protocol::Cms => format!("it must {rejection}"),
                },
            ),
            Self::Swapped(token) => (
                format!("takes the output for the answer: it accepts {token} in the output, and not in the answer"),
                format!("it is called as `{call}`"),
            ),
        };
        let case = if trial.origin == Origin::New { "" } else { "case " };
        format!(
            "{} {deed} (tried on {case}{})\n{fix}; if it is right as it is, pass --trust-checker",
            program.title(),
            escape_line(&trial.name)
        )
    }
}

/// The places of a few tokens that are likely to be part of an example, which is what a checker has to work on.
fn telling_tokens(answer: &[u8]) -> Vec<Range<usize>> {
    let (mut start, mut last, mut last_number, mut last_of_longest_line) = (0, None, None, None);
    let mut longest = 0;
    for line in answer.split_inclusive(|&byte| byte == b'\n') {
        for run in line.chunk_by(|&one, &next| is_space(one) == is_space(next)) {
            if !is_space(run[0]) {
                last = Some(start..start + run.len());
                last_number = if integer(run).is_some() { last.clone() } else { last_number };
            }
            start += run.len();
        }
        if line.trim_ascii().len() > longest {
            (longest, last_of_longest_line) = (line.trim_ascii().len(), last.clone());
        }
    }
    let mut places = Vec::from_iter([last_of_longest_line, last_number, last].into_iter().flatten());
    places.sort_by_key(|place| place.start);
    places.dedup();
    places
}

fn integer(token: &[u8]) -> Option<i64> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

/// One token far above this one and one far below, so that a checker of "at least" or "at most" takes only one.
fn far_from(token: &[u8]) -> [String; 2] {
    let number = std::str::from_utf8(token).ok().and_then(|text| text.parse::<f64>().ok());
    match integer(token).or(number.filter(|number| number.abs() < 1e18).map(|number| number as i64)) {
        Some(number) => [1, -1].map(|sign| (sign * (2 * i128::from(number).abs() + FAR)).to_string()),
        None => ["~", "#"].map(|letter| letter.repeat(token.len())),
    }
}

/// The jury on one trial, with outputs that no solution gave.
pub(super) struct Probe<'a> {
    jury: &'a Jury,
    trial: &'a Trial,
    /// Whether a program ran out of [`PATIENCE`], so that its refusal may be the machine's doing.
    pub was_slow: bool,
}

impl<'a> Probe<'a> {
    pub fn new(jury: &'a Jury, trial: &'a Trial) -> Self {
        Self { jury, trial, was_slow: false }
    }

    fn timed<T>(&mut self, run: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = run();
        self.was_slow |= started.elapsed() >= PATIENCE;
        result
    }

    fn ask_checkers(&mut self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        let mut ruling = Ruling::ACCEPTED;
        for checker in &self.jury.checkers {
            if matches!(ruling, Ruling::Accepted { .. }) {
                ruling = self.timed(|| checker.probe(slot, trial, output, PATIENCE))?;
            }
        }
        Ok(ruling)
    }

    /// Whether a ruling is as good as the answer's own. Fewer points are a way of saying no.
    pub fn is_full_pass(&mut self, slot: &mut Slot, ruling: &Ruling) -> Result<bool> {
        let Ruling::Accepted { award, .. } = ruling else { return Ok(false) };
        match (award, &self.trial.answer) {
            // That would be a judging error.
            (None, _) if self.trial.settings.worth.is_some_and(|worth| worth.score(None).is_err()) => Ok(false),
            (Some(award), _) if award.is_zero() => Ok(false),
            (Some(_), Some(answer)) if self.jury.has_checker() => {
                Ok(self.ask_checkers(slot, self.trial, answer)?.award() == *award)
            }
            _ => Ok(true),
        }
    }

    pub fn checkers_pass(&mut self, slot: &mut Slot, output: &Blob) -> Result<bool> {
        let ruling = self.ask_checkers(slot, self.trial, output)?;
        self.is_full_pass(slot, &ruling)
    }

    /// Whether the interactor takes junk and writes it down, for something else to judge.
    pub fn interactor_defers(&mut self, slot: &mut Slot) -> Result<bool> {
        let written = self.heard(slot, &JUNK.to_owned().into())?.unwrap_or_default();
        Ok(!is_blank(&written).cannot("read what the interactor wrote")?)
    }

    /// What is left to be judged of a solution that says this, unless an interactor refuses it.
    fn heard(&mut self, slot: &mut Slot, said: &Blob) -> Result<Option<Blob>> {
        let (Some(interactor), trial) = (&self.jury.interactor, self.trial) else { return Ok(Some(said.clone())) };
        let (ruling, written) = self.timed(|| interactor.hear(slot, trial, said, PATIENCE))?;
        let is_taken = matches!(ruling, Ruling::Accepted { award, .. } if !award.is_some_and(Award::is_zero));
        Ok(is_taken.then_some(written))
    }

    /// Whether a solution that prints this would pass.
    fn passes(&mut self, slot: &mut Slot, printed: &str) -> Result<bool> {
        let Some(output) = self.heard(slot, &printed.to_owned().into())? else { return Ok(false) };
        if self.jury.has_checker() {
            return self.checkers_pass(slot, &output);
        }
        Ok(match self.jury.use_of_written(slot, self.trial, &output)? {
            Written::IsComparedWith(answer) => {
                let how = self.jury.comparison_for(&self.trial.settings);
                matches!(check::compare(answer, &output, &how)?, Compared::Matches { .. })
            }
            Written::CannotBeJudged => false,
            Written::IsIgnored => true,
        })
    }

    pub fn flaw_on_junk(&mut self, slot: &mut Slot) -> Result<Option<Flaw>> {
        Ok(match (self.passes(slot, JUNK)?, self.passes(slot, "")?) {
            (true, true) => Some(Flaw::AcceptsAnything),
            (true, false) => self.passes(slot, OTHER_JUNK)?.then_some(Flaw::AcceptsJunk),
            (false, true) => Some(Flaw::AcceptsSilence),
            (false, false) => None,
        })
    }

    /// What shows when one token of the answer is changed.
    pub fn flaw_on_changes(&mut self, slot: &mut Slot) -> Result<Option<Flaw>> {
        let answer = self.trial.answer.as_ref().filter(|answer| answer.len() <= LARGEST_CHANGED.0);
        let Some(answer) = answer.filter(|_| self.jury.has_checker()) else { return Ok(None) };
        for place in telling_tokens(&answer.bytes()?) {
            if let Some(flaw) = self.flaw_on_changing(slot, answer, place)? {
                return Ok(Some(flaw));
            }
        }
        Ok(None)
    }

    fn flaw_on_changing(&mut self, slot: &mut Slot, answer: &Blob, place: Range<usize>) -> Result<Option<Flaw>> {
        let text = answer.bytes()?;
        let tokens = far_from(&text[place.clone()]);
        let changed = tokens
            .each_ref()
            .map(|token| Blob::from([&text[..place.start], token.as_bytes(), &text[place.end..]].concat()));
        let mut acceptances = Vec::new();
        for output in changed.iter().chain([answer]) {
            match self.ask_checkers(slot, self.trial, output)? {
                Ruling::Accepted { message, award } => acceptances.push((message, award)),
                _ => return Ok(None),
            }
        }
        let (messages, awards): (Vec<_>, Vec<_>) = acceptances.into_iter().unzip();
        if awards.iter().any(|award| *award != awards[0]) {
            return Ok(None);
        }
        if messages[0] == messages[1] && messages[0] != messages[2] {
            return Ok(Some(Flaw::PrintsVerdict(messages[0].lines().next().unwrap_or_default().into())));
        }
        for other in &changed {
            if matches!(self.ask_checkers(slot, &self.trial.with_answer(other), answer)?, Ruling::Accepted { .. }) {
                return Ok(None);
            }
        }
        Ok(Some(Flaw::Swapped(quote(&tokens[0]))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tokens_of_examples_are_changed_both_ways() {
        let tokens =
            |answer: &'static str| Vec::from_iter(telling_tokens(answer.as_bytes()).into_iter().map(|at| &answer[at]));
        assert_eq!(tokens("YES\nRRDR \nYES\n7\nNO\n"), ["RRDR", "7", "NO"]);
        assert_eq!((tokens(" 5"), tokens(" \n")), (vec!["5"], vec![]));
        assert_eq!([far_from(b"-10"), far_from(b"10.5")], [["1000003", "-1000003"]; 2]);
        assert_eq!(far_from(b"nan"), ["~~~", "###"]);
    }
}
