//! What every command takes from a statement.

use crate::kit::{adder, result, statement, sums};
use crate::support::Site;

const SEARCH: &str = "stress a.c -r brute.c --seed 1 --count 300";

#[test]
fn a_search_keeps_to_the_statement_that_it_finds() {
    // No sample shows that `n` is never 1.
    let site = sums("sum += n == 1");
    site.file("brute.c", adder(""));
    assert_eq!(result(&site.report(SEARCH, 0))["search"]["legality"], "stated");
    site.file("a.c", adder("sum += n == 7"));
    assert_eq!(result(&site.report(SEARCH, 1))["search"]["legality"], "stated");
}

#[test]
fn a_sentence_that_was_not_understood_is_quoted_and_keeps_a_failure_unsure() {
    let site = sums("sum += n == 7");
    site.file("brute.c", adder(""))
        .file("statement.md", statement("It is guaranteed that \u{1b}[31m no list is lucky.", "Print the sums."));
    site.judge(SEARCH).exits(3).prints("no list is").lacks_word("WA").lacks("\u{1b}");
    site.judge("infer --out input.spec").exits(0);
    assert!(site.read("input.spec").contains("# not read: It is guaranteed"));
    site.judge(SEARCH).exits(3);
    let kept = site
        .read("input.spec")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| format!("{line}\n"))
        .collect::<String>();
    site.file("input.spec", kept).judge(SEARCH).exits(1);
}

#[test]
fn the_limits_and_the_comparison_come_from_it_unless_settings_give_them() {
    let site = sums("");
    site.file("statement.md", statement("", "Print each sum with an absolute error of at most $10^{-3}$."));
    site.file("a.c", adder("").replace("%lld\\n", "%lld.0001\\n"));
    assert_eq!(result(&site.report("test", 0))["time_limit_ms"], 1000.0);
    site.file("problem.toml", "time_limit = 3\ncompare = \"tokens\"\n");
    assert_eq!(result(&site.report("test", 1))["time_limit_ms"], 3000.0);
}

#[test]
fn it_may_be_named_or_piped_and_worst_takes_its_bounds() {
    let (site, text) = (Site::new(), statement("", "Print the sums."));
    site.file("a.c", adder("")).file("page.md", &text).case("1", "2\n2\n4 5\n3\n1 2 3\n", "9\n6\n");
    site.judge("infer").exits(0).prints("# guessed").says("statement.html");
    site.judge("infer --statement page.md").exits(0).prints("sum(n) <= 5000\n").lacks("guessed");
    site.judge_with_input("infer --statement -", text).exits(0).prints("2 <= n <= 5000\n");
    site.judge("worst --statement page.md --seed 1 --count 3").exits(0).says("sum(n) <= 5000").lacks("not validated");
}

#[test]
fn a_packages_own_statement_is_read() {
    let site = Site::new();
    site.file("p/problem.yaml", "name: Twice\n").case("p/data/sample/1", "4\n", "8\n").case(
        "p/data/secret/1",
        "6\n",
        "12\n",
    );
    let tex = "\\problemname{Twice}\nDouble it.\n\\section*{Input}\nThe input consists of one even integer $x$ ($2 \\le x \\le 10^6$).\n\\section*{Output}\nPrint it.\n";
    site.file("p/problem_statement/problem.en.tex", tex);
    site.judge("infer -p p -t 1").exits(0).prints("2 <= x <= 10^6\nx % 2 = 0\n");
}

#[test]
fn a_file_that_is_no_statement_is_refused_by_name() {
    let site = sums("");
    site.file("notes.txt", "Try sorting.\n").file("p.pdf", "%PDF-1.7\n").file("huge.txt", "a ".repeat(3 << 20));
    site.judge("test --statement notes.txt").exits(2).says("notes.txt has no section on the input");
    site.judge("test --statement p.pdf").exits(2).says("p.pdf is not text");
    site.judge("test --statement huge.txt").exits(2).says("huge.txt is larger than 4 MiB");
}

#[test]
fn in_a_folder_of_several_problems_it_is_not_held_against_another() {
    let site = sums("");
    site.file("b.c", "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n").case("b1", "1\n", "7\n");
    site.judge("test b.c").exits(0).prints("1 of 1 case").says("left out");
}

#[test]
fn from_the_samples_alone_the_sources_loops_and_names_choose_the_layout() {
    let site = Site::new();
    site.case("1", "2\n2\n1 6\n3 8\n1 2\n3\n1 3\n4 6\n7 9\n1 2\n2 3\n", "7\n8\n");
    let reads = "for _ in range(int(input())):\n    n = int(input())\n    for i in range(n):\n        lo, hi = map(int, input().split())\n    \
        for i in range(n - 1):\n        u, v = map(int, input().split())\n";
    site.file("a.py", reads)
        .judge("infer a.py")
        .exits(0)
        .prints("    repeat n:\n        lo hi\n    repeat n - 1:\n        u v\n");
}
