//! A local judge for competitive programming. docs/architecture.md describes the layers.

#![deny(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod audit;
mod base;
mod build;
mod bundled;
mod check;
mod cli;
mod export;
mod judging;
mod load;
mod problem;
mod report;
#[cfg(test)]
mod rig;
#[allow(unsafe_code, reason = "starting and confining processes takes raw system calls")]
mod run;
mod search;

use std::process::ExitCode;

use base::error::Error;
use judge_spec as spec;
use judge_statement as statement;
use judging::Status;
use run::signals;

/// The whole program. This is the library's only public item.
pub fn main(bundled_files: bundled::Files) -> ExitCode {
    let word = |place| std::env::args_os().nth(place).unwrap_or_default();
    if word(1) == run::WORKER_ARGUMENT {
        return run::worker_main().into();
    }
    bundled::FILES.get_or_init(|| bundled_files);
    base::notice::WORDING.get_or_init(|| report::worded);
    signals::prepare();
    let outcome = match word(1) == build::PRECOMPILE_ARGUMENT {
        true => cli::precompile(&word(2).to_string_lossy()).map(|()| Status::AsExpected),
        false => cli::run(),
    };
    let status = match (signals::received(), outcome) {
        (Some(signal), _) => signals::die_of(signal),
        (None, Err(Error::OutputClosed)) => signals::die_of(libc::SIGPIPE),
        (None, Ok(status)) => status,
        (None, Err(fault)) => {
            base::notice::error(&fault.to_string());
            Status::NotJudged
        }
    };
    ExitCode::from(status as u8)
}
