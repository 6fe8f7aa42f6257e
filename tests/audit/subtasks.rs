//! Which subtask needs which, and which solution tells one from the next.

use crate::kit::*;
use crate::support::Site;

const GROUPS: &str = "[groups]\none = { points = 10 }\ntwo = { points = 30 }\nall = { points = 60 }\n";
const CHAINED: &str = "[groups]\none = { points = 10 }\ntwo = { points = 30, requires = ['one'] }\nall = { points = 60, requires = ['two'] }\n";

/// The subtasks are lists of one number, of up to two, and all.
fn divided(groups: &str, solutions: &[(&str, &str)]) -> Site {
    let site = bare();
    site.file("p/problem.toml", groups);
    site.file("p/input.spec", format!("{SPEC}group one:\n    n <= 1\ngroup two:\n    n <= 2\n"));
    lists(&site, "p/one", &["1", "4"]);
    lists(&site, "p/two", &["1 2", "3 2"]);
    lists(&site, "p/all", &["1 2 3", "4 1 1"]);
    for (name, is_wrong) in solutions {
        let source = solution(&format!("if ({is_wrong}) best = 0;\n    {PRINT}"));
        site.file(&format!("p/solutions/partially_accepted/{name}.c"), source);
    }
    site
}

const SEPARATING: [(&str, &str); 2] = [("one", "n > 1"), ("two", "n > 2")];

#[test]
fn subtasks_that_require_those_within_them_get_no_complaint() {
    let site = divided(CHAINED, &SEPARATING);
    let report = audit(&site, "--only subtasks", 0);
    assert_eq!(findings(&report), NONE);
    let tried = ["3 subtasks against 3 solutions", "two needs one", "all needs two"];
    assert_eq!(account(&report, "subtasks")["tried"], serde_json::json!(tried));
    site.judge("verify p").exits(0).lacks("legal input");
}

#[test]
fn a_missing_requirement_is_advice_unless_the_cases_were_copied() {
    let site = divided(GROUPS, &SEPARATING);
    let report = audit(&site, "--only subtasks", 0);
    let missing = ["two does not require one", "all does not require two"];
    assert_eq!(findings(&report), missing.map(|words| format!("warning subtasks: the subtask {words}")));
    assert_eq!(report["findings"][0]["fix"], "set requires = [\"one\"] in [groups.two]");
    lists(&site, "p/two/copied", &["1", "4"]);
    lists(&site, "p/all/copied", &["1", "4", "1 2", "3 2"]);
    assert_eq!(findings(&audit(&site, "--only subtasks", 0)), NONE);
}

#[test]
fn earning_a_subtask_while_failing_an_input_that_is_legal_there_is_said() {
    let site = divided(GROUPS, &[("lone", "n == 1 && a == 4")]);
    let said = "partially_accepted/lone.c earns the subtask all, but fails one/2, which is a legal input of it";
    let report = audit(&site, "--only subtasks", 1);
    assert_eq!(findings(&report)[1], format!("error subtasks: {said}"));
    let warnings = site.report("verify p", 0)["findings"].to_string();
    assert!(warnings.contains(&format!(r#"{said}; set requires = [\"one\"] in [groups.all]"#)), "{warnings}");
}

#[test]
fn a_failure_is_not_held_against_a_subtask_whose_bounds_are_unknown() {
    let site = divided(GROUPS, &SEPARATING);
    site.file("p/input.spec", SPEC).judge("verify p").exits(0).lacks("legal input");
    let report = audit(&site, "--only subtasks", 0);
    assert!(findings(&report).is_empty() && account(&report, "subtasks")["state"] == "partial", "{report}");
}

#[test]
fn a_subtask_that_no_solution_stops_at_is_named() {
    let report = audit(&divided(CHAINED, &SEPARATING[..1]), "--only subtasks", 0);
    assert_eq!(findings(&report), ["warning subtasks: no solution separates two from the next subtask"]);
}

#[test]
fn a_case_is_written_only_where_it_counts() {
    let site = divided(&format!("reference = 'solutions/accepted/a.c'\n{GROUPS}"), &[]);
    for line in
        ["add -p p", "add -p p --out p/more", "gen -p p --out p/more", "stress p/solutions/accepted/a.c -p p --out p"]
    {
        site.judge_with_input(line, "1\n2\n").exits(2).says("is in no subtask").says("p/one, p/two, p/all");
    }
    assert!(!site.path("p/more").exists() && !site.path("p/added1.in").exists());
    for (folder, input) in
        [("p/one", "1\n2\n"), ("p/two/more", "1\n3\n"), ("p/sample", "2\n1 1\n"), ("away", "2\n2 2\n")]
    {
        site.judge_with_input(&format!("add -p p --out {folder}"), input).exits(0);
    }
}
