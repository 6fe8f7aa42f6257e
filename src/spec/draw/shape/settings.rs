//! What a dial can be set to, and the words for it. Each list starts with its plain setting, and goes on with those
//! that most often make a program slow.

use super::tests_split::Tests;
use crate::draw::aim::Aim;
use crate::draw::graph::{Direction, Form, Listing, Naming, Tree};
use crate::draw::keys::Table;
use crate::draw::order::Ranking;
use crate::draw::special::Special;
use crate::draw::word::Texture;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Aim(Aim),
    /// The first rounds take all the room that the rounds have in common.
    Greedy,
    Keys(Table),
    /// With the letters from this place in the alphabet on.
    Word(Texture, usize),
    Tests(Tests),
    Form(Form),
    Naming(Naming),
    Direction(Direction),
    Listing(Listing),
}

pub type Named = (Setting, &'static str);

const fn ranked(ranking: Ranking) -> Setting {
    Setting::Aim(Aim::Ranked(ranking))
}

const fn special(kind: Special) -> Setting {
    Setting::Aim(Aim::Special(kind))
}

pub const RANDOM: Named = (Setting::Aim(Aim::Uniform), "random");
pub const GREATEST: Named = (Setting::Aim(Aim::Highest), "as large as allowed");
pub const LEAST: Named = (Setting::Aim(Aim::Lowest), "as small as allowed");
pub const HALFWAY: Named = (Setting::Aim(Aim::Middle), "halfway between its bounds");
pub const ROOT: Named = (Setting::Aim(Aim::Root), "near the root of its bound");
pub const GREEDY: Named = (Setting::Greedy, "as large as allowed at first, then small");

pub const ORDERS: [Named; 8] = [
    (ranked(Ranking::Rising), "increasing"),
    (ranked(Ranking::Falling), "decreasing"),
    (ranked(Ranking::Peak), "rising, then falling"),
    (ranked(Ranking::Valley), "falling, then rising"),
    (ranked(Ranking::Zigzag), "low and high in turn"),
    (ranked(Ranking::MedianKiller), "ordered against a median-of-three pivot"),
    (ranked(Ranking::Rotated), "increasing, with the least last"),
    (ranked(Ranking::Sawtooth), "in increasing runs"),
];

/// For a list that may have ties.
pub const TIES: [Named; 7] = [
    GREATEST,
    LEAST,
    HALFWAY,
    (Setting::Aim(Aim::Below(1)), "1 below its upper bound"),
    (Setting::Aim(Aim::Cycle(2)), "its two least values in turn"),
    (Setting::Aim(Aim::NearHighest(3)), "within 3 of its upper bound"),
    (Setting::Aim(Aim::NearLowest(100)), "within 100 of its lower bound"),
];

/// For a list whose range is much wider than it is long.
pub const SPREADS: [Named; 4] = [
    (Setting::Aim(Aim::Cycle(usize::MAX)), "counting up from its lower bound"),
    (Setting::Aim(Aim::Magnitudes), "of every magnitude"),
    (Setting::Aim(Aim::Convex), "on a parabola"),
    (Setting::Aim(Aim::Concave), "on a parabola upside down"),
];

pub const KEYS: [Named; 6] = [
    (Setting::Keys(Table::Unordered), "colliding in unordered_map"),
    (Setting::Keys(Table::PythonDict), "colliding in Python's dict"),
    (Setting::Keys(Table::PythonSet), "colliding in Python's set"),
    (Setting::Keys(Table::LowBits), "alike in its low bits"),
    (Setting::Keys(Table::Reserved(1)), "colliding in unordered_map after reserve(n)"),
    (Setting::Keys(Table::Reserved(2)), "colliding in unordered_map after reserve(2n)"),
];

pub const SPECIALS: [Named; 6] = [
    (special(Special::Prime), "a large prime"),
    (special(Special::ManyDivisors), "a number with many divisors"),
    (special(Special::Semiprime), "a product of two large primes"),
    (special(Special::PrimeSquare), "the square of a prime"),
    (special(Special::PowerOfTwo), "a power of two"),
    (special(Special::AllOnes), "all ones in binary"),
];

pub const THUE_MORSE: Named = (Setting::Word(Texture::ThueMorseBlocks, 0), "a Thue–Morse word");

pub const TEXTURES: [Named; 16] = [
    (Setting::Word(Texture::Uniform, 0), "random"),
    (Setting::Word(Texture::Few(1), 0), "one letter repeated"),
    (Setting::Word(Texture::OddEnd, 0), "one letter repeated, then another"),
    (Setting::Word(Texture::Cycle(2), 0), "of period 2"),
    (Setting::Word(Texture::Few(1), 1), "its second letter repeated"),
    (Setting::Word(Texture::Halves, 0), "half one letter, then half another"),
    (Setting::Word(Texture::OddStart, 0), "one letter, then another repeated"),
    (Setting::Word(Texture::OddMiddle, 0), "one letter repeated, with another in the middle"),
    (Setting::Word(Texture::Fibonacci, 0), "a Fibonacci word"),
    THUE_MORSE,
    (Setting::Word(Texture::Cycle(usize::MAX), 0), "the alphabet over and over"),
    (Setting::Word(Texture::Few(2), 0), "random in two letters"),
    (Setting::Word(Texture::Palindrome, 0), "a palindrome"),
    (Setting::Word(Texture::Mostly(16), 0), "mostly one letter"),
    (Setting::Word(Texture::Mostly(16), 1), "mostly its second letter"),
    (Setting::Word(Texture::Few(1), 2), "its third letter repeated"),
];

pub const TESTS: [Named; 3] = [
    (Setting::Tests(Tests::Few), "counting a few large tests"),
    (Setting::Tests(Tests::Many), "counting many small tests"),
    (Setting::Tests(Tests::Between), "counting tests of a middle size"),
];

pub const LOOSE: Named = (Setting::Form(Form::Loose), "in no form");

pub const TREES: [Named; 8] = [
    (Setting::Form(Form::Random), "a random graph"),
    (Setting::Form(Form::Tree(Tree::Path)), "a path"),
    (Setting::Form(Form::Tree(Tree::Star)), "a star"),
    (Setting::Form(Form::Tree(Tree::Caterpillar)), "a caterpillar"),
    (Setting::Form(Form::Tree(Tree::Broom)), "a path that ends in a star"),
    (Setting::Form(Form::Tree(Tree::Binary)), "a binary tree"),
    (Setting::Form(Form::Tree(Tree::Deep)), "a deep random tree"),
    (Setting::Form(Form::Tree(Tree::Spider)), "long paths from one centre"),
];

pub const GRAPHS: [Named; 10] = [
    (Setting::Form(Form::NarrowGrid), "a long narrow grid"),
    (Setting::Form(Form::Funnel), "a path with ever shorter ways to a hub"),
    (Setting::Form(Form::Clique), "a clique"),
    (Setting::Form(Form::TwoHubs), "two hubs linked to every point"),
    (Setting::Form(Form::Detours), "a path with a detour at every step"),
    (Setting::Form(Form::SquareGrid), "a square grid"),
    (Setting::Form(Form::Fan), "a path and a hub linked to all of it"),
    (Setting::Form(Form::Band), "a path with short cuts"),
    (Setting::Form(Form::Ring), "a ring"),
    (Setting::Form(Form::Bipartite), "a dense bipartite graph"),
];

pub const NAMINGS: [Named; 4] = [
    (Setting::Naming(Naming::InOrder), "numbered in order"),
    (Setting::Naming(Naming::Reversed), "numbered backwards"),
    (Setting::Naming(Naming::Shuffled), "numbered at random"),
    (Setting::Naming(Naming::ShuffledWithin), "numbered at random between its ends"),
];

pub const DIRECTIONS: [Named; 4] = [
    (Setting::Direction(Direction::Forward), "pointing onwards"),
    (Setting::Direction(Direction::Backward), "pointing back"),
    (Setting::Direction(Direction::Either), "pointing either way"),
    (Setting::Direction(Direction::Both), "with each edge both ways"),
];

pub const LISTINGS: [Named; 3] = [
    (Setting::Listing(Listing::InOrder), "listed in order"),
    (Setting::Listing(Listing::Reversed), "listed backwards"),
    (Setting::Listing(Listing::Shuffled), "listed at random"),
];
