//! A package's submissions, and what its folders and `submissions.yaml` expect of them.

use std::path::Path;

use super::{Package, plain_language};
use crate::base::error::Result;
use crate::base::files;
use crate::base::notice::Notice;
use crate::build::{Languages, Source};
use crate::load::description::Description;
use crate::load::solutions::{folder_of_entry, misspelling, programs_in};
use crate::load::yaml::Yaml;
use crate::problem::{Entry, Expectation, Rule, Verdict, Verdicts, glob};

const FIELDS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// The verdicts that a package's word stands for. The format has no words for MLE and OLE.
fn class(word: &str) -> Option<&'static [Verdict]> {
    Some(match word {
        "AC" | "ACCEPTED" | "CORRECT" => &[Verdict::Ac],
        "WA" | "WRONG_ANSWER" | "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" => &[Verdict::Wa, Verdict::Ole],
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => &[Verdict::Tle],
        "RTE" | "RUN_TIME_ERROR" | "RUN-ERROR" | "MEMORY-LIMIT" => &[Verdict::Re, Verdict::Mle],
        "COMPILER-ERROR" => &[Verdict::Ce],
        _ => return None,
    })
}

fn default_rule(folder: &str, is_legacy: bool) -> Option<Rule> {
    use Verdict::{Ole, Tle, Wa};
    let rule = if folder == "wrong_answer" { Rule::fails(&[Wa, Ole]) } else { Rule::of_folder(folder)? };
    // problemtools looks only at the first failure, and tries again with its safety margin.
    let extra_time = ["wrong_answer", "run_time_error"].contains(&folder).then_some(if is_legacy { 2.0 } else { 1.5 });
    let rule = Rule { first_decides: extra_time.is_some() || folder == "time_limit_exceeded", extra_time, ..rule };
    Some(match folder {
        // The best score is only a bound, which the best solution need not reach.
        "accepted" => Rule { full: false, ..rule },
        "time_limit_exceeded" if is_legacy => rule.or(&[Wa, Ole]),
        "run_time_error" if is_legacy => rule.or(&[Wa, Ole, Tle]),
        _ => rule,
    })
}

/// `rule`, with the fields that `given` has replaced.
fn amended(mut rule: Rule, given: &Yaml) -> Result<Rule> {
    for (verdicts, key) in [(&mut rule.permitted, given.get("permitted")), (&mut rule.required, given.get("required"))]
    {
        if key.is_set() {
            (rule.first_decides, rule.extra_time) = (false, None);
            let classes = key.words()?.into_iter().map(|word| {
                class(&word).ok_or_else(|| key.fault(format!("`{word}` is not one of AC, WA, TLE and RTE")))
            });
            *verdicts = classes.collect::<Result<Vec<_>>>()?.concat().into_iter().collect();
        }
    }
    rule.score = match given.get("score").numbers()?[..] {
        [] => None,
        [exactly] => Some((exactly, exactly)),
        [low, high] => Some((low.max(f64::MIN), high.min(f64::MAX))),
        _ => return Err(given.get("score").fault("expected a number, or two")),
    };
    let must_pass = rule.permitted == [Verdict::Ac].into();
    rule.message = given.get("message").text();
    rule.sets_time_limit = given.get("use_for_time_limit").text().map_or(must_pass, |role| role == "lower");
    Ok(rule)
}

/// DOMjudge's `@EXPECTED_RESULTS@:` comment, which lists the verdicts that may be final.
fn from_comment(program: &Path) -> Option<Rule> {
    let sources = if program.is_dir() {
        files::tree(program).ok()?.into_iter().map(|(_, path)| path).collect()
    } else {
        vec![program.to_owned()]
    };
    sources.iter().find_map(|source| {
        let text = String::from_utf8_lossy(&files::head(source, 1 << 16)).to_uppercase();
        let listed = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
        let required: Verdicts = listed.split([',', ' ']).filter_map(class).flatten().copied().collect();
        Some(if required == [Verdict::Ac].into() {
            Rule { sets_time_limit: false, ..Rule::accepted() }
        } else {
            Rule { required, ..Rule::default() }
        })
    })
}

/// No name in a package has a space, so one in a pattern is only layout, as in `{a, b}`.
fn without_spaces(pattern: &str) -> String {
    pattern.replace(' ', "")
}

pub fn load(problem: &mut Description, package: &Package, languages: &Languages) -> Result<Vec<Entry>> {
    let home = problem.root.join("submissions");
    let declared = Yaml::read(&home.join("submissions.yaml"), &package.constants)?.entries();
    let programs = if home.is_dir() { programs_in(&home)? } else { Vec::new() };
    // A submission is source code. Authors leave their builds beside it, often stale or for another system.
    let is_build = |path: &Path| path.is_file() && languages.of(path).is_none() && files::head(path, 64).contains(&0);
    let (builds, programs): (Vec<_>, Vec<_>) = programs.into_iter().partition(|(_, path)| is_build(path));
    if !builds.is_empty() {
        let names = Vec::from_iter(builds.iter().map(|(name, _)| name.as_str()));
        Notice::CompiledSubmissions {
            problem: problem.name.clone(),
            names: names.iter().map(ToString::to_string).collect(),
        }
        .say();
    }
    let mut entries = Vec::new();
    for (name, path) in programs {
        let folder = folder_of_entry(&name);
        let mut source = Source { name: name.clone(), ..Source::new(&path, &problem.setting) };
        let mut base = default_rule(folder, package.is_legacy).or_else(|| from_comment(&path));
        let (mut rules, mut opted_out) = (Vec::new(), false);
        for (pattern, given) in &declared {
            if !glob(&without_spaces(pattern)).map_err(|fault| given.fault(fault))?.covers(&name) {
                continue;
            }
            source.language = given.get("language").text().map(plain_language).or(source.language);
            source.entry = given.get("entrypoint").text().or(source.entry);
            opted_out |= given.get("use_for_time_limit").text().as_deref() == Some("false");
            match base.take_if(|_| pattern == folder) {
                Some(default) => base = Some(amended(default, given)?),
                None => rules.push(amended(Rule::default(), given)?),
            }
            for (cases, subset) in given.entries().into_iter().filter(|(key, _)| !FIELDS.contains(&key.as_str())) {
                if !subset.is_map() {
                    return Err(subset.fault(format!(
                        "this is neither a pattern with rules under it nor one of {}",
                        FIELDS.join(", ")
                    )));
                }
                let cases = without_spaces(&cases);
                glob(&cases).map_err(|fault| subset.fault(fault))?;
                rules.push(amended(Rule { cases: Some(cases), ..Rule::default() }, &subset)?);
            }
        }
        if let Some(mut base) = base {
            base.sets_time_limit &= !opted_out;
            rules.insert(0, base);
        }
        problem.lost_expectations.extend(misspelling(&home, folder).filter(|_| rules.is_empty()));
        entries.push(Entry { source, expectation: Expectation { rules } });
    }
    Ok(entries)
}
