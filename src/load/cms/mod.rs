//! CMS's Italian layout: `task.yaml`, with `gen/`, `input/`, `output/`, `check/` and `sol/`.

mod cases;
mod script;
mod solutions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::description::{Description, JURY_LIMITS, RoleProgram};
use super::formats::mentions_a_key;
use super::overlay::plain_file_name;
use super::yaml::Yaml;
use crate::base::error::{Result, bail};
use crate::base::files::{self, shown, stem_of};
use crate::base::units::{parse_duration, parse_size};
use crate::build::{Builder, Languages, Setting, Source};
use crate::check::Mode;
use crate::problem::{InputForm, Protocol};

/// task-maker writes `task.yaml` from this, with defaults of its own.
const ORIGINAL: &str = "task.yaml.orig";
const SETTINGS: [&str; 2] = [ORIGINAL, "task.yaml"];

fn settings_file(folder: &Path) -> Option<PathBuf> {
    const KEYS: [&str; 9] = [
        "time_limit",
        "timeout",
        "memory_limit",
        "memlimit",
        "nome_breve",
        "n_input",
        "max_score",
        "infile",
        "token_mode",
    ];
    SETTINGS.iter().map(|name| folder.join(name)).find(|path| mentions_a_key(path, &KEYS))
}

pub fn is_package(folder: &Path) -> bool {
    settings_file(folder).is_some()
}

struct Task<'a> {
    problem: Description,
    keys: Yaml,
    /// Whether the keys are those of [`ORIGINAL`].
    is_original: bool,
    languages: &'a Languages,
    /// How its own programs are built.
    roles: Arc<Setting>,
}

pub fn read(root: &Path, builder: &Builder) -> Result<Description> {
    let path = settings_file(root).unwrap_or_default();
    let (keys, is_original) = (Yaml::read(&path, &Default::default())?, path.ends_with(ORIGINAL));
    let problem = Description::of_package(root, InputForm::Stored);
    let roles = Arc::new(problem.role_setting());
    let mut task = Task { problem, keys, is_original, languages: builder.languages(), roles };
    task.refuse_other_kinds()?;
    task.read_rules()?;
    let script = task.read_cases()?;
    task.read_solutions(&script)?;
    Ok(task.problem)
}

impl Task<'_> {
    /// The program at one of these paths, which have no extensions. A source wins over what was built from it.
    fn find(&self, paths: &[&str]) -> Result<Option<PathBuf>> {
        let mut found = Vec::new();
        for path in paths.iter().map(|path| self.problem.root.join(path)).filter(|path| files::folder_of(path).is_dir())
        {
            let is_it = |entry: &PathBuf| entry.is_file() && stem_of(entry) == files::name_of(&path);
            found.extend(files::entries(files::folder_of(&path))?.into_iter().filter(is_it));
        }
        let source = found.iter().find(|path| self.languages.of(path).is_some());
        Ok(source.or(found.iter().find(|path| path.extension().is_none())).cloned())
    }

    fn source(&self, path: &Path, setting: &Arc<Setting>) -> Source {
        // Tasks link `generatore.sh` to `/bin/echo`, and those from before Python 3 ask for `pypy`.
        let real = path.canonicalize().ok().filter(|real| files::is_binary(real));
        let head = String::from_utf8_lossy(&files::head(path, 80)).into_owned();
        let is_old =
            head.lines().next().is_some_and(|line| line.starts_with("#!") && line.trim_end().ends_with("pypy"));
        Source {
            name: self.problem.source(path, setting).name,
            language: is_old.then(|| "python2".into()),
            ..Source::new(real.as_deref().unwrap_or(path), setting)
        }
    }

    fn refuse_other_kinds(&self) -> Result<()> {
        if let Some(key) =
            ["output_only", "output_only_testcases"].map(|key| self.keys.get(key)).iter().find(|key| key.is_in_use())
        {
            return Err(key.fault("a task that takes outputs in place of programs is not supported"));
        }
        if let Some(path) =
            self.find(&["check/manager", "cor/manager", "check/controller", "cor/controller", "sol/stub"])?
        {
            bail!("{}: a task in which a solution talks to a manager is not supported", shown(&path));
        }
        // task-maker goes by this file where there is one, and what it writes into `task.yaml` then is not read here.
        let newer = self.problem.root.join("task.toml");
        if mentions_a_key(&newer, &["time_limit"]) {
            bail!("{}: task-maker's TOML layout is not supported; judge a copy of input/ and output/", shown(&newer));
        }
        if self.problem.root.join("managers").is_dir() {
            bail!(
                "{}: this is a task for Terry, whose layout is not supported",
                shown(&self.problem.root.join("managers"))
            );
        }
        Ok(())
    }

    fn read_rules(&mut self) -> Result<()> {
        let checker = self.find(&["check/checker", "cor/correttore"])?.map(|path| self.source(&path, &self.roles));
        let Self { problem, keys, is_original, .. } = self;
        let either = |english, italian| keys.get(english).or(keys.get(italian));
        if let Some(name) = either("name", "nome_breve").text().filter(|_| !*is_original) {
            problem.name = name;
        }
        problem.limits.time =
            either("time_limit", "timeout").quantity("s", parse_duration)?.unwrap_or(problem.limits.time);
        problem.limits.memory =
            either("memory_limit", "memlimit").quantity("M", parse_size)?.unwrap_or(problem.limits.memory);
        let file = |key, usual: &str| {
            let name = keys.get(key).text().unwrap_or(usual.into());
            (!name.is_empty()).then(|| plain_file_name(&name).map_err(|fault| keys.get(key).fault(fault))).transpose()
        };
        let (input, output) = if *is_original { ("", "") } else { ("input.txt", "output.txt") };
        (problem.named_files.input, problem.named_files.output) = (file("infile", input)?, file("outfile", output)?);
        problem.comparison.mode = Mode::Lines;
        let checker = checker.map(|source| RoleProgram::packaged("checker", source, JURY_LIMITS));
        problem.programs.checkers.extend(checker.map(|program| RoleProgram { protocol: Protocol::Cms, ..program }));
        Arc::make_mut(&mut problem.setting).dialect.site = Some("cms".into());
        Ok(())
    }
}
