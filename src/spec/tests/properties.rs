//! What must be true of every spec, tried on random ones.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Spec, text, violation};
use judge_primitives::random::Random;

/// A layout with narrow bounds, and what random constraints on it are made of.
struct Family {
    base: &'static str,
    /// Every input that keeps to the base, listed with no help from the module.
    inputs: fn() -> Vec<String>,
    values: &'static [&'static str],
    properties: &'static [&'static str],
}

fn numbers(range: std::ops::RangeInclusive<i32>) -> Vec<String> {
    range.map(|number| number.to_string()).collect()
}

fn followed(starts: &[String], between: &str, ends: &[String]) -> Vec<String> {
    starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{between}{end}"))).collect()
}

fn several(items: &[String], count: usize, between: &str) -> Vec<String> {
    match count {
        0 => vec![String::new()],
        _ => (1..count).fold(items.to_vec(), |lists, _| followed(&lists, between, items)),
    }
}

fn lines(items: &[String]) -> Vec<String> {
    items.iter().map(|item| format!("{item}\n")).collect()
}

/// A count from `least` to `most`, then `between`, then whatever goes with that count.
fn counted(least: usize, most: usize, between: &str, rest: impl Fn(usize) -> Vec<String>) -> Vec<String> {
    (least..=most).flat_map(|count| followed(&[count.to_string()], between, &rest(count))).collect()
}

const FAMILIES: [Family; 12] = [
    Family {
        base: "a b c / -3 <= a, b, c <= 3",
        inputs: || lines(&several(&numbers(-3..=3), 3, " ")),
        values: &["a", "b", "c"],
        properties: &["prime(c)", "gcd(a, b) = 1", "(c - a) % b = 0"],
    },
    Family {
        base: "n / a[n] / k / 0 <= n <= 3 / -1 <= a, k <= 2",
        inputs: || {
            counted(0, 3, "\n", |n| followed(&several(&numbers(-1..=2), n, " "), "\n", &lines(&numbers(-1..=2))))
        },
        values: &[
            "n",
            "a",
            "a",
            "k",
            "a[i - 1]",
            "a[i + 1]",
            "a[1]",
            "a[n]",
            "(a + i)",
            "sum(a)",
            "min(a)",
            "max(a)",
            "so_far(a)",
            "count(a, 0)",
        ],
        properties: &[
            "distinct(a)",
            "sorted(a)",
            "permutation(a)",
            "a_i + a_j != 1",
            "a[i] - a[i - 1] <= a[i - 1] - a[i - 2]",
        ],
    },
    Family {
        base: "n m / repeat m: / >u v / 1 <= n <= 2, 0 <= m <= 2 / 1 <= u, v <= 3",
        inputs: || {
            counted(1, 2, " ", |_| counted(0, 2, "\n", |m| several(&lines(&several(&numbers(1..=3), 2, " ")), m, "")))
        },
        values: &["n", "m", "u", "v", "v[i - 1]", "(u - i)", "sum(u * v)", "max(v)", "sum(u)"],
        properties: &[
            "tree(n + 1, u, v)",
            "connected(n, u, v)",
            "simple(u, v)",
            "acyclic(u, v)",
            "distinct(u, v)",
            "u < v",
            "u != v",
            "sorted(u)",
        ],
    },
    Family {
        base: "t / repeat t: / >n / >a[n] / 1 <= t <= 2, 0 <= n <= 2, 0 <= a <= 2",
        inputs: || {
            counted(1, 2, "\n", |t| several(&counted(0, 2, "\n", |n| lines(&several(&numbers(0..=2), n, " "))), t, ""))
        },
        values: &["t", "n", "a", "sum(n)", "sum(a)", "sum(sum(a))", "max(a)", "sum(min(a))", "n[i - 1]"],
        properties: &["distinct(a)", "distinct(n)", "sorted(a)", "permutation(a)"],
    },
    Family {
        base: "q / repeat q: / >one of: / >>\"+\" x / >>\"?\" y x / >>\"-\" / 1 <= q <= 3, 0 <= x, y <= 1",
        inputs: || {
            let queries = lines(&["+ 0", "+ 1", "? 0 0", "? 0 1", "? 1 0", "? 1 1", "-"].map(String::from));
            counted(1, 3, "\n", |q| several(&queries, q, ""))
        },
        values: &["q", "x", "y", "sum(x)", "max(y)", "so_far(\"+\")", "so_far(\"-\")", "count(\"?\")", "so_far(x)"],
        properties: &["distinct(x)", "sorted(x)", "permutation(x)"],
    },
    Family {
        base: "n / repeat 2: / >s / 1 <= n <= 3 / s ~ [ab]{1,n}",
        inputs: || {
            let words =
                |n: usize| Vec::from_iter((1..=n).flat_map(|length| several(&["a".into(), "b".into()], length, "")));
            counted(1, 3, "\n", |n| several(&lines(&words(n)), 2, ""))
        },
        values: &["n", "|s|", "sum(|s|)", "count(s, \"a\")", "count(s, \"ab\")", "|s[i - 1]|"],
        properties: &["distinct(s)", "sorted(s)", "s != \"ab\"", "s ~ a*b*"],
    },
    Family {
        base: "n / a[n] / b[n] / 1 <= n <= 2, 1 <= a, b <= 3",
        inputs: || counted(1, 2, "\n", |n| several(&lines(&several(&numbers(1..=3), n, " ")), 2, "")),
        values: &["n", "a", "b", "a[i + 1]", "b[i - 1]", "sum(a)", "sum(b)", "sum(a * b)", "min(b)"],
        properties: &["distinct(a, b)", "tree(n + 1, a, b)", "simple(a, b)", "sorted(b)"],
    },
    Family {
        base: "repeat until \"0\": / >x / 0 <= x <= 3, count(x) <= 3",
        inputs: || {
            (0..=3)
                .flat_map(|rounds| followed(&several(&lines(&numbers(1..=3)), rounds, ""), "", &["0\n".into()]))
                .collect()
        },
        values: &["x", "sum(x)", "count(x)", "x[i - 1]", "(x * i)"],
        properties: &["distinct(x)", "permutation(x)"],
    },
    Family {
        base: "k x / 0 <= k <= 3 / -1.0 <= x <= 1.0, decimals(x) = 1",
        inputs: || {
            let tenths =
                (-10..=10i32).map(|x| format!("{}{}.{}\n", if x < 0 { "-" } else { "" }, x.abs() / 10, x.abs() % 10));
            followed(&numbers(0..=3), " ", &Vec::from_iter(tenths))
        },
        values: &["k", "x", "x", "(x + 0.25)"],
        properties: &["0 < x"],
    },
    Family {
        base: "n / s / k / 1 <= n, k <= 3 / s ~ [abc]{n}",
        inputs: || {
            let words = |n| lines(&several(&["a", "b", "c"].map(String::from), n, ""));
            counted(1, 3, "\n", |n| followed(&words(n), "", &lines(&numbers(1..=3))))
        },
        values: &["n", "k", "count(s[i], \"a\")", "so_far(s[i] = \"b\")", "count(s[i] < s[i + 1])"],
        properties: &[
            "s[i] != s[i + 1]",
            "s[1] = s[n]",
            "s[k] = \"c\"",
            "s[i] = s[n + 1 - i]",
            "distinct(s[i])",
            "s_i <= s_j (i < j)",
        ],
    },
    Family {
        base: "h w / repeat h: / >a[w] / 1 <= h, w <= 2 / 0 <= a <= 3",
        inputs: || {
            counted(1, 2, " ", |h| counted(1, 2, "\n", |w| several(&lines(&several(&numbers(0..=3), w, " ")), h, "")))
        },
        values: &[
            "h",
            "a[i][j]",
            "a[j][i]",
            "a[i + 1][j]",
            "a[i][j - 1]",
            "a[h][w]",
            "a[1][1]",
            "sum(a[i][j])",
            "max(a[i][j])",
        ],
        properties: &["distinct(a[i][j])", "permutation(a[i][j])", "a[i][i] = 0", "a[i][j] = a[h + 1 - i][j]"],
    },
    Family {
        base: "n / a[0..n - 1] / 1 <= n <= 3 / a in {-2, 0, 1, 5}",
        inputs: || counted(1, 3, "\n", |n| lines(&several(&["-2", "0", "1", "5"].map(String::from), n, " "))),
        values: &["n", "a", "a[0]", "a[n - 1]", "(a + i)", "a[i - 1]", "sum(a)"],
        properties: &["distinct(a)", "sorted(a)", "a is odd", "if i = 0: a in {1, n}", "a not in {0, 5}"],
    },
];

fn pick<'a>(items: &[&'a str], random: &mut Random) -> &'a str {
    items[random.below(items.len())]
}

impl Family {
    fn expression(&self, depth: usize, random: &mut Random) -> String {
        let (first, second) = match random.below(if depth == 0 { 4 } else { 7 }) {
            0 => return random.below(4).to_string(),
            1..4 => return pick(self.values, random).into(),
            _ => (self.expression(depth - 1, random), self.expression(depth - 1, random)),
        };
        match pick(&["+", "+", "-", "-", "*", "*", "/", "%", "^", "min", "max", "abs"], random) {
            "abs" => format!("abs({first} - {second})"),
            function @ ("min" | "max") => format!("{function}({first}, {second})"),
            sign => format!("({first}{sign}{second})"),
        }
    }

    fn comparison(&self, random: &mut Random) -> String {
        let relation = pick(&["<=", "<=", ">=", ">=", "<", ">", "=", "!="], random);
        format!("{} {relation} {}", self.expression(1, random), self.expression(2, random))
    }

    fn constraint(&self, random: &mut Random) -> String {
        match random.below(12) {
            0..4 => pick(self.properties, random).into(),
            4 => format!("if {}: {}", self.comparison(random), self.comparison(random)),
            5 => format!("{} or {}", self.comparison(random), self.comparison(random)),
            _ => self.comparison(random),
        }
    }
}

/// A random spec, with its legal inputs as a filter finds them. Constraints that are mistakes are left out.
pub fn random_spec(seed: u64) -> (Spec, BTreeSet<Vec<u8>>) {
    let mut random = Random::new(seed);
    let family = &FAMILIES[random.below(FAMILIES.len())];
    let mut spec = super::spec(family.base);
    for _ in 0..random.below(4) {
        spec = spec.with(&family.constraint(&mut random)).unwrap_or(spec);
    }
    let legal =
        (family.inputs)().into_iter().filter(|input| violation(&spec, input).is_none()).map(Vec::from).collect();
    (spec, legal)
}

/// Text that is near to a spec, so that the parser gets far before it goes wrong.
fn damaged_spec(seed: u64) -> String {
    const PIECES: &str = r#"( ) [ ] { } " | ~ , : # - ^ _ \ $ . <= = ≤ ⁵ é \frac \sum \sum_{i=1}^n ... \in \{ \text{ is ∈ ≡ mod ai 109 ,000 i j 0 9e99 10^9999 0.5 if or sum( tree( repeat until end group * ? +"#;
    let mut random = Random::new(seed);
    let family = &FAMILIES[random.below(FAMILIES.len())];
    let mut text: Vec<char> = (text(family.base) + &family.constraint(&mut random)).chars().collect();
    let pieces: Vec<&str> = PIECES.split(' ').chain([" ", "\n", "\t", "\u{a0}", "\0", "", "", ""]).collect();
    for _ in 0..random.between(1, 3) {
        let start = random.below(text.len());
        let end = text.len().min(start + random.below(3));
        text.splice(start..end, pick(&pieces, &mut random).chars());
    }
    text.into_iter().collect()
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(120))]

    #[test]
    fn an_enumeration_equals_a_brute_force_filter(seed: u64) {
        let (spec, legal) = random_spec(seed);
        match spec.enumerate(None) {
            Ok(all) => {
                prop_assert!(all.complete && all.count == legal.len() as u64, "{spec}{} of {}", all.count, legal.len());
                prop_assert_eq!(all.inputs.collect::<BTreeSet<_>>(), legal.clone(), "{}", spec);
                let some = spec.enumerate(Some(2)).unwrap();
                prop_assert!(!some.complete || some.count == all.count, "{spec}");
                prop_assert!(some.inputs.into_iter().all(|input| legal.contains(&input)), "{spec}");
            }
            Err(mistake) => prop_assert!(legal.is_empty(), "{spec}{mistake}"),
        }
    }

    #[test]
    fn what_is_drawn_is_legal_and_so_is_all_that_it_shrinks_to(seed: u64, size in prop::option::of(0u64..4)) {
        let (spec, legal) = random_spec(seed);
        prop_assume!(!legal.is_empty());
        let mut input = spec.draw(seed, size).map_err(|mistake| TestCaseError::fail(format!("{spec}{mistake}")))?;
        prop_assert!(legal.contains(&input), "{spec}");
        let relaxed = spec.layout_only();
        prop_assert!(relaxed.shrinks(&input).iter().filter_map(|make| make()).all(|text| violation(&relaxed, text).is_none()));
        loop {
            let candidates: Vec<Vec<u8>> = spec.shrinks(&input).iter().filter_map(|make| make()).collect();
            prop_assert!(candidates.iter().all(|text| legal.contains(text) && (text.len(), text) < (input.len(), &input)), "{spec}");
            let Some(last) = candidates.into_iter().next_back() else { break };
            input = last;
        }
    }

    #[test]
    fn a_printed_spec_means_the_same(seed: u64) {
        let (spec, legal) = random_spec(seed);
        // The guards are for what a user writes, and random constraints are often idle.
        let reread = Spec::from_model(spec.model()).unwrap();
        prop_assert_eq!(reread.to_string(), spec.to_string());
        prop_assert!(legal.iter().all(|input| violation(&reread, input).is_none()), "{spec}");
    }
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(600))]

    #[test]
    fn any_text_is_a_spec_that_works_or_a_mistake_that_can_be_shown(seed: u64, noise in "\\PC{0,30}") {
        for text in [damaged_spec(seed), noise] {
            match Spec::parse(&text) {
                Ok(spec) => {
                    prop_assert!(Spec::parse(&spec.to_string()).is_ok(), "{text}");
                    prop_assert!(spec.understood().iter().all(|line| line.is_ascii()));
                    prop_assert!(spec.validate(text.as_bytes()).is_ok());
                    if let Ok(input) = spec.draw(seed, Some(3)) {
                        prop_assert_eq!(violation(&spec, input), None, "{}", text);
                    }
                }
                Err(mistake) => {
                    prop_assert!(mistake.line <= text.lines().count() && !mistake.fix.is_empty());
                    prop_assert!(!mistake.to_string().contains(|shown: char| shown.is_control() && shown != '\n'));
                }
            }
        }
    }
}
