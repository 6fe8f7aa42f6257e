//! The subtasks of `config.yaml`.

use serde_json::{Value, json};

use crate::base::error::Result;
use crate::export::Export;
use crate::export::adapter::Scoring;
use crate::export::panel::Panel;
use crate::export::subtasks::{self, Subtask, rounded, worth_of};
use crate::export::yaml::keys;
use crate::problem::{Aggregate, Dependence, Limits};

/// Hydro takes a score of 0 for none, and gives such subtasks what the others leave of this.
const FULL_SCORE: f64 = 100.0;

/// The time and the memory.
pub fn limits(export: &Export, limits: Limits) -> (String, String) {
    let millis = limits.time.as_micros().div_ceil(1000);
    (format!("{millis}ms"), format!("{}m", export.whole_mib("memory limit", limits.memory)))
}

fn of_problem(export: &Export, panel: &Panel) -> Result<Vec<Subtask>> {
    let cases = &export.problem.cases;
    let Some(root) = &export.problem.scoring else {
        let (name, cases, needs) = (String::new(), (0..cases.len()).collect(), Default::default());
        return Ok(vec![Subtask { name, aggregate: Aggregate::PassFail, points: Some(FULL_SCORE), cases, needs }]);
    };
    if export.former_settings()["grading"]["objective"] == "min" {
        return Err(export.target.refusal("that the problem aims for the lowest score", "pass --to icpc-legacy"));
    }
    let subtasks = subtasks::flatten(root, cases, export.target, panel.gives_parts)?;
    for subtask in &subtasks {
        let refusal =
            |what: &str| export.target.refusal(format!("that the group `{}` {what}", subtask.name), "pass --to icpc");
        if subtask.points.is_none() {
            return Err(refusal("has scores with no maximum"));
        }
        let needs_graded =
            panel.gives_parts && subtask.needs.iter().any(|&case| Scoring::of(&cases[case]).rule == "part");
        if needs_graded && root.dependence != Dependence::Full {
            return Err(refusal("scores when a group that it requires has only a part of its points"));
        }
    }
    if panel.gives_parts && panel.scale != crate::problem::Scale::FractionOrPercent {
        export
            .draft
            .remark("if the checker gives a case a part of its points, Hydro rounds that down to a whole number");
    }
    Ok(subtasks)
}

/// A case needs a score of its own in a sum, and where it is not worth what its subtask is.
fn entry(export: &Export, id: usize, subtask: &Subtask, required: &[usize], stems: &[String]) -> Result<Value> {
    let (problem, points) = (export.problem, subtask.points.unwrap_or_default());
    let kind = match subtask.aggregate {
        // Hydro does not run the cases of a `min` or `max` that is worth nothing.
        _ if points == 0.0 => "sum",
        Aggregate::PassFail | Aggregate::Min => "min",
        Aggregate::Sum | Aggregate::Avg => "sum",
        Aggregate::Max => "max",
    };
    let share = if subtask.aggregate == Aggregate::Avg { subtask.cases.len() as f64 } else { 1.0 };
    let case = |&place: &usize| {
        let (case, stem) = (&problem.cases[place], &stems[place]);
        let own = worth_of(case).accepted / share;
        let is_uneven = [Aggregate::Min, Aggregate::Max].contains(&subtask.aggregate) && own != points;
        let score = (points > 0.0 && (kind == "sum" || is_uneven)).then_some(own);
        let (time, memory) =
            case.settings.limit_share.map(|own| limits(export, problem.limits.shared(Some(own)))).unzip();
        keys(
            json!({"input": format!("{stem}.in"), "output": format!("{stem}.out"), "score": score, "time": time, "memory": memory}),
        )
    };
    if points < 0.0 {
        return Err(export
            .target
            .refusal(format!("that the group `{}` has {points} points", subtask.name), "pass --to icpc-legacy"));
    }
    let required = Some(Vec::from_iter(required.iter().map(|place| place + 1))).filter(|ids| !ids.is_empty());
    let cases = Vec::from_iter(subtask.cases.iter().map(case));
    Ok(keys(json!({"id": id, "type": kind, "score": points, "if": required, "cases": cases})).into())
}

/// `stems` are the names of the cases' files.
pub fn subtasks(export: &Export, panel: &Panel, stems: &[String]) -> Result<Vec<Value>> {
    let mut listed: Vec<(Subtask, Vec<usize>)> = Vec::new();
    for subtask in of_problem(export, panel)? {
        let earlier = listed.iter().map(|(own, _)| own.cases.as_slice()).enumerate();
        // What is not just some earlier subtasks becomes one, for no points.
        let required = subtask.requirements(earlier).unwrap_or_else(|| {
            let (name, cases) = (format!("{}-required", subtask.name), subtask.needs.iter().copied().collect());
            listed.push((
                Subtask { name, aggregate: Aggregate::PassFail, points: Some(0.0), cases, needs: Default::default() },
                Vec::new(),
            ));
            vec![listed.len() - 1]
        });
        listed.push((subtask, required));
    }
    let total = rounded(listed.iter().filter_map(|(own, _)| own.points).sum());
    if let Some((worthless, _)) = listed.iter().find(|(own, _)| own.points == Some(0.0) && total < FULL_SCORE) {
        let what = format!("that `{}` scores nothing while all the points add up to only {total}", worthless.name);
        return Err(export.target.refusal(what, "make them add up to 100"));
    }
    (1..).zip(&listed).map(|(id, (subtask, required))| entry(export, id, subtask, required, stems)).collect()
}
