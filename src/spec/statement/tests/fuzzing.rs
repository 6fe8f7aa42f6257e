//! A statement is a stranger's file.

use proptest::prelude::*;

use super::spec_of;
use crate::Statement;

const PAGES: [&str; 4] = [
    include_str!("pages/lamps.html"),
    include_str!("pages/lamps.mathml.txt"),
    include_str!("pages/ferries.html"),
    include_str!("pages/ferries.katex.txt"),
];
const PIECES: &str = "$$$|$|\n|(|)|{|}|_|^|\\sum|\\ldots|≤|…|é|𝑛|\u{200b}|\u{1b}[31m|\"|'|`|<var>|</pre>|<p>|,|.| and | lines | n |a_i|0|99999999999999999999|\
    -|⟦|Input|distinct |string |if |the sum of |∑|i|=| ";

fn damaged() -> impl Strategy<Value = String> {
    let edit = (
        any::<prop::sample::Index>(),
        0..12_usize,
        prop::sample::select(Vec::from_iter(PIECES.split('|').chain(["|", ""]))),
    );
    (prop::sample::select(&PAGES[..]), prop::collection::vec(edit, 1..10)).prop_map(|(page, edits)| {
        edits.into_iter().fold(page.to_owned(), |mut text, (place, length, piece)| {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
            text
        })
    })
}

proptest! {
    #![proptest_config(judge_primitives::seeded!(400))]

    #[test]
    fn whatever_is_read_from_a_damaged_statement_accepts_its_samples(text in damaged()) {
        let statement = Statement::new(&text);
        if let Some(spec) = spec_of(&statement) {
            prop_assert!(statement.samples.iter().all(|sample| spec.tidied(sample.input.as_bytes()).is_some()));
            prop_assert!(spec.unread().iter().all(|sentence| !sentence.contains(char::is_control)));
        }
    }
}

#[test]
fn a_long_or_deep_statement_is_read_only_so_far() {
    let start = "Input\nThe first line contains an integer n (1≤n≤9). ";
    for filler in ["(", "a, ", "1≤a≤2, ", "$x$ ", "<div>", "the line has n integers. ", "x\n"] {
        let statement = Statement::new(&format!(
            "{start}{}\nOutput\nPrint it.\nExample\nInput\n1\nOutput\n1\n",
            filler.repeat(40_000 / filler.len())
        ));
        assert!(spec_of(&statement).is_none_or(|spec| spec.has_guesses()), "{filler}");
    }
}

/// A pattern is compiled only when a statement first needs it.
#[test]
fn every_pattern_in_the_source_compiles() {
    let literal = r##"\s*(?:r#"(?s:(.*?))"#|r?"([^"]*)")"##;
    let [call, literal] =
        [format!(r"regex!\((?:{literal})+"), literal.into()].map(|own| regex::Regex::new(&own).unwrap());
    let (mut waiting, mut count) = (vec![std::path::PathBuf::from(env!("CARGO_MANIFEST_DIR"))], 0);
    while let Some(path) = waiting.pop() {
        waiting.extend(std::fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
        let source = std::fs::read_to_string(&path).ok().filter(|_| path.extension().is_some_and(|end| end == "rs"));
        for found in call.find_iter(source.as_deref().unwrap_or("")) {
            let pattern = String::from_iter(
                literal.captures_iter(found.as_str()).map(|own| own.get(1).or(own.get(2)).unwrap().as_str()),
            );
            assert!(regex::Regex::new(&crate::text::expanded(&pattern)).is_ok(), "{pattern}");
            count += 1;
        }
    }
    assert!(count > 150, "{count}");
}
