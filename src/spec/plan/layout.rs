//! The layout as scopes and slots.

use super::lower::{Sort, Surroundings};
use super::term::Term;
use super::{Branch, Builder, Ending, Event, Field, Kind, Node, OriginId, ROOT, Scope, ScopeId, Slot, SlotId, Word};
use crate::mistake::Mistake;
use crate::model::{Block, BlockKind, Expr, Item, Rounds};
use crate::pattern::Letters;

/// The most slots that a layout may have.
const MOST_SLOTS: usize = 1000;

/// Where in the layout something stands.
#[derive(Clone, Copy)]
struct Site {
    scope: ScopeId,
    branch: Option<Branch>,
    origin: OriginId,
}

/// What tells a line from others before its values are looked at.
#[derive(PartialEq)]
struct Outline<'a> {
    /// Up to the first list, each token's fixed word if it is one.
    words: Vec<Option<&'a [u8]>>,
    has_list: bool,
}

fn outline(fields: &[Field]) -> Outline<'_> {
    let head = fields.iter().take_while(|field| !matches!(field, Field::List { .. }));
    let mut words: Vec<_> =
        head.map(|field| if let Field::Fixed(word) = field { Some(&word[..]) } else { None }).collect();
    let has_list = words.len() < fields.len();
    while has_list && words.last() == Some(&None) {
        words.pop();
    }
    Outline { words, has_list }
}

/// Whether the first block is sure to take a line of the input.
fn starts_with_line(body: &[Block]) -> bool {
    body.first().is_some_and(|first| match &first.shape {
        BlockKind::Repeat { rounds: Rounds::Count(Expr::Integer(count)), body } => {
            count.is_positive() && starts_with_line(body)
        }
        BlockKind::Repeat { .. } => false,
        BlockKind::Line(_) | BlockKind::OneOf(_) => true,
    })
}

impl Builder {
    pub(super) fn layout(&mut self, layout: &[Block]) -> Result<(), Mistake> {
        let Some(first) = layout.first() else {
            return Err(Mistake::general(
                "the spec has no layout",
                "begin with the lines of the input, such as `n` and `a[n]`",
            ));
        };
        let site = Site { scope: ROOT, branch: None, origin: self.origin(&first.origin) };
        self.open_scope(site, Term::ONE, Ending::Counted);
        for (index, block) in layout.iter().enumerate() {
            let node = self.node(block, ROOT, index + 1 == layout.len())?;
            self.plan.layout.push(node);
        }
        self.close_scope(ROOT);
        Ok(())
    }

    fn open_scope(&mut self, site: Site, count: Term, ending: Ending) -> ScopeId {
        let scope = ScopeId(self.plan.scopes.len());
        self.plan.scopes.push(Scope {
            parent: site.scope,
            branch: site.branch,
            count,
            ending,
            first: 1,
            opens: self.plan.events.len(),
            closes: usize::MAX,
            slots: Vec::new(),
            totals: Vec::new(),
            collections: Vec::new(),
            grids: Vec::new(),
            grid_collections: Vec::new(),
            round_checks: Vec::new(),
            closing_checks: Vec::new(),
            origin: site.origin,
        });
        self.plan.events.push(Event::Round(scope));
        scope
    }

    fn close_scope(&mut self, scope: ScopeId) {
        self.plan.scopes[scope.0].closes = self.plan.events.len();
        self.plan.events.push(Event::Close(scope));
    }

    fn add_slot(&mut self, site: Site, name: String, kind: Kind) -> SlotId {
        let Site { scope, branch, origin } = site;
        let (slot, time) = (SlotId(self.plan.slots.len()), self.plan.events.len());
        self.plan.slots.push(Slot {
            name,
            kind,
            scope,
            time,
            branch,
            checks: Vec::new(),
            steady_checks: 0,
            is_kept: false,
            origin,
        });
        self.plan.scopes[scope.0].slots.push(slot);
        self.plan.events.push(Event::Read(slot));
        slot
    }

    fn token(&mut self, site: Site, name: &str) -> Result<SlotId, Mistake> {
        let origin = &self.plan[site.origin];
        let is_elsewhere = |known: Option<Branch>| {
            known.zip(site.branch).is_some_and(|(known, own)| known.choice == own.choice && known.index != own.index)
        };
        if self.slots_named(name).any(|known| !is_elsewhere(self.plan[known].branch)) {
            let fix = "give it another name; only the alternatives of a `one of` may share names";
            return Err(Mistake::about(origin, name, format!("the layout already has a `{name}`"), fix));
        }
        if self.plan.slots.len() >= MOST_SLOTS {
            return Err(Mistake::about(origin, name, "the layout has too many names", "use lists and `repeat`"));
        }
        let kind = if self.kinds.words.contains(name) {
            let length = self.add_slot(site, format!("|{name}|"), Kind::Length);
            let mut occurrences = Vec::new();
            for text in self.kinds.counted.get(name).cloned().unwrap_or_default() {
                let kind = Kind::Occurrences(text.as_bytes().into());
                occurrences.push(self.add_slot(site, format!("count({name}, \"{text}\")"), kind));
            }
            Kind::Word(Word {
                length,
                occurrences,
                letter: None,
                named: self.kinds.named_letters.get(name).copied().unwrap_or_default(),
                pattern: None,
                has_spaces: self.kinds.words_with_spaces.contains(name),
            })
        } else if self.kinds.reals.contains(name) {
            Kind::Real { decimals: self.add_slot(site, format!("decimals({name})"), Kind::Decimals) }
        } else {
            Kind::Integer
        };
        let slot = self.add_slot(site, name.into(), kind);
        if self.kinds.indexed.contains(name) {
            self.add_letters(site, slot);
        }
        self.tokens.push(slot);
        Ok(slot)
    }

    /// Gives a word a scope for its letters. With its stated length as the count, they go with a list that is as long.
    fn add_letters(&mut self, site: Site, token: SlotId) {
        let Kind::Word(Word { length, .. }) = self.plan[token].kind else { return };
        let name = self.plan[token].name.clone();
        let stated = self.kinds.lengths.get(&name).cloned().and_then(|stated| self.count(site, &stated).ok());
        let scope = self.open_scope(site, stated.unwrap_or(Term::Slot(length)), Ending::Counted);
        let alphabet = self.kinds.alphabets.get(&name).copied().unwrap_or(Letters::VISIBLE);
        let letter = self.add_slot(Site { scope, ..site }, name, Kind::Letter(alphabet));
        self.close_scope(scope);
        if let Kind::Word(word) = &mut self.plan.slots[token.0].kind {
            word.letter = Some(letter);
        }
    }

    fn count(&mut self, site: Site, count: &Expr) -> Result<Term, Mistake> {
        let around = Surroundings { origin: site.origin, home: site.scope, branch: site.branch, pairs: None };
        let lowered = self.lower(count, around).map_err(|fault| self.explain(fault, site.origin))?;
        if !matches!(lowered.sort, Sort::Integer | Sort::Truth) {
            return Err(self.mistake(
                site.origin,
                "a count must be an integer",
                "count with integers, and write `/` for division that rounds down",
            ));
        }
        self.place_count(lowered.term, site.scope, site.origin)
    }

    fn fields(&mut self, site: Site, items: &[Item]) -> Result<Vec<Field>, Mistake> {
        let mut fields = Vec::new();
        for (index, item) in items.iter().enumerate() {
            if let Item::Token(name) | Item::List { name, .. } = item
                && self.kinds.words_with_spaces.contains(name)
                && (index + 1 < items.len() || matches!(item, Item::List { .. }))
            {
                let problem = format!("`{name}` may hold spaces, so it takes the rest of its line");
                return Err(Mistake::about(&self.plan[site.origin], name, problem, "put it last, and not in a list"));
            }
            match item {
                Item::Fixed(text) => fields.extend(text.split_ascii_whitespace().map(|word| Field::Fixed(word.into()))),
                Item::Token(name) => fields.push(Field::Token(self.token(site, name)?)),
                Item::List { name, length } => {
                    let count = self.count(site, length)?;
                    let scope = self.open_scope(site, count, Ending::Counted);
                    fields.push(Field::List { scope, token: self.token(Site { scope, ..site }, name)? });
                    self.close_scope(scope);
                }
            }
        }
        Ok(fields)
    }

    fn one_of(&mut self, site: Site, alternatives: &[Block]) -> Result<Node, Mistake> {
        let choice = self.add_slot(site, "the alternative".into(), Kind::Choice);
        let mut lines: Vec<Vec<Field>> = Vec::new();
        for (index, Block { shape, origin }) in alternatives.iter().enumerate() {
            let BlockKind::Line(items) = shape else {
                return Err(Mistake::of(origin, "an alternative must be a single line", "use a list for what repeats"));
            };
            let site = Site { branch: Some(Branch { choice, index }), origin: self.origin(origin), ..site };
            let fields = self.fields(site, items)?;
            if lines.iter().any(|earlier| outline(earlier) == outline(&fields)) {
                let fix = "give each a fixed word of its own, or use one line and `if t = 1: l <= r`";
                return Err(Mistake::of(origin, "this alternative cannot be told from an earlier one", fix));
            }
            lines.push(fields);
        }
        Ok(Node::OneOf { choice, lines })
    }

    fn repeat(&mut self, site: Site, rounds: &Rounds, body: &[Block]) -> Result<Node, Mistake> {
        let ending = match rounds {
            Rounds::Count(_) => Ending::Counted,
            Rounds::UntilLine(last) => Ending::Line(last.as_bytes().into()),
            Rounds::UntilEnd => Ending::EndOfInput,
        };
        let count = match rounds {
            Rounds::Count(count) => self.count(site, count)?,
            _ if starts_with_line(body) => Term::Slot(self.add_slot(site, "the number of rounds".into(), Kind::Rounds)),
            _ => {
                let problem = "it is not clear where a round of this `repeat until` starts";
                return Err(self.mistake(site.origin, problem, "start it with a line that every round has"));
            }
        };
        let scope = self.open_scope(site, count, ending);
        let body = body.iter().map(|block| self.node(block, scope, false)).collect::<Result<_, _>>()?;
        self.close_scope(scope);
        Ok(Node::Repeat { scope, body })
    }

    fn node(&mut self, block: &Block, scope: ScopeId, ends_input: bool) -> Result<Node, Mistake> {
        let origin = &block.origin;
        let site = Site { scope, branch: None, origin: self.origin(origin) };
        match &block.shape {
            BlockKind::Line(items) => self.fields(site, items).map(Node::Line),
            BlockKind::OneOf(alternatives) => self.one_of(site, alternatives),
            BlockKind::Repeat { rounds: Rounds::UntilEnd, .. } if !ends_input => Err(Mistake::of(
                origin,
                "nothing can follow `repeat until end`",
                "put it last, and not in another block",
            )),
            BlockKind::Repeat { rounds, body } => self.repeat(site, rounds, body),
        }
    }
}
