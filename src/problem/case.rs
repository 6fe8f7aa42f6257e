//! A case as it is stored, and how it becomes a trial.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;

use super::{LimitShare, Origin, Problem, Request, Trial, Vigilance, Worth, tidy, without_crlf};
use crate::base::blob::Blob;
use crate::base::cache::{Key, Section};
use crate::base::error::{Context, Result, bail};
use crate::base::notice::Notice;
use crate::base::{files, text};
use crate::check::Comparison;
use crate::run::Slot;

const HASH_DIGITS: usize = 16;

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

impl Data {
    /// Whether it is stored, and holds no more than a line's end.
    pub fn is_empty_line(&self) -> bool {
        const LINE_END: u64 = 2;
        let is_blank = |text: Vec<u8>| text.trim_ascii().is_empty();
        match self {
            Self::File(path) => {
                path.metadata().is_ok_and(|file| file.len() <= LINE_END) && std::fs::read(path).is_ok_and(is_blank)
            }
            Self::Text(text) => text.len() <= LINE_END && text.slice(0, LINE_END).is_ok_and(is_blank),
            Self::Generated(_) => false,
        }
    }

    /// What a package's generator prints when it is given these words.
    pub fn called(generator: usize, words: Vec<String>) -> Self {
        Self::Generated(Box::new(Generation { generator, seed: 0, size: None, words, hash: None }))
    }
}

/// What a case, or its group, sets for itself.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    /// For the solution.
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// By the validator's name; under the empty name, for any that is not listed.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// Variables that tell a validator which case it is given.
    pub validator_env: Vec<(String, String)>,
    pub comparison: Option<Comparison>,
    /// A folder whose files the solution finds in its scratch folder.
    pub files: Option<PathBuf>,
    pub worth: Option<Worth>,
    /// If its limits are tighter than the problem's.
    pub limit_share: Option<LimitShare>,
    /// The groups of the problem's spec whose constraints it must meet.
    pub spec_groups: Vec<String>,
    /// Whether it was saved from a page that shows an exchange, which is not what an interactor reads.
    pub is_shown_exchange: bool,
}

impl CaseSettings {
    pub fn has_validator_arguments(&self) -> bool {
        self.validator_arguments.values().any(|words| !words.is_empty())
    }

    /// Its files, by their paths in a scratch folder.
    pub fn given_files(&self) -> Result<Vec<(String, Blob)>> {
        let all = self.files.as_deref().map(files::tree).transpose()?.unwrap_or_default();
        all.into_iter().map(|(inner, path)| Ok((inner.to_string_lossy().into(), Blob::open(&path)?))).collect()
    }

    /// `key` with all of them, and with what the files hold.
    pub fn add_to(&self, key: Key) -> Result<Key> {
        let Self {
            arguments,
            checker_arguments,
            validator_arguments,
            validator_env,
            comparison,
            files,
            worth,
            limit_share,
            spec_groups,
            is_shown_exchange,
        } = self;
        let mut key = key.with_value(&(
            arguments,
            checker_arguments,
            validator_arguments,
            validator_env,
            comparison,
            worth,
            limit_share,
            spec_groups,
            is_shown_exchange,
        ));
        for (inner, path) in files.as_deref().map(files::tree).transpose()?.unwrap_or_default() {
            key = key.with_path(&inner).with(Blob::open(&path)?.hash()?.as_bytes());
        }
        Ok(key)
    }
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
    /// "case 1", for a message.
    pub fn title(&self) -> String {
        format!("case {}", text::escape_line(&self.name))
    }

    /// Whether its input is stored, and no larger than a sample may be.
    pub fn is_small(&self) -> bool {
        const LARGEST_SAMPLE: u64 = 4096;
        match &self.input {
            Data::File(path) => path.metadata().is_ok_and(|file| file.len() <= LARGEST_SAMPLE),
            Data::Text(text) => text.len() <= LARGEST_SAMPLE,
            Data::Generated(_) => false,
        }
    }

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

/// What validators see of a stored input. A package goes on to a judge that will not tidy it.
#[derive(Clone, Copy)]
pub enum InputForm {
    Tidied,
    Stored,
    /// For a format whose own judge runs on Windows.
    StoredButForCrlf,
}

/// A folder for data that one command needs several times, and that no later one may use.
#[derive(Default)]
pub struct Unkept(OnceLock<Result<TempDir>>);

impl Problem {
    pub fn input_of(&self, slot: &mut Slot, case: &Case) -> Result<Blob> {
        self.read(slot, case, &case.input, true)
    }

    /// The input as a validator must see it.
    pub fn input_to_validate(&self, slot: &mut Slot, case: &Case) -> Result<Blob> {
        match (&case.input, self.validated_form) {
            (Data::File(path), InputForm::Stored) => Blob::open(path),
            (Data::File(path), InputForm::StoredButForCrlf) if !self.raw => {
                without_crlf(&Blob::open(path)?).at("read", path)
            }
            _ => self.input_of(slot, case),
        }
    }

    /// The case with its own answer, if it has one.
    pub fn stored_trial(&self, slot: &mut Slot, case: &Case) -> Result<Trial> {
        let (name, input, settings) = (case.name.clone(), self.input_of(slot, case)?, case.settings.clone());
        let unanswered = Trial { name, input, settings, origin: Origin::StoredInput, ..Trial::default() };
        let Some(answer) = &case.answer else { return Ok(unanswered) };
        let answer = self.read(slot, case, answer, self.jury.minds_line_ends(&case.settings))?;
        Ok(Trial { answer: Some(answer), origin: Origin::Stored, ..unanswered })
    }

    /// The case with its own answer, or else the oracle's.
    pub fn open(&self, slot: &mut Slot, case: &Case) -> Result<Trial> {
        let trial = self.stored_trial(slot, case)?;
        let Some(oracle) = self.roles.oracle.as_ref().filter(|_| trial.answer.is_none()) else { return Ok(trial) };
        let question = trial.settings.add_to(Key::new().with("answer").with(trial.input.hash()?.as_bytes()))?;
        let mut maker = oracle.key(slot)?;
        for other in self.roles.oracles().skip(1) {
            maker = maker.zip(other.key(slot)?).map(|(key, own)| key.with(own.hex()));
        }
        let answer = self.remembered(maker, question, || Ok(self.answer(slot, &trial)?.unwrap_or_default()));
        Ok(Trial { answer: Some(answer.map_err(|fault| fault.within(case.title()))?), ..trial })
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

    /// Whether an input that [`Problem::validate`] passes is thereby known to be legal.
    pub fn is_validated(&self, slot: &mut Slot) -> Result<bool> {
        let mut is_validated = false;
        for validator in &self.roles.validators {
            is_validated |= validator.vigilance(slot, &self.usual_settings)? == Vigilance::RefusesJunk;
        }
        Ok(is_validated)
    }

    fn read(&self, slot: &mut Slot, case: &Case, data: &Data, every_line: bool) -> Result<Blob> {
        match data {
            Data::File(path) if self.raw => Blob::open(path),
            Data::File(path) => tidy(Blob::open(path)?, path, every_line),
            Data::Text(text) if self.raw => Ok(text.clone()),
            Data::Text(text) => tidy(text.clone(), case.name.as_ref(), every_line),
            Data::Generated(how) => self.generate(slot, how, case).map_err(|fault| fault.within(case.title())),
        }
    }

    /// Whether a program gives the case's input or its answer.
    pub fn has_to_make(&self, case: &Case) -> bool {
        matches!(case.input, Data::Generated(_)) || (case.answer.is_none() && self.roles.oracle.is_some())
    }

    fn request_for(&self, how: &Generation) -> Request {
        let size = how.size.unwrap_or(self.case_generators[how.generator].usual_size());
        Request { seed: how.seed, size, words: how.words.clone() }
    }

    /// The hash that a case of `[generated]` should have, if it has none or another.
    pub fn new_hash(&self, slot: &mut Slot, case: &Case) -> Result<Option<String>> {
        let Data::Generated(how) = &case.input else { return Ok(None) };
        let Some(recorded) = &how.hash else { return Ok(None) };
        let mut made = || self.case_generators[how.generator].generate(slot, &self.request_for(how))?.hash();
        let hash = made()?.to_hex();
        if !recorded.is_empty() && hash.starts_with(recorded) {
            return Ok(None);
        }
        if made()?.to_hex() != hash {
            bail!(Role, "the generator makes another input each time; let it draw only from the seed that it is given");
        }
        Ok(Some(hash[..HASH_DIGITS].into()))
    }

    fn generate(&self, slot: &mut Slot, how: &Generation, case: &Case) -> Result<Blob> {
        let (generator, request) = (&self.case_generators[how.generator], self.request_for(how));
        let question = Key::new().with("input").with_value(&(how.generator, &request, &how.hash));
        let hash_line = |made: &str| format!("hash = \"{}\"", &made[..HASH_DIGITS]);
        let input = self.remembered(generator.key(slot)?, question, || {
            let input = generator.generate(slot, &request)?;
            let made = input.hash()?.to_hex();
            if how.hash.as_deref().is_some_and(|hash| !made.starts_with(hash)) {
                let line = hash_line(&made);
                bail!(
                    Role,
                    "the generator no longer makes this input; if that is intended, set {line} in problem.toml, \
                     as `judge verify --record-hashes` does"
                );
            }
            Ok(input)
        })?;
        if how.hash.as_deref() == Some("") {
            let line = hash_line(&input.hash()?.to_hex());
            Notice::NoHash { case: case.title(), line }.say();
        }
        Ok(input)
    }

    /// What the program with the key `maker` gives for `question`, made only if it has not been made before.
    fn remembered(&self, maker: Option<Key>, question: Key, make: impl FnOnce() -> Result<Blob>) -> Result<Blob> {
        let cache = self.builder.cache();
        let Some(maker) = maker else {
            tracing::debug!("cache bypassed: what this program may read is too much to tell whether it has changed");
            let folder = self.unkept.0.get_or_init(|| cache.draft()).as_ref().map_err(Clone::clone)?;
            let path = folder.path().join(question.hex());
            if !path.exists() {
                files::replace(&path, &make()?)?;
            }
            return Blob::open(&path);
        };
        // The file is named for its length, so that one which was cut short is noticed.
        let if_whole = |entry: &Path| {
            let path = files::entries(entry).ok()?.pop()?;
            Blob::open(&path).ok().filter(|data| files::name_of(&path) == data.len().to_string())
        };
        cache.get_or_make(Section::Data, &question.with(maker.hex()).hex(), if_whole, |draft| {
            let data = make()?;
            files::replace(&draft.join(data.len().to_string()), &data)
        })
    }

    /// The inputs and answers that are files.
    pub fn case_files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.cases.iter().flat_map(Case::files)
    }
}
