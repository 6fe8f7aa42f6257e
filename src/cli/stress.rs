//! `judge stress`

use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::args::{OutputArgs, ProblemArgs, RunArgs, SolutionArgs, StartArgs};
use super::output::Output;
use super::question::Asker;
use super::session::Session;
use super::{inputs, save};
use crate::base::error::{Context, Result, bail};
use crate::base::notice::Notice;
use crate::base::random::fresh_seed;
use crate::base::units::parse_duration;
use crate::build::{Flavour, Source};
use crate::judging::{Contender, Report, Status, build_all};
use crate::problem::Problem;
use crate::run::Pool;
use crate::search::{Draws, Inputs, Stress};

const USUAL_DURATION: Duration = Duration::from_secs(10);
/// Where a failing input that cannot be made again is saved, without `--out`.
const UNASKED_FOLDER: &str = "failures";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    solutions: SolutionArgs,
    /// The first seed [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after N inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Stop after this long: 30, 5m [default: 10 s, unless --count is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// The largest size to ask the generator for; sizes rise from 1 [default: a spec's bounds, else 100, or 40 lines of one-stroke]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    size: Option<u64>,
    /// A further word for the generator, such as level=3, or a constraint on a spec, such as n=200000 or group=small
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    /// How long to spend on shrinking
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "15s")]
    shrink_time: Duration,
    /// Report the failing input as it was generated
    #[arg(long)]
    no_shrink: bool,
    /// Save the failing input here, as a case
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// Builds the references meanwhile, which halves the wait. A fault of theirs is kept, and comes up when they are used.
pub fn build_with_references(pool: &Pool, problem: &Problem, source: &Source, flavour: Flavour) -> Result<Contender> {
    std::thread::scope(|scope| {
        if pool.jobs() > 1 {
            scope.spawn(|| pool.with_slot(|slot| problem.references().for_each(|tool| drop(tool.built(slot)))));
        }
        build_all(pool, problem, std::slice::from_ref(source), flavour)?.remove(0)
    })
}

pub fn run(mut args: Args) -> Result<Status> {
    args.solutions.default_to_only_source(&args.problem.options)?;
    let args = &args;
    let (output, session) = (Output::new(&args.output, None)?, Session::for_search(&args.run, args.start.forks())?);
    let mut problem = session.problem(&args.problem, args.solutions.existing()?)?;
    let (flavour, sources) = (args.solutions.flavour(&mut problem), args.solutions.sources(&problem)?);
    if sources.len() > 1 {
        bail!("stress takes one solution; name the one that is known to be right with --reference");
    }
    let contender = build_with_references(&session.pool, &problem, &sources[0], flavour)?;
    let pool = &session.pool;
    Inputs::require_sound(pool, &problem)?;
    let inputs = Inputs::to_draw(pool, &problem, &args.with, &sources)?;
    inputs::announce(&inputs, &problem, &args.problem, &sources);
    let draws =
        Draws::new(pool, &problem, &inputs, args.seed.unwrap_or_else(fresh_seed), args.size)?.packing_tests(&problem);
    let fresh_seed = Some(draws.seed).filter(|_| args.seed.is_none() && draws.follows_seed());
    fresh_seed.inspect(|seed| Notice::Seed { seed: *seed }.say());
    let command = save::command_line(fresh_seed);
    let open_store = |folder: &Path| save::open_store(folder, "failure", &problem, &args.problem, command.clone());
    let mut store = args.out.as_deref().map(open_store).transpose()?;

    let stress = Stress {
        pool,
        problem: &problem,
        inputs: &inputs,
        draws: &draws,
        count: args.count,
        duration: args.duration.or(args.count.is_none().then_some(USUAL_DURATION)),
        shrink_time: (!args.no_shrink).then_some(args.shrink_time),
        sanitizes: flavour != Flavour::Sanitized && problem.roles.oracle.is_none() && problem.jury.only_compares(),
        skips_cases: false,
    };
    let mut searched = stress.run(&contender)?.judged()?;
    let is_new = searched.result.search.as_ref().is_some_and(|search| search.failed_case.is_none());
    if searched.finding.is_some() && is_new && !draws.follows_seed() && store.is_none() {
        // A package takes no cases just anywhere.
        let elsewhere = |_| open_store(&TempDir::with_prefix("judge-failure-").cannot("make a folder")?.keep());
        store = Some(open_store(Path::new(UNASKED_FOLDER)).or_else(elsewhere)?);
    }
    if let Some(search) = searched.result.search.as_mut().filter(|_| searched.finding.is_some()) {
        search.reproduce = Some(command.clone());
    }
    if let Some(store) = &mut store {
        save::counterexamples(store, &problem, &args.problem, &args.solutions, &mut searched)?;
    }
    let (solution, out) = (sources[0].path(), store.as_ref().map(|store| store.folder()));
    Asker { problem: &problem, inputs: &inputs, args: &args.problem, solution, fresh_seed, out }.ask(&mut searched)?;

    let mut result = searched.result;
    output.search(pool, &problem, &contender, &mut result, !args.solutions.no_explain)?;
    output.finish(&mut Report { results: vec![result], ..Report::new("stress", None) })
}
