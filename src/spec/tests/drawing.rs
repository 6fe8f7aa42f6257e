//! That draws reach the tightest and the largest inputs, and the places where programs break.

use std::collections::BTreeSet;

use super::{Spec, integers, spec, violation};

const TESTS: &str = "t / repeat t: / >n k / >a[n] / >repeat n - 1: / >>u v / 1 <= t <= 10^4 / 1 <= k <= n <= 2*10^5 / \
    -10^9 <= a <= 10^9 / sum(n) <= 2*10^5 / tree(n, u, v)";

/// The integers of so many draws, each checked to be legal.
#[track_caller]
fn draws(spec: &Spec, count: u64, size: Option<u64>) -> Vec<Vec<i128>> {
    let draw = |seed| {
        let input = spec.draw(seed, size).unwrap_or_else(|mistake| panic!("{spec}{mistake}"));
        assert_eq!(violation(spec, &input), None, "{spec}");
        integers(&input)
    };
    (0..count).map(draw).collect()
}

#[test]
fn the_tightest_constraints_are_met_at_a_size_where_luck_would_not_do() {
    let graph = |rest: &str| format!("n m / repeat m: / >u v / 1 <= n <= 10^5, 1 <= u, v <= n / {rest}");
    for tight in [
        "a[500] / 1 <= a <= 500 / a[i - 1] < a",
        "a[500] / 1 <= a <= 500 / sorted(a), distinct(a)",
        "a[500] / permutation(a), a != i, a[7] = 9",
        "s / a[500] / 1 <= a <= 3, s <= 501 / sum(a) = s",
        "a[500] / k / 0 <= a <= k <= 9 / sum(a) >= 4499",
        "repeat 250: / >l r / 1 <= l < r <= 500 / r[i - 1] < l",
        "repeat 400: / >x y / 1 <= x, y <= 20 / distinct(x, y)",
        "a[300] / b[300] / 1 <= a < b <= 2",
        "a[300] / 0 <= a <= 10^9 / a[i + 1] - a[i] >= a[i + 2] - a[i + 1]",
        "a[300] / -1 <= a <= 1 / so_far(a) >= 0, sum(a) % 2 = 0",
        "a[300] / 1 <= a <= 10^18, a % 10^9 = 7",
        "repeat 30: / >row / row ~ [.#SG]{30} / count(row, \"S\") = 1, count(row, \"G\") = 1",
        "repeat 200: / >x y / x * x + y * y <= 25",
        "p[50] / 1 <= p <= 10^18, prime(p)",
        "s[200] / s ~ [a-z]{1,5} / sorted(s), distinct(s)",
        "t / repeat t: / >n u v / t = 300, sum(n) <= 600 / 1 <= u, v <= n, u != v",
        "x[100] / 0.0 < x < 0.001",
        &graph("simple(u, v), n <= 30, m = 435"),
        &graph("simple(u, v), connected(n, u, v), acyclic(u, v), n = 300, m <= 305"),
        &graph("distinct(u, v), u != v, n = 20, m >= 380"),
        &graph("tree(n, u, v), u < v, n = 500"),
    ] {
        draws(&spec(tight), 4, None);
    }
}

#[test]
fn a_size_caps_the_counts_and_is_mostly_reached() {
    let list = spec("n / a[n] / 5 <= n <= 1000 / 1 <= a <= 10^9");
    let counts: Vec<i128> = draws(&list, 100, Some(50)).iter().map(|input| input[0]).collect();
    assert!(counts.iter().all(|&n| n <= 50) && counts.iter().filter(|&&n| n >= 45).count() >= 70, "{counts:?}");
    assert!(draws(&list, 10, Some(1)).iter().all(|input| input[0] == 5));
    assert_eq!(list.largest_size(), Ok(1000));
    assert_eq!(list.draw(3, Some(1000)), list.draw(3, None));
    assert!(draws(&list.with("n=700").unwrap(), 3, Some(2)).iter().all(|input| input[0] == 700));
    let two_points = spec("n / repeat n: / >u v / 1 <= u, v <= n <= 9 / u != v / 1 <= n");
    assert!(draws(&two_points, 10, Some(1)).iter().all(|input| input[0] == 2));
}

#[test]
fn a_size_caps_the_values_that_a_count_must_keep_up_with() {
    for (short, size, most_bytes) in [
        ("n / s / 1 <= n <= 10^5 / |s| = n / s ~ [a-z]+", 9, 12),
        ("n / s / 1 <= n <= 10^5 / |s| = 2 * n / s ~ (ab|c)*", 9, 21),
        ("n / s / 0 <= n <= 17 / |s| = 2^n / s ~ [01]+", 8, 11),
        ("k n / a[n] / 1 <= k <= n <= 10^5 / 0 <= a <= 1", 9, 22),
    ] {
        let lengths = (0..40).map(|seed| spec(short).draw(seed, Some(size)).unwrap().len());
        assert_eq!(lengths.max(), Some(most_bytes), "{short}");
    }
    let total = spec("s n / a[n] / 1 <= s, a <= 10^9, 1 <= n <= 1000 / sum(a) >= s");
    assert!(draws(&total, 20, Some(5)).iter().any(|input| input[0] > 1_000_000));
}

#[test]
fn numbers_are_aimed_at_ends_edges_ties_and_order() {
    let lists = draws(&spec("a[8] / -10^18 <= a <= 10^18"), 1000, None);
    let seen: BTreeSet<i128> = lists.iter().flatten().copied().collect();
    let limit = 10i128.pow(18);
    for wanted in [-limit, 1 - limit, -1, 0, 1, (1 << 31) - 1, 1 << 31, 1 << 32, limit - 1, limit] {
        assert!(seen.contains(&wanted), "{wanted}");
    }
    let share = |has: fn(&i128, &i128) -> bool| lists.iter().filter(|list| list.is_sorted_by(has)).count();
    assert!(share(|a, b| a < b) > 20 && share(|a, b| a > b) > 20 && (20..300).contains(&share(|a, b| a == b)));
}

#[test]
fn trees_come_as_paths_and_stars_and_words_with_periods() {
    let degrees = |edges: &Vec<i128>| (1..=30).map(|point| edges.iter().filter(|&&end| end == point).count()).max();
    let greatest: BTreeSet<_> =
        draws(&spec("repeat 29: / >u v / tree(30, u, v)"), 60, None).iter().filter_map(degrees).collect();
    assert!(greatest.contains(&2) && greatest.contains(&3) && greatest.contains(&29), "{greatest:?}");
    let words = spec("s / s ~ [a-z]{40}");
    let period = |seed| {
        let word = words.draw(seed, None).unwrap();
        (1..40).find(|&period| word[..40 - period] == word[period..40]).unwrap_or(40)
    };
    let periods: BTreeSet<usize> = (0..200).map(period).collect();
    assert!([1, 2, 3, 40].iter().all(|period| periods.contains(period)), "{periods:?}");
}

#[test]
fn a_file_of_tests_has_many_tiny_ones_or_one_huge_one() {
    let inputs = draws(&spec(TESTS).with("t <= 100, sum(n) <= 300").unwrap(), 40, None);
    assert!(inputs.iter().any(|input| input[0] == 100) && inputs.iter().any(|input| input[..2] == [1, 300]));
}

#[test]
fn a_seed_gives_the_same_bytes_on_every_machine() {
    assert_eq!(String::from_utf8(spec(TESTS).draw(1, Some(3)).unwrap()).unwrap(), "1\n3 3\n-2 0 -2\n1 3\n1 2\n");
}

#[test]
fn what_cannot_be_drawn_is_a_mistake_that_names_its_cause() {
    for (impossible, line, problem) in [
        ("n / 5 <= n / n <= 4", 3, "no input can meet `n <= 4` together with `5 <= n`"),
        ("a b c / 1 <= a < b < c <= 2", 2, "no input can meet"),
        ("n / a[n] / 4 <= n <= 9, 1 <= a <= 3 / distinct(a)", 4, "no input can meet"),
        ("n / a[n] / 1 <= n <= 9, 1 <= a <= 3 / sum(a) = 28", 4, "no input can meet"),
        ("a b / 1 <= a, b <= 10^9 / a % 2 = 0 / (a * b) % 2 = 1", 4, "was found"),
        ("n / a[n] / 1 <= n <= 9, 1 <= a", 2, "`a` has no upper bound"),
        ("n / a[n] / 1 <= a <= 9", 1, "`n` has no upper bound"),
        ("s / s ~ [a-z]+", 1, "`|s|` has no upper bound"),
        ("a[10^12] / a = 1", 0, "larger than"),
        ("repeat 10^5: / >a[10^5] / a = 1", 0, "larger than"),
        ("repeat 10^5: / >row / row ~ a{10^5}", 0, "larger than"),
    ] {
        let mistake = spec(impossible).draw(0, None).unwrap_err();
        assert!(mistake.line == line && mistake.problem.contains(problem), "{impossible}: {mistake}");
    }
    draws(&spec("n / a[n] / 1 <= a <= 9"), 3, Some(5));
}
