//! What a search reports, and what its pass rests on.

use crate::kit::{DOUBLE, EXHAUST, STRESS, c, doubling};
use crate::support::Outcome;

#[test]
fn a_failure_that_does_not_recur_is_still_a_failure() {
    let site = doubling();
    // Without confinement it can remember that it has failed once.
    let marker = site.path("failed").display().to_string();
    site.file("once.sh", format!("read n; ((n == 5)) && mkdir '{marker}' && n=0; echo $((2 * n))"));
    for search in [format!("stress once.sh {STRESS}"), format!("exhaust once.sh {EXHAUST}")] {
        site.judge(&format!("{search} --reference right.sh --no-sandbox")).exits(1).prints("varies from run to run");
        std::fs::remove_dir(&marker).unwrap();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_that_forks_hide_is_caught_by_the_periodic_sample() {
    let site = doubling();
    let two_faced = "import sys\nn = int(input())\nprint(2 * n + (sys._getframe().f_back is None and n % 100 == 28))\n";
    site.file("a.py", two_faced).file("all.sh", "for n in {1..130}; do echo $n; echo ---; done");
    let outcome = site.judge(&format!("exhaust a.py {EXHAUST} --reference right.sh --max-failures 1"));
    outcome.exits(1).says("disagreed on input 128").prints("WA  input 28 ");
}

#[test]
fn the_size_that_is_asked_for_is_reached_and_the_largest_is_printed() {
    let site = doubling();
    site.file("size.sh", "echo $(($2 - $1 % 2)); echo $1");
    site.file("small.sh", "read n; ((n < 150000)) && echo $((2 * n))");
    let stress =
        |words: &str| site.judge(&format!("stress {words} --generator 'size.sh {{seed}} {{size}}' --no-shrink"));
    for budget in ["--count 30", "--count 1", "--duration 10ms"] {
        stress(&format!("small.sh --size 200000 {budget}")).exits(1).prints("RE");
    }
    for budget in ["--count 30", "--count 1"] {
        stress(&format!("right.sh --size 200000 {budget}")).exits(0).prints("the largest size tried is 200,000");
    }
    // So short a search is unsure, unless the machine is very fast.
    for (size, largest) in [("--size 200000", "200,000"), ("", "100")] {
        let short = stress(&format!("right.sh {size} --duration 10ms"));
        short.exits(if short.stdout.contains("there was time for only") { 3 } else { 0 });
        short.prints(&format!("the largest size tried is {largest}"));
    }
    stress("right.sh --count 41").exits(0).prints("the largest size tried is 2\n");
}

#[test]
fn a_pass_says_what_it_rests_on() {
    let site = doubling();
    site.file("a.sh", format!("{DOUBLE}\n")).file("valid.sh", "read n; [[ $n =~ ^[1-6]$ ]]");
    let stress = format!("stress a.sh {STRESS} --reference right.sh");
    site.judge(&stress).exits(0).prints("answers come from the reference right.sh").prints("inputs were not validated");
    site.judge(&format!("{stress} --validator valid.sh")).exits(0).lacks("not validated");
    assert_eq!(site.report(&stress, 0)["results"][0]["basis"]["answers_from"], "right.sh");
    site.judge(&format!("stress right.sh {STRESS} --reference right.sh")).exits(0).prints("the reference itself");

    site.judge("test a.sh -p p --reference right.sh").exits(0).lacks("reference");
    site.file("p/3.in", "3\n").judge("test a.sh -p p --reference right.sh").exits(0).prints("answers come from");
    site.case("q/1", "1\n", "")
        .file("mute.sh", "true")
        .judge("test mute.sh -p q")
        .exits(0)
        .prints("every answer is empty");
}

#[test]
fn the_debug_log_shows_commands_cache_decisions_and_reruns() {
    let site = doubling();
    site.file("a.c", c("int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", 2 * n);"));
    let logged = |level: &str, line: &str| {
        let mut command = site.command(line);
        command.env("JUDGE_LOG", level);
        Outcome::of(command, "")
    };
    let search = logged("debug", &format!("stress a.c {STRESS} --reference right.sh"));
    search.exits(0).says("compile: ").says("gen.sh 5 < 0 B: exited with code 0");
    if cfg!(target_os = "linux") {
        search.says("re-run of a.c");
    }
    site.file("p/solutions/accepted/a.sh", DOUBLE).judge("verify p").exits(0).lacks("DEBUG");
    logged("debug", "verify p").exits(0).says("cache: 2 results of accepted/a.sh are known");
    logged("loud", "verify p").exits(2).says("JUDGE_LOG");
}
