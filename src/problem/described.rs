//! A problem's spec, with its groups. It is the problem's first validator.

use std::collections::HashMap;

use std::path::Path;
use std::sync::Mutex;

use super::{Candidate, CaseSettings, Role, Shrinker, Validator, Vigilance, enclosing_groups};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Error, Result, bail, error};
use crate::base::{lock, text};
use crate::run::Slot;
use crate::spec::{Spec, Violation};

/// The word that asks for a group's inputs starts with this.
const GROUP: &str = "group=";

/// The word that asks for the inputs of a group.
pub fn group_word(group: &str) -> String {
    format!("{GROUP}{group}")
}

/// The part of a spec's inputs that is asked for.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Narrowing {
    pub group: Option<String>,
    /// Such as `n<=1000`.
    pub constraints: Vec<String>,
}

impl Narrowing {
    /// From the words of `--with`.
    pub fn parse(words: &[String]) -> Result<Self> {
        let mut narrowing = Self::default();
        for word in words {
            match (word.strip_prefix(GROUP), &narrowing.group) {
                (None, _) => narrowing.constraints.push(word.clone()),
                (Some(group), None) => narrowing.group = Some(group.into()),
                (Some(second), Some(first)) => {
                    bail!("inputs cannot keep to both of the groups {first} and {second}; name one")
                }
            }
        }
        Ok(narrowing)
    }

    pub fn to_group(group: Option<&str>) -> Self {
        Self { group: group.map(Into::into), constraints: Vec::new() }
    }

    /// The words of `--with` that ask for it.
    pub fn words(&self) -> impl Iterator<Item = String> {
        self.group.as_deref().map(group_word).into_iter().chain(self.constraints.iter().cloned())
    }
}

fn violation(spec: &Spec, input: &Blob) -> Result<Option<Violation>> {
    spec.validate(input.reader()).cannot("read an input")
}

/// A problem's spec.
pub struct Described {
    /// Its file, for messages.
    pub name: String,
    spec: Spec,
    /// Planning one costs far more than validating a small input.
    narrowings: Mutex<HashMap<Narrowing, Spec>>,
}

impl Described {
    pub fn new(name: String, spec: Spec) -> Self {
        Self { name, spec, narrowings: Mutex::default() }
    }

    pub fn whole(&self) -> &Spec {
        &self.spec
    }

    pub fn has_guesses(&self) -> bool {
        self.spec.has_guesses()
    }

    /// A validator that stands alone, and exits with `valid` on a legal input.
    pub fn to_python(&self, valid: u8) -> String {
        self.spec.to_python(valid)
    }

    pub fn groups(&self) -> Vec<&str> {
        self.spec.groups()
    }

    /// The spec's groups that a case of this name is in, outermost first: those that are called like its folders.
    pub fn groups_of(&self, case: &str) -> Vec<String> {
        let mut groups = Vec::new();
        for folder in enclosing_groups(case).filter(|folder| *folder != case) {
            groups.extend(self.groups().into_iter().filter(|group| Path::new(folder).ends_with(group)).map(Into::into));
        }
        groups
    }

    /// Says which constraint of these groups an input breaks, if any.
    pub fn breach_of_groups(&self, input: &Blob, groups: &[String]) -> Result<Option<String>> {
        for group in groups {
            if let Some(violation) = violation(&self.narrowed(&Narrowing::to_group(Some(group)))?, input)? {
                return Ok(Some(format!("{violation} (group {group} of {})", self.name)));
            }
        }
        Ok(None)
    }

    /// The spec of the group that a generator's arguments name, if they name one that it has.
    pub fn for_arguments(&self, arguments: &[String]) -> Result<Spec> {
        let group = self.groups().into_iter().find(|group| arguments.contains(&group_word(group)));
        self.narrowed(&Narrowing::to_group(group))
    }

    pub fn narrowed(&self, narrowing: &Narrowing) -> Result<Spec> {
        if let Some(known) = lock(&self.narrowings).get(narrowing) {
            return Ok(known.clone());
        }
        let mut spec = match &narrowing.group {
            None => self.spec.clone(),
            Some(group) => self.spec.in_group(group).ok_or_else(|| self.no_such_group(group))?,
        };
        for constraint in &narrowing.constraints {
            spec = spec.with(constraint).map_err(|mistake| error!("--with does not fit {}: {mistake}", self.name))?;
        }
        lock(&self.narrowings).insert(narrowing.clone(), spec.clone());
        Ok(spec)
    }

    fn no_such_group(&self, group: &str) -> Error {
        let fix = match &self.groups()[..] {
            [] => "add a `group` block to it".into(),
            groups => format!("it has {}", groups.join(", ")),
        };
        error!("{} has no group `{}`; {fix}", self.name, text::escape_line(group))
    }
}

impl Role for Described {
    fn portable_key(&self, _: &mut Slot) -> Result<Key> {
        Ok(Key::new().with("spec").with(self.spec.to_string()))
    }
}

impl Validator for Described {
    fn validate(&self, _: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        match violation(&self.spec, input)? {
            Some(violation) => Ok(Some(format!("{violation} ({})", self.name))),
            None => self.breach_of_groups(input, &settings.spec_groups),
        }
    }

    fn vigilance(&self, _: &mut Slot, _: &CaseSettings) -> Result<Vigilance> {
        Ok(if self.spec.has_guesses() { Vigilance::Guesses } else { Vigilance::RefusesJunk })
    }
}

impl Shrinker for Spec {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        self.shrinks(input)
    }
}
