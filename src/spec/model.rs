//! What a spec says, as its author wrote it. The parser makes this, and code may too; `print` turns it back into text.

use super::number::Number;
use super::pattern::Pattern;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub layout: Vec<Block>,
    pub rules: Vec<Rule>,
    pub groups: Vec<Group>,
    /// Sentences of the statement that may promise something which no rule states.
    pub unread: Vec<String>,
}

/// What starts the line of a sentence that was not read.
pub const UNREAD: &str = "# not read:";

/// Where a part of the model was written. What code makes has line 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// From 1.
    pub line: usize,
    /// The whole line.
    pub text: std::sync::Arc<str>,
    /// The bytes of `text` that hold this part.
    pub span: std::ops::Range<usize>,
    pub source: Source,
}

/// What vouches for a part of the model. A line's comment says so, where it is a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// The user or the statement wrote it, or the user took the mark off a guess.
    #[default]
    Written,
    /// `# guessed from the sources`: the size of a solution's array gave a bound in it.
    Sources,
    /// `# guessed`: every example keeps it.
    Samples,
}

/// A line of the layout, with the lines that are indented under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub shape: BlockKind,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BlockKind {
    Line(Vec<Item>),
    Repeat {
        rounds: Rounds,
        body: Vec<Block>,
    },
    /// Each alternative is a [`BlockKind::Line`].
    OneOf(Vec<Block>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rounds {
    Count(Expr),
    UntilLine(String),
    UntilEnd,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Token(String),
    List { name: String, length: Expr },
    Fixed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub rules: Vec<Rule>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub constraint: Constraint,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constraint {
    /// A comparison, or several joined by `and` and `or`.
    Holds(Expr),
    /// `if condition: then`.
    If {
        condition: Expr,
        then: Expr,
    },
    /// `then (range)`, as a statement closes a constraint with `(2 <= i <= n)`.
    Over {
        range: Expr,
        then: Expr,
    },
    Matches {
        name: String,
        pattern: Pattern<Expr>,
    },
    /// The positions of a list, of a `repeat`, or of a word's letters start at `first` and not at 1.
    Numbered {
        name: String,
        first: i128,
    },
    Distinct(Vec<Expr>),
    Sorted(Expr),
    Permutation(Expr),
    /// Only trees and connected graphs have `points`.
    Graph {
        property: GraphProperty,
        points: Option<Expr>,
        from: Expr,
        to: Expr,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphProperty {
    Tree,
    Connected,
    Simple,
    Acyclic,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Integer(Number),
    /// A number written with a point. A name that is compared with one is a real number.
    Real(Number),
    Text(String),
    /// A name of the layout, perhaps with a subscript as in `a_i`, or the position `i`.
    Name(String),
    /// `a[i - 1]`.
    Element {
        name: String,
        index: Box<Expr>,
    },
    /// `s[i]`, of a word.
    Letter {
        name: String,
        index: Box<Expr>,
    },
    /// `a[i][j]`, of a list or a word that is repeated: its row and its column.
    Cell {
        name: String,
        index: Box<[Expr; 2]>,
    },
    Negative(Box<Expr>),
    /// `|x|`: a word's length, or a number without its sign.
    Bars(Box<Expr>),
    Binary {
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `1 <= u, v <= n` has three sides, the second with two members, and two relations between them.
    Chain {
        sides: Vec<Vec<Expr>>,
        relations: Vec<Relation>,
    },
    Call {
        function: Function,
        arguments: Vec<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `\frac`, which never rounds.
    Fraction,
    Remainder,
    Power,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Sum,
    /// Over the rounds with one argument, and among the arguments with more.
    Min,
    Max,
    Count,
    SoFar,
    Decimals,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Gcd,
    Prime,
}

impl Function {
    pub const ALL: [Self; 12] = {
        use Function::*;
        [Sum, Min, Max, Count, SoFar, Decimals, Abs, Sqrt, Floor, Ceil, Gcd, Prime]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
            Self::Count => "count",
            Self::SoFar => "so_far",
            Self::Decimals => "decimals",
            Self::Abs => "abs",
            Self::Sqrt => "sqrt",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Gcd => "gcd",
            Self::Prime => "prime",
        }
    }
}

impl GraphProperty {
    pub const ALL: [Self; 4] = [Self::Tree, Self::Connected, Self::Simple, Self::Acyclic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Connected => "connected",
            Self::Simple => "simple",
            Self::Acyclic => "acyclic",
        }
    }
}

impl Source {
    /// The comment that marks a line with it, without the `#`.
    pub fn mark(self) -> Option<&'static str> {
        match self {
            Self::Written => None,
            Self::Sources => Some("guessed from the sources"),
            Self::Samples => Some("guessed"),
        }
    }

    /// What a line's comment says, from its first `#` on. A mark may be followed by any remark.
    pub fn of_comment(comment: &str) -> Self {
        let is_marked = |source: &Self| {
            let mut remarks = comment.split('#').filter_map(|remark| remark.trim_start().strip_prefix(source.mark()?));
            remarks.any(|rest| !rest.starts_with(char::is_alphabetic))
        };
        [Self::Sources, Self::Samples].into_iter().find(is_marked).unwrap_or_default()
    }
}

impl Origin {
    pub fn is_guessed(&self) -> bool {
        self.source != Source::Written
    }

    /// The part's own text.
    pub fn quoted(&self) -> &str {
        self.text.get(self.span.clone()).unwrap_or(&self.text)
    }
}

impl Block {
    pub fn new(shape: BlockKind) -> Self {
        Self { shape, origin: Origin::default() }
    }

    /// The blocks that are indented under it.
    pub fn children(&self) -> &[Self] {
        match &self.shape {
            BlockKind::Line(_) => &[],
            BlockKind::Repeat { body: children, .. } | BlockKind::OneOf(children) => children,
        }
    }

    fn has_guesses(&self) -> bool {
        self.origin.is_guessed() || self.children().iter().any(Self::has_guesses)
    }
}

impl Rule {
    pub fn new(constraint: Constraint) -> Self {
        Self { constraint, origin: Origin::default() }
    }

    /// A rule that code has made. Messages quote it as it prints.
    pub fn from_source(constraint: Constraint, source: Source) -> Self {
        let text = constraint.to_string();
        Self { constraint, origin: Origin { line: 0, span: 0..text.len(), text: text.into(), source } }
    }
}

impl Model {
    pub fn has_guesses(&self) -> bool {
        let any_guessed = |rules: &[Rule]| rules.iter().any(|rule| rule.origin.is_guessed());
        !self.unread.is_empty()
            || self.layout.iter().any(Block::has_guesses)
            || any_guessed(&self.rules)
            || self.groups.iter().any(|group| group.origin.is_guessed() || any_guessed(&group.rules))
    }
}
