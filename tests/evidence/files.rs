//! Files that are found, written and named as users expect.

use std::io::Write;

use crate::kit::{DOUBLE, STRESS, doubling};
use crate::support::Site;

const GEN: &str = "--generator gen.sh --reference right.sh --seed 2 --count 2";

fn listing(site: &Site) -> Vec<std::path::PathBuf> {
    walkdir::WalkDir::new(site.path(""))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .collect()
}

#[test]
fn other_judges_settings_are_refused_until_the_user_gives_a_time_limit() {
    for (name, text) in [("init.yml", "checker: a.cpp"), ("problem.conf", "time_limit 1"), ("data.yml", "subtasks: []")]
    {
        let site = doubling();
        site.file(&format!("p/{name}"), text).file("p/a.sh", DOUBLE);
        site.judge("test right.sh -p p").exits(0).says(&format!("p/{name} looks like")).says("is not applied");
        std::fs::remove_file(site.path("p/problem.toml")).unwrap();
        for line in ["test p/a.sh", "test right.sh -p p -m 64", "verify p", "export -p p --to icpc --out k"] {
            site.judge(line).exits(2).says(name).says("give its limits");
        }
        site.judge("test p/a.sh -t 20").exits(0);
        site.judge_with_input("run p/a.sh", "1\n").exits(0);
    }
    let site = doubling();
    site.case("q/1", "1\n", "2\n")
        .file("q/config.yaml", "theme: dark")
        .judge("test right.sh -p q")
        .exits(0)
        .lacks("config");
}

#[test]
fn a_case_that_would_not_be_found_is_refused_before_anything_is_written() {
    let site = doubling();
    site.file("q/input/input1.txt", "1\n").file("q/output/output1.txt", "2\n");
    site.file("k/problem.yaml", "limits: {time_limit: 20}").case("k/data/secret/1", "1\n", "2\n");
    let before = listing(&site);
    for (line, words) in [
        (format!("gen -p q {GEN} --out q/input"), "only inputs or only answers"),
        (format!("gen {GEN} --out q/output"), "only inputs or only answers"),
        (format!("stress wrong.sh -p q {STRESS} --reference right.sh --out q/out"), "only inputs or only answers"),
        (format!("gen -p p {GEN} --out p/solutions/new"), "never be run"),
        (format!("gen -p k {GEN} --out k/data"), "k/data/secret"),
        ("add -p p --name solutions/x".into(), "never be run"),
        ("add -p p --name in/x".into(), "only inputs or only answers"),
        ("add -p k".into(), "no answer"),
    ] {
        site.judge_with_input(&line, "9\n").exits(2).says(words);
        assert_eq!(listing(&site), before, "{line}");
    }
    site.judge(&format!("gen -p q {GEN} --out q")).exits(0);
    site.judge("test right.sh -p q").exits(0).prints("3 of 3");
    // Beside a package's own cases, a new folder is a problem of its own.
    site.judge(&format!("gen -p k {GEN} --out k/more")).exits(0);
    site.judge("test right.sh -p k/more").exits(0).prints("2 of 2").prints("of 20 s");
}

#[test]
fn a_new_case_never_takes_on_a_stray_answer_or_a_generated_cases_name() {
    let site = doubling();
    let settings = "generator = '../gen.sh'\nreference = '../right.sh'\ngenerated.added-2 = { seed = 3 }\n";
    site.file("p/added-1.sol", "stale\n").file("p/problem.toml", settings);
    site.judge_with_input("add -p p", "9\n").exits(0).prints("added-3.in");
    site.judge_with_input("add -p p --name added-1", "8\n").exits(2).says("choose another --name");
    site.judge("test right.sh -p p").exits(0).prints("4 of 4");
}

#[test]
fn gen_fills_a_group_that_is_still_empty() {
    let site = doubling();
    site.file("p/problem.toml", "[groups]\nall = { points = 60, requires = ['small'] }\nsmall = { points = 40 }\n");
    site.judge("test right.sh -p p").exits(2).says("no case in `small`");
    site.judge(&format!("gen -p p {GEN} --out p/small")).exits(0);
    site.judge("test right.sh -p p").exits(0).prints("score 100 of 100");
}

#[test]
fn solve_and_add_forgive_stray_spaces_and_verify_does_not() {
    let site = Site::new();
    let board = "bwwb \n bbwb\t\n\nbwwb\r\nbwww\n\n";
    assert_eq!(site.judge_with_input("solve -p poj1753", board).exits(0).stdout, "4\n");
    site.judge_with_input("solve -p one-stroke", "\n2  1 \n1 2 1 0 \n\n").exits(0).lacks("Impossible");
    site.judge_with_input("solve -p poj1753", "bwwb \nbbwb\n").exits(2).says("not a valid input");
    site.judge_with_input("add -p poj1753 --out mine", board).exits(0);
    assert_eq!(site.read("mine/added-1.in"), "bwwb\nbbwb\nbwwb\nbwww\n");
    site.case("mine/untidy", "bwwb \nbbwb\nbwwb\nbwww\n", "4\n").judge("verify mine").exits(1).prints("invalid");
}

#[test]
fn cases_are_found_in_old_layouts_and_above_a_solutions_folder() {
    let site = doubling();
    site.file("q/PARITY.I1", "1\n").file("q/PARITY.O1", "2\n").file("q/PARITY.I10", "2\n").file("q/PARITY.O10", "4\n");
    for solution in ["q/solutions/accepted/a.sh", "q/submissions/a.sh"] {
        site.file(solution, DOUBLE).judge(&format!("test {solution}")).exits(0).prints("2 of 2");
    }
    // This may be one problem of many, and the cases above it another's.
    site.file("q/solutions/other/a.sh", DOUBLE).judge("test q/solutions/other/a.sh").exits(2).says("no cases");
}

#[test]
fn each_lone_carriage_return_ends_a_line() {
    let site = Site::new();
    site.case("1", "a\r\rb\r", "3\n").file("lines.sh", "wc -l").judge("test lines.sh").exits(0);
}

#[test]
fn oversized_settings_and_reports_are_refused_and_many_generated_cases_load() {
    let site = doubling();
    site.file("k/problem.yaml", format!("name: {}", "[".repeat(100_000)));
    site.judge("verify k").exits(2).says("nest more than");
    site.judge("test right.sh -p p --baseline /dev/zero").exits(2).says("not a report");
    std::fs::File::create(site.path("huge.json")).unwrap().set_len(2 << 30).unwrap();
    site.judge("merge huge.json").exits(2).says("larger than 1024 MiB");
    std::fs::create_dir(site.path("z")).unwrap();
    std::os::unix::fs::symlink("/dev/zero", site.path("z/problem.toml")).unwrap();
    site.judge("verify z").exits(2).says("the most that a settings file may hold");

    let lines: String = (0..40_000).map(|seed| format!("\"made/{seed}\" = {{ seed = {seed} }}\n")).collect();
    site.file("p/problem.toml", format!("generator = '../gen.sh'\nreference = '../right.sh'\n[generated]\n{lines}"));
    site.judge("test right.sh -p p --case made/39999").exits(0).prints("1 of 1");
}

#[test]
fn the_printed_command_works_whatever_the_folder_is_called() {
    for folder in ["-found", "p/-found", "it's here"] {
        let site = doubling();
        site.file("wrong.sh", site.read("wrong.sh").replace("n == 2", "n == 5"));
        let line = format!("stress wrong.sh -p p {STRESS} --reference right.sh \"--out={folder}\"");
        let report = site.report(&line, 1);
        let again = report["results"][0]["search"]["reproduce"].as_str().unwrap().strip_prefix("judge ").unwrap();
        site.judge(again).exits(1).prints("failure-1");
    }
}

#[test]
fn a_line_break_in_a_name_is_escaped_and_an_archives_entry_is_named() {
    let site = doubling();
    site.case("q/x\nAC  all passed", "2\r\n", "4\n")
        .file("q/y\nAC.ans", "")
        .file("q/solutions/accepted/a.sh", "echo 0");
    for line in ["test wrong.sh -p q", "test wrong.sh -p q --repeat 2", "verify q", "test wrong.sh -p q --case none"] {
        site.judge(line).lacks("\nAC").lacks(" AC  all");
    }
    let mut archive = zip::ZipWriter::new(std::fs::File::create(site.path("z.zip")).unwrap());
    for (name, text) in [("tests/1.in", "1\r\n"), ("tests/1.ans", "2\n")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    site.judge("test right.sh -p z.zip").exits(0).says("z.zip/tests/1.in has CRLF").lacks("judge-store");
}

#[test]
fn a_verdicts_folder_counts_in_any_case_and_a_slip_in_an_expectation_is_refused() {
    let site = doubling();
    site.file("p/solutions/Accepted/a.sh", site.read("wrong.sh")).judge("verify p").exits(1);
    site.file("p/problem.toml", "expect.'acepted/a.sh'.all = 'AC'")
        .judge("verify p")
        .exits(2)
        .says("matches no solution");
    site.file("p/problem.toml", "").file("p/solutions/acepted/b.sh", site.read("wrong.sh"));
    site.judge("verify p").exits(2).says("was `accepted` meant?");
    site.judge("test right.sh -p p").exits(0).says("was `accepted` meant?");
}
