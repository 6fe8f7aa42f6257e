//! `judge listen`, with the test in the browser extension's place.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::kit::{DOUBLE, cases, pairs};
use crate::support::{Site, eventually};

struct Listener {
    site: Site,
    child: Child,
    port: u16,
}

impl Listener {
    fn start(site: Site) -> Self {
        Self::with_options(site, "")
    }

    /// Returns once the port is known to be this listener's, and not some other program's.
    fn with_options(site: Site, options: &str) -> Self {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
        let log = File::create(site.path("../log")).unwrap();
        let mut command = site.command(&format!("listen --port {port} {options}"));
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let listener = Self { site, child, port };
        listener.awaits("listening on port");
        listener
    }

    #[track_caller]
    fn awaits(&self, text: &str) {
        eventually(&format!("it says {text}"), || self.site.read("../log").contains(text));
    }

    /// The status of the reply.
    fn send(&self, method: &str, headers: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let head = format!("{method} / HTTP/1.1\r\nHost: localhost:{}\r\n{headers}", self.port);
        stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
        let mut status = String::new();
        BufReader::new(stream).read_line(&mut status).unwrap();
        status.split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Sends a problem, and waits until it is in this folder.
    #[track_caller]
    fn receives(&self, problem: &Value, folder: &str) {
        let headers = "Content-Type: application/json\r\nOrigin: moz-extension://0123\r\n";
        assert_eq!(self.send("POST", headers, &problem.to_string()), 200);
        self.awaits(&format!("{folder}/: "));
    }

    fn folders(&self) -> usize {
        fs::read_dir(self.site.path("")).unwrap().count()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn problem(name: &str) -> Value {
    json!({
        "name": name, "group": "Practice", "url": "https://example.org/1", "timeLimit": 7500, "memoryLimit": 256,
        "tests": [{"input": "1\n", "output": "2\n"}, {"input": "4\n", "output": "8\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "0", "size": 2},
    })
}

#[test]
fn a_contest_becomes_folders_that_can_be_judged() {
    let site = Site::new();
    fs::write(site.config(), "template = 'start.sh'").unwrap();
    site.file("../start.sh", DOUBLE);
    let listener = Listener::start(site);
    listener.receives(&problem("A. Twice \"over\""), "a-twice-over");
    let report = listener.site.report("test a-twice-over/main.sh", 0);
    assert_eq!(cases(&report), "sample/1=AC sample/2=AC");
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "7500=262144");

    let mut files = problem("B. Files");
    files["output"] = json!({"type": "file", "fileName": "b.out"});
    listener.receives(&files, "b-files");
    listener.site.judge("test b-files/main.sh").exits(1).prints("b.out");

    let mut talk = problem("C. Talk");
    talk["interactive"] = true.into();
    listener.receives(&talk, "c-talk");
    listener.site.judge("test c-talk/main.sh").exits(2).says("--interactor");
}

#[test]
fn names_are_made_safe_and_nothing_is_overwritten() {
    let site = Site::new();
    site.file("sum/problem.toml", "# mine");
    let listener = Listener::start(site);
    for (name, folder) in [("Sum", "sum-2"), ("sum!", "sum-3"), ("../up/$(x)", "up-x"), ("..", "problem")] {
        listener.receives(&problem(name), folder);
        assert_eq!(listener.site.read(&format!("{folder}/sample/2.ans")), "8\n");
    }
    let mut climbing = problem("Climb");
    climbing["input"] = json!({"type": "file", "fileName": "../in"});
    listener.send("POST", "", &climbing.to_string());
    listener.awaits("Climb was not saved");
    assert_eq!((listener.site.read("sum/problem.toml").as_str(), listener.folders()), ("# mine", 5));
}

#[test]
fn a_bad_request_is_refused_and_the_next_one_is_served() {
    let listener = Listener::start(Site::new());
    let body = problem("Refused").to_string();
    for origin in ["https://example.org", "http://localhost:8000", "null", "https://a-extension.example.org"] {
        assert_eq!(listener.send("POST", &format!("Origin: {origin}\r\n"), &body), 403);
    }
    assert_eq!(listener.send("PUT", "", &body), 405);
    assert_eq!(listener.send("POST", "", "{\"name\": 1}"), 400);
    assert_eq!(listener.send("POST", "", &(" ".repeat((16 << 20) + 1 - body.len()) + &body)), 413);
    listener.receives(&problem("Good"), "good");
    assert_eq!(listener.folders(), 1);
}

#[test]
fn a_port_that_is_taken_is_reported() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    Site::new().judge(&format!("listen --port {}", taken.local_addr().unwrap().port())).exits(2).says("--port");
}

#[test]
fn a_contest_gets_one_folder_with_short_names_and_its_site() {
    let listener = Listener::with_options(Site::new(), "--contest");
    let at = |name: &str, path: &str| {
        let mut page = problem(name);
        page["url"] = format!("https://codeforces.com/{path}").into();
        page
    };
    listener.receives(&at("A. Twice", "contest/7/problem/A"), "codeforces-7/a");
    listener.receives(&at("C1. Easy", "contest/7/problem/C1"), "codeforces-7/c1");
    let site = &listener.site;
    assert!(site.read("codeforces-7/a/problem.toml").contains("site = \"codeforces\""));
    site.file("codeforces-7/a/sample/1.ans", "mine");
    listener.send("POST", "", &at("A. Twice", "problemset/problem/7/A").to_string());
    listener.awaits("codeforces-7/a/: already there");
    assert_eq!(site.read("codeforces-7/a/sample/1.ans"), "mine");
    listener.receives(&at("A. Another", "contest/7/problem/A2"), "codeforces-7/a-2");
    assert_eq!((listener.folders(), fs::read_dir(site.path("codeforces-7")).unwrap().count()), (1, 3));
}

#[test]
fn two_problems_of_one_title_are_both_kept_and_a_mirror_is_its_site() {
    let listener = Listener::with_options(Site::new(), "--contest");
    for (url, folder) in [
        ("https://example.org/1", "practice/twice"),
        ("https://example.org/2", "practice/twice-2"),
        ("https://mirror.codeforces.com/contest/7/problem/A", "codeforces-7/twice"),
        ("https://codeforc.es/contest/8/problem/A", "codeforces-8/twice"),
    ] {
        let mut page = problem("Twice");
        page["url"] = url.into();
        listener.receives(&page, folder);
        let settings = listener.site.read(&format!("{folder}/problem.toml"));
        assert!(
            settings.contains(url) && settings.contains("site = \"codeforces\"") == url.contains("codeforc"),
            "{settings}"
        );
    }
}

#[test]
fn the_sample_of_an_interactive_problem_is_never_the_interactors_fault() {
    let listener = Listener::start(Site::new());
    let mut talk = problem("Talk");
    talk["interactive"] = true.into();
    talk["tests"] = json!([{"input": "5\n<\n", "output": "? 3\n! 2\n"}]);
    listener.receives(&talk, "talk");
    let site = &listener.site;
    assert_eq!(site.read("talk/sample/1.said"), "? 3\n! 2\n");
    let interactor =
        "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(input() != str(2 * n))";
    site.file("talk/main.sh", DOUBLE).file("talk/talk.py", interactor).file("talk/mine.in", "4\n");
    let test = "test talk/main.sh --interactor talk/talk.py";
    assert_eq!(cases(&site.report(test, 0)), "mine=AC");

    // As an earlier release saved it.
    site.case("talk/sample/1", "5\n<\n", "? 3\n! 2\n");
    site.judge(test).exits(0).says("sample/1 is not judged").prints("1 of 1 case passed; 1 not judged");
    site.file("talk/mine.in", "four\n").judge(test).exits(2).prints("JE");
}
