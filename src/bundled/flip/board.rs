//! A board and its text.

use std::fmt;

use crate::base::text::quote;

/// Bit `4·row + column` is set where the piece is black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board(pub u16);

impl Board {
    pub const WHITE: Self = Self(0);
    pub const BLACK: Self = Self(u16::MAX);

    /// Every board, in the order of [`Board::complexity`].
    pub fn all() -> Vec<Self> {
        let mut boards: Vec<Self> = (0..=u16::MAX).map(Self).collect();
        boards.sort_by_key(|board| board.complexity());
        boards
    }

    /// Fewest black pieces first.
    pub fn complexity(self) -> (u32, u16) {
        (self.0.count_ones(), self.0)
    }

    pub fn is_black(self, cell: usize) -> bool {
        self.0 >> cell & 1 == 1
    }

    /// The board after a move at `cell`.
    pub fn after(self, cell: usize) -> Self {
        let is_turned = |other: &usize| (other / 4).abs_diff(cell / 4) + (other % 4).abs_diff(cell % 4) <= 1;
        Self((0..16).filter(is_turned).fold(self.0, |bits, other| bits ^ 1 << other))
    }

    /// Reads exactly four lines of four letters.
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let mut bits = 0;
        for offset in 0..=20 {
            let (row, column) = (offset / 5, offset % 5);
            let expected = match (row, column, text.get(offset)) {
                (4, _, None) | (0..4, 4, Some(b'\n')) | (0..4, 0..4, Some(b'w')) => continue,
                (0..4, 0..4, Some(b'b')) => {
                    bits |= 1 << (4 * row + column);
                    continue;
                }
                (4, ..) => "the end of the input after four lines",
                (_, 4, _) => "the end of the line after four letters",
                _ => "`b` or `w`",
            };
            let found = match text[offset..].utf8_chunks().next() {
                None => "the end of the input".into(),
                Some(_) if text[offset] == b'\n' => {
                    if column == 0 { "an empty line" } else { "the end of the line" }.into()
                }
                Some(chunk) => quote(&text[offset..][..chunk.valid().chars().next().map_or(1, char::len_utf8)]),
            };
            return Err(format!("line {}, column {}: expected {expected}, found {found}", row + 1, column + 1));
        }
        Ok(Self(bits))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (0..16).try_for_each(|cell| {
            out.write_str(if self.is_black(cell) { "b" } else { "w" })?;
            out.write_str(if cell % 4 == 3 { "\n" } else { "" })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(512))]

        #[test]
        fn a_board_reads_back_and_a_changed_byte_is_located(bits: u16, offset in 0usize..20, byte: u8) {
            let mut text = Board(bits).to_string().into_bytes();
            prop_assert_eq!(Board::parse(&text), Ok(Board(bits)));
            prop_assert!(Board::parse(&text[..offset]).is_err());
            prop_assert!(Board::parse(&[&text[..], &[byte]].concat()).is_err());
            prop_assume!(!b"bw\n".contains(&byte));
            text[offset] = byte;
            let place = format!("line {}, column {}:", offset / 5 + 1, offset % 5 + 1);
            prop_assert!(Board::parse(&text).unwrap_err().starts_with(&place));
        }
    }
}
