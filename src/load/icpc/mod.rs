//! ICPC (Kattis) problem packages, legacy and 2025-09.
//!
//! Real packages mix the two versions, so both spellings of everything are looked for. This file reads
//! `problem.yaml` and finds the programs.

mod data;
mod flags;
mod scoring;
mod submissions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use self::data::settings_of_self_test;
use super::description::{Description, MAKER_LIMITS, RoleProgram};
use super::yaml::Yaml;
use crate::base::error::{Result, bail, error};
use crate::base::files::{self, name_of, shown};
use crate::base::notice::Notice;
use crate::base::text;
use crate::base::units::{Size, parse_duration, parse_size};
use crate::build::{Builder, Origin, Setting, Source};
use crate::problem::{Derivation, InputForm, Limits, Protocol};

const KNOWN_KEYS: &str = "problem_format_version type name uuid version credits author source source_url license rights_owner embargo_until \
    limits keywords languages allow_file_writing constants validation validator_flags grading scoring";
const KNOWN_LIMITS: &str = "time_limit time_multipliers time_multiplier time_safety_margin time_resolution memory output code \
    compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";
/// A slip in one of these would change verdicts.
const JUDGING_KEYS: [&str; 8] =
    ["problem_format_version", "type", "limits", "validation", "validator_flags", "time_limit", "memory", "output"];

/// What `problem.yaml` says that the rest of the package is read by.
struct Package {
    yaml: Yaml,
    is_legacy: bool,
    /// The words of `type` and of `validation`.
    kinds: Vec<String>,
    constants: BTreeMap<String, String>,
    has_own_checker: bool,
}

impl Package {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|known| known == kind)
    }
}

pub fn is_package(folder: &Path) -> bool {
    let has = |inner: &str| folder.join(inner).exists();
    // Other judges' exports have a problem.yaml too, and their cases elsewhere.
    let is_foreign = has("testdata") && !has("data");
    (has("problem.yaml") && !is_foreign) || (has("data/secret") && (has("submissions") || has("domjudge-problem.ini")))
}

/// What a folder holds, by name. The format treats a name that starts with `.` or `-` as absent.
fn members(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut members = if folder.is_dir() { files::entries(folder)? } else { Vec::new() };
    members.retain(|member| {
        !name_of(member).starts_with('-') && !name_of(member).ends_with('~') && !member.ends_with("__pycache__")
    });
    Ok(members)
}

/// The language that a code stands for, without the library that it comes with.
fn plain_language(code: String) -> String {
    ["numpy", "gmp", "algs4"].iter().find_map(|library| code.strip_suffix(library)).unwrap_or(&code).into()
}

pub fn read(root: &Path, builder: &Builder) -> Result<Description> {
    let mut description = Description::of_package(root, InputForm::Stored);
    let problem = &mut description;
    let yaml = Yaml::read(&problem.root.join("problem.yaml"), &BTreeMap::new())?;
    for (map, known) in [(&yaml, KNOWN_KEYS), (&yaml.get("limits"), KNOWN_LIMITS)] {
        for (key, value) in map.entries().iter().filter(|(key, _)| !known.split_whitespace().any(|known| known == key))
        {
            let nearest = text::nearest(key, known.split_whitespace()).unwrap_or_default();
            let is_lacking = JUDGING_KEYS.contains(&nearest) && map.entries().iter().all(|(key, _)| key != nearest);
            if is_lacking && strsim::damerau_levenshtein(key, nearest) <= 2 {
                return Err(value.fault(format!("this key is unknown; write `{nearest}`, or remove it")));
            }
            let fault = value.fault(format!("this key is unknown and ignored; the nearest known one is `{nearest}`"));
            Notice::Fault(fault.to_string()).say();
        }
    }
    let is_legacy = match yaml.get("problem_format_version").text().as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft") => false,
        Some(other) => {
            return Err(yaml
                .get("problem_format_version")
                .fault(format!("`{other}` is not supported, only legacy and 2025-09")));
        }
    };
    let mut kinds = Vec::new();
    for key in ["type", "validation"].map(|key| yaml.get(key)) {
        for word in key.words()? {
            if !["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"]
                .contains(&word.as_str())
            {
                return Err(key.fault(format!("`{word}` problems are not supported")));
            }
            kinds.push(word);
        }
    }
    if !members(&problem.root.join("static_validator"))?.is_empty() {
        bail!("{}: a static validator is not supported", shown(&problem.root.join("static_validator")));
    }
    let mut package =
        Package { constants: constants(&yaml.get("constants")), yaml, is_legacy, kinds, has_own_checker: false };
    limits(problem, &package)?;
    package.has_own_checker = programs(problem, &package)?;
    data::load(problem, &package)?;
    // A BAPCtools repository keeps its secret cases, and the settings of every group, only as a recipe.
    if problem.root.join("generators/generators.yaml").is_file()
        && !problem.cases.iter().any(|case| case.name.starts_with("secret/"))
    {
        problem.gap = Some(format!(
            "{} has no secret cases, and its generators.yaml is not read; run `bt generate` to write its cases and settings",
            problem.name
        ));
    }
    problem.solutions = submissions::load(problem, &package, builder.languages())?;
    Ok(description)
}

fn constants(declared: &Yaml) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in declared.entries() {
        let variants = value.entries().into_iter().map(|(variant, value)| (format!("{name}.{variant}"), value));
        let plain = [name.clone(), format!("{name}.value")].map(|name| (name, value.get("value").or(value.clone())));
        constants.extend(variants.chain(plain).filter_map(|(name, value)| Some((name, value.text()?))));
    }
    constants
}

/// A time limit from one of the two files that DOMjudge reads.
fn stated_outside_the_format(root: &Path) -> Result<Option<Duration>> {
    let read = |name: &str| root.join(name).is_file().then(|| files::read_text(&root.join(name))).transpose();
    let ini = read("domjudge-problem.ini")?.unwrap_or_default();
    let in_ini = ini.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "timelimit");
    let stated = read(".timelimit")?
        .map(|text| (".timelimit", text))
        .or(in_ini.map(|(_, value)| ("domjudge-problem.ini", value.into())));
    let parse = |(name, text): (&str, String)| {
        parse_duration(text.trim().trim_matches(['"', '\'']))
            .map_err(|fault| error!("{}: {fault}", shown(&root.join(name))))
    };
    stated.map(parse).transpose()
}

fn limits(problem: &mut Description, package: &Package) -> Result<()> {
    let limits = package.yaml.get("limits");
    let (size, time) =
        (|key| limits.get(key).quantity("M", parse_size), |key| limits.get(key).quantity("s", parse_duration));
    problem.limits.memory = size("memory")?.unwrap_or(Size::mib(2048));
    problem.limits.output = size("output")?.unwrap_or(Size::mib(8));
    match time("time_limit")?.map_or_else(|| stated_outside_the_format(&problem.root), |stated| Ok(Some(stated)))? {
        Some(stated) => problem.limits.time = stated,
        None => {
            let given = limits.get("time_multipliers").get("ac_to_time_limit").or(limits.get("time_multiplier"));
            let multiplier = given.number()?.unwrap_or(if package.is_legacy { 5.0 } else { 2.0 });
            if !(1.0..=1000.0).contains(&multiplier) {
                return Err(given.fault("expected a number from 1 to 1000"));
            }
            problem.derivation =
                Some(Derivation { multiplier, resolution: time("time_resolution")?.unwrap_or(Duration::from_secs(1)) });
        }
    }
    if package.is("multi-pass") {
        problem.passes = limits.get("validation_passes").number()?.map_or(2, |passes| passes as u32);
    }
    let languages = Vec::from_iter(package.yaml.get("languages").words()?.into_iter().map(plain_language));
    problem.setting = Arc::new(Setting {
        include: Some(problem.root.join("include")),
        include_default: !package.is_legacy,
        runs_among_its_data: true,
        constants: package.constants.clone(),
        languages: Some(languages).filter(|codes| !codes.is_empty() && codes != &["all"]),
        code_limit: limits.get("code").quantity("K", parse_size)?,
        compile_time: time("compilation_time")?,
        compile_memory: size("compilation_memory")?,
        ..Setting::default()
    });
    Ok(())
}

/// Fills in the validators and checkers. Returns whether there is a checker of the package's own.
fn programs(problem: &mut Description, package: &Package) -> Result<bool> {
    let (root, setting) =
        (problem.root.clone(), Arc::new(Setting { constants: package.constants.clone(), ..problem.role_setting() }));
    let source = |path: &Path| Source {
        name: path.strip_prefix(&root).unwrap_or(path).to_string_lossy().into(),
        ..Source::new(path, &setting)
    };
    for path in [members(&root.join("input_validators"))?, members(&root.join("input_format_validators"))?].concat() {
        let mut validator = RoleProgram::packaged("validator", source(&path), MAKER_LIMITS);
        Arc::make_mut(&mut validator.source.setting).runs_among_its_data = true;
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("h" | "hpp" | "md" | "txt") => continue,
            Some("ctd") if package.constants.is_empty() => {
                validator.source.origin = Origin::Command(vec!["checktestdata".into(), path.to_string_lossy().into()]);
            }
            _ => (validator.protocol, validator.alias) = (Protocol::Icpc, Some(files::stem_of(&path))),
        }
        problem.programs.validators.push(validator);
    }

    let (single, mut checkers) = (root.join("output_validator"), members(&root.join("output_validators"))?);
    checkers.retain(|path| path.extension().is_none_or(|extension| extension != "h"));
    match &members(&single)?[..] {
        [] if package.is_legacy && !package.is("custom") && !package.is("interactive") => checkers.clear(),
        [] => {}
        [only] if only.is_dir() => checkers = vec![only.clone()],
        _ => checkers = vec![single],
    }
    if let Some(kind) =
        ["custom", "interactive", "multi-pass"].into_iter().find(|kind| package.is(kind) && checkers.is_empty())
    {
        bail!(
            "{}: the problem is `{kind}`, but the package has no output validator",
            shown(&root.join("problem.yaml"))
        );
    }
    if checkers.len() > 1 && (package.is("interactive") || package.is("multi-pass") || package.is("score")) {
        bail!("{}: several output validators are supported only where each just accepts or rejects", shown(&root));
    }
    let limits = package.yaml.get("limits");
    let limits = Limits {
        time: limits.get("validation_time").quantity("s", parse_duration)?.unwrap_or(MAKER_LIMITS.time),
        memory: limits.get("validation_memory").quantity("M", parse_size)?.unwrap_or(MAKER_LIMITS.memory),
        output: limits.get("validation_output").quantity("M", parse_size)?.unwrap_or(MAKER_LIMITS.output),
    };
    for path in &checkers {
        let program =
            RoleProgram { protocol: Protocol::Icpc, ..RoleProgram::packaged("output validator", source(path), limits) };
        if package.is("interactive") {
            problem.programs.interactor = Some(program);
        } else {
            problem.programs.checkers.push(program);
        }
    }
    Ok(!checkers.is_empty())
}
