//! What holds of every guess.

use proptest::prelude::*;

use super::{accepts, layout, short, slices, spec};
use crate::Spec;

/// Each with the last of its constraints written as a guess from many inputs should have it.
const TYPICAL: [&str; 14] = [
    "n k / a[n] / 1 <= a <= 10^9 / 1 <= k <= n <= 100",
    "t / repeat t: / >n / >a[n] / 1 <= t, n <= 100 / -50 <= a <= 50",
    "n / repeat n - 1: / >u v / 2 <= n <= 100 / tree(n, u, v)",
    "n m / repeat m: / >u v w / 2 <= n, m <= 100, 1 <= w <= 1000, simple(u, v) / connected(n, u, v)",
    "n m / repeat m: / >u v / 2 <= n, m <= 100, 1 <= u, v <= n / acyclic(u, v)",
    "h w / repeat h: / >row / 1 <= h, w <= 50 / row ~ [#.]{w}",
    "n q / a[n] / repeat q: / >l r / 1 <= n, q, a <= 100 / 1 <= l <= r <= n",
    "n / p[n] / 1 <= n <= 100 / permutation(p)",
    "n m / repeat n: / >a[m] / 1 <= n, m <= 30 / 0 <= a <= 99",
    "s / t / 1 <= |s| <= 50, 1 <= |t| <= 50 / s ~ [a-z]+ / t ~ [abc]+",
    "repeat until \"0 0\": / >n k / >a[n] / 1 <= n, k <= 20, 1 <= count(n) <= 9 / 1 <= a <= 99",
    "n / repeat n: / >k a[k] / 1 <= n <= 20, 0 <= k <= 9 / 1 <= a <= 99",
    "n / repeat n: / >x y / 1 <= n <= 20, -5.0 <= x, y <= 5.0, decimals(x) = 2 / decimals(y) = 2",
    "q / repeat q: / >one of: / >>\"1\" x y / >>\"2\" z / 1 <= q <= 50, 1 <= x, y <= 1000 / 0 <= z <= 1",
];

fn drawn(spec: &Spec, first_seed: u64, count: u64) -> Vec<Vec<u8>> {
    (first_seed..first_seed + count).map(|seed| spec.draw(seed, Some(9)).unwrap()).collect()
}

#[test]
fn many_draws_of_a_typical_spec_give_back_its_layout_and_its_point() {
    for text in TYPICAL {
        let truth = spec(text);
        let guess = super::guess(&slices(&drawn(&truth, 0, 80))).unwrap();
        assert_eq!(layout(&guess), layout(&truth));
        let point = text.rsplit(" / ").next().unwrap().trim_end_matches(" <= 100");
        assert!(short(&guess).contains(point), "{point} is not in\n{guess}");
    }
}

/// What is promised of any guess.
fn check(guess: &Spec, examples: &[Vec<u8>]) {
    let printed = guess.to_string();
    assert_eq!(Spec::parse(&printed).unwrap().to_string(), printed);
    assert!(printed.lines().skip_while(|line| !line.is_empty()).skip(1).all(|line| line.ends_with("# guessed")));
    let tidied: Vec<Vec<u8>> = examples.iter().map(|example| guess.tidied(example).unwrap()).collect();
    for candidate in guess.shrinks(&tidied[0]).iter().take(20).filter_map(|make| make()) {
        assert!(accepts(guess, &candidate));
    }
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(3))]

    #[test]
    fn a_guess_from_some_draws_reads_the_layout_of_others(seed: u32) {
        for truth in TYPICAL.map(spec) {
            let examples = drawn(&truth, seed.into(), 20);
            let guess = super::guess(&slices(&examples)).unwrap();
            check(&guess, &examples);
            let bare = guess.layout_only();
            for fresh in drawn(&truth, u64::from(seed) + 20, 10) {
                prop_assert!(accepts(&bare, &fresh), "{guess}\n{}", String::from_utf8_lossy(&fresh));
            }
            prop_assert!(drawn(&guess, 0, 5).iter().all(|input| accepts(&guess, input)));
        }
    }
}

/// Lines of tokens that are small enough to be taken for counts, with some that are at the edges of their kinds.
const TOKENS: &str =
    "(([0-3]|[0-3]|[0-3]|-1|ab|é|0\\.5|-0\\.0|007|[\"#\\\\]|-?922337203685477580[78])( [0-3]){0,3} ?\n{1,2}){0,4}";

proptest! {
    #![proptest_config(judge_primitives::seeded!(30))]

    #[test]
    fn any_text_may_be_given(texts in prop::collection::vec(prop_oneof![4 => TOKENS, 1 => "[ -~\t\r\n]{0,30}"], 1..4)) {
        let examples: Vec<Vec<u8>> = texts.into_iter().map(Into::into).collect();
        for infer in [super::guess, Spec::infer_for_shrinking] {
            let guess = infer(&slices(&examples));
            prop_assert_eq!(guess.as_ref().map(short), infer(&slices(&examples)).as_ref().map(short));
            guess.iter().for_each(|guess| check(guess, &examples));
        }
    }
}
