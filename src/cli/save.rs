//! `--out DIR`: a folder of new cases that `judge test` will judge as this command did.

use std::path::Path;

use super::args::{ProblemArgs, SolutionArgs};
use crate::base::error::{Context, Error, Result};
use crate::base::files::{self, shown};
use crate::base::{notice, text};
use crate::bundled;
use crate::judging::SolutionResult;
use crate::load::{self, Placement, SETTINGS, Store};
use crate::problem::{Problem, Trial};
use crate::run::Pool;

/// This command as it was typed, with the seed that it chose.
pub fn command_line(fresh_seed: Option<u64>) -> String {
    let typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    text::shell_line(
        ["judge".into()]
            .into_iter()
            .chain(typed)
            .chain(fresh_seed.into_iter().flat_map(|seed| ["--seed".into(), seed.to_string()])),
    )
}

/// Opens `folder` for new cases. Fails now, before any work, if the case `first_name` would not be found there.
pub fn open_store(
    folder: &Path,
    first_name: &str,
    problem: &Problem,
    args: &ProblemArgs,
    command: String,
) -> Result<Store> {
    let placement = Placement::new(folder, problem, args.problem.is_some());
    placement.require_findable(first_name)?;
    Store::open(placement, command, problem)
}

/// Gives a folder of new cases the problem's limits and checker, unless it has settings or is part of the problem.
pub fn describe_folder(store: &Store, problem: &Problem, args: &ProblemArgs) -> Result<()> {
    let folder = store.folder();
    if !folder.is_dir() || load::is_problem(folder) || store.placement.is_in_problem {
        return Ok(());
    }
    let real = folder.canonicalize().at("read", folder)?;
    let located = |path: &Path| {
        let way = pathdiff::diff_paths(path.canonicalize().ok()?, &real)?;
        Some(if way.as_os_str().is_empty() { ".".into() } else { way.to_string_lossy().into_owned() })
    };
    // The first word is the program, and any other may be a file that it reads or an ordinary word.
    let relocated = |line: String| {
        let words = if Path::new(&line).exists() { vec![line] } else { shlex::split(&line).unwrap_or_default() };
        text::shell_line(words.into_iter().enumerate().map(|(place, word)| {
            let is_path = place == 0 || word.contains('/') || Path::new(&word).is_file();
            located(word.as_ref()).filter(|_| is_path).unwrap_or(word)
        }))
    };
    let mut options = args.options.for_judging();
    options.checker = options.checker.map(relocated);
    options.interactor = options.interactor.map(relocated);
    let mut keys = options.table();
    let named = args.problem.as_deref();
    if let Some(bundled) = named.filter(|name| !name.exists()).and_then(Path::to_str).and_then(bundled::find) {
        keys.insert("bundled".into(), bundled.name.into());
    } else if load::is_problem(&problem.root) {
        keys.extend(located(named.unwrap_or(&problem.root)).map(|path| ("like".into(), path.into())));
    }
    if !keys.is_empty() && files::create(&folder.join(SETTINGS), &keys.to_string().into())? {
        notice::note(format!(
            "wrote {}, so that its cases are judged as they were here",
            shown(&folder.join(SETTINGS))
        ));
    }
    Ok(())
}

/// The trial with its answer, if the reference can give one. It is often a brute force, which cannot.
pub fn answered(pool: &Pool, problem: &Problem, trial: &Trial) -> Result<Trial> {
    let answer = match pool.with_slot(|slot| problem.answer(slot, trial)) {
        Ok(answer) => answer,
        Err(Error::Role(cause) | Error::SlowRole(cause) | Error::SetAside(cause)) => {
            notice::warn(format!("an input is saved without its answer: {}", cause.lines().next().unwrap_or("")));
            None
        }
        Err(other) => return Err(other),
    };
    Ok(Trial { answer, ..trial.clone() })
}

/// Saves a search's failures, and puts the command that reproduces the first in the result.
pub fn counterexamples(
    store: &mut Store,
    problem: &Problem,
    args: &ProblemArgs,
    solutions: &SolutionArgs,
    result: &mut SolutionResult,
) -> Result<()> {
    let shrinking = result.search.as_ref().and_then(|search| search.shrinking.as_ref());
    let sanitizer = result.search.as_ref().and_then(|search| search.sanitizer.as_ref());
    // The generator's own input is kept beside a shrunk one that no validator has passed.
    let kept = if shrinking.is_some_and(|shrinking| shrinking.validated) { 1 } else { usize::MAX };
    let trials = result
        .cases
        .iter()
        .filter(|case| case.verdict != Some(crate::problem::Verdict::Je))
        .filter_map(|case| case.trial())
        .take(kept)
        .chain(sanitizer.and_then(|report| report.trial.as_ref()));
    let prefix = |number: usize| if number > 0 && shrinking.is_some() { "original-" } else { "failure-" };
    let names = trials
        .enumerate()
        .map(|(number, trial)| store.add(prefix(number), trial, &trial.name))
        .collect::<Result<Vec<_>>>()?;
    let (Some(first), Some(search)) = (names.first(), &mut result.search) else { return Ok(()) };
    describe_folder(store, problem, args)?;
    let mut solution = solutions.words_for(&result.solution);
    solution.extend(search.sanitizer.is_some().then(|| "--sanitize".into()));
    search.reproduce = Some(test_command(store, args, solution, first));
    search.saved = names.iter().map(|name| shown(&store.folder().join(format!("{name}.in")))).collect();
    Ok(())
}

/// The command that judges a solution, named by these words, on one case of the store.
pub fn test_command(store: &Store, args: &ProblemArgs, solution: Vec<String>, case: &str) -> String {
    let mut words: Vec<String> = vec!["judge".into(), "test".into()];
    words.extend(solution);
    // A word that starts with `-` would be taken for an option.
    let (home, case) = (files::typed(store.placement.home()), store.placement.full_name(case));
    words.extend(["-p".into(), if home.starts_with('-') { format!("./{home}") } else { home }]);
    if case.starts_with('-') {
        words.push(format!("--case={case}"));
    } else {
        words.extend(["--case".into(), case]);
    }
    words.extend(args.options.for_judging().words());
    text::shell_line(words)
}
