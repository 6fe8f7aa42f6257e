use std::fs;

use crate::sums::{self, NARROW, RIGHT, UNSIGNED, each, masked, printing};
use crate::support::Site;

const AGAIN: &str = "test a.c -p sums --baseline before.json";

fn recorded(expression: &str) -> Site {
    let site = sums::with(&[]);
    site.file("a.c", printing(expression));
    site.file("before.json", site.judge("test a.c -p sums --format json --no-explain").stdout);
    site
}

#[test]
fn nothing_is_shown_when_nothing_changed() {
    assert_eq!(recorded(RIGHT).judge(AGAIN).exits(0).stdout, "no verdict changed\n");
    assert_eq!(recorded(NARROW).judge(AGAIN).exits(0).stdout, "no verdict changed; still failing: a.c\n");
}

#[test]
fn only_the_changes_are_shown_even_when_the_overall_verdict_stays() {
    let site = recorded(NARROW);
    site.file("a.c", printing(UNSIGNED)).case("sums/small/two", "2 2\n", "4\n");
    for file in ["zero.in", "zero.ans"] {
        fs::remove_file(site.path("sums/small").join(file)).unwrap();
    }
    insta::assert_snapshot!(masked(&site.judge(AGAIN).exits(1).stdout));
    let report = site.report(AGAIN, 1);
    assert_eq!(
        each(&report["changes"][0]["changes"], "kind"),
        ["verdict", "verdict", "verdict", "new_case", "removed_case"]
    );
}

#[test]
fn a_new_case_fails_the_run_only_if_it_is_failed() {
    let site = recorded(RIGHT);
    site.case("sums/small/two", "2 2\n", "4\n").judge(AGAIN).exits(0).prints("new case small/two: AC");
    site.case("sums/small/two", "2 2\n", "5\n").judge(AGAIN).exits(1).prints("new case small/two: WA");
}

#[test]
fn cases_that_a_stop_left_unjudged_are_not_called_removed() {
    recorded(NARROW).judge(&format!("{AGAIN} --max-failures 1")).exits(0).lacks("removed");
}

#[test]
fn a_slow_down_is_only_a_warning() {
    let site = recorded(RIGHT);
    site.file("a.c", printing("a + b + burn(a == 1 ? 420 : 0)"));
    site.judge(AGAIN).exits(0).prints("warning: slower on small/one").lacks("small/zero");
}

#[test]
fn ceasing_to_compile_is_a_change() {
    recorded(RIGHT).file("a.c", printing("+")).judge(AGAIN).exits(1).prints("AC → CE").lacks("removed");
}

#[test]
fn verify_names_only_the_variant_that_changed() {
    let site = sums::variants();
    site.file("before.json", site.report("verify sums", 0).to_string());
    site.file("sums/solutions/wrong_answer/narrow.c", printing(UNSIGNED));
    let changed = site.judge("verify sums --baseline before.json");
    changed
        .exits(1)
        .prints("wrong_answer/narrow.c")
        .prints("AC → WA  small/negative")
        .lacks("right.c")
        .lacks("unsigned.c");
}

#[test]
fn a_baseline_must_be_the_report_of_a_whole_run() {
    let site = recorded(RIGHT);
    site.judge("test a.c -p sums --baseline none.json").exits(2).says("none.json");
    site.file("before.json", site.report("test a.c -p sums --shard 1/2", 0).to_string());
    site.judge(AGAIN).exits(2).says("does not list every case");
    site.file("before.json", "[]").judge(AGAIN).exits(2).says("before.json is not a report");
}

/// The problems `a` and `b`, of which the second has a solution that fails.
fn library() -> Site {
    let site = Site::new();
    for (problem, solution) in [("a", "cat"), ("b", "echo 0")] {
        site.case(&format!("all/{problem}/1"), "1\n", "1\n").file(&format!("all/{problem}/problem.toml"), "");
        site.file(&format!("all/{problem}/solutions/accepted/{problem}.sh"), solution);
    }
    site
}

#[test]
fn a_library_opens_with_what_failed() {
    let site = library();
    let outcome = site.judge("verify all --html page.html");
    outcome.exits(1).prints("1 of 2 solutions as expected; failed in b");
    assert!(outcome.stdout.starts_with("BAD b: accepted/b.sh: 1 is WA"), "{}", outcome.stdout);
    let page = site.read("page.html");
    assert!(page.find("b.sh").unwrap() < page.find("a.sh").unwrap(), "{page}");

    site.file("all/c/problem.toml", "time_limit = 'x'").judge("verify all").exits(2).prints("accepted/a.sh");
}

#[test]
fn the_page_opens_with_what_changed_and_a_fix_is_not_called_wrong() {
    let site = library();
    site.file("before.json", site.report("verify all", 1).to_string()).file("all/b/solutions/accepted/b.sh", "cat");
    site.judge("verify all --baseline before.json --html page.html").exits(1);
    let page = site.read("page.html");
    assert!(page.contains("1 solution changed") && !page.contains("is wrong"), "{page}");
    assert!(page.find("WA → AC").unwrap() < page.find("<table").unwrap(), "{page}");
}

#[test]
fn one_problem_against_a_librarys_baseline_does_not_remove_the_rest() {
    let site = library();
    site.file("before.json", site.report("verify all", 1).to_string());
    let outcome = site.judge("verify all/a --baseline before.json");
    assert_eq!(outcome.exits(0).says("the baseline also has b").stdout, "no verdict changed\n");
    fs::rename(site.path("all/a/solutions/accepted/a.sh"), site.path("all/a/solutions/accepted/new.sh")).unwrap();
    site.judge("verify all/a --baseline before.json").exits(0).prints("accepted/a.sh (a)\n  removed solution");
}
