//! CMS's Italian layout, and its checkers.

use crate::kit::{DOUBLE, SMALL_ONLY, cases, first_case, holds, numbers, pairs, score};
use crate::support::Site;

const TASK: &str = "name: twice\ntime_limit: 9\nmemory_limit: 100\ninfile: ''\noutfile: ''\n";
const GEN: &str = "# a, b\n#ST: 0\n#COPY: statement/one.txt\n\n#ST: 30\n#STNAME: small\n1 1\n2 2 # four\n#ST: 70\n#STNAME: large\n3 3\n10 10\n";
/// The right answer scores 1, and `part X` scores X.
const CHECKER: &str = r#"read word share < "$3"
if [[ $word == "$(cat "$2")" ]]; then echo 1; elif [[ $word == part ]]; then echo "$share"; else echo 0; echo translate:wrong >&2; fi
"#;

fn task() -> Site {
    let site = Site::new();
    site.file("p/task.yaml", TASK)
        .file("p/gen/GEN", GEN)
        .file("p/statement/one.txt", "1\n")
        .file("p/gen/generatore.sh", "echo $(($1 + $2))")
        .file(
            "p/gen/valida.sh",
            "read n < \"$1\"; ((n > 0 && n < ($2 == 2 ? 10 : 100))) || { echo \"$n in $2\"; exit 1; }",
        )
        .file("p/sol/soluzione.sh", DOUBLE)
        .file("p/sol/template.sh", "")
        .file("small.sh", SMALL_ONLY);
    site
}

#[test]
fn cases_are_made_from_gen_and_score_by_subtask() {
    let site = task();
    let report = site.report("test small.sh -p p", 1);
    assert_eq!(cases(&report), "subtask1/0=AC subtask2/1=AC subtask2/2=AC subtask3/3=AC subtask3/4=WA");
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "9000=102400");
    assert_eq!(score(&site, "small.sh", 1), "30/100");
    assert!(!site.path("p/input").exists());
    site.judge("test p/sol/soluzione.sh").exits(0);
}

#[test]
fn a_generator_may_take_a_sample_from_the_statement() {
    let site = task();
    site.file("p/gen/GEN", "0\n").file("p/gen/generatore.sh", "tail -n 1 testo/italian.tex");
    for (sample, code) in [("2", 0), ("20", 1)] {
        site.file("p/testo/italian.tex", format!("Example\n{sample}\n"));
        site.judge("test small.sh -p p").exits(code);
    }
}

#[test]
fn the_validator_is_told_the_subtask() {
    let site = task();
    site.judge("verify p").exits(0).lacks("template");
    site.file("p/gen/GEN", GEN.replace("2 2", "6 6"));
    holds(&site.report("verify p", 1), "12 in 2");
}

#[test]
fn solutions_get_what_their_comments_declare() {
    let site = task();
    site.file("p/sol/small.sh", format!("# @check-accepted: sm*\n# @check-wrong-answer: large\n{SMALL_ONLY}"));
    site.judge("verify p").exits(0);
    for claim in ["accepted: *", "time-limit-exceeded: large", "zero: small"] {
        site.file("p/sol/small.sh", format!("# @check-{claim}\n{SMALL_ONLY}"));
        site.judge("verify p").exits(1);
    }
}

#[test]
fn cases_gen_names_its_generators_validators_and_dependencies() {
    let site = task();
    site.file("p/gen/same.sh", "echo $1").file("p/gen/odd.sh", "read n < \"$2\"; [[ $1 == odd ]] && ((n % 2))").file(
        "p/gen/cases.gen",
        ": GEN default gen/generatore.sh a b\n: GEN same gen/same.sh n\n: VAL default gen/valida.sh\n\
         : VAL odd gen/odd.sh $ST_NAME $INPUT\n: CONSTRAINT $a < 9\n\
         : SUBTASK 10 large\n: RUN same 50\n: SUBTASK 20 odd\n: VAL odd\n1 2\n: GEN same\n5\n: SUBTASK 70 last\n: STDEP large\n2 2\n",
    );
    site.judge("verify p").exits(0);
    assert_eq!(score(&site, "small.sh", 1), "20/100");
    site.file("p/gen/cases.gen", site.read("p/gen/cases.gen").replace("\n5\n", "\n6\n"));
    site.judge("verify p").exits(1);
}

#[test]
fn stored_cases_use_the_usual_files_and_share_the_points() {
    let site = Site::new();
    site.file("p/task.yaml", "nome_breve: twice\ntimeout: 9\nmemlimit: 64\nn_input: 3\n");
    for (place, number) in [1, 2, 30].into_iter().enumerate() {
        site.file(&format!("p/input/input{place}.txt"), format!("{number}\n"));
        site.file(&format!("p/output/output{place}.txt"), format!("{}\n", number * 2));
    }
    site.file("double.sh", format!("exec < input.txt > output.txt\n{DOUBLE}"));
    site.file("small.sh", format!("exec < input.txt > output.txt\n{SMALL_ONLY}"));
    assert_eq!(score(&site, "double.sh", 0), "100/100");
    assert!(score(&site, "small.sh", 1).starts_with("66.66"));
    let listed = "score_type: GroupMin\nscore_type_parameters: [[45, 1], [55, 2]]\n";
    site.file("p/task.yaml", site.read("p/task.yaml") + listed);
    assert_eq!(score(&site, "small.sh", 1), "45/100");
}

#[test]
fn a_subtask_pays_the_lowest_share_of_its_own_cases_and_those_it_depends_on() {
    let site = task();
    site.file("p/cor/correttore.sh", CHECKER).file("a.sh", "read n; ((n == 2)) && echo part 0.5 || echo $((n * 2))");
    assert_eq!(score(&site, "a.sh", 1), "85/100");
    site.file("p/gen/GEN", format!("{GEN}#STDEP: small\n"));
    assert_eq!(score(&site, "a.sh", 1), "50/100");
}

#[test]
fn a_loose_checker_may_follow_the_protocol() {
    let site = Site::new();
    numbers(&site, "p", &[1]);
    site.file("check.sh", CHECKER);
    let options = "--checker check.sh --protocol cms";
    first_case(&site, DOUBLE, options, "AC");
    holds(&first_case(&site, "echo 3", options, "WA"), "the output is wrong");
    first_case(&site, "echo part 0.5", options, "WA");
    for broken in ["2", "nan", "''"] {
        first_case(&site, &format!("echo part {broken}"), options, "JE");
    }
    // Called as testlib's, it would exit with 0 for every output.
    site.file("a.sh", "echo 3").judge("test a.sh -p p --checker check.sh").exits(2).says("--protocol cms");
}

#[test]
fn solutions_are_built_with_the_grader_and_with_eval_defined() {
    let site = task();
    std::fs::remove_file(site.path("p/sol/soluzione.sh")).unwrap();
    site.file("p/sol/grader.c", crate::graders::C_GRADER)
        .file("p/sol/twice.h", "int twice(int);")
        .file("p/sol/grader.py", "import twice\nprint(twice.twice(int(input())))")
        .file("p/sol/soluzione.c", "#ifdef EVAL\nint twice(int n) { return 2 * n; }\n#else\nint main() {}\n#endif")
        .file("p/sol/other.py", "def twice(n): return n + n");
    let report = site.report("verify p", 0);
    assert_eq!(pairs(&report["results"], "solution", "verdict"), "sol/soluzione.c=AC sol/other.py=AC");
}

#[test]
fn what_is_not_supported_or_is_wrong_is_named() {
    for (file, text, named) in [
        ("task.yaml", &*format!("{TASK}output_only: True"), "output_only"),
        ("task.yaml", &format!("{TASK}score_type: GroupMul"), "GroupMul"),
        ("task.yaml", &format!("{TASK}score_type_parameters: [[100, '.*']]"), "pattern"),
        ("task.yaml", &format!("{TASK}score_type_parameters: [[100, 4]]"), "add up"),
        ("check/manager.cpp", "", "manager"),
        ("gen/GEN", "#ST: many\n", "GEN:1"),
        ("gen/GEN", "#ST: 5\n#COPY: none.txt\n", "none.txt"),
        ("gen/GEN", "#ST: 5\n1 1\n#STDEP: none\n", "`none`"),
        ("gen/cases.gen", ": SUBTASK 5\n: RUN none 1\n", "cases.gen:2"),
        ("sol/a.sh", "# @check-fast: *\n", "@check-fast"),
    ] {
        task().file(&format!("p/{file}"), text).judge("test small.sh -p p").exits(2).says(named);
    }
}

/// A task for task-maker with this `gen/GEN`, whose generator prints its word.
fn original(script: &str) -> Site {
    let site = Site::new();
    site.file("p/task.yaml.orig", "title: Twice\ntime_limit: 9\nmemory_limit: 100\n")
        .file("p/gen/GEN", script)
        .file("p/gen/generator.sh", "echo $1")
        .file("p/sol/solution.sh", DOUBLE)
        .file("small.sh", SMALL_ONLY);
    site
}

#[test]
fn the_original_settings_default_to_the_standard_streams() {
    let site = original("1\n");
    site.file("files.sh", format!("exec < input.txt > output.txt || exit 1\n{DOUBLE}"));
    site.judge("test small.sh -p p").exits(0);
    site.judge("test files.sh -p p").exits(1);
}

#[test]
fn only_task_maker_sums_a_lone_subtask() {
    let site = original("#ST: 100\n1\n2\n3\n40\n");
    assert_eq!(score(&site, "small.sh", 1), "75/100");
    std::fs::remove_file(site.path("p/task.yaml.orig")).unwrap();
    assert_eq!(score(site.file("p/task.yaml", TASK), "small.sh", 1), "0/100");
}

#[test]
fn a_star_depends_on_later_subtasks_too_and_a_check_counts_their_cases() {
    let site = original("#ST: 40\n#STNAME: first\n#STDEP: *\n1\n#ST: 60\n#STNAME: second\n20\n");
    assert_eq!(score(&site, "small.sh", 1), "0/100");
    for (claim, code) in [("wrong-answer", 0), ("accepted", 1)] {
        site.file("p/sol/small.sh", format!("# @check-{claim}: first\n{SMALL_ONLY}")).judge("verify p").exits(code);
    }
}

#[test]
fn under_a_sum_the_cases_of_a_dependency_share_the_points() {
    let site = original("#ST: 40\n#STNAME: first\n1\n20\n#ST: 60\n#STDEP: first\n2\n");
    site.file("p/task.yaml.orig", site.read("p/task.yaml.orig") + "score_type: sum\n");
    assert_eq!(score(&site, "small.sh", 1), "60/100");
}

#[test]
fn generators_and_validators_get_task_makers_files_and_variables() {
    let site = original("#ST: 40\n#STNAME: first\n1\n#ST: 60\n#STNAME: second\n2\n3\n");
    site.file("p/gen/constraints.yaml", "7\n").file("p/gen/limiti.yaml", "8\n");
    site.file("p/gen/generator.sh", "echo $(($1 * $(cat constraints.yaml)))").file(
        "p/gen/validator.sh",
        "echo \"$(cat $1) $(cat limiti.yaml) $TM_SUBTASK $TM_TESTCASE $TM_SUBTASK_NAME\"; exit 1",
    );
    let report = site.report("verify p", 1);
    for said in ["7 8 0 0 first", "14 8 1 1 second", "21 8 1 2 second"] {
        holds(&report, said);
    }
}

#[test]
fn task_makers_newer_layout_is_refused_with_or_without_the_older() {
    let site = original("1\n");
    site.file("p/task.toml", "time_limit = 1.0\n").judge("test small.sh -p p").exits(2).says("task.toml");
    site.file("q/task.toml", "time_limit = 1.0\n").case("q/1", "1\n", "2\n");
    site.judge("test small.sh -p q").exits(2).says("task.toml");
}
