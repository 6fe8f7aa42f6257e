//! What users stored with a release must open whole in every later build.
//!
//! `v1/` holds files as release 8818499 wrote or read them, and `v2/` those of dd10de6. They are never edited: a new
//! format gets a new folder.

#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use serde_json::Value;
use support::Site;

fn released(version: &str) -> Site {
    let site = Site::new();
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(version);
    for entry in walkdir::WalkDir::new(&home).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let inner = entry.path().strip_prefix(&home).unwrap().to_str().unwrap();
            site.file(inner, std::fs::read(entry.path()).unwrap());
        }
    }
    site
}

fn stored(site: &Site, name: &str) -> Value {
    serde_json::from_str(&site.read(name)).unwrap()
}

/// Checks that `new` has every field of `old` with its value, but for the values of the fields in `measured`.
#[track_caller]
fn assert_holds(old: &Value, new: &Value, measured: &[&str], place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let now = new.get(key).unwrap_or_else(|| panic!("{place}.{key} is gone"));
                if !measured.contains(&key.as_str()) {
                    assert_holds(value, now, measured, &format!("{place}.{key}"));
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "{place}");
            for (index, (value, now)) in old.iter().zip(new).enumerate() {
                assert_holds(value, now, measured, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

const MEASURED: [&str; 6] = ["cpu_ms", "wall_ms", "memory_kib", "max_cpu_ms", "max_memory_kib", "slowest_case"];

#[test]
fn a_problem_folder_gets_the_report_that_it_got() {
    let site = released("v1");
    assert_holds(&stored(&site, "report.json"), &site.report("verify sums --no-cache", 0), &MEASURED, "report");
}

#[test]
fn a_report_serves_as_a_baseline() {
    let site = released("v1");
    site.judge("verify sums --baseline report.json").exits(0).prints("no verdict changed");
    site.file("sums/solutions/accepted/right.c", site.read("sums/solutions/wrong_answer/narrow.c"));
    site.judge("verify sums --baseline report.json --reference sums/solutions/partially_accepted/halves.c").exits(1);
}

#[test]
fn shards_merge_as_they_did() {
    let site = released("v1");
    assert_holds(&stored(&site, "merged.json"), &site.report("merge shard-2.json shard-1.json", 0), &[], "merged");
    site.judge("merge shard-1.json shard-2.json --html page.html").exits(0).prints("3 of 3 solutions as expected");
}

#[test]
fn a_folder_of_saved_failures_judges_as_it_did() {
    let site = released("v1");
    site.judge("test sums/solutions/wrong_answer/narrow.c -p found --no-explain").exits(1).prints("failure-1");
    site.judge("test sums/solutions/accepted/right.c -p found").exits(0).prints("of 10 s");
}

#[test]
fn a_seed_gives_the_cases_that_it_gave() {
    let site = released("v1");
    site.judge("gen -p sums --count 3 --seed 1 --size 2 --out again").exits(0);
    for file in ["gen-1.in", "gen-1.ans", "gen-3.in", "gen-3.ans"] {
        assert_eq!(site.read(&format!("again/{file}")), site.read(&format!("sums/small/{file}")));
    }
}

#[test]
fn a_config_file_is_read() {
    let site = released("v1");
    std::fs::copy(site.path("config.toml"), site.config()).unwrap();
    site.file("a.c89", site.read("sums/solutions/accepted/right.c").replace("));\n}", "));\n    return 0;\n}"));
    site.judge("test a.c89 -p sums").exits(0);
    site.judge("doctor").exits(0).prints("-O1 -DONLINE_JUDGE");
}

#[test]
fn the_setters_starter_gets_the_report_that_it_got() {
    let site = released("v2");
    let report = site.report("verify starter --no-cache", 0);
    // A message of a time-out holds the time.
    let measured = [&MEASURED[..], &["message", "output"]].concat();
    assert_holds(&stored(&site, "report.json")["results"], &report["results"], &measured, "results");
    site.judge("verify starter --baseline report.json").exits(0).prints("no verdict changed");
}

#[test]
fn a_spec_accepts_the_inputs_that_it_drew_and_draws_more() {
    let site = released("v2");
    for folder in (1..=12).map(|number| format!("specs/{number}")).chain(["guessed".into()]) {
        site.judge(&format!("gen -p {folder} --reference words.sh --count 2 --size 5 --seed 7 --out {folder}"))
            .exits(0);
        site.judge(&format!("verify {folder} --reference words.sh")).exits(0).prints("4 cases").lacks("invalid");
    }
}
