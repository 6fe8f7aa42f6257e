//! Checkers, interactors and validators that must not be taken at their word.

use crate::kit::{DOUBLE, EXHAUST, STRESS, c, doubling, judging};
use crate::support::installed;

const OPEN_BOTH: &str = "import sys\nfirst, second = (open(path).read().split() for path in sys.argv[2:4])\n";

#[test]
fn a_checker_that_prints_its_verdict_is_refused_in_every_command() {
    for verdict in [
        "print(1.0 if first == second else 0.0)",
        "print('OK' if first == second else 'WRONG')",
        // This one crashes on junk, which hides it at first.
        "print(1.0 if int(first[0]) == int(second[0]) else 0.0)",
    ] {
        let site = doubling();
        site.file("check.py", format!("{OPEN_BOTH}{verdict}\n"));
        for line in judging("wrong.sh") {
            let outcome = site.judge(&format!("{line} --checker check.py --reference right.sh"));
            outcome.exits(2).says("check.py printed").says("must exit with 1 to reject");
        }
    }
}

#[test]
fn a_trusted_checker_that_takes_any_output_is_named_each_time() {
    let site = doubling();
    site.file("any.sh", "exit 0").file("p/solutions/accepted/a.sh", "echo banana");
    for line in ["test wrong.sh -p p", "verify p", "verify p"] {
        let outcome = site.judge(&format!("{line} --checker any.sh --trust-checker"));
        outcome.exits(0).prints("junk and an empty output would pass too");
    }
    site.judge("verify p --checker any.sh").exits(2).says("any.sh accepts junk");
    site.file("p/problem.toml", "checker = '../any.sh'\ntrust_checker = true").judge("verify p").exits(0);
    site.judge("export -p p --to icpc --out package").exits(0).prints("--trust-checker");
}

#[test]
fn a_jury_that_cannot_tell_right_from_wrong_is_refused_in_every_command() {
    let site = doubling();
    site.file("any.sh", "exit 0").file("swapped.sh", "[ \"$(cat $3)\" = $((2 * $(cat $1))) ]");
    site.file("bool.py", format!("{OPEN_BOTH}print(first == second)\n"));
    site.file("zip.sh", "for word in $(cat \"$2\"); do [ \"$word\" = \"$(cat \"$3\")\" ] || exit 1; done\n");
    site.file("talk.sh", "read n < \"$1\"; echo $n; while read m; do [ \"$m\" = $((2 * n)) ] || exit 1; done\n");
    for (jury, flaw) in [
        ("--checker any.sh", "accepts junk and an empty output"),
        ("--checker swapped.sh", "takes the output for the answer"),
        ("--checker bool.py", "printed \"False\""),
        ("--checker zip.sh", "accepts a solution that prints nothing"),
        ("--interactor talk.sh", "accepts a solution that prints nothing"),
    ] {
        for line in judging("right.sh").into_iter().chain(["export -p p --to icpc --out package".into()]) {
            site.judge(&format!("{line} {jury} --reference right.sh")).exits(2).says(flaw).says("--trust-checker");
        }
    }
    assert!(!site.path("package").exists());
}

#[test]
fn a_checker_of_your_own_may_reject_by_an_assert() {
    let site = doubling();
    let in_c = c(
        "int a = 0, b = 1; fscanf(fopen(words[2], \"r\"), \"%d\", &a); fscanf(fopen(words[3], \"r\"), \"%d\", &b);\nassert(a == b);",
    );
    let in_java = "import java.nio.file.*; class Check { public static void main(String[] words) throws Exception {\n\
        assert Files.readAllLines(Paths.get(words[1])).equals(Files.readAllLines(Paths.get(words[2]))); } }";
    let in_rust = "fn main() { let read = |n| std::fs::read(std::env::args().nth(n).unwrap()).unwrap(); assert_eq!(read(2), read(3)); }";
    for (tool, name, source) in [
        ("python3", "check.py", format!("{OPEN_BOTH}assert first == second\n")),
        ("gcc", "check.c", format!("#include <assert.h>\n{in_c}")),
        ("javac", "Check.java", in_java.into()),
        ("rustc", "check.rs", in_rust.into()),
    ] {
        if installed(tool) {
            let outcome = site.file(name, source).judge(&format!("test wrong.sh -p p --checker {name}"));
            outcome.exits(1).prints("1 of 2").prints(&format!("the output fails an assert of the checker {name}"));
        }
    }
    for line in judging("wrong.sh") {
        site.judge(&format!("{line} --checker check.py --reference right.sh")).exits(1).prints("WA");
    }
    // A package's judge would call it a judging error.
    let site = package();
    site.file("k/output_validator/v.py", "import sys\nassert input() == '2'\nsys.exit(42)\n");
    site.file("a.sh", "echo 3").judge("test a.sh -p k").exits(2).prints("JE").prints("must exit with 43 to reject");
}

#[test]
fn a_role_that_crashes_in_a_thread_is_at_fault() {
    let threaded =
        |body: &str| format!("import sys, threading\ndef main():\n    {body}\nthreading.Thread(target=main).start()\n");
    let site = doubling();
    site.file("check.py", threaded("{open(sys.argv[3]).read(): 0}[open(sys.argv[2]).read()]"));
    site.judge("test wrong.sh -p p --checker check.py").exits(2).prints("JE").prints("KeyError");
    site.judge("test right.sh -p p --checker check.py").exits(0);
    site.file("role.py", threaded("print(sys.stdin.read() or sys.argv[-1]); raise ValueError('late')"));
    for role in ["validator", "reference", "generator"] {
        let others = if role == "generator" { "" } else { "--generator gen.sh" };
        let outcome = site.judge(&format!("stress right.sh --count 3 --{role} role.py {others}"));
        outcome.exits(2).says(&format!("the {role} role.py crashed in a thread")).says("ValueError: late");
    }
    if installed("javac") {
        let java = "public class Check { public static void main(String[] words) {\n\
            new Thread(() -> { throw new IllegalStateException(\"late\"); }).start(); } }";
        site.file("Check.java", java).judge("test wrong.sh -p p --checker Check.java").exits(2).prints("late");
    }
}

#[test]
fn with_no_reference_a_checker_must_need_no_answer() {
    let site = doubling();
    let at_least = "long output, answer = 0; fscanf(fopen(words[3], \"r\"), \"%ld\", &answer);\n\
        return fscanf(fopen(words[2], \"r\"), \"%ld\", &output) != 1 || output < answer;";
    site.file("zip.py", format!("{OPEN_BOTH}sys.exit(any(a != b for a, b in zip(first, second)))\n"))
        .file("equal.sh", "cmp -s $2 $3")
        .file("at_least.c", c(at_least))
        .file("own.sh", "cat $3; [ \"$(cat $2)\" = $((2 * $(cat $1))) ]");
    for search in [format!("stress SOLUTION {STRESS}"), format!("exhaust SOLUTION {EXHAUST}")] {
        let judge =
            |solution, checker| site.judge(&format!("{} --checker {checker}", search.replace("SOLUTION", solution)));
        for checker in ["zip.py", "equal.sh", "at_least.c"] {
            judge("wrong.sh", checker).exits(2).says("cannot judge without an answer").says("--reference");
        }
        judge("right.sh", "own.sh").exits(0).prints("the checker judged alone");
        judge("wrong.sh", "own.sh").exits(1);
    }
}

#[test]
fn what_an_interactor_writes_is_compared_with_the_answer() {
    let site = doubling();
    site.file("talk.sh", "cat $1; read said; echo $said > $2");
    site.judge("test right.sh -p p --interactor talk.sh").exits(0);
    site.judge("test wrong.sh -p p --interactor talk.sh").exits(1).prints("expected \"4\", got \"5\"").prints("> 5");
    site.file("q/1.in", "2\n").judge("test wrong.sh -p q --interactor talk.sh").exits(2).says("nothing was judged");
}

#[test]
fn less_than_full_points_is_no_pass_in_any_command() {
    for on_wrong in ["echo points 0 >&2; exit 7", "echo points 3 >&2; exit 7", "echo 'partially correct (0)' >&2"] {
        let site = doubling();
        site.file("p/check.sh", format!("cmp -s $2 $3 && exit; {on_wrong}"));
        site.file("p/problem.toml", "checker = 'check.sh'\ngroups.all = { points = 10, aggregate = 'min' }\n");
        for (solution, code) in [("right.sh", 0), ("wrong.sh", 1)] {
            for line in judging(solution) {
                site.judge(&format!("{line} --reference right.sh")).exits(code).prints(["AC", "PART"][code as usize]);
            }
        }
        site.judge(&format!("stress wrong.sh -p p {STRESS} --reference right.sh --out found")).exits(1);
        site.judge("test wrong.sh -p found").exits(1);
    }
}

#[test]
fn testlibs_partial_verdict_is_read_from_its_message() {
    let site = doubling();
    site.file("p/check.sh", "cmp -s $2 $3 && exit; echo 'partially correct (3) close' >&2; exit 3");
    site.judge("test wrong.sh -p p --checker p/check.sh").exits(1).prints("WA").prints("close");
    site.file("p/problem.toml", "checker = 'check.sh'\ngroups.all = { points = 10, aggregate = 'sum' }\n");
    site.judge("test wrong.sh -p p").exits(1).prints("score 8 of 10");
}

#[test]
fn a_requirement_holds_through_a_chain_whatever_the_names() {
    for [first, second, third] in [["a", "b", "c"], ["c", "b", "a"], ["b", "c", "a"]] {
        let site = doubling();
        site.case(&format!("q/{first}/1"), "2\n", "4\n");
        site.case(&format!("q/{second}/1"), "1\n", "2\n").case(&format!("q/{third}/1"), "3\n", "6\n");
        let groups = format!(
            "[groups]\n{first} = {{ points = 20 }}\n{second} = {{ points = 30, requires = ['{first}'] }}\n\
             {third} = {{ points = 50, requires = ['{second}'] }}\n"
        );
        site.file("q/problem.toml", groups).judge("test wrong.sh -p q").exits(1).prints("score 0 of 100");
    }
}

#[test]
fn an_interactor_that_dies_for_lack_of_input_is_not_to_blame() {
    let site = doubling();
    site.file("talk.py", "import sys\nsys.exit(int(input()) != 7)\n");
    site.file("unflushed.c", c("puts(\"7\"); getchar();")).file("quits.sh", "true").file("crashes.sh", "exit 3");
    let judge =
        |solution: &str| site.judge(&format!("test {solution} -p p --case 1 -t 0.5 --interactor talk.py --no-explain"));
    judge("unflushed.c").exits(1).prints("TLE").prints("flush");
    judge("quits.sh").exits(1).prints("WA").prints("still waiting");
    judge("crashes.sh").exits(1).prints("RE");
}

#[test]
fn a_role_finds_the_files_that_its_words_name_and_a_change_to_one_counts() {
    for words in ["words.txt", "./lists/../words.txt", "--list=words.txt", "lists/ words.txt"] {
        let site = doubling();
        site.file("p/check.sh", "list=${@: -1}; grep -qxFf $2 ${list#--list=}").file("p/lists/other", "");
        site.file("p/problem.toml", format!("checker = 'check.sh {words}'\n"))
            .file("p/solutions/accepted/a.sh", DOUBLE);
        site.file("p/words.txt", "2\n4\n").judge("verify p").exits(0);
        site.judge("verify p").exits(0).prints("cached");
        site.file("p/words.txt", "2\n5\n").judge("verify p").exits(1);
    }
}

#[test]
fn editing_one_solution_spoils_no_others_results_under_a_checker() {
    let site = doubling();
    site.file("p/check.sh", "cmp -s $2 $3").file("p/problem.toml", "checker = 'check.sh'\ntime_limit = 20\n");
    site.file("p/solutions/accepted/a.sh", DOUBLE).file("p/solutions/accepted/b.sh", DOUBLE).judge("verify p").exits(0);
    let report = site.file("p/solutions/accepted/b.sh", format!("{DOUBLE}\n")).report("verify p", 0);
    assert_eq!([0, 1].map(|solution| report["results"][solution]["cases"][0]["cached"] == true), [true, false]);
}

fn package() -> crate::support::Site {
    let site = doubling();
    site.file("k/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 20}\n");
    site.case("k/data/secret/1", "1\n", "2\n").file("k/submissions/accepted/a.sh", DOUBLE);
    site
}

#[test]
fn verify_says_when_no_validator_really_checked_the_inputs() {
    let site = package();
    site.file("k/input_validators/v.viva", "<n>;");
    site.judge("verify k").exits(3).prints("the inputs were not checked").lacks("inputs checked");
    assert_eq!(site.report("verify k --skip-missing", 0)["checked"][0]["by_validator"], false);
    site.file("k/input_validators/v.sh", "exit 42").judge("verify k").exits(0).prints("junk would pass it too");
}

#[test]
fn a_packages_misspelt_folder_of_submissions_is_refused() {
    let site = package();
    site.file("k/submissions/acepted/b.sh", "echo 0").judge("verify k").exits(2).says("was `accepted` meant?");
}

#[test]
fn a_packages_validator_sees_the_stored_bytes() {
    let site = package();
    site.file("k/input_validators/v.sh", "cmp -s - <(echo 1) && exit 42; exit 43").judge("verify k").exits(0);
    for input in ["1\r\n", "1", "\u{feff}1\n"] {
        site.file("k/data/secret/1.in", input).judge("verify k").exits(1).prints("secret/1: the input is invalid");
        site.judge("test right.sh -p k").exits(0);
    }
}

#[test]
fn options_win_over_a_packages_own_programs() {
    let site = package();
    site.file("k/output_validator/v.sh", "read said; [ \"$said\" = 2 ] || exit 43; sleep 3; exit 42");
    site.judge("test right.sh -p k --checker-time-limit 0.3").exits(2).prints("ran out of time");
    site.file("k/output_validator/v.sh", "cmp -s $2 $3");
    site.judge("test right.sh -p k --protocol testlib").exits(0);
}

#[test]
fn a_tolerance_that_passes_a_wrong_integer_is_warned_of_once() {
    let site = doubling();
    site.case("q/1", "500000000\n", "1000000007\n").case("q/2", "600000000\n", "1200000007\n");
    let outcome = site.judge("test right.sh -p q --tolerance 1e-6");
    assert_eq!(outcome.exits(0).stderr.matches("the tolerance lets the integer").count(), 1);
    site.judge("test right.sh -p p --tolerance 1e-6").exits(0).lacks("warning");
}
