//! What Hydro's and DOMjudge's importers ask of a package, beyond its format.

use crate::kit::{INTERACTOR, doubling, plain, scored};
use crate::support::Site;

#[test]
fn hydro_is_given_the_variants_of_each_language() {
    let site = plain("grader = [\"grader.cpp\"]\nchecker = \"check.cpp\"");
    std::fs::remove_dir_all(site.path("p/solutions")).unwrap();
    site.file("p/grader.cpp", "int twice(int);\nint main() { return twice(0); }").file(
        "p/check.cpp",
        "#include <stdio.h>\nint number(char *name) { int n = -1; fscanf(fopen(name, \"r\"), \"%d\", &n); return n; }\n\
         int main(int, char **names) { if (int n = number(names[2]); n != number(names[3])) return 1; }",
    );
    let config = site.read(&format!("{}/testdata/config.yaml", site.export("hydro")));
    assert!(config.contains("\"cc.cc17o2\"") && config.contains("\"checker.cc.cc20o2\""), "{config}");
}

#[test]
fn an_interactor_is_never_hidden_from_domjudge() {
    let groups = "interactor = \"talk.c\"\n[groups]\na = { points = 100, aggregate = \"min\" }";
    let site = doubling(groups, &[("sample/1", 1), ("a/1", 2)]);
    site.file("p/talk.c", INTERACTOR).export("icpc-legacy");
    assert!(site.read("icpclegacy/problem.yaml").contains("validation: \"custom interactive\"\n"));
    site.file("p/talk.c", INTERACTOR.replace("return 0;", "return n == 2 ? fputs(\"points 50\", stderr), 7 : 0;"));
    site.refuses("icpc-legacy", "DOMjudge would import without its interactor");
}

#[test]
fn a_range_with_no_ends_is_not_written() {
    let site = Site::new();
    site.file("p/problem.yaml", "type: scoring\n").file("p/.timelimit", "10\n");
    site.case("p/data/secret/a/1", "1\n", "2\n")
        .file("p/data/secret/a/testdata.yaml", "range: 0 1\n")
        .export("icpc-legacy");
    for (folder, has_range) in [("", false), ("secret/", false), ("secret/a/", true)] {
        let keys = site.read(&format!("icpclegacy/data/{folder}testdata.yaml"));
        assert!(keys.contains("range") == has_range && !keys.contains("inf"), "{keys}");
    }
}

#[test]
fn a_required_case_is_a_link_in_a_folder_and_a_copy_in_an_archive() {
    let site = scored();
    let links = |folder: &str| {
        let entries = walkdir::WalkDir::new(site.path(folder)).into_iter().map(Result::unwrap);
        entries.filter(|entry| entry.path_is_symlink() && entry.path().is_file()).count()
    };
    assert_eq!(links(&site.export("icpc-legacy")), 4);
    site.judge("export -p p --to icpc-legacy --out p.zip").exits(0);
    let mut archive = zip::ZipArchive::new(std::fs::File::open(site.path("p.zip")).unwrap()).unwrap();
    assert!((0..archive.len()).all(|place| !archive.by_index(place).unwrap().is_symlink()));
}

#[test]
fn polygons_statements_are_carried_in_every_language() {
    let site = Site::new();
    let tests = "<time-limit>9000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>\
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>\
        <tests><test method=\"manual\"/></tests>";
    site.file(
        "p/problem.xml",
        format!("<problem><judging><testset name=\"tests\">{tests}</testset></judging></problem>"),
    );
    site.file("p/tests/01", "1\n").file("p/tests/01.a", "2\n");
    for (language, title) in [("indonesian", "Ganda"), ("elvish", "Atta")] {
        site.file(&format!("p/statement-sections/{language}/name.tex"), title);
        site.file(&format!("p/statement-sections/{language}/legend.tex"), format!("In {language}."));
    }
    site.judge("export -p p --to icpc --out out").exits(0).prints("`elvish` has no known code");
    assert_eq!(site.listing("out/statement"), ["problem.id.tex", "problem.und.tex"]);
    assert!(site.read("out/statement/problem.id.tex").contains("In indonesian."));
}
