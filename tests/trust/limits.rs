//! Time, memory and the ways in which a program ends.

use crate::kit::{acting, assert_acts, assert_cases, cases};
use crate::support::Site;

#[test]
fn a_right_answer_does_not_excuse_a_bad_ending() {
    assert_acts(
        "",
        &[
            ("exit 0", "AC", ""),
            ("exit 3", "RE", "code 3"),
            ("raise 11", "RE", "SIGSEGV (a bad index"),
            ("raise 8", "RE", "division"),
            ("raise 9", "RE", "SIGKILL"),
            ("assert 0", "RE", "SIGABRT (a failed assert"),
        ],
    );
}

#[test]
fn spinning_and_sleeping_are_told_apart() {
    assert_acts("-t 100ms", &[("spin 60000", "TLE", "still running"), ("sleep 100", "TLE", "idle")]);
}

#[test]
fn the_measured_time_decides_even_if_the_run_was_not_killed() {
    let report = assert_acts("-t 500ms", &[("spin 540", "TLE", "CPU time"), ("spin 100", "AC", "")]);
    assert!(cases(&report)[0]["cpu_ms"].as_f64().unwrap() >= 540.0);
    assert!(cases(&report)[1]["cpu_ms"].as_f64().unwrap() >= 100.0);
}

#[test]
fn the_time_of_threads_children_and_orphans_counts() {
    let slow = ["threads 150", "children 150", "orphans 150"].map(|act| (act, "TLE", "CPU time"));
    assert_acts("-t 250ms -j 1", &slow);
    assert_acts("", &["threads 5", "children 5", "orphans 5"].map(|act| (act, "AC", "")));
}

#[test]
fn a_time_out_beside_another_case_is_run_again_alone() {
    // Case 1 is slow only the first time, as on a crowded machine, and waits until case 2 has begun.
    let site = Site::new();
    let (marks, source) = (
        site.path(""),
        "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n\
        int main(void) { int role = getchar(); alarm(60); if (chdir(MARKS)) return 1;\n\
          if (role == '2') fopen(\"second\", \"w\");\n\
          else if (access(\"first\", F_OK)) { fopen(\"first\", \"w\");\n\
            while (access(\"second\", F_OK)) usleep(1000);\n\
            while (clock() < 20 * CLOCKS_PER_SEC) {} }\n\
          puts(\"ok\"); }\n",
    );
    site.file("a.c", format!("#define MARKS {marks:?}\n{source}")).case("1", "1\n", "ok\n").case("2", "2\n", "ok\n");
    assert_cases(&site.report("test a.c -t 500ms -j 2 --no-sandbox", 0), &[("AC", ""), ("AC", "")]);
    assert!(site.path("first").exists());
}

#[test]
fn passing_the_memory_limit_is_mle_wherever_the_memory_is() {
    let over = ["global 200", "heap 200", "heaps 30", "recurse 100000000"].map(|act| (act, "MLE", "64 MiB"));
    assert_acts("-m 64 -t 20", &over);
}

#[test]
fn only_touched_pages_count_and_each_counts_once() {
    let report = assert_acts("-m 64 -t 20", &[("global 1", "AC", ""), ("heap 32", "AC", ""), ("shared 30", "AC", "")]);
    let peak = cases(&report)[1]["memory_kib"].as_u64().unwrap();
    assert!((32 << 10..36 << 10).contains(&peak), "{peak}");
}

#[test]
fn the_stack_may_use_the_memory_limit() {
    assert_acts("-m 256 -t 20", &[("recurse 1000000", "AC", ""), ("local 20", "AC", "")]);
}

#[test]
fn test_data_is_not_charged_to_the_solution() {
    let site = acting(&[]);
    site.case("1", format!("nothing 0\n{}\n", " ".repeat(40 << 20)), "ok\n");
    let report = site.report("test actor.c", 0);
    assert!(cases(&report)[0]["memory_kib"].as_u64().unwrap() < 12 << 10, "{report:#}");
}

#[test]
fn a_sanitized_build_runs_under_a_small_limit() {
    crate::kit::echo().case("1", "1\n", "1\n").judge("test echo.c -m 32 --sanitize").exits(0);
}

#[test]
fn an_allocation_that_is_refused_outright_is_mle() {
    let site = Site::new();
    site.file("a.cpp", "int main() { char *volatile all = new char[1ULL << 60]; return all[0]; }").case("1", "", "");
    assert_cases(&site.report("test a.cpp --no-explain", 1), &[("MLE", "more memory")]);
}
