//! `judge infer`, and the standing of a guessed spec.

use crate::kit::{STRESS, TINY, adder, search, sums};
use crate::support::Site;

#[test]
fn a_guess_reads_the_cases_and_finds_a_failure_that_is_not_called_validated() {
    let site = Site::new();
    site.case("1", "3\n5 1 70\n", "76\n").case("2", "5\r\n9 9 2 41 6 \r\n", "67\n").case("3", "1\n8\n", "8\n");
    site.file("right.c", adder("")).file("wrong.c", adder("x += n == 2"));
    let printed = site.judge("infer").exits(0).prints("# guessed").says("3 cases").stdout.clone();
    site.judge("infer --out input.spec").exits(0);
    assert_eq!(site.read("input.spec"), printed);
    site.judge("test right.c").exits(0).lacks("invalid");
    assert_eq!(search(&site.report(&format!("stress wrong.c {STRESS}"), 3))["shrinking"]["validated"], false);
}

#[test]
fn it_overwrites_nothing_and_says_when_it_has_no_guess() {
    let site = sums(TINY);
    site.judge("infer --out input.spec").exits(2).says("exists");
    assert_eq!(site.read("input.spec"), TINY);
    site.case("2", b"\xff\xfe\xfd\x00\x01", "").judge("infer --raw").exits(2).says("by hand");
    Site::new().judge("infer").exits(2);
}

#[test]
fn a_marked_line_keeps_a_pass_from_claiming_too_much() {
    let site = sums(&TINY.replace("<= 3", "<= 3  # guessed"));
    site.judge("exhaust twin.c --reference right.c").exits(0).prints("guessed").prints("not validated").lacks("legal");
    site.judge("verify").exits(0).prints("guessed lines");
}
