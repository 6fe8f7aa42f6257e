//! A reference must be seen to read its input and to answer it.

use crate::kit::{EXHAUST, STRESS, c, doubling, judging};

const DOUBLES: &str = "int n = 0; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n);";
const OPENS_INPUT: &str = "freopen(\"sum.in\", \"r\", stdin);";
const OPENS_OUTPUT: &str = "freopen(\"sum.out\", \"w\", stdout);";

#[test]
fn a_reference_that_uses_files_is_refused_with_the_options_that_it_needs() {
    for (opens, what, options) in [
        (format!("{OPENS_INPUT}\n{OPENS_OUTPUT}"), "never read its input", "--input-file sum.in --output-file sum.out"),
        (OPENS_INPUT.into(), "never read its input", "--input-file sum.in"),
        (OPENS_OUTPUT.into(), "never printed", "--output-file sum.out"),
    ] {
        let site = doubling();
        site.file("brute.c", c(&format!("{opens}\n{DOUBLES}"))).file("q/1.in", "1\n");
        site.file("a.c", c(&format!("{opens}\n{}", DOUBLES.replace("2 * n", "3 * n"))));
        let stress = format!("stress a.c {STRESS}");
        let makers =
            ["gen --generator gen.sh --count 2 --out new", "gen --answers -p q", "solve q/1.in", "test a.c -p q"];
        for line in makers.into_iter().chain([&*stress, &format!("exhaust a.c {EXHAUST}"), "verify p"]) {
            site.judge(&format!("{line} --reference brute.c")).exits(2).says(what).says(options);
        }
        assert!(!site.path("new").exists() && !site.path("q/1.ans").exists());
        site.judge(&format!("{stress} --reference brute.c {options}")).exits(1).prints("WA");
    }
}

#[test]
fn a_reference_that_never_runs_or_never_flushes_is_refused() {
    let site = doubling();
    site.file("uncalled.py", "def main():\n    print(2 * int(input()))\n");
    site.file("unflushed.py", "import os\nprint(2 * int(input()))\nos._exit(0)\n");
    for (name, what) in [("uncalled.py", "never read its input"), ("unflushed.py", "never printed")] {
        site.judge(&format!("stress {name} {STRESS} --reference {name}")).exits(2).says(what);
    }
}

#[test]
fn every_way_of_reading_counts() {
    let site = doubling();
    site.file("mapped.py", "import mmap\nprint(2 * int(mmap.mmap(0, 0, prot=mmap.PROT_READ).read()))\n");
    site.file("opened.py", "print(2 * int(open('/dev/stdin').read()))\n");
    for name in ["mapped.py", "opened.py"] {
        site.judge(&format!("stress right.sh {STRESS} --reference {name}")).exits(0).prints("right on 6 inputs");
    }
}

#[test]
fn no_input_a_constant_answer_and_a_mostly_empty_one_stay_possible() {
    let site = doubling();
    site.file("hello.sh", "echo hello").file("empty/1.in", "");
    site.judge("test hello.sh -p empty --reference hello.sh").exits(0);
    site.case("constant/1", "5\n", "hello\n");
    site.judge(&format!("stress hello.sh -p constant {STRESS} --reference hello.sh")).exits(0);
    let site = doubling();
    site.file("rare.sh", "read n; ((n != 6)) || echo six").file("silent.sh", "true");
    site.judge(&format!("stress silent.sh {STRESS} --reference rare.sh")).exits(1).prints("expected \"six\"");
}

#[test]
fn a_reference_whose_answer_varies_is_to_blame() {
    let site = doubling();
    site.file("dice.py", "import random\ninput()\nprint(random.getrandbits(60))\n");
    site.judge(&format!("stress right.sh {STRESS} --reference dice.py")).exits(2).says("dice.py cannot be trusted");
}

#[test]
fn a_reference_that_fails_a_stored_case_gives_no_new_answers() {
    let site = doubling();
    site.file("same.sh", site.read("wrong.sh") + "# written by the same hand\n").file("p/new.in", "5\n");
    let maker = "gen -p p --generator gen.sh --count 1 --out p/more".into();
    for command in judging("wrong.sh").into_iter().skip(1).chain([maker]) {
        site.judge(&format!("{command} --reference same.sh")).exits(2).says("same.sh fails case all/2");
    }
    assert!(!site.path("p/more").exists());
    site.judge("gen -p p --answers --reference same.sh").exits(2).says("same.sh fails case all/2");
    assert!(!site.path("p/new.ans").exists());
}
