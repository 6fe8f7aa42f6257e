//! Graphs in the shapes that break programs. Points count from 0 here.

use std::collections::HashSet;

use judge_primitives::random::Random;

pub type Edge = [usize; 2];

pub struct Wish {
    pub points: usize,
    pub edges: usize,
    pub is_connected: bool,
    pub is_acyclic: bool,
    pub allows_loops: bool,
    pub allows_repeats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tree {
    Random,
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

/// Where the edges go that a tree does not account for.
#[derive(Clone, Copy)]
enum Extra {
    Anywhere,
    Nearby,
    /// To the point one row on, which with a path makes a grid.
    Grid,
    Hub,
    /// Among as few points as can hold them.
    Clique,
    /// Loops, and edges that are there already.
    Repeats,
}

impl Tree {
    const ALL: [Self; 10] = {
        use Tree::*;
        [Random, Random, Path, Path, Star, Caterpillar, Binary, Deep, Broom, Spider]
    };

    /// An earlier point for `point` to hang from. `side` is the square root of the number of points.
    pub fn parent(self, point: usize, points: usize, side: usize, random: &mut Random) -> usize {
        let spine = points.div_ceil(2);
        match self {
            Self::Random => random.below(point),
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

impl Extra {
    const ALL: [Self; 8] = {
        use Extra::*;
        [Anywhere, Anywhere, Anywhere, Nearby, Grid, Hub, Clique, Repeats]
    };

    fn edge(self, wish: &Wish, known: &[Edge], random: &mut Random) -> Edge {
        let (points, from) = (wish.points, random.below(wish.points));
        let few = points.min((2 * wish.edges).isqrt() * 5 / 4 + 1);
        match self {
            Self::Nearby => [from, (from + random.between(1, 2 + 2 * wish.edges / points)) % points],
            Self::Grid => [from, (from + points.isqrt()) % points],
            Self::Hub => [random.below(points.min(1 + 2 * wish.edges / points)), from],
            Self::Clique => [random.below(few), random.below(few)],
            Self::Repeats if !known.is_empty() && random.one_in(2) => known[random.below(known.len())],
            Self::Repeats if random.one_in(2) => [from, from],
            Self::Anywhere | Self::Repeats => [from, random.below(points)],
        }
    }
}

/// Adds edges, each from its lower end to its higher, until there are enough or no more are possible.
fn add_extra_edges(wish: &Wish, edges: &mut Vec<Edge>, random: &mut Random) {
    let mut seen: HashSet<Edge> = if wish.allows_repeats { HashSet::new() } else { edges.iter().copied().collect() };
    let possible = wish.points.saturating_mul(wish.points - 1) / 2;
    if !wish.allows_repeats && wish.edges > possible / 2 {
        let all = (0..wish.points).flat_map(|to| (0..to).map(move |from| [from, to]));
        let mut unused: Vec<Edge> = all.filter(|edge| !seen.contains(edge)).collect();
        random.shuffle(&mut unused);
        edges.extend(unused.into_iter().take(wish.edges - edges.len()));
        return;
    }
    let usual = Extra::ALL[random.below(Extra::ALL.len())];
    let mut misses = 0;
    while edges.len() < wish.edges && (possible > 0 || wish.allows_loops) {
        let [one, other] = if misses < 2 { usual } else { Extra::Anywhere }.edge(wish, edges, random);
        let edge = [one.min(other), one.max(other)];
        misses += 1;
        if (one != other || wish.allows_loops) && (wish.allows_repeats || seen.insert(edge)) {
            edges.push(edge);
            misses = 0;
        }
    }
}

/// Hides how the graph was made, or in some draws leaves that plain, since programs break on both.
fn disguise(wish: &Wish, edges: &mut [Edge], random: &mut Random) {
    let mut names: Vec<usize> = (0..wish.points).collect();
    match random.below(6) {
        0 | 1 => {}
        2 => names.reverse(),
        3 => random.shuffle(&mut names[1..]),
        _ => random.shuffle(&mut names),
    }
    let turned_in_two = if wish.is_acyclic { 2 * random.below(2) } else { [0, 1, 1, 2][random.below(4)] };
    for edge in edges.iter_mut() {
        if turned_in_two == 2 || (turned_in_two == 1 && random.one_in(2)) {
            edge.reverse();
        }
        *edge = edge.map(|point| names[point]);
    }
    match random.below(4) {
        0 => {}
        1 => edges.reverse(),
        _ => random.shuffle(edges),
    }
}

/// There may be fewer edges than wished for, if no more are possible.
pub fn edges(wish: &Wish, random: &mut Random) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(wish.edges);
    if wish.is_connected || !random.one_in(3) {
        let (shape, side) = (Tree::ALL[random.below(Tree::ALL.len())], wish.points.isqrt());
        let points = wish.points.min(wish.edges + 1);
        edges.extend((1..points).map(|point| [shape.parent(point, points, side, random), point]));
    }
    if edges.len() < wish.edges {
        add_extra_edges(wish, &mut edges, random);
    }
    disguise(wish, &mut edges, random);
    edges
}
