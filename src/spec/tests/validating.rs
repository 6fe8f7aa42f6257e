//! Which inputs a spec accepts, and what is said about the others.

use super::{spec, violation};

/// In the inputs, `/` ends a line.
#[track_caller]
fn sorts(short: &str, legal: &[&str], illegal: &[&str]) {
    let spec = spec(short);
    for input in legal {
        assert_eq!(violation(&spec, input.replace('/', "\n")), None, "{input}");
    }
    for input in illegal {
        assert!(violation(&spec, input.replace('/', "\n")).is_some(), "{input}");
    }
}

#[test]
fn the_layout_is_strict() {
    let illegal = [
        "2/1 2", "2/1 2 /", "2/1  2/", " 2/1 2/", "2/1 2//", "2/+1 2/", "2/01 2/", "2/-0 2/", "2/1/", "0/", "-1//", "",
    ];
    sorts("n / a[n]", &["2/1 -2/", "0//"], &illegal);
    sorts("k b[k] \"end\"", &["0 end/", "1 5 end/"], &["0  end/", "1 5 End/"]);
    sorts("repeat until \"0 0\": / >a b", &["0 0/", "0 1/0 0/"], &["0 1/", "0 0/1 1/", "0 0"]);
    sorts("repeat until end: / >a / count(a) <= 2", &["", "1/2/"], &["1/2/3/", "1//"]);
    sorts("n / repeat n: / >a[i]", &["2/1/2 3/"], &["2/1/2/"]);
}

#[test]
fn a_violation_names_the_place_the_value_and_the_constraint() {
    let spec = spec("n / a[n] / 1 ≤ n ≤ 9, 1 ≤ a ≤ n / sum(a) <= 5");
    let said = |input: &str| violation(&spec, input).unwrap();
    assert_eq!(said("3\n1 4 1\n"), "line 2, column 3: a is 4 and n is 3, which breaks `1 ≤ a ≤ n`");
    assert_eq!(said("3\n1 3 3\n"), "line 2, column 5: sum(a) is 7, which breaks `sum(a) <= 5`");
    assert_eq!(said("2\n1 x\x1b\n"), "line 2, column 3: expected the integer a, found \"x\\x1b\"");
    assert_eq!(said("2\n1\n"), "line 2, column 2: expected a space and a, found the end of the line");
    assert_eq!(said("1\n1 1\n"), "line 2, column 3: expected the end of the line, found \"1\"");
}

#[test]
fn arithmetic_is_exact() {
    sorts(
        "a b / a * b <= 10^40",
        &["100000000000000000000 100000000000000000000/"],
        &["100000000000000000001 100000000000000000000/"],
    );
    sorts("a / floor(a/2) = -2^2", &["-8/", "-7/"], &["8/", "-9/"]);
    sorts("n k / k <= 2^n", &["1000000000 5/"], &["2 5/"]);
    sorts("x / -1.0 <= x <= 1.0", &["-0.00/"], &["-0/", "-00.0/"]);
    sorts("a b / a % b = 0", &["4 2/"], &["4 0/"]);
    sorts(
        "x / 0.0 < x <= 1.0 / decimals(x) <= 2",
        &["1/", "0.01/", "1.00/"],
        &["0.0/", "1.01/", "0.001/", ".5/", "1./", "1e-1/"],
    );
}

#[test]
fn alternatives_have_their_own_names() {
    let queries =
        "n q / repeat q: / >one of: / >>\"1\" i x / >>\"2\" l r / >>\"3\" x / 1 <= i, x <= n / 1 <= l <= r <= n";
    sorts(queries, &["2 3/1 2 2/2 1 2/3 1/"], &["2 1/1 3 1/", "2 1/2 2 1/", "2 1/3 3/", "2 1/4 1/", "2 1/3/"]);
    let stack =
        "q / repeat q: / >one of: / >>\"push\" x / >>\"pop\" / so_far(\"pop\") <= so_far(\"push\") / distinct(x)";
    let shared = "repeat 2: / >one of: / >>\"a\" x / >>\"b\" x / >y / distinct(x, y)";
    sorts(shared, &["a 1/1/b 1/2/"], &["a 1/1/b 1/1/", "b 1/1/a 1/1/"]);
    sorts(stack, &["3/push 1/pop/push 2/"], &["3/push 1/pop/pop/", "2/push 1/push 1/"]);
}

#[test]
fn words_follow_their_patterns() {
    sorts("n / s / s ~ [a-z]{n}", &["2/ab/", "0//"], &["2/a/", "2/aB/", "2/abc/"]);
    sorts("op / op ~ push|pop", &["pop/"], &["pus/", "pushpop/", "/"]);
    sorts("n / s / s ~ (ab?){2,n}c*", &["3/aab/", "3/ababacc/"], &["3/ab/", "3/aaaa/", "1/aa/"]);
    sorts("s t / s, t ~ [ab]+ / |t| <= |s| <= 3 / s != t", &["ab b/"], &["a bb/", "ab ab/", "aaaa a/"]);
    sorts("n s / s ~ [a-z ]{n}", &["3 a b/"], &["3 a  b/"]);
    sorts("repeat 2: / >row / row ~ [.S]{2} / count(row, \"S\") = 1", &["../S./"], &["../../", ".S/S./"]);
}

#[test]
fn a_name_stands_for_each_element() {
    sorts("n / a[n] / a[i - 1] < a_i", &["3/1 2 3/"], &["3/1 3 3/"]);
    sorts("n / a[n] / a_{i+1} > i", &["3/0 2 3/"], &["3/0 2 2/"]);
    sorts("n / a[n] / b[n] / a <= b", &["2/1 5/1 5/"], &["2/1 5/5 1/"]);
    sorts("n / a[n] / k / a <= k, a != k - 1", &["2/1 3/3/", "0//0/"], &["2/1 3/2/", "2/2 3/3/"]);
    sorts("n / a[n] / a[1] = 0, a[n] >= a", &["3/0 1 1/"], &["3/1 1 1/", "3/0 2 1/"]);
    sorts("n / p[n] / p[p[i]] = i", &["3/3 2 1/"], &["3/2 3 1/"]);
    sorts("n / x[n] / |x_i - x_j| >= 2", &["3/1 5 3/"], &["3/1 5 2/"]);
    sorts("n / a[n] / a_i ≠ a_j (1 ≤ i < j ≤ n)", &["3/1 5 3/"], &["3/1 5 1/"]);
    sorts("t l r / if t = 1: l <= r", &["1 1 2/", "2 2 1/"], &["1 2 1/"]);
}

#[test]
fn totals_start_again_with_each_outer_round() {
    let tests = "t / repeat t: / >n / >a[n] / sum(n) <= 4 / sum(a) <= 3 / sum(max(a)) <= 5 / distinct(a)";
    sorts(tests, &["2/2/1 2/1/3/"], &["2/2/1 3/1/1/", "2/1/3/1/3/", "2/3/0 1 2/2/0 1/", "1/2/1 1/"]);
    sorts("a[2] / k / so_far(a) <= k", &["1 2/3/"], &["1 2/2/"]);
    sorts("n / a[n] / sorted(a)", &["3/1 1 2/"], &["3/1 2 1/"]);
    sorts("n / repeat n: / >x y / distinct(x, y)", &["2/1 2/2 1/"], &["2/1 2/1 2/"]);
    sorts("n / p[n] / permutation(p)", &["2/2 1/"], &["2/0 1/", "2/1 3/", "2/1 1/"]);
    sorts("n / p[n] / permutation(p) / 0 <= p", &["2/0 1/"], &["2/2 1/"]);
}

#[test]
fn graphs_have_their_properties() {
    let graph = |property: &str| format!("n m / repeat m: / >u v / {property}");
    sorts(
        &graph("tree(n, u, v)"),
        &["1 0/", "3 2/1 2/3 2/"],
        &["3 1/1 2/", "3 2/1 2/2 1/", "2 1/0 1/", "2 2/1 2/1 2/"],
    );
    sorts(&graph("tree(n, u, v), 0 <= u < v"), &["2 1/0 1/"], &["2 1/1 2/"]);
    sorts(&graph("connected(n, u, v)"), &["2 2/1 1/2 1/"], &["3 2/1 2/2 1/"]);
    sorts(&graph("simple(u, v)"), &["3 2/1 2/2 3/"], &["3 1/1 1/", "3 2/1 2/2 1/"]);
    sorts(&graph("acyclic(u, v)"), &["3 3/1 2/2 3/1 3/"], &["3 3/1 2/2 3/3 1/", "1 1/1 1/"]);
    sorts("n / p[n - 1] / tree(n, p, i + 1)", &["3/3 1/"], &["3/3 2/"]);
}

#[test]
fn groups_and_added_constraints_narrow_a_spec() {
    let spec = spec("n / 1 <= n <= 100 / group small: / >n <= 10");
    assert_eq!(spec.groups(), ["small"]);
    assert!(violation(&spec, "11\n").is_none() && spec.in_group("large").is_none());
    assert!(violation(&spec.in_group("small").unwrap(), "11\n").unwrap().contains("`n <= 10`"));
    assert!(violation(&spec.with("n=7").unwrap(), "11\n").unwrap().contains("`n=7`"));
    assert!(spec.with("m=7").is_err());
}

#[test]
fn a_range_as_long_as_its_list_numbers_all_of_it() {
    sorts("n / p[n-1] / 1 ≤ p_i < i (2 ≤ i ≤ n)", &["3/1 2/"], &["3/2 1/", "3/1 3/", "3/0 1/"]);
    sorts("n / p[n-1] / 1 ≤ p_i ≤ n (2 ≤ i ≤ n)", &["3/3 3/"], &["3/4 1/", "3/1 4/"]);
    sorts("n / a[n] / a_i <= i (0 ≤ i < n)", &["2/0 1/"], &["2/1 1/", "2/0 2/"]);
    sorts("n / a[n] / 0 ≤ a_i ≤ 9 (0 ≤ i < n)", &["2/0 9/"], &["2/10 1/", "2/0 10/"]);
    sorts("n / a[n] / a_{i-1} < a_i (1 ≤ i < n)", &["3/1 2 3/"], &["3/1 2 2/", "3/1 1 2/"]);
    sorts("n / a[n] / a_i < a_{i+1} (0 ≤ i < n - 1)", &["3/1 2 3/"], &["3/1 2 2/", "3/1 1 2/"]);
    sorts("n / a[n] / a_i <= a_j (1 ≤ i < j ≤ n)", &["3/1 1 3/"], &["3/1 3 2/"]);
    sorts("n / a[n] / a_i <= a_j (0 ≤ i < j < n)", &["3/1 1 3/"], &["3/2 1 3/"]);
    sorts(
        "n m / a[n] / b[m] / 1 ≤ a_i, b_j ≤ 5 (1 ≤ i ≤ n, 1 ≤ j ≤ m)",
        &["1 2/5/5 5/"],
        &["1 2/6/5 5/", "1 2/5/5 6/"],
    );
    sorts("n m / repeat n: / >a[m] / a_{i,j} ≤ 5 (1 ≤ i ≤ n, 1 ≤ j ≤ m)", &["1 2/5 5/"], &["1 2/5 6/"]);
    sorts("n / repeat n: / >k a[k] / a[i][j] ≤ k_i (0 ≤ i < n, 0 ≤ j < k_i)", &["1/2 2 2/"], &["1/2 2 3/"]);
}

#[test]
fn a_shorter_range_means_a_part_of_its_list() {
    sorts("n k / a[n] / a_i = 0 (1 ≤ i ≤ k)", &["3 2/0 0 1/"], &["3 2/0 1 0/"]);
    sorts("t / repeat t: / >n k / >a[n] / 2 ≤ k ≤ a_i (1 ≤ i ≤ n)", &["1/1 2/2/"], &["2/1 2/2/1 1/2/"]);
    sorts("n k / x[n] / |x_i - x_j| >= k", &["2 3/1 4/"], &["2 3/1 3/"]);
    sorts("n / a[n] / a_i < i (2 ≤ i ≤ n)", &["3/9 1 2/"], &["3/0 2 2/", "3/0 1 3/"]);
    sorts("n / a[n] / a_i = 0 (i % 2 = 0)", &["3/1 0 1/"], &["3/0 1 0/"]);
    sorts("n k / a[n] / a_i != a_j (1 ≤ i < j ≤ k)", &["3 2/1 2 1/"], &["3 2/1 1 2/"]);
}

#[test]
fn a_fraction_is_exact() {
    sorts(r"n k / k < \frac{n}{2}", &["3 1/"], &["4 2/", "3 2/"]);
    sorts(r"n k / k \ge \frac{n}{2}", &["3 2/", "4 2/"], &["3 1/"]);
    sorts(r"n m / m \le \frac{n(n-1)}{2}", &["3 3/"], &["3 4/"]);
    sorts(r"n k / k < \left\lfloor \frac{n}{2} \right\rfloor", &["4 1/"], &["3 1/"]);
    sorts(r"x / \frac{1}{2} \le x \le 1.0", &["0.5/"], &["0.1/"]);
    sorts(r"x / 0.0 \le x \le \frac{1}{2}", &["0.5/"], &["0.6/"]);
}

#[test]
fn a_file_comes_apart_into_its_rounds_and_goes_together_again() {
    let tests = crate::Spec::parse("t\nrepeat t:\n  n\n  repeat n:\n    a\n").unwrap();
    let file = b"3\n2\n7\n8\n0\n1\n9\n";
    let rounds = tests.rounds_in(file).unwrap();
    assert_eq!(rounds, [&b"2\n7\n8\n"[..], b"0\n", b"1\n9\n"]);
    assert_eq!(crate::file_of_tests(&rounds), file);
    assert_eq!(tests.rounds_in(b"2\n0\n"), None);
    assert_eq!(crate::Spec::parse("n\nrepeat n:\n  a\nk\n").unwrap().count_of_rounds(), None);
}
