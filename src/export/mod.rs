//! From a loaded problem to a package that another judge takes.
//!
//! What is common to the targets is worked out first, as plain data: the [`Panel`] of programs that judge an output,
//! and the groups as a flat list of subtasks. Each target's writer then fills a [`Draft`]. The draft is loaded
//! back, so that its programs are known to work without the problem's own folder, and only then gets its name.
//!
//! What a target cannot express is an error if it could change a verdict or a score, and is otherwise listed.

mod adapter;
mod draft;
mod graders;
mod hydro;
mod icpc;
mod names;
mod panel;
mod program;
mod scripts;
mod solutions;
mod standalone;
mod statement;
mod subtasks;
mod tex;
mod validation;
mod yaml;

pub use self::program::Program;
use std::path::Path;
use std::sync::Arc;

use self::draft::Draft;
use self::panel::Panel;
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result, bail, error};
use crate::base::files;
use crate::base::notice::Progress;
use crate::base::units::Size;
use crate::load::{self, Description};
use crate::problem::{Case, Described, Problem, without_crlf};
use crate::run::{Pool, Slot};

/// The jury is tried on the first few of these that have something to show.
const CASES_OFFERED: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The ICPC package format of 2025-09, for BAPCtools and newer judges
    Icpc,
    /// The legacy ICPC format, for DOMjudge, Kattis and problemtools
    IcpcLegacy,
    /// A problem for Hydro to import
    Hydro,
}

impl Target {
    fn title(self) -> &'static str {
        match self {
            Self::Icpc => "an ICPC package",
            Self::IcpcLegacy => "a legacy ICPC package",
            Self::Hydro => "Hydro",
        }
    }

    /// The error for something that it cannot express.
    fn refusal(self, what: impl std::fmt::Display, fix: &str) -> Error {
        error!("{} cannot express {what}; {fix}", self.title())
    }
}

/// What was written.
pub struct Exported {
    pub cases: usize,
    pub solutions: usize,
    /// What the package lacks, or does in another way. None of it changes a verdict on the cases.
    pub remarks: Vec<String>,
}

/// One problem on its way to one target.
struct Export<'a> {
    pool: &'a Pool,
    problem: &'a Problem,
    description: &'a Description,
    /// For a bundled problem, the one that describes what its built-in validator takes.
    spec: Option<Arc<Described>>,
    target: Target,
    draft: Draft,
}

/// The name of a case's input and of its answer, within the package.
struct CaseFiles {
    case: usize,
    input: String,
    answer: String,
}

impl Export<'_> {
    fn is_sample(&self, case: &Case) -> bool {
        if !self.description.samples.is_empty() {
            return self.description.samples.contains(&case.name);
        }
        load::is_sample(&case.name)
    }

    /// The input and the answer that solutions are judged on here, made now if need be.
    fn data_of(&self, slot: &mut Slot, case: &Case) -> Result<(Blob, Blob)> {
        let trial = self.problem.open(slot, case)?;
        let answer = match trial.answer {
            Some(answer) if self.problem.jury.minds_line_ends(&case.settings) || self.problem.raw => answer,
            Some(answer) => without_crlf(&answer).cannot("read an answer")?,
            None if self.problem.jury.interactor.is_some() => Blob::default(),
            None => bail!("{} has no answer; write one, or set `reference` in problem.toml", case.title()),
        };
        Ok((trial.input, answer))
    }

    fn write_cases(&self, all: &[CaseFiles]) -> Result<()> {
        let progress = Progress::new("writing cases", Some(all.len() as u64));
        let write = |slot: &mut Slot, files: &CaseFiles| {
            let (input, answer) = self.data_of(slot, &self.problem.cases[files.case])?;
            progress.advance();
            self.draft.put(&files.input, input)?;
            self.draft.put(&files.answer, answer)
        };
        self.pool.map(all.iter(), write).map(drop)
    }

    /// The `problem.yaml` of a problem that came as a package, for what judging has no use for.
    fn former_settings(&self) -> serde_json::Value {
        let text = files::read_text(&self.problem.root.join("problem.yaml")).unwrap_or_default();
        yaml_serde::from_str(&text).unwrap_or_default()
    }

    /// Every target counts in whole MiB.
    fn whole_mib(&self, what: &str, size: Size) -> u64 {
        let mib = size.0.div_ceil(Size::mib(1).0);
        if Size::mib(mib) != size {
            self.draft.remark(format!("the {what} of {size} is rounded up to {mib} MiB"));
        }
        mib
    }

    /// The target builds solutions with flags of its own.
    fn remark_on_building(&self) {
        let dialect = &self.problem.setting.dialect;
        for (key, value) in [("site", &dialect.site), ("std", &dialect.standard)] {
            if let Some(value) = value {
                self.draft.remark(format!("`{key} = {value}` is left out: the judge has compiler flags of its own"));
            }
        }
    }

    /// Fails if the checker or the interactor cannot tell right from wrong.
    fn try_jury(&self, slot: &mut Slot) -> Result<()> {
        let Problem { jury, cases, .. } = self.problem;
        if jury.only_compares() {
            return Ok(());
        }
        if jury.is_trusted {
            self.draft.remark("`trust_checker` is left out: pass --trust-checker to judge with the package here");
        }
        cases
            .iter()
            .take(CASES_OFFERED)
            .try_for_each(|case| self.problem.open(slot, case).and_then(|trial| jury.require_sound(slot, &trial)))
    }
}

/// Writes the package to `out`, which must not exist: a zip archive if its name ends in `.zip`, and else a folder.
pub fn export(
    pool: &Pool,
    problem: &Problem,
    description: &Description,
    target: Target,
    out: &Path,
) -> Result<Exported> {
    load::require_cases(problem)?;
    if let Some(shown) = problem.cases.iter().find(|case| case.settings.is_shown_exchange) {
        bail!("{} shows an exchange, and is no input for the interactor; replace it or remove it", shown.title());
    }
    pool.with_slot(|slot| problem.jury.prepare(slot))?;
    let spec = problem.roles.spec.clone().or_else(|| validation::bundled_spec(description));
    let export = Export { pool, problem, description, spec, target, draft: Draft::new(out, problem.builder.cache())? };
    pool.with_slot(|slot| export.try_jury(slot))?;
    let panel = Panel::of(&export)?;
    export.remark_on_building();
    if !load::self_tests(problem)?.is_empty() {
        export.draft.remark("invalid_input, invalid_output and valid_output are left out: they judge no solution");
    }
    let solutions = match target {
        Target::Icpc | Target::IcpcLegacy => icpc::write(&export, &panel)?,
        Target::Hydro => hydro::write(&export, &panel)?,
    };
    standalone::check(&export, &solutions)?;
    // Hydro imports an archive of problems, each in a folder.
    let top_folder = (target == Target::Hydro).then(|| names::plain(&problem.name));
    let remarks = export.draft.publish(top_folder.as_deref())?;
    Ok(Exported { cases: problem.cases.len(), solutions: solutions.len(), remarks })
}
