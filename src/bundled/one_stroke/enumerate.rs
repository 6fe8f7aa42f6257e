//! Every figure on a few points: each pair has no line, or one of six kinds.

use super::figure::{Figure, Line};

/// Passes, whether there is an arrow, and whether it points to the lower point.
const KINDS: [(usize, bool, bool); 6] =
    [(1, false, false), (2, false, false), (1, true, false), (1, true, true), (2, true, false), (2, true, true)];
const CHOICES: u32 = KINDS.len() as u32 + 1;
/// With one point more there are hundreds of millions.
pub const MOST_POINTS: u64 = 4;

/// How many figures there are, in words if no integer holds it.
pub fn count(points: u64) -> Result<u128, String> {
    let pairs = u128::from(points) * u128::from(points.saturating_sub(1)) / 2;
    let exact = u32::try_from(pairs).ok().and_then(|pairs| u128::from(CHOICES).checked_pow(pairs));
    exact.map(|all| all - 1).ok_or_else(|| format!("{CHOICES}^{pairs} − 1"))
}

fn figure(points: usize, mut code: u32) -> Figure {
    let pairs = (0..points).flat_map(|high| (0..high).map(move |low| (low, high)));
    let lines = pairs.filter_map(|(low, high)| {
        let choice = (code % CHOICES) as usize;
        code /= CHOICES;
        let &(passes, arrow, reversed) = KINDS.get(choice.checked_sub(1)?)?;
        let (from, to) = if reversed { (high, low) } else { (low, high) };
        Some(Line { from, to, passes, arrow })
    });
    Figure { points, lines: lines.collect() }
}

/// Fewest lines first, then fewest passes, then fewest arrows.
pub fn figures(points: usize) -> impl Iterator<Item = Figure> {
    let mut codes: Vec<u32> = (1..CHOICES.pow((points * (points - 1) / 2) as u32)).collect();
    codes.sort_by_cached_key(|&code| {
        let figure = figure(points, code);
        (figure.lines.len() as u8, figure.passes() as u8, figure.lines.iter().filter(|line| line.arrow).count() as u8)
    });
    codes.into_iter().map(move |code| figure(points, code))
}
