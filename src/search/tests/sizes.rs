//! How large the inputs of `stress` get.

use super::*;
use crate::judging::Tally;
use crate::search::admit::Rejection;
use crate::search::evidence::{Budget, Evidence, Step, Tried};

const BRIEF: Option<Duration> = Some(Duration::from_nanos(1));

/// Its generator prints a list of one number, which is the size and then the seed.
fn generated() -> (Rig, Problem) {
    let rig = sums(Rig::new(), &[]);
    rig.program("gen.bash", |call| printing(format!("2\n{} {}\n", call.job.arguments[1], call.job.arguments[0])));
    let problem = rig.problem_with(&format!("{REFERENCE}generator = 'gen.bash {{seed}} {{size}}'"));
    (rig, problem)
}

fn specified() -> Rig {
    let rig = sums(Rig::new(), &[&[1]]);
    rig.file("input.spec", LARGE_SPEC);
    rig
}

#[test]
fn a_size_that_is_asked_for_is_reached_within_any_count() {
    let (rig, problem) = generated();
    for (count, size) in [(1, 200_000), (2, 3), (30, 200_000), (81, 3), (100, 100)] {
        let passed = stress(&rig, &problem, "a.bash", Ask { size: Some(size), ..Ask::count(count) }).unwrap();
        assert_eq!((passed.result.ok, passed.result.judged(), record(&passed).largest_size), (true, count, Some(size)));
    }
    assert_eq!(record(&stress(&rig, &problem, "a.bash", Ask::count(50)).unwrap()).largest_size, Some(2));
}

#[test]
fn a_size_that_is_asked_for_and_never_judged_is_no_pass() {
    let conclusion = |top: Rejection| {
        let mut evidence = Evidence::new(Tally::default(), Budget { count: Some(1), duration: None }, None);
        evidence.size_asked = Some(9);
        for (size, step) in [(9, Step::Rejected(top)), (8, Step::Passed(None))] {
            evidence.add(Tried { size: Some(size), step, ..Tried::default() }).unwrap();
        }
        evidence.conclusion()
    };
    assert!(matches!(
        conclusion(Rejection::Refused(String::new())),
        Conclusion::Unsure(Unsure::SizeNotReached { size: 9 })
    ));
    assert!(matches!(conclusion(Rejection::Repeat), Conclusion::Passed { complete: false }));
}

#[test]
fn large_inputs_are_tried_however_short_the_duration() {
    let rig = specified();
    rig.program("a.bash", wrong_if(|list| list.len() > 1000));
    assert_eq!(status(&stress(&rig, &rig.problem(), "a.bash", Ask { duration: BRIEF, ..Ask::default() })), 1);
}

#[test]
fn a_slow_reference_limits_sizes_that_nobody_asked_for() {
    let (rig, problem) = generated();
    rig.program("right.bash", adder(|list| (list[0] > 30).then(hang)));
    let passed = stress(&rig, &problem, "a.bash", Ask::count(900)).unwrap();
    let search = record(&passed);
    assert_eq!((passed.result.judged(), search.largest_size, search.too_slow_at), (900, Some(27), Some(33)));
    assert!(fault(stress(&rig, &problem, "a.bash", Ask { size: Some(100), ..Ask::count(900) })).contains("right.bash"));
}

#[test]
fn a_reference_may_crash_only_on_large_inputs_and_must_answer_more_than_tiny_ones() {
    let rig = specified();
    let run = |stops: fn(&[i64]) -> Option<Run>| {
        stress(rig.program("right.bash", adder(stops)), &rig.problem(), "a.bash", Ask::count(200))
    };
    let passed = run(|list| (list.len() > 300).then(crash)).unwrap();
    let (largest, stop) = (record(&passed).largest_size.unwrap(), record(&passed).reference_fails_at.unwrap());
    assert!(100 < largest && largest < stop && passed.result.judged() == 200 && passed.result.ok);
    assert!(passed.reference_crash.is_some());
    assert!(fault(run(|list| (list.len() > 20).then(crash))).contains("SIGSEGV"));
    assert!(fault(run(|_| Some(hang()))).contains("--with 'a<=100'"));
    assert_eq!(status(&run(|list| (list.len() > 9).then(hang))), 0);
    let (rig, problem) = generated();
    rig.program("right.bash", adder(|list| (list[0] > 3).then(hang)));
    assert_eq!(unsure(stress(&rig, &problem, "a.bash", Ask::count(200))), Unsure::TooSmall { size: 4 });
}

#[test]
fn sizes_stop_growing_at_a_very_long_input() {
    let (rig, problem) = generated();
    rig.program("gen.bash", |call| {
        let size: usize = call.job.arguments[1].parse().unwrap();
        printing(format!("1\n{}\n{}", call.job.arguments[0], " ".repeat(if size == 3 { 17 << 20 } else { 0 })))
    });
    rig.program("a.bash", |_| printing(0)).program("right.bash", |_| printing(0));
    let passed = stress(
        &rig,
        &problem,
        "a.bash",
        Ask { count: Some(100), duration: Some(Duration::from_secs(600)), ..Ask::default() },
    );
    assert_eq!(record(&passed.unwrap()).largest_size, Some(3));
}
