//! `judge bundle`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::args::{ProblemArgs, RunArgs};
use super::only_source::only_source;
use super::session::Session;
use crate::base::error::{Context, Result, bail};
use crate::base::text;
use crate::build::{Flavour, Setting, Source};
use crate::export::Program;
use crate::judging::{Status, build_all};
use crate::load;
use crate::report::{lone_compile_error, print, print_with};

#[derive(clap::Args)]
pub struct Args {
    /// A source file [default: the only source in this folder]
    solution: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let path = args.solution.clone().map_or_else(|| only_source(&args.problem.options), Ok)?;
    std::fs::metadata(&path).at("read", &path)?;
    let session = Session::open(&args.run)?;
    let problem = load::load_unjudged(args.problem.place(Some(&path)), &args.problem.options, &path, &session.builder)?;
    let source = Source::new(&path, &problem.setting);
    let Program { main, mut files, .. } = Program::gather(&source, problem.builder.languages())?;
    let text = files.remove(&main).unwrap_or_default();
    if !files.is_empty() {
        let others = text::some_of(&Vec::from_iter(files.keys()), 4);
        bail!(
            "{} uses {others}, and only headers of C and C++ can be put in place; copy that code into it",
            source.name
        );
    }

    // It is built where none of the user's headers can be found, as the judge will build it.
    let draft = problem.builder.cache().draft()?;
    let copy = draft.path().join(&main);
    std::fs::write(&copy, &text).at("write", &copy)?;
    let mut setting = Setting { header_folders: Vec::new(), ..Setting::clone(&problem.setting) };
    setting.dialect.defines.clear();
    let alone = Source { name: format!("{} as one file", source.name), ..Source::new(&copy, &Arc::new(setting)) };
    if let Err(refusal) = build_all(&session.pool, &problem, &[alone], Flavour::Release)?.remove(0)?.built {
        lone_compile_error(&refusal.0);
        return Ok(Status::Failed);
    }
    match std::io::stdout().is_terminal() {
        true => print(&text::escape(&text))?,
        false => print_with(|out| out.write_all(&text))?,
    }
    Ok(Status::AsExpected)
}
