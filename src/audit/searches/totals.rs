//! What `exhaust` or `stress` has come to over all solutions.

use std::collections::BTreeMap;

use crate::audit::Account;
use crate::audit::budget::out_of_time;
use crate::base::text;
use crate::base::units::{counted, thousands};

pub struct Totals {
    pub account: Account,
    /// How many inputs each solution has passed, by its place.
    pub inputs: BTreeMap<usize, u64>,
    /// How many searches ended in a failure.
    pub failed: usize,
    /// How many inputs there are, of an enumeration.
    pub total: Option<u64>,
    /// The solutions that got no turn, or too short a one to show anything.
    pub late: Vec<String>,
    /// Whether it has met an obstacle that would stop it for every solution.
    pub is_blocked: bool,
}

impl Totals {
    pub fn new(account: Account) -> Self {
        Self { account, inputs: BTreeMap::new(), failed: 0, total: None, late: Vec::new(), is_blocked: false }
    }

    /// `against` says where the answers came from.
    pub fn close(mut self, against: &str) -> Account {
        if let (Some(least), Some(most @ 1..)) = (self.inputs.values().min(), self.inputs.values().max()) {
            let from = if least < most { format!("{} to ", thousands(least)) } else { String::new() };
            let inputs = match self.total {
                Some(total) if *least == total => format!("all {}", counted(total, "enumerated input")),
                Some(total) => format!("the simplest {from}{} of {}", thousands(most), counted(total, "input")),
                None => format!("{from}{}", counted(most, "input")),
            };
            self.account.did(format!("{} on {inputs}{against}", counted(self.inputs.len(), "solution")));
        }
        if self.failed > 0 {
            self.account.did(format!("{} up to a failure", counted(self.failed, "solution")));
        }
        if !self.late.is_empty() {
            self.late.dedup();
            self.account.could_not(out_of_time(&text::some_of(&self.late, 2)));
        }
        self.account
    }
}
