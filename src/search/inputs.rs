//! Who makes a search's inputs. It is settled once, before the search.

use std::sync::Arc;

use super::Guess;
use crate::base::error::{Result, bail, error};
use crate::base::files;
use crate::build::Source;
use crate::judging::illegal_stored_input;
use crate::problem::{Described, Narrowing, Problem};
use crate::run::Pool;
use crate::spec::{Rings, Spec};

#[derive(Clone)]
pub enum Inputs {
    /// The problem's generator or enumerator. It promises that its inputs are legal, so one that is not is its fault.
    Program { arguments: Vec<String>, enumerates: bool },
    /// A spec with nothing guessed, or a statement that was read whole. It promises only what it can state, and a validator may refuse the rest.
    Spec(NarrowedSpec),
    /// Any input of a guess may be illegal.
    Guess(NarrowedSpec, Arc<Guess>),
}

#[derive(Clone)]
pub struct NarrowedSpec {
    pub whole: Arc<Described>,
    pub narrowing: Narrowing,
    pub spec: Spec,
}

impl NarrowedSpec {
    fn new(whole: Arc<Described>, narrowing: Narrowing) -> Result<Self> {
        Ok(Self { spec: whole.narrowed(&narrowing)?, whole, narrowing })
    }

    /// What a solution is meant for. It may be one group alone, but a constraint of `--with` only chooses inputs.
    pub fn without_constraints(&self) -> Result<Spec> {
        self.whole.narrowed(&Narrowing::to_group(self.narrowing.group.as_deref()))
    }
}

/// A validator or an assertion that refuses one test would refuse all beside it, and only a file's first answer can be held to the optimum.
pub fn may_pack(problem: &Problem) -> bool {
    let has_assertions = problem
        .references()
        .filter_map(|tool| tool.source.path())
        .any(|path| memchr::memmem::find(&files::head(path, 1 << 20), b"assert").is_some());
    let has_optimum = problem.shared_by_answers().is_some_and(|shared| shared.optimum);
    problem.roles.filters().is_empty() && !has_assertions && !has_optimum && !problem.jury.is_conversation()
}

impl Inputs {
    /// For a command that draws inputs. `words` are those of `--with`, and what the `solutions` read sharpens a guess.
    pub fn to_draw(pool: &Pool, problem: &Problem, words: &[String], solutions: &[Source]) -> Result<Self> {
        Self::resolve(pool, problem, false, words, solutions)
    }

    /// Likewise, for a command that enumerates them.
    pub fn to_enumerate(pool: &Pool, problem: &Problem, words: &[String], solutions: &[Source]) -> Result<Self> {
        if problem.roles.enumerator.is_some() && !words.is_empty() {
            bail!("--with narrows an enumeration only if it comes from a spec; leave it out");
        }
        Self::resolve(pool, problem, true, words, solutions)
    }

    /// The problem's own spec, even if it has a generator too.
    pub fn of_spec(spec: &Arc<Described>, narrowing: Narrowing) -> Result<Self> {
        let narrowed = NarrowedSpec::new(spec.clone(), narrowing)?;
        if !spec.has_guesses() {
            return Ok(Self::Spec(narrowed));
        }
        let guess = Guess { rings: Rings::only(narrowed.spec.clone()), cases: None };
        Ok(Self::Guess(narrowed, guess.into()))
    }

    fn resolve(
        pool: &Pool,
        problem: &Problem,
        enumerates: bool,
        words: &[String],
        solutions: &[Source],
    ) -> Result<Self> {
        let by_program =
            if enumerates { problem.roles.enumerator.is_some() } else { problem.roles.generator.is_some() };
        match &problem.roles.spec {
            Some(spec) if !by_program => Self::of_spec(spec, Narrowing::parse(words)?),
            None if !by_program && !problem.cases.is_empty() => {
                let Guess { mut rings, cases } = Guess::of(pool, problem, solutions)?;
                let name =
                    problem.statement.as_ref().filter(|_| cases.is_none()).map_or("the guessed spec", |own| &own.name);
                let whole = Described::new(name.into(), rings.guess.clone());
                if cases.is_none() {
                    return Self::of_spec(&whole.into(), Narrowing::parse(words)?);
                }
                let narrowed = NarrowedSpec::new(whole.into(), Narrowing::parse(words)?)?;
                for constraint in &narrowed.narrowing.constraints {
                    rings = rings.with(constraint).map_err(|mistake| error!("--with does not fit: {mistake}"))?;
                }
                Ok(Self::Guess(narrowed, Guess { rings, cases }.into()))
            }
            // With no program either, drawing or enumerating says what is missing.
            _ => Ok(Self::Program { arguments: words.into(), enumerates }),
        }
    }

    /// Refuses a spec, a validator or a reference that contradicts the stored cases. It would keep legal inputs from
    /// the search, or give wrong answers to them.
    pub fn require_sound(pool: &Pool, problem: &Problem) -> Result<()> {
        if let Some(fault) = illegal_stored_input(pool, problem)? {
            bail!(Role, "{fault}\ncorrect the rule or the case: a search would leave out inputs like this one");
        }
        problem.require_reference_to_agree(pool)
    }

    pub fn spec(&self) -> Option<&NarrowedSpec> {
        match self {
            Self::Program { .. } => None,
            Self::Spec(spec) | Self::Guess(spec, _) => Some(spec),
        }
    }

    /// The spec of one test, if many can be put in a file.
    pub fn single_test(&self, problem: &Problem) -> Option<Spec> {
        let is_written = self.guess().is_none_or(|guess| guess.cases.is_none());
        self.spec().filter(|_| is_written && may_pack(problem))?.spec.with_one_test()
    }

    pub fn guess(&self) -> Option<&Guess> {
        if let Self::Guess(_, guess) = self { Some(guess) } else { None }
    }
}
