//! Which test of a file a solution fails.
//!
//! It is run on files of the first so many tests. What each prints is the start of the whole output, which shows both
//! that they are tests and which lines of the output belong to each.

use std::time::Duration;

use super::outcome::Judgement;
use super::{CaseResult, Detail, Judge, Outcome};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::check::{Compared, Difference, Excerpt, Extent, compare};
use crate::problem::{Decision, Problem, Trial, Verdict};
use crate::run::Slot;
use crate::spec::{Spec, file_of_tests};

/// It takes a few more runs, so a slower or a larger case is shown whole.
const SLOWEST: Duration = Duration::from_millis(250);
const LARGEST: u64 = 1 << 20;

/// The input as a spec has it, and that spec, if its first line may count tests.
fn layout(problem: &Problem, input: &[u8]) -> Option<(Spec, Vec<u8>)> {
    let first = input.split(|&byte| byte == b'\n').next()?;
    str::from_utf8(first).ok()?.trim().parse::<usize>().ok().filter(|&count| count > 1)?;
    let written = problem.roles.spec.as_ref().map(|spec| spec.whole().layout_only());
    let stated = || problem.statement.as_ref()?.get().read(&[input]).spec;
    let spec = written.or_else(stated).or_else(|| Spec::infer_for_shrinking(&[input]))?;
    spec.tidied(input).map(|input| (spec, input))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// The first of `1..=count` for which something holds that holds for `count`.
fn first_with(count: usize, mut holds: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let (mut low, mut high) = (1, count);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle)? { high = middle } else { low = middle + 1 }
    }
    Ok(low)
}

struct TestFile<'a> {
    judge: &'a Judge<'a>,
    failure: &'a Outcome,
    tests: Vec<&'a [u8]>,
}

impl TestFile<'_> {
    fn run(&self, slot: &mut Slot, tests: &[&[u8]]) -> Result<Outcome> {
        let trial = Trial { input: file_of_tests(tests).into(), answer: None, ..self.failure.trial.clone() };
        self.judge.without_output_check().once(slot, &trial)
    }

    fn output_of_first(&self, slot: &mut Slot, count: usize) -> Result<Vec<u8>> {
        if count == 0 { Ok(Vec::new()) } else { Ok(self.run(slot, &self.tests[..count])?.output.bytes()?.to_vec()) }
    }

    fn detail(&self, number: usize) -> Result<Detail> {
        let input = Excerpt::head(&self.tests[number - 1].to_vec().into(), Extent::Usual)?;
        Ok(Detail { input, trial: None, ..self.failure.detail.as_deref().cloned().unwrap_or_default() })
    }

    /// Its number, what to show of it, and whether it prints something else when it is alone.
    fn with_wrong_output(
        &self,
        slot: &mut Slot,
        answer: &Blob,
        difference: &Difference,
    ) -> Result<Option<(usize, Detail, bool)>> {
        let (answer, output) = (answer.bytes()?, self.failure.output.bytes()?);
        let line_at =
            |text: &[u8], offset: u64| text.iter().take(offset as usize).filter(|&&byte| byte == b'\n').count();
        let line = line_at(&answer, difference.answer_offset).min(line_at(&output, difference.output_offset));
        let number =
            first_with(self.tests.len(), |count| Ok(lines(&self.output_of_first(slot, count)?).count() > line))?;
        let [before, through] = [self.output_of_first(slot, number - 1)?, self.output_of_first(slot, number)?];
        let is_last = number == self.tests.len();
        let is_apart = through.len() > before.len()
            && (is_last || through.len() < output.len())
            && (number == 1 || before.ends_with(b"\n"));
        if !is_apart || !output.starts_with(&through) || !through.starts_with(&before) {
            return Ok(None);
        }
        let own = Blob::from(through[before.len()..].to_vec());
        let count = if is_last { usize::MAX } else { lines(&through[before.len()..]).count() };
        let expected =
            Blob::from(lines(&answer).skip(lines(&before).count()).take(count).flatten().copied().collect::<Vec<u8>>());
        let Compared::Differs(within) = compare(&expected, &own, &difference.how)? else { return Ok(None) };
        let [expected_lines, own_lines] = within.excerpts(&expected, &own, Extent::Usual)?;
        let alone = self.run(slot, &self.tests[number - 1..number])?.output;
        let is_right_alone = matches!(compare(&expected, &alone, &difference.how)?, Compared::Matches { .. });
        Ok(Some((
            number,
            Detail { expected: Some(expected_lines), output: own_lines, ..self.detail(number)? },
            is_right_alone,
        )))
    }

    fn with_crash(&self, slot: &mut Slot) -> Result<(usize, Detail, bool)> {
        let number = first_with(self.tests.len(), |count| Ok(self.run(slot, &self.tests[..count])?.falls_short()))?;
        let is_right_alone = !self.run(slot, &self.tests[number - 1..number])?.falls_short();
        Ok((number, Detail { expected: None, output: Excerpt::default(), ..self.detail(number)? }, is_right_alone))
    }
}

impl Judge<'_> {
    /// Adds to a failure's record which test it is in, if its input is a file of tests.
    pub fn locate_test(&self, slot: &mut Slot, failure: &Outcome, record: &mut CaseResult) -> Result<()> {
        let (problem, trial) = (self.problem(), &failure.trial);
        let is_affordable = failure.usage.cpu <= SLOWEST && trial.input.len().max(failure.output.len()) <= LARGEST;
        if !is_affordable
            || !failure.falls_short()
            || failure.sanitizer_finding().is_some()
            || problem.jury.is_conversation()
        {
            return Ok(());
        }
        let Some((spec, input)) = layout(problem, &trial.input.bytes()?) else { return Ok(()) };
        let Some(tests) = spec.rounds_in(&input) else { return Ok(()) };
        let file = TestFile { judge: self, failure, tests };
        let found = match (&failure.judgement, &trial.answer) {
            (Judgement::Decided(Decision::Differs(difference)), Some(answer))
                if problem.shared_by_answers().is_none() =>
            {
                file.with_wrong_output(slot, answer, difference)?
            }
            _ if failure.verdict() == Some(Verdict::Re) && spec.count_of_tests().is_some() => {
                Some(file.with_crash(slot)?)
            }
            _ => None,
        };
        let Some(((number, of_test, is_right_alone), detail)) = found.zip(record.detail.as_mut()) else {
            return Ok(());
        };
        (record.test, record.tests) = (Some(number), Some(file.tests.len()));
        if !is_right_alone {
            detail.of_test = Some(of_test.into());
        } else if failure.hint.is_none() {
            record.message +=
                "\nthat test passes alone: an earlier test leaves something behind, or is not read to its end";
        }
        Ok(())
    }
}
