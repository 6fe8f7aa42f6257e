//! Commands × where the inputs come from × what happens to some of them.

use super::*;
use crate::base::random::Random;
use crate::run::Forks;
use crate::run::fake::exiting;

#[derive(Clone, Copy, Debug, PartialEq)]
enum From {
    Program,
    SmallSpec,
    LargeSpec,
    Guess,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Judged,
    Refused,
    Asserted,
    Disputed,
    TooLarge,
    Repeated,
}

type Command = fn(&Rig, &Problem, &str, Ask) -> Result<Searched>;

/// The inputs that meet the fate, and those on which the wrong solution fails. Neither is a sample.
fn is_marked(list: &[i64]) -> bool {
    list.len() == 3 && list[0] == 2
}

fn is_exposing(list: &[i64]) -> bool {
    list.len() == 2 && list[0] > 1
}

fn small_lists() -> Vec<Vec<i64>> {
    let list = |length: u32, index: i64| (0..length).map(|place| 1 + index / 3_i64.pow(place) % 3).collect();
    (1..=3).flat_map(|length| (0..3_i64.pow(length)).map(move |index| list(length, index))).collect()
}

fn cell(from: From, fate: Fate, random: &mut Random) -> (Rig, Problem) {
    let forks = if random.one_in(2) { Forks::Allowed } else { Forks::Never };
    let rig = sums(Rig::with_pool(1 + random.below(3), forks), &[&[1], &[1, 1], &[3, 3, 1], &[1, 2, 3]]);
    let mut settings = REFERENCE.to_owned();
    match from {
        From::Program => {
            let times = if fate == Fate::Repeated { 3 } else { 1 };
            let all = Vec::from_iter(small_lists().iter().flat_map(|list| vec![as_input(list); times]));
            let listing = all.join("---\n");
            rig.program("all.bash", move |_| printing(&listing));
            rig.program("gen.bash", move |call| {
                printing(&all[call.job.arguments[0].parse::<usize>().unwrap() % all.len()])
            });
            settings += "generator = 'gen.bash {seed} {size}'\nenumerator = 'all.bash'\n";
        }
        From::SmallSpec => _ = rig.file("input.spec", SMALL_SPEC),
        From::LargeSpec => _ = rig.file("input.spec", &SMALL_SPEC.replace("n <= 3", "n <= 500")),
        From::Guess => {}
    }
    match fate {
        // A spec or a guess repeats small inputs by itself.
        Fate::Judged | Fate::Repeated => {}
        Fate::Refused => {
            let is_legal =
                |numbers: Vec<i64>| numbers.len() > 1 && numbers.iter().all(|&x| x > 0) && !is_marked(&numbers[1..]);
            rig.program("valid.bash", move |call| exiting(i32::from(!is_legal(numbers(&call.input()))), "no"));
            settings += "validator = 'valid.bash'\n";
        }
        Fate::Asserted => _ = rig.program("right.bash", adder(|list| is_marked(list).then(failed_assertion))),
        Fate::Disputed => {
            rig.program("other.bash", wrong_if(is_marked));
            settings = settings.replace("'right.bash'", "['right.bash', 'other.bash']");
        }
        Fate::TooLarge => _ = rig.program("right.bash", adder(|list| (is_marked(list) || list.len() > 50).then(hang))),
    }
    let problem = rig.problem_with(&settings);
    (rig, problem)
}

#[test]
fn no_wrong_solution_passes_no_right_one_fails_and_nothing_is_claimed_with_an_input_left_out() {
    let mut random = Random::new(1753);
    for (name, command) in [("stress", stress as Command), ("exhaust", exhaust)] {
        for from in [From::Program, From::SmallSpec, From::LargeSpec, From::Guess] {
            for fate in [Fate::Judged, Fate::Refused, Fate::Asserted, Fate::Disputed, Fate::TooLarge, Fate::Repeated] {
                let ((rig, problem), place) = (cell(from, fate, &mut random), format!("{name}, {from:?}, {fate:?}"));
                let run = || command(&rig, &problem, "a.bash", Ask::count(150));

                let passed = run();
                assert_ne!(status(&passed), 1, "{place}");
                let leaves_out = matches!(fate, Fate::Asserted | Fate::Disputed | Fate::TooLarge);
                if let Ok(passed) = &passed {
                    let is_complete = from == From::SmallSpec && !leaves_out;
                    assert_eq!(
                        matches!(passed.conclusion, Conclusion::Passed { complete: true }),
                        is_complete,
                        "{place}"
                    );
                    assert_eq!(record(passed).complete, is_complete, "{place}");
                    let says_all = passed.result.ok && passed.result.total == Some(passed.result.judged());
                    assert!(!says_all || !matches!(fate, Fate::Disputed | Fate::TooLarge), "{place}");
                }
                if matches!(fate, Fate::Judged | Fate::Repeated) {
                    assert_eq!(status(&passed), 0, "{place}");
                }

                rig.program("a.bash", wrong_if(is_exposing));
                let failed = run();
                assert_ne!(status(&failed), 0, "{place}");
                assert!(status(&failed) == 1 || status(&passed) != 0, "{place}");

                // On an illegal input anything is right, and on a disputed one nobody knows what is.
                rig.program("a.bash", wrong_if(is_marked));
                match fate {
                    Fate::Refused | Fate::Asserted => assert_eq!(status(&run()), status(&passed), "{place}"),
                    Fate::Disputed => assert_eq!(status(&run()), 3, "{place}"),
                    Fate::TooLarge => assert_ne!(status(&run()), 1, "{place}"),
                    Fate::Judged | Fate::Repeated => assert_eq!(status(&run()), 1, "{place}"),
                }
            }
        }
    }
}
