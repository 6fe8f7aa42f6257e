//! Gathering the files of one program.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::language::{Language, Languages, Stage};
use super::{Source, executable, java, substitute};
use crate::base::error::{Context, Error, Result, bail};
use crate::base::files::{self, folder_of, name_of, shown, stem_of};
use crate::base::units::Size;

/// No source is larger; a file that is must be data, given by mistake.
const LARGEST_SOURCE: Size = Size::mib(64);

/// A program's files, by their paths within it.
#[derive(Default)]
pub struct Bundle {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The folder to compile in, if no copy is needed.
    pub in_place: Option<PathBuf>,
    pub main: PathBuf,
    /// The files to name to the compiler.
    pub sources: Vec<PathBuf>,
    /// The class to hand to the JVM.
    pub class: String,
    /// The user's files that were read.
    pub originals: Vec<PathBuf>,
    /// Its size before the problem added anything.
    pub own_size: Size,
}

impl Bundle {
    fn add(&mut self, inner: PathBuf, path: &Path) -> Result<()> {
        let file = fs::metadata(path).at("read", path)?;
        if !file.is_file() || file.len() > LARGEST_SOURCE.0 {
            bail!("{} is not a source file: it must be a regular file of at most {LARGEST_SOURCE}", shown(path));
        }
        self.files.insert(inner, fs::read(path).at("read", path)?);
        self.originals.push(path.into());
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        files::tree(folder)?.into_iter().try_for_each(|(inner, path)| self.add(inner, &path))
    }

    /// Writes the copy. Everything in it is executable, for the sake of scripts.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(inner, content)| {
            let path = folder.join(inner);
            fs::create_dir_all(folder_of(&path)).and_then(|()| executable::write(&path, content)).at("write", &path)
        })
    }

    /// Gives a file a new name within the bundle.
    fn rename(&mut self, old: &Path, new: PathBuf) {
        for name in self.sources.iter_mut().chain([&mut self.main]).filter(|name| *name == old) {
            name.clone_from(&new);
        }
        if let Some(content) = self.files.remove(old) {
            self.files.insert(new, content);
        }
    }
}

/// The language of a file, or the one that most of a folder's files have.
pub fn language_of(source: &Source, path: &Path, languages: &Languages) -> Result<Option<Arc<Language>>> {
    if let Some(code) = &source.language {
        let known = languages.by_code(code).cloned().map(Some);
        return known.ok_or_else(|| {
            Error::NotInstalled(format!("the language `{code}` is unknown; add it to the config file"))
        });
    }
    if !path.is_dir() {
        return Ok(languages.of(path).cloned());
    }
    let found: Vec<_> = files::tree(path)?.iter().filter_map(|(_, file)| languages.of(file)).collect();
    Ok(found
        .iter()
        .rev()
        .max_by_key(|language| found.iter().filter(|other| other.code == language.code).count())
        .map(|&found| found.clone()))
}

/// The names that follow one of the language's import words on a line.
pub fn imported_names(text: &[u8], language: &Language) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(text);
    let imports = text
        .lines()
        .filter_map(|line| Some(&line[language.imports.iter().filter_map(|word| line.find(word)).min()?..]));
    imports.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))).map(Into::into).collect()
}

/// The modules beside a source that it imports, directly or not. A module is a file or a folder.
pub fn local_modules(path: &Path, language: &Language) -> Vec<(PathBuf, PathBuf)> {
    let folder = folder_of(path);
    let mut found = vec![(PathBuf::from(name_of(path)), path.to_owned())];
    let mut seen = BTreeSet::from([String::new(), stem_of(path)]);
    let mut next = 0;
    while let Some((_, file)) = found.get(next) {
        next += 1;
        for name in imported_names(&fs::read(file).unwrap_or_default(), language) {
            if !seen.insert(name.clone()) {
                continue;
            }
            let single = language.extensions.iter().map(|extension| PathBuf::from(format!("{name}.{extension}")));
            let package = folder.join(&name).is_dir().then(|| files::tree(&folder.join(&name)).ok()).flatten();
            let inner = single.chain(package.into_iter().flatten().map(|(inner, _)| Path::new(&name).join(inner)));
            let modules = inner
                .map(|inner| (folder.join(&inner), inner))
                .filter(|(file, _)| language.has_extension(file) && file.is_file());
            found.extend(modules.map(|(file, inner)| (inner, file)));
        }
    }
    found.split_off(1)
}

/// Gathers a folder that its own `build` and `run` scripts make into a program.
pub fn gather_scripted(source: &Source, folder: &Path) -> Result<Bundle> {
    let mut bundle = Bundle { main: "run".into(), ..Bundle::default() };
    bundle.add_folder(folder)?;
    bundle.files.values_mut().for_each(|content| *content = substitute(content, &source.setting.constants));
    Ok(bundle)
}

pub fn gather(source: &Source, path: &Path, language: &Language) -> Result<Bundle> {
    let setting = &source.setting;
    let mut bundle = Bundle::default();
    let single: Option<PathBuf> = path.file_name().filter(|_| !path.is_dir()).map(Into::into);
    match &single {
        Some(name) => bundle.add(name.clone(), path)?,
        None => bundle.add_folder(path)?,
    }
    bundle.own_size = Size(bundle.files.values().map(|content| content.len() as u64).sum());
    let folders = [language.code.as_str()].into_iter().chain(setting.include_default.then_some("default"));
    let included = folders.filter_map(|name| Some(setting.include.as_ref()?.join(name))).find(|folder| folder.is_dir());
    included.iter().try_for_each(|folder| bundle.add_folder(folder))?;
    let is_source = |name: &&PathBuf| language.has_extension(name) || Some(*name) == single.as_ref();
    bundle.sources = bundle.files.keys().filter(is_source).cloned().collect();
    bundle.main = main_file(source, &bundle.sources, single.as_ref())?;
    if single.is_some() && !language.imports.is_empty() {
        for (inner, file) in local_modules(path, language) {
            if !bundle.files.contains_key(&inner) {
                bundle.add(inner, &file)?;
            }
        }
    }
    let mut changed = false;
    for content in bundle.files.values_mut().filter(|_| !setting.constants.is_empty()) {
        let replaced = substitute(content, &setting.constants);
        changed |= replaced != *content;
        *content = replaced;
    }
    let alone = single.is_some() && included.is_none();
    match language.stage {
        Stage::InPlace if alone && !changed => bundle.in_place = Some(folder_of(path).canonicalize().at("read", path)?),
        Stage::Copy if alone => name_safely(&mut bundle, language),
        Stage::Java => name_after_classes(&mut bundle, source),
        _ => {}
    }
    Ok(bundle)
}

fn main_file(source: &Source, sources: &[PathBuf], single: Option<&PathBuf>) -> Result<PathBuf> {
    let named =
        |name: &str| sources.iter().find(|file| *file == Path::new(name) || stem_of(file).eq_ignore_ascii_case(name));
    let chosen = match source.entry.as_deref().and_then(named) {
        Some(entry) => Some(entry),
        None => named("__main__").or_else(|| named("main")).or(single).or(sources.first()),
    };
    chosen.cloned().ok_or_else(|| Error::BadInput("it holds no source file of its language".into()))
}

/// Judges rename a submission, so its own name must not matter: `heapq.py` still imports the real `heapq`.
fn name_safely(bundle: &mut Bundle, language: &Language) {
    let main = bundle.main.clone();
    let imports_itself = imported_names(&bundle.files[&main], language).contains(&stem_of(&main));
    match &language.rename {
        Some(name) => bundle.rename(&main, name.into()),
        None if imports_itself => bundle.rename(&main, format!("_{}", name_of(&main)).into()),
        None => {}
    }
}

fn name_after_classes(bundle: &mut Bundle, source: &Source) {
    // Judges take Java as text from a form, so a BOM or comments in another encoding do not reach javac.
    for (_, content) in
        bundle.files.iter_mut().filter(|(name, _)| name.extension().is_some_and(|extension| extension == "java"))
    {
        *content = String::from_utf8_lossy(content).trim_start_matches('\u{feff}').into();
    }
    let mut classes = Vec::new();
    for file in bundle.sources.clone() {
        let names = java::names(&String::from_utf8_lossy(&bundle.files[&file]));
        let public = names
            .public_class
            .as_ref()
            .filter(|name| name.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c)));
        let class = names.main_class.as_ref().or(public).cloned().unwrap_or_else(|| stem_of(&file));
        classes.push((names.main_class.is_some(), file == bundle.main, names.qualified(&class)));
        bundle
            .rename(&file, file.with_file_name(format!("{}.java", public.cloned().unwrap_or_else(|| stem_of(&file)))));
    }
    let given = source.entry.clone().filter(|entry| !entry.ends_with(".java"));
    bundle.class = given.or_else(|| Some(classes.into_iter().max()?.2)).unwrap_or_default();
}
