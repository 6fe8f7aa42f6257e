//! Laying the options that say how to build over a description. A `problem.toml` may be a stranger's, so each value
//! is checked, and none can become a flag of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::description::{CaseGenerator, Description};
use super::options::Options;
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::build::{Builder, Setting, check_definition, check_standard};

/// Who gives the options.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Keys,
    CommandLine,
}

fn header_folders(options: &Options, base: &Path) -> Result<Vec<PathBuf>> {
    let located = |name: &String| match base.join(name).canonicalize() {
        Ok(folder) if folder.is_dir() => Ok(folder),
        _ => bail!(
            "{} is not a folder; -I and `include` name the folder that holds the headers",
            shown(&base.join(name))
        ),
    };
    options.include.iter().flatten().map(located).collect()
}

impl Description {
    /// Libraries are for every program. The rest is for solutions alone, since a checker is no submission.
    pub fn overlay_dialect(&mut self, options: &Options, layer: Layer, builder: &Builder) -> Result<()> {
        let languages = builder.languages();
        let folders = match layer {
            Layer::Keys => header_folders(options, &self.root)?,
            Layer::CommandLine => [header_folders(options, Path::new(""))?, builder.header_folders.clone()].concat(),
        };
        let add_libraries = |setting: &mut Arc<Setting>| {
            let setting = Arc::make_mut(setting);
            setting.header_folders.extend(folders.iter().cloned());
            setting.dialect.uses_cargo = options.cargo.unwrap_or(setting.dialect.uses_cargo);
        };
        self.programs.all().for_each(|program| add_libraries(&mut program.source.setting));
        for generator in &mut self.case_generators {
            if let CaseGenerator::Program(program) = generator {
                add_libraries(&mut program.source.setting);
            }
        }
        add_libraries(&mut self.setting);

        let dialect = &mut Arc::make_mut(&mut self.setting).dialect;
        if options.time_limit.is_some() {
            dialect.time_factors.clear();
        }
        if let Some(site) = &options.site {
            dialect.site = Some(languages.sites().by_code(site)?.code.clone());
        }
        if let Some(standard) = &options.std {
            check_standard(standard)?;
            dialect.standard = Some(standard.to_lowercase());
        }
        for definition in options.define.iter().flatten() {
            check_definition(definition)?;
            dialect.defines.retain(|earlier| earlier.split('=').next() != definition.split('=').next());
            dialect.defines.push(definition.clone());
        }
        if let Some(language) = &options.language {
            dialect.preferred_language = Some(languages.known(language)?.code.clone());
        }
        // A problem's own solutions are in many languages, so one is forced only on those that the user names.
        let dialect = dialect.clone();
        for entry in &mut self.solutions {
            add_libraries(&mut entry.source.setting);
            Arc::make_mut(&mut entry.source.setting).dialect = dialect.clone();
        }
        if layer == Layer::CommandLine && options.language.is_some() {
            Arc::make_mut(&mut self.setting).dialect.language = dialect.preferred_language;
        }
        Ok(())
    }
}
