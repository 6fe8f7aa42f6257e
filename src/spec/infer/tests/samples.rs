//! What is guessed from a statement's few samples.

use super::{accepts, layout, short, slices};
use crate::Spec;

/// In the samples, `/` ends a line.
fn inferred(samples: &[&str]) -> Option<Spec> {
    let examples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.replace('/', "\n").into()).collect();
    super::guess(&slices(&examples))
}

#[track_caller]
fn guess(samples: &[&str]) -> String {
    short(&inferred(samples).unwrap())
}

#[test]
fn a_guess_prints_as_a_statement_would_and_marks_every_constraint() {
    let spec = inferred(&["5 2/3 14 15 92 65/1 3/2 5/", "4 3/1000000000 7 7 20/4 4/1 2/2 4/"]).unwrap();
    let expected = "n q\na[n]\nrepeat q:\n    l r\n\n\
        2 <= n, q <= 10             # guessed\n\
        1 <= a <= 10^9              # guessed\n\
        1 <= l <= r <= n            # guessed\n";
    assert_eq!(spec.to_string(), expected);
}

#[test]
fn the_layout_is_the_likeliest_of_those_that_fit() {
    for (samples, expected) in [
        (&["3 4/", "10 2/"][..], "a b"),
        (&["3/1 2 3/"], "n / a[n]"),
        (&["3 7 8 9/", "1 5/"], "n a[n]"),
        (&["2/1 3 1 2/", "3/9 8 7 6 5 4/"], "n / a[2 * n]"),
        (&["2 3/5 5 6 7 9 8/", "1 4/7 7 7 9/", "5 1/4 4 9 9 6/"], "n m / a[n * m]"),
        (&["2 5/1 2 3 4 5/6 7 8 9 9/"], "n m / repeat n: / >a[m]"),
        (&["3/7/3 8/8 1 9/", "2/5/6 4/"], "n / repeat n: / >a[i]"),
        (&["3 3/1 2 50/2 3 70/3 1 90/"], "n m / repeat m: / >x y z"),
        (&["3/2/50 6/1/7/4/9 9 8 1/"], "t / repeat t: / >n / >a[n]"),
        (&["2/5 6/3/7 8 9/0/"], "repeat until \"0\": / >n / >a[n]"),
        (&["10 20/7 50/", "30 40/90 9/12 12/11 80/"], "repeat until end: / >x y"),
        (&["bwwb/bbwb/bwwb/bwww/"], "repeat 4: / >row"),
        (&["4/add 5/add 70/print/add 6/"], "q / repeat q: / >one of: / >>\"add\" x / >>\"print\""),
        (&["3/2 70 8/0/1 9/"], "n / repeat n: / >k a[k]"),
        (&["to be or not/", "that is it/"], "s"),
    ] {
        assert_eq!(layout(&inferred(samples).unwrap()), expected);
    }
}

#[test]
fn words_get_an_alphabet_and_a_length() {
    assert_eq!(guess(&["serval/", "jackal/", "zzz/"]), "s / 1 <= |s| <= 10 / s ~ [a-z]+");
    assert_eq!(guess(&["4/1101/", "3/100/"]), "n / s / 2 <= n <= 10 / s ~ [01]{n}");
    assert_eq!(guess(&["bwwb/bbwb/bwwb/bwww/"]), "repeat 4: / >row / row ~ [bw]{4}");
    assert_eq!(guess(&["12:30/", "43:59/"]), "s / s ~ [0-9][0-9]:[0-9][0-9]");
    assert_eq!(guess(&["12:30/", "23:59/"]), "s / s ~ ([01][0-9]|2[0-3]):[0-5][0-9]");
    assert_eq!(
        guess(&["2 3/S.#/..G/", "3 2/.G/##/S./"]),
        "h w / repeat h: / >row / 2 <= h, w <= 10 / row ~ [#.GS]{w} / count(row, \"G\") = 1 / count(row, \"S\") = 1"
    );
}

#[test]
fn real_numbers_keep_their_decimals() {
    assert_eq!(guess(&["-2.5/", "7.25/"]), "x / -10.0 <= x <= 10.0 / decimals(x) <= 2");
}

#[test]
fn a_tree_needs_little_evidence_and_a_sorted_list_more() {
    assert!(guess(&["4/1 2/3 2/2 4/", "3/3 1/1 2/"]).ends_with("1 <= u, v <= n / tree(n, u, v)"));
    assert_eq!(guess(&["3/10 25 31/", "2/7 44/"]), "n / a[n] / 2 <= n <= 10 / 1 <= a <= 50");
    assert!(guess(&["6/10 25 25 31 40 77/", "5/7 9 13 44 45/"]).ends_with("sorted(a)"));
}

#[test]
fn loose_white_space_is_ignored() {
    let spec = inferred(&["3 \r/ 5  6 70 //", "0/", "2/8 9"]).unwrap();
    assert_eq!(layout(&spec), "n / a[n]");
    assert_eq!(spec.tidied(b"3 \r\n 5  6 70 \n\n").unwrap(), b"3\n5 6 70\n");
    assert_eq!(spec.tidied(b"0").unwrap(), b"0\n\n");
    assert_eq!(spec.tidied(b"2\n5\n"), None);
}

#[test]
fn nothing_is_guessed_from_what_is_not_text() {
    assert!(super::guess(&[]).is_none() && super::guess(&[b""]).is_none());
    assert!(Spec::infer_for_shrinking(&[b"\xff\x80\n"]).is_none() && super::guess(&[b"1\x002\n"]).is_none());
}

#[test]
fn any_lines_can_be_shrunk_without_a_layout() {
    let spec = Spec::any_lines();
    let mut input = b"3 x\n\n17 250 ?\nend\n".to_vec();
    assert!(accepts(&spec, &input));
    let fails = |input: &Vec<u8>| input.windows(3).any(|run| run == b"250");
    while let Some(simpler) = spec.shrinks(&input).iter().filter_map(|make| make()).find(fails) {
        input = simpler;
    }
    assert_eq!(input, b"250\n");
}
