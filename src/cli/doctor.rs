//! `judge doctor`

use colored::Colorize;

use super::args::RunArgs;
use super::session::Session;
use crate::base::cache::size_of_tree;
use crate::base::error::{Error, Result};
use crate::base::text::escape_line;
use crate::build::Config;
use crate::report::print;
use crate::run::TASK_CAP;

pub fn run() -> Result<()> {
    let session = Session::open(&RunArgs::default())?;
    let builder = &session.builder;
    let toolchains = session.pool.map(builder.languages().all().iter(), |_, language| {
        let (state, words) = match builder.describe(language) {
            Ok((version, flags)) if flags.is_empty() => ("ok".green(), escape_line(version)),
            Ok((version, flags)) => {
                ("ok".green(), format!("{}\n{:23}{}", escape_line(version), "", escape_line(flags.join(" ")).dimmed()))
            }
            Err(Error::NotInstalled(cause)) => ("missing".yellow(), escape_line(cause)),
            Err(fault) => return Err(fault),
        };
        Ok(format!("  {:12} {state:7} {words}\n", escape_line(&language.name)))
    })?;
    let active = session.pool.sandbox().probe()?;
    let gains = [
        format!(
            "own processes and network, a scratch quota{}",
            if active.read_only { ", read-only files" } else { "" }
        ),
        format!("version {}: only toolchains can be read", active.landlock.unwrap_or(0)),
        "no network sockets, tracing or shared memory".into(),
    ];
    let layers = active.layers().into_iter().zip(gains).map(|((name, is_on, loss), gain)| {
        let (state, effect) = if is_on { ("on".green(), gain.as_str()) } else { ("off".yellow(), loss) };
        format!("  {name:12} {state:7} {effect}\n")
    });
    let signals = if active.contains_signals() { "" } else { "  A solution can signal your other processes.\n" };
    let (cache, config) = (builder.cache(), Config::location());
    print(&format!(
        "{}\n{}\n{}\n{}{signals}  A program may have {TASK_CAP} processes and threads.\n\n{}\n  {}: {} of {}\n\n{}\n  {}{}\n",
        "Toolchains".bold(),
        toolchains.concat(),
        "Protections".bold(),
        layers.collect::<String>(),
        "Cache".bold(),
        escape_line(cache.root().to_string_lossy().as_bytes()),
        size_of_tree(cache.root()),
        cache.cap(),
        "Config file".bold(),
        escape_line(config.to_string_lossy().as_bytes()),
        if config.exists() { "" } else { " (none yet)" },
    ))
}
