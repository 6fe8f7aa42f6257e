//! Luogu's test data: a flat folder, whose `config.yml` has an entry for each case.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::description::{Description, JURY_LIMITS, RoleProgram};
use super::formats::mentions_a_key;
use super::subtasks::{FULL_SCORE, Subtask, Test, share_out};
use super::yaml::Yaml;
use super::{loose, solutions};
use crate::base::error::Result;
use crate::base::files::{self, name_of};
use crate::base::notice::Notice;
use crate::base::units::{Size, parse_duration, parse_size};
use crate::build::{Builder, Graders};
use crate::check::Mode;
use crate::problem::{Aggregate, Dependence, InputForm, Scale};

const SETTINGS: &str = "config.yml";
const DEFAULT_LIMITS: (Duration, Size) = (Duration::from_secs(1), Size::mib(128));

pub fn is_package(folder: &Path) -> bool {
    mentions_a_key(&folder.join(SETTINGS), &["timeLimit", "memoryLimit", "subtaskId", "isPretest"])
        || mentions_a_key(&folder.join(SETTINGS), &["in"]) && mentions_a_key(&folder.join(SETTINGS), &["score"])
}

pub fn read(root: &Path, builder: &Builder) -> Result<Description> {
    let mut problem = Description { case_folders: None, ..Description::of_package(root, InputForm::Tidied) };
    problem.comparison.mode = Mode::Trimmed;
    Arc::make_mut(&mut problem.setting).dialect.site = Some("luogu".into());
    read_programs(&mut problem);
    let subtasks = read_subtasks(root, &Yaml::read(&root.join(SETTINGS), &Default::default())?)?;
    problem.set_subtasks(subtasks, Scale::FractionOrPercent, Dependence::Full)?;
    problem.solutions = solutions::find(&mut problem, builder.languages())?;
    Ok(problem)
}

/// An `interactive_lib.cpp` marks the problem as interactive, and is linked with each solution unless it is empty.
fn read_programs(problem: &mut Description) {
    let (checker, library) = (problem.root.join("checker.cpp"), problem.root.join("interactive_lib.cpp"));
    let program =
        |role| RoleProgram::packaged(role, problem.source(&checker, &Arc::new(problem.role_setting())), JURY_LIMITS);
    let talks = String::from_utf8_lossy(&files::head(&checker, 1 << 22)).contains("registerInteraction");
    if talks {
        (problem.programs.interactor, problem.interactor_judges_alone) = (Some(program("interactor")), true);
    } else if checker.is_file() {
        problem.programs.checkers = vec![program("checker")];
    }
    if !files::head(&library, 1 << 22).trim_ascii().is_empty() {
        Arc::make_mut(&mut problem.setting).graders = Graders::of(vec![library]);
    }
}

fn read_subtasks(root: &Path, config: &Yaml) -> Result<Vec<Subtask>> {
    let (cases, mut entries) = (loose::find_cases(root)?, HashMap::<_, _>::from_iter(config.entries()));
    // An entry has the name of the case's input or of its answer.
    let keys_of = cases.iter().map(|case| case.files().filter_map(|path| entries.remove(&name_of(path))).last());
    let keys = Vec::from_iter(keys_of.map(Option::unwrap_or_default));
    if let Some((_, stray)) = entries.into_iter().min_by(|one, other| one.0.cmp(&other.0)) {
        return Err(stray.fault("no case has a file of this name; add the case, or remove the entry"));
    }
    let stated = keys.iter().map(|keys| keys.get("score").points()).collect::<Result<Vec<_>>>()?;
    let mut grouped: BTreeMap<u64, Vec<Test>> = BTreeMap::new();
    for ((case, keys), points) in cases.into_iter().zip(&keys).zip(share_out(FULL_SCORE, &stated)) {
        let time = keys.get("timeLimit").quantity("ms", parse_duration)?.unwrap_or(DEFAULT_LIMITS.0);
        let memory = keys.get("memoryLimit").quantity("K", parse_size)?.unwrap_or(DEFAULT_LIMITS.1);
        let id = keys.get("subtaskId").count()?.unwrap_or(0);
        grouped.entry(id).or_default().push(Test { case, points, limits: (time, memory) });
    }
    let aggregate = aggregate_of(&grouped);
    let subtask = |(id, tests): (u64, Vec<Test>)| {
        let points =
            if aggregate == Aggregate::Min { tests[0].points } else { tests.iter().map(|test| test.points).sum() };
        Subtask { name: format!("subtask{id}"), points, aggregate, requires: Vec::new(), tests }
    };
    Ok(grouped.into_iter().map(subtask).collect())
}

/// How a subtask adds up is set on the site, and is in no file. The scores give it away: where a subtask pays its
/// lowest case, each case carries all of its points.
fn aggregate_of(subtasks: &BTreeMap<u64, Vec<Test>>) -> Aggregate {
    let is_level = |tests: &Vec<Test>| tests.iter().all(|test| test.points == tests[0].points);
    let lowest_total: f64 = subtasks.values().map(|tests| tests[0].points).sum();
    let total: f64 = subtasks.values().flatten().map(|test| test.points).sum();
    if subtasks.values().all(is_level) && lowest_total == FULL_SCORE && total > FULL_SCORE {
        Notice::SubtasksPayLowest { file: SETTINGS }.say();
        return Aggregate::Min;
    }
    Aggregate::Sum
}
