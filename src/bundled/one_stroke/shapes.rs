//! The generator's words as dials, for the search for slow figures.

use super::figure::{MOST_LINES, MOST_POINTS};
use super::generate::generate;
use crate::base::blob::Blob;
use crate::base::error::{Result, bail};
use crate::problem::{Count, Dial, Effect, Facts, Request, Shape, Shapes};
use crate::run::Slot;

/// A key of the generator, with each of its values and the words for that.
struct Key {
    name: &'static str,
    values: &'static [(&'static str, &'static str)],
}

#[rustfmt::skip]
const KEYS: [Key; 7] = [
    Key { name: "shape", values: &[
        ("walk", "a random walk"), ("star", "a star of loops"), ("ring", "one ring"), ("rings", "rings of every length"),
        ("grid", "a grid"), ("chain", "a chain of loops"), ("path", "a path"),
    ] },
    Key { name: "level", values: &[("3", "of level 3"), ("1", "of level 1"), ("2", "of level 2")] },
    Key { name: "broken", values: &[
        ("no", "that can be drawn"), ("apart", "with a piece apart"), ("arrow", "with one arrow reversed"),
        ("odd", "with two more odd points"),
    ] },
    Key { name: "passes", values: &[
        ("4", "with up to 4 passes a line"), ("1", "with one pass a line"), ("1000000", "with as many passes as allowed"),
    ] },
    Key { name: "arrows", values: &[
        ("20", "with 20% arrows"), ("1", "with 1% arrows"), ("50", "with 50% arrows"), ("80", "with 80% arrows"),
        ("100", "with arrows only"),
    ] },
    // The value is the number of lines for each point.
    Key { name: "points", values: &[
        ("2", "with 2 lines a point"), ("1", "with a line a point"), ("10", "with 10 lines a point"),
        ("1000", "with 1,000 lines a point"),
    ] },
    Key { name: "order", values: &[("shuffled", "in random order"), ("drawn", "in the order of the stroke")] },
];

pub struct Figures {
    /// The user's words. No dial changes what they fix.
    fixed: Vec<String>,
    open: Vec<&'static Key>,
}

fn value_of<'a>(words: &'a [String], key: &str) -> Option<&'a str> {
    words.iter().rev().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

impl Figures {
    pub fn new(words: &[String]) -> Result<Self> {
        if value_of(words, "size").is_some() {
            bail!("`worst` changes the size itself; give the largest with --size, and leave out `size=`");
        }
        generate(&Request { seed: 0, size: 1, words: words.into() })?;
        Ok(Self { fixed: words.into(), open: KEYS.iter().filter(|key| value_of(words, key.name).is_none()).collect() })
    }

    /// The generator's words, and what each dial does among them.
    fn words(&self, shape: &Shape, size: u64) -> (Vec<String>, Vec<Effect>) {
        let chosen = || self.open.iter().zip(&shape.settings).map(|(key, &setting)| (key.name, key.values[setting].0));
        let mut all = Vec::from_iter(chosen().map(|(key, value)| format!("{key}={value}")));
        all.extend(self.fixed.iter().cloned());
        let is = |key: &str, value: &str| value_of(&all, key) == Some(value);
        let (mut words, mut effects) = (self.fixed.clone(), Vec::new());
        let needs_arrows = value_of(&self.fixed, "broken") == Some("arrow");
        for (key, value) in chosen() {
            let (value, has_effect) = match key {
                "level" if needs_arrows => ("3".into(), false),
                "broken" if value == "arrow" && !is("level", "3") => ("no".into(), false),
                "passes" => (value.into(), !is("level", "1")),
                "arrows" => (value.into(), is("level", "3")),
                "points" => {
                    let points = size / value.parse().unwrap_or(1);
                    (points.clamp(1, MOST_POINTS as u64).to_string(), is("shape", "walk"))
                }
                _ => (value.to_owned(), true),
            };
            words.push(format!("{key}={value}"));
            effects.push(if has_effect { Effect::Followed } else { Effect::Idle });
        }
        (words, effects)
    }
}

impl Shapes for Figures {
    fn dials(&self) -> Vec<Dial> {
        let dial = |key: &&Key| Dial {
            subject: String::new(),
            settings: key.values.iter().map(|(_, words)| (*words).into()).collect(),
        };
        self.open.iter().map(dial).collect()
    }

    /// Every shape as it is, then with a fault that a search finds last, then with few arrows for a flow to balance.
    fn classics(&self, seed: u64) -> Vec<Shape> {
        let mut all = Vec::new();
        for variation in [("broken", "no"), ("broken", "apart"), ("arrows", "1")] {
            for (form, _) in KEYS[0].values {
                let setting = |key: &&Key| {
                    let is_wanted = |value| [variation, ("shape", form)].contains(&(key.name, value));
                    key.values.iter().position(|(value, _)| is_wanted(value)).unwrap_or(0)
                };
                let shape = Shape { settings: self.open.iter().map(setting).collect(), seed };
                if !all.contains(&shape) {
                    all.push(shape);
                }
            }
        }
        all
    }

    fn full_size(&self) -> u64 {
        MOST_LINES as u64
    }

    fn draw(&self, _: &mut Slot, shape: &Shape, size: u64) -> Result<Option<(Blob, Facts)>> {
        let (words, effects) = self.words(shape, size);
        let figure = generate(&Request { seed: shape.seed, size, words })?;
        let (points, lines) = (figure.points, figure.lines.len());
        let facts = Facts {
            counts: vec![Count { name: "m".into(), value: lines as u64 }],
            numbers: vec![format!("n = {points}"), format!("m = {lines}")],
            effects,
        };
        Ok(Some((figure.to_string().into(), facts)))
    }

    fn noun(&self) -> &'static str {
        "figure"
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::figure::Figure;
    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(200))]

        #[test]
        fn any_settings_give_a_legal_figure_whatever_the_user_fixed(
            picks: [usize; 7], size in 1u64..60, fixed in prop::sample::select(&["level=1", "broken=arrow", "shape=ring", "points=3"][..]),
        ) {
            let figures = Figures::new(&[fixed.into()]).unwrap();
            let settings = figures.open.iter().zip(picks).map(|(key, pick)| pick % key.values.len()).collect();
            let (words, _) = figures.words(&Shape { settings, seed: 0 }, size);
            let (key, value) = fixed.split_once('=').unwrap();
            prop_assert_eq!(value_of(&words, key), Some(value));
            let figure = generate(&Request { seed: size, size, words }).unwrap();
            prop_assert!(Figure::parse(figure.to_string().as_bytes()).is_ok());
        }
    }
}
