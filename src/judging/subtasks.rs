//! The subtasks of a scored problem: which inputs are legal in each, and who earns one despite failing such an input.

use std::collections::{BTreeMap, HashSet};

use super::{SolutionResult, group_of};
use crate::base::error::{Error, Result};
use crate::base::text::{escape_line, some_of};
use crate::problem::{Aggregate, Case, Group, Problem, Verdict, enclosing_groups};
use crate::run::{Pool, Slot};

/// A validator program takes a process for each pair of a case and a subtask, so it gets this many failures of a folder.
const FAILURES_VALIDATED: usize = 3;

/// A group that has cases of its own, and points for them.
pub struct Subtask<'a> {
    pub group: &'a Group,
    /// There is at least one.
    pub cases: Vec<&'a Case>,
    /// Its own, and those of the groups that it requires.
    pub judged_on: Vec<&'a Case>,
    /// Whether the spec or a validator says which inputs are legal in it.
    pub has_known_bounds: bool,
}

/// Points that a solution should have lost.
pub struct Unearned {
    pub solution: String,
    pub subtask: String,
    pub message: String,
    pub fix: String,
}

/// These cases, and those that must be passed too before they give points.
pub fn with_required<'a>(problem: &'a Problem, cases: &[&'a Case]) -> Vec<&'a Case> {
    let groups = problem.scoring.as_ref().map(Group::with_inner).unwrap_or_default();
    let mut needed: HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    loop {
        let touched: HashSet<&str> = needed.iter().flat_map(|name| enclosing_groups(name)).collect();
        let is_touched = |group: &&&Group| touched.contains(group.name.as_str());
        let required: HashSet<&str> =
            groups.iter().filter(is_touched).flat_map(|group| &group.requires).map(String::as_str).collect();
        let is_required = |case: &&Case| enclosing_groups(&case.name).any(|group| required.contains(group));
        let before = needed.len();
        needed.extend(problem.cases.iter().filter(is_required).map(|case| case.name.as_str()));
        if needed.len() == before {
            return problem.cases.iter().filter(|case| needed.contains(case.name.as_str())).collect();
        }
    }
}

impl Subtask<'_> {
    pub fn name(&self) -> &str {
        &self.group.name
    }

    /// Whether one failed case loses all of it. Only then does it matter which further cases it is judged on.
    pub fn fails_as_one(&self) -> bool {
        [Aggregate::PassFail, Aggregate::Min].contains(&self.group.aggregate)
    }

    pub fn is_earned_by(&self, result: &SolutionResult) -> bool {
        let score = result.score.as_ref().and_then(|total| total.of_group(self.name()));
        score.is_some_and(|score| score.accepted && score.points > 0.0 && score.is_best())
    }

    /// What to write, for it to require these groups as well.
    pub fn how_to_require(&self, others: &[&str]) -> String {
        let name = escape_line(self.name());
        if self.group.declared.is_none() {
            return format!("make {name} depend on {}", escape_line(some_of(others, others.len())));
        }
        let all = self.group.requires.iter().map(String::as_str).chain(others.iter().copied());
        format!("set requires = {} in [groups.{name}]", escape_line(toml::Value::from(Vec::from_iter(all)).to_string()))
    }

    fn has_bounds(&self) -> bool {
        !self.cases[0].settings.spec_groups.is_empty() || self.cases[0].settings.has_validator_arguments()
    }

    fn allows(&self, slot: &mut Slot, problem: &Problem, case: &Case) -> Result<bool> {
        let input = problem.input_to_validate(slot, case);
        match input.and_then(|input| problem.validate(slot, &input, &self.cases[0].settings)) {
            // That a generator or a validator fails is reported with the case itself.
            Err(Error::Role(_)) => Ok(false),
            fault => Ok(fault?.is_none()),
        }
    }
}

pub struct Subtasks<'a> {
    pool: &'a Pool,
    problem: &'a Problem,
    /// In the order of the problem's settings.
    pub all: Vec<Subtask<'a>>,
}

impl<'a> Subtasks<'a> {
    pub fn of(pool: &'a Pool, problem: &'a Problem) -> Result<Self> {
        let mut all = Vec::new();
        for group in problem.scoring.iter().flat_map(Group::subtasks) {
            let names: HashSet<&str> = group.own_cases().collect();
            let cases = Vec::from_iter(problem.cases.iter().filter(|case| names.contains(case.name.as_str())));
            if !cases.is_empty() {
                all.push(Subtask { group, judged_on: with_required(problem, &cases), cases, has_known_bounds: false });
            }
        }
        let mut subtasks = Self { pool, problem, all };
        if subtasks.have_different_bounds()? {
            // One subtask usually has no further bounds. Those of any other that lacks them are only in the statement.
            let widest = subtasks.all.iter().rposition(|subtask| !subtask.has_bounds());
            for (place, subtask) in subtasks.all.iter_mut().enumerate() {
                subtask.has_known_bounds = subtask.has_bounds() || Some(place) == widest;
            }
        }
        Ok(subtasks)
    }

    /// A validator may be told the subtask and pay no heed, so it must be seen to refuse the last case somewhere.
    fn have_different_bounds(&self) -> Result<bool> {
        if self.all.iter().any(|subtask| !subtask.cases[0].settings.spec_groups.is_empty()) {
            return Ok(true);
        }
        let Some(last) = self.all.last().and_then(|subtask| subtask.cases.last()) else { return Ok(false) };
        let bounded = self.all.iter().filter(|subtask| subtask.has_bounds());
        let refuses = |slot: &mut Slot, own: &Subtask| Ok((!own.allows(slot, self.problem, last)?).then_some(()));
        Ok(self.pool.find(bounded, refuses)?.is_some())
    }

    pub fn are_legal_in(&self, subtask: &Subtask, cases: &[&Case]) -> Result<bool> {
        let is_refused = |slot: &mut Slot, case: &&Case| Ok((!subtask.allows(slot, self.problem, case)?).then_some(()));
        Ok(self.pool.find(cases.iter(), is_refused)?.is_none())
    }

    /// For each subtask that some of these solutions earn although they fail a case that is legal in it.
    pub fn unearned(&self, results: &[SolutionResult]) -> Result<Vec<Unearned>> {
        let mut found = Vec::new();
        for subtask in self.all.iter().filter(|subtask| subtask.has_known_bounds && subtask.fails_as_one()) {
            let legal = self.legal_failures(subtask, results)?;
            let Some((solution, case)) = legal.first() else { continue };
            let (name, mut required) = (escape_line(subtask.name()), Vec::new());
            for (_, case) in &legal {
                required.extend(self.group_to_require(subtask, case)?);
            }
            required.dedup();
            let (shown, case) = (escape_line(solution), escape_line(&case.name));
            found.push(Unearned {
                solution: (*solution).into(),
                subtask: subtask.name().into(),
                message: format!("{shown} earns the subtask {name}, but fails {case}, which is a legal input of it"),
                fix: match &required[..] {
                    [] => format!("copy that case into {name}"),
                    groups => subtask.how_to_require(groups),
                },
            });
        }
        Ok(found)
    }

    /// One case of each folder that is legal in the subtask, with a solution that fails it and still earns the subtask.
    fn legal_failures<'r>(&self, subtask: &Subtask, results: &'r [SolutionResult]) -> Result<Vec<(&'r str, &'a Case)>> {
        let mut failures = BTreeMap::new();
        for result in results.iter().filter(|result| subtask.is_earned_by(result)) {
            for failure in result.failures().filter(|case| case.verdict != Some(Verdict::Je)) {
                let case = &self.problem.cases[failure.position as usize];
                failures.entry(failure.position).or_insert((result.solution.as_str(), case));
            }
        }
        let most = if subtask.cases[0].settings.has_validator_arguments() { FAILURES_VALIDATED } else { usize::MAX };
        let (failures, mut legal) = (Vec::from_iter(failures.into_values()), Vec::new());
        for folder in failures.chunk_by(|(_, one), (_, next)| group_of(&one.name) == group_of(&next.name)) {
            legal.extend(self.pool.find(folder.iter().take(most), |slot, &(solution, case)| {
                Ok(subtask.allows(slot, self.problem, case)?.then_some((solution, case)))
            })?);
        }
        Ok(legal)
    }

    /// The case's own subtask or folder, if all of that is legal in `subtask` and does not require it in turn.
    fn group_to_require(&self, subtask: &Subtask, case: &'a Case) -> Result<Option<&'a str>> {
        let home = self.all.iter().find(|other| other.cases.iter().any(|own| own.name == case.name));
        let name = home.map_or(group_of(&case.name), |home| &home.group.name);
        let is_inside = |own: &&Case| enclosing_groups(&own.name).any(|group| group == name);
        let cases = with_required(self.problem, &Vec::from_iter(self.problem.cases.iter().filter(is_inside)));
        let is_circular = cases.iter().any(|own| own.name == subtask.cases[0].name);
        Ok((!cases.is_empty() && !is_circular && self.are_legal_in(subtask, &cases)?).then_some(name))
    }
}
