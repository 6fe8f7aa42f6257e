//! The reference under the sanitizers, which is built when it is first needed.

use std::sync::{Arc, Mutex};

use crate::base::error::Result;
use crate::base::lock;
use crate::judging::Checks;
use crate::problem::{Effort, Problem, Tool};
use crate::run::Slot;

#[derive(Default)]
enum State {
    #[default]
    NotBuilt,
    Built(Arc<Checks>),
    Unusable,
}

#[derive(Default)]
pub struct SanitizedReference(Mutex<State>);

/// Nothing if there is no such build, or if it objects to a sample: plenty of right programs index one past an array.
fn build(slot: &mut Slot, problem: &Problem) -> Result<Option<Checks>> {
    let is_usable = |tool: &&Tool| tool.words.is_empty() && !problem.jury.is_conversation();
    let Some(tool) = problem.references().next().filter(is_usable) else { return Ok(None) };
    let ordinary = tool.built(slot)?;
    let Some(checks) = Checks::new(slot, problem, &tool.source, &ordinary)? else { return Ok(None) };
    for case in problem.small_cases() {
        let sample = problem.unanswered(&case.name, &problem.input_of(slot, case)?);
        if let Some(answer) = problem.ask(slot, &sample, Effort::Fresh)?.given()
            && checks.objection(slot, problem, &sample.with_answer(&answer))?.is_some()
        {
            return Ok(None);
        }
    }
    Ok(Some(checks))
}

impl SanitizedReference {
    pub fn get(&self, slot: &mut Slot, problem: &Problem) -> Result<Option<Arc<Checks>>> {
        let mut state = lock(&self.0);
        if let State::NotBuilt = *state {
            *state = build(slot, problem)?.map_or(State::Unusable, |checks| State::Built(checks.into()));
        }
        Ok(if let State::Built(checks) = &*state { Some(checks.clone()) } else { None })
    }
}
