//! The groups of a problem: which cases each holds, and which one a new input belongs in.

use std::collections::HashSet;

use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::judging::group_of;
use crate::load::is_sample;
use crate::problem::{Case, Described, Group, Problem};
use crate::run::Slot;

/// The cases in one of a spec's groups.
pub fn cases_in<'a>(problem: &'a Problem, spec: &Described, group: &str) -> Vec<&'a Case> {
    problem.cases.iter().filter(|case| spec.groups_of(&case.name).iter().any(|own| own == group)).collect()
}

/// The folder of cases that a new input should join, among those whose names start with `within`.
///
/// That is the first with bounds of its own that the input meets, since a solution that it exposes should lose the
/// easiest group that it can. Failing that it is the last scored group, which usually has no further bounds. Nothing if
/// folders mean neither bounds nor points.
pub fn group_for<'a>(
    slot: &mut Slot,
    problem: &'a Problem,
    spec: Option<&Described>,
    input: &Blob,
    within: &str,
) -> Result<Option<&'a str>> {
    let (mut seen, mut last_scored) = (HashSet::new(), None);
    let scored: HashSet<&str> = problem
        .scoring
        .iter()
        .flat_map(Group::with_inner)
        .filter(|group| group.best != Some(0.0))
        .flat_map(Group::own_cases)
        .collect();
    for case in &problem.cases {
        let (folder, is_scored) = (group_of(&case.name), scored.contains(case.name.as_str()));
        let counts = !is_sample(folder) && (is_scored || problem.scoring.is_none());
        if !counts || !format!("{folder}/").starts_with(within) || !seen.insert(folder) {
            continue;
        }
        let spec_groups = spec.map(|spec| spec.groups_of(&case.name)).unwrap_or_default();
        let has_bounds = !spec_groups.is_empty() || case.settings.has_validator_arguments();
        if !has_bounds && !is_scored {
            continue;
        }
        let breach = spec.map(|spec| spec.breach_of_groups(input, &spec_groups)).transpose()?.flatten();
        match problem.validate(slot, input, &case.settings) {
            Ok(None) if breach.is_none() && has_bounds => return Ok(Some(folder)),
            Ok(None) if breach.is_none() => last_scored = Some(folder),
            Ok(_) | Err(Error::Role(_)) => {}
            Err(other) => return Err(other),
        }
    }
    Ok(last_scored)
}
