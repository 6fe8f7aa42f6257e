//! `judge solve`

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::args::{ProblemArgs, RunArgs};
use super::output::require_replaceable;
use super::session::Session;
use crate::base::blob::{Blob, Spool};
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::base::text;
use crate::base::units::Size;
use crate::problem::{Problem, Solved, tidy, without_stray_space};
use crate::report::{print, print_with, solved_page, wrapped};
use crate::run::Slot;

const LARGEST_PIPED: Size = Size::mib(1024);

#[derive(clap::Args)]
pub struct Args {
    /// The file to read [default: standard input]
    input: Option<PathBuf>,
    /// Also say why, and draw it
    #[arg(long)]
    explain: bool,
    /// Write a page with a picture of the answer as well
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// A file, or else standard input, with what to call it. Called before signals are deferred, so that Ctrl-C ends the wait.
pub fn read_input(path: Option<&Path>, what: &str) -> Result<(Blob, PathBuf)> {
    let (stream, name): (Box<dyn Read>, &Path) = match path.filter(|path| *path != Path::new("-")) {
        Some(path) => (Box::new(std::fs::File::open(path).at("read", path)?), path),
        None => {
            if io::stdin().is_terminal() {
                Notice::Paste { what: what.into() }.say();
            }
            (Box::new(io::stdin()), Path::new("standard input"))
        }
    };
    let mut spool = Spool::default();
    if io::copy(&mut stream.take(LARGEST_PIPED.0 + 1), &mut spool).at("read", name)? > LARGEST_PIPED.0 {
        bail!("{} is larger than {LARGEST_PIPED}, the most that this command takes", shown(name));
    }
    Ok((spool.finish().at("read", name)?, name.into()))
}

/// A typed or pasted input as the clean one that it stands for. Stray spaces and blank lines are taken out only if the
/// validator refuses it with them and passes it without.
pub fn as_meant(slot: &mut Slot, problem: &Problem, input: Blob, name: &Path) -> Result<Blob> {
    if problem.raw {
        return Ok(input);
    }
    let input = tidy(input, name, true)?;
    if problem.validate_new(slot, &input)?.is_none() {
        return Ok(input);
    }
    let trimmed = without_stray_space(&input).at("read", name)?;
    Ok(if problem.validate_new(slot, &trimmed)?.is_none() { trimmed } else { input })
}

fn solve(slot: &mut Slot, problem: &Problem, input: Blob, name: &Path, args: &Args) -> Result<Solved> {
    let Some(oracle) = &problem.roles.oracle else {
        bail!("{} has no oracle; name a problem that has one with -p, or pass --reference", problem.name);
    };
    let input = as_meant(slot, problem, input, name)?;
    if let Some(fault) = problem.validate_new(slot, &input)? {
        let solved = oracle.solve_as_typed(&input).and_then(|solved| solved.ok_or_else(|| error!("{fault}")));
        return solved
            .map_err(|fault| fault.within(format!("{} is not a valid input of {}", shown(name), problem.name)));
    }
    let answer = problem.answer(slot, &problem.unanswered(&shown(name), &input))?.unwrap_or_default();
    let illustrator = problem.roles.illustrator.as_ref().filter(|_| args.html.is_some());
    Ok(Solved {
        explanation: if args.explain || args.html.is_some() { oracle.explain(&input)? } else { None },
        picture: illustrator.and_then(|illustrator| illustrator.draw_answer(&input, &answer)),
        answer,
    })
}

pub fn run(args: &Args) -> Result<()> {
    args.html.as_deref().map(require_replaceable).transpose()?;
    let (input, name) = read_input(args.input.as_deref(), "input")?;
    let session = Session::open(&args.run)?;
    let problem = session.load(&args.problem)?;
    let solved = session.pool.with_slot(|slot| solve(slot, &problem, input, &name, args))?;
    if io::stdout().is_terminal() {
        print(&text::escape(&*solved.answer.bytes()?))?;
    } else {
        print_with(|out| solved.answer.write_to(out))?;
    }
    match &solved.explanation {
        _ if !args.explain => {}
        Some(explanation) => print(&format!("\n{}", wrapped(0, explanation)))?,
        None => Notice::NoExplanation.say(),
    }
    if let Some(path) = &args.html {
        files::replace(path, &solved_page(&problem.name, &solved)?.into())?;
        if solved.picture.is_none() {
            Notice::NoPicture { page: shown(path) }.say();
        }
    }
    Ok(())
}
