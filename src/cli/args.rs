//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use crate::base::error::{Context, Result, bail};
use crate::base::notice::Notice;
use crate::base::text;
use crate::build::{Flavour, Source};
use crate::judging::{Shard, StopRule};
use crate::load::{self, Options, Place};
use crate::problem::{Case, NamedFiles, Problem, glob};
use crate::run::{Forks, Stream};

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub struct ProblemArgs {
    /// A folder of cases, an archive, a package, poj1753 or one-stroke [default: the cases beside the solution]
    #[arg(short, long, value_name = "P")]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

impl ProblemArgs {
    /// The named problem, else the one beside `source`, else the current folder's.
    pub fn place<'a>(&'a self, source: Option<&'a Path>) -> Place<'a> {
        self.problem.as_deref().map_or(Place::Beside(source.unwrap_or(Path::new("./-"))), Place::Named)
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Cases at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Do not confine programs
    #[arg(long)]
    pub no_sandbox: bool,
}

#[derive(Args)]
pub struct SolutionArgs {
    /// A source file or an executable [default: the only source in this folder]
    #[arg(value_name = "SOLUTION")]
    pub paths: Vec<PathBuf>,
    /// A command line to judge, such as 'pypy3 a.py'
    #[arg(long, value_name = "LINE")]
    pub command: Vec<String>,
    /// Judge every case with sanitizers or overflow checks on, and limits widened to suit
    #[arg(long)]
    sanitize: bool,
    /// Do not look for the cause of a failure
    #[arg(long)]
    pub no_explain: bool,
}

impl SolutionArgs {
    pub fn default_to_only_source(&mut self, options: &Options) -> Result<()> {
        if self.paths.is_empty() && self.command.is_empty() {
            self.paths.push(super::only_source::only_source(options)?);
        }
        Ok(())
    }

    /// Fails if any solution is missing.
    pub fn existing(&self) -> Result<&[PathBuf]> {
        self.paths.iter().try_for_each(|path| std::fs::metadata(path).at("read", path).map(drop))?;
        Ok(&self.paths)
    }

    pub fn sources(&self, problem: &Problem) -> Result<Vec<Source>> {
        let files = self.paths.iter().map(|path| Ok(Source::new(path, &problem.setting)));
        files.chain(self.command.iter().map(|line| Source::command(line, &problem.setting))).collect()
    }

    /// The words that name one of the solutions to another command.
    pub fn words_for(&self, name: &str) -> Vec<String> {
        let flag = if self.command.iter().any(|line| line == name) { Some("--command") } else { None };
        let name = if flag.is_none() && name.starts_with('-') { format!("./{name}") } else { name.into() };
        flag.map(String::from).into_iter().chain([name]).chain(self.sanitize.then(|| "--sanitize".into())).collect()
    }

    /// How to build the solutions. With sanitizers the problem's limits are widened.
    pub fn flavour(&self, problem: &mut Problem) -> Flavour {
        if !self.sanitize {
            return Flavour::Release;
        }
        problem.limits = problem.limits.sanitized();
        Notice::SanitizeWidensLimits.say();
        Flavour::Sanitized
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
}

/// For a command whose report is no list of verdicts.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum PlainFormat {
    Text,
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// What to print on standard output
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Write a self-contained page as well
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// For `test` and `verify`.
#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub struct SuiteArgs {
    /// Only the cases or groups with this name; else those that match it as a pattern or hold it as text
    #[arg(long = "case", value_name = "PATTERN")]
    cases: Vec<String>,
    /// Only these solutions, likewise
    #[arg(long = "solution", value_name = "PATTERN")]
    pub solutions: Vec<String>,
    /// Stop a solution after N failed cases; 0 = never
    #[arg(long, value_name = "N", default_value_t = 0)]
    max_failures: usize,
    /// Stop a solution after N time-outs, or only their group if groups have points or expectations; 0 = never
    /// [default: 0, but 3 for `test` on a terminal]
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    pub max_timeouts: Option<usize>,
    /// Run each case N times, to see the spread of times and any verdict that varies
    #[arg(long, value_name = "N", default_value = "1")]
    pub repeat: NonZeroUsize,
    /// Do this part of the work only, K from 1; `judge merge` joins the JSON reports
    #[arg(long, value_name = "K/N", value_parser = Shard::parse)]
    pub shard: Option<Shard>,
    /// Print only what changed since this earlier --format json report
    #[arg(long, value_name = "REPORT", conflicts_with = "shard")]
    pub baseline: Option<PathBuf>,
    /// Show what the checker or the interactor said of the cases that pass too
    #[arg(long, conflicts_with = "baseline")]
    pub messages: bool,
    /// Run again whenever a source, a header or a case changes
    #[arg(long, conflicts_with = "shard")]
    pub watch: bool,
}

/// The items whose names the patterns choose; all of them if there is no pattern.
pub fn chosen<'a, T>(items: &'a [T], name: impl Fn(&T) -> &str, patterns: &[String]) -> Vec<&'a T> {
    let mut wanted = vec![patterns.is_empty(); items.len()];
    for pattern in patterns {
        let matcher = glob(pattern).ok();
        let matches = |name: &str| name == pattern || matcher.as_ref().is_some_and(|matcher| matcher.covers(name));
        let as_text = !items.iter().any(|item| matches(name(item)));
        let loosely = |name: &str| name.contains(pattern) || name.rsplit('/').next().is_some_and(matches);
        for (wanted, item) in wanted.iter_mut().zip(items) {
            *wanted |= if as_text { loosely(name(item)) } else { matches(name(item)) };
        }
    }
    items.iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(item, _)| item).collect()
}

impl SuiteArgs {
    pub fn stop(&self) -> StopRule {
        StopRule { max_failures: self.max_failures, max_timeouts: self.max_timeouts.unwrap_or(0) }
    }

    pub fn cases<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Case>> {
        chosen_cases(problem, &self.cases)
    }
}

/// Fails if the patterns of `--case` choose none.
pub fn chosen_cases<'a>(problem: &'a Problem, patterns: &[String]) -> Result<Vec<&'a Case>> {
    load::require_cases(problem)?;
    let cases = chosen(&problem.cases, |case| &case.name, patterns);
    if cases.is_empty() {
        let names = Vec::from_iter(problem.cases.iter().map(|case| text::escape_line(&case.name)));
        bail!(
            "no case of {} matches --case {}; it has {}",
            problem.name,
            patterns.join(", "),
            text::some_of(&names, 5)
        );
    }
    Ok(cases)
}

/// Has solutions built for debugging, under limits that suit such a build.
pub fn start_debugging(problem: &mut Problem) {
    Arc::make_mut(&mut problem.setting).dialect.is_debug = true;
    problem.limits = problem.limits.for_debugging();
}

/// Lets a solution find its standard streams under the names of the problem's files.
pub fn stream_links(named: &NamedFiles) -> Vec<(String, Stream)> {
    let pairs = [(&named.input, Stream::Input), (&named.output, Stream::Output)];
    pairs.into_iter().filter_map(|(name, stream)| Some((name.clone()?, stream))).collect()
}

#[derive(Args)]
pub struct StartArgs {
    /// Start programs afresh for every input, and never as a fork
    #[arg(long)]
    fresh: bool,
}

impl StartArgs {
    pub fn forks(&self) -> Forks {
        if self.fresh { Forks::Never } else { Forks::Allowed }
    }
}
