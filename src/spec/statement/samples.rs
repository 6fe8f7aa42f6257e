//! The samples that a statement shows.

use std::collections::VecDeque;

use crate::copy::Style;
use crate::markup::{Kind, Line};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    /// Nothing if the statement shows none, or if it cannot be told from the words that follow it.
    pub answer: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
}

fn as_file(text: &str) -> String {
    let text = text.replace('\u{a0}', " ");
    let lines = text.trim_start_matches('\n').trim_end().lines().map(|line| format!("{}\n", line.trim_end()));
    lines.collect()
}

/// Whether a line that follows a sample's output, with nothing to mark the end of that, is prose.
fn is_prose(line: &str) -> bool {
    let has_formula = line.contains('⟦') && line.contains(' ');
    has_formula
        || regex!(r"^[A-Z][a-z']*,? .*[a-z]{2}.* .*(?:[.:!]\s*| )$|^(?:Codeforces \(c\)|Figure|Fig\.)|\p{Han}")
            .is_match(line)
}

/// A copy does not show where a sample ends and its explanation begins.
fn from_copy(side: Side, lines: &[Line], style: Style) -> String {
    let lines = lines.iter().map(|line| line.text.as_str());
    let lines = Vec::from_iter(lines.skip_while(|line| ["", "Copy", "复制"].contains(&line.trim())));
    if side == Side::Input {
        return lines.join("\n");
    }
    // The mended text ends as the copy does, but a sample such as `1`, `1` looks like a formula in it.
    let mended = style.with_whole_formulas(&lines.join("\n"));
    let mut lengths = mended.split('\n').take_while(|line| !is_prose(line)).map(|line| line.split('⟦').count());
    let length = lengths.by_ref().sum::<usize>().min(lines.len());
    lines[..length].join("\n")
}

/// A table has both labels and then both blocks, so a label waits for its block.
pub fn paired(sides: Vec<(Side, Vec<Line>)>, style: Style) -> Vec<Sample> {
    let (mut samples, mut waiting) = (Vec::<Sample>::new(), VecDeque::new());
    for (side, lines) in sides {
        waiting.push_back(side);
        let texts = match lines.first().map(|first| first.kind) {
            Some(Kind::Copied) => vec![from_copy(side, &lines, style)],
            _ => lines.into_iter().filter(|line| line.kind == Kind::Verbatim).map(|line| line.text).collect(),
        };
        for text in texts.iter().map(|text| as_file(text)) {
            match (waiting.pop_front(), samples.last_mut()) {
                (Some(Side::Input), _) => samples.push(Sample { input: text, answer: None }),
                (Some(Side::Output), Some(last)) if !text.is_empty() => _ = last.answer.get_or_insert(text),
                _ => {}
            }
        }
        if !texts.is_empty() {
            waiting.clear();
        }
    }
    samples.retain(|sample| !sample.input.is_empty() && !sample.input.contains('⟦'));
    samples
}
