//! The formats that a problem's folder can be in.

use std::path::Path;

use super::description::Description;
use super::{SETTINGS, icpc, loose, polygon};
use crate::base::error::Result;
use crate::base::files::shown;
use crate::base::notice;
use crate::build::Languages;

struct Format {
    claims: fn(&Path) -> bool,
    read: fn(&Path, &Languages) -> Result<Description>,
}

/// The first that claims a folder reads it. A folder that none claims is a plain folder of cases.
const PACKAGES: [Format; 2] = [
    Format { claims: polygon::is_package, read: polygon::read },
    Format { claims: icpc::is_package, read: icpc::read },
];

/// Other judges' settings files, which no reader understands, and whose they are.
const UNREAD: [(&str, &str); 9] = [
    ("config.yaml", "Hydro's"),
    ("testdata/config.yaml", "Hydro's"),
    ("config.yml", "Luogu's or sinol's"),
    ("task.yaml", "CMS's"),
    ("task.yaml.orig", "CMS's"),
    ("info.toml", "Library Checker's"),
    ("init.yml", "DMOJ's"),
    ("problem.conf", "UOJ's"),
    ("data.yml", "SYZOJ's"),
];

fn package_format(folder: &Path) -> Option<&'static Format> {
    PACKAGES.iter().find(|format| (format.claims)(folder))
}

/// Whether a folder says of itself that it is a problem.
pub fn is_problem(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file() || package_format(folder).is_some()
}

pub fn read(root: &Path, languages: &Languages) -> Result<Description> {
    match package_format(root) {
        Some(format) => (format.read)(root, languages),
        None => loose::read(root, languages),
    }
}

/// Warns of each settings file in a plain folder that would change verdicts if it were read.
pub fn warn_of_unread_settings(root: &Path) {
    for (name, whose) in UNREAD.into_iter().filter(|(name, _)| root.join(name).is_file()) {
        notice::warn(format!(
            "{} looks like {whose} settings, and is not applied: give its limits and any checker as options, or in {SETTINGS}",
            shown(&root.join(name))
        ));
    }
}
