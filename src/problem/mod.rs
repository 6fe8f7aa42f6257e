//! A problem: its cases, its limits, and the roles that it may have.
//!
//! A role is a trait. The bundled problems fill it with Rust code and users with programs of their own, and
//! nothing above this module can tell which.

mod answers;
mod case;
mod described;
mod expectation;
mod jury;
mod programs;
mod roles;
mod scoring;
mod shapes;
mod statement;
mod tidy;
mod trial;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Serialize;

pub use self::answers::{Answer, Effort};
pub use self::case::{Case, CaseSettings, Data, Generation, InputForm, Unkept, enclosing_groups};
pub use self::described::{Described, Narrowing, group_word};
pub use self::expectation::{Expectation, Rule, glob};
pub use self::jury::{Decision, FAILED_ASSERTS, Jury, JuryProgram, Protocol};
pub use self::programs::{
    EnumeratorProgram, GeneratorProgram, JUNK, Reference, Tool, VALIDATED_FILE, ValidatorProgram,
};
pub use self::roles::*;
pub use self::scoring::{Aggregate, Award, Awards, Dependence, Group, GroupVerdict, Member, Scale, Worth};
pub use self::shapes::{Buckets, Count, Dial, Effect, Facts, Shape, Shapes};
pub use self::statement::StatementText;
pub use self::tidy::{tidy, without_crlf, without_stray_space};
pub use self::trial::{Handout, Origin, Trial};
pub use self::verdict::{Verdict, Verdicts};
use crate::base::units::Size;
use crate::build::{Builder, Flavour, Policy, Setting, Source};
use crate::check::Shared;
use crate::run::{Bounds, Hidden};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// CPU time per case.
    pub time: Duration,
    /// Peak resident memory.
    pub memory: Size,
    pub output: Size,
}

impl Limits {
    pub const DEFAULT: Self = Self { time: Duration::from_secs(2), memory: Size::mib(1024), output: Size::mib(256) };

    /// Room for a build with sanitizers, which is several times slower and larger.
    pub fn sanitized(&self) -> Self {
        Self { time: self.time * 5, memory: Size(self.memory.0 * 4 + Size::mib(512).0), ..*self }
    }

    /// Room for a debug build, which is not optimised either.
    pub fn for_debugging(&self) -> Self {
        Self { time: self.time * 10, ..self.sanitized() }
    }

    /// The limits on a case that gets only a share of these.
    pub fn shared(&self, share: Option<LimitShare>) -> Self {
        let Some(LimitShare { time, memory }) = share else { return *self };
        let time = Duration::from_micros((self.time.as_micros() as f64 * time).round() as u64);
        Self { time, memory: Size((self.memory.0 as f64 * memory).round() as u64), ..*self }
    }

    /// The longest that a program may take when it is not computing.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }

    /// Bounds that let a program use `slack` times its CPU time, to see by how much it is too slow.
    pub fn bounds(&self, slack: f64) -> Bounds {
        Bounds { cpu: self.time.mul_f64(slack), wall: self.wall(), memory: self.memory, output: self.output }
    }
}

/// The parts of its problem's limits that a case gets. They are parts, so that whatever widens those widens these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LimitShare {
    pub time: f64,
    pub memory: f64,
}

/// The files that a solution reads and writes in place of its standard streams.
#[derive(Clone, Debug, Default, Serialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// How to find a time limit that the problem does not state: a multiple of the slowest solution that must fit.
#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this.
    pub resolution: Duration,
}

/// A solution that comes with the problem.
#[derive(Clone)]
pub struct Entry {
    pub source: Source,
    pub expectation: Expectation,
}

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    /// An absolute path.
    pub root: PathBuf,
    pub limits: Limits,
    /// Set while `limits.time` is still to be found.
    pub derivation: Option<Derivation>,
    pub jury: Arc<Jury>,
    /// Whether the problem says how outputs are compared. Otherwise one that is much like the answer may be right too.
    pub states_comparison: bool,
    /// Whether a sign of a fault in the reference excuses a solution that differs from it.
    pub doubts_reference: bool,
    /// Whether a guessed input is in doubt merely for going beyond what the samples show. A search for cases wants those.
    pub doubts_unshown: bool,
    pub statement: Option<Arc<StatementText>>,
    /// Set if the statement says that several answers are right, or once a reference has shown it on a sample.
    pub several_answers: Arc<OnceLock<Shared>>,
    pub named_files: NamedFiles,
    /// Whether the bytes of cases pass untouched.
    pub raw: bool,
    pub validated_form: InputForm,
    pub cases: Vec<Case>,
    /// A generated case names one of these by its place.
    pub case_generators: Vec<Arc<dyn Generator>>,
    /// For a package, the only folders in which it would find a new case.
    pub case_folders: Option<Vec<PathBuf>>,
    /// Why its cases cannot be judged until more are written, if they cannot.
    pub gap: Option<String>,
    /// The settings for an input that is no stored case.
    pub usual_settings: Arc<CaseSettings>,
    pub roles: Roles,
    pub scoring: Option<Group>,
    pub solutions: Vec<Entry>,
    /// How solutions are built for it.
    pub setting: Arc<Setting>,
    /// What solutions and their compilers must not read.
    pub hidden: Hidden,
    pub builder: Arc<Builder>,
    pub unkept: Arc<Unkept>,
}

impl Problem {
    /// This problem with these references, the first of which is its oracle.
    pub fn answered_by(&self, references: Vec<Arc<Reference>>) -> Self {
        let oracle = references.first().map(|first| first.clone() as _);
        Self { roles: Roles { oracle, references, ..self.roles.clone() }, ..self.clone() }
    }

    /// What its right answers share, if it has several and nothing that can tell them.
    pub fn shared_by_answers(&self) -> Option<Shared> {
        self.several_answers.get().copied().filter(|_| self.jury.only_compares() && !self.states_comparison)
    }

    /// Where new cases go when the user names no folder.
    pub fn folder_for_new_cases(&self) -> PathBuf {
        let secret = self.root.join("data/secret");
        if secret.is_dir() { secret } else { self.root.clone() }
    }

    /// Whether a folder is the harness's own, as that of a bundled problem or an unpacked archive is.
    pub fn is_in_cache(&self, folder: &Path) -> bool {
        folder.starts_with(self.builder.cache().root())
    }

    /// How a solution is built for it.
    pub fn policy(&self, flavour: Flavour) -> Policy {
        Policy { flavour, memory: self.limits.memory, hidden: self.hidden.clone() }
    }
}
