//! What a problem may be able to do besides holding cases.

use std::sync::Arc;
use std::time::Duration;

use super::{Answer, Award, CaseSettings, Described, Effort, NamedFiles, Reference, Shapes, Tool, Trial};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::Result;
use crate::run::Slot;
pub use crate::spec::Candidate;

/// Those that make and check inputs and answers. What judges outputs is the [`Jury`](super::Jury).
#[derive(Clone, Default)]
pub struct Roles {
    /// An input is legal if all of them say so.
    pub validators: Vec<Arc<dyn Validator>>,
    pub oracle: Option<Arc<dyn Oracle>>,
    /// The user's programs that give answers. The first is the oracle, and the others must agree with it.
    pub references: Vec<Arc<Reference>>,
    pub generator: Option<Arc<dyn Generator>>,
    pub enumerator: Option<Arc<dyn Enumerator>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub illustrator: Option<Arc<dyn Illustrator>>,
    /// It is the first validator, and makes the inputs where no program does.
    pub spec: Option<Arc<Described>>,
}

impl Roles {
    /// The validators that have a say after the spec.
    pub fn filters(&self) -> &[Arc<dyn Validator>] {
        &self.validators[usize::from(self.spec.is_some())..]
    }

    /// The oracle, and then each further reference.
    pub fn oracles(&self) -> impl Iterator<Item = &dyn Oracle> {
        self.oracle.as_deref().into_iter().chain(self.references.iter().skip(1).map(|other| &**other as &dyn Oracle))
    }
}

/// What the roles whose work is cached have. The defaults suit code that is part of the harness.
pub trait Role: Send + Sync {
    /// Builds it, if it needs that.
    fn prepare(&self, _slot: &mut Slot) -> Result<()> {
        Ok(())
    }

    /// Changes whenever its behaviour might. Without one, nothing that it gives is kept for a later command.
    fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        self.portable_key(slot).map(Some)
    }

    /// Whether its key is still the one that was taken. Results from while a file was saved belong to neither.
    fn is_unchanged(&self) -> bool {
        true
    }

    /// For shards to agree on: it leaves out the toolchain and the paths, which differ between machines.
    fn portable_key(&self, _slot: &mut Slot) -> Result<Key> {
        Ok(Key::new().with(std::any::type_name::<Self>()))
    }
}

pub trait Validator: Role {
    /// What is wrong with an input, if anything is.
    fn validate(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>>;

    /// The first call tries it on junk.
    fn vigilance(&self, _slot: &mut Slot, _settings: &CaseSettings) -> Result<Vigilance> {
        Ok(Vigilance::RefusesJunk)
    }

    /// As [`Validator::validate`], perhaps by a fork that nothing confirms.
    fn validate_quickly(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        self.validate(slot, input, settings)
    }

    /// As [`Validator::validate`], for a damaged input, on which it gets only `time`.
    fn probe(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings, _time: Duration) -> Result<Reaction> {
        Ok(self.validate(slot, input, settings)?.map_or(Reaction::Passes, Reaction::Refuses))
    }

    /// testlib's log of the bounds that a legal input reaches, if it writes one.
    fn bounds_log(&self, _slot: &mut Slot, _input: &Blob, _settings: &CaseSettings) -> Result<Option<String>> {
        Ok(None)
    }
}

/// What a validator made of an input, with its words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reaction {
    Passes,
    Refuses(String),
    /// In another way than by a failed assertion.
    Crashes(String),
    Hangs(String),
}

/// How much it means that a validator passes an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vigilance {
    /// It cannot run here.
    Absent,
    AcceptsAnything,
    /// It is a spec with guessed lines.
    Guesses,
    RefusesJunk,
}

/// What a checker or an interactor said.
#[derive(Clone, Debug)]
pub enum Ruling {
    Accepted {
        message: String,
        award: Option<Award>,
    },
    Rejected(String),
    /// Wrong, and still worth these points.
    RejectedWithPoints(String, f64),
    /// Right so far: the solution is to run again on `input`.
    NextPass {
        input: Blob,
        feedback: Vec<(String, Blob)>,
    },
    /// The checker or the problem's data is at fault.
    Broken(String),
}

impl Ruling {
    pub const ACCEPTED: Self = Self::Accepted { message: String::new(), award: None };

    pub fn award(&self) -> Option<Award> {
        if let Self::Accepted { award, .. } = self { *award } else { None }
    }
}

pub trait Checker: Role {
    fn check(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling>;

    /// As [`Checker::check`], for a damaged output, on which it gets only `time`.
    fn probe(&self, slot: &mut Slot, trial: &Trial, output: &Blob, _time: Duration) -> Result<Ruling> {
        self.check(slot, trial, output)
    }

    /// The user's program that it is, which must earn its trust.
    fn program(&self) -> Option<&super::JuryProgram> {
        None
    }

    /// What to call it in a message.
    fn title(&self) -> String {
        "the checker".into()
    }
}

/// Why a reference's answers cannot be used yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    NeverRead,
    NeverPrinted,
}

/// An answer for a person.
pub struct Solved {
    pub answer: Blob,
    pub explanation: Option<String>,
    /// An SVG document.
    pub picture: Option<String>,
}

/// Only [`Oracle::answer`] must be written for an oracle that is part of the harness. Callers go through
/// [`Problem::answer`](super::Problem::answer), which settles any doubt.
pub trait Oracle: Role {
    fn answer(&self, slot: &mut Slot, trial: &Trial) -> Result<Blob>;

    /// As [`Oracle::answer`], for an input that it may be unable to answer.
    fn ask(&self, slot: &mut Slot, trial: &Trial, _effort: Effort) -> Result<Answer> {
        self.answer(slot, trial).map(Answer::Given)
    }

    /// The true answer, if the trial's quick one turns out not to be it.
    fn correction(&self, _slot: &mut Slot, _trial: &Trial) -> Result<Option<Blob>> {
        Ok(None)
    }

    /// Why that is the answer, for a person to read.
    fn explain(&self, _input: &Blob) -> Result<Option<String>> {
        Ok(None)
    }

    /// Solves an input that is not written as a case, if it knows a looser form in which a player types one.
    fn solve_as_typed(&self, _input: &Blob) -> Result<Option<Solved>> {
        Ok(None)
    }

    /// The user's program, if it is one.
    fn program(&self) -> Option<&Tool> {
        None
    }

    /// What it has yet to be seen doing before its answer to this trial can be used.
    fn doubt(&self, _trial: &Trial) -> Option<Doubt> {
        None
    }

    /// The files that it seems to use in place of the ones that it is given.
    fn files_in_use(&self, _slot: &mut Slot) -> Result<NamedFiles> {
        Ok(NamedFiles::default())
    }

    /// Drops all doubt: in this problem there is no need to read, or to print.
    fn excuse(&self) {}
}

/// Most faults show up to this size, and a brute force usually has room for it.
pub const USUAL_SIZE: u64 = 100;

/// Which input a generator is asked for.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Request {
    pub seed: u64,
    pub size: u64,
    /// The user's own words for it.
    pub words: Vec<String>,
}

pub trait Generator: Role {
    fn generate(&self, slot: &mut Slot, request: &Request) -> Result<Blob>;

    /// As [`Generator::generate`], perhaps by a fork.
    fn generate_quickly(&self, slot: &mut Slot, request: &Request) -> Result<Blob> {
        self.generate(slot, request)
    }

    /// The call, for a message or a record.
    fn describe(&self, request: &Request) -> String;

    /// Whether a request's size makes any difference, given these words.
    fn takes_size(&self, words: &[String]) -> bool;

    /// How far sizes rise when the user names none.
    fn usual_size(&self) -> u64 {
        USUAL_SIZE
    }

    /// How many different inputs these words can give, if that is known.
    fn population(&self, _words: &[String]) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Its inputs by shape, if it is part of the harness and knows more of them than their seeds.
    fn shapes(&self, _words: &[String]) -> Result<Option<Box<dyn Shapes>>> {
        Ok(None)
    }

    /// A program of the user's may, so it has to be tried.
    fn may_ignore_seed(&self) -> bool {
        false
    }
}

pub struct Enumeration {
    pub count: u64,
    /// What one input is called.
    pub noun: &'static str,
    /// Whether these are all the legal inputs.
    pub complete: bool,
    /// Whether a spec has more inputs at a larger size.
    pub has_larger_sizes: bool,
    /// How far they go, such as "size 4", if they are not all.
    pub covered: Option<String>,
    /// Simplest first.
    pub inputs: Box<dyn Iterator<Item = Result<Blob>> + Send>,
}

pub trait Enumerator: Send + Sync {
    fn enumerate(&self, slot: &mut Slot, size: Option<u64>) -> Result<Enumeration>;

    /// What to count an input as, given its answer: words that follow a number.
    fn tally(&self, _answer: &Blob) -> Option<&'static str> {
        None
    }
}

pub trait Shrinker: Send + Sync {
    /// Inputs that are simpler than `input`, boldest first. Following them must come to an end.
    fn candidates(&self, input: &[u8]) -> Vec<Candidate>;
}

pub trait Illustrator: Send + Sync {
    /// An SVG picture of an input and of what a solution made of it, unless it is too large to draw.
    fn draw(&self, input: &Blob, output: &Blob) -> Option<String>;

    /// Likewise, of the oracle's answer, in which nothing is wrong.
    fn draw_answer(&self, input: &Blob, answer: &Blob) -> Option<String> {
        self.draw(input, answer)
    }
}
