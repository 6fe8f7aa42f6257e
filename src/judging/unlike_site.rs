//! Where this machine gives a solution less than the real judge does, so that a failure here may be none there.

use serde::{Deserialize, Serialize};

use super::CaseResult;
use crate::base::units::Size;
use crate::build::Built;
use crate::problem::{Limits, Verdict};
use crate::run::lower_stack_cap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnlikeSite {
    /// The site's faster variant of the language, if that is not installed.
    pub missing_language: Option<String>,
    /// The most stack that the system grants, if that is less than the solution is due.
    pub stack_cap_kib: Option<u64>,
}

impl UnlikeSite {
    pub fn of(built: &Built, limits: Limits) -> Self {
        let stack_cap = lower_stack_cap(limits.memory, built.program.stack);
        Self { missing_language: built.stands_in_for.clone(), stack_cap_kib: stack_cap.map(Size::in_kib) }
    }

    /// Why a failed case may pass on the real judge, if it may.
    pub fn excuse(&self, case: &CaseResult) -> Option<String> {
        match case.verdict? {
            Verdict::Tle => {
                Some(format!("the site runs {}, which is faster and is not installed", self.missing_language.as_ref()?))
            }
            Verdict::Re if case.message.contains("SIGSEGV") => {
                let cap = self.stack_cap_kib.filter(|&cap| case.memory_kib >= cap / 10 * 9)?;
                Some(format!("it may have filled the stack, which this system caps at {}", Size::kib(cap)))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_that_the_difference_can_cause_is_excused() {
        let unlike = UnlikeSite { missing_language: Some("PyPy".into()), stack_cap_kib: Some(1000) };
        for (verdict, message, memory_kib, is_excused) in [
            (Verdict::Tle, "", 10, true),
            (Verdict::Re, "SIGSEGV", 1010, true),
            (Verdict::Re, "SIGSEGV", 800, false),
            (Verdict::Re, "SIGABRT", 1010, false),
            (Verdict::Wa, "SIGSEGV", 1010, false),
        ] {
            let case =
                CaseResult { verdict: Some(verdict), message: message.into(), memory_kib, ..CaseResult::default() };
            assert_eq!(unlike.excuse(&case).is_some(), is_excused, "{verdict} {message} {memory_kib}");
            assert_eq!(UnlikeSite::default().excuse(&case), None);
        }
    }
}
