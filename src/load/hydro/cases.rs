//! A Hydro problem's subtasks: those that it lists, or else those that the names of its files imply.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::error::Result;
use crate::base::files::stem_of;
use crate::base::units::{Size, parse_duration, parse_size};
use crate::load::description::Description;
use crate::load::loose;
use crate::load::subtasks::{FULL_SCORE, Subtask, Test, share_out};
use crate::load::yaml::Yaml;
use crate::problem::{Aggregate, Case, Data};

type Limits = (Duration, Size);

pub const DEFAULT_LIMITS: Limits = (Duration::from_secs(1), Size::mib(256));

/// The limits that a problem, subtask or case sets, and otherwise the outer ones.
fn limits_of(holder: &Yaml, outer: Limits) -> Result<Limits> {
    let time = holder.get("time").measure("ms", parse_duration)?;
    Ok((time.unwrap_or(outer.0), holder.get("memory").measure("M", parse_size)?.unwrap_or(outer.1)))
}

/// To Hydro, a score of 0 is none.
fn stated_scores(holders: &[Yaml]) -> Result<Vec<Option<f64>>> {
    holders.iter().map(|holder| Ok(holder.get("score").points()?.filter(|score| *score > 0.0))).collect()
}

/// The items of a list, in the order of their ids if each has one.
fn by_id(list: &Yaml) -> Result<Vec<Yaml>> {
    let (mut items, id) = (list.items()?, |item: &Yaml| item.get("id").count().ok().flatten());
    if items.iter().all(|item| id(item).is_some()) {
        items.sort_by_key(id);
    }
    Ok(items)
}

pub fn subtask_name(id: impl std::fmt::Display) -> String {
    format!("subtask{id}")
}

pub fn read(problem: &mut Description, config: &Yaml) -> Result<Vec<Subtask>> {
    let limits = limits_of(config, DEFAULT_LIMITS)?;
    (problem.limits.time, problem.limits.memory) = limits;
    if config.get("cases").is_in_use() {
        let whole = empty_subtask(&Yaml::default(), 1, FULL_SCORE, Aggregate::Sum)?;
        return Ok(vec![with_listed_tests(whole, problem, config, limits)?]);
    }
    let listed = by_id(&config.get("subtasks"))?;
    if !listed.iter().any(|subtask| subtask.get("cases").is_in_use()) {
        problem.case_folders = None;
        return found_subtasks(loose::find_cases(&problem.root)?, &listed, limits);
    }
    let mut subtasks = Vec::new();
    for ((place, keys), points) in (1..).zip(&listed).zip(share_out(FULL_SCORE, &stated_scores(&listed)?)) {
        let subtask = empty_subtask(keys, place, points, Aggregate::Min)?;
        subtasks.push(with_listed_tests(subtask, problem, keys, limits_of(keys, limits)?)?);
    }
    Ok(subtasks)
}

fn empty_subtask(keys: &Yaml, usual_id: u64, points: f64, usual_aggregate: Aggregate) -> Result<Subtask> {
    let kind = keys.get("type");
    let aggregate = match kind.text().as_deref() {
        None => usual_aggregate,
        Some("min") => Aggregate::Min,
        Some("sum") => Aggregate::Sum,
        Some("max") => Aggregate::Max,
        Some(other) => return Err(kind.fault(format!("`{other}` is none of `min`, `sum` and `max`"))),
    };
    let name = subtask_name(keys.get("id").text().unwrap_or(usual_id.to_string()));
    let requires = keys.get("if").words()?.iter().map(subtask_name).collect();
    Ok(Subtask { name, points, aggregate, requires, tests: Vec::new() })
}

/// A case with no score of its own has a share of what is left of a sum, and else all of its subtask's.
fn case_scores(subtask: &Subtask, stated: &[Option<f64>]) -> Vec<f64> {
    match subtask.aggregate {
        Aggregate::Sum => share_out(subtask.points, stated),
        _ => stated.iter().map(|score| score.unwrap_or(subtask.points)).collect(),
    }
}

fn with_listed_tests(mut subtask: Subtask, problem: &Description, holder: &Yaml, outer: Limits) -> Result<Subtask> {
    let (listed, nothing) = (by_id(&holder.get("cases"))?, || Data::Text(Default::default()));
    let data = |key: Yaml| match key.text().as_deref() {
        None | Some("") => Ok(None),
        Some("/dev/null") => Ok(Some(nothing())),
        Some(name) => {
            problem.existing(name).map(|path| Some(Data::File(path.into()))).map_err(|fault| key.fault(fault))
        }
    };
    for (keys, points) in listed.iter().zip(case_scores(&subtask, &stated_scores(&listed)?)) {
        let input = data(keys.get("input"))?.ok_or_else(|| keys.fault("it needs an `input`"))?;
        let name = stem_of(keys.get("input").text().unwrap_or_default().as_ref());
        // Hydro hands a checker an empty answer where a case has none.
        let answer = data(keys.get("output"))?.or((!problem.programs.checkers.is_empty()).then(nothing));
        let case = Case { name, input, answer, settings: Default::default() };
        subtask.tests.push(Test { case, points, limits: limits_of(keys, outer)? });
    }
    Ok(subtask)
}

/// The 2 of `data2-7` and of `abc100_2_7`: the first of the two numbers that end a name.
fn subtask_in_name(case: &str) -> Option<u64> {
    let (front, place) = case.rsplit_once(['-', '_'])?;
    place.parse::<u64>().ok()?;
    front.rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// `listed` may give the found subtasks their scores and limits.
fn found_subtasks(cases: Vec<Case>, listed: &[Yaml], outer: Limits) -> Result<Vec<Subtask>> {
    let mut found: BTreeMap<u64, Vec<Case>> = BTreeMap::new();
    for case in cases {
        found.entry(subtask_in_name(&case.name).unwrap_or(1)).or_default().push(case);
    }
    let keys_for = |id: &u64| {
        let has_id =
            |(place, keys): &(u64, &Yaml)| keys.get("id").text().unwrap_or(place.to_string()) == id.to_string();
        (1..).zip(listed).find(has_id).map(|(_, keys)| keys.clone()).unwrap_or_default()
    };
    let keys = Vec::from_iter(found.keys().map(keys_for));
    let mut subtasks = Vec::new();
    for (((id, cases), keys), points) in found.into_iter().zip(&keys).zip(share_out(FULL_SCORE, &stated_scores(&keys)?))
    {
        let sums = !keys.is_set() && subtask_in_name(&cases[0].name).is_none();
        let subtask = empty_subtask(keys, id, points, if sums { Aggregate::Sum } else { Aggregate::Min })?;
        let (limits, scores) = (limits_of(keys, outer)?, case_scores(&subtask, &vec![None; cases.len()]));
        let tests = cases.into_iter().zip(scores).map(|(case, points)| Test { case, points, limits }).collect();
        subtasks.push(Subtask { tests, ..subtask });
    }
    Ok(subtasks)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_subtask_is_the_first_of_two_numbers_that_end_a_name() {
        let names = ["data2-7", "abc100_2_7", "p1-x03_4", "0-1", "a_1", "7", "3-1a", "2__1"];
        assert_eq!(names.map(super::subtask_in_name), [Some(2), Some(2), Some(3), Some(0), None, None, None, None]);
    }
}
