//! The default comparison against problemtools' `default_validator`, if `JUDGE_DEFAULT_VALIDATOR` names it.
//!
//! The tokens leave out where that program departs from the format: hexadecimal numbers, a bare exponent mark,
//! NUL bytes, and answers too large for a double.

use std::fs::{self, File};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::kit::{items, legacy};

const CASES_PER_GROUP: usize = 250;
const FLAGS: [&str; 8] = [
    "",
    "case_sensitive",
    "space_change_sensitive",
    "case_sensitive space_change_sensitive",
    "float_tolerance 1e-3",
    "float_absolute_tolerance 0.25",
    "float_relative_tolerance 0.01 case_sensitive",
    "float_tolerance 0 space_change_sensitive",
];
/// Tokens that are easily taken for one another.
const FAMILIES: [&[&str]; 8] = [
    &["yes", "YES", "Yes", "yes.", "no"],
    &["1", "01", "1.0", "1.", "+1", "1e0", "10E-1", "1.0009", "1.002", "1.25", "1.26", "1x"],
    &["0", "-0", "0.0", ".0", "1e-4", "-.0005", "0.25", "-0.3", ".", "-", "e"],
    &["1000", "1e3", "1000.9", "1001.1", "990.5", "1011", "1,000"],
    &["-250.5", "-250.4", "250.5", "-2.505e+2", "-253.2", "--250.5"],
    &["nan", "NaN", "inf", "INF", "-inf", "infinity"],
    &["é", "É", "e", "a\u{a0}b"],
    &["123456789012345678901234567890", "123456789012345678901234567891", "1.2345678901234568e29"],
];
const SPACES: [&str; 8] = [" ", "\n", "  ", "\t", " \n", "\r\n", "\x0b", "\x0c"];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// An answer, and an output that is often nearly the same.
    fn pair(&mut self) -> [String; 2] {
        let [mut answer, mut output] = [String::new(), String::new()];
        for _ in 0..=self.below(3) {
            let family = self.pick(&FAMILIES);
            let (token, space) = (self.pick(family), self.pick(&SPACES[..5]));
            answer.extend([token, space]);
            output += match self.below(20) {
                0 => "",
                1..10 => self.pick(family),
                _ => token,
            };
            output += if self.below(6) == 0 { self.pick(&SPACES) } else { space };
        }
        match self.below(16) {
            0 => output += "0",
            1 => output.insert(0, ' '),
            2 => output.truncate(output.trim_end().len()),
            _ => {}
        }
        [answer, output]
    }
}

#[test]
fn the_default_comparison_agrees_with_problemtools() {
    let Some(validator) = std::env::var_os("JUDGE_DEFAULT_VALIDATOR") else {
        crate::support::skip("JUDGE_DEFAULT_VALIDATOR is not set");
        return;
    };
    let (site, mut dice) = (legacy(""), Dice(ChaCha8Rng::seed_from_u64(9)));
    fs::create_dir(site.path("feedback")).unwrap();
    for (group, flags) in FLAGS.iter().enumerate() {
        site.file(&format!("p/data/secret/{group}/testdata.yaml"), format!("output_validator_flags: '{flags}'"));
        for number in 0..CASES_PER_GROUP {
            let [answer, output] = dice.pair();
            site.case(&format!("p/data/secret/{group}/{number}"), output, answer);
        }
    }
    let report = site.report("test --command cat -p p --raw --no-explain", 1);
    let cases = items(&report["results"][0]["cases"]);
    assert_eq!(cases.len(), FLAGS.len() * CASES_PER_GROUP);
    for case in cases {
        let name = case["name"].as_str().unwrap();
        let flags = FLAGS[name.split('/').nth(1).unwrap().parse::<usize>().unwrap()];
        let [output, answer] = ["in", "ans"].map(|extension| format!("p/data/{name}.{extension}"));
        let mut peer = site.program(&validator);
        peer.args([&output, &answer, "feedback/"]).args(flags.split_whitespace());
        let verdict = match peer.stdin(File::open(site.path(&output)).unwrap()).output().unwrap().status.code() {
            Some(42) => "AC",
            Some(43) => "WA",
            other => panic!("the validator ended with {other:?} on {name}"),
        };
        assert_eq!(case["verdict"], verdict, "{:?} for {:?} with `{flags}`", site.read(&output), site.read(&answer));
    }
    let accepted = cases.iter().filter(|case| case["verdict"] == "AC").count();
    assert!((cases.len() / 4..cases.len() * 3 / 4).contains(&accepted), "{accepted} accepted is too one-sided");
}
