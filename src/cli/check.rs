//! `judge check`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{OutputArgs, ProblemArgs, RunArgs};
use super::only_source::only_source;
use super::output::Output;
use super::paste::PasteArgs;
use super::question::Asker;
use super::session::Session;
use super::stress::build_with_references;
use super::{last, save};
use crate::base::error::{Context, Error, Result};
use crate::base::files::{self, folder_of, stem_of, typed};
use crate::base::notice::Notice;
use crate::base::random::fresh_seed;
use crate::base::units::parse_duration;
use crate::build::{Flavour, Source};
use crate::export::Program;
use crate::judging::{Contender, Report, SolutionResult, Status, Suite};
use crate::load;
use crate::problem::Problem;
use crate::report::Terminal;
use crate::run::Forks;
use crate::search::{Check, Draws, Inputs};

#[derive(clap::Args)]
pub struct Args {
    /// A source file [default: the only source in this folder]
    solution: Option<PathBuf>,
    #[command(flatten)]
    paste: PasteArgs,
    /// About how long to take: 30, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "15s")]
    duration: Duration,
    /// The first seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A further constraint on the inputs, such as 'n<=200000'
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn brute_force_beside(solution: &Path, problem: &Problem) -> Result<Option<PathBuf>> {
    let is_one =
        |path: &PathBuf| stem_of(path).eq_ignore_ascii_case("brute") && problem.builder.languages().of(path).is_some();
    Ok(files::entries(folder_of(solution))?.into_iter().find(is_one).filter(|_| stem_of(solution) != "brute"))
}

/// For a problem of which no new input can be made.
fn cases_alone(session: &Session, problem: &Problem, contender: &Contender, cause: &str) -> Result<SolutionResult> {
    let suite = Suite { locates_tests: true, ..Suite::new(&session.pool, problem, problem.cases.iter().collect()) };
    let mut result = suite.run(contender, None, &mut |_| Ok(()))?;
    if result.ok {
        (result.ok, result.unsure) = (false, vec![format!("only the stored cases were run: {cause}")]);
    }
    Ok(result)
}

pub fn run(mut args: Args) -> Result<Status> {
    let solution = args.solution.clone().map_or_else(|| only_source(&args.problem.options), Ok)?;
    std::fs::metadata(&solution).at("read", &solution)?;
    args.paste.save(args.problem.problem.as_deref(), Some(&solution))?;
    let session = Session::for_search(&args.run, Forks::Allowed)?;
    let mut problem = session.problem(&args.problem, std::slice::from_ref(&solution))?;
    if problem.roles.oracle.is_none()
        && let Some(brute) = brute_force_beside(&solution, &problem)?
    {
        args.problem.options.reference.push(typed(&brute));
        problem = session.problem(&args.problem, std::slice::from_ref(&solution))?;
    }
    if problem.roles.generator.is_none() && problem.roles.spec.is_none() {
        load::require_cases(&problem)?;
    }
    let (pool, output, source) =
        (&session.pool, Output::new(&args.output, None)?, Source::new(&solution, &problem.setting));
    let contender = build_with_references(pool, &problem, &source, Flavour::Release)?;
    Inputs::require_sound(pool, &problem)?;
    let inputs = match Inputs::to_draw(pool, &problem, &args.with, std::slice::from_ref(&source)) {
        Err(fault) if args.with.is_empty() && problem.roles.spec.is_none() && matches!(fault, Error::BadInput(_)) => {
            let mut report = Report {
                results: vec![cases_alone(&session, &problem, &contender, &fault.to_string())?],
                ..Report::new("test", None)
            };
            if output.is_live() {
                Terminal::whole(&report)?;
            }
            return output.finish(&mut report);
        }
        inputs => inputs?,
    };
    let draws =
        Draws::new(pool, &problem, &inputs, args.seed.unwrap_or_else(fresh_seed), None)?.packing_tests(&problem);
    let mut searched =
        Check { pool, problem: &problem, inputs: &inputs, draws: &draws, duration: args.duration }.run(&contender)?;

    let fresh_seed = args.seed.is_none().then_some(draws.seed);
    last::keep(&problem, &searched.result)?;
    Asker { problem: &problem, inputs: &inputs, args: &args.problem, solution: Some(&solution), fresh_seed, out: None }
        .ask(&mut searched)?;
    let mut result = searched.result;
    if let Some(search) = result.search.as_mut().filter(|_| !result.cases.is_empty()) {
        search.reproduce = Some(save::command_line(fresh_seed));
    }
    if output.is_live() {
        Terminal::check(&result)?;
    }
    output.explain_search(pool, &problem, &contender, &mut result)?;
    if problem.statement.is_none() && inputs.guess().is_some_and(|guess| guess.cases.is_some()) {
        Notice::NoStatement.say();
    }
    if Program::gather(&source, problem.builder.languages()).is_ok_and(|program| program.has_pasted_header) {
        Notice::NeedsBundling { solution: result.solution.clone() }.say();
    }
    output.finish(&mut Report { results: vec![result], ..Report::new("check", None) })
}
