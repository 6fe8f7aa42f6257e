//! A problem as plain data: what a reader finds in its files, before anything is built or run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::units::Size;
use crate::build::{Graders, Setting, Source};
use crate::bundled::Bundled;
use crate::check::{Comparison, Shared};
use crate::problem::{
    Case, CaseSettings, Derivation, Entry, Group, InputForm, LimitShare, Limits, NamedFiles, Protocol, StatementText,
    Worth,
};

/// The limits of a checker, validator or interactor, where the problem names none.
pub const JURY_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: Size::mib(2048), output: Size::mib(1024) };
/// The limits of a generator or enumerator.
pub const MAKER_LIMITS: Limits = Limits { time: Duration::from_secs(60), ..JURY_LIMITS };

/// One of the problem's own programs.
#[derive(Clone)]
pub struct RoleProgram {
    /// What its format calls the role, such as "checker".
    pub role: &'static str,
    pub source: Source,
    pub words: Vec<String>,
    /// The files that those words name, which it finds under those names in its working folder.
    pub files: Vec<(String, PathBuf)>,
    pub limits: Limits,
    /// For a checker, interactor or validator.
    pub protocol: Protocol,
    /// For a checker of ICPC's protocol, whether it gives points to an output that it rejects, and to no other.
    pub scores_rejections: bool,
    /// Whether a package brought it. Otherwise the user named it, as a key or an option.
    pub is_packaged: bool,
    /// For a validator, the name by which groups give it arguments, if it takes any.
    pub alias: Option<String>,
}

impl RoleProgram {
    pub fn packaged(role: &'static str, source: Source, limits: Limits) -> Self {
        let (words, files, protocol) = (Vec::new(), Vec::new(), Protocol::default());
        Self { role, source, words, files, limits, protocol, scores_rejections: false, is_packaged: true, alias: None }
    }
}

/// What fills each role. A role with no program is the bundled problem's, or else the spec's.
#[derive(Clone, Default)]
pub struct Programs {
    pub bundled: Option<&'static Bundled>,
    /// The file that describes the inputs.
    pub spec: Option<PathBuf>,
    pub statement: Option<Arc<StatementText>>,
    pub validators: Vec<RoleProgram>,
    pub checkers: Vec<RoleProgram>,
    pub interactor: Option<RoleProgram>,
    /// Whether the user vouches for the checkers and the interactor.
    pub is_jury_trusted: bool,
    /// Their limits are not their own: they follow from the problem's.
    pub references: Vec<RoleProgram>,
    pub generator: Option<RoleProgram>,
    pub enumerator: Option<RoleProgram>,
}

impl Programs {
    pub fn all(&mut self) -> impl Iterator<Item = &mut RoleProgram> {
        let Self { validators, checkers, interactor, references, generator, enumerator, .. } = self;
        validators.iter_mut().chain(checkers).chain(interactor).chain(references).chain(generator).chain(enumerator)
    }

    /// Those that follow a protocol.
    pub fn judges(&mut self) -> impl Iterator<Item = &mut RoleProgram> {
        self.validators.iter_mut().chain(&mut self.checkers).chain(&mut self.interactor)
    }
}

/// What makes a case that is not stored.
#[derive(Clone)]
pub enum CaseGenerator {
    Program(Box<RoleProgram>),
    Bundled(&'static Bundled),
}

#[derive(Clone)]
pub struct Description {
    pub name: String,
    /// An absolute path.
    pub root: PathBuf,
    pub limits: Limits,
    /// Set if the time limit is still to be found.
    pub derivation: Option<Derivation>,
    pub comparison: Comparison,
    /// Whether that is the problem's own choice, and not only the default.
    pub states_comparison: bool,
    /// What its right answers share, if it has several.
    pub several_answers: Option<Shared>,
    pub named_files: NamedFiles,
    /// Whether the bytes of cases pass untouched.
    pub raw: bool,
    pub validated_form: InputForm,
    /// Whether it is known to need an interactor.
    pub is_interactive: bool,
    /// Whether the interactor's word is the verdict, whatever output it writes.
    pub interactor_judges_alone: bool,
    pub passes: u32,
    pub programs: Programs,
    /// How solutions are built for it.
    pub setting: Arc<Setting>,
    pub cases: Vec<Case>,
    /// The names of the cases that the statement shows, where the format says so.
    pub samples: Vec<String>,
    /// A generated case names one of these by its place.
    pub case_generators: Vec<CaseGenerator>,
    /// For a package, the only folders in which it would find a new case.
    pub case_folders: Option<Vec<PathBuf>>,
    /// The settings of a case that has none of its own.
    pub usual_settings: Arc<CaseSettings>,
    pub scoring: Option<Group>,
    pub solutions: Vec<Entry>,
    /// Files that hold test data in another form, such as an archive.
    pub containers: Vec<PathBuf>,
    /// Why its cases cannot be judged until more are written, if they cannot.
    pub gap: Option<String>,
    /// Slips by which a solution of its own is held to less than was meant.
    pub lost_expectations: Vec<String>,
    /// Other judges' settings files that lie in it, and whose they are.
    pub unread_settings: Vec<(PathBuf, &'static str)>,
    /// Whether a key or an option gave the time limit.
    pub has_own_time_limit: bool,
}

impl Description {
    /// A problem with the default limits and nothing else.
    pub fn new(root: &Path) -> Self {
        Self {
            name: files::name_of(root),
            root: root.into(),
            limits: Limits::DEFAULT,
            derivation: None,
            comparison: Comparison::default(),
            states_comparison: false,
            several_answers: None,
            named_files: NamedFiles::default(),
            raw: false,
            validated_form: InputForm::Tidied,
            is_interactive: false,
            interactor_judges_alone: false,
            passes: 1,
            programs: Programs::default(),
            setting: Arc::default(),
            cases: Vec::new(),
            samples: Vec::new(),
            case_generators: Vec::new(),
            case_folders: None,
            usual_settings: Arc::default(),
            scoring: None,
            solutions: Vec::new(),
            containers: Vec::new(),
            gap: None,
            lost_expectations: Vec::new(),
            unread_settings: Vec::new(),
            has_own_time_limit: false,
        }
    }

    /// A package, which finds no new case until its reader says where.
    pub fn of_package(root: &Path, validated_form: InputForm) -> Self {
        Self { case_folders: Some(Vec::new()), validated_form, ..Self::new(root) }
    }

    /// How the problem's own programs are built: they find `testlib.h` in its folder, and may read that folder.
    pub fn role_setting(&self) -> Setting {
        Setting { header_folders: vec![self.root.clone()], trusted_with: Some(self.root.clone()), ..Setting::default() }
    }

    /// Marks the cases in a group as saved from the statement of an interactive problem.
    pub fn mark_shown_exchanges(&mut self, group: &str) {
        for case in self.cases.iter_mut().filter(|case| case.name.starts_with(group)) {
            Arc::make_mut(&mut case.settings).is_shown_exchange = true;
        }
    }

    /// The settings for an input that is no stored case.
    pub fn settings_for_new_inputs(&self) -> Arc<CaseSettings> {
        // The last case is the likeliest to have the settings of the real test data, and not a sample's.
        let model = self.cases.last().map_or(&self.usual_settings, |last| &last.settings);
        let worth = match &self.scoring {
            Some(scoring) => Worth::of_new_input(self.cases.iter().filter_map(|case| case.settings.worth), scoring),
            None => model.worth,
        };
        let (files, limit_share) = (None, None);
        Arc::new(CaseSettings { files, worth, limit_share, is_shown_exchange: false, ..CaseSettings::clone(model) })
    }

    /// Gives each case its own time and memory, and the problem the most of each.
    pub fn limit_each_case(&mut self, limits: &[(Duration, Size)]) {
        let time = limits.iter().map(|own| own.0).max().unwrap_or(self.limits.time);
        let memory = limits.iter().map(|own| own.1).max().unwrap_or(self.limits.memory);
        (self.limits.time, self.limits.memory) = (time, memory);
        for (case, own) in self.cases.iter_mut().zip(limits).filter(|(_, own)| **own != (time, memory)) {
            let share = LimitShare { time: own.0.div_duration_f64(time), memory: own.1.0 as f64 / memory.0 as f64 };
            Arc::make_mut(&mut case.settings).limit_share = Some(share);
        }
    }

    /// A path that one of its settings files gives, which must stay inside it.
    pub fn inside(&self, inner: &str) -> Result<PathBuf> {
        if inner.starts_with('/') || inner.split('/').any(|part| part == "..") {
            bail!("the path `{inner}` leads outside the package");
        }
        Ok(self.root.join(inner))
    }

    /// As [`Description::inside`], for a file that must be there.
    pub fn existing(&self, inner: &str) -> Result<PathBuf> {
        let path = self.inside(inner)?;
        if !path.is_file() {
            bail!("it names {}, which is missing; add that file, or correct the name", files::shown(&path));
        }
        Ok(path)
    }

    /// One of its programs, named by its path within it.
    pub fn source(&self, path: &Path, setting: &Arc<Setting>) -> Source {
        let name = path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into();
        Source { name, ..Source::new(path, setting) }
    }

    /// How a package's main solution is built: as a solution, with a role's freedom.
    pub fn main_solution_setting(&self, roles: &Setting) -> Arc<Setting> {
        let Setting { graders, dialect, .. } = Setting::clone(&self.setting);
        Arc::new(Setting { graders, dialect, ..roles.clone() })
    }

    /// How a reference is built: as a role, and with a solution's graders unless it has a `main` of its own.
    pub fn reference_setting(&self, roles: &Setting) -> Arc<Setting> {
        let graders = Graders { is_optional: true, ..self.setting.graders.clone() };
        Arc::new(Setting { graders, ..roles.clone() })
    }
}
