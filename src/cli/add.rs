//! `judge add`

use std::io::IsTerminal;
use std::path::PathBuf;

use super::args::{ProblemArgs, RunArgs};
use super::save;
use super::session::Session;
use super::solve::{as_meant, read_input};
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::base::notice::Notice;
use crate::base::text;
use crate::problem::tidy;
use crate::report::print;
use crate::search::Maker;

#[derive(clap::Args)]
pub struct Args {
    /// The file that holds the input [default: standard input]
    input: Option<PathBuf>,
    /// Add the input that the last search found
    #[arg(long, conflicts_with = "input")]
    last: bool,
    /// The file that holds the answer, or - to paste it [default: the oracle's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The answer itself
    #[arg(long, value_name = "TEXT", conflicts_with = "answer", allow_hyphen_values = true)]
    answer_text: Option<String>,
    /// The case's name [default: added-N]
    #[arg(long)]
    name: Option<String>,
    /// The folder to write in [default: the problem's]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(name) =
        args.name.as_ref().filter(|name| name.split('/').any(|part| part.is_empty() || part.starts_with('.')))
    {
        bail!("`{name}` cannot be a case's name; give one such as edge or level1/edge");
    }
    let is_stdin = |path: Option<&PathBuf>| path.is_none_or(|path| path.as_os_str() == "-");
    if args.answer.is_some()
        && !args.last
        && is_stdin(args.answer.as_ref())
        && is_stdin(args.input.as_ref())
        && !std::io::stdin().is_terminal()
    {
        bail!("a pipe can carry the input or the answer, not both; give one as a file, or use --answer-text");
    }
    let input = (!args.last).then(|| read_input(args.input.as_deref(), "input")).transpose()?;
    let answer = args.answer.as_deref().map(|path| read_input(Some(path), "answer")).transpose()?;
    let answer = answer.or(args
        .answer_text
        .as_ref()
        .map(|text| (format!("{}\n", text.trim_end_matches('\n')).into(), "the answer".into())));
    if input.as_ref().is_some_and(|input| input.0.is_empty()) && args.input.is_none() {
        bail!("standard input is empty; paste or pipe the input, or name its file");
    }
    let session = Session::open(&args.run)?;
    let problem = session.load(&args.problem)?;
    let (input, answer) = match input {
        Some(input) => (input, answer),
        None => {
            let (input, known) = super::last::finding(&problem)?;
            ((input, "the last finding".into()), answer.or(known.map(|known| (known, "its answer".into()))))
        }
    };
    let folder = args.out.clone().unwrap_or_else(|| problem.folder_for_new_cases());
    if problem.is_in_cache(&folder) {
        bail!("{} is not a folder of yours; name one with --out", problem.name);
    }
    let name = args.name.as_deref();
    let store = save::open_store(&folder, name.unwrap_or("added"), &problem, &args.problem, save::command_line(None))?;
    let mut maker = Maker::new(&session.pool, &problem, store)?;
    let input = session.pool.with_slot(|slot| as_meant(slot, &problem, input.0, &input.1))?;
    let clean = |(data, name): (_, PathBuf)| if problem.raw { Ok(data) } else { tidy(data, &name, true) };
    let trial = maker.add(name, &input, answer.map(clean).transpose()?)?;
    save::describe_folder(&maker.store, &problem, &args.problem)?;
    if trial.answer.is_none() {
        Notice::AddedWithoutAnswer.say();
    }
    print(&format!("wrote {}\n", text::escape_line(shown(&folder.join(format!("{}.in", trial.name))))))
}
