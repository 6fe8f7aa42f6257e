//! A board for people: its solution as text, and a drawing.

use super::board::Board;
use super::table;
use crate::base::units::counted;

/// Boards side by side that fit in 80 columns.
const ABREAST: usize = 4;

/// A caption and four rows. The piece at `marked` is in brackets.
fn panel(caption: String, board: Board, marked: Option<usize>) -> Vec<String> {
    let piece = |cell| {
        let letter = if board.is_black(cell) { 'b' } else { 'w' };
        if marked == Some(cell) { format!("[{letter}]") } else { format!(" {letter} ") }
    };
    [caption].into_iter().chain((0..4).map(|row| (4 * row..4 * row + 4).map(piece).collect())).collect()
}

pub fn explain(start: Board) -> String {
    let (mut panels, mut board) = (Vec::new(), start);
    let cells = table::moves(start);
    for (number, &cell) in (1..).zip(cells.iter().flatten()) {
        panels.push(panel(format!("{number}: row {}, col {}", cell / 4 + 1, cell % 4 + 1), board, Some(cell)));
        board = board.after(cell);
    }
    let goal = if board == Board::WHITE { "all white" } else { "all black" };
    panels.push(panel(if cells.is_some() { goal } else { "the board" }.into(), board, None));
    let mut text = match cells {
        None => "No set of moves makes this board one colour. Only 1 board in 16 can be solved.\n".into(),
        Some(cells) if cells.is_empty() => format!("The board is already {goal}.\n"),
        Some(cells) => format!(
            "{}, in any order. Each turns the piece in brackets and its neighbours.\n",
            counted(cells.len(), "move")
        ),
    };
    for band in panels.chunks(ABREAST) {
        for line in 0..5 {
            text.extend(["\n", band.iter().map(|panel| format!("{:19}", panel[line])).collect::<String>().trim_end()]);
        }
        text.push('\n');
    }
    text
}

/// The board, with the cells of a shortest solution ringed.
pub fn svg(board: Board) -> String {
    let cells = table::moves(board).unwrap_or_default();
    let pieces = (0..16).map(|cell| {
        let (x, y) = (30 + 48 * (cell % 4), 30 + 48 * (cell / 4));
        let fill = if board.is_black(cell) { "#222" } else { "#fff" };
        let (stroke, width) = if cells.contains(&cell) { ("#d9480f", 4) } else { ("#555", 1) };
        format!(r#"<circle cx="{x}" cy="{y}" r="19" fill="{fill}" stroke="{stroke}" stroke-width="{width}"/>"#)
    });
    let caption = if cells.is_empty() { "" } else { "ringed: a shortest solution" };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="204" height="224"><rect width="204" height="224" rx="8" fill="#e9dfc8"/>{}<text x="102" y="214" text-anchor="middle" font-family="sans-serif" font-size="12">{caption}</text></svg>"##,
        pieces.collect::<String>()
    )
}
