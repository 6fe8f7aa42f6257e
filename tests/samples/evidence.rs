//! A pass counts different inputs that were really judged.

use crate::kit::{SEARCH, adder, generator, result, search, sums};

const SEEDED: &str = "random.seed(sys.argv[1])\n";

#[test]
fn a_generator_that_takes_no_seed_is_used_and_its_failing_input_is_saved() {
    let site = sums("x += x == 8");
    site.file("gen.py", generator("n = r(5, 9)\nprint(n)\nprint(*(r(1, 9) for _ in range(n)))"));
    let stress = "stress a.c --generator gen.py --reference right.c --no-explain";
    let outcome = site.judge(&format!("{stress} --count 500 --no-shrink --format json"));
    let report = outcome.exits(1).says("cannot be made again").lacks("the seed is").json();
    assert_eq!(result(&report)["cases"][0]["input"], site.read("failures/failure-1.in"));
    assert!(search(&report)["seed"].is_null() && search(&report)["legality"] == "generated");
    site.judge(search(&report)["reproduce"].as_str().unwrap().strip_prefix("judge ").unwrap()).exits(1);
    site.file("a.c", adder("x += 0")).judge(&format!("{stress} --count 30")).exits(0).prints("right on 30 inputs");
}

#[test]
fn a_generator_that_keeps_repeating_itself_passes_nothing_and_may_still_fail_something() {
    let site = sums("x += 0");
    site.file("gen.py", generator(&format!("{SEEDED}print(1)\nprint(r(1, 4))")));
    let stress = format!("stress a.c {SEARCH} --generator gen.py --count 100");
    site.judge(&stress).exits(2).says("keeps repeating itself").says("4 different inputs");
    site.file("a.c", adder("x += x == 4")).judge(&stress).exits(1);
}

#[test]
fn a_shrunk_input_of_operations_is_doubtful() {
    let site = crate::support::Site::new();
    let body = "n = r(9, 20)\nprint(n)\nheld = [7]\nprint('add 7')\nfor _ in range(n - 1):\n    x = r(1, 99)\n    \
                held.append(x if r(0, 1) else -1)\n    print(f'add {x}' if held[-1] > 0 else f'ask {max(held)} {x}')";
    site.file("gen.py", generator(&format!("{SEEDED}{body}"))).file("a.py", "assert 'ask' not in open(0).read()\n");
    let outcome = site.judge("stress a.py --generator gen.py --seed 1 --shrink-time 5m");
    outcome.exits(1).prints("the shrunk input is doubtful");
}

#[test]
fn a_failure_is_shown_before_a_slow_shrinking_and_a_large_time_out_is_left_as_it_is() {
    let site = sums("for (volatile ll spin = 0; n > 3000 && spin < 40000000000; spin++);");
    site.file("input.spec", "n\na[n]\n1 <= n <= 5000\n1 <= a <= 9\n");
    let outcome = site.judge("stress a.c --reference right.c --seed 1 -t 1 --with n=5000 --no-explain --format json");
    let report = outcome.exits(1).says("TLE on an input of").json();
    assert_eq!(search(&report)["shrinking"]["to_bytes"], search(&report)["shrinking"]["from_bytes"]);
}
