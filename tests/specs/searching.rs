//! `stress`, `exhaust` and `mutate` from a spec.

use crate::kit::{LIST, STRESS, TINY, adder, first_input, refuser, search, sums};
use crate::support::Site;

const EXHAUST: &str = "--reference right.c --no-explain";

#[test]
fn a_failure_is_shrunk_within_the_spec() {
    let site = sums("n\na[n]\n3 <= n <= 50\n5 <= a <= 1000\ndistinct(a)\nsorted(a)\n");
    site.case("1", "3\n5 6 7\n", "18\n");
    let report = site.file("wrong.c", adder("x += x > 90")).report(&format!("stress wrong.c {STRESS}"), 1);
    assert_eq!(first_input(&report), "3\n5 6 91\n");
    assert_eq!(search(&report)["shrinking"]["validated"], true);
}

#[test]
fn a_word_is_shrunk_with_the_counts_of_its_pattern() {
    let site = sums("n k\ns\n1 <= k <= n <= 10^5\n|s| = n\ns ~ (b[ab]{k})+\n");
    let printer = |value: &str| {
        format!("#include <stdio.h>\nint n;\nint main() {{ scanf(\"%d\", &n); printf(\"%d\\n\", {value}); }}\n")
    };
    site.case("1", "2 1\nba\n", "2\n").file("right.c", printer("n")).file("wrong.c", printer("n + (n > 5)"));
    let report = site.report(&format!("stress wrong.c {STRESS} --with n=3000 --with k=99"), 1);
    let least = ["6 1\nbababa\n", "6 2\nbaabaa\n", "6 5\nbaaaaa\n"];
    assert!(least.contains(&first_input(&report)), "{}", first_input(&report));
}

#[test]
fn shrinking_keeps_to_a_group_and_drops_other_constraints() {
    let site = sums(&format!("{LIST}group pairs:\n    n >= 2\n"));
    site.file("wrong.c", adder("x++"));
    for (word, shrunk) in [("group=pairs", "2\n1 1\n"), ("n=500", "1\n1\n")] {
        assert_eq!(first_input(&site.report(&format!("stress wrong.c {STRESS} --with {word}"), 1)), shrunk);
    }
}

#[test]
fn stress_starts_tiny_and_gets_to_the_true_bounds() {
    let site = sums(LIST);
    let passed = site.report(&format!("stress twin.c {STRESS} --count 60"), 0);
    assert_eq!([&search(&passed)["largest_size"], &passed["results"][0]["counts"]["AC"]], [5000, 60]);
    site.file("early.c", adder("x += x > 2")).file("late.c", adder("x += i == 4500"));
    let early = site.report(&format!("stress early.c {STRESS} --no-shrink"), 1);
    assert!(first_input(&early).starts_with("1\n"));
    for budget in ["--count 60", "--duration 1ms"] {
        site.judge(&format!("stress late.c {STRESS} --no-shrink {budget}")).exits(1);
    }
    assert_eq!(search(&site.report(&format!("stress late.c {STRESS} --count 60 --size 40"), 0))["largest_size"], 40);
}

#[test]
fn a_reference_that_cannot_answer_large_inputs_limits_the_size() {
    let site = sums(LIST);
    let stress = format!("stress twin.c {STRESS} --count 60 -t 1");
    let spin = "for (volatile long long k = 0; k < 20000000000; k++)";
    site.file("right.c", adder(&format!("if (n > 300) {spin}"))).judge(&stress).exits(0).prints("is too slow");
    let report = site.file("right.c", adder("if (n > 300) abort()")).report(&stress, 0);
    let [largest, stop] = ["largest_size", "reference_fails_at"].map(|key| search(&report)[key].as_u64().unwrap());
    assert!(100 < largest && largest < stop && report["results"][0]["counts"]["AC"] == 60, "{report}");

    site.file("right.c", adder("if (n > 2) abort()")).judge(&stress).exits(2).says("right.c");
    site.file("right.c", adder(spin)).judge(&stress).exits(2).says("--with 'a<=100'");
}

#[test]
fn exhaust_says_what_it_covered() {
    let site = sums(TINY);
    let exhaust = |options: &str| site.judge(&format!("exhaust twin.c {EXHAUST} {options}"));
    exhaust("").exits(0).prints("right on all 12 inputs").prints("that is every legal input");
    exhaust("--size 2").exits(0).prints("all 6 inputs").prints("every input with a ≤ 2").lacks("legal");
    exhaust("--with n=1").exits(0).prints("all 3 inputs").prints("every input with n=1").lacks("legal");
    exhaust("--size 2 --html ../report.html").exits(0);
    assert!(site.read("../report.html").contains("every input with a ≤ 2"));
    exhaust("--shard 1/2").exits(0).lacks("every");
    let report = site.file("wrong.c", adder("x += x == 3")).report(&format!("exhaust wrong.c {EXHAUST}"), 1);
    assert_eq!(first_input(&report), "1\n3\n");
}

#[test]
fn a_validator_filters_what_the_spec_makes() {
    let site = sums(TINY);
    site.file("valid.c", refuser("x == 3")).file("wrong.c", adder("x += x == 3")).file("none.c", refuser("1"));
    let exhaust = format!("exhaust wrong.c {EXHAUST} --validator valid.c");
    site.judge(&exhaust).exits(0).prints("all 6 inputs").prints("refused 6 more");
    for shard in [1, 2] {
        site.file(&format!("../{shard}.json"), site.report(&format!("{exhaust} --shard {shard}/2"), 0).to_string());
    }
    site.judge("merge ../1.json ../2.json").exits(0).prints("all 6 inputs").prints("every legal input");
    site.judge(&format!("stress wrong.c {STRESS} --count 30 --validator valid.c"))
        .exits(0)
        .prints("right on all 6 inputs");

    site.judge(&format!("exhaust twin.c {EXHAUST} --validator none.c")).exits(2).says("case 1: the input is invalid");
    std::fs::remove_file(site.path("1.in")).unwrap();
    site.judge(&format!("exhaust twin.c {EXHAUST} --validator none.c")).exits(2).says("refuses each");
    site.judge(&format!("stress twin.c {STRESS} --validator none.c")).exits(2).says("not promised");
}

#[test]
fn a_validator_that_crashes_by_accident_drops_no_input() {
    let site = sums(TINY);
    site.file("wrong.c", adder("x += x == 3")).file("segv.c", refuser("x == 3 && *(volatile int *)0"));
    site.file("index.py", "input()\nfor x in input().split():\n    [0, 0, 0][int(x)]\n");
    site.file("asserts.py", "input()\nassert '3' not in input()\n");
    for command in [format!("exhaust wrong.c {EXHAUST}"), format!("stress wrong.c {STRESS} --count 5")] {
        for validator in ["segv.c", "index.py"] {
            site.judge(&format!("{command} --validator {validator}")).exits(2).says("must fail an assertion");
        }
        site.judge(&format!("{command} --validator asserts.py")).exits(0).says("are left out");
    }
}

#[test]
fn only_every_legal_input_proves_a_variant_equivalent() {
    let fates = |spec: &str, options: &str| {
        let site = sums(spec);
        site.file("a.py", "input()\nprint(sum(x for x in map(int, input().split()) if x > 0))\n");
        let found =
            site.judge(&format!("mutate a.py --reference right.c --seed 1 --count 20 --format json {options}")).json();
        found["variants"].as_array().unwrap().iter().map(|variant| variant["fate"].to_string()).collect::<String>()
    };
    assert!(fates(TINY, "").contains("equivalent"));
    for lesser in [fates(TINY, "--size 2"), fates(&TINY.replace("<= 3", "<= 3  # guessed"), "")] {
        assert!(!lesser.contains("equivalent") && lesser.contains("difference"), "{lesser}");
    }
}

#[test]
fn mutate_draws_inputs_where_the_validator_refuses_the_whole_enumeration() {
    // Only the list of ones is enumerated, since two values would make too many.
    let (site, script) = (sums("n\na[n]\nn = 20\n1 <= a <= 9\n"), "input()\nprint(int(input()[0]) // 9)\n");
    site.case("1", format!("20\n{}2\n", "2 ".repeat(19)), "0\n").file("a.py", script).file("right.py", script);
    site.file("some.c", refuser("i == 0 && x == 1"));
    let outcome = site.judge("mutate a.py --reference right.py --validator some.c --seed 1 --count 60");
    outcome.exits(1).says("are left out").prints("// 10");
}

#[test]
fn mutate_tries_inputs_at_the_true_bounds() {
    let site = sums(LIST);
    site.case("1", "1\n1\n", "1\n").file("a.py", "n = int(input())\nprint(min(n, 5000))\n");
    site.file("right.py", "print(input())\n");
    let found = site.report("mutate a.py --reference right.py --seed 1 --count 200", 1);
    let exposing =
        found["variants"].as_array().unwrap().iter().filter(|variant| variant["after"].to_string().contains("4999"));
    assert_eq!(Vec::from_iter(exposing.map(|variant| &variant["fate"])), ["missed"]);
}

#[test]
fn for_an_interactive_problem_it_describes_the_interactors_file() {
    let site = sums("x\n1 <= x <= 9\n");
    site.case("1", "2\n", "").file("talk.sh", "read x < \"$1\"; echo $x; read y; [ \"$y\" = $((2 * x)) ]\n");
    site.file("a.sh", "read x; echo $((2 * x + (x == 7)))\n");
    assert_eq!(first_input(&site.report("exhaust a.sh --interactor talk.sh --no-explain", 1)), "7\n");
}

#[test]
fn no_search_starts_from_a_spec_that_refuses_a_sample_or_a_reference_that_fails_one() {
    let site = sums(TINY);
    let commands = ["stress twin.c", "exhaust twin.c", "worst twin.c", "mutate twin.c", "gen --out new"];
    site.case("2", "1\n8\n", "8\n");
    for command in commands {
        site.judge(&format!("{command} --reference right.c")).exits(2).says("case 2: the input is invalid");
    }
    site.case("2", "1\n3\n", "3\n").file("bad.c", adder("x += x == 3"));
    for command in commands {
        site.judge(&format!("{command} --reference bad.c")).exits(2).says("bad.c fails case 2");
    }
}

#[test]
fn a_variant_is_not_called_equivalent_with_an_input_left_out() {
    let site = sums(TINY);
    site.file("a.py", "input()\nprint(sum(x for x in map(int, input().split()) if x > 0))\n");
    site.case("2", "2\n3 1\n", "4\n").file("other.c", adder("x += n == 2 && i == 1 && x == 3 && sum == 3"));
    site.judge("mutate a.py --reference right.c --seed 1").exits(0).prints("equivalent");
    site.judge("mutate a.py --reference right.c --reference other.c --seed 1")
        .exits(3)
        .prints("disagree")
        .lacks("equivalent");
    site.file("right.c", format!("#include <assert.h>\n{}", adder("assert(n > 1)")));
    site.judge("mutate a.py --reference right.c --seed 1").exits(0).lacks("equivalent");
}

#[test]
fn an_assertion_of_the_reference_refuses_an_input() {
    let site = sums(TINY);
    site.file("wrong.c", adder("x += x == 3"));
    site.file("right.py", "input()\na = list(map(int, input().split()))\nassert 3 not in a\nprint(sum(a))\n");
    for command in ["exhaust wrong.c", "stress wrong.c"] {
        let outcome = site.judge(&format!("{command} --reference right.py"));
        outcome
            .exits(0)
            .says("assert 3 not in a")
            .prints("all 6 inputs")
            .prints("assertions allow")
            .lacks("every legal");
    }
    site.judge("gen --reference right.py --count 5 --out new").exits(0);
    assert!(crate::kit::inputs_in(&site, "new").iter().all(|input| !input.contains(&3)));
}

#[test]
fn a_search_shows_how_a_spec_is_understood_when_it_is_new_or_changed() {
    let (site, stress) = (sums(TINY), format!("stress twin.c {STRESS} --count 3"));
    site.judge(&stress).exits(0).says("input.spec is understood as");
    site.judge(&stress).exits(0).lacks("understood");
    site.file("input.spec", LIST).judge(&stress).exits(0).says("input.spec is understood as");
}

#[test]
fn a_mistake_in_the_spec_stops_only_the_commands_that_need_it() {
    let site = sums("n\na[n]\n1 <= n <== 5\n");
    site.judge("test twin.c").exits(0).says("input.spec").says("<==");
    site.judge("infer").exits(0);
    site.judge("run twin.c 1.in").exits(0).prints("3");
    site.judge(&format!("stress twin.c {STRESS}")).exits(2).says("<==");
}

#[test]
fn a_spec_whose_largest_inputs_are_huge_is_searched_as_far_as_is_practical() {
    let site = Site::new();
    site.file("input.spec", "n m\nrepeat n:\n    a[m]\n1 <= n, m <= 10^5\n1 <= a <= 10^9\n").file("a.sh", "wc -l");
    let outcome = site.judge("stress a.sh --seed 1 --duration 1");
    assert!(matches!(outcome.code, Some(0 | 3)), "{}", outcome.stderr);
}

#[test]
fn a_long_word_with_a_count_in_its_pattern_holds_up_no_search() {
    let site = Site::new();
    site.file("input.spec", "n k\ns\n1 <= k <= n <= 2*10^5\n|s| = n\ns ~ 0*(10{k}0*)*(10*)?\n").file("a.sh", "wc -l");

    site.judge("stress a.sh --seed 1 --count 25").exits(0);
    site.file("b.sh", "cat | wc -l").judge("exhaust a.sh --reference b.sh --shard 1/300").exits(0);
}
