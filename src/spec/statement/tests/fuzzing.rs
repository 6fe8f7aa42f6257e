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
