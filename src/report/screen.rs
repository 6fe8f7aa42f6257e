//! Standard output, and the small pieces that all text reports are made of.

use std::io::{self, BufWriter, Write};

use colored::{ColoredString, Colorize};
use textwrap::{Options, WordSplitter};

use crate::base::error::{Context, Error, Result};
use crate::base::{notice, text};
use crate::problem::Verdict;

pub fn print_with(write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<()> {
    let written = notice::above_progress(|| {
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out).and_then(|()| out.flush())
    });
    match written {
        Err(closed) if closed.kind() == io::ErrorKind::BrokenPipe => Err(Error::OutputClosed),
        written => written.cannot("write to standard output"),
    }
}

pub fn print(text: &str) -> Result<()> {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// The columns to fill: the terminal's, and in a pipe `COLUMNS` or else 80.
pub fn width() -> usize {
    let own = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    own.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).map_or(80, |width| width.clamp(50, 160))
}

pub fn painted(text: &str, verdict: Option<Verdict>) -> ColoredString {
    match verdict {
        None => text.dimmed(),
        Some(Verdict::Ac) => text.green(),
        Some(Verdict::Wa) => text.red(),
        Some(Verdict::Tle | Verdict::Mle | Verdict::Ole) => text.yellow(),
        Some(Verdict::Re | Verdict::Ce) => text.magenta(),
        Some(Verdict::Je) => text.cyan(),
    }
}

pub fn word_for(verdict: Option<Verdict>) -> String {
    verdict.map_or("?".into(), |verdict| verdict.to_string())
}

pub fn badge(verdict: Option<Verdict>) -> ColoredString {
    painted(&word_for(verdict), verdict).bold()
}

/// A user's name for something, in exactly `columns`.
pub fn padded(name: &str, columns: usize) -> String {
    let name = text::cut_start(&text::escape_line(name), columns);
    format!("{name}{}", " ".repeat(columns.saturating_sub(text::width(&name))))
}

/// A message, broken between words to fit the screen.
pub fn wrapped(indent: usize, message: &str) -> String {
    let room = width() - indent;
    let options = Options::new(room).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    let mut out = String::new();
    for paragraph in text::escape(message).lines() {
        for line in textwrap::wrap(paragraph, &options) {
            // Only a single word, such as a token of the output, can be this long.
            out += &format!("{:indent$}{}\n", "", text::cut(&line, 4 * room));
        }
    }
    out
}

/// A program's own lines, as they are.
pub fn quoted(indent: usize, lines: &str) -> String {
    text::escape(lines).lines().map(|line| format!("{:indent$}{line}\n", "")).collect()
}
