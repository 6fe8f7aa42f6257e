//! Drawing a random input, aimed at where programs break.
//!
//! Each value is chosen among those that the guide leaves, so that the rest can still be written. Where the guide does
//! not see a dead end coming, the value is drawn again, then its round, and at last the whole input. Each of those
//! has a budget, so a spec that cannot be met ends in a mistake.

mod aim;
mod arrange;
mod drawer;
mod graph;
mod token;
mod word;

use self::drawer::Drawer;
use super::guide::{Counts, Guide, Role};
use super::mistake::Mistake;
use super::number::Number;
use super::plan::{Kind, OriginId, Plan, ROOT, Test};
use super::write::{LARGEST_INPUT, Stuck, write};
use crate::base::random::Random;
use crate::base::units::thousands;

/// The most rounds of a `repeat until`, and the most decimals, where the spec does not say.
const UNSTATED_ROUNDS: usize = 100;
const UNSTATED_DECIMALS: usize = 6;

/// A constraint on every two rounds takes quadratic time, so it holds the size to this.
const SIZE_WITH_PAIRS: u64 = 3000;

const MOST_ATTEMPTS: usize = 240;
/// From this attempt on the counts may be far below the size, since small inputs meet more constraints by luck.
const FIRST_SMALLER: usize = 3;
/// From this attempt on every other one goes past the size, in case no input is that small.
const FIRST_LARGER: usize = 40;
/// How many values may be tried over all the attempts that fail.
const MOST_WASTED: u64 = 4_000_000;

/// A constraint on every two rounds, if there is one.
fn check_on_pairs(plan: &Plan) -> Option<OriginId> {
    let mut checks = plan.slots.iter().flat_map(|slot| slot.checks.iter().map(|check| (slot.scope, check)));
    checks
        .find(|(own, check)| matches!(check.test, Test::HoldsForEach(scope, _) if scope == *own))
        .map(|(_, check)| check.origin)
}

fn size_for(attempt: usize, size: u64, largest: u64, random: &mut Random) -> u64 {
    if attempt >= FIRST_LARGER && attempt % 2 == 1 {
        return size.saturating_add(1 << ((attempt - FIRST_LARGER) / 16));
    }
    if attempt < FIRST_SMALLER || (size <= 8 && random.one_in(2)) {
        return size;
    }
    let size = size.min(largest);
    size >> random.below(size.max(1).ilog2() as usize + 1).max(attempt.min(size.max(1).ilog2() as usize / 2))
}

/// The least size that caps nothing, or the greatest of all if a count has no bound.
pub fn largest_size(plan: &Plan, guide: &Guide) -> u64 {
    let sizes = plan.slot_ids().map(|slot| {
        let unstated = matches!(plan[slot].kind, Kind::Rounds).then_some(UNSTATED_ROUNDS);
        let high = guide[slot].range.high.number().map(Number::as_count).or(unstated).unwrap_or(usize::MAX) as u64;
        match guide[slot].role {
            _ if guide[slot].range.only().is_some() => 1,
            Role::Count(Counts::Doublings) => 1 << high.min(63),
            Role::Count(_) => high,
            Role::Value | Role::Limit => 1,
        }
    });
    sizes.max().unwrap_or(1).max(1)
}

pub fn draw(plan: &Plan, guide: &Guide, seed: u64, size: Option<u64>) -> Result<Vec<u8>, Mistake> {
    guide.require_bounds(plan, size.is_some())?;
    let largest = largest_size(plan, guide);
    let size = if check_on_pairs(plan).is_some() { Some(size.unwrap_or(u64::MAX).min(SIZE_WITH_PAIRS)) } else { size };
    let size = size.filter(|&size| size < largest).unwrap_or(u64::MAX);
    let (mut random, mut text) = (Random::new(seed), Vec::new());
    let (mut wasted, mut blamed, mut attempts) = (0, Some(plan[ROOT].origin), 0);
    while attempts < MOST_ATTEMPTS && (wasted < MOST_WASTED || attempts <= FIRST_SMALLER) {
        let size = size_for(attempts, size, largest, &mut random);
        let mut drawer = Drawer::new(plan, guide, &mut random, size);
        match write(plan, &mut drawer, &mut text) {
            Ok(()) => return Ok(text),
            Err(Stuck::Mistake(mistake)) => return Err(*mistake),
            Err(Stuck::DeadEnd(origin)) => blamed = Some(origin),
            // The same size would most likely be too large again.
            Err(Stuck::TooLarge) => (blamed, attempts) = (None, attempts.max(FIRST_SMALLER - 1)),
        }
        wasted += drawer.tried;
        attempts += 1;
    }
    Err(match blamed.map(|origin| &plan[origin]) {
        Some(origin) => Mistake::of(
            origin,
            format!("no input that meets `{}` was found in {} attempts", origin.quoted(), thousands(attempts)),
            "check that it can hold; if it only seldom does, say it as bounds on the last of its names, or use a generator",
        ),
        None => Mistake::general(
            format!("the input would be larger than {LARGEST_INPUT}"),
            "lower the bounds of its counts",
        ),
    })
}
