//! The lines of a page.
//!
//! A rendered formula is there up to three times: as LaTeX, as MathML, and as boxes to look at. The first of those that
//! the page has is taken. A copy of a page has lost its scripts, which is where MathJax keeps the LaTeX.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Kind, Line};
use crate::text::is_among;

/// Elements that nest deeper than this have no effect.
const DEEPEST: usize = 200;
const BLOCKS: &str = "p div li ul ol h1 h2 h3 h4 h5 h6 br hr tr td th table section center blockquote dt dd pre";
/// They have no end tag, or often go without.
const UNCLOSED: &str = "br hr img input meta link wbr col p li dt dd tr td th option";
const HIDDEN: &str = "head script style noscript nav button select textarea svg mjx-math annotation";
const HIDDEN_CLASSES: &str =
    "katex-html input-output-copier btn-copy div-btn-copy MathJax_Preview MJX_Assistive_MathML";

struct Element {
    name: String,
    /// What is written where it ends.
    closing: &'static str,
    was_hidden: bool,
    children: usize,
}

#[derive(Default)]
struct Reader {
    has_english: bool,
    has_latex: bool,
    open: Vec<Element>,
    is_hidden: bool,
    is_verbatim: bool,
    line: Line,
    lines: Vec<Line>,
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
}

/// What encloses a child of a MathML element, by its place.
fn around_child(parent: &Element) -> Option<[&'static str; 2]> {
    match (parent.name.as_str(), parent.children) {
        ("msub" | "munder" | "msubsup" | "munderover", 1) => Some(["_{", "}"]),
        ("msup" | "mover", 1) | ("msubsup" | "munderover", 2) => Some(["^{", "}"]),
        ("mfrac", 0) => Some(["\\frac{", "}"]),
        ("mfrac", 1) => Some(["{", "}"]),
        _ => None,
    }
}

impl Reader {
    fn write(&mut self, text: &str) {
        if !self.is_hidden {
            self.line.text += text;
        }
    }

    fn end_line(&mut self, next: Kind) {
        let mut line = std::mem::replace(&mut self.line, Line::new("", next));
        if line.kind != Kind::Verbatim {
            line.text = Vec::from_iter(line.text.split_ascii_whitespace()).join(" ");
        }
        if !line.text.trim().is_empty() || line.kind == Kind::Verbatim {
            self.lines.push(line);
        }
    }

    fn pass_edge_of_block(&mut self, name: &str, starts: bool) {
        if name == "pre" {
            self.is_verbatim = starts;
            self.end_line(if starts { Kind::Verbatim } else { Kind::Paragraph });
        } else if !self.is_verbatim {
            self.end_line(if starts && ["td", "th"].contains(&name) { Kind::Cell } else { Kind::Paragraph });
        } else if name == "br" || (name == "div" && !starts) {
            self.write("\n");
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let (name, classes) = (String::from_utf8_lossy(&tag.name).into_owned(), attribute(tag, "class"));
        let has_class = |list: &str| classes.split(' ').any(|class| is_among(list, class));
        if is_among(BLOCKS, &name) && !self.is_hidden {
            self.pass_edge_of_block(&name, true);
        }
        // A fence of Markdown such as ```input1 says what it holds.
        if let Some(side) =
            ["Input", "Output"].iter().find(|side| classes.starts_with(&format!("language-{}", side.to_lowercase())))
        {
            self.lines.push(Line::new(format!("Sample {side}"), Kind::Paragraph));
        }
        if name == "mspace" {
            self.write(" ");
        }
        if is_among(UNCLOSED, &name) || tag.self_closing || self.open.len() == DEEPEST {
            return;
        }
        let (was_hidden, mathml) = (self.is_hidden, attribute(tag, "data-mathml"));
        let is_latex =
            attribute(tag, "type").starts_with("math/tex") || attribute(tag, "encoding") == "application/x-tex";
        if !mathml.is_empty() && !self.has_latex && !self.is_hidden && !mathml.contains("data-mathml") {
            self.read(&mathml);
        }
        let is_rendering = !mathml.is_empty() || (self.has_latex && (name == "math" || classes.contains("MathJax")));
        if is_latex {
            // The annotation lies inside MathML that is hidden.
            self.is_hidden =
                self.open.iter().rfind(|outer| outer.name == "math").map_or(was_hidden, |math| math.was_hidden);
        } else if is_rendering
            || is_among(HIDDEN, &name)
            || has_class(HIDDEN_CLASSES)
            || (self.has_english && has_class("lang-ja"))
        {
            self.is_hidden = true;
        }
        let in_mathml = self.open.last().and_then(around_child);
        let [opening, closing] = in_mathml.unwrap_or_else(|| match name.as_str() {
            _ if is_latex || has_class("math tex-span") => ["⟦", "⟧"],
            "var" | "math" => ["⟦", "⟧"],
            "sup" => ["^{", "}"],
            "sub" => ["_{", "}"],
            "msqrt" => ["\\sqrt{", "}"],
            _ if attribute(tag, "mathvariant") == "monospace" => ["\\texttt{", "}"],
            _ if self.is_verbatim => ["", ""],
            _ if is_among("code tt kbd samp", &name) || has_class("tex-font-style-tt") => ["⟪", "⟫"],
            _ => ["", ""],
        });
        self.write(opening);
        self.open.last_mut().into_iter().for_each(|parent| parent.children += 1);
        self.open.push(Element { name, closing, was_hidden, children: 0 });
    }

    fn end(&mut self, name: &str) {
        let place = self.open.iter().rposition(|element| element.name == name).unwrap_or(self.open.len());
        for element in self.open.split_off(place).into_iter().rev() {
            self.write(element.closing);
            self.is_hidden = element.was_hidden;
        }
        if is_among(BLOCKS, name) && !self.is_hidden {
            self.pass_edge_of_block(name, false);
        }
    }

    fn read(&mut self, page: &str) {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
            match token {
                Token::StartTag(tag) => self.start(&tag),
                Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => self.write(&String::from_utf8_lossy(&text)),
                _ => {}
            }
        }
    }
}

pub fn lines(page: &str) -> Vec<Line> {
    let has_latex = regex!(r#"<script[^>]*math/tex|<annotation[^>]*application/x-tex"#).is_match(page);
    let mut reader = Reader { has_english: page.contains("lang-en"), has_latex, ..Reader::default() };
    reader.read(page);
    reader.end_line(Kind::Paragraph);
    reader.lines
}
