//! Tests of the whole module, through [`Spec`].

mod bounding;
mod documented;
mod drawing;
mod enumerating;
mod forms;
mod language;
mod meaning;
mod notations;
mod properties;
mod shaping;
mod shrinking;
mod spreading;
mod translated;
mod validating;

use super::Spec;

/// In these tests ` / ` parts the lines of a spec, and `>` at the start of one indents it.
fn text(short: &str) -> String {
    let indented = |line: &str| {
        let rest = line.trim_start_matches('>');
        format!("{}{rest}\n", "    ".repeat(line.len() - rest.len()))
    };
    short.split(" / ").map(indented).collect()
}

#[track_caller]
fn spec(short: &str) -> Spec {
    Spec::parse(&text(short)).unwrap_or_else(|mistake| panic!("{mistake}"))
}

fn violation(spec: &Spec, input: impl AsRef<[u8]>) -> Option<String> {
    spec.validate(input.as_ref()).unwrap().map(|violation| violation.to_string())
}

/// Every token of an input that is an integer.
fn integers(input: &[u8]) -> Vec<i128> {
    String::from_utf8_lossy(input).split_whitespace().filter_map(|token| token.parse().ok()).collect()
}
