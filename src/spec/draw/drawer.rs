//! One attempt at drawing an input: what is decided for a whole scope, and when to try a round again.

use super::aim::Aim;
use super::arrange::{self, Stock};
use super::shape::{Note, Steering};
use super::token::Window;
use super::word::Speller;
use crate::guide::{Counts, Guide, Role};
use crate::number::Number;
use crate::plan::{Kind, OriginId, Plan, ROOT, ScopeId, SlotId};
use crate::state::{State, Value};
use crate::write::{Chooser, LARGEST_INPUT, Stuck};
use judge_primitives::random::Random;

/// An attempt may try this many values, and this many more for each that it keeps.
const FREE_TRIES: u64 = 3000;
const TRIES_FOR_EACH_KEPT: u64 = 100;
/// A constraint about every two rounds is checked this often at most in one attempt.
const MOST_VISITS: u64 = 50_000_000;
const MOST_ROUND_RETRIES: usize = 60;
/// A count whose own bound is no higher than this mostly covers its range. A search has time for only a few larger
/// inputs, so those mostly go for the bound, where programs are slow and sums overflow.
const LARGEST_SPREAD: u64 = 1000;

/// How room that the rounds of a scope have in common is used up.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Even,
    Uneven,
    /// Each round may take all that is left.
    Greedy,
}

/// How one slot is drawn in the current run of its scope.
#[derive(Clone)]
pub struct Manner {
    pub aim: Aim,
    pub kept: Vec<Number>,
    pub pace: Pace,
    /// Whether the size applies.
    pub is_capped: bool,
    /// A cap of its own, besides that.
    pub ceiling: Option<u64>,
    /// Its window, once that is known, if it is the same in every round.
    pub window: Option<Window>,
    pub speller: Speller,
    /// Its value in each round, if those were settled when the scope opened.
    pub settled: Vec<i64>,
    /// How many rounds have gone without it, because they took another alternative. Only a shaped draw counts them.
    pub skipped: usize,
    is_in_round: bool,
    pub previous_word: Option<Value>,
    /// For a sorted list, the words that are still to come, the next one last.
    pub sorted_words: Vec<Value>,
}

impl Manner {
    /// Forgets the last run of its scope.
    pub fn reset(&mut self) {
        (self.window, self.previous_word, self.skipped, self.is_in_round) = (None, None, 0, true);
        self.kept.clear();
        self.sorted_words.clear();
    }

    pub fn settled_at(&self, round: usize) -> Option<i64> {
        self.settled.get(round.saturating_sub(self.skipped)).copied()
    }
}

#[derive(Default)]
pub struct Run {
    pub rounds: usize,
    /// How many rounds it and the scopes around it have in all, if the others are like this one.
    pub weight: usize,
    /// How many dead ends the current round has run into.
    pub dead_ends: usize,
    is_retried: bool,
    /// What [`Drawer::kept`] was when the round started.
    kept_before: u64,
    pub stock: Option<Stock>,
}

pub struct Drawer<'a> {
    pub plan: &'a Plan,
    pub guide: &'a Guide,
    pub random: &'a mut Random,
    pub size: u64,
    /// From 0 to 3, for the whole attempt, so that the counts that go for their tops do so together.
    quarter: usize,
    /// Whether a count also goes for a top that is in proportion to something else, as in a complete graph.
    pub wants_extremes: bool,
    pub manners: Vec<Manner>,
    pub runs: Vec<Run>,
    pub previous: Number,
    /// How many values were tried, and how many of them are still in the input. A long word counts as several.
    pub tried: u64,
    pub kept: u64,
    /// The shape to follow. Without one, every manner is chosen at random.
    pub steering: Option<&'a Steering<'a>>,
    /// One for each slot, if they are wanted.
    pub notes: Vec<Note>,
}

impl<'a> Drawer<'a> {
    pub fn new(plan: &'a Plan, guide: &'a Guide, random: &'a mut Random, size: u64) -> Self {
        let manner = Manner {
            aim: Aim::Uniform,
            kept: Vec::new(),
            pace: Pace::Even,
            is_capped: false,
            ceiling: None,
            window: None,
            speller: Speller::UNIFORM,
            settled: Vec::new(),
            skipped: 0,
            is_in_round: true,
            previous_word: None,
            sorted_words: Vec::new(),
        };
        let (manners, runs) = (vec![manner; plan.slots.len()], plan.scopes.iter().map(|_| Run::default()).collect());
        let quarter = random.below(4);
        Self {
            plan,
            guide,
            random,
            size,
            quarter,
            wants_extremes: false,
            manners,
            runs,
            previous: Number::ZERO,
            tried: 0,
            kept: 0,
            steering: None,
            notes: Vec::new(),
        }
    }

    pub fn has_tries_left(&self) -> bool {
        self.tried < FREE_TRIES + TRIES_FOR_EACH_KEPT * self.kept
    }

    /// In how many draws of four a count goes for its top. In the others it covers its range.
    fn quarters_at_top(&self, slot: SlotId) -> usize {
        let limits = &self.guide[slot];
        // Whoever asks for a size that caps the count asks for the smaller sizes too.
        let most_spread = limits.role.cap(self.size.min(LARGEST_SPREAD));
        if limits.range.high.number().is_none_or(|high| *high > most_spread) { 3 } else { 1 }
    }

    fn count_aim(&mut self, slot: SlotId, counts: Counts, rounds: usize) -> Aim {
        let roll = self.random.below(12);
        match counts {
            _ if self.quarter >= self.quarters_at_top(slot) => Aim::spread(self.random),
            Counts::Tests => [Aim::Lowest, Aim::Highest, Aim::Magnitudes][roll / 4],
            Counts::Rivals => [Aim::Highest, Aim::Highest, Aim::Highest, Aim::Root, Aim::Root, Aim::Uniform][roll / 2],
            _ if rounds > 1 && roll < 3 => Aim::NearLowest(3),
            _ if rounds > 1 && roll < 6 => Aim::Uniform,
            _ if roll < 9 => Aim::Highest,
            _ => Aim::Upper,
        }
    }

    fn choose_manner(&mut self, slot: SlotId, rounds: usize) {
        let role = self.guide[slot].role;
        let is_capped = role.is_count() || (role == Role::Limit && !self.random.one_in(4));
        let aim = match (role, &self.plan[slot].kind) {
            (Role::Count(counts), _) => self.count_aim(slot, counts, rounds),
            _ if is_capped => self.count_aim(slot, Counts::Rivals, rounds),
            (_, Kind::Decimals) if !self.random.one_in(3) => Aim::Highest,
            (_, Kind::Choice) if !self.random.one_in(3) => Aim::Uniform,
            (_, Kind::Decimals | Kind::Length) => Aim::Uniform,
            _ if rounds > 1 => Aim::list(self.random, rounds),
            _ => Aim::single(self.random),
        };
        let manner = &mut self.manners[slot.0];
        manner.reset();
        (manner.aim, manner.is_capped) = (aim, is_capped);
        manner.pace = [Pace::Even, Pace::Even, Pace::Uneven, Pace::Uneven, Pace::Greedy][self.random.below(5)];
        if let Kind::Word(_) = self.plan[slot].kind {
            manner.speller = Speller::new(self.random);
        }
    }

    /// For a scope that opens. Returns whether its rounds are the edges of a graph.
    fn choose_manners(&mut self, state: &State, scope: ScopeId, count: usize) -> bool {
        let (plan, guide) = (self.plan, self.guide);
        for &slot in &plan[scope].slots {
            self.choose_manner(slot, count);
        }
        let mut has_edges = false;
        for pair in guide.pairs.iter().filter(|pair| pair.slots.iter().any(|&slot| plan[slot].scope == scope)) {
            let is_second_list = pair.slots.iter().any(|&slot| plan[slot].scope < scope);
            if !is_second_list {
                let ends = arrange::edges(pair, state, count, self.random).unwrap_or_default();
                has_edges |= !ends[0].is_empty();
                pair.slots.iter().zip(ends).for_each(|(slot, values)| self.manners[slot.0].settled = values);
            }
        }
        has_edges
    }

    #[inline]
    pub fn note_miss(&mut self, slot: SlotId) {
        if let Some(note) = self.notes.get_mut(slot.0) {
            note.misses += 1;
        }
    }
}

impl Chooser for Drawer<'_> {
    #[inline]
    fn choose(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck> {
        match &self.plan[slot].kind {
            Kind::Word(word) => self.word(state, slot, word)?,
            Kind::Real { decimals } => self.real(state, slot, *decimals)?,
            _ => self.number(state, slot)?,
        }
        self.kept += 1;
        self.manners[slot.0].is_in_round = true;
        if state.visits > MOST_VISITS {
            self.tried += state.visits;
            return Err(Stuck::DeadEnd(super::check_on_pairs(self.plan).unwrap_or(self.plan[slot].origin)));
        }
        Ok(())
    }

    fn opened(&mut self, state: &State, scope: ScopeId, count: usize) -> Result<(), Stuck> {
        let (plan, guide) = (self.plan, self.guide);
        let outer_weight = if scope == ROOT { 1 } else { self.runs[plan[scope].parent.0].weight };
        let mut run = Run { rounds: count, weight: outer_weight.saturating_mul(count), ..Run::default() };
        if count == 0 {
            return Ok(());
        }
        let alike = plan.outwards(plan[scope].parent).filter(|&outer| plan.is_steady(&plan[scope].count, outer));
        if alike.fold(count, |all, outer| all.saturating_mul(self.runs[outer.0].rounds)) as u64 > LARGEST_INPUT.0 / 2 {
            return Err(Stuck::TooLarge);
        }
        let has_edges = match self.steering {
            Some(steering) => self.steer(steering, state, scope, count),
            None => self.choose_manners(state, scope, count),
        };
        // Cells that differ over a whole grid have one stock for all its rows.
        let spans_grid = plan[scope].collections.iter().any(|&collection| plan.collections[collection].spans_grid);
        let cells = plan.cell_count(scope).filter(|_| spans_grid).and_then(|cells| state.number(&cells).ok());
        if cells.is_some() && state.finished_rounds(plan[scope].parent) > 0 {
            run.stock = self.runs[scope.0].stock.take();
            self.runs[scope.0] = run;
            return Ok(());
        }
        let count = cells.map_or(count, |cells| cells.as_count());
        if !has_edges {
            run.stock = arrange::stock(guide, state, scope, count, self.random);
        }
        match (&mut run.stock, self.steering) {
            (Some(stock), None) => stock.order_at_random(count, self.random),
            (Some(stock), Some(_)) => match self.manners[stock.slots[0].0].aim {
                Aim::Ranked(ranking) => stock.order_by(ranking, count),
                _ => self.notes[stock.slots[0].0].misses += count as u64,
            },
            (None, _) => {}
        }
        self.runs[scope.0] = run;
        Ok(())
    }

    #[inline]
    fn round_started(&mut self, _: &State, scope: ScopeId) {
        let run = &mut self.runs[scope.0];
        if !std::mem::take(&mut run.is_retried) {
            (run.dead_ends, run.kept_before) = (0, self.kept);
            for slot in self.plan[scope].slots.iter().filter(|_| self.steering.is_some()) {
                let manner = &mut self.manners[slot.0];
                manner.skipped += usize::from(!std::mem::take(&mut manner.is_in_round));
            }
        }
        if let Some(stock) = &mut run.stock {
            stock.take();
        }
    }

    fn retries(&mut self, scope: ScopeId, dead_ends: usize, blamed: OriginId) -> bool {
        let (own, run) = (&self.plan[scope], &mut self.runs[scope.0]);
        // A plain list's one value has already been searched for.
        let is_plain_list = own.closes == own.opens + 2 && run.stock.is_none();
        if let Some(stock) = run.stock.as_mut().filter(|stock| stock.origin != blamed) {
            stock.put_back(self.random);
        }
        (run.dead_ends, run.is_retried, self.kept) = (dead_ends, true, run.kept_before);
        self.tried += 1;
        scope != ROOT && !is_plain_list && dead_ends <= MOST_ROUND_RETRIES && self.has_tries_left()
    }
}
