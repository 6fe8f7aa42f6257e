//! Numbers whose digits or factors make arithmetic slow.

use crate::number::Number;

const SMALL_PRIMES: [i128; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Prime,
    /// The product of two primes near its root.
    Semiprime,
    PrimeSquare,
    ManyDivisors,
    PowerOfTwo,
    AllOnes,
}

impl Special {
    /// A large one that is not above `high`, if there is one within 64 bits.
    pub fn up_to(self, high: &Number) -> Option<Number> {
        let high = high.small().unwrap_or(i128::MAX).min(u64::MAX.into());
        if high < 2 {
            return None;
        }
        Some(Number::Small(match self {
            Self::Prime => prime_up_to(high)?,
            Self::Semiprime => {
                let larger = prime_up_to(high.isqrt())?;
                larger * prime_up_to(larger - 1)?
            }
            Self::PrimeSquare => prime_up_to(high.isqrt())?.pow(2),
            Self::ManyDivisors => many_divisors(high),
            Self::PowerOfTwo => 1 << high.ilog2(),
            Self::AllOnes => (1 << (high + 1).ilog2()) - 1,
        }))
    }
}

fn prime_up_to(high: i128) -> Option<i128> {
    (2..=high).rev().find(|&number| Number::Small(number).is_prime() == Some(true))
}

/// Multiplies in, again and again, the prime that adds most divisors for its size.
fn many_divisors(high: i128) -> i128 {
    let (mut number, mut exponents) = (1, [0.0f64; SMALL_PRIMES.len()]);
    loop {
        let gain =
            |at: &usize| ((exponents[*at] + 2.0) / (exponents[*at] + 1.0)).ln() / (SMALL_PRIMES[*at] as f64).ln();
        let fitting = (0..SMALL_PRIMES.len()).filter(|&at| number * SMALL_PRIMES[at] <= high);
        let Some(best) = fitting.max_by(|one, other| gain(one).total_cmp(&gain(other))) else { return number };
        number *= SMALL_PRIMES[best];
        exponents[best] += 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::Special::*;
    use super::*;

    #[test]
    fn each_kind_is_found_near_the_bound_or_not_at_all() {
        let all = |high| {
            [Prime, Semiprime, PrimeSquare, ManyDivisors, PowerOfTwo, AllOnes]
                .map(|kind| kind.up_to(&Number::Small(high)))
        };
        assert_eq!(
            all(1_000_000),
            [999_983, 997 * 991, 997 * 997, 720_720, 524_288, 524_287].map(|number| Some(Number::Small(number)))
        );
        assert!(all(1).iter().all(Option::is_none) && all(8)[1].is_none());
    }
}
