//! `--paste`, on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::kit::{adder, statement};
use crate::support::{Outcome, Site, eventually, installed};

struct Screen {
    server: Child,
    display: String,
    owners: Vec<Child>,
}

impl Screen {
    fn start() -> Self {
        let mut server = Command::new("Xvfb");
        let mut server = server
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, display: format!(":{number}"), owners: Vec::new() }
    }

    fn xclip(&self, kind: &str) -> Command {
        let mut xclip = Command::new("xclip");
        xclip.args(["-display", &self.display, "-selection", "clipboard", "-t", kind]).stderr(Stdio::null());
        xclip
    }

    fn copy(&mut self, site: &Site, kind: &str, text: &str) {
        site.file("copied", text);
        self.owners
            .push(self.xclip(kind).arg("-quiet").arg(site.path("copied")).stdout(Stdio::null()).spawn().unwrap());
        eventually("the clipboard has it", || self.xclip(kind).arg("-o").output().unwrap().stdout == text.as_bytes());
    }

    fn judge(&self, site: &Site, line: &str) -> Outcome {
        let mut command = site.command(line);
        command.env("DISPLAY", &self.display);
        Outcome::of(command, "")
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        for child in self.owners.iter_mut().chain([&mut self.server]) {
            let _ = (child.kill(), child.wait());
        }
    }
}

#[test]
fn a_copied_page_becomes_a_whole_problem() {
    if !cfg!(target_os = "linux") || !installed("Xvfb") || !installed("xclip") {
        return;
    }
    let (site, mut screen) = (Site::new(), Screen::start());
    screen.copy(&site, "text/html", include_str!("../../src/spec/statement/tests/pages/lamps.mathjax.html"));
    screen
        .judge(&site, "new b --paste")
        .exits(0)
        .prints("B. Lamps")
        .prints("1 sample, any letter case")
        .prints("sum(n) <= 200,000");
    assert_eq!(site.read("b/problem.toml"), "time_limit = \"1.5s\"\nmemory_limit = \"512M\"\nsite = \"codeforces\"\n");
    assert_eq!(site.read("b/sample/1.ans"), "NO\nYES\n");

    screen.copy(&site, "UTF8_STRING", &statement("", "Print the sums."));
    screen.judge(&site, "infer -p b --paste").exits(2).says("is there already");
    site.file("c/a.c", adder(""));
    screen.judge(&site, "check c/a.c --paste --duration 1").exits(0).says("c/statement.md");

    screen.copy(&site, "UTF8_STRING", "a password");
    screen.judge(&site, "new d --paste").exits(2).says("holds no statement").lacks("password");
    assert!(!site.path("d").exists());
}

#[test]
fn with_no_clipboard_the_error_says_how_else_to_give_the_statement() {
    if cfg!(target_os = "linux") {
        let site = Site::new();
        let mut command = site.command("new a --paste");
        command.env_remove("DISPLAY");
        Outcome::of(command, "").exits(2).says("statement.html");
    }
}
