//! Problems with several right answers, and the starters for their checkers.

use crate::kit::CHECK;
use crate::support::Site;

const STATEMENT: &str = "# Split\n\nSplit a number in two.\n\n## Input\n\nThe first line contains an integer $t$ ($1 \\le t \\le 100$) — the \
    number of test cases. Each test case consists of one integer $n$ ($1 \\le n \\le 1000$).\n\n## Output\n\nPrint two positive integers \
    that add up to $n$, or print -1 if there are none. If there are several answers, print any.\n\n\
    ## Sample Input\n\n```\n2\n6\n9\n```\n\n## Sample Output\n\n```\n3 3\n4 5\n```\n";

fn splitter(answer: &str) -> String {
    format!("for _ in range(int(input())):\n    n = int(input())\n    print({answer})\n")
}

fn split(answer: &str) -> Site {
    let site = Site::new();
    site.file("statement.md", STATEMENT).file("a.py", splitter(answer));
    site
}

const RIGHT: &str = "*((1, n - 1) if n > 1 else (-1,))";

#[test]
fn another_answer_is_unsure_and_never_wrong() {
    for command in ["test", CHECK] {
        split(RIGHT).judge(command).exits(3).prints("judge new --checker").lacks_word("WA");
    }
    split(RIGHT).judge("test --compare tokens").exits(1);
}

#[test]
fn a_difference_in_what_all_answers_share_fails_and_the_reference_may_differ_from_the_sample() {
    let site = split("1, n - 1");
    site.file("brute.py", splitter("*((n - 1, 1) if n > 1 else (-1,))"))
        .judge(CHECK)
        .exits(1)
        .prints("expected \"-1\"")
        .prints("several answers are right");
}

#[test]
fn the_starter_of_a_checker_judges_nothing_until_it_is_filled_in() {
    let site = split(RIGHT);
    site.judge("new --checker").exits(0).prints("checker.py");
    site.judge("test").exits(2).prints("write check()");
    let body = "n, first = int(next(given)), int(next(output))\n    assert first == -1 if n == 1 else 0 < first < n and first + int(next(output)) == n, \"no split\"";
    site.file(
        "checker.py",
        site.read("checker.py").replace("raise NotImplementedError(\"write check() in checker.py\")", body),
    );
    site.judge("test").exits(0);
    site.file("a.py", splitter("1, n - 1")).judge(CHECK).exits(1).prints("no split");
    site.judge("new --checker").exits(2).says("already");
}

#[test]
fn the_starter_of_an_interactor_works_with_the_example_in_it() {
    let site = Site::new();
    site.judge("new guess --interactor").exits(0);
    let starter = site.read("guess/interactor.py");
    let example = starter.lines().skip_while(|line| !line.contains("n, hidden =")).take(9).map(|line| &line[4..]);
    let filled = starter.replace(
        "    raise NotImplementedError(\"write play() in interactor.py\")",
        &Vec::from_iter(example).join("\n"),
    );
    site.file("guess/interactor.py", filled).case("guess/1", "100 37\n", "");
    let search = "low, high = 1, int(input())\nwhile low < high:\n    middle = (low + high + 1) // 2\n    print('?', middle, flush=True)\n    \
        low, high = (low, middle - 1) if input() == '<' else (middle, high)\nprint('!', low, flush=True)\n";
    site.file("guess/a.py", search).judge("test guess/a.py").exits(0);
    site.file("guess/a.py", search.replace("'!', low", "'!', low + 1"))
        .judge("test guess/a.py")
        .exits(1)
        .prints("the wrong number");

    // The statement may promise that the number is no multiple of 5.
    site.case("guess/2", "60 2\n", "").case("guess/3", "80 71\n", "").case("guess/4", "75 52\n", "");
    site.file("guess/a.py", search.replace("'!', low", "'!', low + (low % 5 == 0)"));
    site.judge("stress guess/a.py --seed 1 --count 60").exits(3).prints("hidden input");
}
