//! A format that is shown and not told, as AtCoder's is: names on their lines, with dots across and down.

use super::choices::Choices;
use super::fields::series;
use super::{Field, Item, Kind, Line, Part, length_of, queries, span};
use crate::text::{Atom, Class, Name, Prose};

/// The most lines that are repeated together.
const LONGEST_PERIOD: usize = 5;

/// A token, or a run of tokens with one name.
#[derive(Clone)]
enum Cell {
    Fixed(String),
    Run { first: Name, last: Name, has_dots: bool, is_attached: bool },
}

/// A row of dots has no cells.
type Row = Vec<Cell>;

fn row(atoms: &[Atom]) -> Option<Row> {
    let (mut cells, mut follows_dots) = (Row::new(), false);
    for atom in atoms {
        let name = Name::parse(&atom.text).filter(|_| atom.class == Class::Name);
        match (name, cells.last_mut()) {
            (None, _) if atom.class == Class::Dots => follows_dots = true,
            (None, _) if atom.is(Class::Sign, ",") => {}
            (None, _) if atom.class == Class::Name => return None,
            (None, _) => cells.push(Cell::Fixed(atom.text.clone())),
            (Some(name), Some(Cell::Run { first, last, has_dots, is_attached }))
                if last.base == name.base && (follows_dots || is_next(last, &name) || *has_dots) =>
            {
                *is_attached |= atom.is_attached || atom.continues;
                (*last, *has_dots, follows_dots) = (name, *has_dots || follows_dots, false);
                [*first, *last] = Name::with_commas(first, last);
            }
            (Some(_), _) if follows_dots => return None,
            (Some(name), _) => {
                cells.push(Cell::Run { first: name.clone(), last: name, has_dots: false, is_attached: false })
            }
        }
    }
    Some(cells)
}

fn is_next(name: &Name, next: &Name) -> bool {
    let number = |name: &Name| name.subscripts.last()?.rsplit(char::is_alphabetic).next()?.parse::<u32>().ok();
    number(name).zip(number(next)).is_some_and(|(own, next)| next.checked_sub(own) == Some(1))
}

fn are_alike(one: &[Row], other: &[Row]) -> bool {
    let look = |rows: &[Row]| {
        let base = |cell: &Cell| if let Cell::Run { first, .. } = cell { first.base.clone() } else { String::new() };
        Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(base))))
    };
    look(one) == look(other)
}

/// The length of a list in the rows of a triangle, given the list in the first row and in the last.
fn in_triangle([first, last]: [&Name; 2], [final_first, final_last]: [&Name; 2]) -> Option<String> {
    let column = |name: &Name| name.subscripts.get(1).cloned();
    if column(first) != column(final_first) && column(last) == column(final_last) {
        Some(
            format!("{} - i - {}", column(last)?, column(first)?.parse::<i32>().ok()?.checked_sub(2)?)
                .replace("- -", "+ "),
        )
    } else if column(first) == column(final_first) && column(last) != column(final_last) {
        Some(format!("i + {}", column(last)?.parse::<u32>().ok()?.checked_sub(column(first)?.parse().ok()?)?))
    } else {
        None
    }
}

/// `final_row` is the last of the rows that repeat this one.
fn line(row: &Row, final_row: Option<&Row>, choices: &mut Choices) -> Option<Line> {
    let mut items = Vec::new();
    for (place, cell) in row.iter().enumerate() {
        let (first, last, is_attached) = match cell {
            Cell::Fixed(text) => {
                items.push(Item::Fixed(text.clone()));
                continue;
            }
            Cell::Run { first, last, is_attached, .. } => (first, last, *is_attached),
        };
        let (mut name, mut count) = (first.clone(), series(first, last).map(|(_, count)| count));
        if let Some(Cell::Run { first: final_first, last: final_last, .. }) = final_row.and_then(|row| row.get(place)) {
            count = in_triangle([first, last], [final_first, final_last]).or(count);
            let changed = name.subscripts.iter_mut().zip(&final_first.subscripts).filter(|(own, last)| own != last);
            changed.for_each(|(own, _)| *own = "i".into());
        }
        let Some(count) = count else {
            items.push(Item::Field(Field::new(name, Kind::Unsaid)));
            continue;
        };
        let field = Field::new(name.with_any_position(), Kind::Unsaid);
        items.push(Item::Field(match choices.either(is_attached) {
            true => Field { kind: Kind::Word, length: Some(length_of(&count)), ..field },
            false => Field { count: Some(count), ..field },
        }));
    }
    Some(Line { items, sentence: None })
}

/// The positions from one row to another.
fn rounds(first: &Row, last: &Row) -> Option<String> {
    first.iter().zip(last).find_map(|cells| {
        let (Cell::Run { first, .. }, Cell::Run { first: last, .. }) = cells else { return None };
        first.subscripts.iter().zip(&last.subscripts).find(|(from, to)| from != to).map(|(from, to)| span(from, to))
    })
}

/// If rows that repeat start here: how many rows a round has, and where the last round starts.
fn repetition(rows: &[Row]) -> Option<(usize, usize)> {
    (1..=LONGEST_PERIOD).find_map(|period| {
        let round = rows.get(..period).filter(|round| round.iter().all(|row| !row.is_empty()))?;
        let (mut place, mut last, mut has_dots) = (period, 0, false);
        loop {
            let dots = rows[place..].iter().take_while(|row| row.is_empty()).count();
            let Some(next) = rows.get(place + dots..place + dots + period).filter(|next| are_alike(round, next)) else {
                break;
            };
            if rounds(&round[0], &next[0]).is_none() {
                break;
            }
            (last, place, has_dots) = (place + dots, place + dots + period, has_dots || dots > 0);
        }
        // With no dots, `x_1 y_1` and `x_2 y_2` are four names, but three such rows or two lists are a table.
        let is_table = last >= 2 * period
            || round[0].iter().any(|cell| matches!(cell, Cell::Run { first, last, .. } if first != last));
        (last > 0 && (has_dots || is_table)).then_some((period, last))
    })
}

struct Blocks<'a> {
    prose: &'a Prose,
    /// Those that are still to be used.
    rest: &'a [Vec<Vec<Atom>>],
}

impl Blocks<'_> {
    fn next_rows(&mut self) -> Option<Vec<Row>> {
        self.rest.split_off_first()?.iter().map(|atoms| row(atoms)).collect()
    }

    /// What a row such as `query_i` or `case_i` stands for, and whether that is a test.
    fn stood_for(&mut self, round: &[Row], choices: &mut Choices) -> Option<(Vec<Part>, bool)> {
        let [row] = round else { return None };
        let [Cell::Run { first, .. }] = &row[..] else { return None };
        if regex!("(?i)case|test").is_match(&first.base) {
            return Some((self.parts(choices)?, true));
        }
        if first.base.len() < 4 && self.rest.is_empty() {
            return None;
        }
        let mut formats = Vec::new();
        while let Some(rows) = self.next_rows() {
            formats.extend(rows.iter().map(|row| line(row, None, choices)).collect::<Option<Vec<_>>>()?);
        }
        let are_kinds =
            formats.len() > 1 && formats.iter().all(|format| matches!(format.items.first(), Some(Item::Fixed(_))));
        Some(match formats.is_empty() {
            true => (vec![Part::OneOf(queries::in_story(self.prose)?)], false),
            false if are_kinds => (vec![Part::OneOf(formats)], false),
            false => (formats.into_iter().map(Part::Line).collect(), false),
        })
    }

    fn parts(&mut self, choices: &mut Choices) -> Option<Vec<Part>> {
        let (all, mut parts) = (self.next_rows()?, Vec::new());
        let mut rows = &all[..];
        while let Some(first) = rows.first() {
            let Some((period, last)) = repetition(rows) else {
                parts.push(Part::Line(line(first, None, choices).filter(|line| !line.items.is_empty())?));
                rows = &rows[1..];
                continue;
            };
            let (round, final_round) = (&rows[..period], &rows[last..last + period]);
            let (body, are_tests) = match self.stood_for(round, choices) {
                Some(body) => body,
                None => {
                    let lines =
                        round.iter().zip(final_round).map(|(row, last)| line(row, Some(last), choices).map(Part::Line));
                    (lines.collect::<Option<_>>()?, false)
                }
            };
            parts.push(Part::Repeat { rounds: rounds(first, &final_round[0])?, body, are_tests });
            rows = &rows[last + period..];
        }
        Some(parts)
    }
}

pub fn parts(prose: &Prose, choices: &mut Choices) -> Option<Vec<Part>> {
    let mut blocks = Blocks { prose, rest: &prose.blocks };
    let mut parts = blocks.parts(choices)?;
    // `T`, and then "each case is given in the following format".
    if let [Part::Line(Line { items, .. })] = &parts[..]
        && let [Item::Field(count)] = &items[..]
        && !blocks.rest.is_empty()
    {
        parts.push(Part::Repeat { rounds: count.name.to_string(), body: blocks.parts(choices)?, are_tests: true });
    }
    Some(parts)
}
