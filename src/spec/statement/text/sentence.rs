//! A sentence, with the skeleton that phrases are looked for in.

use super::atoms::{Atom, Class};
use super::{NUMBER_WORDS, Name, Section};

pub struct Sentence {
    atoms: Vec<Atom>,
    pub skeleton: String,
    pub section: Section,
    pub starts_line: bool,
}

fn piece(place: usize, atom: &Atom) -> String {
    match atom.class {
        Class::Literal => format!("L{place}"),
        Class::Number => format!("N{place}"),
        Class::Name => format!("V{place}"),
        Class::Expression => format!("E{place}"),
        Class::Formula => format!("F{place}"),
        Class::Word if atom.text.ends_with("-th") || atom.text == "ith" => "nth".into(),
        _ => atom.text.to_lowercase().replace(' ', ""),
    }
}

/// As in `…, the second line contains`, which is a sentence of its own.
fn tells_of_next_line(rest: &[Atom]) -> bool {
    let words = Vec::from_iter(rest.iter().take(4).map(|atom| atom.text.as_str())).join(" ");
    regex!(r"^(?:and )?the <ordinal> (?:line|one|contains)\b").is_match(&words)
}

impl Sentence {
    pub fn all_in(atoms: Vec<Atom>, section: Section) -> Vec<Self> {
        let (mut sentences, mut own, mut depth) = (Vec::new(), Vec::<Atom>::new(), 0_usize);
        let mut atoms = atoms.into_iter();
        while let Some(atom) = atoms.next() {
            depth =
                (depth + usize::from(atom.is(Class::Sign, "("))).saturating_sub(usize::from(atom.is(Class::Sign, ")")));
            let starts_anew = |next: &Atom| next.class == Class::Word && next.text.starts_with(char::is_uppercase);
            let ends = atom.is(Class::Sign, ".") && (depth == 0 || atoms.as_slice().first().is_some_and(starts_anew));
            let is_joint = depth == 0
                && [",", ";", "and"].contains(&&*atom.text)
                && own.iter().any(|own| ["contains", "consists"].contains(&&*own.text));
            let ends = ends || (is_joint && tells_of_next_line(atoms.as_slice()));
            own.push(atom);
            if ends || atoms.len() == 0 {
                let pieces =
                    own.iter().enumerate().take(own.len() - usize::from(ends)).map(|(place, atom)| piece(place, atom));
                let skeleton = Vec::from_iter(pieces).join(" ").replace("n't", " not").replace("it's", "it is");
                sentences.push(Self {
                    atoms: std::mem::take(&mut own),
                    skeleton,
                    section,
                    starts_line: sentences.is_empty(),
                });
                depth = 0;
            }
        }
        sentences
    }

    pub fn outside_parentheses(&self) -> String {
        let mut depth = 0_usize;
        let is_outside = |piece: &&str| {
            depth += usize::from(*piece == "(");
            let is_outside = depth == 0;
            depth = depth.saturating_sub(usize::from(*piece == ")"));
            is_outside
        };
        Vec::from_iter(self.skeleton.split(' ').filter(is_outside)).join(" ")
    }

    /// The atoms that a part of the skeleton stands for.
    pub fn atoms_in(&self, part: &str) -> impl Iterator<Item = &Atom> {
        part.split(' ')
            .filter_map(|piece| self.atoms.get(piece.strip_prefix(['L', 'N', 'V', 'E', 'F'])?.parse::<usize>().ok()?))
    }

    /// The text of one piece of the skeleton, with a number in digits.
    pub fn text_of(&self, piece: &str) -> String {
        let number = NUMBER_WORDS.iter().position(|word| *word == piece).map(|number| number.to_string());
        number.or_else(|| self.atoms_in(piece).next().map(|atom| atom.text.clone())).unwrap_or_else(|| piece.into())
    }

    /// The names that a part of the skeleton lists: each of a tuple, and the first of a series.
    pub fn names_in(&self, part: &str) -> Vec<Name> {
        let listed = |atom: &Atom| {
            let names = super::names_in(&atom.text);
            if atom.text.contains("...") { names.into_iter().take(1).collect() } else { names }
        };
        self.atoms_in(part).filter(|atom| atom.class == Class::Name).flat_map(listed).collect()
    }

    /// As it is quoted to the user.
    pub fn quoted(&self) -> String {
        let mut text = String::new();
        for atom in &self.atoms {
            text.extend((!text.is_empty() && !atom.is_attached).then_some(' '));
            text += &if atom.class == Class::Literal { format!("\"{}\"", atom.text) } else { atom.text.clone() };
        }
        regex!(r"([_^])\{(\w+)\}").replace_all(&text, "$1$2").replace(char::is_control, " ")
    }
}
