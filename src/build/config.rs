//! The user's config file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Languages;
use crate::base::error::Result;
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::base::settings::SettingsFile;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Keys {
    template: Option<PathBuf>,
    include: Vec<PathBuf>,
    languages: toml::Table,
    sites: toml::Table,
}

pub struct Config {
    /// The file that each new problem folder starts with.
    pub template: Option<PathBuf>,
    /// Where every program's headers are looked for last.
    pub header_folders: Vec<PathBuf>,
    pub languages: Languages,
}

impl Config {
    fn chosen() -> Option<PathBuf> {
        std::env::var_os("JUDGE_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    /// Where the file is, whether or not it exists.
    pub fn location() -> PathBuf {
        Self::chosen()
            .unwrap_or_else(|| dirs::config_dir().unwrap_or_else(|| ".config".into()).join("judge/config.toml"))
    }

    pub fn load() -> Result<Self> {
        let path = Self::location();
        let keys: Keys = if Self::chosen().is_some() || path.exists() {
            SettingsFile::read(&path)?.whole()?
        } else {
            Keys::default()
        };
        let located = |named: PathBuf| match (named.strip_prefix("~"), dirs::home_dir()) {
            (Ok(inside), Some(home)) => home.join(inside),
            _ => files::folder_of(&path).join(named),
        };
        let mut header_folders = Vec::new();
        for folder in keys.include.into_iter().map(located) {
            match folder.canonicalize() {
                Ok(real) if real.is_dir() => header_folders.push(real),
                _ => Notice::IncludeIsNoFolder { config: shown(&path), folder: shown(&folder) }.say(),
            }
        }
        let languages = Languages::new(keys.languages).and_then(|table| table.with_sites(&keys.sites));
        let languages = languages.map_err(|fault| fault.within(shown(&path)))?;
        Ok(Self { template: keys.template.map(located), header_folders, languages })
    }
}
