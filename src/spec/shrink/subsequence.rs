//! Leaving letters out of a word until it matches a pattern, in one pass.

use crate::pattern::{Letters, Pattern};

/// No more ways through a pattern than this are followed at once. Losing some only leaves out more letters.
const MOST_WAYS: usize = 200;

/// A piece that is still to be matched.
#[derive(Clone, Copy)]
struct Pending<'a> {
    piece: &'a Pattern<usize>,
    /// For a repeat, how many it has had.
    rounds: usize,
}

impl PartialEq for Pending<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.piece, other.piece) && self.rounds == other.rounds
    }
}

/// What is left of the pattern on one way through it, the next piece last.
type Way<'a> = Vec<Pending<'a>>;

/// What may follow the letters so far.
struct Next<'a> {
    letters: Vec<(Letters, Way<'a>)>,
    may_end: bool,
}

fn unstarted(piece: &Pattern<usize>) -> Pending<'_> {
    Pending { piece, rounds: 0 }
}

/// Follows each way up to its next letter.
fn next(mut ways: Vec<Way>) -> Next {
    let (mut next, mut seen) = (Next { letters: Vec::new(), may_end: false }, Vec::new());
    while let Some(mut way) = ways.pop() {
        if seen.len() == MOST_WAYS || seen.contains(&way) {
            continue;
        }
        seen.push(way.clone());
        let Some(Pending { piece: whole, rounds }) = way.pop() else {
            next.may_end = true;
            continue;
        };
        match whole {
            Pattern::Letter(letters) => next.letters.push((*letters, way)),
            Pattern::Sequence(pieces) => {
                way.extend(pieces.iter().rev().map(unstarted));
                ways.push(way);
            }
            Pattern::Choice(pieces) => ways.extend(pieces.iter().map(|piece| [&way[..], &[unstarted(piece)]].concat())),
            Pattern::Repeat { piece, least, most } => {
                if most.is_none_or(|most| rounds < most) {
                    // With no most, the rounds past the least need not be told apart.
                    let rounds = if most.is_none() { (rounds + 1).min(*least) } else { rounds + 1 };
                    ways.push([&way[..], &[Pending { piece: whole, rounds }, unstarted(piece)]].concat());
                }
                if rounds >= *least || *piece.lengths().start() == 0 {
                    ways.push(way);
                }
            }
        }
    }
    next
}

/// The word without each letter that cannot follow those before it, and without an end that leads to no match. Nothing
/// if no match is left.
pub fn matching(pattern: &Pattern<usize>, word: &[u8]) -> Option<Vec<u8>> {
    let (mut kept, mut allowed) = (Vec::new(), next(vec![vec![unstarted(pattern)]]));
    let mut matched = allowed.may_end.then_some(0);
    for &letter in word {
        let fitting = allowed.letters.iter().filter(|(letters, _)| letters.contains(letter));
        let ways = Vec::from_iter(fitting.map(|(_, way)| way.clone()));
        if ways.is_empty() {
            continue;
        }
        kept.push(letter);
        allowed = next(ways);
        if allowed.may_end {
            matched = Some(kept.len());
        }
    }
    kept.truncate(matched?);
    Some(kept)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn patterns() -> impl Strategy<Value = Pattern<usize>> {
        let letter = "[ab]{1,2}".prop_map(|letters| Pattern::Letter(letters.bytes().collect()));
        letter.prop_recursive(3, 8, 3, |inner| {
            let repeat = |(piece, least, more): (_, usize, Option<usize>)| Pattern::Repeat {
                piece: Box::new(piece),
                least,
                most: more.map(|more| least + more),
            };
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Pattern::Sequence),
                prop::collection::vec(inner.clone(), 1..3).prop_map(Pattern::Choice),
                (inner, 0usize..3, prop::option::of(0usize..2)).prop_map(repeat),
            ]
        })
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(500))]

        #[test]
        fn what_is_left_matches_and_a_match_is_left_whole(pattern in patterns(), word in "[ab]{0,6}") {
            let left = matching(&pattern, word.as_bytes());
            prop_assert!(left.iter().all(|left| pattern.matches(left)));
            prop_assert_eq!(left.as_deref() == Some(word.as_bytes()), pattern.matches(word.as_bytes()));
        }
    }
}
