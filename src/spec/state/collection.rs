//! The members that `distinct` or a graph has had so far.

use std::collections::{HashMap, HashSet};

use super::Value;
use crate::model::GraphProperty;
use crate::number::Number;
use crate::plan::Collection;
use judge_primitives::units::{counted, thousands};

/// No input of a size that can be handled joins more points than this.
const MOST_POINTS: usize = 1 << 26;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// One or two integers that fit 64 bits, as nearly all do.
    Pair(i64, i64),
    Other(Box<[Value]>),
}

#[derive(Default)]
pub enum Members {
    #[default]
    Unopened,
    Distinct(HashSet<Key>),
    Simple(HashSet<Key>),
    Joined(Pieces),
    Acyclic(Vec<Key>),
}

/// The pieces that edges have joined the points into: a union-find.
pub struct Pieces {
    is_tree: bool,
    base: i64,
    points: usize,
    joins: usize,
    /// The leaders of the two pieces that the current round's edge joins.
    offered: Option<(usize, usize)>,
    /// For each point, one more than the point that it was put under. The leader of a piece has 0 less the number
    /// of points under it, so that a fresh table is all zeros and costs nothing until it is used.
    above: Vec<i32>,
}

impl Pieces {
    #[inline]
    fn leader(&mut self, point: i64) -> Option<usize> {
        let mut point =
            usize::try_from(point.checked_sub(self.base)?).ok().filter(|&point| point < self.above.len())?;
        while let parent @ 1.. = self.above[point] {
            let grandparent @ 1.. = self.above[parent as usize - 1] else { return Some(parent as usize - 1) };
            self.above[point] = grandparent;
            point = grandparent as usize - 1;
        }
        Some(point)
    }

    fn join(&mut self, one: usize, other: usize) {
        let (larger, smaller) = if self.above[one] <= self.above[other] { (one, other) } else { (other, one) };
        self.above[larger] += self.above[smaller] - 1;
        self.above[smaller] = larger as i32 + 1;
        self.joins += 1;
    }

    /// The leaders of an edge's ends, if they are in different pieces.
    fn apart(&mut self, edge: &Key) -> Option<(usize, usize)> {
        let &Key::Pair(from, to) = edge else { return None };
        self.leader(from).zip(self.leader(to)).filter(|(one, other)| one != other)
    }
}

impl Key {
    fn ends(&self) -> [Value; 2] {
        match self {
            Self::Pair(from, to) => [*from, *to].map(|end| Value::Number(Number::Small(end.into()))),
            Self::Other(ends) => [ends[0].clone(), ends[ends.len() - 1].clone()],
        }
    }

    fn is_loop(&self) -> bool {
        let [from, to] = self.ends();
        from == to
    }

    fn undirected(&self) -> Self {
        match self {
            Self::Pair(from, to) => Self::Pair(*from.min(to), *from.max(to)),
            Self::Other(_) => {
                let mut ends = self.ends();
                ends.sort();
                Self::Other(ends.into())
            }
        }
    }
}

/// Takes away points that no edge enters until none is left, which fails exactly when there is a cycle.
fn has_cycle(edges: &[Key]) -> bool {
    let mut numbers: HashMap<Value, usize> = HashMap::new();
    let mut number = |point: Value| {
        let next = numbers.len();
        *numbers.entry(point).or_insert(next)
    };
    let mut arcs: Vec<[usize; 2]> = edges.iter().map(|edge| edge.ends().map(&mut number)).collect();
    arcs.sort_unstable();
    let mut entering = vec![0usize; numbers.len()];
    arcs.iter().for_each(|&[_, to]| entering[to] += 1);
    let mut free: Vec<usize> = (0..entering.len()).filter(|&point| entering[point] == 0).collect();
    while let Some(point) = free.pop() {
        let first = arcs.partition_point(|&[from, _]| from < point);
        for &[_, to] in arcs[first..].iter().take_while(|&&[from, _]| from == point) {
            entering[to] -= 1;
            if entering[to] == 0 {
                free.push(to);
            }
        }
    }
    entering.iter().any(|&count| count > 0)
}

impl Members {
    pub fn new(collection: &Collection, points: Option<Number>) -> Self {
        match collection.graph {
            None => Self::Distinct(HashSet::new()),
            Some(GraphProperty::Simple) => Self::Simple(HashSet::new()),
            Some(GraphProperty::Acyclic) => Self::Acyclic(Vec::new()),
            Some(property) => {
                let points = points.map_or(0, |points| points.as_count());
                let above = if points <= MOST_POINTS { vec![0; points] } else { Vec::new() };
                let is_tree = property == GraphProperty::Tree;
                Self::Joined(Pieces { is_tree, base: collection.base as i64, points, joins: 0, offered: None, above })
            }
        }
    }

    /// Whether a member may be added. The last one to be offered is the one that [`Members::add`] is given.
    #[inline]
    pub fn offer(&mut self, key: &Key) -> bool {
        match self {
            Self::Unopened => true,
            Self::Distinct(seen) => !seen.contains(key),
            Self::Simple(seen) => !key.is_loop() && !seen.contains(&key.undirected()),
            Self::Joined(pieces) => {
                pieces.offered = pieces.apart(key);
                pieces.offered.is_some() || !pieces.is_tree || pieces.points > MOST_POINTS
            }
            Self::Acyclic(_) => !key.is_loop(),
        }
    }

    #[inline]
    pub fn add(&mut self, key: Key) {
        match self {
            Self::Unopened => {}
            Self::Distinct(seen) => drop(seen.insert(key)),
            Self::Simple(seen) => drop(seen.insert(key.undirected())),
            Self::Joined(pieces) => {
                if let Some((one, other)) = pieces.offered.take() {
                    pieces.join(one, other);
                }
            }
            Self::Acyclic(edges) => edges.push(key),
        }
    }

    /// Takes back one of several distinct values.
    pub fn remove(&mut self, key: &Key) {
        if let Self::Distinct(seen) = self {
            seen.remove(key);
        }
    }

    /// What is wrong with all the members together, if anything is.
    pub fn shortfall(&self) -> Option<String> {
        match self {
            Self::Joined(pieces) if pieces.points > MOST_POINTS => {
                Some(format!("there are more than {} points", thousands(MOST_POINTS)))
            }
            Self::Joined(Pieces { is_tree: true, points: 0, .. }) => Some("there is no point".into()),
            Self::Joined(Pieces { points, joins, .. }) if points - joins > 1 => {
                Some(format!("the edges leave {}", counted(points - joins, "piece")))
            }
            Self::Acyclic(edges) if has_cycle(edges) => Some("the edges form a cycle".into()),
            _ => None,
        }
    }
}
