//! Solving a figure for a player, in the player's own names.

use super::figure::{Figure, LONGEST_TEXT};
use super::solve::solve;
use super::trace::IMPOSSIBLE;
use super::typed::{self, EXAMPLE, Named};
use super::{explain, picture};
use crate::base::blob::Blob;
use crate::base::error::{Result, error};
use crate::base::notice::Notice;
use crate::problem::Solved;

/// `None` if it is written as a case.
fn read(input: &Blob) -> Result<Option<Named>> {
    let bytes = input.slice(0, LONGEST_TEXT)?;
    let Err(as_case) = Figure::parse(&bytes) else { return Ok(None) };
    let text = String::from_utf8_lossy(&bytes);
    let is_case = input.len() > LONGEST_TEXT || typed::is_meant_as_case(&text);
    let named = if is_case { Err(as_case) } else { typed::parse(&text) };
    named.map(Some).map_err(|fault| error!("{fault}\n{EXAMPLE}"))
}

pub fn solve_as_typed(input: &Blob) -> Result<Option<Solved>> {
    let Some(Named { figure, names }) = read(input)? else { return Ok(None) };
    Notice::FigureRead { points: figure.points, lines: figure.lines.len() }.say();
    let stroke = solve(&figure).unwrap_or_default();
    let points = Vec::from_iter(stroke.iter().map(|&point| names[point as usize].as_str()));
    let answer = if points.is_empty() { IMPOSSIBLE.into() } else { points.join(" ") };
    Ok(Some(Solved {
        answer: (answer + "\n").into(),
        explanation: Some(explain::explain(&figure, &|point| names[point].clone())),
        picture: picture::for_player(&figure, &stroke, &names),
    }))
}
