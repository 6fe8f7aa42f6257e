//! How often a stroke has gone between each two points, against how often it must.
//!
//! Which of several parallel lines a step uses does not matter. Between two points, the steps each way must
//! not outnumber the arrows that way plus the plain passes, and together they must use every pass.

use super::figure::{Figure, Line};

/// All the lines between a point and one that is no lower. Index 0 is the way from the lower to the higher.
#[derive(Clone, Copy, Default)]
struct Pair {
    high: u32,
    plain: u32,
    arrows: [u32; 2],
    traced: [u32; 2],
}

pub fn times(count: usize) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}

impl Pair {
    fn needed(&self) -> u32 {
        self.plain + self.arrows[0] + self.arrows[1]
    }

    fn done(&self) -> u32 {
        self.traced[0] + self.traced[1]
    }

    fn account(&self, low: u32) -> String {
        let done = match self.done() {
            0 => "never traced".into(),
            done => format!("traced {}", times(done as usize)),
        };
        format!("line {}–{} {done}, needs {}", low + 1, self.high + 1, times(self.needed() as usize))
    }
}

pub struct Pairs {
    /// In the order of their two points. Those whose lower point is `p` are `starts[p]..starts[p + 1]`.
    pairs: Vec<Pair>,
    starts: Vec<u32>,
}

impl Pairs {
    pub fn of(figure: &Figure) -> Self {
        let ends = |line: &Line| (line.from.min(line.to) as u32, line.from.max(line.to) as u32);
        let mut order = Vec::from_iter(figure.lines.iter().map(ends).zip(0u32..));
        order.sort_unstable_by_key(|&((low, high), _)| u64::from(low) << 32 | u64::from(high));
        let (mut pairs, mut starts) = (Vec::with_capacity(order.len()), vec![0; figure.points + 1]);
        for parallel in order.chunk_by(|left, right| left.0 == right.0) {
            let (low, high) = parallel[0].0;
            let mut pair = Pair { high, ..Pair::default() };
            for line in parallel.iter().map(|&(_, place)| figure.lines[place as usize]) {
                let kind =
                    if line.arrow { &mut pair.arrows[usize::from(line.from > line.to)] } else { &mut pair.plain };
                *kind += line.passes as u32;
            }
            pairs.push(pair);
            starts[low as usize + 1] += 1;
        }
        (0..figure.points).for_each(|point| starts[point + 1] += starts[point]);
        Self { pairs, starts }
    }

    fn place(&self, from: u32, to: u32) -> Option<usize> {
        let (low, high) = (from.min(to) as usize, from.max(to));
        let (start, end) = (self.starts[low] as usize, self.starts[low + 1] as usize);
        Some(start + self.pairs[start..end].binary_search_by_key(&high, |pair| pair.high).ok()?)
    }

    /// Takes one step, or says why it cannot be taken.
    pub fn step(&mut self, from: u32, to: u32) -> Result<(), String> {
        let place = self.place(from, to).ok_or(", where there is no line")?;
        let (pair, way) = (&mut self.pairs[place], usize::from(from > to));
        pair.traced[way] += 1;
        match pair.plain + pair.arrows[way] {
            1.. if pair.done() > pair.needed() => Err(format!(" once too often: {}", pair.account(from.min(to)))),
            allowed if pair.traced[way] > allowed => Err(", against the arrow".into()),
            _ => Ok(()),
        }
    }

    /// How a line and those parallel to it fall short, if they do.
    pub fn unfinished(&self, line: &Line) -> Option<String> {
        let (from, to) = (line.from as u32, line.to as u32);
        let pair = self.pairs[self.place(from, to)?];
        (pair.done() < pair.needed()).then(|| pair.account(from.min(to)))
    }
}
