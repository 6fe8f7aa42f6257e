//! `judge new`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::paste::Pasted;
use crate::base::blob::Blob;
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::base::text;
use crate::base::units::{Size, counted, parse_duration, parse_size, show_time};
use crate::build::Config;
use crate::load::{RoleStarter, start_folder, start_from_example};
use crate::report::{print, wrapped};
use crate::statement::{Statement, Terms};

const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_MEMORY: Size = Size::mib(256);

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make
    #[arg(required_unless_present_any = ["checker", "interactor"])]
    name: Option<PathBuf>,
    /// Make it from the statement in the clipboard, with its limits and samples
    #[arg(long, conflicts_with = "setter")]
    paste: bool,
    /// Write a checker to fill in, for a problem with several right answers; with no name, into this folder
    #[arg(long, conflicts_with = "setter")]
    checker: bool,
    /// Likewise, an interactor
    #[arg(long, conflicts_with_all = ["setter", "checker"])]
    interactor: bool,
    /// CPU time per case [default: the statement's, else 2 s]
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Peak resident memory [default: the statement's, else 256 MiB]
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<Size>,
    /// Start from a small problem that is complete: a statement, a spec, a generator, cases and solutions
    #[arg(long)]
    setter: bool,
    /// As --setter, with three subtasks and a checker
    #[arg(long, conflicts_with_all = ["paste", "checker", "interactor"])]
    subtasks: bool,
}

impl Args {
    fn limits(&self, terms: &Terms) -> (Duration, Size) {
        (
            self.time_limit.or(terms.time_limit).unwrap_or(USUAL_TIME),
            self.memory_limit.or(terms.memory_limit).unwrap_or(USUAL_MEMORY),
        )
    }

    /// The lines of `problem.toml`.
    fn settings(&self, terms: &Terms) -> String {
        let (time, memory) = self.limits(terms);
        let site = terms.site.map_or_else(String::new, |site| format!("site = \"{site}\"\n"));
        format!(
            "time_limit = \"{}s\"\nmemory_limit = \"{}M\"\n{site}",
            time.as_secs_f64(),
            memory.in_kib() as f64 / 1024.0
        )
    }
}

fn sample_files(statement: &Statement) -> Vec<(PathBuf, Blob)> {
    let mut files = Vec::new();
    for (sample, number) in statement.samples.iter().zip(1..) {
        files.push((format!("sample/{number}.in").into(), sample.input.clone().into()));
        files.extend(sample.answer.clone().map(|answer| (format!("sample/{number}.ans").into(), answer.into())));
    }
    files
}

/// What was taken from a statement, in a few lines.
fn reading(statement: &Statement, (time, memory): (Duration, Size)) -> String {
    let terms = &statement.terms;
    let mut facts = vec![show_time(time), memory.to_string()];
    facts.push(if terms.is_interactive { "interactive".into() } else { counted(statement.samples.len(), "sample") });
    facts.extend(terms.tolerance.map(|tolerance| format!("tolerance {:e}", tolerance.error)));
    facts.extend(terms.ignores_case.then(|| "any letter case".into()));
    facts.extend(terms.several_answers.map(|_| "several right answers".into()));
    let mut lines = vec![facts.join(", ")];
    let examples = Vec::from_iter(statement.samples.iter().map(|sample| sample.input.as_bytes()));
    if terms.is_interactive {
        lines.push("to test it, write an interactor: judge new --interactor".into());
    } else if let Some(spec) = statement.read(&examples).spec {
        lines.extend(spec.understood_in_brief());
        lines.extend(spec.unread().iter().map(|sentence| format!("not read: {sentence}")));
    } else {
        lines.push("the inputs were read only in part; `judge infer` shows the guess".into());
    }
    lines.iter().map(|line| wrapped(4, line)).collect()
}

fn start(args: &Args, folder: &Path) -> Result<String> {
    let (name, template) = (shown(folder), Config::load()?.template);
    if args.setter || args.subtasks {
        start_from_example(folder, &args.settings(&Terms::default()), args.subtasks)?;
        let check = text::shell_line(["judge", "verify", &name]);
        return Ok(format!("made {name}/, a complete problem to change into yours; check it with: {check}\n"));
    }
    if !args.paste {
        start_folder(folder, args.settings(&Terms::default()), Vec::new(), template.as_deref())?;
        return Ok(format!(
            "made {name}/; add a case with: {} --answer -\n",
            text::shell_line(["judge", "add", "-p", &name])
        ));
    }
    let pasted = Pasted::from_clipboard()?;
    let (statement, mut files) = (&pasted.statement, sample_files(&pasted.statement));
    files.push((pasted.file_name(), pasted.text.clone().into()));
    start_folder(folder, args.settings(&statement.terms), files, template.as_deref())?;
    let title = statement.title.as_ref().map_or_else(String::new, |title| format!(" for {title}"));
    Ok(format!("made {name}/{title}\n{}", reading(statement, args.limits(&statement.terms))))
}

pub fn run(args: &Args) -> Result<()> {
    let folder = args.name.as_deref().unwrap_or(Path::new("."));
    let role = args.checker.then_some(RoleStarter::CHECKER).or(args.interactor.then_some(RoleStarter::INTERACTOR));
    if args.name.is_none() && args.paste {
        bail!("--paste makes a new folder; name it, as in `judge new a --paste`");
    }
    if role.is_none() || args.paste || !folder.is_dir() {
        print(&text::escape(start(args, folder)?))?;
    }
    let Some(role) = role else { return Ok(()) };
    let path = role.write_into(folder)?;
    print(&text::escape(format!("wrote {}, and named it in problem.toml; fill in its first function\n", shown(&path))))
}
