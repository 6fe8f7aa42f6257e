//! A Hydro problem's checker, interactor, validator and graders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::languages::{from_hydro, variant_in_name};
use crate::base::error::Result;
use crate::base::files::{self, name_of};
use crate::base::notice::Notice;
use crate::build::{Graders, Languages};
use crate::check::{Comparison, Mode, Stock, Tolerance};
use crate::load::description::{Description, JURY_LIMITS, RoleProgram};
use crate::load::yaml::Yaml;
use crate::problem::Protocol;

/// What one of testlib's own checkers does. Hydro supplies these to a problem that names them.
fn stock_comparison(name: &str) -> Option<Comparison> {
    let plain = Comparison::default();
    let within = |error| Comparison { tolerance: Some(Tolerance::either(error)), ..plain };
    let near = |error| Comparison { tolerance: Some(Tolerance { relative: 0.0, ..Tolerance::either(error) }), ..plain };
    Some(match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" | "caseicmp" | "casencmp" | "casewcmp" => plain,
        "fcmp" => Comparison { mode: Mode::Fcmp, ..plain },
        "acmp" | "rcmp" => near(1.5e-6),
        "rncmp" => near(1.5e-5),
        "lcmp" => Comparison { mode: Mode::Lines, ..plain },
        "rcmp4" => within(1e-4),
        "rcmp6" | "dcmp" => within(1e-6),
        "rcmp9" => within(1e-9),
        "yesno" | "nyesno" => Comparison { stock: Some(Stock::YesNo), ..plain },
        "uncmp" => Comparison { stock: Some(Stock::UnorderedTokens), ..plain },
        _ => return None,
    })
}

/// A program is a file's name, or a map with that under `file`.
fn file_name(key: &Yaml) -> Option<String> {
    key.get("file").or(key.clone()).text().filter(|name| !name.is_empty())
}

fn listed_files(problem: &Description, key: &Yaml) -> Result<Vec<PathBuf>> {
    key.words()?.iter().map(|name| problem.existing(name).map_err(|fault| key.fault(fault))).collect()
}

fn program(problem: &Description, config: &Yaml, role: &'static str) -> Result<RoleProgram> {
    let key = config.get(role);
    let mut name =
        file_name(&key).ok_or_else(|| key.fault(format!("this problem needs one; name the {role}'s source")))?;
    if !name.contains('.') {
        name = ["cc", "cpp"]
            .iter()
            .map(|extension| format!("{name}.{extension}"))
            .find(|name| problem.existing(name).is_ok())
            .unwrap_or(name);
    }
    let path = problem.existing(&name).map_err(|fault| key.fault(fault))?;
    let mut program =
        RoleProgram::packaged(role, problem.source(&path, &Arc::new(problem.role_setting())), JURY_LIMITS);
    let stated = key.get("lang").text().filter(|language| language != "auto");
    if let Some(language) = stated.as_deref().or(variant_in_name(&name)) {
        let unknown = || key.fault(format!("the language `{language}` is not supported; use one such as `cc.cc17`"));
        let (code, standard) = from_hydro(language).ok_or_else(unknown)?;
        (program.source.language, program.source.standard) = (Some(code.into()), standard);
    }
    for path in listed_files(problem, &config.get("judge_extra_files"))? {
        program.files.push((name_of(&path), path));
    }
    if role != "validator" && sets_result_in_message(&path) {
        return Err(key.fault("`score(…)` and `status(…)` in a message are not supported; give points with `quitp`"));
    }
    Ok(program)
}

/// Hydro reads `score(30)` at the end of a checker's message as the score.
fn sets_result_in_message(source: &Path) -> bool {
    let text = String::from_utf8_lossy(&files::head(source, 1 << 22)).into_owned();
    let is_call = |word: &str| word.starts_with("score(") || word.starts_with("status(");
    let mut literals = text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    literals.any(|literal| literal.split_whitespace().any(is_call))
}

pub fn read(problem: &mut Description, config: &Yaml, languages: &Languages) -> Result<()> {
    if problem.is_interactive {
        problem.programs.interactor = Some(program(problem, config, "interactor")?);
    } else {
        read_checker(problem, config)?;
    }
    if file_name(&config.get("validator")).is_some() {
        let validator = program(problem, config, "validator")?;
        problem.programs.validators.push(validator);
    }
    read_graders(problem, &config.get("user_extra_files"), languages)
}

fn read_checker(problem: &mut Description, config: &Yaml) -> Result<()> {
    let (kind, named) = (config.get("checker_type"), file_name(&config.get("checker")));
    let protocol = match kind.text().as_deref() {
        Some("testlib") => Protocol::Testlib,
        Some("kattis") => Protocol::Icpc,
        plain @ (None | Some("default" | "strict")) => {
            if plain == Some("strict") {
                problem.comparison.mode = Mode::HydroStrict;
            }
            if let Some(name) = named {
                Notice::Fault(
                    kind.fault(format!("it is not `testlib`, so {name} is ignored, as on Hydro")).to_string(),
                )
                .say();
            }
            return Ok(());
        }
        Some(other) => {
            return Err(
                kind.fault(format!("`{other}` is not supported, only `default`, `strict`, `testlib` and `kattis`"))
            );
        }
    };
    match named.as_deref().and_then(stock_comparison).filter(|_| protocol == Protocol::Testlib) {
        Some(comparison) => problem.comparison = comparison,
        None => {
            let scores_rejections = protocol == Protocol::Icpc;
            let checker = RoleProgram { protocol, scores_rejections, ..program(problem, config, "checker")? };
            problem.programs.checkers = vec![checker];
        }
    }
    Ok(())
}

/// A `compile.sh` replaces the site's compiler command, nearly always to link a grader.
fn read_graders(problem: &mut Description, key: &Yaml, languages: &Languages) -> Result<()> {
    let mut given = listed_files(problem, key)?;
    if given.iter().any(|path| path.ends_with("execute.sh")) {
        return Err(key.fault("an `execute.sh`, which replaces the command that runs a solution, is not supported"));
    }
    let script = given.extract_if(.., |path| path.ends_with("compile.sh")).last();
    let commands = script.as_deref().map(files::read_text).transpose()?.unwrap_or_default();
    let (sources, mut others): (Vec<_>, Vec<_>) = given.into_iter().partition(|path| languages.of(path).is_some());
    if let Some(unused) = sources.iter().find(|source| !commands.contains(&name_of(source))) {
        return Err(key.fault(format!("a source that no `compile.sh` builds ({}) is not supported", name_of(unused))));
    }
    if script.is_some() {
        if sources.is_empty() {
            return Err(key.fault("a `compile.sh` that does not build a grader from this list is not supported"));
        }
        let names = Vec::from_iter(sources.iter().map(|source| name_of(source))).join(", ");
        Notice::CompileScriptNotRun { files: names.to_string() }.say();
    }
    others.extend(sources);
    let setting = Arc::make_mut(&mut problem.setting);
    setting.runs_among_its_data = !others.is_empty();
    // Hydro saves a submission as `foo`.
    setting.graders = Graders { module_names: vec!["foo".into()], ..Graders::of(others) };
    Ok(())
}
