//! Making a failing input smaller while it stays legal and fails in the same way.
//!
//! A bundled problem brings its own shrinker. Any other input is shrunk within a spec: the problem's, or else one that
//! is inferred from the generator's inputs.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::inputs::{Draws, NewInput, judge_input};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::lock;
use crate::base::notice::{self, Progress};
use crate::judging::{Judge, Outcome, Shrinking};
use crate::problem::{Candidate, Shrinker};
use crate::run::{Pool, Slot, Turn};
use crate::spec::Spec;

/// How many of the generator's inputs the format is learnt from, and how many bytes of them at most.
const SAMPLES: u64 = 400;
const SAMPLE_BYTES: u64 = 4 << 20;
/// A larger input is left as it is.
const LARGEST: u64 = 16 << 20;

/// A spec that was inferred from a generator's inputs, which need not be as tidy as a spec wants.
struct Inferred(Spec);

impl Shrinker for Inferred {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        self.0.tidied(input).map(|input| self.0.shrinks(&input)).unwrap_or_default()
    }
}

fn learn(
    pool: &Pool,
    judge: &Judge,
    draws: &Draws,
    failing: &[u8],
    validated: bool,
) -> Result<Option<Arc<dyn Shrinker>>> {
    let (mut samples, mut bytes) = (vec![failing.to_vec()], 0);
    // Half at the smallest sizes, where ranges have their lower ends, and half spread over all.
    let indices = (0..SAMPLES).map(|number| if number % 2 == 0 { number / 2 } else { number * 7 });
    let draw = |slot: &mut Slot, index| match draws.draw_quickly(slot, judge.problem(), &draws.request(index)) {
        Err(Error::Role(_)) => Ok(None),
        drawn => drawn.map(|input| Some(input.text)),
    };
    pool.ordered(indices, draw, |sample: Option<Blob>| {
        if let Some(sample) = sample.filter(|sample| sample.len() <= LARGEST) {
            bytes += sample.len();
            samples.push(sample.bytes()?.to_vec());
        }
        Ok(if bytes > SAMPLE_BYTES && samples.len() > 4 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let inferred = Spec::infer_for_shrinking(&Vec::from_iter(samples.iter().map(Vec::as_slice)));
    // A validator has the last word, so then the generator's habits need not be kept.
    let spec =
        if validated { Some(inferred.map_or_else(Spec::any_lines, |spec| spec.layout_only())) } else { inferred };
    Ok(spec.map(|spec| Arc::new(Inferred(spec)) as Arc<dyn Shrinker>))
}

/// The smallest failing input that was found, if it is smaller than `failure`'s.
pub fn shrink(
    pool: &Pool,
    judge: &Judge,
    draws: &Draws,
    failure: &Outcome,
    budget: Duration,
) -> Result<(Option<Outcome>, Shrinking)> {
    let (problem, original) = (judge.problem(), failure.trial.input.clone());
    let validated = pool.with_slot(|slot| problem.is_validated(slot))?;
    let mut shrinking = Shrinking { from_bytes: original.len(), to_bytes: original.len(), validated, finished: true };
    let progress = Progress::new("shrinking", None);
    let shrinker = match (&problem.roles.shrinker, &problem.roles.spec) {
        _ if original.len() > LARGEST => None,
        (Some(own), _) => Some(own.clone()),
        (None, Some(spec)) => Some(spec.shrinker(&draws.words)?),
        (None, None) => learn(pool, judge, draws, &original.bytes()?, validated)?,
    };
    let Some(shrinker) = shrinker else {
        notice::note(
            "the input is not shrunk: it is too large, or its format was not recognised and no spec or validator guards it",
        );
        return Ok((None, shrinking));
    };

    let (deadline, passed) = (Instant::now() + budget, Mutex::new(HashSet::new()));
    let fails = |slot: &mut Slot, input: Blob| -> Result<Option<Outcome>> {
        let hash = input.hash()?;
        if lock(&passed).contains(&hash) {
            return Ok(None);
        }
        progress.advance();
        let result = match problem.validate_new(slot, &input) {
            Ok(None) => {
                judge_input(slot, judge, &NewInput { name: "shrunk".into(), text: input }, Turn::Extra, None).map(Some)
            }
            other => other.map(|_| None),
        };
        match result {
            Ok(Some(result)) if result.fails_like(failure) => Ok(Some(result)),
            // An input that the reference cannot handle is not a legal one.
            Ok(_) | Err(Error::Role(_) | Error::SlowRole(_)) => {
                lock(&passed).insert(hash);
                Ok(None)
            }
            Err(other) => Err(other),
        }
    };
    let (mut current, mut best, mut resume) = (original, None, 0);
    loop {
        let candidates = shrinker.candidates(&current.bytes()?);
        // Going on from the last success, and round to it, tries each kind of edit once per lap.
        let lap = || (resume.min(candidates.len())..candidates.len()).chain(0..resume.min(candidates.len()));
        // A smaller input that a fork hid only leaves the result larger, so this search is never repeated.
        let found = pool.find(lap().take_while(|_| Instant::now() < deadline), |slot, index| {
            let Some(input) = candidates[index]().map(Blob::from) else { return Ok(None) };
            Ok(fails(slot, input.clone())?.map(|result| (index, input, result)))
        })?;
        let Some((index, input, result)) = found else { break };
        // While the input is large, the bold edits at the start are the ones that pay.
        (resume, current, best) = (if input.len() > 2000 { 0 } else { index }, input, Some(result));
    }
    (shrinking.to_bytes, shrinking.finished) = (current.len(), Instant::now() < deadline);
    Ok((best, shrinking))
}
