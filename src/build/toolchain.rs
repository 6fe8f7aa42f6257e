//! Finding a language's compiler and runtime.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use super::abilities::{self, Abilities};
use super::dependencies::HEADER_VARIABLES;
use super::language::{Language, Server};
use super::reach::Reach;
use crate::base::cache::{Cache, Key, Section};
use crate::base::error::{Context, Error, Result};
use crate::base::files::{self, folder_of, name_of};
use crate::base::text;
use crate::run::{Access, signals};

const PROBE_DEADLINE: Duration = Duration::from_secs(60);

/// Runs a command of ours under a deadline. Returns what it printed, if it succeeded.
pub fn ask(command: &mut Command) -> Option<String> {
    ask_while(command, || true)
}

fn command_line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    text::escape_line(text::shell_line(words.map(|word| word.to_string_lossy())))
}

/// As [`ask`], giving up once the answer is no longer wanted.
pub fn ask_while(command: &mut Command, is_wanted: impl Fn() -> bool) -> Option<String> {
    tracing::debug!("probe: {}", command_line(command));
    let mut printed = tempfile::tempfile().ok()?;
    let streams = [printed.try_clone().ok()?, printed.try_clone().ok()?];
    let [output, errors] = streams.map(Stdio::from);
    let mut child = command.stdin(Stdio::null()).stdout(output).stderr(errors).process_group(0).spawn().ok()?;
    let started = Instant::now();
    let status = loop {
        if let Ok(Some(status)) = child.wait_timeout(Duration::from_millis(50)) {
            break status;
        }
        if started.elapsed() > PROBE_DEADLINE || signals::received().is_some() || !is_wanted() {
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            let _ = child.wait();
            return None;
        }
    };
    let mut bytes = Vec::new();
    printed.rewind().and_then(|()| printed.read_to_end(&mut bytes)).ok()?;
    status.success().then(|| String::from_utf8_lossy(&bytes).into_owned())
}

/// An interpreter or compiler, with any version manager's shim looked through.
#[derive(Clone, Debug, Default)]
pub struct Executable {
    pub path: PathBuf,
    /// The parts of its installation that it needs to read.
    pub read: Vec<PathBuf>,
    /// Where it says that it finds modules.
    pub modules: Vec<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    /// Changes when it is replaced.
    pub identity: String,
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let here = std::env::current_dir().unwrap_or_default();
    std::path::absolute(which::which_in(name, Some(folders), here).ok()?).ok()
}

/// The variables that name folders of modules. A program runs in a scratch folder, so it gets their paths in full.
pub const MODULE_VARIABLES: [&str; 2] = ["PYTHONPATH", "NODE_PATH"];

/// The folders in a variable such as `PYTHONPATH`. A relative one counts only in one of [`MODULE_VARIABLES`].
pub fn path_list(variable: &str) -> Vec<PathBuf> {
    let Some(list) = std::env::var_os(variable).filter(|list| !list.is_empty()) else { return Vec::new() };
    let counts = |path: &PathBuf| path.is_absolute() || MODULE_VARIABLES.contains(&variable);
    let in_full = |path: PathBuf| std::path::absolute(Path::new(".").join(path)).ok();
    std::env::split_paths(&list).filter(counts).filter_map(in_full).collect()
}

/// Asks pyenv, asdf, mise and their kin, all of which keep `<manager>/shims/<name>`.
fn behind_shim(shim: &Path) -> Option<PathBuf> {
    let root = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    let manager = name_of(root).trim_start_matches('.').to_string();
    let manager = on_path(&root.join("bin").join(&manager).to_string_lossy()).or_else(|| on_path(&manager))?;
    Some(ask(Command::new(manager).args(["which", &name_of(shim)]))?.trim().into())
}

/// The parts of an installation that its programs need. The rest of such a folder may be the user's own.
fn installation(executable: &Path) -> Vec<PathBuf> {
    let prefix = executable.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    [executable.to_owned()].into_iter().chain(prefix.into_iter().flat_map(installed_under)).collect()
}

fn installed_under(prefix: &Path) -> Vec<PathBuf> {
    if dirs::home_dir().is_some_and(|home| home == prefix) {
        return Vec::new();
    }
    ["bin", "lib", "lib64", "libexec", "conf", "pyvenv.cfg"].map(|part| prefix.join(part)).into()
}

impl Executable {
    /// `locate` are arguments that make it print its real path (or its installation's), then folders that it
    /// reads and `NAME=value` settings that it needs, one to a line. `from FOLDER` names the installation that it
    /// is a copy of, and whose shared libraries it loads.
    pub fn find(name: &str, locate: &[String]) -> Option<Self> {
        let mut found = Self::locate(name, locate)?;
        let target = found.path.canonicalize().ok()?;
        if !files::is_binary(&target) || name_of(&target).ends_with("cache") {
            // A wrapper stays the same while what it wraps changes.
            found.identity += &found.version(None).unwrap_or_default();
        }
        Some(found)
    }

    /// As [`Executable::find`], taking it to change only when its file does.
    fn locate(name: &str, locate: &[String]) -> Option<Self> {
        let mut found = Self { path: on_path(name)?, ..Self::default() };
        if locate.is_empty() {
            found.path = behind_shim(&found.path).unwrap_or(found.path);
        } else {
            let printed = ask(Command::new(&found.path).args(locate))?;
            let (paths, settings): (Vec<_>, Vec<_>) = printed.lines().partition(|line| line.starts_with('/'));
            let first = Path::new(paths.first()?);
            let real = if first.is_dir() { first.join("bin").join(name) } else { first.to_owned() };
            found.path = Some(real).filter(|real| files::is_executable(real)).unwrap_or(found.path);
            found.modules.extend(paths[1..].iter().map(PathBuf::from));
            for line in settings {
                if let Some(original) = line.strip_prefix("from ") {
                    found.read.extend(installed_under(Path::new(original)));
                } else if let Some((name, value)) = line.split_once('=') {
                    found.env.push((name.into(), value.into()));
                }
            }
        }
        // The path itself is kept: a virtualenv's interpreter is a link, and finds its packages by the link's place.
        let target = found.path.canonicalize().ok()?;
        found.read.extend(installation(&found.path).into_iter().chain(installation(&target)));
        found.identity = format!("{} {} {}", found.path.display(), target.display(), files::stamp(&target));
        Some(found)
    }

    /// Adds what it reads as a runtime, telling the user's folders from those that were installed.
    pub fn add_to(&self, reach: &mut Reach) {
        reach.toolchain.extend(self.read.iter().cloned());
        let chosen = path_list("PYTHONPATH");
        for folder in &self.modules {
            let is_installed = Access::is_system(folder) || self.read.iter().any(|part| folder.starts_with(part));
            if name_of(folder).ends_with("-packages") || is_installed && chosen.contains(folder) {
                reach.libraries.push(folder.clone());
            } else if is_installed {
                reach.toolchain.push(folder.clone());
            } else {
                reach.own.push(folder.clone());
            }
        }
    }

    /// `flag` is the argument that asks for it, where that is known.
    pub fn version(&self, flag: Option<&str>) -> Option<String> {
        let words = flag.map_or(vec!["--version", "version", "-version"], |flag| vec![flag]);
        let printed = words.iter().find_map(|word| ask(Command::new(&self.path).arg(word)))?;
        printed.lines().find(|line| !line.contains(" warning: ")).map(Into::into)
    }

    /// A `PATH` in which a confined program finds this executable's neighbours and the system's commands.
    pub fn search_path(&self) -> OsString {
        [folder_of(&self.path).as_os_str(), ":/usr/local/bin:/usr/bin:/bin".as_ref()].into_iter().collect()
    }
}

/// Fills in a command from the table. A word that is just one placeholder may become any number of words.
pub fn expand(template: &[String], values: &BTreeMap<&str, Vec<OsString>>) -> Vec<OsString> {
    let value = |inner: &str| values.get(inner.split_once('}')?.0);
    let expand_word = |word: &String| {
        if let Some(list) =
            word.strip_prefix('{').filter(|inner| inner.find('}') == Some(inner.len().wrapping_sub(1))).and_then(value)
        {
            return list.clone();
        }
        let mut parts = word.split('{');
        let mut filled = OsString::from(parts.next().unwrap_or_default());
        for part in parts {
            match (value(part), part.split_once('}')) {
                (Some(list), Some((_, after))) => filled.extend([list.join(" ".as_ref()), after.into()]),
                _ => filled.push(format!("{{{part}")),
            }
        }
        vec![filled]
    };
    template.iter().flat_map(expand_word).collect()
}

pub fn os_words<T: Into<OsString>>(words: impl IntoIterator<Item = T>) -> Vec<OsString> {
    words.into_iter().map(Into::into).collect()
}

pub struct Toolchain {
    pub compiler: Option<Executable>,
    /// The interpreter or virtual machine, if the language has one.
    pub runtime: Option<Executable>,
    pub abilities: Abilities,
    /// The words that link the fork server in.
    pub server: Vec<OsString>,
    /// Covers the executables and the language's row.
    pub key: Key,
}

impl Toolchain {
    pub fn find(language: &Language, cache: &Cache) -> Result<Self> {
        // Asking `kotlinc` its version would start a JVM for every command.
        let look_up = if language.launcher_version.is_some() { Executable::locate } else { Executable::find };
        let find = |command: &[String]| match command.first().filter(|name| !name.starts_with('{')) {
            None => Ok(None),
            Some(name) => look_up(name, &language.locate).map(Some).ok_or_else(|| {
                let install = if language.install.is_empty() { name } else { &language.install };
                let missing = format!(
                    "{} needs `{name}`, which is not on PATH or does not run; install {install}",
                    language.name
                );
                signals::check().err().unwrap_or(Error::NotInstalled(missing))
            }),
        };
        let compiler = find(&language.compile)?;
        let runtime =
            if language.run.first() == language.compile.first() { compiler.clone() } else { find(&language.run)? };
        let others = ["LIBRARY_PATH", "GOFLAGS", "GOPATH", "CLASSPATH"];
        let environment = Vec::from_iter(HEADER_VARIABLES.iter().chain(&others).map(std::env::var_os));
        let identities = [&compiler, &runtime].map(|tool| tool.as_ref().map(|tool| &tool.identity));
        let key = Key::new().with(&language.code).with_value(&(language, identities, environment));
        let mut toolchain = Self { compiler, runtime, abilities: Abilities::default(), server: Vec::new(), key };
        let has_choices = !language.standards.is_empty()
            || !language.static_flags.is_empty()
            || !language.optional_flags.is_empty()
            || matches!(language.server, Some(Server::Link { .. }));
        if language.probe.is_some() && has_choices {
            toolchain.learn_abilities(language, cache)?;
        }
        Ok(toolchain)
    }

    fn learn_abilities(&mut self, language: &Language, cache: &Cache) -> Result<()> {
        let read = |folder: &Path| {
            let known: Abilities = serde_json::from_slice(&fs::read(folder.join("abilities.json")).ok()?).ok()?;
            let is_whole = !known.has_server || files::is_binary(&folder.join("server.o"));
            is_whole.then(|| (known, folder.to_owned()))
        };
        let make = |draft: &Path| {
            let found = abilities::probe(language, self.compiler.as_ref(), draft)?;
            let json = serde_json::to_vec(&found).cannot("encode a cache entry")?;
            fs::write(draft.join("abilities.json"), json).at("write in", draft)
        };
        let (abilities, folder) = cache.get_or_make(Section::Toolchains, &self.key.hex(), read, make)?;
        self.abilities = abilities;
        if self.abilities.has_server {
            self.server = server_words(language, &folder);
        }
        self.key = self.key.clone().with_value(&self.abilities);
        Ok(())
    }
}

pub fn server_words(language: &Language, folder: &Path) -> Vec<OsString> {
    link_words(language, &folder.join("server.o"))
}

/// The words that link an object file of ours into a program.
pub fn link_words(language: &Language, object: &Path) -> Vec<OsString> {
    match &language.server {
        Some(Server::Link { flag, .. }) => {
            expand(std::slice::from_ref(flag), &BTreeMap::from([("object", os_words([object]))]))
        }
        _ => Vec::new(),
    }
}
