//! Words of a given length for a pattern, with the textures that break string algorithms.

use crate::pattern::{Letters, Pattern};
use judge_primitives::random::Random;

/// The length from which a Thue–Morse word and its opposite have the same hash.
pub const BLOCK: usize = 1024;

/// How the letters of a word follow each other. A slot keeps one for a whole run of its scope, as it does an aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    Uniform,
    /// So many different letters at most.
    Few(usize),
    Periodic(usize),
    /// One letter, and another once in so many places.
    Mostly(usize),
    /// Runs of one letter that are about this long.
    Runs(usize),
    /// One letter until the last place.
    OddEnd,
    OddStart,
    OddMiddle,
    Halves,
    /// So many letters in turn.
    Cycle(usize),
    Palindrome,
    ThueMorse,
    /// Whole blocks of the Thue–Morse word, with its two letters swapped in every other word. Two such words of one
    /// length have the same polynomial hash modulo 2^64, whatever its odd base.
    ThueMorseBlocks,
    Fibonacci,
}

#[derive(Clone)]
pub struct Speller {
    pub texture: Texture,
    /// Picks the letters that the texture uses.
    pub salt: usize,
    /// Rises by one from each word to the next.
    pub turn: usize,
}

impl Speller {
    pub const UNIFORM: Self = Self { texture: Texture::Uniform, salt: 0, turn: 0 };

    pub fn new(random: &mut Random) -> Self {
        let texture = match random.below(20) {
            0..6 => Texture::Uniform,
            6..8 => Texture::Few(1),
            8..11 => Texture::Few(random.between(2, 3)),
            11..13 => Texture::Periodic(random.between(2, 7)),
            13..15 => Texture::Mostly(3 << random.below(6)),
            15 => Texture::Runs(2 << random.below(6)),
            16 => Texture::OddEnd,
            17 => Texture::Palindrome,
            18 => Texture::ThueMorse,
            _ => Texture::Fibonacci,
        };
        Self { texture, salt: if random.one_in(3) { 0 } else { random.below(1 << 20) }, turn: 0 }
    }

    /// Appends `count` letters.
    fn letters(&self, letters: Letters, count: usize, word: &mut Vec<u8>, random: &mut Random) {
        /// 2^64 divided by the square of the golden ratio, whose multiples spell the Fibonacci word.
        const GOLDEN: u64 = 0x61c8_8646_80b5_83eb;
        let (mut alphabet, mut size, start) = ([0; 128], 0, word.len());
        for letter in letters.iter() {
            (alphabet[size], size) = (letter, size + 1);
        }
        let alphabet = &alphabet[..size];
        let nth = |rank: usize| alphabet[(self.salt + rank) % size];
        for place in 0..count {
            let letter = match self.texture {
                Texture::Few(few) => nth(random.below(few)),
                Texture::Periodic(period) if place >= period => word[word.len() - period],
                Texture::Periodic(_) => nth(random.below(3)),
                Texture::Mostly(rarity) if !random.one_in(rarity) => nth(0),
                Texture::Runs(length) if place > 0 && !random.one_in(length) => word[word.len() - 1],
                Texture::OddEnd => nth(usize::from(place + 1 == count)),
                Texture::OddStart => nth(usize::from(place == 0)),
                Texture::OddMiddle => nth(usize::from(place == count / 2)),
                Texture::Halves => nth(usize::from(2 * place >= count)),
                Texture::Cycle(period) => nth(place % period),
                Texture::ThueMorseBlocks if count >= BLOCK && place >= count / BLOCK * BLOCK => nth(0),
                Texture::ThueMorseBlocks => nth((place.count_ones() as usize + self.turn) % 2),
                Texture::Palindrome if 2 * place >= count => word[start + count - 1 - place],
                Texture::ThueMorse => nth(place.count_ones() as usize % 2),
                Texture::Fibonacci => nth(usize::from((place as u64 + 2).wrapping_mul(GOLDEN) < GOLDEN)),
                _ => alphabet[random.below(size)],
            };
            word.push(letter);
        }
    }

    /// Appends a word of the pattern, of the length `wanted` if that can be done without looking ahead.
    pub fn spell(&self, pattern: &Pattern<usize>, wanted: usize, word: &mut Vec<u8>, random: &mut Random) {
        let end = word.len() + wanted;
        match pattern {
            Pattern::Letter(letters) => Self::UNIFORM.letters(*letters, 1, word, random),
            Pattern::Choice(pieces) => {
                let fitting: Vec<_> = pieces.iter().filter(|piece| piece.lengths().contains(&wanted)).collect();
                let nearest = || pieces.iter().min_by_key(|piece| piece.lengths().start().abs_diff(wanted));
                if let Some(piece) = fitting.get(random.below(fitting.len())).copied().or_else(nearest) {
                    self.spell(piece, wanted, word, random);
                }
            }
            Pattern::Sequence(pieces) => {
                for (index, piece) in pieces.iter().enumerate() {
                    let rest = Pattern::lengths_of_all(&pieces[index + 1..]);
                    let share = share(piece, rest.into_inner(), end.saturating_sub(word.len()), random);
                    self.spell(piece, share, word, random);
                }
            }
            Pattern::Repeat { piece, least, most } => {
                let (shortest, longest) = piece.lengths().into_inner();
                let most = most.unwrap_or(usize::MAX).min(wanted / shortest.max(1)).max(*least);
                let rounds = random.between(wanted.div_ceil(longest.max(1)).clamp(*least, most), most);
                if let Pattern::Letter(letters) = **piece {
                    return self.letters(letters, rounds, word, random);
                }
                // A piece that may be empty needs no more rounds than there are letters.
                for later in (0..if shortest == 0 { rounds.min(wanted) } else { rounds }).rev() {
                    let rest = (shortest.saturating_mul(later), longest.saturating_mul(later));
                    self.spell(piece, share(piece, rest, end.saturating_sub(word.len()), random), word, random);
                }
            }
        }
    }
}

/// How much of `left` to give a piece so that what follows it, whose least and most are `rest`, can take the others.
fn share(piece: &Pattern<usize>, rest: (usize, usize), left: usize, random: &mut Random) -> usize {
    let (shortest, longest) = piece.lengths().into_inner();
    let most = longest.min(left.saturating_sub(rest.0));
    random.between(shortest.max(left.saturating_sub(rest.1)).min(most), most)
}

/// Changes letters at random places until `letter` occurs `wanted` times. Only the `spare` letters are put in for it
/// or give way to it.
pub fn recount(word: &mut [u8], letter: u8, wanted: usize, spare: &[u8], random: &mut Random) {
    let present = word.iter().filter(|&&own| own == letter).count();
    let is_changeable = |own: u8| if present > wanted { own == letter } else { spare.contains(&own) };
    let mut places: Vec<usize> = (0..word.len()).filter(|&place| is_changeable(word[place])).collect();
    random.shuffle(&mut places);
    for place in places.into_iter().take(present.abs_diff(wanted)) {
        word[place] =
            if present > wanted { spare.get(random.below(spare.len())).copied().unwrap_or(letter) } else { letter };
    }
}
