//! `judge infer`

use std::path::PathBuf;

use super::args::{ProblemArgs, RunArgs};
use super::session::Session;
use crate::base::error::{Result, bail};
use crate::base::files::{self, shown};
use crate::base::units::{Size, counted};
use crate::base::{notice, text};
use crate::load;
use crate::problem::Problem;
use crate::report::print;
use crate::run::Pool;
use crate::spec::Spec;

/// The most bytes of inputs that a guess is made from.
const MOST_READ: Size = Size::mib(64);

#[derive(clap::Args)]
pub struct Args {
    /// Write the spec to this new file, such as input.spec
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// The problem's inputs, in order, leaving out each that would take them past the limit.
fn examples(pool: &Pool, problem: &Problem) -> Result<Vec<Vec<u8>>> {
    let (mut examples, mut room) = (Vec::new(), MOST_READ.0);
    for case in &problem.cases {
        let input = pool.with_slot(|slot| problem.input_of(slot, case))?;
        if input.len() <= room {
            room -= input.len();
            examples.push(input.slice(0, input.len())?);
        }
    }
    if examples.len() < problem.cases.len() {
        let left_out = counted(problem.cases.len() - examples.len(), "case");
        notice::warn(format!("left out {left_out}: a guess is made from at most {MOST_READ} of inputs"));
    }
    Ok(examples)
}

pub fn run(args: &Args) -> Result<()> {
    let session = Session::open(&args.run)?;
    let problem = session.load(&args.problem)?;
    load::require_cases(&problem)?;
    let examples = examples(&session.pool, &problem)?;
    let Some(spec) = Spec::infer(&Vec::from_iter(examples.iter().map(Vec::as_slice))) else {
        bail!("no one layout fits the inputs of {}; write input.spec by hand, as docs/spec.md shows", problem.name);
    };
    let advice = format!(
        "guessed from {}: check each marked line against the statement, then remove its mark",
        counted(examples.len(), "case")
    );
    match &args.out {
        None => print(&text::escape(spec.to_string()))?,
        Some(path) if files::create(path, &spec.to_string().into())? => {
            print(&format!("wrote {}\n", text::escape_line(shown(path))))?
        }
        Some(path) => bail!("{} exists, so nothing was written; name another file, or move that one", shown(path)),
    }
    notice::note(advice);
    if spec.has_operations() {
        notice::note(
            "no guess sees a rule between operations, such as that only what was added may be removed; state any",
        );
    }
    Ok(())
}
