//! The numbers that inference is tuned by, each with its reason. Each table names its unit.
//!
//! Limits on work are beside the work that they limit. docs/figures.md says how to measure a change.

/// What each part of an outline costs, in bits of surprise at meeting it in a contest problem.
pub mod cost {
    // Which earlier number is the count.

    /// A number that already counts something, as `n` does for a second list.
    pub const COUNT_USED_AGAIN: f64 = 0.9;
    /// The number of tests hardly ever counts anything inside one.
    pub const TEST_COUNT_USED_AGAIN: f64 = 3.0;
    /// For each unused number before it on its line: counts tend to be used in the order they are given.
    pub const COUNT_PASSED_OVER: f64 = 0.7;
    /// For each later line with an unused number: counts tend to be used soon.
    pub const LINE_PASSED_OVER: f64 = 0.5;

    // How a count gives a length.

    /// `2^n`, as for subsets and tournaments.
    pub const POWER_OF_TWO: f64 = 6.0;
    /// `2^n - 1`, as for a full binary tree.
    pub const POWER_OF_TWO_LESS_ONE: f64 = 8.0;
    /// `n * n`. A matrix more often has a line for each row.
    pub const SQUARE: f64 = 8.0;
    /// `n * (n - 1) / 2`, as for the matches of a league.
    pub const PAIRS: f64 = 8.5;
    /// `n * m`. Small samples fit it by chance.
    pub const PRODUCT: f64 = 6.5;
    /// `n + m`. Two blocks in a row fit it too, and are likelier.
    pub const SUM: f64 = 7.0;
    /// `times * n + plus`, as `(times, plus, cost)`. After `n` itself, the edges of a tree are by far the commonest.
    pub const MULTIPLES: [(i64, i64, f64); 8] =
        [(1, 0, 0.0), (1, -1, 2.5), (1, 1, 4.5), (2, 0, 4.5), (3, 0, 6.5), (2, -1, 7.0), (1, -2, 7.5), (2, 1, 8.0)];

    // Limits on the cost of a length, where a strange one would be a coincidence.

    /// Below this are `n` and `n - 1`. Only those count ragged lines, or a repeat that was never seen to vary.
    pub const USUAL_LENGTH: f64 = 3.0;
    /// Tests are counted by a number, not by a multiple of one.
    pub const USUAL_TEST_COUNT: f64 = 4.0;
    /// A stranger expression that comes to 0 is no height.
    pub const USUAL_EMPTY_HEIGHT: f64 = 5.0;
    /// Each different length of word that an expression explains pays for so much of it.
    pub const WORD_LENGTH_FOR_EACH_SEEN: f64 = 2.9;

    // How many lines a section has.

    /// One line. Every section costs something, so that the shortest account wins.
    pub const LINE: f64 = 1.5;
    /// Repeated lines, besides the cost of their count. They are as usual as a single line.
    pub const BLOCK: f64 = 1.5;
    /// A fixed number of words of one length, as a board has.
    pub const BOARD: f64 = 2.5;
    /// A fixed number of any other lines, which are more often different things.
    pub const FIXED_HEIGHT: f64 = 6.0;
    /// Several tests from the start or after a lone number, which is where they nearly always are.
    pub const OPENING_TESTS: f64 = 2.5;
    /// Several tests anywhere else.
    pub const LATER_TESTS: f64 = 5.0;
    /// Lines until a last one such as `0 0`, which only older contests use.
    pub const SENTINEL: f64 = 6.0;
    /// Lines until the end. That fits nearly anything, so it is the last resort.
    pub const OPEN_END: f64 = 15.0;

    // What a line holds.

    /// Nothing, which is more often an empty list.
    pub const EMPTY_LINE: f64 = 4.0;
    /// For each token after the first, so that a counted list beats three or more names.
    pub const FURTHER_TOKEN: f64 = 0.7;
    /// A counted list, besides the cost of its count. It is nearly as usual as one token.
    pub const LIST: f64 = 0.2;
    /// The rows of a matrix, which are rarer than pairs and triples.
    pub const LIST_IN_BLOCK: f64 = 1.0;
    /// A long list that nothing counts.
    pub const UNCOUNTED_LIST: f64 = 7.0;
    /// Rows that each have one token more, or one fewer, than the last.
    pub const TRIANGLE: f64 = 5.0;
    /// A list with its count on its own line, which any line that starts with a small number may seem to be.
    pub const OWN_COUNT: f64 = 3.0;
    /// For each token before such a list, since each is another chance to fit.
    pub const TOKEN_BEFORE_OWN_LIST: f64 = 1.2;
    /// Such a count that counts pairs.
    pub const OWN_COUNT_OF_PAIRS: f64 = 4.0;
    /// Lines of several kinds, each named by its first token, as queries are.
    pub const KEYWORDS: f64 = 3.0;
    /// For each such kind.
    pub const KEYWORD: f64 = 0.7;
    /// For each kind with a single line, which shows nothing about its width.
    pub const KEYWORD_SEEN_ONCE: f64 = 2.0;
    /// Lines of several kinds that only their widths tell apart, which explains almost anything.
    pub const KINDS_BY_WIDTH: f64 = 12.0;
    /// For each such kind.
    pub const WIDTH: f64 = 2.0;
    /// Free text, where every line has a word.
    pub const TEXT: f64 = 10.0;
    /// Numbers taken as free text, which gives up on their structure.
    pub const NUMBERS_AS_TEXT: f64 = 20.0;

    // What speaks against an outline that fits.

    /// A name whose tokens are words and numbers both.
    pub const MIXED_COLUMN: f64 = 5.0;
    /// Pairs and triples are so common that a number which happens to be 2 or 3 is no reason to see a matrix.
    pub const NARROW_MATRIX: f64 = 1.3;
    /// A block that takes its height and its width from one number is a little rarer than one that uses two.
    pub const SQUARE_MATRIX: f64 = 0.8;
    /// A first count that is followed by pairs more often counts points than those pairs.
    pub const PAIRS_BY_FIRST_COUNT: f64 = 0.8;
    /// A number alone on its line, before other lines, that counts nothing.
    pub const IDLE_COUNT: f64 = 3.0;
    /// A last line that looks like a sentinel, and ends nothing.
    pub const IDLE_SENTINEL: f64 = 5.0;
}

/// Choosing among the outlines that fit, by their values. In bits, where no other unit is named.
pub mod choice {
    /// An outline that costs this much more than the cheapest is no rival to it.
    pub const RIVAL_MARGIN: f64 = 5.0;
    /// Parting a column always narrows its ranges a little, so each further section must save more than that.
    pub const FURTHER_SECTION: f64 = 4.5;
    /// What it saves that a program's loops follow it. No values outweigh that.
    pub const FOLLOWED_BY_READS: f64 = 100.0;
    /// `n - 1` lines that are no tree, and one more like them. One unusual line, such as a large last test, pays for a section.
    pub const SPLIT_BLOCK: f64 = 15.0;
    /// A factor: values are described only roughly, so their bits count for less than an outline's.
    pub const VALUE_WEIGHT: f64 = 0.15;
    /// In values: noise adds up, so all of them together count for no more than this many would.
    pub const MOST_VALUES_WEIGHED: f64 = 120.0;
    /// What it takes to describe the range of one more column.
    pub const COLUMN: f64 = 6.0;
    /// No habit can save more than this on each value, however sure it is.
    pub const MOST_SAVED_FOR_A_VALUE: f64 = 2.0;
    /// What parting a block by its first token must save, since any parting saves a little.
    pub const PARTING: f64 = 4.0;
    /// And this much more for each of its lines.
    pub const PARTING_FOR_A_LINE: f64 = 0.1;
}

/// What an observation counts for, in bits, where the chance of it cannot be worked out.
pub mod evidence {
    // For a number that bounds a column, in a few samples, which show no range.

    /// Each test that keeps the bound counts as a coin, up to this many.
    pub const CEILING_FROM_TESTS: f64 = 3.0;
    /// For each sign of an index or a parameter, such as reaching the bound.
    pub const CEILING_HINT: f64 = 1.5;
    /// A generator with a fixed `n` shows it to be a bound only by reaching it.
    pub const CEILING_REACHED: f64 = 8.0;
    /// For each line with `l <= r`: nearly a coin.
    pub const RISING_NEIGHBOURS: f64 = 0.8;
    /// For each line whose first number is the larger, which statements promise less often.
    pub const FALLING_NEIGHBOURS: f64 = 0.4;

    // For other habits.

    /// For each element but one. A list is a permutation with a chance of about `e^-n`.
    pub const PERMUTATION_ELEMENT: f64 = 1.4;
    /// The least for each value that equals another, since a few samples show too narrow a range.
    pub const EQUAL_VALUE: f64 = 2.0;
    /// For each word as long as the one before.
    pub const SAME_LENGTH: f64 = 1.5;
    /// For each map with one `S`. Maps nearly always promise that.
    pub const LETTER_ONCE_ON_MAP: f64 = 4.0;
    /// For each other text with a sign just once, which is mostly chance. A letter counts only in many examples.
    pub const LETTER_ONCE: f64 = 0.8;
    /// For `n - 1` edges that are connected, and again for each of them.
    pub const TREE: f64 = 2.0;
    /// For each connected graph with at most twice as many edges as points.
    pub const SPARSE_CONNECTED: f64 = 1.5;
    /// For each denser one, which is connected by chance.
    pub const DENSE_CONNECTED: f64 = 0.3;
    /// For each graph with no cycle. A forest has none by itself.
    pub const ACYCLIC: f64 = 0.2;
    /// For each edge beyond a tree's, which could have closed a cycle.
    pub const ACYCLIC_SPARE_EDGE: f64 = 0.7;
    /// For each removal that empties a stack or a queue, divided by one more than what is left for others.
    pub const NEARLY_EMPTY: f64 = 1.5;
}

/// The evidence that a rule needs to enter the guess, in bits. The less often statements promise it, the more.
pub mod needed {
    // Orders.

    /// A count that bounds a column.
    pub const CEILING: f64 = 6.0;
    /// The same for values in a few samples, and for shrinking, where a false bound costs little.
    pub const LIKELY_CEILING: f64 = 3.5;
    /// The lead that a later bound needs over an earlier one.
    pub const LATER_CEILING: f64 = 1.0;
    /// The same in a few samples, where the first is the likelier: `n` comes before `m`.
    pub const LATER_CEILING_IN_SAMPLES: f64 = 4.0;
    /// An order of two neighbours on a line, or any order for shrinking.
    pub const NEIGHBOUR_ORDER: f64 = 4.0;
    /// An order of any other two columns. There are many such pairs, so some fit by chance.
    pub const OTHER_ORDER: f64 = 12.0;
    /// `l < r` for `l <= r`, which statements often promise.
    pub const STRICT_ON_A_LINE: f64 = 1.5;
    /// Any other strict order.
    pub const STRICT: f64 = 4.0;
    /// A shrinker makes everything alike, so it heeds the least sign of a strict order.
    pub const STRICT_FOR_SHRINKING: f64 = 0.5;

    // Habits of one column or two.

    /// Each value counts as a coin, and short runs of even numbers are common.
    pub const REMAINDER: f64 = 8.0;
    /// About five elements.
    pub const PERMUTATION: f64 = 6.0;
    /// Samples are often sorted for the reader's sake.
    pub const SORTED: f64 = 10.0;
    /// And their tests are nearly always ordered from small to large.
    pub const SORTED_OVER_TESTS: f64 = 20.0;
    /// Samples tend to avoid ties for the reader's sake.
    pub const DISTINCT: f64 = 7.0;
    /// The same over tests, operations or rows of a grid, where it is seldom promised.
    pub const DISTINCT_ELSEWHERE: f64 = 12.0;
    /// `p <= i`, in a list or at the start of a line.
    pub const PARENT_LIST: f64 = 7.0;
    /// Any other bound by the position.
    pub const BELOW_POSITION: f64 = 14.0;
    /// Four steps from a row to one as long.
    pub const SAME_LENGTH: f64 = 5.0;
    /// One map, or five other texts.
    pub const LETTER_ONCE: f64 = 4.0;
    /// Two words of one length, which is often promised.
    pub const EQUAL_LENGTHS: f64 = 4.0;
    /// Two numbers that are always equal, which would hardly both be given.
    pub const EQUAL_NUMBERS: f64 = 8.0;
    /// `u != v` for two ends of an edge, which is often promised.
    pub const UNEQUAL_ENDS: f64 = 1.5;
    /// Any other two numbers of a line that never tie.
    pub const UNEQUAL: f64 = 7.0;

    // Graphs and operations.

    /// Two edges: `n - 1` pairs are nearly always a tree.
    pub const TREE: f64 = 6.0;
    /// Two sparse graphs.
    pub const CONNECTED: f64 = 3.0;
    /// Seldom promised, and an undirected graph may be listed so.
    pub const ACYCLIC: f64 = 6.0;
    /// Usually promised.
    pub const SIMPLE: f64 = 3.0;
    /// Usually promised of points and of cells.
    pub const DISTINCT_PAIRS: f64 = 4.0;
    /// Three removals that empty a stack or a queue.
    pub const NEVER_EMPTY: f64 = 3.5;
}

/// How much it speaks against an input's being legal that it needs a step past the samples. These are ranks, by how
/// often each step led to an illegal input on real problems; at 0 nothing is held against it.
pub mod doubt {
    /// The bounds that statements give to values, each with the doubt of going that far. The last needs 64 bits.
    pub const VALUE_BOUNDS: [(i128, u32); 5] =
        [(100, 1), (1000, 1), (100_000, 2), (1_000_000_000, 3), (1_000_000_000_000_000_000, 6)];
    /// The same for counts.
    pub const COUNT_BOUNDS: [(i128, u32); 4] = [(30, 0), (100, 1), (1000, 3), (100_000, 5)];
    /// A habit that chance explains easily. It only puts the inputs that keep it first.
    pub const SLIGHT: u32 = 1;
    /// Added to a step past a column that has so many values that they probably show its true bounds.
    pub const MANY_EXAMPLES: u32 = 1;
    /// A 0 where no sample has one: most values start at 1.
    pub const ZERO_VALUE: u32 = 3;
    /// A count of 0, which hardly any statement allows.
    pub const ZERO_COUNT: u32 = 6;
    /// A negative number, where only another column has one.
    pub const NEGATIVE: u32 = 2;
    /// A string of digits that starts with 0, which may have been a number.
    pub const LEADING_ZERO: u32 = 2;
    /// Letters of a class of which the samples use only a few, as in `LR`.
    pub const OTHER_LETTERS: u32 = 3;
    /// A word without the sign that all start with, as paths do.
    pub const LEADING_SIGN: u32 = 2;
    /// A tie in an order that was guessed to be strict.
    pub const TIE: u32 = 2;
    /// Breaking an order or a habit that had enough evidence to be in the guess.
    pub const GUESSED_RELATION: u32 = 3;
    /// A word whose length is not the number that gave it in every sample.
    pub const WORD_LENGTH: u32 = 3;
    /// Another value where the same few multiples of one number come again and again.
    pub const FEW_MULTIPLES: u32 = 3;
    /// Breaking a graph's property, a permutation or a stack's balance, on which solutions rely outright.
    pub const STRUCTURE: u32 = 5;
}

/// How many of something it takes to draw a conclusion.
pub mod enough {
    // What tells a generator's output from a statement's samples.

    /// Statements have fewer examples than this.
    pub const EXAMPLES: usize = 8;
    /// And fewer values of one name.
    pub const VALUES: usize = 100;
    /// Among so many examples, a value that comes again is fresh evidence for a remainder.
    pub const EXAMPLES_FOR_REPEATS: usize = 20;

    // Layouts.

    /// So many examples do not end in the same line by chance.
    pub const EXAMPLES_FOR_ANY_SENTINEL: usize = 6;
    /// A first line that comes again so often, always with the same height, decides the height.
    pub const REPEATED_HEADERS: usize = 3;
    /// Fewer like lines than this are read one by one.
    pub const FIXED_HEIGHT: usize = 3;
    /// Lines of up to so many tokens are usually named, and no list.
    pub const WIDEST_TUPLE: usize = 4;
    /// A keyword must come so often, never on an empty stack, to be taken for one such as `top`.
    pub const LINES_THAT_LOOK: usize = 8;

    // Values.

    /// So many tiny values, or values up to a count, show a code or an index.
    pub const VALUES_FOR_A_CODE: usize = 6;
    /// An extreme value that comes so often is probably the bound.
    pub const TIMES_AT_A_BOUND: usize = 3;
    /// So many values for each different one make a column a choice among a few.
    pub const TIMES_EACH_MULTIPLE: usize = 4;
    /// So many strings of digits, none starting with 0, show that none may.
    pub const NUMERALS: usize = 20;

    // Words.

    /// So many words for each different one make them keywords.
    pub const TIMES_EACH_KEYWORD: usize = 3;
    /// Words with no letter or digit are the rows of a map, unless a few make up more than so many.
    pub const WORDS_OF_SIGNS: usize = 50;
    /// Fewer letters than this from the start of the alphabet are just how samples are written.
    pub const LETTERS_FROM_A: usize = 40;
    /// More different letters than this stand for their whole class. Beside the signs of a map it takes one more.
    pub const DIFFERENT_LETTERS: usize = 5;
    /// So many different letters of 26 lack the others by chance.
    pub const NEARLY_ALL_LETTERS: usize = 20;
    /// Among so many letters, none is missing by chance.
    pub const LETTERS_TO_MISS_ONE: usize = 2000;
    /// A map has no more different letters than this.
    pub const MAP_LETTERS: usize = 8;
}

/// How far a guessed range reaches. In the values' own units, where no other is named.
pub mod range {
    /// What a few samples allow a count or a length to reach at least.
    pub const LEAST_REACH: i128 = 10;
    /// A number that stands alone may go this far with no doubt, however small it is in a few samples.
    pub const LONE_NUMBER_REACH: i128 = 30;
    /// Arrays are often ten times too large, so the room in one vouches for a count only up to this.
    pub const SURE_ROOM: i128 = 100;
    /// A generator that never goes below this, or less, probably must not. A higher floor is only its author's taste.
    pub const HIGHEST_MEANT_FLOOR: i128 = 3;
    /// Statements ask for at least 3 or 4 of something far more often than for at least 5.
    pub const HIGHEST_USUAL_FLOOR: i128 = 4;
    /// Many examples would have gone lower than this, if they could.
    pub const SMALL_FLOOR: i128 = 10;
    /// Values up to this that come again and again name kinds, and are no amounts.
    pub const HIGHEST_CODE: i128 = 4;
    /// Beside values above this, a -1 marks one that is missing, and is no sign of other negative ones.
    pub const HIGHEST_SIGNED_CODE: i128 = 5;
    /// Values above this that lie close together, as years do, are not taken down to 1.
    pub const FAR_FROM_ZERO: i128 = 20;
    /// A divisor: they lie close together if they span less than this part of the least.
    pub const CLUSTER_PARTS: i128 = 4;
    /// In mean gaps between many values: how far past the last of them the true bound may be.
    pub const GAPS_BEYOND: i128 = 4;
    /// A divisor: the true bound of a count is within this part of the range that many examples show.
    pub const COUNT_SLACK_PARTS: i128 = 20;
}
