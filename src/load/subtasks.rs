//! Subtasks as olympiads have them, made into cases and a tree of scores.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::description::Description;
use crate::base::error::{Result, bail};
use crate::base::units::Size;
use crate::problem::{Aggregate, Awards, Case, Dependence, Group, Member, Scale, Worth};

/// What a problem is worth where it does not say.
pub const FULL_SCORE: f64 = 100.0;

#[derive(Clone)]
pub struct Test {
    /// Its name does not yet hold its subtask's.
    pub case: Case,
    /// What it is worth. Where a subtask pays its lowest or highest case, that is usually all its points.
    pub points: f64,
    pub limits: (Duration, Size),
}

pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub aggregate: Aggregate,
    pub requires: Vec<String>,
    pub tests: Vec<Test>,
}

/// Gives what the stated scores leave of `total` to the others, in whole points. The last ones get the remainder.
pub fn share_out(total: f64, stated: &[Option<f64>]) -> Vec<f64> {
    let left = (total - stated.iter().flatten().sum::<f64>()).max(0.0);
    let mut waiting = stated.iter().filter(|score| score.is_none()).count() as f64;
    let (each, remainder) = ((left / waiting).floor(), left % waiting);
    let mut next = || {
        waiting -= 1.0;
        each + (remainder - waiting).clamp(0.0, 1.0)
    };
    stated.iter().map(|score| score.unwrap_or_else(&mut next)).collect()
}

fn check_names(subtasks: &[Subtask]) -> Result<()> {
    let mut names = HashSet::new();
    for Subtask { name, tests, .. } in subtasks {
        if !names.insert(name) {
            bail!("there are two of {name}; give each subtask a number of its own");
        }
        if tests.is_empty() {
            bail!("{name} has no cases; add some, or remove it");
        }
    }
    for Subtask { name, requires, .. } in subtasks {
        if let Some(unknown) = requires.iter().find(|required| !names.contains(required)) {
            bail!("{name} depends on {unknown}, which does not exist; correct the number");
        }
    }
    Ok(())
}

impl Description {
    /// Makes these all of its cases. They are named after their subtasks if there are several.
    pub fn set_subtasks(&mut self, subtasks: Vec<Subtask>, scale: Scale, dependence: Dependence) -> Result<()> {
        check_names(&subtasks)?;
        let is_only = subtasks.len() == 1;
        let (mut groups, mut limits, mut names) = (Vec::new(), Vec::new(), HashSet::new());
        for Subtask { name: group, points: best, aggregate, requires, tests } in subtasks {
            let (mut members, each) = (Vec::new(), tests.iter().map(|test| test.points));
            let reachable = match aggregate {
                Aggregate::Min => each.fold(best, f64::min),
                Aggregate::Max => each.fold(0.0, f64::max),
                _ => each.sum(),
            };
            for Test { mut case, points, limits: own } in tests {
                let name = if is_only { case.name } else { format!("{group}/{}", case.name) };
                // One file may be listed twice, and then scores twice.
                let is_new = |candidate: &String| !names.contains(candidate);
                let repeats = (2..).map(|count| format!("{name}-{count}"));
                case.name = [name.clone()].into_iter().chain(repeats).find(is_new).unwrap_or_default();
                names.insert(case.name.clone());
                let worth =
                    Worth::up_to(if aggregate == Aggregate::Min { points.min(best) } else { points }, Awards::Optional);
                Arc::make_mut(&mut case.settings).worth = Some(Worth { scale, ..worth });
                members.push(Member::Case(case.name.clone()));
                self.cases.push(case);
                limits.push(own);
            }
            // Equal shares of a round number may add up to a hair more or less.
            let best = Some(if (reachable - best).abs() > 1e-6 { reachable } else { best });
            groups.push(Group { name: group, members, aggregate, best, requires, ..Group::default() });
        }
        self.limit_each_case(&limits);
        self.scoring = match groups.pop_if(|_| is_only) {
            Some(only) => Some(Group { name: String::new(), requires: Vec::new(), ..only }),
            None => (!groups.is_empty()).then(|| Group { dependence, ..Group::sum_of(groups) }),
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_goes_in_whole_points_and_the_last_get_more() {
        assert_eq!(share_out(100.0, &[None; 3]), [33.0, 33.0, 34.0]);
        assert_eq!(share_out(100.0, &[None, Some(89.0), None, None]), [3.0, 89.0, 4.0, 4.0]);
        assert_eq!(share_out(100.0, &[Some(120.0), None]), [120.0, 0.0]);
        assert_eq!(share_out(100.0, &[Some(30.0)]), [30.0]);
    }
}
