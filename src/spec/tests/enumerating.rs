//! Which inputs an enumeration has, in what order, and what it says of them.

use std::collections::BTreeSet;

use super::{Spec, spec};

fn listed(spec: &Spec, size: Option<u64>) -> Vec<String> {
    spec.enumerate(size).unwrap().inputs.map(|input| String::from_utf8(input).unwrap().replace('\n', "/")).collect()
}

#[test]
fn three_lines_give_every_board_of_the_flip_game() {
    let spec = Spec::parse(include_str!("../../../cases/poj1753/input.spec")).unwrap();
    let boards = spec.enumerate(None).unwrap();
    assert_eq!(
        (spec.to_string().lines().filter(|line| !line.is_empty()).count(), boards.count, boards.complete),
        (3, 65_536, true)
    );
    let board = |bits: u32| {
        (0..20)
            .map(|place| if place % 5 == 4 { b'\n' } else { b"bw"[bits as usize >> (place - place / 5) & 1] })
            .collect()
    };
    assert!(boards.inputs.collect::<BTreeSet<_>>() == (0..1 << 16).map(board).collect());
}

#[test]
fn a_size_keeps_the_values_nearest_zero_and_says_so() {
    let list = spec("n / a[n] / 1 <= n <= 100 / -9 <= a <= 9");
    assert_eq!(listed(&list, Some(2)), ["1/0/", "1/1/", "2/0 0/", "2/0 1/", "2/1 0/", "2/1 1/"]);
    let covered = |spec: &Spec, size| spec.enumerate(Some(size)).map(|found| (found.count, found.covered)).unwrap();
    assert_eq!(covered(&list, 3), (3 + 9 + 27, "n ≤ 3 and -1 ≤ a ≤ 1".into()));
    assert_eq!(covered(&spec("s / s ~ [a-z]{1,9}"), 2), (6, "|s| ≤ 2 and s made of [ab]".into()));
    assert_eq!(covered(&spec("n / p[n] / 1 <= n <= 9 / permutation(p)"), 4), (1 + 2 + 6 + 24, "n ≤ 4".into()));
    assert_eq!(listed(&spec("x / x <= -5, x % 10 = 0"), Some(2)), ["-10/", "-20/"]);
}

#[test]
fn a_size_with_no_input_gives_way_to_the_least_that_has_one() {
    assert_eq!(listed(&spec("a b / 1 <= a, b <= 100 / a + b = 20"), Some(2)), ["10 10/"]);
}

#[test]
fn labelled_trees_are_as_many_as_cayley_says() {
    let trees = spec("repeat 4: / >u v / tree(5, u, v), u < v / sorted(u * 5 + v)").enumerate(None).unwrap();
    assert_eq!((trees.count, trees.complete), (125, true));
}

#[test]
fn with_no_size_it_is_the_largest_that_fits() {
    let found = spec("a[12] / 1 <= a <= 10^9").enumerate(None).unwrap();
    assert_eq!((found.count, found.complete, found.covered.as_str()), (4096, false, "a ≤ 2"));
}

#[test]
fn far_too_many_inputs_are_refused() {
    let refusal = |short: &str, size| spec(short).enumerate(size).err().unwrap().problem;
    assert!(refusal("n / a[n] / 1 <= n, a <= 1000", Some(30)).contains("size 30 leaves too many"));
    assert!(refusal("p[40] / permutation(p)", None).contains("even the smallest size"));
}
