//! A graph of a named form, built the same way at every size. Points count from 0 here.
//!
//! Each point in turn is linked to earlier ones. Its first link alone makes a tree, so one form serves for trees,
//! connected graphs and acyclic ones alike.

use std::collections::HashSet;

use super::graph::{Edge, Tree, Wish};
use judge_primitives::random::Random;

/// The short side of a narrow grid.
const NARROW: usize = 10;
/// The weights of a run of detours halve so many times.
const DETOUR_LEVELS: usize = 29;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// No form: the two ends are drawn as any other values are.
    Loose,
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
pub enum Naming {
    InOrder,
    Reversed,
    Shuffled,
    /// But for the first and the last point, where a search tends to start and to end.
    ShuffledWithin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
    Either,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    InOrder,
    Reversed,
    Shuffled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Any,
    Greatest,
    /// This much above the least positive one.
    Above(u64),
}

#[derive(Clone, Copy)]
pub struct Link {
    pub ends: Edge,
    pub weight: Weight,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub form: Form,
    pub naming: Naming,
    pub direction: Direction,
    pub listing: Listing,
}

const LIGHT: Weight = Weight::Above(0);

impl Form {
    /// Whether it has a say in the weights of its edges.
    pub fn has_weights(self) -> bool {
        matches!(self, Self::NarrowGrid | Self::SquareGrid | Self::Funnel | Self::Detours | Self::Fan)
    }

    /// How many points the form itself takes. In a connected graph the others need an edge each.
    fn core(self, wish: &Wish) -> usize {
        let half_edges_per_point = match self {
            Self::Funnel | Self::Detours => 3,
            Self::NarrowGrid | Self::SquareGrid | Self::Fan | Self::TwoHubs => 4,
            Self::Band => 6,
            Self::Ring => return wish.points.min(wish.edges),
            _ => return wish.points.min(wish.edges + 1),
        };
        let points = if wish.is_connected {
            2 * (wish.edges + 1).saturating_sub(wish.points) / (half_edges_per_point - 2)
        } else {
            2 * wish.edges / half_edges_per_point
        };
        points.min(wish.points)
    }

    /// The earlier points that `point` is linked to, of which there is at least one.
    fn links(self, point: usize, core: usize, wish: &Wish, random: &mut Random) -> Vec<(usize, Weight)> {
        let any = |earlier| (earlier, Weight::Any);
        let (side, hub, hubs) = (core.isqrt(), core / 2, wish.edges.isqrt().min(core / 2).max(1));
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

    /// Each from its lower end to its higher, but for the one that closes a ring.
    fn build(self, wish: &Wish, random: &mut Random) -> Vec<Link> {
        let (core, mut links) = (self.core(wish), Vec::with_capacity(wish.edges));
        let is_treeless = self == Self::Random && !wish.is_connected;
        let reached = if wish.is_connected { wish.points } else { core };
        for point in (1..reached).filter(|_| !is_treeless) {
            let owed = if wish.is_connected { wish.points - 1 - point } else { 0 };
            let room = wish.edges.saturating_sub(links.len() + owed);
            let earlier = match room {
                0 => break,
                // A dense form would list every earlier point for nothing.
                1 if matches!(self, Self::Clique | Self::Bipartite) => vec![(point - 1, Weight::Any)],
                _ => self.links(point, core, wish, random),
            };
            links.extend(earlier.into_iter().take(room).map(|(from, weight)| Link { ends: [from, point], weight }));
        }
        if self == Self::Ring && core > 2 && links.len() < wish.edges && !wish.is_acyclic {
            links.push(Link { ends: [core - 1, 0], weight: Weight::Any });
        }
        self.fill_up(wish, &mut links, random);
        links
    }

    /// Adds the edges that are still wanted. Heavy ones between near points leave a form's long ways as they are.
    fn fill_up(self, wish: &Wish, links: &mut Vec<Link>, random: &mut Random) {
        if links.len() >= wish.edges {
            return;
        }
        let lower_first = |[one, other]: Edge| [one.min(other), one.max(other)];
        let mut seen: HashSet<Edge> = links.iter().map(|link| lower_first(link.ends)).collect();
        let (tries, weight) = if self == Self::Random { (4 * wish.edges, Weight::Any) } else { (0, Weight::Greatest) };
        let anywhere = (0..tries).map(|_| lower_first([random.below(wish.points), random.below(wish.points)]));
        let nearby = (1..wish.points).flat_map(|gap| (gap..wish.points).map(move |point| [point - gap, point]));
        let fresh = anywhere.chain(nearby).filter(|&ends| ends[0] != ends[1] && seen.insert(ends));
        links.extend(fresh.take(wish.edges - links.len()).map(|ends| Link { ends, weight }));
    }
}

impl Figure {
    /// There are fewer than wished for if every two points are linked.
    pub fn links(self, wish: &Wish, random: &mut Random) -> Vec<Link> {
        let turned = |link: Link| Link { ends: [link.ends[1], link.ends[0]], ..link };
        let mut links = match self.direction {
            Direction::Forward => self.form.build(wish, random),
            Direction::Backward => self.form.build(wish, random).into_iter().map(turned).collect(),
            Direction::Either => {
                let links = self.form.build(wish, random);
                links.into_iter().map(|link| if random.one_in(2) { turned(link) } else { link }).collect()
            }
            Direction::Both => {
                let links = self.form.build(&Wish { edges: wish.edges / 2, ..*wish }, random);
                links.into_iter().flat_map(|link| [link, turned(link)]).collect()
            }
        };
        let mut names: Vec<usize> = (0..wish.points).collect();
        match self.naming {
            Naming::InOrder => {}
            Naming::Reversed => names.reverse(),
            Naming::Shuffled => random.shuffle(&mut names),
            Naming::ShuffledWithin => random.shuffle(names.get_mut(1..wish.points - 1).unwrap_or_default()),
        }
        for link in &mut links {
            link.ends = link.ends.map(|point| names[point]);
        }
        match self.listing {
            Listing::InOrder => {}
            Listing::Reversed => links.reverse(),
            Listing::Shuffled => random.shuffle(&mut links),
        }
        links
    }
}
