//! The rings around a guess.

use proptest::prelude::*;

use super::{accepts, spec};
use crate::model::Source;
use crate::{Clues, Read, Rings, Spec, Target, Trips};

const SAMPLES: [[&str; 2]; 5] = [
    ["3\n5 1 7\n", "6\n9 9 2 4 6 1\n"],
    ["3 4 R\nG.B.\n.RR.\nTTT.\n", "2 3 Z\n...\n.H.\n"],
    ["4\n1 2\n2 3\n2 4\n", "3\n3 1\n1 2\n"],
    ["2 -18 0.5\nabca\n", "7 3 1.25\nba\n"],
    ["4\npush 3\npush 9\npop\npop\n", "3\npush 1\npop\npush 2\n"],
];

fn rings(samples: &[&str]) -> Rings {
    let samples = Vec::from_iter(samples.iter().map(|sample| sample.as_bytes()));
    Rings::infer(&samples, &Clues::default(), |_| true).unwrap()
}

fn broken(samples: &[&str], input: &str) -> Vec<String> {
    let rings = rings(samples);
    rings.broken(&rings.ring_of(input.as_bytes(), &rings.widest()))
}

#[test]
fn an_input_breaks_just_the_habits_that_it_needs_dropped() {
    assert!(broken(&SAMPLES[0], "4\n3 8 8 1\n").is_empty());
    assert_eq!(broken(&SAMPLES[0], "3\n3 0 8\n"), ["no sample has a 0 for a"]);
    assert_eq!(broken(&SAMPLES[0], "3\n3 5000000 8\n"), ["no sample has a above 9"]);
    assert_eq!(broken(&SAMPLES[2], "4\n1 2\n2 3\n3 1\n"), ["every sample has tree(n, u, v)"]);
    assert_eq!(broken(&["4\n5 0 5 0\n", "5\n5 5 0 5 5\n"], "4\n5 2 0 5\n"), ["every sample has a % 5 = 0"]);
}

#[test]
fn a_small_floor_is_a_habit_once_many_examples_keep_it() {
    let examples = Vec::from_iter([3, 4, 7, 12, 19, 25, 31, 48, 60, 77].map(|n| format!("{n}\n")));
    let examples = Vec::from_iter(examples.iter().map(String::as_str));
    assert!(broken(&examples[..2], "2\n").is_empty() && broken(&examples, "3\n").is_empty());
    assert_eq!(broken(&examples, "2\n"), ["no sample has n below 3"]);
}

#[test]
fn a_promise_that_statements_often_make_is_a_habit_of_samples_that_keep_it() {
    let habits: [(&[&str], &str, &str, &str); 6] = [
        (&["2\n", "4\n"], "8\n", "3\n", "every sample has n % 2 = 0"),
        (&["3\n", "7\n"], "5\n", "6\n", "every sample has n % 2 = 1"),
        (&["2\n1 5\n", "6\n4 4 1 9 2 7\n"], "4\n2 2 1 3\n", "3\n2 2 1\n", "every sample has n % 2 = 0"),
        (&["4 3 1 6\n", "1 6 5 2\n"], "2 3 2 4\n", "2 3 2 3\n", "every sample has a != c or b != d"),
        (&["//usr/bin\n", "/tmp/\n"], "/b\n", "b/\n", "every sample's s starts with /"),
        (&["5\n5 1 7 7 2\n", "6\n9 9 2 4 6 1\n"], "4\n1 1 3 2\n", "3\n1 3 1\n", "no sample has n below 5"),
    ];
    for (samples, keeping, breaking, habit) in habits {
        assert_eq!(broken(samples, keeping), [""; 0], "{samples:?}");
        assert_eq!(broken(samples, breaking), [habit], "{samples:?}");
    }
}

#[test]
fn a_letter_that_a_few_words_have_once_is_no_habit_but_a_sign_is() {
    assert_eq!(broken(&["pasta\n", "stamp\n"], "mama\n"), [""; 0]);
    assert_eq!(broken(&["to@me\n", "me@tom\n"], "tome\n"), ["every sample has count(s, \"@\") = 1"]);
}

#[test]
fn a_number_that_stands_alone_may_reach_30_whatever_the_samples_show() {
    assert!(broken(&["1\n", "2\n"], "30\n").is_empty());
    assert_eq!(broken(&["1\n", "2\n"], "31\n"), ["no sample has n above 2"]);
}

#[test]
fn a_guess_keeps_to_the_form_of_its_samples() {
    let forms: [(&[&str], &str, &[&str]); 3] = [
        (&["12:21\n", "23:59\n"], "07:45\n", &["24:00\n", "19:60\n"]),
        (&["3\n? 1 2\n", "5\n-10 -9 ? -7 -6\n"], "3\n-4 ? ?\n", &["3\n- 1 2\n", "3\n?1 1 2\n"]),
        (&["7\n", "2147483000\n"], "2147483000\n", &["2147483648\n"]),
    ];
    for (samples, alike, unlike) in forms {
        let guess = rings(samples).guess;
        assert!(accepts(&guess, alike.as_bytes()), "{guess}");
        assert!(!unlike.iter().any(|input| accepts(&guess, input.as_bytes())), "{guess}");
    }
}

#[test]
fn a_stated_bound_replaces_only_the_guessed_end_that_it_gives() {
    let guess = spec("n k / 2 <= k <= n <= 10  # guessed");
    let wider = guess.with("n<=1000").unwrap();
    assert!(accepts(&wider, b"1000 2\n") && !accepts(&wider, b"1000 1\n") && !accepts(&wider, b"5 6\n"));
    assert!(wider.has_guesses() && accepts(&guess.with("n=500").unwrap(), b"500 7\n"));
    let fixed = spec("n / n = 4  # guessed").with("n<=9").unwrap();
    assert!(accepts(&fixed, b"9\n") && !accepts(&fixed, b"3\n"));
    assert!(!accepts(&spec("n / 1 <= n <= 10").with("n<=1000").unwrap(), b"11\n"));
}

#[test]
fn each_rule_knows_its_source_in_a_guess_in_a_ring_and_once_saved() {
    let reads = [None, Some(1005)].map(|room| Read { into: Target::Narrow, room, ..Read::default() });
    let clues = Clues { reads: vec![reads.into()], ..Clues::default() };
    let rings = Rings::infer(&SAMPLES[0].map(str::as_bytes), &clues, |_| true).unwrap().with("a != 3").unwrap();
    let source_of = |spec: &Spec, end: &str| {
        let rule = spec.model().rules.iter().find(|rule| rule.origin.quoted().ends_with(end));
        rule.unwrap_or_else(|| panic!("{end} is not in\n{spec}")).origin.source
    };
    let saved = Spec::parse(&rings.guess.to_string()).unwrap();
    let mut specs = vec![rings.guess.clone(), saved];
    specs.extend(rings.spec(&rings.ring_of(format!("500\n{}1\n", "10 ".repeat(499)).as_bytes(), &rings.widest())));
    assert_eq!(specs.len(), 3);
    for spec in specs {
        let sources = ["n <= 1000", "a <= 10", "a != 3"].map(|end| source_of(&spec, end));
        assert_eq!(sources, [Source::Sources, Source::Samples, Source::Written]);
    }
}

#[test]
fn the_samples_vouch_only_for_an_input_that_stays_within_all_that_they_show() {
    let unvouched = |samples: &[&str], input: &str| {
        let rings = rings(samples);
        rings.unvouched(&rings.ring_of(input.as_bytes(), &rings.widest()))
    };
    let tests = ["3\n3 2\n5 1 7\n6 3\n9 9 2 4 6 1\n4 4\n2 8 3 3\n"];
    assert_eq!(unvouched(&tests, "1\n4 2\n3 8 8 1\n"), [""; 0]);
    assert_eq!(unvouched(&tests, "1\n4 1\n3 8 8 1\n"), ["no sample has k = 1"]);
    assert_eq!(unvouched(&SAMPLES[1], SAMPLES[1][0]), ["a grid often has a promise that no sample shows"]);
}

#[test]
fn the_loops_of_a_program_choose_the_layout_and_its_variables_name_it() {
    let read = |name: &str, loops: &[&str]| Read {
        name: Some(name.into()),
        loops: Some(loops.iter().map(|count| Trips::of(count)).collect()),
        ..Read::default()
    };
    let sample = "3\n1 3\n2 3\n1 2\n1 2\n2 3\n".as_bytes();
    for [first, second] in [["size", "size - 1"], ["size - 1", "size"]] {
        let reads = vec![
            read("size", &[]),
            read("lo", &[first]),
            read("hi", &[first]),
            read("p", &[second]),
            read("q", &[second]),
        ];
        let guess = Rings::infer(&[sample], &Clues { reads: vec![reads], ..Clues::default() }, |_| true).unwrap().guess;
        let layout = format!("size\nrepeat {first}:\n    lo hi\nrepeat {second}:\n    p q\n");
        assert!(guess.to_string().starts_with(&layout), "{guess}");
    }
}

#[test]
fn one_large_last_line_does_not_split_a_block() {
    let guess = rings(&["6\n10 3\n100 4\n8 7\n97 2\n3 10\n1000000000 9\n"]).guess.to_string();
    assert!(guess.starts_with("n\nrepeat n:\n"), "{guess}");
}

#[test]
fn a_sentence_that_was_not_read_is_kept_in_a_saved_spec_and_counts_as_a_guess() {
    let unread = spec("n / 1 <= n <= 9").with_unread(vec!["The answer \"exists\" # surely.".into()]);
    let saved = Spec::parse(&unread.to_string()).unwrap();
    assert!(saved.has_guesses() && saved.with("n<=3").unwrap().has_guesses());
    assert_eq!(saved.unread(), ["The answer \"exists\" # surely."]);
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(60))]

    #[test]
    fn every_ring_holds_the_samples_and_what_is_drawn_in_it_lies_in_it(
        samples in prop::sample::select(&SAMPLES[..]), place: prop::sample::Index, seed: u64,
    ) {
        let rings = rings(&samples);
        let all = [rings.outer(), vec![rings.likely()]].concat();
        let ring = place.get(&all);
        let own = rings.spec(ring).unwrap();
        for sample in samples {
            prop_assert!(accepts(&own, sample.as_bytes()));
            prop_assert_eq!(rings.doubt(&rings.ring_of(sample.as_bytes(), ring)), 0);
        }
        let input = own.draw(seed, Some(5)).unwrap();
        let narrowest = rings.ring_of(&input, ring);
        prop_assert!(accepts(&own, &input) && ring.holds(&narrowest));
        prop_assert!(accepts(&rings.spec(&narrowest).unwrap(), &input));
    }
}
