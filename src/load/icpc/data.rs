//! A package's `data/` folder: its groups, their inherited settings, and their cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Package, constants, flags, members, scoring};
use crate::base::error::{Context, Result, bail};
use crate::base::files::{name_of, shown, stem_of};
use crate::base::notice::Notice;
use crate::load::Demand;
use crate::load::description::Description;
use crate::load::yaml::Yaml;
use crate::problem::{Case, CaseSettings, Data};

/// The settings files from `data/` down to a folder or a case.
#[derive(Clone, Default)]
pub struct Layers(Vec<Yaml>);

impl Layers {
    /// The nearest value of a key, under any of its spellings.
    pub fn inherited(&self, spellings: &[&str]) -> Yaml {
        let mut values = self.0.iter().rev().flat_map(|layer| spellings.iter().map(|key| layer.get(key)));
        values.find(Yaml::is_set).unwrap_or_default()
    }

    fn with(&self, layer: &Yaml) -> Self {
        Self([&self.0[..], std::slice::from_ref(layer)].concat())
    }
}

pub enum Item {
    /// Its place among the problem's cases.
    Case(usize),
    Folder(Folder),
}

pub struct Folder {
    /// Its path within `data/`.
    pub name: String,
    /// Its own settings file, if it has one.
    pub own: Option<Yaml>,
    pub layers: Layers,
    pub items: Vec<Item>,
}

struct Reader<'a> {
    package: &'a Package,
    cases: Vec<Case>,
    /// The real paths of the folders being read, to notice a link to one of them.
    open: Vec<PathBuf>,
}

pub fn load(problem: &mut Description, package: &Package) -> Result<()> {
    let data = problem.root.join("data");
    problem.case_folders = Some(vec![data.join("sample"), data.join("secret")]);
    if !data.is_dir() {
        return Ok(());
    }
    let mut reader = Reader { package, cases: Vec::new(), open: Vec::new() };
    // Legacy packages may put the scoring keys of the root group under `grading` in problem.yaml.
    let top = reader.folder(&data, String::new(), &Layers(vec![package.yaml.get("grading")]))?;
    problem.cases = reader.cases;
    scoring::load(problem, package, &top)
}

/// The settings of an input under `data/` that is no case, and tests a validator.
pub fn settings_of_self_test(root: &Path, input: &Path, has_own_checker: bool) -> Result<CaseSettings> {
    let yaml = Yaml::read(&root.join("problem.yaml"), &Default::default())?;
    let constants = constants(&yaml.get("constants"));
    let package = Package { constants, yaml, is_legacy: false, kinds: Vec::new(), has_own_checker };
    let mut files = vec![input.with_extension("yaml")];
    files.extend(input.ancestors().skip(1).take_while(|folder| *folder != root).filter_map(settings_file));
    let layers = files.iter().rev().filter(|file| file.is_file()).map(|file| Yaml::read(file, &package.constants));
    let layers = Layers(layers.collect::<Result<_>>()?);
    Reader { package: &package, cases: Vec::new(), open: Vec::new() }.settings(&layers)
}

fn settings_file(folder: &Path) -> Option<PathBuf> {
    ["test_group.yaml", "testdata.yaml"].map(|file| folder.join(file)).into_iter().find(|file| file.is_file())
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, name: String, above: &Layers) -> Result<Folder> {
        let own = settings_file(path).map(|file| Yaml::read(&file, &self.package.constants)).transpose()?;
        let layers = own.as_ref().map_or_else(|| above.clone(), |own| above.with(own));
        let shared = Arc::new(self.settings(&layers)?);
        let mut inside = members(path)?;
        inside.sort_by_cached_key(|member| if member.is_dir() { name_of(member) } else { stem_of(member) });
        self.open.push(path.canonicalize().at("read", path)?);
        let mut items = Vec::new();
        for member in inside {
            let within = |last: String| if name.is_empty() { last } else { format!("{name}/{last}") };
            match member.extension().and_then(|extension| extension.to_str()) {
                Some("files") => {}
                _ if name.is_empty() && Demand::ALL.iter().any(|demand| member.ends_with(demand.folder())) => {}
                _ if member.is_dir()
                    && name.is_empty()
                    && !member.ends_with("sample")
                    && !member.ends_with("secret") =>
                {
                    Notice::DataNotJudged { path: shown(&member) }.say();
                }
                _ if member.is_dir() && member.canonicalize().is_ok_and(|real| self.open.contains(&real)) => {
                    Notice::LinkLoops { path: shown(&member) }.say();
                }
                _ if member.is_dir() => {
                    items.push(Item::Folder(self.folder(&member, within(name_of(&member)), &layers)?))
                }
                Some("in") => {
                    items.push(Item::Case(self.cases.len()));
                    let case = self.case(&member, within(stem_of(&member)), &layers, &shared)?;
                    self.cases.push(case);
                }
                Some("ans") if !member.with_extension("in").exists() => Notice::NoInput { path: shown(&member) }.say(),
                _ => {}
            }
        }
        self.open.pop();
        Ok(Folder { name, own, layers, items })
    }

    fn case(&self, input: &Path, name: String, layers: &Layers, shared: &Arc<CaseSettings>) -> Result<Case> {
        let (own, files, answer) =
            (input.with_extension("yaml"), input.with_extension("files"), input.with_extension("ans"));
        let mut settings = shared.clone();
        if own.is_file() {
            settings = Arc::new(self.settings(&layers.with(&Yaml::read(&own, &self.package.constants)?))?);
        }
        if files.is_dir() {
            Arc::make_mut(&mut settings).files = Some(files);
        }
        if !answer.is_file() && !self.package.is("interactive") {
            bail!("{} has no answer; a package needs {}, even if it is empty", shown(input), name_of(&answer));
        }
        let data = |path: &Path| path.canonicalize().at("read", path).map(|real| Data::File(real.into()));
        Ok(Case { name, input: data(input)?, answer: answer.is_file().then(|| data(&answer)).transpose()?, settings })
    }

    fn settings(&self, layers: &Layers) -> Result<CaseSettings> {
        let grading = layers.inherited(&["grading"]);
        if grading.text().is_some_and(|kind| kind != "default") {
            return Err(grading.fault("a custom grader is not supported"));
        }
        let (general, own) = (
            self.package.yaml.get("validator_flags"),
            layers.inherited(&["output_validator_args", "output_validator_flags"]),
        );
        let flags = [general.words()?, own.get("flags").or(own.clone()).words()?].concat();
        let mut settings = CaseSettings { arguments: layers.inherited(&["args"]).words()?, ..CaseSettings::default() };
        if self.package.has_own_checker {
            settings.checker_arguments = flags;
        } else {
            settings.comparison = Some(flags::comparison(&flags).map_err(|fault| own.or(general).fault(fault))?);
        }
        let validators = layers.inherited(&["input_validator_args", "input_validator_flags"]);
        let by_name = match validators.get("name").text() {
            Some(name) => vec![(name, validators.get("flags"))],
            None if validators.is_map() => validators.entries(),
            None => vec![(String::new(), validators)],
        };
        for (name, arguments) in by_name {
            settings.validator_arguments.insert(stem_of(name.as_ref()), arguments.words()?);
        }
        Ok(settings)
    }
}
