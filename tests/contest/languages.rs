//! PyPy, Kotlin, C#, Pascal and Rust 2024. Each source is built once, and its input says how it is to end.

use crate::kit::{DOUBLE_PY, c, configured, doubling};
use crate::support::{Site, installed};

/// Judges a source that doubles its input by a recursion that deep, and crashes on a negative one.
fn assert_verdicts(name: &str, source: &str, options: &str) -> Site {
    let site = doubling();
    site.file(name, source).case("2", "200000\n", "400000\n").case("3", "1\n", "3\n").case("4", "-1\n", "0\n");
    let report = site.report(&format!("test {name} -t 20 --no-explain {options}"), 1);
    let cases = report["results"][0]["cases"].as_array().unwrap();
    assert_eq!(Vec::from_iter(cases.iter().map(|case| &case["verdict"])), ["AC", "AC", "WA", "RE"], "{report:#}");
    site
}

#[test]
fn pypy_is_chosen_by_option_key_or_site() {
    if installed("pypy3") {
        let source = "import __pypy__\nn = int(input())\nassert n >= 0\nprint(2 * n)";
        let site = assert_verdicts("a.py", source, "--language pypy");
        site.judge("test a.py --case 1").exits(1).prints("__pypy__");
        site.judge("test a.py --case 1 --site icpc").exits(0);
        site.file("problem.toml", "language = 'pypy3'").file("a.c", c("puts(\"42\");"));
        site.judge("test a.py a.c --case 1").exits(0);
    }
}

#[test]
fn kotlin_runs() {
    if installed("kotlinc") {
        let source = "fun twice(n: Int): Int = if (n == 0) 0 else 2 + twice(n - 1)\n\
            fun main() { val n = readLine()!!.toInt(); check(n >= 0 && System.getProperty(\"ONLINE_JUDGE\") != null); println(twice(n)) }";
        assert_verdicts("a-1.kt", source, "");
    }
}

#[test]
fn c_sharp_runs() {
    if installed("mcs") {
        let source = "using System; using System.Linq; using System.Numerics;\nclass A {\n\
            static int Twice(int n) { return n == 0 ? 0 : 2 + Twice(n - 1); }\n\
            static void Main() { int n = Console.ReadLine().Split().Select(int.Parse).First(); if (n < 0) throw new Exception();\n\
            #if ONLINE_JUDGE\nConsole.WriteLine(new BigInteger(Twice(n)));\n#endif\n} }";
        assert_verdicts("a.cs", source, "").file("b.cs", "class {").judge("test b.cs").exits(1).prints("CE");
    }
}

#[test]
fn pascal_runs_and_is_built_again_when_a_file_that_it_includes_changes() {
    if installed("fpc") {
        let source = "uses math;\nvar n: longint;\n{$I step.inc}\n\
            function twice(n: longint): longint; begin if n = 0 then twice := 0 else twice := step + twice(n - 1) end;\n\
            begin readln(n); if n < 0 then runerror(201); {$ifdef ONLINE_JUDGE} writeln(twice(n)) {$endif} end.";
        let site = assert_verdicts("a.pas", &source.replace("{$I step.inc}", "const step = 2;"), "");
        site.file("a.pas", source).file("step.inc", "const step = 2;").judge("test a.pas --case 1").exits(0);
        site.file("step.inc", "const step = 3;").judge("test a.pas --case 1").exits(1).prints("63");
        assert!(!site.path("a.o").exists());
        site.file("b.pas", "begin writeln(sizeof(integer)) end.").judge("run b.pas").exits(0).prints("2");
        site.judge("run b.pas --site codeforces").exits(0).prints("4");
    }
}

#[test]
fn rust_2024_is_chosen_by_option() {
    let site = doubling();
    site.file("a.rs", "fn main() { if let Some(n) = Some(42) && n > 0 { println!(\"{n}\"); } }");
    site.judge("test a.rs").exits(1).prints("CE");
    site.judge("test a.rs --language rust2024").exits(0);
    site.judge("test a.rs --std 2024").exits(0);
}

#[test]
fn a_config_file_that_defines_one_of_them_behaves_as_before() {
    let site = configured(
        "[languages.kotlin]\nextensions = ['kt']\nstage = 'copy'\nrun = ['bash', '{out}/source/{main}']\n\
         [languages.pypy3]\nlike = 'bash'\nextensions = ['py']\n[languages.delphi]\nlike = 'python3'\nextensions = ['pas']",
    );
    site.file("a.kt", "echo 42").file("a.py", "echo 42").file("a.pas", DOUBLE_PY);
    site.judge("test a.kt a.py a.pas").exits(0);
}

#[test]
fn a_time_out_is_unsure_where_the_sites_faster_language_is_missing() {
    let site = configured("[languages.pypy3]\ncompile = ['no-such-pypy']\nrun = ['no-such-pypy']");
    site.file("slow.py", "for _ in range(10**10): pass").file("wrong.py", "print(0)");
    site.judge("test slow.py -t 0.2 --no-explain").exits(1);
    site.judge("test slow.py -t 0.2 --no-explain --site icpc").exits(3).prints("which is faster and is not installed");
    site.judge("test wrong.py --no-explain --site icpc").exits(1);
    site.file("../1.json", site.report("test slow.py -t 0.2 --no-explain --site icpc --shard 1/1", 3).to_string());
    site.judge("merge ../1.json").exits(3);
}
