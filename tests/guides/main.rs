//! The manual against the program: each guide is followed in an empty folder, and every link must lead somewhere.
//!
//! A fenced block whose language is followed by a name is saved as that file. In a `console` block a line that starts
//! with `$` is run, and must exit with 0 or with what its `# exit N` says. The lines after it are its standard output,
//! where a line `…` stands for any lines.

#[path = "../support/mod.rs"]
mod support;

mod links;
mod reader;
mod transcript;

use reader::Reader;

const CHECKING: &str = include_str!("../../docs/guides/checking.md");

#[test]
fn checking_a_submission_goes_as_its_guide_says() {
    assert_eq!(Reader::in_folder("b").follow(CHECKING), 10);
}

#[test]
fn testing_variants_goes_as_its_guide_says() {
    assert_eq!(Reader::in_folder("sums").follow(include_str!("../../docs/guides/variants.md")), 9);
}

#[test]
fn setting_a_problem_goes_as_its_guide_says() {
    assert_eq!(Reader::in_folder("problems").follow(include_str!("../../docs/guides/setting.md")), 10);
}

#[test]
fn the_readmes_finding_is_that_of_the_guides_first_solution() {
    let mut reader = Reader::in_folder("b");
    reader.save(CHECKING, &["statement.txt", "main.cpp"]);
    assert_eq!(reader.follow(include_str!("../../README.md")), 1);
}
