//! A program under `gdb`. A debugger must trace it, so this run is neither confined nor limited.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Job, engine, links, signals};
use crate::base::error::{Context, Result, error};
use crate::base::{files, text};

/// A sanitizer that aborts stops the debugger at the faulty line. The leak checker cannot work under one.
const SANITIZER_SETTINGS: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1"), ("UBSAN_OPTIONS", "abort_on_error=1")];

extern "C" fn leave_to_the_debugger(_: libc::c_int) {}

/// Opens `gdb` on the job's program, and waits for it. With `has_input`, its `run` reads the job's input; without, the
/// terminal. `commands` is where the debugger reads from, if not from standard input.
pub fn debug(job: &Job, has_input: bool, commands: Option<File>) -> Result<()> {
    let gdb = which::which("gdb")
        .map_err(|_| error!(NotInstalled, "--gdb needs `gdb`; install it (Debian and Ubuntu: apt install gdb)"))?;
    let home = tempfile::TempDir::with_prefix("judge-").at("make a folder in", &std::env::temp_dir())?;
    let (folder, input) = (home.path().join("run"), home.path().join("input"));
    std::fs::create_dir(&folder).at("create", &folder)?;
    for (name, data) in job.give {
        files::create(&folder.join(name), data)?;
    }
    links::link_streams(&folder, job.program.all_links()).at("write in", &folder)?;
    let mut arguments = text::shell_line(job.arguments);
    if has_input {
        files::create(&input, job.input)?;
        arguments += &format!(" < {}", text::shell_line([input.to_string_lossy()]));
    }
    let mut command = Command::new(gdb);
    command.args(["-quiet", "-ex", &format!("set args {arguments}")]).arg(&job.program.words[0]).current_dir(&folder);
    // For the program alone: a problem can name a variable, and the debugger's own would steer the debugger.
    let own = job.program.env.iter().filter(|(name, _)| name != "PATH" && name != "LANG");
    let own = own.map(|(name, value)| (name.to_string_lossy(), value.to_string_lossy()));
    for (name, value) in own.chain(SANITIZER_SETTINGS.map(|(name, value)| (name.into(), value.into()))) {
        if !value.contains('\n') {
            command.args(["-ex", &format!("set environment {name}={value}")]);
        }
    }
    command.env_remove("ONLINE_JUDGE");
    command.stdin(commands.map_or_else(Stdio::inherit, Stdio::from));
    let maximum = getrlimit(Resource::Stack).maximum;
    let stack = engine::stack_limit(job.bounds.memory, job.program.stack).0.min(maximum.unwrap_or(u64::MAX));
    // SAFETY: the closure makes one async-signal-safe system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Stack, Rlimit { current: Some(stack), maximum })?)) };
    // Ctrl-C is how a user interrupts the program, and must not end the harness. A handler, unlike SIG_IGN, is not inherited.
    signals::set_handler(libc::SIGINT, leave_to_the_debugger);
    command.status().cannot("start gdb").map(drop)
}
