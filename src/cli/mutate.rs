//! `judge mutate`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::args::{PlainFormat, ProblemArgs, RunArgs, StartArgs};
use super::output::print_json;
use super::session::Session;
use super::{inputs, save};
use crate::base::error::{Context, Error, Result};
use crate::base::notice::Notice;
use crate::base::random::fresh_seed;
use crate::base::units::parse_duration;
use crate::build::Source;
use crate::judging::Status;
use crate::load;
use crate::problem::{Problem, USUAL_SIZE};
use crate::report;
use crate::search::{Draws, Inputs, Mutate};

#[derive(clap::Args)]
pub struct Args {
    /// An accepted solution in C, C++, Rust, Python or Java [default: the only source in this folder]
    solution: Option<PathBuf>,
    /// Write a small set of cases here that catches all that was missed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Try at most N variants, spread over the source
    #[arg(long, value_name = "N")]
    max_variants: Option<NonZeroUsize>,
    /// Finish in about this long, and leave the rest untried: 30, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// How many generated inputs to try on each variant that the cases let through
    #[arg(long, value_name = "N", default_value_t = 2000)]
    count: u64,
    /// The size to enumerate [default: 4, or for a spec the largest that fits] or, with no enumerator, the largest to generate [default: 100]
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// A further word for the generator, such as level=3, or a constraint on a spec, such as 'a<=3' or group=small
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    /// The first seed [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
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
    let solution = args.solution.clone().map_or_else(|| super::only_source::only_source(&args.problem.options), Ok)?;
    std::fs::metadata(&solution).at("read", &solution)?;
    let session = Session::for_search(&args.run, args.start.forks())?;
    let problem = Problem { doubts_unshown: false, ..session.problem(&args.problem, std::slice::from_ref(&solution))? };
    load::require_cases(&problem)?;
    let source = Source::new(&solution, &problem.setting);
    let (pool, roles, sources) = (&session.pool, &problem.roles, std::slice::from_ref(&source));
    Inputs::require_sound(pool, &problem)?;
    let is_drawn =
        roles.generator.is_some() || roles.spec.is_some() || roles.enumerator.is_none() || !args.with.is_empty();
    let drawn = match is_drawn.then(|| Inputs::to_draw(pool, &problem, &args.with, sources)) {
        // The cases can be measured without any new input.
        Some(Err(Error::BadInput(cause))) if args.with.is_empty() => {
            Notice::Fault(cause).say();
            None
        }
        drawn => drawn.transpose()?,
    };
    drawn.iter().for_each(|inputs| inputs::announce(inputs, &problem, &args.problem, sources));
    let enumerated = match &drawn {
        Some(inputs) if inputs.spec().is_some() && roles.enumerator.is_none() => Some(inputs.clone()),
        _ if roles.enumerator.is_some() || roles.spec.is_some() => {
            Some(Inputs::to_enumerate(pool, &problem, &[], sources)?)
        }
        _ => None,
    };
    let (seed, largest) = (args.seed.unwrap_or_else(fresh_seed), args.size.filter(|_| enumerated.is_none()));
    let draws = drawn.as_ref().map(|inputs| Draws::new(pool, &problem, inputs, seed, largest)).transpose()?;
    // With a size to enumerate, a spec's random inputs stay small too.
    let draws =
        draws.map(|draws| if args.size.is_some() && largest.is_none() { draws.at_most(USUAL_SIZE) } else { draws });
    let listed = match enumerated.map(|inputs| Mutate::list(pool, &problem, inputs, args.size)) {
        // Nobody asked for it, and random inputs may do where it does not.
        Some(Err(Error::Role(cause))) if roles.enumerator.is_none() && args.size.is_none() => {
            Notice::NotEnumerated { cause }.say();
            None
        }
        listed => listed.transpose()?,
    };
    let command = save::command_line(args.seed.is_none().then_some(seed));
    let mut store = args
        .out
        .as_ref()
        .map(|folder| save::open_store(folder, "mutant", &problem, &args.problem, command))
        .transpose()?;
    let mutate = Mutate {
        pool,
        problem: &problem,
        drawn: drawn.as_ref().zip(draws.as_ref()),
        listed: listed.as_ref(),
        count: args.count,
        tries_wrong_solutions: true,
        max_variants: args.max_variants.map(NonZeroUsize::get),
        duration: args.duration,
    };
    let found = mutate.run(&source, store.as_mut())?;
    if let Some(store) = store.as_ref().filter(|_| !found.written.is_empty()) {
        save::describe_folder(store, &problem, &args.problem)?;
    }
    session.builder.cache().require_intact()?;
    match args.format {
        PlainFormat::Text => report::print(&report::mutation(&found))?,
        PlainFormat::Json => print_json(&found)?,
    }
    Ok(found.status())
}
