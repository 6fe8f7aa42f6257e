//! Programs to judge, and ways to read a report.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::OnceLock;

use serde_json::Value;

use crate::support::Site;

pub const ACTOR: &str = include_str!("programs/actor.c");
pub const INTRUDER: &str = include_str!("programs/intruder.c");
/// Copies its input, so that a case's input is the output to be judged.
pub const ECHO: &str = "#include <unistd.h>\n\
    int main(void) { static char b[65536]; for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) != n) return 1; }\n";

pub fn echo() -> Site {
    let site = Site::new();
    site.file("echo.c", ECHO);
    site
}

/// `actor.c` with one case for each act, numbered from 1.
pub fn acting(acts: &[&str]) -> Site {
    let site = Site::new();
    site.file("actor.c", ACTOR);
    for (number, act) in (1..).zip(acts) {
        site.case(&number.to_string(), format!("{act}\n"), "ok\n");
    }
    site
}

pub fn cases(report: &Value) -> &[Value] {
    report["results"][0]["cases"].as_array().unwrap()
}

pub fn names(report: &Value) -> Vec<&str> {
    cases(report).iter().map(|case| case["name"].as_str().unwrap()).collect()
}

/// Checks each case's verdict, and some words of its message.
#[track_caller]
pub fn assert_cases(report: &Value, expected: &[(&str, &str)]) {
    assert_eq!(cases(report).len(), expected.len(), "{report:#}");
    for (case, (verdict, words)) in cases(report).iter().zip(expected) {
        let fits = case["verdict"] == *verdict && case["message"].as_str().unwrap().contains(words);
        assert!(fits, "expected {verdict} with {words:?}: {case:#}");
    }
}

/// Judges the actor on each row's act, and checks the row's verdict and words.
#[track_caller]
pub fn assert_acts(options: &str, rows: &[(&str, &str, &str)]) -> Value {
    let site = acting(&Vec::from_iter(rows.iter().map(|row| row.0)));
    let code = i32::from(rows.iter().any(|row| row.1 != "AC"));
    let report = site.report(&format!("test actor.c --no-explain {options}"), code);
    assert_cases(&report, &Vec::from_iter(rows.iter().map(|row| (row.1, row.2))));
    report
}

pub fn script(site: &Site, name: &str, text: &str) {
    site.file(name, text);
    fs::set_permissions(site.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs a tool that prepares a test.
#[track_caller]
pub fn prepare(site: &Site, line: &str) {
    let words = shlex::split(line).unwrap();
    let output = site.program(&words[0]).args(&words[1..]).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// This process's `PATH`, with a folder of the site before it.
pub fn path_led_by(site: &Site, folder: &str) -> String {
    format!("{}:{}", site.path(folder).display(), std::env::var("PATH").unwrap())
}

/// Whether this system grants these layers of confinement. In CI it must, so no test is skipped there.
pub fn granted(layers: &[&str]) -> bool {
    static WARNINGS: OnceLock<String> = OnceLock::new();
    let warnings = WARNINGS.get_or_init(|| echo().case("1", "1\n", "1\n").judge("test echo.c").exits(0).stderr.clone());
    let all = layers.iter().all(|layer| !warnings.contains(&format!("no {layer}")));
    assert!(all || std::env::var_os("JUDGE_TEST_ALL_TOOLS").is_none(), "{warnings}");
    if !all {
        crate::support::skip(warnings);
    }
    all
}
