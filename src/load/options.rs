//! What can be said of a problem both on the command line and in `problem.toml`. Each is listed here alone.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::units::{Size, parse_duration, parse_size};
use crate::check::Mode;
use crate::problem::Protocol;

/// A value that may be written as a number or as text with a unit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity<T>(pub T);

pub trait Unit: Sized {
    fn parse(text: &str) -> Result<Self, String>;
    /// Text that [`Unit::parse`] reads back.
    fn written(&self) -> String;
}

impl Unit for Duration {
    fn parse(text: &str) -> Result<Self, String> {
        parse_duration(text)
    }

    fn written(&self) -> String {
        format!("{}s", self.as_secs_f64())
    }
}

impl Unit for Size {
    fn parse(text: &str) -> Result<Self, String> {
        parse_size(text)
    }

    fn written(&self) -> String {
        format!("{}K", self.in_kib())
    }
}

impl Unit for f64 {
    fn parse(text: &str) -> Result<Self, String> {
        non_negative(text)
    }

    fn written(&self) -> String {
        format!("{self:e}")
    }
}

pub fn non_negative(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| format!("`{text}` is not a number from 0 up, such as 1e-6"))
}

impl<T: Unit> FromStr for Quantity<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        T::parse(text).map(Self)
    }
}

impl<'de, T: Unit> Deserialize<'de> for Quantity<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(input)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}

impl<T: Unit> Serialize for Quantity<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(&self.0.written())
    }
}

fn one_or_more<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let several = match toml::Value::deserialize(input)? {
        list @ toml::Value::Array(_) => list,
        one => toml::Value::Array(vec![one]),
    };
    several.try_into().map_err(|fault: toml::de::Error| serde::de::Error::custom(fault.message()))
}

const JUDGING: &str = "Judging an output";
const INPUTS: &str = "Inputs and answers";
const BUILDING: &str = "Building";

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// CPU time per case: 2, 1.5s, 500ms [default: the problem's, else 2 s]
    #[arg(short, long, value_name = "TIME", allow_negative_numbers = true)]
    pub time_limit: Option<Quantity<Duration>>,
    /// Peak resident memory: 256, 256M, 1G [default: the problem's, else 1024 MiB]
    #[arg(short, long, value_name = "SIZE", allow_negative_numbers = true)]
    pub memory_limit: Option<Quantity<Size>>,
    /// The most that a solution may write [default: the problem's, else 256 MiB]
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true)]
    pub output_limit: Option<Quantity<Size>>,
    /// How an output must match its answer [default: tokens]
    #[arg(long, value_name = "MODE", help_heading = JUDGING)]
    pub compare: Option<Mode>,
    /// Compare letters without regard to case
    #[arg(long, num_args = 0, default_missing_value = "true", help_heading = JUDGING)]
    pub ignore_case: Option<bool>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", allow_negative_numbers = true, help_heading = JUDGING)]
    pub tolerance: Option<Quantity<f64>>,
    /// A program that judges outputs, or a stock one: yes-no, unordered-lines, unordered-tokens
    #[arg(long, value_name = "SOURCE", help_heading = JUDGING)]
    pub checker: Option<String>,
    /// A program that talks to the solution
    #[arg(long, value_name = "SOURCE", help_heading = JUDGING)]
    pub interactor: Option<String>,
    /// Judge with the checker or interactor even if it accepts junk or an empty output
    #[arg(long, num_args = 0, default_missing_value = "true", help_heading = JUDGING)]
    pub trust_checker: Option<bool>,
    /// A program that says whether an input is legal
    #[arg(long, value_name = "SOURCE", help_heading = INPUTS)]
    pub validator: Option<String>,
    /// How a checker, interactor or validator is called [default: testlib]
    #[arg(long, help_heading = JUDGING)]
    pub protocol: Option<Protocol>,
    /// The time that each of those three may take [default: 10 s]
    #[arg(long, value_name = "TIME", help_heading = JUDGING)]
    pub checker_time_limit: Option<Quantity<Duration>>,
    /// A description of the inputs, to validate, generate, enumerate and shrink them [default: a.spec beside a.cpp, or input.spec]
    #[arg(long, value_name = "FILE", help_heading = INPUTS)]
    pub spec: Option<String>,
    /// The problem's statement, as a saved page, Markdown, LaTeX or copied text; - is standard input [default: statement.txt, .md, .html or .tex]
    #[arg(long, value_name = "FILE", help_heading = INPUTS)]
    pub statement: Option<String>,
    /// A program that prints an input; its words may hold {seed} and {size}, and with neither the seed is added
    #[arg(long, value_name = "WORDS", help_heading = INPUTS)]
    pub generator: Option<String>,
    /// A solution that is known to be right; with several, an input on which they disagree is set aside
    #[arg(short, long, value_name = "SOURCE", help_heading = INPUTS)]
    #[serde(deserialize_with = "one_or_more")]
    pub reference: Vec<String>,
    /// A program that prints every input, with a line --- between them
    #[arg(long, value_name = "WORDS", help_heading = INPUTS)]
    pub enumerator: Option<String>,
    /// A source that every solution in its language is built with, or a header that goes with one
    #[arg(long, value_name = "FILE", value_parser = absolute, help_heading = BUILDING)]
    #[serde(deserialize_with = "one_or_more")]
    pub grader: Vec<String>,
    /// The file that solutions read in place of standard input
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// The file that solutions write in place of standard output
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// Pass the bytes of cases untouched: CRLF, byte-order marks and all
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub raw: Option<bool>,
    /// Build as this judge does: poj, codeforces, atcoder, luogu, icpc, cms, or one of your config file
    #[arg(long, value_name = "NAME", help_heading = BUILDING)]
    pub site: Option<String>,
    /// The solution's language, such as pypy3 or rust2024 [default: by its extension]
    #[arg(long, value_name = "CODE", help_heading = BUILDING)]
    pub language: Option<String>,
    /// The version of its language: c++17, gnu11, 2024
    #[arg(long, value_name = "STANDARD", help_heading = BUILDING)]
    pub std: Option<String>,
    /// Define a macro, cfg, property or environment variable for it
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", help_heading = BUILDING)]
    pub define: Option<Vec<String>>,
    /// Look for headers in this folder too
    #[arg(short = 'I', long, value_name = "FOLDER", value_parser = absolute, help_heading = BUILDING)]
    pub include: Option<Vec<String>>,
    /// Build Rust with the dependencies of the Cargo project that it lies in, offline
    #[arg(long, num_args = 0, default_missing_value = "true", help_heading = BUILDING)]
    pub cargo: Option<bool>,
}

/// So that the option means the same when it is written to another folder's `problem.toml`.
fn absolute(path: &str) -> std::io::Result<String> {
    Ok(std::path::absolute(path)?.to_string_lossy().into())
}

impl Options {
    pub fn sets_comparison(&self) -> bool {
        self.compare.is_some() || self.ignore_case.is_some() || self.tolerance.is_some()
    }

    /// Without those that only make and check cases: what is left bears on the verdict of a stored case.
    pub fn for_judging(&self) -> Self {
        Self { spec: None, validator: None, generator: None, reference: Vec::new(), enumerator: None, ..self.clone() }
    }

    /// Those that are set, as the keys of `problem.toml`.
    pub fn table(&self) -> toml::Table {
        // An empty list is left out here and not by serde, which also says what the known keys are.
        let mut table = toml::Table::try_from(self).unwrap_or_default();
        table.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
        table
    }

    /// Those that are set, as the words of a command line.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (key, value) in self.table() {
            let flag = format!("--{}", key.replace('_', "-"));
            for value in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                match value.as_str() {
                    None => words.push(flag.clone()),
                    Some(value) if value.starts_with('-') => words.push(format!("{flag}={value}")),
                    Some(value) => words.extend([flag.clone(), value.into()]),
                }
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        options: Options,
    }

    fn parsed(words: impl IntoIterator<Item = String>) -> Options {
        Command::parse_from(["judge".into()].into_iter().chain(words)).options
    }

    #[test]
    fn options_survive_being_written_as_words_and_as_keys() {
        let line = "-t 1.5 -m 64 --ignore-case --tolerance 1e-6 --compare lines --protocol icpc --checker=-a.py --raw \
            -DA -D B=2 --site poj";
        let options = parsed(line.split(' ').map(Into::into));
        assert_eq!(options.table().len(), 10);
        assert_eq!(parsed(options.words()).table(), options.table());
        assert_eq!(toml::from_str::<Options>(&options.table().to_string()).unwrap().table(), options.table());
    }
}
