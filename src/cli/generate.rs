//! `judge gen`

use std::path::PathBuf;

use super::args::{ProblemArgs, RunArgs};
use super::session::Session;
use super::{inputs, save};
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::base::notice::Notice;
use crate::base::random::fresh_seed;
use crate::base::text;
use crate::base::units::counted;
use crate::load;
use crate::problem::{Narrowing, Problem, group_word};
use crate::report::print;
use crate::search::{Draws, Inputs, Maker, enumerate, fill_answers};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write in [default: with group=NAME, that group's]
    #[arg(long, value_name = "DIR", required_unless_present_any = ["answers", "with"])]
    out: Option<PathBuf>,
    /// How many cases to write
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// The first seed [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size to ask the generator or the enumerator for
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    size: Option<u64>,
    /// A further word for the generator: a constraint such as n=200000, or group=small, for a spec; answer=0..6|Impossible for poj1753; level=1..3, shape=walk|ring|path|grid|star|chain|rings or broken=no|odd|apart|arrow for one-stroke
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    /// Write the whole enumeration
    #[arg(long, conflicts_with_all = ["count", "seed"])]
    all: bool,
    /// Write the missing answers of the cases in --out, or else in the problem
    #[arg(long, conflicts_with_all = ["count", "seed", "size", "with", "all"])]
    answers: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// Where the cases of the group that `words` ask for are, or would be.
fn folder_of_group(problem: &Problem, words: &[String]) -> Result<PathBuf> {
    let is_users = !problem.is_in_cache(&problem.root);
    let Some(group) = Narrowing::parse(words)?.group.filter(|_| problem.roles.spec.is_some() && is_users) else {
        bail!("name the folder to write in with --out");
    };
    let mut members = problem.cases.iter().filter(|case| case.settings.spec_groups.contains(&group));
    let known = members.find_map(|case| case.files().next()?.ancestors().find(|folder| folder.ends_with(&group)));
    Ok(known.map_or_else(|| problem.folder_for_new_cases().join(&group), Into::into))
}

/// The user's words. If they name no group, a spec keeps to the one that a case of this name would be in.
fn words_for(problem: &Problem, case: &str, args: &Args) -> Result<Vec<String>> {
    let roles = &problem.roles;
    let has_program = if args.all { roles.enumerator.is_some() } else { roles.generator.is_some() };
    let mut words = args.with.clone();
    if let Some(spec) = roles.spec.as_ref().filter(|_| !has_program)
        && Narrowing::parse(&words)?.group.is_none()
    {
        words.extend(spec.groups_of(case).pop().map(|group| group_word(&group)));
    }
    Ok(words)
}

pub fn run(args: &Args) -> Result<()> {
    let session = Session::open(&args.run)?;
    let mut problem = session.load(&args.problem)?;
    if let Some(folder) = args.out.as_ref().filter(|_| args.answers) {
        (problem.cases, problem.root) = (load::find_cases(folder)?, folder.clone());
    }
    let pool = &session.pool;
    if args.answers {
        problem.require_reference_to_agree(pool)?;
        if problem.is_in_cache(&problem.root) {
            bail!("{} is not a folder of yours; name the folder of inputs with --out", problem.name);
        } else if problem.cases.is_empty() {
            return Err(load::no_cases(&problem));
        }
        return print(&format!("wrote {}\n", counted(fill_answers(&session.pool, &problem)?.len(), "answer")));
    }
    Inputs::require_sound(pool, &problem)?;
    let folder = &args.out.clone().map_or_else(|| folder_of_group(&problem, &args.with), Ok)?;
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let command = save::command_line((args.seed.is_none() && !args.all).then_some(seed));
    let mut maker =
        Maker::new(&session.pool, &problem, save::open_store(folder, "gen", &problem, &args.problem, command)?)?;
    let words = words_for(&problem, &maker.store.placement.full_name("gen"), args)?;
    let inputs = if args.all {
        Inputs::to_enumerate(pool, &problem, &words, &[])
    } else {
        Inputs::to_draw(pool, &problem, &words, &[])
    }?;
    inputs::announce(&inputs, &problem, &args.problem, &[]);
    let made = if args.all {
        maker.enumerate(&inputs, enumerate(pool, &problem, &inputs, args.size, None)?)
    } else {
        maker.generate(&inputs, &Draws::new(pool, &problem, &inputs, seed, args.size)?, args.count)
    };
    if !maker.written.is_empty() {
        save::describe_folder(&maker.store, &problem, &args.problem)?;
    }
    made?;
    let seed = if args.all { String::new() } else { format!(" (seed {seed})") };
    if maker.are_unvalidated {
        Notice::CasesFollowGuess.say();
    }
    let noun = if maker.are_unvalidated { "unvalidated case" } else { "case" };
    print(&format!("wrote {} to {}{seed}\n", counted(maker.written.len(), noun), text::escape_line(shown(folder))))
}
