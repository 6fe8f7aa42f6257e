//! The formats' own tools accept the packages, and agree on every solution. `.ci/run` installs them.

use crate::kit::{interactive, plain, printing, scored};
use crate::support::{Outcome, Site, installed};

fn run(site: &Site, folder: &str, line: &str) -> Outcome {
    let words = shlex::split(line).unwrap();
    let mut command = site.program(&words[0]);
    std::fs::create_dir_all(site.path("temporary")).unwrap();
    command.args(&words[1..]).current_dir(site.path(folder)).env("TMPDIR", site.path("temporary"));
    // With either set, BAPCtools colours its output even in a pipe.
    command.env_remove("CI").env_remove("GITLAB_CI");
    Outcome::of(command, "")
}

/// Every part but the statement, which takes LaTeX. It fails if a solution does not get its folder's verdict.
fn verifyproblem(site: &Site, package: &str, options: &str) -> Outcome {
    let outcome = run(
        site,
        "",
        &format!("verifyproblem {package} -t 10 {options} -p config data validators submissions graders"),
    );
    outcome.exits(0).prints("0 errors");
    outcome
}

fn with_checker() -> Site {
    let site = plain("checker = \"check.py\"");
    site.file(
        "p/check.py",
        "import sys\nsaid, due = (open(name, 'rb').read().strip() for name in sys.argv[2:4])\nsys.exit(said.lstrip(b'-') != due)\n",
    )
    .file("p/solutions/accepted/negative.c", printing("-2 * n"))
    .file("p/solutions/wrong_answer/square.c", printing("n * n"));
    site
}

#[test]
fn problemtools_gives_the_same_scores() {
    if !installed("verifyproblem") || !installed("pypy3") {
        return;
    }
    let site = scored();
    let outcome = verifyproblem(&site, &site.export("icpc-legacy"), "");
    outcome.lacks("Identical input files");
    for result in
        ["right.c (C) OK: AC (100)", "gap.c (C) OK: AC (45)", "little.c (C) OK: AC (20)", "never.c (C) OK: WA"]
    {
        outcome.prints(result);
    }
}

#[test]
fn the_starter_with_subtasks_gets_its_scores_here_and_from_problemtools() {
    let site = Site::new();
    site.judge("new p --setter --subtasks").exits(0);
    let report = site.judge("verify p --max-timeouts 1 --format json");
    let results = report.exits(0).lacks("warning").json()["results"].take();
    let points = Vec::from_iter((0..4).map(|at| results[at]["score"]["points"].as_f64().unwrap()));
    assert_eq!(points, [100.0, 100.0, 20.0, 30.0]);
    let audited = site.judge("audit p --only cases,checker,easy,subtasks,bounds --duration 20m");
    audited.exits(0).prints("large needs small, gains").lacks("advice");
    let package = site.export("icpc-legacy");
    if installed("verifyproblem") && installed("pypy3") {
        // The one warning is that no licence is stated.
        let outcome = run(&site, "", &format!("verifyproblem {package} -t 2 -p config data validators submissions"));
        outcome.exits(0).prints("0 errors, 1 warning").prints("License is 'unknown'");
        for (name, points) in [("running_best", 100), ("lowest_prefix", 100), ("all_days", 20), ("every_stretch", 30)] {
            let is_its = |line: &str| line.contains(name) && line.contains(&format!("OK: AC ({points})"));
            assert!(outcome.stdout.lines().any(is_its), "{name}: {}", outcome.stdout);
        }
    }
}

#[test]
fn problemtools_gives_the_same_verdicts_through_the_adapter() {
    if !installed("verifyproblem") || !installed("pypy3") {
        return;
    }
    let site = interactive();
    verifyproblem(&site, &site.export("icpc-legacy"), "").prints("late.c (C) OK: RTE").prints("square.c (C) OK: WA");
}

#[test]
fn bapctools_gives_the_same_verdicts() {
    if !installed("bt") {
        return;
    }
    for (site, third) in [(interactive(), "late.c: RTE"), (with_checker(), "negative.c")] {
        let package = site.export("icpc");
        run(&site, &package, "bt validate --no-bar").exits(0);
        run(&site, &package, "bt run --no-bar --no-generate").exits(0).says(" WA ").says(third);
    }
}
