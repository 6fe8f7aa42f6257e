//! Results that `verify` need not work out again.

use std::collections::HashMap;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::blob::Blob;
use crate::base::cache::{Cache, Key, Section};
use crate::base::error::{Error, Result};
use crate::base::lock;
use crate::base::notice::Progress;
use crate::problem::{Case, Problem, Trial};
use crate::run::Pool;

/// Everything about a case that can change a verdict.
#[derive(Clone, PartialEq, Serialize)]
pub struct Digest {
    pub input: [u8; 16],
    /// Its answer and its settings.
    rest: String,
}

impl Digest {
    pub fn of(trial: &Trial) -> Result<Self> {
        let answer = trial.answer.as_ref().map(Blob::hash).transpose()?;
        let rest = Key::new().with_value(&(answer.as_ref().map(blake3::Hash::as_bytes), trial.origin));
        let mut input = [0; 16];
        input.copy_from_slice(&trial.input.hash()?.as_bytes()[..16]);
        Ok(Self { input, rest: trial.settings.add_to(rest)?.hex() })
    }

    pub fn key(&self) -> Key {
        Key::new().with_value(self)
    }
}

/// The digest of each case. A case whose answer the oracle cannot give has the digest of its input alone.
pub fn digests(pool: &Pool, problem: &Problem, cases: &[&Case]) -> Result<Vec<Digest>> {
    let label = if cases.iter().any(|case| problem.has_to_make(case)) { "making cases" } else { "reading cases" };
    let progress = Progress::new(label, Some(cases.len() as u64));
    pool.map(cases.iter(), |slot, case| {
        let opened = problem.open(slot, case);
        progress.advance();
        match opened {
            Err(Error::Role(_)) => Digest::of(&problem.stored_trial(slot, case)?),
            trial => Digest::of(&trial?),
        }
    })
}

/// One cache entry: values by a key for their case. The entry's own key covers everything else.
pub struct Memo<'a, T> {
    cache: &'a Cache,
    entry: Option<String>,
    known: HashMap<String, T>,
    learnt: Mutex<HashMap<String, T>>,
}

impl<'a, T: Clone + Serialize + DeserializeOwned> Memo<'a, T> {
    /// Without a key it knows nothing and keeps nothing. `subject` is for the log.
    pub fn open(cache: &'a Cache, key: Option<Key>, subject: &str) -> Self {
        let entry = key.map(|key| key.hex());
        let known: HashMap<String, T> =
            entry.as_ref().and_then(|name| cache.read_json(Section::Results, name)).unwrap_or_default();
        match &entry {
            Some(name) => tracing::debug!("cache: {} results of {subject} are known, in results/{name}", known.len()),
            None => tracing::debug!("cache bypassed for {subject}: not asked for, or what is read cannot be told"),
        }
        Self { cache, entry, known, learnt: Mutex::default() }
    }

    pub fn is_on(&self) -> bool {
        self.entry.is_some()
    }

    pub fn get(&self, case: &Key) -> Option<T> {
        self.known.get(&case.hex()).cloned()
    }

    pub fn put(&self, case: &Key, value: T) {
        lock(&self.learnt).insert(case.hex(), value);
    }

    /// Keeps what was learnt, if the entry's key `still_holds`.
    pub fn save(mut self, still_holds: impl FnOnce() -> bool) {
        let learnt = std::mem::take(&mut *lock(&self.learnt));
        if let Some(name) = self.entry.as_ref().filter(|_| !learnt.is_empty() && still_holds()) {
            self.known.extend(learnt);
            self.cache.write_json(Section::Results, name, &self.known);
        }
    }
}
