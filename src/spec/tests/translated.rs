//! A spec as Python must accept just what the spec does.

use std::fmt::Write;
use std::process::Command;

use super::properties::random_spec;
use super::{Spec, spec, violation};
use crate::python::runtime;
use judge_primitives::random::Random;

/// The input with a few bytes changed, added or taken out.
fn damaged(input: &[u8], random: &mut Random) -> Vec<u8> {
    const BYTES: &[u8] = b"00112239-+.  \n\nab#S\r\t\x7f\xe9";
    let mut input = input.to_vec();
    for _ in 0..=random.below(2) {
        let place = random.below(input.len() + 1);
        let added = (!random.one_in(3)).then(|| BYTES[random.below(BYTES.len())]);
        input.splice(place..input.len().min(place + random.below(2)), added);
    }
    input
}

fn with_damaged_copies(inputs: Vec<Vec<u8>>, copies: usize, random: &mut Random) -> Vec<Vec<u8>> {
    let more = Vec::from_iter(inputs.iter().cycle().take(inputs.len() * copies).map(|input| damaged(input, random)));
    [inputs, more].concat()
}

/// Puts every input to its spec and to the Python, in one process. Returns how many were legal, and how many not.
#[track_caller]
pub fn agreed(trials: &[(Spec, Vec<Vec<u8>>)]) -> (usize, usize) {
    let mut script = runtime();
    for (spec, inputs) in trials {
        let inputs = String::from_iter(inputs.iter().map(|input| format!("b\"{}\", ", input.escape_ascii())));
        let plan = spec.python_plan();
        writeln!(script, "plan = {plan}\nfor data in [{inputs}]: print(violation(plan, data) is None)").unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, script).unwrap();
    let run = Command::new("python3").arg("-I").arg(file.path()).output().expect("python3 is installed");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let printed = String::from_utf8(run.stdout).unwrap();
    let mut rulings = printed.lines();
    for (spec, inputs) in trials {
        for input in inputs {
            let fault = violation(spec, input);
            let expected = if fault.is_none() { "True" } else { "False" };
            assert_eq!(rulings.next(), Some(expected), "{spec}\n{}\n{fault:?}", input.escape_ascii());
        }
    }
    (printed.matches("True").count(), printed.matches("False").count())
}

#[test]
fn random_specs_keep_their_meaning() {
    let mut random = Random::new(1);
    let specs = Vec::from_iter((0..200).map(random_spec));
    let mut trials = Vec::new();
    for (spec, legal) in &specs {
        // What is legal for another spec of the same layout breaks a constraint, if anything.
        let kin = specs.iter().filter(|(other, _)| other.layout_only().to_string() == spec.layout_only().to_string());
        let mut inputs = Vec::new();
        for mut pool in [Vec::from_iter(legal), kin.flat_map(|(_, legal)| legal).collect()] {
            random.shuffle(&mut pool);
            inputs.extend(pool.into_iter().take(25).cloned());
        }
        trials.push((spec.clone(), with_damaged_copies(inputs, 1, &mut random)));
    }
    let (legal, illegal) = agreed(&trials);
    assert!(legal > 4000 && illegal > 4000, "{legal} and {illegal}");
}

#[test]
fn the_documented_specs_and_every_kind_of_pattern_keep_their_meaning() {
    let documented = include_str!("../../../docs/spec.md").split("```").skip(1).step_by(2);
    let others = [
        "n / s / 1 <= n <= 4 / s ~ (ab|a){n}b?#{0,2}",
        "s / s ~ (a*b+|S){2,3}(a|b)*, |s| <= 9",
        "k s / 0 <= k <= 3 / s ~ [a b]{0,k}",
        "s t / s ~ a{0,2} / t ~ (a?){2}b{0,1}",
        "repeat until end: / >one of: / >>\"a\" k b[k] / >>\"a\" \"b\" x / >>y / >>\"\" / 0 <= k, b, x, y <= 2, sum(b) <= 3, count(y) <= 4",
        "n / repeat n - 1: / >u v / 1 <= n <= 5, 0 <= u, v < n / tree(n, u, v)",
    ];
    let mut random = Random::new(2);
    let mut trials = Vec::new();
    for spec in documented.map(|text| Spec::parse(text).unwrap()).chain(others.map(spec)) {
        let drawn = Vec::from_iter((0..12).map(|seed| spec.draw(seed, Some(1 + seed % 5)).unwrap()));
        trials.push((spec, with_damaged_copies(drawn, 20, &mut random)));
    }
    let (legal, illegal) = agreed(&trials);
    assert!(legal > 400 && illegal > 2000, "{legal} and {illegal}");
}

#[test]
fn numbers_too_large_to_compute_are_decided_alike() {
    let constraints = [
        "k <= 2^n",
        "k >= 2^n",
        "k != n^n",
        "k < (0 - 2)^n",
        "floor(k / 2^n) = 0",
        "k % 2^n >= 0",
        "min(k, 3^n) = k",
        "2^n * 2^n > k",
        "floor(sqrt(2^n)) - k > 0 or k = 7",
        "if 2^n > k: gcd(k, 2^n) >= 0",
        "|k - 2^n| > 1",
        "prime(k) or n = 0",
        "k * k * k * k * k > n",
        "k <= 10^9000",
    ];
    let large = ["9".repeat(12_000), "9".repeat(12_001), format!("-{}", "9".repeat(12_000))];
    let small = ["0", "7", "-7", "3215031751", "2305843009213693951", "18446744073709551629"].map(String::from);
    let mut inputs = Vec::new();
    for n in ["-1", "0", "5", "40000", "40001", "1000000", "1000001", "99999999999999999999"] {
        inputs.extend(small.iter().chain(&large).map(|k| format!("{n} {k}\n").into_bytes()));
    }
    let (legal, illegal) = agreed(&constraints.map(|rule| (spec("n k").with(rule).unwrap(), inputs.clone())));
    assert!(legal > 200 && illegal > 200, "{legal} and {illegal}");
}

#[test]
fn the_longest_expression_is_not_too_deep_for_python() {
    let accepted = |terms: &usize| Spec::parse(&format!("a b\n0 <= {}\n", vec!["a * b"; *terms].join(" - "))).ok();
    let longest = (1..=200).rev().find_map(|terms| accepted(&terms)).unwrap();
    assert_eq!(agreed(&[(longest, vec![b"0 1\n".into(), b"1 1\n".into()])]), (1, 1));
}
