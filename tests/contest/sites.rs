//! `--site`, and the notes about other dialects.

use std::os::unix::fs::PermissionsExt;

use crate::kit::{DOUBLE_PY, DOUBLES, c, configured, doubling};
use crate::support::{Site, installed};

const OLD_CPP: &str = r#"#include <iostream>
#include <math.h>
#include "mine.h"
using namespace std;
int index[2], random, gamma;
int store(__int64 n) { index[0] = (int)n; }
void main() {
    char line[30], digits[30];
    __int64 n;
    memset(line, 0, sizeof line);
    gets(line);
    sscanf(line, "%I64d", &n);
    store(n);
    printf("%I64d %s\n", n << SHIFT, itoa(index[0], digits, 2));
    return;
}"#;

const OLD_C: &str = "#include <stdio.h>\n#include <string.h>\nint index, getline;\ninline twice(n) { return 2 * n; }\n\
    void main(int count) { char line[9]; gets(line); for (int i = 0; i < 1; i++) printf(\"%I64d\\n\", (__int64)twice(atoi(line))); }";

/// A site in which `gcc` and `g++` are clang, as on macOS.
fn with_clang() -> Option<Site> {
    let mut site = doubling();
    for (name, real) in [("gcc", "clang"), ("g++", "clang++")] {
        site.file(&format!(".bin/{name}"), format!("#!/bin/sh\nexec {real} \"$@\"\n"));
        std::fs::set_permissions(site.path(&format!(".bin/{name}")), PermissionsExt::from_mode(0o755)).unwrap();
    }
    site.tools = Some(site.path(".bin"));
    installed("clang").then_some(site)
}

#[test]
fn every_site_builds_under_clang_and_names_the_flags_that_it_lacks() {
    let Some(site) = with_clang() else { return };
    site.file("a.cpp", c(DOUBLES)).file("a.c", c(DOUBLES));
    for name in ["poj", "codeforces", "atcoder", "luogu", "icpc", "cms"] {
        site.judge(&format!("test a.cpp a.c --site {name}")).exits(0);
    }
    let lacking = "-fconstexpr-loop-limit=524288 -fconstexpr-ops-limit=2097152\n";
    site.judge("test a.cpp --site atcoder").says("what this g++ lacks:").says(lacking).lacks("-depth");
    builds_the_old_dialect(&site);
    site.file("a.cpp", c("auto n = 42; printf(\"%d\", n);")).judge("test a.cpp --site poj").exits(1).prints("CE");
}

#[test]
fn atcoder_limits_constexpr() {
    let site = doubling();
    let sum =
        "constexpr long sum() { long all = 0; for (int i = 0; i < 250000; i++) all += i % 7 * (i % 5); return all; }";
    site.file("a.cpp", format!("{sum}\nstatic_assert(sum() > 0);\n{}", c(DOUBLES)));
    site.judge("test a.cpp").exits(0);
    site.judge("test a.cpp --site atcoder --no-explain").exits(1).prints("exceeds limit");
}

#[test]
fn rust_is_built_in_the_editions_that_a_site_has() {
    let site = doubling();
    site.file("new.rs", "fn main() { if let Some(n) = Some(42) && n > 0 { println!(\"{n}\") } }");
    site.file("old.rs", "fn main() { let gen = 42; println!(\"{}\", gen) }");
    site.judge("test new.rs --site atcoder").exits(0);
    site.judge("test old.rs --site atcoder --no-explain").exits(1).prints("CE");
    site.judge("test new.rs old.rs --site codeforces").exits(0).says("only as Rust 2021");
}

#[test]
fn only_a_format_is_rewritten_for_windows() {
    let site = Site::new();
    site.file("a.c", c("puts(\"%I64d\"); printf(\"%I64d\\n\", 1LL << 40);"));
    assert_eq!(site.judge("run a.c --site poj").exits(0).stdout, "%I64d\n1099511627776\n");
}

#[test]
fn poj_builds_its_own_old_dialect() {
    builds_the_old_dialect(&Site::new());
}

fn builds_the_old_dialect(site: &Site) {
    site.file("a.cpp", OLD_CPP).file("mine.h", "#define SHIFT 32\n").file("a.c", OLD_C);
    assert_eq!(site.judge_with_input("run a.cpp --site poj", "5\n").exits(0).stdout, "21474836480 101\n");
    assert_eq!(site.judge_with_input("run a.c --site poj", "5\n").exits(0).stdout, "10\n");
    site.file("mine.h", "#define SHIFT 1\n").judge_with_input("run a.cpp --site poj", "5\n").prints("10 101");
    site.judge("run a.cpp").exits(1).says("CE");
}

#[test]
fn poj_refuses_what_is_newer_than_its_compilers() {
    let site = doubling();
    for (source, fault) in [
        (c("auto n = 42; printf(\"%d\", n);"), "does not name a type"),
        (c("[] { puts(\"42\"); }();"), "error: lambda"),
        (c("if (int n = 42; n) printf(\"%d\", n);"), "error: init-statement"),
        (format!("#include <bits/stdc++.h>\n{}", c(DOUBLES)), "has no <bits/stdc++.h>"),
    ] {
        site.file("a.cpp", source).judge("test a.cpp --site poj").exits(1).prints("CE").prints(fault);
    }
    site.file(
        "a.cpp",
        format!("#include <iostream>\n{}", c("int a[] = {42, 1}; std::sort(a, a + 2); std::cout << a[1];")),
    );
    site.judge("test a.cpp --site poj").exits(0).says("lacks #include <algorithm>");
    site.file("a.py", DOUBLE_PY).judge("test a.py --site poj").exits(0).says("Python is not a language of POJ");
}

#[test]
fn poj_has_an_old_java_and_starts_main() {
    if installed("javac") {
        let site = doubling();
        let java = |class: &str, body: &str| {
            format!("public class {class} {{ public static void main(String[] a) {{ {body} }} }}")
        };
        site.file("a.java", java("Main", "System.out.println(42);")).judge("test a.java --site poj").exits(0);
        site.file("a.java", java("Main", "var n = 42;")).judge("test a.java --site poj").exits(1).prints("CE");
        site.file("a.java", java("Sum", "")).judge("test a.java --site poj").exits(1).prints("the class Main");
    }
}

#[test]
fn a_failure_that_an_older_dialect_forgives_names_the_option() {
    let site = Site::new();
    site.case("1", "bwwb\n", "b\n");
    let with = |body: &str| site.file("a.cpp", format!("#include <iostream>\n{}", c(body)));
    with("char row[9]; memset(row, 0, 9); puts(\"b\");")
        .judge("test a.cpp")
        .exits(1)
        .says("it compiles in an older dialect")
        .says("--site poj");
    let fills = "static char rows[2][4]; std::cin >> rows[0]; std::cout << rows[0][3];";
    with(fills).judge("test a.cpp").exits(1).says("passes what it failed").says("--site poj");
    site.judge("test a.cpp --site poj").exits(0);
    with(&format!("auto unused = 1; {fills}")).judge("test a.cpp").exits(1).says("--std gnu++17");
    with("puts(\"w\");").judge("test a.cpp").exits(1).lacks("dialect");
}

#[test]
fn a_pass_that_poj_could_not_compile_stays_a_pass_with_a_note() {
    let site = Site::new();
    site.file("p/problem.toml", "bundled = 'poj1753'").case("p/1", "bbbb\n".repeat(4), "0\n");
    site.file("new.cpp", c("auto n = 0; printf(\"%d\", n);")).file("old.cpp", c("puts(\"0\");"));
    for _ in 0..2 {
        site.judge("test new.cpp -p p").exits(0).says("POJ could not compile it (new.cpp:3").says("--site poj");
    }
    assert_eq!(site.report("test new.cpp -p p", 0)["results"][0]["diagnosis"]["notes"].as_array().unwrap().len(), 1);
    site.judge("test old.cpp -p p").exits(0).lacks_word("POJ");
}

#[test]
fn each_site_has_its_standard_macros_and_stack() {
    let site = Site::new();
    let report = "struct rlimit stack; getrlimit(RLIMIT_STACK, &stack); const char *where = getenv(\"ONLINE_JUDGE\");\n\
        printf(\"%d %s\", (int)(stack.rlim_cur >> 20), where ? where : \"-\");\n\
        #ifdef ONLINE_JUDGE\nprintf(\" online\");\n#endif\n#ifdef ATCODER\nprintf(\" atcoder\");\n#endif\n\
        #ifdef __STRICT_ANSI__\nprintf(\" strict\");\n#endif\nif (__cplusplus == 202002) printf(\" 20\");";
    site.file("a.cpp", format!("#include <stdlib.h>\n#include <sys/resource.h>\n{}", c(report)));
    for (options, start) in [
        ("", "514 1 online"),
        ("--site codeforces", "256 1 online strict"),
        ("--site atcoder", "514 1 online atcoder"),
        ("--site luogu", "514 luogu online strict"),
        ("--site icpc", "514 - 20"),
    ] {
        let printed = site.judge(&format!("run a.cpp -m 512 {options}")).exits(0).stdout.clone();
        assert_eq!(printed.trim_end_matches(if start.ends_with("20") { "\n" } else { " 20" }), start);
    }
}

#[test]
fn the_config_file_adds_a_site_and_its_faults_are_named() {
    let site = configured("[sites.club]\nlike = 'codeforces'\ndefines = ['N=42']\nlanguages.c.add_flags = ['-DM=0']");
    site.file("a.c", c("printf(\"%d\", N + M);")).file("problem.toml", "site = 'club'").judge("test a.c").exits(0);
    for (config, fault) in [
        ("sites.club.host = []", "[sites.club]: unknown key `host`"),
        ("sites.club.like = 'x'", "built-in site"),
        ("sites.poj.languages.cpp.stak_mib = 1", "`stack_mib`"),
        ("sites.poj.languages.cobol = {}", "`cobol` is unknown"),
    ] {
        configured(config).judge("doctor").exits(2).says("config.toml").says(fault);
    }
}
