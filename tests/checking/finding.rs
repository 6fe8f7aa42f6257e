//! `judge check` with nothing but the solution and the statement.

use crate::kit::{CHECK, adder, found_input, one_sample, result, sums};
use crate::support::installed;

#[test]
fn a_pass_says_what_was_tried_and_what_was_not() {
    let passed = sums("").judge(CHECK);
    passed
        .exits(0)
        .prints("OK  a.c")
        .prints("at the bounds it takes")
        .prints("the sanitizers")
        .prints("not checked: the answers")
        .lacks("bundle");
    assert!(passed.stdout.lines().count() <= 10, "{}", passed.stdout);
}

#[test]
fn a_brute_force_beside_the_solution_is_the_reference() {
    let site = sums("sum += n == 3 && a[0] == a[2]");
    site.judge(CHECK).exits(0);
    site.file("brute.c", adder(""));
    let report = site.report(CHECK, 1);
    assert_eq!((&report["command"], found_input(&report)), (&"check".into(), "1\n3\n1 1 1\n"));
    site.file("a.c", adder("")).judge(CHECK).exits(0).prints("agrees with brute.c");
}

#[test]
fn faults_that_need_no_reference_are_found_with_their_evidence() {
    for (fault, evidence) in [
        ("int low = 0; for (int i = 0; i < n; i++) low += (int)a[i]; sum = low", "signed integer overflow"),
        ("static int seen[4000]; seen[n - 1] = 1; kept += seen[n / 2]", "out of bounds"),
        ("if (a[0] > 100) kept++; sum += kept > 3", "running the tests apart"),
        ("if (n > 4000) for (volatile long long i = 0; i < 20000000000; i++);", "TLE"),
        ("if (n > 3) sum += (long long)&n / 4096", "from another run"),
    ] {
        let found = sums(fault).judge(CHECK);
        found.exits(1).prints(evidence).prints("judge run --last");
        assert!(found.stdout.lines().count() <= 35, "{}", found.stdout);
    }
}

#[test]
fn a_value_that_an_int_cannot_hold_is_found_by_a_wider_twin() {
    let site = sums("");
    site.file("b.cpp", adder("int total = sum; sum = total").replace("stdio.h", "cstdio"));
    site.judge(&format!("{CHECK} b.cpp")).exits(1).prints("every int made 64 bits wide");
}

#[test]
fn the_last_finding_can_be_run_judged_and_kept() {
    let site = sums("sum += n == 3 && a[0] == a[2]");
    site.judge("run --last").exits(2).says("run `judge check` first");
    site.file("brute.c", adder("")).judge(CHECK).exits(1);
    site.judge("run --last").exits(0).prints("4\n");
    site.judge("test --last").exits(1).prints("expected \"3\", got \"4\"");
    site.judge("add --last").exits(0);
    assert_eq!([site.read("added-1.in"), site.read("added-1.ans")], ["1\n3\n1 1 1\n", "3\n"]);
    assert_eq!(result(&site.report("test", 1))["total"], 2);
}

#[test]
fn a_solutions_own_output_is_never_kept_as_the_answer() {
    let site = sums("if (a[0] > 100) kept++; sum += kept > 3");
    site.judge(CHECK).exits(1);
    site.judge("add --last").exits(0).says("answer");
    assert!(site.path("added-1.in").exists() && !site.path("added-1.ans").exists());
}

#[test]
fn a_read_that_fails_is_shown_as_unsure() {
    let input = "The only line contains an integer $n$ ($1 \\le n \\le 10^{30}$).";
    let site = one_sample(input, "17", "7");
    let source = |kind: &str, digit: &str| {
        format!("#include <iostream>\nint main() {{ {kind} n; std::cin >> n; std::cout << {digit}; }}\n")
    };
    site.file("a.cpp", source("long long", "n % 10"))
        .judge(CHECK)
        .exits(3)
        .prints("a read from cin fails")
        .prints("wider type");
    site.file("a.cpp", source("std::string", "n.back()")).judge(CHECK).exits(0).prints("a check of its reads");
}

#[test]
fn an_overflow_in_java_is_shown_with_its_line() {
    if !installed("javac") {
        return;
    }
    let site = one_sample("The only line contains an integer $n$ ($1 \\le n \\le 10^6$).", "3", "9");
    let source = |square: &str| {
        format!(
            "public class Main {{\n  public static void main(String[] words) {{\n    int n = new java.util.Scanner(System.in).nextInt();\n    \
             long total = 0;\n    total += {square};\n    String shown = \"\";\n    shown += total;\n    System.out.println(shown + \"\");\n  }}\n}}\n"
        )
    };
    site.file("a.java", source("n * n"))
        .judge(CHECK)
        .exits(3)
        .prints("a.java:5: ")
        .prints("overflows an int")
        .prints("total += n * n;");
    site.file("a.java", source("(long) n * n")).judge(CHECK).lacks("overflows an int").prints("checks for overflow");
}

#[test]
fn a_time_out_under_cpython_alone_asks_which_python_is_meant() {
    if !installed("pypy3") {
        return;
    }
    let site = one_sample("The only line contains an integer $n$ ($1 \\le n \\le 10^9$).", "3", "3");
    site.file("a.py", "import sys\nn = int(input())\nfor _ in range(10**9 * (n == 10**9 and sys.implementation.name == 'cpython')): pass\nprint(n)\n");
    site.judge(CHECK).exits(3).prints("under PyPy it is in time").prints("--language pypy3");
    site.judge(&format!("{CHECK} --language python3")).exits(1).prints("TLE");
    // Only the list of the simplest inputs has this one.
    site.file("a.py", site.read("a.py").replace("n == 10**9", "n == 11")).file("brute.py", "print(input())\n");
    site.judge("check --seed 1 --duration 30").exits(3).prints("--language pypy3");
}

#[test]
fn a_brute_force_that_counts_up_to_a_large_number_is_heard_on_the_small_ones() {
    let input = "The only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 10^{15}$).";
    let site = one_sample(input, "3 4", "7");
    let source = |body: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ long long a, b; scanf(\"%lld %lld\", &a, &b); {body}; printf(\"%lld\\n\", a); }}\n"
        )
    };
    site.file("brute.c", source("for (volatile long long i = 0; i < b && i < 20000000000; i++) a++"));
    site.file("a.c", source("a += b"))
        .judge(CHECK)
        .exits(0)
        .prints("agrees on the simplest")
        .prints("not checked: answers to larger values");
    site.file("a.c", source("a += b + (a == 2 && b == 3)"));
    assert_eq!(found_input(&site.report("check --seed 1 --duration 15", 1)), "2 3\n");
}
