//! `judge new`, CPH's files, and what the program says of itself to a shell.

use serde_json::json;

use crate::kit::{DOUBLE, cases, pairs};
use crate::support::{Outcome, Site};

#[test]
fn a_new_folder_has_the_limits_and_the_template() {
    let site = Site::new();
    std::fs::write(site.config(), "template = 'start.sh'").unwrap();
    site.file("../start.sh", DOUBLE);
    site.judge("new twice -t 7.5 -m 128").exits(0).prints("judge add -p twice");
    site.case("twice/1", "3\n", "6\n");
    let report = site.report("test twice/main.sh", 0);
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "7500=131072");
    site.file("twice/main.sh", "# mine");
    site.judge("new twice").exits(2).says("already exists");
    assert_eq!(site.read("twice/main.sh"), "# mine");
}

#[test]
fn cph_keeps_cases_beside_a_source() {
    let site = Site::new();
    let mut saved = json!({
        "name": "Twice", "timeLimit": 8000, "memoryLimit": 64, "srcPath": "/elsewhere/a.sh",
        "tests": [{"id": 1, "input": "1", "output": "2"}, {"id": 2, "input": "2\n", "output": "5\n"}],
    });
    site.file("a.sh", DOUBLE).file(".cph/.a.sh_00ff.prob", saved.to_string()).file(".cph/.b.sh_00ff.prob", "other");
    let report = site.report("test a.sh", 1);
    assert_eq!(cases(&report), "cph/1=AC cph/2=WA");
    assert_eq!(pairs(&report["results"], "time_limit_ms", "memory_limit_kib"), "8000=65536");
    saved["customCheckerPath"] = "check.py".into();
    site.file(".cph/.a.sh_00ff.prob", saved.to_string());
    site.judge("test a.sh").exits(2).says("CPH custom checker");
}

#[test]
fn completions_complete() {
    let site = Site::new();
    for shell in ["zsh", "fish"] {
        site.judge(&format!("completions {shell}")).exits(0).prints("exhaust").prints("time-limit");
    }
    site.file("judge.bash", &site.judge("completions bash").exits(0).stdout);
    let mut bash = site.program("bash");
    bash.args(["-c", ". ./judge.bash; COMP_WORDS=(judge exh) COMP_CWORD=1; _judge judge exh judge; echo $COMPREPLY"]);
    assert_eq!(Outcome::of(bash, "").stdout, "exhaust\n");
}

#[test]
fn every_command_has_an_example_and_a_part_of_the_man_page() {
    let site = Site::new();
    let (help, page) = (site.judge("--help").stdout, site.judge("man"));
    let listed = help.lines().take_while(|line| *line != "Options:");
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands = Vec::from_iter(names.filter(|name| !name.is_empty()));
    assert!(commands.contains(&"listen") && commands.contains(&"man"), "{help}");
    for command in commands {
        site.judge(&format!("{command} --help")).exits(0).prints("Example:").prints(&format!("judge {command}"));
        page.exits(0).prints(&format!(".SH \"JUDGE {}\"", command.to_uppercase()));
    }
}
