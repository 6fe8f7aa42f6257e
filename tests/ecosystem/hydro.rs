//! Hydro's problems.

use crate::kit::{DOUBLE, GRADING, SMALL_ONLY, cases, first_case, holds, pairs, score, zip};
use crate::support::Site;

/// As Hydro exports it, with the cases 1, 2, 30 and 40.
fn problem(config: &str) -> Site {
    let site = Site::new();
    site.file("p/problem.yaml", "pid: P1\ntitle: Twice\n").file("p/testdata/config.yaml", config);
    for number in [1, 2, 30, 40] {
        site.file(&format!("p/testdata/{number}.in"), format!("{number}\n"));
        site.file(&format!("p/testdata/{number}.out"), format!("{}\n", number * 2));
    }
    site.file("double.sh", DOUBLE).file("small.sh", SMALL_ONLY);
    site
}

fn listed(numbers: &[u32]) -> String {
    let cases = Vec::from_iter(numbers.iter().map(|number| format!("{{input: {number}.in, output: {number}.out}}")));
    format!("cases: [{}]", cases.join(", "))
}

#[test]
fn unlisted_cases_share_the_points_under_the_problems_limits() {
    let site = problem("time: 7s\nmemory: 100m\n");
    let report = site.report("test small.sh -p p", 1);
    assert_eq!(cases(&report), "1=AC 2=AC 30=WA 40=WA");
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "7000=102400");
    assert_eq!(score(&site, "small.sh", 1), "50/100");
    site.file("p/testdata/config.yaml", "time: 6500\nmemory: 90\n");
    zip(&site, "p", "p.zip", "P1/");
    let report = site.report("test double.sh -p p.zip", 0);
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "6500=92160");
}

#[test]
fn names_of_files_make_subtasks_that_pay_their_lowest_case() {
    let site = Site::new();
    site.file("p/config.yaml", "time: 9s\nsubtasks: [{id: 2, score: 70}]").file("small.sh", SMALL_ONLY);
    site.case("p/data1-1", "1\n", "2\n").case("p/data2-1", "2\n", "4\n").case("p/data2-2", "20\n", "40\n");
    assert_eq!(score(&site, "small.sh", 1), "30/100");
}

#[test]
fn subtasks_score_by_their_types_and_dependencies() {
    let (small, mixed) = (listed(&[1, 2]), listed(&[2, 30]));
    for (second, expected) in [("type: min", "20/100"), ("type: sum", "45/100"), ("type: max", "70/100")] {
        let site = problem(&format!(
            "time: 9s\nsubtasks:\n- {{score: 20, {small}}}\n- {{id: 7, score: 50, {second}, {mixed}}}\n- {{if: [7], {small}}}\n"
        ));
        assert_eq!(score(&site, "small.sh", 1), expected, "{second}");
        assert_eq!(score(&site, "double.sh", 0), "100/100", "{second}");
    }
}

#[test]
fn a_case_has_its_own_limits_before_its_subtasks_and_the_problems() {
    let site = problem(
        "time: 20s\nsubtasks:\n- {time: 50ms, cases: [{input: 1.in, output: 1.out}, {input: 2.in, output: 2.out, time: 19s}]}\n\
         - {cases: [{input: 30.in, output: 30.out}]}\n- {memory: 24m, cases: [{input: 40.in, output: 40.out}]}\n",
    );
    site.file("slow.py", "import time\nn = int(input())\nheld = b'x' * (90 << 20 if n > 9 else 1)\nwhile time.process_time() < 0.4: pass\nprint(2 * n)\n");
    assert_eq!(
        cases(&site.report("test slow.py -p p", 1)),
        "subtask1/1=TLE subtask1/2=AC subtask2/30=AC subtask3/40=MLE"
    );
    site.judge("test slow.py -p p -t 20 -m 256").exits(0);
}

#[test]
fn only_blanks_at_the_ends_of_lines_are_forgiven() {
    let site = problem(&format!("time: 9s\n{}", listed(&[1])));
    site.file("p/testdata/1.out", "a b\nc\n");
    first_case(&site, r"printf 'a b \r\nc\n\n'", "", "AC");
    for wrong in [r"a  b\nc", r"a b c", r" a b\nc", r"a b\n\nc"] {
        first_case(&site, &format!("printf '{wrong}'"), "", "WA");
    }
}

#[test]
fn a_file_name_replaces_the_streams() {
    let site = problem("time: 9s\nfilename: twice\n");
    first_case(&site, "read n < twice.in; echo $((n * 2)) > twice.out", "", "AC");
    first_case(&site, DOUBLE, "", "WA");
}

#[test]
fn a_checker_gives_a_fraction_or_a_percentage_and_only_full_marks_unlock() {
    let (first, second) = (listed(&[1]), listed(&[2]));
    let site = problem(&format!(
        "time: 9s\nchecker_type: testlib\nchecker: {{file: check.sh}}\nsubtasks: [{{score: 30, {first}}}, {{if: [1], {second}}}]"
    ));
    site.file("p/testdata/check.sh", GRADING);
    for (given, code, expected) in [("0.5", 1, "15/100"), ("25", 1, "7/100"), ("0", 1, "0/100"), ("1", 0, "100/100")] {
        site.file("a.sh", format!("read n; ((n == 1)) && echo part {given} || echo 4"));
        assert_eq!(score(&site, "a.sh", code), expected, "{given}");
    }
}

#[test]
fn a_checker_counts_only_with_its_type_and_testlibs_own_need_no_source() {
    let site = problem(&format!("time: 9s\nchecker: check.sh\n{}", listed(&[1])));
    site.file("p/testdata/check.sh", "exit 0").file("a.sh", "echo 2.00001");
    site.judge("test a.sh -p p").exits(1).says("check.sh is ignored");
    for (name, code) in [("rcmp4", 0), ("rcmp9", 1), ("nothing", 2)] {
        site.file(
            "p/testdata/config.yaml",
            format!("time: 9s\nchecker_type: testlib\nchecker: {name}\n{}", listed(&[1])),
        );
        site.judge("test a.sh -p p").exits(code);
    }
}

#[test]
fn testlib_is_found_through_the_config_file() {
    let site = problem(&format!("time: 9s\nchecker_type: testlib\nchecker: check.c\n{}", listed(&[1])));
    let checker = "#include \"testlib.h\"\nint main(int count, char **words) { return count < 4 || fgetc(fopen(words[2], \"r\")) != '2'; }";
    site.file("p/testdata/check.c", checker).file("headers/testlib.h", "#include <stdio.h>\n");
    site.judge("test double.sh -p p").exits(2).prints("get testlib.h from").prints("config file");
    std::fs::create_dir_all(site.config().parent().unwrap()).unwrap();
    std::fs::write(site.config(), format!("include = ['{}']", site.path("headers").display())).unwrap();
    site.judge("test double.sh -p p").exits(0);
}

#[test]
fn an_interactor_judges_alone() {
    let site = problem("time: 9s\ntype: interactive\ninteractor: talk.sh\ncases: [{input: 30.in, output: /dev/null}]");
    site.file(
        "p/testdata/talk.sh",
        "read n < \"$1\"; echo $n; read m; echo 'asked once' > \"$2\"; [[ $m == $((n * 2)) ]]",
    );
    first_case(&site, DOUBLE, "", "AC");
    first_case(&site, SMALL_ONLY, "", "WA");
}

#[test]
fn a_compile_script_names_the_grader() {
    let site = problem("time: 9s\nuser_extra_files: [compile.sh, main.c, twice.h]\n");
    site.file("p/testdata/compile.sh", "gcc foo.c main.c -o foo").file("p/testdata/twice.h", "int twice(int);");
    site.file("p/testdata/main.c", crate::graders::C_GRADER).file("a.c", crate::graders::C_SOLUTION);
    site.judge("test a.c -p p").exits(0).says("each solution is built with main.c");
}

#[test]
fn what_is_not_supported_or_is_wrong_is_named() {
    for (config, named) in [
        ("type: submit_answer", "submit_answer"),
        ("type: communication", "communication"),
        ("checker_type: lemon\nchecker: 1.in", "lemon"),
        ("multi_pass: 2", "multi_pass"),
        ("time_limit_rate: {py: 2}", "time_limit_rate"),
        ("user_extra_files: [execute.sh]", "execute.sh"),
        ("checker_type: testlib\nchecker: execute.sh", "score(…)"),
        ("memory: lots", "memory"),
        ("filename: ../x", "filename"),
        ("cases: [{input: 5.in}]", "5.in"),
        ("cases: [{input: ../../double.sh}]", "outside"),
        ("subtasks: [{type: mul, cases: [{input: 1.in}]}]", "mul"),
        ("subtasks: [{if: [4], cases: [{input: 1.in}]}]", "subtask4"),
        ("subtasks: [{score: -1, cases: [{input: 1.in}]}]", "score"),
        ("subtasks: [", "not valid YAML"),
    ] {
        let site = problem(&format!("time: 9s\n{config}"));
        site.file("p/testdata/execute.sh", "echo \"ok score(30)\"");
        site.judge("test double.sh -p p").exits(2).says("config.yaml").says(named);
    }
    let site = problem("time: 9s\nlangs: [cc.cc14]");
    holds(&site.report("test double.sh -p p", 1), "CE");
}

#[test]
fn another_tools_config_is_left_alone() {
    let site = Site::new();
    site.file("p/config.yaml", "theme: dark\n").case("p/1", "1\n", "2\n").file("double.sh", DOUBLE);
    assert!(site.report("test double.sh -p p", 0)["results"][0]["score"].is_null());
}

#[test]
fn scores_are_those_that_hydro_gives() {
    let cheap = "{input: 1.in, output: 1.out, score: 10}, {input: 2.in, output: 2.out}";
    for (config, expected) in [
        (format!("subtasks: [{{score: 60, cases: [{cheap}]}}, {{{}}}]", listed(&[30])), "10/50"),
        (format!("score: 40\n{}", listed(&[1, 30])), "50/100"),
        (format!("subtasks: [{{{}}}]\n{}", listed(&[40]), listed(&[1, 2, 30])), "66/100"),
    ] {
        assert_eq!(score(&problem(&format!("time: 9s\n{config}")), "small.sh", 1), expected, "{config}");
    }
}

#[test]
fn a_subtask_comes_from_the_last_two_numbers_of_a_name() {
    let site = Site::new();
    site.file("p/config.yaml", "time: 9s").file("small.sh", SMALL_ONLY);
    site.case("p/abc100_1_1", "1\n", "2\n").case("p/abc100_2_1", "2\n", "4\n").case("p/abc100_2_2", "20\n", "40\n");
    assert_eq!(score(&site, "small.sh", 1), "50/100");
}

#[test]
fn a_kattis_checker_scores_only_what_it_rejects() {
    let site = problem(&format!("time: 9s\nchecker_type: kattis\nchecker: check.sh\n{}", listed(&[1, 30])));
    site.file("p/testdata/check.sh", "echo 7 > $3/score.txt; [[ $(cat) == $(cat $2) ]] && exit 42; exit 43");
    assert_eq!((score(&site, "double.sh", 0), score(&site, "small.sh", 1)), ("100/100".into(), "57/100".into()));
}

#[test]
fn each_comparison_minds_the_ends_of_lines_as_hydros_does() {
    for (checker, right, wrong) in [
        ("", r"2 \n\n", r"2\n \n"),
        ("checker_type: strict", r"2\r", r"2\n\n"),
        ("checker_type: testlib\nchecker: fcmp", r"2\n \n", r"2 \n"),
        ("checker_type: testlib\nchecker: rncmp", "2.00001", "2.00002"),
        ("checker_type: testlib\nchecker: acmp", "2.000001", "2.000002"),
    ] {
        let site = problem(&format!("time: 9s\n{checker}\n{}", listed(&[1])));
        first_case(&site, &format!("printf '{right}'"), "", "AC");
        first_case(&site, &format!("printf '{wrong}'"), "", "WA");
    }
}

#[test]
fn a_programs_language_is_in_its_name_or_its_key() {
    let checker = "#include <stdio.h>\nstatic_assert(__cplusplus == 201703, \"\");\n\
        int main() { int n = 0; return scanf(\"%d\", &n) == 1 && n == 2 ? 42 : 43; }";
    for (file, key) in [("check.cc.cc17", "check.cc.cc17"), ("check.txt", "{file: check.txt, lang: cc.cc17o2}")] {
        let site = problem(&format!("time: 9s\nchecker_type: kattis\nchecker: {key}\n{}", listed(&[1])));
        site.file(&format!("p/testdata/{file}"), checker).judge("test double.sh -p p").exits(0);
    }
}

#[test]
fn the_older_settings_give_each_case_its_score_and_limits() {
    let site = Site::new();
    site.file("p/input/a.in", "1\n").file("p/output/a.out", "2\n").file("small.sh", SMALL_ONLY);
    site.file("p/input/b.in", "20\n").file("p/output/b.out", "40\n");
    site.file("p/config.ini", "2\r\na.in|a.out|9|30|102400\r\nb.in|b.out|9|70|102400\r\n");
    assert_eq!(score(&site, "small.sh", 1), "30/100");
    assert_eq!(
        pairs(&site.report("test small.sh -p p", 1)["results"], "time_limit_ms", "memory_limit_kib"),
        "9000=102400"
    );
    site.file("p/config.ini", "2\na.in|a.out|9|30\n").judge("test small.sh -p p").exits(2).says("config.ini");
}

#[test]
fn java_gets_twice_the_time_unless_the_limit_is_the_users() {
    if crate::support::installed("javac") {
        let site = problem(&format!("time: 9s\n{}", listed(&[1])));
        site.file("a.java", "public class Main { public static void main(String[] a) { System.out.println(2); } }");
        for (options, limit) in [("", 18000.0), ("-t 9", 9000.0)] {
            assert_eq!(site.report(&format!("test a.java -p p {options}"), 0)["results"][0]["time_limit_ms"], limit);
        }
    }
}
