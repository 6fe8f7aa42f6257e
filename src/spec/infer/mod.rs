//! Guessing a spec from example inputs.
//!
//! 1. `search` finds the `outline`s that account for how many lines each `example` has, and how many tokens each line.
//! 2. Each sorts the tokens into a `table` with a column for every name, and `choose` takes the one that suits the
//!    values best, or that the `reads` of a program follow.
//! 3. A `guess` adds what the columns keep to: the spelling of `words`, `ranges`, `orders`, and other `habits`. Each
//!    relation comes with its evidence in bits, and is kept only if chance would hardly explain it.
//! 4. The `writer` makes that a model, and the spec's own reader and drawer confirm it.
//! 5. For a search, `assumptions`, `relations` and `promises` say how far each habit may be overstepped.
//!
//! Every step is bounded by counts, so the same examples always give the same spec. `weights` has what tunes them.

mod assumptions;
mod chains;
mod choose;
mod example;
mod graphs;
mod guess;
mod habits;
mod lengths;
mod names;
mod operations;
mod orders;
mod outline;
mod promises;
mod proposals;
mod ranges;
mod reads;
mod relations;
mod rules;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod weights;
mod words;
mod writer;

use self::example::{Example, MOST_BLANK_ENDS, trimmed_lines};
use self::guess::Guess;
use self::table::Table;
use self::writer::Writer;
use super::model::{Block, BlockKind};
use super::{Clues, Rings, Spec};

/// How many outlines are taken as far as a spec before giving up.
const MOST_OUTLINES: usize = 5;
/// How many relations are given up one by one when a guess cannot be confirmed. After that they all go.
const MOST_RETRIES: usize = 6;
/// The sizes at which a guess must be able to draw an input.
const TRIAL_SIZES: [u64; 3] = [2, 5, 12];

const ANY_LINES: &str = "repeat until end:\n    line\nline ~ (.+([ ].+)*)?  # guessed\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    /// New inputs should be legal, and should reach beyond the examples.
    Drawing,
    /// Smaller inputs should be legal, so nothing is widened but the way down for counts.
    Shrinking,
}

impl Rings {
    /// The spec that the examples most probably come from, with every constraint marked as guessed, and the rings
    /// around it. It accepts each example once [`Spec::tidied`]. Where several layouts read them all, it is the likeliest
    /// that `suits`, or else the likeliest. Nothing if they are not text, or if no layout reads them all.
    pub fn infer(examples: &[&[u8]], clues: &Clues, mut suits: impl FnMut(&Spec) -> bool) -> Option<Self> {
        let mut best = None;
        each_guess(examples, Purpose::Drawing, clues, |guess, spec| {
            let does_suit = suits(&spec);
            if does_suit || best.is_none() {
                best = Some(Writer::new(guess).rings(spec));
            }
            does_suit
        });
        best
    }
}

impl Spec {
    /// A spec within which to shrink an input of a generator, guessed from that input and others. Values keep to the
    /// ranges that were seen. A count goes down to 1, or to the least at which it counts anything, unless the
    /// generator's own least is 2 or 3, which is taken as meant.
    pub fn infer_for_shrinking(examples: &[&[u8]]) -> Option<Self> {
        let mut first = None;
        each_guess(examples, Purpose::Shrinking, &Clues::default(), |_, spec| first.replace(spec).is_none());
        first
    }

    /// Any lines of ASCII tokens. It is for shrinking when no layout is found but a validator has the last word.
    pub fn any_lines() -> Self {
        Self::parse(ANY_LINES).expect("the spec of any lines is well formed")
    }

    /// An input with its white space as this spec wants it, if the spec then accepts it.
    pub fn tidied(&self, input: &[u8]) -> Option<Vec<u8>> {
        let text = std::str::from_utf8(input).ok()?;
        let mut trimmed = Vec::with_capacity(input.len() + 1);
        for line in trimmed_lines(text) {
            trimmed.extend_from_slice(line.as_bytes());
            trimmed.push(b'\n');
        }
        self.with_blank_ends(trimmed).or_else(|| {
            let squeezed = |line: &str| Vec::from_iter(line.split_ascii_whitespace()).join(" ") + "\n";
            self.with_blank_ends(trimmed_lines(text).map(squeezed).collect::<String>().into_bytes())
        })
    }

    /// Whether the layout has a `one of`. Such lines are often operations on something that changes, and whether one is
    /// legal may depend on those before it in ways that no guess sees, as when only what was added may be removed.
    pub fn has_operations(&self) -> bool {
        fn is_within(blocks: &[Block]) -> bool {
            blocks.iter().any(|block| matches!(block.shape, BlockKind::OneOf(_)) || is_within(block.children()))
        }
        is_within(&self.model().layout)
    }

    /// Adds the empty lines that empty lists at the end need.
    fn with_blank_ends(&self, mut input: Vec<u8>) -> Option<Vec<u8>> {
        for _ in 0..=MOST_BLANK_ENDS {
            let Some(violation) = self.validate(&input[..]).ok()? else { return Some(input) };
            if violation.line <= input.iter().filter(|&&byte| byte == b'\n').count() {
                break;
            }
            input.push(b'\n');
        }
        None
    }
}

/// The guess as a spec, with as many of its relations as can be drawn together and are true to the examples.
fn confirmed(guess: &mut Guess, examples: &[&[u8]]) -> Option<Spec> {
    // Words that are not ASCII have no pattern to be drawn from, but the input around them can still be shrunk.
    let is_excused = guess.purpose == Purpose::Shrinking && guess.has_foreign_words();
    let can_draw = |spec: &Spec| is_excused || TRIAL_SIZES.iter().all(|&size| spec.draw(size, Some(size)).is_ok());
    let accepts = |spec: &Spec| examples.iter().all(|example| spec.tidied(example).is_some());
    guess.free_graphs();
    for retry in 0.. {
        let spec = Spec::from_model(&Writer::new(guess).model());
        if let Some(spec) = spec.ok().filter(can_draw).filter(accepts) {
            return Some(spec);
        }
        if !guess.drop_weakest() {
            break;
        }
        while retry >= MOST_RETRIES && guess.drop_weakest() {}
    }
    None
}

/// Offers the guesses, the likeliest first, until one is taken.
fn each_guess(texts: &[&[u8]], purpose: Purpose, clues: &Clues, mut takes: impl FnMut(&Guess, Spec) -> bool) {
    let examples: Option<Vec<Example>> = texts.iter().map(|text| Example::new(text)).collect();
    let Some(examples) = examples.filter(|examples| examples.iter().any(|example| example.height() > 0)) else {
        return;
    };
    for outline in choose::ranked(search::outlines(&examples), &examples, clues).iter().take(MOST_OUTLINES) {
        let Some(table) = Table::new(outline, &Vec::from_iter(&examples)) else { continue };
        let mut guess = Guess::new(table, purpose, clues);
        if confirmed(&mut guess, texts).is_some_and(|spec| takes(&guess, spec)) {
            return;
        }
    }
}
