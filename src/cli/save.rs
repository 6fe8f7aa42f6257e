//! `--out DIR`: a folder of new cases that `judge test` will judge as this command did.

use std::path::{Path, PathBuf};

use super::args::{ProblemArgs, SolutionArgs};
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::base::text;
use crate::bundled;
use crate::judging::Legality;
use crate::load::{self, Placement, SETTINGS, Store};
use crate::problem::{Origin, Problem, Trial, Verdict};
use crate::run::Pool;
use crate::search::Searched;

/// This command as it was typed, with the seed that it chose.
pub fn command_line(fresh_seed: Option<u64>) -> String {
    command_with(fresh_seed, &[], &[])
}

/// Likewise, without these options and their values, and with further words.
pub fn command_with(fresh_seed: Option<u64>, dropped: &[&str], added: &[&str]) -> String {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = vec!["judge".to_owned()];
    while let Some(word) = typed.next() {
        if dropped.contains(&word.as_str()) {
            typed.next();
        } else if word.split_once('=').is_none_or(|(option, _)| !dropped.contains(&option)) {
            words.push(word);
        }
    }
    words.extend(fresh_seed.into_iter().flat_map(|seed| ["--seed".into(), seed.to_string()]));
    text::shell_line(words.iter().map(String::as_str).chain(added.iter().copied()))
}

/// The name for an input that may be illegal, which no command takes for a case.
pub fn unsure_name(input: &Blob) -> Result<String> {
    Ok(format!("{}.unsure", &input.hash()?.to_hex()[..8]))
}

pub fn unsure_input(folder: &Path, input: &Blob) -> Result<PathBuf> {
    let path = folder.join(unsure_name(input)?);
    files::create(&path, input).map(|_| path)
}

/// Opens `folder` for new cases. Fails now, before any work, if the case `first_name` would not count there.
pub fn open_store(
    folder: &Path,
    first_name: &str,
    problem: &Problem,
    args: &ProblemArgs,
    command: String,
) -> Result<Store> {
    let placement = Placement::new(folder, problem, args.problem.is_some());
    placement.require_findable(first_name)?;
    placement.require_in_subtask(first_name)?;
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
    options.statement = options.statement.and_then(|name| located(name.as_ref()));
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
        Notice::SettingsWritten { path: shown(&folder.join(SETTINGS)) }.say();
    }
    Ok(())
}

/// The trial with its answer, if the reference can give one. It is often a brute force, which cannot.
pub fn answered(pool: &Pool, problem: &Problem, trial: &Trial) -> Result<Trial> {
    let answer = match pool.with_slot(|slot| problem.answer(slot, trial)) {
        Err(Error::Role(cause)) => {
            Notice::SavedWithoutAnswer { cause }.say();
            None
        }
        answer => answer?,
    };
    Ok(Trial { answer, ..trial.clone() })
}

/// Saves a search's sure failures, and puts the command that reproduces the first in the result.
pub fn counterexamples(
    store: &mut Store,
    problem: &Problem,
    args: &ProblemArgs,
    solutions: &SolutionArgs,
    searched: &mut Searched,
) -> Result<()> {
    let Searched { finding: Some(finding), result, .. } = searched else { return Ok(()) };
    let Some(sure) = finding.sure() else { return Ok(()) };
    let trials: Vec<&Trial> = match &finding.shrunk {
        // The generator's own input is kept beside a shrunk one that no validator has passed.
        Some(shrunk) if shrunk.is_sure() && !matches!(shrunk.source, Legality::Validated | Legality::Stated) => {
            vec![&shrunk.outcome.trial, &finding.found.outcome.trial]
        }
        Some(_) => vec![&sure.outcome.trial],
        None if sure.outcome.trial.origin != Origin::New => vec![&sure.outcome.trial],
        None => result
            .cases
            .iter()
            .filter(|case| case.verdict != Some(Verdict::Je))
            .filter_map(|case| case.trial())
            .collect(),
    };
    let prefix = |number: usize| if number > 0 && finding.shrunk.is_some() { "original-" } else { "failure-" };
    let is_there = |trial: &Trial| trial.origin != Origin::New && store.placement.is_in_problem;
    let new = Vec::from_iter(trials.into_iter().filter(|trial| !is_there(trial)));
    let names = new
        .into_iter()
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
