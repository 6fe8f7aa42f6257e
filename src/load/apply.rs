//! Laying the keys of `problem.toml`, and the options, over a problem.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::keys::{Expected, Keys, Quantity};
use super::{JURY_LIMITS, MAKER_LIMITS, SETTINGS};
use crate::base::error::{Result, bail, error};
use crate::base::files::shown;
use crate::base::{notice, text};
use crate::build::{Origin, Setting, Source};
use crate::bundled;
use crate::check::Tolerance;
use crate::problem::{
    Aggregate, Awards, Case, Data, EnumeratorProgram, GeneratorProgram, Group, JuryProgram, Limits, Member, Problem,
    Protocol, Recipe, Reference, Request, Rule, Tool, ValidatorProgram, Verdict, Worth, glob,
};

/// A brute force is expected to be slow.
const REFERENCE_SLACK: u32 = 10;

pub fn apply(problem: &mut Problem, keys: Keys, options: &Keys) -> Result<()> {
    let file = shown(&problem.root.join(SETTINGS));
    if let Some(name) = &keys.bundled {
        let bundled = bundled::find(name)
            .ok_or_else(|| error!("{file}: `{name}` is not a bundled problem; there are {}", bundled::names()))?;
        (problem.limits, problem.roles) = (bundled.limits, (bundled.roles)());
    }
    problem.name = keys.name.clone().unwrap_or(problem.name.clone());
    for layer in [&keys, options] {
        plain_values(problem, layer)?;
    }
    programs(problem, &keys, options)?;
    if keys.interactive && problem.roles.interactor.is_none() {
        bail!(
            "{} is interactive, so its samples cannot judge it; write an interactor and pass --interactor",
            problem.name
        );
    }
    let compares = |layer: &Keys| layer.compare.is_some() || layer.ignore_case.is_some() || layer.tolerance.is_some();
    if compares(options) && (!problem.roles.checkers.is_empty() || problem.roles.interactor.is_some()) {
        notice::warn(format!(
            "{} has a checker, so --compare, --ignore-case and --tolerance have no effect",
            problem.name
        ));
    }
    if problem.passes > 1 && problem.roles.checkers.is_empty() && problem.roles.interactor.is_none() {
        bail!("{} has several passes, so it needs a checker or an interactor that writes nextpass.in", problem.name);
    }
    let tables = generated_cases(problem, &keys)
        .and_then(|()| expectations(problem, &keys))
        .and_then(|()| scoring(problem, &keys));
    tables.map_err(|fault| fault.within(file))
}

fn plain_values(problem: &mut Problem, keys: &Keys) -> Result<()> {
    if let Some(Quantity(time)) = keys.time_limit {
        (problem.limits.time, problem.derivation) = (time, None);
    }
    problem.limits.memory = keys.memory_limit.map_or(problem.limits.memory, |size| size.0);
    problem.limits.output = keys.output_limit.map_or(problem.limits.output, |size| size.0);
    problem.raw = keys.raw.unwrap_or(problem.raw);
    problem.passes = keys.passes.unwrap_or(problem.passes).max(1);
    for (named, given) in
        [(&mut problem.named_files.input, &keys.input_file), (&mut problem.named_files.output, &keys.output_file)]
    {
        if let Some(name) = given {
            *named = Some(plain_file_name(name)?);
        }
    }
    if let Some(Quantity(tolerance @ 1.0..)) = keys.tolerance {
        let meant = if tolerance > 1.0 { format!("; {:e} was probably meant", 1.0 / tolerance) } else { String::new() };
        notice::warn(format!("a tolerance of {tolerance:e} accepts almost any number{meant}"));
    }
    if keys.compare.is_some() || keys.ignore_case.is_some() || keys.tolerance.is_some() {
        let all = problem.cases.iter_mut().map(|case| &mut case.settings).chain([&mut problem.usual_settings]);
        let own = all.filter(|settings| settings.comparison.is_some());
        for comparison in
            own.filter_map(|settings| Arc::make_mut(settings).comparison.as_mut()).chain([&mut problem.comparison])
        {
            comparison.mode = keys.compare.unwrap_or(comparison.mode);
            comparison.ignore_case = keys.ignore_case.unwrap_or(comparison.ignore_case);
            comparison.tolerance = keys.tolerance.map(|error| Tolerance::either(error.0)).or(comparison.tolerance);
        }
    }
    Ok(())
}

/// The name of a file in the scratch folder.
pub fn plain_file_name(name: &str) -> Result<String> {
    if Path::new(name).file_name().is_none_or(|last| last != name) || name.contains('\0') {
        bail!("`{name}` cannot be a solution's input or output file; give a plain name such as task.in");
    }
    Ok(name.into())
}

/// How the problem's own programs are built: they find `testlib.h` in its folder, and may read that folder.
pub fn trusted(problem: &Problem) -> Setting {
    Setting {
        header_folders: vec![problem.root.clone()],
        trusted_with: Some(problem.root.clone()),
        ..Setting::default()
    }
}

pub fn reference_limits(limits: Limits) -> Limits {
    Limits {
        time: (limits.time * REFERENCE_SLACK).max(Duration::from_secs(10)),
        memory: limits.memory.max(JURY_LIMITS.memory),
        ..JURY_LIMITS
    }
}

/// Reads `check.cpp`, `gen.py {seed} 10` or `pypy3 gen.py`, with paths relative to `base`.
fn program(role: &str, line: &str, base: &Path, setting: &Arc<Setting>) -> Result<(Source, Vec<String>)> {
    let words = if base.join(line).exists() { Some(vec![line.into()]) } else { shlex::split(line) };
    let Some(words @ [first, rest @ ..]) = words.as_deref().filter(|_| !line.is_empty()) else {
        bail!("the {role} `{line}` is empty or has an unclosed quote");
    };
    if base.join(first).exists() {
        return Ok((Source::new(&base.join(first), setting), rest.to_vec()));
    }
    let Some(last_file) = words.iter().rposition(|word| base.join(word).is_file()) else {
        bail!("the {role} {} does not exist; give the path of its source", shown(&base.join(first)));
    };
    let (command, rest) = words.split_at(last_file + 1);
    let located = command
        .iter()
        .map(|word| if base.join(word).is_file() { base.join(word).to_string_lossy().into() } else { word.clone() });
    let source =
        Source { name: command.join(" "), origin: Origin::Command(located.collect()), ..Source::new(base, setting) };
    Ok((source, rest.to_vec()))
}

fn programs(problem: &mut Problem, keys: &Keys, options: &Keys) -> Result<()> {
    let (setting, root, builder) = (Arc::new(trusted(problem)), problem.root.clone(), problem.builder.clone());
    let tool = |role: &'static str,
                key: fn(&Keys) -> &Option<String>,
                limits: Limits|
     -> Result<Option<(Tool, Vec<String>)>> {
        let (line, base) = match (key(options), key(keys)) {
            (Some(line), _) => (line, Path::new("")),
            (None, Some(line)) => (line, root.as_path()),
            (None, None) => return Ok(None),
        };
        program(role, line, base, &setting)
            .map(|(source, words)| Some((Tool::new(role, source, limits, &builder), words)))
    };
    let protocol = options.protocol.or(keys.protocol).unwrap_or_default();
    let jury = Limits {
        time: options.checker_time_limit.or(keys.checker_time_limit).map_or(JURY_LIMITS.time, |time| time.0),
        ..JURY_LIMITS
    };
    let roles = &mut problem.roles;
    if let Some((tool, words)) = tool("checker", |keys| &keys.checker, jury)? {
        roles.checkers = vec![Arc::new(JuryProgram { tool, protocol, words })];
    }
    if let Some((tool, words)) = tool("interactor", |keys| &keys.interactor, jury)? {
        roles.interactor = Some(Arc::new(JuryProgram { tool, protocol, words }));
    }
    if let Some((tool, words)) = tool("validator", |keys| &keys.validator, jury)? {
        let valid = if protocol == Protocol::Icpc { 42 } else { 0 };
        roles.validators = vec![Arc::new(ValidatorProgram { tool, words, valid, name: None, optional: false })];
    }
    if let Some((tool, words)) = tool("reference", |keys| &keys.reference, reference_limits(problem.limits))? {
        roles.oracle = Some(Arc::new(Reference {
            tool,
            words,
            named_files: problem.named_files.clone(),
            interactor: roles.interactor.clone(),
        }));
    }
    if let Some((tool, words)) = tool("enumerator", |keys| &keys.enumerator, MAKER_LIMITS)? {
        roles.enumerator = Some(Arc::new(EnumeratorProgram { tool, words }));
    }
    if let Some((tool, words)) = tool("generator", |keys| &keys.generator, MAKER_LIMITS)? {
        roles.generator = Some(Arc::new(GeneratorProgram { tool: Arc::new(tool), words, appends_seed: true }));
    }
    Ok(())
}

/// These cases belong to the problem's own generator, whatever `--generator` says.
fn generated_cases(problem: &mut Problem, keys: &Keys) -> Result<()> {
    if keys.generated.is_empty() {
        return Ok(());
    }
    let mut own = Problem::new(String::new(), problem.root.clone(), &problem.builder);
    own.roles = keys.bundled.as_deref().and_then(bundled::find).map(|bundled| (bundled.roles)()).unwrap_or_default();
    programs(&mut own, &Keys { generator: keys.generator.clone(), ..Keys::default() }, &Keys::default())?;
    let generator = own.roles.generator.ok_or_else(|| error!("[generated] needs a generator; set `generator`"))?;
    for (name, made) in &keys.generated {
        let words =
            shlex::split(&made.words).ok_or_else(|| error!("the words of the case {name} have an unclosed quote"))?;
        if !made.hash.is_empty() && (made.hash.len() < 8 || !made.hash.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            bail!(
                "the hash of the case {name} must be at least 8 hexadecimal digits; leave it out to be told what it is"
            );
        }
        if problem.cases.iter().any(|case| case.name == *name) {
            bail!("the case {name} is both generated and stored; rename one");
        }
        let request = Request { seed: made.seed, size: made.size.unwrap_or(generator.usual_size()), words };
        let recipe = Recipe { generator: generator.clone(), request, hash: Some(made.hash.to_lowercase()) };
        problem.cases.push(Case {
            name: name.clone(),
            input: Data::Generated(Box::new(recipe)),
            answer: None,
            settings: Arc::default(),
        });
    }
    problem.cases.sort_by(|left, right| super::loose::case_order(&left.name, &right.name));
    Ok(())
}

fn expectations(problem: &mut Problem, keys: &Keys) -> Result<()> {
    for (solutions, groups) in &keys.expect {
        let pattern = glob(solutions)?;
        let mut matched: Vec<_> =
            problem.solutions.iter_mut().filter(|entry| pattern.covers(&entry.source.name)).collect();
        if matched.is_empty() {
            notice::warn(format!(
                "{SETTINGS}: [expect.\"{solutions}\"] matches no solution; names look like wrong_answer/a.cpp"
            ));
        }
        for (cases, expected) in groups {
            let covered = glob(cases)?;
            if !problem.cases.iter().any(|case| covered.covers(&case.name)) {
                bail!("[expect.\"{solutions}\"] names `{cases}`, which matches no group or case");
            }
            let verdicts = match expected {
                Expected::One(verdict) => std::slice::from_ref(verdict),
                Expected::AnyOf(verdicts) => verdicts,
            };
            let mut rule = Rule { cases: Some(cases.clone()), refines: true, ..Rule::fails(verdicts) };
            if verdicts.contains(&Verdict::Ac) {
                rule.required.clear();
            }
            matched.iter_mut().for_each(|entry| entry.expectation.rules.push(rule.clone()));
        }
    }
    Ok(())
}

fn scoring(problem: &mut Problem, keys: &Keys) -> Result<()> {
    let is_in = |case: &Case, group: &str| {
        case.name.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let mut groups = Vec::new();
    for (name, scored) in &keys.groups {
        if let Some(unknown) =
            scored.requires.iter().chain([name]).find(|group| !problem.cases.iter().any(|case| is_in(case, group)))
        {
            bail!("[groups.{name}]: there is no case in `{unknown}`; a group is a folder of cases");
        }
        let cases: Vec<&mut Case> = problem.cases.iter_mut().filter(|case| is_in(case, name)).collect();
        let points = scored.points.0;
        let worth = match scored.aggregate {
            Aggregate::PassFail => Worth::up_to(points, Awards::Forbidden),
            Aggregate::Sum => Worth::up_to(points / cases.len() as f64, Awards::Optional),
            Aggregate::Min | Aggregate::Max | Aggregate::Avg => Worth::up_to(points, Awards::Optional),
        };
        let mut members = Vec::new();
        for case in cases {
            if Arc::make_mut(&mut case.settings).worth.replace(worth).is_some() {
                bail!(
                    "[groups.{name}]: the case {} is scored twice; groups must not lie inside one another",
                    case.name
                );
            }
            members.push(Member::Case(case.name.clone()));
        }
        let requires = scored.requires.clone();
        groups.push(Group {
            name: name.clone(),
            members,
            aggregate: scored.aggregate,
            best: Some(points),
            requires,
            ..Group::default()
        });
    }
    if !groups.is_empty() {
        groups.sort_by(|left, right| text::natural_order(&left.name, &right.name));
        problem.scoring = Some(Group::sum_of(groups));
        for case in problem.cases.iter_mut().filter(|case| case.settings.worth.is_none()) {
            Arc::make_mut(&mut case.settings).worth = Some(Worth::up_to(0.0, Awards::Ignored));
        }
    }
    Ok(())
}
