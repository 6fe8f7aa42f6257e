use std::path::Path;

use serde_json::Value;

use crate::sums::{self, NARROW, RIGHT, UNSIGNED, masked, printing};
use crate::support::{JUDGE, Outcome, Site, installed};

const ENUMERATED: &str = "--enumerator pairs.c --reference right.c";

/// Takes out what differs between any two runs.
fn without_measurements(mut report: Value) -> Value {
    fn strip(value: &mut Value) {
        let measured =
            ["cpu_ms", "wall_ms", "memory_kib", "max_cpu_ms", "max_memory_kib", "slowest_case", "seconds", "cached"];
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(fields) => {
                fields.retain(|key, _| !measured.contains(&key.as_str()));
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    strip(&mut report);
    report
}

fn write_shard(site: &Site, file: &str, line: &str) {
    let shard = site.judge(&format!("{line} --format json"));
    assert!(matches!(shard.code, Some(0 | 1)), "{}", shard.stderr);
    site.file(file, shard.stdout);
}

#[track_caller]
fn assert_merges_to_the_whole(site: &Site, line: &str, count: usize, code: i32) {
    (1..=count)
        .for_each(|index| write_shard(site, &format!("{index}.json"), &format!("{line} --shard {index}/{count}")));
    let files: String = (1..=count).rev().map(|index| format!(" {index}.json")).collect();
    let merged = site.report(&format!("merge{files}"), code);
    assert_eq!(without_measurements(merged), without_measurements(site.report(line, code)), "{line}");
}

fn loose_solutions() -> Site {
    let site = sums::with(&[]);
    site.file("right.c", printing(RIGHT)).file("narrow.c", printing(NARROW)).file("unsigned.c", printing(UNSIGNED));
    site.file("broken.c", printing("+"));
    let pairs = r#"int main(void) { for (int n = 0; n < 150; n++) printf("%s%d 1\n", n ? "---\n" : "", 20 - n); }"#;
    site.file("pairs.c", format!("#include <stdio.h>\n{pairs}"));
    site
}

#[test]
fn shards_of_test_merge_to_the_whole() {
    let site = loose_solutions();
    assert_merges_to_the_whole(&site, "test right.c narrow.c unsigned.c broken.c -p sums --no-explain", 2, 1);
    assert_merges_to_the_whole(&site, "test narrow.c -p sums --no-explain --max-failures 1", 3, 1);
    assert_merges_to_the_whole(&site, "test right.c -p sums", 7, 0);
}

#[test]
fn shards_of_verify_merge_to_the_whole() {
    let site = sums::variants();
    site.case("sums/small/same", "1 2\n", "3\n");
    assert_merges_to_the_whole(&site, "verify sums --no-cache", 3, 0);
    assert_eq!(
        masked(&site.judge("merge 1.json 2.json 3.json").stdout),
        masked(&site.judge("verify sums --no-cache").stdout)
    );
    // No shard alone can tell that a wrong solution passes everything.
    site.file("sums/solutions/wrong_answer/narrow.c", printing(RIGHT));
    assert_merges_to_the_whole(&site, "verify sums", 2, 1);
    site.file("right.c", printing(RIGHT)).file("sums/small/zero.ans", "1\n");
    assert_merges_to_the_whole(&site, "verify sums --reference right.c", 2, 1);
}

#[test]
fn shards_of_exhaust_merge_to_the_whole() {
    let site = loose_solutions();
    assert_merges_to_the_whole(&site, &format!("exhaust right.c unsigned.c -p sums {ENUMERATED} --no-explain"), 3, 1);
    // More failures than a report lists.
    assert_merges_to_the_whole(
        &site,
        &format!("exhaust unsigned.c -p sums {ENUMERATED} --no-explain --max-failures 0"),
        2,
        1,
    );
    site.file("never.c", "#include <stdio.h>\nint main(void) { puts(\"Impossible\"); }");
    assert_merges_to_the_whole(&site, "exhaust never.c -p one-stroke --size 2 --no-explain", 2, 1);
}

#[test]
fn merge_refuses_missing_repeated_and_foreign_files() {
    let site = loose_solutions();
    for (file, shard) in
        [("1.json", "--shard 1/2"), ("2.json", "--shard 2/2"), ("of3.json", "--shard 2/3"), ("whole.json", "")]
    {
        write_shard(&site, file, &format!("test right.c -p sums {shard}"));
    }
    site.file("cut.json", &site.read("2.json")[..50]);
    for (files, reason) in [
        ("1.json", "missing shard 2/2"),
        ("1.json 2.json 1.json", "shard 1/2 is repeated"),
        ("1.json of3.json", "not of the same run"),
        ("1.json whole.json", "whole.json is not a shard's report"),
        ("1.json cut.json", "cut.json is not a report"),
        ("1.json none.json", "none.json"),
    ] {
        assert_eq!(site.judge(&format!("merge {files}")).exits(2).says(reason).stdout, "");
    }
    site.judge("merge 2.json 1.json").exits(0);
}

#[test]
fn merge_refuses_shards_of_other_work() {
    let site = loose_solutions();
    write_shard(&site, "1.json", "test right.c -p sums --shard 1/2");
    let refuses = |line: &str| {
        write_shard(&site, "2.json", &format!("{line} --shard 2/2"));
        site.judge("merge 1.json 2.json").exits(2).says("not of the same work");
    };
    for options in ["-t 3", "--compare exact", "--case small", "--max-failures 1", "--repeat 2"] {
        refuses(&format!("test right.c -p sums {options}"));
    }
    site.file("right.c", printing("b + a"));
    refuses("test right.c -p sums");
    site.file("right.c", printing(RIGHT)).file("sums/small/zero.in", "1 -1\n");
    refuses("test right.c -p sums");
}

#[test]
fn a_shard_must_be_one_of_its_count() {
    for shard in ["0/2", "3/2", "1/0", "2"] {
        Site::new().judge(&format!("verify sums --shard {shard}")).exits(2).says("K/N");
    }
}

#[test]
fn the_gnu_parallel_recipe_works_as_the_manual_has_it() {
    if !installed("parallel") {
        return;
    }
    let section = include_str!("../../docs/regression.md").split_once("### GNU parallel").unwrap().1;
    let recipe = section.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let site = sums::variants();
    let follow = || {
        let mut shell = site.program("sh");
        let path = format!("{}:{}", Path::new(JUDGE).parent().unwrap().display(), std::env::var("PATH").unwrap());
        shell.args(["-ec", recipe]).env("PATH", path).env("HOME", site.path(""));
        Outcome::of(shell, "")
    };
    follow().exits(0).prints("4 of 4 solutions as expected");
    site.file("sums/solutions/accepted/right.c", printing(UNSIGNED));
    follow().exits(1).prints("3 of 4 solutions as expected");
}
