//! The solutions that come with a folder of cases.

use std::path::{Path, PathBuf};

use super::description::Description;
use crate::base::error::Result;
use crate::base::files::{self, name_of, shown};
use crate::build::{Languages, Source};
use crate::problem::{Entry, Expectation, Rule};

/// Each program in each folder under `home`, as `folder/program`, with the accepted ones first.
pub fn programs_in(home: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut folders = files::entries(home)?;
    folders.retain(|folder| folder.is_dir() && !folder.ends_with("__pycache__"));
    folders.sort_by_key(|folder| !folder.ends_with("accepted"));
    let mut programs = Vec::new();
    for folder in folders {
        for program in files::entries(&folder)? {
            let is_header = program
                .extension()
                .is_some_and(|extension| ["h", "hpp", "md", "txt"].iter().any(|other| extension == *other));
            if !is_header && !name_of(&program).ends_with('~') && !program.ends_with("__pycache__") {
                programs.push((format!("{}/{}", name_of(&folder), name_of(&program)), program));
            }
        }
    }
    Ok(programs)
}

pub fn folder_of_entry(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// Nothing is expected of the solutions in a folder of an unknown name, so a slip in one must not go unnoticed.
pub fn misspelling(home: &Path, folder: &str) -> Option<String> {
    const USUAL: [&str; 5] =
        ["accepted", "wrong_answer", "time_limit_exceeded", "memory_limit_exceeded", "run_time_error"];
    let is_near = |usual: &&str| strsim::damerau_levenshtein(usual, &folder.to_lowercase()) <= 2;
    let meant = USUAL.into_iter().find(is_near).filter(|_| Rule::of_folder(folder).is_none())?;
    let folder = shown(&home.join(folder));
    Some(format!("nothing is expected of the solutions in {folder}; was `{meant}` meant? Rename the folder"))
}

pub fn find(problem: &mut Description, languages: &Languages) -> Result<Vec<Entry>> {
    let shared = problem.root.ancestors().nth(2).map(|above| above.join("solutions").join(name_of(&problem.root)));
    let homes = [problem.root.join("solutions"), problem.root.join("submissions")].into_iter().chain(shared);
    let mut entries = Vec::new();
    for home in homes.filter(|home| home.is_dir()) {
        // A source outside the folders is judged too, with nothing expected of it.
        let stray = files::entries(&home)?.into_iter().filter(|path| path.is_file() && languages.of(path).is_some());
        for (name, path) in programs_in(&home)?.into_iter().chain(stray.map(|path| (name_of(&path), path))) {
            problem.lost_expectations.extend(misspelling(&home, folder_of_entry(&name)));
            let expectation = Expectation { rules: Vec::from_iter(Rule::of_folder(folder_of_entry(&name))) };
            entries.push(Entry { source: Source { name, ..Source::new(&path, &problem.setting) }, expectation });
        }
    }
    Ok(entries)
}
