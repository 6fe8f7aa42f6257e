//! The limits, settings and programs of ICPC packages.

use crate::kit::{DOUBLE, SMALL_ONLY, cases, current, first_case, holds, legacy, numbers, pairs, zip};
use crate::support::Site;

const CHECKER: &str = r#"read want < "$2"; read got
[ "$got" = "$want" ] || [ "$got" = "-$want" ] && exit 42
echo "$got is not $want, given ${*:4}" > "$3judgemessage.txt"; exit 43
"#;

#[test]
fn both_versions_verify_as_a_folder_and_as_an_archive() {
    for (site, archive, prefix) in [(legacy(""), "p.kpp", ""), (current(""), "p.zip", "wrapped/")] {
        numbers(&site, "p/data/sample", &[1]);
        numbers(&site, "p/data/secret", &[2, 10]);
        site.file("p/submissions/accepted/a.sh", DOUBLE).file("p/submissions/wrong_answer/b.sh", SMALL_ONLY);
        let unpacked = site.report("verify p", 0);
        zip(&site, "p", archive, prefix);
        for report in [unpacked, site.report(&format!("verify {archive}"), 0)] {
            assert_eq!(pairs(&report["results"], "solution", "verdict"), "accepted/a.sh=AC wrong_answer/b.sh=WA");
            assert_eq!(cases(&report), "sample/1=AC secret/10=AC secret/2=AC");
        }
        site.judge(&format!("test double.sh -p {archive}")).exits(0);
    }
}

#[test]
fn stated_limits_are_used_and_options_win() {
    let site = Site::new();
    numbers(&site, "p/data/secret", &[1]);
    site.file("double.sh", DOUBLE).file("p/problem.yaml", "limits: {memory: 300, output: 1, memroy: 1}");
    site.file("p/domjudge-problem.ini", "short-name = p\ntimelimit = '7'\n");
    let limits = |options: &str| {
        let report = site.report(&format!("test double.sh -p p {options}"), 0);
        pairs(&report["results"], "time_limit_ms", "memory_limit_kib")
    };
    assert_eq!(limits(""), "7000=307200");
    assert_eq!(limits("-t 3 -m 100"), "3000=102400");
    site.judge("test double.sh -p p").says("memroy").says("`memory`");
    first_case(&site, "head -c 1100000 /dev/zero", "", "OLE");
    site.file("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 4.5}");
    assert_eq!(limits(""), "4500=2097152");
}

#[test]
fn a_missing_time_limit_is_derived_from_the_accepted_solutions() {
    let site = Site::new();
    numbers(&site, "p/data/secret", &[1]);
    site.file("double.sh", DOUBLE).file("p/problem.yaml", "limits: {time_multiplier: 20}");
    site.judge("test double.sh -p p").exits(2).says("states no time limit");
    site.file(
        "p/submissions/accepted/busy.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 5); puts(\"2\"); }",
    );
    let limit = || site.report("test double.sh -p p", 0)["results"][0]["time_limit_ms"].as_f64().unwrap();
    let derived = limit();
    assert!(derived >= 4000.0 && derived % 1000.0 == 0.0, "{derived}");
    site.file("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 30}");
    assert_eq!(limit(), 30_000.0);
    site.judge("test double.sh -p p").says("from 2 ×").says("accepted/busy.c");
}

#[test]
fn comparison_flags_are_inherited_key_by_key() {
    let site = legacy("validator_flags: float_absolute_tolerance 0.1");
    site.file("p/data/secret/testdata.yaml", "output_validator_flags: case_sensitive")
        .file("p/data/secret/inherits/testdata.yaml", "input_validator_flags: other")
        .file("p/data/secret/spaces/testdata.yaml", "output_validator_flags: space_change_sensitive")
        .case("p/data/sample/close", "YES   1.05\n", "yes 1\n")
        .case("p/data/sample/far", "yes 1.2\n", "yes 1\n")
        .case("p/data/secret/inherits/case", "YES 1\n", "yes 1\n")
        .case("p/data/secret/inherits/close", "yes 1.05\n", "yes 1\n")
        .case("p/data/secret/spaces/case", "YES 1\n", "yes 1\n")
        .case("p/data/secret/spaces/wide", "yes  1\n", "yes 1\n")
        .file("echo.sh", "cat");
    assert_eq!(
        cases(&site.report("test echo.sh -p p", 1)),
        "sample/close=AC sample/far=WA secret/inherits/case=WA secret/inherits/close=AC \
         secret/spaces/case=AC secret/spaces/wide=WA"
    );
}

#[test]
fn a_case_has_its_own_arguments_and_files() {
    let site = current("");
    site.file("p/data/secret/test_group.yaml", "args: [group]\noutput_validator_args: [float_tolerance, 1e-2]")
        .case("p/data/secret/1", "1\n", "group 1.001\n")
        .case("p/data/secret/2", "2\n", "own 1 extra\n")
        .file("p/data/secret/2.yaml", "args: [own]")
        .file("p/data/secret/2.files/more.txt", "extra\n")
        .file("p/data/secret/2.out", "only for the statement\n")
        .file("p/data/invalid_input/3.in", "x\n")
        .file("a.sh", "echo $1 1; if [ -f more.txt ]; then cat more.txt; fi");
    assert_eq!(cases(&site.report("test a.sh -p p", 0)), "secret/1=AC secret/2=AC");
}

#[test]
fn a_package_whose_cases_were_never_generated_is_refused() {
    let site = current("");
    numbers(&site, "p/data/sample", &[1]);
    site.file("p/generators/generators.yaml", "data: {}");
    site.judge("test double.sh -p p").exits(2).says("bt generate");
    numbers(&site, "p/data/secret", &[2]);
    site.judge("test double.sh -p p").exits(0).lacks("bt generate");
}

#[test]
fn an_output_validator_decides_and_explains() {
    let old = legacy("validation: custom\nvalidator_flags: one");
    old.file("p/output_validators/sign/check.sh", CHECKER).file("p/data/testdata.yaml", "output_validator_flags: two");
    let new = current("");
    new.file("p/output_validator/check.sh", CHECKER)
        .file("p/data/secret/test_group.yaml", "output_validator_args: [one, two]");
    for site in [&old, &new] {
        numbers(site, "p/data/secret", &[2]);
        first_case(site, "echo -4", "", "AC");
        assert_eq!(first_case(site, "echo 5", "", "WA")["message"], "5 is not 4, given one two");
    }
    old.file("p/output_validators/strict.sh", "exit 43");
    first_case(&old, DOUBLE, "", "WA");
    new.file("p/output_validator/check.sh", "exit 0");
    holds(&first_case(&new, DOUBLE, "", "JE"), "must exit with 42 or 43");
}

#[test]
fn a_legacy_output_validator_is_used_only_if_validation_is_custom() {
    let site = legacy("");
    numbers(&site, "p/data/secret", &[2]);
    site.file("p/output_validators/check.sh", CHECKER);
    first_case(&site, "echo -4", "", "WA");
}

#[test]
fn every_input_validator_runs_with_its_own_arguments() {
    let site = current("");
    numbers(&site, "p/data/secret", &[4, 7, 20]);
    site.file("p/data/secret/test_group.yaml", "input_validator_args: {most: ['10']}")
        .file("p/input_validators/most.sh", "read n; ((n <= $1)) && exit 42; echo \"$n is over $1\"; exit 43")
        .file("p/input_validators/even.sh", "read n; (($# == 0 && n % 2 == 0)) && exit 42; exit 0");
    let findings = &site.report("verify p", 1)["findings"];
    holds(findings, "secret/20: the input is invalid: 20 is over 10");
    holds(findings, "secret/7: the input is invalid");
    assert!(!findings.to_string().contains("secret/4"), "{findings}");
}

#[test]
fn build_and_run_scripts_make_a_validator() {
    let site = current("");
    numbers(&site, "p/data/secret", &[2]);
    site.file("p/output_validator/build", "#!/bin/sh\ncc -DWANTED=4 -o run check.c\n")
        .file(
            "p/output_validator/check.c",
            "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) == 1 && n >= WANTED ? 42 : 43; }",
        )
        .file("p/input_validators/any/run", "#!/bin/sh\nexit 42\n")
        .file("p/submissions/accepted/a.sh", "echo 9")
        .file("p/submissions/wrong_answer/b.sh", "echo 3");
    assert_eq!(site.report("verify p", 0)["checked"][0]["by_validator"], true);
    assert!(!site.path("p/output_validator/run").exists());
    site.file("p/output_validator/build", "#!/bin/sh\necho no luck >&2; exit 1\n");
    holds(&site.report("test double.sh -p p", 2), "no luck");
}

#[test]
fn included_files_are_laid_over_a_solution() {
    let site = current("");
    numbers(&site, "p/data/secret", &[2]);
    site.file(
        "p/include/c/main.c",
        "#include <stdio.h>\nint f(int); int main(void) { int n; if (scanf(\"%d\", &n)) printf(\"%d\", f(n)); }",
    )
    .file("p/include/default/factor.txt", "2\n")
    .file("p/submissions/accepted/f.c", "int f(int n) { return 2 * n; }")
    .file("p/submissions/accepted/folder/main.sh", "read n; read f < \"${0%/*}/factor.txt\"; echo $((n * f))")
    .file("p/submissions/accepted/folder/factor.txt", "3\n");
    assert_eq!(
        pairs(&site.report("verify p", 0)["results"], "solution", "verdict"),
        "accepted/f.c=AC accepted/folder=AC"
    );
}

#[test]
fn constants_are_filled_in_everywhere_but_the_data() {
    let site = current("constants: {most: 5, error: {value: 0.5, tex: half}}");
    site.case("p/data/secret/1", "{{most}}\n", "5.25 half {{other}} 8\n")
        .file("p/data/secret/test_group.yaml", "output_validator_args: [float_absolute_tolerance, '{{error}}']")
        .file("p/input_validators/v.sh", "exit $((37 + {{most}}))")
        .file("p/submissions/accepted/a.sh", "read line; echo {{most.value}} {{error.tex}} {{other}} ${#line}");
    assert_eq!(cases(&site.report("verify p", 0)), "secret/1=AC");
}

#[test]
fn a_source_that_the_package_does_not_allow_is_a_compile_error() {
    let site = current("languages: [cpp]");
    numbers(&site, "p/data/secret", &[1]);
    holds(&site.report("test double.sh -p p", 1), "only these languages: cpp");
    site.file("p/problem.yaml", "limits: {code: 1}").file("long.sh", format!("{DOUBLE}{}", "#\n".repeat(600)));
    assert_eq!(site.report("test long.sh -p p -t 10", 1)["results"][0]["verdict"], "CE");
}

#[test]
fn a_slip_in_a_key_that_bears_on_verdicts_is_refused() {
    let site = current("");
    numbers(&site, "p/data/secret", &[1]);
    site.file("p/problem.yaml", "limits: {time_limit: 20, memroy: 1}");
    site.judge("test double.sh -p p").exits(2).says("write `memory`");
    site.file("p/problem.yaml", "limits: {time_limit: 20}\nauther: me");
    site.judge("test double.sh -p p").exits(0).says("`author`");
}
