//! Choosing among the ways to read a line, or refusing to.
//!
//! A reading is dropped if another is left and it makes no sense beside the lines that are sure: it is a mistake, or
//! leaves no input. Of those that remain, any two must allow the same inputs.

use super::context::Context;
use super::line;
use super::reading::{Doubt, Fork, Reading, Style};
use crate::guide::Guide;
use crate::interval::End;
use crate::mistake::Mistake;
use crate::model::{Constraint, Expr, Model, Operator, Origin, Rule};
use crate::plan::{Plan, conditions};
use crate::{Spec, guards};

/// A line has up to this many readings tried.
const MOST_READINGS: usize = 64;
const MOST_OFFERED: usize = 4;

struct Candidate {
    rules: Vec<Rule>,
    /// The forks that it met, and those at which it took the second way.
    met: Vec<Fork>,
    others: Vec<Fork>,
}

/// A line of constraints with the ways to read it.
pub struct Line {
    origin: Origin,
    candidates: Vec<Candidate>,
}

impl Candidate {
    fn spelling(&self) -> String {
        let has_doubtful_comma = self.met.iter().any(|(doubt, _)| *doubt == Doubt::Comma);
        let without_commas = |part: &Expr| match part {
            Expr::Chain { sides, .. } if has_doubtful_comma && sides.iter().any(|side| side.len() > 1) => {
                Expr::joined(Operator::And, conditions(part))
            }
            _ => None,
        };
        Vec::from_iter(self.rules.iter().map(|rule| rule.constraint.replace(&without_commas).to_string())).join("; ")
    }

    fn beside(&self, sure: &Model) -> Model {
        Model { rules: [&sure.rules[..], &self.rules].concat(), ..sure.clone() }
    }

    /// Each of its comparisons as a rule of its own.
    fn links(&self) -> Vec<Constraint> {
        let links = |rule: &Rule| match &rule.constraint {
            Constraint::Holds(condition) => conditions(condition).into_iter().map(Constraint::Holds).collect(),
            other => vec![other.clone()],
        };
        self.rules.iter().flat_map(links).collect()
    }

    /// Whether it is seen to say all that `other` says.
    fn implies(&self, other: &Self, sure: &Model) -> bool {
        let (model, own) = (self.beside(sure), self.links());
        other.links().into_iter().all(|link| own.contains(&link) || guards::follows(&model, link))
    }
}

/// How many values have no upper bound. Nothing if no input meets the model.
fn unbounded(plan: &Plan) -> Option<usize> {
    let guide = Guide::new(plan).ok()?;
    Some(plan.slot_ids().filter(|&slot| guide[slot].range.high == End::Above).count())
}

impl Line {
    /// Fails with the mistake of the first reading, if every one is a mistake.
    pub fn new(origin: &Origin, context: &Context) -> Result<Self, Mistake> {
        let style = Style::of(origin, context);
        let (mut candidates, mut mistake) = (Vec::<Candidate>::new(), None);
        let mut tried: Vec<Vec<Fork>> = vec![Vec::new()];
        let mut next = 0;
        while let Some(others) = tried.get(next).cloned() {
            let reading = Reading::new(context, style, &others);
            let rules = line::rules(origin, &reading);
            let met = reading.notes.take().forks;
            let later = met.iter().rposition(|fork| others.contains(fork)).map_or(0, |last| last + 1);
            // Code wrote a guess, and means the first way at every fork.
            let later = if origin.is_guessed() { met.len() } else { later };
            tried.extend(met[later..].iter().map(|&fork| [&others[..], &[fork]].concat()));
            match rules.map(|rules| Candidate { rules, met, others }) {
                Ok(new) if candidates.iter().any(|known| known.spelling() == new.spelling()) => {}
                Ok(new) => candidates.push(new),
                Err(own) => drop(mistake.get_or_insert(own)),
            }
            if tried.len() > MOST_READINGS {
                return Err(Mistake::of(
                    origin,
                    "this line can be read in many ways",
                    "put each constraint on a line of its own",
                ));
            }
            next += 1;
        }
        mistake.filter(|_| candidates.is_empty()).map_or(Ok(Self { origin: origin.clone(), candidates }), Err)
    }

    pub fn settled(&self) -> Option<&[Rule]> {
        if let [only] = &self.candidates[..] { Some(&only.rules) } else { None }
    }

    pub fn first_reading(&self) -> &[Rule] {
        &self.candidates[0].rules
    }

    /// Keeps the candidates with the least rank.
    fn keep_best<Rank: Ord + Copy>(&mut self, rank: impl Fn(&Candidate) -> Rank) {
        let ranks = Vec::from_iter(self.candidates.iter().map(rank));
        let (best, mut ranks) = (ranks.iter().min().copied(), ranks.iter().copied());
        self.candidates.retain(|_| ranks.next() == best);
    }

    /// What tells its first two readings apart.
    fn doubt(&self) -> Option<Doubt> {
        let [one, other, ..] = &self.candidates[..] else { return None };
        let differs = |fork: &&Fork| one.others.contains(fork) != other.others.contains(fork);
        one.met.iter().chain(&other.met).find(differs).map(|(doubt, _)| *doubt)
    }

    /// Drops the readings that make no sense beside the rules that are sure.
    pub fn weigh(&mut self, sure: &Model) {
        if self.settled().is_some() {
            return;
        }
        self.keep_best(|own| Plan::new(&own.beside(sure)).is_err());
        // As `ai < ai+1` and `s ~ [a-z]` beside `|s| <= 100`, which say nothing as they stand.
        if matches!(self.doubt(), Some(Doubt::Subscript | Doubt::OneLetter)) {
            self.keep_best(|own| guards::check(&own.beside(sure)).is_err());
        }
        // A guess gives way to a constraint that is added later, so it rules no reading of that out.
        if self.origin.line > 0 || !sure.has_guesses() {
            // Whoever writes `l <= x, y <= r` and no other bound on `x` means it to have this one.
            let counts_bounds = matches!(self.doubt(), Some(Doubt::Comma | Doubt::Index));
            let open_ends = |own: &Candidate| unbounded(&Plan::new(&own.beside(sure)).ok()?);
            self.keep_best(|own| open_ends(own).map_or(usize::MAX, |open| if counts_bounds { open } else { 0 }));
        }
        let (first, others) = self.candidates.split_at(1);
        if others.iter().all(|other| first[0].implies(other, sure) && other.implies(&first[0], sure)) {
            self.candidates.truncate(1);
        }
    }

    /// The refusal of a line that is not settled. It offers each reading, and says which the stored inputs rule out.
    pub fn refusal(&self, sure: &Model, stored: &[&[u8]]) -> Mistake {
        let specs = Vec::from_iter(self.candidates.iter().map(|own| Spec::planned(own.beside(sure))));
        if let (Err(mistake), true) = (&specs[0], specs.iter().all(Result::is_err)) {
            return mistake.clone();
        }
        let accepts =
            |spec: &Result<Spec, _>, input: &[u8]| spec.as_ref().is_ok_and(|spec| spec.tidied(input).is_some());
        let telling = Vec::from_iter(stored.iter().filter(|input| specs.iter().any(|spec| accepts(spec, input))));
        let (mut offered, mut ruled_out) = (Vec::new(), Vec::new());
        for (candidate, spec) in self.candidates.iter().zip(&specs) {
            let fits = telling.iter().all(|input| accepts(spec, input));
            if fits { &mut offered } else { &mut ruled_out }.push(format!("`{}`", candidate.spelling()));
        }
        let either = |spellings: &[String]| spellings[..spellings.len().min(MOST_OFFERED)].join(" or ");
        let fix = match (offered.is_empty(), ruled_out.is_empty()) {
            (_, true) => format!("write {}", either(&offered)),
            (true, _) => format!("write {}; the stored inputs rule out each, so check them too", either(&ruled_out)),
            _ => format!("write {}; the stored inputs rule out {}", either(&offered), either(&ruled_out)),
        };
        Mistake::of(
            &self.origin,
            format!("it is not clear {}", self.doubt().map_or("what this means", Doubt::question)),
            fix,
        )
    }
}
