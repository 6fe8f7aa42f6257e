//! Drawing a random input, aimed at where programs break.
//!
//! Each value is chosen among those that the guide leaves, so that the rest can still be written. Where the guide does
//! not see a dead end coming, the value is drawn again, then its round, and at last the whole input. Each of those
//! has a budget, so a spec that cannot be met ends in a mistake.
//!
//! An ordinary draw chooses how to aim each value at random. A draw of a `shape` is told how.

mod aim;
mod arrange;
mod drawer;
mod graph;
mod keys;
mod order;
mod shape;
mod special;
mod token;
mod word;

use self::drawer::Drawer;
pub use self::keys::Buckets;
use self::shape::Note;
pub use self::shape::{Count, Dial, Effect, Facts, Shape, Shaper, Unguessed};
use super::Spec;
use super::guide::{Counts, Guide, Role};
use super::interval::End;
use super::mistake::Mistake;
use super::number::Number;
use super::plan::{Kind, OriginId, Plan, ROOT, Test};
use super::write::{LARGEST_INPUT, Stuck, write};
use judge_primitives::random::Random;
use judge_primitives::units::thousands;

/// The most rounds of a `repeat until`, and the most decimals, where the spec does not say.
const UNSTATED_ROUNDS: usize = 100;
const UNSTATED_DECIMALS: usize = 6;

/// Counts inside a `repeat` are held so that all its rounds together have about this many items at most.
const NESTED_ITEMS: usize = 4_000_000;

/// Where a list or a word can be longer than this, one draw in so many has a classic shape.
const LARGEST_UNSHAPED: u64 = 100;
const SHAPED_ONE_IN: usize = 3;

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

/// About the most rounds or letters that one scope or word can have at a size.
fn longest_run(plan: &Plan, guide: &Guide, size: u64) -> u64 {
    let count = |end: &End| end.number().map(|number| number.as_count() as u64);
    let counts = plan.slot_ids().filter(|&slot| guide[slot].role.is_count() || matches!(plan[slot].kind, Kind::Length));
    let varying = counts.map(|slot| {
        let range = &guide[slot].range;
        count(&range.high).unwrap_or(size).min(size).max(count(&range.low).unwrap_or(0))
    });
    let fixed = plan.scopes.iter().filter_map(|scope| Some(scope.count.constant()?.as_count() as u64));
    varying.chain(fixed).max().unwrap_or(1)
}

pub fn draw(spec: &Spec, seed: u64, size: Option<u64>) -> Result<Vec<u8>, Mistake> {
    let (plan, guide) = (spec.plan(), spec.guide()?);
    guide.require_bounds(plan, size.is_some())?;
    let longest = longest_run(plan, guide, size.unwrap_or(u64::MAX));
    if longest > LARGEST_UNSHAPED {
        let mut random = Random::new(!seed);
        if random.one_in(SHAPED_ONE_IN) {
            let shaper = Shaper::new(spec, size, Buckets::default())?;
            if let Some(text) = shaper.draw_any_classic(size, longest, &mut random)? {
                return Ok(text);
            }
        }
    }
    draw_freely(plan, guide, seed, size, &mut [])
}

/// Fills in `notes`, if there is one for each slot.
fn draw_freely(
    plan: &Plan,
    guide: &Guide,
    seed: u64,
    size: Option<u64>,
    notes: &mut [Note],
) -> Result<Vec<u8>, Mistake> {
    let largest = largest_size(plan, guide);
    let size = if check_on_pairs(plan).is_some() { Some(size.unwrap_or(u64::MAX).min(SIZE_WITH_PAIRS)) } else { size };
    let size = size.filter(|&size| size < largest).unwrap_or(u64::MAX);
    let (mut random, mut text) = (Random::new(seed), Vec::new());
    let (mut wasted, mut blamed, mut attempts) = (0, Some(plan[ROOT].origin), 0);
    while attempts < MOST_ATTEMPTS && (wasted < MOST_WASTED || attempts <= FIRST_SMALLER) {
        let size = size_for(attempts, size, largest, &mut random);
        let mut drawer = Drawer::new(plan, guide, &mut random, size);
        drawer.notes = notes.to_vec();
        match write(plan, &mut drawer, &mut text) {
            Ok(()) => {
                notes.clone_from_slice(&drawer.notes);
                return Ok(text);
            }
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
