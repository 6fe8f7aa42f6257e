//! Loops that a macro such as `rep(i, n)` hides from the grammar.

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The arguments of the call whose parenthesis `text` starts with, and the text after it.
fn arguments(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut found, mut start, mut depth) = (Vec::new(), 1, 0);
    for (place, sign) in text.char_indices().take(200).take_while(|_| text.starts_with('(')) {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        if depth == 0 || (depth == 1 && sign == ',') {
            found.push(text[start..place].trim());
            start = place + 1;
        }
        if depth == 0 {
            return Some((found, &text[start..]));
        }
    }
    None
}

/// The name, the parameters and the body of a macro that is the head of a `for`.
fn loop_macro(line: &str) -> Option<(&str, Vec<&str>, &str)> {
    let definition = line.trim().strip_prefix("#define")?.trim_start();
    let (name, rest) = definition.split_at(definition.find('(')?);
    let (parameters, body) = arguments(rest)?;
    (body.trim_start().starts_with("for") && body.len() < 200).then_some((name, parameters, body))
}

pub fn with_loops_expanded(source: &str) -> String {
    let macros = Vec::from_iter(source.lines().filter_map(loop_macro).take(32));
    let expanded = |line: &str| {
        let (mut out, mut rest) = (String::new(), line);
        while !rest.is_empty() && !line.trim_start().starts_with('#') {
            let length = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()).max(rest.ceil_char_boundary(1));
            let (word, after) = rest.split_at(length);
            let known = macros.iter().find(|(name, ..)| *name == word);
            let Some(((_, parameters, body), (given, after))) =
                known.zip(known.and_then(|_| arguments(after.trim_start())))
            else {
                (out, rest) = (out + word, after);
                continue;
            };
            for piece in body.split_inclusive(|letter| !is_in_name(letter)) {
                let name = piece.trim_end_matches(|letter| !is_in_name(letter));
                out +=
                    parameters.iter().zip(&given).find(|(own, _)| **own == name).map_or(name, |(_, argument)| argument);
                out += &piece[name.len()..];
            }
            rest = after;
        }
        out + rest + "\n"
    };
    source.lines().map(expanded).collect()
}
