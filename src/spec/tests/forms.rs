//! That each form of constraint is validated, drawn, enumerated, shrunk and exported as a plain program decides it.

use std::collections::BTreeSet;

use super::translated::agreed;
use super::{Spec, integers, spec, violation};

/// The lines of an input: of each its integers, or else the codes of its letters.
type Rows = Vec<Vec<i128>>;

struct Form {
    base: &'static str,
    added: &'static str,
    is_legal: fn(&Rows) -> bool,
}

const WORD: &str = "n / s / 1 <= n <= 4 / s ~ [abc]{n}";
const TWO_WORDS: &str = "s / t / s, t ~ [ab]{1,3}";
const TESTS: &str = "t / repeat t: / >\"\" / >n / >s / 1 <= t <= 2 / 1 <= n <= 3 / s ~ [ab]{n}";
const MAZE: &str = "h w / repeat h: / >s / x y / 1 <= x <= h <= 2 / 1 <= y <= w <= 3 / s ~ [.#]{w}";
const VISITS: &str = "w / repeat 2: / >s / repeat 2: / >x y / 1 <= x <= 2 / 1 <= y <= w <= 2 / s ~ [.#]{w}";
const GRID: &str = "h w / repeat h: / >g[w] / 1 <= h, w <= 2 / 1 <= g <= 4";
const LIST: &str = "n / a[n] / 1 <= n <= 3 / -2 <= a <= 4";
const PARENTS: &str = "n / p[2..n] / 2 <= n <= 4 / 1 <= p <= 4";
const POINTS: &str = "n / repeat n: / >x y / 1 <= n <= 3 / 0 <= x, y <= 1";
const QUERIES: &str = "q / repeat q: / >one of: / >>\"1\" k b[k] / >>\"2\" x y / 1 <= q, k <= 2 / 1 <= b, x, y <= 3";

const A: i128 = b'a' as i128;
const OPEN: i128 = b'.' as i128;

fn rows(input: &[u8]) -> Rows {
    let row = |line: &str| match integers(line.as_bytes()) {
        numbers if numbers.is_empty() => line.bytes().map(i128::from).collect(),
        numbers => numbers,
    };
    String::from_utf8_lossy(input).lines().map(row).collect()
}

fn all_differ<T: Ord>(values: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    values.into_iter().all(|value| seen.insert(value))
}

fn cells(rows: &Rows) -> Vec<i128> {
    rows[1..=rows[0][0] as usize].concat()
}

/// Whether something holds of every cell and the one at another place, where there is one.
fn beside(rows: &Rows, place: fn(usize, usize) -> (usize, usize), holds: fn(i128, i128) -> bool) -> bool {
    let grid = &rows[1..=rows[0][0] as usize];
    let other = |(row, column): (usize, usize)| grid.get(row)?.get(column).copied();
    (0..grid.len()).all(|i| (0..grid[i].len()).all(|j| other(place(i, j)).is_none_or(|other| holds(grid[i][j], other))))
}

const fn form(base: &'static str, added: &'static str, is_legal: fn(&Rows) -> bool) -> Form {
    Form { base, added, is_legal }
}

const FORMS: &[Form] = &[
    form(WORD, "s[i] != s[i + 1]", |r| r[1].windows(2).all(|pair| pair[0] != pair[1])),
    form(WORD, "s_1 = s_n = \"c\"", |r| r[1][0] == A + 2 && r[1].last() == Some(&(A + 2))),
    form(WORD, "s[i] = s[n + 1 - i]", |r| r[1].iter().eq(r[1].iter().rev())),
    form(WORD, "s_i ∈ {a, c} (0 ≤ i < n) / s_0 != \"a\"", |r| !r[1].contains(&(A + 1)) && r[1][0] != A),
    form(WORD, "if s_i = \"a\" and s_j = \"a\": |i - j| > 2", |r| {
        r[1].windows(3.min(r[1].len())).all(|near| near.iter().filter(|&&own| own == A).count() < 2)
    }),
    form(TWO_WORDS, "s[i] != t[i]", |r| r[0].iter().zip(&r[1]).all(|(one, other)| one != other)),
    form(TESTS, "s_i <= s_{i+1}, count(s[i], \"a\") >= 1", |r| {
        r[1..].chunks(3).all(|test| test[2].is_sorted() && test[2][0] == A)
    }),
    form(MAZE, "s[1][1] = s[h][w] = \".\"", |r| cells(r)[0] == OPEN && cells(r).last() == Some(&OPEN)),
    form(MAZE, "s[x][y] = \".\"", |r| r[r[r.len() - 1][0] as usize][r[r.len() - 1][1] as usize - 1] == OPEN),
    form(MAZE, "s[i][j] = \".\" or s[i + 1][j] = \".\"", |r| {
        beside(r, |i, j| (i + 1, j), |one, other| one == OPEN || other == OPEN)
    }),
    form(MAZE, "count(s_{i,j}, \".\") = 2", |r| cells(r).iter().filter(|&&own| own == OPEN).count() == 2),
    form(VISITS, "s_{x_i,y_i} = \".\" (1 ≤ i ≤ 2)", |r| {
        r[3..].iter().all(|at| r[at[0] as usize][at[1] as usize - 1] == OPEN)
    }),
    form(GRID, "g_{i,j} + g_{j,i} = 4", |r| beside(r, |i, j| (j, i), |one, other| one + other == 4)),
    form(GRID, "g_{i,j} < g_{i,j+1}", |r| beside(r, |i, j| (i, j + 1), |one, other| one < other)),
    form(GRID, "g_{i,i} = 1 / g_{i,j} > 1 (i ≠ j)", |r| {
        r[1..].iter().enumerate().all(|(i, row)| row.iter().enumerate().all(|(j, &own)| (own == 1) == (i == j)))
    }),
    form(GRID, "g_{i,j} > i + j (0 ≤ i < h, 0 ≤ j < w)", |r| {
        r[1..].iter().enumerate().all(|(i, row)| row.iter().enumerate().all(|(j, &own)| own > (i + j) as i128))
    }),
    form(GRID, r"\sum g_{i,j} \le 6", |r| cells(r).iter().sum::<i128>() <= 6),
    form(GRID, "count(g_{i,j}, 1) = 1", |r| cells(r).iter().filter(|&&own| own == 1).count() == 1),
    form(GRID, "distinct(g_{i,j})", |r| all_differ(cells(r))),
    form(GRID, "permutation(g_{i,j})", |r| {
        all_differ(cells(r)) && cells(r).iter().all(|&own| own <= r[0][0] * r[0][1])
    }),
    form(LIST, r"a_i \in \{-2, 1, 4\}", |r| r[1].iter().all(|own| [-2, 1, 4].contains(own))),
    form(LIST, r"a_i \notin \{0, n\}", |r| r[1].iter().all(|own| ![0, r[0][0]].contains(own))),
    form(LIST, "a_i is odd", |r| r[1].iter().all(|own| own % 2 != 0)),
    form(LIST, r"0 \le a_1 < a_2 < \dots < a_n \le 3", |r| {
        r[1].is_sorted_by(|a, b| a < b) && r[1].iter().all(|own| (0..=3).contains(own))
    }),
    form(LIST, r"3 = a_1 \ge \dots \ge a_n", |r| r[1].is_sorted_by(|a, b| a >= b) && r[1][0] == 3),
    form(LIST, r"1 \le a_1, \ldots, a_n \le 2", |r| r[1].iter().all(|own| (1..=2).contains(own))),
    form(LIST, r"\sum_{i=1}^n a_i = n", |r| r[1].iter().sum::<i128>() == r[0][0]),
    form(LIST, r"\sum_{i=2}^n a_i = 1", |r| r[1][1..].iter().sum::<i128>() == 1),
    form(LIST, "a_i ≥ i (0 ≤ i ≤ n - 1) / a_{n-1} = 3", |r| {
        r[1].iter().zip(0..).all(|(&own, i)| own >= i) && r[1].last() == Some(&3)
    }),
    form(LIST, r"\lceil a_i/3 \rceil = \lfloor \frac{n}{2} + \frac{1}{3} \rfloor", |r| {
        r[1].iter().all(|own| (own + 2).div_euclid(3) == r[0][0] / 2)
    }),
    form(PARENTS, "p < i / p[n] != 2", |r| r[1].iter().zip(2..).all(|(&own, i)| own < i) && r[1].last() != Some(&2)),
    form(PARENTS, "1 ≤ p_u < u (2 ≤ u ≤ n)", |r| r[1].iter().zip(2..).all(|(&own, i)| own < i)),
    form(POINTS, r"(x, y) \neq (0, 0)", |r| r[1..].iter().all(|point| *point != [0, 0])),
    form(POINTS, r"(x_i, y_i) \neq (x_j, y_j) (i \neq j)", |r| all_differ(&r[1..])),
    form(POINTS, r"i \ne j \implies \{x_i, y_i\} \ne \{x_j, y_j\}", |r| {
        all_differ(r[1..].iter().map(|point| point[0] + point[1]))
    }),
    form(POINTS, "(x_i, y_i) < (x_{i+1}, y_{i+1})", |r| r[1..].is_sorted_by(|one, other| one < other)),
    form(QUERIES, "b_1 < ... < b_k, sum(k) <= 3", |r| {
        let lists = || r[1..].iter().filter(|query| query[0] == 1);
        lists().all(|query| query[2..].is_sorted_by(|a, b| a < b)) && lists().map(|query| query[1]).sum::<i128>() <= 3
    }),
    form(QUERIES, "distinct(b), sum(sum(b)) <= 4", |r| {
        let lists = || r[1..].iter().filter(|query| query[0] == 1).map(|query| &query[2..]);
        lists().all(all_differ) && lists().flatten().sum::<i128>() <= 4
    }),
];

fn shrunk(spec: &Spec, mut input: Vec<u8>) -> Vec<u8> {
    while let Some(simpler) = spec.shrinks(&input).iter().find_map(|make| make()) {
        assert_eq!(violation(spec, &simpler), None, "{spec}");
        input = simpler;
    }
    input
}

#[test]
fn every_role_agrees_with_a_plain_program() {
    let mut trials = Vec::new();
    for Form { base, added, is_legal } in FORMS {
        let all = Vec::from_iter(spec(base).enumerate(None).unwrap().inputs);
        let legal = BTreeSet::from_iter(all.iter().filter(|input| is_legal(&rows(input))).cloned());
        let narrowed = spec(&format!("{base} / {added}"));
        assert!(!legal.is_empty() && legal.len() < all.len(), "{added}");
        for input in &all {
            assert_eq!(
                violation(&narrowed, input).is_none(),
                legal.contains(input),
                "{narrowed}{}",
                input.escape_ascii()
            );
        }
        assert_eq!(BTreeSet::from_iter(narrowed.enumerate(None).unwrap().inputs), legal, "{added}");
        assert!((0..10).all(|seed| legal.contains(&narrowed.draw(seed, None).unwrap())), "{added}");
        let lengths = || legal.iter().map(Vec::len);
        let longest = legal.iter().max_by_key(|input| input.len()).unwrap();
        assert_eq!(Some(shrunk(&narrowed, longest.clone()).len()), lengths().min(), "{added}");
        let some = all.iter().step_by(all.len() / 150 + 1).chain(legal.iter().take(20));
        trials.push((narrowed, some.cloned().collect()));
    }
    let (legal, illegal) = agreed(&trials);
    assert!(legal > 1000 && illegal > 1000, "{legal} and {illegal}");
}

#[test]
fn each_form_is_drawn_by_construction_at_full_size() {
    let word = |rule: &str| format!("n / s / n = 200000 / s ~ [ab]{{n}} / {rule}");
    let list = |rule: &str| format!("n / a[n] / n = 200000 / {rule}");
    let grid = |rule: &str| format!("h w / repeat h: / >g[w] / h = 450, w = 450 / {rule}");
    for tight in [
        word("s[i] != s[i + 1]"),
        word("s[i] = s[n + 1 - i], s[1] = \"b\""),
        word("2 * so_far(s[i] = \"a\") >= i, 2 * count(s[i], \"a\") = n"),
        "h w / repeat h: / >s / h = 450, w = 450 / s ~ [.#]{w} / s[h][w] = \".\" / s[i][j] != s[i + 1][j]".into(),
        list("a in {-7, 1000, 10^9}"),
        list("a in {-1, 1} / a_1 + ... + a_n = 0"),
        list("1 <= a_1 < a_2 < ... < a_n <= 400000 / a is odd"),
        "n / p[2..n] / n = 200000 / 1 <= p < i".into(),
        "repeat 200000: / >x y / 1 <= x, y <= 450 / (x_i, y_i) != (x_j, y_j) / (x, y) != (1, 1)".into(),
        grid("permutation(g[i][j])"),
        grid("0 <= g <= 10^9 / g[i][j] = g[j][i], g[i][i] = 0"),
        grid("0 <= g <= 10^9 / sum(g[i][j]) = 1000 / count(g[i][j] > 0) >= 1"),
        "repeat 2: / >one of: / >>\"1\" k b[k] / >>\"2\" k c[k] / k = 100000 / permutation(b) / 1 <= c <= 9, sorted(c)"
            .into(),
    ] {
        let spec = spec(&tight);
        let input = spec.draw(1, None).unwrap_or_else(|mistake| panic!("{spec}{mistake}"));
        assert!(input.len() > 200_000 && violation(&spec, &input).is_none(), "{spec}");
    }
}

#[test]
fn every_member_of_a_set_is_drawn_and_enumerated_however_far_apart() {
    let set = spec("a[2] / a in {3, 1000, 10^18}");
    let drawn = BTreeSet::from_iter((0..30).flat_map(|seed| integers(&set.draw(seed, None).unwrap())));
    assert_eq!(drawn, [3, 1000, 10i128.pow(18)].into());
    assert_eq!([None, Some(2)].map(|size| set.enumerate(size).unwrap().count), [9, 4]);
    let named = spec("s / s ~ [a-z]{2} / s[1] = \"z\"").enumerate(Some(2)).unwrap();
    assert_eq!(Vec::from_iter(named.inputs), [b"za\n", b"zb\n", b"zz\n"]);
}

#[test]
fn a_violation_names_the_letter_or_the_cell_as_the_spec_numbers_it() {
    let said = |short: &str, input: &str| violation(&spec(short), input).unwrap();
    assert_eq!(
        said("s / s ~ [ab]+ / s[i] != s[i + 1] / s is numbered from 0", "abb\n"),
        "line 1, column 1: s[2] is \"b\" and s[1] is \"b\", which breaks `s[i] != s[i + 1]`"
    );
    assert_eq!(
        said("repeat 2: / >g[2] / g[i][j] = g[j][i]", "0 1\n2 0\n"),
        "line 2, column 1: g is 2 and g[1][2] is 1, which breaks `g[i][j] = g[j][i]`"
    );
}
