//! The keys of `problem.toml`. The command line's options fill the same structure.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::base::error::Result;
use crate::base::units::{Size, parse_duration, parse_size};
use crate::check::Mode;
use crate::problem::{Aggregate, Protocol, Verdict};

/// A value that may be written as a number or as text with a unit.
#[derive(Clone, Copy, Debug)]
pub struct Quantity<T>(pub T);

fn quantity<'de, T, D: Deserializer<'de>>(
    input: D,
    parse: fn(&str) -> std::result::Result<T, String>,
) -> std::result::Result<Quantity<T>, D::Error> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Quantity).map_err(D::Error::custom)
}

impl<'de> Deserialize<'de> for Quantity<Duration> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        quantity(input, parse_duration)
    }
}

impl<'de> Deserialize<'de> for Quantity<Size> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        quantity(input, parse_size)
    }
}

impl<'de> Deserialize<'de> for Quantity<f64> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        quantity(input, Quantity::non_negative)
    }
}

impl Quantity<f64> {
    pub fn non_negative(text: &str) -> std::result::Result<f64, String> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
        number.ok_or_else(|| format!("`{text}` is not a number from 0 up, such as 1e-6"))
    }
}

/// A case that is made on demand.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Generated {
    pub words: String,
    pub seed: u64,
    pub size: Option<u64>,
    pub hash: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a verdict such as \"AC\", \"WA\", \"TLE\", \"MLE\", \"OLE\" or \"RE\", or a list of them"
)]
pub enum Expected {
    One(Verdict),
    AnyOf(Vec<Verdict>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoredGroup {
    pub points: Quantity<f64>,
    #[serde(default)]
    pub aggregate: Aggregate,
    #[serde(default)]
    pub requires: Vec<String>,
}

/// docs/problems.md describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub name: Option<String>,
    /// For the user's own reference.
    #[serde(rename = "url")]
    pub _url: Option<String>,
    pub bundled: Option<String>,
    pub like: Option<String>,
    pub time_limit: Option<Quantity<Duration>>,
    pub memory_limit: Option<Quantity<Size>>,
    pub output_limit: Option<Quantity<Size>>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<Quantity<f64>>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub validator: Option<String>,
    pub protocol: Option<Protocol>,
    pub checker_time_limit: Option<Quantity<Duration>>,
    pub generator: Option<String>,
    pub reference: Option<String>,
    pub enumerator: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub raw: Option<bool>,
    pub interactive: bool,
    pub passes: Option<u32>,
    pub generated: BTreeMap<String, Generated>,
    /// By a pattern for solutions, then by a pattern for groups or cases.
    pub expect: BTreeMap<String, BTreeMap<String, Expected>>,
    pub groups: BTreeMap<String, ScoredGroup>,
}

impl Keys {
    pub fn read(path: &Path) -> Result<Self> {
        let file = crate::base::settings::SettingsFile::read(path)?;
        Ok(file.part()?.0)
    }
}
