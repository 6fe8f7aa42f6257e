//! That a line means what its writer meant, or is refused with each thing that it may mean.

use super::{Spec, spec, text};

const SCALARS: &str = "n m k";
const LISTS: &str = "n k / a[n] / p[n - 1]";
const TESTS: &str = "t / repeat t: / >n m";
const GRID: &str = "h w / repeat h: / >g[w]";
const WORD: &str = "n / s";
const WORD_A_TEST: &str = "t / repeat t: / >n k / >s / s ~ [01]{n}";
const ROWS: &str = "h w / repeat h: / >s / s ~ [.#]{w}";

fn rules(spec: &Spec) -> Vec<String> {
    spec.model().rules.iter().map(|rule| rule.constraint.to_string()).collect()
}

/// Each line is read as the rules beside it, and those read back as themselves.
#[track_caller]
fn reads(base: &str, lines: &[(&str, &str)]) {
    let known = rules(&spec(base)).len();
    for (line, meant) in lines {
        let read = spec(&format!("{base} / {line}"));
        assert_eq!(rules(&read)[known..].join("; "), *meant, "{line}");
        assert_eq!(Spec::parse(&read.to_string()).map(|again| rules(&again)), Ok(rules(&read)), "{line}");
    }
}

/// Each line is refused with just these offers, and each offer is taken in its place.
#[track_caller]
fn offers(base: &str, lines: &[(&str, [&str; 2])]) {
    for (line, offered) in lines {
        let mistake = Spec::parse(&text(&format!("{base} / {line}"))).expect_err(line);
        assert_eq!(mistake.fix, format!("write `{}` or `{}`", offered[0], offered[1]), "{line}: {mistake}");
        assert!(mistake.line == base.split(" / ").count() + 1 && mistake.problem.starts_with("it is not clear"));
        for offer in offered {
            Spec::parse(&format!("{}{offer}\n", text(base))).unwrap_or_else(|mistake| panic!("{mistake}"));
        }
    }
}

#[test]
fn a_sum_takes_the_product_after_it() {
    reads(
        TESTS,
        &[
            (r"\sum n \cdot m \le 7", "sum(n * m) <= 7"),
            ("∑(n+1)×m ≤ 7", "sum((n + 1) * m) <= 7"),
            (r"\sum nm^2 \le 7", "sum(n * m^2) <= 7"),
            (r"\sum_{i=1}^t n_i m_i \le 7", "sum(n_i * m_i) <= 7"),
            (r"\sum n + \sum m \le 7", "sum(n) + sum(m) <= 7"),
            (r"\sum n + t \le 7", "sum(n) + t <= 7"),
            (r"\max n \cdot m \le 7", "max(n * m) <= 7"),
            ("sum(n) * m <= 7", "sum(n) * m <= 7"),
        ],
    );
    offers(TESTS, &[(r"\sum n - m \le 7", ["sum(n) - m <= 7", "sum(n - m) <= 7"])]);
    reads(
        LISTS,
        &[
            (r"\sum_{1 \le x \le n} a_x \le k", "sum(a_i) <= k"),
            (r"\sum\limits_{i=1}^{k} a_i \le 7", "sum((1 <= i <= k) * a_i) <= 7"),
            (r"\sum_{j=1}^{i} a_j \ge 0", "so_far(a_i) >= 0"),
            (r"\sum a_i \bmod 2 = 0", "sum(a_i) % 2 = 0"),
        ],
    );
}

#[test]
fn digits_are_grouped_as_statements_group_them() {
    reads(
        SCALARS,
        &[
            (r"k \le \min(n, 250{,}000)", "k <= min(n, 250000)"),
            ("k <= max(20,000, n)", "k <= max(20000, n)"),
            (r"k \le 250\,000", "k <= 250000"),
            ("k ≤ 3 000 000", "k <= 3000000"),
            ("k <= 3.000.000", "k <= 3000000"),
            ("k ≤ 3.10^4", "k <= 3 * 10^4"),
            ("k ≤ 2.5.10^4", "k <= 2.5 * 10^4"),
            ("1<=n<=7,300<=k<=400", "1 <= n <= 7; 300 <= k <= 400"),
            ("n<=10^5,100<=k", "n <= 10^5; 100 <= k"),
            ("0.000 <= k <= 50.000", "0.0 <= k <= 50.0"),
        ],
    );
    offers(
        SCALARS,
        &[
            ("k <= min(n, 2,500)", ["k <= min(n, 2500)", "k <= min(n, 2, 500)"]),
            ("n <= 7,300 <= k", ["n <= 7300 <= k", "n <= 7; 300 <= k"]),
            ("1 <= k <= 50.000", ["1 <= k <= 50000", "1 <= k <= 50.0"]),
        ],
    );
    reads(LISTS, &[("1 <= n <= 50.000", "1 <= n <= 50000")]);
}

#[test]
fn a_lost_exponent_is_put_back_where_the_copy_shows_that_it_lost_them() {
    reads(
        LISTS,
        &[
            ("(−106≤ai≤106,ai≠0)", "-10^6 <= a_i <= 10^6; a_i != 0"),
            ("1≤n≤3⋅105 / 1≤k≤1018", "1 <= n <= 3 * 10^5; 1 <= k <= 10^18"),
            ("1≤a1<a2<…<an≤109", "a[i - 1] < a_i and 1 <= a_i and a_i <= 10^9"),
            ("500 ≤ k ≤ 104", "500 <= k <= 10^4"),
            (r"k \le 105", "k <= 105"),
            ("105 ≤ k ≤ 10^5", "105 <= k <= 10^5"),
            ("k <= 105", "k <= 105"),
        ],
    );
    offers(
        SCALARS,
        &[
            ("1 ≤ n ≤ 106", ["1 <= n <= 106", "1 <= n <= 10^6"]),
            ("0 ≤ n < 260", ["0 <= n < 260", "0 <= n < 2^60"]),
            ("n <= 3*105", ["n <= 315", "n <= 3 * 10^5"]),
            ("1 ≤ n ≤ 10100", ["1 <= n <= 10100", "1 <= n <= 10^100"]),
        ],
    );
}

#[test]
fn a_division_rounds_only_where_that_is_meant_or_makes_no_difference() {
    reads(
        SCALARS,
        &[
            (r"$0 \le k < n/3$", r"0 <= k < \frac{n}{3}"),
            ("k ≥ n/2", r"k >= \frac{n}{2}"),
            ("k <= min(9, n/2 + 1)", "k <= min(9, n / 2 + 1)"),
            ("n(n+1)/2 <= m", "n * (n + 1) / 2 <= m"),
            ("n % 2 = 0, k = n/2", "n % 2 = 0; k = n / 2"),
            ("(n/2) % 2 = 0", "n / 2 % 2 = 0"),
            ("m <= 1/2 * n * (n+1)", r"m <= \frac{1}{2} * n * (n + 1)"),
            (r"\sqrt{n^2 + m^2} \le k", "ceil(sqrt(n^2 + m^2)) <= k"),
            ("k <= sqrt(n)", "k <= sqrt(n)"),
        ],
    );
    offers(
        SCALARS,
        &[
            ("k < n/3", [r"k < \frac{n}{3}", "k < floor(n / 3)"]),
            ("k >= sqrt(n)", ["k >= ceil(sqrt(n))", "k >= floor(sqrt(n))"]),
            (r"k \le n/2m", [r"k <= \frac{n}{2} * m", "k <= n / (2 * m)"]),
            (r"n + m \bmod 2 = 0", ["n + m % 2 = 0", "(n + m) % 2 = 0"]),
        ],
    );
}

#[test]
fn a_comma_shares_bounds_only_where_nothing_else_is_likely() {
    reads(
        SCALARS,
        &[
            ("1 <= k <= n, m >= 2", "1 <= k <= n; m >= 2"),
            ("n >= k, m <= 2", "n >= k; m <= 2"),
            ("1 <= k <= n, m <= 6", "1 <= k <= n, m <= 6"),
            ("1 <= n, m is odd", "1 <= n; m % 2 = 1"),
            ("1 ≤ n ≠ m ≤ k", "1 <= n, m <= k and n != m"),
        ],
    );
    offers(
        "n m k / 0 <= n, m, k <= 9",
        &[
            ("k <= n, m <= 6", ["k <= n and k <= m and n <= 6 and m <= 6", "k <= n; m <= 6"]),
            ("if k = 1: n <= 5, m != 3", ["if k = 1: n <= 5; m != 3", "if k = 1: n <= 5 and m != 3"]),
            ("n != m != k", ["n != m and m != k", "n != m and n != k and m != k"]),
        ],
    );
    reads("n m k / 0 <= n, m, k <= 9", &[("k <= n, m <= 6 # guessed", "k <= n, m <= 6")]);
}

#[test]
fn a_subscript_means_what_the_statement_means() {
    reads(
        LISTS,
        &[
            ("ai > ai−1", "a_i > a[i - 1]"),
            ("aᵢ < aᵢ₊₁", "a_i < a[i + 1]"),
            ("1 ≤ p_v < v (2 ≤ v ≤ n)", "1 <= p_i < i (2 <= i <= n)"),
            ("1 <= a_k <= 7", "1 <= a_i <= 7"),
            ("a_k = 7", "a[k] = 7"),
            ("a_i < 9 (i = 1, 2, ..., k)", "a_i < 9 (1 <= i <= k)"),
            ("1 ≤ a_i ≤ 9, 1 ≤ i ≤ k", "1 <= a_i <= 9 (1 <= i <= k)"),
            ("a_i < 9 (0 ≤ i < n) / a_{n-1} = 0", "a_i < 9 (0 <= i < n); a[n - 1] = 0; a is numbered from 0"),
            ("a_0 + ... + a_{n-1} = k / a[0] = 1", "sum(a_i) = k; a[0] = 1; a is numbered from 0"),
            ("a_i < 9 (0 ≤ i < n) / a[n] = 0", "a_i < 9 (0 <= i < n); a[n] = 0; a is numbered from 1"),
        ],
    );
    offers(
        "n k / a[n] / 0 <= a_i <= 9 (0 <= i < n)",
        &[
            ("a[1] = 0", ["a[1] = 0; a is numbered from 0", "a[1] = 0; a is numbered from 1"]),
            ("k <= ai+1", ["k <= a_i + 1", "k <= a[i + 1]"]),
        ],
    );
    offers(
        "n / a[n] / b[n] / a_i <= 9 (0 <= i < n)",
        &[("b_1 = 0", ["b[1] = 0; b is numbered from 0", "b[1] = 0; b is numbered from 1"])],
    );
    offers("n k / a[n] / 0 <= a <= 9", &[("1 <= a_k <= 7", ["1 <= a[k] <= 7", "1 <= a_i <= 7"])]);
}

#[test]
fn two_subscripts_in_a_total_mean_the_whole_grid() {
    reads(
        GRID,
        &[
            (r"\sum g_{i,j} \le 5", "sum(g[i][j]) <= 5"),
            (r"\sum_{i=1}^h \sum_{j=1}^w g_{ij} \le 5", "sum(sum(g)) <= 5"),
            (r"\sum_{j=1}^w g_{i,j} \le 5", "sum(g) <= 5"),
            (r"\sum_{j=1}^w g_{i,j} > 0 (1 \le i \le h)", "sum(g) > 0"),
            ("g_{i,1} < ... < g_{i,w} (1 ≤ i ≤ h)", "g[i - 1] < g"),
            ("1≤gi,j≤109", "1 <= g[i][j] <= 10^9"),
            ("0 ≤ g_{r,c} ≤ 9", "0 <= g[i][j] <= 9"),
        ],
    );
}

#[test]
fn patterns_and_letters_mean_what_they_look_like() {
    reads(
        WORD,
        &[
            ("s ~ [a-e] / |s| <= 50", "s ~ [a-e]+; |s| <= 50"),
            ("s ~ \"UP\" | \"DOWN\"", "s ~ UP|DOWN"),
            ("s ~ (.|#){n}", "s ~ [#.]{n}"),
            ("s ~ [a-e]+, |s| <= n", "s ~ [a-e]+; |s| <= n"),
            ("s ~ [01]{n} / s_i != 1", "s ~ [01]{n}; s[i] != \"1\""),
            (r"s_i \in \{\texttt{L}, \texttt{R}\}", "s ~ [LR]+"),
            (r"s ~ \d+", "s ~ [0-9]+"),
            ("|n| <= 50", "|n| <= 50"),
        ],
    );
    offers(
        WORD,
        &[
            ("|s| <= 50", ["s ~ .+; |s| <= 50", "abs(s) <= 50"]),
            ("s ~ game over", ["s ~ game[ ]over", "s ~ gameover"]),
            ("s ~ [x,y]+", ["s ~ [xy]+", "s ~ [,xy]+"]),
            ("s ~ \"[a-e]+\"", ["s ~ [a-e]+", "s ~ [\"][a-e]+[\"]"]),
        ],
    );
    reads(WORD_A_TEST, &[("count(s, \"1\") = k", "count(s[i], \"1\") = k")]);
    offers(WORD_A_TEST, &[("count(s, \"1\") > 0", ["count(s[i], \"1\") > 0", "sum(count(s[i], \"1\")) > 0"])]);
    offers(ROWS, &[("s_i != \"#\"", ["s != \"#\"", "s[i][j] != \"#\""])]);
}

#[test]
fn the_usual_phrases_are_read() {
    reads(
        SCALARS,
        &[
            ("n and m are even", "n % 2 = 0 and m % 2 = 0"),
            ("k is a prime number", "prime(k)"),
            ("n is divisible by k", "n % k = 0"),
            (r"k \mid n", "n % k = 0"),
            (r"n \equiv -1 \pmod{4}", "n % 4 = 3"),
            ("n = 1 mod 4", "n % 4 = 1"),
            ("k = 1,2,5, 1 <= n", "k = 1 or k = 2 or k = 5; 1 <= n"),
            ("k = 0 or 5", "k = 0 or k = 5"),
            (r"k \in [1, n)", "1 <= k < n"),
            (r"k \in \{1, 3, \dots, n\}", "1 <= k <= n and k % 2 = 1"),
            ("n, m (1 ≤ n, m ≤ 5)", "1 <= n, m <= 5"),
            ("- 100 ≤ n ≤ 100", "-100 <= n <= 100"),
            ("- 10 ≤ n ≤ 100 / - 1 ≤ m", "10 <= n <= 100; 1 <= m"),
            (r"k \le \mathrm{min}\lbrace n, \binom{m}{2} \rbrace", "k <= min(n, m * (m - 1) / 2)"),
        ],
    );
}

#[test]
fn a_refusal_says_which_reading_the_stored_inputs_rule_out() {
    let fix = |stored: &[&[u8]]| Spec::parse_beside("n\n1 ≤ n ≤ 106\n", stored).unwrap_err().fix;
    assert_eq!(fix(&[b"7\n", b"500 \r\n"]), "write `1 <= n <= 10^6`; the stored inputs rule out `1 <= n <= 106`");
    assert_eq!(fix(&[b"7\n", b"no reading takes this\n"]), "write `1 <= n <= 106` or `1 <= n <= 10^6`");
}

#[test]
fn what_cannot_be_what_was_meant_is_refused_whatever_its_phrasing() {
    for (wrong, line, problem) in [
        ("n / a[n] / a_i < a_i + 1", 3, "can never fail"),
        ("n m / 1 <= n <= n <= 9", 2, "can never fail"),
        ("n / 1 <= 5", 2, "can never fail"),
        ("n / n % 2 >= 0", 2, "can never fail"),
        ("n k / 1 <= k <= 2 / if k = 3: n = 0", 3, "rule out `k = 3`"),
        ("s / s ~ [a-z]{3} / s != \"a\"", 3, "never gives"),
        ("s / s ~ [a-z]+ / s[i] != \"X\"", 3, "never gives"),
        ("s / s ~ [a-z]+ / count(s, \"S\") <= 1", 3, "never gives"),
        ("s / s ~ [A-Z][a-z] / |s| <= 20", 3, "leave it only 2"),
        ("s / s ~ [a-z]{1,10} / |s| <= 20", 3, "only 10 letters"),
        ("h w / repeat h: / >g[w] / g_{i,1} < ... < g_{i,w} (2 ≤ i ≤ h)", 4, "which rows"),
        ("n m / a[n] / a_i = n, 3 (1 <= i <= n)", 3, "not a condition"),
        ("n / a[n] / b[n] / a and b are distinct", 4, "which of these values"),
        ("n / a[n] / 1 <= n <= 50 / 1 <= a <= 1 / distinct(a)", 3, "leave it only 1"),
        ("n / 1 <= n <= 9.0 / n is even", 3, "a real number"),
        ("s / s_i in {0, 1}", 2, "is one integer"),
        ("t / repeat t: / >n / 1 <= i <= n", 4, "range of positions"),
    ] {
        let mistake = Spec::parse(&text(wrong)).expect_err(wrong);
        assert!(mistake.line == line && mistake.problem.contains(problem), "{wrong}: {mistake}");
    }
}

#[test]
fn a_bound_that_others_imply_and_a_narrowing_are_no_mistake() {
    for right in [
        "n k / 1 <= n <= 100 / 1 <= k <= 10^9 / k <= n / k != 0",
        "t / repeat t: / >n / 1 <= t <= 10^4 / 1 <= n <= 10^6 / sum(n) <= 10^5",
        "x s / 0 <= |x| <= 9 / x != 0 / s ~ [a-z]* / 0 <= |s| <= 9",
        "n k / 1 <= k <= n <= 100 / k <= 100 / n = 1",
        "n k / 1 <= n, k <= 100 / if k = 3: n > 5 / group one: / >k <= 1 / >n <= 100",
        "n k / 1 <= n, k <= 100 / n * k <= 1 / n = k = 1",
        "op / op ~ ADD|DEL / 1 <= |op| <= 10",
    ] {
        assert!(spec(right).draw(1, Some(3)).is_ok(), "{right}");
    }
    assert!(spec("n k / 1 <= k <= n <= 100 / k <= 100").with("n <= 1").is_ok());
}

#[test]
fn how_a_spec_was_understood_is_a_few_lines_of_ascii() {
    let pasted = "t / repeat t: / >n k x / >a[n] / >s / 1≤t≤104 / 1≤n≤2⋅105 / −109≤ai≤109 / ∑n≤3⋅105 / 0≤k<n/2 / \
        k <= 10^9 / 0.0 <= x <= 1.0 / s ~ [01]{n} / s_i != s_{i+1} / distinct(a)";
    let expected = [
        "lines:  t / t times (n k x / a[n] / s)",
        "types:  integers t, n, k, a; real number x; word s",
        "rules:  1 <= t <= 10,000; 1 <= n <= 200,000",
        "        -1,000,000,000 <= a_i <= 1,000,000,000; sum(n) <= 300,000",
        "        0 <= k < n / 2; k <= 1,000,000,000; 0.0 <= x <= 1.0; s ~ [01]{n}",
        "        s[i] != s[i + 1]; distinct(a)",
        "where:  sum(n) is over all the rounds of repeat t; s[i] is a letter of s",
        "        distinct(a) is over the elements of a, anew in each round of repeat t",
        "        k is never above 99,999",
    ];
    assert_eq!(spec(pasted).understood(), expected);
}
