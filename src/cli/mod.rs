//! The command line: one thin file per command.

mod add;
mod args;
mod audit;
mod bundle;
mod check;
mod doctor;
mod exhaust;
mod export;
mod generate;
mod help;
mod infer;
mod inputs;
mod last;
mod listen;
mod merge;
mod mutate;
mod new;
mod only_source;
mod output;
mod paste;
mod question;
mod run;
mod save;
mod session;
mod solve;
mod stress;
mod test;
mod upkeep;
mod verify;
mod watch;
mod worst;

use std::io::IsTerminal;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::base::error::Result;
use crate::base::notice;
use crate::judging::Status;

/// A local judge for competitive programming: builds solutions, runs them under limits, and says what went wrong
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "Example:\n  judge test a.cpp -p poj1753\n\n`judge COMMAND -h` shows a command's common options, and `judge COMMAND --help` all of them.\n\nExit codes: 0 as expected, 1 a solution or a check failed, 2 the work could not be judged, 3 unsure."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Try all that can be tried on a solution before it is submitted
    #[command(after_help = "Example:\n  judge check a.cpp -p poj1753 --duration 3")]
    Check(check::Args),
    /// Judge solutions on the problem's cases
    #[command(after_help = "Example:\n  judge test a.cpp -p poj1753")]
    Test(test::Args),
    /// Build a solution and run it once, on the keyboard, a pipe, a file or a case
    #[command(after_help = "Example:\n  judge run a.cpp -p poj1753 --case sample/1 --debug")]
    Run(run::Args),
    /// Print a solution as one file, with its own headers in place
    #[command(after_help = "Example:\n  judge bundle a.cpp > submit.cpp")]
    Bundle(bundle::Args),
    /// Judge solutions on every input of the problem's enumerator, simplest first
    #[command(after_help = "Example:\n  judge exhaust a.cpp -p poj1753")]
    Exhaust(exhaust::Args),
    /// Judge a solution on generated inputs until one fails, then shrink that input
    #[command(after_help = "Example:\n  judge stress a.cpp -p poj1753 --count 1000")]
    Stress(stress::Args),
    /// Search for the input on which a solution is slowest
    #[command(after_help = "Example:\n  judge worst a.cpp -p poj1753 --duration 2")]
    Worst(worst::Args),
    /// Check the cases, and that every solution gets the verdict its folder names
    #[command(after_help = "Example:\n  judge verify poj1753 --solution accepted")]
    Verify(verify::Args),
    /// Look for a problem's own faults: in its solutions, checker, validator, cases and time limit
    #[command(after_help = "Example:\n  judge audit poj1753 --only validator,bounds,easy")]
    Audit(audit::Args),
    /// Write new cases with their answers
    #[command(after_help = "Example:\n  judge gen -p poj1753 --count 16 --seed 1 --out boards")]
    Gen(generate::Args),
    /// Find the bugs that the cases would miss, and cases that catch them
    #[command(after_help = "Example:\n  judge mutate a.cpp -p poj1753 --max-variants 5")]
    Mutate(mutate::Args),
    /// Print the spec of the inputs that the statement and the cases give
    #[command(after_help = "Example:\n  judge infer -p poj1753")]
    Infer(infer::Args),
    /// Print the right answer to an input
    #[command(after_help = "Example:\n  printf 'bwwb\\nbbwb\\nbwwb\\nbwww\\n' | judge solve -p poj1753 --explain")]
    Solve(solve::Args),
    /// Start a problem's folder
    #[command(after_help = "Example:\n  judge new two-sum -t 1")]
    New(new::Args),
    /// Write the problem as a package for another judge
    #[command(after_help = "Example:\n  judge export -p poj1753 --to icpc --out flip.zip")]
    Export(export::Args),
    /// Add a case from a file, or from a pasted or piped input
    #[command(after_help = "Example:\n  printf 'bwwb\\nbbwb\\nbwwb\\nbwww\\n' | judge add -p poj1753 --out mine")]
    Add(add::Args),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --port 10043")]
    Listen(listen::Args),
    /// Join the JSON reports of shards into the report of the whole run
    #[command(
        after_help = "Example:\n  judge test a.cpp -p poj1753 --shard 1/2 --format json > 1.json\n  judge test a.cpp -p poj1753 --shard 2/2 --format json > 2.json\n  judge merge 1.json 2.json"
    )]
    Merge(merge::Args),
    /// Show the toolchains, the active protections and the cache
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor,
    /// Empty the cache
    #[command(after_help = "Example:\n  judge clean")]
    Clean,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  judge completions bash > judge.bash")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  judge man > judge.1")]
    Man,
}

fn choose_colour(choice: ColorChoice) {
    let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let on = |is_terminal: bool| {
        choice == ColorChoice::Always || (choice == ColorChoice::Auto && is_terminal && !is_unwanted)
    };
    colored::control::set_override(on(std::io::stdout().is_terminal()));
    notice::set_colour(on(std::io::stderr().is_terminal()));
}

pub fn run() -> Result<Status> {
    let words = help::arranged(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&words).unwrap_or_else(|fault| fault.exit());
    choose_colour(cli.color);
    crate::base::log::start()?;
    let done = |()| Status::AsExpected;
    match cli.command {
        Command::Check(args) => check::run(args),
        Command::Bundle(args) => bundle::run(&args),
        Command::Test(args) => test::run(args),
        Command::Run(args) => run::run(&args),
        Command::Exhaust(args) => exhaust::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Worst(args) => worst::run(args),
        Command::Verify(args) => verify::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Mutate(args) => mutate::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Gen(args) => generate::run(&args).map(done),
        Command::Infer(args) => infer::run(&args).map(done),
        Command::Solve(args) => solve::run(&args).map(done),
        Command::Add(args) => add::run(&args).map(done),
        Command::Export(args) => export::run(&args).map(done),
        Command::Listen(args) => listen::run(&args).map(done),
        Command::New(args) => new::run(&args).map(done),
        Command::Doctor => doctor::run().map(done),
        Command::Clean => upkeep::clean().map(done),
        Command::Completions { shell } => upkeep::completions(shell).map(done),
        Command::Man => upkeep::man().map(done),
    }
}

pub use upkeep::precompile;
