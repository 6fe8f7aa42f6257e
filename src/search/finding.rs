//! An input on which a solution fails, and what speaks against holding it to that.

use crate::check::Likeness;
use crate::judging::{Legality, Outcome, Shrinking};
use crate::spec::Ring;

/// What each doubt weighs, on the scale of [`Rings::doubt`](crate::spec::Rings::doubt), where dropping a common habit
/// is from 5 to 15. The weights only order doubtful findings: any doubt at all keeps one from being a verdict.
const SIGN_OF_ILLEGAL_INPUT: u32 = 20;
pub const SLIGHT: u32 = 1;
const MAY_BE_RIGHT: u32 = 30;

#[derive(Clone, Debug)]
pub enum Doubt {
    /// The input does what no sample does.
    Habits { broken: Vec<String>, weight: u32 },
    /// These sentences of the statement were not understood, and may forbid it.
    Unread(Vec<String>),
    /// The reference behaves oddly on it, in these words.
    Reference(String),
    /// A limit is passed on an input far larger than any sample.
    Size,
    /// It was shrunk within a guess, and has lines that may be operations with rules between them.
    Operations,
    /// The output may be another right answer.
    OtherAnswer(Likeness),
    /// The reference's answer may be wrong, in these words.
    Answer(String),
    /// Arithmetic overflows in a language that lets it wrap round.
    Wraps,
    /// Likewise, where there is no other way to write it.
    WrapsInJava,
    /// A read fails, and what it was to give may not be needed.
    FailedRead,
    /// It is too slow under CPython, and may be in time under PyPy.
    WhichPython,
    /// It passed the time limit by so little that another machine may keep to it.
    NearLimit,
}

impl Doubt {
    fn weight(&self) -> u32 {
        match self {
            Self::Habits { weight, .. } => *weight,
            Self::Unread(_) | Self::NearLimit | Self::WhichPython | Self::FailedRead | Self::WrapsInJava => SLIGHT,
            Self::Reference(_) | Self::Size | Self::Operations => SIGN_OF_ILLEGAL_INPUT,
            Self::OtherAnswer(_) | Self::Answer(_) | Self::Wraps => MAY_BE_RIGHT,
        }
    }

    pub fn is_about_the_input(&self) -> bool {
        matches!(self, Self::Habits { .. } | Self::Unread(_) | Self::Reference(_) | Self::Size | Self::Operations)
    }

    pub fn reasons(&self) -> Vec<String> {
        vec![match self {
            Self::Habits { broken, .. } => return broken.clone(),
            Self::Unread(sentences) => {
                return sentences.iter().map(|own| format!("not understood in the statement: {own}")).collect();
            }
            Self::NearLimit => "it is only a little over the time limit".into(),
            Self::Reference(words) | Self::Answer(words) => words.clone(),
            Self::Size => "no sample is nearly as large".into(),
            Self::Operations => "its operations may break a rule between them that the generator keeps".into(),
            Self::OtherAnswer(likeness) => format!("the output may be right too: {}", likeness.reason()),
            Self::Wraps | Self::WrapsInJava => "the overflow may be meant, as in a hash".into(),
            Self::FailedRead => "it may not need what it failed to read".into(),
            Self::WhichPython => "under PyPy it is in time, or nearly".into(),
        }]
    }
}

pub fn weight_of(doubts: &[Doubt]) -> u32 {
    doubts.iter().map(Doubt::weight).sum()
}

/// A failure of a fresh start, under the real limits.
pub struct Counterexample {
    pub outcome: Outcome,
    /// Of the inputs that it is one of, before any doubt.
    pub source: Legality,
    pub doubts: Vec<Doubt>,
    /// For an input of a guess, the narrowest ring that holds it.
    pub ring: Ring,
}

impl Counterexample {
    pub fn doubt(&self) -> u32 {
        weight_of(&self.doubts)
    }

    /// Whether the input is legal and the answer sure, as far as anything shows.
    pub fn is_sure(&self) -> bool {
        self.doubts.is_empty()
    }

    /// Whether no new input could fail with less doubt, since an unread sentence counts against each alike.
    pub fn has_least_doubt(&self) -> bool {
        self.doubts.iter().all(|doubt| matches!(doubt, Doubt::Unread(_)))
    }

    pub fn legality(&self) -> Legality {
        if self.doubts.iter().any(Doubt::is_about_the_input) { Legality::Doubtful } else { self.source }
    }

    pub fn reasons(&self) -> Vec<String> {
        self.doubts.iter().flat_map(Doubt::reasons).collect()
    }

    /// Whether it shows that the problem may have several right answers. Then no other difference is sure either.
    pub fn suggests_several_answers(&self) -> bool {
        matches!(self.doubts[..], [Doubt::OtherAnswer(likeness)] if likeness.is_another_arrangement() && !matches!(likeness, Likeness::AmongSeveral | Likeness::MayBeAmongSeveral))
    }
}

pub struct Finding {
    /// The place of the probe that made it.
    pub probe: usize,
    pub position: u64,
    pub found: Counterexample,
    /// A smaller input that fails alike.
    pub shrunk: Option<Counterexample>,
    pub shrinking: Option<Shrinking>,
}

impl Finding {
    pub fn new(probe: usize, position: u64, found: Counterexample) -> Self {
        Self { probe, position, found, shrunk: None, shrinking: None }
    }

    /// The one to show first.
    pub fn smallest(&self) -> &Counterexample {
        self.shrunk.as_ref().unwrap_or(&self.found)
    }

    /// The smallest that has no doubt, if any has none.
    pub fn sure(&self) -> Option<&Counterexample> {
        self.shrunk.iter().chain([&self.found]).find(|own| own.is_sure())
    }
}
