//! ICPC packages, of 2025-09 and legacy.

mod data;
mod expectations;
mod layout;
mod metadata;
mod programs;
mod scoring;

use std::collections::HashMap;

use self::layout::{Folder, Placed, Purpose};
use super::graders::Linked;
use super::panel::Panel;
use super::solutions::Filed;
use super::statement::{self, Statement};
use super::{CaseFiles, Export, Target, solutions};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::files::name_of;

impl Export<'_> {
    fn is_legacy(&self) -> bool {
        self.target == Target::IcpcLegacy
    }
}

fn refuse_what_has_no_key(export: &Export, panel: &Panel) -> Result<()> {
    let (problem, target) = (export.problem, export.target);
    if let Some(name) = problem.named_files.input.as_ref().or(problem.named_files.output.as_ref()) {
        return Err(target
            .refusal(format!("the file {name} in place of a standard stream"), "use the streams, or pass --to hydro"));
    }
    if let Some(case) = problem.cases.iter().find(|case| case.settings.limit_share.is_some()) {
        return Err(target.refusal(
            format!("the tighter limits of {}", case.title()),
            "give all cases the same, or pass --to hydro",
        ));
    }
    if export.is_legacy() && problem.jury.passes > 1 {
        return Err(target.refusal("several passes", "pass --to icpc"));
    }
    // Kattis needs `validation: custom interactive score` for this, and DOMjudge then imports no interactor.
    if export.is_legacy() && panel.is_interactive() && panel.gives_parts {
        if !export.former_settings()["validation"].as_str().is_some_and(|words| words.contains("score")) {
            let what = "an interactive problem with partial scores, which DOMjudge would import without its interactor";
            return Err(target.refusal(what, "let each case pass or fail, or pass --to icpc"));
        }
        export
            .draft
            .remark("like the package that it came from, this is not for DOMjudge, which would drop its interactor");
    }
    Ok(())
}

/// Writes what the judge lays over each solution.
fn write_includes(export: &Export, graders: &Linked) -> Result<()> {
    let (setting, draft) = (&export.problem.setting, &export.draft);
    if let Some(include) = setting.include.as_ref().filter(|include| include.is_dir()) {
        if export.is_legacy() && setting.include_default && include.join("default").is_dir() {
            return Err(export.target.refusal("include/default", "give each language a folder, or pass --to icpc"));
        }
        for (inner, path) in super::draft::visible_files(include)? {
            let text = crate::build::substitute(&Blob::open(&path)?.bytes()?, &setting.constants);
            draft.put(&format!("include/{inner}"), text)?;
        }
    }
    let headers_alone = [("c", Vec::new()), ("cpp", Vec::new())];
    for (code, sources) in if graders.sources.is_empty() { &headers_alone[..] } else { &graders.sources } {
        for path in sources.iter().chain(&graders.others) {
            draft.put(&format!("include/{code}/{}", name_of(path)), Blob::open(path)?)?;
        }
    }
    Ok(())
}

/// A case that is in several places is written where it counts, and linked to from the others.
fn write_cases(export: &Export, data: &Folder) -> Result<()> {
    let (mut placed, mut written, mut links) = (data.cases(), Vec::new(), Vec::new());
    placed.sort_by_key(|(path, own)| (!path.starts_with("sample/"), own.purpose != Purpose::Counted));
    let mut homes = HashMap::new();
    for (path, Placed { case, .. }) in &placed {
        let files = |end| CaseFiles {
            case: *case,
            input: format!("data/{path}.in{end}"),
            answer: format!("data/{path}.ans{end}"),
        };
        match *homes.entry(case).or_insert(path) {
            home if home == path => written.push(files("")),
            home => links.extend(["in", "ans"].map(|end| [path, home].map(|own| format!("data/{own}.{end}")))),
        }
        // BAPCtools wants a sample that shows an exchange to say what is downloaded too.
        let shows_exchange = path.starts_with("sample/") && data::transcript(&export.problem.cases[*case]).is_some();
        written.extend((shows_exchange && !export.is_legacy()).then(|| files(".download")));
    }
    export.write_cases(&written)?;
    links.iter().try_for_each(|[link, target]| export.draft.link(link, target))
}

/// Returns the solutions that it holds.
pub fn write<'a>(export: &Export<'a>, panel: &Panel) -> Result<Vec<Filed<'a>>> {
    refuse_what_has_no_key(export, panel)?;
    let (draft, graders) = (&export.draft, Linked::of(export)?);
    let data = layout::of(export, panel)?;
    let checking = programs::write_output_validator(export, panel)?;
    let validators = programs::write_input_validators(export)?;
    let common_flags = data::write_settings(export, &data, &checking, &validators)?;
    write_includes(export, &graders)?;
    write_cases(export, &data)?;

    let filed = solutions::write(export, &graders)?;
    if !export.is_legacy() {
        expectations::write(export, &filed, &data)?;
    }
    let statements = statement::find(export)?;
    statements.iter().try_for_each(|own: &Statement| own.write_for_icpc(export))?;
    if let Some(pdf) = statements.iter().find_map(|own| own.pdf.as_ref()).filter(|_| export.is_legacy()) {
        // This is where DOMjudge looks.
        draft.put("problem.pdf", Blob::open(pdf)?)?;
    }
    if export.problem.root.join("attachments").is_dir() {
        draft.put_folder("attachments", &export.problem.root.join("attachments"))?;
    }
    let facts =
        metadata::Facts { panel, checking: &checking, statements: &statements, graders: &graders, filed: &filed };
    metadata::write(export, &facts, &common_flags)?;
    if !draft.name().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        draft.remark("ICPC's tools want a package's name to have only lower-case letters and digits");
    }
    Ok(filed)
}
