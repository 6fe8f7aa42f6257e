//! `gen` and `add`.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::fixtures::{ALL_WHITE, SUMS, c, contents, generator, names, sums};
use crate::support::{Site, eventually};

fn distinct(texts: Vec<String>) -> usize {
    BTreeSet::from_iter(texts).len()
}

#[test]
fn boards_are_distinct_and_spread_over_all_eight_answers() {
    let site = Site::new();
    site.judge("gen -p poj1753 --count 16 --seed 3 --out new").exits(0).prints("wrote 16 cases");
    assert_eq!(distinct(contents(&site, "new", ".in")), 16);
    assert_eq!(distinct(contents(&site, "new", ".ans")), 8);
    site.judge("verify new").exits(0).prints("inputs and answers checked");
}

#[test]
fn one_answer_can_be_asked_for_until_none_is_left() {
    let site = Site::new();
    site.judge("gen -p poj1753 --count 3 --with answer=0 --out new").exits(2).says("only 2 exist");
    assert!(!site.path("new").exists());
    site.judge("gen -p poj1753 --count 2 --with answer=0 --out new").exits(0);
    assert_eq!(contents(&site, "new", ".ans"), ["0\n", "0\n"]);
    site.judge("gen -p poj1753 --count 1 --with answer=0 --out new").exits(2).says("only 0 new");
}

#[test]
fn figures_can_be_asked_for_by_level_size_and_shape() {
    let site = Site::new();
    site.judge(
        "gen -p one-stroke --count 3 --seed 1 --size 12 --with level=1 --with shape=ring --with broken=no --out new",
    )
    .exits(0);
    for input in contents(&site, "new", ".in") {
        assert!(input.starts_with("12 12\n"), "{input}");
    }
    site.judge("verify new").exits(0);
}

#[test]
fn a_seed_gives_the_same_bytes_at_any_jobs() {
    let site = sums();
    for (name, problem) in [("flip", "-p poj1753"), ("stroke", "-p one-stroke"), ("sums", SUMS)] {
        let [one, many] = [1, 5].map(|jobs| {
            site.judge(&format!("gen {problem} --count 6 --seed 9 -j {jobs} --out {name}{jobs}")).exits(0);
            [".in", ".ans"].map(|suffix| contents(&site, &format!("{name}{jobs}"), suffix))
        });
        assert_eq!((one[0].len(), &one), (6, &many));
    }
}

#[test]
fn cases_that_are_there_are_neither_repeated_nor_overwritten() {
    let site = Site::new();
    site.case("new/gen-1", ALL_WHITE, "mine\n");
    for _ in 0..2 {
        site.judge("gen -p poj1753 --count 8 --seed 0 --out new").exits(0);
    }
    assert_eq!(distinct(contents(&site, "new", ".in")), 17);
    assert_eq!([site.read("new/gen-1.in"), site.read("new/gen-1.ans")], [ALL_WHITE, "mine\n"]);
}

#[test]
fn the_recorded_command_makes_the_cases_again() {
    let site = Site::new();
    site.judge("gen -p one-stroke --count 3 --out new").exits(0).prints("seed");
    let (first, origins) = (contents(&site, "new", ".in"), site.read("new/origins.tsv"));
    assert_eq!(origins.lines().count(), 3);
    std::fs::remove_dir_all(site.path("new")).unwrap();
    site.judge(origins.split('\t').nth(1).unwrap().strip_prefix("judge ").unwrap()).exits(0);
    assert_eq!(contents(&site, "new", ".in"), first);
}

#[test]
fn a_generator_that_runs_dry_says_so() {
    let site = sums();
    site.file("few.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { printf(\"1\\n%d\\n\", atoi(words[1]) % 3); }\n");
    site.judge("gen --generator few.c --reference right.c --count 5 --out new").exits(2).says("only 3 new");
}

#[test]
fn nothing_is_written_that_the_validator_or_the_checker_rejects() {
    let site = sums();
    site.file("no.c", c("return 1;"));
    site.judge(&format!("gen {SUMS} --validator no.c --out new")).exits(2).says("invalid input");
    site.judge(&format!("gen {SUMS} --checker no.c --out new")).exits(2).says("the checker rejects");
    site.judge("gen --generator gen.py --out new").exits(2).says("--reference");
    assert!(names(&site, "new", "").is_empty());
}

#[test]
fn all_writes_the_enumeration() {
    let site = sums();
    site.file("all.py", "print('1\\n5\\n---\\n2\\n3 4\\n---\\n1\\n5')\n");
    site.judge("gen --all --enumerator all.py --reference right.c --out new").exits(0);
    assert_eq!(contents(&site, "new", ".ans"), ["5\n", "7\n"]);
}

#[test]
fn an_interrupted_run_leaves_only_whole_cases() {
    let site = sums();
    site.file("gen.py", generator("print(20000)\nprint(*range(int(sys.argv[1]), int(sys.argv[1]) + 20000))"));
    let mut child = site
        .command(&format!("gen {SUMS} --count 3000 --out new"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("some cases are written", || names(&site, "new", ".in").len() > 2);
    assert!(site.program("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!(names(&site, "new", "").len(), 2 * names(&site, "new", ".in").len() + 1);
    site.judge("test right.c -p new").exits(0);
}

#[test]
fn missing_answers_are_filled_in_and_others_left_alone() {
    let site = sums();
    site.case("cases/a", "1\n1\n", "  1\n\n").file("cases/deep/b.in", "2\n1 2\n").file("cases/input3.txt", "1\n8\n");
    site.judge("gen --answers -p cases --reference right.c").exits(0).prints("wrote 2 answers");
    assert_eq!(
        ["a.ans", "deep/b.ans", "output3.txt"].map(|name| site.read(&format!("cases/{name}"))),
        ["  1\n\n", "3\n", "8\n"]
    );
    site.judge("gen --answers -p cases --reference right.c").exits(0).prints("wrote 0 answers");
    site.file("boards/white.in", ALL_WHITE).judge("gen --answers -p poj1753 --out boards").exits(0);
    assert_eq!(site.read("boards/white.ans"), "0\n");
}

#[test]
fn add_takes_the_answer_from_the_oracle_and_refuses_what_is_wrong() {
    let site = Site::new();
    site.file("mine/problem.toml", "bundled = \"poj1753\"\n");
    site.judge_with_input("add -p mine", "wwww\n").exits(2).says("invalid");
    site.judge_with_input("add -p mine --answer-text 3", ALL_WHITE).exits(2).says("rejects that answer");
    site.judge_with_input("add -p mine", ALL_WHITE.replace('\n', "\r\n")).exits(0).prints("added-1.in");
    site.judge_with_input("add -p mine", ALL_WHITE).exits(2).says("already the case added-1");
    assert_eq!([".in", ".ans"].map(|suffix| contents(&site, "mine", suffix)), [[ALL_WHITE], ["0\n"]]);
}

#[test]
fn add_takes_a_name_and_an_answer_and_never_overwrites() {
    let site = sums();
    site.case("cases/1", "1\n1\n", "1\n").file("input", "2\n1 2\n").file("answer", "3\n");
    site.judge("add input -p cases --answer answer --name 1").exits(2).says("already has a case named 1");
    site.judge("add input -p cases --answer answer --name edge/two").exits(0);
    assert_eq!([site.read("cases/1.ans"), site.read("cases/edge/two.ans")], ["1\n", "3\n"]);
    site.judge("test right.c -p cases").exits(0).prints("2 of 2 cases");
    site.judge_with_input("add -p cases", "1\n9\n").exits(0).says("no answer");
}
