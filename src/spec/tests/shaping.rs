//! That a shape is legal, is what its words say, and stays the same as the size changes.

use proptest::prelude::*;

use super::{Spec, integers, spec, violation};
use crate::{Buckets, Effect, Facts, Shape, Shaper};

const SPECS: [&str; 14] = [
    "n k / a[n] / 1 <= k <= n <= 60 / -10^18 <= a <= 10^18",
    "t / repeat t: / >n / >p[n] / 1 <= t <= 20, 1 <= n <= 30 / sum(n) <= 60 / permutation(p)",
    "t / repeat t: / >n m / >repeat n: / >>row / 1 <= t <= 9, 1 <= n, m / sum(n * m) <= 80 / row ~ [.#]{m}",
    "n / repeat n - 1: / >u v w / 1 <= n <= 50, -5 <= w <= 5 / tree(n, u, v)",
    "n / u[n - 1] / v[n - 1] / 2 <= n <= 50 / tree(n, u, v)",
    "n m / repeat m: / >u v w / 1 <= n <= 30, m <= 70 / 0 <= u, v < n, 0 <= w <= 10^9 / connected(n, u, v), simple(u, v)",
    "n m / repeat m: / >u v / 1 <= n <= 12, 0 <= m <= 90 / 1 <= u, v <= n / acyclic(u, v)",
    "n m / repeat m: / >u v / 2 <= n <= 9, 1 <= m <= 72 / 1 <= u, v <= n, u != v / distinct(u, v)",
    "n q / repeat q: / >one of: / >>\"1\" p x / >>\"2\" l r / 1 <= n, q <= 50, 0 <= x <= 10^30 / 1 <= p <= n, 1 <= l <= r <= n",
    "q / repeat q: / >one of: / >>\"push\" x / >>\"pop\" / 1 <= q <= 50, 1 <= x <= 10^9 / so_far(\"pop\") <= so_far(\"push\")",
    "s / t / s, t ~ [a-z]+ / |t| <= |s| <= 60",
    "n / repeat n: / >x y / 3 <= n <= 40 / -9.0 <= x, y <= 9.0 / decimals(x) <= 2, decimals(y) <= 2 / distinct(x, y)",
    "repeat until \"0\": / >a / 1 <= a <= 10^6 / count(a) <= 40, sorted(a), sum(a) <= 10^7",
    "a b / 1 <= a < b <= 2^64",
];

fn shaper(spec: &Spec) -> Shaper {
    Shaper::new(spec, None, Buckets { reserved: vec![13, 101, 1009], ..Buckets::default() }).unwrap()
}

/// An input with each dial of these words set to them, and what is known of it.
#[track_caller]
fn drawn(short: &str, wanted: &[&str], size: u64) -> (Vec<u8>, Facts) {
    let shaper = shaper(&spec(short));
    let dials = shaper.dials();
    assert!(
        wanted.iter().all(|words| dials.iter().any(|dial| dial.settings.iter().any(|own| own == words))),
        "{dials:?}"
    );
    let setting = |settings: &[String]| settings.iter().position(|words| wanted.contains(&words.as_str())).unwrap_or(0);
    shaper
        .draw(&Shape { settings: dials.iter().map(|dial| setting(&dial.settings)).collect(), seed: 1 }, size)
        .unwrap()
        .unwrap()
}

fn numbers(short: &str, wanted: &[&str], size: u64) -> Vec<i128> {
    integers(&drawn(short, wanted, size).0)
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(700))]

    #[test]
    fn any_shape_at_any_size_is_legal(short in prop::sample::select(&SPECS[..]), picks: [usize; 16], seed: u64, size in 1u64..80) {
        let spec = spec(short);
        let shaper = shaper(&spec);
        let settings = shaper.dials().iter().zip(picks).map(|(dial, pick)| pick % dial.settings.len()).collect();
        let drawn = shaper.draw(&Shape { settings, seed }, size.min(shaper.full_size())).unwrap();
        // A size may be too small for any input.
        prop_assume!(drawn.is_some());
        let (input, facts) = drawn.unwrap();
        prop_assert_eq!((violation(&spec, &input), facts.effects.len()), (None, shaper.dials().len()));
    }
}

#[test]
fn every_graph_of_the_classics_has_its_form_with_no_edge_refused() {
    for short in [SPECS[3], SPECS[4], SPECS[5]] {
        let shaper = shaper(&spec(short));
        let form = shaper.dials().iter().position(|dial| dial.subject == "u–v").unwrap();
        for shape in shaper.classics(1).iter().filter(|shape| shape.settings[form] > 0) {
            let (_, facts) = shaper.draw(shape, shaper.full_size()).unwrap().unwrap();
            assert_eq!(facts.effects[form], Effect::Followed, "{short}: {shape:?}");
        }
    }
    assert_eq!(
        numbers("n / repeat n - 1: / >u v / n <= 99 / tree(n, u, v)", &["a path", "pointing back"], 4),
        [4, 2, 1, 3, 2, 4, 3]
    );
}

#[test]
fn a_list_keeps_its_order_at_every_size_whether_or_not_it_is_a_permutation() {
    for size in [7, 60] {
        assert!(numbers(SPECS[0], &["decreasing"], size)[2..].is_sorted_by(|a, b| a > b));
    }
    assert_eq!(numbers("n / p[n] / 1 <= n <= 99 / permutation(p)", &["rising, then falling"], 5), [5, 1, 3, 5, 4, 2]);
}

#[test]
fn a_sum_is_split_both_ways_and_is_used_up() {
    let tests = "t / repeat t: / >n / >a[n] / 1 <= t <= 100, 1 <= n <= 250, a = 1 / sum(n) <= 1000";
    assert_eq!(drawn(tests, &[], 250).1.numbers, ["t = 4", "n = 250"]);
    assert_eq!(drawn(tests, &["counting many small tests"], 250).1.numbers, ["t = 100", "n = 10"]);
    assert_eq!(drawn(tests, &["counting many small tests"], 25).1.numbers, ["t = 10", "n = 10"]);
}

#[test]
fn edges_in_one_alternative_skip_the_rounds_of_the_others() {
    let queries = "n q / repeat q: / >one of: / >>\"0\" / >>\"1\" u v / 1 <= n, q <= 99, 1 <= u, v <= n";
    assert_eq!(numbers(queries, &["of each kind in turn", "a path"], 4)[2..], [0, 1, 1, 2, 0, 1, 2, 3]);
}

#[test]
fn a_setting_that_the_constraints_overrule_is_marked() {
    let effects =
        |rule: &str| drawn(&format!("a[50] / 1 <= a <= 10^6 / {rule}"), &["as large as allowed"], 1).1.effects;
    assert_eq!((effects("a >= 1"), effects("a != a[i - 1]")), (vec![Effect::Followed], vec![Effect::Bent]));
}

#[test]
fn thue_morse_words_differ_and_hash_alike() {
    let (input, _) = drawn("s / t / s, t ~ [a-z]{2500}", &["a Thue–Morse word"], 1);
    let hash = |word: &[u8]| word.iter().fold(0u64, |sum, &letter| sum.wrapping_mul(131).wrapping_add(letter.into()));
    let (one, other) = input.split_at(2501);
    assert!(one != other && hash(one) == hash(other));
}

#[test]
fn ordinary_draws_of_a_large_size_have_the_classics_too() {
    let list = spec("a[300] / 1 <= a <= 10^9");
    let collides =
        |seed| integers(&list.draw(seed, Some(1)).unwrap()).iter().all(|key| key % 257 == 1 && *key < 257 * 300);
    assert!((0..400).any(|seed| collides(seed) && list.draw(seed, Some(1)).unwrap().starts_with(b"1 258 ")));
}
