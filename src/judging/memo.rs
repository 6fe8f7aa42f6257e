//! Results that `verify` need not work out again.

use std::collections::HashMap;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::CaseResult;
use crate::base::cache::{Cache, Key, Section};
use crate::base::lock;
use crate::base::units::millis;
use crate::problem::{Limits, Verdict};

/// One cache entry: values by the digest of their case. The entry's key covers everything else.
pub struct Memo<'a, T> {
    home: Option<(&'a Cache, String)>,
    known: HashMap<String, T>,
    learnt: Mutex<HashMap<String, T>>,
}

impl<'a, T: Clone + Serialize + DeserializeOwned> Memo<'a, T> {
    /// Without a cache it knows nothing and keeps nothing.
    pub fn open(cache: Option<&'a Cache>, key: &Key) -> Self {
        let known = cache.and_then(|cache| cache.read_json(Section::Results, &key.hex())).unwrap_or_default();
        Self { home: cache.map(|cache| (cache, key.hex())), known, learnt: Mutex::default() }
    }

    pub fn is_on(&self) -> bool {
        self.home.is_some()
    }

    pub fn get(&self, digest: &str) -> Option<T> {
        self.known.get(digest).cloned()
    }

    pub fn put(&self, digest: &str, value: T) {
        if self.is_on() {
            lock(&self.learnt).insert(digest.into(), value);
        }
    }

    pub fn save(mut self) {
        let learnt = std::mem::take(&mut *lock(&self.learnt));
        if let Some((cache, name)) = self.home.as_ref().filter(|_| !learnt.is_empty()) {
            self.known.extend(learnt);
            cache.write_json(Section::Results, name, &self.known);
        }
    }
}

/// Whether another run is sure enough to end the same way: nothing near a limit, and nobody else's fault.
pub fn is_repeatable(result: &CaseResult, limits: &Limits) -> bool {
    let limit_kib = limits.memory.in_kib();
    let is_near_memory_limit = !result.killed && result.memory_kib > limit_kib / 10 * 9;
    let was_killed_from_outside = result.message.contains("SIGKILL");
    !matches!(result.verdict, None | Some(Verdict::Tle | Verdict::Je))
        && result.cpu_ms <= millis(limits.time) / 2.0
        && result.wall_ms <= millis(limits.wall()) / 2.0
        && !is_near_memory_limit
        && !was_killed_from_outside
}
