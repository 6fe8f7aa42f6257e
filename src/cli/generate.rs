//! `judge gen`

use std::path::PathBuf;

use super::args::{ProblemArgs, RunArgs};
use super::save;
use super::session::Session;
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::base::random::fresh_seed;
use crate::base::text;
use crate::base::units::counted;
use crate::load;
use crate::report::print;
use crate::search::{Draws, Maker, fill_answers};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write in
    #[arg(long, value_name = "DIR", required_unless_present = "answers")]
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
    /// A further word for the generator: answer=0..6|Impossible for poj1753; level=1..3, shape=walk|ring|path|grid|star|chain|rings or broken=no|odd|apart|arrow for one-stroke
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    with: Vec<String>,
    /// Write the whole enumeration
    #[arg(long, conflicts_with_all = ["count", "seed", "with"])]
    all: bool,
    /// Write the missing answers of the cases in --out, or else in the problem
    #[arg(long, conflicts_with_all = ["count", "seed", "size", "with", "all"])]
    answers: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let session = Session::open(&args.run)?;
    let mut problem = session.load(&args.problem)?;
    if let Some(folder) = args.out.as_ref().filter(|_| args.answers) {
        (problem.cases, problem.root) = (load::find_cases(folder)?, folder.clone());
    }
    let Some(folder) = args.out.as_ref().filter(|_| !args.answers) else {
        if problem.root.starts_with(session.builder.cache().root()) {
            bail!("{} is not a folder of yours; name the folder of inputs with --out", problem.name);
        } else if problem.cases.is_empty() {
            return Err(load::no_cases(&problem));
        }
        return print(&format!("wrote {}\n", counted(fill_answers(&session.pool, &problem)?.len(), "answer")));
    };
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let command = save::command_line((args.seed.is_none() && !args.all).then_some(seed));
    let mut maker =
        Maker::new(&session.pool, &problem, save::open_store(folder, "gen", &problem, &args.problem, command)?)?;
    let made = if args.all {
        maker.enumerate(args.size)
    } else {
        let draws = Draws::new(&problem, seed, args.size, &args.with)?;
        maker.generate(&draws.at_full_size(), args.count)
    };
    if !maker.written.is_empty() {
        save::describe_folder(&maker.store, &problem, &args.problem)?;
    }
    made?;
    let seed = if args.all { String::new() } else { format!(" (seed {seed})") };
    print(&format!("wrote {} to {}{seed}\n", counted(maker.written.len(), "case"), text::escape_line(shown(folder))))
}
