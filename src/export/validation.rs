//! The spec and the validators that an exported problem's inputs are held to.

use std::sync::Arc;

use super::Export;
use super::program::Program;
use crate::base::error::Result;
use crate::load::{Description, RoleProgram};
use crate::problem::{Case, Described, Protocol};
use crate::spec::Spec;

/// The spec that a bundled problem comes with, unless a program has replaced its validator.
pub fn bundled_spec(description: &Description) -> Option<Arc<Described>> {
    let bundled = description.programs.bundled.filter(|_| description.programs.validators.is_empty())?;
    Some(Arc::new(Described::new(format!("the spec of {}", bundled.name), Spec::parse(bundled.spec()?).ok()?)))
}

impl Export<'_> {
    /// The groups of the spec whose constraints a case must meet.
    pub(super) fn spec_groups(&self, case: &Case) -> Vec<String> {
        self.spec.as_deref().map(|spec| spec.groups_of(&case.name)).unwrap_or_default()
    }
}

/// A validator that exits with `valid` on a legal input, if the problem has a spec.
pub fn spec_in_python(export: &Export, valid: u8) -> Option<String> {
    let spec: &Described = export.spec.as_deref()?;
    if spec.has_guesses() {
        export
            .draft
            .remark(format!("{} has lines that are marked as guessed, and the validator enforces them", spec.name));
    }
    Some(spec.to_python(valid))
}

/// Whether a validator needs task-maker's variables, which no target sets. That is then remarked on.
pub fn is_left_out(export: &Export, role: &RoleProgram) -> Result<bool> {
    if role.protocol != Protocol::Cms || !role.is_packaged {
        return Ok(false);
    }
    let program = Program::gather(&role.source, export.problem.builder.languages())?;
    let variable = ["TM_SUBTASK", "TM_TESTCASE"].into_iter().find(|name| program.mentions(name));
    if let Some(name) = variable {
        export.draft.remark(format!("the validator {} is left out: the judge does not set {name}", role.source.name));
    }
    Ok(variable.is_some())
}
