//! Checkers, interactors and comparisons give the same verdicts in every package.

use crate::kit::{INTERACTOR, TARGETS, interactive, plain, printing, solution, summary};

#[test]
fn a_comparison_that_the_target_lacks_gets_a_checker() {
    let site = plain("compare = \"lines\"\ntolerance = 1e-3");
    site.file("p/solutions/accepted/near.c", solution("printf(\"%f  \\n\\n\", 2.001 * n);"))
        .file("p/solutions/wrong_answer/far.c", solution("printf(\"%f\\n\", 2.01 * n);"))
        .file("p/solutions/wrong_answer/lower.c", solution("printf(\"\\n%d\\n\", 2 * n);"));
    assert_eq!(summary(&site.keeps_results(&TARGETS)), "far WA, lower WA, near AC, right AC");
}

#[test]
fn a_comparison_that_the_target_has_gets_none() {
    let site = plain("compare = \"exact\"");
    site.file("p/solutions/wrong_answer/spaced.c", solution("printf(\"%d \\n\", 2 * n);"));
    assert_eq!(summary(&site.keeps_results(&["icpc", "icpc-legacy"])), "right AC, spaced WA");
    assert!(!site.path("icpc/output_validator").exists() && !site.path("icpclegacy/output_validators").exists());
    site.file("h/config.yaml", "time: 1s")
        .case("h/1", "1\n", "2\n")
        .judge("export -p h --to hydro --out hydro")
        .exits(0);
    assert!(!site.read("hydro/testdata/config.yaml").contains("checker"));
}

#[test]
fn a_last_line_of_spaces_that_trimmed_forgives_is_forgiven_on_hydro() {
    let site = plain("compare = \"trimmed\"");
    site.file("p/solutions/accepted/spaced.c", solution("printf(\"%d\\n \\n\", 2 * n);"));
    assert_eq!(summary(&site.keeps_results(&["hydro"])), "right AC, spaced AC");
}

/// Accepts the answer with either sign, and crashes on the word in the file that it is given.
const PYTHON_CHECKER: &str = "import sys
said, due, fatal = (open(name).read().strip() for name in sys.argv[2:5])
if said == fatal: raise ValueError('it\\'s \"fatal\"')
sys.exit(0 if said.lstrip('-') == due else 1)
";

#[test]
fn a_python_checker_keeps_its_words_and_its_crash_is_no_verdict() {
    let site = plain("checker = \"check.py word.txt\"");
    site.file("p/check.py", PYTHON_CHECKER)
        .file("p/word.txt", "13\n")
        .file("p/solutions/accepted/negative.c", printing("-2 * n"))
        .file("p/solutions/wrong_answer/square.c", printing("n * n"))
        .file("fatal.c", printing("13"));
    assert_eq!(summary(&site.keeps_results(&TARGETS)), "negative AC, right AC, square WA");
    for problem in ["p", "icpc", "icpclegacy", "hydro"] {
        assert_eq!(site.report(&format!("test fatal.c -p {problem}"), 2)["results"][0]["verdict"], "JE", "{problem}");
    }
}

#[test]
fn a_failed_assert_rejects_in_a_package_too_unless_the_answer_fails_it() {
    let site = plain("checker = \"check.py\"\nprotocol = \"icpc\"");
    let checker = "import sys\nassert input() == str(2 * int(open(sys.argv[1]).read()))\nsys.exit(42)\n";
    site.file("p/check.py", checker).file("p/solutions/wrong_answer/square.c", printing("n * n"));
    assert_eq!(summary(&site.keeps_results(&["icpc", "hydro"])), "right AC, square WA");
    site.file("icpc/data/sample/1.ans", "3\n");
    site.judge("test p/solutions/wrong_answer/square.c -p icpc --case sample").exits(2).prints("JE");
}

#[test]
fn a_checker_in_cpp_with_a_header_of_the_problems_is_adapted() {
    let site = plain("checker = \"judge/check.cpp\"");
    site.file("p/reading.h", "#include <cstdio>\nstatic int number(char *name) { int n = 0; std::fscanf(std::fopen(name, \"r\"), \"%d\", &n); return n; }\n")
        .file("p/judge/check.cpp", "#include <reading.h>\nint main(int, char **names) { if (number(names[2]) < number(names[3])) return 2; }\n")
        .file("p/solutions/accepted/more.c", printing("3 * n"))
        .file("p/solutions/wrong_answer/less.c", printing("n"));
    assert_eq!(summary(&site.keeps_results(&["icpc", "hydro"])), "less WA, more AC, right AC");
    // A search starts the checker in other ways than `verify` does.
    site.judge("stress p/solutions/accepted/more.c -p hydro --spec p/input.spec --reference p/solutions/accepted/right.c --count 20").exits(0);
}

#[test]
fn a_checker_of_the_icpc_protocol_is_left_as_it_is() {
    let site = plain("checker = \"check.py\"\nprotocol = \"icpc\"");
    let checker =
        "import sys\nsys.exit(42 if sys.stdin.read().strip('-\\n') == open(sys.argv[2]).read().strip() else 43)\n";
    site.file("p/check.py", checker).file("p/solutions/wrong_answer/square.c", printing("n * n"));
    assert_eq!(summary(&site.keeps_results(&TARGETS)), "right AC, square WA");
    for path in ["icpc/output_validator", "icpclegacy/output_validators/checker", "hydro/testdata"] {
        assert_eq!(site.read(&format!("{path}/checker.py")), checker);
    }
}

#[test]
fn an_interactor_is_adapted() {
    let site = interactive();
    assert_eq!(summary(&site.keeps_results(&TARGETS)), "late RE, right AC, square WA");
    assert_eq!(site.read("icpc/data/sample/1.interaction"), "<1\n>2\n");
    site.judge("test p/solutions/wrong_answer/square.c -p icpc").exits(1).prints("that is not twice 1");
}

#[test]
fn what_an_interactor_writes_is_compared_or_checked() {
    let site = plain("interactor = \"talk.c\"");
    let passes_on = INTERACTOR
        .replace("&& said == 2 * n) return 0;", ") return fprintf(fopen(names[2], \"w\"), \"%d\\n\", said) < 0;");
    site.file("p/talk.c", passes_on).file("p/solutions/wrong_answer/square.c", printing("n * n"));
    assert_eq!(summary(&site.keeps_results(&TARGETS)), "right AC, square WA");

    site.file("p/problem.toml", "time_limit = 10\ninteractor = \"talk.c\"\nchecker = \"check.py word.txt\"")
        .file("p/check.py", PYTHON_CHECKER)
        .file("p/word.txt", "13\n")
        .file("p/solutions/accepted/negative.c", printing("-2 * n"));
    std::fs::remove_dir_all(site.path("icpc")).unwrap();
    assert_eq!(summary(&site.keeps_results(&["icpc"])), "negative AC, right AC, square WA");
    site.refuses("hydro", "both the interactor and the checker");
}
