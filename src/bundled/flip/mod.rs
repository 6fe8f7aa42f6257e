//! POJ 1753, Flip Game. `cases/poj1753/statement.md` has the rules.

mod board;
mod picture;
mod shapes;
mod table;

use std::sync::Arc;
use std::time::Duration;

use self::board::Board;
use self::table::{ANSWERS, CLASSES};
use super::Bundled;
use super::words::Words;
use crate::base::blob::Blob;
use crate::base::error::{Result, bail, error};
use crate::base::random::Random;
use crate::base::text;
use crate::base::units::Size;
use crate::problem::{
    Candidate, CaseSettings, Enumeration, Enumerator, Generator, Illustrator, Limits, Oracle, Request, Role, Roles,
    Shapes, Shrinker, Trial, Validator,
};
use crate::run::Slot;

pub const PROBLEM: Bundled = Bundled {
    name: "poj1753",
    site: Some("poj"),
    limits: Limits { time: Duration::from_secs(1), memory: Size::mib(64), ..Limits::DEFAULT },
    roles: || {
        let flip = Arc::new(Flip);
        Roles {
            validators: vec![flip.clone()],
            oracle: Some(flip.clone()),
            generator: Some(flip.clone()),
            enumerator: Some(flip.clone()),
            shrinker: Some(flip.clone()),
            illustrator: Some(flip),
            ..Roles::default()
        }
    },
    checker: None,
    checker_source: None,
};

/// How many of the simplest boards with the same answer the shrinker tries outright.
const SIMPLEST_TRIED: usize = 300;

struct Flip;

fn parse(input: &Blob) -> Result<std::result::Result<Board, String>> {
    Ok(Board::parse(&input.slice(0, 32)?))
}

fn board(input: &Blob) -> Result<Board> {
    parse(input)?.map_err(|fault| error!(Role, "the board is malformed: {fault}"))
}

fn wanted_class(words: &[String]) -> Result<Option<usize>> {
    Words::parse(words, &["answer"])?.choice("answer", &ANSWERS)
}

impl Role for Flip {}

impl Validator for Flip {
    fn validate(&self, _: &mut Slot, input: &Blob, _: &CaseSettings) -> Result<Option<String>> {
        Ok(parse(input)?.err())
    }
}

impl Oracle for Flip {
    fn answer(&self, _: &mut Slot, Trial { input, .. }: &Trial) -> Result<Blob> {
        Ok(format!("{}\n", ANSWERS[table::class(board(input)?)]).into())
    }

    fn explain(&self, input: &Blob) -> Result<Option<String>> {
        Ok(Some(picture::explain(board(input)?)))
    }
}

impl Generator for Flip {
    /// Uniform boards are impossible 15 times in 16, so successive seeds take the eight answers in turn.
    /// Within an answer they follow a fixed shuffle, and so reach every board before they repeat one.
    fn generate(&self, _: &mut Slot, request: &Request) -> Result<Blob> {
        static SHUFFLED: std::sync::LazyLock<[Vec<Board>; 8]> = std::sync::LazyLock::new(|| {
            CLASSES.clone().map(|mut boards| {
                Random::new(1753).shuffle(&mut boards);
                boards
            })
        });
        let (class, turn) = match wanted_class(&request.words)? {
            Some(class) => (class, request.seed),
            None => ((request.seed % 8) as usize, request.seed / 8),
        };
        let boards = &SHUFFLED[class];
        Ok(boards[(turn % boards.len() as u64) as usize].to_string().into())
    }

    fn describe(&self, request: &Request) -> String {
        text::shell_line(["poj1753".into(), format!("seed={}", request.seed)].iter().chain(&request.words))
    }

    fn takes_size(&self, _: &[String]) -> bool {
        false
    }

    fn shapes(&self, words: &[String]) -> Result<Option<Box<dyn Shapes>>> {
        Ok(Some(Box::new(shapes::Boards::new(wanted_class(words)?))))
    }

    fn population(&self, words: &[String]) -> Result<Option<u64>> {
        Ok(Some(wanted_class(words)?.map_or(1 << 16, |class| CLASSES[class].len() as u64)))
    }
}

impl Enumerator for Flip {
    fn enumerate(&self, _: &mut Slot, size: Option<u64>) -> Result<Enumeration> {
        if size.is_some_and(|size| size != 4) {
            bail!("every board of poj1753 is 4 by 4; leave out --size");
        }
        let inputs = Box::new(Board::all().into_iter().map(|board| Ok(board.to_string().into())));
        Ok(Enumeration {
            has_larger_sizes: false,
            count: 1 << 16,
            noun: "board",
            complete: true,
            covered: None,
            inputs,
        })
    }
}

impl Shrinker for Flip {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        let Ok(board) = Board::parse(input) else { return Vec::new() };
        let near = (0..16).flat_map(|cell| [board.after(cell), Board(board.0 & !(1 << cell))]).chain([Board(!board.0)]);
        let simplest = CLASSES
            .iter()
            .map(|boards| boards[0])
            .chain(CLASSES[table::class(board)].iter().copied().take(SIMPLEST_TRIED));
        let mut simpler: Vec<Board> =
            near.chain(simplest).filter(|other| other.complexity() < board.complexity()).collect();
        simpler.sort_by_key(|board| board.complexity());
        simpler.into_iter().map(|board| Box::new(move || Some(board.to_string().into_bytes())) as Candidate).collect()
    }
}

impl Illustrator for Flip {
    fn draw(&self, input: &Blob, _: &Blob) -> Option<String> {
        board(input).ok().map(picture::svg)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::rig::Rig;

    #[test]
    fn a_spec_of_three_lines_gives_the_same_boards() {
        let spec = include_str!("../../../cases/poj1753/input.spec");
        let given = crate::spec::Spec::parse(spec).unwrap().enumerate(None).unwrap();
        let built_in = Rig::new().pool.with_slot(|slot| Flip.enumerate(slot, None)).unwrap();
        assert_eq!([(given.count, given.complete), (built_in.count, built_in.complete)], [(65_536, true); 2]);
        let given = BTreeSet::from_iter(given.inputs);
        let built_in = BTreeSet::from_iter(built_in.inputs.map(|input| input.unwrap().bytes().unwrap().to_vec()));
        assert_eq!((spec.lines().count(), given.len()), (3, 65_536));
        assert!(given == built_in);
    }
}
