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
