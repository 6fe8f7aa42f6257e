//! `judge worst`

use std::path::PathBuf;
use std::time::Duration;

use super::args::{OutputArgs, ProblemArgs, RunArgs, SolutionArgs, StartArgs};
use super::output::Output;
use super::question::Asker;
use super::session::Session;
use super::{inputs, save};
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::base::random::fresh_seed;
use crate::base::units::parse_duration;
use crate::judging::{Contender, Report, SolutionResult, Status, build_all};
use crate::load::Store;
use crate::problem::{Origin, Problem, Trial, Verdict};
use crate::report::Terminal;
use crate::run::Pool;
use crate::search::{Inputs, Slowest, Worst};

const USUAL_DURATION: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    solutions: SolutionArgs,
    /// The seed [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop searching after this long: 30, 5m [default: 20 s, unless --count is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Stop searching after about N inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The largest size; a generator with {size} needs it [default: the problem's bounds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    size: Option<u64>,
    /// A bound or another constraint on a spec, such as 'n<=200000' or group=small, or a further word for the generator
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    /// Save the slowest input here as a case, with its answer if a reference can give one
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

pub fn run(mut args: Args) -> Result<Status> {
    args.solutions.default_to_only_source(&args.problem.options)?;
    let args = &args;
    let (output, session) = (Output::new(&args.output, None)?, Session::for_search(&args.run, args.start.forks())?);
    let mut problem = session.problem(&args.problem, args.solutions.existing()?)?;
    let (flavour, sources) = (args.solutions.flavour(&mut problem), args.solutions.sources(&problem)?);
    if sources.len() > 1 {
        bail!("worst takes one solution; run it once for each");
    }
    let (pool, seed) = (&session.pool, args.seed.unwrap_or_else(fresh_seed));
    Inputs::require_sound(pool, &problem)?;
    let inputs = Inputs::to_draw(pool, &problem, &args.with, &sources)?;
    inputs::announce(&inputs, &problem, &args.problem, &sources);
    let command = save::command_line(args.seed.is_none().then_some(seed));
    let open_store = |folder| save::open_store(folder, "worst", &problem, &args.problem, command.clone());
    let mut store = args.out.as_deref().map(open_store).transpose()?;
    let contender = build_all(pool, &problem, &sources, flavour)?.remove(0)?;
    let duration = args.duration.or(args.count.is_none().then_some(USUAL_DURATION));
    let search = Worst {
        pool,
        problem: &problem,
        inputs: &inputs,
        seed,
        size: args.size,
        count: args.count,
        duration,
        skips_cases: false,
    };
    let Slowest { mut searched, input: worst } = search.run(&contender)?;
    let (solution, fresh_seed, out) = (sources[0].path(), args.seed.is_none().then_some(seed), args.out.as_deref());
    Asker { problem: &problem, inputs: &inputs, args: &args.problem, solution, fresh_seed, out }.ask(&mut searched)?;
    let mut result = searched.result;
    if let Some(search) = result.search.as_mut().filter(|_| !result.cases.is_empty()) {
        search.reproduce = Some(command);
    }
    super::last::keep(&problem, &result)?;
    // What was found is reported even if it cannot be saved.
    let saving = match (&mut store, &worst) {
        (Some(store), Some(worst)) => save_finds(pool, &problem, args, store, worst, &mut result),
        _ => Ok(()),
    };
    if output.is_live() {
        Terminal::search(&result)?;
    }
    if !args.solutions.no_explain && result.unsure.is_empty() {
        explain_crash(&output, pool, &problem, &contender, &mut result)?;
    }
    let status = output.finish(&mut Report { results: vec![result], ..Report::new("worst", None) })?;
    saving.map(|()| status)
}

/// Run-time checks have nothing to say about a broken limit.
fn explain_crash(
    output: &Output,
    pool: &Pool,
    problem: &Problem,
    contender: &Contender,
    result: &mut SolutionResult,
) -> Result<()> {
    let mut crashes = result.clone();
    crashes.cases.retain(|case| case.verdict == Some(Verdict::Re));
    output.explain(pool, problem, contender, &mut crashes)?;
    result.diagnosis = crashes.diagnosis;
    Ok(())
}

/// Saves the worst input, and each on which the solution crashed.
fn save_finds(
    pool: &Pool,
    problem: &Problem,
    args: &Args,
    store: &mut Store,
    worst: &Trial,
    result: &mut SolutionResult,
) -> Result<()> {
    let mut names = vec![store.add("worst-", &save::answered(pool, problem, worst)?, &worst.name)?];
    for case in result.cases.iter().filter(|_| result.unsure.is_empty()) {
        if let Some(trial) = case.trial().filter(|trial| trial.origin == Origin::New)
            && store.holder_of(&trial.input)?.is_none()
        {
            names.push(store.add("crash-", &save::answered(pool, problem, trial)?, &case.name)?);
        }
    }
    save::describe_folder(store, problem, &args.problem)?;
    if let Some(search) = &mut result.search {
        let has_only_crashes = result.cases.first().is_some_and(|case| case.verdict == Some(Verdict::Re));
        let shown_case = names.get(usize::from(has_only_crashes)).unwrap_or(&names[0]);
        search.reproduce =
            Some(save::test_command(store, &args.problem, args.solutions.words_for(&result.solution), shown_case));
        search.saved = names.iter().map(|name| shown(&store.folder().join(format!("{name}.in")))).collect();
    }
    Ok(())
}
