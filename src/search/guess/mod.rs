//! Searching with no spec: the statement says what an input is, or else only the samples do.
//!
//! What no statement gives is guessed from them, with the clues in the `sources`. Finding a difference on its inputs is easy; the
//! work is to tell whether such an input is legal. The habits of the samples say something of that, and so do the
//! `reference_checks`.

mod reads;
mod reference_checks;
mod sources;

pub use self::reference_checks::{ReferenceChecks, preview_time};
use self::sources::clues_in;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::notice::Notice;
use crate::base::units::Size;
use crate::build::Source;
use crate::problem::{Case, Problem};
use crate::run::Pool;
use crate::spec::{Rings, Spec};

/// What the names of cases start with whose inputs come from a guess. They never feed another.
pub const UNVALIDATED: &str = "unvalidated-";
/// The most bytes of inputs that a guess is made from.
const MOST_READ: Size = Size::mib(64);
/// A layout is tried on the reference with an input of each of these sizes.
const TRIAL_SIZES: [u64; 6] = [2, 3, 4, 5, 7, 9];

/// The problem's inputs, in order, leaving out each that would take them past the limit.
fn examples(pool: &Pool, problem: &Problem) -> Result<Vec<Vec<u8>>> {
    let (mut examples, mut room) = (Vec::new(), MOST_READ.0);
    let is_guessed = |case: &&Case| files::name_of(case.name.as_ref()).starts_with(UNVALIDATED);
    let cases = Vec::from_iter(problem.cases.iter().filter(|case| !is_guessed(case)));
    if cases.is_empty() {
        bail!("every case of {} comes from a guess; add a sample of the statement, or write input.spec", problem.name);
    }
    for case in &cases {
        let input = pool.with_slot(|slot| problem.input_of(slot, case))?;
        if input.len() <= room {
            room -= input.len();
            examples.push(input.slice(0, input.len())?);
        }
    }
    if examples.len() < cases.len() {
        Notice::CasesLeftOutOfGuess { count: cases.len() - examples.len(), most: MOST_READ.to_string() }.say();
    }
    Ok(examples)
}

pub struct Guess {
    pub rings: Rings,
    /// How many cases it is made from. Nothing for one that the user has saved, or that the statement gives whole.
    pub cases: Option<usize>,
}

impl Guess {
    /// From the problem's cases, and from what its references and these solutions read. Where the cases leave a choice
    /// of layouts, it takes one that the reference reads exactly to the end.
    pub fn of(pool: &Pool, problem: &Problem, solutions: &[Source]) -> Result<Self> {
        let examples = examples(pool, problem)?;
        let texts = Vec::from_iter(examples.iter().map(Vec::as_slice));
        let statement = problem
            .statement
            .as_ref()
            .map(|own| own.get())
            .filter(|own| own.describes_input() && !own.terms.is_interactive);
        let reading = statement.map(|statement| statement.read(&texts));
        if let Some(spec) = reading.as_ref().and_then(|reading| reading.spec.clone()) {
            return Ok(Self { rings: Rings::only(spec), cases: None });
        }
        let mut clues = clues_in(problem, solutions);
        reading.iter().for_each(|reading| reading.add_to(&mut clues));
        let checks = pool.with_slot(|slot| ReferenceChecks::new(slot, problem))?;
        let mut fault = None;
        let suits = |spec: &Spec| {
            let inputs = TRIAL_SIZES.iter().filter_map(|&size| spec.draw(size, Some(size)).ok());
            let misread = pool.map(inputs, |slot, input| checks.is_misread(slot, &input.into()));
            let misread = misread.map_err(|cause| fault = Some(cause)).unwrap_or_default();
            misread.iter().filter(|&&is_misread| is_misread).count() < 2
        };
        let rings = Rings::infer(&texts, &clues, suits);
        fault.map_or(Ok(()), Err)?;
        let Some(mut rings) = rings else {
            bail!(
                "no one layout fits the inputs of {}; write input.spec by hand, as docs/spec.md shows, or pass --generator",
                problem.name
            );
        };
        if let Some(reading) = &reading {
            rings = reading.narrowed(rings);
        }
        // However many tests a sample has, a file may have fewer.
        if let Some(count) = rings.guess.count_of_tests() {
            rings = rings.clone().with(&format!("1 <= {count}")).unwrap_or(rings);
        }
        Ok(Self { rings, cases: Some(examples.len()) })
    }
}
