//! Prose as sentences of words and formulas.
//!
//! A line is cut into `atoms`, those of a copy are `unflattened`, and `formulas` joins them. A `sentence` has a
//! *skeleton* for regular expressions to match: its words in lower case, and for anything else a letter with its place.
//! `the first line contains V4 ( F6 )` has a variable and a formula. A `N` is a number, an `E` any other expression, and
//! an `L` a literal text.

mod atoms;
mod formulas;
mod name;
mod sentence;
mod unflattened;

use std::collections::HashSet;

pub use self::atoms::{Atom, Class, is_among};
pub use self::name::{Name, names_in, with_names};
pub use self::sentence::Sentence;
use crate::markup::{self, Kind, Line};
use crate::sections::Sections;

/// More than this is no statement's. The rest of the section is not read, and counts as a promise that was missed.
pub const LONGEST_SECTION: usize = 32 << 10;
const LONGEST_PARAGRAPH: usize = 3000;
const MOST_PARAGRAPHS: usize = 200;
const MOST_SENTENCES_ON_INPUT: usize = 80;
pub const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

const ADJECTIVES: &str = "single|positive|non-?negative|negative|non-?zero|integer|whole|natural|real|decimal|floating-point|\
    distinct|different|pairwise|unique|space-separated|space|separated|lower-?case|upper-?case|small|capital|latin|english|\
    binary|non-?empty|even|odd|prime|more|other|initial|bracket|sorted";
const AT_MOST: &str = "(?:(?:(?:does|do|will|would|should|must|can|wo) ?not?|never|not) (?:exceeds?|exceeding)|\
    (?:(?:is|are|be|will be) )?(?:at most|up to|bounded by|less than or equal to|(?:no|not) (?:more|greater|larger|bigger|longer) tha[nt]))";

/// A pattern with its shorthands written out, and with classes that are quick to compile.
pub fn expanded(pattern: &str) -> String {
    let shorthands = [
        ("<names>", r"V\d+(?:(?: ,| and| , and)? V\d+)*"),
        ("<texts>", r"[LNV]\d+(?:(?: ,| and| or| , and| , or)? [LNV]\d+)*"),
        ("<amount>", r"(?:[NVE]\d+|zero|one|two|three|four|five|six|seven|eight|nine|ten)"),
        (
            "<ordinal>",
            "(?:first|second|third|fourth|fifth|sixth|next|following|last|final|only|single|sole|subsequent)",
        ),
        ("<test>", "(?:test ?cases?|tests?|cases?|data ?sets?|sets? of (?:input )?data|input data sets?|scenarios?)"),
        ("<adjective>", ADJECTIVES),
        ("<at most>", AT_MOST),
        ("<no leading zeros>", "(?:without|no|not (?:have|contain)) (?:any |extra )?leading zero(?:e?s)?"),
        ("<word>", r"[a-z][a-z'-]*"),
        (r"\d", "[0-9]"),
        (r"\w", "[0-9A-Za-z_]"),
        (r"\b", r"(?-u:\b)"),
    ];
    // The `\\b` of `\\begin` is no boundary.
    let pattern = pattern.replace(r"\\", r"\x5c");
    shorthands.iter().fold(pattern, |pattern, (short, long)| pattern.replace(short, long))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Input,
    Constraints,
    Story,
    /// The output, and the notes.
    Other,
}

/// A statement's sentences, those of the input first.
pub struct Prose {
    pub sentences: Vec<Sentence>,
    /// The runs of lines in the input's section that hold only formulas, and so show its format.
    pub blocks: Vec<Vec<Vec<Atom>>>,
    pub is_english: bool,
    /// Whether a section was too long to be read whole.
    pub is_cut: bool,
}

/// What a statement as a whole shows about how to cut its lines.
#[derive(Default)]
pub struct Notation {
    /// Whether it has no subscript or exponent at all, so that any it had came down to the line.
    pub is_flattened: bool,
    /// The words that stand in its formulas.
    pub names: HashSet<String>,
}

/// How many of a section's lines are read.
fn readable_length(lines: &[Line]) -> usize {
    let mut bytes = 0;
    let is_within = |line: &&Line| {
        bytes += line.text.len();
        bytes <= LONGEST_SECTION && (line.text.len() <= LONGEST_PARAGRAPH || line.kind == Kind::Cell)
    };
    lines.iter().take(MOST_PARAGRAPHS).take_while(is_within).count()
}

fn readable(lines: &[Line]) -> Vec<Line> {
    let within = lines[..readable_length(lines)].iter().filter(|line| line.kind != Kind::Cell);
    let apart = |line: &Line| match line.kind {
        Kind::Verbatim => line.text.lines().map(|own| Line::new(markup::marked(own), Kind::Verbatim)).collect(),
        _ => vec![line.clone()],
    };
    within.flat_map(apart).collect()
}

impl Prose {
    pub fn new(sections: &Sections) -> Self {
        let Sections { input, constraints, story, output, notes, .. } = sections;
        let kinds = [Section::Input, Section::Constraints, Section::Story, Section::Other, Section::Other];
        let whole = [input, constraints, story, output, notes];
        let parts = whole.map(|lines| readable(lines));
        let about_input = || parts[..3].iter().flatten().map(|line| line.text.as_str());
        let mut notation = Notation {
            is_flattened: !about_input().any(|text| text.contains('^') || regex!(r"⟦|_[{\dij]\b|_\{").is_match(text)),
            ..Notation::default()
        };
        notation.names = about_input().flat_map(|text| atoms::names_in_formulas(text, &notation)).collect();

        let is_long = |lines: &&Vec<Line>| readable_length(lines) < lines.len();
        let is_english = parts[0]
            .iter()
            .chain(&parts[2])
            .any(|line| regex!(r"\b(?:[Tt]he|and|of|is|contains)\b").is_match(&line.text));
        let mut prose =
            Self { sentences: Vec::new(), blocks: Vec::new(), is_english, is_cut: whole[..4].iter().any(is_long) };
        for (section, lines) in kinds.into_iter().zip(&parts) {
            let mut is_in_block = false;
            for line in lines {
                let atoms = atoms::of(&line.text, &notation, line.kind == Kind::Verbatim);
                let is_format = section == Section::Input && atoms.iter().all(Atom::may_be_in_a_format);
                if is_format && (is_in_block || line.kind == Kind::Verbatim || prose.announces_a_format()) {
                    prose.blocks.extend((!is_in_block).then(Vec::new));
                    prose
                        .blocks
                        .last_mut()
                        .into_iter()
                        .for_each(|block| block.extend((!atoms.is_empty()).then(|| atoms.clone())));
                    is_in_block = true;
                } else if line.kind != Kind::Verbatim || section != Section::Other {
                    prose.sentences.extend(Sentence::all_in(formulas::joined(atoms), section));
                    is_in_block = false;
                }
            }
        }
        let on_input = prose.about_input().count();
        prose.is_cut |= prose.sentences.drain(on_input.min(MOST_SENTENCES_ON_INPUT)..on_input).count() > 0;
        prose
    }

    /// The sentences of the input's section, with their places.
    pub fn about_input(&self) -> impl Iterator<Item = (usize, &Sentence)> {
        self.sentences.iter().enumerate().take_while(|(_, sentence)| sentence.section == Section::Input)
    }

    fn announces_a_format(&self) -> bool {
        self.sentences.last().is_none_or(|last| last.skeleton.contains("format") || !self.is_english)
    }
}
