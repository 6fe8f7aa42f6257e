//! As near to macOS as Linux comes: the POSIX engine, clang with libc++, no static linking, and a stack of 64 MiB.

use std::process::Command;

use crate::fallbacks::assert_verdicts;
use crate::kit::{ACTOR, assert_cases, path_led_by, script};
use crate::support::{JUDGE, Outcome, Site, installed};

/// A site whose `gcc` and `g++` are clang, as Apple's are.
fn with_clang() -> Option<Site> {
    let site = Site::with_own_cache();
    for (name, real) in [("gcc", "clang"), ("g++", "clang++ -stdlib=libc++")] {
        let refusal = r#"case " $* " in *" -static "*) echo "ld: library not found for -lcrt0.o" >&2; exit 1; esac"#;
        script(&site, &format!("bin/{name}"), &format!("#!/bin/sh\n{refusal}\nexec {real} \"$@\"\n"));
    }
    installed("clang").then_some(site)
}

fn start(site: &Site) -> Command {
    let mut command = site.program("sh");
    let path = path_led_by(site, "bin");
    command.args(["-c", r#"ulimit -s 65520 && exec "$0" "$@""#, JUDGE]).env("PATH", path).env("JUDGE_ENGINE", "posix");
    command
}

fn judge(site: &Site, line: &str) -> Outcome {
    let mut command = start(site);
    command.args(line.split(' '));
    Outcome::of(command, "")
}

#[test]
fn every_verdict_is_reached() {
    if let Some(site) = with_clang() {
        assert_verdicts(&site, &|| start(&site), "leave-in-group");
    }
}

#[test]
fn a_crash_under_the_cap_on_the_stack_is_explained() {
    let Some(site) = with_clang() else { return };
    site.file("actor.c", ACTOR).case("1", "local 20\n", "ok\n").case("2", "local 100\n", "ok\n");
    let report = judge(&site, "test actor.c -t 20 --no-explain --format json").exits(1).json();
    assert_cases(&report, &[("AC", ""), ("RE", "SIGSEGV")]);
    assert!(report.to_string().contains("caps the stack at 64 MiB"), "{report}");
    site.case("2", "recurse 100000000\n", "ok\n");
    judge(&site, "test actor.c -t 20 --no-explain").exits(3).prints("may have filled the stack");
}

#[test]
fn a_source_that_includes_the_whole_library_is_built_and_swept() {
    let Some(site) = with_clang() else { return };
    site.file("empty.cpp", "#include <cstddef>\nint main() {}\n");
    if !site.program(site.path("bin/g++")).arg("empty.cpp").output().unwrap().status.success() {
        assert!(std::env::var_os("JUDGE_TEST_ALL_TOOLS").is_none(), "libc++ is not installed");
        return crate::support::skip("libc++ is not installed");
    }
    let source = "#include <bits/stdc++.h>\n#ifndef _LIBCPP_VERSION\n#error\n#endif\n\
        int main() { std::vector<int> all(1); std::cin >> all[0]; std::cout << std::min(all[0], 2); }\n";
    site.file("a.cpp", source).file("same.sh", "cat\n").file("input.spec", "n\n1 <= n <= 3\n");
    let outcome = judge(&site, "exhaust a.cpp --spec input.spec --reference same.sh -t 20 --no-explain --format json");
    assert_eq!(outcome.exits(1).json()["results"][0]["counts"], serde_json::json!({"AC": 2, "WA": 1}));
}
