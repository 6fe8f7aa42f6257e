//! What the sources of a problem's solutions give away about its inputs.

/// One place at which a program reads a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    pub into: Target,
    /// The smallest dimension of the array that it reads into, if it reads into one of a fixed size.
    pub room: Option<i128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An integer of at most 32 bits.
    Narrow,
    Text,
    /// A wide integer, a real number, or something that could not be told.
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clues {
    /// For each source whose reads could be told, those in the order in which they are written.
    pub reads: Vec<Vec<Read>>,
    /// The letters that something is compared with.
    pub letters: Vec<u8>,
}

impl Clues {
    /// The reads of the token with this number, from each source that has one read for each of a layout's `tokens`.
    pub fn reads_of(&self, token: usize, tokens: usize) -> Vec<Read> {
        self.reads.iter().filter(|reads| reads.len() == tokens).map(|reads| reads[token]).collect()
    }

    /// Whether some source's reads could be matched with the layout, and each of those reads the token so.
    pub fn all_read(&self, token: usize, tokens: usize, into: Target) -> bool {
        let reads = self.reads_of(token, tokens);
        !reads.is_empty() && reads.iter().all(|read| read.into == into)
    }
}
