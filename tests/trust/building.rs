//! Builds and their cache.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use walkdir::WalkDir;

use crate::kit::{ECHO, echo, script};
use crate::support::{Outcome, Site, eventually};

fn cached(site: &Site, name: &str) -> Vec<PathBuf> {
    let files = WalkDir::new(&site.cache).into_iter().flatten().filter(|entry| entry.file_name() == name);
    files.map(walkdir::DirEntry::into_path).filter(|path| !path.iter().any(|part| part == "drafts")).collect()
}

fn printing(expression: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\", {expression}); }}\n")
}

#[test]
fn a_build_is_made_again_exactly_when_what_it_rests_on_changes() {
    let site = Site::with_own_cache();
    let configure = |flag: u8| {
        let compile = "'{flags}', '{sources}', '-o', '{out}/program', '-MD', '-MF', '{out}/program.d'";
        let row = format!("flags = ['-DFLAG={flag}']\ncompile = ['{}', {compile}]", site.path("cc").display());
        fs::write(site.config(), format!("[languages.c]\n{row}\n")).unwrap();
    };
    let compiler = |value: u8| script(&site, "cc", &format!("#!/bin/sh\nexec gcc -DCOMPILER={value} \"$@\"\n"));
    let gives = |sum: &str| {
        site.case("1", "", sum).judge("test a.c").exits(0);
        cached(&site, "program").len()
    };
    site.file("a.c", format!("#include \"lib/outer.h\"\n{}", printing("HEADER + FLAG + COMPILER")));
    site.file("lib/outer.h", "#include \"inner.h\"\n").file("lib/inner.h", "#define HEADER 100\n");
    configure(10);
    compiler(1);
    assert_eq!(gives("111\n"), 1);
    let made = || cached(&site, "program")[0].metadata().unwrap().modified().unwrap();
    let first = made();
    site.file("a.c", site.read("a.c"));
    assert_eq!((gives("111\n"), made()), (1, first));
    site.file("lib/inner.h", "#define HEADER 200\n");
    assert_eq!(gives("211\n"), 2);
    configure(20);
    assert_eq!(gives("221\n"), 3);
    compiler(2);
    assert_eq!(gives("222\n"), 4);
}

#[test]
fn a_changed_module_is_noticed() {
    let site = Site::new();
    site.file("a.py", "from lib.values import N\nprint(N)\n")
        .file("a.rs", "mod values;\nfn main() { println!(\"{}\", values::N) }");
    for value in [1, 2] {
        site.file("lib/values.py", format!("N = {value}\n")).file("values.rs", format!("pub const N: u8 = {value};"));
        site.case("1", "", format!("{value}\n")).judge("test a.py a.rs -t 30").exits(0);
    }
    assert!(!site.path("lib/__pycache__").exists());
}

#[test]
fn no_shell_sees_a_path() {
    let site = Site::new();
    site.case("cases/1", "1\n", "1\n");
    let names = ["Magic Square.cpp", "题解.cpp", "-a.cpp", "@a.c", "it's \"$(x)\": #1/a.c", "-b.py", "a;b {main}.py"];
    for name in names {
        site.file(name, if name.ends_with(".py") { "print(input())\n" } else { ECHO });
    }
    let mut command = site.command("test -p cases -t 30 --format json --");
    command.args(names);
    assert_eq!(Outcome::of(command, "").exits(0).json()["results"].as_array().unwrap().len(), names.len());
}

#[test]
fn a_source_from_windows_builds() {
    let site = Site::new();
    let body = b"#include <stdio.h>\r\n#include <stdlib.h>\r\n// \xb7\xad\xd7\xaa\r\nint main() { puts(\"1\"); system(\"pause\"); }\r\n";
    site.file("a.cpp", [b"\xef\xbb\xbf", &body[..]].concat()).file("a.py", "\u{feff}print(1)\r\n").case("1", "", "1\n");
    site.judge("test a.cpp a.py -t 30").exits(0);
}

#[test]
fn a_missing_compiler_is_not_a_compile_error() {
    let site = echo();
    let mut command = site.case("1", "1\n", "1\n").command("test echo.c");
    command.env("PATH", site.path("empty"));
    Outcome::of(command, "").exits(2).says("install gcc").lacks_word("CE");
}

#[test]
fn commands_that_race_or_are_killed_leave_the_cache_right() {
    let site = Site::with_own_cache();
    site.file("echo.c", ECHO).case("1", "1\n", "1\n");
    let start = || site.command("test echo.c").stdout(Stdio::null()).spawn().unwrap();
    let mut killed = start();
    let is_building =
        || fs::read_dir(site.cache.join("judge-store-1/drafts")).is_ok_and(|mut drafts| drafts.next().is_some());
    eventually("a build has begun", || is_building() || killed.try_wait().unwrap().is_some());
    killed.kill().unwrap();
    killed.wait().unwrap();
    for mut racer in [start(), start(), start()] {
        assert!(racer.wait().unwrap().success());
    }
    let [program] = &cached(&site, "program")[..] else { panic!("one source must give one build") };
    fs::write(program, "damaged").unwrap();
    site.judge("test echo.c").exits(0);
    site.judge("clean").exits(0);
    assert!(cached(&site, "program").is_empty());
}

#[test]
fn a_compiler_that_reads_for_ever_is_stopped() {
    let site = Site::new();
    site.file("problem.yaml", "limits:\n  compilation_memory: 128\n").file(".timelimit", "1\n").case(
        "data/secret/1",
        "",
        "",
    );
    site.file("a.c", "#include \"/dev/zero\"\n").judge("test a.c -p .").exits(1).prints("CE").prints("memory cap");
}

#[test]
fn the_precompiled_header_does_not_change_what_a_source_means() {
    let site = Site::with_own_cache();
    // A small stand-in for the real header, which takes seconds to precompile.
    site.file(
        "include/bits/stdc++.h",
        "#include <stdio.h>\n#ifdef EARLY\nconst int N = 2;\n#else\nconst int N = 1;\n#endif\n",
    );
    let judge = |before: &str, offset: u8, answer: &str| {
        site.file("a.cpp", format!("{before}#include <bits/stdc++.h>\n{}", printing(&format!("N + {offset}"))));
        let mut command = site.case("1", "", answer).command("test a.cpp");
        command.env("CPLUS_INCLUDE_PATH", site.path("include"));
        Outcome::of(command, "").exits(0);
    };
    judge("", 10, "11\n");
    judge("", 20, "21\n");
    eventually("the header is precompiled", || !cached(&site, "stdc++.h.gch").is_empty());
    judge("// A comment.\n", 30, "31\n");
    judge("#define EARLY\n", 40, "42\n");
    site.file("include/bits/stdc++.h", "#include <stdio.h>\nconst int N = 3;\n");
    judge("", 50, "53\n");
}
