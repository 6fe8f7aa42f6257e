//! An output against an answer, as a stream: memory does not grow with either, unless order does not count.

mod compare;
mod excerpt;
mod likeness;
mod line_ends;
mod marks;
mod number;
mod scanner;
mod shared;
mod stock;

use serde::{Deserialize, Serialize};

pub use self::compare::{Compared, Difference, compare, is_blank};
pub use self::excerpt::{Excerpt, Extent};
pub use self::likeness::Likeness;
pub use self::number::Tolerance;
pub use self::shared::Shared;
pub use self::stock::Stock;

/// What whitespace means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The same words in the same order
    #[default]
    Tokens,
    /// The same words on the same lines
    Lines,
    /// The same text, but for spaces at the ends of lines and blank lines at the end
    Trimmed,
    /// The same whitespace too
    Exact,
    // Only a package asks for the rest. Each is `Trimmed`, with a further rule that `line_ends` has.
    #[value(skip)]
    #[serde(skip_deserializing)]
    Hydro,
    #[value(skip)]
    #[serde(skip_deserializing)]
    HydroStrict,
    #[value(skip)]
    #[serde(skip_deserializing)]
    Fcmp,
}

impl Mode {
    fn adds_to_trimmed(self) -> bool {
        matches!(self, Self::Hydro | Self::HydroStrict | Self::Fcmp)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    /// ASCII letters only.
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    pub stock: Option<Stock>,
}

impl Comparison {
    pub fn ignores_order(&self) -> bool {
        self.stock.is_some_and(Stock::ignores_order)
    }
}

/// Whitespace as the ICPC format has it. Rust's own test leaves out the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
