//! A new input from a known one, by a few edits that keep it within the spec.
//!
//! The edits are made to a draft of the input's `record`, and need not be exact: writing the draft moves each value to
//! the nearest that is legal.

use super::clues::Clues;
use super::guide::Guide;
use super::number::Number;
use super::plan::{Kind, Plan, SlotId};
use super::record::{Cell, Draft, Record};
use super::state::Value;
use judge_primitives::random::Random;

/// How many tokens, or letters of a word, an input may gain.
const MOST_GROWTH: usize = 400;
/// Beyond any bound, so that writing it gives the bound.
const FAR: i128 = 1 << 100;

struct Breeder<'a> {
    plan: &'a Plan,
    guide: &'a Guide,
    clues: &'a Clues,
    draft: Draft<'a>,
    /// The slots that have a value in the parent.
    slots: Vec<SlotId>,
    random: Random,
}

impl Breeder<'_> {
    fn cell_of(&mut self, slot: SlotId) -> Cell {
        Cell { slot, round: self.random.below(self.draft.columns[slot.0].len()) }
    }

    fn any_cell(&mut self) -> Cell {
        let slot = self.slots[self.random.below(self.slots.len())];
        self.cell_of(slot)
    }

    /// Some number of the input, or the length of some word.
    fn any_number(&mut self) -> Number {
        let cell = self.any_cell();
        match self.draft.get(cell) {
            Some(Value::Number(number)) => number.clone(),
            Some(Value::Word(word)) => word.len().into(),
            None => Number::ONE,
        }
    }

    fn number_near(&mut self, old: &Number, is_count: bool) -> Number {
        let constant = self.clues.numbers.get(self.random.below(self.clues.numbers.len())).copied();
        let base = match (self.random.below(if is_count { 8 } else { 16 }), constant) {
            (0 | 1, Some(constant)) => Number::Small(constant),
            (2, _) => self.any_number(),
            (3, _) => old + old,
            (4, _) => old.share(2),
            (5, _) => self.random.below(10).into(),
            (8, _) => Number::Small(if self.random.one_in(2) { FAR } else { -FAR }),
            (9, _) => &self.any_number() + &self.any_number(),
            (10, _) => &self.any_number() - &self.any_number(),
            (11, _) => &self.any_number() * &self.any_number(),
            (12, _) => -old,
            (13, _) => Number::power_of_ten(self.random.between(1, 18)),
            (14, _) => Number::power_of_two(self.random.between(1, 62) as u64),
            (15, _) => (old + old).abs().random_up_to(&mut self.random),
            _ => return old + &Number::Small([-2, -1, -1, 1, 1, 2][self.random.below(6)]),
        };
        &base + &Number::Small([-1, 0, 0, 0, 1][self.random.below(5)])
    }

    /// Letters to put into a word: a constant of a source, a piece of some word, or any that it may have.
    fn piece(&mut self, slot: SlotId, alphabet: &[u8]) -> Vec<u8> {
        let (roll, other) = (self.random.below(4), self.cell_of(slot));
        let fitting: Vec<_> =
            self.clues.words.iter().filter(|word| word.iter().all(|letter| alphabet.contains(letter))).collect();
        match self.draft.get(other) {
            _ if roll == 0 && !fitting.is_empty() => fitting[self.random.below(fitting.len())].clone(),
            Some(Value::Word(word)) if roll < 3 && !word.is_empty() => {
                let start = self.random.below(word.len());
                word[start..word.len().min(start + self.random.between(1, 12))].to_vec()
            }
            _ => Vec::from_iter(alphabet.get(self.random.below(alphabet.len())).copied()),
        }
    }

    fn word_near(&mut self, slot: SlotId, old: &[u8], alphabet: &[u8]) -> Vec<u8> {
        let (mut word, piece) = (old.to_vec(), self.piece(slot, alphabet));
        let start = self.random.below(word.len() + 1);
        let end = |length: usize| old.len().min(start + length);
        match self.random.below(8) {
            0 | 1 => drop(word.splice(start..start, piece)),
            2 | 3 => drop(word.splice(start..end(piece.len()), piece)),
            4 => drop(word.drain(start..end(self.random.between(1, 4)))),
            5 => word.reverse(),
            6 => word = piece.repeat(self.random.between(1, 5)),
            _ => self.random.shuffle(&mut word),
        }
        word
    }

    fn change_value(&mut self, cell: Cell) {
        let value = match (self.draft.get(cell).cloned(), &self.plan[cell.slot].kind) {
            (Some(Value::Number(old)), _) => {
                Value::Number(self.number_near(&old, self.guide[cell.slot].role.is_count()))
            }
            (Some(Value::Word(old)), Kind::Word(word)) => {
                let allowed = word.pattern.as_ref().map(|pattern| Vec::from_iter(pattern.alphabet().iter()));
                Value::Word(self.word_near(cell.slot, &old, &allowed.unwrap_or_else(|| old.to_vec())).into())
            }
            _ => return,
        };
        self.draft.set(cell, value);
    }

    /// Rearranges the values that a slot has from one round to another.
    fn change_span(&mut self, cell: Cell) {
        let other = self.cell_of(cell.slot).round;
        let (start, end) = (cell.round.min(other), cell.round.max(other));
        let span = &mut self.draft.columns[cell.slot.0].to_mut()[start..=end];
        match self.random.below(5) {
            0 => span.sort(),
            1 => span.reverse(),
            2 => span.swap(0, end - start),
            3 => span.fill(span[cell.round - start].clone()),
            _ => span[other - start] = span[cell.round - start].clone(),
        }
    }

    /// Makes one line or element the same as another.
    fn copy_round(&mut self, from: Cell) {
        let round = self.cell_of(from.slot).round;
        for &slot in &self.plan[self.plan[from.slot].scope].slots {
            let column = self.draft.columns[slot.0].to_mut();
            column[round] = column[from.round].clone();
        }
    }

    fn edit(&mut self) {
        let cell = self.any_cell();
        match self.random.below(if self.draft.columns[cell.slot.0].len() > 1 { 8 } else { 1 }) {
            5 | 6 => self.change_span(cell),
            7 => self.copy_round(cell),
            _ => self.change_value(cell),
        }
    }
}

/// Nothing if the parent is not legal, or the edits lead to no legal input.
pub fn breed(plan: &Plan, guide: &Guide, parent: &[u8], clues: &Clues, seed: u64) -> Option<Vec<u8>> {
    let record = Record::of(plan, parent)?;
    let is_free = |&slot: &SlotId| {
        let is_token = !matches!(plan[slot].kind, Kind::Length | Kind::Decimals | Kind::Occurrences(_));
        is_token && record.columns[slot.0].iter().any(Option::is_some)
    };
    let slots: Vec<SlotId> = plan.slot_ids().filter(is_free).collect();
    if slots.is_empty() {
        return None;
    }
    let draft = Draft { goes_round: true, ..Draft::new(&record) };
    let mut breeder = Breeder { plan, guide, clues, draft, slots, random: Random::new(seed) };
    for _ in 0..[1, 1, 1, 2, 2, 3, 5][breeder.random.below(7)] {
        breeder.edit();
    }
    breeder.draft.written(plan, guide, parent.len() + MOST_GROWTH)
}
