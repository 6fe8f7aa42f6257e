//! Keys that make a hash table take linear time for each one.

use std::collections::HashSet;

/// The bucket counts that libstdc++'s `unordered_map` goes through as it grows, as GCC 12 has them.
const LIBSTDCXX: [u64; 18] =
    [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697, 1447153, 2938679];
/// How many slots in a row a Python set looks at before it jumps.
const SET_RUN: usize = 10;

/// The bucket counts of a C++ library's hash tables, each list rising.
#[derive(Clone, Debug, PartialEq)]
pub struct Buckets {
    /// Those that a table goes through as keys are put in.
    pub grown: Vec<u64>,
    /// Those that `reserve` chooses from, if they are known.
    pub reserved: Vec<u64>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { grown: LIBSTDCXX.into(), reserved: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// C++'s, left to grow.
    Unordered,
    /// C++'s, after `reserve` for so many times the number of keys.
    Reserved(u64),
    /// Any whose slot is the low bits of the key, such as `gp_hash_table`.
    LowBits,
    PythonDict,
    PythonSet,
}

impl Table {
    /// `count` keys from `low` to `high`. Some repeat, unless the range has room. Nothing if it has too little.
    pub fn keys(self, count: usize, [low, high]: [i64; 2], buckets: &Buckets) -> Option<Vec<i64>> {
        // A negative key is hashed as another number.
        let range = Range { low: low.max(0) as u64, high: u64::try_from(high).ok().filter(|_| low <= high)? };
        let keys = match self {
            Self::Unordered => against_growth(count as u64, range, &buckets.grown),
            Self::Reserved(times) => {
                let &size = buckets.reserved.iter().find(|&&size| size >= times * count as u64)?;
                range.steps(size).cycle().take(count).collect()
            }
            Self::LowBits => {
                let step = ((range.high - range.low) / count.max(1) as u64).max(count.isqrt() as u64).max(2);
                range.steps(1 << step.ilog2()).cycle().take(count).collect()
            }
            Self::PythonDict => against_probing(count, range, dict_size, 1)?,
            Self::PythonSet => against_probing(count, range, set_size, SET_RUN)?,
        };
        (keys.len() == count).then(|| keys.into_iter().map(|key| key as i64).collect())
    }
}

#[derive(Clone, Copy)]
struct Range {
    low: u64,
    high: u64,
}

impl Range {
    /// Keys that all leave the same remainder.
    fn steps(self, step: u64) -> impl Iterator<Item = u64> + Clone {
        (self.low..=self.high).step_by(step as usize)
    }
}

/// Keys share a bucket only while the table has one certain size. So this takes the size at which they cost most, puts
/// in harmless keys until the table has it, and then goes round the keys of one bucket.
fn against_growth(count: u64, range: Range, sizes: &[u64]) -> Vec<u64> {
    struct Attack {
        size: u64,
        fillers: u64,
        colliding: u64,
        steps: u64,
    }
    let attacks = [0].iter().chain(sizes).zip(sizes).filter(|(before, _)| **before < count).map(|(before, &size)| {
        let colliding = ((range.high - range.low) / size + 1).min(size).min(count);
        let fillers = (before + 1).saturating_sub(colliding);
        Attack { size, fillers, colliding, steps: (count - before).saturating_mul(colliding) }
    });
    let Some(Attack { size, fillers, colliding, .. }) = attacks.max_by_key(|attack| attack.steps) else {
        return Vec::new();
    };
    let harmless = range.steps(1).filter(|key| !(key - range.low).is_multiple_of(size)).take(fillers as usize);
    harmless.chain(range.steps(size).take(colliding as usize).cycle()).take(count as usize).collect()
}

/// The slots of a CPython dict that has taken so many different keys.
fn dict_size(keys: usize) -> usize {
    let mut size = 8;
    while keys > size * 2 / 3 {
        size *= 2;
    }
    size
}

/// Likewise for a set, which grows fourfold while it is small.
fn set_size(keys: usize) -> usize {
    let mut size = 8;
    loop {
        let full = ((size - 1) * 3usize).div_ceil(5);
        if keys < full {
            return size;
        }
        size = (full * if full > 50_000 { 2 } else { 4 } + 1).next_power_of_two();
    }
}

/// Half of the keys take the slots that a search for the least key looks at, and the rest are that key. The table looks
/// at `run` slots in a row between jumps.
fn against_probing(count: usize, range: Range, size_for: fn(usize) -> usize, run: usize) -> Option<Vec<u64>> {
    let mut blockers = count / 2;
    while size_for(blockers + 1) as u64 > range.high - range.low {
        blockers = (blockers * 3 / 4).checked_sub(1)?;
    }
    let size = size_for(blockers + 1);
    let (target, mask) = (range.low, size as u64 - 1);
    let (mut slot, mut perturbation) = (target & mask, target);
    let (mut taken, mut keys) = (HashSet::new(), Vec::with_capacity(count));
    while keys.len() < blockers {
        let last = if slot + run as u64 <= size as u64 { slot + run as u64 - 1 } else { slot };
        for place in (slot..=last).filter(|&place| taken.insert(place)) {
            // The least key above the target that belongs in this slot.
            keys.push(target + 1 + (place.wrapping_sub(target + 1) & mask));
        }
        perturbation >>= 5;
        slot = (slot * 5 + 1).wrapping_add(perturbation) & mask;
    }
    keys.truncate(blockers);
    keys.resize(count, target);
    Some(keys)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn python_tables_grow_as_cpython_s_do() {
        assert_eq!([5, 6, 10, 11, 87_381, 87_382].map(dict_size), [8, 16, 16, 32, 1 << 17, 1 << 18]);
        assert_eq!([4, 5, 18, 19, 78_642, 78_643].map(set_size), [8, 32, 32, 128, 1 << 17, 1 << 18]);
    }

    #[test]
    fn most_keys_share_a_bucket_of_the_table_that_they_make() {
        for high in [1_000_000_000, 1_000_000_000_000_000_000] {
            let keys = Table::Unordered.keys(200_000, [1, high], &Buckets::default()).unwrap();
            let different = HashSet::<_>::from_iter(&keys).len() as u64;
            let in_one_bucket = |size: &u64| keys.iter().filter(|&&key| key as u64 % size == 1).count();
            let size = LIBSTDCXX.iter().find(|&&size| size >= different).unwrap();
            assert!(different > 20_000 && in_one_bucket(size) > 150_000, "{different} keys in {size} buckets");
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(300))]

        #[test]
        fn keys_keep_to_their_range(count in 0usize..300, low in -50i64..5000, width in 0u32..63, table in 0usize..5) {
            let table = [Table::Unordered, Table::Reserved(1), Table::LowBits, Table::PythonDict, Table::PythonSet][table];
            let (high, buckets) = (low + (1 << width) - 1, Buckets { reserved: vec![7, 97, 997], ..Buckets::default() });
            let keys = table.keys(count, [low, high], &buckets);
            prop_assert!(keys.is_some() || width < 12);
            prop_assert!(keys.is_none_or(|keys| keys.len() == count && keys.iter().all(|key| (low..=high).contains(key))));
        }
    }
}
