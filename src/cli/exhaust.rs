//! `judge exhaust`

use std::path::PathBuf;

use super::args::{OutputArgs, ProblemArgs, RunArgs, SolutionArgs, StartArgs};
use super::output::Output;
use super::question::Asker;
use super::session::Session;
use super::{inputs, save, test};
use crate::base::error::Result;
use crate::judging::{Report, Shard, Status, build_all};
use crate::run::Forks;
use crate::search::{Exhaust, Inputs, affordable_inputs, enumerate, enumerate_tests};

const USUAL_FAILURES: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    solutions: SolutionArgs,
    /// The size to enumerate [default: 4, or for a spec the largest that takes about a minute]
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// A further constraint on a spec, such as 'a<=3' or group=small
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    /// Stop a solution after N failed inputs; 0 = never [default: 5, or 1 where a file holds many tests]
    #[arg(long, value_name = "N")]
    max_failures: Option<usize>,
    /// Save the simplest failing inputs here, as cases
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Do this part of the work only, K from 1; `judge merge` joins the JSON reports
    #[arg(long, value_name = "K/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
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
    let flavour = args.solutions.flavour(&mut problem);
    let sources = args.solutions.sources(&problem)?;
    let pool = &session.pool;
    Inputs::require_sound(pool, &problem)?;
    let inputs = Inputs::to_enumerate(pool, &problem, &args.with, &sources)?;
    inputs::announce(&inputs, &problem, &args.problem, &sources);
    // A failure among packed tests is shrunk to a file of its own, which neither a list of them nor a shard allows.
    let packs = inputs.single_test(&problem).is_some() && args.max_failures.is_none() && args.shard.is_none();
    let max_failures = args.max_failures.unwrap_or(if packs { 1 } else { USUAL_FAILURES });
    Exhaust::check(&problem, &inputs, args.shard.is_some(), max_failures)?;
    let open_store = |folder| save::open_store(folder, "failure", &problem, &args.problem, save::command_line(None));
    let mut store = args.out.as_deref().map(open_store).transpose()?;
    let contenders = build_all(pool, &problem, &sources, flavour)?.into_iter().collect::<Result<Vec<_>>>()?;

    let programs = Vec::from_iter(contenders.iter().flat_map(|contender| &contender.built));
    let most =
        pool.with_slot(|slot| affordable_inputs(slot, &problem, &programs, args.start.forks() == Forks::Allowed))?;
    let exhaust = Exhaust {
        pool,
        problem: &problem,
        inputs: &inputs,
        enumeration: &|| match packs {
            true => enumerate_tests(pool, &problem, &inputs, args.size, most),
            false => enumerate(pool, &problem, &inputs, args.size, Some(most)),
        },
        is_size_asked: args.size.is_some(),
        max_failures,
        shard: args.shard.clone(),
        duration: None,
        skips_cases: false,
    };
    let mut report = Report::new("exhaust", args.shard.clone());
    if let Some(shard) = &mut report.shard {
        test::describe_work(shard, pool, &problem, &contenders)?;
        shard.depends_on(&exhaust.fingerprint()?);
    }
    for contender in &contenders {
        let mut searched = exhaust.run(contender)?.judged()?;
        if let Some(store) = &mut store {
            save::counterexamples(store, &problem, &args.problem, &args.solutions, &mut searched)?;
        }
        let (solution, out) = (contender.source.path(), args.out.as_deref());
        Asker { problem: &problem, inputs: &inputs, args: &args.problem, solution, fresh_seed: None, out }
            .ask(&mut searched)?;
        output.search(pool, &problem, contender, &mut searched.result, !args.solutions.no_explain)?;
        report.results.push(searched.result);
    }
    output.finish(&mut report)
}
