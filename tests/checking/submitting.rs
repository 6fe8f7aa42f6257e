//! `judge bundle`

use crate::kit::{CHECK, adder, sums};

#[test]
fn a_solution_with_headers_of_its_own_is_noted_and_printed_as_one_file() {
    let site = sums("");
    site.judge(CHECK).exits(0).lacks("judge bundle");
    site.file("lib/same.h", "#pragma once\n#define SAME(x) (x)\n");
    site.file("a.c", format!("#include \"lib/same.h\"\n{}", adder("sum = SAME(sum)")));
    site.judge(CHECK).exits(0).says("judge bundle a.c");
    let bundled = site.judge("bundle");
    bundled.exits(0).prints("#define SAME").lacks("lib/same.h");
    site.file("alone/a.c", &bundled.stdout).judge("test alone/a.c -p .").exits(0);
}

#[test]
fn nothing_is_printed_of_what_cannot_be_one_file_or_does_not_build() {
    let site = sums("no such thing");
    assert_eq!(site.judge("bundle").exits(1).stdout, "");
    site.file("b.py", "import helper\n").file("helper.py", "x = 1\n");
    site.judge("bundle b.py").exits(2).says("helper.py");
}
