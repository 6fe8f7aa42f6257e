//! The evidence by itself: what it counts, and the edges of its conclusion.

use super::*;
use crate::base::notice::{Notice, was_said};
use crate::search::admit::{Limit, Rejection};
use crate::search::evidence::{Budget, Coverage, Evidence, Seen, Step, Tried};

fn evidence(count: Option<u64>, duration: Option<Duration>) -> Evidence {
    Evidence::new(Default::default(), Budget { count, duration }, Some(Seen::default()))
}

fn tried(step: Step, size: u64) -> Tried {
    Tried { step, size: Some(size), is_meant_to_be_legal: true, probes_passed: 1, ..Tried::default() }
}

fn pass(evidence: &mut Evidence, times: u64) {
    (0..times).for_each(|_| drop(evidence.add(tried(Step::Passed(None), 5)).unwrap()));
}

fn reject(evidence: &mut Evidence, times: u64, rejection: impl Fn() -> Rejection) {
    (0..times).for_each(|_| drop(evidence.add(tried(Step::Rejected(rejection()), 5)).unwrap()));
}

fn refusal() -> Rejection {
    Rejection::Refused("odd".into())
}

fn assertion() -> Rejection {
    Rejection::Asserted("n < 3".into())
}

fn dispute() -> Rejection {
    Rejection::Disputed("they differ".into())
}

fn stall() -> Rejection {
    Rejection::SetAside { reason: "it hangs".into(), stalls: true }
}

fn ending(evidence: &Evidence) -> String {
    match evidence.conclusion() {
        Conclusion::Passed { complete } => format!("passed, complete: {complete}"),
        Conclusion::Failed => "failed".into(),
        Conclusion::Unsure(unsure) => unsure.reasons().concat(),
        Conclusion::NotJudged(fault) => fault.to_string(),
    }
}

fn all_of(count: u64) -> Coverage {
    let (noun, covered) = ("input", None);
    Coverage {
        count,
        share: count,
        noun,
        complete: true,
        covered,
        has_larger_sizes: false,
        is_size_asked: false,
        is_shard: false,
    }
}

#[test]
fn each_fate_is_counted_once() {
    let mut counted = evidence(None, None);
    pass(&mut counted, 2);
    counted.add(Tried { probes_passed: 2, stalls: true, ..tried(Step::Passed(None), 9) }).unwrap();
    reject(&mut counted, 2, stall);
    reject(&mut counted, 2, || Rejection::Repeat);
    counted.add(Tried { is_meant_to_be_legal: false, ..tried(Step::Rejected(dispute()), 5) }).unwrap();
    reject(&mut counted, 1, || Rejection::OutOfTime);
    let Evidence { drawn, judged, probed_further, stalls, repeats, since_last_judged, .. } = counted;
    assert_eq!([drawn, judged, probed_further, stalls, repeats, since_last_judged], [8, 3, 1, 3, 2, 5]);
    let left_out = [&counted.set_aside, &counted.set_aside_doubtful, &counted.disputed].map(|fate| fate.count);
    assert_eq!((left_out, counted.largest_size), ([2, 1, 0], Some(9)));
}

#[test]
fn it_knows_the_inputs_that_have_come_and_their_bytes() {
    let (problem, mut counted) = (sums(Rig::new(), &[&[1]]).problem(), evidence(None, None));
    let input = |text: &str| Some(problem.unanswered("", &text.to_owned().into()));
    for text in ["12", "345", "12"] {
        counted.add(Tried { input: input(text), ..tried(Step::Passed(None), 5) }).unwrap();
    }
    let has = |text: &str| counted.seen().unwrap().has(&input(text).unwrap().input).unwrap();
    assert_eq!((counted.bytes, counted.judged, counted.repeats, has("12"), has("6")), (7, 2, 1, true, false));
}

#[test]
fn it_is_over_at_a_fault_and_has_time_until_its_duration() {
    let mut ended = evidence(None, Some(Duration::from_secs(3600)));
    assert!(ended.has_time() && !ended.is_over() && !evidence(None, Some(Duration::ZERO)).has_time());
    reject(&mut ended, 1, || Rejection::Unanswered(Limit::CannotBeDrawn("no input".into())));
    ended.stop_the_clock();
    assert!(ended.is_over() && ended.require_answers().is_err() && ended.clock.seconds > 0.0);
}

#[test]
fn a_size_that_is_too_large_lowers_the_ceiling_unless_nothing_is_smaller() {
    for (passes, size, expected) in
        [(20, 90, "passed"), (20, 5, "passed"), (20, 4, "size 4"), (20, 1, "slow"), (0, 90, "slow")]
    {
        let mut limited = evidence(None, None);
        pass(&mut limited, passes);
        limited.add(tried(Step::Rejected(Rejection::TooLarge(Limit::ReferenceIsSlow("slow".into()))), size)).unwrap();
        assert!(ending(&limited).contains(expected), "{passes} {size}: {}", ending(&limited));
        assert!(size != 90 || passes == 0 || limited.ceiling() == 60);
    }
}

#[test]
fn advice_on_an_unanswered_input_is_only_for_a_spec() {
    for is_of_a_program in [false, true] {
        let mut ended = evidence(None, None);
        ended.is_of_a_program = is_of_a_program;
        reject(&mut ended, 1, || Rejection::Unanswered(Limit::ReferenceIsSlow("slow".into())));
        assert_eq!(ending(&ended).contains("--with"), !is_of_a_program);
    }
}

#[test]
fn a_search_is_starved_once_more_inputs_go_unanswered_than_are_judged() {
    for (disputes, stalls, expected) in [
        (0, 20, "passed"),
        (0, 21, "21 of 41 inputs were set aside"),
        (20, 0, "20 inputs could not be judged"),
        (11, 10, "21 of 41 inputs were set aside"),
    ] {
        let mut starved = evidence(None, None);
        pass(&mut starved, 20);
        reject(&mut starved, disputes, dispute);
        reject(&mut starved, stalls, stall);
        assert!(ending(&starved).contains(expected), "{}", ending(&starved));
    }
}

#[test]
fn few_inputs_are_put_down_to_the_clock_only_if_most_were_judged() {
    for (duration, [refusals, assertions, repeats], expected) in [
        (Some(Duration::ZERO), [2, 1, 2], "there was time for only 5 inputs"),
        (Some(Duration::ZERO), [2, 3, 1], "only 5 inputs could be judged, and 5 refused"),
        (Some(Duration::ZERO), [0, 0, 6], "only 5 different inputs could be made"),
        (None, [0, 0, 0], "only 5 different inputs could be made"),
    ] {
        let mut few = evidence(None, duration);
        pass(&mut few, 5);
        reject(&mut few, refusals, refusal);
        reject(&mut few, assertions, assertion);
        reject(&mut few, repeats, || Rejection::Repeat);
        assert_eq!(ending(&few), expected);
    }
}

#[test]
fn a_generator_is_at_fault_if_it_repeats_itself_more_than_not_and_gives_few() {
    for (count, passes, repeats, is_at_fault) in
        [(None, 5, 6, true), (None, 5, 5, false), (None, 19, 99, true), (None, 20, 99, false), (Some(5), 5, 6, false)]
    {
        let mut repeating = evidence(count, None);
        repeating.is_of_a_program = true;
        pass(&mut repeating, passes);
        reject(&mut repeating, repeats, || Rejection::Repeat);
        assert_eq!(ending(&repeating).contains("keeps repeating"), is_at_fault, "{passes} {repeats}");
    }
}

#[test]
fn whoever_refuses_every_input_is_named_unless_it_is_a_shard_or_time_ran_out() {
    for (rejection, who) in [(refusal as fn() -> Rejection, "validator"), (assertion, "reference")] {
        let [mut whole, mut shard, mut late] =
            [None, None, Some(Duration::ZERO)].map(|duration| evidence(None, duration));
        shard.begin_enumeration(Coverage { is_shard: true, ..all_of(2) });
        [&mut whole, &mut shard, &mut late].into_iter().for_each(|own| reject(own, 2, rejection));
        assert!(ending(&whole).starts_with(&format!("the {who} refuses each")) && whole.refused_at.is_empty());
        assert_eq!((ending(&shard).as_str(), shard.refused_at.len()), ("passed, complete: false", 2));
        assert!(ending(&late).contains("and 2 refused"));
    }
}

#[test]
fn only_a_whole_enumeration_of_all_legal_inputs_is_complete() {
    for (coverage, passes, expected) in [
        (all_of(3), 3, "passed, complete: true"),
        (all_of(30), 29, "passed, complete: false"),
        (all_of(3), 2, "only 4 different inputs could be made"),
        (Coverage { complete: false, ..all_of(3) }, 3, "passed, complete: false"),
        (Coverage { is_shard: true, has_larger_sizes: true, ..all_of(3) }, 3, "passed, complete: false"),
        (Coverage { complete: false, has_larger_sizes: true, ..all_of(3) }, 3, "only 5 different inputs could be made"),
        (
            Coverage { complete: false, has_larger_sizes: true, is_size_asked: true, ..all_of(3) },
            3,
            "passed, complete: false",
        ),
    ] {
        let mut swept = evidence(None, None);
        pass(&mut swept, 2);
        swept.begin_enumeration(coverage);
        pass(&mut swept, passes);
        assert_eq!(ending(&swept), expected);
    }
}

#[test]
fn a_size_is_reached_by_an_input_that_came_at_a_smaller_one() {
    let (problem, mut sized) = (sums(Rig::new(), &[&[1]]).problem(), evidence(None, None));
    sized.size_asked = Some(9);
    pass(&mut sized, 20);
    for (size, expected) in [(8, "no input of size 9"), (9, "passed")] {
        let input = Some(problem.unanswered("", &"1".to_owned().into()));
        sized.add(Tried { input, ..tried(Step::Passed(None), size) }).unwrap();
        assert!(ending(&sized).contains(expected), "{}", ending(&sized));
    }
}

#[test]
fn the_first_sure_finding_is_kept_and_outranks_a_later_fault() {
    let rig = sums(Rig::new(), &[&[1]]);
    rig.file("input.spec", SMALL_SPEC).program("a.bash", wrong_if(|list| list.len() > 1));
    let [first, second] = [(); 2].map(|()| exhaust(&rig, &rig.problem(), "a.bash", Ask::default()).unwrap());
    assert_eq!(first.finding.as_ref().unwrap().position, first.result.cases[0].position);
    let mut failed = evidence(None, None);
    [first, second].into_iter().for_each(|own| failed.fall_back_on(own.finding.unwrap()).unwrap());
    reject(&mut failed, 1, || Rejection::Unanswered(Limit::CannotBeDrawn("no input".into())));
    assert_eq!((ending(&failed).as_str(), failed.finding().is_some(), failed.judged), ("failed", true, 1));
}

#[test]
fn a_refusal_is_noted() {
    reject(&mut evidence(None, None), 1, refusal);
    assert!(was_said(|notice| matches!(notice, Notice::ValidatorFilters { .. })));
}
