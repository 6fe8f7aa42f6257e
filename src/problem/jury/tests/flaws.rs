//! Juries that cannot tell right from wrong, and sound ones that might be taken for them.

use super::*;

type Behaviour = fn(&Call) -> Run;

fn verdict(is_right: bool) -> Run {
    exiting(i32::from(!is_right), "")
}

fn numbers(call: &Call, argument: usize) -> Option<Vec<i64>> {
    call.file(argument).split_whitespace().map(|token| token.parse().ok()).collect()
}

/// Rules on the numbers of the output and of the answer, and rejects anything else.
fn by(call: &Call, is_right: fn(&[i64], &[i64]) -> bool) -> Run {
    verdict(numbers(call, 1).zip(numbers(call, 2)).is_some_and(|(output, answer)| is_right(&output, &answer)))
}

/// The input is 4, and the output is to be as many numbers as the answer has, with that sum.
fn is_split(output: &[i64], answer: &[i64]) -> bool {
    output.len() == answer.len() && output.iter().sum::<i64>() == 4
}

fn trial(answer: &str) -> Trial {
    let [input, answer] = ["4\n", answer].map(|text| Blob::from(text.to_owned()));
    Trial { name: "t".into(), input, answer: Some(answer), origin: Origin::Stored, ..Trial::default() }
}

#[test]
fn a_checker_with_a_flaw_is_refused_unless_it_is_trusted() {
    fn crashing(call: &Call, rule: fn(&[i64], &[i64]) -> Run) -> Run {
        numbers(call, 1).zip(numbers(call, 2)).map_or(exiting(3, ""), |(output, answer)| rule(&output, &answer))
    }
    let rows: [(Behaviour, &str); 9] = [
        (|_| verdict(true), "accepts junk and an empty output (tried on case t)"),
        (|_| exiting(7, "points 1"), "accepts junk and an empty output"),
        (|call| verdict(!call.file(1).is_empty()), "accepts junk (tried"),
        (|call| verdict(call.file(2).starts_with(&call.file(1))), "prints nothing"),
        (|call| crashing(call, |output, answer| verdict(answer.starts_with(output))), "prints nothing"),
        (|call| printing(call.file(1) == call.file(2)), "printed \"false\""),
        (
            |call| {
                crashing(
                    call,
                    |output, answer| if output.is_empty() { exiting(3, "") } else { printing(output == answer) },
                )
            },
            "printed \"false\"",
        ),
        (|call| by(call, |output, answer| is_split(answer, output)), "takes the output for the answer"),
        (|call| verdict(numbers(call, 2).is_some_and(|all| is_split(&all, &all))), "takes the output for the answer"),
    ];
    for (checker, flaw) in rows {
        let (rig, problem) = with_checker(CHECKED, checker);
        // The refusal stands for every later output too.
        for answer in ["1 3", "2 2", "3 1", "4 0"] {
            let refusal = examine(&rig, &problem, &trial(answer), answer);
            assert_is(&refusal, &format!("error {flaw}"));
            assert_is(&refusal, "error --trust-checker");
        }
        let trusted = rig.problem_with(&format!("{CHECKED}trust_checker = true"));
        assert!(!examine(&rig, &trusted, &trial("1 3"), "1 3").starts_with("error"), "{flaw}");
    }
}

#[test]
fn a_sound_checker_is_not_refused_however_many_outputs_are_right() {
    fn sorted(numbers: &[i64]) -> Vec<i64> {
        let mut numbers = numbers.to_vec();
        numbers.sort_unstable();
        numbers
    }
    let rows: [(Behaviour, &str, &str); 11] = [
        (|call| by(call, is_split), "1 3", "2 2"),
        // It relies on the answer's order.
        (|call| by(call, |output, answer| sorted(output) == answer), "1 3", "3 1"),
        (|call| by(call, |output, answer| output.len() == 1 && output >= answer), "4", "9"),
        (|call| by(call, |output, answer| output.len() == 1 && output <= answer), "4000000000", "9"),
        (|call| by(call, |output, _| matches!(output, [number] if *number != 4)), "5", "9"),
        // The answer is empty, a placeholder, or only the length of a right output.
        (|call| by(call, |output, _| output.iter().sum::<i64>() == 4), "", "2 2"),
        (|call| verdict(call.file(1) == "2 2"), "any", "2 2"),
        (|call| by(call, |output, answer| answer == [output.len() as i64]), "2", "7 7"),
        // Any word is right, and so is the first of the junk.
        (|call| verdict(call.file(1).starts_with(char::is_alphabetic)), "abc", "xyz"),
        (|call| Run { stderr: call.file(1).into(), ..by(call, |output, _| output.len() == 1) }, "5", "9"),
        (|call| by(call, |output, answer| output == answer), "\n", ""),
    ];
    for (checker, answer, output) in rows {
        let (rig, problem) = with_checker(CHECKED, checker);
        assert_eq!(examine(&rig, &problem, &trial(answer), output), "AC", "{answer:?}");
        assert!(!problem.jury.has_warned());
    }
}

#[test]
fn fewer_points_are_a_way_of_saying_no() {
    let scored = format!("{CHECKED}groups.all = {{ points = 10, aggregate = 'min' }}");
    let (rig, problem) =
        with_checker(&scored, |call| exiting(7, if call.file(1) == "4" { "points 10" } else { "points 1" }));
    let outputs = ["4", "5", ""].map(|output| examine(&rig, &problem, &stored(&rig, &problem), output));
    assert_eq!(outputs, ["AC 10", "PART 1", "PART 1"]);
}

#[test]
fn a_flaw_that_the_first_answer_hides_shows_on_a_later_one() {
    let swapped: Behaviour = |call| {
        if call.file(2) == "NO" { strict_checker(call) } else { by(call, |output, answer| is_split(answer, output)) }
    };
    let rows: [(Behaviour, &str, &str); 2] =
        [(|_| verdict(true), "", "accepts junk"), (swapped, "NO", "for the answer")];
    for (checker, first, flaw) in rows {
        let (rig, problem) = with_checker(CHECKED, checker);
        assert_eq!(examine(&rig, &problem, &trial(first), first), "AC");
        assert_eq!(problem.jury.is_lenient(), first.is_empty());
        assert_is(&examine(&rig, &problem, &trial("1 3"), "1 3"), &format!("error {flaw}"));
    }
}

#[test]
fn an_empty_output_never_passes_where_something_is_due() {
    let reads_zero: Behaviour = |call| by(call, |output, answer| output.first().unwrap_or(&0) == &answer[0]);
    let (rig, problem) = with_checker(CHECKED, reads_zero);
    for answer in ["1", "2", "3", "0"] {
        assert_eq!(examine(&rig, &problem, &trial(answer), answer), "AC");
    }
    assert_is(&examine(&rig, &problem, &trial("0"), ""), "error prints nothing");
    let (rig, problem) = with_checker(CHECKED, |call| verdict("4".starts_with(&call.file(1))));
    assert_is(&examine(&rig, &problem, &unanswered(&problem), ""), "error prints nothing");
}

#[test]
fn a_sound_checker_is_tried_on_three_inputs_once_per_build() {
    let (rig, problem) = with_checker(CHECKED, strict_checker);
    let runs_of = |problem: &Problem| {
        let before = rig.machine.starts_of("check.sh").len();
        for answer in ["1", "1", "2", "3", "4"] {
            assert_eq!(examine(&rig, problem, &trial(answer), answer), "AC");
        }
        rig.machine.starts_of("check.sh").len() - before
    };
    // Junk, nothing and a changed answer, three times.
    assert_eq!([runs_of(&problem), runs_of(&rig.problem())], [5 + 9, 5]);
    assert_eq!(runs_of(&rig.file("check.sh", "# edited").problem()), 5 + 9);
    // A flaw is found anew by each command.
    rig.file("check.sh", "# lenient").program("check.sh", |_| verdict(true));
    for problem in [rig.problem(), rig.problem()] {
        assert_is(&examine(&rig, &problem, &trial("1"), "1"), "error accepts junk");
    }
}

#[test]
fn an_interactor_is_tried_along_with_what_judges_after_it() {
    let (strict, lenient): (Behaviour, Behaviour) = (|call| verdict(call.input() == "4"), |_| verdict(true));
    let rows: [(Behaviour, Option<Behaviour>, &str, &str); 8] = [
        (lenient, None, "4", "error accepts junk and an empty output"),
        (lenient, None, "", "error accepts junk and an empty output"),
        (|call| verdict("4".starts_with(&call.input())), None, "", "error prints nothing"),
        (|call| verdict(!call.input().is_empty()), None, "", "error accepts junk"),
        (|call| writing(&call.input()), Some(lenient), "4", "error accepts junk"),
        (|call| writing(&call.input()), Some(strict_checker), "4", "AC"),
        // Polygon wants a checker even where the interactor has said all.
        (strict, Some(lenient), "ok", "AC"),
        (strict, None, "", "AC"),
    ];
    for (interactor, checker, answer, expected) in rows {
        let rig = Rig::new();
        rig.file("1.in", "2\n").file("1.ans", answer).program("talk.sh", interactor).program("a.sh", double);
        let checked = checker.map(|checker| rig.program("check.sh", checker)).map_or("", |_| CHECKED);
        let problem = rig.problem_with(&format!("{checked}interactor = 'talk.sh'"));
        let got = match rig.test(&problem, "a.sh") {
            Ok(result) => result.verdict.unwrap().to_string(),
            Err(fault) => format!("error {fault}"),
        };
        assert_is(&got, expected);
    }
}

#[test]
fn a_failed_assert_rejects_only_where_the_answer_passes() {
    let python =
        "Traceback (most recent call last):\n  File \"check.py\", line 2\n    assert a == b\n   ^^^\nAssertionError";
    for (ending, stderr, shown) in [
        (Ending::Exited(1), python, "WA line 2\n  assert a == b\n  AssertionError"),
        (Ending::Signalled(libc::SIGABRT), "check: a.c:3: main: Assertion `a == b' failed.", "WA a.c:3"),
        (Ending::Exited(101), "panicked at a.rs:2:5:\nassertion failed: a == b", "WA a.rs:2:5:\n  assertion failed"),
        (Ending::Exited(0), "lost\nAssertionError", "WA AssertionError"),
        (Ending::Exited(1), "Traceback\nValueError", "JE crashed\n"),
        (Ending::Signalled(libc::SIGABRT), "stl_vector.h:1: Assertion '__n < this->size()' failed.", "JE SIGABRT"),
        (Ending::Stopped(Stop::Cpu), "AssertionError", "JE ran out of time"),
    ] {
        let rig = Rig::speaking("crashes = ['Traceback']\nthread_crashes = ['lost']");
        let failure = move || Run { ending, ..exiting(0, stderr) };
        rig.program("check.sh", move |call| if call.file(1) == "4" { verdict(true) } else { failure() });
        let problem = rig.problem_with(CHECKED);
        assert_is(&examine(&rig, &problem, &trial("4"), "5"), shown);
        let (on_bad_answer, on_none) =
            (examine(&rig, &problem, &trial("6"), "5"), examine(&rig, &problem, &unanswered(&problem), "5"));
        assert_is(&on_bad_answer, if shown.starts_with("WA") { "JE mend it or the answer" } else { "JE" });
        assert_is(&on_none, "JE");
        assert!(!on_none.contains("exited with code 1"), "{on_none}");
    }
}

#[test]
fn a_printed_denial_is_no_acceptance_unless_the_answer_gets_it_too() {
    fn if_small(call: &Call, said: bool) -> Run {
        if call.file(1).len() == 1 { printing(said) } else { exiting(3, "") }
    }
    let rows: [(Behaviour, &str); 2] =
        [(|call| if_small(call, call.file(1) == "4"), "error printed \"false\""), (|call| if_small(call, false), "AC")];
    for (checker, expected) in rows {
        let (rig, problem) = with_checker(CHECKED, checker);
        assert_eq!(examine(&rig, &problem, &trial("4"), "4"), "AC");
        assert_is(&examine(&rig, &problem, &trial("4"), "5"), expected);
    }
}
