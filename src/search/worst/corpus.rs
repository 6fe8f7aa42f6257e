//! The shapes that have proved costly at one scale, and new ones made from them.
//!
//! Besides the costliest, a shape is kept if it takes some edge of the program more often than any other does. That keeps
//! a shape which has only half of what a slow input needs.

use std::collections::{BTreeMap, HashSet};

use crate::base::random::Random;
use crate::build::Edge;
use crate::problem::{Dial, Shape};

const BEST_KEPT: usize = 8;
/// An edge that is taken less often than this is no sign of cost.
const LEAST_HITS: u32 = 32;
/// Seeds stay within what a user's generator can read into a 32-bit integer.
const SEEDS: usize = 1_000_000_000;

#[derive(Clone)]
pub struct Rated {
    pub shape: Shape,
    pub forecast: f64,
}

#[derive(Default)]
pub struct Corpus {
    /// Costliest first.
    best: Vec<Rated>,
    /// For each edge, its most hits and the shape that had them.
    records: BTreeMap<u16, (u32, Shape)>,
    /// The costliest shape among those whose cost lies mostly in one edge.
    leaders: BTreeMap<Option<u16>, Rated>,
    offered: HashSet<Shape>,
}

impl Corpus {
    pub fn add(&mut self, rated: Rated, edges: &[Edge], hottest: Option<u16>) {
        for edge in edges.iter().filter(|edge| edge.hits >= LEAST_HITS) {
            if self.records.get(&edge.id).is_none_or(|(most, _)| edge.hits > *most) {
                self.records.insert(edge.id, (edge.hits, rated.shape.clone()));
            }
        }
        if self.leaders.get(&hottest).is_none_or(|leader| rated.forecast > leader.forecast) {
            self.leaders.insert(hottest, rated.clone());
        }
        self.best.insert(self.best.partition_point(|known| known.forecast >= rated.forecast), rated);
        self.best.truncate(BEST_KEPT);
    }

    pub fn best(&self) -> impl Iterator<Item = &Shape> {
        self.best.iter().map(|rated| &rated.shape)
    }

    /// The costliest shape of each kind, costliest first. A block in one loop may take much longer than one in another.
    pub fn leaders(&self) -> Vec<Shape> {
        let mut leaders = Vec::from_iter(self.leaders.values());
        leaders.sort_by(|one, other| other.forecast.total_cmp(&one.forecast));
        leaders.into_iter().map(|rated| rated.shape.clone()).collect()
    }

    /// Leaves out the shapes that have been through here before.
    pub fn unseen(&mut self, mut shapes: Vec<Shape>) -> Vec<Shape> {
        shapes.retain(|shape| self.offered.insert(shape.clone()));
        shapes
    }

    fn parent(&self, random: &mut Random) -> Option<&Shape> {
        if !self.records.is_empty() && random.one_in(2) {
            return self.records.values().nth(random.below(self.records.len())).map(|(_, shape)| shape);
        }
        let among = random.between(1, self.best.len().max(1));
        self.best().nth(random.below(among))
    }

    /// `plain` stands in for a parent while there is none.
    pub fn child(&self, plain: &Shape, dials: &[Dial], random: &mut Random) -> Shape {
        let mut child = self.parent(random).unwrap_or(plain).clone();
        if random.one_in(5)
            && let Some(mate) = self.parent(random)
        {
            for (own, &other) in child.settings.iter_mut().zip(&mate.settings) {
                if other != 0 && (*own == 0 || random.one_in(2)) {
                    *own = other;
                }
            }
        }
        for _ in 0..random.between(1, 3) {
            change(&mut child, dials, random);
        }
        child
    }
}

/// Turns a dial, or every dial that has the same setting, or takes another seed.
pub fn change(shape: &mut Shape, dials: &[Dial], random: &mut Random) {
    if dials.is_empty() || random.one_in(10) {
        shape.seed = random.below(SEEDS) as u64;
        return;
    }
    let dial = random.below(dials.len());
    let setting = if random.one_in(8) { 0 } else { random.below(dials[dial].settings.len()) };
    shape.settings[dial] = setting;
    if setting > 0 && random.one_in(4) {
        for (own, other) in shape.settings.iter_mut().zip(dials) {
            *own = other.settings.iter().position(|words| *words == dials[dial].settings[setting]).unwrap_or(*own);
        }
    }
}

/// Every shape that differs from this one in a single dial, with the likeliest settings of all dials first.
pub fn neighbours(shape: &Shape, dials: &[Dial]) -> Vec<Shape> {
    let mut all = Vec::new();
    for setting in 0..dials.iter().map(|dial| dial.settings.len()).max().unwrap_or(0) {
        for dial in
            (0..dials.len()).filter(|&dial| setting < dials[dial].settings.len() && setting != shape.settings[dial])
        {
            let mut neighbour = shape.clone();
            neighbour.settings[dial] = setting;
            all.push(neighbour);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dials() -> Vec<Dial> {
        let dial = |dial| Dial {
            subject: String::new(),
            settings: (0..10).map(|setting| format!("{dial} {setting}")).collect(),
        };
        (0..4).map(dial).collect()
    }

    /// The cost shows nothing until three dials are right, and each of them has an edge of its own.
    #[test]
    fn edges_lead_across_a_plateau_of_cost() {
        let (plain, mut corpus, mut random) =
            (Shape { settings: vec![0; 4], seed: 0 }, Corpus::default(), Random::new(1));
        for _ in 0..1000 {
            let shape = corpus.child(&plain, &dials(), &mut random);
            let right = shape.settings.iter().take_while(|&&setting| setting == 7).count().min(3) as u16;
            let edges = Vec::from_iter((0..right).map(|id| Edge { id, hits: 100 }));
            corpus.add(Rated { shape, forecast: f64::from(right / 3) }, &edges, None);
        }
        assert_eq!(corpus.leaders()[0].settings[..3], [7, 7, 7]);
    }

    #[test]
    fn each_neighbour_is_offered_once() {
        let (shape, mut corpus) = (Shape { settings: vec![0, 3, 0, 9], seed: 0 }, Corpus::default());
        assert_eq!(corpus.unseen(neighbours(&shape, &dials())).len(), 36);
        assert!(corpus.unseen(neighbours(&shape, &dials())).is_empty());
    }
}
