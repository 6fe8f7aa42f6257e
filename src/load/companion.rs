//! Starting a problem's folder, by hand or from what the Competitive Companion extension sends.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::keys::Keys;
use super::overlay::plain_file_name;
use super::{SETTINGS, contest};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, shown};
use crate::build::Config;

const LONGEST_NAME: usize = 48;

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Received {
    pub name: String,
    url: Option<String>,
    /// The judge, and the contest.
    #[serde(default)]
    group: Option<String>,
    pub tests: Vec<Sample>,
    interactive: Option<bool>,
    /// Milliseconds.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
}

/// How a problem's folder is named.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// After the problem. A second click makes a second folder.
    ByTitle,
    /// By its index, in a folder for its contest.
    InContest,
}

pub enum Saved {
    New(PathBuf),
    Already(PathBuf),
}

/// A folder name that is safe in any shell and on any file system: `G. Castle Defense` is `g-castle-defense`.
pub(super) fn safe_name(name: &str) -> String {
    let lowered = name.to_lowercase();
    let words: Vec<&str> = lowered.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let short: String = words.join("-").chars().take(LONGEST_NAME).collect();
    if short.is_empty() { "problem".into() } else { short.trim_end_matches('-').into() }
}

impl Received {
    fn settings(&self, site: Option<&str>) -> Result<String> {
        let mut keys: Vec<(&str, toml::Value)> = vec![("name", self.name.as_str().into())];
        keys.extend(self.url.as_deref().map(|url| ("url", url.into())));
        keys.extend(site.map(|site| ("site", site.into())));
        keys.extend(
            self.time_limit
                .filter(|limit| (1.0..8.64e7).contains(limit))
                .map(|limit| ("time_limit", format!("{limit}ms").into())),
        );
        keys.extend(
            self.memory_limit
                .filter(|limit| (1.0..1e6).contains(limit))
                .map(|limit| ("memory_limit", format!("{limit}M").into())),
        );
        // An input that is chosen by a pattern is one that the contestant downloads, and the output is then uploaded.
        // Neither file is the program's business.
        let is_downloaded = self.input.r#type == "regex";
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            if let ("file", Some(name), false) = (stream.r#type.as_str(), &stream.file_name, is_downloaded) {
                keys.push((key, plain_file_name(name)?.into()));
            }
        }
        keys.extend(self.is_interactive().then(|| ("interactive", true.into())));
        Ok(toml::Table::from_iter(keys.into_iter().map(|(key, value)| (key.to_owned(), value))).to_string())
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    fn contents(&self, config: &Config) -> Result<Vec<(PathBuf, Blob)>> {
        let site = self.url.as_deref().and_then(|address| config.languages.sites().of_address(address));
        let mut contents = vec![(PathBuf::from(SETTINGS), self.settings(site.map(|site| site.code.as_str()))?.into())];
        // An interactive sample is two sides of an exchange, and no case: these names are not those of one.
        let [input, answer] = if self.is_interactive() { ["heard", "said"] } else { ["in", "ans"] };
        for (number, sample) in (1..).zip(&self.tests) {
            contents.push((format!("sample/{number}.{input}").into(), sample.input.clone().into()));
            // An answer that the page did not show must not pass for an empty one.
            if !sample.output.is_empty() {
                contents.push((format!("sample/{number}.{answer}").into(), sample.output.clone().into()));
            }
        }
        contents.extend(config.template.as_deref().map(template_file).transpose()?);
        Ok(contents)
    }

    /// A title changes with the page's language, an address with the way to the page, and two problems may share a title.
    fn is_in(&self, folder: &Path) -> bool {
        let Ok(keys) = Keys::read(&folder.join(SETTINGS)) else { return false };
        match keys.url.as_ref().zip(self.url.as_ref()) {
            Some((there, own)) => there == own || contest::is_same_problem(there, own),
            None => keys.name.as_ref() == Some(&self.name),
        }
    }

    /// Makes a new folder under `parent`. If its name is taken, a number is added.
    pub fn save(&self, parent: &Path, naming: Naming, config: &Config) -> Result<Saved> {
        let contents = self.contents(config)?;
        let (parent, name) = match naming {
            Naming::ByTitle => (parent.to_owned(), safe_name(&self.name)),
            Naming::InContest => {
                let contest = contest::folder_name(self.url.as_deref(), self.group.as_deref().unwrap_or_default());
                (parent.join(contest), contest::short_name(&self.name))
            }
        };
        let mut folder = parent.join(&name);
        for number in 2.. {
            if create_folder(&folder, &contents)? {
                break;
            }
            if naming == Naming::InContest && self.is_in(&folder) {
                return Ok(Saved::Already(folder));
            }
            folder = parent.join(format!("{name}-{number}"));
        }
        Ok(Saved::New(folder))
    }
}

fn template_file(template: &Path) -> Result<(PathBuf, Blob)> {
    let content = Blob::open(template).map_err(|fault| fault.within("the template"))?;
    Ok((Path::new("main").with_extension(template.extension().unwrap_or_default()), content))
}

/// Returns `false`, having written nothing, if the name is taken.
pub(super) fn create_folder(folder: &Path, contents: &[(PathBuf, Blob)]) -> Result<bool> {
    match fs::create_dir_all(files::folder_of(folder)).and_then(|()| fs::create_dir(folder)) {
        Err(taken) if taken.kind() == ErrorKind::AlreadyExists => return Ok(false),
        made => made.at("create", folder)?,
    }
    contents.iter().try_for_each(|(inner, data)| files::create(&folder.join(inner), data).map(drop)).map(|()| true)
}

/// Makes a folder with `settings` as its `problem.toml`, and with these files.
pub fn start_folder(
    folder: &Path,
    settings: String,
    mut contents: Vec<(PathBuf, Blob)>,
    template: Option<&Path>,
) -> Result<()> {
    contents.push((SETTINGS.into(), settings.into()));
    contents.extend(template.map(template_file).transpose()?);
    if !create_folder(folder, &contents)? {
        bail!("{} already exists; choose another name", shown(folder));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn any_name_gives_one_plain_folder_and_readable_settings(name in "(?s).{0,80}") {
            let safe = safe_name(&name);
            prop_assert!(safe.len() < 250 && safe.starts_with(char::is_alphanumeric) && safe.chars().all(|c| c.is_alphanumeric() || c == '-'));
            let settings = Received { name: name.clone(), ..Received::default() }.settings(None).unwrap();
            prop_assert_eq!(toml::from_str::<crate::load::keys::Keys>(&settings).unwrap().name, Some(name));
        }
    }
}
