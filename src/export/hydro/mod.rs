//! Problems for Hydro to import: `problem.yaml`, the statement, and `testdata/` with `config.yaml` in it.

mod config;
mod page;
mod programs;

use serde_json::json;

use super::graders::Linked;
use super::names::{self, Taken};
use super::panel::Panel;
use super::solutions::Filed;
use super::yaml::{self, keys};
use super::{CaseFiles, Export, solutions};
use crate::base::error::Result;
use crate::base::units::show_time;
use crate::problem::Limits;

/// What a site allows unless its administrator says otherwise.
const USUAL_CASES: usize = 100;
const USUAL_TOTAL_SECONDS: u64 = 60;
const USUAL_MEMORY_MIB: u64 = 512;

fn refuse_what_has_no_key(export: &Export) -> Result<()> {
    let (problem, target) = (export.problem, export.target);
    if problem.jury.passes > 1 {
        return Err(target.refusal("several passes", "pass --to icpc"));
    }
    if problem.setting.include.as_ref().is_some_and(|include| include.is_dir()) {
        return Err(target.refusal("the files under include/", "pass --to icpc"));
    }
    for case in &problem.cases {
        if !case.settings.arguments.is_empty() || case.settings.files.is_some() {
            return Err(target.refusal(
                format!("the arguments or files that {} gives to a solution", case.title()),
                "pass --to icpc",
            ));
        }
        if case.settings.checker_arguments != problem.cases[0].settings.checker_arguments {
            return Err(
                target.refusal(format!("that {} has checker arguments of its own", case.title()), "pass --to icpc")
            );
        }
    }
    Ok(())
}

/// The NAME of `NAME.in` and `NAME.out`.
fn file_stem<'a>(export: &Export<'a>) -> Result<Option<&'a str>> {
    let named = &export.problem.named_files;
    let stem = named.input.as_deref().and_then(|name| name.strip_suffix(".in"));
    let stem = stem.filter(|stem| named.output.as_deref().and_then(|name| name.strip_suffix(".out")) == Some(stem));
    match named.input.as_ref().or(named.output.as_ref()) {
        Some(name) if stem.is_none() || export.problem.jury.interactor.is_some() => Err(export.target.refusal(
            format!("the file {name} in place of a standard stream"),
            "it takes only NAME.in together with NAME.out, and no interactor with them",
        )),
        _ => Ok(stem),
    }
}

fn remark_on_limits(export: &Export, runs: usize) {
    let (draft, limits) = (&export.draft, export.problem.limits);
    let total = limits.time.mul_f64(runs as f64);
    if runs > USUAL_CASES {
        draft.remark(format!(
            "a Hydro site allows {USUAL_CASES} cases unless it is set to allow more, and there are {runs}"
        ));
    }
    if total.as_secs_f64() > USUAL_TOTAL_SECONDS as f64 {
        let total = show_time(total);
        draft.remark(format!("the time limits add up to {total}, and a Hydro site allows {USUAL_TOTAL_SECONDS} s unless it is set to allow more"));
    }
    if limits.memory.in_mib() > USUAL_MEMORY_MIB {
        draft.remark(format!(
            "a Hydro site allows {USUAL_MEMORY_MIB} MiB unless it is set to allow more, and the limit is {}",
            limits.memory
        ));
    }
    if limits.output != Limits::DEFAULT.output {
        draft.remark(format!("the output limit of {} is left out: a Hydro site has its own", limits.output));
    }
    if let Some(limit) = export.problem.setting.code_limit {
        draft.remark(format!("the code limit of {limit} is left out: a Hydro site has its own"));
    }
}

/// Returns the solutions that it holds.
pub fn write<'a>(export: &Export<'a>, panel: &Panel) -> Result<Vec<Filed<'a>>> {
    refuse_what_has_no_key(export)?;
    let (problem, draft, graders) = (export.problem, &export.draft, Linked::of(export)?);
    let mut taken = Taken::default();
    let stems = Vec::from_iter(problem.cases.iter().map(|case| taken.fresh(&names::plain(&case.name))));
    let subtasks = config::subtasks(export, panel, &stems)?;
    let (time, memory) = config::limits(export, problem.limits);
    remark_on_limits(export, subtasks.iter().filter_map(|subtask| subtask["cases"].as_array()).map(Vec::len).sum());
    let mut config =
        keys(json!({"time": time, "memory": memory, "filename": file_stem(export)?, "subtasks": subtasks}));

    let files =
        |(case, stem)| CaseFiles { case, input: format!("testdata/{stem}.in"), answer: format!("testdata/{stem}.out") };
    let files = Vec::from_iter(stems.iter().enumerate().map(files));
    export.write_cases(&files)?;
    config.extend(programs::write(export, panel, &graders, &files)?);
    draft.put("testdata/config.yaml", yaml::text(&config))?;
    page::write(export, panel, &files)?;
    solutions::write(export, &graders)
}
