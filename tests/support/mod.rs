//! A folder to work in, and the real binary to run there.

#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// The system's Python goes before a version manager's, whose shim takes longer than the rest of most commands.
static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let (system, own) = (Path::new("/usr/bin/python3"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("system-python"));
    let usual = folders.iter().find(|folder| folder.join("python3").is_file());
    let is_preferred =
        cfg!(target_os = "linux") && system.is_file() && usual.is_some_and(|folder| folder.ends_with("shims"));
    if is_preferred {
        fs::create_dir_all(&own).unwrap();
        let linked = std::os::unix::fs::symlink(system, own.join("python3"));
        assert!(linked.is_ok() || own.join("python3").is_file(), "{linked:?}");
    }
    std::env::join_paths(is_preferred.then_some(own).into_iter().chain(folders)).unwrap()
});

/// A temporary folder. Tests share one build cache unless they ask for their own.
pub struct Site {
    home: TempDir,
    pub cache: PathBuf,
    /// A folder whose programs are found before all others.
    pub tools: Option<PathBuf>,
}

pub struct Outcome {
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Site {
    pub fn new() -> Self {
        let home = TempDir::with_prefix("site-").unwrap();
        fs::create_dir(home.path().join("work")).unwrap();
        fs::write(home.path().join("config.toml"), "").unwrap();
        Self { home, cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"), tools: None }
    }

    pub fn with_own_cache() -> Self {
        let site = Self::new();
        Self { cache: site.home.path().join("cache"), ..site }
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.home.path().join("work").join(inner)
    }

    /// The config file that this site's commands read.
    pub fn config(&self) -> PathBuf {
        self.home.path().join("config.toml")
    }

    pub fn file(&self, inner: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(inner).parent().unwrap()).unwrap();
        fs::write(self.path(inner), content).unwrap();
        self
    }

    /// Writes `name.in` and `name.ans`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.file(&format!("{name}.in"), input).file(&format!("{name}.ans"), answer)
    }

    pub fn read(&self, inner: &str) -> String {
        fs::read_to_string(self.path(inner)).unwrap()
    }

    /// Any program, in this folder and with this site's cache and config.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("JUDGE_CACHE_DIR", &self.cache).env("JUDGE_CONFIG", self.config());
        command.env(
            "PATH",
            std::env::join_paths(self.tools.clone().into_iter().chain(std::env::split_paths(&*PATH))).unwrap(),
        );
        for name in ["NO_COLOR", "CLICOLOR_FORCE", "COLUMNS", "JUDGE_ENGINE", "JUDGE_CACHE_SIZE", "RUST_BACKTRACE"] {
            command.env_remove(name);
        }
        command
    }

    /// `judge` with the words of `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(JUDGE);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn judge(&self, line: &str) -> Outcome {
        self.judge_with_input(line, "")
    }

    pub fn judge_with_input(&self, line: &str, input: impl Into<Vec<u8>>) -> Outcome {
        Outcome::of(self.command(line), input)
    }

    /// Runs with `--format json`, checks the exit code, and returns the report.
    #[track_caller]
    pub fn report(&self, line: &str, code: i32) -> Value {
        self.judge(&format!("{line} --format json")).exits(code).json()
    }
}

impl Outcome {
    pub fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .timeout(Duration::from_secs(1800))
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("judge prints UTF-8"));
        assert!(!stderr.contains("panicked at src"), "{stderr}");
        Self { code: output.status.code(), stdout, stderr }
    }

    fn both(&self) -> String {
        format!("--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.both());
        self
    }

    /// On standard output.
    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in stdout\n{}", self.both());
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr\n{}", self.both());
        self
    }

    /// On neither stream.
    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Self {
        assert!(text.len() > 3 || !text.chars().all(char::is_alphanumeric), "use lacks_word for {text:?}");
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "unwanted {text:?}\n{}", self.both());
        self
    }

    /// As `lacks`, for a word so short that a temporary folder's random name may hold its letters.
    #[track_caller]
    pub fn lacks_word(&self, word: &str) -> &Self {
        let has_it = |text: &str| text.split(|letter: char| !letter.is_alphanumeric()).any(|other| other == word);
        assert!(!has_it(&self.stdout) && !has_it(&self.stderr), "unwanted {word:?}\n{}", self.both());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|fault| panic!("{fault}\n{}", self.both()))
    }
}

/// Whether an optional tool is on PATH. In CI every one must be, so no test is skipped there.
pub fn installed(tool: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|folder| folder.join(tool).is_file());
    assert!(found || std::env::var_os("JUDGE_TEST_ALL_TOOLS").is_none(), "{tool} is not installed");
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// Says that this test, or a part of it, is not run. libtest hides what a passing test prints, unless it is written
/// to the stream itself.
pub fn skip(reason: &str) {
    let line = format!("SKIPPED in {}: {}\n", std::thread::current().name().unwrap_or("a test"), reason.trim());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Waits, for at most a minute, until something is so.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
