//! The debug log: each command line, cache decision and re-run, on standard error.

use tracing::level_filters::LevelFilter;

use super::error::{Result, error};

/// Starts the log if `JUDGE_LOG` asks for it.
pub fn start() -> Result<()> {
    let Some(wanted) = std::env::var_os("JUDGE_LOG").filter(|level| !level.is_empty()) else { return Ok(()) };
    let wanted = wanted.to_string_lossy();
    let level: LevelFilter =
        wanted.parse().map_err(|_| error!("JUDGE_LOG is `{wanted}`; set it to `debug`, or unset it"))?;
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(std::io::stderr)
        .init();
    Ok(())
}
