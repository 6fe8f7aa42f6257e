//! The ways in which earlier numbers may give a length, each with its cost.

use super::outline::{Cursor, Field, Form, Length, Outline};
use super::proposals::Priced;
use super::weights::cost;

/// Only the first tokens of a line, and only the latest of those, can be counts.
const MOST_PLACES: usize = 6;
const MOST_FIELDS: usize = 8;

/// The numbers that could count what comes next. Inputs tend to use their counts in the order that they give them,
/// and soon after, so a field costs more for each unused one that it passes over.
fn fields(outline: &Outline, cursors: &[Cursor]) -> Vec<Priced<Field>> {
    let mut found = Vec::new();
    let mut distance = 0.0;
    for (index, section) in outline.sections.iter().enumerate().rev() {
        let is_hidden = !outline.has_open_group() && outline.grouped().contains(&index);
        let Form::Tokens { head, .. } = section.form else { continue };
        if is_hidden || section.times.is_some() {
            continue;
        }
        let mut passed = 0.0;
        for field in (0..head.min(MOST_PLACES)).map(|place| Field { section: index, place }) {
            if !cursors.iter().all(|cursor| cursor.value(field).is_some_and(|value| value >= 0)) {
                continue;
            }
            let counts_the_group = outline.group.and_then(|group| group.times.length()) == Some(Length::of(field));
            if counts_the_group {
                found.push(Priced::new(field, distance + cost::TEST_COUNT_USED_AGAIN));
            } else if outline.counts_with(field) {
                found.push(Priced::new(field, distance + cost::COUNT_USED_AGAIN));
            } else {
                found.push(Priced::new(field, distance + passed));
                passed += cost::COUNT_PASSED_OVER;
            }
        }
        distance += f64::min(passed, cost::LINE_PASSED_OVER);
    }
    found.truncate(MOST_FIELDS);
    found
}

/// Every length that the given fields can give.
pub fn from_fields(fields: &[Priced<Field>]) -> Vec<Priced<Length>> {
    let mut lengths = Vec::new();
    for (index, &Priced { item: field, cost }) in fields.iter().enumerate() {
        for (times, plus, extra) in cost::MULTIPLES {
            lengths.push(Priced::new(Length::Linear { field, times, plus }, cost + extra));
        }
        lengths.extend([
            Priced::new(Length::PowerOfTwo { field, plus: 0 }, cost + cost::POWER_OF_TWO),
            Priced::new(Length::PowerOfTwo { field, plus: -1 }, cost + cost::POWER_OF_TWO_LESS_ONE),
            Priced::new(Length::Product(field, field), cost + cost::SQUARE),
            Priced::new(Length::Pairs(field), cost + cost::PAIRS),
        ]);
        for other in &fields[index + 1..] {
            lengths.push(Priced::new(Length::Product(field, other.item), cost + other.cost + cost::PRODUCT));
            lengths.push(Priced::new(Length::Sum(field, other.item), cost + other.cost + cost::SUM));
        }
    }
    lengths
}

/// The lengths that could come next in an outline.
pub fn after(outline: &Outline, cursors: &[Cursor]) -> Vec<Priced<Length>> {
    from_fields(&fields(outline, cursors))
}
