//! What a solution cannot do. Every target is the test's own.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use crate::kit::{INTRUDER, acting, assert_cases, cases, granted};
use crate::processes::{named, unique_name};
use crate::support::{JUDGE, Outcome, Site};

/// `intruder.c`, with a case for each deed and what must come of it.
pub fn intruding(site: &Site, deeds: &[(String, &str)]) {
    site.file("intruder.c", INTRUDER);
    for (number, (deed, outcome)) in (1..).zip(deeds) {
        site.case(&number.to_string(), format!("{deed}\n"), format!("{outcome}\n"));
    }
}

pub fn on_file(site: &Site, deed: &str, name: &str) -> String {
    format!("{deed} {}", site.path(name).display())
}

#[test]
fn files_outside_the_scratch_folder_are_out_of_reach() {
    if !granted(&["Landlock", "seccomp"]) {
        return;
    }
    let site = Site::new();
    site.file("diary", "private");
    let deeds = [
        ("read", "1.ans"),
        ("read", "diary"),
        ("write", "new"),
        ("write", "diary"),
        ("chmod", "diary"),
        ("remove", "diary"),
    ];
    intruding(&site, &deeds.map(|(deed, name)| (on_file(&site, deed, name), "refused")));
    site.judge("test intruder.c").exits(0);
    assert!(site.read("diary") == "private" && !site.path("new").exists());

    intruding(&site, &deeds.map(|(deed, name)| (on_file(&site, deed, name), "done")));
    site.judge("test intruder.c --no-sandbox -j 1").exits(0).lacks("confinement");
}

#[test]
fn a_command_cannot_read_the_answers_in_a_folder_that_it_names() {
    if granted(&["Landlock"]) {
        let site = Site::new();
        site.file("a.sh", "cat \"$1/table\"; cat \"$1/1.ans\" || echo refused\n").file("table", "7\n").case(
            "1",
            "",
            "7 refused\n",
        );
        site.judge("test --command 'sh a.sh .'").exits(0);
    }
}

#[test]
fn a_compiler_cannot_read_the_answers() {
    if !granted(&["Landlock"]) {
        return;
    }
    let site = Site::new();
    let embedding = |path: &str| format!("__asm__(\".incbin \\\"{path}\\\"\");\nint main(void) {{}}\n");
    site.file("a.c", "#include <stdio.h>\nint main(void) { printf(\"%d\\n\",\n#include \"1.ans\"\n); }\n")
        .case("1", "", "271828\n");
    site.judge("test a.c").exits(1).prints("CE").prints("Permission denied").lacks("271828");
    site.judge("test a.c --no-sandbox").exits(0);
    // The build that was just cached has the answer in it.
    site.judge("test a.c").exits(1).prints("CE");

    site.file("cases.zip", crate::archives::zipped(&[("1.in", ""), ("1.ans", "")])).file("b.c", embedding("cases.zip"));
    site.judge("test b.c -p cases.zip").exits(1).prints("CE");
}

#[test]
fn the_network_is_out_of_reach() {
    if !granted(&["seccomp"]) {
        return;
    }
    let site = Site::new();
    let (tcp, _unix) = (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(site.path("socket")).unwrap());
    let deeds = [format!("tcp {}", tcp.local_addr().unwrap().port()), on_file(&site, "unix", "socket")];
    for (outcome, options) in [("refused", ""), ("done", "--no-sandbox")] {
        intruding(&site, &deeds.clone().map(|deed| (deed, outcome)));
        site.judge(&format!("test intruder.c {options}")).exits(0);
    }
}

/// Runs `judge`, through `launcher`, on a solution that sends SIGTERM to that very process.
pub fn signal_the_harness(site: &Site, launcher: &[&str]) -> Outcome {
    site.file("intruder.c", INTRUDER).file("signal/1.ans", "refused\n");
    let mut shell = site.program("sh");
    shell.args(["-c", "echo signal $$ > signal/1.in && exec \"$@\"", "sh"]).args(launcher);
    shell.args([JUDGE, "test", "intruder.c", "-p", "signal"]);
    Outcome::of(shell, "")
}

#[test]
fn the_harness_cannot_be_signalled() {
    if granted(&["seccomp"]) {
        signal_the_harness(&Site::new(), &[]).exits(0);
    }
}

#[test]
fn the_users_environment_stays_private() {
    let site = Site::new();
    intruding(&site, &[("getenv JUDGE_CONFIG".into(), "refused"), ("getenv ONLINE_JUDGE".into(), "done")]);
    site.judge("test intruder.c").exits(0);
}

/// Each deed would go another way if the last case had left anything.
pub fn leftovers() -> [(String, &'static str); 4] {
    [("write note", "done"), ("read note", "refused"), ("lock-out 1", "done"), ("lock-out 2", "done")]
        .map(|(deed, outcome)| (deed.into(), outcome))
}

#[test]
fn each_case_starts_in_an_empty_folder() {
    let site = Site::new();
    intruding(&site, &leftovers());
    site.judge("test intruder.c -j 1").exits(0);
}

#[test]
fn no_process_outlives_its_case() {
    for options in ["", "--no-sandbox"] {
        let name = unique_name();
        let site = acting(&[&format!("leave {name}"), &format!("linger {name}")]);
        let report = site.report(&format!("test actor.c -t 100ms -j 1 --no-explain {options}"), 1);
        assert_cases(&report, &[("AC", ""), ("TLE", "idle")]);
        assert!(named(&name).is_empty());
    }
}

#[test]
fn processes_threads_and_scratch_space_are_capped() {
    if !granted(&["namespaces"]) {
        return;
    }
    let site = Site::new();
    let within = ["fork 20", "thread 100", "fill 8"].map(|deed| (deed.to_string(), "done"));
    let beyond = ["fill 200", "fork 1000", "thread 1000"].map(|deed| (deed.to_string(), "refused"));
    intruding(&site, &[within, beyond].concat());
    let report = site.judge("test intruder.c -t 20 --no-explain --format json").json();
    for (place, case) in cases(&report).iter().enumerate() {
        // The kernel refuses the task or the worker stops the program, whichever notices first.
        let was_stopped = place > 3 && case["message"].as_str().unwrap().contains("256 processes and threads");
        assert!(case["verdict"] == "AC" || was_stopped, "{case:#}");
    }
    assert_eq!(cases(&report).len(), 6);
}
