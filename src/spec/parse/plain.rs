//! Pasted mathematics as plain ASCII but for `⌊` and `⌋`, with a way back to where each character came from.

/// LaTeX commands and what they stand for. Those that only change the look stand for nothing.
const COMMANDS: [(&[&str], &str); 18] = [
    (&["le", "leq", "leqq", "leqslant"], "<="),
    (&["ge", "geq", "geqq", "geqslant"], ">="),
    (&["lt"], "<"),
    (&["gt"], ">"),
    (&["ne", "neq"], "!="),
    (&["times", "cdot", "ast"], "*"),
    (&["div"], "/"),
    (&["bmod", "mod"], "%"),
    (&["lvert", "rvert", "vert", "mid"], "|"),
    (&["lfloor"], "⌊"),
    (&["rfloor"], "⌋"),
    (&["sum"], " sum"),
    (&["min"], " min"),
    (&["max"], " max"),
    (&["gcd"], " gcd"),
    (&["sqrt"], " sqrt"),
    (&["frac", "dfrac"], " frac"),
    (&["left", "right", "mathrm", "mathit", "text", "textrm", "operatorname", "displaystyle", "quad", "item"], ""),
];

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

#[derive(Default)]
pub struct Plain {
    pub text: String,
    /// For each byte of `text`, its offset in the line.
    sources: Vec<usize>,
    end: usize,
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
        '÷' => "/",
        '∣' | '｜' => "|",
        '（' => "(",
        '）' => ")",
        '，' => ",",
        '∑' | 'Σ' => " sum ",
        '√' => " sqrt ",
        'ᵢ' => "_i",
        'ⱼ' => "_j",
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

/// A run of raised or lowered digits: how many bytes it takes, and its plain form.
fn small_digits(rest: &str, digits: &str, sign: char) -> Option<(usize, String)> {
    let run = &rest[..rest.find(|character| !digits.contains(character)).unwrap_or(rest.len())];
    let values = run.chars().filter_map(|small| digits.chars().position(|digit| digit == small));
    let plain = values.map(|value| char::from(b'0' + value as u8));
    (!run.is_empty()).then(|| (run.len(), [sign].into_iter().chain(plain).collect()))
}

/// What `rest` starts with: how many bytes it takes, and its plain form.
fn first_piece(rest: &str, first: char) -> (usize, String) {
    if first == '"' {
        let length = quoted_length(rest);
        return (length, rest[..length].into());
    }
    if rest.starts_with("{,}") {
        return (3, ",".into());
    }
    if let Some(command) = rest.strip_prefix('\\') {
        let name = &command[..command.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(command.len())];
        if let Some((_, plain)) = COMMANDS.iter().find(|(names, _)| names.contains(&name)) {
            return (1 + name.len(), (*plain).into());
        }
        match command.chars().next() {
            Some(',' | '!' | '(' | ')') => return (2, String::new()),
            Some(' ' | ';' | ':') => return (2, " ".into()),
            Some(kept @ ('_' | '%' | '|')) => return (2, kept.into()),
            _ => {}
        }
    }
    let single = || symbol(first).map_or_else(|| italic(first).unwrap_or(first).into(), String::from);
    small_digits(rest, SUPERSCRIPTS, '^')
        .or_else(|| small_digits(rest, SUBSCRIPTS, '_'))
        .unwrap_or_else(|| (first.len_utf8(), single()))
}

impl Plain {
    /// Converts the bytes `span` of a line.
    pub fn new(line: &str, span: std::ops::Range<usize>) -> Self {
        let mut plain = Self { end: span.end, ..Self::default() };
        let mut offset = span.start;
        while let Some(first) = line[offset..span.end].chars().next() {
            let (length, piece) = first_piece(&line[offset..span.end], first);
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
