//! What a shrunk input may be, and what is said about it.

use crate::fixtures::{SUMS, adder, c, contents, generator, inputs, names, result, sums, text};
use crate::support::Site;

const STRESS: &str = "stress wrong.c --seed 1 --count 2000 --shrink-time 5m --no-explain";

#[test]
fn without_a_validator_it_keeps_to_what_was_generated_and_keeps_the_original() {
    let site = sums();
    site.judge(&format!("{STRESS} {SUMS} --out found")).exits(1).prints("unvalidated");
    assert_eq!(names(&site, "found", ".in"), ["failure-1.in", "original-1.in"]);
    let saved = contents(&site, "found", ".in");
    assert!(["2\n10 91\n", "2\n91 10\n"].contains(&saved[0].as_str()), "{saved:?}");
    let unshrunk = sums().report(&format!("{STRESS} {SUMS} --no-shrink"), 1);
    assert_eq!(inputs(&unshrunk), [&saved[1]]);
}

#[test]
fn a_validator_lets_it_go_below_what_was_generated() {
    let site = sums();
    site.file("valid.c", c("ll n = get(); if (n < 1) return 1; while (n--) if (get() < 0) return 1;"));
    site.judge(&format!("{STRESS} {SUMS} --validator valid.c --out found")).exits(1).lacks("unvalidated");
    assert_eq!(contents(&site, "found", ".in"), ["1\n91\n"]);
}

#[test]
fn a_validator_holds_it_to_a_rule_that_no_example_shows() {
    let site = sums();
    site.file("gen.py", generator("n = 3 * r(1, 6)\nprint(n)\nprint(*(7 * r(1, 40) for _ in range(n)))"))
        .file("valid.c", c("ll n = get(); if (!n || n % 3) return 1; while (n--) if (get() % 7) return 1;"));
    let report = site.report(&format!("{STRESS} {SUMS} --validator valid.c"), 1);
    let mut numbers: Vec<u32> = inputs(&report)[0].split_whitespace().map(|token| token.parse().unwrap()).collect();
    numbers[1..].sort_unstable();
    assert_eq!(numbers, [3, 0, 0, 91]);
    assert_eq!(result(&report)["search"]["shrinking"]["validated"], true);
}

#[test]
fn a_sorted_list_stays_sorted_and_distinct() {
    let site = sums();
    site.file("gen.py", generator("n = r(3, 12)\nprint(n)\nprint(*sorted(random.sample(range(1, 100), n)))"));
    assert_eq!(inputs(&site.report(&format!("{STRESS} {SUMS}"), 1))[0], "3\n1 2 91\n");
}

#[test]
fn a_crash_does_not_shrink_into_a_wrong_answer() {
    let site = sums();
    site.file("gen.py", generator("n = r(1, 30)\nprint(n)\nprint(*(r(10, 99) for _ in range(n - 1)), r(95, 99))"))
        .file("wrong.c", adder("if (x >= 50) abort(); x++"));
    let report = site.report(&format!("{STRESS} {SUMS}"), 1);
    assert_eq!((inputs(&report)[0], text(&result(&report)["cases"][0]["verdict"])), ("1\n50\n", "RE"));
}

#[test]
fn shrinking_stops_when_its_time_is_up() {
    let report =
        sums().report(&format!("stress wrong.c {SUMS} --seed 1 --count 2000 --shrink-time 1ms --no-explain"), 1);
    assert_eq!(result(&report)["search"]["shrinking"]["finished"], false);
}

#[test]
fn an_input_that_is_not_text_is_left_as_it_is() {
    let site = Site::new();
    site.file("gen.py", generator("sys.stdout.buffer.write(bytes([255, r(128, 255), 10]))"))
        .file("wrong.c", c("abort();"));
    site.judge(&format!("{STRESS} --generator gen.py")).exits(1).says("not shrunk");
}
