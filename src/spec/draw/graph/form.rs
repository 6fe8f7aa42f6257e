//! The named forms of a graph, each built the same way at every size.
//!
//! Each point in turn is linked to earlier ones. Its first link alone makes a tree, so one form serves for trees,
//! connected graphs and acyclic ones alike.

use super::{Requirements, Weight, WeightedEdge};
use judge_primitives::random::Random;

/// The short side of a narrow grid.
const NARROW: usize = 10;
/// The weights of a run of detours halve so many times.
const DETOUR_LEVELS: usize = 29;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// No form: the two ends are drawn as any other values are.
    Loose,
    /// A random tree if the graph must be connected, and else only extra edges.
    Random,
    Tree(Tree),
    Ring,
    /// Light across and heavy along, so that a search by waves keeps finding shorter ways.
    NarrowGrid,
    SquareGrid,
    /// Each point is linked to the last three.
    Band,
    /// A path, each point of which offers a shorter way to a hub that has many leaves.
    Funnel,
    /// A path whose every step has a detour, which saves more than all the later ones do.
    Detours,
    /// A path, and a hub that is linked to all of it.
    Fan,
    TwoHubs,
    /// As many hubs as other points, with every link between the two sides.
    Bipartite,
    Clique,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tree {
    Path,
    Star,
    Caterpillar,
    Binary,
    /// Each point hangs from one of the last few.
    Deep,
    /// A path with a star at its end.
    Broom,
    /// Paths of about the same length from one centre.
    Spider,
}

impl Tree {
    /// An earlier point for `point` to hang from. `side` is the square root of the number of points.
    fn parent(self, point: usize, points: usize, side: usize, random: &mut Random) -> usize {
        let spine = points.div_ceil(2);
        match self {
            Self::Star => 0,
            Self::Binary => (point - 1) / 2,
            Self::Deep => point - 1 - random.below(point.min(4)),
            Self::Caterpillar if point >= spine => point - spine,
            Self::Broom if point >= spine => spine - 1,
            Self::Spider => point.saturating_sub(side),
            Self::Path | Self::Caterpillar | Self::Broom => point - 1,
        }
    }
}

const LIGHT: Weight = Weight::Above(0);

impl Form {
    /// Whether it has a say in the weights of its edges.
    pub fn has_weights(self) -> bool {
        matches!(self, Self::NarrowGrid | Self::SquareGrid | Self::Funnel | Self::Detours | Self::Fan)
    }

    /// How many points the form itself takes. In a connected graph the others need an edge each.
    fn core(self, required: &Requirements) -> usize {
        let half_edges_per_point = match self {
            Self::Funnel | Self::Detours => 3,
            Self::NarrowGrid | Self::SquareGrid | Self::Fan | Self::TwoHubs => 4,
            Self::Band => 6,
            Self::Ring => return required.points.min(required.edges),
            _ => return required.points.min(required.edges + 1),
        };
        let points = if required.is_connected {
            2 * (required.edges + 1).saturating_sub(required.points) / (half_edges_per_point - 2)
        } else {
            2 * required.edges / half_edges_per_point
        };
        points.min(required.points)
    }

    /// The earlier points that `point` is linked to, of which there is at least one.
    fn links(self, point: usize, core: usize, required: &Requirements, random: &mut Random) -> Vec<(usize, Weight)> {
        let any = |earlier| (earlier, Weight::Any);
        let (side, hub, hubs) = (core.isqrt(), core / 2, required.edges.isqrt().min(core / 2).max(1));
        match self {
            _ if point >= core => vec![any(point - 1)],
            Self::Loose | Self::Random => vec![any(random.below(point))],
            Self::Tree(tree) => vec![any(tree.parent(point, core, side, random))],
            Self::Ring => vec![any(point - 1)],
            Self::NarrowGrid | Self::SquareGrid => {
                let rows = if self == Self::NarrowGrid { side.min(NARROW) } else { side };
                let across = (!point.is_multiple_of(rows)).then_some((point - 1, LIGHT));
                across.into_iter().chain(point.checked_sub(rows).map(any)).collect()
            }
            Self::Band => (point.saturating_sub(3)..point).rev().map(any).collect(),
            Self::Funnel if point < hub => vec![(point - 1, LIGHT)],
            Self::Funnel if point == hub => (0..hub).map(|at| (at, Weight::Above(3 * (hub - at) as u64))).collect(),
            Self::Funnel => vec![(hub, Weight::Greatest)],
            Self::Detours if point % 2 == 1 => vec![(point - 1, LIGHT)],
            Self::Detours => {
                let level = DETOUR_LEVELS - (point / 2 - 1) % DETOUR_LEVELS;
                vec![(point - 1, LIGHT), (point - 2, Weight::Above(1 << level))]
            }
            Self::Fan if point == 1 => vec![(0, LIGHT)],
            Self::Fan => vec![(point - 1, LIGHT), (0, Weight::Above(3 * point as u64))],
            Self::TwoHubs => (0..point.min(2)).map(any).collect(),
            Self::Bipartite if point < hubs => vec![any(0)],
            Self::Bipartite => (0..hubs).map(any).collect(),
            Self::Clique => (0..point).map(any).collect(),
        }
    }

    /// No more links than are required. Each goes from its lower end to its higher, but for the one that closes a ring.
    pub fn build(self, required: &Requirements, random: &mut Random) -> Vec<WeightedEdge> {
        let (core, mut links) = (self.core(required), Vec::with_capacity(required.edges));
        let is_treeless = self == Self::Random && !required.is_connected;
        let reached = if required.is_connected { required.points } else { core };
        for point in (1..reached).filter(|_| !is_treeless) {
            let owed = if required.is_connected { required.points - 1 - point } else { 0 };
            let room = required.edges.saturating_sub(links.len() + owed);
            let earlier = match room {
                0 => break,
                // A dense form would list every earlier point for nothing.
                1 if matches!(self, Self::Clique | Self::Bipartite) => vec![(point - 1, Weight::Any)],
                _ => self.links(point, core, required, random),
            };
            links.extend(
                earlier.into_iter().take(room).map(|(from, weight)| WeightedEdge { ends: [from, point], weight }),
            );
        }
        if self == Self::Ring && core > 2 && links.len() < required.edges && !required.is_acyclic {
            links.push(WeightedEdge { ends: [core - 1, 0], weight: Weight::Any });
        }
        links
    }
}
