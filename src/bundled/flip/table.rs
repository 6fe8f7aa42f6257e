//! The answer to every board, by a search outward from the two goals.

use std::collections::VecDeque;
use std::sync::LazyLock;

use super::board::Board;

/// Each answer as it is printed. A board's *class* is an index here.
pub const ANSWERS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "Impossible"];

/// For each board that can be solved, the set of cells to move at.
static MOVES: LazyLock<Vec<Option<u16>>> = LazyLock::new(|| {
    let mut moves = vec![None; 1 << 16];
    let mut queue = VecDeque::from([(Board::WHITE, 0), (Board::BLACK, 0)]);
    queue.iter().for_each(|(goal, _)| moves[usize::from(goal.0)] = Some(0));
    while let Some((board, cells)) = queue.pop_front() {
        for cell in 0..16 {
            let next = board.after(cell);
            if moves[usize::from(next.0)].is_none() {
                moves[usize::from(next.0)] = Some(cells | 1 << cell);
                queue.push_back((next, cells | 1 << cell));
            }
        }
    }
    moves
});

/// The boards of each class, simplest first.
pub static CLASSES: LazyLock<[Vec<Board>; 8]> = LazyLock::new(|| {
    let mut classes: [Vec<Board>; 8] = Default::default();
    Board::all().into_iter().for_each(|board| classes[class(board)].push(board));
    classes
});

/// The cells of a shortest solution.
pub fn moves(board: Board) -> Option<Vec<usize>> {
    MOVES[usize::from(board.0)].map(|cells| (0..16).filter(|cell| cells >> cell & 1 == 1).collect())
}

pub fn class(board: Board) -> usize {
    MOVES[usize::from(board.0)].map_or(ANSWERS.len() - 1, |cells| cells.count_ones() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_histogram_is_the_known_one() {
        assert_eq!(CLASSES.each_ref().map(Vec::len), [2, 32, 228, 880, 1562, 1136, 256, 61_440]);
    }

    /// Shares nothing with the search: moves are shifts and masks, and every subset of them is tried.
    #[test]
    fn a_pass_over_all_move_subsets_agrees_on_every_board() {
        let mut fewest = vec![u32::MAX; 1 << 16];
        for cells in 0..=u16::MAX {
            let turned = cells ^ (cells << 4) ^ (cells >> 4) ^ ((cells & 0x7777) << 1) ^ ((cells & 0xeeee) >> 1);
            for board in [turned, !turned] {
                fewest[usize::from(board)] = fewest[usize::from(board)].min(cells.count_ones());
            }
        }
        for board in Board::all() {
            let expected = fewest[usize::from(board.0)];
            assert_eq!(
                ANSWERS[class(board)],
                if expected == u32::MAX { "Impossible".into() } else { expected.to_string() }
            );
        }
    }

    #[test]
    fn the_moves_reach_a_goal() {
        for board in Board::all() {
            let end = moves(board).map(|cells| cells.into_iter().fold(board, Board::after));
            assert!([None, Some(Board::WHITE), Some(Board::BLACK)].contains(&end));
        }
    }

    #[test]
    fn mirroring_transposing_and_swapping_colours_change_nothing() {
        let mapped = |board: Board, to: fn(usize) -> usize| {
            Board((0..16).map(|cell| u16::from(board.is_black(cell)) << to(cell)).sum())
        };
        for board in Board::all() {
            let images =
                [mapped(board, |cell| cell ^ 3), mapped(board, |cell| cell % 4 * 4 + cell / 4), Board(!board.0)];
            assert_eq!(images.map(class), [class(board); 3]);
        }
    }
}
