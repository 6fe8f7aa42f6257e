//! What a compiler can do, found by building an empty program with it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::language::{Language, Server};
use super::toolchain::{Executable, ask, expand, os_words, server_words};
use crate::base::error::{Context, Error, Result};
use crate::base::files::folder_of;
use crate::run::{Access, signals};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Abilities {
    pub standard: Option<String>,
    pub static_flags: Vec<String>,
    pub has_server: bool,
    /// Those of the language's optional flags that it does not take.
    pub lacking: Vec<String>,
    /// Where its shared libraries are, if not among the system's.
    pub library_folders: Vec<PathBuf>,
}

impl Abilities {
    /// The standard and the language's own flags, as far as the compiler takes them.
    pub fn flags<'a>(&'a self, language: &'a Language) -> impl Iterator<Item = &'a String> {
        self.standard.iter().chain(language.flags.iter().filter(|flag| !self.lacking.contains(flag)))
    }
}

struct Prober<'a> {
    language: &'a Language,
    compiler: Option<&'a Executable>,
    /// Where the fork server's object file is kept.
    folder: &'a Path,
    work: &'a Path,
    main: String,
}

impl Prober<'_> {
    fn ask(&self, command: &mut Command) -> Option<String> {
        ask(command.current_dir(self.work).env("TMPDIR", self.work))
    }

    /// What the compiler says, if it builds the program.
    fn build(&self, abilities: &Abilities) -> Option<String> {
        let flags = abilities.flags(self.language).chain(&abilities.static_flags);
        let server = if abilities.has_server { server_words(self.language, self.folder) } else { Vec::new() };
        let values = BTreeMap::from([
            ("flags", os_words(flags)),
            ("server", server),
            ("includes", Vec::new()),
            ("out", os_words([self.work])),
            ("main", os_words([&self.main])),
            ("sources", os_words([&self.main])),
        ]);
        self.ask(Command::new(&self.compiler?.path).args(&expand(&self.language.compile, &values)[1..]))
    }

    fn build_server(&self) -> bool {
        match &self.language.server {
            Some(Server::Link { compiler, .. }) if cfg!(target_os = "linux") => {
                let words = ["-x", "c", "-O2", "-fPIC", "-c", "server.c", "-o", "../server.o"];
                self.ask(Command::new(compiler).args(words)).is_some()
            }
            _ => false,
        }
    }

    /// From the best to the least, each without the optional flags.
    fn candidates(&self, has_object: bool) -> Vec<Abilities> {
        let (language, mut candidates) = (self.language, Vec::new());
        for standard in language.standards.iter().cloned().map(Some).chain((!language.needs_standard).then_some(None)) {
            let plain = Abilities { standard, lacking: language.optional_flags.clone(), ..Abilities::default() };
            for static_flags in language.static_flags.iter().cloned().chain([Vec::new()]) {
                candidates.push(Abilities { static_flags, has_server: has_object, ..plain.clone() });
            }
            candidates.extend(has_object.then_some(plain));
        }
        candidates
    }

    /// clang passes over some of GCC's flags with a warning that names them.
    fn lacking(&self, working: &Abilities) -> Vec<String> {
        let optional = &self.language.optional_flags;
        let takes = |tried: &[String]| {
            let lacking = optional.iter().filter(|flag| !tried.contains(flag)).cloned().collect();
            let said = self.build(&Abilities { lacking, ..working.clone() });
            said.is_some_and(|said| !tried.iter().any(|flag| said.contains(flag)))
        };
        if optional.is_empty() || takes(optional) {
            return Vec::new();
        }
        optional.iter().filter(|flag| !takes(std::slice::from_ref(flag))).cloned().collect()
    }

    /// A compiler that was installed elsewhere has libraries that the loader may not find, and a program may not read.
    fn library_folders(&self) -> Vec<PathBuf> {
        let Some(compiler) = self.compiler else { return Vec::new() };
        let mut folders = Vec::new();
        for library in &self.language.shared_libraries {
            let printed = self.ask(Command::new(&compiler.path).arg(format!("-print-file-name={library}")));
            let path = printed.map(|printed| PathBuf::from(printed.trim())).filter(|path| path.is_absolute());
            let Some(real) = path.and_then(|path| path.canonicalize().ok()) else { continue };
            if !Access::is_system(&real) && !folders.iter().any(|known| known == folder_of(&real)) {
                folders.push(folder_of(&real).to_owned());
            }
        }
        // A program's own search path comes first, and conda's compilers put their installation's `lib` there.
        if !folders.is_empty() {
            let is_own =
                |part: &&PathBuf| part.ends_with("lib") && folders.iter().any(|folder| folder.starts_with(part));
            folders.extend(compiler.read.iter().filter(is_own).find(|part| !folders.contains(part)).cloned());
        }
        folders
    }
}

/// Builds an empty program with the best flags, then with lesser ones until it works.
pub fn probe(language: &Language, compiler: Option<&Executable>, folder: &Path) -> Result<Abilities> {
    let work = tempfile::tempdir_in(folder).at("write in", folder)?;
    let main = format!("probe.{}", language.extensions[0]);
    for (name, text) in [
        (main.as_str(), language.probe.as_deref().unwrap_or("")),
        ("server.c", include_str!("server.c")),
        ("kernel.h", include_str!("kernel.h")),
    ] {
        fs::write(work.path().join(name), text).at("write in", folder)?;
    }
    let prober = Prober { language, compiler, folder, work: work.path(), main };
    let working = prober.candidates(prober.build_server()).into_iter().find(|own| prober.build(own).is_some());
    let found = working.map(|own| Abilities {
        lacking: prober.lacking(&own),
        library_folders: prober.library_folders(),
        ..own
    });
    signals::check()?;
    super::compile::require_space(folder)?;
    found.ok_or_else(|| {
        let start = format!("`{}` cannot build even an empty program", language.compile[0]);
        match language.standards.first().filter(|_| language.needs_standard) {
            Some(standard) => Error::BadInput(format!("{start} with {standard}; give --std another standard")),
            None => Error::NotInstalled(format!(
                "{start}; check the flags in your config file, or install {}",
                language.install
            )),
        }
    })
}
