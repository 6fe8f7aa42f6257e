//! Files that hold many tests.

use crate::kit::{adder, found_input, result, sums};
use crate::support::Site;

#[test]
fn a_failure_names_its_test_and_shows_only_that() {
    let site = Site::new();
    site.case("1", "4\n2\n4 5\n3\n1 2 3\n4\n8 8 8 8\n2\n9 7\n", "9\n6\n32\n16\n").file("a.c", adder("sum += n == 4"));
    site.judge("test").exits(1).prints("test 3 of 4").prints("│ 8 8 8 8").lacks("│ 1 2 3");
    assert_eq!(result(&site.report("test", 1))["cases"][0]["test"], 3);
    site.file("a.c", adder("sum += kept; kept = n == 3"))
        .judge("test")
        .exits(1)
        .prints("test 3 of 4")
        .prints("passes alone");
}

#[test]
fn lines_that_are_no_tests_are_not_called_so() {
    let site = Site::new();
    site.case("1", "3\n5\n6\n7\n", "18\n").file("a.c", "#include <stdio.h>\nint main(void) { puts(\"17\"); }\n");
    assert!(result(&site.report("test", 1))["cases"][0]["test"].is_null());
}

#[test]
fn shrinking_ends_with_one_test_or_the_two_that_a_leak_needs() {
    for (fault, tests) in [("sum += n == 5", "1\n"), ("sum += kept; kept = n == 5", "2\n")] {
        let site = sums(fault);
        let report = site.file("brute.c", adder("")).report("stress -r brute.c --seed 1 --count 300", 1);
        assert!(found_input(&report).starts_with(tests), "{}", found_input(&report));
    }
}

#[test]
fn small_tests_are_packed_and_a_failure_is_a_file_of_its_own() {
    let site = sums("");
    site.file("brute.c", adder(""));
    let search = result(&site.report("stress -r brute.c --seed 1 --count 100", 0))["search"].clone();
    assert!(search["tests"].as_u64().unwrap() > 1000, "{search}");
    site.judge("exhaust -r brute.c --size 4").exits(0).prints("336 tests in 2 files").prints("every test with");
    site.file("a.c", adder("sum += n == 4 && a[1] == 3 && a[3] == 2"));
    assert_eq!(found_input(&site.report("exhaust -r brute.c --size 4", 1)), "1\n4\n1 3 1 2\n");
}
