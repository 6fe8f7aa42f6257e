//! The groups of a scored problem, in the two ways that ICPC packages give points.

use serde_json::{Value, json};

use super::layout::{Folder, Item, Placed, Purpose, data_folder};
use crate::base::error::Result;
use crate::export::panel::Panel;
use crate::export::subtasks::{self, Subtask, rounded, worth_of};
use crate::export::yaml::{Keys, keys};
use crate::export::{Export, names};
use crate::problem::{Aggregate, Group, GroupVerdict, Member};

pub fn layout(export: &Export, panel: &Panel, root: &Group, samples: &[usize]) -> Result<Folder> {
    let cases = &export.problem.cases;
    // Only the legacy format leaves the worth of every case open.
    let came_as_legacy = root.name.is_empty() && cases.iter().all(|case| worth_of(case).most.is_none());
    if export.is_legacy() && came_as_legacy {
        return Ok(mirrored_data(export, root, samples));
    }
    let mut subtasks = subtasks::flatten(root, cases, export.target, panel.gives_parts)?;
    subtasks.retain(|own| own.points != Some(0.0) || !own.cases.iter().all(|case| samples.contains(case)));
    let subtasks = Vec::from_iter(subtasks.into_iter().flat_map(|own| own.into_even_parts(cases)));
    let total = subtasks.iter().map(|own| own.points).sum::<Option<f64>>().map(rounded);
    if export.is_legacy() {
        return Ok(legacy_data(export, &subtasks, total, samples));
    }
    let sample = Folder::of_cases(export, "sample", Keys::new(), samples, Purpose::Shown);
    Ok(data_folder(Keys::new(), sample, current_secret(export, panel, &subtasks, total, samples)?))
}

fn max_score(points: Option<f64>) -> Value {
    points.map_or(json!("unbounded"), |points| json!(points))
}

/// Copies of the cases that a subtask needs.
fn gate(export: &Export, name: &str, keys: Keys, subtask: &Subtask) -> Folder {
    Folder::of_cases(export, name, keys, &Vec::from_iter(subtask.needs.iter().copied()), Purpose::Required)
}

/// `require_pass` may name only the samples and earlier groups that pass or fail. Any other need gets such a group.
fn current_secret(
    export: &Export,
    panel: &Panel,
    subtasks: &[Subtask],
    total: Option<f64>,
    samples: &[usize],
) -> Result<Folder> {
    const SAMPLES: usize = usize::MAX;
    let (mut groups, mut requirements) = (Vec::<Folder>::new(), Vec::new());
    let mut nameable = Vec::from_iter((!panel.gives_parts).then_some((SAMPLES, samples)));
    for subtask in subtasks {
        let refusal =
            |what: String, fix| export.target.refusal(format!("that the group `{}` {what}", subtask.name), fix);
        let aggregation = match subtask.aggregate {
            Aggregate::PassFail => "pass-fail",
            Aggregate::Sum => "sum",
            Aggregate::Avg if subtask.points.is_some() => "sum",
            Aggregate::Min => "min",
            Aggregate::Avg => {
                return Err(refusal("averages scores that have no maximum".into(), "pass --to icpc-legacy"));
            }
            Aggregate::Max => return Err(refusal("scores its best case".into(), "pass --to icpc-legacy")),
        };
        if let Some(points) = subtask.points.filter(|points| points.fract() != 0.0 || *points < 0.0) {
            return Err(refusal(format!("has {points} points"), "make that a whole number, or pass --to icpc-legacy"));
        }
        let required = subtask.requirements(nameable.iter().copied()).unwrap_or_else(|| {
            let nothing = keys(json!({"max_score": 0, "score_aggregation": "pass-fail"}));
            groups.push(gate(export, &format!("{}-required", subtask.name), nothing, subtask));
            requirements.push(Vec::new());
            vec![groups.len() - 1]
        });
        if subtask.aggregate == Aggregate::PassFail {
            nameable.push((groups.len(), &subtask.cases));
        }
        let own = keys(json!({"max_score": max_score(subtask.points), "score_aggregation": aggregation}));
        groups.push(Folder::of_cases(export, &subtask.name, own, &subtask.cases, Purpose::Counted));
        requirements.push(required);
    }
    let settled = names::in_order(groups.iter().map(|group| group.name.as_str()));
    let path = |&place: &usize| if place == SAMPLES { "sample".into() } else { format!("secret/{}", settled[place]) };
    for (group, required) in groups.iter_mut().zip(requirements).filter(|(_, required)| !required.is_empty()) {
        group.keys.insert("require_pass".into(), required.iter().map(path).collect());
    }
    let own = keys(json!({"max_score": max_score(total), "score_aggregation": "sum"}));
    Ok(Folder::new("secret", own, groups.into_iter().map(Item::Folder).collect()))
}

/// Each key is written everywhere, since it would otherwise be inherited. But DOMjudge refuses a range with no end, and
/// no group above one that has none has a range either.
fn legacy_keys(flags: &str, stops: bool, each: f64, most: Option<f64>) -> Keys {
    let range = most.map(|most| format!("0 {most}"));
    keys(
        json!({"grader_flags": flags, "on_reject": if stops { "break" } else { "continue" }, "accept_score": each, "range": range}),
    )
}

fn worthless() -> Keys {
    legacy_keys("first_error", true, 0.0, Some(0.0))
}

fn legacy_word(aggregate: Aggregate) -> &'static str {
    match aggregate {
        Aggregate::PassFail | Aggregate::Min => "min",
        Aggregate::Sum => "sum",
        Aggregate::Max => "max",
        Aggregate::Avg => "avg",
    }
}

/// The format has no dependencies, so a group starts with copies of the cases that it needs, and stops if one fails.
fn legacy_group(export: &Export, subtask: &Subtask) -> Folder {
    let fails_as_one = [Aggregate::PassFail, Aggregate::Min].contains(&subtask.aggregate);
    let each = match subtask.aggregate {
        Aggregate::PassFail => subtask.points.unwrap_or_default(),
        _ => worth_of(&export.problem.cases[subtask.cases[0]]).accepted,
    };
    let flags = format!(
        "first_error {}{}",
        legacy_word(subtask.aggregate),
        if fails_as_one { "" } else { " accept_if_any_accepted" }
    );
    let own = |name| {
        Folder::of_cases(
            export,
            name,
            legacy_keys(&flags, fails_as_one, each, subtask.points),
            &subtask.cases,
            Purpose::Counted,
        )
    };
    if subtask.needs.is_empty() {
        return own(&subtask.name);
    }
    let parts = [gate(export, "1-required", worthless(), subtask), own("2-scored")];
    Folder::new(
        &subtask.name,
        legacy_keys("first_error sum", true, 0.0, subtask.points),
        parts.map(Item::Folder).into(),
    )
}

fn legacy_data(export: &Export, subtasks: &[Subtask], total: Option<f64>, samples: &[usize]) -> Folder {
    let groups = subtasks.iter().map(|subtask| Item::Folder(legacy_group(export, subtask))).collect();
    let secret =
        Folder::new("secret", legacy_keys("first_error sum accept_if_any_accepted", false, 0.0, total), groups);
    let sample = Folder::of_cases(export, "sample", worthless(), samples, Purpose::Shown);
    data_folder(legacy_keys("first_error ignore_sample", false, 0.0, total), sample, secret)
}

/// A group of a legacy package, as it was. `is_range_inherited` says whether a group above it has one.
fn mirrored(export: &Export, group: &Group, is_range_inherited: bool) -> Folder {
    let (low, high) = (group.lowest.unwrap_or(f64::NEG_INFINITY), group.highest.unwrap_or(f64::INFINITY));
    let range = (is_range_inherited || low.is_finite() || high.is_finite()).then(|| format!("{low} {high}"));
    if let Some(range) = range.as_ref().filter(|_| low < 0.0 || high.is_infinite()) {
        export.draft.remark(format!(
            "like the package that it came from, this is not for DOMjudge, which refuses `range: {range}`"
        ));
    }
    let last_part = |name: &str| name.rsplit('/').next().unwrap_or(name).to_owned();
    let (mut items, mut worth) = (Vec::new(), None);
    for member in &group.members {
        match member {
            Member::Group(inner) => items.push(Item::Folder(mirrored(export, inner, range.is_some()))),
            Member::Case(name) => {
                let Some(case) = export.problem.cases.iter().position(|case| case.name == *name) else { continue };
                worth = export.problem.cases[case].settings.worth;
                items.push(Item::Case(Placed { name: last_part(name), case, purpose: Purpose::Counted }));
            }
        }
    }
    let verdict = match group.verdict {
        GroupVerdict::AllAccepted => "first_error",
        GroupVerdict::AnyAccepted => "first_error accept_if_any_accepted",
        GroupVerdict::Always => "always_accept",
    };
    let flags = format!("{verdict} {}", legacy_word(group.aggregate));
    let mut own = legacy_keys(&flags, group.stops_at_rejection, worth.map_or(0.0, |worth| worth.accepted), None);
    own.extend(keys(json!({"range": range, "reject_score": worth.map_or(0.0, |worth| worth.rejected)})));
    Folder::new(&last_part(&group.name), own, items)
}

fn mirrored_data(export: &Export, root: &Group, samples: &[usize]) -> Folder {
    let mut data = mirrored(export, root, false);
    if !samples.is_empty() && !data.items.iter().any(|item| item.name() == "sample") {
        let flags = format!("{} ignore_sample", data.keys["grader_flags"].as_str().unwrap_or_default());
        data.keys.insert("grader_flags".into(), flags.into());
        data.items.insert(0, Item::Folder(Folder::of_cases(export, "sample", worthless(), samples, Purpose::Shown)));
    }
    data
}
