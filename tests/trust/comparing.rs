//! Outputs against answers.

use crate::kit::{assert_cases, echo};

/// Each row is an output, an answer, a verdict and some words of the message.
#[track_caller]
fn assert_rows(options: &str, rows: &[(&str, &str, &str, &str)]) {
    let site = echo();
    for (number, (output, answer, ..)) in (1..).zip(rows) {
        site.case(&number.to_string(), output, answer);
    }
    let code = i32::from(rows.iter().any(|row| row.2 != "AC"));
    let report = site.report(&format!("test echo.c --raw --no-explain {options}"), code);
    assert_cases(&report, &Vec::from_iter(rows.iter().map(|row| (row.2, row.3))));
}

#[test]
fn whitespace_at_the_ends_of_lines_matters_only_to_exact() {
    let pairs =
        [("1 2 \n", "1 2\n"), ("1 2", "1 2\n"), ("1\r\n2\r\n", "1\n2\n"), ("1\n2\n", "1\r\n2\r\n"), ("1\n\n", "1\n")];
    for mode in ["tokens", "lines"] {
        assert_rows(&format!("--compare {mode}"), &pairs.map(|(output, answer)| (output, answer, "AC", "")));
    }
    assert_rows("--compare exact", &pairs.map(|(output, answer)| (output, answer, "WA", "only whitespace differs")));
    assert_rows("--compare exact", &[("a\r\n", "a\n", "WA", r#"got "\r\n""#), ("a b\n", "a b\n", "AC", "")]);
}

#[test]
fn line_breaks_matter_to_lines_and_not_to_tokens() {
    assert_rows("", &[("1\n2\n", "1 2\n", "AC", "")]);
    assert_rows("--compare lines", &[("1\n2\n", "1 2\n", "WA", "belongs on line 1")]);
}

#[test]
fn a_wrong_answer_says_what_kind_it_is() {
    assert_rows(
        "",
        &[
            ("1 2 3\n", "1 2\n", "WA", "extra token \"3\""),
            ("1\n", "1 2\n", "WA", "a token is missing"),
            ("", "1\n", "WA", "no output"),
            ("4\n5 7\n", "4\n5 6\n", "WA", "line 2, token 2: expected \"6\", got \"7\""),
            ("yes\n", "YES\n", "WA", "letter case"),
            ("0.33333\n", "0.333333\n", "WA", "--tolerance"),
        ],
    );
    assert_rows("--ignore-case", &[("yes\n", "YES\n", "AC", ""), ("no\n", "YES\n", "WA", "")]);
}

#[test]
fn a_tolerance_applies_to_numbers_only() {
    assert_rows(
        "--tolerance 1e-6",
        &[
            ("0.100001", "0.1", "AC", ""),
            ("-0.0", "0.0", "AC", ""),
            ("1000000.5", "1e6", "AC", ""),
            ("0.100002", "0.1", "WA", "off by"),
            ("nan", "0.1", "WA", ""),
            ("inf", "1e308", "WA", ""),
            ("0", "nan", "WA", ""),
            ("nan", "nan", "AC", ""),
            ("0x10", "16", "WA", ""),
        ],
    );
}

#[test]
fn a_huge_tolerance_is_refused() {
    echo().case("1", "1\n", "1\n").judge("test echo.c --tolerance 1e6").exits(2).says("1e-6 was probably meant");
}

#[test]
fn raw_bytes_never_reach_a_terminal_or_a_report() {
    let site = echo();
    site.case("1", b"\x1b[2J\xff\0\x07\n", "1\n");
    for format in ["text", "json", "junit"] {
        let shown = site.judge(&format!("test echo.c --no-explain --html page.html --format {format}"));
        shown.exits(1).prints("x1b").prints("xff").lacks("\x1b").lacks("\0").lacks("\x07");
        assert!(!site.read("page.html").contains(['\x1b', '\0', '\x07']));
    }
}

#[test]
fn one_wrong_token_in_a_large_output_is_placed_and_shown_briefly() {
    let site = echo();
    for (name, gap) in [("lines", "\n"), ("wide", " ")] {
        let with = |middle: &str| format!("{0}{middle}{gap}{0}", format!("123456789{gap}").repeat(500_000));
        site.case(name, with("wrong"), with("right"));
    }
    let shown = site.judge("test echo.c --no-explain --raw -t 20");
    shown.exits(1).prints("line 500001, token 1").prints("line 1, token 500001").prints("wrong").prints("right");
    assert!(shown.stdout.len() < 10_000, "{}", shown.stdout);
}

#[test]
fn a_broken_checker_is_never_the_solutions_fault() {
    let site = echo();
    site.case("1", "1\n", "1\n");
    site.file("crashes.c", "int main(void) { __builtin_trap(); }").file("raises.py", "raise ValueError\n");
    site.file("hangs.c", "#include <time.h>\nint main(void) { while (clock() < 60 * CLOCKS_PER_SEC) {} }");
    for checker in ["crashes.c", "raises.py", "hangs.c --checker-time-limit 100ms"] {
        assert_cases(&site.report(&format!("test echo.c --checker {checker}"), 2), &[("JE", "")]);
    }
    let shown = site.file("typo.c", "int main(void) { retrun 0; }").judge("test echo.c --checker typo.c");
    assert!(format!("{}{}", shown.exits(2).lacks_word("WA").stdout, shown.stderr).contains("retrun"));
}
