//! Points, from the cases up through the groups.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::CaseResult;
use crate::base::units::decimal;
use crate::problem::{Aggregate, Group, GroupVerdict, Member, Verdict, enclosing_groups};

const EPSILON: f64 = 1e-6;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    pub name: String,
    pub points: f64,
    pub best: Option<f64>,
    pub accepted: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Score>,
}

impl Score {
    /// Whether no better score is known to be possible.
    pub fn is_best(&self) -> bool {
        self.best.is_none_or(|best| (self.points - best).abs() < EPSILON)
    }

    /// The groups below this one whose names are `wanted`, without those inside them.
    pub fn outermost(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<&Self> {
        self.groups
            .iter()
            .flat_map(|group| if wanted(&group.name) { vec![group] } else { group.outermost(wanted) })
            .collect()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let of = self.best.map_or_else(String::new, |best| format!(" of {}", decimal(best, 4)));
        out.pad(&format!("{}{of}", decimal(self.points, 4)))
    }
}

struct Grader<'a> {
    cases: HashMap<&'a str, &'a CaseResult>,
    /// The groups that score nothing for lack of another.
    barred: HashSet<&'a str>,
    fault: Option<String>,
}

/// The score, and what is wrong with the problem if a group left its range. A case that was not run scores nothing.
pub fn of(scoring: &Group, cases: &[CaseResult]) -> (Score, Option<String>) {
    let mut grader = Grader {
        cases: cases.iter().map(|case| (case.name.as_str(), case)).collect(),
        barred: barred_groups(scoring, cases),
        fault: None,
    };
    (grader.grade(scoring), grader.fault)
}

/// The groups that require one which was not passed, directly or through others.
fn barred_groups<'a>(scoring: &'a Group, cases: &[CaseResult]) -> HashSet<&'a str> {
    let mut passed: HashMap<&str, bool> = HashMap::new();
    for case in cases {
        for group in enclosing_groups(&case.name) {
            *passed.entry(group).or_insert(true) &= case.verdict == Some(Verdict::Ac) && !case.earned_nothing();
        }
    }
    let (mut dependants, mut unvisited) = (HashMap::<&str, Vec<&str>>::new(), vec![scoring]);
    while let Some(group) = unvisited.pop() {
        for required in &group.requires {
            dependants.entry(required).or_default().push(&group.name);
        }
        unvisited.extend(group.members.iter().filter_map(|member| match member {
            Member::Group(inner) => Some(inner),
            Member::Case(_) => None,
        }));
    }
    let mut unmet: Vec<&str> = dependants.keys().copied().filter(|group| passed.get(group) != Some(&true)).collect();
    let mut barred = HashSet::new();
    while let Some(group) = unmet.pop() {
        let waiting = dependants.remove(group).unwrap_or_default();
        barred.extend(&waiting);
        unmet.extend(waiting);
    }
    barred
}

impl<'a> Grader<'a> {
    fn grade(&mut self, group: &'a Group) -> Score {
        let mut score = Score { name: group.name.clone(), best: group.best, ..Score::default() };
        if self.barred.contains(group.name.as_str()) {
            return score;
        }
        let mut members: Vec<(bool, f64)> = Vec::new();
        for member in &group.members {
            members.push(match member {
                Member::Case(name) => self
                    .cases
                    .get(name.as_str())
                    .map_or((false, 0.0), |case| (!case.failed(), case.score.unwrap_or(0.0))),
                Member::Group(inner) => {
                    let inner = self.grade(inner);
                    let outcome = (inner.accepted, inner.points);
                    score.groups.push(inner);
                    outcome
                }
            });
            if group.stops_at_rejection && members.last().is_some_and(|(accepted, _)| !accepted) {
                break;
            }
        }
        let all_accepted = members.iter().all(|(accepted, _)| *accepted);
        score.accepted = match group.verdict {
            GroupVerdict::AllAccepted => all_accepted,
            GroupVerdict::AnyAccepted => all_accepted || members.iter().any(|(accepted, _)| *accepted),
            GroupVerdict::Always => true,
        };
        let points = members.iter().map(|(_, points)| *points);
        score.points = match group.aggregate {
            Aggregate::PassFail => group.best.filter(|_| all_accepted).unwrap_or(0.0),
            Aggregate::Sum => points.fold(0.0, |sum, points| sum + points),
            Aggregate::Avg => points.sum::<f64>() / members.len().max(1) as f64,
            Aggregate::Min => points.reduce(f64::min).unwrap_or(0.0),
            Aggregate::Max => points.reduce(f64::max).unwrap_or(0.0),
        };
        // Thirds of a hundred should add up to a hundred.
        score.points = group.best.filter(|_| score.is_best()).unwrap_or(score.points);
        if group.lowest.is_some_and(|low| score.points < low - EPSILON)
            || group.highest.is_some_and(|high| score.points > high + EPSILON)
        {
            self.fault.get_or_insert(format!(
                "the group `{}` scores {}, outside its range",
                group.name,
                decimal(score.points, 4)
            ));
        }
        score
    }
}
