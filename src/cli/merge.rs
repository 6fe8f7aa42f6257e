//! `judge merge`

use std::path::PathBuf;

use super::args::OutputArgs;
use super::output::{Output, read_report};
use crate::base::error::Result;
use crate::base::files::shown;
use crate::judging::{Status, merge};
use crate::report::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The --format json report of each shard, in any order
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let output = Output::new(&args.output, None)?;
    let mut report =
        merge(args.reports.iter().map(|path| Ok((shown(path), read_report(path)?))).collect::<Result<_>>()?)?;
    let status = output.finish(&mut report)?;
    if output.is_live() {
        Terminal::whole(&report)?;
    }
    Ok(status)
}
