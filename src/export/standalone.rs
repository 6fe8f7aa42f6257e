//! The draft, loaded back: its programs must work with nothing but its own files.

use super::Export;
use super::solutions::Filed;
use crate::base::error::{Error, Result, bail};
use crate::base::files::shown;
use crate::base::notice::{self, Progress};
use crate::base::text;
use crate::build::{Built, Flavour, Source};
use crate::judging::Judge;
use crate::load::{self, Options, Place};
use crate::problem::{Problem, Verdict};
use crate::run::Slot;

/// Fails if the package does not load, if one of its own programs does not build, or if a solution that works in the
/// problem does not work there.
pub fn check(export: &Export, solutions: &[Filed]) -> Result<()> {
    let checked = || {
        let progress = Progress::new("trying the package", Some(solutions.len() as u64));
        let package = load::load(Place::Named(export.draft.root()), &Options::default(), &[], &export.problem.builder)?;
        export.pool.with_slot(|slot| package.jury.prepare(slot))?;
        let tried = export.pool.map(solutions.iter(), |slot, filed| {
            let outcome = check_solution(slot, export, &package, filed);
            progress.advance();
            match outcome {
                Err(Error::NotInstalled(_)) => Ok(Some(filed.entry.source.name.clone())),
                outcome => outcome.map(|()| None),
            }
        })?;
        Ok(Vec::from_iter(tried.into_iter().flatten()))
    };
    let untried = notice::quietly(checked).map_err(|fault: Error| fault.within("the package would not stand alone"))?;
    for name in untried {
        export.draft.remark(format!("the solution {name} was not tried in the package: its language is not installed"));
    }
    Ok(())
}

fn check_solution(slot: &mut Slot, export: &Export, package: &Problem, filed: &Filed) -> Result<()> {
    let (name, inner) = (&filed.entry.source.name, format!("{}/{}", filed.folder, filed.name));
    let Some(entry) = package.solutions.iter().find(|entry| entry.source.name == inner) else {
        bail!("{name} would not be found there as {inner}; rename it");
    };
    let Some(fault) = fault_of_copy(slot, package, &entry.source)? else { return Ok(()) };
    // A solution may be meant to crash, or be broken already.
    let problem = export.problem;
    let Ok(original) = problem.builder.build(slot, &filed.entry.source, &problem.policy(Flavour::Release))? else {
        return Ok(());
    };
    match fault {
        Fault::Crashes(_) if crash(slot, package, &original)?.is_some() => Ok(()),
        Fault::Crashes(said) => bail!("{name} crashes there; put what it needs beside it\n{said}"),
        Fault::DoesNotBuild(log) => bail!(
            "{name} does not build there, where no `site` or `std` applies and only headers named in a plain #include are pasted in\n{}",
            text::first_lines(&log, 6)
        ),
        Fault::Reads(path) => {
            bail!("{name} needs {path}, which is not in it; name that file in a plain #include, and its folder with -I")
        }
    }
}

enum Fault {
    DoesNotBuild(String),
    /// A file outside the package, which a variable or the config file leads the compiler to.
    Reads(String),
    Crashes(String),
}

fn fault_of_copy(slot: &mut Slot, package: &Problem, copy: &Source) -> Result<Option<Fault>> {
    let mut built = match package.builder.build(slot, copy, &package.policy(Flavour::Transient))? {
        Ok(built) => built,
        Err(refusal) => return Ok(Some(Fault::DoesNotBuild(refusal.0))),
    };
    if let Some(path) = package.builder.borrowed_header(&built) {
        return Ok(Some(Fault::Reads(shown(path))));
    }
    built.program.env.retain(|(name, _)| name != "PYTHONPATH" && name != "NODE_PATH");
    Ok(crash(slot, package, &built)?.map(Fault::Crashes))
}

/// What a program says if it crashes on the package's first case. A missing module shows only when it is run.
fn crash(slot: &mut Slot, package: &Problem, built: &Built) -> Result<Option<String>> {
    let is_native = built.language.as_ref().is_some_and(|language| language.is_native());
    let Some(case) = package.cases.first().filter(|_| !is_native) else { return Ok(None) };
    let trial = package.open(slot, case)?;
    let outcome = Judge::new(package, built, package.limits).ignoring_output().once(slot, &trial)?;
    Ok((outcome.verdict() == Some(Verdict::Re)).then(|| text::both_ends(&outcome.stderr, 3)))
}
