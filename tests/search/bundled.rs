//! Searches on the bundled problems, which need nothing but a solution.

use crate::fixtures::{c, contents, flip, inputs, reproduction, result};
use crate::support::Site;

#[test]
fn a_right_flip_solution_passes_stress() {
    let site = Site::new();
    site.file("a.c", flip(16));
    site.judge("stress a.c -p poj1753 --count 300").exits(0).prints("right on 300 inputs");
}

#[test]
fn a_rare_answer_is_drawn_at_once_and_shrinks_to_the_board_that_exhaust_finds_first() {
    let site = Site::new();
    site.file("a.c", flip(5));
    let stress = site.judge("stress a.c -p poj1753 --seed 1000 --count 8 --no-explain --out stressed");
    site.judge(&format!("{} --no-explain", reproduction(stress.exits(1)))).exits(1).prints("Impossible");
    assert_eq!(contents(&site, "stressed", ".ans"), ["6\n"]);
    let exhaust = site.report("exhaust a.c -p poj1753 --max-failures 1 --no-explain", 1);
    assert_eq!(inputs(&exhaust), contents(&site, "stressed", ".in"));
    site.judge("gen -p poj1753 --seed 1000 --count 8 --out drawn").exits(0);
    assert!(contents(&site, "drawn", ".ans").contains(&"6\n".into()));
    site.judge("gen -p poj1753 --count 20 --with answer=5 --out narrowed").exits(0);
    assert_eq!(contents(&site, "narrowed", ".ans"), ["5\n"; 20]);
}

#[test]
fn a_figure_shrinks_by_its_structure() {
    let site = Site::new();
    site.file("a.c", c("get(); if (get() > 2) abort(); for (;;) get();"));
    let line = "stress a.c -p one-stroke --seed 1 --count 50 --with size=30 --shrink-time 5m --no-explain";
    let report = site.report(line, 1);
    let [shrunk, original] = inputs(&report)[..] else { panic!("{report}") };
    assert!(original.lines().count() > shrunk.lines().count() + 2, "{original}");
    assert_eq!(shrunk.lines().count(), 4, "{shrunk}");
    assert_eq!(result(&report)["search"]["shrinking"]["validated"], true);
}
