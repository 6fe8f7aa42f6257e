//! What a package's folders and `submissions.yaml` expect of its submissions.

use crate::kit::{DOUBLE, SMALL_ONLY, current, holds, legacy, numbers, pairs, result};

const WRONG_THEN_CRASHES: &str = "read n; echo 0; ((n < 10))";

#[test]
fn a_legacy_folder_allows_milder_failures_and_a_current_one_does_not() {
    for (site, code) in [(legacy(""), 0), (current(""), 1)] {
        numbers(&site, "p/data/secret", &[1, 20]);
        site.file("p/submissions/run_time_error/a.sh", WRONG_THEN_CRASHES);
        assert_eq!(site.report("verify p", code)["results"][0]["expected"], "RE");
    }
}

#[test]
fn a_submission_in_the_wrong_folder_is_reported() {
    let site = current("");
    numbers(&site, "p/data/secret", &[1, 20]);
    site.file("p/submissions/accepted/a.sh", SMALL_ONLY)
        .file("p/submissions/accepted/broken.sh", "if")
        .file("p/submissions/rejected/c.sh", WRONG_THEN_CRASHES)
        .file("p/submissions/wrong_answer/b.sh", DOUBLE);
    let report = site.report("verify p", 1);
    holds(result(&report, "accepted/a.sh"), "secret/20 is WA, where it may only be AC");
    holds(result(&report, "accepted/broken.sh"), "it does not compile");
    holds(result(&report, "wrong_answer/b.sh"), "no case is WA");
    assert_eq!(result(&report, "rejected/c.sh")["ok"], true);
}

#[test]
fn rules_cover_submissions_and_cases_by_pattern() {
    let site = current("");
    numbers(&site, "p/data/sample", &[1]);
    numbers(&site, "p/data/secret", &[2, 20]);
    site.file("p/output_validator/v.sh", "cmp -s - $2 && exit 42; echo too small > $3judgemessage.txt; exit 43");
    site.file(
        "p/submissions/submissions.yaml",
        "wrong_answer: {permitted: [WA, RTE]}\n\
         other/{met,unmet}.sh:\n  message: too small\n  sample: {permitted: [AC]}\n  secret/{ 20, 30 }: {required: [WA]}\n\
         other/folder: {language: bash, entrypoint: start.sh, permitted: [AC]}\n",
    );
    site.file("p/submissions/wrong_answer/a.sh", WRONG_THEN_CRASHES)
        .file("p/submissions/other/met.sh", SMALL_ONLY)
        .file("p/submissions/other/unmet.sh", DOUBLE)
        .file("p/submissions/other/folder/main.sh", "exit 1")
        .file("p/submissions/other/folder/start.sh", DOUBLE);
    let report = site.report("verify p", 1);
    assert_eq!(
        pairs(&report["results"], "solution", "ok"),
        "other/folder=true other/met.sh=true other/unmet.sh=false wrong_answer/a.sh=true"
    );
    holds(&result(&report, "other/unmet.sh")["faults"], "has a message with");
}

#[test]
fn an_expected_results_comment_counts_outside_the_usual_folders() {
    let site = legacy("");
    numbers(&site, "p/data/secret", &[20]);
    site.file("p/submissions/mixed/a.sh", format!("# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT\n{SMALL_ONLY}"))
        .file("p/submissions/mixed/b.sh", format!("# @EXPECTED_RESULTS@: CORRECT\n{SMALL_ONLY}"));
    assert_eq!(pairs(&site.report("verify p", 1)["results"], "solution", "ok"), "mixed/a.sh=true mixed/b.sh=false");
}

#[test]
fn other_languages_are_listed_as_skipped_and_leftover_builds_are_not_run() {
    let site = legacy("");
    numbers(&site, "p/data/secret", &[1]);
    let absent = "[languages.absent]\nname = 'Absent'\nextensions = ['abs']\nrun = ['no-such-interpreter', '{main}']\n";
    std::fs::write(site.config(), absent).unwrap();
    site.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/submissions/accepted/a.exe", b"MZ\0\0\x01\x02")
        .file("p/submissions/accepted/b.abs", "2")
        .file("p/submissions/accepted/c.hs", "main = print 2")
        .file("p/submissions/accepted/.gitkeep", "");
    std::fs::copy("/bin/sh", site.path("p/submissions/accepted/a.out")).unwrap();
    site.judge("verify p").exits(3).prints("its language is not installed");
    let report = site.report("verify p --skip-missing", 0);
    assert_eq!(pairs(&report["results"], "solution", "verdict"), "accepted/a.sh=AC");
    assert_eq!(pairs(&report["skipped"], "solution", "problem"), "accepted/b.abs=p accepted/c.hs=p");
    site.judge("verify p --skip-missing").exits(0).prints("accepted/c.hs").says("accepted/a.exe");
}
