//! Hydro's problems: `config.yaml` among the test data.

mod cases;
mod ini;
pub mod languages;
mod programs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::description::Description;
use super::formats::mentions_a_key;
use super::overlay::plain_file_name;
use super::solutions;
use super::yaml::Yaml;
use crate::base::error::Result;
use crate::base::files::{folder_of, shown};
use crate::build::Builder;
use crate::check::Mode;
use crate::problem::{Dependence, InputForm, Scale};

const SETTINGS: [&str; 4] = ["testdata/config.yaml", "testdata/config.yml", "config.yaml", "config.yml"];
const OLDER_SETTINGS: [&str; 2] = ["testdata/config.ini", "config.ini"];
/// Keys that change verdicts in ways that are not supported.
const REFUSED: [&str; 6] = ["multi_pass", "time_limit_rate", "memory_limit_rate", "manager", "redirect", "template"];

/// Where the settings are, or for an exported problem that has none, where they would be.
fn settings_file(folder: &Path) -> Option<PathBuf> {
    const KEYS: [&str; 9] = [
        "time",
        "memory",
        "subtasks",
        "cases",
        "checker",
        "checker_type",
        "filename",
        "interactor",
        "user_extra_files",
    ];
    let is_exported =
        folder.join("testdata").is_dir() && mentions_a_key(&folder.join("problem.yaml"), &["pid", "title"]);
    let current = SETTINGS.iter().map(|name| folder.join(name)).find(|path| mentions_a_key(path, &KEYS));
    let older = || OLDER_SETTINGS.iter().map(|name| folder.join(name)).find(|path| ini::lists_cases(path));
    current.or_else(older).or(is_exported.then(|| folder.join(SETTINGS[0])))
}

pub fn is_package(folder: &Path) -> bool {
    settings_file(folder).is_some()
}

pub fn read(root: &Path, builder: &Builder) -> Result<Description> {
    let path = settings_file(root).unwrap_or_default();
    let is_older = path.extension().is_some_and(|extension| extension == "ini");
    let config = if is_older { Yaml::default() } else { Yaml::read(&path, &Default::default())? };
    // Every path in the settings starts from their own folder.
    let mut problem = Description::of_package(folder_of(&path), InputForm::Tidied);
    read_rules(&mut problem, &config)?;
    programs::read(&mut problem, &config, builder.languages())?;
    let subtasks = if is_older { ini::read(&problem, &path)? } else { cases::read(&mut problem, &config)? };
    problem
        .set_subtasks(subtasks, Scale::FractionOrPercent, Dependence::Full)
        .map_err(|fault| fault.within(shown(&path)))?;
    let mut problem = Description { name: Description::new(root).name, root: root.into(), ..problem };
    problem.solutions = solutions::find(&mut problem, builder.languages())?;
    Ok(problem)
}

fn read_rules(problem: &mut Description, config: &Yaml) -> Result<()> {
    if let Some(key) = REFUSED.iter().map(|key| config.get(key)).find(Yaml::is_in_use) {
        return Err(key.fault("this is not supported; remove it to judge without it"));
    }
    let kind = config.get("type");
    match kind.text().as_deref() {
        None | Some("default") => {}
        Some("interactive") => (problem.is_interactive, problem.interactor_judges_alone) = (true, true),
        Some(other) => return Err(kind.fault(format!("`{other}` is not supported, only `default` and `interactive`"))),
    }
    problem.comparison.mode = Mode::Hydro;
    Arc::make_mut(&mut problem.setting).dialect.time_factors =
        languages::TIME_FACTORS.map(|(code, factor)| (code.into(), factor)).into();
    let named = config.get("filename");
    if let Some(stem) = named.text().filter(|stem| !stem.is_empty() && !problem.is_interactive) {
        let file = |extension| plain_file_name(&format!("{stem}.{extension}")).map_err(|fault| named.fault(fault));
        (problem.named_files.input, problem.named_files.output) = (Some(file("in")?), Some(file("out")?));
    }
    let allowed = config.get("langs").words()?;
    if !allowed.is_empty() {
        let ours = BTreeSet::from_iter(allowed.iter().filter_map(|name| Some(languages::from_hydro(name)?.0)));
        Arc::make_mut(&mut problem.setting).languages = Some(ours.into_iter().map(Into::into).collect());
    }
    Ok(())
}
