//! The table of sites: how each real judge builds a solution.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Language;
use crate::base::error::{Result, bail, error};
use crate::base::settings;

/// One row. sites.toml describes each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Site {
    #[serde(skip)]
    pub code: String,
    pub name: String,
    pub hosts: Vec<String>,
    pub takes: Vec<String>,
    pub prefers: Vec<String>,
    pub online_judge: Option<bool>,
    pub defines: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Keys to lay over a language's row, by its code.
    pub languages: BTreeMap<String, toml::Table>,
}

impl Site {
    /// The keys for a language, or else for the one that it is a variant of.
    pub fn keys_for(&self, language: &Language) -> Option<&toml::Table> {
        language.codes().find_map(|code| self.languages.get(code))
    }

    pub fn takes(&self, language: &Language) -> bool {
        self.takes.is_empty() || language.codes().any(|code| self.takes.iter().any(|taken| taken == code))
    }

    fn serves(&self, host: &str) -> bool {
        self.hosts
            .iter()
            .any(|own| host.strip_suffix(own.as_str()).is_some_and(|sub| sub.is_empty() || sub.ends_with('.')))
    }
}

/// Lays `over` on `under`, and a table in it on the table of the same name.
fn merge(under: &mut toml::Table, over: toml::Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(value)) => merge(inner, value),
            (_, value) => _ = under.insert(key, value),
        }
    }
}

/// The user's own rows come first, so that they win a host.
#[derive(Default)]
pub struct Sites(Vec<Site>);

impl Sites {
    /// The built-in table, with `overrides` laid over it key by key.
    pub fn new(overrides: &toml::Table) -> Result<Self> {
        let built_in: toml::Table = include_str!("sites.toml").parse().map_err(|fault| error!(System, "{fault}"))?;
        let model = |code: &str| built_in.get(code).and_then(toml::Value::as_table).cloned();
        let mut sites = Vec::new();
        for code in overrides.keys().filter(|code| !built_in.contains_key(*code)).chain(built_in.keys()) {
            let mut own = match overrides.get(code) {
                Some(toml::Value::Table(own)) => own.clone(),
                Some(_) => bail!("`sites.{code}` must be a table: write [sites.{code}]"),
                None => toml::Table::new(),
            };
            let mut keys = model(code).unwrap_or_default();
            if let Some(like) = own.remove("like") {
                keys = like.as_str().and_then(model).ok_or_else(|| {
                    error!("[sites.{code}]: `like` must name a built-in site, such as \"codeforces\"")
                })?;
                keys.retain(|key, _| key != "name" && key != "hosts");
            }
            merge(&mut keys, own);
            let site: Site = settings::from_table(keys).map_err(|fault| fault.within(format!("[sites.{code}]")))?;
            let name = if site.name.is_empty() { code.clone() } else { site.name.clone() };
            sites.push(Site { code: code.clone(), name, ..site });
        }
        Ok(Self(sites))
    }

    pub fn all(&self) -> &[Site] {
        &self.0
    }

    pub fn by_code(&self, code: &str) -> Result<&Site> {
        self.0.iter().find(|site| site.code == code).ok_or_else(|| {
            let known = Vec::from_iter(self.0.iter().map(|site| site.code.as_str())).join(", ");
            error!("the site `{code}` is unknown; there are {known}, and the config file can add more")
        })
    }

    pub fn of_address(&self, address: &str) -> Option<&Site> {
        let authority = address.split_once("://")?.1.split(['/', '?', '#']).next()?;
        let host = authority.rsplit('@').next()?.split(':').next()?.to_lowercase();
        self.0.iter().find(|site| site.serves(&host))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_belongs_to_a_site_by_its_host_alone() {
        let sites = Sites::new(&"[club]\nlike = 'icpc'\nhosts = ['m1.codeforces.com']".parse().unwrap()).unwrap();
        for (address, code) in [
            ("http://poj.org/problem?id=1753", Some("poj")),
            ("https://Mirror.Codeforces.com:443/contest/1", Some("codeforces")),
            ("https://m1.codeforces.com/contest/1", Some("club")),
            ("https://icpc.global", Some("icpc")),
            ("https://notpoj.org/", None),
            ("https://poj.org@example.org/atcoder.jp", None),
            ("poj.org", None),
        ] {
            assert_eq!(sites.of_address(address).map(|site| site.code.as_str()), code, "{address}");
        }
    }

    #[test]
    fn a_users_keys_are_laid_over_a_site_one_by_one() {
        let sites = Sites::new(&"codeforces.languages.cpp.stack_mib = 8".parse().unwrap()).unwrap();
        let keys = &sites.by_code("codeforces").unwrap().languages["cpp"];
        assert!(keys["stack_mib"].as_integer() == Some(8) && keys.contains_key("standards"));
    }
}
