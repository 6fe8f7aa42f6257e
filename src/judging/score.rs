//! Points, from the cases up through the groups.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CaseResult, group_of};
use crate::base::units::decimal;
use crate::problem::{Aggregate, Dependence, Group, GroupVerdict, Member, Verdict, enclosing_groups};

const EPSILON: f64 = 1e-6;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    pub name: String,
    pub points: f64,
    pub best: Option<f64>,
    pub accepted: bool,
    /// Its place among the groups of `problem.toml`, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Score>,
}

impl Score {
    /// Whether no better score is known to be possible.
    pub fn is_best(&self) -> bool {
        self.best.is_none_or(|best| (self.points - best).abs() < EPSILON)
    }

    pub fn of_group(&self, name: &str) -> Option<&Self> {
        self.outermost(&|own| own == name).pop()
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
    /// The largest share that a case of each group can earn.
    caps: HashMap<&'a str, f64>,
    fault: Option<String>,
}

/// The score, and what is wrong with the problem if a group left its range. A case that was not run scores nothing.
pub fn of(scoring: &Group, cases: &[CaseResult]) -> (Score, Option<String>) {
    let mut grader = Grader {
        cases: cases.iter().map(|case| (case.name.as_str(), case)).collect(),
        barred: barred_groups(scoring, cases),
        caps: caps(scoring, cases),
        fault: None,
    };
    (grader.grade(scoring), grader.fault)
}

/// The groups that require one which was not passed, directly or through others.
fn barred_groups<'a>(scoring: &'a Group, cases: &[CaseResult]) -> HashSet<&'a str> {
    let mut passed: HashMap<&str, bool> = HashMap::new();
    for case in cases {
        let is_short = if scoring.dependence == Dependence::Full { case.partial } else { case.earned_nothing() };
        for group in enclosing_groups(&case.name) {
            *passed.entry(group).or_insert(true) &= case.verdict == Some(Verdict::Ac) && !is_short;
        }
    }
    let (mut dependants, mut unvisited) = (HashMap::<&str, Vec<&str>>::new(), vec![scoring]);
    while let Some(group) = unvisited.pop() {
        for required in &group.requires {
            dependants.entry(required).or_default().push(&group.name);
        }
        unvisited.extend(group.groups());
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

/// For each group, the least share of any case that it requires, directly or through other groups.
fn caps<'a>(scoring: &'a Group, cases: &[CaseResult]) -> HashMap<&'a str, f64> {
    let mut caps = HashMap::new();
    let mut shares = Vec::from_iter(cases.iter().filter_map(|case| Some((case.share?, group_of(&case.name)))));
    shares.retain(|_| scoring.dependence == Dependence::Capping);
    shares.sort_by(|one, other| one.0.total_cmp(&other.0));
    for (share, group) in shares {
        let mut reached = vec![group];
        while let Some(required) = reached.pop() {
            for group in scoring.groups().filter(|group| group.requires.iter().any(|own| own == required)) {
                caps.entry(group.name.as_str()).or_insert_with(|| {
                    reached.push(&group.name);
                    share
                });
            }
        }
    }
    caps
}

impl<'a> Grader<'a> {
    fn grade(&mut self, group: &'a Group) -> Score {
        let mut score =
            Score { name: group.name.clone(), best: group.best, declared: group.declared, ..Score::default() };
        if self.barred.contains(group.name.as_str()) {
            return score;
        }
        let cap = self.caps.get(group.name.as_str()).copied().unwrap_or(1.0);
        let points = |case: &CaseResult| case.score.unwrap_or(0.0) * (cap / case.share.unwrap_or(1.0)).min(1.0);
        let mut members: Vec<(bool, f64)> = Vec::new();
        for member in &group.members {
            members.push(match member {
                Member::Case(name) => {
                    self.cases.get(name.as_str()).map_or((false, 0.0), |case| (!case.failed(), points(case)))
                }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A case that is accepted with these points, or with none is wrong.
    fn case(name: &str, points: Option<f64>) -> CaseResult {
        let verdict = Some(if points.is_some() { Verdict::Ac } else { Verdict::Wa });
        let (score, partial) = (Some(points.unwrap_or(0.0)), points == Some(0.0));
        CaseResult { name: name.into(), verdict, score, partial, ..CaseResult::default() }
    }

    fn group(name: &str, cases: &[&str], requires: &[&str]) -> Group {
        Group {
            name: name.into(),
            members: cases.iter().map(|name| Member::Case(name.to_string())).collect(),
            best: Some(10.0),
            requires: requires.iter().map(|name| name.to_string()).collect(),
            ..Group::default()
        }
    }

    #[test]
    fn each_aggregate_and_verdict_of_a_group() {
        use Aggregate::{Avg, Max, Min, PassFail, Sum};
        use GroupVerdict::{AllAccepted, Always, AnyAccepted};
        let cases = [case("a", Some(2.0)), case("b", Some(6.0)), case("wrong", None)];
        for (members, aggregate, verdict, stops_at_rejection, expected) in [
            (&["a", "b"][..], PassFail, AllAccepted, false, (10.0, true)),
            (&["a", "wrong"], PassFail, AllAccepted, false, (0.0, false)),
            (&["a", "not run"], PassFail, AllAccepted, false, (0.0, false)),
            (&["a", "b"], Avg, AllAccepted, true, (4.0, true)),
            (&["a", "b"], Min, AllAccepted, false, (2.0, true)),
            (&["a", "b"], Max, AllAccepted, false, (6.0, true)),
            (&["a", "wrong", "b"], Sum, AnyAccepted, false, (8.0, true)),
            (&["a", "wrong", "b"], Sum, AllAccepted, true, (2.0, false)),
            (&["wrong"], Sum, AnyAccepted, false, (0.0, false)),
            (&[], Avg, AnyAccepted, false, (0.0, true)),
            (&["wrong"], Sum, Always, false, (0.0, true)),
        ] {
            let (score, fault) =
                of(&Group { aggregate, verdict, stops_at_rejection, ..group("g", members, &[]) }, &cases);
            assert_eq!(((score.points, score.accepted), fault), (expected, None), "{members:?} {aggregate:?}");
            assert_eq!(score.to_string(), format!("{} of 10", expected.0));
        }
    }

    #[test]
    fn a_partly_right_case_lets_pass_bars_or_caps_the_groups_that_require_it() {
        let least = |name, case, requires| Group { aggregate: Aggregate::Min, ..group(name, &[case], requires) };
        let groups = vec![least("a", "a/1", &[]), least("b", "b/1", &["a"]), least("c", "c/1", &["b"])];
        let part =
            |name, share: f64| CaseResult { share: Some(share), partial: true, ..case(name, Some(10.0 * share)) };
        let cases = [part("a/1", 0.5), case("b/1", Some(10.0)), part("c/1", 0.8)];
        for (dependence, total) in [(Dependence::Passing, 23.0), (Dependence::Full, 5.0), (Dependence::Capping, 15.0)] {
            assert_eq!(of(&Group { dependence, ..Group::sum_of(groups.clone()) }, &cases).0.points, total);
        }
    }

    #[test]
    fn rounding_neither_costs_the_best_score_nor_leaves_the_range() {
        let ranged =
            Group { aggregate: Aggregate::Sum, lowest: Some(2.0), highest: Some(10.0), ..group("g", &["a"], &[]) };
        for (points, is_best, is_outside) in [
            (10.0 - 1e-7, true, false),
            (10.0 - 1e-5, false, false),
            (10.0 + 1e-5, false, true),
            (2.0 - 1e-7, false, false),
            (2.0 - 1e-5, false, true),
        ] {
            let (score, fault) = of(&ranged, &[case("a", Some(points))]);
            assert_eq!((score.is_best(), score.points == 10.0, fault.is_some()), (is_best, is_best, is_outside));
        }
        let unbounded = Group { best: None, ..ranged };
        let (score, fault) = of(&unbounded, &[case("a", Some(10.0 + 1e-7))]);
        assert!(score.is_best() && fault.is_none());
    }

    #[test]
    fn the_outermost_groups_leave_out_those_inside_them() {
        let inner = Group { name: "x".into(), ..Group::sum_of(vec![group("x/a", &[], &[]), group("b", &[], &[])]) };
        let (score, _) = of(&Group::sum_of(vec![inner, group("y/a", &[], &[])]), &[]);
        let names =
            |wanted: &dyn Fn(&str) -> bool| Vec::from_iter(score.outermost(wanted).iter().map(|one| &*one.name));
        assert_eq!(names(&|name| name.ends_with('a')), ["x/a", "y/a"]);
        assert_eq!(names(&|_| true), ["x", "y/a"]);
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(32))]

        #[test]
        fn a_requirement_reaches_through_a_chain_in_any_order(names in Just(vec!["a", "b", "c", "d"]).prop_shuffle()) {
            let chain = |name: &&str| match *name {
                "a" => group("a", &["a/1", "a/2"], &[]),
                "b" => group("b", &["b/1"], &["a"]),
                "c" => group("c", &["c/1"], &["b", "c"]),
                _ => group("d", &["d/1"], &["sample"]),
            };
            let scoring = Group::sum_of(names.iter().map(chain).collect());
            let total = |first, sample: &str| {
                let others = ["a/2", "b/1", "c/1", "d/1", sample].map(|name| case(name, Some(1.0)));
                of(&scoring, &[&[case("a/1", first)][..], &others].concat()).0.points
            };
            prop_assert_eq!(total(Some(1.0), "sample/1"), 40.0);
            prop_assert_eq!(total(None, "sample/1"), 10.0);
            prop_assert_eq!(total(Some(0.0), "sample/1"), 20.0);
            prop_assert_eq!(total(Some(1.0), "samples/1"), 30.0);
        }
    }
}
