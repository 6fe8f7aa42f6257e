//! The inputs around some examples, in rings that keep fewer and fewer of their habits.
//!
//! A habit is a *ladder*. Its first rung states all that the examples do, and each further rung allows more than the
//! one before, with more doubt that an input which needs it is legal. A *ring* takes one rung of every ladder.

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
pub struct Rung {
    pub rules: Vec<Rule>,
    /// The habit that an input breaks if it needs this rung.
    pub habit: String,
    /// How much that speaks against its being legal. At 0 it is not held against it.
    pub doubt: u32,
}

#[derive(Clone)]
pub struct Ladder {
    pub family: Family,
    pub rungs: Vec<Rung>,
}

/// A rung of each ladder, by their places.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ring {
    rungs: Vec<usize>,
    /// How far its values may be from the least that they can be.
    cap: Option<i128>,
}

#[derive(Clone)]
pub struct Rings {
    /// The spec that the examples most probably come from.
    pub guess: Spec,
    /// The layout, and the rules that every ring has.
    common: Model,
    ladders: Vec<Ladder>,
    /// The values that a cap applies to, each with the least that it was seen to be, or 0 if that is negative.
    capped: Vec<(Expr, i128)>,
    /// The user's own constraints, which hold in every ring.
    stated: Vec<Rule>,
    /// For each rung, the spec that gives up all else.
    alone: Vec<Vec<OnceLock<Option<Spec>>>>,
}

impl Ring {
    /// Whether it allows all that another does, caps aside.
    pub fn holds(&self, other: &Self) -> bool {
        self.rungs.iter().zip(&other.rungs).all(|(own, other)| own >= other)
    }

    /// The least ring that holds both.
    pub fn joined(&self, other: &Self) -> Self {
        Self { rungs: self.rungs.iter().zip(&other.rungs).map(|(one, other)| *one.max(other)).collect(), cap: None }
    }
}

impl Rings {
    pub(super) fn new(guess: Spec, common: Model, ladders: Vec<Ladder>, capped: Vec<(Expr, i128)>) -> Self {
        let alone = ladders.iter().map(|ladder| ladder.rungs.iter().map(|_| OnceLock::new()).collect()).collect();
        Self { guess, common, ladders, capped, stated: Vec::new(), alone }
    }

    /// Just the one ring: a guess that the user has saved, and perhaps corrected, is not widened.
    pub fn only(guess: Spec) -> Self {
        Self::new(guess.clone(), guess.model().clone(), Vec::new(), Vec::new())
    }

    /// With further constraints, as [`Spec::with`].
    pub fn with(mut self, constraints: &str) -> Result<Self, Mistake> {
        let stated = parse::added_rules(constraints)?;
        self.guess = self.guess.with_rules(&stated)?;
        self.stated.extend(stated);
        Ok(self)
    }

    /// Nothing if its rules cannot hold together.
    pub fn spec(&self, ring: &Ring) -> Option<Spec> {
        if self.ladders.is_empty() {
            return Some(self.guess.clone());
        }
        let mut model = self.common.clone();
        for (ladder, &rung) in self.ladders.iter().zip(&ring.rungs) {
            model.rules.extend_from_slice(&ladder.rungs[rung].rules);
        }
        for (cap, (value, least)) in ring.cap.iter().flat_map(|cap| self.capped.iter().map(move |own| (cap, own))) {
            let sides = vec![vec![Expr::integer(-cap)], vec![value.clone()], vec![Expr::integer(least + cap)]];
            let within = Constraint::Holds(Expr::Chain { sides, relations: vec![Relation::AtMost; 2] });
            model.rules.push(Rule::from_source(within, Source::Samples));
        }
        overrule::add(&mut model.rules, &self.stated);
        Spec::planned(model).ok()
    }

    /// The widest ring with at most this doubt on any rung of these families, and none elsewhere.
    fn up_to(&self, doubt: u32, families: &[Family]) -> Ring {
        let last = |ladder: &Ladder| {
            let most = if families.contains(&ladder.family) { doubt } else { 0 };
            ladder.rungs.iter().rposition(|rung| rung.doubt <= most).unwrap_or(0)
        };
        Ring { rungs: self.ladders.iter().map(last).collect(), cap: None }
    }

    /// All the inputs that break no habit which matters.
    pub fn likely(&self) -> Ring {
        self.up_to(0, &[])
    }

    /// The rungs of a ring that count against its inputs.
    fn breaches(&self, ring: &Ring) -> impl Iterator<Item = (Family, &Rung)> {
        let rungs = self.ladders.iter().zip(&ring.rungs).map(|(ladder, &rung)| (ladder.family, &ladder.rungs[rung]));
        rungs.filter(|(_, rung)| rung.doubt > 0)
    }

    /// Where one value is too large so are others, so it is the worst of each family that counts most.
    pub fn doubt(&self, ring: &Ring) -> u32 {
        let worst = |family| self.breaches(ring).filter(|own| own.0 == family).map(|(_, rung)| rung.doubt).max();
        4 * FAMILIES.into_iter().filter_map(worst).sum::<u32>() + self.breaches(ring).count() as u32
    }

    /// The habits that a ring breaks, the gravest first.
    pub fn broken(&self, ring: &Ring) -> Vec<String> {
        let mut rungs = Vec::from_iter(self.breaches(ring).map(|(_, rung)| rung));
        rungs.sort_by_key(|rung| std::cmp::Reverse(rung.doubt));
        rungs.into_iter().map(|rung| rung.habit.clone()).collect()
    }

    /// The narrowest ring that holds an input, given one that does.
    pub fn ring_of(&self, input: &[u8], within: &Ring) -> Ring {
        let is_enough = |ladder: usize, rung: usize| {
            let spec = self.alone[ladder][rung].get_or_init(|| {
                let mut ring = self.up_to(u32::MAX, &FAMILIES);
                ring.rungs[ladder] = rung;
                self.spec(&ring)
            });
            spec.as_ref().is_some_and(|spec| matches!(spec.validate(input), Ok(None)))
        };
        let least = |(ladder, &most): (usize, &usize)| (0..most).find(|&rung| is_enough(ladder, rung)).unwrap_or(most);
        Ring { rungs: within.rungs.iter().enumerate().map(least).collect(), cap: None }
    }

    /// The least ring that breaks the same habits.
    pub fn only_breaches(&self, ring: &Ring) -> Ring {
        let kept = |(ladder, &rung): (&Ladder, &usize)| if ladder.rungs[rung].doubt > 0 { rung } else { 0 };
        Ring { rungs: self.ladders.iter().zip(&ring.rungs).map(kept).collect(), cap: None }
    }

    /// The ring with its lower bounds as low as they go without further doubt.
    pub fn for_shrinking(&self, ring: &Ring) -> Ring {
        let mut lowest = self.likely();
        let others = self.ladders.iter().zip(&mut lowest.rungs).filter(|(ladder, _)| ladder.family != Family::Low);
        others.for_each(|(_, rung)| *rung = 0);
        ring.joined(&lowest)
    }

    /// The ring that holds every other.
    pub fn widest(&self) -> Ring {
        self.up_to(u32::MAX, &FAMILIES)
    }

    /// The rings with no doubt, from the innermost.
    pub fn inner(&self) -> Vec<Ring> {
        let (tight, likely) = (Ring { rungs: vec![0; self.ladders.len()], cap: None }, self.likely());
        let caps = CAPS.into_iter().filter(|_| !self.capped.is_empty()).map(Some).chain([None]);
        let mut rings: Vec<Ring> = caps.map(|cap| Ring { cap, ..likely.clone() }).collect();
        rings.splice(..0, (tight != likely).then_some(tight));
        rings
    }

    /// The rings that give up one habit, or the like habits of a family together, from the least doubtful.
    pub fn outer(&self) -> Vec<Ring> {
        let (likely, mut rings) = (self.likely(), Vec::new());
        for (place, ladder) in self.ladders.iter().enumerate() {
            for (number, rung) in ladder.rungs.iter().enumerate().filter(|(_, rung)| rung.doubt > 0) {
                let mut single = likely.clone();
                single.rungs[place] = number;
                for ring in [single, self.up_to(rung.doubt, &[ladder.family]), self.up_to(rung.doubt, &FAMILIES)] {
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
