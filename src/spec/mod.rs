//! A problem's inputs, described in a few lines. docs/spec.md teaches the language.
//!
//! Text is parsed into a `model`, which says what the author wrote, and that is turned into a `plan`, which says what
//! to check when. Reading an input walks the plan with a `state`. Nothing here knows about processes or files.

mod interval;
mod mistake;
mod model;
mod number;
mod parse;
mod pattern;
mod plan;
mod print;
mod read;
mod state;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::{self, BufRead};
use std::sync::Arc;

pub use self::mistake::Mistake;
use self::model::{Group, Model, Rule};
use self::plan::Plan;
pub use self::read::Violation;

#[derive(Clone)]
pub struct Spec(Arc<Parts>);

struct Parts {
    model: Model,
    plan: Plan,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        Self::checked(parse::model(text)?)
    }

    /// A spec for a model that code has made. Its messages quote the model as it prints.
    fn from_model(model: &Model) -> Result<Self, Mistake> {
        Self::parse(&model.to_string())
    }

    /// Finds the mistakes in the groups too, so that taking one up later cannot fail.
    fn checked(model: Model) -> Result<Self, Mistake> {
        let spec = Self::planned(model)?;
        for group in &spec.model().groups {
            spec.narrowed_to(group)?;
        }
        Ok(spec)
    }

    fn planned(model: Model) -> Result<Self, Mistake> {
        let plan = Plan::new(&model)?;
        Ok(Self(Arc::new(Parts { model, plan })))
    }

    fn model(&self) -> &Model {
        &self.0.model
    }

    fn plan(&self) -> &Plan {
        &self.0.plan
    }

    fn model_with(&self, added: &[Rule]) -> Model {
        let mut model = self.model().clone();
        model.rules.extend_from_slice(added);
        model
    }

    fn narrowed_to(&self, group: &Group) -> Result<Self, Mistake> {
        let mut model = self.model_with(&group.rules);
        model.groups.clear();
        Self::planned(model)
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> Vec<Mistake> {
        let model = self.model();
        model.rules.iter().chain(model.groups.iter().flat_map(|group| &group.rules)).flat_map(parse::warnings).collect()
    }

    /// Whether a line is marked `# guessed`.
    pub fn has_guesses(&self) -> bool {
        self.model().has_guesses()
    }

    /// The names of the groups, in the spec's order.
    pub fn groups(&self) -> Vec<&str> {
        self.model().groups.iter().map(|group| group.name.as_str()).collect()
    }

    /// The spec of one group's cases. It has no groups of its own.
    pub fn in_group(&self, name: &str) -> Option<Self> {
        self.narrowed_to(self.model().groups.iter().find(|group| group.name == name)?).ok()
    }

    /// With further constraints, such as `n=200000` or `a<=3`.
    pub fn with(&self, constraints: &str) -> Result<Self, Mistake> {
        Self::checked(self.model_with(&parse::added_rules(constraints)?))
    }

    /// The first thing that is wrong with an input, if anything is.
    pub fn validate(&self, input: impl BufRead) -> io::Result<Option<Violation>> {
        read::read(self.plan(), input, &mut ())
    }
}

/// As tidy text, without the comments but with the marks of guesses.
impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.model().fmt(out)
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
