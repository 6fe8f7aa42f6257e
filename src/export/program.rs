//! A program's files, made to stand without the folders around them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::draft::visible_files;
use super::names;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, folder_of, name_of, shown};
use crate::build::{
    Language, Languages, Source, language_and_main, library_modules, local_modules, own_module_folders, substitute,
};

/// It is thousands of lines long, and judges know it by this name, so it stays a file of its own.
pub const TESTLIB: &str = "testlib.h";
/// Headers that include each other many times over could otherwise grow without end.
const LARGEST_SOURCE: usize = 16 << 20;

#[derive(Clone)]
pub struct Program {
    /// Nothing for a folder that has its own `build` or `run` script.
    pub language: Option<std::sync::Arc<Language>>,
    pub main: String,
    /// By their paths within it.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Those of them that are executable.
    pub scripts: Vec<String>,
    /// Whether a header of the user's was pasted into one.
    pub has_pasted_header: bool,
}

/// The header that a line includes, and whether its name is in quotes.
fn included(line: &[u8]) -> Option<(&str, bool)> {
    let rest =
        str::from_utf8(line).ok()?.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    match rest.strip_prefix('"') {
        Some(quoted) => Some((quoted.split_once('"')?.0, true)),
        None => Some((rest.strip_prefix('<')?.split_once('>')?.0, false)),
    }
}

/// Pastes a C or C++ source's own headers into it.
struct Inliner<'a> {
    header_folders: &'a [PathBuf],
    /// The files being pasted, outermost first.
    open: Vec<PathBuf>,
    /// A header's place here numbers its include guard.
    seen: Vec<PathBuf>,
    testlib: Option<Vec<u8>>,
    has_pasted_header: bool,
    text: Vec<u8>,
}

impl Inliner<'_> {
    fn paste(&mut self, path: &Path) -> Result<()> {
        let real = path.canonicalize().at("read", path)?;
        if self.open.contains(&real) {
            return Ok(());
        }
        let content = fs::read(path).at("read", path)?;
        let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content);
        let is_once = |line: &[u8]| line.trim_ascii() == b"#pragma once";
        let lines = Vec::from_iter(content.split_inclusive(|&byte| byte == b'\n'));
        let needs_guard = lines.iter().any(|line| is_once(line));
        if needs_guard {
            self.seen.push(real.clone());
            let number = self.seen.iter().position(|seen| *seen == real).unwrap_or_default();
            self.text.extend(format!("#ifndef PASTED_HEADER_{number}\n#define PASTED_HEADER_{number}\n").bytes());
        }
        self.open.push(real);
        for line in lines.into_iter().filter(|line| !is_once(line)) {
            self.add_line(path, line)?;
        }
        self.open.pop();
        if (needs_guard || !self.open.is_empty()) && !self.text.ends_with(b"\n") {
            self.text.push(b'\n');
        }
        self.text.extend(if needs_guard { &b"#endif\n"[..] } else { b"" });
        if self.text.len() > LARGEST_SOURCE {
            bail!("{} is too large with its headers pasted in; include fewer", shown(path));
        }
        Ok(())
    }

    fn add_line(&mut self, path: &Path, line: &[u8]) -> Result<()> {
        let header = included(line).and_then(|(name, is_quoted)| {
            let folders = is_quoted
                .then(|| folder_of(path))
                .into_iter()
                .chain(self.header_folders.iter().map(|folder| &**folder));
            folders.map(|folder| folder.join(name)).find(|header| header.is_file())
        });
        match header {
            Some(header) if header.ends_with(TESTLIB) => {
                self.testlib = Some(fs::read(&header).at("read", &header)?);
                self.text.extend(format!("#include \"{TESTLIB}\"\n").bytes());
            }
            Some(header) => {
                self.has_pasted_header = true;
                self.paste(&header)?;
            }
            None => {
                self.text.extend(line);
                return Ok(());
            }
        }
        // A comment may start after the name, and go on below.
        let comment =
            memchr::memmem::find(line, b"/*").filter(|&start| !line[..start].windows(2).any(|two| two == b"//"));
        self.text.extend(comment.map_or(&[][..], |start| &line[start..]));
        Ok(())
    }
}

/// The files beside a Rust source that it declares as modules.
fn rust_modules(path: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let declared =
        text.lines().filter_map(|line| line.trim().trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    declared
        .map(|name| PathBuf::from(format!("{name}.rs")))
        .filter(|inner| folder_of(path).join(inner).is_file())
        .collect()
}

impl Program {
    /// One of the programs that come with `judge`.
    pub fn own(name: &str, text: String, languages: &Languages) -> Self {
        let (language, files) = (languages.by_code("c").cloned(), [(name.into(), text.into())].into());
        Self { language, main: name.into(), files, scripts: Vec::new(), has_pasted_header: false }
    }

    pub fn gather(source: &Source, languages: &Languages) -> Result<Self> {
        let Some(path) = source.path() else {
            bail!("`{}` is a command line, which cannot go into a package; name its source file alone", source.name);
        };
        let is_scripted =
            source.setting.trusted_with.is_some() && ["build", "run"].iter().any(|script| path.join(script).is_file());
        let mut program = Self {
            language: None,
            main: "run".into(),
            files: BTreeMap::new(),
            scripts: Vec::new(),
            has_pasted_header: false,
        };
        if !is_scripted {
            let Some((language, main)) = language_and_main(source, path, languages)? else {
                bail!("{} is not source code in a known language; name its source file", source.name);
            };
            (program.language, program.main) = (Some(language), main.to_string_lossy().into());
        }
        for (inner, file) in program.members(source, path)? {
            program.add(source, inner, &file)?;
        }
        Ok(program)
    }

    fn members(&mut self, source: &Source, path: &Path) -> Result<Vec<(String, PathBuf)>> {
        let Some(language) = self.language.clone().filter(|_| !path.is_dir()) else { return visible_files(path) };
        self.main = names::plain_file(&name_of(path));
        if !language.has_extension(self.main.as_ref()) || self.main.ends_with(".pypy") {
            let usual = language.extensions.iter().find(|extension| *extension != "pypy");
            self.main = format!("{}.{}", files::stem_of(self.main.as_ref()), usual.map_or("", String::as_str));
        }
        let mut modules = if language.imports.is_empty() { Vec::new() } else { local_modules(path, &language) };
        modules.extend(language.is_built_by_rustc().then(|| rust_modules(path)).into_iter().flatten());
        if let Some(above) = modules.iter().find(|inner| inner.starts_with("..")) {
            bail!("{} imports {}, which lies above it; move that file beside it", source.name, above.display());
        }
        let mut found = Vec::from_iter(modules.iter().map(|inner| (inner.clone(), folder_of(path).join(inner))));
        let folders = [source.setting.header_folders.clone(), own_module_folders()].concat();
        found.extend(library_modules(path, &modules, &language, &folders));
        let modules = found.into_iter().map(|(inner, file)| (inner.to_string_lossy().into(), file));
        Ok(modules.chain([(self.main.clone(), path.into())]).collect())
    }

    fn add(&mut self, source: &Source, inner: String, file: &Path) -> Result<()> {
        let setting = &source.setting;
        let is_source = self.language.as_ref().is_some_and(|language| language.has_extension(inner.as_ref()));
        let mut text = Vec::new();
        if self.is_c() && is_source {
            for definition in &setting.dialect.defines {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                text.extend(format!("#define {name} {value}\n").bytes());
            }
            let mut inliner = Inliner {
                header_folders: &setting.header_folders,
                open: Vec::new(),
                seen: Vec::new(),
                testlib: None,
                has_pasted_header: false,
                text,
            };
            inliner.paste(file)?;
            self.files.extend(inliner.testlib.map(|header| (TESTLIB.into(), header)));
            self.has_pasted_header |= inliner.has_pasted_header;
            text = inliner.text;
        } else if self.is_c() && [".h", ".hpp"].iter().any(|extension| inner.ends_with(extension)) {
            // Each source that includes it has it pasted in.
            return Ok(());
        } else {
            text = fs::read(file).at("read", file)?;
        }
        if self.language.is_none() && (files::is_executable(file) || inner == "build" || inner == "run") {
            self.scripts.push(inner.clone());
        }
        self.files.insert(inner, substitute(&text, &setting.constants));
        Ok(())
    }

    /// The code of its language, or of the language that that is a variant of. Empty for scripts.
    pub fn family(&self) -> &str {
        self.language.as_ref().map_or("", |language| language.variant_of.as_ref().unwrap_or(&language.code))
    }

    pub fn is_c(&self) -> bool {
        ["c", "cpp"].contains(&self.family())
    }

    /// Its text, if that is all of it but for testlib.
    pub fn only_source(&self) -> Option<&[u8]> {
        let is_alone = self.language.is_some() && self.files.keys().all(|name| *name == self.main || name == TESTLIB);
        self.files.get(&self.main).map(Vec::as_slice).filter(|_| is_alone)
    }

    /// Whether a file other than testlib holds this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.files
            .iter()
            .any(|(name, content)| name != TESTLIB && memchr::memmem::find(content, text.as_bytes()).is_some())
    }

    /// Gives the main file this name and its own extension, unless its language ties the name to a class.
    pub fn rename_main(&mut self, stem: &str) {
        let name = Path::new(stem).with_extension(Path::new(&self.main).extension().unwrap_or_default());
        let name = name.to_string_lossy().into_owned();
        let is_fixed = ["", "java", "kotlin"].contains(&self.family()) || self.main.contains('/');
        if !is_fixed
            && !self.files.contains_key(&name)
            && let Some(content) = self.files.remove(&self.main)
        {
            self.files.insert(name.clone(), content);
            self.main = name;
        }
    }

    pub fn write(&self, draft: &super::Draft, folder: &str) -> Result<()> {
        for (inner, content) in &self.files {
            let (path, content) = (format!("{folder}/{inner}"), content.clone());
            if self.scripts.contains(inner) { draft.put_script(&path, content)? } else { draft.put(&path, content)? }
        }
        Ok(())
    }
}
