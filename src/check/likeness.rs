//! Whether a wrong output may be another right answer.
//!
//! An option is advised only if the output matches when it is compared again under that option. Failing that, the
//! output may have the look of another example, which only a checker of the user's could accept.

use super::{Compared, Comparison, Mode, Shared, Stock, Tolerance, compare};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::units::Size;

/// A larger pair is only compared as a stream.
const LARGEST_HELD: Size = Size::mib(1);
/// The errors that statements allow, the usual one first.
const TOLERANCES: [f64; 2] = [1e-6, 1e-4];
/// Words after which an example follows.
const AFFIRMATIONS: [&str; 2] = ["yes", "possible"];
/// With those, the words that decide a test. Other decisions, or the same in another order, are just wrong.
const OTHER_DECISIONS: &str = "no impossible true false first second alice bob takahashi aoki win lose draw tie";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    PassesWith(Stock),
    PassesIgnoringCase,
    PassesWithin(f64),
    /// It agrees that there is a way, or on its size, and then shows another.
    OtherExample,
    /// Both share out the same items, in lists or lines that they count.
    OtherGrouping,
    /// The problem has several right answers, and it has what they all share.
    AmongSeveral,
    /// Nothing says that the problem has only one, and it differs as another example would.
    MayBeAmongSeveral,
}

type Row<'a> = Vec<&'a str>;

pub fn rows(text: &str) -> Vec<Row<'_>> {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace())).filter(|row| !row.is_empty()).collect()
}

fn is_affirmation(token: &str) -> bool {
    AFFIRMATIONS.iter().any(|word| word.eq_ignore_ascii_case(token))
}

pub fn is_decision(token: &str) -> bool {
    is_affirmation(token) || OTHER_DECISIONS.split(' ').any(|word| word.eq_ignore_ascii_case(token))
}

pub fn decisions(rows: &[Row]) -> Vec<String> {
    let firsts = rows.iter().map(|row| row[0]);
    let is_word = |row: &Row| matches!(row[..], [word] if word.chars().all(char::is_alphabetic));
    let mut words = Vec::from_iter(firsts.clone());
    words.sort_unstable();
    words.dedup();
    // The players of a game may have any names, and then nothing else is printed.
    if rows.iter().all(is_word) && words.len() <= 3 && words.len() < rows.len() {
        return firsts.map(str::to_lowercase).collect();
    }
    rows.iter().flatten().filter(|token| is_decision(token)).map(|token| token.to_lowercase()).collect()
}

fn counts(row: &Row, count: usize) -> bool {
    row[0].parse() == Ok(count)
}

fn is_other_example(answer: &[Row], output: &[Row]) -> bool {
    let Some(place @ 1..) = answer.iter().zip(output).position(|(expected, got)| expected != got) else { return false };
    let (head, above, expected, got) = (&answer[0], &answer[place - 1], &answer[place], &output[place]);
    if is_decision(expected[0]) || is_decision(got[0]) {
        return false;
    }
    if let Some(decision) = answer[..place].iter().rev().map(|row| row[0]).find(|token| is_decision(token)) {
        return is_affirmation(decision);
    }
    // With one answer a line for several tests, an earlier line's agreeing means nothing.
    let is_word = |row: &Row| row[0].chars().all(char::is_alphabetic);
    let has_heading = head.len() == 1 && (answer[1].len() > 1 || is_word(head) != is_word(&answer[1]));
    let is_same_length = expected.len() == got.len() && got.len() > 1;
    let is_counted = above.len() == 1 && is_same_length && (counts(above, got.len()) || counts(above, got.len() - 1));
    has_heading || is_counted
}

/// The letters of a text's items, if it counts its lines or each line counts its tokens.
fn counted_letters(rows: &[Row]) -> Option<Vec<char>> {
    let (head, rest) = rows.split_first()?;
    let counts_lines = head.len() == 1 && counts(head, rest.len());
    let lists = if counts_lines { rest } else { rows };
    let counts_tokens = lists.len() > 1 && lists.iter().all(|row| counts(row, row.len() - 1));
    let items = lists.iter().flat_map(|row| &row[usize::from(counts_tokens)..]);
    let mut letters = Vec::from_iter(items.flat_map(|item| item.chars()));
    letters.sort_unstable();
    ((counts_lines || counts_tokens) && letters.len() > 2).then_some(letters)
}

fn as_texts(answer: &Blob, output: &Blob, holds: impl Fn(&str, &str) -> bool) -> Result<bool> {
    Ok(holds(&String::from_utf8_lossy(&answer.bytes()?), &String::from_utf8_lossy(&output.bytes()?)))
}

impl Likeness {
    /// How `output`, which differs from `answer` when compared as `how` says, may still be right.
    pub fn of(answer: &Blob, output: &Blob, how: &Comparison) -> Result<Option<Self>> {
        let passes = |how: Comparison| {
            compare(answer, output, &how)
                .map(|compared| matches!(compared, Compared::Matches { inexact_integer: None }))
        };
        // Then only its whitespace is wrong, and the problem has said that this counts.
        if passes(Comparison { mode: Mode::Tokens, ..*how })? {
            return Ok(None);
        }
        if how.stock.is_none() && passes(Comparison { stock: Some(Stock::YesNo), ..*how })? {
            return Ok(Some(Self::PassesWith(Stock::YesNo)));
        }
        if !how.ignore_case && passes(Comparison { ignore_case: true, ..*how })? {
            return Ok(Some(Self::PassesIgnoringCase));
        }
        // A tolerance that is set is the statement's.
        for error in TOLERANCES.into_iter().filter(|_| how.tolerance.is_none() && !how.ignores_order()) {
            if passes(Comparison { tolerance: Some(Tolerance::either(error)), ..*how })? {
                return Ok(Some(Self::PassesWithin(error)));
            }
        }
        if answer.len().max(output.len()) > LARGEST_HELD.0 || how.ignores_order() {
            return Ok(None);
        }
        let bytes = [answer.bytes()?, output.bytes()?];
        let texts = bytes.each_ref().map(|bytes| String::from_utf8_lossy(bytes));
        let [expected, got] = texts.each_ref().map(|text| rows(text));
        if decisions(&expected) != decisions(&got) {
            return Ok(None);
        }
        // These allow no tolerance.
        for stock in [Stock::UnorderedLines, Stock::UnorderedTokens].into_iter().filter(|_| how.tolerance.is_none()) {
            if passes(Comparison { stock: Some(stock), ..*how })? {
                return Ok(Some(Self::PassesWith(stock)));
            }
        }
        if is_other_example(&expected, &got) {
            return Ok(Some(Self::OtherExample));
        }
        let letters = counted_letters(&expected);
        Ok((letters.is_some() && letters == counted_letters(&got)).then_some(Self::OtherGrouping))
    }

    /// The same for a problem whose right answers are many, and have this in common.
    pub fn among_several(answer: &Blob, output: &Blob, shared: Shared) -> Result<Option<Self>> {
        let is_ruled_out = as_texts(answer, output, |answer, output| shared.rules_out(answer, output))?;
        Ok((!is_ruled_out).then_some(Self::AmongSeveral))
    }

    /// The same where it is not known whether they are many.
    pub fn without_statement(answer: &Blob, output: &Blob) -> Result<Option<Self>> {
        Ok((!as_texts(answer, output, Shared::is_plain_difference)?).then_some(Self::MayBeAmongSeveral))
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::AmongSeveral => "several answers are right, and only a checker can tell whether this is one",
            Self::MayBeAmongSeveral => "nothing says that only one answer is right",
            Self::PassesWith(Stock::YesNo) | Self::PassesIgnoringCase => "only the letter case differs",
            Self::PassesWithin(_) => "its numbers are close to the answer's",
            Self::PassesWith(Stock::UnorderedLines) => "it has the answer's lines in another order",
            Self::PassesWith(Stock::UnorderedTokens) => "it has the answer's tokens in another order",
            Self::OtherExample => "it starts as the answer does, and then shows another example",
            Self::OtherGrouping => "it has the answer's items in other groups",
        }
    }

    /// Whether the output is another arrangement or example, and not the answer spelt in another way.
    pub fn is_another_arrangement(self) -> bool {
        !matches!(self, Self::PassesWith(Stock::YesNo) | Self::PassesIgnoringCase | Self::PassesWithin(_))
    }

    /// The option that would accept the output. For an example, the user has yet to write the checker.
    pub fn option(self) -> String {
        match self {
            Self::PassesWith(Stock::YesNo) => "--checker yes-no".into(),
            Self::PassesIgnoringCase => "--ignore-case".into(),
            Self::PassesWithin(error) => format!("--tolerance {error:e}"),
            Self::PassesWith(Stock::UnorderedLines) => "--checker unordered-lines".into(),
            Self::PassesWith(Stock::UnorderedTokens) => "--checker unordered-tokens".into(),
            Self::OtherExample | Self::OtherGrouping | Self::AmongSeveral | Self::MayBeAmongSeveral => {
                "--checker YOUR_CHECKER".into()
            }
        }
    }

    /// The reason, and what to do if the output is right.
    pub fn advice(self) -> String {
        let condition = match self {
            Self::PassesWith(Stock::YesNo) => "if yes and no may be in any case,",
            Self::PassesIgnoringCase => "if any case is right,",
            Self::PassesWithin(_) => "if the statement allows that error,",
            Self::PassesWith(_) => "a checker may be needed: if any order is right,",
            Self::AmongSeveral => return format!("{}; `judge new --checker` starts one", self.reason()),
            Self::OtherExample | Self::OtherGrouping | Self::MayBeAmongSeveral => {
                "if several answers are right, a checker may be needed:"
            }
        };
        format!("{}; {condition} pass {}", self.reason(), self.option())
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use proptest::prelude::*;

    use super::Likeness::*;
    use super::*;

    fn likeness(answer: &str, output: &str, how: &Comparison) -> Option<Likeness> {
        Likeness::of(&answer.to_owned().into(), &output.to_owned().into(), how).unwrap()
    }

    #[test]
    fn only_an_output_that_could_be_right_is_like_its_answer() {
        for (answer, output, expected) in [
            ("YES\nNO\n", "Yes\nno\n", Some(PassesWith(Stock::YesNo))),
            ("Alice\n", "ALICE\n", Some(PassesIgnoringCase)),
            ("0.333333 2\n", "0.3333333333 2\n", Some(PassesWithin(1e-6))),
            ("0.333333333\n", "0.3333\n", Some(PassesWithin(1e-4))),
            ("1 2\n3 4\n", "3 4\n1 2\n", Some(PassesWith(Stock::UnorderedLines))),
            ("5\n7\n", "7\n5\n", Some(PassesWith(Stock::UnorderedLines))),
            ("3 1 2\n", "1 2 3\n", Some(PassesWith(Stock::UnorderedTokens))),
            ("YES\n16\n", "YES\n8\n", Some(OtherExample)),
            ("NO\nYES\n1 4\n", "NO\nYES\n2 3\n", Some(OtherExample)),
            ("NO\nYES\n2\n1 4\n", "NO\nYES\n3\n1 1 3\n", Some(OtherExample)),
            ("YES\nRRD\n", "YES\nRDR\n", Some(OtherExample)),
            ("2\n1 4\n", "2\n2 3\n", Some(OtherExample)),
            ("-1\n0\n3\n1 2 4\n", "-1\n0\n3\n1 3 4\n", Some(OtherExample)),
            ("2\n1 2\n2 3\n", "2\n1 2\n1 3\n", Some(OtherExample)),
            ("2\nHe\nllo\n", "3\nH\nel\nlo\n", Some(OtherGrouping)),
            ("3 5 6 7\n1 8\n", "2 5 8\n2 6 7\n", Some(OtherGrouping)),
            ("3 5 6 7\n1 8\n", "2 5 9\n2 6 7\n", None),
            ("YES\nNO\n", "NO\nYES\n", None),
            ("First\nSecond\n", "Second\nFirst\n", None),
            ("Ann\nBen\nAnn\n", "Ann\nAnn\nBen\n", None),
            ("YES\n1 2\nNO\n", "NO\nYES\n1 2\n", None),
            ("YES\n1 4\nNO\n", "YES\n2 3\nYES\n1 1\n", None),
            ("YES\nNO\n", "yes\nyes\n", None),
            ("0.33333 1\n", "0.333333 2\n", None),
            ("2\n1 4\n", "3\n1 2 3\n", None),
            ("5\n7\n9\n", "5\n7\n8\n", None),
            ("1000000\n", "1000001\n", None),
            ("0.5\n", "0.6\n", None),
            ("YES\n1 2\n", "YES\n", None),
            ("1 2\n", "", None),
            ("", "1\n", None),
        ] {
            assert_eq!(likeness(answer, output, &Comparison::default()), expected, "{answer:?} {output:?}");
        }
    }

    #[test]
    fn what_the_problem_has_settled_is_not_questioned() {
        let within = Comparison { tolerance: Some(Tolerance::either(1e-6)), ..Comparison::default() };
        let exact = Comparison { mode: Mode::Exact, ..Comparison::default() };
        for (answer, output, how) in [("0.333333333", "0.3333", within), ("1 2", "2 1", within), ("1 2", "1  2", exact)]
        {
            assert_eq!(likeness(answer, output, &how), None, "{output:?}");
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(1000))]

        #[test]
        fn an_advised_option_makes_the_output_pass(
            answer in "((no|NO|a|A|1|1.00001)[ \n]){1,2}", output in "((no|NO|a|A|1|1.00001)[ \n]){1,2}",
            mode in prop::sample::select(Mode::value_variants()),
        ) {
            let how = Comparison { mode, ..Comparison::default() };
            let advised = match likeness(&answer, &output, &how) {
                Some(PassesWith(stock)) => Comparison { stock: Some(stock), ..how },
                Some(PassesIgnoringCase) => Comparison { ignore_case: true, ..how },
                Some(PassesWithin(error)) => Comparison { tolerance: Some(Tolerance::either(error)), ..how },
                _ => return Ok(()),
            };
            let compared = compare(&answer.into(), &output.into(), &advised).unwrap();
            prop_assert!(!matches!(compared, Compared::Differs(_)));
        }
    }
}
