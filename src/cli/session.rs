//! What a command that runs programs needs, from its start to its end.

use std::path::PathBuf;
use std::sync::Arc;

use super::args::{ProblemArgs, RunArgs};
use crate::base::cache::Cache;
use crate::base::error::Result;
use crate::build::{Builder, Config};
use crate::judging::derive_time_limit;
use crate::load::{self, Place};
use crate::problem::Problem;
use crate::run::{Forks, Pool, Sandbox, signals};

pub struct Session {
    pub pool: Pool,
    pub builder: Arc<Builder>,
}

impl Session {
    /// For a command that starts every program afresh.
    pub fn open(args: &RunArgs) -> Result<Self> {
        Self::for_search(args, Forks::Never)
    }

    pub fn for_search(args: &RunArgs, forks: Forks) -> Result<Self> {
        signals::defer();
        let (config, cache) = (Config::load()?, Cache::open()?);
        let jobs = args.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        let pool = Pool::new(Sandbox::new(!args.no_sandbox, cache.root())?, jobs, forks);
        let mut builder = Builder::new(cache, config.languages, !args.no_sandbox);
        builder.header_folders = config.header_folders;
        builder.wants_servers = forks == Forks::Allowed;
        Ok(Self { pool, builder: Arc::new(builder) })
    }

    /// Loads a problem for a command that judges no solution, and so needs no time limit.
    pub fn load(&self, args: &ProblemArgs) -> Result<Problem> {
        load::load(args.place(None), &args.options, &[], &self.builder)
    }

    /// Loads the problem to judge these solutions on.
    pub fn problem(&self, args: &ProblemArgs, solutions: &[PathBuf]) -> Result<Problem> {
        self.problem_at(args.place(solutions.first().map(PathBuf::as_path)), args, solutions)
    }

    /// Likewise, for judging them on the cases alone.
    pub fn problem_to_test(&self, args: &ProblemArgs, solutions: &[PathBuf]) -> Result<Problem> {
        let place = args.place(solutions.first().map(PathBuf::as_path));
        self.with_time_limit(load::load_despite_spec(place, &args.options, solutions, &self.builder)?)
    }

    pub fn problem_at(&self, place: Place, args: &ProblemArgs, solutions: &[PathBuf]) -> Result<Problem> {
        self.with_time_limit(load::load(place, &args.options, solutions, &self.builder)?)
    }

    fn with_time_limit(&self, mut problem: Problem) -> Result<Problem> {
        derive_time_limit(&self.pool, &mut problem)?;
        Ok(problem)
    }

    /// The upkeep that is left for when the user has their answer.
    pub fn rest(&self) {
        if signals::received().is_none() {
            self.builder.cache().trim();
            self.builder.precompile_in_background();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.rest();
    }
}
