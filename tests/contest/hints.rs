//! Stock checkers, and what is said beside a failure.

use crate::kit::{DOUBLE_PY, DOUBLES, c, doubling};
use crate::support::Site;

#[test]
fn each_stock_checker_is_suggested_and_forgives_only_its_own_kind_of_difference() {
    for (name, answer, right, wrong) in [
        ("yes-no", "YES\nAb\n", "yEs\nAb\n", "YES\nab\n"),
        ("unordered-lines", "1 2\n3 4\n3 4\n", "3  4\n1 2\n3 4", "1 2\n1 2\n3 4\n"),
        ("unordered-tokens", "1 2 2\n", "2\n2 1\n", "1 2\n"),
    ] {
        let site = Site::new();
        site.file("cat.sh", "cat").case("1", right, answer);
        site.judge("test cat.sh --format json").exits(1).prints(&format!("--checker {name}"));
        site.judge(&format!("test cat.sh --checker {name}")).exits(0);
        site.file("problem.toml", format!("checker = '{name}'")).judge("test cat.sh").exits(0);
        site.case("1", wrong, answer).judge("test cat.sh").exits(1).prints("WA");
        site.case("1", "", answer).judge("test cat.sh").exits(1).prints("WA");
        std::fs::remove_file(site.path("1.ans")).unwrap();
        site.judge("test cat.sh").exits(2).says("nothing was judged");
    }
}

#[test]
fn a_stock_checker_replaces_any_other_and_is_refused_where_it_cannot_work() {
    let site = doubling();
    site.file("a.py", DOUBLE_PY).file("no.sh", "exit 1").file("problem.toml", "checker = 'no.sh'");
    site.judge("test a.py --checker yes-no").exits(0);
    site.judge("test a.py --checker unordered-lines --tolerance 1e-6").exits(2).says("cannot allow a tolerance");
    site.judge("test a.py --checker yesno").exits(2).says("yes-no, unordered-lines, unordered-tokens");
}

#[test]
fn only_an_option_that_would_change_the_verdict_is_advised() {
    let site = Site::new();
    site.file("cat.sh", "cat").case("1", "0.3333\n", "0.333333333\n");
    site.judge("test cat.sh").exits(1).prints("--tolerance 1e-4");
    site.judge("test cat.sh --tolerance 1e-4").exits(0);
    site.judge("test cat.sh --tolerance 1e-6").exits(1).lacks("--tolerance");
    site.case("1", "NO\nYES\n", "YES\nNO\n").judge("test cat.sh").exits(1).lacks("checker");
}

#[test]
fn the_hint_about_files_comes_from_what_the_program_did() {
    let site = doubling();
    let hint = |body: &str| {
        let report = site.file("a.c", c(body)).report("test a.c --no-explain", 1);
        report["results"][0]["cases"][0]["message"].as_str().unwrap().lines().nth(1).unwrap_or_default().to_owned()
    };
    let opens = "freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout);";
    assert!(
        hint(&format!("#ifdef ONLINE_JUDGE\n{opens}\n#endif\n{DOUBLES}"))
            .contains("--input-file sum.in --output-file sum.out")
    );
    assert_eq!(hint(&format!("if (getchar() == 'x') {{ {opens} }} puts(\"41\");")), "");
}

#[test]
fn only_warnings_that_mean_a_bug_are_shown() {
    let site = doubling();
    let idioms = "#define debug(...) 42\n#define trace(x)\nint n; scanf(\"%d\", &n); debug(n); if (n) trace(n);\n\
        printf(\"%d\\n\", n + 1 >> 1 || n && n > 1);";
    site.file("a.c", c(idioms)).judge("test a.c").exits(1).lacks("warn");
    let bugs = "int n; scanf(\"%d\", &n);\nn == 2;\nif (n > 1);\nprintf(\"%d\\n\", n & 1 == 0);";
    site.file("a.c", c(bugs))
        .judge("test a.c")
        .exits(1)
        .prints("unused-value")
        .prints("empty-body")
        .prints("parentheses");
}
