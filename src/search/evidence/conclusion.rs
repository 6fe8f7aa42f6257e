//! The rule of what a search may say: a pass needs evidence, and so does an accusation.

use super::{Coverage, Evidence};
use crate::base::error::{Error, Result, error};
use crate::base::units::{counted, thousands};

/// A search that ends with fewer different inputs than this, and was not asked for fewer, has shown too little.
const ENOUGH_INPUTS: u64 = 20;
/// So has one whose reference cannot answer even this size.
const TINY_SIZE: u64 = 4;

pub enum Conclusion {
    /// It is `complete` if it was on every legal input.
    Passed {
        complete: bool,
    },
    Failed,
    Unsure(Unsure),
    NotJudged(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unsure {
    /// Only a doubtful finding, with these reasons.
    Doubtful(Vec<String>),
    Disputed {
        count: u64,
        reason: String,
    },
    /// The clock ended it.
    TooSlow {
        judged: u64,
    },
    /// There were no more inputs to be had.
    TooFew {
        judged: u64,
        refused: u64,
    },
    /// The reference cannot answer this size.
    TooSmall {
        size: u64,
    },
    /// The size that was asked for was not reached.
    SizeNotReached {
        size: u64,
    },
}

impl Evidence {
    /// Fails if an input had no answer.
    pub fn require_answers(&self) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)
    }

    /// Fails if every input was refused.
    pub fn require_legal_inputs(&self) -> Result<()> {
        let (who, fate) =
            if self.refused.count > 0 { ("validator", &self.refused) } else { ("reference", &self.asserted) };
        match fate.reason().filter(|_| self.judged == 0) {
            None => Ok(()),
            Some(reason) => Err(error!(
                Role,
                "the {who} refuses each of the spec's {}; state more of its rules in the spec, give a larger --size, or pass --generator\nof one it said: {reason}",
                counted(fate.count, "input")
            )),
        }
    }

    /// Whether the enumeration was gone through to its end.
    fn has_enumerated_all(&self) -> bool {
        self.coverage.as_ref().is_some_and(|coverage| self.drawn - self.drawn_before_enumeration == coverage.share)
    }

    /// Whether every input that came was judged, or is known to be illegal.
    pub fn has_left_nothing_out(&self) -> bool {
        [&self.asserted, &self.disputed, &self.set_aside, &self.set_aside_doubtful].iter().all(|fate| fate.count == 0)
    }

    pub fn conclusion(&self) -> Conclusion {
        match (&self.finding, &self.fault) {
            (Some(finding), _) if finding.found.is_sure() => return Conclusion::Failed,
            (_, Some(fault)) => return Conclusion::NotJudged(fault.clone()),
            (Some(finding), None) => return Conclusion::Unsure(Unsure::Doubtful(finding.smallest().reasons())),
            (None, None) => {}
        }
        if let Some(fault) = self.fault_of_the_inputs() {
            return Conclusion::NotJudged(fault);
        }
        if let Some(unsure) = self.shortfall() {
            return Conclusion::Unsure(unsure);
        }
        let is_of_all = self.coverage.as_ref().is_some_and(|coverage| coverage.complete && !coverage.is_shard);
        Conclusion::Passed { complete: is_of_all && self.has_enumerated_all() && self.has_left_nothing_out() }
    }

    /// How the problem's own programs kept the search from judging, if they did.
    fn fault_of_the_inputs(&self) -> Option<Error> {
        let (unanswered, judged) = (self.disputed.count + self.set_aside.count, self.judged_of_those_meant_legal);
        if unanswered > judged {
            let (reason, fix) = match self.set_aside.reason() {
                Some(reason) => {
                    (reason, "the guess is probably wrong: save it with `judge infer --out input.spec`, and correct it")
                }
                None => (self.disputed.reason()?, "mend the references, or keep to the inputs that they are meant for"),
            };
            let (count, all) = (thousands(unanswered), counted(unanswered + judged, "input"));
            return Some(error!(
                Role,
                "{count} of {all} were set aside, so passing the rest shows little; on one, {reason}\n{fix}"
            ));
        }
        let is_shard = self.coverage.as_ref().is_some_and(|coverage| coverage.is_shard);
        if let Some(fault) = self.require_legal_inputs().err().filter(|_| self.has_time() && !is_shard) {
            return Some(fault);
        }
        let repeats_itself = self.is_of_a_program && self.judged < ENOUGH_INPUTS && self.repeats > self.judged;
        (repeats_itself && self.left() > 0 && !self.has_enumerated_all()).then(|| {
            error!(
                Role,
                "the generator keeps repeating itself: {} gave only {}, so passing them shows little\n\
                 seed its random numbers with its argument, not with the clock; if there are so few inputs, use `judge exhaust`",
                counted(self.drawn, "call"),
                counted(self.judged, "different input")
            )
        })
    }

    /// Why finding nothing is not enough for a pass, if it is not.
    fn shortfall(&self) -> Option<Unsure> {
        if let Some(reason) = self.disputed.reason() {
            return Some(Unsure::Disputed { count: self.disputed.count, reason: reason.into() });
        }
        let is_whole = |coverage: &Coverage| !coverage.has_larger_sizes || coverage.is_size_asked || coverage.is_shard;
        let has_all_there_are = self.has_enumerated_all() && self.coverage.as_ref().is_some_and(is_whole);
        let judged = self.judged.max(self.tests);
        if judged < ENOUGH_INPUTS && self.left() > 0 && !has_all_there_are {
            let refused = self.refused.count + self.asserted.count;
            let is_for_lack_of_time = !self.has_time() && refused + self.repeats <= judged;
            return Some(if is_for_lack_of_time {
                Unsure::TooSlow { judged }
            } else {
                Unsure::TooFew { judged, refused }
            });
        }
        if let Some(&(size @ ..=TINY_SIZE, _)) = self.too_large.as_ref() {
            return Some(Unsure::TooSmall { size });
        }
        self.size_asked
            .filter(|&size| self.largest_size.max(self.largest_repeat) < Some(size))
            .map(|size| Unsure::SizeNotReached { size })
    }
}

impl Unsure {
    pub fn reasons(&self) -> Vec<String> {
        vec![match self {
            Self::Doubtful(reasons) => return reasons.clone(),
            Self::Disputed { count, reason } => format!("{} could not be judged: {reason}", counted(count, "input")),
            Self::TooSlow { judged } => format!("there was time for only {}", counted(judged, "input")),
            Self::TooFew { judged, refused: 0 } => format!("only {} could be made", counted(judged, "different input")),
            Self::TooFew { judged, refused } => {
                format!("only {} could be judged, and {} refused", counted(judged, "input"), thousands(refused))
            }
            Self::TooSmall { size } => format!("the reference cannot answer an input of size {size}"),
            Self::SizeNotReached { size } => format!("no input of size {} was judged", thousands(size)),
        }]
    }
}
