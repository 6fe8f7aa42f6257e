//! What a pass rests on, where that is less than it seems.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::build::Built;
use crate::problem::{Case, Data, Problem};
use crate::run::Slot;

/// With every field at its default, a pass means just what it says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Basis {
    /// The reference, if it gave any of the answers.
    pub answers_from: Option<String>,
    /// Whether the solution is that very program.
    pub is_the_reference: bool,
    /// Whether there were no answers, so that a checker or interactor judged alone.
    pub without_answers: bool,
    /// Whether a search's inputs passed no validator.
    pub inputs_unvalidated: bool,
    pub answers_empty: bool,
    /// Whether a checker or interactor accepts junk and an empty output.
    pub accepts_anything: bool,
}

impl Basis {
    /// Of a solution that has been judged on these cases.
    pub fn of_cases(slot: &mut Slot, problem: &Problem, built: &Built, cases: &[&Case]) -> Result<Self> {
        let mut answers = cases.iter().filter_map(|case| case.answer.as_ref()).peekable();
        let answers_empty =
            problem.jury.only_compares() && answers.peek().is_some() && answers.all(Data::is_empty_line);
        let mut basis = Self { answers_empty, accepts_anything: problem.jury.is_lenient(), ..Self::default() };
        if cases.iter().any(|case| case.answer.is_none()) {
            basis.name_reference(slot, problem, built)?;
        }
        Ok(basis)
    }

    /// Of a solution that has been judged on new inputs.
    pub fn of_search(slot: &mut Slot, problem: &Problem, built: &Built) -> Result<Self> {
        let mut basis = Self {
            without_answers: problem.roles.oracle.is_none() && problem.jury.has_checker(),
            inputs_unvalidated: !problem.is_validated(slot)?,
            accepts_anything: problem.jury.is_lenient(),
            ..Self::default()
        };
        basis.name_reference(slot, problem, built)?;
        Ok(basis)
    }

    fn name_reference(&mut self, slot: &mut Slot, problem: &Problem, built: &Built) -> Result<()> {
        if let Some(reference) = problem.roles.oracle.as_ref().and_then(|oracle| oracle.program()) {
            self.answers_from = Some(reference.source.name.clone());
            let is_copy = reference.built(slot)?.source_hash() == built.source_hash();
            self.is_the_reference = is_copy && built.is_self_contained() && reference.words.is_empty();
        }
        Ok(())
    }

    /// What a whole rests on, given what its shards do.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        parts.max_by_key(|part| (part.accepts_anything, part.answers_from.is_some())).cloned().unwrap_or_default()
    }
}
