//! Judging on a system that grants less, and as an ordinary user.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::confinement::{intruding, leftovers, on_file, signal_the_harness};
use crate::kit::{ACTOR, assert_cases, granted, prepare};
use crate::processes::{named, unique_name};
use crate::support::{JUDGE, Outcome, Site};

const LAYERS: [&str; 3] = ["namespaces", "Landlock", "seccomp"];

/// Checks every kind of verdict, with `judge` as the command that `start` gives. Returns the warnings.
#[track_caller]
pub fn assert_verdicts(site: &Site, start: &dyn Fn() -> Command, leaving: &str) -> String {
    let name = unique_name();
    let rows = [
        ("reopen", "AC"),
        ("threads 1", "AC"),
        ("local 20", "AC"),
        ("exit 1", "RE"),
        ("heap 100", "MLE"),
        ("stdout 100", "OLE"),
        (&format!("{leaving} {name}"), "AC"),
    ];
    for (number, (act, _)) in (1..).zip(rows) {
        site.case(&format!("acts/{number}"), format!("{act}\n"), "ok\n");
    }
    site.file("actor.c", ACTOR).case("slow/1", "spin 60000\n", "ok\n");
    let judge = |options: &str| {
        let mut command = start();
        command.args(format!("test actor.c --no-explain --format json {options}").split(' '));
        Outcome::of(command, "")
    };
    let outcome = judge("-p acts -t 20 -m 64 --output-limit 1M -j 2");
    assert_cases(&outcome.exits(1).json(), &rows.map(|(_, verdict)| (verdict, "")));
    assert_cases(&judge("-p slow -t 50ms").exits(1).json(), &[("TLE", "CPU time")]);
    crate::support::eventually("no process is left", || named(&name).is_empty());
    // They would be cases of whatever is judged here next.
    for folder in ["acts", "slow"] {
        std::fs::remove_dir_all(site.path(folder)).unwrap();
    }
    outcome.stderr
}

/// Checks what the layers that are not `lost` still prevent.
#[track_caller]
fn assert_confined(site: &Site, start: &dyn Fn() -> Command, lost: &[&str]) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let guarded = [
        (on_file(site, "read", "1.ans"), &["Landlock"][..]),
        (on_file(site, "write", "new"), &["Landlock", "namespaces"]),
        (on_file(site, "chmod", "diary"), &["seccomp", "namespaces"]),
        (format!("tcp {}", listener.local_addr().unwrap().port()), &["seccomp", "namespaces"]),
    ];
    let held = guarded.into_iter().filter(|(_, guards)| guards.iter().any(|guard| !lost.contains(guard)));
    intruding(site.file("diary", ""), &Vec::from_iter(held.map(|(deed, _)| (deed, "refused")).chain(leftovers())));
    let mut command = start();
    command.args(["test", "intruder.c", "-j", "1", "--no-explain"]);
    Outcome::of(command, "").exits(0);
}

#[track_caller]
fn assert_copes_without(refused: &str, lost: &[&str]) {
    if !granted(&LAYERS) {
        return;
    }
    let site = Site::new();
    prepare(site.file("refuse.c", include_str!("programs/refuse.c")), "gcc refuse.c -o refuse");
    let start = || {
        let mut command = site.program(site.path("refuse"));
        command.args([refused, JUDGE]);
        command
    };
    let warnings = assert_verdicts(&site, &start, "leave");
    for layer in LAYERS {
        assert_eq!(warnings.matches(&format!("no {layer}")).count(), usize::from(lost.contains(&layer)), "{warnings}");
    }
    assert_confined(&site, &start, lost);
    if lost.len() < LAYERS.len() {
        signal_the_harness(&site, &["./refuse", refused]).exits(0);
    }
}

#[test]
fn without_namespaces_as_in_docker() {
    assert_copes_without("unshare", &["namespaces"]);
}

#[test]
fn with_namespaces_that_cannot_mount_as_on_ubuntu() {
    assert_copes_without("mount", &["namespaces"]);
}

#[test]
fn without_read_only_mounts() {
    assert_copes_without("setattr", &[]);
}

#[test]
fn without_landlock() {
    assert_copes_without("landlock", &["Landlock"]);
}

#[test]
fn without_seccomp() {
    assert_copes_without("seccomp", &["seccomp"]);
}

#[test]
fn with_only_seccomp() {
    assert_copes_without("unshare,landlock", &["namespaces", "Landlock"]);
}

#[test]
fn with_no_layer_at_all() {
    assert_copes_without("unshare,landlock,seccomp", &LAYERS);
}

#[test]
fn with_only_posix() {
    let site = Site::new();
    let start = || {
        let mut command = site.program(JUDGE);
        command.env("JUDGE_ENGINE", "posix");
        command
    };
    let warnings = assert_verdicts(&site, &start, "leave-in-group");
    assert!(LAYERS.iter().all(|layer| warnings.contains(layer)), "{warnings}");
    assert_confined(&site, &start, &LAYERS);
}

#[test]
fn as_an_ordinary_user() {
    const NOBODY: u32 = 65534;
    if !granted(&LAYERS) {
        return;
    }
    let site = Site::with_own_cache();
    let is_root = rustix::process::geteuid().is_root();
    // Another process makes the copy: one that this process had open for writing could not be run at once.
    assert!(site.program("cp").args([JUDGE, "judge"]).status().unwrap().success());
    if is_root {
        // The user owns the targets, so only confinement stands in the way.
        prepare(site.file("diary", ""), &format!("chown -R {NOBODY}:{NOBODY} .."));
    }
    let start = || {
        let mut command = site.program(site.path("judge"));
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    };
    let warnings = assert_verdicts(&site, &start, "leave");
    assert_confined(&site, &start, &Vec::from_iter(LAYERS.into_iter().filter(|layer| warnings.contains(layer))));
}

#[test]
fn without_landlock_sockets_stay_refused_and_python_is_told_so() {
    if !granted(&LAYERS) {
        return;
    }
    let site = Site::new();
    prepare(site.file("refuse.c", include_str!("programs/refuse.c")), "gcc refuse.c -o refuse");
    let source =
        "import multiprocessing\nif __name__ == '__main__': multiprocessing.get_context('forkserver').Pool(1)\n";
    let mut command = site.file("a.py", source).case("1", "", "").program(site.path("refuse"));
    command.args(["landlock", JUDGE, "test", "a.py", "-t", "30"]);
    Outcome::of(command, "").exits(1).prints("confinement on this system refuses the sockets");
}
