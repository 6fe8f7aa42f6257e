//! The files that a source imports, beside it or in a library's folder, found from its text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::language::{Language, Stage};
use super::toolchain::path_list;
use crate::base::files::{self, folder_of, name_of, stem_of};
use crate::run::Access;

/// The rest of each line from its first import word on.
fn import_lines<'a>(text: &'a str, language: &'a Language) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(|line| {
        let start = language.imports.iter().filter_map(|word| line.find(word)).min()?;
        Some(&line[start..])
    })
}

/// The names that follow one of the language's import words on a line.
pub fn imported_names(text: &[u8], language: &Language) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(text);
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
    let names = import_lines(&text, language).flat_map(|line| line.split(is_separator));
    names.filter(|name| !name.is_empty()).map(Into::into).collect()
}

/// The relative paths that follow an import word on a line. Of `"$here/lib.sh"` that is `lib.sh`.
fn imported_paths(text: &[u8], language: &Language) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(text);
    let mut paths = BTreeSet::new();
    for line in import_lines(&text, language) {
        let quoted = line.split(['"', '\'', '`']);
        let bare = line.split(|c: char| c.is_whitespace() || "\"'`();|&<>".contains(c));
        for word in quoted.chain(bare) {
            let after_variable =
                word.rfind(['$', '}']).map_or(word, |place| word[place..].split_once('/').map_or("", |(_, rest)| rest));
            let path = after_variable.trim_start_matches('/');
            if path.contains(char::is_alphanumeric) {
                paths.insert(path.into());
            }
        }
    }
    paths
}

/// A path without `.`, and with `..` only at its start.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

/// The source files that a module's name stands for in `folder`: one file, or all in a folder.
fn files_of_module(folder: &Path, name: &Path, language: &Language) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = language.extensions.iter().map(|end| name.with_added_extension(end)).collect();
    if name.file_name().is_some() && folder.join(name).is_dir() {
        let inside = files::tree(&folder.join(name)).unwrap_or_default();
        found.extend(inside.into_iter().map(|(inner, _)| name.join(inner)));
    }
    found.retain(|inner| language.has_extension(inner) && folder.join(inner).is_file());
    found
}

/// Whether a file that is imported by its path is code. A data file that a script names is not brought along.
fn is_loadable(file: &Path, language: &Language) -> bool {
    let has_fitting_name = file.extension().is_none_or(|end| end == "json" || end == "inc");
    file.is_file() && (language.has_extension(file) || has_fitting_name && !files::is_binary(file))
}

/// Whether a file that has a standard module's name is another program, and not meant to replace that module.
fn is_another_program(file: &Path) -> bool {
    let is_listed = |folder: &Path| folder.ends_with("submissions") || folder.ends_with("solutions");
    if file.canonicalize().is_ok_and(|file| file.ancestors().skip(1).take(2).any(is_listed)) {
        return true;
    }
    let content = fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&content);
    let stem = stem_of(file);
    let imports_itself = text.contains(&format!("import {stem}")) || text.contains(&format!("from {stem} "));
    let prints = text.lines().any(|line| line.starts_with("print("));
    imports_itself || prints || ["input()", "stdin", "open(0", "void main"].iter().any(|sign| text.contains(sign))
}

/// The modules that a source imports, directly or not, by their paths from its folder.
pub fn local_modules(path: &Path, language: &Language) -> Vec<PathBuf> {
    // A first line may have chosen the language, as Python 2 for a `.py` file. Its modules are named like it.
    let mut language = language.clone();
    language.extensions.extend(path.extension().map(|end| end.to_string_lossy().into()));
    let (folder, language) = (folder_of(path), &language);
    let mut found = vec![PathBuf::from(name_of(path))];
    let mut seen_names = BTreeSet::from([stem_of(path)]);
    let mut next = 0;
    while let Some(importer) = found.get(next).cloned() {
        next += 1;
        let text = fs::read(folder.join(&importer)).unwrap_or_default();
        let mut modules = Vec::new();
        for name in imported_names(&text, language) {
            if seen_names.insert(name.clone()) {
                let files = files_of_module(folder, Path::new(&name), language);
                let is_program = |inner: &PathBuf| is_another_program(&folder.join(inner));
                if files.is_empty() || !language.is_standard_module(&name) || !files.iter().any(is_program) {
                    modules.extend(files);
                }
            }
        }
        if language.imports_by_path {
            for written in imported_paths(&text, language) {
                // Node starts from the importing file's folder, and a shell from the program's.
                for inner in [folder_of(&importer).join(&written), written.into()].map(|inner| tidied(&inner)) {
                    modules.extend(files_of_module(folder, &inner, language));
                    let choices = [inner.with_added_extension("json"), inner];
                    modules.extend(choices.into_iter().filter(|inner| is_loadable(&folder.join(inner), language)));
                }
            }
        }
        for module in modules {
            if !found.contains(&module) {
                found.push(module);
            }
        }
    }
    found.split_off(1)
}

/// The modules in `folders` that a source or its `local` modules import, directly or not: each by its path from its
/// folder, and its file. Only a language that imports by name has any, and none replaces a local or a standard one.
pub fn library_modules(
    path: &Path,
    local: &[PathBuf],
    language: &Language,
    folders: &[PathBuf],
) -> Vec<(PathBuf, PathBuf)> {
    if folders.is_empty() || language.stage != Stage::Copy || language.imports_by_path {
        return Vec::new();
    }
    let mut language = language.clone();
    language.extensions.extend(path.extension().map(|end| end.to_string_lossy().into()));
    let mut unread = Vec::from_iter(local.iter().map(|inner| folder_of(path).join(inner)).chain([path.into()]));
    let mut seen_names =
        BTreeSet::from_iter(local.iter().filter_map(|inner| Some(stem_of(inner.iter().next()?.as_ref()))));
    let mut found = BTreeMap::new();
    while let Some(importer) = unread.pop() {
        for name in imported_names(&fs::read(importer).unwrap_or_default(), &language) {
            if language.is_standard_module(&name) || !seen_names.insert(name.clone()) {
                continue;
            }
            let modules = folders.iter().map(|folder| (folder, files_of_module(folder, name.as_ref(), &language)));
            let Some((folder, files)) = { modules }.find(|(_, files)| !files.is_empty()) else { continue };
            for inner in files.into_iter().filter(|inner| *inner != Path::new(&name_of(path))) {
                unread.push(folder.join(&inner));
                found.insert(inner.clone(), folder.join(inner));
            }
        }
    }
    found.into_iter().collect()
}

/// The folders of `PYTHONPATH` that hold the user's own modules, and not installed packages.
pub fn own_module_folders() -> Vec<PathBuf> {
    let mut folders = path_list("PYTHONPATH");
    folders.retain(|folder| !name_of(folder).ends_with("-packages") && !Access::is_system(folder));
    folders
}
