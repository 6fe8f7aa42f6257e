//! A case as it is stored, and as it is put to a solution.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Problem, Request, Worth, tidy};
use crate::base::blob::Blob;
use crate::base::cache::{Key, Section};
use crate::base::error::{Result, bail};
use crate::base::{files, notice};
use crate::check::{Comparison, Mode};
use crate::run::{Slot, Start};

/// How to make an input that is too large to store.
#[derive(Clone)]
pub struct Generation {
    /// Its place among the problem's generators of cases.
    pub generator: usize,
    pub seed: u64,
    /// Without one, the generator's usual size.
    pub size: Option<u64>,
    pub words: Vec<String>,
    /// The start of the BLAKE3 hash of the result, in hexadecimal. Empty if none was given yet.
    pub hash: Option<String>,
}

#[derive(Clone)]
pub enum Data {
    /// An absolute path.
    File(Arc<Path>),
    Text(Blob),
    Generated(Box<Generation>),
}

/// What a case, or its group, sets for itself.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    /// For the solution.
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// By the validator's name; under the empty name, for any that is not listed.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    pub comparison: Option<Comparison>,
    /// A folder whose files the solution finds in its scratch folder.
    pub files: Option<PathBuf>,
    pub worth: Option<Worth>,
}

#[derive(Clone)]
pub struct Case {
    /// Its groups and its own name, joined by slashes.
    pub name: String,
    pub input: Data,
    /// Without one, the oracle gives it.
    pub answer: Option<Data>,
    pub settings: Arc<CaseSettings>,
}

impl Case {
    /// Those of its input and answer that are files.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        let data = [&self.input].into_iter().chain(&self.answer);
        data.filter_map(|data| if let Data::File(path) = data { Some(path) } else { None })
    }
}

/// The groups that a case is in, outermost first, and last its own name.
pub fn enclosing_groups(case: &str) -> impl Iterator<Item = &str> {
    case.match_indices('/').map(|(slash, _)| &case[..slash]).chain([case])
}

/// An input that is ready to be put to a solution.
#[derive(Clone, Default)]
pub struct Trial {
    pub name: String,
    pub input: Blob,
    pub answer: Option<Blob>,
    pub settings: Arc<CaseSettings>,
    /// Whether to judge it even without an answer.
    pub checker_suffices: bool,
    /// The files that the checker left in earlier passes.
    pub feedback: Vec<(String, Blob)>,
}

impl Problem {
    pub fn comparison_for(&self, settings: &CaseSettings) -> Comparison {
        settings.comparison.unwrap_or(self.comparison)
    }

    pub fn input_of(&self, slot: &mut Slot, case: &Case) -> Result<Blob> {
        self.read(slot, case, &case.input, true)
    }

    pub fn open(&self, slot: &mut Slot, case: &Case) -> Result<Trial> {
        let input = self.input_of(slot, case)?;
        let minds_line_ends =
            self.comparison_for(&case.settings).mode == Mode::Exact || !self.roles.checkers.is_empty();
        let answer = match (&case.answer, &self.roles.oracle) {
            (Some(answer), _) => Some(self.read(slot, case, answer, minds_line_ends)?),
            (None, Some(oracle)) => {
                let key = Key::new().with(oracle.identity(slot)?).with(input.hash()?.as_bytes());
                Some(
                    self.remembered(&key, || oracle.answer(slot, &input, Start::Fresh))
                        .map_err(|fault| fault.within(format!("case {}", case.name)))?,
                )
            }
            (None, None) => None,
        };
        Ok(Trial { name: case.name.clone(), input, answer, settings: case.settings.clone(), ..Trial::default() })
    }

    /// Puts an input that is no stored case, with the oracle's answer if there is an oracle.
    pub fn trial_for(&self, slot: &mut Slot, name: &str, input: &Blob, start: Start) -> Result<Trial> {
        let oracle = self.roles.oracle.as_ref();
        let answer =
            oracle.map(|oracle| oracle.answer(slot, input, start)).transpose().map_err(|fault| fault.within(name))?;
        let (settings, checker_suffices) = (self.usual_settings.clone(), !self.roles.checkers.is_empty());
        Ok(Trial { name: name.into(), input: input.clone(), answer, settings, checker_suffices, feedback: Vec::new() })
    }

    /// Says what is wrong with an input, if any validator objects.
    pub fn validate(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        self.roles
            .validators
            .iter()
            .find_map(|validator| validator.validate(slot, input, settings).transpose())
            .transpose()
    }

    /// As [`Problem::validate`], for an input that is no stored case.
    pub fn validate_new(&self, slot: &mut Slot, input: &Blob) -> Result<Option<String>> {
        self.validate(slot, input, &self.usual_settings)
    }

    fn read(&self, slot: &mut Slot, case: &Case, data: &Data, every_line: bool) -> Result<Blob> {
        match data {
            Data::File(path) if self.raw => Blob::open(path),
            Data::File(path) => tidy(Blob::open(path)?, path, every_line),
            Data::Text(text) if self.raw => Ok(text.clone()),
            Data::Text(text) => tidy(text.clone(), case.name.as_ref(), every_line),
            Data::Generated(recipe) => {
                self.generate(slot, recipe, &case.name).map_err(|fault| fault.within(format!("case {}", case.name)))
            }
        }
    }

    fn generate(&self, slot: &mut Slot, recipe: &Generation, name: &str) -> Result<Blob> {
        let generator = &self.case_generators[recipe.generator];
        let request = Request {
            seed: recipe.seed,
            size: recipe.size.unwrap_or(generator.usual_size()),
            words: recipe.words.clone(),
        };
        let key = Key::new().with(generator.identity(slot)?).with_debug(&(&request, &recipe.hash));
        self.remembered(&key, || {
            let input = generator.generate(slot, &request, Start::Fresh)?;
            let made = input.hash()?.to_hex();
            match recipe.hash.as_deref() {
                Some("") => notice::warn(format!("case {name} has no hash to hold its generator to; add hash = \"{}\"", &made[..16])),
                Some(hash) if !made.starts_with(hash) => {
                    bail!("the generator no longer makes this input; if that is intended, set hash = \"{}\" in problem.toml", &made[..16])
                }
                _ => {}
            }
            Ok(input)
        })
    }

    /// Data from the cache, made first if it is not there. The file is named for its length, as a check.
    fn remembered(&self, key: &Key, make: impl FnOnce() -> Result<Blob>) -> Result<Blob> {
        let (cache, name) = (self.builder.cache(), key.hex());
        let stored = cache.find(Section::Data, &name).and_then(|folder| files::entries(&folder).ok()?.pop());
        let whole =
            |path: &PathBuf| Blob::open(path).ok().filter(|data| files::name_of(path) == data.len().to_string());
        if let Some(data) = stored.as_ref().and_then(whole) {
            return Ok(data);
        }
        let (data, draft) = (make()?, cache.draft()?);
        files::replace(&draft.path().join(data.len().to_string()), &data)?;
        cache.evict_unless(Section::Data, &name, |_| stored.is_none());
        cache.publish(draft, Section::Data, &name)?;
        Ok(data)
    }

    /// The inputs and answers that are files.
    pub fn case_files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.cases.iter().flat_map(Case::files)
    }
}
