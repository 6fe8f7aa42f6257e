use std::path::Path;

use crate::sums::{self, NARROW, RIGHT, VALIDATOR, printing};
use crate::support::{Outcome, Site};

const ALL: [&str; 5] = ["large/billions", "large/trillions", "small/negative", "small/one", "small/zero"];
const NONE: [&str; 0] = [];
const CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long got, answer;
    if (argc < 4 || fscanf(fopen(argv[2], "r"), "%ld", &got) != 1 || fscanf(fopen(argv[3], "r"), "%ld", &answer) != 1) return 1;
    return VERDICT;
}"#;

fn alone(name: &str, expression: &str) -> Site {
    sums::problem(Site::with_own_cache(), &[(name, expression)])
}

/// The cases that were really run.
#[track_caller]
fn run(site: &Site, options: &str, code: i32) -> Vec<String> {
    let report = site.report(&format!("verify sums {options}"), code);
    let cases = report["results"][0]["cases"].as_array().unwrap();
    assert!(!cases.is_empty(), "{report}");
    cases.iter().filter(|case| case["cached"] != true).map(|case| case["name"].as_str().unwrap().into()).collect()
}

fn bytes_in(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn a_second_run_comes_from_the_cache_and_says_so() {
    let site = alone("accepted/a.c", NARROW);
    site.judge("verify sums").exits(1).lacks("cached");
    assert_eq!(run(&site, "", 1), NONE);
    site.judge("verify sums").exits(1).prints("* with cached results").prints("3000000001");
    assert_eq!(run(&site, "--no-cache", 1), ALL);
    assert_eq!(run(&site, "--repeat 2", 1), ALL);
    site.judge("test sums/solutions/accepted/a.c -p sums --format json --no-explain").exits(1).lacks("cached");
}

#[test]
fn a_changed_input_or_answer_is_run_again_alone() {
    let site = alone("accepted/a.c", RIGHT);
    assert_eq!(run(&site, "", 0), ALL);
    assert_eq!(run(site.file("sums/small/one.in", "2 1\n"), "", 0), ["small/one"]);
    assert_eq!(run(site.file("sums/small/zero.ans", "1\n"), "", 1), ["small/zero"]);
}

#[test]
fn a_changed_source_or_header_is_run_again() {
    let site = alone("accepted/a.c", RIGHT);
    assert_eq!(run(&site, "", 0), ALL);
    site.file("sums/solutions/accepted/a.c", format!("#include \"extra.h\"\n{}", printing("a + b + EXTRA")));
    assert_eq!(run(site.file("sums/solutions/accepted/extra.h", "#define EXTRA 0\n"), "", 0), ALL);
    assert_eq!(run(&site, "", 0), NONE);
    assert_eq!(run(site.file("sums/solutions/accepted/extra.h", "#define EXTRA 1\n"), "", 1), ALL);
}

#[test]
fn changed_limits_or_comparison_are_run_again() {
    let site = alone("accepted/a.c", RIGHT);
    for options in [
        "",
        "-t 3",
        "-m 500",
        "--output-limit 1",
        "--compare exact",
        "--ignore-case",
        "--tolerance 1e-9",
        "--no-sandbox",
    ] {
        assert_eq!(run(&site, options, 0), ALL, "{options}");
        assert_eq!(run(&site, options, 0), NONE, "{options}");
    }
}

#[test]
fn a_changed_checker_is_run_again_and_its_faults_always() {
    let site = alone("accepted/a.c", RIGHT);
    let checked =
        |verdict: &str, code| run(site.file("check.c", CHECKER.replace("VERDICT", verdict)), "--checker check.c", code);
    assert_eq!(checked("got != answer", 0), ALL);
    assert_eq!(checked("got != answer", 0), NONE);
    assert_eq!(checked("answer == 0 ? 3 : 0", 2), ALL);
    assert_eq!(checked("answer == 0 ? 3 : 0", 2), ["small/zero"]);
}

#[test]
fn a_changed_validator_or_oracle_checks_the_cases_again() {
    let site = alone("accepted/a.c", RIGHT);
    let verify = || site.judge("verify sums --validator valid.c --reference oracle.c");
    site.file("valid.c", VALIDATOR).file("oracle.c", printing(RIGHT));
    verify().exits(0);
    site.file("oracle.c", printing(NARROW));
    verify().exits(1).prints("the oracle rejects");
    site.file("oracle.c", printing(RIGHT)).file("valid.c", VALIDATOR.replace("!= 2", "!= 2 || a < 0"));
    verify().exits(1).prints("small/negative: the input is invalid");
    verify().exits(1).prints("small/negative: the input is invalid");
}

#[test]
fn time_outs_and_borderline_runs_are_never_cached() {
    let site = alone("time_limit_exceeded/a.c", "a + b + burn(a == 1 ? 9000 : a == 0 ? 250 : 0)");
    assert_eq!(run(&site, "-t 400ms", 0), ALL);
    assert_eq!(run(&site, "-t 400ms", 0), ["small/one", "small/zero"]);
}

#[test]
fn the_cache_keeps_to_its_cap() {
    let site = sums::problem(Site::with_own_cache(), &[("accepted/a.c", RIGHT), ("wrong_answer/b.c", NARROW)]);
    site.judge("verify sums").exits(0);
    let cap_kib = bytes_in(&site.cache) / 1024 * 3 / 4;
    let mut command = site.command("verify sums -t 3");
    command.env("JUDGE_CACHE_SIZE", format!("{cap_kib}K"));
    Outcome::of(command, "").exits(0);
    assert!((1..=cap_kib * 1024).contains(&bytes_in(&site.cache)));
    site.judge("verify sums").exits(0);
}

#[test]
fn clean_empties_the_cache() {
    let site = alone("accepted/a.c", RIGHT);
    assert_eq!(run(&site, "", 0), ALL);
    site.judge("clean").exits(0).prints("removed");
    assert_eq!(bytes_in(&site.cache), 0);
    assert_eq!(run(&site, "", 0), ALL);
}
