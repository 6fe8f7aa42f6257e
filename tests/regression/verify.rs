use crate::sums::{self, CRASHES_ON_LARGE, NARROW, RIGHT, VALIDATOR, each, printing};

#[test]
fn expectations_come_from_the_folder() {
    let report = sums::variants().report("verify sums", 0);
    assert_eq!(each(&report["results"], "expected"), ["AC", "RE", "WA", "WA"]);
    assert_eq!(each(&report["results"], "verdict"), ["AC", "RE", "WA", "WA"]);
}

#[test]
fn a_solution_that_does_not_get_its_folders_verdict_fails() {
    for (name, expression, fault) in [
        ("accepted/a.c", NARROW, "large/billions is WA, where it may only be AC"),
        ("wrong_answer/a.c", RIGHT, "no case is WA"),
        ("wrong_answer/a.c", CRASHES_ON_LARGE, "large/billions is RE"),
        ("wrong_answer/a.c", "+", "it does not compile"),
    ] {
        sums::with(&[(name, expression)]).judge("verify sums").exits(1).prints("BAD").prints(fault);
    }
}

#[test]
fn expectations_are_refined_by_group() {
    let site = sums::with(&[("wrong_answer/narrow.c", NARROW)]);
    let verify = |rules: &str| {
        site.file("sums/problem.toml", format!("[expect.\"wrong_answer/narrow.c\"]\n{rules}")).judge("verify sums")
    };
    verify("small = 'AC'\nlarge = 'WA'").exits(0);
    verify("large = ['WA', 'TLE']").exits(0);
    verify("large = 'AC'").exits(1).prints("large/billions is WA");
    verify("small = 'WA'").exits(1).prints("no case of small is WA");
    verify("medium = 'AC'").exits(2).says("medium");
    verify("small = 'fine'").exits(2).says("problem.toml");
}

#[test]
fn a_refinement_overrides_the_folder_on_its_group() {
    let site = sums::with(&[("accepted/a.c", CRASHES_ON_LARGE)]);
    site.judge("verify sums").exits(1);
    site.file("sums/problem.toml", "[expect.'accepted/*']\nlarge = 'RE'").judge("verify sums").exits(0);
}

#[test]
fn an_invalid_input_is_an_error() {
    let site = sums::with(&[]);
    site.file("valid.c", VALIDATOR).judge("verify sums --validator valid.c").exits(0);
    site.case("sums/small/words", "one two\n", "3\n");
    site.judge("verify sums --validator valid.c").exits(1).prints("error: case small/words: the input is invalid");
}

#[test]
fn an_answer_that_the_oracle_rejects_is_an_error() {
    let site = sums::with(&[]);
    site.file("right.c", printing(RIGHT)).judge("verify sums --reference right.c").exits(0);
    site.file("sums/small/one.ans", "4\n");
    site.judge("verify sums --reference right.c").exits(1).prints("case small/one: the oracle rejects the answer");
}

#[test]
fn with_nothing_to_check_it_does_not_pass() {
    sums::with(&[]).judge("verify sums").exits(2).says("nothing was verified");
}

#[test]
fn duplicate_inputs_are_a_warning() {
    let site = sums::with(&[("accepted/a.c", RIGHT)]);
    site.judge("verify sums").exits(0).lacks("duplicate");
    site.case("sums/large/again", "1 2\n", "3\n");
    site.judge("verify sums").exits(0).prints("warning: duplicate inputs: large/again, small/one");
}

#[test]
fn times_near_the_limit_on_either_side_are_warnings() {
    let site = sums::with(&[
        ("accepted/near.c", "a + b + burn(a == 1 ? 420 : 0)"),
        ("accepted/quick.c", RIGHT),
        ("time_limit_exceeded/barely.c", "a + b + burn(a == 1 ? 700 : 0)"),
        ("time_limit_exceeded/clearly.c", "a + b + burn(a == 1 ? 9000 : 0)"),
    ]);
    let report = site.report("verify sums -t 600ms", 0);
    let mut warnings = each(&report["findings"], "message");
    warnings.retain(|message| message.contains("time limit"));
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].starts_with("accepted/near.c is near"), "{warnings:?}");
    assert!(warnings[1].starts_with("time_limit_exceeded/barely.c barely exceeds"), "{warnings:?}");
}

#[test]
fn a_wrong_solution_that_only_one_case_catches_is_named() {
    let report = sums::variants().report("verify sums", 0);
    assert_eq!(
        each(&report["findings"], "message"),
        ["wrong_answer/unsigned.c is caught by only one case: small/negative"]
    );
}

#[test]
fn repeat_gives_the_spread_of_times() {
    let site = sums::with(&[("accepted/a.c", RIGHT)]);
    let report = site.report("verify sums --repeat 3", 0);
    let spread = &report["results"][0]["cases"][0]["spread"];
    let times = ["min_ms", "median_ms", "max_ms"].map(|key| spread[key].as_f64().unwrap());
    assert!(times.is_sorted() && spread["runs"] == 3 && spread["verdicts"]["AC"] == 3, "{spread}");
    site.judge("test sums/solutions/accepted/a.c -p sums --repeat 3").exits(0).prints("3 runs of ").prints("median");
}

#[test]
fn repeat_exposes_a_verdict_that_varies() {
    let site = sums::with(&[("wrong_answer/a.c", "a + b + coin()")]);
    site.judge("verify sums --case small/one --repeat 40")
        .exits(1)
        .prints("verdict on small/one varies from run to run");
}

#[test]
fn time_outs_stop_a_solution_or_only_their_group_if_groups_matter() {
    let site = sums::with(&[]);
    site.file(
        "sums/solutions/time_limit_exceeded/a.c",
        "int main(void) { for (volatile long i = 0; i < 9e10; i++) {} }",
    );
    let counts = || {
        let report = site.report("verify sums --solution a.c -t 200ms --max-timeouts 1", 0);
        report["results"][0]["counts"].to_string()
    };
    assert_eq!(counts(), r#"{"TLE":1}"#);
    site.file("sums/problem.toml", "[expect.'time_limit_exceeded/*']\nlarge = 'TLE'");
    assert_eq!(counts(), r#"{"TLE":2}"#);
}
