//! Searching with nothing but the samples.

use std::collections::HashMap;
use std::sync::Mutex;

use super::*;
use crate::base::lock;
use crate::judging::Legality;
use crate::problem::Verdict;
use crate::run::fake::exiting;
use crate::run::{Forks, Traces};

const SAMPLES: [&[i64]; 2] = [&[5, 1, 7], &[9, 9, 2, 4, 6, 1]];

fn guessed(is_wrong: impl Fn(&[i64]) -> bool + Send + Sync + 'static) -> Rig {
    let rig = sums(Rig::new(), &SAMPLES);
    rig.program("a.bash", wrong_if(is_wrong));
    rig
}

fn search(rig: &Rig, count: u64, with: &[&str]) -> Result<Searched> {
    stress(rig, &rig.problem(), "a.bash", Ask { with, shrinks: true, ..Ask::count(count) })
}

#[track_caller]
fn doubts(searched: Result<Searched>) -> Vec<String> {
    let Unsure::Doubtful(reasons) = unsure(searched) else { panic!("nothing was found") };
    reasons
}

fn is_marked(list: &[i64]) -> bool {
    list.len() == 4 && list.contains(&8)
}

#[test]
fn a_failure_that_keeps_every_habit_is_likely_and_small() {
    let failed = search(&guessed(|list| list.len() == 4 && list.contains(&3)), 1500, &[]).unwrap();
    assert_eq!((record(&failed).legality, failed.result.verdict), (Some(Legality::Likely), Some(Verdict::Wa)));
    assert_eq!(found(&failed).iter().sum::<i64>(), 6);
}

#[test]
fn a_failure_that_breaks_a_habit_is_unsure_and_names_it() {
    let rig = guessed(|list| list.contains(&0));
    let searched = search(&rig, 1500, &[]).unwrap();
    assert_eq!((record(&searched).legality, searched.result.verdict), (Some(Legality::Doubtful), None));
    assert!(searched.result.count(Verdict::Wa) == 0 && found(&searched).contains(&0));
    assert_eq!(doubts(Ok(searched)), ["no sample has a 0 for a"]);
    assert_eq!([status(&search(&rig, 1500, &["a>=0"])), status(&search(&rig, 300, &["a>=1"]))], [1, 0]);
}

#[test]
fn an_overflow_far_beyond_the_samples_is_found_and_doubted() {
    let rig = guessed(|list| list.iter().map(|&x| i128::from(x)).sum::<i128>() > i32::MAX.into());
    assert!(doubts(search(&rig, 1500, &[]))[0].contains("above 9"));
}

#[test]
fn a_rare_likely_failure_wins_over_many_doubtful_ones_and_is_not_shrunk_into_one() {
    let rig = guessed(|list| {
        list.iter().any(|&x| x == 0 || x > 100) || (list.len() == 5 && list[3] == 8 && list[0] % 2 == 0)
    });
    let failed = search(&rig, 20_000, &[]).unwrap();
    assert_eq!(record(&failed).legality, Some(Legality::Likely));
    assert!(found(&failed).len() == 5 && !found(&failed).contains(&0));
}

#[test]
fn the_search_for_less_doubt_ends() {
    let searched = search(&guessed(|list| list.contains(&0)), 1_000_000, &[]).unwrap();
    assert!((2000..7000).contains(&searched.result.judged()), "{}", searched.result.judged());
}

#[test]
fn a_seed_and_a_count_give_one_result_at_any_number_of_jobs() {
    let [one, three] = [1, 3].map(|jobs| {
        let rig = sums(Rig::with_pool(jobs, Forks::Allowed), &SAMPLES);
        rig.program("a.bash", wrong_if(|list| list.contains(&0) || (list.len() == 9 && list[7] == 8 && list[0] == 2)));
        search(&rig, 1500, &[]).unwrap()
    });
    assert_eq!((found(&one), &one.result.counts), (found(&three), &three.result.counts));
}

#[test]
fn a_validator_settles_what_is_legal() {
    let rig = guessed(|list| list.contains(&0) || list.contains(&100));
    let is_legal = |numbers: Vec<i64>| !numbers.is_empty() && numbers.iter().all(|&x| x > 0);
    rig.program("valid.bash", move |call| exiting(i32::from(!is_legal(numbers(&call.input()))), ""));
    rig.file("problem.toml", &format!("{REFERENCE}validator = 'valid.bash'"));
    let failed = search(&rig, 3000, &[]).unwrap();
    assert!(record(&failed).legality == Some(Legality::Validated) && found(&failed).contains(&100));
}

#[test]
fn a_hang_fails_on_a_likely_input_and_is_waited_for_last_on_a_doubtful_one() {
    let rig = guessed(|_| false);
    rig.program("a.bash", adder(|list| list.contains(&8).then(hang)));
    let failed = search(&rig, 500, &[]).unwrap();
    assert_eq!((failed.result.verdict, found(&failed).len()), (Some(Verdict::Tle), 3));

    let waits = std::sync::Arc::new(Mutex::new(0));
    let (counter, hangs_on_zero) = (waits.clone(), adder(|list| list.contains(&0).then(hang)));
    rig.program("a.bash", move |call| {
        let run = hangs_on_zero(call);
        *lock(&counter) += usize::from(!run.succeeded() && call.job.bounds.cpu > Duration::from_secs(1));
        run
    });
    assert_eq!(doubts(stress(&rig, &rig.problem(), "a.bash", Ask::count(1500))), ["no sample has a 0 for a"]);
    assert_eq!(*lock(&waits), 1);
}

#[test]
fn a_limit_that_is_passed_only_on_a_far_larger_input_is_doubtful() {
    let rig = guessed(|_| false);
    rig.program("a.bash", adder(|list| (list.len() > 2000).then(hang)));
    assert_eq!(
        doubts(stress(&rig, &rig.problem(), "a.bash", Ask { with: &["n<=5000"], ..Ask::count(3000) })),
        ["no sample is nearly as large"]
    );
}

#[test]
fn an_input_that_troubles_the_reference_is_set_aside() {
    let reads_on = |call: &Call| {
        let numbers = numbers(&call.input());
        let list = &numbers[1..][..numbers[0] as usize];
        printing(list.iter().sum::<i64>() + if is_marked(list) { numbers.len() as i64 } else { 0 })
    };
    type Program = Box<dyn Fn(&Call) -> Run + Send + Sync>;
    let references: [(Program, &str); 3] = [
        (Box::new(adder(|list| is_marked(list).then(crash))), "SIGSEGV"),
        (Box::new(adder(|list| is_marked(list).then(hang))), "right.bash"),
        (Box::new(reads_on), "reads past its end"),
    ];
    for (reference, reason) in references {
        let rig = guessed(is_marked);
        rig.program("right.bash", reference);
        let passed = search(&rig, 400, &["a<=1000"]).unwrap();
        assert!(passed.result.ok && record(&passed).set_aside_because.as_ref().unwrap().contains(reason), "{reason}");
    }
}

#[test]
fn so_is_one_on_which_it_varies_only_after_some_runs() {
    let (rig, runs) = (guessed(|list| list.contains(&0)), Mutex::new(HashMap::new()));
    rig.program(
        "right.bash",
        adder(move |list| {
            let run = *lock(&runs).entry(list.to_vec()).and_modify(|run| *run += 1).or_insert(1);
            (list.contains(&0) && run > 5).then(|| printing(-run))
        }),
    );
    let passed = search(&rig, 600, &[]).unwrap();
    assert!(passed.result.ok && record(&passed).set_aside > 0);
}

#[test]
fn a_reference_that_sets_most_inputs_aside_judges_nothing() {
    let rig = guessed(|_| false);
    rig.program("right.bash", adder(|list| (!matches!(list.first(), Some(5 | 9))).then(crash)));
    assert!(fault(search(&rig, 200, &[])).contains("judge infer"));
}

#[test]
fn an_odd_answer_or_an_unread_input_is_doubtful_unless_a_sample_has_one_too() {
    for (printed, reason) in
        [("", "prints nothing"), ("nan", "nan or inf"), ("\0", "control character"), ("-2", "negative number")]
    {
        let rig = guessed(|_| false);
        rig.program("right.bash", adder(move |list| is_marked(list).then(|| printing(printed))));
        assert!(doubts(search(&rig, 300, &[]))[0].contains(reason), "{reason}");
    }
    for (stops_on_a_sample, code) in [(false, 3), (true, 1)] {
        let (rig, adds) = (guessed(is_marked), right());
        rig.program("right.bash", move |call| {
            let numbers = numbers(&call.input());
            let stops = is_marked(&numbers[1..][..numbers[0] as usize]) || (stops_on_a_sample && numbers[0] == 3);
            let input_taken = if stops { 2 } else { as_input(&numbers[1..][..numbers[0] as usize]).len() as u64 };
            Run { traces: Some(Traces { read_input: true, input_taken, ..Traces::default() }), ..adds(call) }
        });
        assert_eq!(status(&search(&rig, 300, &[])), code);
    }
}

#[test]
fn a_checker_that_fails_on_a_guessed_input_blames_nobody() {
    let rig = guessed(is_marked);
    rig.program("check.sh", |call| {
        exiting(
            if call.file(1) == call.file(2) {
                0
            } else if call.file(1) == "-1" {
                3
            } else {
                1
            },
            "",
        )
    });
    rig.file("problem.toml", &format!("{REFERENCE}checker = 'check.sh'"));
    let passed = search(&rig, 300, &[]).unwrap();
    assert!(passed.result.ok && record(&passed).set_aside_because.as_ref().unwrap().contains("the checker fails"));
}

#[test]
fn cases_that_come_from_a_guess_feed_no_other() {
    let rig = guessed(|list| list.contains(&0) && list.len() > 1);
    rig.file("more/unvalidated-1.in", "1\n0\n").file("more/unvalidated-1.ans", "0\n");
    assert_eq!(doubts(search(&rig, 1500, &[])), ["no sample has a 0 for a"]);
}

#[test]
fn exhaust_lists_likely_failures_if_there_are_any_and_else_the_least_doubtful() {
    let rig = sums(Rig::new(), &[&[5, 1, 7], &[9, 8, 2, 4, 6, 1]]);
    let run = || exhaust(&rig, &rig.problem(), "a.bash", Ask { size: Some(3), ..Ask::default() });
    rig.program("a.bash", wrong_if(|list| list[0] == list[1]));
    assert_eq!(doubts(run()), ["every sample has distinct(a)"]);
    rig.program("a.bash", wrong_if(|list| list[0] == list[1] || list == [3, 2, 1]));
    let failed = run().unwrap();
    assert_eq!((found(&failed), failed.result.cases.len()), (vec![3, 2, 1], 1));
}

#[test]
fn a_stored_failure_that_is_too_large_to_read_still_outranks_a_doubtful_one() {
    let long = [7; 1500];
    let rig = sums(Rig::new(), &[SAMPLES[0], SAMPLES[1], &long]);
    rig.program("a.bash", wrong_if(move |list| list == long || list.contains(&0)));
    let failed = search(&rig, 1500, &[]).unwrap();
    assert_eq!(record(&failed).failed_case.as_deref(), Some("3"));
    assert_eq!(status(&Ok(failed)), 1);
}

#[test]
fn a_slow_doubtful_input_that_is_judged_at_last_is_no_longer_set_aside() {
    let rig = sums(Rig::new(), &[&[5, 1, 7], &[9, 8, 2, 4, 6, 1]]);
    rig.program("a.bash", adder(|list| (list == [1, 1, 1]).then(hang)));
    let searched = exhaust(&rig, &rig.problem(), "a.bash", Ask { size: Some(3), ..Ask::default() }).unwrap();
    assert_eq!((found(&searched), record(&searched).set_aside), (vec![1, 1, 1], 0));
}
