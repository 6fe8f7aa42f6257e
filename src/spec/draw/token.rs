//! Drawing one token: first where its aim points, then anywhere that it may be.

use std::collections::BTreeSet;

use super::aim::{Aim, AimedRange};
use super::drawer::{Drawer, Pace};
use super::word::{Speller, recount};
use super::{NESTED_ITEMS, UNSTATED_DECIMALS, UNSTATED_ROUNDS};
use crate::guide::{Choices, Side, unbounded};
use crate::interval::End;
use crate::number::{MOST_DIGITS, Number};
use crate::plan::term::{Binary, Term};
use crate::plan::{Check, Kind, OriginId, SlotId, Test, Word};
use crate::state::{State, Value};
use crate::write::{LARGEST_INPUT, Stuck};

/// A range with no more values than this is searched to the end. In a wider one, so many values are tried.
const MOST_TRIES: usize = 400;
const MOST_WORD_TRIES: usize = 40;
/// How often a round is started again with another combination from its stock, before it goes its own way.
const STOCK_RETRIES: usize = 20;
/// Making this many letters counts as trying one value.
const LETTERS_FOR_A_TRY: usize = 16;

/// Both ends are among the choices.
#[derive(Clone)]
pub struct Window {
    low: Number,
    high: Number,
}

impl Drawer<'_> {
    /// The choices that the size allows. It gives way to a lower bound.
    #[inline]
    fn window(&self, slot: SlotId, choices: &Choices) -> Result<Window, Stuck> {
        let (own, limits) = (&self.plan[slot], &self.guide[slot]);
        let no_bound = |side| Stuck::Mistake(Box::new(unbounded(self.plan, slot, side)));
        let low = choices.range.low.number().ok_or_else(|| no_bound(Side::Lower))?;
        let is_capped = self.manners[slot.0].is_capped;
        let mut high = match (&choices.range.high, &own.kind) {
            (End::At(high), Kind::Decimals) => high.clone().min((MOST_DIGITS / 2).into()),
            (End::At(high), _) if !is_capped => return Ok(Window { low: low.clone(), high: high.clone() }),
            (End::At(high), _) => high.clone(),
            (_, Kind::Rounds) => UNSTATED_ROUNDS.into(),
            (_, Kind::Decimals) => UNSTATED_DECIMALS.into(),
            _ if is_capped && self.size < u64::MAX => limits.role.cap(self.size),
            _ => return Err(no_bound(Side::Upper)),
        };
        if is_capped && self.size < u64::MAX {
            high = high.min(limits.role.cap(self.size));
        }
        if let Some(ceiling) = self.manners[slot.0].ceiling {
            high = high.min(Number::Small(ceiling.into()));
        }
        if let weight @ 2.. = self.runs[own.scope.0].weight
            && limits.role.is_count()
            && choices.shared.is_none()
        {
            high = high.min(limits.role.cap((NESTED_ITEMS / weight) as u64));
        }
        Ok(Window { low: low.clone(), high: choices.nearest(high) })
    }

    /// The part of a window that leaves the rounds to come their share of the room.
    #[inline]
    fn paced(&mut self, slot: SlotId, choices: &Choices, rounds_left: usize, window: &Window) -> Window {
        let (pace, Window { low, high }) = (self.manners[slot.0].pace, window.clone());
        let Some((side, limit)) = choices.shared.as_ref().filter(|_| pace != Pace::Greedy) else {
            return Window { low, high };
        };
        let room = if *side == Side::Upper { limit - &low } else { &high - limit }.max(Number::ZERO);
        let room = if pace == Pace::Uneven { (&room + &room).random_up_to(self.random) } else { room };
        // Rounding at random lets one item land in any round, and not always in the last.
        let share = (&room + &self.random.below(rounds_left).into()).share(rounds_left);
        match side {
            Side::Upper => Window { high: choices.round_down((&low + &share).min(high)), low },
            Side::Lower => Window { low: choices.round_up((&high - &share).max(low)), high },
        }
    }

    #[inline]
    fn offer(&mut self, state: &mut State, slot: SlotId, choices: &Choices, units: Number) -> Result<(), OriginId> {
        self.tried += 1;
        self.guide.try_value(state, slot, choices.value(units.clone()))?;
        self.previous = units;
        Ok(())
    }

    /// Tries the neighbours of a value that was refused, in turn with values from anywhere.
    #[cold]
    fn search(
        &mut self,
        state: &mut State,
        slot: SlotId,
        choices: &Choices,
        window: &Window,
        refused: &Number,
    ) -> bool {
        let last = (&window.high - &window.low).floor_over(&choices.step).unwrap_or(Number::ZERO);
        let nth = |index: &Number| &window.low + &(index * &choices.step);
        if let count @ ..=MOST_TRIES = last.as_count().saturating_add(1) {
            let start = self.random.below(count);
            return (0..count)
                .any(|index| self.offer(state, slot, choices, nth(&((start + index) % count).into())).is_ok());
        }
        (1..=MOST_TRIES).any(|attempt| {
            let distance = &choices.step * &attempt.div_ceil(4).into();
            let neighbour = match attempt % 4 {
                1 => Some(refused - &distance),
                3 => Some(refused + &distance),
                _ => None,
            };
            let neighbour = neighbour.filter(|units| window.low <= *units && *units <= window.high);
            let units = neighbour.unwrap_or_else(|| nth(&last.random_up_to(self.random)));
            self.offer(state, slot, choices, units).is_ok()
        })
    }

    /// The value that a slot is likely to accept without its choices being worked out: the end of an edge that was
    /// settled beforehand, or one in a window that is the same in every round.
    #[inline]
    fn ready_value(&mut self, slot: SlotId, round: usize) -> Option<Number> {
        let (run, manner) = (&self.runs[self.plan[slot].scope.0], &mut self.manners[slot.0]);
        if run.dead_ends > 0 || run.stock.is_some() {
            return None;
        }
        if let Some(end) = manner.settled_at(round) {
            return Some(Number::Small(end.into()));
        }
        let Window { low, high } = manner.window.as_ref()?;
        let target = AimedRange { low, high, round, rounds: run.rounds, previous: &self.previous };
        Some(manner.aim.apply(&target, &mut manner.kept, self.random))
    }

    #[inline]
    pub(super) fn number(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        self.any_number(state, slot)?;
        if let Some(note) = self.notes.get_mut(slot.0) {
            note.add(&self.previous);
        }
        Ok(())
    }

    #[inline]
    fn any_number(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        if let Some(ready) = self.ready_value(slot, state.finished_rounds(self.plan[slot].scope)) {
            self.tried += 1;
            self.previous.clone_from(&ready);
            if self.guide.try_value(state, slot, Value::Number(ready)).is_ok() {
                return Ok(());
            }
        }
        self.chosen_number(state, slot)
    }

    fn chosen_number(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        let (plan, guide, scope) = (self.plan, self.guide, self.plan[slot].scope);
        let (run, round) = (&self.runs[scope.0], state.finished_rounds(scope));
        let (rounds, dead_ends) = (run.rounds, run.dead_ends);
        let choices = guide.choices(state, slot).ok_or_else(|| Stuck::DeadEnd(guide.blame(plan, slot)))?;
        let dealt = run.stock.as_ref().and_then(|stock| stock.proposal(slot));
        if let Some(settled) = dealt.or(self.manners[slot.0].settled_at(round).map(Into::into)) {
            let units = Number::Small(settled);
            let is_a_choice = choices.nearest(units.clone()) == units;
            let outcome = if is_a_choice { self.offer(state, slot, &choices, units) } else { Err(plan[slot].origin) };
            match outcome {
                Ok(()) => return Ok(()),
                Err(blamed) if dealt.is_some() && dead_ends < STOCK_RETRIES => return Err(Stuck::DeadEnd(blamed)),
                Err(_) => self.runs[scope.0].stock.iter_mut().for_each(|stock| stock.put_back(self.random)),
            }
            self.note_miss(slot);
        }
        let window = self.window(slot, &choices)?;
        if let Some(members) = guide.members(state, slot, &choices) {
            return self.member(state, slot, &choices, members, &window);
        }
        let paced = self.paced(slot, &choices, rounds - round, &window);
        let manner = &mut self.manners[slot.0];
        manner.window = guide[slot].is_plain.then(|| window.clone());
        let mut usual = manner.aim;
        let is_for_top = manner.is_capped && matches!(usual, Aim::Highest | Aim::Upper) && !self.wants_extremes;
        if is_for_top && guide.is_past_proportion(state, slot, &paced.high + &choices.step) {
            usual = Aim::spread(self.random);
            // The later rounds will take their values from the window, without coming here.
            if manner.window.is_some() {
                manner.aim = usual;
            }
        }
        let (aim, aimed_at) = match dead_ends {
            0 => (usual, &paced),
            1..4 => (Aim::Uniform, &paced),
            _ => (Aim::Mixed, &window),
        };
        let target = AimedRange { low: &aimed_at.low, high: &aimed_at.high, round, rounds, previous: &self.previous };
        let units = choices.round_down(aim.apply(&target, &mut manner.kept, self.random));
        let Err(blamed) = self.offer(state, slot, &choices, units.clone()) else { return Ok(()) };
        self.note_miss(slot);
        let is_found = (choices.shared.is_some() && self.search(state, slot, &choices, &paced, &units))
            || self.search(state, slot, &choices, &window, &units);
        if is_found { Ok(()) } else { Err(Stuck::DeadEnd(blamed)) }
    }

    /// Aims at the members of a set by their rank.
    fn member(
        &mut self,
        state: &mut State,
        slot: SlotId,
        choices: &Choices,
        mut members: Vec<Number>,
        window: &Window,
    ) -> Result<(), Stuck> {
        members.truncate(members.partition_point(|member| *member <= window.high).max(1));
        let (scope, mut blamed) = (self.plan[slot].scope, self.guide.blame(self.plan, slot));
        let (run, manner) = (&self.runs[scope.0], &mut self.manners[slot.0]);
        let (last, previous) = (members.len().saturating_sub(1), members.partition_point(|own| *own < self.previous));
        let (round, rounds) = (state.finished_rounds(scope), run.rounds);
        let target = AimedRange { low: &Number::ZERO, high: &last.into(), round, rounds, previous: &previous.into() };
        let aim = if run.dead_ends == 0 { manner.aim } else { Aim::Uniform };
        members.rotate_left(aim.apply(&target, &mut manner.kept, self.random).as_count().min(last));
        for member in members {
            match self.offer(state, slot, choices, member) {
                Ok(()) => return Ok(()),
                Err(origin) => blamed = origin,
            }
        }
        Err(Stuck::DeadEnd(blamed))
    }

    /// With too few decimals the range may hold no number, so one that fails gets as many as it may have.
    pub(super) fn real(&mut self, state: &mut State, slot: SlotId, decimals: SlotId) -> Result<(), Stuck> {
        self.number(state, decimals)?;
        if self.number(state, slot).is_ok() {
            return Ok(());
        }
        self.manners[decimals.0].aim = Aim::Highest;
        self.number(state, decimals)?;
        self.number(state, slot)
    }

    /// Chooses a word's measures, and spells one that comes as near to them as it can.
    fn spelt(&mut self, state: &mut State, slot: SlotId, word: &Word, attempt: usize) -> Result<Vec<u8>, Stuck> {
        let pattern = word.pattern.as_ref();
        self.number(state, word.length)?;
        let pattern =
            pattern.and_then(|pattern| state.resolve(pattern).ok()).ok_or(Stuck::DeadEnd(self.plan[slot].origin))?;
        let length = state.count_in(word.length);
        let alike = if self.guide[word.length].is_plain { self.runs[self.plan[slot].scope.0].rounds } else { 1 };
        if length.max(pattern.lengths().start().saturating_mul(alike)) as u64 >= LARGEST_INPUT.0 {
            return Err(Stuck::TooLarge);
        }
        let mut letters = Vec::with_capacity(length);
        let speller = if attempt == 0 { &self.manners[slot.0].speller } else { &Speller::UNIFORM };
        speller.spell(&pattern, length, &mut letters, self.random);
        self.tried += (length / LETTERS_FOR_A_TRY) as u64;
        let single_letter = |counter: &SlotId| match &self.plan[*counter].kind {
            Kind::Occurrences(text) if text.len() == 1 => Some((*counter, text[0])),
            _ => None,
        };
        let counted: Vec<(SlotId, u8)> = word.occurrences.iter().filter_map(single_letter).collect();
        for (index, &(counter, letter)) in counted.iter().enumerate() {
            self.number(state, counter)?;
            let is_spare = |spare: &u8| counted[..=index].iter().all(|(_, settled)| settled != spare);
            let spare: Vec<u8> = pattern.alphabet().iter().filter(is_spare).collect();
            // Changing letters can break a pattern that is more than a row of one kind of letter.
            if attempt % 3 != 2 {
                recount(&mut letters, letter, state.count_in(counter), &spare, self.random);
            }
        }
        self.guide.mend_letters(state, word, &pattern, &mut letters, |count| self.random.below(count));
        Ok(letters)
    }

    /// Takes the next of the words of a sorted list, which are all made in its first round.
    fn sorted_word(&mut self, state: &mut State, slot: SlotId, word: &Word) -> Result<bool, Stuck> {
        let scope = self.plan[slot].scope;
        let previous = Term::Near { slot, scope, offset: -1 };
        let is_order = |check: &Check| matches!(&check.test, Test::Holds(Term::Words(Binary::Less | Binary::AtMost, left, _)) if **left == previous);
        if state.finished_rounds(scope) == 0 && self.plan[slot].checks.iter().any(is_order) {
            let (rounds, mut words) = (self.runs[scope.0].rounds, BTreeSet::new());
            for attempt in 0..4 * rounds {
                if words.len() < rounds {
                    self.manners[word.length.0].aim =
                        if attempt < rounds { self.manners[word.length.0].aim } else { Aim::Uniform };
                    words.insert(Value::Word(self.spelt(state, slot, word, attempt / rounds)?.into()));
                }
            }
            self.manners[slot.0].sorted_words = words.into_iter().rev().collect();
        }
        let Some(next) = self.manners[slot.0].sorted_words.pop() else { return Ok(false) };
        self.manners[slot.0].previous_word = Some(next.clone());
        Ok(state.set(slot, next).is_ok())
    }

    pub(super) fn word(&mut self, state: &mut State, slot: SlotId, word: &Word) -> Result<(), Stuck> {
        if self.sorted_word(state, slot, word)? {
            return Ok(());
        }
        let mut blamed = self.plan[slot].origin;
        let usual_length = self.manners[word.length.0].aim;
        for attempt in 0..MOST_WORD_TRIES {
            // In a sorted list of words, the one before is the only one that is sure to fit.
            let previous = self.manners[slot.0].previous_word.clone().filter(|_| attempt == MOST_WORD_TRIES / 4);
            let value = match previous {
                Some(previous) => previous,
                None => Value::Word(self.spelt(state, slot, word, attempt)?.into()),
            };
            self.tried += 1;
            let outcome = state.set(slot, value.clone());
            self.manners[word.length.0].aim = if outcome.is_ok() { usual_length } else { Aim::Uniform };
            match outcome {
                Ok(()) => {
                    self.manners[slot.0].previous_word = Some(value);
                    self.manners[slot.0].speller.turn += 1;
                    if let Some(note) = self.notes.get_mut(slot.0) {
                        note.values += 1;
                        note.misses += u64::from(attempt > 0);
                    }
                    self.kept += (state.count_in(word.length) / LETTERS_FOR_A_TRY) as u64;
                    return Ok(());
                }
                Err(check) => blamed = check.origin,
            }
        }
        Err(Stuck::DeadEnd(blamed))
    }
}
