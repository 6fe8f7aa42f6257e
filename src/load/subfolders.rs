//! Which folders within a plain folder hold its cases, and which are other problems.
//!
//! A plain folder says nothing of itself. It may be one problem, a contest, or a whole home.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::keys::Keys;
use super::layout::{self, Side};
use super::loose::is_searched;
use super::store::ORIGINS;
use super::{SETTINGS, is_problem};
use crate::base::files::{self, name_of, stem_of};
use crate::base::text;
use crate::build::Languages;

/// What contestants call the programs that they keep beside a solution.
pub const HELPERS: &str = "brute bruteforce check checker enumerator gen generator interactor naive reference slow \
    template validate validator";
/// More words in the name of a program that makes or answers cases.
const MAKERS: &str = "create generate make ref stress";
/// Folders that hold a problem's own cases, whatever else they hold.
const CASE_FOLDERS: [&str; 8] = ["test", "testcase", "testdata", "case", "data", "sample", "example", "secret"];
/// A folder is judged by this many of its entries, so that a source in a large home is still quick to test.
const ENTRIES_SEEN: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    NoCases,
    Cases,
    /// One or more problems with settings, solutions or a spec of their own.
    Problems,
}

/// Whether a file is a source, and not by its name a generator or the like.
pub fn is_solution(path: &Path, languages: &Languages) -> bool {
    // Looking at the start of a pipe would wait for ever.
    if layout::read(&name_of(path)).is_some() || !path.is_file() {
        return false;
    }
    let stem = stem_of(path).to_lowercase();
    let is_helper = |word: &str| HELPERS.split_whitespace().chain(MAKERS.split(' ')).any(|helper| helper == word);
    languages.of(path).is_some() && !stem.split(|letter: char| !letter.is_alphabetic()).any(is_helper)
}

fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "spec")
}

fn is_input(path: &Path) -> bool {
    layout::read(&name_of(path)).is_some_and(|file| file.side == Side::Input)
        && path.is_file()
        && !files::is_binary(path)
}

pub fn has_usual_name(folder: &Path) -> bool {
    let name = name_of(folder).to_lowercase();
    let word: String = name.chars().filter(|letter| letter.is_alphabetic()).collect();
    CASE_FOLDERS.contains(&word.trim_end_matches('s')) || layout::folder_side(&name).is_some()
}

fn has_solutions(folder: &Path) -> bool {
    ["solutions", "submissions"].iter().any(|name| folder.join(name).is_dir())
}

/// Whether `--out` made this folder, and its settings only repeat that command's options.
pub fn is_saved(folder: &Path) -> bool {
    let has_only_options = |keys: Keys| {
        [keys.name, keys.url, keys.like, keys.bundled].iter().all(Option::is_none)
            && keys.groups.is_empty()
            && keys.generated.is_empty()
    };
    let settings = folder.join(SETTINGS);
    folder.join(ORIGINS).is_file() && settings.is_file() && Keys::read(&settings).is_ok_and(has_only_options)
}

/// A folder with no settings, and what lies in it.
pub struct Plain<'a> {
    languages: &'a Languages,
    /// In no order, since there may be very many.
    pub files: Vec<PathBuf>,
    /// Those that are searched, in natural order.
    pub folders: Vec<PathBuf>,
    /// Whether someone works on a problem here, so that what `--out` saved within it is part of that.
    pub is_workplace: bool,
}

impl<'a> Plain<'a> {
    pub fn new(root: &Path, languages: &'a Languages) -> Self {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for entry in std::fs::read_dir(root).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir()) {
                folders.extend(is_searched(&path).then_some(path));
            } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                files.push(path);
            }
        }
        folders.sort_by(|left, right| text::natural_order(&name_of(left), &name_of(right)));
        let is_work = |file: &PathBuf| is_spec(file) || is_input(file) || is_solution(file, languages);
        Self { languages, is_workplace: has_solutions(root) || files.iter().any(is_work), files, folders }
    }

    fn has_inputs(&self) -> bool {
        self.files.iter().any(|file| is_input(file))
    }

    pub fn has_settings(&self, folder: &Path) -> bool {
        is_problem(folder) && !(self.is_workplace && is_saved(folder))
    }

    /// Whether cases in this folder of it would be another problem's.
    pub fn is_foreign(&self, folder: &Path) -> bool {
        self.has_settings(folder) || !has_usual_name(folder) && self.survey(folder).has_own_work
    }

    pub fn has_cases_besides(&self, folder: &Path) -> bool {
        self.has_inputs()
            || self.folders.iter().any(|other| other != folder && self.content_of(other) == Content::Cases)
    }

    pub fn content_of(&self, folder: &Path) -> Content {
        if self.has_settings(folder) {
            return Content::Problems;
        }
        match self.survey(folder) {
            Survey { has_cases: true, has_own_work: true } if !has_usual_name(folder) => Content::Problems,
            Survey { has_cases: true, .. } => Content::Cases,
            _ if has_solutions(folder) || self.has_problem_inside(folder) => Content::Problems,
            _ => Content::NoCases,
        }
    }

    /// A problem's cases may all be generated, and then it has no file that looks like one.
    fn has_problem_inside(&self, folder: &Path) -> bool {
        !has_usual_name(folder)
            && files::entries(folder).unwrap_or_default().iter().any(|inner| inner.is_dir() && self.has_settings(inner))
    }

    fn survey(&self, folder: &Path) -> Survey {
        let (mut has_input, mut has_named_file, mut has_own_work) = (false, false, false);
        let is_entered = |entry: &DirEntry| entry.depth() == 0 || is_searched(entry.path());
        let walk = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_entered);
        for entry in walk.take(ENTRIES_SEEN).flatten() {
            let path = entry.path();
            if entry.file_type().is_dir() {
                has_own_work = has_own_work || has_solutions(path) || self.has_settings(path);
            } else if let Some(file) = layout::read(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy()) {
                has_input |= file.side == Side::Input && entry.file_type().is_file();
                // A file whose name is a bare number is a case only beside an answer.
                has_named_file |= !name_of(path).bytes().all(|byte| byte.is_ascii_digit());
            } else {
                has_own_work = has_own_work || is_spec(path) || is_solution(path, self.languages);
            }
        }
        Survey { has_cases: has_input && has_named_file, has_own_work }
    }
}

struct Survey {
    has_cases: bool,
    /// Whether it has settings, solutions or a spec, at any depth.
    has_own_work: bool,
}

/// The problems that a path stands for: itself, those in its `cases/` folder, or those in it.
pub fn problems_in(path: &Path, languages: &Languages) -> Vec<PathBuf> {
    if !path.is_dir() || is_problem(path) {
        return vec![path.into()];
    }
    let top = Plain::new(path, languages);
    let shelf = Plain::new(&path.join("cases"), languages);
    let is_shelved = |folder: &PathBuf| {
        shelf.content_of(folder) == Content::Problems || path.join("solutions").join(name_of(folder)).is_dir()
    };
    let (holder, is_one_itself) = if shelf.folders.iter().any(is_shelved) {
        (&shelf, top.has_inputs() || shelf.has_inputs())
    } else if top.folders.iter().any(|folder| top.content_of(folder) == Content::Problems) {
        let has_own_folder = top.folders.iter().any(|folder| {
            (has_usual_name(folder) || has_solutions(path) || is_saved(folder))
                && top.content_of(folder) == Content::Cases
        });
        (&top, top.has_inputs() || has_own_folder)
    } else {
        return vec![path.into()];
    };
    let mut problems = Vec::from_iter(is_one_itself.then(|| path.to_owned()));
    for folder in &holder.folders {
        match holder.content_of(folder) {
            Content::NoCases => {}
            Content::Cases if is_one_itself => {}
            // A link could lead back here.
            _ if folder.is_symlink() => problems.push(folder.clone()),
            _ => problems.extend(problems_in(folder, languages)),
        }
    }
    if problems.is_empty() { vec![path.into()] } else { problems }
}
