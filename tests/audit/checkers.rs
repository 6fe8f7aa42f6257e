//! The checker and the interactor on damaged outputs. Here an output is the position of a largest number.

use crate::kit::*;
use crate::support::Site;

/// It reads the position into `at` and a token after it into `extra`. `rejects` says when to reject before comparing.
fn checker(rejects: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **files) {{
    FILE *input = fopen(files[1], "r"), *output = fopen(files[2], "r");
    int n, a[4], best = 0;
    fscanf(input, "%d", &n);
    for (int i = 1; i <= n; i++) fscanf(input, "%d", a + i), best = a[i] > best ? a[i] : best;
    double at;
    char extra[2] = "";
    if (fscanf(output, "%lf%1s", &at, extra) < 1) return 1;
    if ({rejects}) return 1;
    if (at < 1 || at > n) abort();
    return at == at && a[(int) at] != best;
}}
"#
    )
}

const STRICT: &str = "*extra || !(1 <= at && at <= n)";

fn site_with(checker: &str) -> Site {
    let site = bare();
    site.file("p/problem.toml", "checker = 'check.c'").file("p/check.c", checker);
    site.file("p/solutions/accepted/a.c", solution(r#"printf("%d\n", at);"#));
    site.case("p/1", "1\n1\n", "1\n").case("p/2", "3\n1 4 3\n", "2\n").case("p/3", "3\n1 2 3\n", "3\n");
    site
}

#[test]
fn a_strict_checker_gets_no_complaint() {
    let site = site_with(&checker(STRICT));
    let report = audit(&site, "--only checker,easy,exhaust", 0);
    assert_eq!((findings(&report), &account(&report, "checker")["state"]), (Vec::new(), &"done".into()));
}

#[test]
fn a_crash_is_a_fault_and_is_saved_as_a_self_test() {
    let site = site_with(&checker("*extra || at != at"));
    let report = audit(&site, "--only checker --out p", 1);
    assert!(
        findings(&report)[0].starts_with("error checker: the checker p/check.c fails on outputs with a huge number"),
        "{report}"
    );
    assert!(evidence(&report).contains("SIGABRT"));
    assert!(
        findings(&audit(&site, "--only self-tests", 1))[0].contains("the checker fails 5 of 5 tests in invalid_output")
    );
    site.file("p/check.c", checker(STRICT));
    assert_eq!(account(&audit(&site, "--only self-tests,cases", 0), "cases")["tried"][0], "3 cases validated");
}

#[test]
fn a_pass_is_shown_and_is_no_fault() {
    let site = site_with(&checker("at < 1 || at > n"));
    let report = audit(&site, "--only checker", 0);
    assert_eq!(
        findings(&report),
        ["warning checker: the checker p/check.c accepts outputs with extra tokens, nan for a number"]
    );
    assert_eq!(report["findings"][0]["output"], "nan\n");
}

#[test]
fn a_checker_that_accepts_anything_lets_silence_score() {
    let site = site_with("int main(void) {}");
    let report = audit(&site, "--only checker,easy", 1);
    assert!(findings(&report)[0].starts_with("error checker: the checker p/check.c accepts junk and an empty output"));
    assert_eq!(findings(&report)[1], "error easy: printing nothing passes every case");
    assert_eq!(report["findings"][1]["fix"], "mend the checker, which accepts anything");
    // Nothing that the audit let pass is kept for a later command.
    site.judge("verify p").exits(2).says("--trust-checker");
}

#[test]
fn an_output_that_beats_the_answer_convicts_the_solution_that_gave_the_answer() {
    let by_answer = r#"int given;
    fscanf(fopen(files[3], "r"), "%d", &given);
    return a[(int) at] > a[given] ? 3 : a[(int) at] < a[given];"#;
    let site = site_with(&checker(STRICT).replace("return at == at && a[(int) at] != best;", by_answer));
    site.file("p/solutions/accepted/b.c", site.read("p/solutions/accepted/a.c"));
    site.file("p/solutions/accepted/a.c", solution(r#"printf("%d\n", n == 3 && at == 3 && best == 2 ? 1 : at);"#));
    let report = audit(&site, "--only exhaust --reference p/solutions/accepted/a.c --out new", 1);
    assert_eq!(findings(&report), ["error exhaust: accepted/a.c gives a wrong answer to a legal input"]);
    assert_eq!((site.read("new/exhaust-1.in"), site.path("new/exhaust-1.ans").exists()), (RARE_INPUT.into(), false));
}

#[test]
fn answers_that_hold_more_than_an_output_stop_the_searches_and_blame_nobody() {
    let site = site_with(
        &checker(STRICT).replace("double at;", "if (fgetc(fopen(files[3], \"r\")) != '#') return 3;\ndouble at;"),
    );
    (1..=3).for_each(|case| _ = site.file(&format!("p/{case}.ans"), "# a hint\n"));
    let report = audit(&site, "--only checker,exhaust,mutate", 3);
    assert_eq!((findings(&report), &account(&report, "checker")["state"]), (Vec::new(), &"done".into()));
    for check in ["exhaust", "mutate"] {
        assert!(account(&report, check)["gaps"][0].as_str().unwrap().contains("does not serve as one"));
    }
}

#[test]
fn an_interactor_is_tried_on_a_damaged_dialogue() {
    let interactor = |on_junk: &str| {
        format!(
            r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **files) {{
    int n, said;
    char extra[2];
    fscanf(fopen(files[1], "r"), "%d", &n);
    printf("1\n%d\n", n), fflush(stdout);
    if (scanf("%9d", &said) != 1) {on_junk};
    return said != n || scanf("%1s", extra) == 1;
}}
"#
        )
    };
    let site = sound();
    site.file("p/problem.toml", "interactor = 'talk.c'").file("p/talk.c", interactor("return 1"));
    assert_eq!(findings(&audit(&site, "--only checker", 0)), NONE);
    site.file("p/talk.c", interactor("abort()"));
    let report = audit(&site, "--only checker,easy", 1);
    assert!(
        findings(&report)[0].contains("the interactor p/talk.c fails on outputs with nothing at all, raw bytes"),
        "{report}"
    );
    assert_eq!(account(&report, "easy")["state"], "not_run");
}

/// The output is a count, and then so many numbers that end in the answer.
#[test]
fn a_checker_that_forgets_a_count_of_zero_is_a_fault() {
    for (on_zero, found) in
        [("abort()", "error checker: "), ("return 0", "error easy: printing \"0\" passes every case")]
    {
        let site = sound();
        site.file("p/problem.toml", "checker = 'check.c'\nreference = 'solutions/accepted/a.c'");
        site.file("p/solutions/accepted/a.c", solution(r#"printf("1 %d\n", best);"#));
        for number in 1..=5 {
            std::fs::remove_file(site.path(&format!("p/{number}.ans"))).unwrap();
        }
        let checker = format!(
            r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **names) {{
    FILE *output = fopen(names[2], "r");
    long long length, given, due;
    if (fscanf(fopen(names[3], "r"), "%*d %lld", &due) != 1) return 3;
    if (fscanf(output, "%lld", &length) != 1 || length < 0 || length > 1) return 1;
    if (length && fscanf(output, "%lld", &given) != 1) return 1;
    if (fscanf(output, " %*c") != EOF) return 1;
    if (!length) {on_zero};
    return given != due;
}}"#
        );
        let findings = findings(&audit(site.file("p/check.c", checker), "--only checker,easy", 1));
        assert!(findings.len() == 1 && findings[0].starts_with(found), "{findings:?}");
    }
}
