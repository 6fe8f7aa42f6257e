//! Where a search gets its inputs, and the checks that make a bad one the problem's fault.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::blob::Blob;
use crate::base::error::{Error, Result, bail, error};
use crate::base::text;
use crate::judging::{CaseResult, Judge};
use crate::problem::{Enumeration, Generator, Problem, Request};
use crate::run::{Pool, Slot, Start};

/// How many inputs are drawn at each size, unless there are too few to go round.
const PER_SIZE: u64 = 40;
/// How many seeds must give one and the same input for a generator to be called constant.
const SEEDS_COMPARED: u64 = 24;
/// A longer input is cut short in a report.
const LONGEST_REPORTED: u64 = 1 << 20;

/// A numbered series of generated inputs. The one at an index depends on nothing but this.
pub struct Draws {
    pub generator: Arc<dyn Generator>,
    pub seed: u64,
    largest: u64,
    words: Vec<String>,
    /// How many inputs each size gets as sizes rise from 1. With none, all are of the largest.
    per_size: Option<u64>,
}

impl Draws {
    pub fn new(problem: &Problem, seed: u64, size: Option<u64>, words: &[String]) -> Result<Self> {
        let generator = problem.roles.generator.clone().ok_or_else(|| {
            error!("{} has no generator; pass --generator gen.py, a program that prints an input for the seed that it is given", problem.name)
        })?;
        let largest = size.unwrap_or(generator.usual_size());
        Ok(Self { seed, largest, words: words.into(), per_size: Some(PER_SIZE), generator })
    }

    pub fn at_full_size(self) -> Self {
        Self { per_size: None, ..self }
    }

    /// Has the sizes rise fast enough for `count` inputs to reach the largest, if one input at each size does.
    pub fn spread_over(self, count: u64) -> Self {
        Self { per_size: Some((count / self.sizes().count() as u64).clamp(1, PER_SIZE)), ..self }
    }

    /// They rise by one up to 10, and then by a quarter.
    fn sizes(&self) -> impl Iterator<Item = u64> {
        let next = |&size: &u64| {
            (size < self.largest).then(|| size.saturating_add(if size < 10 { 1 } else { size / 4 }).min(self.largest))
        };
        std::iter::successors(Some(1), next)
    }

    /// After the largest, sizes start again from 1.
    fn size(&self, index: u64) -> u64 {
        let step = self.per_size.map(|per_size| index / per_size % self.sizes().count() as u64);
        step.and_then(|step| self.sizes().nth(step as usize)).unwrap_or(self.largest)
    }

    pub fn request(&self, index: u64) -> Request {
        Request { seed: self.seed.wrapping_add(index), size: self.size(index), words: self.words.clone() }
    }

    /// The generator's call for an index.
    pub fn origin(&self, index: u64) -> String {
        self.generator.describe(&self.request(index))
    }

    pub fn draw(&self, slot: &mut Slot, problem: &Problem, index: u64, start: Start) -> Result<Blob> {
        let input = self.generator.generate(slot, &self.request(index), start)?;
        require_valid(slot, problem, &input, || {
            format!("the generator made an invalid input with `{}`", self.origin(index))
        })?;
        Ok(input)
    }

    /// Refuses a generator whose output does not depend on its seed, or depends on something else.
    pub fn check_seeding(&self, pool: &Pool) -> Result<()> {
        if self.generator.is_known_to_follow_seed() {
            return Ok(());
        }
        let request = |index| Request { size: self.largest.min(100), ..self.request(index) };
        let hashes = |indices: &[u64]| {
            pool.map(indices.iter(), |slot, &index| {
                self.generator.generate(slot, &request(index), Start::Fresh)?.hash()
            })
        };
        let call = self.generator.describe(&request(0));
        let first = hashes(&[0, 1, 2, 0, 1, 2])?;
        if first[..3] != first[3..] {
            bail!(
                "the generator ignores its seed: `{call}` gives another input each time; seed its random numbers with that argument"
            );
        }
        let all_same = |hashes: &[blake3::Hash]| hashes.iter().chain(&first).collect::<HashSet<_>>().len() == 1;
        if all_same(&first) && all_same(&hashes(&Vec::from_iter(3..SEEDS_COMPARED))?) {
            bail!(
                "the generator ignores its seed: `{call}` and {} other seeds give the same input; seed its random numbers with that argument",
                SEEDS_COMPARED - 1
            );
        }
        Ok(())
    }
}

pub fn enumerate(pool: &Pool, problem: &Problem, size: Option<u64>) -> Result<Enumeration> {
    let Some(enumerator) = &problem.roles.enumerator else {
        bail!(
            "{} has no enumerator; pass --enumerator, a program that prints every input with a line `---` between them",
            problem.name
        );
    };
    pool.with_slot(|slot| enumerator.enumerate(slot, size))
}

/// The name and the text of an enumeration's input, which has passed the validator.
pub fn enumerated(
    slot: &mut Slot,
    problem: &Problem,
    noun: &str,
    (position, input): (u64, Result<Blob>),
) -> Result<(String, Blob)> {
    let (name, input) = (format!("{noun} {}", position + 1), input?);
    require_valid(slot, problem, &input, || format!("the enumerator's {name} is invalid"))?;
    Ok((name, input))
}

/// Adds the input to an error that is about it.
pub fn with_input(fault: Error, input: &Blob) -> Error {
    let start = text::escape(input.slice(0, 4096).unwrap_or_default());
    fault.reworded(|message| format!("{message}\nthe input:\n{}", text::first_lines(&start, 10)))
}

pub fn require_valid(slot: &mut Slot, problem: &Problem, input: &Blob, blame: impl Fn() -> String) -> Result<()> {
    problem
        .validate_new(slot, input)?
        .map_or(Ok(()), |fault| Err(with_input(error!(Role, "{}: {fault}", blame()), input)))
}

/// Judges an input, and puts its text in the result if it fails. Also returns the answer.
pub fn judge_input(
    slot: &mut Slot,
    judge: &Judge,
    name: &str,
    input: &Blob,
    position: u64,
) -> Result<(CaseResult, Option<Blob>)> {
    let (mut result, answer) = judge.input(slot, name, input, position).map_err(|fault| with_input(fault, input))?;
    if result.failed() {
        result.input = Some(String::from_utf8_lossy(&input.slice(0, LONGEST_REPORTED)?).into());
    }
    Ok((result, answer))
}
