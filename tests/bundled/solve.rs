//! The oracles and the validators, through `judge solve`.

use crate::support::{Outcome, Site};

fn solve(options: &str, input: &str) -> Outcome {
    Site::new().judge_with_input(&format!("solve -p {options}"), input)
}

#[test]
fn boards_are_solved_and_explained() {
    let board = "bwwb\nbbwb\nbwwb\nbwww\n";
    assert_eq!(solve("poj1753", board).exits(0).stdout, "4\n");
    assert_eq!(solve("poj1753", "bwbw\nwwww\nbbwb\nbwwb\n").exits(0).stdout, "Impossible\n");
    solve("poj1753 --explain", board).exits(0).prints("4 moves, in any order").prints("4: row");
    solve("poj1753 --explain", "bbww\nbwww\nwwww\nwwww\n").prints("1: row 1, col 1").prints("[b] b  w  w");
}

#[test]
fn figures_are_solved_and_explained() {
    assert_eq!(solve("one-stroke", "2 1\n2 1 1 1\n").exits(0).stdout, "2 1\n");
    for (figure, reason) in [
        ("2 1\n2 1 1 1\n", "Start at 2; from 1 the arrows do not balance"),
        ("2 1\n1 2 2 0\n", "No point is odd"),
        ("4 3\n1 2 1 0\n1 3 1 0\n1 4 1 0\n", "too many odd points: there are 4"),
        ("4 2\n1 2 2 0\n3 4 2 0\n", "separate pieces"),
        ("3 2\n1 2 1 1\n3 2 1 1\n", "the arrows cannot balance"),
    ] {
        solve("one-stroke --explain", figure).exits(0).prints(reason);
    }
}

#[test]
fn a_malformed_input_is_refused_with_its_line_and_column() {
    for (problem, input, fault) in [
        ("poj1753", "bwwb\nbbxb\nbwwb\nbwww\n", "line 2, column 3: expected `b` or `w`"),
        ("poj1753", "bwwb\nbbwb\nbwwbb\nbwww\n", "line 3, column 5"),
        ("poj1753", "bwwb\nbbwb\nbwwb\n", "line 4, column 1"),
        ("one-stroke", "2 1\n1 3 1 0\n", "line 2, column 3: v is 3"),
        ("one-stroke", "2 99999999999999999999999\n", "line 1, column 3: m is"),
        ("one-stroke", "2 2\n1 2 1000000 0\n1 2 1 0\n", "line 3, column 5: the sum of all k"),
    ] {
        solve(problem, input).exits(2).says(fault);
    }
}
