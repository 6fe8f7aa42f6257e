//! The cases of a source, when the user names no problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::description::Description;
use super::loose::Approach;
use super::subfolders::{Plain, is_saved};
use super::{formats, is_problem, layout, loose};
use crate::base::error::{Result, bail, error};
use crate::base::files::{self, folder_of, name_of, shown, stem_of};
use crate::base::units::Size;
use crate::build::{Builder, Languages};
use crate::problem::{Case, Data, Rule};

/// The folders that a source in `solutions/` or `submissions/` may be a solution of, likeliest first.
fn owners(folder: &Path) -> Vec<PathBuf> {
    let mut owners = Vec::new();
    for (depth, above) in folder.ancestors().take(3).enumerate() {
        if ["solutions", "submissions"].contains(&name_of(above).as_str()) {
            let problem = folder.ancestors().nth(depth.saturating_sub(1)).map(name_of).unwrap_or_default();
            owners.extend([folder_of(above).join("cases").join(problem), folder_of(above).to_owned()]);
        }
    }
    owners
}

/// The problem folder that a source lies in, belongs to by the `solutions/<problem>/` layout, or is named after.
pub fn problem_of(source: &Path, languages: &Languages) -> Option<PathBuf> {
    let folder = folder_of(source).canonicalize().ok()?;
    let mut candidates = vec![folder.clone(), folder.join(stem_of(source))];
    let is_case_file =
        |entry: &PathBuf| entry.is_file() && layout::read(&name_of(entry)).is_some() && !files::is_binary(entry);
    if !files::entries(&folder).ok()?.iter().any(is_case_file) {
        candidates.extend(["test", "tests", "cases"].map(|name| folder.join(name)));
    }
    // What `--out` saved is only a part of the problem, if there are other cases.
    candidates.retain(|candidate| {
        *candidate == folder || !is_saved(candidate) || !Plain::new(&folder, languages).has_cases_besides(candidate)
    });
    candidates.extend(owners(&folder));
    // That is where CMS and Library Checker keep solutions.
    candidates.extend(folder.ends_with("sol").then(|| folder_of(&folder).into()));
    candidates.into_iter().find(|candidate| is_problem(candidate))
}

/// The cases in `folder`, where `source` lies, or else those of the plain folder that it is a solution of.
pub fn read(folder: &Path, source: &Path, is_named: bool, builder: &Builder) -> Result<Description> {
    let approach = Approach { source: Some(source).filter(|source| source.is_file()), is_named };
    let mut beside = loose::read(folder, approach, builder.languages())?;
    add_from_cph(&mut beside, source)?;
    if beside.cases.is_empty()
        && !is_named
        && let Some(owner) = owners(folder).into_iter().find(|owner| is_sole_problem(owner, folder))
    {
        return formats::read(&owner, builder);
    }
    Ok(beside)
}

/// Whether a folder that owns the solutions in `folder` is one problem. `solutions/two-sum/a.cpp` may be one of many,
/// and the cases above it those of all of them.
fn is_sole_problem(owner: &Path, folder: &Path) -> bool {
    let name = name_of(folder);
    let is_by_verdict = ["solutions", "submissions"].contains(&name.as_str()) || Rule::of_folder(&name).is_some();
    owner.is_dir() && (is_by_verdict || !folder.starts_with(owner))
}

/// What the CPH editor extension keeps of a problem.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cph {
    tests: Vec<super::companion::Sample>,
    time_limit: Option<u64>,
    memory_limit: Option<u64>,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
}

/// Reads `.cph/.<source>_<hash>.prob`. The hash is of a path that may have moved since, so the newest file is taken.
fn add_from_cph(problem: &mut Description, source: &Path) -> Result<()> {
    let prefix = format!(".{}_", name_of(source));
    let is_ours = |path: &PathBuf| {
        let name = name_of(path);
        name.strip_prefix(&prefix)
            .and_then(|rest| rest.strip_suffix(".prob"))
            .is_some_and(|hash| hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let saved = std::fs::read_dir(problem.root.join(".cph")).into_iter().flatten().flatten().map(|entry| entry.path());
    let Some(path) = saved.filter(is_ours).max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
    else {
        return Ok(());
    };
    problem.containers.push(folder_of(&path).into());
    let cph: Cph = serde_json::from_str(&files::read_text(&path)?)
        .map_err(|fault| error!("{} is not a CPH problem file ({fault}); save it again, or delete it", shown(&path)))?;
    if cph.custom_checker_path.is_some_and(|checker| !checker.is_empty()) {
        bail!("{} names a CPH custom checker, which is not supported; give -p and a testlib --checker", shown(&path));
    }
    if let Some(millis @ 1..86_400_000) = cph.time_limit {
        problem.limits.time = Duration::from_millis(millis);
        problem.unread_settings.clear();
    }
    if let Some(mib @ 1..0x10_0000) = cph.memory_limit {
        problem.limits.memory = Size::mib(mib);
    }
    problem.is_interactive = cph.interactive;
    for (number, sample) in (1..).zip(cph.tests) {
        // CPH stores an answer that was never typed as an empty one.
        let answer = (!sample.output.is_empty()).then(|| Data::Text(sample.output.into()));
        problem.cases.push(Case {
            name: format!("cph/{number}"),
            input: Data::Text(sample.input.into()),
            answer,
            settings: Arc::default(),
        });
    }
    if cph.interactive {
        problem.mark_shown_exchanges("cph/");
    }
    Ok(())
}
