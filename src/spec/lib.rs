//! A problem's inputs, described in a few lines. docs/spec.md teaches the language.
//!
//! Text is parsed into a `model`, which says what the author wrote, and that is turned into a `plan`, which says what
//! to check when. To `read` an input or to `write` one is to walk the plan with a `state`, making the same checks.
//! `draw`, `enumerate` and `shrink` are ways of choosing what to write, and a `guide` keeps them all out of dead
//! ends. Nothing here knows about processes or files.

#![forbid(unsafe_code)]

mod bounds;
mod clues;
mod draw;
mod enumerate;
mod expr;
mod guards;
mod guide;
mod infer;
mod interval;
mod mistake;
mod model;
mod number;
mod overrule;
mod parse;
mod pattern;
mod plan;
mod print;
mod python;
mod read;
mod record;
mod rings;
mod shrink;
mod state;
mod test_file;
#[cfg(test)]
mod tests;
mod tokens;
mod understood;
mod variables;
mod write;

use std::fmt;
use std::io::{self, BufRead};
use std::sync::{Arc, OnceLock};

pub use self::bounds::{Bound, Reach};
pub use self::clues::{Clues, Read, Target, Trips};
pub use self::draw::{Buckets, Count, Dial, Effect, Facts, Shape, Shaper, Unguessed};
pub use self::enumerate::Enumeration;
use self::guide::Guide;
pub use self::mistake::Mistake;
use self::model::{Group, Model, Rule};
pub use self::parse::{names_tests, plain};
use self::plan::Plan;
pub use self::read::Violation;
pub use self::rings::{Ring, Rings};
pub use self::shrink::{Candidate, spans};
pub use self::test_file::{file_of_tests, only_test};
pub use self::variables::Variable;

#[derive(Clone)]
pub struct Spec(Arc<Parts>);

struct Parts {
    model: Model,
    plan: Plan,
    /// Worked out when something is first written.
    guide: OnceLock<Result<Guide, Mistake>>,
    /// The spec that this one is the bare layout of, if it is.
    strict: Option<Spec>,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        Self::parse_beside(text, &[])
    }

    /// The same, but the refusal of a line that can be read in several ways says which of them these inputs rule out.
    pub fn parse_beside(text: &str, stored_inputs: &[&[u8]]) -> Result<Self, Mistake> {
        let spec = Self::checked(parse::model(text, stored_inputs)?)?;
        guards::check(spec.model()).map(|()| spec)
    }

    /// A spec for a model that code has made. Its messages quote the model as it prints.
    fn from_model(model: &Model) -> Result<Self, Mistake> {
        Self::checked(parse::model(&model.to_string(), &[])?)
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
        Ok(Self(Arc::new(Parts { model, plan, guide: OnceLock::new(), strict: None })))
    }

    fn model(&self) -> &Model {
        &self.0.model
    }

    fn plan(&self) -> &Plan {
        &self.0.plan
    }

    fn guide(&self) -> Result<&Guide, Mistake> {
        self.0.guide.get_or_init(|| Guide::new(self.plan())).as_ref().map_err(Mistake::clone)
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
        guards::warnings(self.model())
    }

    /// How the spec was understood, in a few lines of ASCII with the numbers written out.
    pub fn understood(&self) -> Vec<String> {
        understood::parts(self).concat()
    }

    /// Of those lines, the ones on its layout and its rules.
    pub fn understood_in_brief(&self) -> Vec<String> {
        let [layout, _, rules, ..] = understood::parts(self);
        [layout, rules].concat()
    }

    /// The sentences of its statement that may promise more than it states.
    pub fn unread(&self) -> &[String] {
        &self.model().unread
    }

    /// With these as its unread sentences. Each is one line.
    pub fn with_unread(&self, unread: Vec<String>) -> Self {
        Self::planned(Model { unread, ..self.model().clone() }).unwrap_or_else(|_| self.clone())
    }

    /// Whether a line is marked `# guessed`, or a sentence was not read.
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

    /// With further constraints, such as `n=200000` or `a<=3`. A bound among them replaces one that was guessed.
    pub fn with(&self, constraints: &str) -> Result<Self, Mistake> {
        self.with_rules(&parse::added_rules(constraints, self.model())?)
    }

    fn with_rules(&self, stated: &[Rule]) -> Result<Self, Mistake> {
        let mut model = self.model().clone();
        overrule::add(&mut model.rules, stated);
        Self::checked(model)
    }

    /// The first thing that is wrong with an input, if anything is.
    pub fn validate(&self, input: impl BufRead) -> io::Result<Option<Violation>> {
        read::read(self.plan(), input, &mut ())
    }

    /// A legal input, which the seed and the size fix. The size caps the counts that may vary, as far as the
    /// constraints let it; with none they go up to their bounds.
    pub fn draw(&self, seed: u64, size: Option<u64>) -> Result<Vec<u8>, Mistake> {
        draw::draw(self, seed, size)
    }

    /// The least size that caps nothing.
    pub fn largest_size(&self) -> Result<u64, Mistake> {
        self.guide()?.require_bounds(self.plan(), false)?;
        Ok(draw::largest_size(self.plan(), self.guide()?))
    }

    /// Every input of a size. With none: all the legal inputs if they are few enough, or else the largest size that is.
    pub fn enumerate(&self, size: Option<u64>) -> Result<Enumeration, Mistake> {
        enumerate::enumerate(self.plan(), self.guide()?, size)
    }

    /// Every input of the largest size that has at most so many.
    pub fn enumerate_at_most(&self, most: usize) -> Result<Enumeration, Mistake> {
        enumerate::enumerate_at_most(self.plan(), self.guide()?, None, most)
    }

    /// Every legal input, if there are at most so many.
    pub fn all_inputs(&self, most: usize) -> Option<Enumeration> {
        // A count that can be higher than that nearly always means more inputs, and finding out would be slow.
        self.largest_size().ok().filter(|&size| size <= most as u64)?;
        enumerate::enumerate_at_most(self.plan(), self.guide().ok()?, Some(u64::MAX), most)
            .ok()
            .filter(|all| all.complete)
    }

    /// Legal inputs that are simpler than `input`, boldest first. Following them comes to an end. There are none if
    /// `input` is not legal itself.
    pub fn shrinks(&self, input: &[u8]) -> Vec<Candidate> {
        shrink::candidates(self, input)
    }

    /// The same layout and kinds of token, for shrinking when a validator has the last word. Of the bounds it keeps only
    /// that a number is not negative, so nothing can be drawn from it.
    pub fn layout_only(&self) -> Self {
        let model = shrink::layout_only(self.model(), self.plan(), self.guide().ok());
        match Plan::new(&model) {
            Ok(plan) => Self(Arc::new(Parts { model, plan, guide: OnceLock::new(), strict: Some(self.clone()) })),
            Err(_) => self.clone(),
        }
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
