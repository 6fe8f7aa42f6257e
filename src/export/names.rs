//! Names that every judge takes, in an order that every judge keeps.

use std::collections::HashSet;

const LONGEST: usize = 100;

/// Only ASCII letters, digits, `_` and `-`, and no `-` first.
pub fn plain(name: &str) -> String {
    let kept = |letter: char| match letter {
        '/' => '-',
        _ if letter.is_ascii_alphanumeric() || letter == '-' => letter,
        _ => '_',
    };
    let plain = String::from_iter(name.chars().take(LONGEST).map(kept));
    if plain.is_empty() || plain.starts_with('-') { format!("_{plain}") } else { plain }
}

/// As [`plain`], keeping the extension.
pub fn plain_file(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, extension)) => format!("{}.{}", plain(stem), plain(&extension.replace("++", "pp"))),
        None => plain(name),
    }
}

/// Plain names that differ, and that sort as text into the order given. They are numbered if that takes numbers.
pub fn in_order<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let names = Vec::from_iter(names.into_iter().map(plain));
    // Some tools sort names with their extensions, which puts `1-a` before `1`.
    let is_sorted = names.is_sorted_by(|one, next| one < next && format!("{one}.") < *next);
    let are_distinct = HashSet::<String>::from_iter(names.iter().map(|name| name.to_lowercase())).len() == names.len();
    if is_sorted && are_distinct {
        return names;
    }
    let width = names.len().to_string().len();
    (1..).zip(names).map(|(place, name)| format!("{place:0width$}-{name}")).collect()
}

/// Hands out names, and numbers one that is taken.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    pub fn fresh(&mut self, name: &str) -> String {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let (mut candidate, mut number) = (name.to_owned(), 1);
        while !self.0.insert(candidate.to_lowercase()) {
            number += 1;
            candidate = format!("{stem}_{number}{extension}");
        }
        candidate
    }
}

/// The names without the folders that they all lie in.
pub fn without_common_folders(mut names: Vec<&str>) -> Vec<&str> {
    while let Some((folder, _)) = names.first().and_then(|first| first.split_once('/')) {
        let shorter = names.iter().map(|name| name.strip_prefix(folder)?.strip_prefix('/'));
        let Some(shorter) = shorter.collect() else { break };
        names = shorter;
    }
    names
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_are_numbered_only_when_their_order_would_be_lost() {
        assert_eq!(in_order(["01", "02", "big one"]), ["01", "02", "big_one"]);
        assert_eq!(in_order(["2", "10"]), ["1-2", "2-10"]);
        assert_eq!(in_order(["1", "1-a"]), ["1-1", "2-1-a"]);
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn any_names_become_legal_and_keep_their_order(names in prop::collection::vec("[-aA1./ é]{0,3}", 0..12)) {
            let made = in_order(names.iter().map(String::as_str));
            let is_legal = |name: &String| !name.starts_with('-') && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
            prop_assert!(made.len() == names.len() && made.iter().all(is_legal));
            for extension in ["", ".in"] {
                let sorts = made.is_sorted_by(|one, next| one.clone() + extension < next.clone() + extension);
                prop_assert!(sorts);
            }
        }
    }
}
