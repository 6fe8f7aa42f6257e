//! The order of growth that fits some measurements best.

use crate::judging::{Fit, Point};

/// Only the largest points are fitted, since lower terms blur the smaller ones.
const FITTED: usize = 4;
const FEWEST: usize = 3;
/// A fit is poor if the points stray from it by more than this, as the root mean square of their logarithms.
const POOR: f64 = 0.2;
/// A point must also lie this part above the lowest to stand out.
const NOISE_PART: f64 = 0.25;
/// A slope above this is taken for an exponential.
const STEEPEST: f64 = 4.6;

/// A power of the variable, perhaps times its logarithm. `#` stands for its name.
struct Order {
    written: &'static str,
    power: f64,
    has_log: bool,
}

const ORDERS: [Order; 7] = [
    Order { written: "√#", power: 0.5, has_log: false },
    Order { written: "#", power: 1.0, has_log: false },
    Order { written: "# log #", power: 1.0, has_log: true },
    Order { written: "#√#", power: 1.5, has_log: false },
    Order { written: "#²", power: 2.0, has_log: false },
    Order { written: "#³", power: 3.0, has_log: false },
    Order { written: "#⁴", power: 4.0, has_log: false },
];

impl Order {
    /// The logarithm of its value.
    fn ln(&self, at: f64) -> f64 {
        self.power * at.ln() + if self.has_log { (at + 1.0).ln().ln() } else { 0.0 }
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Of the line through the points, by least squares.
fn slope(points: &[[f64; 2]]) -> f64 {
    let [x, y] = [0, 1].map(|axis| mean(points.iter().map(|point| point[axis])));
    mean(points.iter().map(|point| (point[0] - x) * (point[1] - y)))
        / mean(points.iter().map(|point| (point[0] - x).powi(2)))
}

/// How far points, whose values are logarithms, stray from a curve that may be moved up or down.
fn straying(points: &[[f64; 2]], curve: &dyn Fn(f64) -> f64) -> f64 {
    let gaps = || points.iter().map(|&[at, value]| value - curve(at));
    let shift = mean(gaps());
    mean(gaps().map(|gap| (gap - shift).powi(2))).sqrt()
}

/// What is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Resource {
    /// In milliseconds.
    Time,
    /// In KiB.
    Memory,
}

impl Resource {
    /// The least difference that means anything. The floor under a peak of memory moves by about 1 MiB.
    fn noise(self) -> f64 {
        if self == Self::Time { 1.5 } else { 1536.0 }
    }

    /// The parts of the least value that may be what a program uses before it does any work. A small program's peak of
    /// memory is that of the process which started it, and says nothing of its own.
    fn bases(self) -> &'static [f64] {
        if self == Self::Time { &[1.0] } else { &[1.0, 0.75, 0.5, 0.25, 0.0] }
    }
}

fn least(points: &[Point]) -> f64 {
    points.iter().map(|point| point.value).fold(f64::INFINITY, f64::min)
}

/// The largest finished runs, as far back as they keep rising and stand out from the least value. None if they are too
/// few to fit.
fn telling(points: &[Point], resource: Resource) -> Option<Vec<Point>> {
    let floor = least(points) + resource.noise().max(least(points) * NOISE_PART);
    let mut telling: Vec<Point> = Vec::new();
    for &point in points.iter().rev().filter(|point| !point.killed).take(FITTED) {
        if point.value < floor || telling.first().is_some_and(|above| point.value > above.value) {
            break;
        }
        telling.insert(0, point);
    }
    // The floor under a peak of memory can rise by half during a search, so a point near it is used only if needed.
    if resource == Resource::Memory && telling.len() > FEWEST && telling[0].value < 2.0 * least(points) {
        telling.remove(0);
    }
    (telling.len() >= FEWEST).then_some(telling)
}

pub fn can_fit(points: &[Point], resource: Resource) -> bool {
    telling(points, resource).is_some()
}

/// `points` rise in the variable.
pub fn fit(points: &[Point], variable: &str, resource: Resource, limit: f64) -> Option<Fit> {
    let telling = telling(points, resource)?;
    let above = |base: f64| Vec::from_iter(telling.iter().map(|point| [point.at as f64, (point.value - base).ln()]));
    let bases = resource.bases().iter().map(|part| part * least(points));
    let candidates = bases.flat_map(|base| ORDERS.iter().map(move |order| (base, order)));
    let stray = |&(base, order): &(f64, &Order)| straying(&above(base), &|at| order.ln(at));
    let (base, nearest) = candidates.min_by(|one, other| stray(one).total_cmp(&stray(other)))?;
    let fitted = above(base);
    let &[last_at, last_value] = fitted.last()?;
    let exponent = slope(&Vec::from_iter(fitted.iter().map(|&[at, value]| [at.ln(), value])));
    let (rate, is_exponential) = (slope(&fitted), exponent > STEEPEST);
    let curve = |at: f64| if is_exponential { rate * at } else { nearest.ln(at) };
    let expected = |at: u64| base + (last_value + curve(at as f64) - curve(last_at)).exp();
    // A run that was cut short took at least what it shows.
    let is_contradicted = points.iter().any(|point| point.killed && expected(point.at) < point.value / 2.0);
    let poor = is_contradicted || straying(&fitted, &curve) > POOR;
    let name = if variable.contains([' ', '^']) { format!("({variable})") } else { variable.into() };
    Some(Fit {
        order: if is_exponential { "exponential".into() } else { nearest.written.replace('#', &name) },
        exponent: (exponent * 100.0).round() / 100.0,
        poor,
        crosses_limit_at: crossing(points, limit, expected).filter(|_| !poor),
    })
}

/// Where the curve passes the limit, to two digits, and between the points that were measured on either side of it.
fn crossing(points: &[Point], limit: f64, expected: impl Fn(u64) -> f64) -> Option<u64> {
    let over = points.iter().find(|point| point.value > limit).map(|point| point.at);
    let under =
        points.iter().filter(|point| !point.killed && over.is_none_or(|over| point.at < over)).map(|point| point.at);
    let (least, most) = (under.max()?, over.or(Some(1 << 60).filter(|&far| expected(far) > limit))?);
    let (mut low, mut high) = (least, most);
    while low + 1 < high {
        let middle = low.midpoint(high);
        if expected(middle) > limit { high = middle } else { low = middle }
    }
    let unit = 10u64.pow(high.ilog10().saturating_sub(1));
    Some(((high + unit / 2) / unit * unit).min(most).max(least))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Up to 256,000, with a base of 1.
    fn doubling(cost: impl Fn(f64) -> f64) -> Vec<Point> {
        let sizes = [1].into_iter().chain((0..9).map(|step| 1000 << step));
        sizes.map(|at| Point { at, value: 1.0 + cost(at as f64), killed: false }).collect()
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(100))]

        #[test]
        fn a_square_is_found_through_noise_with_its_crossing(noise in prop::collection::vec(0.92..1.08f64, 20)) {
            let points = doubling(|n| n * n / 1e7 * noise[n.log2() as usize]);
            let fit = fit(&points, "n", Resource::Time, 1000.0).unwrap();
            prop_assert_eq!((fit.order.as_str(), fit.poor), ("n²", false));
            prop_assert!((90_000..=110_000).contains(&fit.crosses_limit_at.unwrap()));
        }
    }

    #[test]
    fn each_order_is_told_from_its_neighbours_and_may_cross_beyond_the_points() {
        let order = |cost: fn(f64) -> f64| fit(&doubling(cost), "|s|", Resource::Time, 1e9).unwrap().order;
        assert_eq!(order(|n| n / 1e3), "|s|");
        assert_eq!(order(|n| n * n.ln() / 1e3), "|s| log |s|");
        assert_eq!(order(|n| n * n.sqrt() / 1e5), "|s|√|s|");
        assert_eq!(fit(&doubling(|n| n / 1e3), "n", Resource::Time, 2001.0).unwrap().crosses_limit_at, Some(2_000_000));
        let steep =
            Vec::from_iter([1, 12, 15, 18, 22].map(|at| Point { at, value: (at as f64).exp2() / 1e3, killed: false }));
        let fit = fit(&steep, "n", Resource::Time, 20_000.0).unwrap();
        assert_eq!((fit.order.as_str(), fit.crosses_limit_at), ("exponential", Some(25)));
    }

    #[test]
    fn a_floor_under_the_peak_of_memory_does_not_bend_its_order() {
        for (scale, later_floor) in [(5e5, 3000.0), (1e6, 4200.0), (8e5, 4500.0)] {
            let points = doubling(|n| (500.0 + n * n / scale).max(if n < 1e4 { 3000.0 } else { later_floor }));
            let fit = fit(&points, "n", Resource::Memory, 1e6).unwrap();
            assert_eq!((fit.order.as_str(), fit.poor), ("n²", false));
        }
    }

    #[test]
    fn steps_and_a_cliff_are_poor_fits_and_noise_is_none() {
        let steps = fit(&doubling(|n| if n < 1e5 { n / 1e3 } else { 3000.0 }), "n", Resource::Time, 1e4).unwrap();
        assert!(steps.poor && steps.crosses_limit_at.is_none(), "{steps:?}");
        let mut cliff = doubling(|n| n / 1e3);
        cliff[9] = Point { value: 2400.0, killed: true, ..cliff[9] };
        assert!(fit(&cliff, "n", Resource::Time, 2000.0).unwrap().poor);
        assert_eq!(fit(&doubling(|n| n / 2e5), "n", Resource::Time, 2000.0), None);
    }
}
