//! A problem's tree of groups as a flat list whose scores add up, which is all that most judges have.

use std::collections::{BTreeSet, HashMap};

use super::Target;
use crate::base::error::{Error, Result};
use crate::problem::{Aggregate, Awards, Case, Dependence, Group, GroupVerdict, Member, Worth, enclosing_groups};

/// Cases are named by their places among the problem's.
#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    pub name: String,
    pub aggregate: Aggregate,
    /// Nothing if the checker decides how many there can be.
    pub points: Option<f64>,
    pub cases: Vec<usize>,
    /// Every case that must pass for it to score.
    pub needs: BTreeSet<usize>,
}

pub fn worth_of(case: &Case) -> Worth {
    case.settings.worth.unwrap_or(Worth::NOTHING)
}

/// A sum of equal shares may be a hair off a round number.
pub fn rounded(points: f64) -> f64 {
    let near = (points * 1e6).round() / 1e6;
    if (near - points).abs() < 1e-9 { near } else { points }
}

struct Flattener<'a> {
    target: Target,
    cases: &'a [Case],
    places: HashMap<&'a str, usize>,
    root: &'a Group,
    gives_parts: bool,
    subtasks: Vec<Subtask>,
}

fn all_groups(group: &Group) -> Vec<&Group> {
    [group].into_iter().chain(group.groups().flat_map(all_groups)).collect()
}

impl Flattener<'_> {
    fn refusal(&self, group: &Group, what: &str) -> Error {
        let name = if group.name.is_empty() { "the problem".into() } else { format!("the group `{}`", group.name) };
        self.target
            .refusal(format!("that {name} {what}"), "change how it scores, or export to the format that it came in")
    }

    fn cases_of(&self, group: &Group) -> Vec<usize> {
        let below = |member: &Member| match member {
            Member::Case(name) => Vec::from_iter(self.places.get(name.as_str()).copied()),
            Member::Group(inner) => self.cases_of(inner),
        };
        group.members.iter().flat_map(below).collect()
    }

    /// The cases of the groups that it requires, directly or through others.
    fn required_by(&self, group: &Group) -> BTreeSet<usize> {
        let (mut names, mut unvisited) = (BTreeSet::new(), Vec::from_iter(&group.requires));
        while let Some(name) = unvisited.pop() {
            if names.insert(name.as_str()) {
                unvisited.extend(
                    all_groups(self.root).into_iter().filter(|own| own.name == *name).flat_map(|own| &own.requires),
                );
            }
        }
        (0..self.cases.len())
            .filter(|&case| enclosing_groups(&self.cases[case].name).any(|own| names.contains(own)))
            .collect()
    }

    fn add(&mut self, group: &Group, mut needs: BTreeSet<usize>) -> Result<()> {
        needs.extend(self.required_by(group));
        if group.best.is_some() && group.best == group.lowest && group.best != group.highest {
            return Err(self.refusal(group, "aims for the lowest score"));
        }
        if group.groups().next().is_none() {
            return self.add_cases(group, self.cases_of(group), needs);
        }
        if group.members.len() > 1 && group.aggregate != Aggregate::Sum || group.aggregate == Aggregate::PassFail {
            return Err(self.refusal(group, "does not add up the groups in it"));
        }
        for (place, member) in group.members.iter().enumerate() {
            let Member::Group(inner) = member else { return Err(self.refusal(group, "holds both groups and cases")) };
            self.add(inner, needs.clone())?;
            if group.stops_at_rejection && place + 1 < group.members.len() {
                match inner.verdict {
                    GroupVerdict::Always => {}
                    GroupVerdict::AllAccepted if inner.groups().next().is_none() => needs.extend(self.cases_of(inner)),
                    _ => return Err(self.refusal(group, "stops at a group that may be accepted in part")),
                }
            }
        }
        Ok(())
    }

    fn add_cases(&mut self, group: &Group, cases: Vec<usize>, needs: BTreeSet<usize>) -> Result<()> {
        let worths = Vec::from_iter(cases.iter().map(|&case| worth_of(&self.cases[case])));
        if worths.iter().any(|worth| worth.rejected != 0.0) {
            return Err(self.refusal(group, "gives points for a rejected case"));
        }
        let is_graded =
            self.gives_parts && worths.iter().any(|worth| [Awards::Optional, Awards::Required].contains(&worth.awards));
        let is_unbounded = is_graded && worths.iter().any(|worth| worth.most.is_none());
        let each = worths.iter().map(|worth| worth.accepted);
        let (aggregate, points) = match group.aggregate {
            Aggregate::PassFail => (Aggregate::PassFail, group.best),
            Aggregate::Min => (if is_graded { Aggregate::Min } else { Aggregate::PassFail }, each.reduce(f64::min)),
            Aggregate::Max => (Aggregate::Max, each.reduce(f64::max)),
            Aggregate::Sum => (Aggregate::Sum, Some(each.sum())),
            Aggregate::Avg => (Aggregate::Avg, Some(each.sum::<f64>() / cases.len() as f64)),
        };
        let is_uneven = worths.iter().any(|worth| worth.accepted != worths[0].accepted);
        if is_uneven && [Aggregate::Min, Aggregate::Max].contains(&aggregate) && self.target != Target::Hydro {
            return Err(self.refusal(group, "pays its lowest or highest case, and those are not all worth the same"));
        }
        let points = points.filter(|_| !is_unbounded).map(rounded);
        let fails_as_one =
            [Aggregate::PassFail, Aggregate::Min].contains(&aggregate) || cases.len() == 1 || points == Some(0.0);
        if group.stops_at_rejection && !fails_as_one {
            return Err(self.refusal(group, "keeps the points from before its first rejected case"));
        }
        if !cases.is_empty() {
            let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
            let name = if name.is_empty() || name == "secret" { "all" } else { name }.into();
            self.subtasks.push(Subtask { name, aggregate, points, cases, needs });
        }
        Ok(())
    }
}

/// Every case is in one of them, in the order of the cases. Those outside the groups are in one that scores nothing.
pub fn flatten(root: &Group, cases: &[Case], target: Target, gives_parts: bool) -> Result<Vec<Subtask>> {
    let places = cases.iter().zip(0..).map(|(case, place)| (case.name.as_str(), place)).collect();
    let mut flattener = Flattener { target, cases, places, root, gives_parts, subtasks: Vec::new() };
    flattener.add(root, BTreeSet::new())?;
    if root.dependence == Dependence::Capping
        && gives_parts
        && flattener.subtasks.iter().any(|own| !own.needs.is_empty())
    {
        return Err(flattener.refusal(root, "caps a group's score by a partial score in one that it requires"));
    }
    let scored = BTreeSet::from_iter(flattener.cases_of(root));
    let mut subtasks = flattener.subtasks;
    let unscored = Vec::from_iter((0..cases.len()).filter(|case| !scored.contains(case)));
    let folder = |&case: &usize| cases[case].name.rsplit_once('/').map_or("unscored", |(folder, _)| folder);
    for run in unscored.chunk_by(|one, next| folder(one) == folder(next)) {
        let (name, cases, needs) = (folder(&run[0]).into(), run.into(), BTreeSet::new());
        subtasks.push(Subtask { name, aggregate: Aggregate::PassFail, points: Some(0.0), cases, needs });
    }
    subtasks.sort_by_key(|subtask| subtask.cases[0]);
    Ok(subtasks)
}

impl Subtask {
    /// As subtasks whose cases are each worth the same, if it is a sum.
    pub fn into_even_parts(self, cases: &[Case]) -> Vec<Self> {
        let worth = |&case: &usize| worth_of(&cases[case]).accepted;
        let runs = Vec::from_iter(self.cases.chunk_by(|one, next| worth(one) == worth(next)));
        if self.aggregate != Aggregate::Sum || runs.len() == 1 {
            return vec![self];
        }
        let part = |(number, run): (usize, &&[usize])| Self {
            name: format!("{}-{number}", self.name),
            points: self.points.map(|_| rounded(run.iter().map(worth).sum())),
            cases: run.to_vec(),
            ..self.clone()
        };
        (1..).zip(&runs).map(part).collect()
    }

    /// The places of those among `others` that hold just the cases that it needs, if there are such.
    pub fn requirements<'a>(&self, others: impl Iterator<Item = (usize, &'a [usize])>) -> Option<Vec<usize>> {
        let inside = Vec::from_iter(
            others.filter(|(_, cases)| !cases.is_empty() && cases.iter().all(|case| self.needs.contains(case))),
        );
        let covered = BTreeSet::from_iter(inside.iter().flat_map(|(_, cases)| cases.iter().copied()));
        (covered == self.needs).then(|| inside.iter().map(|(place, _)| *place).collect())
    }
}
