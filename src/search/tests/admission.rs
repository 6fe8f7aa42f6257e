//! Admission by itself, where a whole search would hide a slip behind the evidence's own checks.

use super::*;
use crate::judging::{Judge, Legality};
use crate::run::fake::exiting;
use crate::search::admit::{Admission, Admitted, Rejection};
use crate::search::evidence::Seen;
use crate::search::source::{Demand, Draw, Recipe};

const SAMPLES: [&[i64]; 2] = [&[5, 1, 7], &[9, 9, 2, 4, 6, 1]];

fn refusing_junk(call: &Call) -> Run {
    exiting(i32::from(numbers(&call.input()).first().is_none_or(|&count| count < 1)), "")
}

fn with_admission(rig: &Rig, problem: &Problem, check: impl FnOnce(&Admission)) {
    let inputs = Inputs::to_draw(&rig.pool, problem, &[], &[]).unwrap();
    check(&rig.pool.with_slot(|slot| Admission::new(slot, problem, &inputs)).unwrap());
}

fn admit(rig: &Rig, admission: &Admission, list: &[i64], seen: Option<&Seen>) -> Admitted {
    let recipe = Recipe::Given { name: "given".into(), text: as_input(list).into() };
    let draw = Draw { recipe, size: None, demand: Demand::Required };
    rig.pool.with_slot(|slot| admission.admit(slot, &draw, seen, None)).unwrap().1
}

#[test]
fn a_repeat_is_turned_away_before_the_reference_is_asked() {
    let (rig, seen) = (sums(Rig::new(), &SAMPLES), Seen::default());
    seen.insert(blake3::hash(as_input(&[1]).as_bytes()));
    with_admission(&rig, &rig.problem(), |admission| {
        assert!(matches!(admit(&rig, admission, &[1], Some(&seen)), Admitted::Rejected(Rejection::Repeat)));
        assert!(matches!(admit(&rig, admission, &[2], Some(&seen)), Admitted::Ready(_)));
    });
}

#[test]
fn a_refusal_quotes_the_assertion_itself() {
    let rig = sums(Rig::new(), &SAMPLES);
    let traceback = "Traceback (most recent call last):\n  File \"b.py\", line 2\n    assert n > 1\n           ^^^^^\nAssertionError\n";
    rig.program("right.bash", adder(move |list| (list.len() == 1).then(|| exiting(1, traceback))));
    with_admission(&rig, &rig.problem(), |admission| {
        let Admitted::Rejected(Rejection::Asserted(words)) = admit(&rig, admission, &[1], None) else { panic!() };
        assert_eq!(words, "assert n > 1");
    });
}

#[test]
fn only_the_draws_that_keep_every_habit_are_meant_to_be_legal() {
    let rig = sums(Rig::new(), &SAMPLES);
    let inputs = Inputs::to_draw(&rig.pool, &rig.problem(), &[], &[]).unwrap();
    let rings = &inputs.guess().unwrap().rings;
    with_admission(&rig, &rig.problem(), |admission| {
        for (ring, is_meant) in [(rings.likely(), true), (rings.widest(), false)] {
            let spec = rings.spec(&ring).unwrap();
            let draw = Draw {
                recipe: Recipe::InRing { ring: &ring, spec: &spec, seed: 0, number: 0 },
                size: None,
                demand: Demand::Required,
            };
            assert_eq!(admission.is_meant_to_be_legal(&draw), is_meant);
        }
    });
}

#[test]
fn a_stored_case_keeps_the_doubt_of_its_guess_until_a_validator_passes_it() {
    let rig = sums(Rig::new(), &SAMPLES);
    rig.file("unvalidated-1.in", "1\n3\n").program("valid.bash", refusing_junk);
    for (settings, expected) in [
        ("", [Legality::Stored, Legality::Stored, Legality::Likely]),
        ("validator = 'valid.bash'", [Legality::Validated; 3]),
    ] {
        let problem = rig.problem_with(&format!("{REFERENCE}{settings}"));
        with_admission(&rig, &problem, |admission| {
            let trial = |case| rig.pool.with_slot(|slot| problem.stored_trial(slot, case)).unwrap();
            assert_eq!(Vec::from_iter(problem.cases.iter().map(|case| admission.legality_of(&trial(case)))), expected);
        });
    }
}

#[test]
fn only_a_hundred_times_the_largest_sample_makes_a_time_out_doubtful_and_only_without_a_validator() {
    let rig = sums(Rig::new(), &SAMPLES);
    rig.program("a.bash", |_| hang()).program("valid.bash", refusing_junk);
    // The larger sample has 14 bytes, and 698 digits make 1,400.
    for (settings, length, doubts_expected) in [("", 698, 0), ("", 699, 1), ("validator = 'valid.bash'", 699, 0)] {
        let problem = rig.problem_with(&format!("{REFERENCE}{settings}"));
        let built = rig.contender(&problem, "a.bash").unwrap().built.ok().unwrap();
        let trial = problem.unanswered("", &as_input(&vec![1; length]).into());
        let outcome =
            rig.pool.with_slot(|slot| Judge::new(&problem, &built, problem.limits).once(slot, &trial)).unwrap();
        with_admission(&rig, &problem, |admission| {
            let mut doubts = Vec::new();
            assert!(admission.review(&outcome, &mut doubts).is_none());
            assert_eq!(doubts.len(), doubts_expected, "{settings} {length}");
        });
    }
}

#[test]
fn an_empty_answer_excuses_no_crash_and_nothing_in_an_audit() {
    let rig = sums(Rig::new(), &[&[1]]);
    rig.file("input.spec", SMALL_SPEC).program("right.bash", adder(|list| (list.len() > 1).then(|| exiting(0, ""))));
    let audited = Problem { doubts_reference: false, ..rig.problem() };
    assert_eq!(status(&stress(&rig, &audited, "a.bash", Ask::count(100))), 1);
    rig.program("a.bash", adder(|list| (list.len() > 1).then(crash)));
    assert_eq!(status(&stress(&rig, &rig.problem(), "a.bash", Ask::count(100))), 1);
}
