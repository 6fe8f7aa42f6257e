//! Safe text, units and random numbers: what `spec` shares with the rest of `judge`.

#![forbid(unsafe_code)]

pub mod random;
pub mod text;
pub mod units;
