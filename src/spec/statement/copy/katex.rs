//! Formulas as a copy of KaTeX gives them: a line for each sign of the MathML, and then the formula as it is shown, with
//! each subscript and exponent on a line of its own.

/// No formula of a statement has more signs.
const MOST_SIGNS: usize = 200;
/// Scripts are mended from the inside out, so many deep.
const DEEPEST: usize = 3;

fn with_scripts(text: &str) -> String {
    // The stroke of `≠` is a letter of its own.
    let mut text = regex!(r"\n?\x{e020}\n?=").replace_all(text, "≠").into_owned();
    for _ in 0..DEEPEST {
        text = regex!(r"[ \xa0]\n([^\n ]+)\n\x{200b}\n[ \xa0]").replace_all(&text, "_{$1}").into();
        text = regex!(r"∑[ \xa0]\n([^\n ]+)\n([^\n ]+)\n\x{200b}\n[ \xa0]").replace_all(&text, "∑_{$1}^{$2}").into();
        text = regex!(r"[ \xa0]\n([^\n ]+)\n([^\n ]+)\n\x{200b}\n[ \xa0]").replace_all(&text, r"\frac{$2}{$1}").into();
        text = regex!(r"(?m)([0-9A-Za-z)])[ \xa0]\n([^\n ]+)\n[ \xa0]").replace_all(&text, "$1^{$2}").into();
    }
    text
}

/// The signs that both forms of a formula have, in some order.
fn signs(text: &str) -> impl Iterator<Item = char> {
    let plain = judge_spec::plain(text).replace(" frac ", "").replace(" sqrt ", "");
    Vec::from_iter(plain.chars().filter(|sign| !sign.is_whitespace() && !"_^{}\\".contains(*sign))).into_iter()
}

/// How long the start of `line` is that has just these signs.
fn length_with(line: &str, mut wanted: Vec<char>) -> Option<usize> {
    let mut end = 0;
    while !wanted.is_empty() {
        let length = if line[end..].starts_with("\\frac") { 5 } else { line[end..].chars().next()?.len_utf8() };
        for sign in signs(&line[end..end + length]) {
            wanted.swap_remove(wanted.iter().position(|own| *own == sign)?);
        }
        end += length;
    }
    let unclosed = line[..end].matches('{').count().saturating_sub(line[..end].matches('}').count());
    Some(end + line[end..].bytes().take(unclosed).take_while(|&byte| byte == b'}').count()).filter(|&end| end > 0)
}

/// If a formula's MathML starts here: how many lines it has, and how much of the next line is the formula.
fn formula_at(lines: &[&str]) -> Option<(usize, usize)> {
    let (mut wanted, mut longest) = (Vec::new(), None);
    for (count, pair) in (1..=MOST_SIGNS).zip(lines.windows(2)) {
        let is_shown = pair[0].contains('{') && pair[0].len() > 1;
        if pair[0].is_empty()
            || pair[0].len() > 24
            || is_shown
            || (count == 1 && pair[0].ends_with(' ') && pair[0] != " ")
        {
            break;
        }
        wanted.extend(signs(pair[0]));
        // `.`, `.` may be a whole formula, or the start of `...`.
        longest = length_with(pair[1], wanted.clone()).map(|length| (count, length)).or(longest);
    }
    longest
}

pub fn mended(text: &str) -> String {
    let text = with_scripts(text);
    let lines = Vec::from_iter(text.split('\n'));
    let (mut mended, mut place) = (String::new(), 0);
    while place < lines.len() {
        let Some((count, length)) = formula_at(&lines[place..]) else {
            mended += &format!("\n{}", lines[place]);
            place += 1;
            continue;
        };
        if !mended.ends_with([' ', '\u{a0}', '(', '{', '-', '"', '=']) || mended.ends_with("  ") {
            mended.push('\n');
        }
        let (formula, rest) = lines[place + count].split_at(length);
        mended += &format!("⟦{formula}⟧{rest}");
        place += count + 1;
    }
    mended.strip_prefix('\n').unwrap_or(&mended).into()
}
