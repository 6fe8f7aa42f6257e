//! `judge audit`

mod keep;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::keep::Keeper;
use super::args::{PlainFormat, ProblemArgs, RunArgs, StartArgs};
use super::output::print_json;
use super::save;
use super::session::Session;
use crate::audit::{Audit, AuditReport, Audited, Check};
use crate::base::error::{Error, Result, bail};
use crate::base::files::{name_of, shown};
use crate::base::notice;
use crate::base::random::fresh_seed;
use crate::base::units::parse_duration;
use crate::judging::Status;
use crate::load::{self, Place};
use crate::{bundled, report};

#[derive(clap::Args)]
pub struct Args {
    /// A problem, or a folder of problems [default: the current folder, or those in ./cases]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// About how long to spend on each problem, once its programs are built: 30, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "60s")]
    duration: Duration,
    /// Make only these checks
    #[arg(long, value_name = "CHECK,...", value_delimiter = ',')]
    only: Vec<Check>,
    /// Save every input that exposed something here, in a group whose bounds it meets
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The largest size, for a generator with {size} [default: a spec's bounds, else 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    size: Option<u64>,
    /// What to print on standard output
    #[arg(long, default_value = "text")]
    format: PlainFormat,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let session = Session::for_search(&args.run, args.start.forks())?;
    let mut named: Vec<PathBuf> = args.problems.iter().chain(&args.problem.problem).cloned().collect();
    if named.is_empty() {
        named.push(".".into());
    }
    let paths = Vec::from_iter(named.iter().flat_map(|path| load::problems_in(path, session.builder.languages())));
    let (seed, mut problems) = (args.seed.unwrap_or_else(fresh_seed), Vec::new());
    for path in &paths {
        let out = args.out.as_ref().map(|out| if paths.len() > 1 { out.join(name_of(path)) } else { out.clone() });
        let audited = match audit(args, &session, path, out.as_deref(), seed) {
            // One problem that cannot be loaded or built does not keep the others from being audited.
            Err(Error::BadInput(cause) | Error::Role(cause) | Error::NotInstalled(cause)) if paths.len() > 1 => {
                notice::error(&format!("{}: {cause}", shown(path)));
                Audited { problem: name_of(path), error: Some(cause), ..Audited::default() }
            }
            audited => audited?,
        };
        if args.format == PlainFormat::Text && audited.error.is_none() {
            let gap = if problems.is_empty() { "" } else { "\n" };
            report::print(&format!("{gap}{}", report::audit(&audited, seed, args.out.is_some())))?;
        }
        problems.push(audited);
    }
    session.builder.cache().require_intact()?;
    let report = AuditReport::new(seed, problems);
    match args.format {
        PlainFormat::Text if paths.len() > 1 => report::print(&report::audit_overview(&report.problems))?,
        PlainFormat::Text => {}
        PlainFormat::Json => print_json(&report)?,
    }
    Ok(report.status())
}

fn audit(args: &Args, session: &Session, path: &Path, out: Option<&Path>, seed: u64) -> Result<Audited> {
    let problem = session.problem_at(Place::Named(path), &args.problem, &[])?;
    if problem.cases.is_empty() && path == "." {
        bail!("{}\nThe bundled problems are audited by name: {}.", load::no_cases(&problem), bundled::names());
    }
    let named = ProblemArgs { problem: Some(path.into()), options: args.problem.options.clone() };
    let command = save::command_line(args.seed.is_none().then_some(seed));
    let keeper = out.map(|out| Keeper::new(&session.pool, out, &problem, &named, command)).transpose()?;
    let (pool, duration, size, only) = (&session.pool, args.duration, args.size, &args.only[..]);
    let mut audited = Audit { pool, seed, duration, size, only, saves: out.is_some() }.run(&problem)?;
    if let Some(keeper) = keeper {
        keeper.keep(&problem, &mut audited.findings)?;
    }
    Ok(audited)
}
