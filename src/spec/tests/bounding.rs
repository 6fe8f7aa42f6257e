//! The ends of a spec: which they are, who reaches them, and inputs at them and past them.

use super::{spec, violation};
use crate::{Bound, Reach};

fn labels(bounds: &[Bound]) -> Vec<String> {
    bounds.iter().map(Bound::label).collect()
}

#[test]
fn bounds_are_the_stated_ends_and_those_of_counts_and_lengths() {
    for (text, expected) in [
        ("n k / a[n] / 1 <= k <= n <= 9 / 0 < a < 100", &["k = 1", "k = n", "n = 9", "a = 1", "a = 99", "n = 1"][..]),
        ("s / s ~ [ab]{2,7}", &["|s| = 2", "|s| = 7"]),
        ("x / 0.0 < x <= 1.5 / decimals(x) <= 3", &["x = 1.5"]),
        ("a b / a = 1, b != 2", &[]),
    ] {
        assert_eq!(labels(&spec(text).bounds()), expected, "{text}");
    }
}

#[test]
fn a_bound_is_missed_until_some_input_reaches_it() {
    let mut reach = Reach::new(&spec("t / repeat t: / >n / >a[n] / 1 <= t <= 3 / 1 <= n / sum(n) <= 4 / 0 <= a <= 50"));
    reach.add(|| &b"1\n2\n7 0\n"[..]).unwrap();
    assert_eq!(labels(reach.missed()), ["t = 3", "n = 1", "sum(n) = 4", "a = 50", "n = 4"]);
    reach.add(|| &b"2\n1\n40\n3\n1 2 3\n"[..]).unwrap();
    assert_eq!(labels(reach.missed()), ["t = 3", "a = 50", "n = 4"]);
    assert_eq!(reach.nearest(&reach.missed()[1]).as_deref(), Some("the largest in a case is 40"));
}

#[test]
fn inputs_are_drawn_at_each_bound_and_one_step_past_it() {
    let list = spec("n / a[n] / 2 <= n <= 300 / 1 <= a <= 1000 / distinct(a)");
    let mut complaints = Vec::new();
    for bound in list.bounds() {
        let (at, mut reach) = (list.draw_at(&bound, 1).unwrap(), Reach::new(&list));
        reach.add(|| &at[..]).unwrap();
        assert_eq!(violation(&list, &at), None);
        assert!(!labels(reach.missed()).contains(&bound.label()));
        complaints.push(violation(&list, list.draw_past(&bound, 1).unwrap()).unwrap());
    }
    for (complaint, value) in complaints.iter().zip(["n is 1,", "n is 301,", "a is 0,", "a is 1001,"]) {
        assert!(complaint.contains(value), "{complaint}");
    }
}

#[test]
fn a_bound_that_another_rule_hides_has_no_input() {
    let narrow = spec("n / 1 <= n <= 100 / n <= 8");
    let hidden = &narrow.bounds()[1];
    assert_eq!(
        (hidden.label().as_str(), narrow.draw_at(hidden, 1), narrow.draw_past(hidden, 1)),
        ("n = 100", None, None)
    );
}
