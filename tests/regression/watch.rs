use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::sums::{self, NARROW, RIGHT, UNSIGNED, printing};
use crate::support::{Site, eventually};

const IDLE: &str = "watching for changes";

/// A `--watch` command, with both of its streams in one file.
struct Watching<'a> {
    site: &'a Site,
    child: Child,
    read: usize,
}

impl<'a> Watching<'a> {
    fn start(site: &'a Site, line: &str) -> Self {
        let log = File::create(site.path("log.txt")).unwrap();
        let mut command = site.command(&format!("{line} --watch"));
        let child = command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { site, child, read: 0 }
    }

    /// Waits for a round that prints `text` to end, and returns all that was printed since the last one.
    #[track_caller]
    fn round_with(&mut self, text: &str) -> String {
        let mut printed = String::new();
        eventually(&format!("a round prints {text:?}"), || {
            printed = self.site.read("log.txt").split_off(self.read);
            printed.split_once(text).is_some_and(|(_, after)| after.contains(IDLE))
        });
        self.read += printed.len();
        printed
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        eprintln!("{}", self.site.read("log.txt"));
    }
}

fn save_by_rename(site: &Site, name: &str, content: String) {
    site.file(".saving", content);
    fs::rename(site.path(".saving"), site.path(name)).unwrap();
}

#[test]
fn saves_in_place_and_by_rename_each_start_a_round_until_ctrl_c() {
    let site = sums::with(&[]);
    site.file("a.c", printing(RIGHT));
    let mut watching = Watching::start(&site, "test a.c -p sums --no-explain");
    watching.round_with("5 of 5 cases passed");
    save_by_rename(&site, "a.c", printing(NARROW));
    watching.round_with("3 of 5 cases passed");
    save_by_rename(&site, "a.c", printing("+"));
    watching.round_with("CE ");
    site.file("a.c", printing(UNSIGNED));
    watching.round_with("4 of 5 cases passed");
    kill_process(Pid::from_child(&watching.child), Signal::INT).unwrap();
    assert_eq!(watching.child.wait().unwrap().signal(), Some(libc::SIGINT));
}

#[test]
fn a_header_in_another_folder_is_watched() {
    let site = sums::with(&[]);
    site.file("code/a.c", format!("#include \"lib/extra.h\"\n{}", printing("a + b + EXTRA")));
    site.file("code/lib/extra.h", "#define EXTRA 0\n");
    let mut watching = Watching::start(&site, "test code/a.c -p sums --no-explain");
    watching.round_with("5 of 5 cases passed");
    save_by_rename(&site, "code/lib/extra.h", "#define EXTRA 1\n".into());
    watching.round_with("0 of 5 cases passed");
}

#[test]
fn changed_and_new_cases_are_noticed() {
    let site = sums::with(&[]);
    site.file("a.c", printing(RIGHT));
    let mut watching = Watching::start(&site, "test a.c -p sums --no-explain");
    watching.round_with("5 of 5 cases passed");
    site.file("sums/small/one.ans", "4\n");
    watching.round_with("4 of 5 cases passed");
    site.case("sums/new/two", "2 2\n", "4\n");
    watching.round_with("5 of 6 cases passed");
}

#[test]
fn the_last_failures_are_tried_first() {
    let site = sums::with(&[]);
    site.file("a.c", printing(UNSIGNED));
    let mut watching = Watching::start(&site, "test a.c -p sums --no-explain");
    watching.round_with("4 of 5 cases passed");
    save_by_rename(&site, "a.c", printing(NARROW));
    let printed = watching.round_with("3 of 5 cases passed");
    assert!(printed.find("now passes: small/negative").unwrap() < printed.find("large/billions").unwrap());
}

#[test]
fn a_run_that_is_out_of_date_is_cancelled() {
    let site = sums::with(&[]);
    let sleeper = format!(
        "#include <unistd.h>\n{}",
        printing(&format!("(fopen({:?}, \"w\"), sleep(100))", site.path("started")))
    );
    site.file("a.c", sleeper);
    // Unconfined, so that it can say that it has started.
    let mut watching = Watching::start(&site, "test a.c -p sums -t 100 --no-sandbox");
    eventually("the solution starts", || site.path("started").exists());
    save_by_rename(&site, "a.c", printing(RIGHT));
    let printed = watching.round_with("5 of 5 cases passed");
    assert_eq!(printed.matches("cases passed").count(), 1);
    assert!(!printed.contains("RE ") && !printed.contains("TLE "));
}

#[test]
fn verify_notices_changed_and_new_solutions_and_outlives_a_broken_problem() {
    let site = sums::with(&[("accepted/a.c", RIGHT)]);
    let mut watching = Watching::start(&site, "verify sums");
    watching.round_with("1 of 1 solution as expected");
    site.file("sums/solutions/wrong_answer/b.c", printing(NARROW));
    watching.round_with("2 of 2 solutions as expected");
    site.file("sums/problem.toml", "time_limit = ");
    watching.round_with("error");
    site.file("sums/solutions/accepted/a.c", printing(UNSIGNED)).file("sums/problem.toml", "");
    watching.round_with("1 of 2 solutions as expected");
}
