//! The C programs against the code that they stand in for.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{comparer, literal};
use crate::base::blob::Blob;
use crate::base::random::Random;
use crate::bundled;
use crate::check::{self, Compared, Comparison, Mode, Stock, Tolerance};
use crate::problem::{Request, Ruling, Trial};
use crate::rig::Rig;

/// Any warning is a fault.
fn built(folder: &Path, source: &str) -> PathBuf {
    std::fs::write(folder.join("program.c"), source).unwrap();
    let flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-o", "program", "program.c"];
    assert!(Command::new("gcc").args(flags).current_dir(folder).status().unwrap().success());
    folder.join("program")
}

/// Whether an ICPC output validator accepts.
fn accepts(program: &Path, [input, answer, output]: [&[u8]; 3]) -> bool {
    let folder = program.parent().unwrap();
    for (name, content) in [("input", input), ("answer", answer), ("output", output)] {
        std::fs::write(folder.join(name), content).unwrap();
    }
    let output = std::fs::File::open(folder.join("output")).unwrap();
    let code =
        Command::new(program).args(["input", "answer", "."]).stdin(output).current_dir(folder).status().unwrap().code();
    assert!([Some(42), Some(43)].contains(&code), "{code:?}");
    code == Some(42)
}

#[test]
fn the_comparer_rules_as_the_comparison_does() {
    const TOKENS: [&[&str]; 5] = [
        &["yes", "YES", "No", "no"],
        &["a", "A", "a\0", "é"],
        &["0.1", "0.100001", "1e-1", ".1", "0.1000011", "+0.1", "0.1e"],
        &["1000000", "1000001", "1000002", "1e6", "0xF4240"],
        &["inf", "1e999", "nan", "-"],
    ];
    const GAPS: [&str; 9] = [" ", " ", "\n", "\n", "  ", " \n", "\n ", "\r\n", "\n\x0b\n"];
    let (plain, folder, mut random) = (Comparison::default(), tempfile::tempdir().unwrap(), Random::new(1));
    let strict = Tolerance { absolute: 1e-6, relative: 0.0, forgives_rounding: false };
    for how in [
        plain,
        Comparison { mode: Mode::Lines, tolerance: Some(Tolerance::either(1e-6)), ..plain },
        Comparison { mode: Mode::Trimmed, stock: Some(Stock::YesNo), ..plain },
        Comparison { mode: Mode::Exact, ignore_case: true, tolerance: Some(strict), ..plain },
        Comparison { mode: Mode::Hydro, ..plain },
        Comparison { mode: Mode::HydroStrict, ignore_case: true, ..plain },
        Comparison { mode: Mode::Fcmp, ignore_case: true, ..plain },
        Comparison { stock: Some(Stock::UnorderedLines), ..plain },
        Comparison { stock: Some(Stock::UnorderedTokens), ignore_case: true, ..plain },
    ] {
        let (program, mut passes) = (built(folder.path(), &comparer(&how)), 0);
        for _ in 0..250 {
            let (length, skipped) = (random.below(6), random.below(2));
            let pairs = (0..length).flat_map(|_| [TOKENS[random.below(TOKENS.len())], &GAPS]);
            let kinds = Vec::from_iter(pairs.skip(skipped));
            let answer = Vec::from_iter(kinds.iter().map(|kind| kind[random.below(kind.len())]));
            let mut output = answer.clone();
            if let Some(last) = output.len().checked_sub(1) {
                let place = random.below(last + 1);
                match random.below(5) {
                    0 => output.swap(place, last - (last - place) % 2),
                    1 => _ = output.pop(),
                    _ => output[place] = kinds[place][random.below(kinds[place].len())],
                }
            }
            let [answer, output] = [answer, output].map(|pieces| pieces.concat());
            let matches = matches!(
                check::compare(&answer.clone().into(), &output.clone().into(), &how),
                Ok(Compared::Matches { .. })
            );
            assert_eq!(
                accepts(&program, [b"", answer.as_bytes(), output.as_bytes()]),
                matches,
                "{how:?} {answer:?} {output:?}"
            );
            passes += usize::from(matches);
        }
        assert!((50..225).contains(&passes), "{how:?}: {passes}");
    }
}

#[test]
fn the_checker_of_one_stroke_rules_as_the_built_in_one_does() {
    let (puzzle, folder) = (bundled::find("one-stroke").unwrap(), tempfile::tempdir().unwrap());
    let (roles, checker) = ((puzzle.roles)(), puzzle.checker.unwrap()());
    let (program, rig, mut random, mut passes) =
        (built(folder.path(), puzzle.checker_source.unwrap()), Rig::new(), Random::new(1), 0);
    for seed in 0..500 {
        let request = Request { seed, size: 1 + seed % 6, words: Vec::new() };
        let input = rig.pool.with_slot(|slot| roles.generator.as_ref().unwrap().generate(slot, &request)).unwrap();
        let trial = Trial { input: input.clone(), ..Trial::default() };
        let answer = rig.pool.with_slot(|slot| roles.oracle.as_ref().unwrap().answer(slot, &trial)).unwrap();
        let text = String::from_utf8(answer.bytes().unwrap().to_vec()).unwrap();
        let mut tokens = Vec::from_iter(text.split_whitespace());
        let place = random.below(tokens.len());
        match random.below(7) {
            0 | 1 => tokens.reverse(),
            2 => tokens.swap(0, place),
            3 => tokens.push(tokens[place]),
            4 => _ = tokens.remove(place),
            5 => tokens[place] = ["1", "2", "01", "0", "+1", "4294967297"][random.below(6)],
            _ => tokens = vec!["Impossible"],
        }
        let output = tokens.join(" ");
        let ruling = rig
            .pool
            .with_slot(|slot| checker.check(slot, &trial.with_answer(&answer), &Blob::from(output.clone())))
            .unwrap();
        let is_right = matches!(ruling, Ruling::Accepted { .. });
        assert_eq!(
            accepts(&program, [&input.bytes().unwrap(), text.as_bytes(), output.as_bytes()]),
            is_right,
            "{seed}: {output}"
        );
        passes += usize::from(is_right);
    }
    assert!((100..400).contains(&passes), "{passes}");
}

#[test]
fn any_bytes_stay_text_in_a_literal() {
    let text = [&Vec::from_iter(1..=255)[..], b"??/\n\\\x017\n"].concat();
    let folder = tempfile::tempdir().unwrap();
    let program =
        built(folder.path(), &format!("#include <stdio.h>\nint main(void) {{ fputs({}, stdout); }}", literal(&text)));
    assert_eq!(Command::new(program).output().unwrap().stdout, text);
}
