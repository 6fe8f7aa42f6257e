//! Holding a solution to what it prints itself when it is run in another way. That needs no reference.

use super::{Observation, Probe};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::check::Likeness;
use crate::judging::{Hint, Judge, Mode, Outcome};
use crate::problem::{Origin, Trial, Verdict};
use crate::run::{Slot, Turn};
use crate::search::Doubt;
use crate::spec::{Spec, file_of_tests};

/// A file is cut into at most so many parts, each of which costs a run.
const MOST_PARTS: usize = 12;
/// Fresh starts are slow, so only so many inputs get a second one.
const REPEATED: u64 = 8;

/// The run under test, if it cannot be right when `own` is. `evidence` says where that came from.
pub fn contradiction(
    judge: &Judge,
    slot: &mut Slot,
    trial: &Trial,
    own: &Blob,
    mode: Mode,
    evidence: &'static str,
) -> Result<Observation> {
    let mut outcome = judge.in_mode(slot, &trial.with_answer(own), mode)?;
    // Two outputs that both may be right are what to expect of a problem with several answers.
    if outcome.verdict() != Some(Verdict::Wa) || outcome.likeness.is_some() {
        return Ok(Observation::NothingFound);
    }
    outcome.hint = Some(Hint::OwnOutput(evidence));
    Ok(Observation::Ran(outcome.into()))
}

/// Only a statement says that two different outputs cannot both be right.
pub fn doubt_about(judge: &Judge, failure: &Outcome) -> Option<Doubt> {
    let problem = judge.problem();
    let own = failure.trial.answer.as_ref().filter(|_| problem.statement.is_none() && !problem.states_comparison)?;
    Likeness::without_statement(own, &failure.output)
        .ok()?
        .filter(|_| failure.verdict() == Some(Verdict::Wa))
        .map(Doubt::OtherAnswer)
}

/// What a clean run prints.
pub fn output(judge: &Judge, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Option<Blob>> {
    let mode = match mode {
        Mode::Quick(_) => Mode::Quick(Turn::Extra),
        Mode::Preview(_, time) => Mode::Preview(Turn::Extra, time),
        Mode::Fresh => Mode::Fresh,
    };
    let outcome = judge.in_mode(slot, &Trial { answer: None, ..trial.clone() }, mode)?;
    Ok((!outcome.falls_short()).then_some(outcome.output))
}

/// The tests of a file each alone, against all of them together.
pub struct TestsAlone<'a> {
    judge: &'a Judge<'a>,
    spec: Spec,
}

impl<'a> TestsAlone<'a> {
    /// Nothing unless a stored answer shows that the tests have nothing to do with each other, as `Case 2:` does not.
    pub fn new(slot: &mut Slot, judge: &'a Judge<'a>, spec: &Spec) -> Result<Option<Self>> {
        let (problem, probe) = (judge.problem(), Self { judge, spec: spec.layout_only() });
        for case in problem.small_cases().filter(|_| spec.with_one_test().is_some()) {
            let trial = problem.stored_trial(slot, case)?;
            let tidied =
                probe.spec.tidied(&trial.input.bytes()?).map(|input| Trial { input: input.into(), ..trial.clone() });
            let apart = tidied.map(|trial| probe.apart(slot, &trial, Mode::Fresh)).transpose()?.flatten();
            if let Some((apart, answer)) = apart.zip(trial.answer.as_ref()) {
                let may_be_right =
                    problem.shared_by_answers().map(|shared| Likeness::among_several(answer, &apart, shared));
                let agrees = problem.jury.dispute(slot, &trial, &apart)?.is_none()
                    || may_be_right.transpose()?.flatten().is_some();
                return Ok(agrees.then_some(probe));
            }
        }
        Ok(None)
    }

    /// The outputs of its parts, joined. Nothing for a file of one test.
    fn apart(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Option<Blob>> {
        let (input, mut joined) = (trial.input.bytes()?, Vec::new());
        let Some(tests) = self.spec.rounds_in(&input).filter(|tests| tests.len() > 1) else { return Ok(None) };
        for part in tests.chunks(tests.len().div_ceil(MOST_PARTS)) {
            let part = Trial { input: file_of_tests(part).into(), origin: Origin::New, ..trial.clone() };
            let Some(own) = output(self.judge, slot, &part, mode)? else { return Ok(None) };
            joined.extend_from_slice(&own.bytes()?);
            joined.extend(joined.last().is_some_and(|last| !last.is_ascii_whitespace()).then_some(b'\n'));
        }
        Ok(Some(joined.into()))
    }
}

impl Probe for TestsAlone<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation> {
        const EVIDENCE: &str = "the expected lines are its own, from running the tests apart: one test leaves something behind for the next, or is not read to its end";
        let compared =
            |slot: &mut Slot, mode| match self.apart(slot, trial, mode)?.filter(|_| trial.origin == Origin::New) {
                Some(apart) => contradiction(self.judge, slot, trial, &apart, mode, EVIDENCE),
                None => Ok(Observation::NothingFound),
            };
        // What forks printed is no ground for a verdict, and a program that varies by itself has another fault.
        match compared(slot, mode)? {
            Observation::Ran(_) => match SecondRun(self.judge).run(slot, trial, mode)? {
                Observation::NothingFound => compared(slot, Mode::Fresh),
                varies => Ok(varies),
            },
            observation => Ok(observation),
        }
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        doubt_about(self.judge, failure)
    }
}

/// One fresh start against another.
pub struct SecondRun<'a>(pub &'a Judge<'a>);

impl Probe for SecondRun<'_> {
    fn wants(&self, position: u64, _size: Option<u64>) -> bool {
        position.is_multiple_of(REPEATED) && position < REPEATED * REPEATED
    }

    fn run(&self, slot: &mut Slot, trial: &Trial, _: Mode) -> Result<Observation> {
        const EVIDENCE: &str = "the expected lines are its own, from another run on the same input: it depends on chance, or on memory that it never set";
        match output(self.0, slot, trial, Mode::Fresh)?.filter(|_| trial.origin == Origin::New) {
            Some(first) => contradiction(self.0, slot, trial, &first, Mode::Fresh, EVIDENCE),
            None => Ok(Observation::NothingFound),
        }
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        doubt_about(self.0, failure)
    }
}
