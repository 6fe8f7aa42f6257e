//! One part of the work.

use serde::{Deserialize, Serialize};

/// Cases are dealt out in turn, so that each shard gets its share of the slow ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
    /// A hash of the whole work, the same in every shard of it.
    pub work: String,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count, work: String::new() }),
            _ => Err("write it as K/N with K from 1 to N, such as 2/4".into()),
        }
    }

    /// Whether the case at `position` is in this shard. Without a shard, every case is.
    pub fn holds(shard: Option<&Self>, position: u64) -> bool {
        shard.is_none_or(|shard| position % shard.count == shard.index - 1)
    }

    /// Adds something that every shard must agree on.
    pub fn depends_on(&mut self, part: &impl Serialize) {
        self.work = crate::base::cache::Key::new().with(&self.work).with_value(part).hex();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(128))]

        #[test]
        fn every_case_is_in_exactly_one_shard(count in 1u64..20, position: u64) {
            let shards = (0..=count + 1).filter_map(|index| Shard::parse(&format!("{index}/{count}")).ok());
            prop_assert_eq!(shards.clone().count() as u64, count);
            prop_assert_eq!(shards.filter(|shard| Shard::holds(Some(shard), position)).count(), 1);
        }
    }
}
