//! Following a shrinker's candidates for as long as they keep what made the input interesting.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::READABLE;
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::lock;
use crate::base::notice::Progress;
use crate::problem::Shrinker;
use crate::run::{Pool, Slot};

/// Shrinking ends when it has made no progress for this part of its budget. Up to [`READABLE`] any step is progress,
/// and above that it takes the loss of a tenth.
const STALL: f64 = 0.2;

pub struct Steps<T> {
    /// What each input gave, the smallest last. Of those that are not [`READABLE`] only the last is kept.
    pub taken: Vec<T>,
    /// Whether it ran out of candidates.
    pub is_finished: bool,
}

/// Follows smaller and smaller inputs for which `keeps` gives something.
pub fn follow<T: Send>(
    pool: &Pool,
    shrinker: &dyn Shrinker,
    original: &Blob,
    budget: Duration,
    keeps: impl Fn(&mut Slot, &Blob) -> Result<Option<T>> + Sync,
) -> Result<Steps<T>> {
    let (progress, failed) = (Progress::new("shrinking", None), Mutex::new(HashSet::new()));
    let attempt = |slot: &mut Slot, input: &Blob| -> Result<Option<T>> {
        let hash = input.hash()?;
        if lock(&failed).contains(&hash) {
            return Ok(None);
        }
        progress.advance();
        let kept = keeps(slot, input)?;
        lock(&failed).extend(kept.is_none().then_some(hash));
        Ok(kept)
    };

    let (started, mut taken, mut current, mut resume) = (Instant::now(), Vec::new(), original.clone(), 0);
    let (mut progress_at, mut length_then) = (started, original.len());
    loop {
        let deadline = (started + budget).min(progress_at + budget.mul_f64(STALL));
        let candidates = shrinker.candidates(&current.bytes()?);
        // Going on from the last success, and round to it, tries each kind of edit once per round.
        let order = (resume.min(candidates.len())..candidates.len()).chain(0..resume.min(candidates.len()));
        // A smaller input that a fork hid only leaves the result larger, so this search is never repeated.
        let found = pool.find(order.take_while(|_| Instant::now() < deadline), |slot, index| {
            let Some(input) = candidates[index]().map(Blob::from) else { return Ok(None) };
            Ok(attempt(slot, &input)?.map(|kept| (index, input, kept)))
        })?;
        let Some((index, input, kept)) = found else {
            return Ok(Steps { taken, is_finished: Instant::now() < deadline });
        };
        if current.len() > READABLE {
            taken.clear();
        }
        if input.len() <= READABLE || input.len() <= length_then / 10 * 9 {
            (progress_at, length_then) = (Instant::now(), input.len());
        }
        taken.push(kept);
        // While the input is large, the bold edits at the start are the ones that succeed.
        (resume, current) = (if input.len() > READABLE { 0 } else { index }, input);
    }
}
