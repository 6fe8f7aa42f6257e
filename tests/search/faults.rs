//! A fault in the problem's own programs is never the solution's.

use crate::fixtures::{SUMS, adder, c, generator, sums};

#[track_caller]
fn is_blamed(file: &str, content: &str, options: &str, words: &[&str]) {
    let site = sums();
    site.file("solution.c", adder("")).file(file, content);
    let outcome = site.judge(&format!("stress solution.c {SUMS} --seed 1 --count 200 {options}"));
    outcome.exits(2).lacks("WA ").lacks("RE ");
    for word in words {
        outcome.says(word);
    }
}

#[test]
fn a_generator_that_crashes_on_one_seed() {
    let body = "assert sys.argv[1] != '30', 'unlucky'\nprint(1)\nprint(r(1, 99))";
    is_blamed("gen.py", &generator(body), "", &["the generator", "gen.py 30 ", "unlucky"]);
}

#[test]
fn a_generator_that_prints_nothing() {
    is_blamed("gen.py", "", "", &["the generator", "printed nothing"]);
}

#[test]
fn a_generator_that_always_prints_the_same() {
    is_blamed("gen.py", "print(1)\nprint(5)\n", "", &["ignores its seed", "the same input"]);
}

#[test]
fn a_generator_whose_input_is_invalid() {
    let validator = c(r#"for (ll n = get(); n--;) if (get() > 95) { fputs("above 95", stderr); return 1; }"#);
    is_blamed(
        "valid.c",
        &validator,
        "--validator valid.c",
        &["the generator made an invalid input", "above 95", "the input:"],
    );
}

#[test]
fn a_reference_that_crashes() {
    is_blamed("right.c", &adder("if (x > 95) abort()"), "", &["the reference right.c", "SIGABRT", "the input:"]);
}

#[test]
fn a_reference_that_does_not_compile() {
    is_blamed("right.c", "int main( {", "", &["the reference right.c does not compile"]);
}

#[test]
fn a_missing_generator_or_enumerator_names_its_option() {
    let site = sums();
    site.judge("stress wrong.c --reference right.c").exits(2).says("--generator");
    site.judge("exhaust wrong.c --reference right.c").exits(2).says("--enumerator");
}

#[test]
fn a_reference_that_overflows_accuses_nobody() {
    let site = sums();
    site.file("input.spec", "n\na[n]\n1 <= n <= 9\n1 <= a <= 10^9\n");
    site.file("narrow.c", c(r#"int sum = 0; for (ll n = get(); n--;) sum += (int) get(); put(sum);"#));
    let outcome = site.judge("stress right.c --reference narrow.c --seed 1 --count 200 --no-shrink");
    outcome.exits(3).prints("the sanitizers object to the reference").prints("is the reference's answer right?");
    site.judge("stress narrow.c --reference right.c --seed 1 --count 200 --no-shrink --no-explain").exits(1);
}
