//! What a problem's statement and the sources of its solutions give away about its inputs.

/// One place at which a program reads a token.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Read {
    /// The variable that it reads into, if there is one.
    pub name: Option<String>,
    pub into: Target,
    /// The smallest dimension of the array that it reads into, if it reads into one of a fixed size.
    pub room: Option<i128>,
    /// The loops around it, outermost first. Nothing if they are not known.
    pub loops: Option<Vec<Trips>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// An integer of at most 32 bits.
    Narrow,
    Text,
    /// A wide integer, a real number, or something that could not be told.
    #[default]
    Other,
}

/// How many times a loop goes round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trips {
    /// The value of a variable, and so many more.
    Counted {
        name: String,
        plus: i64,
    },
    Unknown,
}

impl Trips {
    /// From `n`, `n - 1` or `n+2`.
    pub fn of(count: &str) -> Self {
        let count = count.replace(' ', "");
        let (name, plus) = count.split_at(count.find(['+', '-']).unwrap_or(count.len()));
        let is_name =
            name.starts_with(char::is_alphabetic) && name.chars().all(|own| own.is_alphanumeric() || own == '_');
        match if plus.is_empty() { Ok(0) } else { plus.parse::<i8>() } {
            Ok(plus) if is_name => Self::Counted { name: name.into(), plus: plus.into() },
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clues {
    /// For each source whose reads could be told, those in the order in which they are made. The statement's come first.
    pub reads: Vec<Vec<Read>>,
    /// The letters that something is compared with.
    pub letters: Vec<u8>,
}
