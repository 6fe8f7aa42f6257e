//! Tests of guessing, through [`Spec`].

mod generators;
mod properties;
mod rings;
mod samples;

use crate::{Clues, Rings, Spec};

fn guess(examples: &[&[u8]]) -> Option<Spec> {
    Rings::infer(examples, &Clues::default(), |_| true).map(|rings| rings.guess)
}

/// In these tests ` / ` parts the lines of a spec, and `>` at the start of one indents it.
#[track_caller]
fn spec(short: &str) -> Spec {
    let indented = |line: &str| {
        let rest = line.trim_start_matches('>');
        format!("{}{rest}\n", "    ".repeat(line.len() - rest.len()))
    };
    Spec::parse(&short.split(" / ").map(indented).collect::<String>()).unwrap_or_else(|mistake| panic!("{mistake}"))
}

/// A spec in that short form, without its marks.
fn short(spec: &Spec) -> String {
    let text = spec.to_string();
    let lines = text.lines().filter(|line| !line.is_empty());
    Vec::from_iter(lines.map(|line| line.trim_end_matches("# guessed").trim_end().replace("    ", ">"))).join(" / ")
}

/// Only the layout, in the short form.
fn layout(spec: &Spec) -> String {
    let height = spec.to_string().lines().take_while(|line| !line.is_empty()).count();
    Vec::from_iter(short(spec).split(" / ").take(height)).join(" / ")
}

fn slices(examples: &[Vec<u8>]) -> Vec<&[u8]> {
    examples.iter().map(Vec::as_slice).collect()
}

fn accepts(spec: &Spec, input: &[u8]) -> bool {
    spec.validate(input).unwrap().is_none()
}
