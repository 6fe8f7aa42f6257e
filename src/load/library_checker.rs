//! Library Checker's problems: `info.toml`, with generators in place of test data.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::description::{CaseGenerator, Description, JURY_LIMITS, MAKER_LIMITS, RoleProgram};
use super::formats::mentions_a_key;
use crate::base::cache::{Cache, Key, Section};
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, shown, stem_of};
use crate::base::settings::SettingsFile;
use crate::base::units::{Size, parse_duration};
use crate::build::{Builder, Graders, Setting, Source};
use crate::problem::{Case, Data, Entry, Expectation, InputForm, Rule, Verdict};

const SETTINGS: &str = "info.toml";
const MAIN_SOLUTION: &str = "sol/correct.cpp";
/// The site has one limit for every problem.
const MEMORY_LIMIT: Size = Size::mib(1024);

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, toml::Value>,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
}

pub fn is_package(folder: &Path) -> bool {
    mentions_a_key(&folder.join(SETTINGS), &["timelimit"])
}

pub fn read(root: &Path, builder: &Builder) -> Result<Description> {
    let path = root.join(SETTINGS);
    let (info, _) = SettingsFile::read(&path)?.part()?;
    describe(root, &info, builder.cache()).map_err(|fault| fault.within(shown(&path)))
}

fn describe(root: &Path, info: &Info, cache: &Cache) -> Result<Description> {
    let mut problem = Description::of_package(root, InputForm::Stored);
    problem.limits.time =
        parse_duration(&format!("{}s", info.timelimit)).map_err(|fault| error!("timelimit: {fault}"))?;
    problem.limits.memory = MEMORY_LIMIT;
    let common =
        root.ancestors().skip(1).map(|above| above.join("common")).find(|folder| folder.join("testlib.h").is_file());
    let mut header_folders = parameter_folders(info, cache)?;
    header_folders.extend(common.clone());
    let mut graders = if root.join("grader").is_dir() { files::entries(&root.join("grader"))? } else { Vec::new() };
    graders
        .extend(common.map(|folder| folder.join("fastio.h")).filter(|header| header.is_file() && !graders.is_empty()));
    let graders = Graders { is_optional: true, ..Graders::of(graders) };
    problem.setting = Arc::new(Setting { header_folders: header_folders.clone(), graders, ..Setting::default() });
    let roles = Arc::new(Setting { header_folders, ..problem.role_setting() });

    let program = |role, name: &str| Ok(RoleProgram::packaged(role, source(&problem, name, &roles)?, JURY_LIMITS));
    let checker: Result<_> = program("checker", info.checker.as_deref().unwrap_or("checker.cpp"));
    let verifier = program("verifier", info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    problem.programs.references = vec![program("main solution", MAIN_SOLUTION)?];
    (problem.programs.checkers, problem.programs.validators) = (vec![checker?], vec![verifier]);
    for tests in &info.tests {
        add_cases(&mut problem, tests, &roles)?;
    }
    let declared = info.solutions.iter().map(|solution| Ok((format!("sol/{}", solution.name), rule_of(solution)?)));
    for named in [Ok((MAIN_SOLUTION.into(), Rule::accepted()))].into_iter().chain(declared) {
        let (name, rule): (String, Rule) = named?;
        if problem.solutions.iter().all(|entry| entry.source.name != name) {
            let source = source(&problem, &name, &problem.setting)?;
            problem.solutions.push(Entry { source, expectation: Expectation::of(rule) });
        }
    }
    Ok(problem)
}

fn source(problem: &Description, name: &str, setting: &Arc<Setting>) -> Result<Source> {
    let standard = name.ends_with(".cpp").then(|| "c++17".into());
    Ok(Source { standard, ..problem.source(&problem.existing(name)?, setting) })
}

/// Writes `params.h` into the cache. Returns the folders from which `"params.h"` and `"../params.h"` lead to it.
fn parameter_folders(info: &Info, cache: &Cache) -> Result<Vec<PathBuf>> {
    let mut header = String::new();
    for (name, value) in &info.params {
        let value = match value {
            toml::Value::Integer(number) => format!("(long long){number}"),
            toml::Value::Float(number) => format!("{number:?}"),
            toml::Value::String(text) => format!("\"{text}\""),
            _ => bail!("the parameter `{name}` must be a number or a string"),
        };
        header += &format!("#define {name} {value}\n");
    }
    let read = |entry: &Path| {
        let is_whole =
            fs::read_to_string(entry.join("params.h")).is_ok_and(|text| text == header) && entry.join("gen").is_dir();
        is_whole.then(|| vec![entry.into(), entry.join("gen")])
    };
    cache.get_or_make(Section::Problems, &Key::new().with("params.h").with(&header).hex(), read, |draft| {
        fs::create_dir(draft.join("gen")).and_then(|()| fs::write(draft.join("params.h"), &header)).at("write", draft)
    })
}

fn add_cases(problem: &mut Description, tests: &Tests, roles: &Arc<Setting>) -> Result<()> {
    let (stem, is_stored) = (stem_of(tests.name.as_ref()), tests.name.ends_with(".in"));
    let generator = problem.case_generators.len();
    if !is_stored {
        let source = source(problem, &format!("gen/{}", tests.name), roles)?;
        problem
            .case_generators
            .push(CaseGenerator::Program(RoleProgram::packaged("generator", source, MAKER_LIMITS).into()));
    }
    for number in 0..tests.number {
        let name = format!("{stem}_{number:02}");
        let input = if is_stored {
            Data::File(problem.existing(&format!("gen/{name}.in"))?.into())
        } else {
            Data::called(generator, vec![number.to_string()])
        };
        problem.samples.extend((stem == "example").then(|| name.clone()));
        problem.cases.push(Case { name, input, answer: None, settings: Arc::default() });
    }
    Ok(())
}

fn rule_of(solution: &Solution) -> Result<Rule> {
    use Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
    let kinds: [(&str, bool, &[Verdict]); 3] = [
        ("WA", solution.allow_wa, &[Wa, Ole]),
        ("RE", solution.allow_re, &[Re, Mle]),
        // The repository's own check sets no memory limit, and here one that copies too much may meet that first.
        ("TLE", solution.allow_tle, &[Tle, Mle]),
    ];
    let allowed = Vec::from_iter(kinds.iter().filter(|kind| kind.1).flat_map(|kind| kind.2).copied());
    Ok(match solution.expect.as_deref() {
        None | Some("AC") if allowed.is_empty() => Rule::accepted(),
        None | Some("AC") => Rule::default().or(&[Ac]).or(&allowed),
        Some(expected) => match kinds.iter().find(|kind| kind.0 == expected) {
            Some(kind) => Rule::fails(kind.2).or(&allowed),
            None => bail!("{} expects `{expected}`, which is none of WA, RE and TLE", solution.name),
        },
    })
}

/// The English of a `task.md` as ordinary Markdown, with the values of its parameters in place.
pub fn plain_statement(root: &Path, task: &str) -> String {
    let info = files::read_text(&root.join(SETTINGS)).ok().and_then(|text| text.parse::<toml::Table>().ok());
    let parameters = info.as_ref().and_then(|info| info.get("params")?.as_table());
    let mut is_english = true;
    let lines = task.lines().filter(|line| match line.trim().strip_prefix("@{lang.") {
        Some(language) => {
            is_english = language != "ja}";
            false
        }
        None => is_english,
    });
    let mut text = String::from_iter(lines.map(|line| format!("{line}\n")));
    for (name, value) in parameters.into_iter().flatten() {
        text = text.replace(&format!("@{{param.{name}}}"), &value.to_string().replace('_', ""));
    }
    ["statement", "constraints", "input", "output", "sample"]
        .iter()
        .fold(text, |text, word| text.replace(&format!("@{{keyword.{word}}}"), word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_that_is_declared_too_slow_may_run_out_of_memory_first() {
        let expecting = |word: &str| rule_of(&Solution { expect: Some(word.into()), ..Solution::default() }).unwrap();
        assert!(expecting("TLE").required.contains(&Verdict::Mle));
        assert!(!expecting("WA").permitted.contains(&Verdict::Mle));
    }
}
