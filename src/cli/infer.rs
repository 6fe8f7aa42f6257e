//! `judge infer`

use std::path::PathBuf;

use super::args::{ProblemArgs, RunArgs};
use super::session::Session;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::base::text;
use crate::build::Source;
use crate::load;
use crate::report::print;
use crate::search::Guess;

#[derive(clap::Args)]
pub struct Args {
    /// A solution, whose reads and array sizes sharpen the guess, as those of --reference do
    solution: Option<PathBuf>,
    #[command(flatten)]
    paste: super::paste::PasteArgs,
    /// Write the spec to this new file, such as input.spec
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.solution.iter().try_for_each(|path| std::fs::metadata(path).at("read", path).map(drop))?;
    args.paste.save(args.problem.problem.as_deref(), args.solution.as_deref())?;
    let session = Session::open(&args.run)?;
    let place = args.problem.place(args.solution.as_deref());
    let problem = load::load_despite_spec(place, &args.problem.options, args.solution.as_slice(), &session.builder)?;
    load::require_cases(&problem)?;
    let solution = args.solution.as_ref().map(|path| Source::new(path, &problem.setting));
    let Guess { rings, cases } = Guess::of(&session.pool, &problem, solution.as_slice())?;
    let spec = rings.guess;
    match &args.out {
        None => print(&text::escape(spec.to_string()))?,
        Some(path) if files::create(path, &spec.to_string().into())? => {
            print(&format!("wrote {}\n", text::escape_line(shown(path))))?
        }
        Some(path) => bail!("{} exists, so nothing was written; name another file, or move that one", shown(path)),
    }
    cases.into_iter().for_each(|cases| Notice::CheckTheGuess { cases }.say());
    if problem.statement.is_none() {
        Notice::NoStatement.say();
    }
    if spec.has_operations() && problem.statement.is_none() {
        Notice::OperationsNotGuessed.say();
    }
    Ok(())
}
