//! What is cached, and when a reference is believed.

use std::time::Duration;

use super::*;
use crate::base::error::Error;
use crate::base::units::Size;
use crate::problem::Problem;
use crate::rig::{Rig, double, number, strict_checker};
use crate::run::fake::{Call, ended, exiting, printing};
use crate::run::{Ending, Run, Traces};

/// The cases on which `a.sh` is really run.
fn run_again(rig: &Rig) -> Vec<String> {
    let result = rig.verify(&rig.problem(), "a.sh").unwrap();
    result.cases.iter().filter(|case| !case.cached).map(|case| case.name.clone()).collect()
}

#[test]
fn a_result_is_cached_until_anything_that_decides_it_changes() {
    let rig = Rig::new();
    rig.cases("", &[1, 2]).program("a.sh", double).program("check.sh", strict_checker).file("words.txt", "a");
    let (both, none) = (&["1", "2"][..], &[][..]);
    for (file, content, expected) in [
        ("notes.md", "", both),
        ("notes.md", "without a checker nothing reads this", none),
        ("1.ans", "3\n", &["1"]),
        ("2.in", "02\n", &["2"]),
        ("a.sh", "# edited", both),
        ("problem.toml", "time_limit = 3", both),
        ("problem.toml", "input_file = 'a.in'", both),
        ("problem.toml", "ignore_case = true", both),
        ("problem.toml", "groups.1 = { points = 1 }", both),
        ("problem.toml", "groups.1 = { points = 2 }", &["1"]),
        ("problem.toml", "checker = 'check.sh'", both),
        ("words.txt", "b", both),
        ("check.sh", "# edited", both),
        ("2.ans", "5\n", &["2"]),
    ] {
        assert_eq!(run_again(rig.file(file, content)), expected, "{file}: {content}");
        assert_eq!(run_again(&rig), none, "{file}: {content}");
    }
}

#[test]
fn what_might_end_otherwise_next_time_is_not_cached() {
    let (second, clean) = (Duration::from_secs(1), || printing(2));
    let rows: [(Run, bool); 7] = [
        (Run { cpu: second, wall: second * 5 / 2, memory: Size::mib(921), ..clean() }, true),
        (ended(Ending::Signalled(libc::SIGSEGV)), true),
        (Run { cpu: second * 11 / 10, ..clean() }, false),
        (Run { wall: second * 3, ..clean() }, false),
        (Run { memory: Size::mib(922), ..clean() }, false),
        (Run { cpu: second * 3, ..clean() }, false),
        (ended(Ending::Signalled(libc::SIGKILL)), false),
    ];
    for (Run { ending, cpu, wall, memory, .. }, is_cached) in rows {
        let rig = Rig::new();
        rig.cases("", &[1]).program("a.sh", move |_| Run { ending, cpu, wall, memory, ..printing(2) });
        assert_eq!((run_again(&rig).len(), run_again(&rig).is_empty()), (1, is_cached), "{ending:?} {cpu:?} {memory}");
    }
}

#[test]
fn a_pass_that_drew_a_warning_or_saw_a_file_change_is_not_cached() {
    let rig = Rig::new();
    rig.cases("", &[1]).program("a.sh", double).program("check.sh", |_| exiting(0, ""));
    rig.file("problem.toml", "checker = 'check.sh'\ntrust_checker = true");
    assert_eq!([run_again(&rig), run_again(&rig)], [["1"], ["1"]]);

    let words = rig.file("check.sh", "# sound").file("words.txt", "before").path("words.txt");
    rig.program("check.sh", move |call| {
        std::fs::write(&words, "after").unwrap();
        strict_checker(call)
    });
    assert_eq!([run_again(&rig), run_again(rig.file("words.txt", "before"))], [["1"], ["1"]]);
}

#[test]
fn answers_and_generated_cases_are_kept_only_under_all_that_their_makers_may_read() {
    let rig = Rig::new();
    rig.file("1.in", "1\n").program("a.sh", double).program("right.sh", double).program("gen.sh", |_| printing(5));
    rig.file("problem.toml", "reference = 'right.sh'\ngenerator = 'gen.sh'\ngenerated.2 = { seed = 1 }");
    let starts = |solutions: usize| {
        let problem = rig.problem();
        (0..solutions).for_each(|_| assert!(rig.test(&problem, "a.sh").unwrap().ok));
        ["right.sh", "gen.sh"].map(|name| rig.machine.starts_of(name).len())
    };
    assert_eq!([starts(1), starts(1)], [[2, 1]; 2]);
    rig.file("a.sh", "# edited").file("1.in", "3\n");
    assert_eq!(starts(1), [3, 1]);
    rig.file("table.txt", "");
    assert_eq!(starts(1), [5, 2]);
    // What a pipe holds cannot be told, so each command makes them again, once.
    assert!(std::process::Command::new("mkfifo").arg(rig.path("pipe")).status().unwrap().success());
    assert_eq!([starts(2), starts(2)], [[7, 3], [9, 4]]);
}

#[test]
fn a_checked_case_is_checked_again_when_it_or_a_role_changes() {
    let rig = Rig::new();
    rig.cases("", &[1])
        .program("right.sh", double)
        .program("valid.sh", |call| exiting(i32::from(number(call) < 1), ""));
    rig.file("problem.toml", "reference = 'right.sh'\nvalidator = 'valid.sh'");
    let errors = |problem: &Problem| {
        let plain = Suite::new(&rig.pool, problem, problem.cases.iter().collect());
        let digests = digests(&rig.pool, problem, &plain.cases).unwrap();
        let (checked, findings) = check_data(&Suite { digests: Some(&digests), ..plain }, &digests).unwrap();
        assert!(checked.by_validator && checked.by_oracle);
        (findings.len(), rig.machine.starts_of("right.sh").len())
    };
    assert_eq!([errors(&rig.problem()), errors(&rig.problem())], [(0, 1); 2]);
    rig.file("right.sh", "# edited").program("right.sh", |_| printing(9));
    assert_eq!([errors(&rig.problem()), errors(&rig.problem())], [(1, 2), (1, 3)]);
    rig.file("1.ans", "9\n");
    assert_eq!(errors(&rig.problem()), (0, 4));
    rig.file("valid.sh", "# edited").program("valid.sh", |_| exiting(1, ""));
    assert_eq!(errors(&rig.problem()), (1, 4));
}

/// A run of the reference that printed `output`, read its input or not, and made these files.
fn traced(output: &str, read_input: bool, made: &[&str]) -> Run {
    Run {
        traces: Some(Traces {
            read_input,
            made: made.iter().map(|name| name.to_string()).collect(),
            ..Traces::default()
        }),
        ..printing(output)
    }
}

#[test]
fn a_reference_must_be_seen_to_read_and_to_print() {
    type Reference = fn(&Call) -> Run;
    let deaf: Reference = |_| traced("7", false, &[]);
    let mute: Reference = |_| traced("", true, &[]);
    let writes_a_file: Reference = |_| traced("", true, &["sum.out"]);
    let often_mute: Reference = |call| traced(if number(call) == 5 { "x" } else { "" }, true, &["log"]);
    let (none, lenient) = ("", "checker = 'any.sh'\ntrust_checker = true");
    for (reference, input, stored_answer, settings, complaint) in [
        (deaf, "1", None, none, "never read its input"),
        (deaf, "1", Some("8"), none, "never read its input"),
        (deaf, "1", Some("7"), none, ""),
        (deaf, "", None, none, ""),
        (deaf, "1", None, lenient, ""),
        (mute, "1", None, none, "never printed"),
        (mute, "", None, "generator = 'gen.sh'", "never printed"),
        (mute, "1", Some(""), none, ""),
        (mute, "1", None, lenient, ""),
        (writes_a_file, "1", Some(""), lenient, "--output-file sum.out"),
        (often_mute, "1", None, "generator = 'gen.sh'", ""),
        (often_mute, "1", None, "enumerator = 'all.sh'", ""),
    ] {
        let rig = Rig::new();
        rig.file("1.in", input).program("right.sh", reference).program("a.sh", reference);
        rig.program("any.sh", |_| exiting(0, "")).program("gen.sh", |call| printing(&call.job.arguments[0]));
        rig.program("all.sh", |_| printing("3\n---\n4\n---\n5\n"));
        if let Some(answer) = stored_answer {
            rig.file("2.in", "2").file("2.ans", answer);
        }
        match rig.test(&rig.problem_with(&format!("reference = 'right.sh'\n{settings}")), "a.sh") {
            Ok(result) => assert!(result.ok && complaint.is_empty(), "{complaint} {settings}"),
            Err(Error::Role(said)) => assert!(!complaint.is_empty() && said.contains(complaint), "{said}"),
            Err(other) => panic!("{other}"),
        }
    }
}

#[test]
fn repeated_runs_are_really_made_and_an_uncached_failure_keeps_its_case() {
    let rig = Rig::new();
    let problem = rig.cases("", &[1]).program("a.sh", |_| printing(9)).problem();
    assert!(rig.test(&problem, "a.sh").unwrap().cases[0].trial().is_some());
    rig.verify(&problem, "a.sh").unwrap();
    let plain = Suite::new(&rig.pool, &problem, problem.cases.iter().collect());
    let digests = digests(&rig.pool, &problem, &plain.cases).unwrap();
    let suite = Suite { digests: Some(&digests), repeat: 3, ..plain };
    let result = suite.run(&rig.contender(&problem, "a.sh").unwrap(), None, &mut |_| Ok(())).unwrap();
    assert_eq!(result.cases[0].spread.as_ref().map(|spread| spread.runs), Some(3));
}

#[test]
fn a_check_during_which_a_roles_file_changed_is_made_again() {
    for settings in ["reference = 'role.sh'", "validator = 'role.sh'"] {
        let rig = Rig::new();
        let table = rig.cases("", &[1]).file("problem.toml", settings).path("table.txt");
        rig.program("role.sh", move |call| {
            std::fs::write(&table, "after").unwrap();
            if number(call) == 1 { double(call) } else { exiting(1, "") }
        });
        let starts_in_a_check = || {
            let problem = rig.file("table.txt", "before").problem();
            let plain = Suite::new(&rig.pool, &problem, problem.cases.iter().collect());
            let (digests, before) =
                (digests(&rig.pool, &problem, &plain.cases).unwrap(), rig.machine.starts_of("role.sh"));
            check_data(&Suite { digests: Some(&digests), ..plain }, &digests).unwrap();
            rig.machine.starts_of("role.sh").len() - before.len()
        };
        starts_in_a_check();
        assert_eq!([starts_in_a_check(), starts_in_a_check()], [1, 1], "{settings}");
    }
}

#[test]
fn a_cached_result_takes_the_name_and_place_that_its_case_has_now() {
    let rig = Rig::new();
    run_again(rig.cases("", &[2]).program("a.sh", double));
    let result = rig.verify(&rig.cases("", &[1]).cases("copy/", &[2]).problem(), "a.sh").unwrap();
    let listed = Vec::from_iter(result.cases.iter().map(|case| (&*case.name, case.position, case.cached)));
    assert_eq!((&listed[..], result.total), (&[("1", 0, false), ("2", 1, true), ("copy/2", 2, true)][..], Some(3)));
}
