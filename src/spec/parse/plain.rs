//! Pasted mathematics as plain text, with a way back to where each character came from. It is ASCII but for the signs
//! that have no spelling there: `⌊ ⌋ ⌈ ⌉ ∑ ∈ ≡ ± ⇒`.

/// LaTeX commands and what they stand for. Those that only change the look stand for nothing.
const COMMANDS: &[(&[&str], &str)] = &[
    (&["le", "leq", "leqq", "leqslant"], "<="),
    (&["ge", "geq", "geqq", "geqslant"], ">="),
    (&["lt"], "<"),
    (&["gt"], ">"),
    (&["ne", "neq"], "!="),
    (&["not"], "!"),
    (&["in"], "∈"),
    (&["notin"], "!∈"),
    (&["equiv"], "≡"),
    (&["pm"], "±"),
    (&["implies", "Rightarrow", "Longrightarrow", "rightarrow", "to"], "⇒"),
    (&["land", "wedge"], " and "),
    (&["lor", "vee"], " or "),
    (&["forall"], " for "),
    (&["times", "cdot", "ast"], "*"),
    (&["div"], "/"),
    (&["bmod", "mod"], " mod "),
    (&["pmod"], " pmod "),
    (&["lvert", "rvert", "vert", "mid"], "|"),
    (&["nmid"], "!|"),
    (&["lbrace"], "{"),
    (&["rbrace"], "}"),
    (&["lbrack"], "["),
    (&["rbrack"], "]"),
    (&["lfloor"], "⌊"),
    (&["rfloor"], "⌋"),
    (&["lceil"], "⌈"),
    (&["rceil"], "⌉"),
    (&["dots", "ldots", "cdots", "dotsc", "dotsb"], "..."),
    (&["sum", "Sigma"], "∑"),
    (&["min"], " min "),
    (&["max"], " max "),
    (&["gcd"], " gcd "),
    (&["sqrt"], " sqrt "),
    (&["frac", "dfrac", "tfrac", "cfrac"], " frac "),
    (&["binom", "dbinom", "tbinom"], " binom "),
    (&["ell"], "l"),
    (&["quad", "qquad", "space", "enspace"], "  "),
    (&["left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "limits", "nolimits"], ""),
    (&["displaystyle", "textstyle", "item"], ""),
];

/// Commands that only choose the font of what they enclose.
const FONTS: &[&str] = &[
    "rm",
    "it",
    "bf",
    "mathrm",
    "mathit",
    "mathbf",
    "mathsf",
    "boldsymbol",
    "bm",
    "text",
    "textrm",
    "textit",
    "textbf",
    "operatorname",
];
/// Those in which statements set the letters of an input.
const TYPEWRITER: [&str; 2] = ["texttt", "mathtt"];

/// Raised and lowered characters, each beside its plain form.
const SUPERSCRIPTS: [&str; 2] = ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵐᵏⁱᴺᴹᴷ", "0123456789+-nmkiNMK"];
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙᵤᵥₜₓ", "0123456789+-ijkmnuvtx"];

#[derive(Default)]
pub struct Plain {
    pub text: String,
    /// For each byte of `text`, its offset in the line.
    sources: Vec<usize>,
    end: usize,
    pub is_tex: bool,
    /// The offsets of the braces that close a change of font.
    dropped: Vec<usize>,
}

fn symbol(character: char) -> Option<&'static str> {
    Some(match character {
        '≤' | '≦' | '⩽' => "<=",
        '≥' | '≧' | '⩾' => ">=",
        '≠' => "!=",
        '＜' => "<",
        '＞' => ">",
        '−' | '–' | '‐' | '‑' | '—' => "-",
        '×' | '⋅' | '·' | '∙' | '∗' => "*",
        '÷' | '∕' | '／' => "/",
        '％' => "%",
        '＝' => "=",
        '＋' => "+",
        '…' | '⋯' => "...",
        '∉' => "!∈",
        '∊' => "∈",
        '≢' => "!≡",
        '∤' => "!|",
        '⟹' | '→' => "⇒",
        '∧' => " and ",
        '∨' => " or ",
        '∀' => " for ",
        '∣' | '｜' => "|",
        '（' => "(",
        '）' => ")",
        '，' => ",",
        'Σ' => "∑",
        '√' => " sqrt ",
        'ℎ' => "h",
        '$' | '`' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => "",
        _ if character.is_whitespace() => " ",
        _ => return None,
    })
}

/// The italic letters that a copy from a rendered formula gives.
fn italic(character: char) -> Option<char> {
    let index = u8::try_from(u32::from(character).checked_sub(0x1d434)?).ok()?;
    match index {
        0..26 => Some(char::from(b'A' + index)),
        26..52 => Some(char::from(b'a' + index - 26)),
        _ => None,
    }
}

/// The length of the text in quotes that `rest` starts with, or of all of `rest` if the quotes never close.
pub fn quoted_length(rest: &str) -> usize {
    let mut escaped = false;
    for (offset, character) in rest.char_indices().skip(1) {
        if character == '"' && !escaped {
            return offset + 1;
        }
        escaped = character == '\\' && !escaped;
    }
    rest.len()
}

/// The offset of the bracket that closes the one which `text` starts with.
pub fn closing_bracket(text: &str) -> Option<usize> {
    let open = *text.as_bytes().first()?;
    let close = if open == b'(' { b')' } else { b'}' };
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })
}

/// A run of raised or lowered characters: how many bytes it takes, and its plain form.
fn small_run(rest: &str, [small, plain]: [&str; 2], sign: char) -> Option<(usize, String)> {
    let run = &rest[..rest.find(|character| !small.contains(character)).unwrap_or(rest.len())];
    let plain_form =
        |own: char| small.chars().zip(plain.chars()).find_map(|(known, plain)| (known == own).then_some(plain));
    (!run.is_empty())
        .then(|| (run.len(), format!("{sign}{{{}}}", String::from_iter(run.chars().filter_map(plain_form)))))
}

fn in_double_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace(['\\', '"'], ""))
}

/// A text in other quotes than `"`. A `'` after a letter is a prime, as in `x'`.
fn otherwise_quoted(before: &str, rest: &str, first: char) -> Option<(usize, String)> {
    let close = match first {
        '\'' if !before.ends_with(|last: char| last.is_alphanumeric() || "'}".contains(last)) => '\'',
        '‘' => '’',
        '“' => '”',
        _ => return None,
    };
    let (inside, _) = rest[first.len_utf8()..].split_once(close)?;
    Some((first.len_utf8() + inside.len() + close.len_utf8(), in_double_quotes(inside)))
}

impl Plain {
    /// What follows a backslash: how many bytes it takes, and its plain form.
    fn command(&mut self, command: &str, offset: usize) -> Option<(usize, String)> {
        let name = &command[..command.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(command.len())];
        if let Some((_, plain)) = COMMANDS.iter().find(|(names, _)| names.contains(&name)) {
            return Some((name.len(), (*plain).into()));
        }
        let argument = command[name.len()..].trim_start();
        let open = command.len() - argument.len();
        match closing_bracket(argument).filter(|_| argument.starts_with('{')) {
            Some(close) if TYPEWRITER.contains(&name) => {
                return Some((open + close + 1, in_double_quotes(argument[1..close].trim_matches('\''))));
            }
            Some(close) if FONTS.contains(&name) => {
                self.dropped.push(offset + open + close);
                return Some((open + 1, String::new()));
            }
            None if FONTS.contains(&name) => return Some((open, String::new())),
            _ => {}
        }
        match command.chars().next()? {
            '!' | '(' | ')' | '[' | ']' => Some((1, String::new())),
            ' ' | ';' | ':' | ',' => Some((1, " ".into())),
            kept @ ('_' | '%' | '|' | '{' | '}') => Some((1, kept.into())),
            _ => None,
        }
    }

    /// What `rest`, which is at `offset` in its line, starts with: how many bytes it takes, and its plain form.
    fn first_piece(&mut self, rest: &str, offset: usize, first: char) -> (usize, String) {
        let is_beside_underscore = || self.text.ends_with('_') || rest.trim_start().starts_with('_');
        let special = match first {
            '"' => Some((quoted_length(rest), rest[..quoted_length(rest)].into())),
            '}' if self.dropped.contains(&offset) => Some((1, String::new())),
            ' ' if is_beside_underscore() => Some((1, String::new())),
            '~' if self.is_tex => Some((1, " ".into())),
            // In LaTeX this comma only ever stands inside a number.
            '{' if rest.starts_with("{,}") => Some((3, "'".into())),
            '\\' => self.command(&rest[1..], offset + 1).map(|(length, plain)| (length + 1, plain)),
            '·' | '⋅' if rest.chars().take(3).eq([first; 3]) => Some((3 * first.len_utf8(), "...".into())),
            '&' if rest.starts_with("&&") => Some((2, " and ".into())),
            '=' if rest.starts_with("=>") => Some((2, "⇒".into())),
            _ => otherwise_quoted(&self.text, rest, first),
        };
        let single = || symbol(first).map_or_else(|| italic(first).unwrap_or(first).into(), String::from);
        special
            .or_else(|| small_run(rest, SUPERSCRIPTS, '^'))
            .or_else(|| small_run(rest, SUBSCRIPTS, '_'))
            .unwrap_or_else(|| (first.len_utf8(), single()))
    }

    /// Converts the bytes `span` of a line.
    pub fn new(line: &str, span: std::ops::Range<usize>) -> Self {
        let mut plain = Self { end: span.end, is_tex: line[span.clone()].contains(['\\', '$']), ..Self::default() };
        let mut offset = span.start;
        while let Some(first) = line[offset..span.end].chars().next() {
            let (length, piece) = plain.first_piece(&line[offset..span.end], offset, first);
            plain.sources.extend(std::iter::repeat_n(offset, piece.len()));
            plain.text += &piece;
            offset += length;
        }
        plain
    }

    /// Where a byte of the plain text is in the line.
    pub fn source(&self, offset: usize) -> usize {
        self.sources.get(offset).copied().unwrap_or(self.end)
    }
}
