//! `judge run`

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::args::{ProblemArgs, RunArgs, chosen_cases, start_debugging, stream_links};
use super::only_source::only_source;
use super::session::Session;
use super::solve::read_input;
use crate::base::blob::Blob;
use crate::base::error::{Context, Result, bail, error};
use crate::base::notice::Notice;
use crate::base::text;
use crate::base::units::counted;
use crate::build::{Built, Flavour, Source};
use crate::judging::{Status, build_all, failure_of_run};
use crate::load;
use crate::problem::{Handout, NamedFiles, Problem, Trial, tidy};
use crate::report::{lone_compile_error, lone_run};
use crate::run::{self, Feed, Sandbox, Slot};

#[derive(clap::Args)]
pub struct Args {
    /// A source file or an executable [default: the only source in this folder]
    solution: Option<PathBuf>,
    /// The file to feed it [default: standard input]
    input: Option<PathBuf>,
    /// Feed it the input of this case
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    case: Option<String>,
    /// Feed it the input that the last search found
    #[arg(long, conflicts_with_all = ["input", "case"])]
    last: bool,
    /// Build with LOCAL, symbols and run-time checks, and without ONLINE_JUDGE
    #[arg(long)]
    debug: bool,
    /// Open gdb on the debug build, with the input in place; nothing is confined or limited
    #[arg(long)]
    gdb: bool,
    /// Do not confine it
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

/// The case that `--case` names, or else `input` as a case.
fn trial(slot: &mut Slot, problem: &Problem, args: &Args, input: Option<(Blob, PathBuf)>) -> Result<Option<Trial>> {
    if let Some(pattern) = &args.case {
        return match chosen_cases(problem, std::slice::from_ref(pattern))?[..] {
            [case] => Ok(Some(Trial {
                input: problem.input_of(slot, case)?,
                settings: case.settings.clone(),
                ..Trial::default()
            })),
            ref cases => bail!(
                "--case {pattern} matches {} ({}); name one",
                counted(cases.len(), "case"),
                text::some_of(&Vec::from_iter(cases.iter().map(|case| &case.name)), 5)
            ),
        };
    }
    let input = if args.last { Some((super::last::finding(problem)?.0, "the last finding".into())) } else { input };
    let Some((input, name)) = input else { return Ok(None) };
    let input = if problem.raw { input } else { tidy(input, &name, true)? };
    Ok(Some(Trial { input, settings: problem.usual_settings.clone(), ..Trial::default() }))
}

fn open_debugger(problem: &Problem, built: &Built, trial: Option<&Trial>, has_used_stdin: bool) -> Result<Status> {
    if !built.language.as_ref().map_or(built.program.words.len() == 1, |language| language.is_native()) {
        bail!("gdb needs machine code, which {} is not built to; use --debug", built.program.name);
    }
    let no_terminal = |_| error!("standard input is the program's, and gdb has no terminal; give the input as a file");
    let commands = has_used_stdin.then(|| File::open("/dev/tty").map_err(no_terminal)).transpose()?;
    let (typed, streams) = (Trial::default(), NamedFiles::default());
    let handout = Handout::new(&streams, trial.unwrap_or(&typed), built, false)?;
    Notice::UnderDebugger.say();
    run::debug(&handout.job(&built.program, problem.limits.bounds(1.0)), trial.is_some(), commands)?;
    Ok(Status::AsExpected)
}

fn run_once(session: &Session, problem: &Problem, built: &Built, trial: Option<Trial>) -> Result<Status> {
    let feed = trial.as_ref().map_or_else(Feed::standard_input, |trial| Ok(Feed::Whole(trial.input.clone())))?;
    if trial.is_none() && io::stdin().is_terminal() {
        Notice::Running.say();
    }
    let (trial, streams) = (trial.unwrap_or_default(), NamedFiles::default());
    let handout = Handout::new(&streams, &trial, built, false)?;
    let job = handout.job(&built.program, problem.limits.bounds(1.2));
    let attached = session.pool.sandbox().run_attached(&job, feed)?;
    let failure = failure_of_run(&attached.run, attached.written, &problem.limits, false);
    lone_run(&attached, failure.as_ref(), problem.setting.dialect.is_debug);
    Ok(if failure.is_some() { Status::Failed } else { Status::AsExpected })
}

pub fn run(args: &Args) -> Result<Status> {
    let is_data = |path: &Path| path.extension().is_some_and(|end| end == "in" || end == "txt");
    let is_input_alone = args.input.is_none() && args.case.is_none() && args.problem.options.language.is_none();
    let (solution, file) = match args.solution.as_deref() {
        Some(path) if is_input_alone && is_data(path) => (None, Some(path)),
        solution => (solution, args.input.as_deref().filter(|path| *path != Path::new("-"))),
    };
    let solution = solution.map_or_else(|| only_source(&args.problem.options), |path| Ok(path.into()))?;
    std::fs::metadata(&solution).at("read", &solution)?;
    // The debugger may start the program many times, so a piped input is read first.
    let uses_stdin = args.gdb && file.is_none() && !args.last && args.case.is_none() && !io::stdin().is_terminal();
    let input = (file.is_some() || uses_stdin).then(|| read_input(file, "input")).transpose()?;

    let session = Session::open(&RunArgs { jobs: Some(1), no_sandbox: args.no_sandbox })?;
    let place = args.problem.place(Some(&solution));
    let mut problem = load::load_unjudged(place, &args.problem.options, &solution, &session.builder)?;
    if args.debug || args.gdb {
        start_debugging(&mut problem);
    }
    let trial = session.pool.with_slot(|slot| trial(slot, &problem, args, input))?;
    let source = Source::new(&solution, &problem.setting);
    let mut built = match build_all(&session.pool, &problem, &[source], Flavour::Release)?.remove(0)?.built {
        Ok(built) => built,
        Err(refusal) => {
            lone_compile_error(&refusal.0);
            return Ok(Status::Failed);
        }
    };
    built.program.links.splice(..0, stream_links(&problem.named_files));
    built.program.access.write.extend(Sandbox::terminals());
    built.remarks().for_each(|remark| Notice::BuildRemark(remark.into()).say());
    built.warnings().iter().take(3).for_each(|warning| Notice::CompilerWarning { text: warning.clone() }.say());
    if args.gdb {
        return open_debugger(&problem, &built, trial.as_ref(), uses_stdin);
    }
    run_once(&session, &problem, &built, trial)
}
