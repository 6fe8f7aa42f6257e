//! Finding a language's compiler and runtime, and what they can do.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use super::language::{Language, Server};
use crate::base::cache::{Cache, Key, Section};
use crate::base::error::{Context, Error, Result};
use crate::base::files::{self, folder_of, name_of};
use crate::run::signals;

const PROBE_DEADLINE: Duration = Duration::from_secs(60);

/// Runs a command of ours under a deadline. Returns what it printed, if it succeeded.
pub fn ask(command: &mut Command) -> Option<String> {
    let mut printed = tempfile::tempfile().ok()?;
    let streams = [printed.try_clone().ok()?, printed.try_clone().ok()?];
    let [output, errors] = streams.map(Stdio::from);
    let mut child = command.stdin(Stdio::null()).stdout(output).stderr(errors).process_group(0).spawn().ok()?;
    let step = Duration::from_millis(50);
    let steps = (0..PROBE_DEADLINE.as_millis() / step.as_millis()).take_while(|_| signals::received().is_none());
    let Some(status) = { steps }.find_map(|_| child.wait_timeout(step).ok().flatten()) else {
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&child),
            rustix::process::Signal::KILL,
        );
        let _ = child.wait();
        return None;
    };
    let mut bytes = Vec::new();
    printed.rewind().and_then(|()| printed.read_to_end(&mut bytes)).ok()?;
    status.success().then(|| String::from_utf8_lossy(&bytes).into_owned())
}

/// An interpreter or compiler, with any version manager's shim looked through.
#[derive(Clone, Debug, Default)]
pub struct Executable {
    pub path: PathBuf,
    /// What it needs to read, beyond the system's folders.
    pub read: Vec<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    /// Changes when it is replaced.
    pub identity: String,
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let found = match name.contains('/') {
        true => Some(PathBuf::from(name)).filter(|path| files::is_executable(path)),
        false => {
            std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| files::is_executable(path))
        }
    };
    std::path::absolute(found?).ok()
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
    let mut parts = vec![executable.to_owned()];
    if let Some(prefix) = executable.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent) {
        let is_personal = dirs::home_dir().is_some_and(|home| home == prefix);
        let inner = ["bin", "lib", "lib64", "libexec", "conf", "pyvenv.cfg"];
        parts.extend(inner.iter().filter(|_| !is_personal).map(|part| prefix.join(part)));
    }
    parts
}

impl Executable {
    /// `locate` are arguments that make it print its real path (or its installation's), then folders that it
    /// reads and `NAME=value` settings that it needs, one to a line.
    pub fn find(name: &str, locate: &[String]) -> Option<Self> {
        let mut found = Self { path: on_path(name)?, ..Self::default() };
        if locate.is_empty() {
            found.path = behind_shim(&found.path).unwrap_or(found.path);
        } else {
            let printed = ask(Command::new(&found.path).args(locate))?;
            let (paths, settings): (Vec<_>, Vec<_>) = printed.lines().partition(|line| line.starts_with('/'));
            let first = Path::new(paths.first()?);
            let real = if first.is_dir() { first.join("bin").join(name) } else { first.to_owned() };
            found.path = Some(real).filter(|real| files::is_executable(real)).unwrap_or(found.path);
            found.read.extend(paths[1..].iter().map(PathBuf::from));
            let settings = settings.iter().filter_map(|line| line.split_once('='));
            found.env.extend(settings.map(|(name, value)| (name.into(), value.into())));
        }
        // The path itself is kept: a virtualenv's interpreter is a link, and finds its packages by the link's place.
        let target = found.path.canonicalize().ok()?;
        found.read.extend(installation(&found.path).into_iter().chain(installation(&target)));
        found.identity = format!("{} {} {}", found.path.display(), target.display(), files::stamp(&target));
        if !files::is_binary(&target) || name_of(&target).ends_with("cache") {
            // A wrapper stays the same while what it wraps changes.
            found.identity += &found.version().unwrap_or_default();
        }
        Some(found)
    }

    pub fn version(&self) -> Option<String> {
        let printed =
            ["--version", "version", "-version"].iter().find_map(|word| ask(Command::new(&self.path).arg(word)))?;
        printed.lines().next().map(Into::into)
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

/// The flags that this compiler turned out to take.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Abilities {
    pub standard: Option<String>,
    pub static_flags: Vec<String>,
    has_server: bool,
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
        let find = |command: &[String]| match command.first().filter(|name| !name.starts_with('{')) {
            None => Ok(None),
            Some(name) => Executable::find(name, &language.locate).map(Some).ok_or_else(|| {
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
        let environment = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GOFLAGS", "CLASSPATH"]
            .map(std::env::var_os);
        let key = Key::new().with_debug(&(language, &compiler, &runtime, environment));
        let mut toolchain = Self { compiler, runtime, abilities: Abilities::default(), server: Vec::new(), key };
        if language.probe.is_some() {
            toolchain.learn_abilities(language, cache)?;
        }
        Ok(toolchain)
    }

    fn learn_abilities(&mut self, language: &Language, cache: &Cache) -> Result<()> {
        let name = self.key.hex();
        let read =
            |folder: &Path| serde_json::from_slice::<Abilities>(&fs::read(folder.join("abilities.json")).ok()?).ok();
        let whole = |folder: &PathBuf| {
            read(folder).is_some_and(|known| !known.has_server || files::is_binary(&folder.join("server.o")))
        };
        let folder = match cache.find(Section::Toolchains, &name).filter(whole) {
            Some(folder) => folder,
            None => {
                let draft = cache.draft()?;
                let abilities = self.probe(language, draft.path())?;
                let path = draft.path().join("abilities.json");
                fs::write(&path, serde_json::to_vec(&abilities).cannot("encode a cache entry")?).at("write", &path)?;
                cache.evict_unless(Section::Toolchains, &name, whole);
                cache.publish(draft, Section::Toolchains, &name)?
            }
        };
        self.abilities = read(&folder).unwrap_or_default();
        if self.abilities.has_server {
            self.server = server_words(language, &folder);
        }
        self.key = self.key.clone().with_debug(&self.abilities);
        Ok(())
    }

    /// Builds an empty program with the best flags, then with lesser ones until it works.
    fn probe(&self, language: &Language, folder: &Path) -> Result<Abilities> {
        let work = tempfile::tempdir_in(folder).at("write in", folder)?;
        let main = format!("probe.{}", language.extensions[0]);
        for (name, text) in
            [(main.as_str(), language.probe.as_deref().unwrap_or("")), ("server.c", include_str!("server.c"))]
        {
            fs::write(work.path().join(name), text).at("write in", folder)?;
        }
        let succeeds =
            |command: &mut Command| ask(command.current_dir(work.path()).env("TMPDIR", work.path())).is_some();
        let has_object = matches!(&language.server, Some(Server::Link { compiler, .. })
            if cfg!(target_os = "linux") && succeeds(Command::new(compiler).args(["-x", "c", "-O2", "-fPIC", "-c", "server.c", "-o", "../server.o"])));
        let works = |abilities: &Abilities| {
            let flags = abilities.standard.iter().chain(&language.flags).chain(&abilities.static_flags);
            let server = if abilities.has_server { server_words(language, folder) } else { Vec::new() };
            let mut values = BTreeMap::from([("flags", os_words(flags)), ("server", server), ("includes", Vec::new())]);
            values.extend([
                ("out", os_words([work.path()])),
                ("main", os_words([&main])),
                ("sources", os_words([&main])),
            ]);
            let words = expand(&language.compile, &values);
            self.compiler.as_ref().is_some_and(|compiler| succeeds(Command::new(&compiler.path).args(&words[1..])))
        };
        let standards = language.standards.iter().cloned().map(Some).chain([None]);
        let candidates = standards.flat_map(|standard| {
            let links = language.static_flags.iter().cloned().chain([Vec::new()]).map(move |flags| (flags, has_object));
            let links = links.chain(has_object.then(|| (Vec::new(), false)));
            links.map(move |(static_flags, has_server)| Abilities {
                standard: standard.clone(),
                static_flags,
                has_server,
            })
        });
        let found = { candidates }.find(works);
        signals::check()?;
        super::compile::require_space(folder)?;
        found.ok_or_else(|| {
            let (compiler, install) = (&language.compile[0], &language.install);
            Error::NotInstalled(format!("`{compiler}` cannot build even an empty program; check the flags in your config file, or install {install}"))
        })
    }
}

fn server_words(language: &Language, folder: &Path) -> Vec<OsString> {
    match &language.server {
        Some(Server::Link { flag, .. }) => {
            expand(std::slice::from_ref(flag), &BTreeMap::from([("object", os_words([folder.join("server.o")]))]))
        }
        _ => Vec::new(),
    }
}
