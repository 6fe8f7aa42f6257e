//! `exhaust` with an enumerator of the user's own.

use serde_json::json;

use crate::fixtures::{c, contents, inputs, reproduction, result, sums};
use crate::support::Site;

const PAIRS: &str = "--enumerator 'all.py {size}' --reference right.c --no-explain";

/// Every pair of numbers from 88 up, `size` values each.
fn pairs() -> Site {
    let site = sums();
    let enumerator = "import sys\nvalues = range(88, 88 + int(sys.argv[1]))
print('---\\n'.join(f'2\\n{a} {b}\\n' for a in values for b in values), end='')\n";
    site.file("all.py", enumerator);
    site
}

#[test]
fn every_input_is_judged_up_to_the_size() {
    let site = pairs();
    site.judge(&format!("exhaust right.c {PAIRS}")).exits(0).prints("right on all 16 inputs");
    site.judge(&format!("exhaust wrong.c {PAIRS} --size 3")).exits(0).prints("right on all 9 inputs");
}

#[test]
fn it_stops_at_the_first_five_failures_at_any_jobs() {
    let site = pairs();
    for jobs in [1, 4] {
        let report = site.report(&format!("exhaust wrong.c {PAIRS} -j {jobs}"), 1);
        assert_eq!(inputs(&report), ["2\n88 91\n", "2\n89 91\n", "2\n90 91\n", "2\n91 88\n", "2\n91 89\n"]);
        assert_eq!(result(&report)["counts"], json!({"AC": 9, "WA": 5}));
    }
}

#[test]
fn several_solutions_are_counted_in_full() {
    let report = pairs().report(&format!("exhaust wrong.c right.c {PAIRS} --max-failures 0"), 1);
    assert_eq!(report["results"][0]["counts"], json!({"AC": 9, "WA": 7}));
    assert_eq!(report["results"][1]["counts"], json!({"AC": 16}));
}

#[test]
fn failures_are_saved_with_their_answers_once() {
    let site = pairs();
    for _ in 0..2 {
        let outcome = site.judge(&format!("exhaust wrong.c {PAIRS} --max-failures 2 --out found"));
        site.judge(&format!("{} --no-explain", reproduction(outcome.exits(1)))).exits(1).prints("179");
        assert_eq!(contents(&site, "found", ".ans"), ["179\n", "180\n"]);
    }
}

#[test]
fn a_faulty_enumerator_is_not_the_solutions_fault() {
    let site = pairs();
    site.file("valid.c", c("get(); return get() == 89;"));
    site.judge(&format!("exhaust right.c {PAIRS} --validator valid.c"))
        .exits(2)
        .says("the enumerator's input 5 is invalid");
    site.file("all.py", "print('1\\n1\\n---')\nraise SystemExit(3)\n");
    site.judge(&format!("exhaust right.c {PAIRS}")).exits(2).says("the enumerator all.py exited with code 3");
}

#[test]
fn it_needs_something_to_judge_by() {
    pairs().judge("exhaust wrong.c --enumerator 'all.py 2'").exits(2).says("--reference");
}
