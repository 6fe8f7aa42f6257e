//! A package's YAML, read as leniently as real packages need.

use std::collections::BTreeMap;
use std::path::Path;

use yaml_serde::Value;

use crate::base::error::{Result, error};
use crate::base::files::{self, shown};
use crate::build::substitute;

/// The parser takes time that grows with the square of the depth, and only then refuses a document this deep.
const DEEPEST: usize = 128;

/// How deeply brackets nest. Those in quoted text count too, which matters to no real file.
fn deepest_nesting(text: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// A value, with where it came from for the sake of messages. A missing key is a null value.
#[derive(Clone, Default)]
pub struct Yaml {
    value: Value,
    place: String,
}

impl Yaml {
    /// A missing or empty file is an empty map.
    pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Self> {
        let text = if path.is_file() { files::read_text(path)? } else { String::new() };
        let malformed = |fault: &dyn std::fmt::Display| error!("{} is not valid YAML: {fault}", shown(path));
        if deepest_nesting(&text) > DEEPEST {
            return Err(malformed(&format!("its brackets nest more than {DEEPEST} deep")));
        }
        let mut value: Value =
            yaml_serde::from_slice(&substitute(text.as_bytes(), constants)).map_err(|fault| malformed(&fault))?;
        value.apply_merge().map_err(|fault| malformed(&fault))?;
        if !value.is_mapping() && !value.is_null() {
            return Err(malformed(&"it must be a map of keys"));
        }
        Ok(Self { value, place: shown(path) })
    }

    pub fn get(&self, key: &str) -> Self {
        Self { value: self.value.get(key).cloned().unwrap_or_default(), place: format!("{}: {key}", self.place) }
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    /// An error about this value.
    pub fn fault(&self, what: impl std::fmt::Display) -> crate::base::error::Error {
        error!("{}: {what}", self.place)
    }

    /// A map's entries in their order. None for anything else.
    pub fn entries(&self) -> Vec<(String, Self)> {
        let entries = self.value.as_mapping().into_iter().flatten();
        let entries = entries.filter_map(|(key, value)| Some((scalar(key)?, value.clone())));
        entries.map(|(key, value)| (key.clone(), Self { value, place: format!("{}: {key}", self.place) })).collect()
    }

    pub fn is_map(&self) -> bool {
        self.value.is_mapping()
    }

    /// Any scalar, as text.
    pub fn text(&self) -> Option<String> {
        scalar(&self.value)
    }

    /// A list of scalars, or one string to split on whitespace.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.value {
            Value::Null => Some(Vec::new()),
            Value::Sequence(items) => items.iter().map(scalar).collect(),
            other => scalar(other).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.ok_or_else(|| self.fault("expected a list of words"))
    }

    pub fn numbers(&self) -> Result<Vec<f64>> {
        let number = |word: &String| {
            word.parse()
                .ok()
                .filter(|number: &f64| !number.is_nan())
                .ok_or_else(|| self.fault(format!("`{word}` is not a number")))
        };
        self.words()?.iter().map(number).collect()
    }

    pub fn number(&self) -> Result<Option<f64>> {
        match self.numbers()?[..] {
            [] => Ok(None),
            [number] if number.is_finite() => Ok(Some(number)),
            _ => Err(self.fault("expected one number")),
        }
    }

    /// A number followed by `unit`, read by `parse`.
    pub fn quantity<T>(&self, unit: &str, parse: fn(&str) -> std::result::Result<T, String>) -> Result<Option<T>> {
        self.number()?.map(|number| parse(&format!("{number}{unit}")).map_err(|fault| self.fault(fault))).transpose()
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}
