//! The general shrinker: the format that it learns, and the order in which it tries its edits.

mod cuts;
mod simplifications;

use std::ops::Range;
use std::sync::Arc;

use super::habits::{Column, Habits};
use super::shape::{Field, Height, Item, Shape, Test, Tests, Width, rows};
use crate::problem::{Candidate, Shrinker, spans};

/// Tokens and edges are edited one by one only up to this many. Before that, parts are being dropped.
const FINE: usize = 250;
/// Counts and numbers are lowered by every amount up to this, in case they must be multiples of something.
const STRIDE: usize = 10;

struct Format {
    shape: Shape,
    habits: Habits,
    /// Whether a validator has the last word, in place of the habits.
    validated: bool,
}

pub struct General(Arc<Format>);

/// An item, a row and a place on it.
type Cell = [usize; 3];
type Edit = Box<dyn Fn(&Format, &mut Test) -> Option<()> + Send + Sync>;

type Change = Box<dyn Fn(&mut Vec<Test>) -> Option<()> + Send + Sync>;

impl General {
    /// The first sample is the input to be shrunk.
    pub fn learn(samples: &[Vec<u8>], validated: bool) -> Option<Self> {
        let samples: Vec<_> = samples.iter().map(|text| rows(text)).collect::<Option<_>>()?;
        // A validator makes it safe to treat any input as lines of tokens.
        let any_lines = || Shape {
            tests: Tests::Until(None),
            items: vec![Item { height: Height::One, width: Width::Free, lengths: Vec::new() }],
        };
        let shape = Shape::infer(&samples).or_else(|| validated.then(any_lines))?;
        let learn = |shape: Shape| {
            let tests = samples.iter().map(|lines| shape.read(lines)).collect::<Option<Vec<_>>>()?;
            Some(Format { habits: Habits::of(&shape, &tests), shape, validated })
        };
        // Of equals the last is taken, which is the inferred shape.
        let best = shape.rivals().into_iter().chain([shape]).filter_map(learn).max_by_key(|one| one.habits.count())?;
        Some(Self(Arc::new(best)))
    }
}

fn without_letters(word: &str, span: &Range<usize>) -> String {
    word.chars().enumerate().filter(|(place, _)| !span.contains(place)).map(|(_, letter)| letter).collect()
}

impl Format {
    fn is_count(&self, (item, _, column): Column) -> bool {
        self.shape.counts().iter().any(|count| count.field == Field { item, column })
    }
}

impl Shrinker for General {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        let Some(tests) = rows(input).and_then(|lines| self.0.shape.read(&lines)) else { return Vec::new() };
        let mut changes: Vec<Change> = Vec::new();
        for span in spans(tests.len()).filter(|span| span.len() < tests.len()) {
            changes.push(Box::new(move |tests| tests.drain(span.clone()).next().map(drop)));
        }
        for edits in [Format::cuts, Format::simplifications] {
            for (place, test) in tests.iter().enumerate().take(FINE) {
                for edit in edits(&self.0, test) {
                    let format = self.0.clone();
                    changes.push(Box::new(move |tests| edit(&format, &mut tests[place])));
                }
            }
        }
        changes.extend(self.0.shared_numbers(&tests));
        let shared = Arc::new((self.0.clone(), tests, input.to_vec()));
        let candidate = |change: Change| -> Candidate {
            let shared = shared.clone();
            Box::new(move || {
                let (format, mut tests, input) = (&shared.0, shared.1.clone(), &shared.2);
                change(&mut tests)?;
                let text = format.shape.write(&tests);
                // Shorter, or as long and earlier in order, so that shrinking must end.
                let is_simpler = (text.len(), &text) < (input.len(), input);
                let reads_back =
                    || rows(&text).and_then(|lines| format.shape.read(&lines)).is_some_and(|read| read == tests);
                (is_simpler && reads_back() && (format.validated || format.habits.allow(&format.shape, &tests)))
                    .then_some(text)
            })
        };
        changes.into_iter().map(candidate).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::random::Random;

    /// `t`, then per test: `n q`, `n` weights, a tree's edges, and `q` ranges.
    fn generate(seed: u64) -> Vec<u8> {
        let mut random = Random::new(seed);
        let count = random.between(1, 3);
        let mut text = format!("{count}\n");
        for _ in 0..count {
            let (n, q) = (random.between(2, 7), random.between(1, 4));
            text += &format!(
                "{n} {q}\n{}\n",
                (0..n).map(|_| random.between(10, 99).to_string()).collect::<Vec<_>>().join(" ")
            );
            (2..=n).for_each(|point| text += &format!("{point} {}\n", random.between(1, point - 1)));
            for _ in 0..q {
                let low = random.between(1, n);
                text += &format!("{low} {}\n", random.between(low, n));
            }
        }
        text.into_bytes()
    }

    fn is_legal(text: &[u8]) -> Option<()> {
        let mut numbers = std::str::from_utf8(text).ok()?.split_whitespace().map(|token| token.parse::<usize>().ok());
        let mut next = |range: std::ops::RangeInclusive<usize>| numbers.next()?.filter(|value| range.contains(value));
        for _ in 0..next(1..=3)? {
            let (n, q) = (next(2..=7)?, next(1..=4)?);
            (0..n).try_for_each(|_| next(10..=99).map(drop))?;
            let mut piece: Vec<usize> = (0..=n).collect();
            for _ in 1..n {
                let (one, other) = (piece[next(1..=n)?], piece[next(1..=n)?]);
                (one != other).then(|| piece.iter_mut().filter(|own| **own == one).for_each(|own| *own = other))?;
            }
            (0..q).try_for_each(|_| next(1..=n).and_then(|low| next(low..=n)).map(drop))?;
        }
        next(0..=usize::MAX).is_none().then_some(())
    }

    proptest! {
        #![proptest_config(crate::base::random::seeded(6))]

        #[test]
        fn every_candidate_is_legal_and_following_them_reaches_the_least_input(seed: u32) {
            let samples: Vec<_> = (0..120).map(|index| generate(u64::from(seed) + index)).collect();
            let general = General::learn(&samples, false).unwrap();
            let mut input = samples[0].clone();
            loop {
                let candidates: Vec<_> = general.candidates(&input).iter().filter_map(|candidate| candidate()).collect();
                prop_assert!(candidates.iter().all(|text| is_legal(text).is_some()));
                let Some(first) = candidates.into_iter().next() else { break };
                input = first;
            }
            prop_assert_eq!(String::from_utf8(input).unwrap(), "1\n2 1\n10 10\n2 1\n1 1\n");
        }
    }

    proptest! {
        #![proptest_config(crate::base::random::seeded(300))]

        #[test]
        fn any_text_can_be_learnt_from_and_edited(samples in prop::collection::vec("(([0-3]|-1|ab|é|0\\.5)( [0-3]){0,3}\n){0,5}", 1..4), validated: bool) {
            let samples: Vec<Vec<u8>> = samples.into_iter().map(Into::into).collect();
            for candidate in General::learn(&samples, validated).map(|general| general.candidates(&samples[0])).unwrap_or_default() {
                prop_assert!(candidate().is_none_or(|text| text.len() <= samples[0].len() && text != samples[0]));
            }
        }
    }
}
