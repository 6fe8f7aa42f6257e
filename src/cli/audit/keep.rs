//! `judge audit --out DIR`: each input that exposed something, saved where it goes on exposing it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::audit::{Check, Exhibit, Finding, group_for};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::cli::args::ProblemArgs;
use crate::cli::save;
use crate::load::{self, Demand, Placement, Store};
use crate::problem::{Described, Problem, Trial};
use crate::run::Pool;

pub struct Keeper<'a> {
    pool: &'a Pool,
    args: &'a ProblemArgs,
    command: String,
    spec: Option<Arc<Described>>,
    /// The folder that was named, or a package's `data/` if that was the package.
    folder: PathBuf,
    /// What the names of the cases in that folder start with.
    prefix: String,
    /// Where a case goes that needs no particular group, and where the tests of the validator and the checker go.
    ungrouped: PathBuf,
    self_tests: PathBuf,
    stores: HashMap<PathBuf, Store>,
}

impl<'a> Keeper<'a> {
    /// Fails now, before any work, if a case would not be found there.
    pub fn new(pool: &'a Pool, out: &Path, problem: &Problem, args: &'a ProblemArgs, command: String) -> Result<Self> {
        let placement = Placement::new(out, problem, true);
        let is_package = placement.is_in_package() && problem.root.join("data").is_dir();
        let is_root = out.canonicalize().is_ok_and(|real| real == problem.root);
        let folder = if is_package && is_root { out.join("data") } else { out.to_owned() };
        let prefix = placement.full_name("");
        let ungrouped = if is_package && prefix.is_empty() { folder.join("secret") } else { folder.clone() };
        let self_tests = match placement.is_in_problem {
            true if is_package => problem.root.join("data"),
            true => problem.root.clone(),
            false => folder.clone(),
        };
        // Each case goes to a subtask of its own choosing, so this folder need not be one.
        let placement = Placement::new(&ungrouped, problem, true);
        placement.require_findable("audit")?;
        let store = Store::open(placement, command.clone(), problem)?;
        let (spec, stores) = (load::spec_of(problem)?, [(ungrouped.clone(), store)].into());
        Ok(Self { pool, args, command, spec, folder, prefix, ungrouped, self_tests, stores })
    }

    pub fn keep(mut self, problem: &Problem, findings: &mut [Finding]) -> Result<()> {
        let mut has_cases = false;
        for finding in findings {
            for exhibit in &finding.exhibits {
                let saved = match exhibit {
                    Exhibit::Case(trial) => self.keep_case(problem, finding.check, trial).inspect(|_| has_cases = true),
                    Exhibit::Unsure(input) => save::unsure_input(&self.ungrouped, input),
                    Exhibit::InvalidInput(input) => self.keep_self_test(Demand::InvalidInput, &[("in", input)]),
                    Exhibit::InvalidOutput { trial, output } => {
                        let answer = trial.answer.clone().unwrap_or_default();
                        self.keep_self_test(
                            Demand::InvalidOutput,
                            &[("out", output), ("ans", &answer), ("in", &trial.input)],
                        )
                    }
                };
                match saved.map(|path| shown(&path)) {
                    Ok(path) if finding.saved.contains(&path) => {}
                    Ok(path) => finding.saved.push(path),
                    Err(Error::BadInput(cause)) => Notice::NotSaved { cause }.say(),
                    Err(other) => return Err(other),
                }
            }
        }
        if has_cases { save::describe_folder(&self.stores[&self.ungrouped], problem, self.args) } else { Ok(()) }
    }

    fn keep_case(&mut self, problem: &Problem, check: Check, trial: &Trial) -> Result<PathBuf> {
        let spec = self.spec.as_deref();
        let group = self.pool.with_slot(|slot| group_for(slot, problem, spec, &trial.input, &self.prefix))?;
        let folder = match group {
            Some(group) => self.folder.join(group.get(self.prefix.len()..).unwrap_or("")),
            None => self.ungrouped.clone(),
        };
        if trial.answer.is_none() && problem.jury.interactor.is_none() {
            Notice::AnswersDisputed.say();
        }
        let store = match self.stores.entry(folder.components().collect()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(save::open_store(&folder, "audit", problem, self.args, self.command.clone())?)
            }
        };
        let name = store.add(&format!("{check}-"), trial, &trial.name)?;
        Ok(store.folder().join(format!("{name}.in")))
    }

    /// The files are named for what they hold, so a second audit adds no copy. The input comes last, and makes it a test.
    fn keep_self_test(&self, demand: Demand, files: &[(&str, &Blob)]) -> Result<PathBuf> {
        let mut hasher = blake3::Hasher::new();
        for (_, data) in files {
            hasher.update(data.hash()?.as_bytes());
        }
        let stem = self.self_tests.join(demand.folder()).join(format!("audit-{}", &hasher.finalize().to_hex()[..8]));
        for (extension, data) in files {
            files::create(&stem.with_extension(extension), data)?;
        }
        Ok(stem.with_extension(files[0].0))
    }
}
