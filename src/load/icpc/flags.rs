//! The arguments of the default output validator.

use crate::check::{Comparison, Mode, Tolerance};
use crate::load::options::non_negative;

pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { mode: Mode::Tokens, ignore_case: true, ..Comparison::default() };
    let [mut absolute, mut relative] = [None; 2];
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let tolerances = match flag.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.mode = Mode::Exact;
                continue;
            }
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            "float_tolerance" => vec![&mut absolute, &mut relative],
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        };
        let error =
            non_negative(flags.next().map_or("", String::as_str)).map_err(|fault| format!("{flag}: {fault}"))?;
        for tolerance in tolerances {
            // Legacy packages repeat a flag in problem.yaml and in a group, which is harmless if both agree.
            if tolerance.replace(error).is_some_and(|earlier| earlier != error) {
                return Err(format!("`{flag}` contradicts an earlier tolerance; keep one"));
            }
        }
    }
    if absolute.or(relative).is_some() {
        comparison.tolerance = Some(Tolerance {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
            forgives_rounding: false,
        });
    }
    Ok(comparison)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn flags_mean_the_same_in_any_order(
            flags in prop::sample::subsequence(vec!["case_sensitive", "space_change_sensitive", "float_absolute_tolerance 0.5", "float_relative_tolerance 1E-3", "bogus"], 0..=5).prop_shuffle(),
        ) {
            let has = |start: &str| flags.iter().any(|flag| flag.starts_with(start));
            let read = comparison(&flags.join(" ").split_whitespace().map(Into::into).collect::<Vec<_>>());
            prop_assert_eq!(read.is_err(), has("bogus"));
            if let Ok(read) = read {
                prop_assert_eq!((read.ignore_case, read.mode == Mode::Exact), (!has("case"), has("space")));
                let errors = (if has("float_abs") { 0.5 } else { 0.0 }, if has("float_rel") { 0.001 } else { 0.0 });
                prop_assert_eq!(read.tolerance.map(|t| (t.absolute, t.relative)), has("float").then_some(errors));
            }
        }
    }
}
