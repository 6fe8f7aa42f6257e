//! The oracle: a stroke, or the reason that there is none.

use super::figure::{Figure, Line};
use super::network::Network;

#[derive(Debug)]
pub enum Obstacle {
    /// Two points with lines that no lines join.
    Pieces(usize, usize),
    OddPoints(Vec<usize>),
    /// Whether each point is in a set that arrows leave more often than any stroke can enter it.
    Arrows(Vec<bool>),
}

pub fn solve(figure: &Figure) -> Result<Vec<u32>, Obstacle> {
    let odd = figure.odd_points();
    let mut lines = figure.lines.clone();
    match odd[..] {
        [] => {}
        // A plain line between the two ends closes the stroke, and the flow chooses which end comes first.
        [from, to] => lines.push(Line { from, to, passes: 1, arrow: false }),
        _ => return Err(Obstacle::OddPoints(odd)),
    }
    let mut network = Network::new(figure.points, &lines);
    let first = lines[0].from;
    let joined = network.piece_of(first);
    if let Some(apart) = lines.iter().find(|line| !joined[line.from]) {
        return Err(Obstacle::Pieces(first, apart.from));
    }
    network.balance().map_err(Obstacle::Arrows)?;
    let start = if odd.is_empty() { first } else { network.cut_last_line() };
    Ok(network.walk(start))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::super::figure::small_figures;
    use super::super::{enumerate, trace};
    use super::*;

    /// Tries every way on from `point`, once per state. It knows nothing of degrees, pieces or flow.
    fn backtrack(lines: &mut [Line], point: usize, tried: &mut HashSet<(usize, Vec<usize>)>) -> bool {
        if !tried.insert((point, lines.iter().map(|line| line.passes).collect())) {
            return false;
        }
        lines.iter().all(|line| line.passes == 0)
            || (0..lines.len()).any(|index| {
                let Line { from, to, passes, arrow } = lines[index];
                if passes == 0 || (from != point && (arrow || to != point)) {
                    return false;
                }
                lines[index].passes -= 1;
                let finished = backtrack(lines, from + to - point, tried);
                lines[index].passes += 1;
                finished
            })
    }

    /// Returns whether the figure can be drawn.
    fn hold_to_backtracking(figure: &Figure) -> bool {
        let mut tried = HashSet::new();
        let drawable = (0..figure.points).any(|start| backtrack(&mut figure.lines.clone(), start, &mut tried));
        let solved = solve(figure);
        assert_eq!(solved.is_ok(), drawable, "{figure}");
        if let Ok(stroke) = solved {
            assert_eq!(trace::follow(figure, trace::write(&stroke).as_bytes()).unwrap().fault, None, "{figure}");
        }
        drawable
    }

    #[test]
    fn agrees_with_backtracking_on_the_whole_enumeration() {
        for (points, figures, drawable) in [(2, 6, 4), (3, 342, 174), (4, 117_648, 30_742)] {
            let outcomes: Vec<bool> = enumerate::figures(points).map(|figure| hold_to_backtracking(&figure)).collect();
            assert_eq!((outcomes.len(), outcomes.iter().filter(|&&drawn| drawn).count()), (figures, drawable));
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(4000))]

        #[test]
        fn agrees_with_backtracking_on_random_figures(figure in small_figures()) {
            hold_to_backtracking(&figure);
        }
    }
}
