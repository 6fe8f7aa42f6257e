//! Cutting a line into words, signs, and the pieces of formulas.

use super::{Notation, unflattened};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    /// Punctuation.
    Sign,
    /// In quotes or a typewriter's font.
    Literal,
    Number,
    /// With its subscripts. Once formulas are joined it may be a tuple of names, or a series such as `a_1, ..., a_n`.
    Name,
    Dots,
    Operator,
    Relation,
    Expression,
    /// It has a relation.
    Formula,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    pub text: String,
    pub class: Class,
    /// Whether no space comes before it.
    pub is_attached: bool,
    /// Whether it and the atom before it were marked as parts of one formula.
    pub continues: bool,
}

/// They stay words in a formula, and beside an operator.
const SMALL_WORDS: &str = "and or if for is are in it as at an on of to be by so no we the all where then otherwise \
    either th st nd rd odd even with when while that has have not such any each each do";
/// What may follow `a` where that is a name and no article.
const AFTER_A_NAME: &str = "and or is are of has have consists consisting contains with in to for which that denotes \
    denoting does will can must such";
const FUNCTIONS: &str = "min max gcd sqrt frac binom abs";

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

impl Atom {
    pub fn is(&self, class: Class, text: &str) -> bool {
        self.class == class && self.text == text
    }

    pub fn is_operand(&self) -> bool {
        matches!(self.class, Class::Number | Class::Name | Class::Expression | Class::Formula)
    }

    pub fn is_operator(&self) -> bool {
        matches!(self.class, Class::Operator | Class::Relation)
    }

    pub fn may_be_in_a_format(&self) -> bool {
        !matches!(self.class, Class::Word | Class::Relation) && !self.is(Class::Sign, "(")
    }
}

/// The length of the group in braces that `text` starts with.
fn group_length(text: &str) -> usize {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    end.map_or(text.len(), |end| end + 1)
}

/// The length of the subscripts and exponents that `text` starts with.
fn scripts_length(text: &str) -> usize {
    let mut length = 0;
    while let Some(found) =
        regex!(r"^(?: ?[_^] ?(?:\{|-?\d+|[A-Za-z]_|[A-Za-z]+)|\[[\w +-]{1,9}\])").find(&text[length..])
    {
        length += match found.as_str().as_bytes()[found.len() - 1] {
            b'{' => found.len() - 1 + group_length(&text[length + found.len() - 1..]),
            b'_' => found.len() - 1,
            _ => found.len(),
        };
    }
    length
}

/// The class and the length of the atom that `rest` starts with.
fn next_atom(rest: &str, is_formula: bool) -> (Class, usize) {
    let with_scripts = |class, length: usize| (class, length + scripts_length(&rest[length..]));
    let length_of = |pattern: &regex::Regex| pattern.find(rest).map(|found| found.len());
    if let Some(length) = length_of(regex!(r"^(?:\.\.+|\. \. \.|⋮|\\vdots)")) {
        (Class::Dots, length)
    } else if let Some(length) =
        length_of(regex!(r"^(?:\d{1,3}(?:(?: +|[,'])\d00\b|(?: +|[,'])\d00|[,']\d{3}\b)+|\d+(?:\.\d+)?(?:e\d+)?)"))
    {
        let rest_of_groups = regex!(r"^(?: \d{3}\b)+").find(&rest[length..]).filter(|_| is_formula && length <= 3);
        with_scripts(Class::Number, length + rest_of_groups.map_or(0, |groups| groups.len()))
    } else if let Some(length) = length_of(regex!(r"^(?:[<>!=]=|!?[∈≡]|[<>=⇒])")) {
        (Class::Relation, length)
    } else if let Some(length) = length_of(regex!(r#"^(?:"[^"]{0,40}"|'[^' ]{1,12}')"#)) {
        (Class::Literal, length)
    } else if let Some(length) = length_of(regex!(r"^(?:[-+*/%±]|!\||\\[a-zA-Z]+|p?mod\b)")) {
        (Class::Operator, length)
    } else if let Some(length) = length_of(regex!(r"^(?:[A-Za-z]+(?:\d+[a-z]?)*|∑)")) {
        let word = regex!(r"^(?:(?:[A-Za-z]{2,}(?:-[A-Za-z]{2,})+|[A-Za-z]+'[a-z]{1,2}\b)|[ie]\. ?[eg]\.)")
            .find(rest)
            .filter(|_| !is_formula);
        match (word, with_scripts(Class::Name, length)) {
            (Some(word), _) => (Class::Word, word.len()),
            (None, (_, whole)) if whole == length && is_among(SMALL_WORDS, &rest[..length]) => (Class::Word, length),
            (None, (_, whole)) if whole == length && !is_formula && !rest.starts_with('∑') => (Class::Word, length),
            (None, name) => name,
        }
    } else {
        let first = rest.chars().next().unwrap_or(' ');
        match first {
            _ if first.is_alphabetic() => {
                (Class::Word, rest.find(|own: char| own.is_ascii() || !own.is_alphabetic()).unwrap_or(rest.len()))
            }
            ')' | '|' | '}' => with_scripts(Class::Sign, 1),
            _ => (Class::Sign, first.len_utf8()),
        }
    }
}

/// Adds the atoms of a piece of plain text.
fn add(atoms: &mut Vec<Atom>, text: &str, is_formula: bool, is_attached: &mut bool) {
    let (mut rest, start) = (text, atoms.len());
    while !rest.trim_start().is_empty() {
        *is_attached &= !rest.starts_with(' ');
        rest = rest.trim_start();
        // An apostrophe after a name or a number opens no quote.
        let is_apostrophe = rest.starts_with('\'')
            && *is_attached
            && atoms.last().is_some_and(|last| last.class != Class::Sign && !last.is_operator());
        let (class, length) = if is_apostrophe { (Class::Sign, 1) } else { next_atom(rest, is_formula) };
        let text = if class == Class::Literal { &rest[1..length - 1] } else { &rest[..length] };
        let text = if class == Class::Dots {
            "...".into()
        } else if matches!(class, Class::Name | Class::Number) {
            text.replace(' ', "")
        } else {
            text.into()
        };
        atoms.push(Atom { text, class, is_attached: *is_attached, continues: is_formula && atoms.len() > start });
        (rest, *is_attached) = (&rest[length..], true);
    }
    *is_attached &= rest.is_empty();
}

fn plain_formula(formula: &str) -> String {
    let formula = regex!(r"\\(?:hspace|phantom|color)\*? ?\{[^{}]*\}|[⟦⟧⟪⟫]").replace_all(formula, "");
    let formula = regex!(r"\{\\(?:rm|it|bf) ([^{}]*)\}").replace_all(&formula, "$1");
    let formula = regex!(r"\{\\tt ([^{}]*)\}").replace_all(&formula, r"\texttt{$1}");
    // A spec's names have no primes.
    regex!(r"([A-Za-z])(?:'|\^\{?\\prime\}?|′)").replace_all(&judge_spec::plain(&format!("${formula}")), "${1}p").into()
}

/// Prose keeps its dashes apart from minus signs, and its quotes whatever their shape.
fn plain_prose(prose: &str) -> String {
    let prose = prose
        .replace(['“', '”', '«', '»'], "\"")
        .replace(['‘', '’'], "'")
        .replace('。', ". ")
        .replace(['、', '；'], ";");
    let piece = |piece: &str| match piece {
        "\"" | "'" | "—" | "$" | "`" | "\\" => piece.into(),
        _ => judge_spec::plain(piece),
    };
    regex!(r#"["'—$`\\]|[^"'—$`\\]+"#).find_iter(&prose).map(|found| piece(found.as_str())).collect()
}

fn cut(line: &str) -> Vec<Atom> {
    let (mut atoms, mut is_attached) = (Vec::new(), false);
    // Quotes may enclose marked text, as in "⟦1⟧ ⟦x⟧".
    let pieces = regex!(r#"["'“‘«]?⟪[^⟫]*⟫["'”’»]?|["“«](?:⟦[^⟧]*⟧|⟪[^⟫]*⟫|[ +?!-])+["”»]|['‘]⟦[^⟧]*⟧['’]|⟦+[^⟧]*⟧+"#);
    let mut done = 0;
    for found in pieces.find_iter(line) {
        add(&mut atoms, &plain_prose(&line[done..found.start()]), false, &mut is_attached);
        done = found.end();
        if found.as_str().starts_with('⟦') {
            add(&mut atoms, &plain_formula(found.as_str()), true, &mut is_attached);
            continue;
        }
        let inside = regex!(r#"^["'“‘«]?⟪?["'“‘]?(.+?)["'”’]?⟫?["'”’»]?$"#).captures(found.as_str());
        let inside = inside.map_or_else(String::new, |parts| parts[1].replace(['⟪', '⟫'], ""));
        let text =
            regex!(r"⟦[^⟧]*⟧").replace_all(&inside, |own: &regex::Captures| plain_formula(&own[0]).replace('"', ""));
        atoms.push(Atom { text: text.replace('\u{a0}', " "), class: Class::Literal, is_attached, continues: false });
        is_attached = true;
    }
    add(&mut atoms, &plain_prose(&line[done..]), false, &mut is_attached);
    atoms
}

/// Whether a word is part of a formula that nothing marks as one.
fn is_in_formula(atoms: &[Atom], place: usize) -> bool {
    let word = &atoms[place];
    let (before, after) = (place.checked_sub(1).map(|before| &atoms[before]), atoms.get(place + 1));
    let is_close = |other: &Atom, is_attached: bool| match other.class {
        Class::Relation => is_attached || word.text.len() <= 3,
        Class::Operator => is_attached && (word.text.len() <= 2 || !["-", "/"].contains(&other.text.as_str())),
        _ => false,
    };
    let is_call = is_among(FUNCTIONS, &word.text)
        && after.is_some_and(|after| after.is(Class::Sign, "(") || after.is(Class::Sign, "{"));
    let is_beside = before.is_some_and(|own| is_close(own, word.is_attached))
        || after.is_some_and(|own| is_close(own, own.is_attached));
    word.class == Class::Word
        && word.text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !is_among(SMALL_WORDS, &word.text)
        && (is_beside || is_call)
}

pub fn names_in_formulas(line: &str, notation: &Notation) -> Vec<String> {
    if !notation.is_flattened {
        return Vec::new();
    }
    let atoms = cut(line);
    let is_related = |place: usize| {
        atoms[place.saturating_sub(1)..].iter().take(3).any(|own| own.class == Class::Relation && own.text != "=")
    };
    let names = (0..atoms.len())
        .filter(|&place| is_in_formula(&atoms, place) && is_related(place))
        .map(|place| atoms[place].text.clone());
    names
        .flat_map(|name| [name.strip_suffix(['i', 'j']).unwrap_or(&name).to_owned(), name])
        .filter(|name| !is_among(SMALL_WORDS, name))
        .collect()
}

fn is_name(atoms: &[Atom], place: usize, notation: &Notation) -> bool {
    let (word, after) = (atoms[place].text.as_str(), atoms.get(place + 1));
    if ["a", "A", "I"].contains(&word) && !is_in_formula(atoms, place) {
        let follows_noun = place > 0 && is_among("string integer array integers strings and", &atoms[place - 1].text);
        return after.is_none_or(|after| match after.class {
            Class::Word => is_among(AFTER_A_NAME, &after.text),
            Class::Sign => true,
            _ => follows_noun && atoms[place - 1].text != "and",
        });
    }
    let is_suffix = word == "s"
        && atoms[place].is_attached
        && place > 0
        && !atoms[place - 1].is_operator()
        && !atoms[place - 1].is(Class::Sign, "(")
        && !atoms[place - 1].is(Class::Sign, "|")
        && !atoms[place - 1].is(Class::Sign, ",");
    let looks_like_one =
        regex!(r"^(?:[A-Za-z]|[A-Za-z]{1,3}\d[a-z\d]*|[A-Za-z](?:i|j|ij))$").is_match(word) && !is_suffix;
    looks_like_one || notation.names.contains(word) || is_in_formula(atoms, place)
}

/// In a `verbatim` line, a word with a subscript is a name, and a colon stands for dots.
pub fn of(line: &str, notation: &Notation, is_verbatim: bool) -> Vec<Atom> {
    let mut atoms = cut(&if notation.is_flattened { unflattened::with_sums_and_halves(line) } else { line.into() });
    let names = Vec::from_iter(
        (0..atoms.len()).filter(|&place| atoms[place].class == Class::Word && is_name(&atoms, place, notation)),
    );
    names.into_iter().for_each(|place| atoms[place].class = Class::Name);
    if atoms.iter().all(|atom| atom.text == ":" || (is_verbatim && atom.text == ".")) {
        atoms.iter_mut().for_each(|atom| atom.class = Class::Dots);
    }
    // The thousands of `1 000` may be set as two formulas.
    atoms.dedup_by(|next, number| {
        let goes_on = number.class == Class::Number && next.class == Class::Number && next.text.starts_with("000");
        number.text += if goes_on { &next.text } else { "" };
        goes_on
    });
    if notation.is_flattened { unflattened::with_scripts(atoms, notation) } else { atoms }
}
