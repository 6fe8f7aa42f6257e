//! The ending that is neither a pass nor a failure, in every kind of report, and the commands that settle it.

use serde_json::json;

use crate::kit::{SEARCH, adder, c, result, search, sums};
use crate::support::{JUDGE, Outcome, Site};

/// Runs the command that an unsure report gives for one answer to its question.
#[track_caller]
fn reply(site: &Site, report: &serde_json::Value, answer: &str) -> Outcome {
    let replies = result(report)["question"]["replies"].as_array().unwrap();
    let command = replies.iter().find(|reply| reply["answer"] == answer).unwrap()["command"].as_str().unwrap();
    let mut shell = site.program("bash");
    shell.args(["-c", &format!("judge() {{ '{JUDGE}' \"$@\"; }}; {command}")]);
    Outcome::of(shell, "")
}

#[test]
fn a_doubtful_failure_is_no_verdict_in_any_report() {
    let (site, stress) = (sums("x += x == 0"), format!("stress a.c {SEARCH} --count 500"));
    site.judge(&format!("{stress} --html page.html")).exits(3).prints("UNSURE a.c").prints(" be 0?").lacks_word("WA");
    let page = site.read("page.html");
    assert!(page.contains("no sample has a 0") && page.contains(">unsure<") && !page.contains(">WA<"));
    site.judge(&format!("{stress} --format junit"))
        .exits(3)
        .prints("<skipped")
        .prints("no sample has a 0")
        .lacks("<failure");

    let report = site.report(&stress, 3);
    assert_eq!([&report["ok"], &report["unsure"]], [&json!(false), &json!(["no sample has a 0 for x"])]);
    assert!(result(&report)["verdict"].is_null() && search(&report)["legality"] == "doubtful");
    reply(&site, &report, "no").exits(0);
    reply(&site, &report, "yes").exits(0).prints("wrote");
    site.judge(&stress).exits(1).prints("fails the stored case");
}

#[test]
fn a_doubtful_input_is_saved_as_no_case_and_stays_doubtful() {
    let site = sums("x += x == 0");
    for command in
        [format!("stress a.c {SEARCH} --count 500 --out tests"), format!("stress a.c {SEARCH} --count 500 --out .")]
    {
        let report = site.report(&command, 3);
        assert!(site.read(search(&report)["saved"][0].as_str().unwrap()).contains('0'));
    }
    site.judge("test a.c").exits(0).prints("2 of 2").lacks("warning");
}

#[test]
fn an_output_that_may_be_right_too_asks_whether_it_is() {
    let site = Site::new();
    site.case("1", "1 5\n", "1\n5\n").case("2", "4 4\n", "4\n4\n").file("right.c", c("put(get()); put(get());"));
    site.file("a.c", c("ll a = get(), b = get(); put(a < b ? a : b); put(a < b ? b : a);"));
    let report = site.file("input.spec", "a b\n1 <= a, b <= 9\n").report(&format!("stress a.c {SEARCH}"), 3);
    assert!(search(&report)["checker_hint"].as_str().unwrap().contains("any order"));
    reply(&site, &report, "yes").exits(0);
    reply(&site, &report, "no").exits(1);
}

#[test]
fn a_search_that_judged_next_to_nothing_asks_whether_that_is_enough() {
    let site = sums("x += 0");
    let report = site.report(&format!("stress a.c {SEARCH} --duration 1ms"), 3);
    assert!(report["unsure"][0].as_str().unwrap().contains("time for only"));
    reply(&site, &report, "yes").exits(0);
}

#[test]
fn shards_merge_into_what_the_whole_sweep_says() {
    let site = sums("x += 0");
    site.file("input.spec", "n\na[n]\n1 <= n <= 6\n1 <= a <= 9\n").file("other.c", adder("x += x == 2 && n == 1"));
    let merged = |options: &str, code| {
        let exhaust = format!("exhaust a.c --reference right.c --size 2 --no-explain --format json {options}");
        for shard in 1..=3 {
            site.file(&format!("../{shard}.json"), site.judge(&format!("{exhaust} --shard {shard}/3")).stdout);
        }
        let (whole, merged) =
            (site.judge(&exhaust).exits(code).json(), site.report("merge ../1.json ../2.json ../3.json", code));
        for key in ["verdict", "counts", "unsure", "total"] {
            assert_eq!(result(&whole)[key], result(&merged)[key], "{key} with {options}");
        }
    };
    merged("--reference other.c", 3);
    for (step, options) in
        [("x += n == 6", ""), ("x += n == 6", "--max-failures 1"), ("x += n == 6 || (n == 2 && x == 2)", "")]
    {
        site.file("a.c", adder(step));
        merged(options, 1);
    }
}

#[test]
fn verify_is_unsure_of_a_case_with_no_answer_and_of_a_solution_that_cannot_be_run() {
    let site = Site::new();
    site.case("1", "1\n4\n", "4\n").file("solutions/accepted/a.c", adder(""));
    site.file("before.json", site.judge("verify --format json").exits(0).stdout.as_str());
    site.file("2.in", "1\n5\n")
        .judge("verify")
        .exits(3)
        .prints("UNSURE no answer judges 1 case")
        .prints("gen --answers");
    site.judge("verify --baseline before.json").exits(3).prints("UNSURE");
    site.file("solutions/accepted/b.c", adder("x++")).judge("verify").exits(1).lacks("UNSURE");

    site.file("2.ans", "5\n").file("solutions/accepted/b.c", adder("")).file("solutions/accepted/c.rare", "");
    std::fs::write(site.config(), "[languages.rare]\nextensions = ['rare']\nrun = ['no-such-interpreter', '{main}']\n")
        .unwrap();
    assert!(site.report("verify", 3)["unsure"][0].as_str().unwrap().contains("accepted/c.rare"));
    site.judge("verify --skip-missing").exits(0).prints("1 skipped");
}

#[test]
fn worst_starts_with_the_cases_and_doubts_a_crash_that_breaks_a_habit() {
    let site = sums("x += n == 6");
    let worst = "worst a.c --with 'n<=50' --seed 1 --count 30 --no-explain";
    site.judge(worst).exits(1).prints("fails the stored case 2");
    site.case("2", "6\n9 8 2 4 6 1\n", "30\n").file("a.c", adder("if (i == 1 && x == sum) abort()"));
    site.judge(&format!("{worst} --out found")).exits(3).prints("distinct");
    site.judge("test right.c").exits(0).lacks("crash-");
}
