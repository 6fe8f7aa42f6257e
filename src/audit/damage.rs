//! Ways to damage an output or an input. Nothing here runs a program.

use std::ops::Range;

use crate::base::random::Random;

const HUGE: &str = "1000000000000000000000000000000";
/// It fits in an `int`, so it gets as far as being used as an index or a length.
const LARGE: &str = "2000000000";
const RAW_BYTES: &[u8] = b"\xff\xfe\x00\x80\x1b\xc3\x28\n";
/// A longer text is not damaged, since every damaged copy is held in memory.
pub const LONGEST_TEXT: u64 = 4 << 20;
const LONG_WORD: usize = 100_000;
/// How many tokens at the start are each replaced. The sizes are usually there.
const FIRST_TOKENS: usize = 3;
/// Whole outputs that say "none", "one" or "there is no way", each with what it is called. A checker often has a branch
/// for them, or reads a count and then finds nothing to look at.
pub const GUESSES: [(&str, &str); 5] =
    [("only a 0", "0\n"), ("only a -1", "-1\n"), ("only a 1", "1\n"), ("only NO", "NO\n"), ("only YES", "YES\n")];

/// How sure it is that a damaged text is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// Only its spacing or the spelling of a number differs.
    Untidy,
    /// It may well be right, so only a crash on it shows anything.
    Possible,
    /// In some problems it is still right.
    Likely,
    Certain,
}

#[derive(Clone)]
pub struct Damaged {
    /// What was done, such as "a huge number".
    pub kind: &'static str,
    pub harm: Harm,
    /// Which token was replaced, from 1, or 0 for the last. Nothing if no one token was.
    pub token: Option<usize>,
    pub text: Vec<u8>,
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for piece in text.split(u8::is_ascii_whitespace) {
        if !piece.is_empty() {
            tokens.push(start..start + piece.len());
        }
        start += piece.len() + 1;
    }
    tokens
}

fn is_number(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits.first().is_some_and(u8::is_ascii_digit) && digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.')
}

/// Whether it has a run of digits that no machine integer holds, so that a huge number may well be legal.
pub fn has_long_numbers(text: &[u8]) -> bool {
    text.split(|byte| !byte.is_ascii_digit()).any(|digits| digits.len() > 20)
}

/// Texts with the same outline are likely to take the same path through a checker.
pub fn outline(text: &[u8]) -> (usize, bool) {
    let tokens = tokens(text);
    (tokens.len().min(3), tokens.first().is_some_and(|first| is_number(&text[first.clone()])))
}

struct Workbench<'a> {
    text: &'a [u8],
    tokens: Vec<Range<usize>>,
    made: Vec<Damaged>,
}

impl<'a> Workbench<'a> {
    /// With the damage that suits inputs and outputs alike.
    fn new(text: &'a [u8]) -> Self {
        let mut bench = Self { text, tokens: tokens(text), made: Vec::new() };
        bench.add("raw bytes", Harm::Certain, RAW_BYTES.into());
        bench.add("extra tokens", Harm::Likely, [text, b"7 banana\n"].concat());
        if !bench.tokens.is_empty() {
            bench.add("nothing at all", Harm::Likely, Vec::new());
        }
        if let [.., last_kept, _] = &bench.tokens[..] {
            bench.add("its last token missing", Harm::Likely, [&text[..last_kept.end], b"\n"].concat());
        }
        bench.replace_numbers("a huge number", Harm::Likely, HUGE);
        bench.replace_numbers("a huge negative number", Harm::Likely, &format!("-{HUGE}"));
        bench
    }

    fn add(&mut self, kind: &'static str, harm: Harm, text: Vec<u8>) {
        if text != self.text {
            self.made.push(Damaged { kind, harm, token: None, text });
        }
    }

    fn replaced(&self, range: Range<usize>, new: &[u8]) -> Vec<u8> {
        [&self.text[..range.start], new, &self.text[range.end..]].concat()
    }

    fn replace_numbers(&mut self, kind: &'static str, harm: Harm, new: &str) {
        for (place, range) in self.tokens.clone().into_iter().enumerate() {
            let old = &self.text[range.clone()];
            let is_chosen = place < FIRST_TOKENS || place + 1 == self.tokens.len();
            if is_chosen && is_number(old) && old != new.as_bytes() {
                let token = Some(if place < FIRST_TOKENS { place + 1 } else { 0 });
                self.made.push(Damaged { kind, harm, token, text: self.replaced(range, new.as_bytes()) });
            }
        }
    }
}

pub fn of_output(output: &[u8]) -> Vec<Damaged> {
    let mut bench = Workbench::new(output);
    if bench.tokens.len() >= 4 {
        let half = output[..bench.tokens[bench.tokens.len() / 2 - 1].end].to_vec();
        bench.add("its second half missing", Harm::Likely, half);
    }
    if let Some(last) = bench.tokens.last().cloned() {
        bench.add("a very long word", Harm::Likely, bench.replaced(last, &[b'z'; LONG_WORD]));
    }
    bench.replace_numbers("a large number", Harm::Likely, LARGE);
    bench.replace_numbers("a large negative number", Harm::Likely, &format!("-{LARGE}"));
    bench.replace_numbers("a negative number", Harm::Likely, "-1");
    bench.replace_numbers("a zero", Harm::Possible, "0");
    for (kind, guess) in GUESSES {
        bench.add(kind, Harm::Possible, guess.into());
    }
    bench.replace_numbers("nan for a number", Harm::Certain, "nan");
    bench.replace_numbers("a word for a number", Harm::Likely, "banana");
    bench.made.sort_by_key(|damaged| !damaged.text.is_empty());
    bench.made
}

pub fn of_input(input: &[u8]) -> Vec<Damaged> {
    let mut bench = Workbench::new(input);
    bench.replace_numbers("a word for a number", Harm::Likely, "banana");
    if let Some(line) = input.strip_suffix(b"\n") {
        bench.add("a token too many on its last line", Harm::Likely, [line, b" 7\n"].concat());
        bench.add("no final newline", Harm::Untidy, line.into());
        bench.add("a space at the end of a line", Harm::Untidy, [line, b" \n"].concat());
        bench.add("a blank line at the end", Harm::Untidy, [input, b"\n"].concat());
        bench.add("CRLF", Harm::Untidy, input.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]));
    }
    if let Some(space) = input.iter().position(|&byte| byte == b' ') {
        bench.add("two spaces", Harm::Untidy, bench.replaced(space..space, b" "));
    }
    if let Some(first) = bench.tokens.first().filter(|first| input[(*first).clone()].iter().all(u8::is_ascii_digit)) {
        let start = first.start;
        bench.add("a leading zero", Harm::Untidy, bench.replaced(start..start, b"0"));
    }
    bench.made
}

/// The input with one token changed a little, as breaks rules such as `distinct`, `sorted`, `tree` or a pattern.
pub fn nudged(input: &[u8], random: &mut Random) -> Vec<u8> {
    let bench = Workbench { text: input, tokens: tokens(input), made: Vec::new() };
    if bench.tokens.is_empty() {
        return input.into();
    }
    let [target, other] = [(); 2].map(|()| bench.tokens[random.below(bench.tokens.len())].clone());
    let old = &input[target.clone()];
    let new = match String::from_utf8_lossy(old).parse::<i64>() {
        _ if random.one_in(3) => input[other].to_vec(),
        Ok(number) => (i128::from(number) + if random.one_in(2) { 1 } else { -1 }).to_string().into(),
        Err(_) if random.one_in(2) => [old, &old[old.len() - 1..]].concat(),
        Err(_) => [b"~", &old[1..]].concat(),
    };
    bench.replaced(target, &new)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(all: &[Damaged], kind: &str) -> Vec<String> {
        let chosen = all.iter().filter(|damaged| damaged.kind == kind);
        chosen.map(|damaged| String::from_utf8_lossy(&damaged.text).into()).collect()
    }

    #[test]
    fn numbers_are_replaced_at_the_start_and_at_the_end() {
        let all = of_output(b"YES\n1 -1 3 4.5\n");
        assert_eq!(texts(&all, "nan for a number"), ["YES\nnan -1 3 4.5\n", "YES\n1 nan 3 4.5\n", "YES\n1 -1 3 nan\n"]);
        assert_eq!(texts(&all, "a negative number"), ["YES\n-1 -1 3 4.5\n", "YES\n1 -1 3 -1\n"]);
        assert_eq!(texts(&all, "its last token missing"), ["YES\n1 -1 3\n"]);
        assert_eq!(texts(&all, "its second half missing"), ["YES\n1"]);
    }

    #[test]
    fn a_blank_output_cannot_be_cut_short() {
        let wrong = of_output(b"\n").into_iter().filter(|damaged| damaged.harm != Harm::Possible);
        assert_eq!(Vec::from_iter(wrong.map(|damaged| damaged.kind)), ["raw bytes", "extra tokens"]);
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(128))]

        #[test]
        fn damage_always_changes_the_text(text in "[-0-9a. \n]{0,12}", seed: u64) {
            for damaged in of_output(text.as_bytes()).into_iter().chain(of_input(text.as_bytes())) {
                prop_assert_ne!(&damaged.text[..], text.as_bytes(), "{}", damaged.kind);
            }
            let changed = nudged(text.as_bytes(), &mut Random::new(seed));
            prop_assert_eq!(tokens(&changed).len(), tokens(text.as_bytes()).len());
        }
    }
}
