//! Exact numbers: 128-bit integers while they fit, and fractions of big integers otherwise.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Pow, Signed, ToPrimitive};

use judge_primitives::random::Random;

/// The most digits that a number in a spec or in an input may have.
pub const MOST_DIGITS: usize = 12_000;
/// A little more than [`MOST_DIGITS`] take. A larger product or power is not computed.
pub const MOST_BITS: u64 = 40_000;

/// `Large` never holds what `Small` could, so equal numbers are equal in form too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Small(i128),
    Large(Arc<BigRational>),
}

use Number::{Large, Small};

impl Number {
    pub const ZERO: Self = Small(0);
    pub const ONE: Self = Small(1);

    fn from_fraction(fraction: BigRational) -> Self {
        match fraction.numer().to_i128() {
            Some(small) if fraction.is_integer() => Small(small),
            _ => Large(Arc::new(fraction)),
        }
    }

    fn from_integer(integer: BigInt) -> Self {
        Self::from_fraction(BigRational::from_integer(integer))
    }

    fn fraction(&self) -> BigRational {
        match self {
            Small(small) => BigRational::from_integer((*small).into()),
            Large(large) => BigRational::clone(large),
        }
    }

    #[cold]
    fn compare_large(&self, other: &Self) -> Ordering {
        let (left, right) = (self.fraction(), other.fraction());
        (left.numer() * right.denom()).cmp(&(right.numer() * left.denom()))
    }

    /// Rounded towards zero.
    fn integer(&self) -> BigInt {
        match self {
            Small(small) => (*small).into(),
            Large(large) => large.to_integer(),
        }
    }

    /// Reads ASCII digits, and nothing else.
    #[inline]
    pub fn from_digits(digits: &[u8]) -> Option<Self> {
        if !(1..=19).contains(&digits.len()) {
            return Self::from_many_digits(digits);
        }
        let mut value = 0u64;
        for digit in digits {
            value = value * 10 + u64::from(digit.checked_sub(b'0').filter(|&digit| digit < 10)?);
        }
        Some(Small(value.into()))
    }

    fn from_many_digits(digits: &[u8]) -> Option<Self> {
        if digits.is_empty() || digits.len() > MOST_DIGITS || !digits.iter().all(u8::is_ascii_digit) {
            return None;
        }
        if digits.len() <= 38 {
            return Some(Small(digits.iter().fold(0, |value, digit| value * 10 + i128::from(digit - b'0'))));
        }
        BigInt::parse_bytes(digits, 10).map(Self::from_integer)
    }

    pub fn power_of_ten(exponent: usize) -> Self {
        match u32::try_from(exponent).ok().and_then(|exponent| 10i128.checked_pow(exponent)) {
            Some(small) => Small(small),
            None => Self::from_integer(Pow::pow(BigInt::from(10), exponent)),
        }
    }

    pub fn power_of_two(exponent: u64) -> Self {
        if exponent < 127 { Small(1 << exponent) } else { Self::from_integer(BigInt::from(1) << exponent) }
    }

    pub fn small(&self) -> Option<i128> {
        match self {
            Small(small) => Some(*small),
            Large(_) => None,
        }
    }

    #[inline(always)]
    pub fn narrow(&self) -> Option<i64> {
        i64::try_from(self.small()?).ok()
    }

    /// As a count: a negative number is 0, and one too large is the largest.
    #[inline]
    pub fn as_count(&self) -> usize {
        match self {
            Small(small) => usize::try_from(*small.max(&0)).unwrap_or(usize::MAX),
            _ if self.is_negative() => 0,
            Large(_) => self.integer().to_usize().unwrap_or(usize::MAX),
        }
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Small(_) => true,
            Large(large) => large.is_integer(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Small(small) => *small < 0,
            Large(large) => large.is_negative(),
        }
    }

    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    /// How many bits it takes to write, without its sign.
    pub fn bits(&self) -> u64 {
        match self {
            Small(small) => u64::from(128 - small.unsigned_abs().leading_zeros()),
            Large(large) => large.numer().bits() + large.denom().bits() - 1,
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        match self {
            Large(large) if !large.is_integer() => Self::from_integer(large.numer().div_floor(large.denom())),
            _ => self.clone(),
        }
    }

    pub fn ceiling(&self) -> Self {
        -&(-self).floor()
    }

    /// Exact division, unless by zero.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        match (self, divisor) {
            (_, Small(0)) => None,
            (_, Small(1)) => Some(self.clone()),
            (Small(left), Small(right)) if left.checked_rem(*right) == Some(0) => Some(Small(left / right)),
            _ => Some(Self::from_fraction(self.fraction() / divisor.fraction())),
        }
    }

    /// Division rounded down, unless by zero.
    pub fn floor_over(&self, divisor: &Self) -> Option<Self> {
        match (self, divisor) {
            (_, Small(0)) => None,
            (_, Small(1)) => Some(self.floor()),
            (_, Small(-1)) => Some((-self).floor()),
            _ if let (Some(left), Some(right @ 1..)) = (self.narrow(), divisor.narrow()) => {
                Some(Small(left.div_euclid(right).into()))
            }
            (Small(left), Small(right)) => Some(Small(Integer::div_floor(left, right))),
            _ if self.is_integer() && divisor.is_integer() => {
                Some(Self::from_integer(self.integer().div_floor(&divisor.integer())))
            }
            _ => Some(self.over(divisor)?.floor()),
        }
    }

    /// What [`Number::floor_over`] leaves. It has the divisor's sign.
    pub fn remainder(&self, divisor: &Self) -> Option<Self> {
        Some(self - &(&self.floor_over(divisor)? * divisor))
    }

    /// One of so many equal parts, rounded down.
    pub fn share(&self, parts: usize) -> Self {
        self.floor_over(&parts.into()).unwrap_or_else(|| self.clone())
    }

    /// Raised to a power, unless that would take more than [`MOST_BITS`].
    pub fn power(&self, exponent: usize) -> Option<Self> {
        if let Small(base @ -1..=1) = self {
            let odd_or_even = if exponent == 0 { 0 } else { 2 + exponent as u32 % 2 };
            return Some(Small(base.pow(odd_or_even)));
        }
        let exponent = u32::try_from(exponent).ok()?;
        if let Some(small) = self.small().and_then(|base| base.checked_pow(exponent)) {
            return Some(Small(small));
        }
        let fits = (self.bits() - 1) * u64::from(exponent) <= MOST_BITS;
        fits.then(|| Self::from_fraction(Pow::pow(self.fraction(), exponent)))
    }

    /// The square root rounded down, unless this is negative.
    pub fn root(&self) -> Option<Self> {
        match self {
            _ if self.is_negative() => None,
            Small(small) => Some(Small(small.isqrt())),
            Large(_) => Some(Self::from_integer(self.integer().sqrt())),
        }
    }

    pub fn gcd(&self, other: &Self) -> Self {
        match (self.abs(), other.abs()) {
            (Small(left), Small(right)) => Small(left.gcd(&right)),
            (left, right) => Self::from_integer(left.integer().gcd(&right.integer())),
        }
    }

    /// The Miller–Rabin test with the first twelve primes, which is exact for 64 bits. Nothing for a larger number.
    pub fn is_prime(&self) -> Option<bool> {
        const WITNESSES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
        if *self < Small(2) || !self.is_integer() {
            return Some(false);
        }
        let number = u128::from(u64::try_from(self.small()?).ok()?);
        if let Some(&factor) = WITNESSES.iter().find(|&&witness| number.is_multiple_of(witness)) {
            return Some(number == factor);
        }
        let halvings = (number - 1).trailing_zeros();
        let odd_part = (number - 1) >> halvings;
        let passes = |&witness: &u128| {
            let mut power = 1;
            for bit in (0..=odd_part.ilog2()).rev() {
                power = power * power % number * if odd_part >> bit & 1 == 1 { witness } else { 1 } % number;
            }
            let squares = std::iter::successors(Some(power), |power| Some(power * power % number));
            power == 1 || squares.take(halvings as usize).any(|square| square == number - 1)
        };
        Some(WITNESSES.iter().all(passes))
    }

    /// An integer from 0 to this one, both included.
    pub fn random_up_to(&self, random: &mut Random) -> Self {
        const CHUNK_BITS: u64 = 30;
        if let Some(narrow @ 0..) = self.narrow() {
            return random.below(narrow as usize + 1).into();
        }
        // One chunk more than is needed makes the bias of the remainder too small to see.
        let mut wide = Self::ZERO;
        for _ in 0..self.bits() / CHUNK_BITS + 2 {
            wide = &(&wide * &Small(1 << CHUNK_BITS)) + &random.below(1 << CHUNK_BITS).into();
        }
        wide.remainder(&(self + &Self::ONE)).unwrap_or(Self::ZERO)
    }

    /// Appends it with exactly so many digits after the point.
    pub fn write(&self, decimals: usize, text: &mut Vec<u8>) {
        if let (Small(small), 0) = (self, decimals) {
            let mut buffer = itoa::Buffer::new();
            let digits = match i64::try_from(*small) {
                Ok(narrow) => buffer.format(narrow),
                Err(_) => buffer.format(*small),
            };
            text.extend_from_slice(digits.as_bytes());
            return;
        }
        let digits = (&self.abs() * &Self::power_of_ten(decimals)).integer().to_string();
        if self.is_negative() {
            text.push(b'-');
        }
        text.extend(std::iter::repeat_n(b'0', (decimals + 1).saturating_sub(digits.len())));
        text.extend_from_slice(digits.as_bytes());
        if decimals > 0 {
            text.insert(text.len() - decimals, b'.');
        }
    }

    /// The fewest decimals that show it exactly, or `most` if they are too few.
    pub fn decimals(&self, most: usize) -> usize {
        (0..most).find(|&decimals| (self * &Self::power_of_ten(decimals)).is_integer()).unwrap_or(most)
    }
}

macro_rules! arithmetic {
    ($name:ident, $method:ident, $checked:ident) => {
        impl $name for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: &Number) -> Number {
                #[cold]
                fn large(left: &Number, right: &Number) -> Number {
                    if left.is_integer() && right.is_integer() {
                        return Number::from_integer(left.integer().$method(right.integer()));
                    }
                    Number::from_fraction(left.fraction().$method(right.fraction()))
                }
                if let (Small(left), Small(right)) = (self, other)
                    && let Some(small) = left.$checked(*right)
                {
                    return Small(small);
                }
                large(self, other)
            }
        }
    };
}

arithmetic!(Add, add, checked_add);
arithmetic!(Sub, sub, checked_sub);
arithmetic!(Mul, mul, checked_mul);

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        &Number::ZERO - self
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(left), Small(right)) => left.cmp(right),
            _ => self.compare_large(other),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Small(count as i128)
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Small(truth.into())
    }
}

/// In decimal, cut off after 30 places.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        self.write(self.decimals(30), &mut text);
        out.write_str(&String::from_utf8_lossy(&text))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn primes_are_told_from_numbers_that_fool_weaker_tests() {
        let primes: Vec<i128> = (-3..60).filter(|&number| Small(number).is_prime() == Some(true)).collect();
        assert_eq!(primes, [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59]);
        assert_eq!(Small((1 << 61) - 1).is_prime(), Some(true));
        assert_eq!(Small(3_215_031_751).is_prime(), Some(false));
        assert_eq!(Small(1 << 64).is_prime(), None);
    }

    #[test]
    fn a_fraction_is_rounded_down_whatever_it_is_divided_by() {
        let fraction = Small(-5).over(&Small(2)).unwrap();
        assert_eq!([1, -1, 2].map(|divisor| fraction.floor_over(&Small(divisor)).unwrap()), [-3, 2, -2].map(Small));
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn arithmetic_is_exact_past_128_bits(left: i128, right in prop_oneof![any::<i128>(), -3i128..3]) {
            let (left, right) = (Small(left), Small(right));
            prop_assume!(!right.is_zero());
            prop_assert_eq!((&left * &right).over(&right), Some(left.clone()));
            prop_assert_eq!(&(&left + &right) - &right, left.clone());
            let remainder = left.remainder(&right).unwrap();
            prop_assert!(remainder.abs() < right.abs() && !(&remainder * &right).is_negative());
        }
    }
}
