//! Random rules, written as each kind of statement writes them, read back as the same rules or are refused.
//!
//! A rule is made together with its meaning, which is worked out here with no help from the module.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use super::{Spec, violation};
use judge_primitives::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Ascii,
    Unicode,
    Tex,
    /// A copy of a rendered formula, with its exponents and subscripts on the line.
    Flattened,
}

struct Input {
    m: i64,
    k: i64,
    a: Vec<i64>,
}

/// Something in the notation, with its value at a position of `a`. It has none where a neighbour does not exist.
struct Written<T> {
    text: String,
    at: Meaning<T>,
}

type Meaning<T> = Box<dyn Fn(&Input, usize) -> Option<T>>;
type Value = Written<BigRational>;
type Comparison = fn(&BigRational, &BigRational) -> bool;

fn whole(number: i64) -> BigRational {
    BigInt::from(number).into()
}

fn written<T>(text: impl Into<String>, at: impl Fn(&Input, usize) -> Option<T> + 'static) -> Written<T> {
    Written { text: text.into(), at: Box::new(at) }
}

fn joined<T: 'static, U>(text: String, parts: [Written<T>; 2], join: impl Fn(T, T) -> U + 'static) -> Written<U> {
    written(text, move |input, i| Some(join((parts[0].at)(input, i)?, (parts[1].at)(input, i)?)))
}

struct Writer {
    notation: Notation,
    random: Random,
    /// The numbers in the rule, near which its verdict changes.
    numbers: Vec<i64>,
}

impl Writer {
    /// Of the spellings in ASCII, in Unicode, in TeX and in a copy.
    fn spelt(&self, spellings: [&str; 4]) -> String {
        spellings[self.notation as usize].into()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.below(items.len())]
    }

    fn power(&self, base: i64, exponent: u32) -> String {
        let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize - '0' as usize);
        let raised = String::from_iter(exponent.to_string().chars().filter_map(raised));
        format!(
            "{base}{}",
            self.spelt([&format!("^{exponent}"), &raised, &format!("^{{{exponent}}}"), &exponent.to_string()])
        )
    }

    fn times(&mut self) -> String {
        let spellings = self.pick(&[["*", "⋅", r" \cdot ", "⋅"], [" * ", " × ", r" \times ", "×"]]);
        self.spelt(spellings)
    }

    fn number(&mut self) -> Value {
        let (factor, exponent) = (self.pick(&[2, 3, 5]), self.pick(&[3, 5, 9, 12]));
        let (text, value) = match self.random.below(9) {
            0 => (self.power(10, exponent), 10i64.pow(exponent)),
            1 => (format!("{factor}{}{}", self.times(), self.power(10, exponent)), factor * 10i64.pow(exponent)),
            2 => (self.power(2, 30), 1 << 30),
            3 => {
                let separators =
                    self.pick(&[[",", ",", "{,}", ","], [",", "\u{2009}", r"\,", " "], [",", ".", ",", "."]]);
                let rest = self.pick(&[0, 500]);
                (format!("{factor}00{}{rest:03}", self.spelt(separators)), factor * 100_000 + rest)
            }
            4 if self.notation != Notation::Flattened => ("105".into(), 105),
            _ => {
                let small = self.pick(&[0, 1, 2, 3, 5, 100, 300]);
                (small.to_string(), small)
            }
        };
        self.numbers.push(value);
        written(text, move |_, _| Some(whole(value)))
    }

    fn subscript(&self, plain: &str, lowered: &str) -> String {
        let ascii = if plain.len() == 1 { format!("_{plain}") } else { format!("[{plain}]") };
        format!("a{}", self.spelt([&ascii, lowered, &format!("_{{{plain}}}"), plain]))
    }

    fn element(&self) -> Value {
        written(self.subscript("i", "ᵢ"), |input, i| Some(whole(input.a[i])))
    }

    fn name(&mut self) -> Value {
        match self.random.below(7) {
            0 => written("n", |input, _| Some(whole(input.a.len() as i64))),
            1 | 2 => written("m", |input, _| Some(whole(input.m))),
            3 | 4 => written("k", |input, _| Some(whole(input.k))),
            5 => self.element(),
            _ => written(self.subscript("i+1", "ᵢ₊₁"), |input, i| input.a.get(i + 1).copied().map(whole)),
        }
    }

    fn sum(&mut self) -> Value {
        let (element, is_square) = (self.element().text, self.random.one_in(2));
        let body = if is_square { format!("{element}{}{element}", self.times()) } else { element };
        let sign = self.pick(&[r"\sum ", r"\sum_{i=1}^{n} ", r"\sum\limits_{1 \le i \le n} "]);
        let text =
            self.spelt([&format!("sum({body})"), &format!("∑{body}"), &format!("{sign}{body}"), &format!("∑{body}")]);
        written(text, move |input, _| {
            Some(input.a.iter().map(|&own| whole(own) * whole(if is_square { own } else { 1 })).sum())
        })
    }

    fn value(&mut self) -> Value {
        let parts = [self.name(), if self.random.one_in(2) { self.name() } else { self.number() }];
        let [left, right] = [&parts[0].text, &parts[1].text].map(String::clone);
        let minus = self.spelt(["-", "−", "-", "−"]);
        match self.random.below(14) {
            0 => joined(format!("{left}+{right}"), parts, |one, other| one + other),
            1 => joined(format!("{left} {minus} {right}"), parts, |one, other| one - other),
            2 => joined(format!("{left}{}{right}", self.times()), parts, |one, other| one * other),
            3 => joined(format!("{}({left}, {right})", self.spelt(["min", "min", r"\min", "min"])), parts, Ord::min),
            4 => joined(format!("|{left}{minus}{right}|"), parts, |one, other| (one - other).abs()),
            5 => written(format!("{left}/2"), move |input, i| Some((parts[0].at)(input, i)? / whole(2))),
            6 => {
                let [open, close] =
                    [["floor(", "⌊", r"\lfloor ", "⌊"], [")", "⌋", r" \rfloor", "⌋"]].map(|own| self.spelt(own));
                joined(format!("{open}({left}+{right})/2{close}"), parts, |one, other| {
                    ((one + other) / whole(2)).floor()
                })
            }
            7 => self.sum(),
            8 | 9 => self.number(),
            _ => self.name(),
        }
    }

    fn relation(&mut self, rises: bool) -> (String, Comparison) {
        let (spellings, holds): (_, Comparison) = match (rises, self.random.one_in(3)) {
            (true, false) => (["<=", "≤", r"\le ", "≤"], |one, other| one <= other),
            (true, true) => (["<", "<", r"\lt ", "<"], |one, other| one < other),
            (false, false) => ([">=", "≥", r"\geq ", "≥"], |one, other| one >= other),
            (false, true) => (["!=", "≠", r"\neq ", "≠"], |one, other| one != other),
        };
        let space = self.pick(&["", " "]);
        (format!("{space}{}{space}", self.spelt(spellings)), holds)
    }

    /// Conditions that must each hold at every position. The first has the text of them all.
    fn bounded(&mut self, text: &str, values: Vec<Value>) -> Vec<Written<bool>> {
        let (low, high) = (self.pick(&[0, 1, 2]), self.value());
        let [(below, is_above), (above, is_below)] = [self.relation(true), self.relation(true)];
        let text = format!("{low}{below}{text}{above}{}", high.text);
        let (high, mut links) = (std::rc::Rc::new(high), vec![written(text, |_, _| Some(true))]);
        for value in values.into_iter().map(std::rc::Rc::new) {
            let (own, high) = (value.clone(), high.clone());
            links.push(written("", move |input, i| Some(is_above(&whole(low), &(own.at)(input, i)?))));
            links.push(written("", move |input, i| Some(is_below(&(value.at)(input, i)?, &(high.at)(input, i)?))));
        }
        links
    }

    fn constraint(&mut self) -> Vec<Written<bool>> {
        let dots = self.spelt(["...", "…", r"\ldots ", "…"]);
        let [first, second, last] =
            [("1", "₁"), ("2", "₂"), ("n", "ₙ")].map(|(plain, lowered)| self.subscript(plain, lowered));
        match self.random.below(10) {
            0 => {
                let names =
                    vec![written("", |input, _| Some(whole(input.m))), written("", |input, _| Some(whole(input.k)))];
                self.bounded("m, k", names)
            }
            1 | 2 => {
                let value = self.value();
                self.bounded(&value.text.clone(), vec![value])
            }
            3 => {
                let text = format!("{first} < {second} < {dots} < {last}");
                vec![written(text, |input, i| Some(input.a[i] < *input.a.get(i + 1)?))]
            }
            4 => {
                let text = format!("{first} + {dots} + {last} {} k", self.spelt(["<=", "≤", r"\le", "≤"]));
                vec![written(text, |input, _| Some(input.a.iter().sum::<i64>() <= input.k))]
            }
            5 => {
                let (name, set) =
                    (self.name(), self.spelt([" in {1, 3, 300}", " ∈ {1,3,300}", r" \in \{1,3,300\}", "∈{1,3,300}"]));
                vec![written(name.text.clone() + &set, move |input, i| {
                    Some([1, 3, 300].map(whole).contains(&(name.at)(input, i)?))
                })]
            }
            6 => vec![written(format!("(m,k){}(1,100)", self.spelt(["!=", "≠", r"\ne", "≠"])), |input, _| {
                Some((input.m, input.k) != (1, 100))
            })],
            _ => {
                let (parts, rises) = ([self.value(), self.value()], self.random.one_in(2));
                let (sign, holds) = self.relation(rises);
                vec![joined(format!("{}{sign}{}", parts[0].text, parts[1].text), parts, move |one, other| {
                    holds(&one, &other)
                })]
            }
        }
    }

    fn input(&mut self) -> Input {
        let length = self.random.between(1, 3);
        let mut value = || {
            let near =
                if self.numbers.is_empty() || self.random.one_in(2) { 2 } else { self.pick(&self.numbers.clone()) };
            near + self.pick(&[-2, -1, 0, 0, 1, 2])
        };
        Input { m: value(), k: value(), a: (0..length).map(|_| value()).collect() }
    }
}

/// Whether the line is read. Fails if it is read as something else.
fn is_read(notation: Notation, seed: u64) -> bool {
    let mut writer = Writer { notation, random: Random::new(seed), numbers: Vec::new() };
    let constraints = Vec::from_iter((0..writer.random.between(1, 2)).map(|_| writer.constraint()));
    let line =
        Vec::from_iter(constraints.iter().map(|links| links[0].text.clone())).join(writer.pick(&[", ", ",", "; "]));
    let line = if notation == Notation::Tex { format!("${line}$") } else { line };
    // A copy with none of the signs of a formula cannot be told from what was typed.
    if notation == Notation::Flattened && line.is_ascii() {
        return true;
    }
    let Ok(spec) = Spec::parse(&format!("n m k\na[n]\n-10^15 <= n, m, k, a <= 10^15\n{line}\n")) else { return false };
    for _ in 0..40 {
        let input = writer.input();
        let is_legal =
            constraints.iter().flatten().all(|link| (0..input.a.len()).all(|i| (link.at)(&input, i) != Some(false)));
        let list = Vec::from_iter(input.a.iter().map(i64::to_string)).join(" ");
        let text = format!("{} {} {}\n{list}\n", input.a.len(), input.m, input.k);
        assert_eq!(violation(&spec, &text).is_none(), is_legal, "{notation:?} {seed}: {line}\n{spec}{text}");
    }
    true
}

#[test]
fn a_rule_in_any_notation_reads_back_the_same_or_is_refused() {
    const RULES: u64 = 400;
    for notation in [Notation::Ascii, Notation::Unicode, Notation::Tex, Notation::Flattened] {
        let read = (0..RULES).filter(|&seed| is_read(notation, seed)).count() as u64;
        assert!(5 * read > 3 * RULES, "{notation:?}: only {read} of {RULES} are read");
    }
}
