//! Hydro's checker, interactor, validator and graders. It builds each from one source file.

use std::collections::BTreeMap;

use serde_json::json;

use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::files::name_of;
use crate::base::text::shell_line;
use crate::check::{Comparison, Mode};
use crate::export::adapter::{Adapter, Scoring, comparer, input_hash};
use crate::export::graders::Linked;
use crate::export::panel::{Compares, Member, Panel};
use crate::export::program::{Program, TESTLIB};
use crate::export::yaml::{Keys, keys};
use crate::export::{CaseFiles, Export, validation};
use crate::load::hydro_names;
use crate::problem::{Protocol, Scale};

/// A Python checker reaches its interpreter as one argument, and Linux takes none that is longer.
const LONGEST_ARGUMENT: usize = (128 << 10) - 1;

/// Hydro takes a program's language from the end of its name, and builds a plain `.cc` as C++14, unoptimised.
fn extension(program: &Program) -> Option<&'static str> {
    [("c", "c"), ("cpp", "cc.cc20o2"), ("python3", "py")]
        .into_iter()
        .find(|(code, _)| *code == program.family())
        .map(|(_, extension)| extension)
}

/// How each input scores, if a checker may give a part of that.
fn case_table(export: &Export, panel: &Panel, member: &Member, files: &[CaseFiles]) -> Result<Vec<(u64, Scoring)>> {
    let gives_shares =
        member.protocol == Protocol::Cms || [Scale::Percent, Scale::FractionOrPercent].contains(&panel.scale);
    let mut table = BTreeMap::new();
    for own in files.iter().filter(|_| panel.gives_parts) {
        let (case, input) = (&export.problem.cases[own.case], Blob::open(&export.draft.root().join(&own.input))?);
        let mut scoring = Scoring::of(case);
        if gives_shares || scoring.rule == "whole" {
            scoring.worth = 0.0;
        }
        let known = table.entry(input_hash(&input.bytes()?)).or_insert(scoring);
        if *known == Scoring::IGNORED {
            *known = scoring;
        } else if *known != scoring && scoring != Scoring::IGNORED {
            let what = format!("that {} scores otherwise than an earlier case with the same input", case.title());
            return Err(export.target.refusal(what, "remove one of them, or pass --to icpc"));
        }
    }
    Ok(table.into_iter().collect())
}

/// The `checker_type` under which Hydro gets the same from it as the jury does, if there is one. Hydro goes by how
/// a testlib program's message starts, which is sure only if the program uses testlib itself.
fn direct_type(panel: &Panel, member: &Member) -> Option<&'static str> {
    let is_plain = panel.compares == Compares::Never && member.words.is_empty() && !member.rejects_by_assert;
    let scores_alike = panel.scale == Scale::FractionOrPercent;
    match member.protocol {
        Protocol::Testlib
            if is_plain && member.program.files.contains_key(TESTLIB) && (!member.may_award || scores_alike) =>
        {
            Some("testlib")
        }
        Protocol::Icpc if is_plain && !member.is_interactor && !panel.gives_parts => Some("kattis"),
        _ => None,
    }
}

/// The one source that Hydro is to build for a member: its `checker_type`, its extension and its text.
fn source_for(export: &Export, panel: &Panel, files: &[CaseFiles]) -> Result<(&'static str, &'static str, Vec<u8>)> {
    let mut member = panel.members[0].clone();
    member.words.extend(export.problem.cases[0].settings.checker_arguments.iter().cloned());
    let (Some(text), Some(extension)) = (member.program.only_source(), extension(&member.program)) else {
        let what = format!("a {} that is not one source in C, C++ or Python", member.name);
        return Err(export.target.refusal(what, "rewrite it so, or pass --to icpc"));
    };
    if let Some(kind) = direct_type(panel, &member) {
        return Ok((kind, extension, text.into()));
    }
    let is_python = extension == "py";
    if is_python && (text.len() > LONGEST_ARGUMENT || text.contains(&0)) {
        return Err(export
            .target
            .refusal(format!("a {} in Python of over 128 KiB", member.name), "shorten it, or pass --to icpc"));
    }
    let command = if is_python { vec![b"python3".into(), b"-c".into(), text.into()] } else { Vec::new() };
    let comparison =
        if panel.compares == Compares::Never { Comparison::default() } else { export.only_comparison()? };
    let (cases, own) = (case_table(export, panel, &member, files)?, Panel { members: vec![member.clone()], ..*panel });
    let adapter = Adapter { target: export.target, panel: &own, comparison, commands: vec![command], cases }.source();
    Ok(if is_python {
        ("testlib", "c", adapter.into())
    } else {
        ("testlib", extension, [adapter.as_bytes(), b"\n#line 1\n", text].concat())
    })
}

fn write_jury(export: &Export, panel: &Panel, files: &[CaseFiles]) -> Result<Keys> {
    let draft = &export.draft;
    let member = match &panel.members[..] {
        [] => {
            let how = export.only_comparison()?;
            for (mode, kind) in [(Mode::Hydro, None), (Mode::HydroStrict, Some("strict"))] {
                if how == (Comparison { mode, ..Comparison::default() }) {
                    return Ok(keys(json!({"checker_type": kind})));
                }
            }
            draft.put("testdata/checker.c", comparer(&how))?;
            return Ok(keys(json!({"checker_type": "kattis", "checker": "checker.c"})));
        }
        [member] => member,
        [first, second, ..] => {
            let what = format!("both the {} and the {}", first.name, second.name);
            return Err(export.target.refusal(what, "let one program give the verdict, or pass --to icpc"));
        }
    };
    let (kind, extension, text) = source_for(export, panel, files)?;
    let name = format!("{}.{extension}", member.name);
    draft.put(&format!("testdata/{name}"), text)?;
    let testlib = member.program.files.get(TESTLIB).map(|header| (TESTLIB.to_owned(), Blob::from(header.clone())));
    let mut extra = Vec::new();
    for (inner, content) in member.data.iter().chain(&testlib) {
        if inner.contains('/') {
            return Err(export
                .target
                .refusal(format!("the file {inner} in a folder"), "move it to the top of the problem"));
        }
        draft.put(&format!("testdata/{inner}"), content.clone())?;
        extra.push(inner.clone());
    }
    let mut own = keys(if member.is_interactor {
        json!({"type": "interactive", "interactor": name})
    } else {
        json!({"checker_type": kind, "checker": name})
    });
    own.extend((!extra.is_empty()).then(|| ("judge_extra_files".into(), json!(extra))));
    Ok(own)
}

/// Hydro has one validator, for the inputs of hacks. It exits with 0 on a legal one.
fn write_validator(export: &Export) -> Result<Option<String>> {
    let (draft, mut written) = (&export.draft, None);
    if let Some(text) = validation::spec_in_python(export, 0) {
        draft.put("testdata/validator.py", text)?;
        written = Some("validator.py".into());
    }
    for role in &export.description.programs.validators {
        if validation::is_left_out(export, role)? {
            continue;
        }
        let is_plain = written.is_none()
            && role.protocol != Protocol::Icpc
            && role.words.is_empty()
            && role.source.path().is_some();
        let program =
            is_plain.then(|| Program::gather(&role.source, export.problem.builder.languages())).transpose()?;
        let Some((program, (text, extension))) =
            program.as_ref().and_then(|own| Some((own, own.only_source().zip(extension(own))?)))
        else {
            draft.remark(format!(
                "the validator {} is left out: Hydro takes one, of one source, that exits with 0",
                role.source.name
            ));
            continue;
        };
        draft.put(&format!("testdata/validator.{extension}"), text.to_vec())?;
        program
            .files
            .get(TESTLIB)
            .iter()
            .try_for_each(|header| draft.put(&format!("testdata/{TESTLIB}"), header.to_vec()))?;
        written = Some(format!("validator.{extension}"));
    }
    Ok(written)
}

/// A `compile.sh` among a solution's extra files replaces the site's command. The solution is `foo` there.
fn write_graders(export: &Export, graders: &Linked) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for path in graders.sources.iter().flat_map(|(_, sources)| sources).chain(&graders.others) {
        export.draft.put(&format!("testdata/{}", name_of(path)), Blob::open(path)?)?;
        names.push(name_of(path));
    }
    if !graders.sources.is_empty() {
        let mut script = "#!/bin/bash\ncase \"$HYDRO_LANG\" in\n".to_owned();
        for (code, sources) in &graders.sources {
            let start = if *code == "c" {
                "c | c.*) gcc -O2 -o foo foo.c"
            } else {
                "cc | cc.*) g++ -O2 -std=gnu++2a -o foo foo.cc"
            };
            script +=
                &format!("{start} {} -lm ;;\n", shell_line(sources.iter().map(|path| format!("./{}", name_of(path)))));
        }
        export.draft.put_script("testdata/compile.sh", script + "*) exit 1 ;;\nesac\n")?;
        names.push("compile.sh".into());
    }
    Ok(names)
}

/// Returns their keys of `config.yaml`. The cases must have been written.
pub fn write(export: &Export, panel: &Panel, graders: &Linked, files: &[CaseFiles]) -> Result<Keys> {
    let mut config = write_jury(export, panel, files)?;
    let languages =
        graders.allowed_languages(export).map(|codes| Vec::from_iter(codes.iter().flat_map(|code| hydro_names(code))));
    if languages.as_ref().is_some_and(Vec::is_empty) {
        return Err(export.target.refusal("the languages that the problem allows", "allow another, or pass --to icpc"));
    }
    let extra = Some(write_graders(export, graders)?).filter(|names| !names.is_empty());
    config.extend(keys(json!({"validator": write_validator(export)?, "user_extra_files": extra, "langs": languages})));
    Ok(config)
}
