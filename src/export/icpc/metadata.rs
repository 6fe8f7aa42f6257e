//! `problem.yaml`, and the two files from which DOMjudge takes a legacy package's time limit.

use serde_json::{Value, json};

use super::programs::Checking;
use crate::base::error::Result;
use crate::export::Export;
use crate::export::graders::Linked;
use crate::export::panel::Panel;
use crate::export::solutions::Filed;
use crate::export::statement::{Statement, title_of};
use crate::export::yaml::{self, Keys, keys};

/// The format's usual limit on a solution's source, in KiB.
const USUAL_CODE_LIMIT: u64 = 128;

pub struct Facts<'a> {
    pub panel: &'a Panel,
    pub checking: &'a Checking,
    pub statements: &'a [Statement],
    pub graders: &'a Linked,
    pub filed: &'a [Filed<'a>],
}

/// The same for the same name and title, so that a judge takes a later export for a new version of the problem.
fn uuid(export: &Export, title: &str) -> String {
    let hash = blake3::hash(format!("{}\n{title}", export.problem.name).as_bytes());
    uuid::Builder::from_random_bytes(std::array::from_fn(|place| hash.as_bytes()[place])).into_uuid().to_string()
}

/// The names in a value that is a name, a map with one, or a list of those.
fn names_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(names_in).collect(),
        _ => Vec::from_iter(value.as_str().or(value["name"].as_str())),
    }
}

/// Who made the problem and who may use it, in the target's words.
fn credits(export: &Export, former: &Value) -> Keys {
    let mut own = keys(json!({"license": former["license"], "rights_owner": former["rights_owner"]}));
    let credited = if former["credits"].is_string() { &former["credits"] } else { &former["credits"]["authors"] };
    let authors = [names_in(&former["author"]), names_in(credited)].concat().join(", ");
    let url = if former["source_url"].is_null() { &former["source"]["url"] } else { &former["source_url"] };
    let (source, keywords) = (names_in(&former["source"]).join(", "), names_in(&former["keywords"]).join(" "));
    let if_any = |text: &str| (!text.is_empty()).then(|| json!(text));
    own.extend(keys(if export.is_legacy() {
        json!({"author": if_any(&authors), "source": if_any(&source), "source_url": url, "keywords": if_any(&keywords)})
    } else {
        let each = Vec::from_iter(authors.split(',').flat_map(|part| part.split(" and ")).map(str::trim));
        json!({
            "credits": if former["author"].is_string() { json!({"authors": each}) } else { former["credits"].clone() },
            "source": if former["source_url"].is_null() { former["source"].clone() } else { json!({"name": source, "url": url}) },
            "keywords": if former["keywords"].is_string() { json!(Vec::from_iter(keywords.split_whitespace())) } else { former["keywords"].clone() },
        })
    }));
    own
}

fn limits(export: &Export, facts: &Facts) -> Keys {
    let (problem, programs) = (export.problem, &export.description.programs);
    let (setting, output) = (&problem.setting, export.whole_mib("output limit", problem.limits.output));
    let largest =
        facts.filed.iter().map(|filed| filed.size.div_ceil(1024)).max().filter(|size| *size > USUAL_CODE_LIMIT);
    let jury = programs.checkers.iter().chain(&programs.interactor).map(|program| program.limits).next();
    let is_adapted = matches!(facts.checking, Checking::Adapter { .. });
    keys(json!({
        "memory": export.whole_mib("memory limit", problem.limits.memory),
        "output": output,
        "code": setting.code_limit.map(|limit| limit.in_kib()).max(largest),
        "compilation_time": setting.compile_time.map(|time| time.as_secs_f64().ceil()),
        "compilation_memory": setting.compile_memory.map(|memory| memory.in_mib()),
        "validation_time": jury.map(|limits| limits.time.as_secs_f64().ceil()).filter(|seconds| *seconds > 60.0),
        "validation_memory": jury.map(|limits| limits.memory.in_mib()).filter(|mib| *mib > 2048),
        // The adapter saves the output as a file.
        "validation_output": is_adapted.then_some(output + 8),
    }))
}

fn current(export: &Export, facts: &Facts, title: &str, mut limits: Keys) -> Keys {
    let problem = export.problem;
    let mut kinds = Vec::from_iter(problem.scoring.is_some().then_some("scoring"));
    kinds.extend(facts.panel.is_interactive().then_some("interactive"));
    kinds.extend((problem.jury.passes > 1).then_some("multi-pass"));
    // DOMjudge cannot read a list here.
    let kinds = if kinds.len() > 1 { json!(kinds) } else { json!(kinds.pop().unwrap_or("pass-fail")) };
    let time = problem.limits.time;
    limits.extend(keys(json!({
        "time_limit": time.as_secs_f64(),
        "time_resolution": (time.subsec_nanos() != 0).then_some(time.as_secs_f64()),
        "validation_passes": (problem.jury.passes > 1).then_some(problem.jury.passes),
    })));
    let mut names = Keys::from_iter(facts.statements.iter().map(|own| (own.language.clone(), json!(own.title))));
    names.extend(names.is_empty().then(|| ("en".into(), json!(title))));
    let languages = facts.graders.allowed_languages(export);
    keys(
        json!({"problem_format_version": "2025-09", "type": kinds, "name": names, "limits": limits, "languages": languages}),
    )
}

fn legacy(export: &Export, facts: &Facts, title: &str, limits: Keys, flags: &str) -> Result<Keys> {
    let (problem, draft) = (export.problem, &export.draft);
    let mut validation = vec![if matches!(facts.checking, Checking::Default) { "default" } else { "custom" }];
    validation.extend(facts.panel.is_interactive().then_some("interactive"));
    validation.extend(facts.panel.gives_parts.then_some("score"));
    if let Some(allowed) = facts.graders.allowed_languages(export) {
        draft.remark(format!("only {} may be used, which must be set on the judge", allowed.join(", ")));
    }
    if problem.scoring.is_some() {
        draft.remark("the points need a judge that scores legacy packages, as Kattis does");
    }
    let seconds = problem.limits.time.as_secs_f64();
    draft.put(".timelimit", format!("{seconds}\n"))?;
    draft.put("domjudge-problem.ini", format!("timelimit = {seconds}\n"))?;
    let objective = &export.former_settings()["grading"]["objective"];
    let grading = keys(json!({"show_test_data_groups": true, "objective": objective}));
    Ok(keys(json!({
        "name": title,
        "type": problem.scoring.as_ref().map(|_| "scoring"),
        "grading": problem.scoring.as_ref().map(|_| grading),
        "validation": validation.join(" "),
        "validator_flags": (!flags.is_empty()).then_some(flags),
        "limits": limits,
    })))
}

/// `flags` are those of a legacy package's output validator.
pub fn write(export: &Export, facts: &Facts, flags: &str) -> Result<()> {
    let (former, title, limits) = (export.former_settings(), title_of(export, facts.statements), limits(export, facts));
    if !export.is_legacy() && former["grading"]["objective"] == "min" {
        return Err(export.target.refusal("that the problem aims for the lowest score", "pass --to icpc-legacy"));
    }
    let mut own = if export.is_legacy() {
        legacy(export, facts, &title, limits, flags)?
    } else {
        current(export, facts, &title, limits)
    };
    own.extend(credits(export, &former));
    own.insert("uuid".into(), former["uuid"].as_str().map_or_else(|| uuid(export, &title), Into::into).into());
    export.draft.put("problem.yaml", yaml::text(&own))
}
