//! The formats that a problem's folder can be in.

use std::path::{Path, PathBuf};

use super::description::Description;
use super::{SETTINGS, cms, hydro, icpc, library_checker, loose, luogu, polygon};
use crate::base::error::{Result, bail};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::build::Builder;

struct Format {
    claims: fn(&Path) -> bool,
    read: fn(&Path, &Builder) -> Result<Description>,
}

/// The first that claims a folder reads it. A folder that none claims is a plain folder of cases.
const PACKAGES: [Format; 6] = [
    Format { claims: polygon::is_package, read: polygon::read },
    Format { claims: icpc::is_package, read: icpc::read },
    Format { claims: luogu::is_package, read: luogu::read },
    Format { claims: hydro::is_package, read: hydro::read },
    Format { claims: cms::is_package, read: cms::read },
    Format { claims: library_checker::is_package, read: library_checker::read },
];

/// Judges' settings files, and whose they are. In a plain folder, no reader has understood them.
const UNREAD: [(&str, &str); 11] = [
    ("config.yaml", "Hydro's"),
    ("testdata/config.yaml", "Hydro's"),
    ("config.yml", "Luogu's or sinol's"),
    ("task.yaml", "CMS's"),
    ("task.yaml.orig", "CMS's"),
    ("task.toml", "task-maker's"),
    ("info.toml", "Library Checker's"),
    ("init.yml", "DMOJ's"),
    ("problem.conf", "UOJ's"),
    ("data.yml", "SYZOJ's"),
    ("domjudge-problem.ini", "DOMjudge's"),
];
/// Words of a judge's settings. Many other tools have a `config.yaml` too.
const JUDGING_WORDS: &str = "checker custom_judge grader interactive interactor memlimit memory memory_limit memorylimit \
    n_tests specialjudge subtasks test_cases time time_limit timelimit timeout tolerance";

/// Whether a settings file seems to set one of these keys. Many tools have a `config.yaml`, and a judge's own may be
/// too broken to parse, which its reader should then say.
pub fn mentions_a_key(path: &Path, keys: &[&str]) -> bool {
    let text = path.is_file().then(|| files::read_text(path).ok()).flatten().unwrap_or_default();
    let is_in_a_key = |letter: char| letter.is_alphanumeric() || letter == '_';
    let last_word = |before: &str| {
        before.trim_end_matches([' ', '"', '\'']).rsplit(|letter| !is_in_a_key(letter)).next().map(str::to_owned)
    };
    text.split([':', '=']).filter_map(last_word).any(|word| keys.contains(&word.as_str()))
}

fn package_format(folder: &Path) -> Option<&'static Format> {
    PACKAGES.iter().find(|format| (format.claims)(folder))
}

/// Whether a folder says of itself that it is a problem.
pub fn is_problem(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file() || package_format(folder).is_some()
}

pub fn read(root: &Path, builder: &Builder) -> Result<Description> {
    match package_format(root) {
        Some(format) => Ok(Description { states_comparison: true, ..(format.read)(root, builder)? }),
        None => loose::read(root, loose::Approach::NAMED, builder.languages()),
    }
}

/// The files in a plain folder that would change verdicts if they were read, and whose they are.
pub fn unread_settings(root: &Path) -> Vec<(PathBuf, &'static str)> {
    let is_a_judges = |path: &Path| {
        let text = String::from_utf8_lossy(&files::head(path, 1 << 16)).to_lowercase();
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| JUDGING_WORDS.split_whitespace().any(|known| known == word))
    };
    let paths = UNREAD.into_iter().map(|(name, whose)| (root.join(name), whose));
    paths.filter(|(path, _)| path.is_file() && is_a_judges(path)).collect()
}

/// Fails if another judge's settings would silently give way to the defaults.
pub fn require_own_settings(description: &Description) -> Result<()> {
    for (path, whose) in &description.unread_settings {
        let fault = format!("{} looks like {whose} settings, and is not applied", shown(path));
        if !description.has_own_time_limit {
            bail!("{fault}; give its limits and any checker yourself: -t, -m and --checker, or the keys of {SETTINGS}");
        }
        Notice::SettingsNotApplied { fault }.say();
    }
    Ok(())
}
