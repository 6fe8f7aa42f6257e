//! Reading an input strictly, a line at a time, and making the plan's checks on the way.

use std::fmt;
use std::io::{self, BufRead, Read};

use super::number::MOST_DIGITS;
use super::plan::{Check, Ending, Field, Kind, Node, Plan, ROOT, ScopeId, SlotId};
use super::state::{State, Value};
use super::tokens::{alternative_for, integer, real};
use judge_primitives::text::{escape_line, quote};
use judge_primitives::units::{Size, thousands};

const LONGEST_LINE: Size = Size::mib(256);
/// Rounds that take no line cost time that the input's size does not account for.
pub const MOST_IDLE_ROUNDS: usize = 1 << 24;

/// The first thing that is wrong with an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Both from 1. The column counts bytes.
    pub line: usize,
    pub column: usize,
    /// What was found there, with its value.
    pub found: String,
    /// The constraint that it breaks, as the spec words it. Nothing if it breaks the layout.
    pub constraint: Option<String>,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}, column {}: {}", self.line, self.column, self.found)?;
        match &self.constraint {
            Some(constraint) => write!(out, ", which breaks `{constraint}`"),
            None => Ok(()),
        }
    }
}

/// Hears what is read, for those who want more than a verdict.
pub trait Listener {
    fn value(&mut self, _slot: SlotId, _value: &Value) {}
    fn line_ended(&mut self) {}
    fn round_ended(&mut self, _scope: ScopeId) {}
    fn closed(&mut self, _scope: ScopeId) {}
}

impl Listener for () {}

enum Stop {
    Illegal(Box<Violation>),
    Unreadable(io::Error),
}

#[derive(Clone, Copy)]
struct Spot {
    line: usize,
    offset: usize,
}

struct Reader<'a, R, L> {
    source: R,
    listener: &'a mut L,
    state: State<'a>,
    /// The current line without its newline, and its number.
    line: Vec<u8>,
    number: usize,
    has_newline: bool,
    /// Whether the current line was looked at, but is still to be read.
    is_waiting: bool,
    is_at_end: bool,
    offset: usize,
    /// Where the latest token starts.
    latest: Spot,
    is_line_started: bool,
    idle_rounds: usize,
}

impl<R: BufRead, L: Listener> Reader<'_, R, L> {
    fn spot(&self, offset: usize) -> Spot {
        Spot { line: self.number, offset }
    }

    fn illegal(&self, Spot { line, offset }: Spot, found: String, constraint: Option<String>) -> Stop {
        Stop::Illegal(Box::new(Violation { line, column: offset + 1, found, constraint }))
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Stop {
        let found = match &self.line[self.offset..] {
            [] if !self.has_newline => "the end of the input".into(),
            [] if self.offset == 0 => "an empty line".into(),
            [] => "the end of the line".into(),
            [b' ', ..] => "a space".into(),
            rest => quote(rest.split(|&byte| byte == b' ').next().unwrap_or(rest)),
        };
        self.illegal(self.spot(self.offset), format!("expected {expected}, found {found}"), None)
    }

    #[cold]
    fn broken(&self, check: &Check) -> Stop {
        let mut facts = self.state.evidence(check);
        facts.truncate(4);
        let found = match facts.pop() {
            None => "the input is read".into(),
            Some(only) if facts.is_empty() => only,
            Some(last) => format!("{} and {last}", facts.join(", ")),
        };
        self.illegal(self.latest, escape_line(found), Some(escape_line(self.state.plan[check.origin].quoted())))
    }

    /// Makes the next line the current one, and leaves it waiting to be read.
    fn peek(&mut self) -> Result<(), Stop> {
        if self.is_waiting {
            return Ok(());
        }
        self.line.clear();
        let length =
            self.source.by_ref().take(LONGEST_LINE.0).read_until(b'\n', &mut self.line).map_err(Stop::Unreadable)?;
        self.has_newline = self.line.pop_if(|byte| *byte == b'\n').is_some();
        (self.number, self.offset, self.is_waiting, self.is_at_end) = (self.number + 1, 0, true, length == 0);
        if length as u64 == LONGEST_LINE.0 && !self.has_newline {
            return Err(self.illegal(self.spot(0), format!("the line is longer than {LONGEST_LINE}"), None));
        }
        Ok(())
    }

    /// Moves past the next token and the space before it, and gives where it starts.
    #[inline]
    fn advance(&mut self, name: &str, to_end_of_line: bool) -> Result<usize, Stop> {
        if self.is_line_started {
            if self.offset == self.line.len() {
                return Err(self.unexpected(&format!("a space and {}", escape_line(name))));
            }
            self.offset += 1;
        }
        let (start, rest) = (self.offset, &self.line[self.offset..]);
        self.offset += rest.iter().position(|&byte| byte == b' ' && !to_end_of_line).unwrap_or(rest.len());
        (self.latest, self.is_line_started) = (self.spot(start), true);
        Ok(start)
    }

    fn set(&mut self, slot: SlotId, value: Value) -> Result<(), Stop> {
        self.listener.value(slot, &value);
        self.state.set(slot, value).map_err(|check| self.broken(check))
    }

    fn token(&mut self, slot: SlotId) -> Result<(), Stop> {
        let own = &self.state.plan[slot];
        let start = self.advance(&own.name, matches!(&own.kind, Kind::Word(word) if word.has_spaces))?;
        let token = &self.line[start..self.offset];
        let sort = match &own.kind {
            // Only a pattern can allow a word to be empty.
            Kind::Word(word) if self.is_at_end || (token.is_empty() && word.pattern.is_none()) => "word",
            Kind::Word(_) if token.iter().any(u8::is_ascii_control) => "word",
            Kind::Word(_) => return self.set(slot, Value::Word(token.into())),
            Kind::Real { decimals } => match real(token) {
                Some((number, places)) => {
                    self.set(*decimals, Value::Number(places.into()))?;
                    return self.set(slot, Value::Number(number));
                }
                None => "number",
            },
            _ => match integer(token) {
                Some(number) => return self.set(slot, Value::Number(number)),
                None => "integer",
            },
        };
        let is_too_long = token.len() > MOST_DIGITS && sort != "word";
        let limit = if is_too_long { format!(" of at most {} digits", thousands(MOST_DIGITS)) } else { String::new() };
        self.offset = start;
        Err(self.unexpected(&format!("the {sort} {}{limit}", own.name)))
    }

    fn line(&mut self, fields: &[Field]) -> Result<(), Stop> {
        self.peek()?;
        (self.is_waiting, self.is_line_started) = (false, false);
        for field in fields {
            match field {
                Field::Token(slot) => self.token(*slot)?,
                Field::List { scope, token } => self.rounds(*scope, |reader| reader.token(*token))?,
                Field::Fixed(word) => {
                    let start = self.advance("a fixed word", false)?;
                    if self.line[start..self.offset] != *word {
                        self.offset = start;
                        return Err(self.unexpected(&quote(word)));
                    }
                }
            }
        }
        self.listener.line_ended();
        self.end_line()
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        if self.offset < self.line.len() || !self.has_newline {
            // After a space, what follows it says more than the space does.
            self.offset +=
                usize::from(matches!(self.line[self.offset..], [b' ', next, ..] if next != b' ' && self.offset > 0));
            return Err(self.unexpected(if self.is_at_end { "an empty line" } else { "the end of the line" }));
        }
        Ok(())
    }

    fn count(&self, scope: ScopeId) -> Result<usize, Stop> {
        let plan = self.state.plan;
        let found = match self.state.number(&plan[scope].count) {
            Ok(count) if !count.is_negative() => return Ok(count.as_count()),
            Ok(count) => format!("a count is {}", Value::Number(count)),
            Err(_) => "a count has no value".into(),
        };
        Err(self.illegal(self.latest, found, Some(escape_line(plan[plan[scope].origin].quoted()))))
    }

    fn has_another_round(&mut self, scope: ScopeId, count: usize) -> Result<bool, Stop> {
        let ending = &self.state.plan[scope].ending;
        if let Ending::Counted = ending {
            return Ok(self.state.finished_rounds(scope) < count);
        }
        self.peek()?;
        match ending {
            Ending::Line(last) if self.is_at_end => Err(self.unexpected(&format!("the line {}", quote(last)))),
            Ending::Line(last) if self.line == *last => {
                (self.is_waiting, self.offset) = (false, last.len());
                self.end_line().map(|()| false)
            }
            _ => Ok(!self.is_at_end),
        }
    }

    fn rounds(&mut self, scope: ScopeId, body: impl Fn(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        let count = if self.state.plan[scope].ending == Ending::Counted { self.count(scope)? } else { 0 };
        self.state.open(scope);
        while self.has_another_round(scope, count)? {
            let before = (self.number, self.offset, self.is_waiting);
            self.state.start_round(scope).map_err(|check| self.broken(check))?;
            body(self)?;
            self.state.end_round(scope);
            self.listener.round_ended(scope);
            self.idle_rounds += usize::from(before == (self.number, self.offset, self.is_waiting));
            if self.idle_rounds > MOST_IDLE_ROUNDS {
                let found = format!("more than {} rounds hold nothing", thousands(MOST_IDLE_ROUNDS));
                return Err(self.illegal(self.latest, found, None));
            }
        }
        self.listener.closed(scope);
        self.state.close(scope).map_err(|check| self.broken(check))
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Stop> {
        for node in nodes {
            match node {
                Node::Line(fields) => self.line(fields)?,
                Node::Repeat { scope, body } => self.rounds(*scope, |reader| reader.nodes(body))?,
                Node::OneOf { choice, lines } => {
                    self.peek()?;
                    let Some(index) = alternative_for(self.state.plan, lines, &self.line) else {
                        let first_word =
                            |field: &Field| if let Field::Fixed(word) = field { Some(quote(word)) } else { None };
                        let words: Vec<String> =
                            lines.iter().filter_map(|line| line.iter().find_map(first_word)).collect();
                        return Err(self.unexpected(&format!("a line with {}", words.join(" or "))));
                    };
                    self.latest = self.spot(0);
                    self.set(*choice, Value::Number(index.into()))?;
                    self.line(&lines[index])?;
                }
            }
        }
        Ok(())
    }

    fn input(&mut self) -> Result<(), Stop> {
        let layout = &self.state.plan.layout;
        self.rounds(ROOT, |reader| reader.nodes(layout))?;
        self.peek()?;
        if self.is_at_end { Ok(()) } else { Err(self.unexpected("the end of the input")) }
    }
}

pub fn read(plan: &Plan, source: impl BufRead, listener: &mut impl Listener) -> io::Result<Option<Violation>> {
    let mut reader = Reader {
        source,
        listener,
        state: State::new(plan),
        line: Vec::new(),
        number: 0,
        has_newline: true,
        is_waiting: false,
        is_at_end: false,
        offset: 0,
        latest: Spot { line: 1, offset: 0 },
        is_line_started: false,
        idle_rounds: 0,
    };
    match reader.input() {
        Ok(()) => Ok(None),
        Err(Stop::Illegal(violation)) => Ok(Some(*violation)),
        Err(Stop::Unreadable(error)) => Err(error),
    }
}
