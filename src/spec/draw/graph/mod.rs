//! Graphs in the styles that break programs. Points count from 0 here.
//!
//! Each piece of a graph is a `form`, with `extra` edges up to the number that is required. Then its edges are turned,
//! its points numbered and its edges listed. An ordinary draw picks a [`GraphStyle`] at random; a shaped one is told.

mod extra;
mod form;

pub use self::extra::Extra;
pub use self::form::{Form, Tree};
use crate::guide::Order;
use crate::model::GraphProperty;
use judge_primitives::random::Random;

/// A graph that need not be connected is cut into pieces in one draw of so many.
const IN_PIECES_ONE_IN: usize = 4;
const MOST_PIECES: usize = 4;

type Edge = [usize; 2];

/// What the spec asks of a graph.
#[derive(Clone, Copy)]
pub struct Requirements {
    pub points: usize,
    pub edges: usize,
    /// Of the two ends of an edge.
    pub order: Order,
    pub is_connected: bool,
    pub is_acyclic: bool,
    pub allows_loops: bool,
    pub allows_repeats: bool,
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
pub struct WeightedEdge {
    pub ends: Edge,
    pub weight: Weight,
}

#[derive(Clone, Copy)]
pub struct GraphStyle {
    pub form: Form,
    pub extra: Extra,
    /// At most so many parts with no edge between them. There are fewer if the edges would not fit.
    pub pieces: usize,
    pub naming: Naming,
    pub direction: Direction,
    pub listing: Listing,
}

fn pairs(points: usize) -> usize {
    points.saturating_mul(points.saturating_sub(1)) / 2
}

fn any_of<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[random.below(choices.len())]
}

impl Requirements {
    /// For a graph with no loop and no edge twice. It takes no more of the `available` points than its edges can touch,
    /// and two to spare.
    pub fn simple(available: usize, edges: usize, order: Order, properties: &[GraphProperty]) -> Self {
        Self {
            points: available.min(2 * edges + 2),
            edges,
            order,
            is_connected: properties.contains(&GraphProperty::Tree) || properties.contains(&GraphProperty::Connected),
            is_acyclic: properties.contains(&GraphProperty::Acyclic),
            allows_loops: false,
            allows_repeats: false,
        }
    }

    /// Shares the points and the edges between two pieces, if they have room for the edges.
    fn split(&self, random: &mut Random) -> Option<[Self; 2]> {
        if self.points < 2 {
            return None;
        }
        let room = |points| if self.allows_repeats && points > 1 { self.edges } else { pairs(points) };
        // One point alone leaves the most room.
        let fits = |&points: &usize| room(points).saturating_add(room(self.points - points)) >= self.edges;
        let points = [random.between(1, self.points - 1), 1].into_iter().find(fits)?;
        let least = self.edges.saturating_sub(room(self.points - points));
        let edges = (self.edges * points / self.points).clamp(least, room(points));
        Some([
            Self { points, edges, ..*self },
            Self { points: self.points - points, edges: self.edges - edges, ..*self },
        ])
    }
}

impl GraphStyle {
    /// One piece of a form, written down as it is built.
    pub fn plain(form: Form) -> Self {
        Self {
            form,
            extra: if form == Form::Random { Extra::Anywhere } else { Extra::Harmless },
            pieces: 1,
            naming: Naming::InOrder,
            direction: Direction::Forward,
            listing: Listing::InOrder,
        }
    }

    /// Some styles hide how the graph was made and some leave that plain, since programs break on both. What is listed
    /// twice comes twice as often.
    pub fn random(required: &Requirements, random: &mut Random) -> Self {
        use {Direction::*, Extra::*, Naming::*, Tree::*};
        let form = match random.below(4) {
            0 => Form::Random,
            1 if required.edges >= required.points || !required.is_connected => {
                any_of(&[Form::Random, Form::Ring, Form::SquareGrid, Form::Clique, Form::Bipartite], random)
            }
            _ => Form::Tree(any_of(&[Path, Path, Star, Caterpillar, Binary, Deep, Broom, Spider], random)),
        };
        let is_in_pieces = !required.is_connected && random.one_in(IN_PIECES_ONE_IN);
        let directions = [Forward, Backward, Either, Either];
        Self {
            form,
            extra: any_of(&[Anywhere, Anywhere, Anywhere, Nearby, Hubs, Repeats], random),
            pieces: if is_in_pieces { random.between(2, MOST_PIECES) } else { 1 },
            naming: any_of(&[InOrder, InOrder, Reversed, ShuffledWithin, Shuffled, Shuffled], random),
            direction: any_of(if required.is_acyclic { &directions[..2] } else { &directions }, random),
            listing: any_of(&[Listing::InOrder, Listing::Reversed, Listing::Shuffled, Listing::Shuffled], random),
        }
    }

    fn build(self, required: &Requirements, random: &mut Random) -> Vec<WeightedEdge> {
        if self.pieces > 1
            && let Some([first, rest]) = required.split(random)
        {
            let mut links = Self { pieces: 1, ..self }.build(&first, random);
            let others = Self { pieces: self.pieces - 1, ..self }.build(&rest, random);
            links.extend(
                others.into_iter().map(|link| WeightedEdge { ends: link.ends.map(|end| first.points + end), ..link }),
            );
            return links;
        }
        let mut links = self.form.build(required, random);
        self.extra.fill_up(required, &mut links, random);
        links
    }

    /// There are fewer than required if every two points are linked.
    pub fn links(self, required: &Requirements, random: &mut Random) -> Vec<WeightedEdge> {
        let turned = |link: WeightedEdge| WeightedEdge { ends: [link.ends[1], link.ends[0]], ..link };
        let mut links = match self.direction {
            Direction::Forward => self.build(required, random),
            Direction::Backward => self.build(required, random).into_iter().map(turned).collect(),
            Direction::Either => {
                let links = self.build(required, random);
                links.into_iter().map(|link| if random.one_in(2) { turned(link) } else { link }).collect()
            }
            Direction::Both => {
                let links = self.build(&Requirements { edges: required.edges / 2, ..*required }, random);
                links.into_iter().flat_map(|link| [link, turned(link)]).collect()
            }
        };
        let mut names: Vec<usize> = (0..required.points).collect();
        match self.naming {
            Naming::InOrder => {}
            Naming::Reversed => names.reverse(),
            Naming::Shuffled => random.shuffle(&mut names),
            Naming::ShuffledWithin => random.shuffle(names.get_mut(1..required.points - 1).unwrap_or_default()),
        }
        for link in &mut links {
            link.ends = link.ends.map(|point| names[point]);
            if !required.order.allows(link.ends[0], link.ends[1]) {
                link.ends.reverse();
            }
        }
        match self.listing {
            Listing::InOrder => {}
            Listing::Reversed => links.reverse(),
            Listing::Shuffled => random.shuffle(&mut links),
        }
        links
    }
}
