//! A command that is cut short leaves no process, no file and no verdict.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::kit::{ECHO, acting, echo};
use crate::processes::{named, unique_name};
use crate::support::{JUDGE, Outcome, Site, eventually, installed};

/// A `judge` whose solution is asleep, with a child and a detached grandchild.
struct Running {
    site: Site,
    name: String,
    judge: Child,
}

impl Running {
    fn start(options: &str) -> Self {
        let name = unique_name();
        let site = acting(&[&format!("linger {name}")]);
        fs::create_dir(site.path("tmp")).unwrap();
        let mut command = site.command(&format!("test actor.c -t 60 {options}"));
        command.env("TMPDIR", site.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let judge = command.spawn().unwrap();
        eventually("the solution runs", || named(&name).len() == 3);
        Self { site, name, judge }
    }

    fn end(self) -> Output {
        let output = self.judge.wait_with_output().unwrap();
        eventually("no process is left", || named(&self.name).is_empty());
        eventually("no file is left", || fs::read_dir(self.site.path("tmp")).unwrap().next().is_none());
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(!["RE", "TLE", "WA"].iter().any(|verdict| printed.contains(verdict)), "{printed}");
        self.site.case("1", "nothing\n", "ok\n").judge("test actor.c").exits(0);
        output
    }
}

#[test]
fn a_signal_to_the_whole_job_ends_it_as_that_signal_does() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        for options in ["", "--no-sandbox"] {
            let running = Running::start(options);
            kill_process_group(Pid::from_child(&running.judge), signal).unwrap();
            let output = running.end();
            assert_eq!(output.status.signal(), Some(signal.as_raw()), "{output:?}");
        }
    }
}

#[test]
fn a_dead_worker_is_the_harnesss_fault() {
    for options in ["", "--no-sandbox"] {
        let running = Running::start(options);
        let family = named(&running.name);
        let eldest = family.iter().find(|process| family.iter().any(|other| other.parent == process.id)).unwrap();
        let solution = family.iter().find(|process| process.id == eldest.parent).unwrap_or(eldest);
        kill_process(Pid::from_raw(solution.parent).unwrap(), Signal::KILL).unwrap();
        let output = running.end();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("worker process died"), "{output:?}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let site = echo();
    site.case("1", "1\n", "1\n");
    for format in ["text", "json", "junit"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = site.command(&format!("test echo.c --format {format}")).stdout(writer).output().unwrap();
        assert_eq!(output.status.signal(), Some(Signal::PIPE.as_raw()), "{output:?}");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("error"), "{output:?}");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let site = echo();
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = site.case("1", "1\n", "1\n").command("test echo.c").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).to_lowercase().contains("no space left"), "{output:?}");
}

#[test]
fn a_full_disk_is_no_compile_error_and_spoils_nothing() {
    if !installed("unshare") || !crate::kit::granted(&["namespaces"]) {
        return;
    }
    let site = echo();
    site.case("1", "1\n", "1\n").file("b.c", format!("{ECHO}\n")).file("disk/.keep", "");
    // The small disk is mounted in a namespace that ends with this shell.
    let steps = "mount -t tmpfs -o size=16m disk disk || exit\n\
        export JUDGE_CACHE_DIR=$PWD/disk\n\
        fill() { head -c 20m /dev/zero > disk/filler 2> /dev/null; truncate -s -100K disk/filler; }\n\
        for source in echo.c b.c; do\n\
          fill; \"$0\" test $source; echo \"full $source: $?\"\n\
          rm disk/filler; \"$0\" test $source; echo \"freed $source: $?\"\n\
        done";
    let mut shell = site.program("unshare");
    shell.args(["--map-root-user", "--mount", "sh", "-c", steps, JUDGE]);
    let shown = Outcome::of(shell, "");
    shown.prints("full echo.c: 2").prints("freed echo.c: 0").prints("full b.c: 2").prints("freed b.c: 0");
    shown.says("no space left").lacks_word("CE");
}

#[test]
fn a_file_size_limit_on_the_harness_is_not_held_against_the_solution() {
    let site = acting(&["stdout 1"]);
    site.judge("test actor.c").exits(0);
    let mut shell = site.program("sh");
    shell.args(["-c", "ulimit -f 100 && exec \"$0\" test actor.c", JUDGE]);
    Outcome::of(shell, "").exits(2).says("ulimit -f").lacks_word("RE");
}

#[test]
fn an_unwritable_cache_costs_only_a_warning() {
    let site = echo();
    fs::create_dir(site.path("tmp")).unwrap();
    let mut command = site.case("1", "1\n", "1\n").command("test echo.c");
    command.env("JUDGE_CACHE_DIR", site.path("echo.c/cache")).env("TMPDIR", site.path("tmp"));
    Outcome::of(command, "").exits(0).says("cannot write the cache");
    assert!(fs::read_dir(site.path("tmp")).unwrap().next().is_none());
}

#[test]
fn judging_leaves_nothing_in_the_users_folder() {
    let site = echo();
    site.file("a.py", "print(0)\n").case("1", "1\n", "2\n").judge("test echo.c a.py").exits(1);
    assert_eq!(fs::read_dir(site.path("")).unwrap().count(), 4);
}
