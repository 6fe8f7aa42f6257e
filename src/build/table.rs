//! The table of languages: the built-in rows, and the user's laid over them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Language, Sites, check_definition};
use crate::base::error::{Error, Result, bail, error};
use crate::base::files;
use crate::base::notice::Notice;

/// Built-in rows that a config file may have defined for itself before they were built in. A whole row of the user's
/// replaces one of these, where it would be laid over any other. They come last, and so win no extension.
const YIELDING: [&str; 6] = ["pypy3", "rust2024", "kotlin", "csharp", "pascal", "delphi"];

/// The user's own rows come first, so that they win an extension.
pub struct Languages {
    rows: Vec<Arc<Language>>,
    sites: Sites,
    /// For each language whose `flags` the user has replaced, the optimisation that was lost.
    lost_flags: BTreeMap<String, String>,
}

fn row(table: &toml::Table, code: &str) -> Result<toml::Table> {
    match table.get(code) {
        Some(toml::Value::Table(row)) => Ok(row.clone()),
        Some(_) => bail!("`languages.{code}` must be a table: write [languages.{code}]"),
        None => Ok(toml::Table::new()),
    }
}

/// `keys` over those of the built-in row that they are `like`.
fn resolved(mut keys: toml::Table, built_in: &toml::Table) -> Result<toml::Table> {
    let Some(like) = keys.remove("like") else { return Ok(keys) };
    let model = row(built_in, like.as_str().unwrap_or_default())?;
    if model.is_empty() {
        bail!("`like` must name a built-in language, such as \"cpp\"");
    }
    Ok(resolved(model, built_in)?.into_iter().chain(keys).collect())
}

fn optimisation<'a>(words: impl IntoIterator<Item = &'a String>) -> Option<&'a String> {
    words.into_iter().find(|word| word.starts_with("-O") || word.contains("opt-level") || word.starts_with("-optimize"))
}

impl Languages {
    /// The built-in table, with `overrides` laid over it key by key.
    pub fn new(overrides: toml::Table) -> Result<Self> {
        let built_in: toml::Table =
            include_str!("languages.toml").parse().map_err(|fault| error!(System, "{fault}"))?;
        let is_users = |code: &str| {
            let has = |key| overrides.get(code).is_some_and(|own| own.get(key).is_some());
            !built_in.contains_key(code) || YIELDING.contains(&code) && (has("like") || has("extensions") && has("run"))
        };
        let users = overrides.keys().map(String::as_str).filter(|code| is_users(code));
        let usual = built_in.keys().map(String::as_str).filter(|code| !YIELDING.contains(code));
        let mut table = Self { rows: Vec::new(), sites: Sites::default(), lost_flags: BTreeMap::new() };
        for code in users.chain(usual).chain(YIELDING.into_iter().filter(|code| !is_users(code))) {
            let mut keys = if is_users(code) { toml::Table::new() } else { row(&built_in, code)? };
            keys.extend(row(&overrides, code)?);
            let read = |keys| Language::from_keys(code, resolved(keys, &built_in)?);
            let language = read(keys.clone()).map_err(|fault| fault.within(format!("[languages.{code}]")))?;
            if overrides.get(code).is_some_and(|own| own.get("flags").is_some()) {
                keys.remove("flags");
                keys.extend(row(&built_in, code)?.into_iter().filter(|(key, _)| key == "flags" && !is_users(code)));
                if let (Some(lost), None) =
                    (optimisation(&read(keys)?.flags), optimisation(language.flags.iter().chain(&language.compile)))
                {
                    table.lost_flags.insert(code.into(), lost.clone());
                }
            }
            table.rows.push(Arc::new(language));
        }
        Ok(table)
    }

    /// Adds the table of sites. Fails if one of the user's says what no language could take.
    pub fn with_sites(self, overrides: &toml::Table) -> Result<Self> {
        let sites = Sites::new(overrides)?;
        let coded = |code: &str| self.by_code(code).ok_or_else(|| self.unknown(code));
        for site in sites.all().iter().filter(|site| overrides.contains_key(&site.code)) {
            let in_site = |fault: Error| fault.within(format!("[sites.{}]", site.code));
            site.defines.iter().try_for_each(|definition| check_definition(definition)).map_err(in_site)?;
            for code in site.takes.iter().chain(&site.prefers) {
                coded(code).map_err(in_site)?;
            }
            for (code, keys) in &site.languages {
                coded(code).and_then(|language| language.with_keys(keys)).map_err(in_site)?;
            }
        }
        Ok(Self { sites, ..self })
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.rows
    }

    pub fn sites(&self) -> &Sites {
        &self.sites
    }

    pub fn by_code(&self, code: &str) -> Option<&Arc<Language>> {
        self.rows.iter().find(|language| language.code == code)
    }

    /// The language that the user names by its code, its name or one of its extensions.
    pub fn known(&self, word: &str) -> Result<&Arc<Language>> {
        let is_called = |language: &&Arc<Language>| {
            language.name.eq_ignore_ascii_case(word) || language.extensions.iter().any(|extension| extension == word)
        };
        self.by_code(word).or_else(|| self.rows.iter().find(is_called)).ok_or_else(|| self.unknown(word))
    }

    fn unknown(&self, word: &str) -> Error {
        let codes = Vec::from_iter(self.rows.iter().map(|language| language.code.as_str())).join(", ");
        error!("the language `{word}` is unknown; there are {codes}, and the config file can add more")
    }

    /// The language of a file, by its extension; a first line such as `#!/usr/bin/python2` can refine that.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let lowered = path.to_string_lossy().to_lowercase();
        let found = [path, Path::new(&lowered)]
            .into_iter()
            .find_map(|path| self.rows.iter().find(|language| language.has_extension(path)))?;
        let head = files::head(path, 80);
        let first_line = String::from_utf8_lossy(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let named = |language: &&Arc<Language>| language.shebang.as_ref().is_some_and(|word| first_line.contains(word));
        Some(self.rows.iter().find(named).filter(|_| first_line.starts_with("#!")).unwrap_or(found))
    }

    pub fn warn_of_lost_flags(&self, language: &Language) {
        if let Some(lost) = self.lost_flags.get(&language.code) {
            Notice::FlagsReplaced {
                code: language.code.clone(),
                language: language.name.clone(),
                lost: lost.to_string(),
            }
            .say();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_site_fits_the_languages() {
        let built_in = Sites::new(&toml::Table::new()).unwrap();
        let touched = built_in.all().iter().map(|site| (site.code.clone(), toml::Table::new().into()));
        let table = Languages::new(toml::Table::new()).unwrap().with_sites(&touched.collect()).unwrap();
        assert_eq!(table.sites().all().len(), 6);
    }

    #[test]
    fn a_variant_never_takes_the_extension_of_its_language() {
        let table = Languages::new("pypy3.install = 'it'".parse().unwrap()).unwrap();
        let codes =
            ["a.py", "a.pypy", "a.rs", "a.pas", "a.dpr"].map(|name| table.of(name.as_ref()).unwrap().code.as_str());
        assert_eq!(codes, ["python3", "pypy3", "rust", "pascal", "delphi"]);
    }
}
