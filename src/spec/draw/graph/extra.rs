//! The edges that are still required once a form is built.

use std::collections::HashSet;

use super::{Edge, Requirements, Weight, WeightedEdge, pairs};
use judge_primitives::random::Random;

/// After so many edges in a row that are not allowed, the next is tried anywhere.
const MOST_MISSES: usize = 2;

/// Where they go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Anywhere,
    Nearby,
    /// From as few points as can hold them.
    Hubs,
    /// Loops, and edges that are there already.
    Repeats,
    /// Between the nearest points, and heavy, which leaves a form's long ways as they are.
    Harmless,
}

fn lower_first([one, other]: Edge) -> Edge {
    [one.min(other), one.max(other)]
}

impl Extra {
    fn random_edge(self, required: &Requirements, known: &[WeightedEdge], random: &mut Random) -> Edge {
        let (points, from) = (required.points, random.below(required.points));
        let degree = 2 * required.edges / points;
        lower_first(match self {
            Self::Nearby => [from, (from + random.between(1, degree + 2)) % points],
            Self::Hubs => [random.below(points.min(degree + 1)), from],
            Self::Repeats if !known.is_empty() && random.one_in(2) => known[random.below(known.len())].ends,
            Self::Repeats if random.one_in(2) => [from, from],
            _ => [from, random.below(points)],
        })
    }

    /// Adds links, each from its lower end to its higher, until there are enough or no more are possible.
    pub fn fill_up(self, required: &Requirements, links: &mut Vec<WeightedEdge>, random: &mut Random) {
        let (points, missing) = (required.points, required.edges - links.len());
        if missing == 0 || (points < 2 && !required.allows_loops) {
            return;
        }
        let avoids_repeats = !required.allows_repeats || self == Self::Harmless;
        let mut seen = HashSet::new();
        if avoids_repeats {
            seen.extend(links.iter().map(|link| lower_first(link.ends)));
        }
        let nearest_first = (1..points).flat_map(|gap| (gap..points).map(move |point| [point - gap, point]));
        let unused = nearest_first.filter(|ends| !seen.contains(ends));
        if self == Self::Harmless {
            links.extend(unused.take(missing).map(|ends| WeightedEdge { ends, weight: Weight::Greatest }));
            return;
        }
        // In a dense graph most random edges would be there already.
        if avoids_repeats && required.edges > pairs(points) / 2 {
            let mut unused = Vec::from_iter(unused);
            random.shuffle(&mut unused);
            links.extend(unused.into_iter().take(missing).map(|ends| WeightedEdge { ends, weight: Weight::Any }));
            return;
        }
        let mut misses = 0;
        while links.len() < required.edges {
            let place = if misses < MOST_MISSES { self } else { Self::Anywhere };
            let ends = place.random_edge(required, links, random);
            if (ends[0] != ends[1] || required.allows_loops) && (!avoids_repeats || seen.insert(ends)) {
                links.push(WeightedEdge { ends, weight: Weight::Any });
                misses = 0;
            } else {
                misses += 1;
            }
        }
    }
}
