//! The layout of `--help`: commands grouped by use, and each command's common options first.
//!
//! The man page and the completions are made from the command line without this layout, so they leave nothing out.

use std::fmt::Write;

use clap::{Arg, Command};

/// A heading, and its commands. Each comes with the long names of the options that `-h` shows, in that order.
type Group = (&'static str, &'static [(&'static str, &'static str)]);

const GROUPS: [Group; 4] = [
    (
        "Before you submit",
        &[
            ("new", "paste time-limit memory-limit setter"),
            ("listen", "port contest"),
            ("check", "paste statement reference duration time-limit problem"),
            ("test", "problem time-limit memory-limit case debug watch"),
            ("run", "case last debug gdb problem"),
            ("stress", "reference generator count duration with problem"),
            ("exhaust", "reference size with problem"),
            ("worst", "duration with time-limit out problem"),
            ("add", "last answer name out problem"),
            ("bundle", "include problem"),
        ],
    ),
    ("Regression", &[("verify", "solution case baseline format html watch"), ("merge", "format html")]),
    (
        "Making cases and problems",
        &[
            ("infer", "paste statement out problem"),
            ("gen", "out count seed with answers reference problem"),
            ("solve", "explain problem"),
            ("mutate", "out max-variants duration problem"),
            ("audit", "duration only out"),
            ("export", "to out problem"),
        ],
    ),
    ("Upkeep", &[("doctor", ""), ("clean", ""), ("completions", ""), ("man", "")]),
];

/// The widest that clap wraps its own part of the help to.
const MOST_COLUMNS: usize = 100;

pub fn arranged(mut judge: Command) -> Command {
    let (heading, list) = (*judge.get_styles().get_header(), command_list(&judge));
    for (name, common) in GROUPS.iter().flat_map(|(_, commands)| *commands) {
        judge = judge.mut_subcommand(name, |command| command.mut_args(|option| placed(option, common)));
    }
    judge.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

/// clap can put commands under one heading only.
fn command_list(judge: &Command) -> String {
    let (heading, literal) = (judge.get_styles().get_header(), judge.get_styles().get_literal());
    let name_width = judge.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let columns = terminal_size::terminal_size().map_or(MOST_COLUMNS, |(width, _)| MOST_COLUMNS.min(width.0.into()));
    let indent = " ".repeat(name_width + 4);
    let mut list = String::new();
    for (title, commands) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        for (name, _) in commands {
            let about = judge.find_subcommand(name).and_then(Command::get_about).unwrap_or_default().to_string();
            let about = textwrap::wrap(&about, columns.saturating_sub(indent.len())).join(&format!("\n{indent}"));
            let _ = writeln!(list, "  {literal}{name:name_width$}{literal:#}  {about}");
        }
        list.push('\n');
    }
    list
}

fn placed(option: Arg, common: &str) -> Arg {
    let Some(name) = option.get_long() else { return option };
    match common.split(' ').position(|listed| listed == name) {
        Some(place) => option.help_heading(None).display_order(place),
        None if option.get_help_heading().is_none() => option.help_heading("More options").hide_short_help(true),
        None => option.hide_short_help(true),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_in_one_group_and_has_the_options_listed_for_it() {
        let judge = Cli::command();
        let listed = Vec::from_iter(GROUPS.iter().flat_map(|(_, commands)| *commands));
        for command in judge.get_subcommands() {
            let rows = Vec::from_iter(listed.iter().filter(|(name, _)| *name == command.get_name()));
            assert_eq!(rows.len(), 1, "{command}");
            for name in rows[0].1.split_whitespace() {
                assert!(command.get_arguments().any(|option| option.get_long() == Some(name)), "{command} --{name}");
            }
        }
    }
}
