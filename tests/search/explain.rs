//! The likely cause of a failure: warnings, and one run with checks on.

use crate::fixtures::{SUMS, adder, result, sums, text};
use crate::support::Site;

/// Reads `cells[n]`, which is one too far for the input 4, and prints 0 whatever is there.
const PAST_THE_END: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 9;
    volatile char *cells = calloc(n, 1);
    int last = cells[n];
    printf("%d\n", last & 0);
}
"#;

fn failing(name: &str, source: &str) -> Site {
    let site = Site::new();
    site.case("cases/1", "4\n", "-7\n").file(name, source);
    site
}

#[test]
fn a_missing_return_is_named_with_its_function() {
    let source = r#"#include <cstdio>
int search(int n) {
    if (n > 9) return std::puts("large");
}
int main() { int n; if (std::scanf("%d", &n) == 1) std::printf("%d\n", search(n)); }
"#;
    let report = failing("a.cpp", source).report("test a.cpp -p cases", 1);
    let diagnosis = &result(&report)["diagnosis"];
    let (warning, finding) = (text(&diagnosis["warnings"][0]), text(&diagnosis["finding"]));
    assert!(warning.contains("-Wreturn-type"), "{warning}");
    assert!(finding.contains("without returning a value") && finding.contains("int search(int n)"), "{finding}");
}

#[test]
fn a_read_out_of_bounds_is_quoted_after_the_verdict_and_does_not_change_it() {
    let site = failing("a.c", PAST_THE_END);
    let outcome = site.judge("test a.c -p cases");
    outcome.exits(1).prints("a.c:7: heap-buffer-overflow").prints("int last = cells[n];").lacks("RE ");
    assert!(outcome.stdout.find("0 of 1 case passed").unwrap() < outcome.stdout.find("heap-buffer-overflow").unwrap());
    site.judge("test a.c -p cases --no-explain").exits(1).lacks("heap-buffer-overflow");
}

#[test]
fn sanitize_fails_a_solution_that_passes_by_luck() {
    let site = failing("a.c", PAST_THE_END);
    site.file("cases/1.ans", "0\n");
    site.judge("test a.c -p cases").exits(0).lacks("heap-buffer-overflow");
    assert_eq!(result(&site.report("test a.c -p cases --sanitize", 1))["verdict"], "RE");
}

#[test]
fn the_librarys_assertions_catch_an_index_within_the_capacity() {
    let source = r#"#include <cstdio>
#include <vector>
int main() {
    std::vector<int> cells(8);
    cells.pop_back();
    std::printf("%d\n", cells[7]);
}
"#;
    failing("a.cpp", source)
        .judge("test a.cpp -p cases")
        .exits(1)
        .prints("a.cpp:6: an index is past the end")
        .prints("cells[7]");
}

#[test]
fn rust_is_run_again_with_overflow_checks() {
    let source = r#"fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", n * 1_000_000_000);
}
"#;
    let report = failing("a.rs", source).report("test a.rs -p cases", 1);
    assert_eq!(result(&report)["verdict"], "WA");
    let finding = text(&result(&report)["diagnosis"]["finding"]);
    assert!(
        finding.contains("a.rs:3: attempt to multiply with overflow") && finding.contains("n * 1_000"),
        "{finding}"
    );
}

#[test]
fn stress_and_exhaust_explain_too() {
    let site = sums();
    site.file("wrong.c", adder("volatile int big = (int)x * 30000000; x = big / 30000000"))
        .file("all.py", "print('1\\n99')\n");
    for search in [
        format!("stress wrong.c {SUMS} --seed 1 --count 99 --no-shrink"),
        "exhaust wrong.c --enumerator all.py --reference right.c".into(),
    ] {
        site.judge(&search).exits(1).prints("wrong.c:9: signed integer overflow");
    }
}

#[test]
fn a_plain_mistake_gets_no_explanation() {
    let site = failing("a.c", "#include <stdio.h>\nint main(void) { int unused; puts(\"5\"); }\n");
    assert!(result(&site.report("test a.c -p cases", 1))["diagnosis"].is_null());
}
