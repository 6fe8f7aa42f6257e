//! The commands that judge nothing: `new`, `clean`, `completions` and `man`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::CommandFactory;

use super::Cli;
use crate::base::cache::Cache;
use crate::base::error::{Result, error};
use crate::base::files::shown;
use crate::base::text;
use crate::base::units::{Size, parse_duration, parse_size};
use crate::build::{Builder, Config};
use crate::load::{start_folder, start_from_example};
use crate::report::{print, print_with};

#[derive(clap::Args)]
pub struct NewArgs {
    /// The folder to make
    name: PathBuf,
    /// CPU time per case
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration, default_value = "2s")]
    time_limit: Duration,
    /// Peak resident memory
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size, default_value = "256M")]
    memory_limit: Size,
    /// Start from a small problem that is complete: a statement, a spec, a generator, cases and solutions
    #[arg(long)]
    setter: bool,
    /// As --setter, with three subtasks and a checker
    #[arg(long)]
    subtasks: bool,
}

#[derive(serde::Serialize)]
struct NewSettings {
    time_limit: String,
    memory_limit: String,
}

pub fn new(args: &NewArgs) -> Result<()> {
    let time_limit = format!("{}s", args.time_limit.as_secs_f64());
    let memory_limit = format!("{}M", args.memory_limit.in_kib() as f64 / 1024.0);
    let settings = toml::to_string(&NewSettings { time_limit, memory_limit })
        .map_err(|fault| error!(System, "cannot write the settings: {fault}"))?;
    let name = shown(&args.name);
    if args.setter || args.subtasks {
        start_from_example(&args.name, &settings, args.subtasks)?;
        let check = text::shell_line(["judge", "verify", &name]);
        return print(&text::escape(format!(
            "made {name}/, a complete problem to change into yours; check it with: {check}\n"
        )));
    }
    start_folder(&args.name, settings, Config::load()?.template.as_deref())?;
    print(&text::escape(format!(
        "made {name}/; add a case with: {} --answer -\n",
        text::shell_line(["judge", "add", "-p", &name])
    )))
}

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
