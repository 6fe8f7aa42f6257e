//! Standard streams and named files.

use crate::kit::{INTRUDER, acting, assert_acts, assert_cases, cases};
use crate::support::Site;

const USES_FILES: &str = "#include <stdio.h>\nint main(void) { int n = 0;\n\
    if (!freopen(\"task.in\", \"r\", stdin) || !freopen(\"task.out\", \"w\", stdout)) return 1;\n\
    if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", 2 * n); }\n";

#[test]
fn streams_behave_as_on_a_real_judge() {
    assert_acts("-t 20", &["stderr 8", "stdout 2", "close", "reopen", "seek", "map"].map(|act| (act, "AC", "")));
}

#[test]
fn a_failure_shows_the_end_of_standard_error_and_no_more() {
    let site = acting(&[]);
    site.case("1", "stderr 8\n", "other\n");
    let shown = site.judge("test actor.c --no-explain -t 20");
    assert!(shown.exits(1).prints("last words").stdout.len() < 20_000);
}

#[test]
fn endless_output_is_cut_off() {
    assert_acts("--output-limit 2M", &[("stdout 1000", "OLE", "2 MiB"), ("stdout 1", "AC", "")]);
}

#[test]
fn output_past_the_limit_is_ole_even_if_the_runtime_survives_it() {
    let site = Site::new();
    site.file("a.py", "for _ in range(10**5): print('x' * 1000)\n").case("1", "", "");
    assert_cases(&site.report("test a.py --output-limit 1M -t 20", 1), &[("OLE", "1 MiB")]);
}

#[test]
fn named_files_work_once_the_problem_names_them() {
    let site = Site::new();
    site.file("a.c", USES_FILES).case("1", "4\n", "8\n").case("2", "5\n", "10\n");
    site.judge("test a.c --no-explain").exits(1).prints("--input-file");
    site.judge("test a.c --input-file task.in --output-file task.out").exits(0);
    site.file("problem.toml", "input_file = 'task.in'\noutput_file = 'task.out'\n").judge("test a.c").exits(0);
    assert!(!site.path("task.out").exists());
}

#[test]
fn an_output_file_that_is_missing_or_a_link_is_no_output() {
    let site = Site::new();
    site.file("a.c", INTRUDER).case("1", "read nothing\n", "refused\n");
    site.case("2", format!("link {}\n", site.path("2.ans").display()), "done\n");
    let report = site.report("test a.c --output-file task.out --no-explain", 1);
    assert_cases(&report, &[("WA", "task.out, which was not written"); 2]);
}

#[test]
fn the_output_limit_holds_for_a_named_file() {
    let site = Site::new();
    let source = "#include <stdio.h>\nint main(void) { FILE *f = fopen(\"o.txt\", \"w\"); for (int i = 0; i < 1e8; i++) putc(' ', f); }";
    site.file("a.c", source).case("1", "", "");
    let report = site.report("test a.c --output-file o.txt --output-limit 1M --no-explain", 1);
    assert_eq!(cases(&report)[0]["verdict"], "OLE");
}
