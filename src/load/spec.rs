//! Finding and reading a problem's spec.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::description::Description;
use crate::base::error::{Error, Result, bail, error};
use crate::base::files::{self, folder_of, shown};
use crate::base::notice::Notice;
use crate::problem::{Case, Data, Described, Problem};
use crate::spec::Spec;

const USUAL_NAME: &str = "input.spec";
/// A refusal says which readings of a line so many stored inputs rule out.
const INPUTS_CONSULTED: usize = 20;

/// The spec that lies where one is looked for when none is named.
fn found(root: &Path, solution: Option<&Path>) -> Option<PathBuf> {
    let own = solution.map(|source| source.with_extension("spec")).filter(|spec| Some(spec.as_path()) != solution);
    let beside = solution.map(|source| folder_of(source).join(USUAL_NAME));
    [own, Some(root.join(USUAL_NAME)), beside].into_iter().flatten().find(|path| path.symlink_metadata().is_ok())
}

/// The first few inputs that are stored and small.
fn stored_inputs(cases: &[Case]) -> Vec<Vec<u8>> {
    let text = |case: &Case| match &case.input {
        Data::File(path) => std::fs::read(path).ok(),
        Data::Text(text) => text.slice(0, text.len()).ok(),
        Data::Generated(_) => None,
    };
    cases.iter().filter(|case| case.is_small()).filter_map(text).take(INPUTS_CONSULTED).collect()
}

fn read(path: &Path, cases: &[Case]) -> Result<Described> {
    let name = shown(path);
    if path.is_dir() {
        bail!("the spec {name} is a folder; name the file that describes the inputs");
    }
    let text = files::read_text(path)?;
    let explained = |_| Spec::parse_beside(&text, &Vec::from_iter(stored_inputs(cases).iter().map(Vec::as_slice)));
    let spec = Spec::parse(&text).or_else(explained).map_err(|mistake| error!("{name}: {mistake}"))?;
    for warning in spec.warnings() {
        Notice::SpecWarning { spec: name.clone(), warning: warning.to_string() }.say();
    }
    Ok(Described::new(name, spec))
}

/// The spec that fills a problem's roles, or else the one in its folder: a bundled problem has one that fills none.
pub fn spec_of(problem: &Problem) -> Result<Option<Arc<Described>>> {
    if let Some(spec) = &problem.roles.spec {
        return Ok(Some(spec.clone()));
    }
    found(&problem.root, None).map(|path| read(&path, &problem.cases).map(Arc::new)).transpose()
}

impl Description {
    /// Takes the spec that lies by the problem or the solution, unless one has been named.
    pub fn find_spec(&mut self, solution: Option<&Path>) {
        if self.programs.spec.is_none() && self.programs.bundled.is_none() {
            self.programs.spec = found(&self.root, solution);
        }
    }

    /// A spec that is named and is no file is still an error.
    pub fn drop_faulty_spec(&mut self) {
        if let Some(Err(Error::BadInput(mistake))) =
            self.programs.spec.as_deref().filter(|path| path.is_file()).map(|path| read(path, &self.cases))
        {
            Notice::SpecDropped { mistake }.say();
            self.programs.spec = None;
        }
    }

    /// Nothing for a bundled problem, whose own code fills every role that a spec could.
    pub fn read_spec(&self) -> Result<Option<Arc<Described>>> {
        let Some(path) = &self.programs.spec else { return Ok(None) };
        let spec = read(path, &self.cases)?;
        if let Some(bundled) = self.programs.bundled {
            Notice::SpecUnused { spec: spec.name.clone(), problem: bundled.name }.say();
            return Ok(None);
        }
        Ok(Some(Arc::new(spec)))
    }
}

/// Holds each case to the spec's groups that it lies in.
pub fn assign_groups(cases: &mut [Case], spec: &Described) {
    for case in cases {
        let groups = spec.groups_of(&case.name);
        if groups != case.settings.spec_groups {
            Arc::make_mut(&mut case.settings).spec_groups = groups;
        }
    }
}
