//! `stress` on a problem of the user's own.

use crate::fixtures::{SUMS, adder, c, generator, inputs, names, reproduction, result, sums, text};

#[test]
fn a_right_solution_ends_at_the_count_and_leaves_nothing_behind() {
    let site = sums();
    let outcome = site.judge(&format!("stress right.c {SUMS} --count 60"));
    outcome.exits(0).prints("right on 60 inputs").prints("a second").says("the seed is").lacks("afresh");
    assert_eq!(names(&site, "", ""), ["gen.py", "right.c", "wrong.c"]);
}

#[test]
fn a_right_solution_ends_after_the_duration() {
    let outcome = sums().judge(&format!("stress right.c {SUMS} --duration 300ms --format json"));
    let judged = result(&outcome.json())["counts"]["AC"].as_u64().unwrap();
    assert!(judged > 0);
    outcome.exits(if judged < 20 { 3 } else { 0 });
}

#[test]
fn a_seed_finds_the_same_input_at_any_jobs_forked_or_fresh() {
    let site = sums();
    site.file("wrong.c", adder("if (x > 95 && n == 1) continue"));
    let [one, many, fresh] = ["-j 1", "-j 5", "-j 2 --fresh --no-shrink"].map(|how| {
        site.report(&format!("stress wrong.c {SUMS} --seed 7 --count 2000 --shrink-time 5m --no-explain {how}"), 1)
    });
    assert_eq!(inputs(&one), inputs(&many));
    assert_eq!(inputs(&one)[1..], inputs(&fresh));
    assert_eq!(result(&one)["counts"], result(&many)["counts"]);
    assert_eq!(result(&one)["counts"], result(&fresh)["counts"]);
}

#[test]
fn small_sizes_come_first_and_none_is_above_the_largest() {
    let site = sums();
    site.file("gen.py", generator("print(1)\nprint(size * 1000 + r(0, 999))")).file("wrong.c", adder("x += x >= 4000"));
    let line = format!("stress wrong.c {SUMS} --seed 1 --count 200 --no-shrink --no-explain");
    assert!(inputs(&site.report(&line, 1))[0].starts_with("1\n4"));
    site.judge(&format!("{line} --size 3")).exits(0);
}

#[test]
fn a_tolerance_is_honoured() {
    let site = sums();
    site.file("near.c", c(r#"double sum = 1e-5; for (ll n = get(); n--;) sum += get(); printf("%f\n", sum);"#));
    let line = format!("stress near.c {SUMS} --seed 1 --count 30 --no-shrink --no-explain");
    site.judge(&format!("{line} --tolerance 1e-4")).exits(0);
    site.judge(&format!("{line} --tolerance 1e-9")).exits(1);
}

#[test]
fn a_checker_is_honoured_and_goes_with_the_saved_case() {
    let site = sums();
    let checker = r#"#include <stdio.h>
        int main(int count, char **words) {
            long output, answer;
            if (count < 4 || fscanf(fopen(words[2], "r"), "%ld", &output) + fscanf(fopen(words[3], "r"), "%ld", &answer) < 2) return 3;
            if (output >= answer) return 0;
            fputs("too little", stderr);
            return 1;
        }"#;
    site.file("check.c", checker).file("more.c", adder("x++"));
    let options = format!("{SUMS} --checker check.c --seed 1 --count 40 --no-explain --no-shrink");
    site.judge(&format!("stress more.c {options}")).exits(0);
    site.judge(&format!("stress wrong.c {options} --out found")).exits(1).prints("too little");
    site.judge("test more.c -p found").exits(0);
}

#[test]
fn without_a_reference_it_hunts_crashes_and_time_outs() {
    let site = sums();
    site.file("crash.c", adder("if (x > 90) abort()"))
        .file("slow.c", adder("if (x > 90) for (volatile ll i = 0; i < 30000000000; i++) {}"));
    let options = "--generator gen.py --seed 1 --count 40 --no-explain";
    site.judge(&format!("stress wrong.c {options}")).exits(0).prints("outputs were not checked");
    let crash = site.report(&format!("stress crash.c {options} --shrink-time 5m"), 1);
    assert_eq!(result(&crash)["verdict"], "RE");
    assert!(["2\n10 91\n", "2\n91 10\n"].contains(&inputs(&crash)[0]));
    assert_eq!(result(&site.report(&format!("stress slow.c {options} -t 200ms --no-shrink"), 1))["verdict"], "TLE");
}

#[test]
fn the_printed_command_finds_the_same_failure() {
    let site = sums();
    let first = site.report(&format!("stress wrong.c {SUMS} --count 2000 --no-shrink --no-explain"), 1);
    let again = site.judge(text(&result(&first)["search"]["reproduce"]).strip_prefix("judge ").unwrap());
    assert_eq!(inputs(&first), inputs(&again.exits(1).json()));
}

#[test]
fn a_saved_failure_is_a_case_that_test_guards() {
    let site = sums();
    let outcome = site.judge(&format!("stress wrong.c {SUMS} --seed 1 --count 2000 --no-explain --out 'my cases'"));
    let again = reproduction(outcome.exits(1));
    assert!(again.starts_with("test "), "{again}");
    site.judge(&format!("{again} --no-explain")).exits(1).prints("failure-1");
    site.judge("test right.c -p 'my cases'").exits(0);
}

#[test]
fn a_failure_saved_inside_its_problem_joins_the_cases() {
    let site = sums();
    site.file("sum/problem.toml", "generator = \"../gen.py\"\nreference = \"../right.c\"\n").case(
        "sum/1",
        "2\n10 10\n",
        "20\n",
    );
    site.judge("test wrong.c -p sum").exits(0);
    let outcome = site.judge("stress wrong.c -p sum --seed 1 --count 2000 --no-shrink --no-explain --out sum/found");
    site.judge(&format!("{} --no-explain", reproduction(outcome.exits(1)))).exits(1).prints("found/failure-1");
    site.judge("test wrong.c -p sum --no-explain").exits(1);
}

#[test]
fn a_solution_that_does_not_compile_fails() {
    let site = sums();
    site.file("broken.c", "int main( {");
    assert_eq!(result(&site.report(&format!("stress broken.c {SUMS} --count 5"), 1))["verdict"], "CE");
}
