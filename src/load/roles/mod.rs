//! The starters that `judge new --checker` and `--interactor` write.

use std::path::{Path, PathBuf};

use super::keys::Keys;
use super::{SETTINGS, STATEMENT_NAMES};
use crate::base::error::{Result, bail};
use crate::base::files::{self, shown};
use crate::statement::Statement;

pub struct RoleStarter {
    /// Its key in `problem.toml`, and the stem of its file.
    role: &'static str,
    text: &'static str,
}

/// Whether the statement in a folder says that an input starts with the number of its tests.
fn has_tests(folder: &Path) -> bool {
    let text = STATEMENT_NAMES.iter().find_map(|name| files::read_text(&folder.join(name)).ok());
    text.is_some_and(|text| Statement::new(&text).has_tests())
}

impl RoleStarter {
    pub const CHECKER: Self = Self { role: "checker", text: include_str!("checker.py") };
    pub const INTERACTOR: Self = Self { role: "interactor", text: include_str!("interactor.py") };

    /// Writes its file, and names that in the folder's settings.
    pub fn write_into(&self, folder: &Path) -> Result<PathBuf> {
        let (role, settings) = (self.role, folder.join(SETTINGS));
        if Keys::read(&settings)?.options.table().contains_key(role) {
            bail!("{} names its {role} already; edit that one, or remove the key", shown(&settings));
        }
        let path = folder.join(format!("{role}.py"));
        let text = if has_tests(folder) {
            self.text.replace("HAS_TESTS = False", "HAS_TESTS = True")
        } else {
            self.text.into()
        };
        if !files::create(&path, &text.into())? {
            bail!("{} exists, so nothing was written; pass it as --{role}, or move it", shown(&path));
        }
        // A key that came after a table's heading would belong to that table.
        let keys = if settings.exists() { files::read_text(&settings)? } else { String::new() };
        files::replace(&settings, &format!("{role} = \"{role}.py\"\n{keys}").into())?;
        Ok(path)
    }
}
