//! Regular expressions over ASCII whose counts may depend on the input.
//!
//! Counts such as `{n}` rule out an automaton that is built once. A word is matched by carrying the set of places
//! that the pattern can have reached from one piece to the next, so nothing is ever tried twice from one place.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// A set of ASCII characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Letters(u128);

impl Letters {
    /// Every printable character but the space.
    pub const VISIBLE: Self = Self((1 << 127) - (1 << 33));

    pub fn contains(self, letter: u8) -> bool {
        letter < 128 && self.0 >> letter & 1 == 1
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// In ASCII order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let letter = (left != 0).then(|| left.trailing_zeros() as u8)?;
            left &= left - 1;
            Some(letter)
        })
    }
}

/// What is not ASCII is left out.
impl FromIterator<u8> for Letters {
    fn from_iter<T: IntoIterator<Item = u8>>(letters: T) -> Self {
        Self(letters.into_iter().filter(u8::is_ascii).fold(0, |set, letter| set | 1 << letter))
    }
}

/// `Count` is an expression in a model, and a plain number once the input has given it a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern<Count> {
    Letter(Letters),
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    Repeat { piece: Box<Self>, least: Count, most: Option<Count> },
}

impl<Count> Pattern<Count> {
    /// The same pattern with its counts converted.
    pub fn try_map<New, Fault>(
        &self,
        convert: &mut impl FnMut(&Count) -> Result<New, Fault>,
    ) -> Result<Pattern<New>, Fault> {
        let mut all = |pieces: &[Self]| pieces.iter().map(|piece| piece.try_map(convert)).collect::<Result<_, _>>();
        Ok(match self {
            Self::Letter(letters) => Pattern::Letter(*letters),
            Self::Sequence(pieces) => Pattern::Sequence(all(pieces)?),
            Self::Choice(pieces) => Pattern::Choice(all(pieces)?),
            Self::Repeat { piece, least, most } => Pattern::Repeat {
                piece: Box::new(piece.try_map(convert)?),
                least: convert(least)?,
                most: most.as_ref().map(convert).transpose()?,
            },
        })
    }

    pub fn counts(&self) -> Vec<&Count> {
        match self {
            Self::Letter(_) => Vec::new(),
            Self::Sequence(pieces) | Self::Choice(pieces) => pieces.iter().flat_map(Self::counts).collect(),
            Self::Repeat { piece, least, most } => piece.counts().into_iter().chain([least]).chain(most).collect(),
        }
    }

    /// The same pattern with each letter taken from no more than the first `count` that it could be, and from `kept`.
    pub fn with_first_letters(&self, count: usize, kept: Letters) -> Self
    where
        Count: Clone,
    {
        let all = |pieces: &[Self]| pieces.iter().map(|piece| piece.with_first_letters(count, kept)).collect();
        match self {
            Self::Letter(letters) => {
                let all = letters.iter().enumerate();
                Self::Letter(
                    all.filter(|&(rank, own)| rank < count || kept.contains(own)).map(|(_, own)| own).collect(),
                )
            }
            Self::Sequence(pieces) => Self::Sequence(all(pieces)),
            Self::Choice(pieces) => Self::Choice(all(pieces)),
            Self::Repeat { piece, least, most } => Self::Repeat {
                piece: Box::new(piece.with_first_letters(count, kept)),
                least: least.clone(),
                most: most.clone(),
            },
        }
    }

    /// The letters of the smallest class in it that has this one. None if no class has.
    pub fn class_of(&self, letter: u8) -> Letters {
        match self {
            Self::Letter(letters) => Some(*letters).filter(|own| own.contains(letter)).unwrap_or_default(),
            Self::Sequence(pieces) | Self::Choice(pieces) => {
                let classes = pieces.iter().map(|piece| piece.class_of(letter)).filter(|class| !class.is_empty());
                classes.min_by_key(|class| class.0.count_ones()).unwrap_or_default()
            }
            Self::Repeat { piece, .. } => piece.class_of(letter),
        }
    }

    /// Every letter that may occur.
    pub fn alphabet(&self) -> Letters {
        match self {
            Self::Letter(letters) => *letters,
            Self::Sequence(pieces) | Self::Choice(pieces) => {
                pieces.iter().map(Self::alphabet).fold(Letters::default(), Letters::union)
            }
            Self::Repeat { piece, .. } => piece.alphabet(),
        }
    }
}

/// Places in a word, as runs that are in order and do not touch.
type Places = Vec<RangeInclusive<usize>>;

/// A word of which perhaps only the start is known.
#[derive(Clone, Copy)]
struct Partial<'a> {
    known: &'a [u8],
    length: usize,
}

impl Partial<'_> {
    fn may_have(self, place: usize, letters: Letters) -> bool {
        place < self.length && self.known.get(place).is_none_or(|&letter| letters.contains(letter))
    }
}

fn merged(mut runs: Places) -> Places {
    runs.sort_by_key(|run| *run.start());
    let mut places: Places = Vec::new();
    for run in runs {
        match places.last_mut() {
            Some(last) if *run.start() <= last.end() + 1 => *last = *last.start()..=*last.end().max(run.end()),
            _ => places.push(run),
        }
    }
    places
}

/// Where from `least` to `most` of these letters can end.
fn after_letters(word: Partial, starts: &Places, letters: Letters, least: usize, most: usize) -> Places {
    let mut ends = Vec::new();
    // The letters from the latest start up to here are known to fit, so none is looked at twice.
    let mut reach = 0;
    for start in starts.iter().cloned().flatten() {
        reach = reach.max(start);
        while reach - start < most && word.may_have(reach, letters) {
            reach += 1;
        }
        if reach - start >= least {
            ends.push(start + least..=reach);
        }
    }
    merged(ends)
}

impl Pattern<usize> {
    pub fn matches(&self, word: &[u8]) -> bool {
        self.can_complete(word, word.len())
    }

    /// Whether some word of this length that starts with `known` matches.
    pub fn can_complete(&self, known: &[u8], length: usize) -> bool {
        if let Self::Repeat { piece, least, most } = self
            && let Self::Letter(letters) = **piece
        {
            return (*least..=most.unwrap_or(length)).contains(&length)
                && known.iter().all(|&own| letters.contains(own));
        }
        self.ends(Partial { known, length }, vec![0..=0]).last().is_some_and(|run| *run.end() == length)
    }

    fn ends(&self, word: Partial, starts: Places) -> Places {
        match self {
            Self::Letter(letters) => after_letters(word, &starts, *letters, 1, 1),
            Self::Sequence(pieces) => pieces.iter().fold(starts, |places, piece| piece.ends(word, places)),
            Self::Choice(pieces) => merged(pieces.iter().flat_map(|piece| piece.ends(word, starts.clone())).collect()),
            Self::Repeat { piece, least, most } => match (&**piece, most.unwrap_or(usize::MAX)) {
                (_, most) if most < *least => Vec::new(),
                (Self::Letter(letters), most) => after_letters(word, &starts, *letters, *least, most),
                (_, most) => piece.ends_of_rounds(word, starts, *least, most),
            },
        }
    }

    fn ends_of_rounds(&self, word: Partial, mut places: Places, least: usize, most: usize) -> Places {
        for _ in 0..least {
            let next = self.ends(word, places.clone());
            if next == places {
                break;
            }
            places = next;
        }
        // From here on fewer rounds are never worse, so only places that are new need to go on.
        let mut reached: BTreeSet<usize> = places.iter().cloned().flatten().collect();
        for _ in least..most {
            let fresh = self.ends(word, places).into_iter().flatten().filter(|&place| reached.insert(place));
            places = merged(fresh.map(|place| place..=place).collect());
            if places.is_empty() {
                break;
            }
        }
        merged(reached.into_iter().map(|place| place..=place).collect())
    }

    /// As [`Pattern::lengths`], for pieces one after another.
    pub fn lengths_of_all(pieces: &[Self]) -> RangeInclusive<usize> {
        pieces
            .iter()
            .map(Self::lengths)
            .fold(0..=0, |sum, own| sum.start().saturating_add(*own.start())..=sum.end().saturating_add(*own.end()))
    }

    /// No word is shorter or longer than this. Not every length between need be possible.
    pub fn lengths(&self) -> RangeInclusive<usize> {
        let bounds = |piece: &Self| piece.lengths().into_inner();
        match self {
            Self::Letter(_) => 1..=1,
            Self::Sequence(pieces) => Self::lengths_of_all(pieces),
            Self::Choice(pieces) => {
                let (shortest, longest): (Vec<usize>, Vec<usize>) = pieces.iter().map(bounds).unzip();
                shortest.into_iter().min().unwrap_or(0)..=longest.into_iter().max().unwrap_or(0)
            }
            Self::Repeat { piece, least, most } => {
                let (shortest, longest) = bounds(piece);
                shortest.saturating_mul(*least)..=longest.saturating_mul(most.unwrap_or(usize::MAX))
            }
        }
    }
}
