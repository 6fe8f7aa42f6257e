//! The conversions of `printf` and `scanf` that only Windows has.
//!
//! A string is rewritten unless it is seen to be plain text. A format may reach `printf` by way of a macro, a variable or
//! a function of the source's own, so a string that is not seen to be either is taken for one.

use std::ops::Range;

/// The functions that take a format, and its place among their arguments.
const FORMATTING: [(&str, usize); 8] = [
    ("printf", 0),
    ("scanf", 0),
    ("fprintf", 1),
    ("fscanf", 1),
    ("sprintf", 1),
    ("sscanf", 1),
    ("snprintf", 2),
    ("vprintf", 0),
];
const TAKING_TEXT: [&str; 9] = ["puts", "fputs", "fwrite", "write", "strcmp", "strncmp", "strstr", "strlen", "find"];

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Format,
    Text,
    Unknown,
}

/// Words, strings and single signs, without comments.
fn tokens(source: &[u8]) -> Vec<Range<usize>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    while let Some(&first) = source.get(start) {
        let rest = &source[start..];
        let through = |end: &[u8]| memchr::memmem::find(&rest[2..], end).map_or(rest.len(), |at| at + 2 + end.len());
        let length = match first {
            b'/' if rest.starts_with(b"//") => through(b"\n"),
            b'/' if rest.starts_with(b"/*") => through(b"*/"),
            b'"' | b'\'' => {
                let mut length = 1;
                while rest.get(length).is_some_and(|&byte| byte != first && byte != b'\n') {
                    length += if rest[length] == b'\\' { 2 } else { 1 };
                }
                (length + 1).min(rest.len())
            }
            // A quote within a number only groups its digits.
            b'0'..=b'9' => rest.iter().take_while(|byte| is_in_word(byte) || **byte == b'\'').count(),
            _ => rest.iter().take_while(|byte| is_in_word(byte)).count().max(1),
        };
        if !first.is_ascii_whitespace() && (first != b'/' || length == 1) {
            tokens.push(start..start + length);
        }
        start += length;
    }
    tokens
}

/// What the code around a token does with it.
fn use_at(words: &[&[u8]], place: usize) -> Use {
    if let [.., b"<", b"<"] | [.., b"=" | b"!", b"="] = words[..place] {
        return Use::Text;
    }
    let (mut depth, mut argument) = (0, 0);
    for before in (1..place).rev() {
        match words[before] {
            b";" | b"{" | b"}" | b"#" => break,
            b")" => depth += 1,
            b"(" if depth > 0 => depth -= 1,
            b"," if depth == 0 => argument += 1,
            b"(" => {
                let is_called = |name: &str| name.as_bytes() == words[before - 1];
                return match FORMATTING.iter().find(|(name, _)| is_called(name)) {
                    Some((_, format)) if argument == *format => Use::Format,
                    // What `sprintf` writes may be a format in its turn, but that is far rarer.
                    Some(_) => Use::Text,
                    None if TAKING_TEXT.into_iter().any(is_called) => Use::Text,
                    None => Use::Unknown,
                };
            }
            _ => {}
        }
    }
    Use::Unknown
}

fn is_text(words: &[&[u8]], place: usize) -> bool {
    let ([.., b"define", name] | [.., name, b"[", b"]", b"="] | [.., name, b"[", _, b"]", b"="] | [.., name, b"="]) =
        words[..place]
    else {
        return use_at(words, place) == Use::Text;
    };
    let uses = (0..words.len()).filter(|&other| words[other] == name).chain([place]);
    let uses = Vec::from_iter(uses.map(|other| use_at(words, other)));
    uses.contains(&Use::Text) && !uses.contains(&Use::Format)
}

/// The places of `I64` in the conversions of a string.
fn conversions(literal: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(literal, b"I64").filter(|&place| {
        let before = literal[..place].iter().rev().skip_while(|byte| b"0123456789-+ #.*".contains(byte));
        let percents = before.take_while(|byte| **byte == b'%').count();
        // A macro may hold the conversion alone, as in `#define LL "I64d"`.
        let is_alone = place == 1 && literal.len() == br#""I64d""#.len();
        (percents % 2 == 1 || is_alone) && literal.get(place + 3).is_some_and(|byte| b"diouxX".contains(byte))
    })
}

/// The source with `%I64d` and its kin written as `%lld`. Lines keep their numbers.
pub fn without_windows_formats(source: &[u8]) -> Vec<u8> {
    let tokens = if memchr::memmem::find(source, b"I64").is_some() { tokens(source) } else { Vec::new() };
    let words = Vec::from_iter(tokens.iter().map(|token| &source[token.clone()]));
    let (mut result, mut copied) = (Vec::with_capacity(source.len()), 0);
    for (place, token) in tokens.iter().enumerate().filter(|(place, _)| words[*place].starts_with(b"\"")) {
        for offset in conversions(words[place]).filter(|_| !is_text(&words, place)) {
            result.extend(&source[copied..token.start + offset]);
            result.extend(b"ll");
            copied = token.start + offset + 3;
        }
    }
    result.extend(&source[copied..]);
    result
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn formats_are_rewritten_and_text_is_not() {
        // `@` is `I64` that must become `ll`.
        for source in [
            r#"typedef __int64 I64; I64 dI64d; f("%@d %-12@u|%*@x I64d", a % I64(2), "%" "@d");"#,
            r#"puts("%I64d"); cout << "%I64d"; printf("%s %@d %%I64d", "%I64d", g(1, 2)); if (s == "%I64d") {}"#,
            r#"fprintf(pick(a, b), "%@d", 1'000); c = '"'; /* " */ scanf(a ? "%@d" : "%@u", &x);"#,
            "#define F \"%@d\"\n#define T \"%I64d\"\nprintf(F \" \", x); puts(T);",
            r#"char text[] = "%I64d"; const char *format = "%@d"; puts(text); puts(format); printf(format, x);"#,
        ] {
            let rewritten = without_windows_formats(source.replace('@', "I64").as_bytes());
            assert_eq!(String::from_utf8(rewritten).unwrap(), source.replace('@', "ll"));
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn any_source_keeps_its_lines(source in r#"(%I64d|["'/*\\(),=\n]|puts|é){0,12}"#) {
            let rewritten = String::from_utf8(without_windows_formats(source.as_bytes())).unwrap();
            prop_assert_eq!(rewritten.replace("ll", "I64"), source);
        }
    }
}
