//! Likely and doubtful failures.

use serde_json::json;

use crate::kit::{SEARCH, found, result, search, sums};
use crate::support::Site;

fn stress(site: &Site, options: &str, code: i32) -> serde_json::Value {
    site.report(&format!("stress a.c {SEARCH} --count 1500 {options}"), code)
}

#[test]
fn a_failure_that_keeps_every_habit_is_likely_and_small() {
    let site = sums("x += n == 4 && x == 3");
    let report = stress(&site, "", 1);
    assert_eq!((&search(&report)["legality"], found(&report).len()), (&json!("likely"), 5));
    assert!(found(&report).contains(&3) && search(&report)["guess"].as_str().unwrap().contains("x[n]"));
    site.judge(&format!("stress a.c {SEARCH} --count 1500")).exits(1).prints("likely").lacks("doubtful");
}

#[test]
fn a_right_solution_passes_and_the_pass_says_what_it_rests_on() {
    let outcome = sums("x += 0").judge(&format!("stress a.c {SEARCH} --count 300"));
    outcome.exits(0).prints("right on 300 inputs").prints("guessed").prints("not validated");
}

#[test]
fn a_hang_is_shrunk_and_confirmed_under_the_real_limit() {
    let site = sums("for (volatile ll spin = 0; x == 8 && spin < 40000000000; spin++);");
    let report = stress(&site, "-t 1", 1);
    assert_eq!((&result(&report)["verdict"], found(&report).len()), (&json!("TLE"), 4));
}
