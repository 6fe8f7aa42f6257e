//! Writing an input by walking the plan, with the values left to a chooser.
//!
//! Every value passes the same checks as when an input is read, so whatever is written to its end is legal.

use super::mistake::Mistake;
use super::number::MOST_DIGITS;
use super::plan::{Check, Ending, Field, Kind, Node, OriginId, Plan, ROOT, ScopeId, SlotId};
use super::read::MOST_IDLE_ROUNDS;
use super::state::{State, Value};
use super::tokens::alternative_for;
use judge_primitives::units::Size;

pub const LARGEST_INPUT: Size = Size::mib(256);

/// Why an input could not be written to its end.
pub enum Stuck {
    /// Other choices might get past this constraint.
    DeadEnd(OriginId),
    TooLarge,
    /// No choices would help.
    Mistake(Box<Mistake>),
}

impl From<&Check> for Stuck {
    fn from(check: &Check) -> Self {
        Self::DeadEnd(check.origin)
    }
}

pub trait Chooser {
    /// Gives a slot a value that passes its checks, and likewise the slots that are decided along with it.
    fn choose(&mut self, state: &mut State, slot: SlotId) -> Result<(), Stuck>;

    /// A scope is about to have so many rounds.
    fn opened(&mut self, _state: &State, _scope: ScopeId, _count: usize) -> Result<(), Stuck> {
        Ok(())
    }

    /// A round starts, perhaps not for the first time.
    fn round_started(&mut self, _state: &State, _scope: ScopeId) {}

    /// Whether to start a round again that has now run into so many dead ends.
    fn retries(&mut self, _scope: ScopeId, _dead_ends: usize, _blamed: OriginId) -> bool {
        false
    }
}

struct Writer<'a, C> {
    state: State<'a>,
    chooser: &'a mut C,
    text: &'a mut Vec<u8>,
    is_line_started: bool,
    idle_rounds: usize,
}

impl<C: Chooser> Writer<'_, C> {
    #[inline]
    fn separate(&mut self) {
        if std::mem::replace(&mut self.is_line_started, true) {
            self.text.push(b' ');
        }
    }

    fn token(&mut self, slot: SlotId) -> Result<(), Stuck> {
        self.chooser.choose(&mut self.state, slot)?;
        self.separate();
        let (own, start) = (&self.state.plan[slot], self.text.len());
        match (self.state.get(slot), &own.kind) {
            (Some(Value::Word(word)), _) => {
                self.text.extend_from_slice(word);
                return Ok(());
            }
            (Some(Value::Number(number)), Kind::Real { decimals }) => {
                number.write(self.state.count_in(*decimals), self.text)
            }
            (Some(Value::Number(number)), _) => number.write(0, self.text),
            (None, _) => return Err(Stuck::DeadEnd(own.origin)),
        }
        if self.text.len() - start > MOST_DIGITS { Err(Stuck::TooLarge) } else { Ok(()) }
    }

    fn line(&mut self, fields: &[Field]) -> Result<(), Stuck> {
        self.is_line_started = false;
        for field in fields {
            match field {
                Field::Token(slot) => self.token(*slot)?,
                Field::List { scope, token } => self.rounds(*scope, |writer| writer.token(*token))?,
                Field::Fixed(word) => {
                    self.separate();
                    self.text.extend_from_slice(word);
                }
            }
        }
        self.text.push(b'\n');
        Ok(())
    }

    fn round(&mut self, scope: ScopeId, body: &impl Fn(&mut Self) -> Result<(), Stuck>) -> Result<(), Stuck> {
        let (own, start) = (&self.state.plan[scope], self.text.len());
        self.chooser.round_started(&self.state, scope);
        self.state.start_round(scope)?;
        body(self)?;
        match &own.ending {
            Ending::Line(last) if self.text[start..].split(|&byte| byte == b'\n').next() == Some(last) => {
                Err(Stuck::DeadEnd(own.origin))
            }
            _ => Ok(()),
        }
    }

    fn rounds(&mut self, scope: ScopeId, body: impl Fn(&mut Self) -> Result<(), Stuck>) -> Result<(), Stuck> {
        let own = &self.state.plan[scope];
        if let Some(slot) = self.state.plan.rounds_slot(scope) {
            self.chooser.choose(&mut self.state, slot)?;
        }
        let count = self.state.number(&own.count).ok().filter(|count| !count.is_negative());
        let count = count.ok_or(Stuck::DeadEnd(own.origin))?.as_count();
        if count as u64 > LARGEST_INPUT.0 / 2 {
            return Err(Stuck::TooLarge);
        }
        self.state.open(scope);
        self.chooser.opened(&self.state, scope, count)?;
        for _ in 0..count {
            let (start, was_line_started) = (self.text.len(), self.is_line_started);
            let mut dead_ends = 0;
            while let Err(stuck) = self.round(scope, &body) {
                dead_ends += 1;
                if !matches!(stuck, Stuck::DeadEnd(blamed) if self.chooser.retries(scope, dead_ends, blamed)) {
                    return Err(stuck);
                }
                self.text.truncate(start);
                self.is_line_started = was_line_started;
            }
            self.state.end_round(scope);
            self.idle_rounds += usize::from(self.text.len() == start);
            if self.text.len() as u64 >= LARGEST_INPUT.0 || self.idle_rounds > MOST_IDLE_ROUNDS {
                return Err(Stuck::TooLarge);
            }
        }
        if let Ending::Line(last) = &own.ending {
            self.text.extend_from_slice(last);
            self.text.push(b'\n');
        }
        Ok(self.state.close(scope)?)
    }

    fn one_of(&mut self, choice: SlotId, lines: &[Vec<Field>]) -> Result<(), Stuck> {
        let (plan, start) = (self.state.plan, self.text.len());
        self.chooser.choose(&mut self.state, choice)?;
        let index = self.state.count_in(choice);
        self.line(lines.get(index).ok_or(Stuck::DeadEnd(plan[choice].origin))?)?;
        // A value may happen to be another alternative's fixed word, and then the line would be read as that one.
        let is_read_so = alternative_for(plan, lines, &self.text[start..self.text.len() - 1]) == Some(index);
        if is_read_so { Ok(()) } else { Err(Stuck::DeadEnd(plan[choice].origin)) }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Stuck> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(fields) => self.line(fields),
            Node::Repeat { scope, body } => self.rounds(*scope, |writer| writer.nodes(body)),
            Node::OneOf { choice, lines } => self.one_of(*choice, lines),
        })
    }
}

/// Replaces `text` with an input.
pub fn write(plan: &Plan, chooser: &mut impl Chooser, text: &mut Vec<u8>) -> Result<(), Stuck> {
    text.clear();
    let mut writer = Writer { state: State::new(plan), chooser, text, is_line_started: false, idle_rounds: 0 };
    writer.rounds(ROOT, |writer| writer.nodes(&plan.layout))
}
