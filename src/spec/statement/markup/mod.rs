//! A statement in any of its forms, as lines.

mod html;
mod latex;

use pulldown_cmark::{Options, Parser};

/// The signs that enclose a formula, and text in a typewriter's font, whatever marked them in the source.
pub const FORMULA: [char; 2] = ['⟦', '⟧'];
pub const LITERAL: [char; 2] = ['⟪', '⟫'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Paragraph,
    /// Of a table, which in a statement nearly always lists subtasks.
    Cell,
    /// A whole block, with its line breaks.
    Verbatim,
    /// A line of text with no markup, which may be any of those or a piece of one.
    Copied,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    pub kind: Kind,
}

impl Line {
    pub fn new(text: impl Into<String>, kind: Kind) -> Self {
        Self { text: text.into(), kind }
    }
}

#[derive(Clone, Copy)]
enum Form {
    Html,
    Latex,
    Markdown,
    Text,
}

fn form_of(text: &str) -> Form {
    let has_tags = regex!(r"(?i-u)</(?:p|div|span|pre|body)>").is_match(text);
    if has_tags && text.trim_start().starts_with('<') {
        Form::Html
    } else if regex!(r"\\(?:section\*?\{|InputFile|problemname|begin\{(?:problem|Input)\})").is_match(text) {
        Form::Latex
    } else if regex!(r"(?m)^(?:#{1,4} +[^ #.\n][^\n]|```|\*\*Input\b)").is_match(text) {
        Form::Markdown
    } else if has_tags {
        Form::Html
    } else {
        Form::Text
    }
}

/// The extension of a file that would hold this statement.
pub fn extension_for(text: &str) -> &'static str {
    match form_of(text) {
        Form::Html => "html",
        Form::Latex => "tex",
        Form::Markdown => "md",
        Form::Text => "txt",
    }
}

/// Marks the formulas that dollar signs enclose. Where there are three at a time, one alone is money.
fn with_formulas_marked(text: &str, has_triples: bool) -> String {
    let formula = match has_triples {
        true => regex!(r"\${3,6}((?:[^$]|\$[^$])+?)\${3,6}"),
        false => regex!(r"\$\$?((?:\\\$|[^$])+?)\$\$?|\\\((.+?)\\\)|\\\[(.+?)\\\]"),
    };
    // In `$a$$b$` the two signs in the middle end one formula and start another.
    let text =
        if has_triples { text.into() } else { regex!(r"([^$\s])\$\$([^$\s])").replace_all(text, "$1$$\u{200b}$$$2") };
    formula.replace_all(&text, "⟦$1$2$3⟧").replace("⟧\u{200b}", "⟧")
}

pub fn lines(text: &str) -> Vec<Line> {
    let is_ours = |sign: char| FORMULA.contains(&sign) || LITERAL.contains(&sign) || sign == '\u{feff}';
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(is_ours, "");
    let mut lines = match form_of(&text) {
        Form::Html => html::lines(&text),
        Form::Latex => latex::lines(&text),
        Form::Markdown => {
            let (mut page, text) = (String::new(), text.replace("$$$", "$"));
            let events = Parser::new_ext(&text, Options::ENABLE_MATH | Options::ENABLE_TABLES);
            pulldown_cmark::html::push_html(&mut page, events);
            html::lines(&page)
        }
        Form::Text => return text.lines().map(|line| Line::new(line, Kind::Copied)).collect(),
    };
    let has_triples = lines.iter().any(|line| line.kind != Kind::Verbatim && line.text.contains("$$$"));
    for line in lines.iter_mut().filter(|line| line.kind != Kind::Verbatim) {
        line.text = with_formulas_marked(&line.text, has_triples);
    }
    lines
}

/// For a line whose markup has not been looked at, such as one that was typed.
pub fn marked(line: &str) -> String {
    let line = with_formulas_marked(line, line.contains("$$$"));
    regex!(r"`([^`']+)`").replace_all(&line, "⟪$1⟫").into()
}
