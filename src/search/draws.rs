//! Random inputs, each fixed by a seed and a size.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use super::Inputs;
use super::inputs::NarrowedSpec;
use crate::base::blob::Blob;
use crate::base::error::{Result, bail, error};
use crate::base::notice::Notice;
use crate::base::text;
use crate::problem::{Generator, Problem, Request, USUAL_SIZE};
use crate::run::{Pool, Slot};
use crate::spec::{Mistake, Spec, only_test};

/// How many seeds must give one and the same input for a generator to be called constant.
const SEEDS_COMPARED: u64 = 24;

/// Up to this size, so many tests go in a file. One file in a few is drawn as it comes.
const LARGEST_PACKED: u64 = 12;
const PACKED: u64 = 100;
const UNPACKED_PERIOD: u64 = 4;

#[derive(Clone)]
pub struct Draws {
    drawer: Drawer,
    /// The first seed.
    pub seed: u64,
    /// The size that the user asked for, or else the spec's bounds or the generator's usual size.
    pub largest: u64,
    pub is_size_asked: bool,
    /// Whether the size makes any difference.
    pub have_sizes: bool,
}

#[derive(Clone)]
enum Drawer {
    Program {
        generator: Arc<dyn Generator>,
        arguments: Vec<String>,
        seeding: Seeding,
    },
    /// `call` is its name and then the words that narrow it.
    Spec {
        spec: Spec,
        call: Vec<String>,
        /// The spec of one test, if small ones are packed.
        single: Option<Spec>,
    },
}

/// What a generator's inputs depend on.
#[derive(Clone, Copy, PartialEq)]
enum Seeding {
    Seed,
    Chance,
    /// On something that its forks share, such as an address.
    ChanceAtStart,
}

/// What came of asking for an input.
pub enum Drawn {
    Input {
        name: String,
        text: Blob,
    },
    /// A spec has none of this size.
    Nothing(String),
    OutOfTime,
}

/// A large input can take a spec seconds, so it is drawn where a signal or the deadline can end the wait.
pub fn draw_from(
    slot: &Slot,
    spec: &Spec,
    seed: u64,
    size: u64,
    deadline: Option<Instant>,
) -> Result<Option<std::result::Result<Vec<u8>, Mistake>>> {
    if size <= USUAL_SIZE {
        return Ok(Some(spec.draw(seed, Some(size))));
    }
    let spec = spec.clone();
    slot.compute(deadline, move || spec.draw(seed, Some(size)))
}

impl Draws {
    pub fn new(pool: &Pool, problem: &Problem, inputs: &Inputs, seed: u64, size: Option<u64>) -> Result<Self> {
        let is_size_asked = size.is_some();
        match inputs {
            Inputs::Program { arguments, .. } => {
                let Some(generator) = problem.roles.generator.clone() else {
                    bail!(
                        "{} has no generator, and no case to guess its inputs from; add its statement or a sample as 1.in, describe its input in input.spec, or pass --generator gen.py, a program that prints an input for the seed that it is given",
                        problem.name
                    );
                };
                let (largest, have_sizes) = (size.unwrap_or(generator.usual_size()), generator.takes_size(arguments));
                let first = Request { seed, size: largest.min(USUAL_SIZE), words: arguments.clone() };
                let seeding = seeding_of(pool, &*generator, &first)?;
                let drawer = Drawer::Program { generator, arguments: arguments.clone(), seeding };
                Ok(Self { drawer, seed, largest, is_size_asked, have_sizes })
            }
            Inputs::Spec(narrowed) => Self::of_spec(narrowed, narrowed.spec.clone(), seed, size),
            Inputs::Guess(narrowed, guess) => {
                let likely = guess.rings.spec(&guess.rings.likely());
                Self::of_spec(narrowed, likely.unwrap_or_else(|| narrowed.spec.clone()), seed, size)
            }
        }
    }

    fn of_spec(narrowed: &NarrowedSpec, spec: Spec, seed: u64, size: Option<u64>) -> Result<Self> {
        let (name, bound) = (&narrowed.whole.name, spec.largest_size());
        let have_sizes = !matches!(bound, Ok(1));
        let largest = size.map_or(bound, Ok).map_err(|mistake| error!(Role, "{name}: {mistake}"))?;
        let call = std::iter::once(name.clone()).chain(narrowed.narrowing.words()).collect();
        Ok(Self {
            drawer: Drawer::Spec { spec, call, single: None },
            seed,
            largest,
            is_size_asked: size.is_some(),
            have_sizes,
        })
    }

    /// Most of its small inputs are then files of many tests, if the spec has tests.
    pub fn packing_tests(mut self, problem: &Problem) -> Self {
        if let Drawer::Spec { spec, single, .. } = &mut self.drawer {
            *single = spec.with_one_test().filter(|_| super::inputs::may_pack(problem));
        }
        self
    }

    pub fn at_most(self, size: u64) -> Self {
        Self { largest: self.largest.min(size), ..self }
    }

    /// Whether its inputs can be made again.
    pub fn follows_seed(&self) -> bool {
        !matches!(self.drawer, Drawer::Program { seeding: Seeding::Chance | Seeding::ChanceAtStart, .. })
    }

    /// How many different inputs there are, if that is known.
    pub fn population(&self) -> Result<Option<u64>> {
        match &self.drawer {
            Drawer::Program { generator, arguments, .. } => generator.population(arguments),
            Drawer::Spec { .. } => Ok(None),
        }
    }

    /// Its name is the call that makes it.
    pub fn draw(&self, slot: &mut Slot, seed: u64, size: u64, deadline: Option<Instant>) -> Result<Drawn> {
        match &self.drawer {
            Drawer::Program { generator, arguments, seeding } => {
                let request = Request { seed, size, words: arguments.clone() };
                let text = match seeding {
                    Seeding::Seed | Seeding::Chance => generator.generate_quickly(slot, &request)?,
                    Seeding::ChanceAtStart => generator.generate(slot, &request)?,
                };
                let mut name = generator.describe(&request);
                if *seeding != Seeding::Seed {
                    name += &format!(" (by chance {})", &text.hash()?.to_hex()[..8]);
                }
                Ok(Drawn::Input { name, text })
            }
            Drawer::Spec { spec, call, single: Some(single) }
                if size <= LARGEST_PACKED && !seed.is_multiple_of(UNPACKED_PERIOD) =>
            {
                let seeds = (0..PACKED).map(|place| seed.wrapping_mul(PACKED).wrapping_add(place));
                let files = Vec::from_iter(seeds.filter_map(|seed| single.draw(seed, Some(size)).ok()));
                Ok(match spec.packed(&Vec::from_iter(files.iter().map(|file| only_test(file)))) {
                    Some((text, _)) => Drawn::Input {
                        name: format!("tests of {} seed={seed} size={size}", call[0]),
                        text: text.into(),
                    },
                    None => Drawn::Nothing(format!("{}: no test of size {size} can be drawn", call[0])),
                })
            }
            Drawer::Spec { spec, call, .. } => Ok(match draw_from(slot, spec, seed, size, deadline)? {
                None => Drawn::OutOfTime,
                Some(Err(mistake)) => Drawn::Nothing(format!("{}: {mistake}", call[0])),
                Some(Ok(text)) => {
                    let size = self.have_sizes.then(|| format!("size={size}"));
                    let numbers = [format!("seed={seed}")].into_iter().chain(size);
                    let words = text::shell_line(numbers.chain(call[1..].iter().cloned()));
                    Drawn::Input { name: format!("{} {words}", call[0]), text: text.into() }
                }
            }),
        }
    }
}

/// Finds out whether a generator follows its seed. One that always gives the same input is refused.
fn seeding_of(pool: &Pool, generator: &dyn Generator, first: &Request) -> Result<Seeding> {
    if !generator.may_ignore_seed() {
        return Ok(Seeding::Seed);
    }
    let request = |step| Request { seed: first.seed.wrapping_add(step), ..first.clone() };
    let hashes = |steps: &[u64]| pool.map(steps.iter(), |slot, &step| generator.generate(slot, &request(step))?.hash());
    let kinds = |hashes: &[blake3::Hash]| hashes.iter().collect::<HashSet<_>>().len();
    let call = generator.describe(first);

    let twice = hashes(&[0, 1, 2, 0, 1, 2])?;
    if twice[..3] != twice[3..] {
        let fork = |slot: &mut Slot| generator.generate_quickly(slot, first)?.hash();
        let forked = pool.with_slot(|slot| (0..4).map(|_| fork(slot)).collect::<Result<Vec<_>>>())?;
        Notice::GeneratorTakesNoSeed { call }.say();
        return Ok(if kinds(&forked) > 1 { Seeding::Chance } else { Seeding::ChanceAtStart });
    }
    if kinds(&twice) == 1 && kinds(&[twice, hashes(&Vec::from_iter(3..SEEDS_COMPARED))?].concat()) == 1 {
        bail!(
            Role,
            "the generator ignores its seed and keeps repeating itself: `{call}` and {} other seeds give the same input; seed its random numbers with that argument, not with the clock",
            SEEDS_COMPARED - 1
        );
    }
    Ok(Seeding::Seed)
}
