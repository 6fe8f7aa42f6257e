//! The guess in each command.

use std::fs;

use serde_json::json;

use crate::kit::{SEARCH, adder, found, numbers, result, search, sums};

#[test]
fn the_guess_is_shown_with_a_command_that_keeps_it() {
    let site = sums("x += x == 500");
    let outcome = site.judge(&format!("stress a.c {SEARCH} --count 10"));
    let command = outcome
        .says("n / x[n]")
        .says("statement.txt")
        .stderr
        .split("edit the guess: judge ")
        .nth(1)
        .unwrap()
        .lines()
        .next();
    site.judge(command.unwrap()).exits(0);
    site.file("a.spec", site.read("a.spec").replace("x <= 10", "x <= 500"));
    let stress = format!("stress a.c {SEARCH} --count 3000 --format json");
    assert!(found(&site.judge(&stress).exits(3).lacks("are guessed from").json()).contains(&500));
    site.file("a.spec", site.read("a.spec").replace("# guessed", ""));
    assert_eq!(search(&site.judge(&stress).exits(1).json())["legality"], "validated");
}

#[test]
fn exhaust_lists_likely_failures_if_there_are_any() {
    let site = sums("x += n == 1 || (n == 3 && x == 3)");
    site.case("1", "2\n5 7\n", "12\n").case("3", "3\n1 1 1\n", "3\n");
    let exhaust = "exhaust a.c --reference right.c --size 3 --no-explain --with 'n>=1'";
    site.judge(&format!("{exhaust} --shard 1/2")).exits(2).says("marks");
    let report = site.report("exhaust a.c --reference right.c --size 3 --no-explain", 1);
    assert_eq!((&search(&report)["legality"], found(&report)[0]), (&json!("likely"), 3));
    site.file("a.c", adder("x += 0")).judge(exhaust).exits(0).prints("guessed").lacks("legal");
}

#[test]
fn gen_marks_its_cases_and_leaves_out_what_troubles_the_reference() {
    let site = sums("");
    site.file("right.c", adder("if (x == 3) abort()"));
    site.judge("gen --reference right.c --seed 1 --count 8 --out new").exits(0).prints("8 unvalidated cases");
    assert_eq!(site.read("new/origins.tsv").matches("(unvalidated)").count(), 8);
    let inputs = (1..=8).map(|number| site.read(&format!("new/unvalidated-{number}.in")));
    assert!(inputs.into_iter().all(|input| !numbers(&input.into())[1..].contains(&3)));
    site.judge("test a.c").exits(0).prints("10 of 10");
}

#[test]
fn mutate_hunts_within_the_guess() {
    let site = sums("");
    site.file("a.py", "input()\na = list(map(int, input().split()))\nprint(sum(a) if len(a) != 8 else sum(a[::-1]))\n");
    site.file("b.py", "n = int(input())\na = list(map(int, input().split()))\nprint(sum(a[:6]) + sum(a[6:]))\n");
    let report = site.report("mutate b.py --reference a.py --seed 1 --count 40 --size 1 --out new", 1);
    assert!(report["searched"].as_str().unwrap().contains("unvalidated"));
    assert!(fs::exists(site.path("new/mutant-1.in")).unwrap());
}

#[test]
fn with_no_reference_a_crash_and_a_sanitizers_finding_are_failures() {
    let site = sums("if (x == 8) abort()");
    let stress = "stress a.c --seed 1 --count 600 --shrink-time 5m --no-explain";
    assert_eq!(result(&site.report(stress, 1))["verdict"], "RE");

    site.file("a.c", adder("int seen[8]; volatile int at = x == 8 ? 8 : 0; seen[at] = 1; x += seen[at] - 1"));
    let report = site.report(&format!("{stress} --out found"), 1);
    assert!(search(&report)["sanitizer"]["finding"].as_str().unwrap().contains("out of bounds"));
    assert!(numbers(&search(&report)["sanitizer"]["input"]).contains(&8));
    let again = search(&report)["reproduce"].as_str().unwrap();
    site.judge(again.strip_prefix("judge ").unwrap()).exits(1).prints("RE");
    fs::remove_dir_all(site.path("found")).unwrap();

    site.file("a.c", adder("volatile int most = 2147483647; if (x == 0) most++"));
    site.judge(stress).exits(3).prints("signed integer overflow").prints("no sample has a 0").lacks("RE  ");
    // A crash on an input that may be illegal does not hide a fault on a likely one.
    site.file("a.c", adder("volatile int most = 2147483647; if (x == 0) abort(); if (x == 8 && n > 4) most++"));
    site.judge(stress).exits(1).prints("signed integer overflow");
}
