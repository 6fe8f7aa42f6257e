//! What a pass needs, and what an accusation does.

use super::*;
use crate::judging::Legality;
use crate::run::fake::exiting;

type Command = fn(&Rig, &Problem, &str, Ask) -> Result<Searched>;
const COMMANDS: [Command; 2] = [stress, exhaust];

fn with_spec(spec: &str, samples: &[&[i64]]) -> Rig {
    let rig = sums(Rig::new(), samples);
    rig.file("input.spec", spec);
    rig
}

fn validator(is_legal: impl Fn(&[i64]) -> bool + Send + Sync) -> impl Fn(&Call) -> Run + Send + Sync {
    move |call| {
        let numbers = numbers(&call.input());
        exiting(i32::from(numbers.first().is_none_or(|&count| count < 1) || !is_legal(&numbers[1..])), "not promised")
    }
}

fn filtered(rig: &Rig, is_legal: impl Fn(&[i64]) -> bool + Send + Sync + 'static) -> Problem {
    rig.program("valid.bash", validator(is_legal)).problem_with(&format!("{REFERENCE}validator = 'valid.bash'"))
}

#[test]
fn a_spec_or_a_filter_that_refuses_a_stored_input_judges_nothing() {
    for command in COMMANDS {
        let rig = with_spec(SMALL_SPEC, &[&[1], &[2, 7]]);
        assert!(fault(command(&rig, &rig.problem(), "a.bash", Ask::count(9))).contains("case 2: the input is invalid"));
        let rig = with_spec(SMALL_SPEC, &[&[1], &[2, 3]]);
        let problem = filtered(&rig, |list| !list.contains(&3));
        assert!(fault(command(&rig, &problem, "a.bash", Ask::count(9))).contains("case 2: the input is invalid"));
    }
}

#[test]
fn a_reference_that_fails_any_small_case_is_named() {
    let rig = with_spec(LARGE_SPEC, &[&[1], &[2], &[3], &[4], &[5], &[6, 6]]);
    rig.program("right.bash", wrong_if(|list| list == [6, 6]));
    assert!(fault(stress(&rig, &rig.problem(), "a.bash", Ask::count(9))).contains("right.bash fails case 6"));
}

#[test]
fn a_stored_case_is_tried_first_and_a_simpler_input_is_preferred() {
    let (rare, long) = ([7, 3, 9, 9, 1, 4, 2, 8], [5; 1500]);
    for command in COMMANDS {
        for sample in [&rare[..], &long[..]] {
            let (rig, own) = (with_spec(LARGE_SPEC, &[sample]), sample.to_vec());
            rig.program("a.bash", wrong_if(move |list| list == own));
            let failed = command(&rig, &rig.problem(), "a.bash", Ask::count(30));
            assert_eq!(status(&failed), 1);
            let failed = failed.unwrap();
            assert_eq!((record(&failed).failed_case.as_deref(), &found(&failed)[..]), (Some("1"), sample));
        }
        let rig = with_spec(LARGE_SPEC, &[&long]);
        rig.program("a.bash", wrong_if(|list| list.len() > 1));
        let failed = command(&rig, &rig.problem(), "a.bash", Ask::count(300)).unwrap();
        assert!(record(&failed).failed_case.is_none() && found(&failed).len() < 10);
    }
}

#[test]
fn a_stored_case_with_no_answer_gets_that_of_the_reference_and_none_is_needed() {
    let rig = sums(Rig::new(), &[&[1, 2]]);
    rig.file("2.in", "1\n77777\n").program("a.bash", wrong_if(|list| list == [77777]));
    let failed = stress(&rig, &rig.problem(), "a.bash", Ask::count(5)).unwrap();
    assert_eq!((record(&failed).failed_case.as_deref(), record(&failed).legality), (Some("2"), Some(Legality::Stored)));
    rig.program("a.bash", wrong_if(|list| list == [1, 2]));
    assert_eq!(status(&stress(&rig, &rig.problem_with(""), "a.bash", Ask::count(5))), 1);
}

#[test]
fn a_solution_for_one_group_is_held_to_the_cases_of_that_group() {
    let rig = with_spec(&format!("{LARGE_SPEC}group one:\n    n = 1\n"), &[&[1], &[1, 2]]);
    rig.program("a.bash", wrong_if(|list| list.len() > 1));
    let run = |with| stress(&rig, &rig.problem(), "a.bash", Ask { with, ..Ask::count(50) });
    assert_eq!(record(&run(&["group=one"]).unwrap()).cases_passed, 1);
    assert_eq!([status(&run(&["group=one"])), status(&run(&["n=1"]))], [0, 1]);
}

#[test]
fn few_inputs_pass_only_if_they_were_asked_for_or_are_all_there_are() {
    let rig = with_spec(LARGE_SPEC, &[&[1]]);
    assert_eq!(status(&stress(&rig, &rig.problem(), "a.bash", Ask::count(2))), 0);
    let brief = Ask { duration: Some(Duration::from_nanos(1)), ..Ask::default() };
    assert!(matches!(unsure(stress(&rig, &rig.problem(), "a.bash", brief)), Unsure::TooSlow { judged: 1..20 }));
    assert_eq!(unsure(exhaust(&rig, &rig.problem(), "a.bash", brief)), Unsure::TooSlow { judged: 1 });

    let problem = filtered(&rig, |list| list.len() == 1);
    assert!(matches!(
        unsure(stress(&rig, &problem, "a.bash", Ask::count(100))),
        Unsure::TooFew { judged: 9, refused: 100.. }
    ));
    assert!(matches!(unsure(exhaust(&rig, &problem, "a.bash", Ask::default())), Unsure::TooFew { .. }));
    assert_eq!(status(&exhaust(&rig, &problem, "a.bash", Ask { size: Some(2), ..Ask::default() })), 0);

    rig.file("input.spec", SMALL_SPEC);
    for command in COMMANDS {
        let passed = command(&rig, &filtered(&rig, |list| list.len() == 1), "a.bash", Ask::count(100)).unwrap();
        assert!(matches!(passed.conclusion, Conclusion::Passed { complete: true }));
        assert_eq!((passed.result.judged(), passed.result.total, record(&passed).refused), (3, Some(3), 36));
    }
}

#[test]
fn twenty_inputs_are_enough() {
    for (values, code) in [(19, 3), (20, 0)] {
        let rig = with_spec(&LARGE_SPEC.replace("a <= 9", "a <= 20"), &[&[1]]);
        let problem = filtered(&rig, move |list| list.len() == 1 && list[0] <= values);
        assert_eq!(status(&stress(&rig, &problem, "a.bash", Ask::count(900))), code);
    }
}

#[test]
fn refusing_every_input_is_the_problems_fault() {
    for command in COMMANDS {
        let rig = with_spec(SMALL_SPEC, &[]);
        assert!(
            fault(command(&rig, &filtered(&rig, |_| false), "a.bash", Ask::count(99)))
                .contains("validator refuses each")
        );
        rig.program("right.bash", |_| failed_assertion());
        let said = fault(command(&rig, &rig.problem_with(REFERENCE), "a.bash", Ask::count(99)));
        assert!(said.contains("reference refuses each of the spec's 39 inputs") && said.contains("n != 2"), "{said}");
    }
}

#[test]
fn references_that_mostly_disagree_judge_nothing_and_a_sure_failure_outranks_a_dispute() {
    let rig = with_spec(SMALL_SPEC, &[&[1]]);
    let problem = rig
        .program("other.bash", wrong_if(|list| list.len() == 3))
        .problem_with("reference = ['right.bash', 'other.bash']");
    assert!(fault(exhaust(&rig, &problem, "a.bash", Ask::default())).contains("27 of 39 inputs were set aside"));
    rig.program("other.bash", wrong_if(|list| list == [2]));
    let disputed = exhaust(&rig, &problem, "a.bash", Ask::default()).unwrap();
    assert_eq!((record(&disputed).set_aside, disputed.disputed.map(|trial| trial.name)), (1, Some("input 2".into())));
    assert!(disputed.result.verdict.is_none() && !disputed.result.ok && disputed.result.unsure[0].contains("disagree"));
    rig.program("a.bash", wrong_if(|list| list == [3, 3]));
    assert_eq!(status(&exhaust(&rig, &problem, "a.bash", Ask::default())), 1);
}

#[test]
fn a_reference_that_crashes_on_a_legal_input_is_at_fault_and_told_how_to_refuse_one() {
    for command in COMMANDS {
        let rig = with_spec(SMALL_SPEC, &[&[1]]);
        rig.program("right.bash", adder(|list| (list == [2, 2]).then(crash)));
        let said = fault(command(&rig, &rig.problem(), "a.bash", Ask::count(99)));
        assert!(
            said.contains("SIGSEGV") && said.contains("2 2") && said.contains("`assert` in the reference"),
            "{said}"
        );
    }
}

#[test]
fn a_generator_that_keeps_repeating_itself_passes_nothing_and_may_still_fail_something() {
    let rig = sums(Rig::new(), &[]);
    let run = |kinds: i64, count| {
        rig.program("gen.bash", move |call| {
            printing(as_input(&[call.job.arguments[0].parse::<i64>().unwrap() % kinds]))
        });
        stress(&rig, &rig.problem_with(&format!("{REFERENCE}generator = 'gen.bash'")), "a.bash", Ask::count(count))
    };
    assert!(fault(run(19, 100)).contains("only 19 different inputs"));
    let judged = [(4, 4), (40, 30), (20, 900)].map(|(kinds, count)| run(kinds, count).unwrap());
    assert_eq!(judged.each_ref().map(|own| (own.result.ok, own.result.judged())), [(true, 4), (true, 30), (true, 20)]);
    assert!(record(&judged[2]).repeats > 100);
    rig.program("a.bash", wrong_if(|list| list == [3]));
    assert_eq!(status(&run(4, 100)), 1);
}

#[test]
fn an_output_that_may_be_right_is_no_failure_unless_the_problem_says_how_to_compare() {
    let echo = |reverses: bool| {
        move |call: &Call| {
            let mut list = numbers(&call.input())[1..].to_vec();
            list.sort_by_key(|&x| if reverses { -x } else { x });
            // The last is no other order of the answer, and may be right all the same.
            printing(
                Vec::from_iter(list.iter().map(|&x| (if reverses && list.len() == 3 { 0 } else { x }).to_string()))
                    .join(" "),
            )
        }
    };
    for command in COMMANDS {
        let rig = with_spec(SMALL_SPEC, &[&[1]]);
        rig.program("right.bash", echo(false)).program("a.bash", echo(true));
        let Unsure::Doubtful(reasons) = unsure(command(&rig, &rig.problem(), "a.bash", Ask::count(99))) else {
            panic!()
        };
        assert!(reasons[0].contains("another order"));
        let stated = rig.problem_with(&format!("{REFERENCE}compare = 'tokens'"));
        assert_eq!(status(&command(&rig, &stated, "a.bash", Ask::count(99))), 1);
    }
}

#[test]
fn a_plain_failure_wins_over_an_output_that_is_only_spelt_otherwise() {
    let rig = with_spec(SMALL_SPEC, &[]);
    rig.program("right.bash", |_| printing("Alice"))
        .program("a.bash", adder(|list| Some(printing(if list == [3, 3] { "Bob" } else { "ALICE" }))));
    let failed = exhaust(&rig, &rig.problem(), "a.bash", Ask::default()).unwrap();
    assert_eq!((found(&failed), failed.result.cases.len(), failed.result.unsure.len()), (vec![3, 3], 1, 0));
}

#[test]
fn a_fresh_start_of_the_validator_has_the_last_word_on_a_failure() {
    let rig = with_spec(SMALL_SPEC, &[&[1]]);
    let problem = filtered(&rig, |_| true);
    let strict = validator(|list| list != [2, 2]);
    rig.program("valid.bash", move |call| if call.is_fork { exiting(0, "") } else { strict(call) });
    rig.program("a.bash", wrong_if(|list| list == [2, 2]));
    let passed = exhaust(&rig, &problem, "a.bash", Ask::default()).unwrap();
    assert_eq!((passed.result.ok, record(&passed).refused), (true, 1));
}

#[test]
fn a_reference_that_gives_up_in_silence_accuses_nobody() {
    for command in COMMANDS {
        let rig = with_spec(SMALL_SPEC, &[&[1]]);
        rig.program("right.bash", adder(|list| (list.len() > 1).then(|| exiting(0, ""))));
        assert_eq!(status(&command(&rig, &rig.problem(), "a.bash", Ask::count(100))), 3);
        rig.file("2.in", "2\n1 1\n").file("2.ans", "\n");
        rig.program("a.bash", adder(|list| (list == [1, 1]).then(|| exiting(0, ""))));
        assert_eq!(status(&command(&rig, &rig.problem(), "a.bash", Ask::count(100))), 1);
    }
}
