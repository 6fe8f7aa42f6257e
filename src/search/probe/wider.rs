//! A C++ solution against a twin of it whose every `int` has 64 bits.
//!
//! The sanitizers see arithmetic overflow. They do not see a value that is too large being read into an `int`, or
//! stored in one. The twin also says if a read from `cin` has failed, as one does for a number beyond 64 bits.

use super::own_output::{contradiction, doubt_about};
use super::{Observation, Probe, text_in};
use crate::base::error::Result;
use crate::build::{Built, Source};
use crate::judging::{Checks, Judge, Mode, Outcome, TWIN_MARKER, build_variant};
use crate::problem::{Origin, Trial};
use crate::run::Slot;
use crate::search::Doubt;

/// `max(x, 0)` has to compile when `x` is wider.
const PRELUDE: &str = "typedef long long wide_int;\n\
    inline wide_int max(wide_int a, signed b) { return a < b ? b : a; }\n\
    inline wide_int max(signed a, wide_int b) { return a < b ? b : a; }\n\
    inline wide_int min(wide_int a, signed b) { return b < a ? b : a; }\n\
    inline wide_int min(signed a, wide_int b) { return b < a ? b : a; }\n";
/// From here up a number is likelier to be the twin's own idea of infinity, such as `memset` makes.
const INFINITE: u128 = 4_000_000_000_000_000_000;

/// Nothing if it has no `int` to widen, or relies on how wide one is.
fn widened(source: &str) -> Option<String> {
    if ["#define int ", "sizeof(int)", "__builtin_clz(", "0x3f3f3f3f", "INT_MAX", "INT_MIN"]
        .iter()
        .any(|words| source.contains(words))
    {
        return None;
    }
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut twin, mut done) = (String::new(), 0);
    for (place, _) in source.match_indices("int") {
        let (before, after) = (&source[..place], &source[place + 3..]);
        let is_sized = ["long", "short", "signed"].iter().any(|word| before.trim_end().ends_with(word));
        if !before.ends_with(is_in_word)
            && !after.starts_with(is_in_word)
            && !is_sized
            && !after.trim_start().starts_with("main")
            && !after.trim_start().starts_with("argc")
        {
            twin += &format!("{}wide_int", &source[done..place]);
            done = place + 3;
        }
    }
    (done > 0).then(|| format!("{PRELUDE}{twin}{}", &source[done..]).replace("%d", "%lld"))
}

fn is_beyond_an_int(token: &[u8]) -> bool {
    let value = str::from_utf8(token).ok().and_then(|text| text.parse::<i128>().ok());
    value.is_some_and(|value| i32::try_from(value).is_err() && value.unsigned_abs() < INFINITE)
}

/// Whether the twin's first token that differs is one that no `int` can give, and is no negative one misprinted.
fn needs_more_bits(twin: &[u8], original: &[u8]) -> bool {
    let tokens = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let differing = tokens(twin).zip(tokens(original)).find(|(wide, narrow)| wide != narrow);
    differing.is_some_and(|(wide, narrow)| is_beyond_an_int(wide) && (wide, narrow) != (&b"4294967295"[..], &b"-1"[..]))
}

/// What follows the source. A read that only meets the end of the input is how many right programs end.
fn check_of_reads() -> String {
    format!(
        "\n#if defined(_GLIBCXX_IOSTREAM) || defined(_LIBCPP_IOSTREAM)\n#undef cin\n#undef cerr\n\
         static struct JudgeReads {{ ~JudgeReads() {{\n\
         if (!std::cin.fail() || std::cin.eof()) return;\n\
         std::cerr << \"{TWIN_MARKER}a read from cin fails: a number is too large for its variable, or is no number\\n\";\n\
         __builtin_trap();\n\
         }} }} judge_reads;\n#endif\n"
    )
}

pub struct WiderIntegers<'a> {
    judge: &'a Judge<'a>,
    twin: Checks,
    is_widened: bool,
}

impl<'a> WiderIntegers<'a> {
    /// Nothing unless a twin can be made of the source, and passes the small cases as the original has.
    pub fn new(slot: &mut Slot, judge: &'a Judge<'a>, source: &Source, original: &Built) -> Result<Option<Self>> {
        let Some(text) = text_in("cpp", source, original)? else { return Ok(None) };
        let problem = judge.problem();
        let wider = widened(&text).filter(|_| problem.jury.only_compares());
        let is_widened = wider.is_some();
        if !is_widened && !text.contains("cin") {
            return Ok(None);
        }
        let text = wider.unwrap_or(text) + &check_of_reads();
        let Some(twin) = build_variant(slot, problem, source, text.as_bytes())? else { return Ok(None) };
        let twin = Checks::of_twin(twin, original);
        for case in problem.small_cases() {
            let trial = problem.stored_trial(slot, case)?;
            let outcome = twin.examine(slot, problem, &trial)?;
            if outcome.falls_short() && outcome.likeness.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(Self { judge, twin, is_widened }))
    }

    pub fn name(&self) -> &'static str {
        if self.is_widened { "64-bit ints" } else { "a check of its reads" }
    }
}

impl Probe for WiderIntegers<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, mode: Mode) -> Result<Observation> {
        if trial.origin != Origin::New {
            return Ok(Observation::NothingFound);
        }
        let wide = self.twin.examine(slot, self.judge.problem(), &Trial { answer: None, ..trial.clone() })?;
        if wide.sanitizer_finding().is_some() {
            return Ok(Observation::Ran(wide.into()));
        }
        if wide.falls_short() || !self.is_widened {
            return Ok(Observation::NothingFound);
        }
        let reads_more = trial.input.bytes()?.split(u8::is_ascii_whitespace).any(is_beyond_an_int);
        let evidence = match reads_more {
            true => {
                "the expected lines are its own, with every int made 64 bits wide: the input has a number that no int can hold, so a read may fail"
            }
            false => {
                "the expected lines are its own, with every int made 64 bits wide: some value does not fit in an int"
            }
        };
        Ok(match contradiction(self.judge, slot, trial, &wide.output, mode, evidence)? {
            Observation::Ran(outcome)
                if reads_more || needs_more_bits(&wide.output.bytes()?, &outcome.output.bytes()?) =>
            {
                Observation::Ran(outcome)
            }
            _ => Observation::NothingFound,
        })
    }

    fn doubt(&self, failure: &Outcome) -> Option<Doubt> {
        failure.sanitizer_finding().map_or_else(|| doubt_about(self.judge, failure), |_| Some(Doubt::FailedRead))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_int_is_widened() {
        let twin =
            widened("long long int a; vector<int> print; int main() { scanf(\"%d\", &hint); return (int)a; }").unwrap();
        assert_eq!(
            &twin[PRELUDE.len()..],
            "long long int a; vector<wide_int> print; int main() { scanf(\"%lld\", &hint); return (wide_int)a; }"
        );
        assert_eq!(widened("#define int long long\nint a;"), None);
    }

    #[test]
    fn a_difference_counts_only_where_an_int_is_too_narrow() {
        let twins = ["1 3000000000", "1 7", "1 4557430888798830399", "1 4294967295"];
        assert_eq!(twins.map(|twin| needs_more_bits(twin.as_bytes(), b"1 -1")), [true, false, false, false]);
    }
}
