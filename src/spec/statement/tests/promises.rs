//! What prose says of the input: each promise is either kept by every input, or quoted.

use super::{spec_of, told};

const LIST: &str = "The first line contains an integer $n$ ($2 \\le n \\le 100$). The second line contains $n$ integers \
    $a_1, a_2, \\ldots, a_n$ ($1 \\le a_i \\le 100$).";
const GRAPH: &str = "The first line contains two integers $n$ and $m$ ($2 \\le n \\le 50$, $1 \\le m \\le 90$). Each of the next $m$ \
    lines contains two integers $u$ and $v$ ($1 \\le u, v \\le n$).";

const POINTS: &str = "The first line contains an integer $n$ ($1 \\le n \\le 50$). Each of the next $n$ lines contains three \
    integers $x_i$, $y_i$ and $w_i$ ($0 \\le x_i, y_i, w_i \\le 9$).";
const WORD: &str = "The only line contains a binary string $s$ ($1 \\le |s| \\le 50$).";

fn allows(spec: &judge_spec::Spec, input: &str) -> bool {
    spec.tidied(input.replace('/', "\n").as_bytes()).is_some()
}

#[test]
fn stock_promises_become_rules() {
    for (story, start, promise, sample, refused) in [
        ("", LIST, "All $a_i$ are distinct.", "3/4 1 9", "2/5 5"),
        ("", LIST, "It is guaranteed that $a$ is a permutation.", "3/3 1 2", "2/1 3"),
        ("You are given a permutation $a$.", LIST, "", "3/3 1 2", "2/1 3"),
        ("", LIST, "The numbers are given in non-decreasing order.", "3/1 1 9", "2/5 4"),
        ("", LIST, "It is guaranteed that $N$ is even.", "2/1 1", "3/1 2 3"),
        ("", LIST, "It is guaranteed that $n$ is prime.", "3/1 1 1", "4/1 2 3 4"),
        ("", LIST, "Additional constraint on the input: $n$ is divisible by $3$.", "3/1 1 1", "2/1 2"),
        ("", LIST, "The sum of $a_i$ does not exceed $50$.", "2/1 1", "2/30 30"),
        ("", GRAPH, "The graph has no loops and no multiple edges.", "3 2/1 2/2 3", "2 2/1 2/2 1"),
        ("", GRAPH, "It is guaranteed that one can get from any city to any other.", "3 2/1 2/2 3", "3 1/1 2"),
        ("", LIST, "At least one of $a_1, \\ldots, a_n$ is greater than $1$.", "2/1 2", "2/1 1"),
        ("", LIST, "There is exactly one $i$ such that $a_i = 1$.", "2/1 2", "2/1 1"),
        ("", LIST, "It is guaranteed that either $n = 2$ or $a_1 = 1$.", "2/3 2", "3/2 2 2"),
        ("", LIST, "$n$ is guaranteed to be prime.", "3/1 1 1", "4/1 2 3 4"),
        ("The only difference is that in this version $n \\le 2$.", LIST, "", "2/1 1", "3/1 1 1"),
        ("", POINTS, "It is guaranteed that all $n$ points are pairwise different.", "2/0 0 5/0 1 5", "2/0 0 5/0 0 6"),
        ("", WORD, "It is guaranteed that the length of the string $s$ is even.", "10", "101"),
        ("", WORD, "It is guaranteed that $s$ has no leading zeros.", "10", "01"),
        ("", GRAPH, "There are no edges from a vertex to itself.", "3 1/1 2", "3 1/2 2"),
        (
            "",
            GRAPH,
            "For each pair of vertices $(u, v)$, there is at most one edge between $u$ and $v$.",
            "3 1/1 2",
            "2 2/1 2/2 1",
        ),
        (
            "",
            GRAPH,
            "The graph is simple (no two edges join the same vertices, and no edge is a loop).",
            "3 1/1 2",
            "3 1/2 2",
        ),
        (
            "",
            GRAPH,
            "It is guaranteed that if $i \\ne j$, then $(u_i, v_i) \\ne (u_j, v_j)$.",
            "3 1/1 2",
            "2 2/1 2/1 2",
        ),
        ("You are given a connected undirected graph.", GRAPH, "", "3 2/1 2/2 3", "3 1/1 2"),
    ] {
        let spec = spec_of(&told(story, &format!("{start} {promise}"), sample)).expect(promise);
        assert!(!spec.has_guesses() && !allows(&spec, refused), "{story}{promise}\n{spec}");
    }
}

#[test]
fn a_promise_that_is_not_understood_is_quoted() {
    for (story, promise, quoted) in [
        ("", "It is guaranteed that the answer exists.", "answer exists"),
        ("", "No three of the numbers are equal.", "No three"),
        ("", "Each value appears at most twice.", "at most twice"),
        ("", "The array is a mountain.", "mountain"),
        ("", "It is guaranteed that the $a_i$ are distinct squares.", "squares"),
        ("", "It is guaranteed that all $a_i$ are even.", "are even"),
        ("", "It is guaranteed that the endpoints of all segments are distinct.", "endpoints"),
        ("", "It is guaranteed that the array is good, that is, it has a peak.", "is good"),
        ("In this version every $a_i$ is a square, and no two are equal.", "", "a square"),
        ("It is guaranteed that the frog can reach the shore.", "", "the frog"),
        ("You are given distinct heights $a_1, \\ldots, a_n$.", "", "distinct heights"),
    ] {
        let spec = spec_of(&told(story, &format!("{LIST} {promise}"), "3/4 1 9")).expect(promise);
        assert!(matches!(spec.unread(), [only] if only.contains(quoted)), "{story}{promise}\n{spec}");
    }
}

#[test]
fn what_only_allows_or_describes_is_neither_a_rule_nor_quoted() {
    for words in [
        "The numbers are not necessarily distinct.",
        "Here $a_i$ denotes the height of the $i$-th tower.",
        "In hacks $n = 2$ must hold.",
        "Note that there is no bound on the sum of $n$ over all test cases.",
        "Please do not use the %lld specifier.",
    ] {
        let spec = spec_of(&told("", &format!("{LIST} {words}"), "3/4 1 9")).unwrap();
        assert!(!spec.has_guesses() && allows(&spec, "3/5 5 5"), "{words}\n{spec}");
    }
}

#[test]
fn the_meaning_of_a_number_is_quoted_only_if_it_may_narrow_it() {
    let unread = |meaning: &str| {
        let input = format!("The only line contains an integer $n$ ($2 \\le n \\le 100$) — {meaning}.");
        spec_of(&told("", &input, "7")).unwrap().unread().len()
    };
    assert_eq!(["the length that a balanced string must not exceed", "a divisor of the year"].map(unread), [0, 1]);
}

#[test]
fn layouts_are_told_in_many_ways() {
    for (input, sample, layout) in [
        (
            "The first line contains the number of test cases $q$ ($1 \\le q \\le 9$). There is a blank line before each test case. \
             Each test case consists of a string $s$ of at most $50$ lowercase letters.",
            "2//ab//c",
            "tests\nrepeat tests:\n    \"\"\n    s\n",
        ),
        (
            "The first line contains $n$ ($2 \\le n \\le 9$). The second line contains $p_2, \\ldots, p_n$ ($1 \\le p_i < i$).",
            "3/1 2",
            "n\np[n - 1]\n\np is numbered from 2",
        ),
        (
            "The first line contains an integer $q$ ($1 \\le q \\le 9$). Each of the next $q$ lines contains a query:\n\n\
             - `1 x` ($1 \\le x \\le 5$) adds it;\n- `2 l r` ($1 \\le l \\le r \\le 5$) asks.",
            "2/1 3/2 1 4",
            "q\nrepeat q:\n    one of:\n        \"1\" x\n        \"2\" l r\n",
        ),
        (
            "The first line contains two integers $h$ and $w$ ($1 \\le h, w \\le 9$). The next $h$ lines contain $w$ characters each, `.` or `#`.",
            "2 3/..#/#..",
            "h w\nrepeat h:\n    s\n\ns ~ [#.]{w}",
        ),
        (
            "The input has several test cases. Each test case consists of a line with two integers $a$ and $b$ ($1 \\le a, b \\le 9$). \
             The input is terminated by a line with two zeros.",
            "1 2/3 4/0 0",
            "repeat until \"0 0\":\n    a b\n",
        ),
    ] {
        let spec = spec_of(&told("", input, sample)).expect(input);
        assert!(spec.to_string().starts_with(layout) && !spec.has_guesses(), "{spec}");
    }
}

#[test]
fn edges_that_count_from_zero_form_the_tree_of_the_story() {
    let input = "```\n$N$\n$u_0$ $v_0$\n$\\vdots$\n$u_{N-2}$ $v_{N-2}$\n```\n\n## Constraints\n\n- $1 \\le N \\le 9$\n- $0 \\le u_i, v_i < N$";
    let spec = spec_of(&told("You are given a tree.", input, "3/0 1/1 2")).unwrap();
    assert!(!spec.has_guesses() && !allows(&spec, "3/0 1/0 1"), "{spec}");
}

#[test]
fn a_layout_that_the_samples_do_not_fit_is_not_taken() {
    assert!(spec_of(&told("", LIST, "3 3/4 1 9")).is_none());
}
