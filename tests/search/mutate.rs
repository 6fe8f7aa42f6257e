//! `mutate`: the faults that a corpus lets through, and the cases that catch them.

use serde_json::Value;

use crate::fixtures::{ALL_WHITE, flip, names, text};
use crate::support::Site;

const MUTATE: &str = "-p larger --seed 1";

const IN_C: &str = r#"#include <stdio.h>
int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("%lld\n", a > b ? a + 1 : b);
}
"#;

const IN_PYTHON: &str = "a, b = map(int, input().split())\nprint(a + 1 if a > b else b)\n";

/// `a + 1` if `a` is the larger, else `b`. The one case never takes the first branch.
fn larger() -> Site {
    let site = Site::new();
    site.file("larger/problem.toml", "enumerator = \"all.py\"\nreference = \"right.c\"\n")
        .file("larger/all.py", "print('0 0\\n---\\n1 1\\n---\\n5 2\\n---\\n2 5\\n---\\n9000000000 1')\n")
        .file("larger/right.c", IN_C)
        .case("larger/1", "1 7\n", "7\n");
    site
}

fn with_fate<'a>(report: &'a Value, fate: &str) -> Vec<&'a Value> {
    report["variants"].as_array().unwrap().iter().filter(|variant| variant["fate"] == fate).collect()
}

#[track_caller]
fn variant<'a>(report: &'a Value, after: &str) -> &'a Value {
    let mut variants = report["variants"].as_array().unwrap().iter();
    variants.find(|variant| text(&variant["after"]).contains(after)).unwrap_or_else(|| panic!("no {after}: {report:#}"))
}

/// Finds what the one case misses, in any language, and returns the report.
#[track_caller]
fn finds_the_gaps(site: &Site, name: &str, source: &str) -> Value {
    site.file(name, source);
    let report = site.report(&format!("mutate {name} {MUTATE} --out larger"), 1);
    assert_eq!(variant(&report, "a < b")["fate"], "caught");
    let (tie, branch) = (variant(&report, "a >= b"), variant(&report, "a + 2"));
    assert_eq!([&tie["fate"], &tie["input"]], ["missed", "0 0\n"]);
    assert_eq!(branch["fate"], "missed");
    assert!(["5 2\n", "9000000000 1\n"].contains(&text(&branch["input"])), "{branch}");
    assert_eq!(site.read(name), source);
    report
}

#[test]
fn c_has_its_types_narrowed() {
    let source = IN_C.replace("a + 1", "(long long)(a + 1)");
    let report = finds_the_gaps(&larger(), "a.c", &source);
    assert_eq!(variant(&report, "(int)(a + 1)")["input"], "9000000000 1\n");
}

#[test]
fn cpp_sets_aside_what_does_not_build_or_builds_the_same() {
    let source = IN_C.replace("int main", "#include \"own.h\"\nstatic int spare[1] = {SPARE};\nint main");
    let site = larger();
    let report = finds_the_gaps(site.file("own.h", "#define SPARE 1\n"), "a.cpp", &source);
    assert_eq!(variant(&report, "spare[0]")["fate"], "does_not_build");
    assert_eq!(variant(&report, "spare[2]")["fate"], "same_program");
}

#[test]
fn rust_is_mutated() {
    let source = r#"fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let (a, b) = line.split_once(' ').unwrap();
    let (a, b): (u128, u128) = (a.parse().unwrap(), b.parse().unwrap());
    let larger = if a > b { a + 1 } else { b };
    println!("{larger}")
}
"#;
    finds_the_gaps(&larger(), "a.rs", source);
}

#[test]
fn the_cover_is_small_and_leaves_nothing_missed() {
    let site = larger();
    let report = finds_the_gaps(&site, "a.py", IN_PYTHON);
    assert!(with_fate(&report, "missed").len() > 3);
    assert_eq!(names(&site, "larger", ".in"), ["1.in", "mutant-1.in", "mutant-2.in"]);
    let again = site.report(&format!("mutate a.py {MUTATE}"), 0);
    assert_eq!(with_fate(&again, "caught").len(), again["variants"].as_array().unwrap().len());
}

#[test]
fn the_three_kinds_are_reported_apart_and_a_partial_enumeration_proves_no_equivalence() {
    let site = larger();
    site.file("a.py", format!("spare = 5\n{IN_PYTHON}"));
    let outcome = site.judge(&format!("mutate a.py {MUTATE}"));
    outcome.exits(1).prints(" caught").prints("3 no difference found on all 5 inputs").lacks("equivalent");
    outcome.prints("- print(a + 1 if a > b else b)").prints("+ print(a + 2 if a > b else b)").prints("5 2");
    assert_eq!(names(&site, "larger", ".in"), ["1.in"]);
}

#[test]
fn without_an_enumerator_the_generator_hunts() {
    let site = larger();
    site.file("larger/problem.toml", "generator = \"gen.py\"\nreference = \"right.c\"\n")
        .file("larger/gen.py", crate::fixtures::generator("print(r(1, 4), r(1, 4))"))
        .file("a.py", IN_PYTHON);
    let report = site.report(&format!("mutate a.py {MUTATE} --count 100"), 1);
    assert_eq!(variant(&report, "a >= b")["fate"], "missed");
    assert_eq!(report["searched"], "up to 100 generated inputs");
}

#[test]
fn the_generator_takes_a_size_and_words() {
    let site = larger();
    let body = "print(r(1, 9) * size * int(sys.argv[3]), 1)";
    site.file("larger/problem.toml", "generator = \"gen.py {seed} {size}\"\nreference = \"right.c\"\n")
        .file("larger/gen.py", crate::fixtures::generator(body))
        .file("a.c", IN_C.replace("a + 1", "(long long)(a + 1)"));
    let narrowed = |size: u32| {
        let report = site.report(&format!("mutate a.c {MUTATE} --count 60 --size {size} --with 30000"), 1);
        text(&variant(&report, "(int)(a + 1)")["fate"]).to_owned()
    };
    assert_eq!([narrowed(100), narrowed(100_000)], ["no_difference_found", "missed"]);
}

#[test]
fn a_variant_that_hangs_on_a_new_input_gets_a_case_that_it_hangs_on() {
    let site = larger();
    let waits = "import time\nend = time.time() + 50\nwhile a == b and a < 0 and time.time() < end: pass\n";
    site.file("a.py", format!("{IN_PYTHON}{waits}"));
    let report = site.report(&format!("mutate a.py {MUTATE} -t 1 --out larger"), 1);
    let hangs = variant(&report, "a <= 0");
    assert_eq!([&hangs["fate"], &hangs["verdict"]], ["missed", "TLE"]);
    assert_eq!(site.read(&format!("larger/{}.in", text(&hangs["case"]))), "0 0\n");
}

#[test]
fn an_original_that_is_wrong_beyond_the_cases_is_blamed_and_its_variants_are_not() {
    let site = larger();
    site.file("a.py", IN_PYTHON.replace("a + 1", "a"));
    site.judge(&format!("mutate a.py {MUTATE} --out larger")).exits(2).says("a.py itself is WA on input 3").says("5 2");
    assert_eq!(names(&site, "larger", ".in"), ["1.in"]);
}

#[test]
fn an_endless_variant_is_caught_by_a_scaled_time_limit() {
    let site = larger();
    site.file("a.py", "import time\nready = True\nend = time.time() + 50\nwhile not ready and time.time() < end: pass\nprint(input()[-1])\n");
    site.file("larger/problem.toml", "time_limit = 100\n");
    let report = site.report(&format!("mutate a.py {MUTATE}"), 0);
    assert_eq!(variant(&report, "ready = False")["verdict"], "TLE");
}

#[test]
fn budgets_leave_variants_untried() {
    let site = larger();
    site.file("a.py", IN_PYTHON);
    let [few, hurried] = ["--max-variants 2", "--duration 1ms"]
        .map(|budget| site.judge(&format!("mutate a.py {MUTATE} {budget} --format json")).json());
    let all = few["variants"].as_array().unwrap().len();
    assert_eq!((with_fate(&few, "untried").len(), with_fate(&hurried, "untried").len()), (all - 2, all));
}

#[test]
fn a_wrong_solution_that_passes_gets_a_case_too() {
    let site = larger();
    site.file("a.py", "a, b = map(int, input().split())\nprint(max(b, a + bool(a.__gt__(b))))\n")
        .file("larger/solutions/wrong_answer/narrow.c", IN_C.replace("a + 1", "(int)a + 1"));
    site.judge("verify larger").exits(1);
    let report = site.report(&format!("mutate a.py {MUTATE} --out larger"), 1);
    assert_eq!(
        [&report["solutions"][0]["name"], &report["solutions"][0]["input"]],
        ["wrong_answer/narrow.c", "9000000000 1\n"]
    );
    site.judge("verify larger").exits(0);
}

#[test]
fn it_refuses_a_solution_that_fails_or_that_it_cannot_parse() {
    let site = larger();
    site.file("a.py", "print(0)\n").file("a.sh", "echo 7\n");
    site.judge(&format!("mutate a.py {MUTATE}")).exits(2).says("needs an accepted solution");
    site.judge(&format!("mutate a.sh {MUTATE}")).exits(2).says("C, C++, Rust or Python");
}

#[test]
fn from_the_white_board_alone_it_makes_cases_that_catch_a_solution_it_never_saw() {
    let site = Site::new();
    site.file("flip/problem.toml", "bundled = \"poj1753\"\n").case("flip/white", ALL_WHITE, "0\n");
    // Only the first variant is harmless, since proving that of one takes every board.
    site.file("a.c", format!("volatile int spare = 5;\n{}", flip(16)))
        .file("unseen.c", flip(16).replace("choice < 32", "choice < 16"));
    site.judge("test unseen.c -p flip").exits(0);
    let report = site.report("mutate a.c -p flip --seed 1 --max-variants 10 --out flip", 1);
    assert!((1..=25).contains(&report["written"].as_array().unwrap().len()), "{report:#}");
    assert_eq!(report["searched"], "all 65,536 boards");
    assert_eq!(with_fate(&report, "equivalent"), [variant(&report, "spare = 6")]);
    site.judge("test a.c -p flip").exits(0);
    site.judge("test unseen.c -p flip --no-explain").exits(1);
}
