//! What a file's path says about it: whether it is an input or an answer, and of which case.

/// Extensions and words for answers, the most trusted first: beside a `.ans`, a `.out` is only shown output.
const ANSWER_EXTENSIONS: [&str; 9] = ["ans", "answer", "expected", "sol", "ok", "a", "out", "output", "ou"];
const INPUT_EXTENSIONS: [&str; 3] = ["in", "inp", "input"];
const ANSWER_WORDS: [&str; 6] = ["ans", "answer", "expected", "exp", "out", "output"];
const INPUT_WORDS: [&str; 2] = ["in", "input"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Input,
    /// The lower the rank, the more it is trusted.
    Answer(u8),
}

/// How the side was told. Files pair up only within a scheme, so `1.in` and `in1.txt` are two cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scheme {
    Extension,
    Word,
    Folder,
}

#[derive(Debug, PartialEq)]
pub struct Reading {
    pub side: Side,
    pub scheme: Scheme,
    /// The case's name.
    pub name: String,
}

fn side_of(word: &str, inputs: &[&str], answers: &[&str]) -> Option<Side> {
    let rank = answers.iter().position(|known| known.eq_ignore_ascii_case(word)).map(|rank| Side::Answer(rank as u8));
    inputs.iter().any(|known| known.eq_ignore_ascii_case(word)).then_some(Side::Input).or(rank)
}

/// `in`, `outputs` and the like.
pub fn folder_side(folder: &str) -> Option<Side> {
    [folder, folder.trim_end_matches(['s', 'S'])]
        .into_iter()
        .find_map(|word| side_of(word, &INPUT_WORDS, &ANSWER_WORDS))
}

fn without_txt(file: &str) -> Option<&str> {
    file.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("txt")).map(|(stem, _)| stem)
}

/// `1.in`, `1.in.txt`, `a.in1`, `task.in.1a`, `I.1`, `TASK.I1`.
fn by_extension(file: &str) -> Option<(Side, String)> {
    let side = |word| side_of(word, &INPUT_EXTENSIONS, &ANSWER_EXTENSIONS);
    let (stem, extension) = without_txt(file).unwrap_or(file).rsplit_once('.')?;
    let (word, number) = extension.split_at(extension.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    if let Some(side) = side(word).filter(|_| number.is_empty() || word.len() > 1) {
        return Some((side, format!("{stem}{number}")));
    }
    if let Some(side) = side_of(word, &["i"], &["o"]).filter(|_| !number.is_empty()) {
        return Some((side, format!("{stem}{number}")));
    }
    extension.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    match stem.rsplit_once('.') {
        Some((task, word)) => Some((side(word).filter(|_| word.len() > 1)?, format!("{task}.{extension}"))),
        None => Some((side_of(stem, &["i"], &["o"])?, extension.into())),
    }
}

/// `in1.txt`, `output_2.txt`, `sample-input-3.txt`, `input.txt`, `input4`.
fn by_word(file: &str) -> Option<(Side, String)> {
    let is_numbered =
        |file: &&str| file.rsplit_once('.').is_none_or(|(_, last)| last.bytes().all(|byte| byte.is_ascii_digit()));
    let stem = without_txt(file).or(Some(file).filter(is_numbered))?;
    let mut start = 0;
    for run in stem.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()) {
        let end = start + run.len();
        if let Some(side) = side_of(&stem[start..end], &INPUT_WORDS, &ANSWER_WORDS) {
            let rest = format!("{}{}", &stem[..start], stem[end..].trim_start_matches(SEPARATORS));
            return Some((side, rest.trim_end_matches(SEPARATORS).into()));
        }
        start = end;
    }
    None
}

/// Reads a path within a folder of cases, with `/` between its parts.
pub fn read(path: &str) -> Option<Reading> {
    let mut parts: Vec<&str> = path.split('/').collect();
    // A search saves an input so when it cannot tell whether it is legal.
    let file = parts.pop().filter(|file| !file.ends_with(".unsure"))?;
    let told = parts
        .iter()
        .rposition(|folder| folder_side(folder).is_some())
        .and_then(|place| folder_side(parts.remove(place)));
    let own = [(Scheme::Extension, by_extension(file)), (Scheme::Word, by_word(file))];
    let (side, scheme, name) = match (own.into_iter().find_map(|(scheme, found)| Some((scheme, found?))), told) {
        // In `in/` and `out/` the folder decides, and both files may well be called `1.in`.
        (own, Some(side)) => {
            (side, Scheme::Folder, own.map_or_else(|| without_txt(file).unwrap_or(file).into(), |(_, (_, name))| name))
        }
        (Some((scheme, (side, name))), None) => (side, scheme, name),
        // Polygon's `01` and `01.a`.
        (None, None) if file.bytes().all(|byte| byte.is_ascii_digit()) => (Side::Input, Scheme::Extension, file.into()),
        (None, None) => return None,
    };
    parts.extend(Some(name.as_str()).filter(|name| !name.is_empty()));
    Some(Reading { side, scheme, name: if parts.is_empty() { "input".into() } else { parts.join("/") } })
}

/// What archivers, file managers and editors leave behind.
pub fn is_litter(name: &str) -> bool {
    [".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
        || name.starts_with("._")
        || [".bak", ".orig", "~"].iter().any(|end| name.strip_suffix(end).is_some_and(|rest| read(rest).is_some()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PAIRS: [(&str, &str); 14] = [
        ("task.i#", "task.o#"),
        ("test/sample-#.in", "test/sample-#.out"),
        ("in#.txt", "ans#.txt"),
        ("in_#.txt", "out_#.txt"),
        ("a_#.in", "a_#.ans"),
        ("input/input#.txt", "output/output#.txt"),
        ("in/random_#.in", "out/random_#.out"),
        ("a.in#", "a.ou#"),
        ("in/#", "out/#"),
        ("I.#", "O.#"),
        ("task.g1-#.in", "task.g1-#.sol"),
        ("test_#/input.txt", "test_#/output.txt"),
        ("task.in.#a", "task.out.#a"),
        ("#", "#.a"),
    ];

    proptest! {
        #![proptest_config(judge_primitives::seeded!(512))]

        #[test]
        fn both_files_of_a_layout_name_the_same_case(
            (input, answer) in prop::sample::select(&PAIRS[..]), number in "[0-9]{1,3}", group in "([x-z题]{1,3}/){0,2}", upper: bool,
        ) {
            let path = |pattern: &str| {
                let path = format!("{group}{}", pattern.replace('#', &number));
                read(&if upper { path.to_uppercase() } else { path }).unwrap()
            };
            let (input, answer) = (path(input), path(answer));
            prop_assert!(input.side == Side::Input && answer.side != Side::Input);
            prop_assert!(input.name.contains(&number));
            prop_assert_eq!((input.scheme, input.name), (answer.scheme, answer.name));
        }

        #[test]
        fn an_unsure_input_is_no_case_in_any_layout((input, _) in prop::sample::select(&PAIRS[..])) {
            prop_assert_eq!(read(&format!("{}.unsure", input.replace('#', "1"))), None);
        }

        #[test]
        fn sources_and_notes_are_no_cases(stem in "(in|out|input|main|é|_|1){1,3}", extension in "cpp|py|md|toml|png|interaction|in\\.statement") {
            prop_assert_eq!(read(&format!("{stem}.{extension}")), None);
        }
    }
}
