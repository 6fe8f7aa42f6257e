//! What a new user meets: the help, and the advice when something is missing.

use crate::kit::{CHECK, adder, statement, sums};
use crate::support::{Outcome, Site};

fn assert_in_order(text: &str, parts: &[&str]) {
    let places = Vec::from_iter(parts.iter().map(|part| text.find(part).unwrap_or_else(|| panic!("{part}: {text}"))));
    assert!(places.is_sorted(), "{parts:?}: {text}");
}

#[test]
fn the_commands_are_listed_by_use() {
    let site = Site::new();
    let help = site.judge("--help");
    let groups = ["Before you submit:", "\n  check ", "Regression:", "\n  verify ", "Making cases and problems:"];
    assert_in_order(
        &help.exits(0).stdout,
        &[&groups[..], &["\n  gen ", "Upkeep:", "\n  doctor ", "Options:"]].concat(),
    );
    assert_eq!(site.judge("help").exits(0).stdout, help.stdout);
    site.judge("").exits(2).says("Before you submit:");
}

#[test]
fn short_help_has_the_common_options_and_long_help_has_them_first() {
    let site = Site::new();
    let short = site.judge("check -h");
    short.exits(0).prints("--paste").prints("--reference").prints("Example:").lacks("--protocol").lacks("--seed");
    assert!(short.stdout.lines().count() <= 30, "{}", short.stdout);
    let order = ["--paste", "--reference", "More options:", "--seed", "Judging an output:", "--protocol", "Building:"];
    assert_in_order(&site.judge("check --help").exits(0).stdout, &order);
}

#[test]
fn the_man_page_and_the_completions_describe_the_rare_options_too() {
    let site = Site::new();
    for command in ["man", "completions zsh", "completions fish"] {
        site.judge(command).exits(0).prints("How a checker, interactor or validator is called");
    }
}

#[test]
fn with_no_solution_or_no_cases_the_next_step_is_named() {
    let site = Site::new();
    site.judge("check").exits(2).says("`judge new NAME`");
    site.file("a.c", adder(""));
    for command in ["check", "test", "infer"] {
        site.judge(command).exits(2).says("statement.html").says("judge new NAME --paste");
    }
    site.file("statement.md", statement("", "For each test case print the sum.")).judge("test").exits(0);
}

#[test]
fn a_statement_with_no_sample_is_not_asked_for_again() {
    let site = sums("");
    let whole = site.read("statement.md");
    site.file("statement.md", whole.split("## Sample Input").next().unwrap());
    site.judge("test").exits(2).says("its statement gave no sample").lacks("statement.html");
}

#[test]
fn with_no_statement_check_says_where_to_put_one() {
    let site = Site::new();
    site.file("a.c", adder("sum++")).case("1", "1\n2\n4 5\n", "9\n");
    site.judge(CHECK).exits(1).says("statement.html");
}

#[test]
fn with_no_compiler_one_line_names_the_package() {
    let site = sums("");
    let mut judge = site.command("check a.c");
    judge.env("PATH", site.path("nothing"));
    let outcome = Outcome::of(judge, "");
    outcome.exits(2).says("apt install gcc");
    assert_eq!(outcome.stderr.lines().filter(|line| !line.starts_with("note:")).count(), 1, "{}", outcome.stderr);
}
