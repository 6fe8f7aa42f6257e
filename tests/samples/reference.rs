//! What the references and the sources say about an input.

use crate::kit::{SEARCH, adder, c, found, search, sums};
use crate::support::Site;

/// The reference misbehaves in some way on any list of four with an 8, where the solution then differs.
#[track_caller]
fn is_set_aside(step: &str, reason: &str) {
    let site = sums("");
    site.file("right.c", adder(&format!("if (x == 8 && n == 4) {{ {step}; }}")));
    let report = site.report(&format!("stress a.c {SEARCH} --count 400"), 0);
    assert!(search(&report)["set_aside_because"].as_str().unwrap().contains(reason), "{report}");
}

#[test]
fn an_input_that_the_reference_reads_past_is_set_aside() {
    is_set_aside("get(); x++", "reads past its end");
}

#[test]
fn so_is_one_that_trips_a_sanitizer() {
    is_set_aside("volatile int most = 2147483647; most += (int) n; x++", "overflow");
}

#[test]
fn an_input_that_it_leaves_unread_is_doubtful() {
    let site = sums("");
    site.file("right.c", adder("if (x == 8 && i == 0 && n > 1) break"));
    site.judge(&format!("stress a.c {SEARCH} --count 300")).exits(3).prints("leaves part of it unread");
}

#[test]
fn a_check_that_the_samples_fail_is_not_used() {
    let site = sums("x += x == 8");
    site.file("right.c", c("ll sum = 0, x; get(); while (scanf(\"%lld\", &x) == 1) sum += x; put(sum);"));
    assert_eq!(search(&site.report(&format!("stress a.c {SEARCH} --count 300"), 1))["legality"], "likely");
}

#[test]
fn an_input_on_which_references_disagree_is_set_aside_whatever_makes_it() {
    let site = sums("x += 2 * (x == 8 && n == 3 && i == 0)");
    site.file("other.c", adder("x += x == 8 && n == 3 && i == 0"));
    let stress = format!("stress a.c {SEARCH} --reference other.c --count 300");
    site.judge(&stress).exits(3).prints("disagree");
    site.case("2", "1\n1\n", "1\n");
    site.file("input.spec", "n\na[n]\n1 <= n <= 3\n1 <= a <= 9\n").judge(&stress).exits(3).prints("disagree");
    let exhaust = site.judge("exhaust a.c --reference right.c --reference other.c");
    exhaust.exits(3).prints("81 inputs could not be judged").prints("which reference is right on").lacks("every legal");
    site.file("problem.toml", "reference = ['right.c', 'other.c']\n").file("3.in", "3\n8 1 1\n");
    site.judge("test a.c").exits(2).says("disagree");
    site.file("other.c", adder("x++")).judge("stress a.c").exits(2).says("other.c fails case 1");
}

#[test]
fn the_sources_show_that_a_number_is_a_string_and_how_long_it_may_be() {
    let site = Site::new();
    let length = |kind: &str| {
        format!(
            "#include <stdio.h>\n#include <string.h>\nchar s[105];\nint main() {{ scanf(\"%s\", s); printf(\"%zu\", {kind}); }}"
        )
    };
    site.case("1", "3454\n", "4\n").case("2", "10\n", "2\n");
    site.file("right.c", length("strlen(s)")).file("a.c", length("strlen(s) % 32"));
    site.judge("infer a.c").exits(0).prints("|s| <= 100");
    site.judge(&format!("stress a.c {SEARCH} --count 1000"))
        .exits(3)
        .prints("expected \"32\"")
        .prints("may |s| be 32?");
}

#[test]
fn the_reference_chooses_between_layouts_that_the_samples_cannot_tell_apart() {
    let site = Site::new();
    let rows = |step| {
        c(&format!("ll n = get(), m = get(), sum = 0; while (m--) {{ ll x = get(); {step}; sum += x; }} put(sum);"))
    };
    site.case("1", "2 2\n4\n9\n", "13\n").case("2", "3 3\n5\n1\n7\n", "13\n");
    site.file("right.c", rows("")).file("a.c", rows("x += n == 5 && m == 6"));
    let input = found(&site.report(&format!("stress a.c {SEARCH} --count 3000"), 3));
    assert_eq!((input[1], input.len()), (7, 9));
}

#[test]
fn a_list_that_is_read_as_one_line_of_text_is_still_numbers() {
    let site = sums("");
    let by_line = r#"#include <stdio.h>
char line[999];
int main() { int n; scanf("%d ", &n); fgets(line, 999, stdin); }"#;
    site.file("a.c", by_line).judge("infer a.c").exits(0).prints("<= a <=").lacks("|a|");
}

#[test]
fn a_failure_is_found_among_many_smaller_inputs_that_are_set_aside() {
    let site = sums("x += n >= 5 && x == 8");
    site.file("right.c", adder("if (n < 5 && x == 8) { get(); x++; }"));
    assert!(found(&site.report(&format!("stress a.c {SEARCH} --count 150"), 1))[0] >= 5);
}
