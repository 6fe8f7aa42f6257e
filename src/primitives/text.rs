//! Users' bytes as text that is safe to show.

use std::cmp::Ordering;
use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Characters that a terminal would obey, or that hide or reorder the text round them.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Bytes as text, with line breaks kept and everything else that is not printable written as an escape.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\n' => text.write_char('\n'),
                '\t' => text.write_str("\\t"),
                '\r' => text.write_str("\\r"),
                _ if !is_unsafe(character) => text.write_char(character),
                _ if character.is_ascii() => write!(text, "\\x{:02x}", character as u32),
                _ => write!(text, "\\u{{{:x}}}", character as u32),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// As [`escape`], on one line.
pub fn escape_line(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes).replace('\n', "\\n")
}

/// A program's own words, such as a compiler's: as [`escape`], with tabs as spaces and no blank end.
pub fn prose(bytes: &[u8]) -> String {
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    let untabbed =
        |line: &[u8]| line.trim_ascii_end().split(|&byte| byte == b'\t').map(escape).collect::<Vec<_>>().join("    ");
    lines.map(untabbed).collect::<Vec<_>>().join("\n")
}

/// A short piece of a user's data in quotes.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    format!("\"{}\"", cut(&escape_line(&bytes[..bytes.len().min(200)]), 40))
}

pub fn width(text: &str) -> usize {
    text.width()
}

fn fitting(characters: impl Iterator<Item = char>, columns: usize) -> Vec<char> {
    let mut used = 0;
    characters
        .take_while(|character| {
            used += character.width().unwrap_or(1);
            used <= columns
        })
        .collect()
}

/// The start of `text`, in at most `columns`.
pub fn cut(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    fitting(text.chars(), columns.saturating_sub(1)).into_iter().chain(['…']).collect()
}

/// The end of `text`, in at most `columns`.
pub fn cut_start(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    ['…'].into_iter().chain(fitting(text.chars().rev(), columns.saturating_sub(1)).into_iter().rev()).collect()
}

/// The first `count` lines, and how many more there are.
pub fn first_lines(text: &str, count: usize) -> String {
    let mut kept: Vec<String> = text.lines().take(count).map(|line| cut(line, 400)).collect();
    if let more @ 1.. = text.lines().count() - kept.len() {
        kept.push(format!("… {}", super::units::counted(more, "more line")));
    }
    kept.join("\n")
}

/// The first and the last `count` lines.
pub fn both_ends(text: &str, count: usize) -> String {
    let mut lines: Vec<String> = text.lines().map(|line| cut(line, 400)).collect();
    if let left_out @ 2.. = lines.len().saturating_sub(2 * count) {
        lines.splice(count..count + left_out, ["…".into()]);
    }
    lines.join("\n")
}

/// `a, b, c and 4 more`.
pub fn some_of<T: AsRef<str>>(items: &[T], count: usize) -> String {
    let listed = items.iter().take(count).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(count) {
        0 => listed,
        more => format!("{listed} and {} more", super::units::thousands(more)),
    }
}

/// Words as one line that a shell reads back as those words.
pub fn shell_line<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let quoted = |word: T| {
        let word = word.as_ref();
        let plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./,:+".contains(c));
        if plain { word.into() } else { shlex::try_quote(word).map_or_else(|_| escape_line(word), Into::into) }
    };
    words.into_iter().map(quoted).collect::<Vec<String>>().join(" ")
}

/// The known word that is spelt most like `word`.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |other: &str| strsim::jaro_winkler(&word.to_lowercase(), other);
    known.into_iter().max_by(|left, right| likeness(left).total_cmp(&likeness(right)))
}

/// Orders names folder by folder, with `2` before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    /// Runs of digits compare by length, then by value; anything else by its lower-case letter.
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| match piece[0] {
            b'/' => (0, 0, &piece[..0]),
            b'0'..=b'9' => {
                let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            other => (other.to_ascii_lowercase(), 0, &piece[..0]),
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["10", "a-1", "2", "a/10", "a/9", "B", "01"];
        names.sort_by(|left, right| natural_order(left, right));
        assert_eq!(names, ["01", "2", "10", "a/9", "a/10", "a-1", "B"]);
    }

    proptest! {
        #![proptest_config(crate::seeded!(256))]

        #[test]
        fn escaped_bytes_are_printable_and_stable(bytes: Vec<u8>) {
            let text = escape_line(&bytes);
            prop_assert!(!text.chars().any(is_unsafe));
            prop_assert_eq!(escape_line(&text), text);
        }

        #[test]
        fn a_shell_line_splits_back_into_its_words(words in prop::collection::vec("[ -~]{0,8}", 0..5)) {
            prop_assert_eq!(shlex::split(&shell_line(&words)), Some(words));
        }
    }
}
