//! The bounds that a guess cannot know. Samples are small, whatever the statement allows.

use super::{highest, is_lone_integer};
use crate::plan::{Kind, SlotId};
use crate::{Mistake, Spec};

/// Stating this bound takes a guessed one away. No true bound of a count, or of a number, comes near it.
const BEYOND_COUNTS: u64 = 1_000_000_000_000;
const BEYOND_NUMBERS: u64 = u64::MAX / 2;
/// A count that may still pass this is bounded by nothing that was stated.
const LARGEST_COUNT: u64 = 100_000_000;

/// A guessed spec without its guesses of how large an input may be.
pub struct Unguessed {
    pub spec: Spec,
    /// The counts that are left with no bound, or the lone numbers of an input that has no count.
    pub unbounded: Vec<String>,
    /// The other numbers whose upper bound is still a guess.
    pub guessed: Vec<String>,
}

/// The spec with each guessed upper bound of these names taken away.
fn lifted(spec: &Spec, names: &[String], bound: u64) -> Result<Spec, Mistake> {
    names.iter().try_fold(spec.clone(), |spec, name| spec.with(&format!("{name} <= {bound}")))
}

/// The names of the integers and lengths that `is_wanted` picks, each once.
fn names(spec: &Spec, is_wanted: impl Fn(SlotId) -> bool) -> Vec<String> {
    let (plan, mut names) = (spec.plan(), Vec::new());
    for slot in plan.slot_ids().filter(|&slot| matches!(plan[slot].kind, Kind::Integer | Kind::Length)) {
        if is_wanted(slot) && !names.contains(&plan[slot].name) {
            names.push(plan[slot].name.clone());
        }
    }
    names
}

impl Unguessed {
    /// `spec` has the user's own bounds in it already.
    pub fn of(spec: &Spec) -> Result<Self, Mistake> {
        let (plan, guide) = (spec.plan(), spec.guide()?);
        let mut sizes = names(spec, |slot| guide[slot].role.is_count());
        let (mut beyond, mut largest) = (BEYOND_COUNTS, LARGEST_COUNT);
        if sizes.is_empty() {
            sizes = names(spec, |slot| is_lone_integer(plan, slot));
            (beyond, largest) = (BEYOND_NUMBERS, BEYOND_NUMBERS / 2);
        }
        let spec = lifted(spec, &sizes, beyond)?;
        let (plan, guide) = (spec.plan(), spec.guide()?);
        let is_size = |slot: SlotId| sizes.contains(&plan[slot].name);
        let unbounded = names(&spec, |slot| is_size(slot) && highest(guide, slot) > largest);

        let values = names(&spec, |slot| !is_size(slot) && matches!(plan[slot].kind, Kind::Integer));
        let widest = lifted(&spec, &values, BEYOND_NUMBERS)?;
        let wide = widest.guide()?;
        let guessed =
            names(&spec, |slot| values.contains(&plan[slot].name) && highest(wide, slot) > highest(guide, slot));
        Ok(Self { spec, unbounded, guessed })
    }
}
