//! `judge exhaust` over every board and every small figure.

use serde_json::json;

use crate::in_repository;
use crate::support::Site;

#[test]
fn a_solution_that_is_wrong_on_one_board_is_caught_and_the_board_is_named() {
    let site = Site::new();
    let right = include_str!("../../solutions/poj1753/accepted/subsets.c");
    site.file("one.c", right.replace("int fewest = 17;", "int fewest = board == 0x8200 ? 3 : 17;"));
    site.judge("test one.c -p poj1753").exits(0);
    let report = site.report("exhaust one.c -p poj1753 --max-failures 1 --no-explain", 1);
    let result = &report["results"][0];
    assert_eq!((&result["total"], &result["counts"]["WA"]), (&json!(65_536), &json!(1)));
    assert_eq!(result["cases"][0]["input"], "bwww\nwwbw\nwwww\nwwww\n");
}

/// The one sweep of all boards, which takes a while.
#[test]
fn knowing_only_the_white_goal_is_wrong_on_761_boards() {
    let solution = in_repository("solutions/poj1753/wrong_answer/white_only.cpp");
    let report = Site::new().report(&format!("exhaust {solution} -p poj1753 --max-failures 0 --no-explain"), 1);
    assert_eq!(report["results"][0]["counts"], json!({"AC": 65_536 - 761, "WA": 761}));
}

#[test]
fn the_enumeration_of_figures_has_the_known_counts() {
    let (site, solution) = (Site::new(), in_repository("solutions/one-stroke/accepted/trails.cpp"));
    let sweep = |size: u32| site.judge(&format!("exhaust {solution} -p one-stroke --size {size}"));
    sweep(2).exits(0).prints("right on all 6 figures (4 can be drawn)");
    sweep(3).exits(0).prints("right on all 342 figures (174 can be drawn)");
    // It is refused before the stored cases, on which this would fail, are run.
    let refused = site.file("a.sh", "exit 1").judge("exhaust a.sh -p one-stroke --size 5");
    refused.exits(2).says("282,475,248 figures, too many to finish").lacks("simpler");
}
