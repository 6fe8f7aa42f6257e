//! Directing the plain passes so that every point is left as often as it is entered.
//!
//! A line has two arcs, one along it and one against it. Turning one plain pass round moves a unit of
//! excess along the arc that it was on, so this is a flow problem whose capacities are the passes themselves.
//! It is solved by push-relabel, which does not slow down on long rings as augmenting paths do.

use std::collections::VecDeque;

use super::figure::Line;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Arc {
    head: u32,
    /// The place of the opposite arc in `Network::arcs`.
    twin: u32,
    /// Passes that go this way and may be turned round.
    plain: u32,
    /// Passes that must go this way.
    fixed: u32,
}

pub struct Network {
    /// Grouped by the point that they leave: those of `p` are `starts[p]..starts[p + 1]`.
    arcs: Vec<Arc>,
    starts: Vec<usize>,
    /// The place of the arc along the last line.
    last: usize,
    /// Half of (passes out − passes in).
    excess: Vec<i64>,
}

impl Network {
    /// Every point must have an even number of passes.
    pub fn new(points: usize, lines: &[Line]) -> Self {
        let mut starts = vec![0; points + 1];
        for line in lines {
            starts[line.from + 1] += 1;
            starts[line.to + 1] += 1;
        }
        (0..points).for_each(|point| starts[point + 1] += starts[point]);
        let mut free = starts.clone();
        let mut arcs = vec![Arc { head: 0, twin: 0, plain: 0, fixed: 0 }; 2 * lines.len()];
        let (mut surplus, mut last) = (vec![0i64; points], 0);
        for &Line { from, to, passes, arrow } in lines {
            // A first guess: half the plain passes each way, and an odd one whichever way helps.
            let along = if arrow { passes } else { (passes + usize::from(surplus[from] <= surplus[to])) / 2 };
            let net = 2 * along as i64 - passes as i64;
            surplus[from] += net;
            surplus[to] -= net;
            let [there, back] = [from, to].map(|point| {
                free[point] += 1;
                free[point] - 1
            });
            let (plain, fixed) = if arrow { (0, along as u32) } else { (along as u32, 0) };
            arcs[there] = Arc { head: to as u32, twin: back as u32, plain, fixed };
            arcs[back] = Arc { head: from as u32, twin: there as u32, plain: (passes - along) as u32, fixed: 0 };
            last = there;
        }
        Self { arcs, starts, last, excess: surplus.iter().map(|surplus| surplus / 2).collect() }
    }

    fn leaving(&self, point: usize) -> std::ops::Range<usize> {
        self.starts[point]..self.starts[point + 1]
    }

    /// How many arcs each point is from a seed, following only arcs that are `open`.
    fn distances(&self, seeds: impl Iterator<Item = usize>, open: impl Fn(&Arc) -> bool) -> Vec<u32> {
        let mut distance = vec![UNREACHED; self.excess.len()];
        let mut queue: VecDeque<usize> = seeds.collect();
        queue.iter().for_each(|&seed| distance[seed] = 0);
        while let Some(point) = queue.pop_front() {
            for arc in &self.arcs[self.leaving(point)] {
                if distance[arc.head as usize] == UNREACHED && open(arc) {
                    distance[arc.head as usize] = distance[point] + 1;
                    queue.push_back(arc.head as usize);
                }
            }
        }
        distance
    }

    /// Whether each point is joined to `point` by lines, whatever their arrows.
    pub fn piece_of(&self, point: usize) -> Vec<bool> {
        self.distances([point].into_iter(), |_| true).iter().map(|&distance| distance != UNREACHED).collect()
    }

    /// Balances every point, or returns a set of points that arrows leave more often than it can be entered.
    pub fn balance(&mut self) -> Result<(), Vec<bool>> {
        let points = self.excess.len();
        loop {
            let mut active: VecDeque<usize> = (0..points).filter(|&point| self.excess[point] > 0).collect();
            if active.is_empty() {
                return Ok(());
            }
            let short = (0..points).filter(|&point| self.excess[point] < 0);
            let mut height = self.distances(short, |arc| self.arcs[arc.twin as usize].plain > 0);
            if let Some(&stuck) = active.iter().find(|&&point| height[point] == UNREACHED) {
                return Err(self
                    .distances([stuck].into_iter(), |arc| arc.plain > 0)
                    .iter()
                    .map(|&d| d != UNREACHED)
                    .collect());
            }
            // Heights drift from the true distances, so they are measured anew after about one sweep's work.
            let mut next = self.starts.clone();
            let mut work = 0;
            while work < self.arcs.len()
                && let Some(point) = active.pop_front()
            {
                work += self.discharge(point, &mut height, &mut next[point], &mut active);
            }
        }
    }

    /// Pushes a point's excess downhill, raising the point when it has to. Returns the work that raising took.
    fn discharge(&mut self, point: usize, height: &mut [u32], next: &mut usize, active: &mut VecDeque<usize>) -> usize {
        let (arcs, mut work) = (self.leaving(point), 0);
        while self.excess[point] > 0 && height[point] != UNREACHED {
            if *next == arcs.end {
                let open = self.arcs[arcs.clone()].iter().filter(|arc| arc.plain > 0 && arc.head as usize != point);
                height[point] = open.map(|arc| height[arc.head as usize].saturating_add(1)).min().unwrap_or(UNREACHED);
                *next = arcs.start;
                work += 4 * arcs.len();
                continue;
            }
            let Arc { head, twin, plain, .. } = self.arcs[*next];
            if plain == 0 || height[head as usize] >= height[point] {
                *next += 1;
                continue;
            }
            let moved = self.excess[point].min(plain.into());
            self.arcs[*next].plain -= moved as u32;
            self.arcs[twin as usize].plain += moved as u32;
            self.excess[point] -= moved;
            self.excess[head as usize] += moved;
            if (1..=moved).contains(&self.excess[head as usize]) {
                active.push_back(head as usize);
            }
        }
        work
    }

    /// Takes out the last line, which has one plain pass. Returns the point that the pass led to.
    pub fn cut_last_line(&mut self) -> usize {
        let along = self.arcs[self.last];
        let used = if along.plain == 1 { self.last } else { along.twin as usize };
        self.arcs[used].plain = 0;
        self.arcs[used].head as usize
    }

    /// Follows every pass once, from `start` (Hierholzer's method, with a stack of its own).
    pub fn walk(mut self, start: usize) -> Vec<u32> {
        let mut next = self.starts.clone();
        let (mut open, mut stroke) = (vec![start as u32], Vec::new());
        while let Some(&point) = open.last() {
            let place = &mut next[point as usize];
            match self.arcs[*place..self.starts[point as usize + 1]].first_mut() {
                None => stroke.extend(open.pop()),
                Some(Arc { plain: 0, fixed: 0, .. }) => *place += 1,
                Some(arc) => {
                    *(if arc.plain > 0 { &mut arc.plain } else { &mut arc.fixed }) -= 1;
                    open.push(arc.head);
                }
            }
        }
        stroke.reverse();
        stroke
    }
}
