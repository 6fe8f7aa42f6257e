//! `--debug` and `--gdb`.

use crate::kit::{DOUBLES, c, doubling, on_terminal};
use crate::support::installed;

const TEMPLATE: &str = "#ifndef ONLINE_JUDGE
    freopen(\"/home/me/in.txt\", \"r\", stdin); freopen(\"out.txt\", \"w\", stdout);
#endif
#ifdef LOCAL
    fputs(\"local\\n\", stderr);
#endif";

#[test]
fn a_template_that_opens_local_files_still_gets_its_input_and_shows_its_output() {
    let site = doubling();
    for name in ["a.c", "a.cpp"] {
        site.file(name, c(&format!("{TEMPLATE}\n{DOUBLES}")));
        site.judge(&format!("test {name} --debug")).exits(0).prints("stderr\n      │ local");
        assert_eq!(site.judge_with_input(&format!("run {name} --debug"), "4").exits(0).says("local").stdout, "8\n");
    }
    site.judge("test a.c").exits(0).lacks("local");
    site.judge("test a.c a.cpp --debug").exits(0).prints("│ local");
    site.file("wrong.c", c(&format!("{TEMPLATE}\nputs(\"41\");")))
        .judge("test wrong.c --debug")
        .exits(1)
        .prints("got \"41\"");
}

#[test]
fn so_does_one_in_python_and_one_that_uses_the_problems_files_only_on_the_judge() {
    let site = doubling();
    let template = "import os, sys\nif 'ONLINE_JUDGE' not in os.environ and os.environ['LOCAL']:\n    \
        sys.stdin = open('input.txt')\n    sys.stdout = open('result.txt', 'w')\n    print(2 * int(input()))\n";
    site.file("a.py", template).judge("test a.py --debug").exits(0);
    site.judge("test a.py").exits(1);
    on_terminal(&site, "run a.py --debug", &[["type its input", "50\n"]]).exits(0).prints("100");
    site.file("b.py", "print(2 * int(input()))").file("c.py", "print(2 * int(open('t' + '.in').read()))");
    site.judge("test b.py c.py --debug --input-file t.in --output-file t.out").exits(0);
}

#[test]
fn the_checks_name_the_faulty_line_and_gdb_stops_there() {
    let site = doubling();
    site.file("a.c", c("int n, a[4] = {0}; scanf(\"%d\", &n);\nprintf(\"%d\\n\", a[n]);"));
    site.judge("test a.c --debug").exits(1).prints("a.c:4: index 21 out of bounds");
    site.judge("run a.c --debug --case 1").exits(1).says("index 21 out of bounds");
    if installed("gdb") {
        let commands = "break 4\nrun\nprint n\ncontinue\nbacktrace\n";
        site.judge_with_input("run a.c --gdb --case 1", commands)
            .exits(0)
            .prints("$1 = 21")
            .prints("SIGABRT")
            .prints("a.c:4");
        site.file("a.py", "").judge("run a.py --gdb --case 1").exits(2).says("machine code");
    }
}

#[test]
fn a_log_is_neither_output_nor_input() {
    let site = doubling();
    let logs = "for log in open('out.txt', 'w'), open('trace.txt', 'a'), open('info.txt', 'w'):\n    print('begun', file=log, flush=True)\n";
    site.file("a.py", format!("{logs}print(2 * int(input()))")).judge("test a.py --debug").exits(0);
    site.file("b.py", "print('begun')\nprint(2 * int(input()), file=open('t' + '.out', 'w'))");
    site.judge("test b.py --debug --output-file t.out").exits(0);
}
