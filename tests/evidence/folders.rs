//! A folder is the same problem to every command, and a folder of problems is several.

use serde_json::Value;

use crate::kit::DOUBLE;
use crate::support::Site;

const GEN: &str = "gen --generator gen.sh --reference solutions/accepted/right.sh --seed 2 --count 2";

/// The folder that commands run in is the problem: one sample, and `a.sh`, which is right on that alone.
fn workplace() -> Site {
    let site = Site::new();
    site.case("1", "1\n", "2\n").file("a.sh", "echo 2").file("gen.sh", "echo $(($1 + 5))\n");
    site.file("solutions/accepted/right.sh", DOUBLE);
    site
}

fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().into()).collect()
}

#[test]
fn every_command_finds_the_cases_that_gen_wrote() {
    for (folder, options) in [("more", ""), ("gen", "-t 20"), ("tests", "-t 20"), ("deep/er", "--ignore-case")] {
        let site = workplace();
        site.judge(&format!("{GEN} --out {folder} {options}")).exits(0);
        for line in ["test a.sh", "test a.sh -p ."] {
            site.judge(line).exits(1).prints("1 of 3").lacks("ignored");
        }
        site.judge("verify").exits(0).prints("3 cases");
        site.judge("export --to icpc --out .package").exits(0).prints("3 cases, 1 solution");
        // Judged alone, the folder keeps the options that it was made with.
        assert_eq!(site.path(folder).join("problem.toml").exists(), !options.is_empty());
    }
}

#[test]
fn another_problems_cases_are_left_out_by_name() {
    let site = workplace();
    site.case("extra/1", "1\n", "2\n").file("extra/make_cases.sh", "").file("notes/2020/01", "").file("b.sh", "");
    let others = [("b", "notes.md"), ("c", "main.sh"), ("d", "input.spec"), ("e", "problem.toml")];
    for (folder, sign) in others {
        site.case(&format!("{folder}/1"), "1\n", "0\n").file(&format!("{folder}/{sign}"), "");
    }
    for line in ["test a.sh", "test a.sh -p ."] {
        site.judge(line).exits(0).prints("2 of 2").says("b, c, d, e (problems of their own");
    }
    site.case("a_1", "1\n", "2\n").case("b_1", "1\n", "0\n").case("gen_1", "1\n", "2\n");
    for line in ["test a.sh", "test a.sh -p ."] {
        site.judge(line).exits(0).prints("4 of 4").says("named after other sources: b_1;");
    }
}

#[test]
fn verify_and_audit_check_each_problem_of_a_contest() {
    let site = Site::new();
    for (problem, solution) in [("a", DOUBLE), ("b", "echo 0"), ("day2/c", DOUBLE)] {
        site.case(&format!("set/{problem}/sample/1"), "1\n", "2\n");
        site.file(&format!("set/{problem}/solutions/accepted/a.sh"), solution);
    }
    site.case("set/d/1", "1\n", "2\n").file("set/scripts/pack.sh", "");
    for _ in ["with no settings", "with one problem's"] {
        assert_eq!(each(&site.report("verify set", 1)["checked"], "problem"), ["a", "b", "d", "c"]);
        site.file("set/a/problem.toml", "time_limit = 20");
    }
    std::fs::remove_dir_all(site.path("set/d")).unwrap();
    assert_eq!(each(&site.report("audit set --only solutions", 1)["problems"], "problem"), ["a", "b", "c"]);
}

#[test]
fn a_problem_is_verified_along_with_one_inside_it_and_so_is_each_on_a_shelf() {
    let site = workplace();
    site.case("easy/1", "1\n", "2\n").file("easy/problem.toml", "").file("solutions/accepted/wrong.sh", "echo 0");
    assert_eq!(each(&site.report("verify", 1)["checked"], "problem"), ["work", "easy"]);
    let site = Site::new();
    for (problem, solution) in [("a", DOUBLE), ("b", "echo 0")] {
        site.case(&format!("cases/{problem}/1"), "1\n", "2\n");
        site.file(&format!("solutions/{problem}/accepted/a.sh"), solution);
    }
    assert_eq!(each(&site.report("verify", 1)["checked"], "problem"), ["a", "b"]);
}

#[test]
fn an_unsure_input_is_no_case_and_gets_no_warning() {
    let site = workplace();
    site.file("in/2", "1\n").file("out/2", "2\n");
    for name in ["failure-1.unsure", "1.in.unsure", "in/3.unsure", "found/input1.unsure"] {
        site.file(name, "7\n");
    }
    for line in ["test a.sh", "test a.sh -p .", "verify"] {
        site.judge(line).exits(0).prints("2 cases").lacks("unsure").lacks("ignored");
    }
}
