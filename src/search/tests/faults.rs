//! Every command against every kind of jury, with faults put in through the runner's seam.

use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use super::{Ask, exhaust};
use crate::base::error::{Error, Result};
use crate::judging::{Report, SolutionResult, Status};
use crate::problem::Problem;
use crate::rig::{Rig, double, number, strict_checker};
use crate::run::fake::{Call, exiting, printing};
use crate::run::{Ending, Forks, Run, Stop};

/// The inputs are 0 up to this, in the cases, the enumeration and the generator alike.
const INPUTS: i64 = 12;
const MAKERS: &str = "generator = 'gen.bash {seed} {size}'\nenumerator = 'all.bash'\n";
const JURIES: [&str; 7] = [
    "reference = 'right.bash'",
    "reference = 'right.sh'\nchecker = 'compare.sh'",
    "checker = 'own.sh'",
    "reference = 'right.bash'\nchecker = 'icpc.sh'\nprotocol = 'icpc'",
    "reference = 'right.bash'\nchecker = 'points.sh'\ngroups.all = { points = 4, aggregate = 'min' }",
    "interactor = 'talk.sh'",
    "reference = 'right.sh'\ninteractor = 'record.sh'",
];

#[derive(Clone, Copy, Debug)]
enum Command {
    Test,
    Verify,
    Exhaust,
    Stress,
}

fn rig(jobs: usize, forks: Forks) -> Rig {
    let is_right = |call: &Call, output: String| output.parse() == call.file(0).parse().map(|input: i64| 2 * input);
    let rig = Rig::with_pool(jobs, forks);
    rig.cases("all/", &Vec::from_iter(0..INPUTS)).program("right.sh", double).program("right.bash", double);
    rig.program("gen.bash", |call| printing(&call.job.arguments[0]));
    rig.program("all.bash", |_| printing(Vec::from_iter((0..INPUTS).map(|input| input.to_string())).join("\n---\n")));
    rig.program("compare.sh", strict_checker);
    rig.program("own.sh", move |call| exiting(i32::from(!is_right(call, call.file(1))), ""));
    rig.program("icpc.sh", |call| exiting(if call.input() == call.file(1) { 42 } else { 43 }, ""));
    rig.program("points.sh", |call| exiting(7, if call.file(1) == call.file(2) { "points 4" } else { "points 0" }));
    rig.program("talk.sh", move |call| exiting(i32::from(!is_right(call, call.input())), ""));
    rig.program("record.sh", |call| Run { files: vec![("case.out".into(), call.input().into())], ..exiting(0, "") });
    rig
}

fn stress(rig: &Rig, problem: &Problem, solution: &str, count: u64) -> Result<SolutionResult> {
    super::stress(rig, problem, solution, Ask::count(count)).map(|searched| searched.result)
}

fn run(rig: &Rig, command: Command, jury: &str, solution: &str) -> Result<SolutionResult> {
    let problem = &rig.problem_with(&format!("{MAKERS}{jury}"));
    match command {
        Command::Test => rig.test(problem, solution),
        Command::Verify => rig.verify(problem, solution),
        // With no stored cases, it is the search itself that meets each input.
        Command::Stress => stress(rig, &Problem { cases: Vec::new(), ..problem.clone() }, solution, INPUTS as u64),
        Command::Exhaust => {
            Ok(exhaust(rig, &Problem { cases: Vec::new(), ..problem.clone() }, solution, Ask::default())?.result)
        }
    }
}

/// The exit code.
fn status(result: Result<SolutionResult>) -> u8 {
    let report = result.map(|result| Report { results: vec![result], ..Report::new("", None) });
    report.map_or(Status::NotJudged, |report| report.status()) as u8
}

fn commands() -> impl Strategy<Value = Command> {
    prop::sample::select(vec![Command::Test, Command::Verify, Command::Exhaust, Command::Stress])
}

fn rigs() -> impl Strategy<Value = (usize, bool, &'static str)> {
    (1..3_usize, any::<bool>(), prop::sample::select(vec!["a.sh", "a.bash"]))
}

fn forks(are_allowed: bool) -> Forks {
    if are_allowed { Forks::Allowed } else { Forks::Never }
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(96))]

    #[test]
    fn a_solution_that_is_wrong_on_one_input_never_passes_and_its_twin_always_does(
        command in commands(), jury in prop::sample::select(&JURIES[..]), (jobs, may_fork, name) in rigs(),
        bad in 0..INPUTS, way in 0..4, is_warm: bool,
    ) {
        let rig = rig(jobs, forks(may_fork));
        rig.program(name, double);
        for _ in 0..=usize::from(is_warm) {
            prop_assert_eq!(status(run(&rig, command, jury, name)), 0);
        }
        rig.file(name, "# the wrong twin").program(name, move |call| match way {
            _ if number(call) != bad => double(call),
            0 => printing(2 * bad + 1),
            1 => printing(""),
            2 => Run { ending: Ending::Signalled(libc::SIGSEGV), ..double(call) },
            _ => Run { ending: Ending::Stopped(Stop::Wall), ..double(call) },
        });
        for _ in 0..=usize::from(is_warm) {
            prop_assert_eq!(status(run(&rig, command, jury, name)), 1);
        }
    }

    #[test]
    fn a_dead_worker_or_a_full_disk_is_no_verdict_and_leaves_nothing_in_the_cache(
        command in commands(), jury in prop::sample::select(&JURIES[..]), (jobs, may_fork, name) in rigs(),
        fault in prop::sample::select(vec!["a worker process died", "no space left on the disk"]), start in 0..INPUTS as usize,
        strikes_the_jury: bool,
    ) {
        let rig = rig(jobs, forks(may_fork));
        rig.program(name, double);
        let judge = jury.split('\'').rfind(|word| word.ends_with(".sh"));
        let victim = judge.filter(|_| strikes_the_jury).unwrap_or(name);
        rig.machine.break_down(victim, start, Error::System(fault.into()));
        prop_assert!(matches!(run(&rig, command, jury, name), Err(Error::System(said)) if said.contains(fault)));
        prop_assert_eq!(status(run(&rig, command, jury, name)), 0);
    }
}

const SEARCHES: [Command; 2] = [Command::Exhaust, Command::Stress];

#[test]
fn a_failure_that_never_recurs_is_reported_as_varying() {
    for command in SEARCHES {
        for (name, forks) in [("a.sh", Forks::Allowed), ("a.bash", Forks::Allowed), ("a.bash", Forks::Never)] {
            let (rig, times) = (rig(1, forks), AtomicUsize::new(0));
            let is_unlucky = move |call: &Call| number(call) == 7 && times.fetch_add(1, Ordering::Relaxed) == 0;
            rig.program(name, move |call| if is_unlucky(call) { printing(0) } else { double(call) });
            let result = run(&rig, command, JURIES[0], name).unwrap();
            assert!(!result.ok && result.faults[0].contains("varies"), "{command:?} {name}");
        }
    }
}

#[test]
fn forks_that_hide_a_failure_are_caught_by_the_periodic_sample() {
    // A second job could work ahead to the sample, past the count.
    let rig = rig(1, Forks::Allowed);
    // Nothing shows in the first few inputs. The sample at 127 does, and the search then goes back to 27.
    rig.program("a.bash", |call| if !call.is_fork && number(call) % 100 == 27 { printing(0) } else { double(call) });
    let problem = rig.problem_with(&format!("{MAKERS}{}", JURIES[0]));
    assert!(stress(&rig, &problem, "a.bash", 127).unwrap().ok);
    let result = stress(&rig, &problem, "a.bash", 200).unwrap();
    assert_eq!(result.cases[0].input.as_deref(), Some("27"));
    assert!(result.faults.is_empty());
}

#[test]
fn a_fork_of_the_reference_that_disagrees_blames_no_solution_and_passes_none() {
    for command in SEARCHES {
        let wrong_from = |first| move |call: &Call| if number(call) >= first { printing(0) } else { double(call) };
        for (reference_from, solution_from, expected) in [(7, INPUTS, 0), (2, 2, 1)] {
            let rig = rig(1, Forks::Allowed);
            rig.program(
                "right.bash",
                move |call| if call.is_fork { wrong_from(reference_from)(call) } else { double(call) },
            );
            rig.program("a.bash", wrong_from(solution_from));
            assert_eq!(status(run(&rig, command, JURIES[0], "a.bash")), expected, "{command:?}");
        }
    }
}

#[test]
fn a_reference_that_varies_is_at_fault() {
    let rig = rig(1, Forks::Allowed);
    rig.program("right.bash", |call| printing(call.number)).program("a.bash", |_| printing(-1));
    let result = run(&rig, Command::Stress, JURIES[0], "a.bash");
    assert!(matches!(result, Err(Error::Role(said)) if said.contains("cannot be trusted")));
}
