//! The inputs around some examples, in rings that keep fewer and fewer of their habits.
//!
//! A habit is held as an *assumption*, with *levels*. Its first level states all that the examples do, and each further
//! level allows more than the one before, with more doubt that an input which needs it is legal. A *ring* takes one
//! level of every assumption.

use std::sync::OnceLock;

use super::model::{Constraint, Expr, Model, Relation, Rule, Source};
use super::{Mistake, Spec, overrule, parse};
use judge_primitives::random::Random;

/// The caps of the inner rings. Small values collide, and many faults need that.
const CAPS: [i128; 3] = [4, 12, 100];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Low,
    High,
    Relation,
    Spelling,
}

const FAMILIES: [Family; 4] = [Family::Low, Family::High, Family::Relation, Family::Spelling];

#[derive(Clone)]
pub struct Level {
    pub rules: Vec<Rule>,
    /// The habit that an input breaks if it needs this level.
    pub habit: String,
    /// How much that speaks against its being legal. At 0 it is not held against it.
    pub doubt: u32,
}

#[derive(Clone)]
pub struct Assumption {
    pub family: Family,
    pub levels: Vec<Level>,
}

/// A level of each assumption, by their places.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ring {
    levels: Vec<usize>,
    /// How far its values may be from the least that they can be.
    cap: Option<i128>,
}

#[derive(Clone)]
pub struct Rings {
    /// The spec that the examples most probably come from.
    pub guess: Spec,
    /// The layout, and the rules that every ring has.
    common: Model,
    assumptions: Vec<Assumption>,
    /// The values that a cap applies to, each with the least that it was seen to be, or 0 if that is negative.
    capped: Vec<(Expr, i128)>,
    /// The user's own constraints, which hold in every ring.
    stated: Vec<Rule>,
    /// Why even an input that keeps every habit may be illegal.
    unseen_promises: Vec<String>,
    /// For each level, the spec that gives up all else.
    alone: Vec<Vec<OnceLock<Option<Spec>>>>,
}

impl Ring {
    /// Whether it allows all that another does, caps aside.
    pub fn holds(&self, other: &Self) -> bool {
        self.levels.iter().zip(&other.levels).all(|(own, other)| own >= other)
    }

    /// The least ring that holds both.
    pub fn joined(&self, other: &Self) -> Self {
        Self { levels: self.levels.iter().zip(&other.levels).map(|(one, other)| *one.max(other)).collect(), cap: None }
    }
}

impl Rings {
    pub(super) fn new(
        guess: Spec,
        common: Model,
        assumptions: Vec<Assumption>,
        capped: Vec<(Expr, i128)>,
        unseen_promises: Vec<String>,
    ) -> Self {
        let alone =
            assumptions.iter().map(|assumption| assumption.levels.iter().map(|_| OnceLock::new()).collect()).collect();
        Self { guess, common, assumptions, capped, stated: Vec::new(), unseen_promises, alone }
    }

    /// Just the one ring: a guess that the user has saved, and perhaps corrected, is not widened.
    pub fn only(guess: Spec) -> Self {
        let has_marks = Model { unread: Vec::new(), ..guess.model().clone() }.has_guesses();
        let unseen = Vec::from_iter(has_marks.then(|| "the spec has lines that are marked as guessed".into()));
        Self::new(guess.clone(), guess.model().clone(), Vec::new(), Vec::new(), unseen)
    }

    /// With further constraints, as [`Spec::with`].
    pub fn with(mut self, constraints: &str) -> Result<Self, Mistake> {
        let stated = parse::added_rules(constraints, self.guess.model())?;
        self.guess = self.guess.with_rules(&stated)?;
        self.stated.extend(stated);
        Ok(self)
    }

    /// Once a statement has been read for promises, these are the ones that may be left.
    pub fn with_unread(self, unread: Vec<String>) -> Self {
        Self { guess: self.guess.with_unread(unread), unseen_promises: Vec::new(), ..self }
    }

    /// Why the samples do not vouch for the inputs of a ring, even if it has no doubt. They vouch only for those that stay
    /// within all that they show.
    pub fn unvouched(&self, ring: &Ring) -> Vec<String> {
        let steps = self.assumptions.iter().zip(&ring.levels).filter(|(_, level)| **level > 0);
        steps
            .map(|(assumption, &level)| assumption.levels[level].habit.clone())
            .chain(self.unseen_promises.clone())
            .collect()
    }

    /// Nothing if its rules cannot hold together.
    pub fn spec(&self, ring: &Ring) -> Option<Spec> {
        if self.assumptions.is_empty() {
            return Some(self.guess.clone());
        }
        let mut model = self.common.clone();
        for (assumption, &level) in self.assumptions.iter().zip(&ring.levels) {
            model.rules.extend_from_slice(&assumption.levels[level].rules);
        }
        for (cap, (value, least)) in ring.cap.iter().flat_map(|cap| self.capped.iter().map(move |own| (cap, own))) {
            let sides = vec![vec![Expr::integer(-cap)], vec![value.clone()], vec![Expr::integer(least + cap)]];
            let within = Constraint::Holds(Expr::Chain { sides, relations: vec![Relation::AtMost; 2] });
            model.rules.push(Rule::from_source(within, Source::Samples));
        }
        overrule::add(&mut model.rules, &self.stated);
        Spec::planned(model).ok()
    }

    /// The widest ring with at most this doubt on any level of these families, and none elsewhere.
    fn up_to(&self, doubt: u32, families: &[Family]) -> Ring {
        let last = |assumption: &Assumption| {
            let most = if families.contains(&assumption.family) { doubt } else { 0 };
            assumption.levels.iter().rposition(|level| level.doubt <= most).unwrap_or(0)
        };
        Ring { levels: self.assumptions.iter().map(last).collect(), cap: None }
    }

    /// All the inputs that break no habit which matters.
    pub fn likely(&self) -> Ring {
        self.up_to(0, &[])
    }

    /// The levels of a ring that count against its inputs.
    fn breaches(&self, ring: &Ring) -> impl Iterator<Item = (Family, &Level)> {
        let levels = self
            .assumptions
            .iter()
            .zip(&ring.levels)
            .map(|(assumption, &level)| (assumption.family, &assumption.levels[level]));
        levels.filter(|(_, level)| level.doubt > 0)
    }

    /// Where one value is too large so are others, so it is the worst of each family that counts most.
    pub fn doubt(&self, ring: &Ring) -> u32 {
        let worst = |family| self.breaches(ring).filter(|own| own.0 == family).map(|(_, level)| level.doubt).max();
        4 * FAMILIES.into_iter().filter_map(worst).sum::<u32>() + self.breaches(ring).count() as u32
    }

    /// The habits that a ring breaks, the gravest first.
    pub fn broken(&self, ring: &Ring) -> Vec<String> {
        let mut levels = Vec::from_iter(self.breaches(ring).map(|(_, level)| level));
        levels.sort_by_key(|level| std::cmp::Reverse(level.doubt));
        levels.into_iter().map(|level| level.habit.clone()).collect()
    }

    /// The narrowest ring that holds an input, given one that does.
    pub fn ring_of(&self, input: &[u8], within: &Ring) -> Ring {
        let is_enough = |assumption: usize, level: usize| {
            let spec = self.alone[assumption][level].get_or_init(|| {
                let mut ring = self.up_to(u32::MAX, &FAMILIES);
                ring.levels[assumption] = level;
                self.spec(&ring)
            });
            spec.as_ref().is_some_and(|spec| matches!(spec.validate(input), Ok(None)))
        };
        let least = |(assumption, &most): (usize, &usize)| {
            (0..most).find(|&level| is_enough(assumption, level)).unwrap_or(most)
        };
        Ring { levels: within.levels.iter().enumerate().map(least).collect(), cap: None }
    }

    /// The least ring that breaks the same habits.
    pub fn only_breaches(&self, ring: &Ring) -> Ring {
        let kept =
            |(assumption, &level): (&Assumption, &usize)| if assumption.levels[level].doubt > 0 { level } else { 0 };
        Ring { levels: self.assumptions.iter().zip(&ring.levels).map(kept).collect(), cap: None }
    }

    /// The ring with its lower bounds as low as they go without further doubt.
    pub fn for_shrinking(&self, ring: &Ring) -> Ring {
        if self.unvouched(ring).is_empty() {
            return ring.clone();
        }
        let mut lowest = self.likely();
        let others =
            self.assumptions.iter().zip(&mut lowest.levels).filter(|(assumption, _)| assumption.family != Family::Low);
        others.for_each(|(_, level)| *level = 0);
        ring.joined(&lowest)
    }

    /// The ring that holds every other.
    pub fn widest(&self) -> Ring {
        self.up_to(u32::MAX, &FAMILIES)
    }

    /// The ring that stays within all that the samples show.
    pub fn tight(&self) -> Ring {
        Ring { levels: vec![0; self.assumptions.len()], cap: None }
    }

    /// The rings with no doubt, from the innermost.
    pub fn inner(&self) -> Vec<Ring> {
        let (tight, likely) = (self.tight(), self.likely());
        let caps = CAPS.into_iter().filter(|_| !self.capped.is_empty()).map(Some).chain([None]);
        let mut rings: Vec<Ring> = caps.map(|cap| Ring { cap, ..likely.clone() }).collect();
        rings.splice(..0, (tight != likely).then_some(tight));
        rings
    }

    /// The rings that give up one habit, or the like habits of a family together, from the least doubtful.
    pub fn outer(&self) -> Vec<Ring> {
        let (likely, mut rings) = (self.likely(), Vec::new());
        for (place, assumption) in self.assumptions.iter().enumerate() {
            for (number, level) in assumption.levels.iter().enumerate().filter(|(_, level)| level.doubt > 0) {
                let mut single = likely.clone();
                single.levels[place] = number;
                for ring in [single, self.up_to(level.doubt, &[assumption.family]), self.up_to(level.doubt, &FAMILIES)]
                {
                    if !rings.contains(&ring) {
                        rings.push(ring);
                    }
                }
            }
        }
        rings.sort_by_cached_key(|ring| self.doubt(ring));
        rings
    }

    /// A ring with one of the caps, or with none.
    pub fn capped_by_chance(&self, ring: &Ring, random: &mut Random) -> Ring {
        let cap = CAPS.get(random.below(2 * CAPS.len())).copied().filter(|_| !self.capped.is_empty());
        Ring { cap, ..ring.clone() }
    }
}
