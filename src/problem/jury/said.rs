//! Reading what a checker printed.

use crate::base::text;
use crate::problem::Award;

/// A verdict that was printed, as the checkers of CMS and sinol do. Those exit with 0 whatever they find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Printed {
    /// A first line that is just a number from 0 to 1.
    Score {
        value: f64,
        has_point: bool,
    },
    Pass,
    Failure,
}

const PASSES: [&str; 5] = ["ok", "ac", "accepted", "correct", "right"];
const FAILURES: [&str; 8] = ["wrong", "wa", "incorrect", "rejected", "fail", "failed", "pe", "invalid"];

/// How runtimes report a failed assert. libstdc++'s own, which mean a bug, have another kind of quote.
pub const FAILED_ASSERTS: [&str; 5] =
    ["AssertionError", "Assertion `", "Assertion failed", "\nassertion failed: ", "\nassertion `left"];

/// The report of a failed assert, if there is one, with each line on a new one and indented.
pub fn failed_assert(stderr: &str) -> Option<String> {
    let sign = FAILED_ASSERTS.iter().filter_map(|sign| stderr.find(sign)).min()?;
    let line_start = stderr[..=sign].rfind('\n').map_or(0, |end| end + 1);
    let tells = |line: &&str| {
        line.contains(char::is_alphabetic) && !line.starts_with("Traceback") && !line.starts_with("note: ")
    };
    // Python names the place before that line, and Java after it.
    let before = Vec::from_iter(stderr[..line_start].lines().rev().filter(tells).take(2));
    let lines = before.into_iter().rev().chain(stderr[line_start..].lines().filter(tells).take(3));
    Some(lines.map(|line| format!("\n  {}", text::cut(line.trim(), 200))).collect())
}

pub fn printed_verdict(text: &[u8]) -> Option<Printed> {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let first_line = text.trim_start().lines().next()?.trim_end();
    if let Some(value) = first_line.parse().ok().filter(|value| (0.0..=1.0).contains(value)) {
        return Some(Printed::Score { value, has_point: first_line.contains('.') });
    }
    // `failed: 0` and `invalid=0` are statistics, so a verdict's word must not be followed by a count.
    let word = first_line.split(|c: char| !c.is_alphabetic()).next()?;
    let rest = first_line[word.len()..].trim_start_matches([':', '=', ' ']);
    if FAILURES.contains(&word) && !rest.starts_with('0') {
        return Some(Printed::Failure);
    }
    PASSES.contains(&word).then_some(Printed::Pass)
}

pub fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The score in a message of testlib's `quitp`: `points 7.5 close`.
pub fn points(message: &str) -> Option<Award> {
    finite(message.strip_prefix("points ")?.split_whitespace().next()?).map(Award::Points)
}

/// The score in a message of testlib's `_pc(n)`: `partially correct (30) too long`. The exit code is `n` itself, so
/// only this tells it from an acceptance, a rejection or a crash.
pub fn part(message: &str) -> Option<Award> {
    finite(message.strip_prefix("partially correct (")?.split_once(')')?.0).map(Award::Part)
}

/// The first line of a CMS checker's standard output, if it is a score.
pub fn cms_score(printed: &[u8]) -> Option<f64> {
    finite(String::from_utf8_lossy(printed).lines().next()?.trim()).filter(|score| (0.0..=1.0).contains(score))
}

/// What a CMS checker says on standard error, where three words stand for stock messages.
pub fn cms_message(stderr: &[u8]) -> String {
    let said = text::first_lines(text::prose(stderr).trim(), 8);
    let stock = [
        ("success", "the output is right"),
        ("partial", "the output is partly right"),
        ("wrong", "the output is wrong"),
    ];
    stock.iter().fold(said, |said, (word, meaning)| said.replace(&format!("translate:{word}"), meaning))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_verdicts_are_told_from_chatter() {
        let score = |value, has_point| Some(Printed::Score { value, has_point });
        for (text, expected) in [
            ("0.0\n", score(0.0, true)),
            ("\n1\nOutput is correct\n", score(1.0, false)),
            ("0.25 \n", score(0.25, true)),
            ("WRONG\nline 1\n", Some(Printed::Failure)),
            ("Wrong answer: 3 != 4", Some(Printed::Failure)),
            ("OK\n", Some(Printed::Pass)),
            ("2\n", None),
            ("0 1\n", None),
            ("failed: 0 of 9\n", None),
            ("wall = 3\n", None),
            ("", None),
        ] {
            assert_eq!(printed_verdict(text.as_bytes()), expected, "{text:?}");
        }
    }

    #[test]
    fn scores_are_read_from_testlibs_prefixes() {
        assert_eq!(points("points 7.5 close"), Some(Award::Points(7.5)));
        assert_eq!(part("partially correct (30) too long"), Some(Award::Part(30.0)));
        for message in ["points many", "points inf", "partially correct (x)", "ok points 3", "ok partially correct (1)"]
        {
            assert_eq!(points(message).or(part(message)), None, "{message}");
        }
    }
}
