//! Every input up to a size, simplest first.

use std::time::{Duration, Instant};

use super::Inputs;
use super::inputs::NarrowedSpec;
use crate::base::blob::Blob;
use crate::base::error::{Error, Result, bail, error};
use crate::base::notice;
use crate::base::notice::Notice;
use crate::build::Built;
use crate::problem::{Enumeration, Problem};
use crate::run::{Pool, Slot};
use crate::spec;

/// A sweep of a spec takes about this many forks of a compiled program by default, which is a minute on one core. Other
/// ways to run a program cost so many forks each. Counts, and not the clock, keep the sweep the same on every machine.
const SWEEP_COST: usize = 150_000;
const SERVED_COST: usize = 8;
const FRESH_COMPILED_COST: usize = 3;
const FRESH_COST: usize = 40;
const VALIDATOR_COST: usize = 4;
/// An enumeration that takes longer to work out is announced.
const UNNOTICED: Duration = Duration::from_secs(2);

pub const FILE_OF_TESTS: &str = "file";
/// How many tests go in a file, and how many cost as much as one run of a program.
const PACKED: usize = 200;
const TESTS_FOR_A_RUN: usize = 4;
/// With no more legal files than this, each is judged as it is.
const FEW_FILES: usize = 5000;

/// How many inputs of a spec a sweep takes when the user names no size.
pub fn affordable_inputs(slot: &mut Slot, problem: &Problem, solutions: &[&Built], may_fork: bool) -> Result<usize> {
    let cost = |built: &Built| {
        let is_served = may_fork && built.program.server.is_some() && !problem.jury.is_conversation();
        match (built.language.as_ref().is_none_or(|language| language.is_native()), is_served) {
            (true, true) => 1,
            (true, false) => FRESH_COMPILED_COST,
            (false, true) => SERVED_COST,
            (false, false) => FRESH_COST,
        }
    };
    let mut each = solutions.iter().map(|built| cost(built)).max().unwrap_or(1);
    for reference in problem.references() {
        each += cost(&*reference.built(slot)?);
    }
    each += VALIDATOR_COST * problem.roles.filters().len();
    each += if problem.jury.only_compares() { 0 } else { FRESH_COMPILED_COST };
    Ok(SWEEP_COST / each)
}

/// With no `size`, a spec takes the largest that has at most `most` inputs, or its own default.
pub fn enumerate(
    pool: &Pool,
    problem: &Problem,
    inputs: &Inputs,
    size: Option<u64>,
    most: Option<usize>,
) -> Result<Enumeration> {
    let Some(narrowed) = inputs.spec() else {
        let Some(enumerator) = &problem.roles.enumerator else {
            bail!(
                "{} has no enumerator, and no case to guess its inputs from; add its statement or a sample as 1.in, describe its input in input.spec, or pass --enumerator, a program that prints every input with a line `---` between them",
                problem.name
            );
        };
        return pool.with_slot(|slot| enumerator.enumerate(slot, size));
    };
    let (spec, name) = (narrowed.spec.clone(), narrowed.whole.name.clone());
    let work = move || match (size, most) {
        (None, Some(most)) => spec.enumerate_at_most(most),
        _ => spec.enumerate(size),
    };
    let waiting = || Notice::StillListing { spec: name.clone() }.say();
    let all =
        notice::if_slower_than(UNNOTICED, waiting, || pool.with_slot(|slot| slot.compute(None::<Instant>, work)))?;
    let all = all.ok_or(Error::Cancelled)?.map_err(|mistake| error!(Role, "{name}: {mistake}"))?;
    Ok(of_spec(narrowed, all))
}

/// As [`enumerate`], but where a file holds tests it is every test, with many in each file.
pub fn enumerate_tests(
    pool: &Pool,
    problem: &Problem,
    inputs: &Inputs,
    size: Option<u64>,
    most: usize,
) -> Result<Enumeration> {
    let (Some(narrowed), Some(single)) = (inputs.spec(), inputs.single_test(problem)) else {
        return enumerate(pool, problem, inputs, size, Some(most));
    };
    if let Some(all) = all_of(narrowed, most.min(FEW_FILES)).filter(|_| size.is_none()) {
        return Ok(all);
    }
    let one_each = Inputs::Spec(NarrowedSpec { spec: single, ..narrowed.clone() });
    let all = enumerate(pool, problem, &one_each, size, Some(most * TESTS_FOR_A_RUN))?;
    let singles = all.inputs.map(|input| input?.bytes()).collect::<Result<Vec<_>>>()?;
    let (tests, mut files) = (Vec::from_iter(singles.iter().map(|file| spec::only_test(file))), Vec::new());
    let mut rest = &tests[..];
    while let Some((file, count)) = narrowed.spec.packed(&rest[..rest.len().min(PACKED)]).filter(|_| !rest.is_empty()) {
        files.push(Ok(Blob::from(file)));
        rest = &rest[count..];
    }
    let covered = all.covered.or_else(|| Some("any legal values".into()));
    Ok(Enumeration {
        count: files.len() as u64,
        noun: FILE_OF_TESTS,
        complete: false,
        covered,
        inputs: Box::new(files.into_iter()),
        ..all
    })
}

/// Every input of a spec, if there are at most so many.
pub fn all_of(narrowed: &NarrowedSpec, most: usize) -> Option<Enumeration> {
    narrowed.spec.all_inputs(most).map(|all| of_spec(narrowed, all))
}

fn of_spec(narrowed: &NarrowedSpec, all: spec::Enumeration) -> Enumeration {
    let mut limits = Vec::from_iter((!all.complete).then_some(all.covered));
    limits.extend(narrowed.narrowing.group.iter().map(|group| format!("the bounds of group {group}")));
    limits.extend(narrowed.narrowing.constraints.iter().cloned());
    limits.extend(narrowed.whole.has_guesses().then(|| "the guessed constraints".into()));
    Enumeration {
        count: all.count,
        noun: "input",
        complete: limits.is_empty(),
        has_larger_sizes: !all.complete,
        covered: (!limits.is_empty()).then(|| limits.join(" and ")),
        inputs: Box::new(all.inputs.map(|input| Ok(input.into()))),
    }
}

/// An enumeration that is kept, for several searches to go through.
pub struct Listed {
    pub from: Inputs,
    inputs: std::sync::Arc<Vec<Blob>>,
    /// It may be more than were kept.
    pub count: u64,
    pub noun: &'static str,
    complete: bool,
    has_larger_sizes: bool,
    covered: Option<String>,
}

impl Listed {
    /// Keeps the `most` simplest.
    pub fn new(from: Inputs, all: Enumeration, most: usize) -> Result<Self> {
        let Enumeration { count, noun, complete, has_larger_sizes, covered, inputs } = all;
        let inputs = inputs.take(most).collect::<Result<Vec<_>>>()?.into();
        Ok(Self { from, inputs, count, noun, complete, has_larger_sizes, covered })
    }

    pub fn kept(&self) -> u64 {
        self.inputs.len() as u64
    }

    /// Whether it is every legal input.
    pub fn is_complete(&self) -> bool {
        self.complete && self.kept() == self.count
    }

    pub fn again(&self) -> Enumeration {
        let (&Self { count, noun, complete, has_larger_sizes, .. }, all) = (self, self.inputs.clone());
        let inputs = Box::new((0..all.len()).map(move |place| Ok(all[place].clone())));
        Enumeration { count, noun, complete, has_larger_sizes, covered: self.covered.clone(), inputs }
    }
}
