//! Figures that can be drawn by construction, and then perhaps broken in one small way.
//!
//! Stored cases name a seed and a hash of the result, so a change here must keep the output for given words.

use super::figure::{Figure, Line, MOST_LINES, MOST_PASSES, MOST_POINTS};
use crate::base::error::{Result, bail};
use crate::base::random::Random;
use crate::base::units::thousands;
use crate::bundled::words::Words;
use crate::problem::Request;

const KEYS: [&str; 8] = ["level", "shape", "broken", "size", "points", "passes", "arrows", "order"];
const SHAPES: [&str; 7] = ["walk", "ring", "path", "grid", "star", "chain", "rings"];
const ORDERS: [&str; 2] = ["shuffled", "drawn"];
const BREAKS: [&str; 4] = ["no", "odd", "apart", "arrow"];

/// Lays lines down in the direction of a stroke.
struct Pen {
    random: Random,
    lines: Vec<Line>,
    most_passes: usize,
    /// Out of a hundred lines.
    arrows: usize,
}

impl Pen {
    /// Goes along `points` the same number of times. A plain line may be traced to and fro as well.
    fn draw(&mut self, points: &[usize], times: usize) {
        for pair in points.windows(2) {
            let arrow = self.random.below(100) < self.arrows;
            let to_and_fro = if arrow { 0 } else { self.random.below((self.most_passes - times) / 2 + 1) };
            self.lines.push(Line { from: pair[0], to: pair[1], passes: times + 2 * to_and_fro, arrow });
        }
    }

    /// Draws a closed loop, some number of times and in either direction.
    fn circle(&mut self, points: impl Iterator<Item = usize>) {
        let mut points: Vec<usize> = points.collect();
        points.push(points[0]);
        if self.random.one_in(2) {
            points.reverse();
        }
        let times = self.random.between(1, self.most_passes);
        self.draw(&points, times);
    }

    /// A random trail, with loops that start from points on it.
    fn wander(&mut self, size: usize, points: usize) {
        let length = self.random.between(size.div_ceil(2), size);
        let mut trail: Vec<usize> = (0..=length).map(|_| self.random.below(points)).collect();
        if self.random.one_in(3) {
            trail[length] = trail[0];
        }
        self.draw(&trail, 1);
        while let room @ 1.. = size - self.lines.len() {
            let start = trail[self.random.below(trail.len())];
            let others: Vec<usize> = (0..self.random.below(room.min(6))).map(|_| self.random.below(points)).collect();
            match others[..] {
                [other] if self.most_passes > 1 && self.random.one_in(2) => {
                    self.lines.push(Line { from: start, to: other, passes: 2, arrow: false })
                }
                _ => self.circle([start].into_iter().chain(others)),
            }
        }
    }

    /// Draws a shape of at most `size` lines.
    fn shape(&mut self, shape: &str, size: usize, points: usize) {
        // Two points and two lines are kept back for breaking the figure.
        let room = MOST_POINTS - 2;
        match shape {
            "ring" => self.circle(0..size.min(room)),
            "path" => self.draw(&Vec::from_iter(0..(size + 1).min(room)), 1),
            "grid" if size >= 2 => {
                let side = (size / 2).isqrt();
                for line in 0..side {
                    self.circle((0..side).map(|other| line * side + other));
                    self.circle((0..side).map(|other| other * side + line));
                }
            }
            "star" if size >= 2 => (1..(size / 2 + 1).min(room)).for_each(|tip| self.circle([0, tip].into_iter())),
            "chain" if size >= 2 => {
                (1..(size / 2 + 1).min(room)).for_each(|link| self.circle([link - 1, link].into_iter()))
            }
            // Loops of every length through one point, each with its share of arrows: a flow must try paths of every length.
            "rings" => {
                let mut used = 1;
                for length in (1..).take_while(|length| length * (length + 1) / 2 <= size.min(room)) {
                    self.circle([0].into_iter().chain(used..used + length - 1));
                    used += length - 1;
                }
            }
            _ => self.wander(size, points.min(room)),
        }
    }

    /// Returns how many points there are now.
    fn damage(&mut self, how: &str, points: usize) -> usize {
        let plain = |from, to| Line { from, to, passes: 1, arrow: false };
        let index = self.random.below(self.lines.len());
        let chosen = self.lines[index];
        match how {
            "odd" => {
                let other = self.lines[self.random.below(self.lines.len())].to;
                self.lines.extend([plain(chosen.from, points), plain(other, points + 1)]);
            }
            "apart" => self.lines.extend([plain(points, points + 1), plain(points + 1, points)]),
            "arrow" => {
                let index =
                    (index..self.lines.len()).chain(0..index).find(|&index| self.lines[index].arrow).unwrap_or(index);
                let line = self.lines[index];
                self.lines[index] = Line { from: line.to, to: line.from, arrow: true, ..line };
                return points;
            }
            _ => return points,
        }
        points + 2
    }
}

pub fn generate(request: &Request) -> Result<Figure> {
    let words = Words::parse(&request.words, &KEYS)?;
    let mut random = Random::new(request.seed);
    if request.size > MOST_LINES as u64 {
        bail!("a figure has at most {} lines; ask for a smaller --size", thousands(MOST_LINES));
    }
    let size = words.number("size", MOST_LINES)?.unwrap_or(request.size.max(1) as usize);
    let broken = words.choice("broken", &BREAKS)?.map(|index| BREAKS[index]);
    let level = match (words.number("level", 3)?, broken) {
        (Some(1 | 2), Some("arrow")) => bail!("`broken=arrow` needs `level=3`"),
        (None, Some("arrow")) => 3,
        (level, _) => level.unwrap_or([1, 2, 3, 3][random.below(4)]),
    };
    let shape = SHAPES
        [words.choice("shape", &SHAPES)?.unwrap_or(if random.one_in(3) { random.below(SHAPES.len()) } else { 0 })];
    let broken = broken.unwrap_or(if random.one_in(3) {
        BREAKS[random.between(1, if level == 3 { 3 } else { 2 })]
    } else {
        "no"
    });
    let size = if ["odd", "apart"].contains(&broken) { size.saturating_sub(2).max(1) } else { size };
    let points = words.number("points", MOST_POINTS)?.unwrap_or(random.between(1, size + 1));
    let most_passes =
        words.number("passes", MOST_PASSES)?.unwrap_or(random.between(2, 4)).min((MOST_PASSES - 2) / size);
    let arrows = words.number("arrows", 100)?.unwrap_or([20, 50, 80][random.below(3)]);
    let mut pen = Pen {
        random,
        lines: Vec::new(),
        most_passes: if level == 1 { 1 } else { most_passes },
        arrows: if level == 3 { arrows } else { 0 },
    };
    pen.shape(shape, size, points);
    let used = pen.lines.iter().map(|line| line.from.max(line.to) + 1).max().unwrap_or(1);
    let points = pen.damage(broken, used);
    if words.choice("order", &ORDERS)?.is_some_and(|index| ORDERS[index] == "drawn") {
        return Ok(Figure { points, lines: pen.lines });
    }

    // Neither the numbers of the points nor the order and direction of the lines may give the stroke away.
    let Pen { mut random, mut lines, .. } = pen;
    let mut labels: Vec<usize> = (0..points).collect();
    random.shuffle(&mut labels);
    random.shuffle(&mut lines);
    for line in &mut lines {
        let (from, to) = (labels[line.from], labels[line.to]);
        (line.from, line.to) = if !line.arrow && random.one_in(2) { (to, from) } else { (from, to) };
    }
    Ok(Figure { points, lines })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::solve::solve;
    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(1500))]

        #[test]
        fn figures_are_legal_of_their_level_and_drawable_unless_broken(
            seed: u64, size in 1u64..120, level in 1..=3, shape in prop::sample::select(&SHAPES[..]), broken in prop::sample::select(&BREAKS[..3]),
        ) {
            let words = vec![format!("level={level}"), format!("shape={shape}"), format!("broken={broken}")];
            let figure = generate(&Request { seed, size, words }).unwrap();
            prop_assert_eq!(&Figure::parse(figure.to_string().as_bytes()).unwrap(), &figure);
            prop_assert!(figure.lines.iter().all(|line| (level > 1 || line.passes == 1) && (level > 2 || !line.arrow)));
            prop_assert!(broken == "odd" || solve(&figure).is_ok() == (broken == "no"));
        }
    }
}
