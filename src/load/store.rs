//! Writing new cases into a folder, without ever touching one that is there.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Placement, find_cases, layout};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result, bail};
use crate::base::{files, text};
use crate::problem::{Case, Data, Described, Problem, Trial, tidy};

/// One line per case: its name, the command that made it, and how the input came about.
pub const ORIGINS: &str = "origins.tsv";

pub struct Store {
    pub placement: Placement,
    command: String,
    needs_answers: bool,
    /// The problem's spec, if the new cases are part of the problem and so of its groups.
    spec: Option<Arc<Described>>,
    /// The names of the cases there, by the hash of their input.
    inputs: HashMap<blake3::Hash, String>,
    /// The full names, in lower case, of every case and every stray answer that a new case could be taken for.
    taken: HashSet<String>,
    /// For each prefix, a number below which every name is taken.
    next: HashMap<String, usize>,
}

impl Store {
    /// `command` is recorded with each case. The folder is made when the first case is written.
    pub fn open(placement: Placement, command: String, problem: &Problem) -> Result<Self> {
        let folder = &placement.folder;
        let (mut inputs, mut taken) = (HashMap::new(), HashSet::new());
        for Case { name, input, .. } in if folder.exists() { find_cases(folder)? } else { Vec::new() } {
            if let Data::File(path) = input {
                let input = Blob::open(&path)?;
                inputs.insert(if problem.raw { input } else { tidy(input, &path, true)? }.hash()?, name);
            }
        }
        for entry in WalkDir::new(folder).into_iter().flatten() {
            let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
            taken.extend(layout::read(&inner).map(|file| placement.full_name(&file.name).to_lowercase()));
        }
        if placement.is_read_with_problem {
            taken.extend(problem.cases.iter().map(|case| case.name.to_lowercase()));
        }
        let needs_answers = placement.is_in_package() && problem.jury.interactor.is_none();
        let spec = problem.roles.spec.clone().filter(|_| placement.is_read_with_problem);
        Ok(Self { placement, command, needs_answers, spec, inputs, taken, next: HashMap::new() })
    }

    pub fn folder(&self) -> &Path {
        &self.placement.folder
    }

    /// Of the inputs of the cases there.
    pub fn hashes(&self) -> impl Iterator<Item = &blake3::Hash> {
        self.inputs.keys()
    }

    /// The name of the case there that has this input.
    pub fn holder_of(&self, input: &Blob) -> Result<Option<&str>> {
        Ok(self.inputs.get(&input.hash()?).map(String::as_str))
    }

    /// Saves a trial under `prefix` and the first free number, unless its input is there. Returns the case's name.
    pub fn add(&mut self, prefix: &str, trial: &Trial, origin: &str) -> Result<String> {
        if let Some(name) = self.holder_of(&trial.input)? {
            return Ok(name.into());
        }
        loop {
            let number = self.next.entry(prefix.into()).and_modify(|number| *number += 1).or_insert(1);
            let name = format!("{prefix}{number}");
            if self.add_as(&name, trial, origin)? {
                return Ok(name);
            }
        }
    }

    fn require_fit_for_groups(&self, name: &str, input: &Blob) -> Result<()> {
        let Some(spec) = &self.spec else { return Ok(()) };
        let case = self.placement.full_name(name);
        if let Some(breach) = spec.breach_of_groups(input, &spec.groups_of(&case))? {
            bail!("the input cannot be saved as {}: {breach}; choose another folder", text::escape_line(&case));
        }
        Ok(())
    }

    /// Returns `false`, having written nothing, if the name is taken.
    ///
    /// The input is renamed into place last. Only SIGKILL can come between the two, and it would leave an
    /// answer with no input, which is no case.
    pub fn add_as(&mut self, name: &str, trial: &Trial, origin: &str) -> Result<bool> {
        self.placement.require_findable(name)?;
        self.placement.require_in_subtask(name)?;
        self.require_fit_for_groups(name, &trial.input)?;
        if self.needs_answers && trial.answer.is_none() {
            bail!(
                "a package does not load if a case has no answer, so nothing was written; give one, or pass --reference"
            );
        }
        let [input, answer] = ["in", "ans"].map(|extension| self.folder().join(format!("{name}.{extension}")));
        let is_taken = self.taken.contains(&self.placement.full_name(name).to_lowercase());
        if is_taken || [&input, &answer].iter().any(|path| fs::symlink_metadata(path).is_ok()) {
            return Ok(false);
        }
        if !trial.answer.as_ref().map_or(Ok(true), |data| files::create(&answer, data))? {
            return Ok(false);
        }
        let written = files::create(&input, &trial.input);
        if !matches!(written, Ok(true)) {
            trial.answer.iter().for_each(|_| _ = fs::remove_file(&answer));
            return written;
        }
        self.inputs.insert(trial.input.hash()?, name.into());
        let (log, line) =
            (self.folder().join(ORIGINS), [name, &self.command, origin].map(text::escape_line).join("\t") + "\n");
        File::options()
            .create(true)
            .append(true)
            .open(&log)
            .and_then(|mut log| log.write_all(line.as_bytes()))
            .at("write", &log)?;
        Ok(true)
    }
}

/// Where the answer to the input at `path` belongs, in the layout that the input is in.
pub fn answer_path(path: &Path, root: &Path) -> Option<PathBuf> {
    let inner = path.strip_prefix(root).ok()?.to_str()?;
    let wanted = layout::read(inner)?;
    let lowered = inner.to_ascii_lowercase();
    let swapped = |(from, to): (&'static str, &'static str)| {
        lowered.rmatch_indices(from).map(move |(at, _)| format!("{}{to}{}", &inner[..at], &inner[at + from.len()..]))
    };
    let in_folders =
        format!("/{inner}").replace("input", "output").replace("/in/", "/out/")[1..].replace(".in", ".out");
    let swaps = [(".in", ".ans"), (".inp", ".ans"), ("input", "output"), ("in", "out"), ("i.", "O.")];
    let candidates = (wanted.scheme == layout::Scheme::Folder).then_some(in_folders).into_iter();
    let pairs = |other: &String| {
        layout::read(other).is_some_and(|other| other.side != layout::Side::Input && other.name == wanted.name)
    };
    candidates
        .chain(swaps.into_iter().flat_map(swapped))
        .chain([format!("{inner}.a")])
        .find(pairs)
        .map(|inner| root.join(inner))
}
