//! What could come next in an outline, and how surprising each choice would be.

use std::collections::{BTreeMap, BTreeSet};

use super::example::integer;
use super::lengths;
use super::outline::{Cursor, Field, Form, Length, Outline, Section, Times};
use super::weights::{cost, enough};

/// A line with more tokens than this is a list, even if nothing counts it.
const MOST_NAMED: usize = 8;
pub const MOST_ALTERNATIVES: usize = 12;
/// How many rows, shared among the examples, are looked at to judge what a block holds, and how many tokens of each.
const ROWS_JUDGED: usize = 96;
const TOKENS_JUDGED: usize = 8;

/// Among very small numbers nearly everything fits, so only the cheapest sections are proposed.
const MOST_PROPOSED: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Priced<T> {
    pub item: T,
    pub cost: f64,
}

impl<T> Priced<T> {
    pub fn new(item: T, cost: f64) -> Self {
        Self { item, cost }
    }
}

fn is_word(token: &str) -> bool {
    !token.bytes().all(|letter| letter.is_ascii_digit() || b"-.".contains(&letter))
        || !token.bytes().any(|letter| letter.is_ascii_digit())
}

/// Whether every example ends in the same line, and it looks as if it were there to mark the end.
fn has_sentinel(cursors: &[Cursor]) -> bool {
    let Some(last) = cursors.first().map(|cursor| cursor.example.last_row()) else { return false };
    let is_zeros = last.iter().all(|token| ["0", "-1"].contains(token));
    let is_mark = matches!(last, [only] if ["end", "#", "*", ".", "exit", "quit"].contains(&&*only.to_lowercase()));
    let is_shared = cursors.iter().all(|cursor| cursor.example.last_row() == last);
    is_shared && !last.is_empty() && (is_zeros || is_mark || cursors.len() >= enough::EXAMPLES_FOR_ANY_SENTINEL)
}

/// Whether the first line seems to decide how many lines there are. If so they do not simply run to the end.
fn is_headed(cursors: &[Cursor]) -> bool {
    let (mut heights, mut repeats) = (BTreeMap::new(), 0);
    for cursor in cursors {
        match heights.insert(cursor.example.row(0), cursor.example.height()) {
            Some(earlier) if earlier != cursor.example.height() => return false,
            earlier => repeats += usize::from(earlier.is_some()),
        }
    }
    repeats >= enough::REPEATED_HEADERS && heights.values().min() != heights.values().max()
}

/// The ways to repeat something. What never comes twice is better read as not repeated.
fn repetitions(outline: &Outline, cursors: &[Cursor], lengths: &[Priced<Length>]) -> Vec<Priced<Times>> {
    let mut all: Vec<_> = lengths.iter().map(|length| Priced::new(Times::Counted(length.item), length.cost)).collect();
    if outline.group.is_none() && !is_headed(cursors) {
        all.extend(has_sentinel(cursors).then_some(Priced::new(Times::UntilLast, cost::SENTINEL)));
        all.push(Priced::new(Times::UntilEnd, cost::OPEN_END));
    }
    all.retain(|times| {
        let heights: Option<Vec<usize>> = cursors.iter().map(|cursor| cursor.height(Some(times.item))).collect();
        let is_lone_count =
            matches!(times.item, Times::Counted(Length::Linear { field, .. }) if outline.is_lone(field));
        let may_vary =
            times.cost < cost::USUAL_LENGTH && (outline.has_open_group() || (is_lone_count && cursors.len() <= 2));
        heights.is_some_and(|heights| may_vary || heights.iter().any(|&height| height > 1 || height != heights[0]))
    });
    all
}

/// The ways in which a group could start here.
pub fn groups(outline: &Outline, cursors: &[Cursor]) -> Vec<Priced<Times>> {
    let is_after_lone_number = outline.sections.len() == 1 && outline.is_lone(Field { section: 0, place: 0 });
    let mut all = repetitions(outline, cursors, &lengths::after(outline, cursors));
    all.retain(|times| times.item.length().is_none() || times.cost < cost::USUAL_TEST_COUNT);
    for times in &mut all {
        times.cost +=
            if is_after_lone_number || outline.sections.is_empty() { cost::OPENING_TESTS } else { cost::LATER_TESTS };
    }
    all
}

/// Whether the open group could end here. A group of one line would be a block.
pub fn may_close(outline: &Outline) -> bool {
    let is_counted = outline.group.is_some_and(|group| group.times.length().is_some());
    match outline.sections[outline.grouped()] {
        [] | [Section { times: None, .. }] => false,
        [first, ..] => is_counted || (first.times.is_none() && starts_with_token(first.form)),
    }
}

/// The rounds of an open-ended repeat are bounded by counting their first token, so they need one.
fn starts_with_token(form: Form) -> bool {
    !matches!(form, Form::Tokens { head: 0, .. } | Form::Mixed { has_keywords: false })
}

/// The forms with a known number of tokens that fit the next line, wherever a section has `times` lines.
fn token_forms(
    index: usize,
    cursors: &[Cursor],
    times: Option<Times>,
    lengths: &[Priced<Length>],
) -> Vec<Priced<Form>> {
    let started: Vec<&Cursor> = cursors.iter().filter(|cursor| cursor.height(times) != Some(0)).collect();
    let Some(width) = started.first().map(|cursor| cursor.example.row(cursor.line).len()) else { return Vec::new() };
    let is_block = times.is_some();
    let list = |head, length, cost| Priced::new(Form::Tokens { head, list: Some(length) }, cost);
    let mut forms = vec![match width {
        0 => Priced::new(Form::Tokens { head: 0, list: None }, cost::EMPTY_LINE),
        1..=MOST_NAMED => {
            Priced::new(Form::Tokens { head: width, list: None }, cost::FURTHER_TOKEN * (width - 1) as f64)
        }
        _ => list(0, Length::Constant(width), cost::UNCOUNTED_LIST),
    }];
    for length in lengths {
        forms.push(list(0, length.item, length.cost + if is_block { cost::LIST_IN_BLOCK } else { cost::LIST }));
        if let Length::Linear { field, times: 1, plus: 0 } = length.item
            && is_block
        {
            forms.extend([0, 1].map(|plus| list(0, Length::Remaining { field, plus }, length.cost + cost::TRIANGLE)));
        }
    }
    forms.extend(is_block.then(|| list(0, Length::Position, cost::TRIANGLE)));
    for head in 1..=enough::WIDEST_TUPLE {
        // Of equals the first is taken, and a count is most often just before its list.
        for place in (0..head).rev() {
            let field = Field { section: index, place };
            let cost = cost::OWN_COUNT + cost::TOKEN_BEFORE_OWN_LIST * head as f64;
            forms.push(list(head, Length::of(field), cost));
            forms.push(list(head, Length::Linear { field, times: 2, plus: 0 }, cost + cost::OWN_COUNT_OF_PAIRS));
        }
    }
    forms.retain(|form| started.iter().all(|cursor| cursor.row_fits(index, form.item, 0)));
    forms
}

/// The first rows of a section in each example.
fn judged_rows<'a>(cursors: &[Cursor<'a>], times: Option<Times>) -> Vec<&'a [&'a str]> {
    let mut rows = Vec::new();
    for cursor in cursors {
        let height = cursor.height(times).unwrap_or(0).min(ROWS_JUDGED / cursors.len());
        rows.extend((cursor.line..cursor.line + height).map(|line| cursor.example.row(line)));
    }
    rows
}

/// The cost of reading rows as operations whose first token says which they are.
fn keyword_cost(rows: &[&[&str]]) -> Option<f64> {
    let mut widths: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for row in rows {
        let own = widths.entry(row.first()?).or_default();
        own.push(row.len());
        if own[0] != row.len() || widths.len() > MOST_ALTERNATIVES {
            return None;
        }
    }
    let highest_code = widths.len() as i64 + 1;
    let are_codes = widths.keys().all(|key| integer(key).is_some_and(|code| (0..=highest_code).contains(&code)));
    let are_words = widths.keys().all(|key| is_word(key));
    let seen_once = widths.values().filter(|own| own.len() == 1).count();
    (are_codes || are_words)
        .then_some(cost::KEYWORDS + cost::KEYWORD * widths.len() as f64 + cost::KEYWORD_SEEN_ONCE * seen_once as f64)
}

/// The forms for lines whose numbers of tokens differ in a way that no count explains.
fn ragged_forms(outline: &Outline, cursors: &[Cursor], times: Option<Times>) -> Vec<Priced<Form>> {
    let rows = judged_rows(cursors, times);
    let widths: BTreeSet<usize> = rows.iter().map(|row| row.len()).collect();
    if widths.len() < 2 || widths.contains(&0) {
        return Vec::new();
    }
    let mut forms = Vec::new();
    let is_counted = times.is_some_and(|times| times.length().is_some());
    if times.is_some() && widths.last() <= Some(&MOST_NAMED) {
        forms.extend(keyword_cost(&rows).map(|cost| Priced::new(Form::Mixed { has_keywords: true }, cost)));
        if is_counted && widths.len() <= 3 {
            forms.push(Priced::new(
                Form::Mixed { has_keywords: false },
                cost::KINDS_BY_WIDTH + cost::WIDTH * widths.len() as f64,
            ));
        }
    }
    // Numbers are safe to take as text only where no number before them could be their count.
    let first_widths: BTreeSet<usize> = cursors.iter().map(|cursor| cursor.example.row(0).len()).collect();
    let has_no_header = outline.sections.is_empty() && first_widths.len() > 1;
    if rows.iter().all(|row| row.iter().take(TOKENS_JUDGED).any(|token| is_word(token))) {
        forms.push(Priced::new(Form::Text, cost::TEXT));
    } else if has_no_header || (is_counted && outline.sections.len() == 1) {
        forms.push(Priced::new(Form::Text, cost::NUMBERS_AS_TEXT));
    }
    forms
}

/// A block with the same height in every example, as a board of a fixed size has.
fn constant_heights(cursors: &[Cursor]) -> Vec<Priced<Times>> {
    let Some(most) = cursors.iter().map(|cursor| cursor.example.alike(cursor.line).min(cursor.lines_left())).min()
    else {
        return Vec::new();
    };
    let times = |height| Times::Counted(Length::Constant(height));
    let rows = judged_rows(cursors, Some(times(most)));
    let is_board = rows.iter().all(|row| matches!(row, [only] if is_word(only) && only.len() == rows[0][0].len()));
    Vec::from_iter(
        (most >= enough::FIXED_HEIGHT)
            .then(|| Priced::new(times(most), if is_board { cost::BOARD } else { cost::FIXED_HEIGHT })),
    )
}

/// What a form costs beyond its own price, for the rows that it would hold.
fn misfit(section: Section, cursors: &[Cursor], may_vary: bool) -> Option<f64> {
    let Form::Tokens { head, list } = section.form else { return Some(0.0) };
    let rows = judged_rows(cursors, section.times);
    let is_mixed = |tokens: &mut dyn Iterator<Item = &&str>| {
        let first = tokens.next().map(|token| is_word(token));
        tokens.map(|token| is_word(token)).any(|kind| Some(kind) != first)
    };
    let mut mixed = (0..head).filter(|&place| is_mixed(&mut rows.iter().filter_map(|row| row.get(place)))).count();
    if list.is_some() {
        // A list that never has two elements, nor none, is better read as a token.
        if !may_vary && rows.iter().all(|row| row.len() == head + 1) {
            return None;
        }
        mixed += usize::from(is_mixed(&mut rows.iter().flat_map(|row| row.iter().skip(head).take(TOKENS_JUDGED))));
    }
    // The rows of a grid of digits and letters are words, though some look like numbers.
    let is_grid = rows.iter().all(|row| matches!(row, [only] if only.len() > 1 && only.len() == rows[0][0].len()));
    let width = rows.first().map_or(0, |row| row.len());
    let is_narrow = width <= enough::WIDEST_TUPLE && rows.iter().all(|row| row.len() == width);
    let is_doubtful_matrix = section.times.is_some() && list.is_some() && is_narrow;
    let for_mixing = if mixed > 0 && !is_grid { cost::MIXED_COLUMN } else { 0.0 };
    Some(for_mixing + if is_doubtful_matrix { cost::NARROW_MATRIX } else { 0.0 })
}

/// What a whole outline costs for each number that stands alone before other lines and yet counts nothing, and for a
/// last line that looks like a sentinel and yet ends nothing.
pub fn idle_counts(outline: &Outline, cursors: &[Cursor]) -> f64 {
    let is_idle = |section: &usize| {
        let field = Field { section: *section, place: 0 };
        let could_count = |cursor: &Cursor| cursor.value(field).is_some_and(|value| value >= 0);
        let is_before_data = outline.sections[section + 1..]
            .iter()
            .any(|later| later.form != outline.sections[*section].form || later.times.is_some());
        outline.is_lone(field) && is_before_data && !outline.counts_with(field) && cursors.iter().all(could_count)
    };
    let ends_in_a_line = outline.sections.last().is_some_and(|last| last.times.is_none());
    let is_sentinel_idle =
        outline.group.is_none() && outline.sections.len() > 3 && ends_in_a_line && has_sentinel(cursors);
    let idle = (0..outline.sections.len()).filter(is_idle).count();
    cost::IDLE_COUNT * idle as f64 + if is_sentinel_idle { cost::IDLE_SENTINEL } else { 0.0 }
}

/// The likeliest sections that fit the next lines of every example.
pub fn sections(outline: &Outline, cursors: &mut [Cursor]) -> Vec<Priced<Section>> {
    let (index, lengths) = (outline.sections.len(), lengths::after(outline, cursors));
    let mut heights = vec![Priced::new(None, cost::LINE)];
    for times in repetitions(outline, cursors, &lengths).into_iter().chain(constant_heights(cursors)) {
        heights.push(Priced::new(Some(times.item), cost::BLOCK + times.cost));
    }
    let usual_forms = token_forms(index, cursors, Some(Times::Counted(Length::Constant(1))), &lengths);
    let mut candidates = Vec::new();
    for Priced { item: times, cost } in heights {
        let is_open_ended = times.is_some_and(|times| times.length().is_none());
        let is_usual = times.is_some() && cursors.iter().all(|cursor| cursor.height(times) != Some(0));
        if !is_usual && cost > cost::BLOCK + cost::USUAL_EMPTY_HEIGHT && !is_open_ended {
            continue;
        }
        let mut forms = if is_usual { usual_forms.clone() } else { token_forms(index, cursors, times, &lengths) };
        // Ragged lines fit nearly anywhere, so they are no evidence for an unusual height.
        if cost < cost::BLOCK + cost::USUAL_LENGTH || is_open_ended {
            forms.extend(ragged_forms(outline, cursors, times));
        }
        for form in forms.into_iter().filter(|form| !is_open_ended || starts_with_token(form.item)) {
            let section = Section { times, form: form.item };
            candidates.push(Priced::new(section, cost + form.cost + reuse(section)));
        }
    }
    candidates.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let fitting = candidates.into_iter().filter_map(|Priced { item: section, cost }| {
        cursors.iter_mut().try_for_each(|cursor| cursor.fit(index, section).map(drop))?;
        Some(Priced::new(section, cost + misfit(section, cursors, outline.has_open_group())?))
    });
    fitting.take(MOST_PROPOSED).collect()
}

/// What a block costs for the way in which it uses its count.
fn reuse(section: Section) -> f64 {
    match (section.height(), section.form) {
        (Some(height), Form::Tokens { list: Some(width), .. }) if height == width => cost::SQUARE_MATRIX,
        (Some(Length::Linear { field, plus: 0, .. }), Form::Tokens { head: 2 | 3, list: None }) if field.place == 0 => {
            cost::PAIRS_BY_FIRST_COUNT
        }
        _ => 0.0,
    }
}
