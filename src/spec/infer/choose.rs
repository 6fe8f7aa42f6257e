//! Choosing among the outlines that read every example.
//!
//! The search sees only how many tokens each line has. That cannot tell `n - 1` edges and `q` queries from `n` edges
//! and `q - 1` queries, nor see that `1 i x` and `2 l r` are two kinds of line. The values can: under the right
//! outline they keep to narrower ranges and more habits.

use super::Purpose;
use super::example::Example;
use super::guess::Guess;
use super::habits::Habit;
use super::outline::{Form, Length, Outline, Section};
use super::proposals::Priced;
use super::table::{Kind, Table};
use super::weights::choice;
use crate::Clues;
use crate::model::GraphProperty;

/// Outlines are compared on about this much of the examples.
const SAMPLE_BYTES: usize = 48 << 10;
/// How much may be read in all, which limits the rivals when even one example is large.
const MOST_BYTES: usize = 3 << 20;
/// Lines of one width are parted into no more kinds than this.
const MOST_KINDS: usize = 5;

fn sample<'a>(examples: &'a [Example<'a>]) -> Vec<&'a Example<'a>> {
    let (mut sample, mut room) = (Vec::new(), SAMPLE_BYTES);
    for example in examples {
        if let Some(left) = room.checked_sub(example.text.len()) {
            sample.push(example);
            room = left;
        }
    }
    if sample.is_empty() {
        sample.extend(examples.iter().min_by_key(|example| example.text.len()));
    }
    sample
}

/// Whether a block's first column has the few values that would name kinds of operation.
fn starts_with_keywords(table: &Table, section: usize) -> bool {
    let own = table.outline.sections[section];
    if own.times.is_none() || !matches!(own.form, Form::Tokens { head: 1.., list: None }) {
        return false;
    }
    let column = &table.columns[table.sections[section].alternatives[0].columns.start];
    let mut seen = column.tokens.clone();
    seen.sort_unstable();
    seen.dedup();
    let are_codes = (0..=1).contains(&column.least) && column.span() == seen.len() as f64;
    let are_keywords = if column.kind == Kind::Word { column.length.is_none() } else { are_codes };
    are_keywords && (2..=MOST_KINDS).contains(&seen.len()) && column.tokens.len() >= 2 * seen.len()
}

/// Whether a block's kinds of line differ enough to be told apart.
fn pays_to_part(whole: &Guess, parted: &Guess, section: usize) -> bool {
    let lines = &parted.table.sections[section];
    let words_of =
        |index: usize| lines.alternatives[index].columns.clone().map(|id| parted.table.columns[id].kind == Kind::Word);
    let differ_in_kind = (1..lines.alternatives.len()).any(|index| !words_of(index).eq(words_of(0)));
    let is_named = whole.table.columns[whole.table.sections[section].alternatives[0].columns.start].kind == Kind::Word;
    let is_balanced = is_named && parted.balance(section).is_some() && !whole.table.has_few_examples();
    let operands = lines.alternatives[0].columns.len();
    // In a few samples, a small number with one operand is far more often a value than a keyword.
    let may_gain = operands >= if is_named || !whole.table.has_few_examples() { 1 } else { 2 };
    let gains = may_gain
        && whole.bits() - parted.bits() > choice::PARTING + choice::PARTING_FOR_A_LINE * lines.choices.len() as f64;
    differ_in_kind || is_balanced || gains
}

fn with_keywords<'a>(mut guess: Guess<'a>, sample: &[&'a Example<'a>], clues: &Clues) -> Outline {
    for section in 0..guess.table.sections.len() {
        // The points of a small graph are as few as keywords are.
        if !starts_with_keywords(&guess.table, section) || guess.has_edges_in(section) {
            continue;
        }
        let mut outline = guess.table.outline.clone();
        outline.sections[section].form = Form::Mixed { has_keywords: true };
        let parted = Table::new(&outline, sample).map(|table| Guess::new(table, guess.purpose, clues));
        if let Some(parted) = parted.filter(|parted| pays_to_part(&guess, parted, section)) {
            guess = parted;
        }
    }
    guess.table.outline
}

/// Whether it reads `n` like lines as `n - 1` and one more, before or after them.
fn splits_a_block(outline: &Outline) -> bool {
    let lacks_one = |section: &Section| matches!(section.height(), Some(Length::Linear { times: 1, plus: -1, .. }));
    outline.sections[1..].windows(2).any(|pair| {
        pair[0].form == pair[1].form && pair.iter().any(lacks_one) && pair.iter().any(|section| section.times.is_none())
    })
}

/// The outlines, likeliest first.
pub fn ranked<'a>(found: Vec<Priced<Outline>>, examples: &'a [Example<'a>], clues: &Clues) -> Vec<Outline> {
    let sample = sample(examples);
    let bytes: usize = sample.iter().map(|example| example.text.len()).sum();
    let values: usize = sample.iter().map(|example| example.token_count()).sum();
    let weight = choice::VALUE_WEIGHT * f64::min(1.0, choice::MOST_VALUES_WEIGHED / values as f64);
    let usual = found.first().map_or(0, |cheapest| cheapest.item.sections.len());
    let mut guesses = Vec::new();
    for outline in found.into_iter().take((MOST_BYTES / bytes.max(1)).max(1)) {
        if let Some(table) = Table::new(&outline.item, &sample) {
            let guess = Guess::new(table, Purpose::Drawing, clues);
            let is_tree = |habit: &Habit| matches!(habit, Habit::Graph { property: GraphProperty::Tree, .. });
            let trees = guess.habits().filter(|habit| is_tree(habit)).count();
            // A section that has uncovered a tree has paid for itself.
            let further = outline.item.sections.len().saturating_sub(usual + trees) as f64;
            let mut cost = outline.cost + choice::FURTHER_SECTION * further + weight * guess.bits();
            if guess.reads.confirm_the_layout() {
                cost -= choice::FOLLOWED_BY_READS;
            } else if trees == 0 && splits_a_block(&outline.item) {
                cost += choice::SPLIT_BLOCK;
            }
            guesses.push(Priced::new(guess, cost));
        }
    }
    guesses.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let mut outlines: Vec<Outline> = guesses.iter().map(|guess| guess.item.table.outline.clone()).collect();
    if let Some(best) = guesses.into_iter().next() {
        outlines.insert(0, with_keywords(best.item, &sample, clues));
    }
    outlines.dedup();
    outlines
}
