//! The one-stroke puzzle. `cases/one-stroke/statement.md` has the rules.

mod enumerate;
mod explain;
mod figure;
mod generate;
mod network;
mod pairs;
mod picture;
mod player;
mod shapes;
mod shrink;
mod solve;
mod trace;
mod typed;

use std::sync::Arc;
use std::time::Duration;

use self::figure::{Figure, LONGEST_TEXT};
use self::solve::solve;
use self::trace::IMPOSSIBLE;
use self::typed::Named;
use super::Bundled;
use crate::base::blob::Blob;
use crate::base::error::{Context, Result, bail, error};
use crate::base::text;
use crate::base::units::{Size, thousands};
use crate::problem::{
    Candidate, CaseSettings, Checker, Enumeration, Enumerator, Generator, Illustrator, Limits, Oracle, Request, Role,
    Roles, Ruling, Shapes, Shrinker, Solved, Trial, Validator,
};
use crate::run::Slot;

pub const PROBLEM: Bundled = Bundled {
    name: "one-stroke",
    site: None,
    limits: Limits { time: Duration::from_secs(2), memory: Size::mib(256), ..Limits::DEFAULT },
    roles: || {
        let puzzle = Arc::new(OneStroke);
        Roles {
            validators: vec![puzzle.clone()],
            oracle: Some(puzzle.clone()),
            generator: Some(puzzle.clone()),
            enumerator: Some(puzzle.clone()),
            shrinker: Some(puzzle.clone()),
            illustrator: Some(puzzle),
            ..Roles::default()
        }
    },
    checker: Some(|| Arc::new(OneStroke)),
    checker_source: Some(include_str!("check.c")),
};

struct OneStroke;

fn parse(input: &Blob) -> Result<std::result::Result<Figure, String>> {
    Ok(Figure::parse(&input.slice(0, LONGEST_TEXT)?))
}

fn figure(input: &Blob) -> Result<Figure> {
    parse(input)?.map_err(|fault| error!(Role, "the figure is malformed: {fault}"))
}

fn says_impossible(answer: &Blob) -> bool {
    answer.slice(0, 64).is_ok_and(|start| start.trim_ascii() == IMPOSSIBLE.as_bytes())
}

impl Role for OneStroke {}

impl Validator for OneStroke {
    fn validate(&self, _: &mut Slot, input: &Blob, _: &CaseSettings) -> Result<Option<String>> {
        Ok(parse(input)?.err())
    }
}

impl Checker for OneStroke {
    /// A stroke proves itself. `Impossible` is put to the oracle, so a wrong stored answer never decides a verdict.
    fn check(&self, _: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        let figure = match parse(&trial.input)? {
            Ok(figure) => figure,
            Err(fault) => return Ok(Ruling::Broken(format!("the input is malformed: {fault}"))),
        };
        let trace = trace::follow(&figure, output.reader()).cannot("read the output")?;
        let stored_impossible = trial.answer.as_ref().is_some_and(says_impossible);
        let contradicted = || Ruling::Broken(format!("the stored answer says {IMPOSSIBLE}, but a valid stroke exists"));
        Ok(match trace.fault {
            Some(fault) if stored_impossible => match solve(&figure) {
                Err(obstacle) => {
                    Ruling::Rejected(format!("{fault}; {}", explain::obstacle(&figure, &obstacle, &explain::by_number)))
                }
                Ok(_) => contradicted(),
            },
            Some(fault) => Ruling::Rejected(fault),
            None if !trace.points.is_empty() && stored_impossible => contradicted(),
            None if !trace.points.is_empty() => Ruling::ACCEPTED,
            None => match (solve(&figure), stored_impossible) {
                (Ok(stroke), false) => Ruling::Rejected(format!("a stroke exists, starting at {}", stroke[0] + 1)),
                (Ok(_), true) => contradicted(),
                (Err(_), false) => {
                    Ruling::Broken(format!("the stored answer is not {IMPOSSIBLE}, but no stroke exists"))
                }
                (Err(_), true) => Ruling::ACCEPTED,
            },
        })
    }
}

impl Oracle for OneStroke {
    fn answer(&self, _: &mut Slot, Trial { input, .. }: &Trial) -> Result<Blob> {
        Ok(solve(&figure(input)?).map_or_else(|_| format!("{IMPOSSIBLE}\n"), |stroke| trace::write(&stroke)).into())
    }

    fn solve_as_typed(&self, input: &Blob) -> Result<Option<Solved>> {
        player::solve_as_typed(input)
    }

    fn explain(&self, input: &Blob) -> Result<Option<String>> {
        Ok(Some(explain::explain(&figure(input)?, &explain::by_number)))
    }
}

impl Generator for OneStroke {
    fn generate(&self, _: &mut Slot, request: &Request) -> Result<Blob> {
        Ok(generate::generate(request)?.to_string().into())
    }

    fn describe(&self, request: &Request) -> String {
        text::shell_line(
            ["one-stroke".into(), format!("seed={}", request.seed), format!("size={}", request.size)]
                .iter()
                .chain(&request.words),
        )
    }

    fn takes_size(&self, words: &[String]) -> bool {
        !words.iter().any(|word| word.starts_with("size="))
    }

    fn shapes(&self, words: &[String]) -> Result<Option<Box<dyn Shapes>>> {
        Ok(Some(Box::new(shapes::Figures::new(words)?)))
    }

    fn usual_size(&self) -> u64 {
        40
    }
}

impl Enumerator for OneStroke {
    fn enumerate(&self, _: &mut Slot, size: Option<u64>) -> Result<Enumeration> {
        let points = size.unwrap_or(enumerate::MOST_POINTS);
        let count = enumerate::count(points);
        if !(2..=enumerate::MOST_POINTS).contains(&points) {
            let (count, most) = (count.map_or_else(|power| power, thousands), enumerate::MOST_POINTS);
            let why = if points > most { ", too many to finish" } else { "" };
            bail!(
                "--size {points} has {count} figures{why}; use a size from 2 to {most}, or `judge stress` for larger figures"
            );
        }
        let inputs = Box::new(enumerate::figures(points as usize).map(|figure| Ok(figure.to_string().into())));
        Ok(Enumeration {
            has_larger_sizes: false,
            count: count.unwrap_or_default() as u64,
            noun: "figure",
            complete: false,
            covered: Some(format!("{points} points")),
            inputs,
        })
    }

    fn tally(&self, answer: &Blob) -> Option<&'static str> {
        (!says_impossible(answer)).then_some("can be drawn")
    }
}

impl Shrinker for OneStroke {
    fn candidates(&self, input: &[u8]) -> Vec<Candidate> {
        Figure::parse(input).map(shrink::candidates).unwrap_or_default()
    }
}

impl Illustrator for OneStroke {
    fn draw(&self, input: &Blob, output: &Blob) -> Option<String> {
        let figure = Some(input).filter(|input| input.len() < 4096).and_then(|input| figure(input).ok())?;
        picture::svg(&figure, &trace::follow(&figure, output.reader()).ok()?)
    }

    fn draw_answer(&self, input: &Blob, _: &Blob) -> Option<String> {
        let Named { figure, names } = Named::by_number(figure(input).ok()?);
        picture::for_player(&figure, &solve(&figure).unwrap_or_default(), &names)
    }
}
