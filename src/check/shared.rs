//! What all the right answers to a problem share, where it has several.

use super::likeness::{decisions, is_decision, rows};

/// What they share besides their decisions, such as YES or NO.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Shared {
    /// An answer starts with the best value that can be reached.
    pub optimum: bool,
    /// A lone -1 says that there is no way.
    pub minus_one: bool,
}

impl Shared {
    /// Whether an output cannot be right, given one answer that is.
    pub fn rules_out(self, answer: &str, output: &str) -> bool {
        let (expected, got) = (rows(answer), rows(output));
        let count = |rows: &[Vec<&str>], token: &str| rows.iter().filter(|row| row[..] == [token]).count();
        let decided = |rows: &[Vec<&str>]| {
            let words = rows.iter().map(|row| row[0].to_lowercase());
            Vec::from_iter(words.filter(|word| ["yes", "no", "possible", "impossible"].contains(&word.as_str())))
        };
        let [best, reached] = [&expected, &got].map(|rows| rows.first().and_then(|row| row[0].parse::<i128>().ok()));
        expected.is_empty() != got.is_empty()
            || decided(&expected) != decided(&got)
            || (self.minus_one && count(&expected, "-1") != count(&got, "-1"))
            || (self.optimum && best.is_some() && best != reached)
    }

    /// Whether two outputs differ as few problems would let them, whatever their statement says: in a decision, or in a
    /// number where all that is printed is one number a line.
    pub fn is_plain_difference(answer: &str, output: &str) -> bool {
        let (expected, got) = (rows(answer), rows(output));
        let is_numbers = |rows: &[Vec<&str>]| {
            rows.iter().all(|row| matches!(row[..], [token] if token.parse::<f64>().is_ok() || is_decision(token)))
        };
        decisions(&expected) != decisions(&got) || got.is_empty() || (is_numbers(&expected) && is_numbers(&got))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_every_right_answer_has_rules_an_output_out() {
        let (bare, all) = (Shared::default(), Shared { optimum: true, minus_one: true });
        for (answer, output, by_bare, by_all) in [
            ("YES\n1 2\nNO\n", "yes\n2 1\nNO\n", false, false),
            ("YES\n1 2\nNO\n", "NO\nYES\n1 2\n", true, true),
            ("1 2\n-1\n", "1 2\n2 1\n", false, true),
            ("2\n1 3\n", "3\n1 2 3\n", false, true),
            ("2\n1 3\n", "2\n2 3\n", false, false),
            ("ab\nab\nba\n", "ba\nab\nab\n", false, false),
            ("1\n", "", true, true),
        ] {
            assert_eq!(
                [bare, all].map(|shared| shared.rules_out(answer, output)),
                [by_bare, by_all],
                "{answer:?} {output:?}"
            );
        }
    }

    #[test]
    fn a_list_or_a_word_may_be_another_example() {
        let pairs = [("3\n", "4\n"), ("YES\n1 2\n", "NO\n"), ("2 4\n", "1 3\n"), ("abc\n", "cba\n")];
        assert_eq!(
            pairs.map(|(answer, output)| Shared::is_plain_difference(answer, output)),
            [true, true, false, false]
        );
    }
}
