//! The solutions against the cases, each other and the limits.

use crate::kit::*;

const MISPRINT: &str = "best = 1;";

#[test]
fn two_solutions_that_differ_are_shown_with_the_simplest_input() {
    let site = sound();
    site.file("p/solutions/accepted/b.c", with_rare(MISPRINT));
    for check in ["exhaust", "stress"] {
        let report = audit(&site, &format!("--only {check}"), 1);
        assert_eq!(
            findings(&report),
            [format!("error {check}: accepted/a.c and accepted/b.c disagree on a legal input")]
        );
        assert_eq!(report["findings"][0]["input"], RARE_INPUT);
    }
}

#[test]
fn the_solution_that_gives_the_answers_can_be_outvoted() {
    let site = sound();
    site.file("p/solutions/accepted/a.c", with_rare(MISPRINT))
        .file("p/problem.toml", "reference = 'solutions/accepted/a.c'");
    site.file("p/solutions/accepted/b.c", solution(PRINT)).file("p/solutions/accepted/c.c", solution(PRINT));
    let report = audit(&site, "--only exhaust --out new", 1);
    assert_eq!(findings(&report), ["error exhaust: accepted/a.c gives a wrong answer to a legal input"]);
    // The many may share a fault, so their answer is not saved.
    assert_eq!((site.read("new/exhaust-1.in"), site.path("new/exhaust-1.ans").exists()), (RARE_INPUT.into(), false));
}

#[test]
fn a_crash_of_the_solution_that_gives_the_answers_is_its_fault() {
    let site = sound();
    site.file("p/solutions/accepted/a.c", with_rare("abort();"))
        .file("p/problem.toml", "reference = 'solutions/accepted/a.c'");
    site.file("p/solutions/accepted/b.c", solution(PRINT));
    let report = audit(&site, "--only exhaust --out new", 1);
    assert_eq!(findings(&report), ["error exhaust: accepted/a.c crashes on a legal input"]);
    assert_eq!([site.read("new/exhaust-1.in"), site.read("new/exhaust-1.ans")], [RARE_INPUT, "2\n"]);
}

#[test]
fn a_failure_on_a_guessed_input_is_a_fault_only_if_a_validator_passes_it() {
    let site = sound();
    std::fs::remove_file(site.path("p/input.spec")).unwrap();
    site.file("p/solutions/accepted/b.c", with_rare(MISPRINT));
    let doubtful = audit(&site, "--only stress", 3);
    assert_eq!(findings(&doubtful), ["note stress: accepted/b.c fails on a guessed input that may well be illegal"]);
    assert!(evidence(&doubtful).contains("every sample has distinct(a)"));
    lists(&site, "p/ties", &["2 2", "1 1 3"]);
    let likely = "warning stress: accepted/a.c and accepted/b.c disagree on a guessed input that is likely to be legal";
    assert_eq!(findings(&audit(&site, "--only stress", 3)), [likely]);
    site.file("v.c", validator(SIZE, ELEMENT, AT_END));
    assert!(findings(&audit(&site, "--only stress --validator v.c", 1))[0].ends_with("disagree on a legal input"));
}

#[test]
fn an_accepted_solution_that_is_too_slow_on_large_inputs_is_a_fault() {
    let site = sound();
    site.file("p/input.spec", SPEC.replace("n <= 3", "n <= 2000"));
    let slow = format!("if (n > 1000) for (volatile long i = 0; i < 20000000000; i++);\n{PRINT}");
    site.file("p/solutions/accepted/a.c", solution(&slow));
    let report = audit(&site, "--only worst -t 0.2", 1);
    assert_eq!(findings(&report), ["error worst: accepted/a.c is TLE on a legal input"]);
    assert!(report["findings"][0]["input"].as_str().unwrap().starts_with("2000\n"));
}

#[test]
fn a_wrong_solution_that_passes_gets_an_input_that_it_fails() {
    let site = sound();
    site.file("p/solutions/wrong_answer/w.c", with_rare(MISPRINT));
    let report = audit(&site, "--only solutions,stress", 1);
    assert_eq!(findings(&report), ["error solutions: wrong_answer/w.c is meant to fail, and is accepted"]);
    assert_eq!(report["findings"][0]["input"], RARE_INPUT);
}

#[test]
fn a_wrong_solution_that_fails_only_a_sample_is_pointed_out() {
    let site = bare();
    lists(&site, "p/sample", &["1 1 2"]);
    lists(&site, "p/all", &["1", "4 1 2"]);
    site.file("p/solutions/wrong_answer/w.c", with_rare(MISPRINT));
    assert_eq!(
        findings(&audit(&site, "--only solutions", 0)),
        ["warning solutions: only a sample catches wrong_answer/w.c"]
    );
    site.file("p/problem.toml", "[groups.all]\npoints = 100");
    let report = audit(&site, "--only solutions", 1);
    assert_eq!(findings(&report), ["error solutions: wrong_answer/w.c is meant to fail, and gets full points"]);
}

#[test]
fn an_accepted_solution_that_fails_a_case_is_kept_out_of_the_searches() {
    let site = sound();
    site.case("p/rare", RARE_INPUT, "2\n").file("p/solutions/accepted/b.c", with_rare(MISPRINT));
    let report = audit(&site, "--only solutions,exhaust", 1);
    assert_eq!(findings(&report), ["error solutions: accepted/b.c does not get the verdict that is expected of it"]);
    assert!(evidence(&report).contains("case rare: line 1"));
    assert!(account(&report, "exhaust")["gaps"].to_string().contains("these fail the cases: accepted/b.c"));
}

/// It uses so much CPU time on one case, by its own clock.
fn burning(millis: u32) -> String {
    let burn = format!("if (n == 1) for (long i = 0; i < 2000000000 && clock() < {millis}000; i++);\n{PRINT}");
    format!("#include <time.h>\n{}", solution(&burn))
}

#[test]
fn a_limit_without_its_margins_gets_a_proposal() {
    let site = sound();
    site.file("p/solutions/accepted/a.c", burning(280));
    let tight = audit(&site, "--only time-limit -t 0.5", 0);
    assert!(findings(&tight)[0].ends_with("leaves an accepted solution less than twice its time"), "{tight}");
    assert_eq!(
        (&tight["findings"][0]["fix"], &tight["problems"][0]["time_limit"]["proposed_ms"]),
        (&"set it to 1 s".into(), &1000.0.into())
    );

    site.file("p/solutions/accepted/a.c", solution(PRINT)).file("p/solutions/time_limit_exceeded/t.c", burning(800));
    let loose = audit(&site, "--only time-limit -t 0.7", 0);
    assert!(findings(&loose)[0].ends_with("does not clearly stop a solution that is too slow"), "{loose}");
    assert_eq!(loose["findings"][0]["fix"], "set it to 500 ms");
    assert_eq!(findings(&audit(&site, "--only time-limit,solutions -t 0.5", 0)), NONE);
}
