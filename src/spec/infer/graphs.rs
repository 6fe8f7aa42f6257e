//! The habits of a block whose lines start with two integers: edges, or points of the plane.

use std::ops::Range;

use super::habits::{Findings, Habit, bits_of_no_repeat, has_repeats};
use super::orders::{Ceiling, Order, choices};
use super::outline::{Form, Length};
use super::table::{ColumnId, Kind, Table};
use super::weights::{evidence, needed};
use crate::model::GraphProperty;

/// The lines of one test, with the points numbered from 0.
struct Graph {
    points: usize,
    edges: Vec<[usize; 2]>,
}

fn leader(above: &mut [usize], mut point: usize) -> usize {
    while above[point] != point {
        above[point] = above[above[point]];
        point = above[point];
    }
    point
}

impl Graph {
    fn is_connected(&self) -> bool {
        if self.points > self.edges.len() + 1 {
            return false;
        }
        let mut above = Vec::from_iter(0..self.points);
        let mut pieces = self.points;
        for edge in &self.edges {
            let [one, other] = edge.map(|end| leader(&mut above, end));
            pieces -= usize::from(one != other);
            above[one] = other;
        }
        pieces <= 1
    }

    fn is_simple(&self) -> bool {
        self.edges.iter().all(|[from, to]| from != to)
            && !has_repeats(self.edges.iter().map(|&[from, to]| [from.min(to), from.max(to)]))
    }

    /// Takes away points that no edge enters, for as long as there are any.
    fn is_acyclic(&self) -> bool {
        let mut used: Vec<usize> = self.edges.iter().flatten().copied().collect();
        used.sort_unstable();
        used.dedup();
        let mut leaving = vec![Vec::new(); used.len()];
        let mut entering = vec![0_usize; used.len()];
        for edge in &self.edges {
            let [from, to] = edge.map(|end| used.partition_point(|&point| point < end));
            leaving[from].push(to);
            entering[to] += 1;
        }
        let mut free: Vec<usize> = (0..used.len()).filter(|&point| entering[point] == 0).collect();
        while let Some(point) = free.pop() {
            for &to in &leaving[point] {
                entering[to] -= 1;
                free.extend((entering[to] == 0).then_some(to));
            }
        }
        entering.iter().all(|&count| count == 0)
    }
}

struct Pairs<'a> {
    table: &'a Table<'a>,
    from: ColumnId,
    to: ColumnId,
    runs: Vec<Range<usize>>,
}

impl Pairs<'_> {
    fn at(&self, index: usize) -> [i64; 2] {
        [self.from, self.to].map(|end| self.table.columns[end].numbers[index])
    }

    /// Nothing unless every end is one of the points that `count` counts.
    fn graphs(&self, count: ColumnId) -> Option<Vec<Graph>> {
        let (table, link) = (self.table, self.table.link(self.from, count)?);
        let base = table.columns[self.from].least.min(table.columns[self.to].least).clamp(0, 1);
        let mut graphs = Vec::new();
        for run in &self.runs {
            let points = usize::try_from(table.beside(self.from, run.start, count, link)).ok()?;
            let point = |end: i64| usize::try_from(end.checked_sub(base)?).ok().filter(|&point| point < points);
            let edges = run.clone().map(|index| self.at(index)).map(|[from, to]| Some([point(from)?, point(to)?]));
            graphs.push(Graph { points, edges: edges.collect::<Option<_>>()? });
        }
        Some(graphs)
    }

    fn habit(&self, property: GraphProperty, points: Option<ColumnId>) -> Habit {
        Habit::Graph { property, points, from: self.from, to: self.to }
    }

    /// The count of the points, if the lines are a tree's edges.
    fn tree(&self, findings: &mut Findings) -> Option<ColumnId> {
        let section = self.table.outline.sections[self.table.columns[self.from].field.section];
        let Some(Length::Linear { field, times: 1, plus: -1 }) = section.height() else { return None };
        let points = self.table.id_of(field);
        let bits = evidence::TREE * (1 + self.table.columns[self.from].numbers.len()) as f64;
        let is_tree = self.graphs(points)?.iter().all(Graph::is_connected);
        (is_tree && findings.offer(self.habit(GraphProperty::Tree, Some(points)), bits, needed::TREE)).then_some(points)
    }

    /// Says whether the graphs are simple.
    fn graph(&self, points: ColumnId, findings: &mut Findings) -> bool {
        let Some(graphs) = self.graphs(points) else { return false };
        let section = self.table.columns[self.from].field.section;
        let is_never_bare = !self.table.sections[section].heights.contains(&0) || self.table.columns[points].least <= 1;
        if is_never_bare && graphs.iter().all(Graph::is_connected) {
            let weight = |graph: &Graph| {
                if graph.edges.len() <= 2 * graph.points {
                    evidence::SPARSE_CONNECTED
                } else {
                    evidence::DENSE_CONNECTED
                }
            };
            let bits = graphs.iter().filter(|graph| graph.points >= 3).map(weight).sum();
            findings.offer(self.habit(GraphProperty::Connected, Some(points)), bits, needed::CONNECTED);
        }
        let goes =
            |is_upwards: bool| graphs.iter().flat_map(|graph| &graph.edges).any(|[from, to]| (from < to) == is_upwards);
        if goes(true) && goes(false) && graphs.iter().all(Graph::is_acyclic) {
            let spare_edges = |graph: &Graph| (graph.edges.len() + 1).saturating_sub(graph.points) as f64;
            let bits =
                graphs.iter().map(|graph| spare_edges(graph) * evidence::ACYCLIC_SPARE_EDGE + evidence::ACYCLIC).sum();
            findings.offer(self.habit(GraphProperty::Acyclic, None), bits, needed::ACYCLIC);
        }
        let bits_of = |graph: &Graph| {
            let points = graph.points as f64;
            bits_of_no_repeat(graph.edges.len(), 2.0 / (points * points)) + graph.edges.len() as f64 / points
        };
        let needed = findings.needed_against_repeats(needed::SIMPLE);
        graphs.iter().all(Graph::is_simple)
            && findings.offer(self.habit(GraphProperty::Simple, None), graphs.iter().map(bits_of).sum(), needed)
    }

    fn distinct(&self, ceilings: &[Option<Ceiling>], findings: &mut Findings) {
        let is_implied = |id| findings.kept.iter().any(|found| found.habit == Habit::Distinct(id));
        if is_implied(self.from) || is_implied(self.to) || self.runs.iter().all(|run| run.len() < 2) {
            return;
        }
        if !self.runs.iter().any(|run| has_repeats(run.clone().map(|index| self.at(index)))) {
            let chance = |index| [self.from, self.to].map(|id| 1.0 / choices(self.table, id, index, ceilings[id]));
            let bits =
                self.runs.iter().map(|run| bits_of_no_repeat(run.len(), chance(run.start).iter().product())).sum();
            let needed = findings.needed_against_repeats(needed::DISTINCT_PAIRS);
            findings.offer(Habit::DistinctPairs(self.from, self.to), bits, needed);
        }
    }
}

/// Two columns that were found to be the ends of edges, none of which is a loop.
pub struct Edges {
    pub ends: [ColumnId; 2],
    points: ColumnId,
    is_simple: bool,
    /// Many ranges `l r` with no repeat look like a simple graph, and they may well have to be sorted.
    may_be_ranges: bool,
}

impl Edges {
    /// The order in which edges are listed is their author's habit, and hardly ever the problem's rule.
    pub fn makes_needless(&self, habit: &Habit) -> bool {
        match *habit {
            Habit::Unequal(from, to) => [from, to] == self.ends && self.is_simple,
            Habit::AtMostPosition { id, .. } | Habit::Rising { id, .. } | Habit::Falling { id, .. } => {
                self.ends.contains(&id) && !self.may_be_ranges
            }
            _ => false,
        }
    }

    /// Leaves the ends no order with anything but each other and the number of points.
    pub fn settle(&self, table: &Table, ceilings: &mut [Option<Ceiling>], orders: &mut Vec<Order>) {
        if self.may_be_ranges {
            return;
        }
        orders.retain(|order| self.ends.contains(&order.smaller) == self.ends.contains(&order.larger));
        let is_strict = self.ends.iter().any(|&end| table.columns[end].least == 0);
        for end in self.ends {
            ceilings[end] = table.link(end, self.points).map(|link| Ceiling { id: self.points, link });
            orders.push(Order {
                smaller: end,
                larger: self.points,
                is_strict,
                bits: table.columns[end].numbers.len() as f64,
            });
        }
    }
}

pub fn find(table: &Table, section: usize, ceilings: &[Option<Ceiling>], findings: &mut Findings) -> Option<Edges> {
    let own = table.outline.sections[section];
    if own.times.is_none() || !matches!(own.form, Form::Tokens { head: 2.., .. }) {
        return None;
    }
    let from = table.sections[section].alternatives[0].columns.start;
    let (ends, pairs) = ([from, from + 1], Pairs { table, from, to: from + 1, runs: table.runs(from) });
    if ends.iter().any(|&id| table.columns[id].kind != Kind::Integer) {
        return None;
    }
    if let Some(points) = pairs.tree(findings) {
        return Some(Edges { ends, points, is_simple: true, may_be_ranges: false });
    }
    let mut counts = ends.iter().filter_map(|&end| Some(ceilings[end]?.id));
    let points = counts.find(|&count| pairs.graphs(count).is_some());
    let is_simple = points.is_some_and(|points| pairs.graph(points, findings));
    if !is_simple {
        pairs.distinct(ceilings, findings);
    }
    let has_no_loop = is_simple || findings.kept.iter().any(|found| found.habit == Habit::Unequal(from, pairs.to));
    has_no_loop.then_some(Edges { ends, points: points?, is_simple, may_be_ranges: !table.is_thin(from) })
}
