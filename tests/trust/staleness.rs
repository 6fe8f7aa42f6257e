//! A cached build is used only where a new one would be the same.

use std::fs;
use std::process::Stdio;

use crate::kit::{granted, prepare};
use crate::support::{Outcome, Site, eventually, installed};

fn printing(before: &str, expression: &str) -> String {
    format!("{before}\n#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\", {expression}); }}\n")
}

/// Checks that `name` prints `value` when one variable is set.
#[track_caller]
fn assert_prints(site: &Site, name: &str, (variable, setting): (&str, &str), value: u8) {
    let mut command = site.case("cases/1", "", format!("{value}\n")).command(&format!("test {name} -p cases -t 30"));
    command.env(variable, setting);
    Outcome::of(command, "").exits(0);
}

#[test]
fn a_new_header_that_hides_another_is_noticed() {
    let site = Site::new();
    let search = format!("{}:{}", site.path("early").display(), site.path("late").display());
    let optional = "#if __has_include(<extra.h>)\n#define EXTRA 10\n#else\n#define EXTRA 0\n#endif";
    site.file("a.c", printing(&format!("#include \"lib/outer.h\"\n{optional}"), "OP + EXTRA"));
    site.file("lib/outer.h", "#include \"op.h\"\n");
    for (name, text, value) in [
        ("late/op.h", "#define OP 1\n", 1),
        ("early/op.h", "#define OP 2\n", 2),
        ("lib/op.h", "#define OP 3\n", 3),
        ("late/extra.h", "", 13),
        ("early/features.h", "#include_next <features.h>\n#undef OP\n#define OP 4\n", 14),
    ] {
        assert_prints(site.file(name, text), "a.c", ("CPATH", &search), value);
    }
}

#[test]
fn a_header_is_noticed_when_the_compiler_does_not_list_it() {
    let site = Site::new();
    site.file("folder/a.c", printing("#include <op.h>", "OP")).file("folder/b.c", "int unused;\n");
    site.file("a.cpp", printing("#include \"include/op.h\"", "OP"));
    fs::write(site.config(), "[languages.cpp]\ncompile = ['g++', '{sources}', '-o', '{out}/program']\n").unwrap();
    for value in [1, 2] {
        site.file("include/op.h", format!("#define OP {value}\n"));
        assert_prints(&site, "folder a.cpp", ("CPATH", site.path("include").to_str().unwrap()), value);
    }
}

#[test]
fn a_library_or_object_that_the_flags_name_is_noticed() {
    let site = Site::new();
    site.file("a.c", printing("extern int linked, archived;", "linked + archived"));
    let (object, folder) = (site.path("linked.o"), site.path(""));
    let words = format!("'{}', '-L', '{}', '-lmine'", object.display(), folder.display());
    let row = format!(
        "compile = ['gcc', '{{sources}}', {words}, '-o', '{{out}}/program', '-MD', '-MF', '{{out}}/program.d']"
    );
    fs::write(site.config(), format!("[languages.c]\n{row}\n")).unwrap();
    for (linked, archived) in [(1, 10), (2, 10), (2, 20)] {
        site.file("linked.c", format!("int linked = {linked};")).file("mine.c", format!("int archived = {archived};"));
        prepare(&site, "gcc -c linked.c mine.c");
        prepare(&site, "ar rcD libmine.a mine.o");
        site.case("1", "", format!("{}\n", linked + archived)).judge("test a.c -t 30").exits(0);
    }
}

#[test]
fn embedded_files_variables_and_go_packages_are_noticed() {
    let site = Site::new();
    site.file(
        "a.c",
        printing("__asm__(\"table: .incbin \\\"table.txt\\\"\");\nextern const char table[];", "*table - '0'"),
    );
    site.file("a.rs", "fn main() { println!(env!(\"VALUE\")) }");
    site.file("a.go", "package main\nimport (\"fmt\"; \"mine\")\nfunc main() { fmt.Println(mine.N) }\n");
    for value in [1, 2] {
        assert_prints(site.file("table.txt", value.to_string()), "a.c a.rs", ("VALUE", &value.to_string()), value);
        if installed("go") {
            site.file("go/src/mine/m.go", format!("package mine\nconst N = {value}\n"));
            assert_prints(&site, "a.go", ("GOPATH", site.path("go").to_str().unwrap()), value);
        }
    }
}

#[test]
fn a_build_that_read_one_problems_answer_is_refused_for_that_problem() {
    if !granted(&["Landlock"]) {
        return;
    }
    let site = Site::new();
    site.case("a/1", "", "7\n").case("b/1", "", "7\n");
    std::os::unix::fs::symlink("b/1.ans", site.path("link.h")).unwrap();
    site.file("included.c", printing("", "\n#include \"b/1.ans\"\n"));
    site.file("linked.c", printing("", "\n#include \"link.h\"\n"));
    let embedding = "#define NAME(n) \"b/\" #n \".ans\"\n__asm__(\"seen: .inc\" \"bin \\\"\" NAME(1) \"\\\"\");\nextern const char seen[];";
    site.file("embedded.c", printing(embedding, "*seen - '0'"));
    site.file("a.rs", "fn main() { print!(\"{}\", include_str!(\"b/1.ans\")) }");
    for name in ["included.c", "linked.c", "embedded.c", "a.rs"] {
        site.judge(&format!("test {name} -p a -t 30")).exits(0);
        site.judge(&format!("test {name} -p b -t 30")).exits(1).prints("CE");
    }
}

#[test]
fn an_ordinary_build_serves_every_problem_and_the_log_says_so() {
    let site = Site::new();
    site.case("a/1", "", "7\n").case("b/1", "", "7\n").file("a.c", printing("", "7"));
    for (problem, decision) in [("a", "build of a.c: cache miss"), ("b", "build of a.c: cache hit")] {
        let mut command = site.command(&format!("test a.c -p {problem}"));
        command.env("JUDGE_LOG", "debug");
        Outcome::of(command, "").exits(0).says(decision);
    }
}

#[test]
fn clean_waits_for_a_command_that_is_running() {
    let site = Site::with_own_cache();
    site.file("solutions/accepted/a.sh", "sleep 0.3; echo 1\n");
    (1..=5).for_each(|number| _ = site.case(&number.to_string(), format!("{number}\n"), "1\n"));
    let mut verify = site.command("verify . -t 30 -j 1").stdout(Stdio::null()).spawn().unwrap();
    eventually("the solution is built", || site.cache.join("judge-store-1/builds").exists());
    let cleaned = site.judge("clean");
    assert!(verify.wait().unwrap().success());
    if cleaned.code != Some(0) {
        cleaned.exits(2).says("another judge command");
    }
    site.judge("verify . -t 30").exits(0);
}
