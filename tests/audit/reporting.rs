//! What an audit says of a sound problem, and of what it could not do.

use crate::kit::*;
use crate::support::Site;

#[test]
fn a_sound_problem_gets_no_complaint_and_every_check_is_made() {
    let site = sound();
    site.file("p/problem.toml", "validator = 'valid.c'\ntime_limit = 0.5")
        .file("p/valid.c", validator(SIZE, ELEMENT, AT_END));
    site.file("p/solutions/accepted/b.c", solution(r#"putchar('0' + best);"#))
        .file("p/solutions/wrong_answer/last.c", solution(r#"printf("%d\n", a);"#))
        .file("p/solutions/time_limit_exceeded/t.c", solution("for (volatile long i = 0; i < 20000000000; i++);"))
        .file("p/invalid_input/empty_list.in", "0\n\n");
    let report = audit(&site, "", 0);
    assert_eq!(
        (findings(&report), &report["ok"], &report["complete"]),
        (Vec::new(), &true.into(), &true.into()),
        "{report}"
    );
    let states = report["problems"][0]["checks"].as_array().unwrap().iter();
    let needless = Vec::from_iter(states.filter(|account| account["state"] != "done").map(|account| &account["check"]));
    assert_eq!(needless, ["stress", "checker", "subtasks"]);
    assert_eq!(account(&report, "exhaust")["tried"][0], "1 solution on all 84 enumerated inputs, against accepted/a.c");
}

#[test]
fn what_could_not_run_is_said_and_is_not_a_pass() {
    let site = sound();
    std::fs::remove_file(site.path("p/input.spec")).unwrap();
    site.file("p/solutions/accepted/b.absent", "");
    std::fs::write(
        site.config(),
        "[languages.absent]\nextensions = ['absent']\nrun = ['no-such-interpreter', '{source}']",
    )
    .unwrap();
    let report = site.report("audit p --duration 1ms", 3);
    assert_eq!((findings(&report), &report["complete"]), (Vec::new(), &false.into()));
    for (check, words) in [
        ("cases", "no spec or validator"),
        ("solutions", "no-such-interpreter"),
        ("validator", "there is none"),
        ("bounds", "no spec or testlib validator"),
        ("worst", "nothing says how large"),
        ("mutate", "no time was left"),
    ] {
        let account = account(&report, check);
        assert!(account["state"] != "done" && account["gaps"].to_string().contains(words), "{account}");
    }
}

#[test]
fn the_text_has_the_worst_first_each_with_its_evidence_and_fix() {
    let site = bare();
    lists(&site, "p", &["1", "3 4"]);
    site.file("p/solutions/accepted/b\x1b[2J.c", with_rare("best = 1;"));
    let outcome = site.judge("audit p --seed 1 --only bounds,exhaust");
    outcome.exits(1).lacks("\x1b");
    let list = &outcome.stdout[outcome.stdout.find("\nFAULT").unwrap()..];
    insta::assert_snapshot!(list);
}

#[test]
fn one_problem_that_cannot_be_audited_does_not_stop_the_others() {
    let site = sound();
    site.file("broken/problem.toml", "checker = 'check.c'")
        .file("broken/check.c", "not C")
        .case("broken/1", "1\n", "1\n");
    let outcome = site.judge("audit broken p --only bounds");
    outcome.exits(2).says("does not compile").prints("broken  could not be audited").prints("p       no fault found");
}

#[test]
fn a_problem_with_nothing_to_audit_is_an_error() {
    let site = Site::new();
    site.judge("audit").exits(2).says("audited by name: poj1753");
    site.case("p/1", "1\n", "1\n").case("p/2", "2\n", "2\n");
    site.judge("audit p").exits(2).says("nothing of p could be audited: add solutions");
}

#[test]
fn without_two_of_its_searches_an_audit_is_unsure() {
    let site = sound();
    std::fs::remove_dir_all(site.path("p/solutions")).unwrap();
    let outcome = site.judge("audit p");
    outcome
        .exits(3)
        .prints("p: unsure: the searches exhaust, stress, worst, mutate did not run")
        .lacks("no fault found");
    site.judge("audit p --only cases,bounds").exits(0);
}

#[test]
fn a_long_wait_for_the_cases_is_explained() {
    let site = Site::with_own_cache();
    site.file("p/problem.toml", "generator = 'gen.sh'\n[generated]\nslow = {}\n").file("p/input.spec", SPEC);
    site.file("p/gen.sh", "sleep 4; echo 1; echo 1").judge("audit p --only cases").exits(0).says("making 1 case of p");
}
