//! Numbers under a tolerance.

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    /// As a fraction of the answer.
    pub relative: f64,
    /// Whether to forgive the rounding of decimals to binary, which puts 0.100001 just over 1e-6 from 0.1.
    /// The ICPC default validator does not.
    pub forgives_rounding: bool,
}

impl Tolerance {
    /// Absolute or relative, whichever allows more.
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, forgives_rounding: true }
    }

    pub(super) fn allowed(&self, answer: f64) -> f64 {
        self.absolute.max(self.relative * answer.abs())
    }

    pub(super) fn accepts(&self, answer: f64, output: f64) -> bool {
        let allowed = self.allowed(answer);
        let rounding = (f64::EPSILON * answer.abs().max(output.abs())).min(allowed / 1000.0);
        (output - answer).abs() <= allowed + if self.forgives_rounding { rounding } else { 0.0 }
    }
}

/// A decimal number that a double can hold. `inf`, `nan` and hexadecimal are words, not numbers.
pub(super) fn parse(token: &[u8]) -> Option<f64> {
    if !token.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)) {
        return None;
    }
    std::str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A token that is written as an integer: whether it is negative, and its digits without leading zeros.
pub(super) fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    let significant = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    digits.iter().all(u8::is_ascii_digit).then_some((token.starts_with(b"-") && !significant.is_empty(), significant))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn the_grammar_is_accepted(token in "[+-]?([0-9]{1,30}\\.?|[0-9]{0,30}\\.[0-9]{1,30})([eE][+-]?[0-9]{1,2})?") {
            prop_assert!(parse(token.as_bytes()).is_some());
        }

        #[test]
        fn nothing_else_is(token in "[+-]?(inf|nan|infinity|0x[0-9]+|[0-9]+e[+-]?|\\.|e[0-9]|[0-9]\\.[0-9]\\.|[0-9],[0-9]|[+-]{2}1|1e999)") {
            prop_assert!(parse(token.as_bytes()).is_none());
        }
    }
}
