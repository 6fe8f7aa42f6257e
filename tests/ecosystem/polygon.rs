//! Polygon packages.

use crate::kit::{DOUBLE, SMALL_ONLY, cases, first_case, holds, pairs, zip};
use crate::support::Site;

/// Stands in for the real header, which a package keeps in `files/` and not beside its checker.
const HEADER: &str = "#include <stdio.h>\n\
    static int number(const char *path) { int n; return fscanf(fopen(path, \"r\"), \"%d\", &n) == 1 ? n : -1; }\n";
const CHECKER: &str = "#include \"testlib.h\"\nint main(int count, char **words) {\n\
    if (count < 4) return 3;\nif (number(words[2]) == number(words[3])) return 0;\n\
    fputs(\"wrong answer numbers differ\", stderr); return 1; }\n";

/// A standard package: one stored input, and no answers.
pub fn package(tests: &str, groups: &str) -> Site {
    let site = Site::new();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="twice">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>9000</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>{tests}</tests><groups>{groups}</groups>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="check.c"/><testset><tests><test verdict="ok"/></tests></testset></checker>
    <validators><validator><source path="files/val.sh"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.sh"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.sh"/></solution>
    </solutions>
  </assets>
</problem>"#
    );
    site.file("p/problem.xml", xml)
        .file("p/tests/01", "1\r\n")
        .file("p/check.c", CHECKER)
        .file("p/files/testlib.h", HEADER)
        .file("p/files/gen.sh", "echo $(($1 + $2))")
        .file("p/files/val.sh", "read n; ((n <= 100)) || { echo \"FAIL $n in $*\" >&2; exit 3; }")
        .file("p/solutions/main.sh", DOUBLE)
        .file("p/solutions/small.sh", SMALL_ONLY)
        .file("double.sh", DOUBLE);
    site
}

pub const TESTS: &str = r#"<test method="manual" sample="true"/><test method="generated" cmd="gen 20 3"/>"#;

pub fn edit(site: &Site, old: &str, new: &str) {
    let xml = site.read("p/problem.xml");
    assert!(xml.contains(old), "no {old}");
    site.file("p/problem.xml", xml.replace(old, new));
}

#[test]
fn missing_tests_and_answers_are_made_outside_the_package() {
    let site = package(TESTS, "");
    let report = site.report("verify p", 0);
    assert_eq!(pairs(&report["results"], "solution", "verdict"), "solutions/main.sh=AC solutions/small.sh=WA");
    assert_eq!(pairs(&report["checked"], "problem", "cases"), "twice=2");
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "9000=262144 9000=262144");
    assert_eq!(std::fs::read_dir(site.path("p/tests")).unwrap().count(), 1);
    zip(&site, "p", "twice-1$linux.zip", "");
    site.file("a.sh", "echo 46");
    let report = site.report("test a.sh -p 'twice-1$linux.zip'", 1);
    assert_eq!(cases(&report), "01=WA 02=AC");
    holds(&report, "numbers differ");
}

#[test]
fn verify_finds_a_bad_input_a_bad_answer_and_a_bad_tag() {
    let site = package(TESTS, "");
    site.file("p/tests/01.a", "3\n").file("p/tests/02", "101\n");
    edit(&site, "wrong-answer", "time-limit-exceeded");
    let report = site.report("verify p", 1);
    holds(&report["findings"], "01: the oracle rejects the answer");
    holds(&report["findings"], "FAIL 101 in --testset tests");
    holds(&report["results"][1]["faults"], "no case is TLE");
}

#[test]
fn groups_give_points_by_their_policies() {
    let test = |group: &str, number: u32| format!(r#"<test cmd="gen 0 {number}" group="{group}" points="10"/>"#);
    let site = package(
        &[("a", 1), ("a", 2), ("b", 3), ("b", 30), ("c", 4), ("c", 40), ("d", 5)].map(|(g, n)| test(g, n)).concat(),
        r#"<group name="a" points="20" points-policy="complete-group"/><group name="b" points-policy="complete-group"/>
           <group name="c" points-policy="each-test"/>
           <group name="d" points-policy="each-test"><dependencies><dependency group="b"/></dependencies></group>"#,
    );
    let report = site.report("verify p", 0);
    assert_eq!(pairs(&report["results"][0]["score"]["groups"], "name", "points"), "a=20 b=20 c=20 d=10");
    assert_eq!(pairs(&report["results"][1]["score"]["groups"], "name", "points"), "a=20 b=0 c=10 d=0");
}

#[test]
fn the_checker_judges_what_the_interactor_wrote() {
    let site = package(TESTS, "");
    edit(&site, "<validators>", r#"<interactor><source path="files/talk.sh"/></interactor><validators>"#);
    site.file("p/files/talk.sh", "cat $1; read reply || exit 2; echo $reply > $2");
    assert_eq!(pairs(&site.report("verify p", 0)["results"], "expected", "verdict"), "AC=AC WA=WA");
    holds(&first_case(&site, "read n; echo 7", "", "WA"), "numbers differ");
}

#[test]
fn solutions_use_the_files_that_the_package_names() {
    let site = package(TESTS, "");
    edit(&site, r#"input-file="" output-file="""#, r#"input-file="t.in" output-file="t.out""#);
    site.file("p/solutions/main.sh", format!("exec < t.in > t.out; {DOUBLE}"));
    site.judge("test p/solutions/main.sh -p p").exits(0);
    holds(&first_case(&site, "echo 2", "", "WA"), "t.out");
}
