//! The commands that judge nothing: `clean`, `completions` and `man`.

use std::io::Write;

use clap::CommandFactory;

use super::Cli;
use crate::base::cache::Cache;
use crate::base::error::Result;
use crate::base::text;
use crate::build::{Builder, Config};
use crate::report::{print, print_with};

pub fn clean() -> Result<()> {
    let store = Cache::location();
    let size = Cache::clean(&store)?;
    print(&text::escape(format!("removed {size} from {}\n", store.display())))
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    print_with(|out| out.write_all(&script))
}

/// One page, with a section for each command.
pub fn man() -> Result<()> {
    let mut judge = Cli::command().disable_help_subcommand(true);
    judge.build();
    print_with(|out| {
        let page = clap_mangen::Man::new(judge.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_extra_section(out)?;
        for command in judge.get_subcommands() {
            let (page, mut part) = (clap_mangen::Man::new(command.clone()), Vec::new());
            page.render_description_section(&mut part)?;
            page.render_synopsis_section(&mut part)?;
            page.render_options_section(&mut part)?;
            page.render_extra_section(&mut part)?;
            write!(
                out,
                ".SH \"JUDGE {}\"\n{}",
                command.get_name().to_uppercase(),
                String::from_utf8_lossy(&part).replace(".SH ", ".SS ")
            )?;
        }
        Ok(())
    })
}

/// The background process that makes a precompiled header.
pub fn precompile(request: &str) -> Result<()> {
    let _ = rustix::process::nice(19);
    crate::run::signals::defer();
    let builder = Builder::new(Cache::open()?, Config::load()?.languages, true);
    builder.precompile_as_asked(request).map(|()| builder.cache().trim())
}
