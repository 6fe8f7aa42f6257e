//! Places in a file, and the few lines round one.

use std::io::{self, BufRead, Read};

use serde::{Deserialize, Serialize};

use super::is_space;
use crate::base::blob::{Blob, SMALL};
use crate::base::error::{Context, Result};
use crate::base::text;

const LINES_BEFORE: usize = 2;
const LINES_KEPT: usize = 12;
const BYTES_KEPT: usize = 240;
/// How much of a long line is shown before the place.
const LEAD_IN: u64 = 24;

/// The offset just after the last byte before `end` that `is_boundary`, or 0.
fn back_to(data: &Blob, mut end: u64, is_boundary: impl Fn(u8) -> bool) -> io::Result<u64> {
    while end > 0 {
        let start = end.saturating_sub(SMALL);
        let block = data.slice(start, end - start).map_err(io::Error::other)?;
        if let Some(place) = block.iter().rposition(|&byte| is_boundary(byte)) {
            return Ok(start + place as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

/// Where a comparison can begin so as to see the whole of the token or the whitespace at `offset`:
/// the start of the last token that begins before it.
pub(super) fn piece_start(data: &Blob, offset: u64) -> io::Result<u64> {
    back_to(data, back_to(data, offset, |byte| !is_space(byte))?, is_space)
}

fn each_block(data: &Blob, start: u64, end: u64, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut reader = data.reader_from(start).take(end - start);
    while let block @ [_, ..] = reader.fill_buf()? {
        let count = block.len();
        visit(block);
        reader.consume(count);
    }
    Ok(())
}

fn line_number(data: &Blob, offset: u64) -> io::Result<u64> {
    let mut line = 1;
    each_block(data, 0, offset, |block| line += memchr::memchr_iter(b'\n', block).count() as u64)?;
    Ok(line)
}

/// A line, and a token on it, both from 1.
pub(super) struct Place {
    pub line: u64,
    pub token: u64,
}

impl Place {
    pub fn of(data: &Blob, offset: u64) -> io::Result<Self> {
        let (mut token, mut in_token) = (1, false);
        each_block(data, back_to(data, offset, |byte| byte == b'\n')?, offset, |block| {
            for &byte in block {
                token += u64::from(in_token && is_space(byte));
                in_token = !is_space(byte);
            }
        })?;
        Ok(Self { line: line_number(data, offset)?, token })
    }
}

/// A window on a file, as text that is safe to show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the first line, from 1.
    pub first_line: u64,
    pub lines: Vec<String>,
    /// Which of `lines` holds the place. It is one past the last when the place is the end of the file.
    pub focus: usize,
    /// Whether the file goes on after these lines.
    pub more: bool,
    pub bytes: u64,
}

impl Excerpt {
    pub fn head(data: &Blob) -> Result<Self> {
        Self::around(data, 0)
    }

    pub fn around(data: &Blob, offset: u64) -> Result<Self> {
        Self::read(data, offset).cannot("read test data")
    }

    fn read(data: &Blob, offset: u64) -> io::Result<Self> {
        let line_start = |end| back_to(data, end, |byte| byte == b'\n');
        let mut start = line_start(offset)?;
        let column = offset - start;
        let mut focus = 0;
        while focus < LINES_BEFORE && start > 0 {
            start = line_start(start - 1)?;
            focus += 1;
        }
        let mut reader = data.reader_from(start);
        let mut lines = Vec::new();
        while lines.len() < LINES_KEPT && !reader.fill_buf()?.is_empty() {
            let mut line = Vec::new();
            if lines.len() == focus && column > 2 * LEAD_IN {
                reader = data.reader_from(offset - LEAD_IN);
                line.extend("…".as_bytes());
            }
            (&mut reader).take(BYTES_KEPT as u64).read_until(b'\n', &mut line)?;
            if line.pop_if(|last| *last == b'\n').is_none() && reader.skip_until(b'\n')? > 1 {
                line.extend("…".as_bytes());
            }
            lines.push(text::escape(line));
        }
        let more = !reader.fill_buf()?.is_empty();
        Ok(Self { first_line: line_number(data, start)?, lines, focus, more, bytes: data.len() })
    }
}
