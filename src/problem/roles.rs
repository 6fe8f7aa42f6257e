//! What a problem may be able to do besides holding cases.

use std::sync::Arc;

use super::{Award, CaseSettings, JuryProgram, Trial};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::run::{Slot, Start};

#[derive(Clone, Default)]
pub struct Roles {
    /// An input is legal if all of them say so.
    pub validators: Vec<Arc<dyn Validator>>,
    /// An output is right if all of them say so. With none, it is compared with the answer.
    pub checkers: Vec<Arc<dyn Checker>>,
    pub interactor: Option<Arc<JuryProgram>>,
    pub oracle: Option<Arc<dyn Oracle>>,
    pub generator: Option<Arc<dyn Generator>>,
    pub enumerator: Option<Arc<dyn Enumerator>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub illustrator: Option<Arc<dyn Illustrator>>,
}

/// What all roles have.
pub trait Role: Send + Sync {
    /// Changes whenever its behaviour might. A program is built to find out. Code that is part of the harness
    /// needs only a name, since every cache key covers the harness.
    fn identity(&self, _slot: &mut Slot) -> Result<String> {
        Ok(std::any::type_name::<Self>().into())
    }

    /// As [`Role::identity`], leaving out the toolchain and the paths, which differ between machines.
    fn source_identity(&self, slot: &mut Slot) -> Result<String> {
        self.identity(slot)
    }
}

pub trait Validator: Role {
    /// What is wrong with an input, if anything is.
    fn validate(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>>;
}

/// What a checker or an interactor decided.
#[derive(Clone, Debug)]
pub enum Ruling {
    Accepted {
        message: String,
        award: Option<Award>,
    },
    Rejected(String),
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
}

pub trait Checker: Role {
    fn check(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling>;
}

pub trait Oracle: Role {
    fn answer(&self, slot: &mut Slot, input: &Blob, start: Start) -> Result<Blob>;

    /// Why that is the answer, for a person to read.
    fn explain(&self, _input: &Blob) -> Result<Option<String>> {
        Ok(None)
    }
}

/// Which input a generator is asked for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub seed: u64,
    pub size: u64,
    /// The user's own words for it.
    pub words: Vec<String>,
}

pub trait Generator: Role {
    fn generate(&self, slot: &mut Slot, request: &Request, start: Start) -> Result<Blob>;

    /// The call, for a message or a record.
    fn describe(&self, request: &Request) -> String;

    /// The largest size to ask for when the user names none.
    fn usual_size(&self) -> u64 {
        100
    }

    /// How many different inputs these words can give, if that is known.
    fn population(&self, _words: &[String]) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Whether it is known to depend on its seed and on nothing else.
    fn is_known_to_follow_seed(&self) -> bool {
        true
    }
}

pub struct Enumeration {
    pub count: u64,
    /// What one input is called.
    pub noun: &'static str,
    /// Whether these are all the legal inputs.
    pub complete: bool,
    /// Simplest first.
    pub inputs: Box<dyn Iterator<Item = Result<Blob>> + Send>,
}

pub trait Enumerator: Role {
    fn enumerate(&self, slot: &mut Slot, size: Option<u64>) -> Result<Enumeration>;

    /// What to count an input as, given its answer: words that follow a number.
    fn tally(&self, _answer: &Blob) -> Option<&'static str> {
        None
    }
}

/// Makes one simpler input, or finds that this edit does not apply.
pub type Candidate = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;

pub trait Shrinker: Send + Sync {
    /// Inputs that are simpler than `input`, boldest first. Following them must come to an end.
    fn candidates(&self, input: &[u8]) -> Vec<Candidate>;
}

pub trait Illustrator: Send + Sync {
    /// An SVG picture of an input and of what a solution made of it, unless it is too large to draw.
    fn draw(&self, input: &Blob, output: &Blob) -> Option<String>;
}

/// Parts of a list for a shrinker to try leaving out: halves, then quarters, and so on down to single items.
/// A long list gets only the coarser ones, which is what it needs first.
pub fn spans(len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    const MOST: usize = 1024;
    let widths =
        std::iter::successors((len > 0).then(|| len.div_ceil(2)), |&width| (width > 1).then(|| width.div_ceil(2)));
    widths
        .flat_map(move |width| (0..len).step_by(width).rev().map(move |start| start..len.min(start + width)))
        .take(MOST)
}
