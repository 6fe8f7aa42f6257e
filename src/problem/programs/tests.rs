//! What each of the problem's programs is handed.

use crate::rig::{Rig, double};
use crate::run::fake::{Call, exiting, printing};

/// Checks that a program got the word `table.txt`, and that file too.
#[track_caller]
fn assert_has_table(call: &Call) {
    let place = call.job.arguments.iter().position(|word| word == "table.txt").unwrap();
    assert_eq!(call.file(place), "rows");
}

#[test]
fn a_validator_a_reference_and_an_enumerator_get_their_words_and_files() {
    let rig = Rig::new();
    for role in ["valid.sh", "right.sh", "all.sh"] {
        rig.file("table.txt", "rows").program(role, |call| {
            assert_has_table(call);
            double(call)
        });
    }
    let problem = rig.problem_with(
        "validator = 'valid.sh table.txt'\nreference = 'right.sh table.txt'\nenumerator = 'all.sh table.txt'\n\
         input_file = 'a.in'",
    );
    rig.pool.with_slot(|slot| {
        let input = "21\n".to_owned().into();
        assert_eq!(problem.validate_new(slot, &input).unwrap(), None);
        // The reference gets the input on its standard stream too.
        let answer = problem.new_trial(slot, "new", &input).unwrap().answer.unwrap();
        assert_eq!(&answer.bytes().unwrap()[..], b"42");
        assert_eq!(problem.roles.enumerator.as_ref().unwrap().enumerate(slot, None).unwrap().count, 1);
    });
}

#[test]
fn in_a_dialogue_both_get_their_files_and_the_reference_is_not_shown_the_answer() {
    let rig = Rig::new();
    rig.cases("", &[2]).file("table.txt", "rows").program("right.sh", |call| {
        assert_has_table(call);
        printing(4)
    });
    rig.program("talk.sh", |call| {
        assert_has_table(call);
        assert_eq!((call.job.take, &*call.file(2)), (Some(&*call.job.arguments[1]), ""));
        exiting(0, "")
    });
    let problem = rig.problem_with("interactor = 'talk.sh table.txt'\nreference = 'right.sh table.txt'");
    rig.pool.with_slot(|slot| {
        let stored = problem.stored_trial(slot, &problem.cases[0]).unwrap();
        assert!(problem.answer(slot, &stored).unwrap().is_some());
    });
}
