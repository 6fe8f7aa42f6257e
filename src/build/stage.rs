//! Gathering the files of one program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::entry::{self, Entry};
use super::language::{Language, Stage};
use super::{Languages, Source, dependencies, executable, formats, java, modules, substitute};
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, folder_of, shown, stem_of};
use crate::base::units::Size;

/// No source is larger; a file that is must be data, given by mistake.
const LARGEST_SOURCE: Size = Size::mib(64);

/// A program's files, by their paths within it.
#[derive(Default)]
pub struct Bundle {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The folder to compile in, if no copy is needed.
    pub in_place: Option<PathBuf>,
    /// The source's own folder, if it is compiled in a copy only because its text had to be changed, or a grader added.
    pub home: Option<PathBuf>,
    pub main: PathBuf,
    /// Whether `main` is more than the first source by name.
    pub has_chosen_main: bool,
    /// The name that `main` has for the user, if the copy has another.
    pub main_alias: Option<PathBuf>,
    /// The files to name to the compiler.
    pub sources: Vec<PathBuf>,
    /// The class to hand to the JVM.
    pub class: String,
    /// The user's files that were read.
    pub originals: Vec<PathBuf>,
    /// Those of its files that it finds in its scratch folder.
    pub data: Vec<PathBuf>,
    /// Its size before the problem added anything.
    pub own_size: Size,
}

impl Bundle {
    pub(super) fn add(&mut self, inner: PathBuf, path: &Path) -> Result<()> {
        let file = fs::metadata(path).at("read", path)?;
        if !file.is_file() || file.len() > LARGEST_SOURCE.0 {
            bail!("{} is not a source file: it must be a regular file of at most {LARGEST_SOURCE}", shown(path));
        }
        self.files.insert(inner, fs::read(path).at("read", path)?);
        self.originals.push(path.into());
        Ok(())
    }

    /// Adds all but the hidden files: a copy of an answer would be as good as the answer.
    fn add_folder(&mut self, folder: &Path, hidden: &[Arc<Path>]) -> Result<()> {
        for (inner, path) in files::tree(folder)? {
            if !dependencies::is_hidden(&path, hidden) {
                self.add(inner, &path)?;
            }
        }
        Ok(())
    }

    /// Adds the modules that the source at `path` imports, from beside it or from `libraries`.
    fn add_modules(
        &mut self,
        path: &Path,
        language: &Language,
        libraries: &[PathBuf],
        hidden: &[Arc<Path>],
    ) -> Result<()> {
        let (folder, local) = (folder_of(path), modules::local_modules(path, language));
        let from_libraries = modules::library_modules(path, &local, language, libraries);
        for (inner, file) in local.into_iter().map(|inner| (inner.clone(), folder.join(inner))).chain(from_libraries) {
            if !self.files.contains_key(&inner) && !dependencies::is_hidden(&file, hidden) {
                self.add(inner, &file)?;
            }
        }
        // A module above the source's folder makes the copy start that much higher.
        let climb = |inner: &Path| inner.components().take_while(|part| *part == Component::ParentDir).count();
        let height = self.files.keys().map(|inner| climb(inner)).max().unwrap_or(0);
        if height > 0 {
            let real = folder.canonicalize().at("read", folder)?;
            let names: Vec<_> = real.iter().skip(1).collect();
            let way_down = &names[names.len().saturating_sub(height)..];
            let moved = |inner: &PathBuf| -> PathBuf {
                let kept = &way_down[..way_down.len().saturating_sub(climb(inner))];
                kept.iter().copied().chain(inner.iter().skip(climb(inner))).collect()
            };
            self.files =
                std::mem::take(&mut self.files).into_iter().map(|(inner, text)| (moved(&inner), text)).collect();
            self.sources = self.sources.iter().map(moved).collect();
            self.main = moved(&self.main);
        }
        Ok(())
    }

    /// Writes the copy. Everything in it is executable, for the sake of scripts.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(inner, content)| {
            let path = folder.join(inner);
            fs::create_dir_all(folder_of(&path)).and_then(|()| executable::write(&path, content)).at("write", &path)
        })
    }

    /// Gives a file a new name within the bundle.
    pub fn rename(&mut self, old: &Path, new: PathBuf) {
        for name in self.sources.iter_mut().chain([&mut self.main]).filter(|name| *name == old) {
            name.clone_from(&new);
        }
        if let Some(content) = self.files.remove(old) {
            self.files.insert(new, content);
        }
    }
}

/// Gathers a folder that its own `build` and `run` scripts make into a program.
pub fn gather_scripted(source: &Source, folder: &Path) -> Result<Bundle> {
    let mut bundle = Bundle { main: "run".into(), ..Bundle::default() };
    bundle.add_folder(folder, &[])?;
    bundle.files.values_mut().for_each(|content| *content = substitute(content, &source.setting.constants));
    bundle.data.extend(bundle.files.keys().filter(|_| source.setting.runs_among_its_data).cloned());
    Ok(bundle)
}

pub fn gather(source: &Source, path: &Path, entry: &Entry, all: &Languages, hidden: &[Arc<Path>]) -> Result<Bundle> {
    let (setting, language) = (&source.setting, &*entry.language);
    // A source that was given from inside a hidden folder is not hidden from itself.
    let hidden = if path.is_dir() || !language.imports.is_empty() {
        let real = path.canonicalize().at("read", path)?;
        hidden.iter().filter(|hidden| !real.starts_with(hidden)).cloned().collect()
    } else {
        Vec::new()
    };
    let mut bundle = Bundle::default();
    let single: Option<PathBuf> = path.file_name().filter(|_| !path.is_dir()).map(Into::into);
    match &single {
        Some(name) => bundle.add(name.clone(), path)?,
        None => bundle.add_folder(path, &hidden)?,
    }
    bundle.own_size = Size(bundle.files.values().map(|content| content.len() as u64).sum());
    let folders = language.codes().chain(setting.include_default.then_some("default"));
    let included = folders.filter_map(|name| Some(setting.include.as_ref()?.join(name))).find(|folder| folder.is_dir());
    included.iter().try_for_each(|folder| bundle.add_folder(folder, &[]))?;
    let is_source = |name: &&PathBuf| language.has_extension(name) || Some(*name) == single.as_ref();
    bundle.sources = bundle.files.keys().filter(is_source).cloned().collect();
    choose_main(&mut bundle, source, entry, single.as_ref())?;
    if single.is_some() && !language.imports.is_empty() {
        bundle.add_modules(path, language, &setting.header_folders, &hidden)?;
    }
    let is_graded = setting.graders.add_to(&mut bundle, language, all)?;
    if setting.runs_among_its_data {
        bundle
            .data
            .extend(bundle.files.keys().filter(|name| !language.has_extension(name) && **name != bundle.main).cloned());
    }
    if is_graded && single.is_some() {
        bundle.home = Some(folder_of(path).canonicalize().at("read", path)?);
    }
    let mut changed = false;
    for content in bundle.files.values_mut().filter(|_| !setting.constants.is_empty()) {
        let replaced = substitute(content, &setting.constants);
        changed |= replaced != *content;
        *content = replaced;
    }
    let alone = single.is_some() && included.is_none() && !is_graded;
    for content in bundle.files.values_mut().filter(|_| language.windows_formats) {
        let rewritten = formats::without_windows_formats(content);
        if rewritten != *content {
            (*content, changed) = (rewritten, true);
            if alone {
                bundle.home = Some(folder_of(path).canonicalize().at("read", path)?);
            }
        }
    }
    match language.stage {
        Stage::InPlace if alone && !changed => bundle.in_place = Some(folder_of(path).canonicalize().at("read", path)?),
        Stage::InPlace => {}
        Stage::Copy => name_safely(&mut bundle, language, alone),
        Stage::Java => java::name_after_classes(&mut bundle, source)?,
    }
    Ok(bundle)
}

fn choose_main(bundle: &mut Bundle, source: &Source, entry: &Entry, single: Option<&PathBuf>) -> Result<()> {
    let wanted = source.entry.as_deref().map(Path::new).filter(|wanted| entry.language.has_extension(wanted));
    if let Some(wanted) = wanted.filter(|wanted| !bundle.files.contains_key(*wanted)) {
        bail!("its entry point {} is not among its files", wanted.display());
    }
    let start = entry.start.as_ref().filter(|start| !entry.language.links_sources() && bundle.sources.contains(start));
    let chosen = entry::marked_main(source, &bundle.sources).or(single).or(start);
    let Some(main) = chosen.or(bundle.sources.first()) else { bail!("it holds no source file of its language") };
    bundle.has_chosen_main = chosen.is_some();
    bundle.main = main.clone();
    Ok(())
}

/// Judges rename a submission, so its own name must not matter: `heapq.py` still imports the real `heapq`, and so
/// does the library.
fn name_safely(bundle: &mut Bundle, language: &Language, alone: bool) {
    let (main, stem) = (bundle.main.clone(), stem_of(&bundle.main));
    let imports_itself = || alone && modules::imported_names(&bundle.files[&main], language).contains(&stem);
    if let Some(name) = language.rename.as_ref().filter(|_| alone) {
        bundle.rename(&main, name.into());
    } else if language.is_standard_module(&stem) || !language.imports_by_path && imports_itself() {
        // No module's name has a dot in it.
        let safe = main.with_extension("main").with_added_extension(main.extension().unwrap_or_default());
        bundle.rename(&main, safe);
        bundle.main_alias = Some(main);
    }
}
