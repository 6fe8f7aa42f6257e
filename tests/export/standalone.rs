//! A package's solutions work with nothing but the package, or there is no package.

use crate::kit::{plain, printing, summary};
use crate::support::{Outcome, Site, eventually};

const TWICE: &str = "static int twice(int n) { return 2 * n; }\n";

#[test]
fn a_library_goes_along_with_the_solutions_that_use_it() {
    let site = plain("include = [\"../headers\"]");
    site.file("headers/twice.h", TWICE)
        .file("modules/mine/twice.py", "def twice(n):\n    return 2 * n\n")
        .file("p/solutions/accepted/remark.c", format!("#include \"twice.h\" /* one\ntwo */\n{}", printing("twice(n)")))
        .file("p/solutions/accepted/module.py", "from mine.twice import twice\nprint(twice(int(input())))\n");
    let mut export = site.command("export -p p --to icpc --out out");
    export.env("PYTHONPATH", "modules");
    Outcome::of(export, "").exits(0);
    for folder in ["p", "headers", "modules"] {
        std::fs::remove_dir_all(site.path(folder)).unwrap();
    }
    assert_eq!(summary(&site.results("out")), "module AC, remark AC, right AC");
}

#[test]
fn a_solution_that_would_not_work_there_stops_the_export() {
    let site = plain("include = [\"../headers\"]");
    let source = format!("#define NAME \"twice.h\"\n#include NAME\n{}", printing("twice(n)"));
    site.file("headers/twice.h", TWICE).file("p/solutions/accepted/macro.c", &source);
    site.refuses("hydro", "accepted/macro.c does not build there");

    let site = plain("");
    site.file("headers/twice.h", TWICE).file("p/solutions/accepted/macro.c", source);
    std::fs::write(site.config(), format!("include = [{:?}]", site.path("headers"))).unwrap();
    site.refuses("icpc", "twice.h, which is not in it");

    let site = plain("");
    site.file("modules/twice.py", "print(2 * int(input()))\n")
        .file("p/solutions/accepted/a.py", "eval('__imp' + 'ort__')('tw' + 'ice')\n");
    let mut export = site.command("export -p p --to icpc --out out");
    export.env("PYTHONPATH", "modules");
    Outcome::of(export, "").exits(2).says("accepted/a.py crashes there");
}

#[test]
fn a_killed_export_leaves_nothing_beside_its_destination() {
    let site = Site::with_own_cache();
    site.file("p/problem.toml", "generator = 'gen.sh'\n[generated]\nslow = {}\n").case("p/sample/1", "1\n", "2\n");
    site.file("p/gen.sh", "sleep 5; echo 1");
    let mut export = site.command("export -p p --to icpc --out out -j 1").spawn().unwrap();
    eventually("the draft holds a case", || {
        let mut files = walkdir::WalkDir::new(site.path("..")).into_iter().flatten();
        files.any(|file| file.path().ends_with("package/data/sample/1.in")) || export.try_wait().unwrap().is_some()
    });
    export.kill().unwrap();
    export.wait().unwrap();
    assert_eq!(site.listing(""), ["p"]);
}
