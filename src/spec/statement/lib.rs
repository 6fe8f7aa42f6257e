//! Reading a problem's statement, by rule. docs/statements.md says what is read.
//!
//! 1. `markup` turns a page, Markdown or LaTeX into lines, and `copy` mends the text of a copied page.
//! 2. `sections` sorts the lines under their headings, and takes out the `samples`. `terms` finds the limits and the
//!    rules for outputs.
//! 3. `text` cuts prose into sentences of words and formulas.
//! 4. `layout` proposes how the input is laid out, and `rules` what holds of it. Both write lines of a spec.
//! 5. `fit` lets the samples choose a layout, and gives up any rule that they break.
//!
//! Whatever may be a promise and is not turned into a rule is kept as *unread*. Nothing here knows about files.

#![forbid(unsafe_code)]

/// A regular expression that is compiled when it is first used. [`text::expanded`] has its shorthands.
macro_rules! regex {
    ($($pattern:literal)+) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&$crate::text::expanded(concat!($($pattern),+))).expect("the pattern is well formed")
        });
        &*COMPILED
    }};
}

mod copy;
mod fit;
mod layout;
mod markup;
mod rules;
mod samples;
mod sections;
mod terms;
#[cfg(test)]
mod tests;
mod text;

use judge_primitives::units::Size;

pub use self::fit::Reading;
pub use self::markup::extension_for;
pub use self::samples::Sample;
use self::sections::Sections;
pub use self::terms::{SeveralAnswers, Terms, Tolerance};

/// A saved page with all its formulas rendered is well under this.
pub const LARGEST: Size = Size::mib(4);

pub struct Statement {
    pub title: Option<String>,
    pub terms: Terms,
    /// None for an interactive problem, whose examples show an exchange and are no cases.
    pub samples: Vec<Sample>,
    sections: Sections,
}

impl Statement {
    /// The text's look says whether it is a page, Markdown, LaTeX or a copy. It must be no more than [`LARGEST`].
    pub fn new(text: &str) -> Self {
        let (sections, samples) = Sections::new(markup::lines(text));
        let terms = Terms::new(&sections);
        let samples = if terms.is_interactive { Vec::new() } else { samples };
        Self { title: sections.title.clone(), terms, samples, sections }
    }

    /// Whether it has a part on the input, as any text that is a statement does.
    pub fn describes_input(&self) -> bool {
        !self.sections.input.is_empty() || !self.sections.constraints.is_empty() || self.terms.is_interactive
    }

    /// Whether it says that an input starts with the number of its tests.
    pub fn has_tests(&self) -> bool {
        let about_input = self.sections.input.iter().chain(&self.sections.output).take(4);
        about_input
            .map(|line| &line.text)
            .any(|text| regex!("number of test ?cases|Each (?:test )?case is").is_match(text))
    }

    /// What it says of the inputs, as far as these legal ones agree.
    pub fn read<'a>(&self, examples: &'a [&'a [u8]]) -> Reading<'a> {
        Reading::new(text::Prose::new(&self.sections), examples)
    }
}
