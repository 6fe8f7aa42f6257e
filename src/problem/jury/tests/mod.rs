mod flaws;

use super::*;
use crate::base::error::Error;
use crate::base::notice;
use crate::problem::{JUNK, Problem};
use crate::rig::{Rig, double, strict_checker};
use crate::run::fake::{Call, ended, exiting, printing};
use crate::run::{Ending, Run, Stop};

const CHECKED: &str = "checker = 'check.sh'\n";
const ICPC: &str = "checker = 'check.sh'\nprotocol = 'icpc'\n";

fn with_checker(settings: &str, checker: impl Fn(&Call) -> Run + Send + Sync + 'static) -> (Rig, Problem) {
    let rig = Rig::new();
    let problem = rig.cases("all/", &[2]).program("check.sh", checker).problem_with(settings);
    (rig, problem)
}

/// The input 2, whose answer is 4.
fn stored(rig: &Rig, problem: &Problem) -> Trial {
    rig.pool.with_slot(|slot| problem.open(slot, &problem.cases[0])).unwrap()
}

fn unanswered(problem: &Problem) -> Trial {
    problem.unanswered("new", &"2\n".to_owned().into())
}

fn in_words(decision: Result<Decision>) -> String {
    match decision {
        Ok(Decision::Accepted(Acceptance { is_partial: true, score, .. })) => format!("PART {}", score.unwrap()),
        Ok(Decision::Accepted(Acceptance { score: Some(score), .. })) => format!("AC {score}"),
        Ok(Decision::Accepted(_)) => "AC".into(),
        Ok(Decision::Rejected(reason)) => format!("WA {reason}"),
        Ok(Decision::RejectedWithPoints(reason, points)) => format!("WA {reason} {points}"),
        Ok(Decision::Differs(_)) => "WA".into(),
        Ok(Decision::NextPass { input, feedback }) => format!("next {} {}", input.len(), feedback.len()),
        Ok(Decision::Broken(reason)) => format!("JE {reason}"),
        Ok(Decision::Unjudged) => "unjudged".into(),
        Err(Error::Role(reason)) => format!("error {reason}"),
        Err(other) => panic!("{other}"),
    }
}

fn examine(rig: &Rig, problem: &Problem, trial: &Trial, output: &str) -> String {
    in_words(rig.pool.with_slot(|slot| problem.jury.examine(slot, trial, &output.to_owned().into())))
}

/// Checks that `got` starts with the first word of `expected`, and holds the rest.
#[track_caller]
fn assert_is(got: &str, expected: &str) {
    let (kind, words) = expected.split_once(' ').unwrap_or((expected, ""));
    assert!(got.split(' ').next() == Some(kind) && got.contains(words), "expected {expected:?}, got {got:?}");
}

#[test]
fn with_no_checker_only_an_answer_can_accept() {
    let rig = Rig::new();
    let problem = rig.cases("", &[2]).problem();
    assert_eq!(["4", "5"].map(|output| examine(&rig, &problem, &stored(&rig, &problem), output)), ["AC", "WA"]);
    assert_eq!(examine(&rig, &problem, &unanswered(&problem), ""), "unjudged");
    assert!(problem.jury.only_compares() && !problem.jury.is_conversation() && !problem.jury.has_warned());
}

#[test]
fn a_stored_case_without_its_answer_is_not_put_to_a_checker() {
    let (rig, problem) = with_checker(CHECKED, |call| exiting(i32::from(call.file(1) != "4"), ""));
    let trial = Trial { answer: None, origin: Origin::StoredInput, ..stored(&rig, &problem) };
    assert_eq!(examine(&rig, &problem, &trial, "4"), "unjudged");
}

#[test]
fn several_passes_need_a_program_to_ask_for_them() {
    assert!(Jury::new("p", Comparison::default(), Vec::new(), None, 2).is_err());
    let rig = Rig::new();
    rig.program("j.sh", strict_checker);
    for (settings, is_conversation) in
        [("checker = 'j.sh'", false), ("checker = 'j.sh'\npasses = 2", true), ("interactor = 'j.sh'\npasses = 2", true)]
    {
        let jury = rig.problem_with(settings).jury;
        assert_eq!((jury.is_conversation(), jury.only_compares()), (is_conversation, false));
    }
    assert!(rig.problem_with("interactor = 'j.sh'").jury.is_conversation());
}

#[test]
fn line_ends_matter_to_a_program_and_to_an_exact_comparison() {
    let rig = Rig::new();
    rig.program("check.sh", strict_checker);
    let minds = |settings| rig.problem_with(settings).jury.minds_line_ends(&CaseSettings::default());
    assert_eq!(["", "compare = 'exact'", CHECKED].map(minds), [false, true, true]);
}

#[test]
fn a_jury_that_cannot_be_built_says_so_when_it_is_prepared() {
    let rig = Rig::new();
    let problem = rig.file("check.unknown", "").problem_with("checker = 'check.unknown'");
    assert!(rig.pool.with_slot(|slot| problem.jury.prepare(slot)).is_err());
}

#[test]
fn a_tolerance_that_passes_a_different_integer_is_warned_of() {
    let rig = Rig::new();
    let problem = rig.cases("", &[5000]).problem_with("tolerance = 1e-3");
    for (output, has_warned) in [("10000.5", false), ("+010000", false), ("10007", true)] {
        assert_eq!(examine(&rig, &problem, &stored(&rig, &problem), output), "AC");
        assert_eq!(problem.jury.has_warned(), has_warned, "{output}");
    }
}

/// A run that left these files in its feedback folder.
fn leaving(code: i32, files: &[(&str, &str)]) -> Run {
    let files = files.iter().map(|(name, text)| (format!("feedback/{name}"), text.to_string().into()));
    Run { files: files.collect(), ..exiting(code, "") }
}

#[test]
fn each_ending_of_a_checker_has_its_meaning() {
    let scored = |settings: &str| format!("{settings}groups.all = {{ points = 10, aggregate = 'min' }}");
    let (testlib, icpc) = (scored(CHECKED), scored(ICPC));
    let pass_fail = format!("{CHECKED}groups.all = {{ points = 10 }}");
    type Row<'a> = (&'a str, fn() -> Run, &'a str);
    let rows: [Row; 27] = [
        (CHECKED, || exiting(0, "ok"), "AC"),
        (CHECKED, || exiting(1, ""), "WA rejects the output"),
        (CHECKED, || exiting(2, "too long"), "WA too long"),
        (CHECKED, || Run { ending: Ending::Exited(8), ..printing("on stdout") }, "WA on stdout"),
        (CHECKED, || exiting(3, ""), "JE code 3"),
        (CHECKED, || exiting(42, ""), "JE --protocol icpc"),
        (CHECKED, || ended(Ending::Stopped(Stop::Cpu)), "JE ran out of time"),
        (CHECKED, || exiting(7, "points 3"), "JE not scored"),
        (CHECKED, || exiting(0, "wrong answer"), "error exited with 0"),
        (CHECKED, || printing("WRONG"), "error \"WRONG\""),
        (CHECKED, || exiting(0, "partially correct (0) no"), "WA partially correct"),
        (&pass_fail, || exiting(5, "partially correct (5)"), "WA partially correct"),
        (&testlib, || exiting(0, "partially correct (0)"), "PART 0"),
        (&testlib, || exiting(3, "partially correct (3)"), "PART 3"),
        (&testlib, || exiting(7, "points 2.5"), "PART 2.5"),
        (&testlib, || exiting(7, "points 10"), "AC 10"),
        (&testlib, || exiting(7, "points 11"), "JE outside"),
        (&testlib, || exiting(7, "many"), "JE points NUMBER"),
        (ICPC, || exiting(42, "partially correct (0)"), "AC"),
        (ICPC, || Run { output: "0.0".to_owned().into(), ..exiting(42, "") }, "AC"),
        (ICPC, || leaving(43, &[("teammessage.txt", "b"), ("judgemessage.txt", "a")]), "WA a"),
        (ICPC, || leaving(43, &[("score.txt", "1")]), "JE yet wrote score.txt"),
        (ICPC, || exiting(0, ""), "JE 42 or 43"),
        (ICPC, || leaving(42, &[("nextpass.in", "123"), ("a", ""), ("b", "")]), "next 3 2"),
        (&icpc, || leaving(42, &[("score_multiplier.txt", "0.5")]), "PART 5"),
        (&icpc, || leaving(42, &[("score.txt", "nan")]), "JE not a number"),
        (&icpc, || leaving(42, &[("score.txt", "1"), ("score_multiplier.txt", "1")]), "JE both"),
    ];
    for (settings, run, expected) in rows {
        let refusal = if settings.contains("icpc") { 43 } else { 1 };
        let output = move |call: &Call| if refusal == 43 { call.input() } else { call.file(1) };
        let is_junk = move |call: &Call| ["", JUNK.trim()].contains(&&*output(call));
        let (rig, problem) =
            with_checker(settings, move |call| if is_junk(call) { exiting(refusal, "") } else { run() });
        assert_is(&examine(&rig, &problem, &stored(&rig, &problem), "4"), expected);
        assert!(!problem.jury.has_warned());
    }
}

#[test]
fn a_crash_is_no_verdict_whatever_the_exit_code() {
    for (settings, code, stderr) in [("", 1, "Traceback"), ("", 0, "lost"), ("protocol = 'icpc'", 42, "lost")] {
        let rig = Rig::speaking("crashes = ['Traceback']\nthread_crashes = ['lost']");
        rig.cases("", &[2]).program("check.sh", move |_| exiting(code, stderr));
        let problem = rig.problem_with(&format!("{CHECKED}{settings}"));
        assert_is(&examine(&rig, &problem, &stored(&rig, &problem), "4"), &format!("JE {stderr}"));
    }
}

#[test]
fn a_checker_that_prints_its_verdict_is_refused() {
    fn score(call: &Call, right: &str, wrong: &str) -> Run {
        printing(if call.file(1) == call.file(2) { right } else { wrong })
    }
    fn unless_junk(call: &Call, code: i32, run: Run) -> Run {
        if call.file(1).parse::<i64>().is_ok() { run } else { exiting(code, "") }
    }
    type Row = (fn(&Call) -> Run, &'static str, &'static str);
    let rows: [Row; 9] = [
        (|call| score(call, "1.0", "0.0"), "4", "error"),
        (|call| score(call, "OK", "WRONG"), "4", "error"),
        (|_| printing("OK"), "4", "error"),
        // These refuse junk, and so show themselves only later.
        (|call| unless_junk(call, 3, printing("1.0")), "5", "error"),
        (|call| unless_junk(call, 1, score(call, "1", "0")), "5", "error"),
        (|call| unless_junk(call, 1, score(call, "1.0", "0.5")), "5", "error"),
        // These only chatter.
        (|call| unless_junk(call, 1, printing("0.0")), "5", "AC"),
        (|call| unless_junk(call, 1, printing("1.0")), "5", "AC"),
        (|call| unless_junk(call, 3, printing("1")), "5", "AC"),
    ];
    for (checker, output, expected) in rows {
        let (rig, problem) = with_checker(CHECKED, checker);
        assert_is(&examine(&rig, &problem, &stored(&rig, &problem), output), expected);
    }
    let ending = |call: &Call| Ending::Exited(if call.input() == "5" { 42 } else { 43 });
    let (rig, problem) = with_checker(ICPC, move |call| Run { ending: ending(call), ..printing("1.0") });
    assert_eq!(examine(&rig, &problem, &stored(&rig, &problem), "5"), "AC");
}

#[test]
fn without_an_answer_a_checker_must_need_none() {
    /// A missing answer reads as 0, as it does to a careless `scanf`.
    fn by(call: &Call, is_right: fn(i64, i64) -> bool) -> Run {
        let Ok(output) = call.file(1).parse() else { return exiting(1, "") };
        let answer = call.file(2).split(' ').next().and_then(|first| first.parse().ok()).unwrap_or(0);
        exiting(i32::from(!is_right(output, answer)), "")
    }
    fn points(call: &Call) -> Run {
        if call.file(1) == "4" {
            exiting(7, &format!("points {}", call.file(2).len().min(9) + 1))
        } else {
            exiting(1, "")
        }
    }
    type Row = (fn(&Call) -> Run, &'static str, &'static str);
    let rows: [Row; 10] = [
        (|call| by(call, |output, _| output == 4), "4", "AC"),
        (|call| by(call, |output, _| output == 4), "5", "WA"),
        (|call| if call.file(2).is_empty() { by(call, |_, _| true) } else { exiting(3, "") }, "4", "AC"),
        (|_| exiting(0, ""), "4", "error accepts junk"),
        (|call| exiting(i32::from(call.file(1).is_empty()), ""), "4", "error accepts junk"),
        (strict_checker, "4", "error --reference"),
        (strict_checker, "", "error --reference"),
        (|call| by(call, |output, answer| output >= answer), "4", "error --reference"),
        (|call| by(call, |output, answer| output <= answer), "-4", "error --reference"),
        (points, "4", "error --reference"),
    ];
    for (checker, output, expected) in rows {
        let (rig, problem) = with_checker(CHECKED, checker);
        assert_is(&examine(&rig, &problem, &unanswered(&problem), output), expected);
    }
}

#[test]
fn ever_fewer_acceptances_are_tried_against_decoys() {
    let (rig, problem) = with_checker(CHECKED, |call| exiting(i32::from(call.file(1) != "4"), ""));
    (0..9).for_each(|_| assert_eq!(examine(&rig, &problem, &unanswered(&problem), "4"), "AC"));
    // Junk, nothing, each output, and three decoys on the 1st, 2nd, 4th and 8th.
    assert_eq!(rig.machine.starts_of("check.sh").len(), 2 + 9 + 4 * 3);
}

#[test]
fn a_new_input_falls_short_of_what_its_answer_earns() {
    let rig = Rig::new();
    rig.cases("small/", &[1]).cases("large/", &[2]).cases("sample/", &[3]);
    rig.program("check.sh", |call| exiting(7, &format!("points {}", call.file(1))));
    let groups = "groups.small = { points = 2, aggregate = 'min' }\ngroups.large = { points = 8, aggregate = 'min' }";
    let problem = rig.problem_with(&format!("{CHECKED}{groups}"));
    let new = unanswered(&problem).with_answer(&"4".to_owned().into());
    assert_eq!(["3", "4", "8"].map(|output| examine(&rig, &problem, &new, output)), ["PART 3", "AC 4", "AC 8"]);
    // With several passes the answer is no output of the last, so it is not asked about.
    let passes = rig.problem_with(&format!("{CHECKED}passes = 2\n{groups}"));
    assert_eq!(["1", "3"].map(|output| examine(&rig, &passes, &new, output)), ["PART 1", "AC 3"]);
    let sample = stored(&rig, &problem);
    assert_eq!(["0", "1"].map(|output| examine(&rig, &problem, &sample, output)), ["PART 0", "AC 0"]);
}

#[test]
fn an_answer_is_disputed_by_whatever_judges_outputs() {
    let rig = Rig::new();
    rig.cases("", &[2]).program("check.sh", strict_checker).program("broken.sh", |_| exiting(3, ""));
    let disputes = |settings: &str, output: &str| {
        let (problem, output) = (rig.problem_with(settings), output.to_owned().into());
        let trial = stored(&rig, &problem);
        rig.pool.with_slot(|slot| problem.jury.dispute(slot, &trial, &output)).unwrap().is_some()
    };
    assert_eq!([disputes("", "4"), disputes("", "5")], [false, true]);
    assert_eq!([disputes(CHECKED, "4"), disputes(CHECKED, "5")], [false, true]);
    assert_eq!([disputes("checker = 'broken.sh'", "4"), disputes("interactor = 'check.sh'", "5")], [true, false]);
}

/// An interactor's run that left this output to be judged.
fn writing(output: &str) -> Run {
    Run { files: vec![("case.out".into(), output.to_owned().into())], ..exiting(0, "") }
}

#[test]
fn an_interactor_gives_the_verdict_or_leaves_an_output_to_be_judged() {
    type Interactor = fn(&Call) -> Run;
    let judges: Interactor = |call| exiting(i32::from(call.input() != "4"), "");
    let records: Interactor = |call| writing(&call.input());
    let records_numbers: Interactor =
        |call| if call.input().parse::<i64>().is_ok() { writing(&call.input()) } else { exiting(3, "") };
    let writes_if_right: Interactor = |call| match call.input().as_str() {
        "4" => writing("4"),
        "5" => exiting(0, ""),
        _ => exiting(1, ""),
    };
    let lenient: Interactor = |_| exiting(0, "");
    let (answer, checker, reference) = ("1.ans", "checker = 'check.sh'", "reference = 'right.sh'");
    let trusted = "trust_checker = true";
    for (interactor, answer_file, settings, says, expected) in [
        (judges, answer, "", "4", "AC"),
        (judges, answer, "", "5", "WA"),
        (judges, "none", "", "4", "AC"),
        (judges, "none", reference, "4", "AC"),
        (records, answer, "", "4", "AC"),
        (records, answer, "", "5", "WA"),
        (records, answer, "", "", "WA"),
        (records, answer, checker, "40", "AC"),
        (records, "none", "", "5", "?"),
        (records, "none", reference, "5", "WA"),
        (records_numbers, answer, "", "5", "WA"),
        (records_numbers, "none", "", "5", "AC"),
        (writes_if_right, "none", reference, "4", "AC"),
        (writes_if_right, "none", reference, "5", "WA"),
        (lenient, answer, trusted, "5", "AC"),
        (lenient, "none", &format!("{reference}\n{trusted}"), "5", "AC"),
    ] {
        let rig = Rig::new();
        rig.file("1.in", "2\n").file(answer_file, "4\n").program("talk.sh", interactor).program("right.sh", double);
        rig.program("check.sh", |call| exiting(i32::from(!call.file(1).starts_with(&call.file(2))), ""));
        let problem =
            rig.program("a.sh", move |_| printing(says)).problem_with(&format!("interactor = 'talk.sh'\n{settings}"));
        let verdict = rig.test(&problem, "a.sh").unwrap().verdict;
        assert_eq!(
            verdict.map_or("?".into(), |verdict| verdict.to_string()),
            expected,
            "{answer_file} {settings} {says}"
        );
        assert_eq!(problem.jury.is_lenient(), std::ptr::fn_addr_eq(interactor, lenient));
    }
}

#[test]
fn every_part_of_a_jury_is_in_its_keys() {
    let rig = Rig::new();
    rig.program("check.sh", strict_checker).program("other.sh", strict_checker).file("words.txt", "a");
    let mut seen = Vec::new();
    let mut assert_new = |settings: &str| {
        let jury = rig.problem_with(settings).jury;
        let keys = rig.pool.with_slot(|slot| [jury.key(slot).unwrap().unwrap(), jury.portable_key(slot).unwrap()]);
        for key in keys.iter().map(Key::hex).enumerate() {
            assert!(!seen.contains(&key), "{settings}");
            seen.push(key);
        }
        assert!(jury.is_unchanged());
        jury
    };
    let others = ["checker = 'other.sh'", "checker = 'check.sh x'", "interactor = 'check.sh'", "compare = 'exact'"];
    for settings in ["", CHECKED, ICPC, &format!("{CHECKED}trust_checker = true"), "checker = 'check.sh words.txt'"]
        .into_iter()
        .chain(others)
    {
        assert_new(settings);
    }
    rig.file("words.txt", "b");
    let jury = assert_new("checker = 'check.sh words.txt'");
    rig.file("words.txt", "c");
    assert!(!jury.is_unchanged());
}

/// A checker that always says the same.
struct Settled(Ruling);

impl Role for Settled {}

impl Checker for Settled {
    fn check(&self, _: &mut Slot, _: &Trial, _: &Blob) -> Result<Ruling> {
        Ok(self.0.clone())
    }
}

#[test]
fn each_of_several_checkers_must_accept() {
    let (rig, problem) = with_checker(CHECKED, strict_checker);
    let (yes, no) = (|| Ruling::ACCEPTED, || Ruling::Rejected("no".into()));
    for (rulings, expected) in [([yes(), no()], "WA no"), ([no(), yes()], "WA no"), ([yes(), yes()], "AC")] {
        let checkers = rulings.map(|ruling| Arc::new(Settled(ruling)) as Arc<dyn Checker>).into();
        let jury = Jury::new("p", Default::default(), checkers, None, 1).unwrap();
        let decision = rig.pool.with_slot(|slot| jury.examine(slot, &stored(&rig, &problem), &Blob::default()));
        assert_is(&in_words(decision), expected);
    }
}

#[test]
fn the_first_doubtful_pass_is_warned_of_by_name() {
    let rig = Rig::new();
    let problem = rig.cases("warned/", &[2]).problem_with("tolerance = 0.5");
    assert_is(&examine(&rig, &problem, &stored(&rig, &problem), "5"), "AC");
    assert!(notice::was_said(|said| matches!(said, notice::Notice::InexactInteger { case, .. } if case == "warned/2")));
}

#[test]
fn only_an_interactor_that_does_not_accept_has_the_solution_stopped() {
    let rig = Rig::new();
    rig.cases("", &[2]).program("talk.sh", |call| exiting(i32::from(call.input() != "4"), ""));
    let problem = rig.problem_with("interactor = 'talk.sh'");
    let is_cut_short = |said: &'static str| {
        rig.program("a.sh", move |_| printing(said)).test(&problem, "a.sh").unwrap();
        rig.machine.cut_short.swap(0, std::sync::atomic::Ordering::Relaxed) > 0
    };
    assert_eq!([is_cut_short("5"), is_cut_short("4")], [true, false]);
}

#[test]
fn an_acceptance_keeps_the_checkers_words() {
    let (rig, problem) = with_checker(CHECKED, |call| Run { stderr: "just so".into(), ..strict_checker(call) });
    let decision =
        rig.pool.with_slot(|slot| problem.jury.examine(slot, &stored(&rig, &problem), &"4".to_owned().into()));
    assert!(matches!(decision, Ok(Decision::Accepted(acceptance)) if acceptance.message.contains("just so")));
}
