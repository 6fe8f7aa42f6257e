//! Finding cases and pairing their files.

use std::os::unix::fs::symlink;

use crate::kit::{ECHO, echo, names};

const LAYOUTS: [(&str, &str); 17] = [
    ("test/sample-#.in", "test/sample-#.out"),
    ("in#.txt", "ans#.txt"),
    ("in_#.txt", "out_#.txt"),
    ("echo_#.in", "echo_#.ans"),
    ("input/input#.txt", "output/output#.txt"),
    ("in/random_#.in", "out/random_#.out"),
    ("1-#.in", "1-#.ans"),
    ("input#.txt", "output#.txt"),
    ("a.in#", "a.ou#"),
    ("a.in#", "a.out#"),
    ("in/#", "out/#"),
    ("in/case#.txt", "out/case#.txt"),
    ("#.in", "#.out"),
    ("I.#", "O.#"),
    ("task.g1-#.in", "task.g1-#.sol"),
    ("test_#/input.txt", "test_#/output.txt"),
    ("tests/#", "tests/#.a"),
];

#[test]
fn every_layout_is_paired_in_natural_order_nested_zipped_and_in_capitals() {
    let site = echo();
    for (index, (input, answer)) in LAYOUTS.into_iter().enumerate() {
        let mut files = Vec::new();
        for number in ["10", "2"] {
            for pattern in [input, answer] {
                let name = pattern.replace('#', number);
                files.push((format!("DEEP/{}", name.to_uppercase()), format!("{number}0\n")));
                files.push((name, format!("{number}\n")));
            }
        }
        for (name, content) in &files {
            site.file(&format!("{index}/{name}"), content);
        }
        site.file(&format!("{index}.zip"), crate::archives::zipped(&files));
        for problem in [index.to_string(), format!("{index}.zip")] {
            let report = site.report(&format!("test echo.c -p {problem}"), 0);
            let is_tenth = Vec::from_iter(names(&report).iter().map(|name| name.contains("10")));
            assert_eq!(is_tenth, [false, true, false, true], "{input}: {:?}", names(&report));
            assert_eq!(report["results"][0]["counts"]["AC"], 4, "{input}");
        }
    }
}

#[test]
fn every_layout_is_found_beside_a_source() {
    let site = echo();
    crate::kit::prepare(&site, "gcc echo.c -o echo");
    for (index, (input, answer)) in LAYOUTS.into_iter().enumerate() {
        for pattern in [input, answer] {
            site.file(&format!("{index}/{}", pattern.replace('#', "1")), "1\n");
        }
        std::fs::hard_link(site.path("echo"), site.path(&format!("{index}/echo"))).unwrap();
        assert_eq!(site.report(&format!("test {index}/echo"), 0)["results"][0]["counts"]["AC"], 1, "{input}");
    }
}

#[test]
fn a_contest_in_one_folder_gives_each_source_its_own_cases() {
    let site = echo();
    site.file("a.c", ECHO).file("b.c", ECHO).case("a_1", "1\n", "1\n").case("b_1", "1\n", "2\n");
    assert_eq!(names(&site.report("test a.c", 0)), ["a_1"]);
}

#[test]
fn the_cph_extensions_cases_are_found() {
    let site = echo();
    let saved = r#"{"name":"A","timeLimit":3000,"memoryLimit":64,"tests":[{"id":1,"input":"5","output":"5"}]}"#;
    let report = site.file(".cph/.echo.c_0123abcd.prob", saved).report("test echo.c", 0);
    assert_eq!((names(&report), &report["results"][0]["time_limit_ms"]), (vec!["cph/1"], &3000.0.into()));
}

#[test]
fn an_ans_file_outranks_an_out_file() {
    echo().case("1", "1\n", "1\n").file("1.out", "stale\n").judge("test echo.c").exits(0);
}

#[test]
fn an_input_without_an_answer_is_shown_and_never_passes() {
    let site = echo();
    site.file("2.in", "what it printed\n")
        .judge("test echo.c")
        .exits(2)
        .prints("what it printed")
        .prints("nothing was judged");
    let report = site.case("1", "1\n", "1\n").report("test echo.c", 0);
    assert_eq!((&report["results"][0]["counts"]["AC"], &report["results"][0]["not_judged"]), (&1.into(), &1.into()));
}

#[test]
fn litter_and_lone_answers_are_ignored_with_a_warning() {
    let site = echo();
    site.case("1", "1\n", "1\n");
    let litter = [".DS_Store", "__MACOSX/1.in", "._1.in", "1.in~", "7.ans"];
    litter.iter().for_each(|name| _ = site.file(name, "junk"));
    // How Emacs marks a file that is being edited.
    symlink("user@host.1", site.path(".#1.in")).unwrap();
    let shown = site.judge("test echo.c -p . --format json");
    assert_eq!(names(&shown.exits(0).json()), ["1"]);
    litter.iter().for_each(|name| _ = shown.says(name.trim_end_matches("/1.in")));
}

#[test]
fn links_are_followed_and_loops_end() {
    let site = echo();
    site.case("elsewhere/1", "1\n", "1\n").case("p/2", "2\n", "2\n");
    for (target, link) in [("../elsewhere", "p/linked"), (".", "p/again"), ("knot", "p/knot")] {
        symlink(target, site.path(link)).unwrap();
    }
    let shown = site.judge("test echo.c -p p --format json");
    assert_eq!(names(&shown.exits(0).says("loops").json()), ["2", "linked/1"]);
    symlink("gone", site.path("p/3.in")).unwrap();
    site.judge("test echo.c -p p").exits(2).says("3.in");
}

#[test]
fn a_web_of_links_ends() {
    let site = echo();
    for from in 0..14 {
        site.file(&format!("p/{from}x/notes"), "");
        (0..14).for_each(|to| symlink(format!("../{to}x"), site.path(&format!("p/{from}x/to{to}"))).unwrap());
    }
    let shown = site.case("p/1", "1\n", "1\n").judge("test echo.c -p p");
    assert!(shown.exits(2).says("links").stderr.len() < 2000);
}
