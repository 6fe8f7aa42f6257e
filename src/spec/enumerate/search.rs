//! Going through the decisions that make an input: every way in turn, or one way at random to estimate how many
//! there are. A decision is a number or a letter, so two ways never give the same input.

use super::narrow::{Outwards, window};
use crate::guide::Guide;
use crate::interval::Interval;
use crate::number::{MOST_DIGITS, Number};
use crate::pattern::Pattern;
use crate::plan::{Kind, Plan, ScopeId, SlotId, Word};
use crate::state::{State, Value};
use crate::write::{Chooser, Stuck, write};
use judge_primitives::random::Random;

/// Matching a word of up to this many letters counts as no work.
const SHORT_WORD: usize = 32;

/// A decision with no more options than this has them counted exactly by an estimate.
const COUNTED_OPTIONS: usize = 32;
/// An estimate stops here. No search would get through so many ways, even if all were dead ends.
const HOPELESS: u128 = 1 << 64;
const PROBES: u64 = 48;

/// Which of its options a decision has taken.
struct Decision {
    index: usize,
    options: usize,
}

enum Mode {
    /// Makes the decisions on the trail again, moves the last of them on, and takes the first option of any new one.
    InTurn { trail: Vec<Decision>, depth: usize },
    /// `ways` is how many inputs there would be if all were like this one.
    AtRandom { random: Box<Random>, ways: u128 },
}

/// Orders inputs from the simplest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    decisions: u32,
    /// The sizes of its numbers and the ranks of its letters, added up.
    weight: u64,
}

pub struct Search<'a> {
    plan: &'a Plan,
    guide: &'a Guide,
    size: u64,
    /// For each slot but the real numbers, whose windows depend on their decimals.
    windows: Vec<Interval>,
    /// The slots from which the size took away a value that they could have had.
    pub is_narrowed: Vec<bool>,
    mode: Mode,
    complexity: Complexity,
    /// How many more options may be tried.
    steps_left: u64,
}

/// Knuth's estimate of the number of inputs, from a few probes. Each is right on average.
pub struct Estimate {
    pub mean: u128,
    least: u128,
}

impl Estimate {
    /// Whether there are surely more than so many: the probes say far more on average, or all say clearly more.
    pub fn exceeds(&self, count: usize) -> bool {
        self.mean > 8 * count as u128 || 4 * self.least > 5 * count as u128
    }
}

/// There are more inputs, or more dead ends, than were allowed for.
pub struct TooMany;

impl<'a> Search<'a> {
    pub fn new(plan: &'a Plan, guide: &'a Guide, size: u64, steps_left: u64) -> Self {
        let state = State::new(plan);
        let windows = plan.slot_ids().map(|slot| window(guide, &state, slot, size)).collect();
        let (is_narrowed, mode) = (vec![false; plan.slots.len()], Mode::InTurn { trail: Vec::new(), depth: 0 });
        Self { plan, guide, size, windows, is_narrowed, mode, complexity: Complexity::default(), steps_left }
    }

    /// Hands every input to `keep`.
    pub fn run(&mut self, mut keep: impl FnMut(&[u8], Complexity) -> Result<(), TooMany>) -> Result<(), TooMany> {
        let mut text = Vec::new();
        loop {
            self.complexity = Complexity::default();
            match write(self.plan, self, &mut text) {
                Ok(()) => keep(&text, self.complexity)?,
                Err(Stuck::DeadEnd(_)) => {}
                Err(Stuck::TooLarge | Stuck::Mistake(_)) => return Err(TooMany),
            }
            let Mode::InTurn { trail, depth } = &mut self.mode else { return Ok(()) };
            while trail.pop_if(|last| last.index + 1 >= last.options).is_some() {}
            let Some(last) = trail.last_mut() else { return Ok(()) };
            (last.index, *depth) = (last.index + 1, 0);
        }
    }

    /// Whether the guide can tell that the windows leave no input, as when distinct values are too many for theirs.
    /// A search would try every order of them to find that out.
    pub fn is_plainly_empty(&self) -> bool {
        let is_real = |slot: SlotId| matches!(self.plan[slot].kind, Kind::Real { .. });
        let ranges =
            self.plan.slot_ids().map(|slot| if is_real(slot) { Interval::ALL } else { self.windows[slot.0].clone() });
        Guide::within(self.plan, ranges.collect()).is_err()
    }

    pub fn estimate(mut self) -> Estimate {
        let (mut total, mut least, mut text) = (0, HOPELESS, Vec::new());
        for probe in 0..PROBES {
            self.mode = Mode::AtRandom { random: Box::new(Random::new(probe)), ways: 1 };
            let ways = match (write(self.plan, &mut self, &mut text), &self.mode) {
                (Ok(()), Mode::AtRandom { ways, .. }) => *ways,
                (Err(Stuck::DeadEnd(_)), _) => 0,
                _ => return Estimate { mean: HOPELESS, least: 0 },
            };
            (total, least) = (total + ways, least.min(ways));
        }
        Estimate { mean: total.div_ceil(PROBES.into()), least }
    }

    /// Takes one of so many options. `take` tries one, and says whether it is allowed.
    fn decide(&mut self, options: usize, mut take: impl FnMut(usize) -> bool) -> Result<Option<usize>, Stuck> {
        self.complexity.decisions += 1;
        let mut tried = 1;
        let taken = match &mut self.mode {
            Mode::InTurn { .. } if options as u64 > super::MOST_STEPS => return Err(Stuck::TooLarge),
            Mode::InTurn { trail, depth } => {
                if *depth == trail.len() {
                    trail.push(Decision { index: 0, options });
                }
                let decision = &mut trail[*depth];
                *depth += 1;
                while decision.index < options && tried <= self.steps_left && !take(decision.index) {
                    (decision.index, tried) = (decision.index + 1, tried + 1);
                }
                Some(decision.index).filter(|&index| index < options)
            }
            Mode::AtRandom { random, ways } => {
                let allowed: Option<Vec<usize>> =
                    (options <= COUNTED_OPTIONS).then(|| (0..options).filter(|&index| take(index)).collect());
                let count = allowed.as_ref().map_or(options, Vec::len);
                *ways = ways.saturating_mul(count as u128);
                if *ways >= HOPELESS / 2 {
                    return Err(Stuck::TooLarge);
                }
                let pick = random.below(count);
                allowed.map_or(Some(pick), |allowed| allowed.get(pick).copied()).filter(|&index| take(index))
            }
        };
        self.steps_left = self.steps_left.checked_sub(tried).ok_or(Stuck::TooLarge)?;
        Ok(taken)
    }

    fn number(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        let (guide, own) = (self.guide, &self.plan[slot]);
        let dead_end = || Stuck::DeadEnd(own.origin);
        if let Kind::Real { decimals } = own.kind {
            if state.count_in(decimals) > MOST_DIGITS {
                return Err(Stuck::TooLarge);
            }
            self.windows[slot.0] = window(guide, state, slot, self.size);
        }
        let mut choices = guide.choices(state, slot).ok_or_else(dead_end)?;
        let kept = choices.range.meet(&self.windows[slot.0]);
        self.is_narrowed[slot.0] |= kept != choices.range;
        choices.range = kept;
        let choices = choices.aligned().ok_or_else(dead_end)?;
        let values = Outwards::new(&choices);
        let members = guide.members(state, slot, &choices);
        let nth = |index: usize| members.as_ref().map_or_else(|| values.nth(index), |members| members[index].clone());
        let count = members.as_ref().map_or_else(|| values.count(), Vec::len);
        if count == 0 {
            return Err(dead_end());
        }
        let taken = self.decide(count, |index| guide.try_value(state, slot, choices.value(nth(index))).is_ok())?;
        let units = nth(taken.ok_or_else(dead_end)?);
        let weight = (&units.abs() * &Number::Small(2)).as_count() as u64;
        self.complexity.weight =
            self.complexity.weight.saturating_add(weight.saturating_add(units.is_negative().into()));
        Ok(())
    }

    fn word(&mut self, state: &mut State, slot: SlotId, word: &Word) -> Result<(), Stuck> {
        let origin = self.plan[slot].origin;
        self.number(state, word.length)?;
        let whole =
            word.pattern.as_ref().and_then(|pattern| state.resolve(pattern).ok()).ok_or(Stuck::DeadEnd(origin))?;
        let (pattern, length) = (whole.with_first_letters(self.size as usize, word.named), state.count_in(word.length));
        self.is_narrowed[slot.0] |= pattern != whole && length > 0;
        let (alphabet, mut letters): (Vec<u8>, Vec<u8>) = (pattern.alphabet().iter().collect(), Vec::new());
        let is_one_class = matches!(&pattern, Pattern::Repeat { piece, .. } if matches!(**piece, Pattern::Letter(_)));
        let (guide, spelling) = (self.guide, word.letter.map(|letter| self.plan[letter].scope));
        spelling.into_iter().for_each(|scope| state.open(scope));
        for place in 0..length {
            letters.push(0);
            // Looking at the letters so far is work too, and a pattern of several pieces looks at all that are to come.
            let work = if is_one_class { place / 16 } else { length.saturating_sub(SHORT_WORD) };
            self.steps_left = self.steps_left.saturating_sub(work as u64);
            let taken = self.decide(alphabet.len(), |rank| {
                letters[place] = alphabet[rank];
                pattern.can_complete(&letters, length)
                    && word.letter.is_none_or(|letter| guide.try_letter(state, letter, alphabet[rank]))
            })?;
            spelling.into_iter().for_each(|scope| state.end_round(scope));
            self.complexity.weight =
                self.complexity.weight.saturating_add(2 * taken.ok_or(Stuck::DeadEnd(origin))? as u64);
        }
        Ok(state.set(slot, Value::Word(letters.into()))?)
    }
}

impl Chooser for Search<'_> {
    fn choose(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        match &self.plan[slot].kind {
            Kind::Word(word) => self.word(state, slot, word),
            Kind::Real { decimals } => self.number(state, *decimals).and_then(|()| self.number(state, slot)),
            _ => self.number(state, slot),
        }
    }

    fn opened(&mut self, _: &State, _: ScopeId, count: usize) -> Result<(), Stuck> {
        self.steps_left = self.steps_left.checked_sub(count as u64 / 4).ok_or(Stuck::TooLarge)?;
        Ok(())
    }
}
