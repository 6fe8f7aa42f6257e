//! Where in its range a number is drawn. A slot keeps one aim for a whole run of its scope, which gives a list its
//! character: all alike, few values, rising, hugging a bound.

use super::order::Ranking;
use super::special::Special;
use crate::number::Number;
use judge_primitives::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Uniform,
    Lowest,
    Highest,
    /// Half of the way up. In a list of parents, that is a binary tree.
    Middle,
    /// Near the square root of the top, which balances two counts whose product is bounded.
    Root,
    /// Either end of the range, or a neighbour of one.
    Ends,
    /// Within a sixteenth of the top.
    Upper,
    /// No further than this from the lowest, the highest, or the value nearest to zero.
    NearLowest(usize),
    NearHighest(usize),
    NearZero(usize),
    /// Each order of magnitude alike.
    Magnitudes,
    /// Powers of two and ten, the edges of the integer types, and their neighbours.
    Edges,
    /// The same as the number drawn just before, or next to it.
    Echo,
    /// So many different values at most.
    Few(usize),
    /// So many values, over and over.
    Periodic(usize),
    /// Spread over the range, in this order.
    Ranked(Ranking),
    /// Exactly this far below the highest. In a list of parents, that is so many long paths and one more.
    Below(usize),
    /// Along a parabola from one end of the range to the other and back. Beside a rising list, every point is on the hull.
    Convex,
    Concave,
    /// So many values from the lowest up, over and over.
    Cycle(usize),
    /// This far above the lowest for half of the rounds, and then this far.
    Phases(usize, usize),
    Special(Special),
    /// Another aim for each value.
    Mixed,
}

/// What an aim is applied to.
pub struct AimedRange<'a> {
    pub low: &'a Number,
    pub high: &'a Number,
    /// Which round this is, from 0, and of how many.
    pub round: usize,
    pub rounds: usize,
    pub previous: &'a Number,
}

impl Aim {
    /// For a value that stands alone.
    pub fn single(random: &mut Random) -> Self {
        match random.below(20) {
            0..5 => Self::Uniform,
            5..7 => Self::Highest,
            7..10 => Self::Ends,
            10..13 => Self::NearZero(2 << random.below(5)),
            13..16 => Self::Magnitudes,
            16..18 => Self::Edges,
            _ => Self::Echo,
        }
    }

    /// For a count that is to cover its range.
    pub fn spread(random: &mut Random) -> Self {
        use Aim::*;
        [Uniform, Uniform, Uniform, Uniform, Uniform, Magnitudes, Root, Ends, Edges, Lowest, Highest][random.below(11)]
    }

    /// For the values of so many rounds.
    pub fn list(random: &mut Random, rounds: usize) -> Self {
        let reach = [1, 2, 3, 10, rounds][random.below(5)];
        match random.below(40) {
            0..11 => Self::Uniform,
            11 => Self::Lowest,
            12..14 => Self::Highest,
            14 => Self::Middle,
            15..17 => Self::Ends,
            17 => Self::Upper,
            18 => Self::NearLowest(reach),
            19..21 => Self::NearHighest(reach),
            21..26 => Self::NearZero(reach),
            26 => Self::Magnitudes,
            27 => Self::Edges,
            28..32 => Self::Few(random.between(1, 4)),
            32 => Self::Periodic(random.between(2, 5)),
            33..35 => Self::Ranked(Ranking::Rising),
            35..37 => Self::Ranked(Ranking::Falling),
            37 => Self::Ranked(Ranking::Peak),
            _ => Self::Mixed,
        }
    }

    /// A value in the target's range. `kept` holds the values that `Few` and `Periodic` come back to.
    #[inline]
    pub fn apply(self, target: &AimedRange, kept: &mut Vec<Number>, random: &mut Random) -> Number {
        let AimedRange { low, high, round, rounds, .. } = *target;
        let room = high - low;
        let within = |reach: usize, random: &mut Random| (&room).min(&reach.into()).random_up_to(random);
        let along = |part: usize, random: &mut Random| {
            low + &(&(&(&room + &Number::ONE) * &part.into()) + &room.random_up_to(random)).share(rounds)
        };
        let value = match self {
            Self::Uniform => return low + &room.random_up_to(random),
            Self::Lowest => low.clone(),
            Self::Highest => high.clone(),
            Self::Middle => low + &room.share(2),
            Self::Root => {
                let root = room.root().unwrap_or(Number::ZERO);
                &(low + &root) + &root.random_up_to(random).share(random.between(1, 4))
            }
            Self::Ends => {
                let reach = 2 * random.below(2);
                if random.one_in(2) { low + &within(reach, random) } else { high - &within(reach, random) }
            }
            Self::Upper => high - &room.share(16).random_up_to(random),
            Self::NearLowest(reach) => low + &within(reach, random),
            Self::NearHighest(reach) => high - &within(reach, random),
            Self::NearZero(reach) => {
                let (centre, reach) = (Number::ZERO.clamp(low.clone(), high.clone()), Number::from(reach));
                let (from, to) = ((&centre - &reach).max(low.clone()), (&centre + &reach).min(high.clone()));
                &from + &(&to - &from).random_up_to(random)
            }
            Self::Magnitudes => magnitude(low, high, random),
            Self::Edges => edge(low, high, random),
            Self::Echo => target.previous + &Number::Small([0, 0, 1, -1][random.below(4)]),
            Self::Few(count) | Self::Periodic(count) => {
                let index = if self == Self::Few(count) { random.below(count) } else { round % count };
                while kept.len() <= index {
                    kept.push(Self::single(random).apply(target, &mut Vec::new(), random));
                }
                kept[index].clone()
            }
            Self::Ranked(ranking) => along(ranking.rank(round, rounds), random),
            Self::Below(distance) => (high - &distance.into()).max(low.clone()),
            Self::Convex | Self::Concave => {
                let from_middle = Number::from((2 * round + 1).abs_diff(rounds));
                let height = (&(&room * &from_middle) * &from_middle).share(rounds).share(rounds);
                if self == Self::Convex { low + &height } else { high - &height }
            }
            Self::Cycle(period) => low + &(round % period.min(room.as_count().saturating_add(1))).into(),
            Self::Phases(first, second) => low + &if 2 * round < rounds { first } else { second }.into(),
            Self::Special(kind) => {
                if kept.is_empty() {
                    kept.push(kind.up_to(high).unwrap_or_else(|| high.clone()));
                }
                kept[0].clone()
            }
            Self::Mixed => Self::single(random).apply(target, kept, random),
        };
        if *low <= value && value <= *high { value } else { low + &room.random_up_to(random) }
    }
}

/// Gives a size the sign that the range allows, or either.
fn signed(size: Number, low: &Number, high: &Number, random: &mut Random) -> Number {
    if low.is_negative() && (!high.is_positive() || random.one_in(2)) { -&size } else { size }
}

fn magnitude(low: &Number, high: &Number, random: &mut Random) -> Number {
    let centre = Number::ZERO.clamp(low.clone(), high.clone());
    let farthest = (high - &centre).max(&centre - low);
    let reach = Number::power_of_two(random.below(farthest.bits() as usize + 1) as u64).min(farthest);
    &centre + &signed(reach.random_up_to(random), low, high, random)
}

fn edge(low: &Number, high: &Number, random: &mut Random) -> Number {
    const TYPE_WIDTHS: [usize; 7] = [15, 16, 31, 32, 53, 63, 64];
    let bits = low.bits().max(high.bits()) as usize;
    let widths = &TYPE_WIDTHS[..TYPE_WIDTHS.partition_point(|&width| width <= bits)];
    let round_number = match random.below(4) {
        0 => Number::power_of_ten(random.below(bits * 3 / 10 + 1)),
        1 | 2 if !widths.is_empty() => Number::power_of_two(widths[random.below(widths.len())] as u64),
        _ => Number::power_of_two(random.below(bits + 1) as u64),
    };
    &signed(round_number, low, high, random) + &Number::Small(random.below(3) as i128 - 1)
}
