//! For unit tests: a real problem folder and a real cache, with every program played by a [`Machine`].
//!
//! The problem is to double a number. A program named `*.bash` can be forked, and one named `*.sh` cannot.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use crate::base::cache::Cache;
use crate::base::error::Result;
use crate::base::files::folder_of;
use crate::build::{Builder, Flavour, Languages, Source};
use crate::judging::{Contender, SolutionResult, Suite, build_all, digests};
use crate::load::{self, Options, Place};
use crate::problem::Problem;
use crate::run::fake::{Call, Machine, exiting, printing};
use crate::run::{Forks, Pool, Run};

pub struct Rig {
    home: TempDir,
    pub machine: Machine,
    pub pool: Pool,
    builder: Arc<Builder>,
}

pub fn number(call: &Call) -> i64 {
    call.input().parse().unwrap_or(0)
}

pub fn double(call: &Call) -> Run {
    printing(2 * number(call))
}

/// A checker in testlib's protocol that compares the output with the answer.
pub fn strict_checker(call: &Call) -> Run {
    exiting(i32::from(call.file(1) != call.file(2)), "")
}

impl Rig {
    pub fn new() -> Self {
        Self::with_pool(1, Forks::Allowed)
    }

    pub fn with_pool(jobs: usize, forks: Forks) -> Self {
        Self::with(jobs, forks, "")
    }

    /// With these keys laid over the language that the programs are in.
    pub fn speaking(keys: &str) -> Self {
        Self::with(1, Forks::Allowed, keys)
    }

    fn with(jobs: usize, forks: Forks, language: &str) -> Self {
        let languages = Languages::new(format!("[bash]\n{language}").parse().unwrap()).unwrap();
        let (home, machine) = (tempfile::tempdir().unwrap(), Machine::default());
        let builder = Arc::new(Builder::new(Cache::in_folder(&home.path().join("cache")), languages, true));
        let rig = Self { home, pool: machine.pool(jobs, forks), machine, builder };
        rig.file("problem.toml", "");
        rig
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.home.path().canonicalize().unwrap().join("p").join(inner)
    }

    pub fn file(&self, inner: &str, content: &str) -> &Self {
        fs::create_dir_all(folder_of(&self.path(inner))).unwrap();
        fs::write(self.path(inner), content).unwrap();
        self
    }

    /// A case for each number, named after it.
    pub fn cases(&self, folder: &str, numbers: &[i64]) -> &Self {
        for number in numbers {
            self.file(&format!("{folder}{number}.in"), &format!("{number}\n"));
            self.file(&format!("{folder}{number}.ans"), &format!("{}\n", 2 * number));
        }
        self
    }

    /// Puts a program in the problem's folder. Its source is written only if it is not there.
    pub fn program(&self, name: &str, behaviour: impl Fn(&Call) -> Run + Send + Sync + 'static) -> &Self {
        if !self.path(name).exists() {
            self.file(name, &format!("# {name}\n"));
        }
        self.machine.install(name, behaviour);
        self
    }

    /// Loads the problem, as a new command would. `a.*` are the solutions.
    pub fn problem(&self) -> Problem {
        let solutions = ["a.sh", "a.bash"].map(|name| self.path(name));
        load::load(Place::Named(&self.path("")), &Options::default(), &solutions, &self.builder).unwrap()
    }

    pub fn problem_with(&self, settings: &str) -> Problem {
        self.file("problem.toml", settings).problem()
    }

    pub fn contender(&self, problem: &Problem, name: &str) -> Result<Contender> {
        let source = Source::new(&self.path(name), &problem.setting);
        build_all(&self.pool, problem, &[source], Flavour::Release)?.remove(0)
    }

    /// As `judge test` would judge it.
    pub fn test(&self, problem: &Problem, name: &str) -> Result<SolutionResult> {
        let suite = Suite::new(&self.pool, problem, problem.cases.iter().collect());
        suite.run(&self.contender(problem, name)?, None, &mut |_| Ok(()))
    }

    /// As [`Rig::test`], with the cache of results.
    pub fn verify(&self, problem: &Problem, name: &str) -> Result<SolutionResult> {
        let plain = Suite::new(&self.pool, problem, problem.cases.iter().collect());
        let digests = digests(&self.pool, problem, &plain.cases)?;
        Suite { digests: Some(&digests), ..plain }.run(&self.contender(problem, name)?, None, &mut |_| Ok(()))
    }
}
