//! Solutions that talk to an interactor: here, to guess a number in ten tries.

use serde_json::json;

use crate::kit::{current, first_case, holds, legacy, pairs};
use crate::support::Site;

const SEARCH: &str = "low=1 high=100
while ((low <= high)); do
  echo $((guess = (low + high) / 2)); read reply
  case $reply in up) low=$((guess + 1));; down) high=$((guess - 1));; *) break;; esac
done
";

fn interactor(accept: u8, reject: u8) -> String {
    format!(
        "read secret < $1
for try in {{1..10}}; do
  read guess || {{ echo no guess >&2; exit {reject}; }}
  ((guess >= 1)) || {{ echo $guess is out of range >&2; exit {reject}; }}
  ((guess == secret)) && {{ echo right; exit {accept}; }}
  ((guess < secret)) && echo up || echo down
done
echo too many guesses >&2; exit {reject}
"
    )
}

fn problem(protocol: &str, interactor: &str) -> Site {
    let site = Site::new();
    site.file("p/1.in", "37\n")
        .file("p/talk.sh", interactor)
        .file("p/problem.toml", format!("time_limit = 10\ninteractor = 'talk.sh'\nprotocol = '{protocol}'"));
    site
}

fn both_protocols() -> [Site; 2] {
    [problem("testlib", &interactor(0, 1)), problem("icpc", &interactor(42, 43))]
}

#[test]
fn the_interactor_rules_and_a_failure_shows_the_exchange() {
    for site in both_protocols() {
        first_case(&site, SEARCH, "", "AC");
        let case = first_case(&site, "echo 50; read; echo 0; read", "", "WA");
        assert_eq!(case["message"], "0 is out of range");
        assert_eq!(case["detail"]["transcript"], json!(["> 50", "< down", "> 0"]));
        site.judge("test a.sh -p p").exits(1).prints("< down");
        assert_eq!(first_case(&site, "true", "", "WA")["message"], "no guess");
    }
}

#[test]
fn whoever_fails_first_decides() {
    for site in both_protocols() {
        first_case(&site, "echo 0; read || kill -SEGV $$", "", "WA");
        first_case(&site, "echo 0; sleep 50", "", "WA");
        first_case(&site, "echo 50; read; kill -SEGV $$", "", "RE");
        first_case(&site, &format!("{SEARCH}exit 3"), "", "RE");
    }
}

#[test]
fn a_solution_that_does_not_flush_is_idle() {
    let site = problem("testlib", &interactor(0, 1));
    site.file("a.c", "#include <stdio.h>\nint main(void) { puts(\"37\"); return getchar() == 0; }");
    site.judge("test a.c -p p -t 0.5").exits(1).prints("TLE").prints("idle").prints("flush");
}

#[test]
fn endless_queries_to_a_slow_interactor_meet_a_deadline() {
    let site = problem("icpc", "for _ in {1..600}; do read || exit 43; sleep 0.05; echo again; done; exit 42");
    let case = first_case(&site, "while echo 1 && read; do :; done", "-t 1", "TLE");
    assert!(!case.to_string().contains("flush"), "{case}");
    assert!(case["detail"]["transcript"].as_array().unwrap().len() <= 25, "{case}");
}

#[test]
fn a_flood_of_queries_is_over_the_output_limit() {
    let site = problem("testlib", "cat > /dev/null");
    first_case(&site, "head -c 20000000 /dev/zero", "--output-limit 1", "OLE");
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    for (protocol, script) in [("testlib", "kill -SEGV $$"), ("testlib", "exit 3"), ("icpc", "exit 0")] {
        holds(&first_case(&problem(protocol, script), "read || exit 1", "", "JE"), "talk.sh");
    }
    first_case(&problem("testlib", "sleep 50"), "echo 1", "-t 0.2 --checker-time-limit 0.5", "JE");
}

#[test]
fn an_interactor_is_an_option_and_part_of_a_package() {
    let site = Site::new();
    site.file("p/1.in", "37\n").file("talk.sh", interactor(42, 43));
    first_case(&site, SEARCH, "-t 10 --interactor talk.sh --protocol icpc", "AC");
    for (site, folder) in [
        (legacy("validation: custom interactive"), "output_validators"),
        (current("type: interactive"), "output_validator"),
    ] {
        site.file(&format!("p/{folder}/talk.sh"), interactor(42, 43))
            .case("p/data/secret/1", "37\n", "")
            .file("p/data/sample/1.interaction", ">50\n<right\n")
            .file("p/submissions/accepted/a.sh", SEARCH)
            .file("p/submissions/wrong_answer/b.sh", "for n in {1..99}; do echo $n; read; done");
        assert_eq!(pairs(&site.report("verify p", 0)["results"], "expected", "verdict"), "AC=AC WA=WA");
    }
}

#[test]
fn an_interactor_may_close_its_output_and_wait_for_the_reply() {
    let site = problem("icpc", "cat $1; exec >&-; read reply; ((reply == 37)) && exit 42; exit 43");
    first_case(&site, "all=$(cat); echo $all", "", "AC");
    first_case(&site, "all=$(cat); echo 1", "", "WA");
}
