//! The `key=value` words that the bundled generators take.

use crate::base::error::{Result, bail, error};

pub struct Words<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Words<'a> {
    pub fn parse(words: &'a [String], keys: &[&str]) -> Result<Self> {
        let pair = |word: &'a String| {
            let known = word.split_once('=').filter(|(key, _)| keys.contains(key));
            known.ok_or_else(|| error!("the generator does not know `{word}`; it takes {}=…", keys.join("=…, ")))
        };
        words.iter().map(pair).collect::<Result<_>>().map(Self)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(given, _)| *given == key).map(|(_, value)| *value)
    }

    /// Which of `choices` was asked for.
    pub fn choice(&self, key: &str, choices: &[&str]) -> Result<Option<usize>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        match choices.iter().position(|choice| choice.eq_ignore_ascii_case(value)) {
            None => bail!("`{key}={value}` is not possible; {key} is one of {}", choices.join(", ")),
            found => Ok(found),
        }
    }

    pub fn number(&self, key: &str, most: usize) -> Result<Option<usize>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        match value.parse() {
            Ok(number) if (1..=most).contains(&number) => Ok(Some(number)),
            _ => bail!("`{key}={value}` is not possible; {key} is a number from 1 to {most}"),
        }
    }
}
