//! Every input up to a size, simplest first.
//!
//! A size narrows each slot (`narrow`), and a depth-first search then writes every input that is left (`search`). They
//! are kept, to be counted and sorted. An estimate from a few random ways through the same search refuses a hopeless
//! size at once, and says where to start looking for the largest size that fits.

mod narrow;
mod search;

use std::ops::Range;

use self::search::{Complexity, Estimate, Search, TooMany};
use super::guide::{Guide, require_patterns};
use super::mistake::Mistake;
use super::plan::Plan;
use judge_primitives::units::{Size, thousands};

/// The most inputs when no size is given, and when one is.
const USUAL_INPUTS: usize = 200_000;
const MOST_INPUTS: usize = 2_000_000;
const MOST_BYTES: Size = Size::mib(256);
/// How many values a search may try for each input that it is allowed.
const STEPS_FOR_EACH_INPUT: u64 = 60;
const MOST_STEPS: u64 = STEPS_FOR_EACH_INPUT * MOST_INPUTS as u64;
const ESTIMATE_STEPS: u64 = 2_000_000;
/// The size that narrows nothing.
const WHOLE: u64 = u64::MAX;
const LARGEST_SIZE: u64 = 1 << 21;

pub struct Enumeration {
    pub count: u64,
    /// Whether these are all the legal inputs.
    pub complete: bool,
    /// What limits them, as in "n ≤ 5 and a ≤ 3". Empty if they are complete.
    pub covered: String,
    /// Simplest first, and each once.
    pub inputs: Inputs,
}

pub struct Inputs {
    texts: Vec<u8>,
    spans: std::vec::IntoIter<(Complexity, Range<usize>)>,
}

impl Iterator for Inputs {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        self.spans.next().map(|(_, span)| self.texts[span].to_vec())
    }
}

struct Enumerator<'a> {
    plan: &'a Plan,
    guide: &'a Guide,
    most_inputs: usize,
}

/// The greatest size up to [`LARGEST_SIZE`] that is `low_enough`, or 0. The search spreads out from `guess`.
fn greatest(guess: u64, mut low_enough: impl FnMut(u64) -> bool) -> u64 {
    let (mut known, mut too_high) = (0, LARGEST_SIZE + 1);
    let (mut size, mut stride) = (guess.clamp(1, LARGEST_SIZE), 1);
    while too_high - known > 1 {
        if low_enough(size) {
            known = size
        } else {
            too_high = size
        }
        size = match (known, too_high) {
            (0, _) => too_high.saturating_sub(stride).max(1),
            (_, LARGEST_SIZE..) if known + stride < too_high => known + stride,
            _ => known.midpoint(too_high),
        };
        stride *= 2;
    }
    known
}

impl Enumerator<'_> {
    fn estimate(&self, size: u64) -> Estimate {
        Search::new(self.plan, self.guide, size, ESTIMATE_STEPS).estimate()
    }

    fn at(&self, size: u64) -> Result<Enumeration, TooMany> {
        let mut search = Search::new(self.plan, self.guide, size, STEPS_FOR_EACH_INPUT * self.most_inputs as u64);
        let (mut texts, mut spans) = (Vec::new(), Vec::new());
        if search.is_plainly_empty() {
            let inputs = Inputs { texts, spans: spans.into_iter() };
            return Ok(Enumeration { count: 0, complete: size == WHOLE, covered: String::new(), inputs });
        }
        if self.estimate(size).exceeds(self.most_inputs) {
            return Err(TooMany);
        }
        search.run(|text, complexity| {
            spans.push((complexity, texts.len()..texts.len() + text.len()));
            texts.extend_from_slice(text);
            if spans.len() > self.most_inputs || texts.len() as u64 > MOST_BYTES.0 { Err(TooMany) } else { Ok(()) }
        })?;
        spans.sort_by_key(|(complexity, _)| *complexity);
        let covered = narrow::covered(self.plan, self.guide, &search.is_narrowed, size);
        let (count, inputs) = (spans.len() as u64, Inputs { texts, spans: spans.into_iter() });
        Ok(Enumeration { count, complete: covered.is_empty(), covered, inputs })
    }

    /// The inputs of a size, or of the least greater one that has any.
    fn at_least(&self, size: u64) -> Result<Enumeration, TooMany> {
        let is_inconclusive = |found: &Enumeration| found.count == 0 && !found.complete;
        let first = self.at(size)?;
        if !is_inconclusive(&first) {
            return Ok(first);
        }
        self.at(greatest(size + 1, |larger| {
            larger <= size || self.at(larger).is_ok_and(|found| is_inconclusive(&found))
        }) + 1)
    }

    fn largest_that_fits(&self) -> Result<Enumeration, TooMany> {
        if let Ok(whole) = self.at(WHOLE) {
            return Ok(whole);
        }
        // An estimate of 0 may only mean that every probe met a dead end, so a larger size is not tried on its word.
        let guess = greatest(1, |size| (1..=self.most_inputs as u128).contains(&self.estimate(size).mean) || size <= 2);
        let mut best: Result<Enumeration, TooMany> = Err(TooMany);
        greatest(guess, |size| {
            // Each size that is tried costs a whole enumeration, which a few more inputs are not worth.
            let is_nearly_full = best.as_ref().is_ok_and(|best| best.count as usize > self.most_inputs / 10 * 9);
            !is_nearly_full && self.at(size).map(|found| best = Ok(found)).is_ok()
        });
        best
    }
}

pub fn enumerate(plan: &Plan, guide: &Guide, size: Option<u64>) -> Result<Enumeration, Mistake> {
    enumerate_at_most(plan, guide, size, if size.is_some() { MOST_INPUTS } else { USUAL_INPUTS })
}

pub fn enumerate_at_most(
    plan: &Plan,
    guide: &Guide,
    size: Option<u64>,
    most_inputs: usize,
) -> Result<Enumeration, Mistake> {
    require_patterns(plan)?;
    let enumerator = Enumerator { plan, guide, most_inputs };
    let found = match size {
        Some(size) => enumerator.at_least(size.max(1)),
        None => enumerator.largest_that_fits(),
    };
    let most = thousands(enumerator.most_inputs);
    match (found, size) {
        (Ok(found), _) if found.count > 0 => Ok(found),
        (Ok(found), _) if found.complete => {
            Err(Mistake::general("no input meets all the constraints", "correct or loosen a bound"))
        }
        (_, Some(size)) => Err(Mistake::general(
            format!("size {size} leaves too many inputs to go through; the most is {most}"),
            "give a smaller size, or none to get the largest that fits",
        )),
        (_, None) => Err(Mistake::general(
            format!("even the smallest size that has an input leaves too many to go through; the most is {most}"),
            "narrow a range with a further constraint, or try random inputs",
        )),
    }
}
