//! Finding a problem's statements, and writing them as an ICPC package has them.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};

use super::draft::visible_files;
use super::{Export, Target, tex};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::files::{self, folder_of, name_of, shown};

/// The folders that hold nothing but statements and their pictures.
const FOLDERS: [&str; 3] = ["statement", "problem_statement", "testo"];
/// The English name of each language, as Polygon calls its folder, and its code in ISO 639.
const POLYGON_LANGUAGES: &str = "afrikaans=af albanian=sq amharic=am arabic=ar armenian=hy azerbaijani=az azeri=az \
    basque=eu belarusian=be bengali=bn bosnian=bs bulgarian=bg burmese=my catalan=ca chinese=zh croatian=hr czech=cs \
    danish=da dutch=nl english=en esperanto=eo estonian=et filipino=fil finnish=fi french=fr galician=gl georgian=ka \
    german=de greek=el gujarati=gu hausa=ha hebrew=he hindi=hi hungarian=hu icelandic=is indonesian=id irish=ga \
    italian=it japanese=ja javanese=jv kannada=kn kazakh=kk khmer=km korean=ko kurdish=ku kyrgyz=ky lao=lo latin=la \
    latvian=lv lithuanian=lt luxembourgish=lb macedonian=mk malay=ms malayalam=ml maltese=mt marathi=mr mongolian=mn \
    montenegrin=cnr nepali=ne norwegian=no pashto=ps persian=fa farsi=fa polish=pl portuguese=pt punjabi=pa romanian=ro \
    russian=ru serbian=sr sinhala=si slovak=sk slovene=sl slovenian=sl somali=so spanish=es swahili=sw swedish=sv \
    tagalog=tl tajik=tg tamil=ta tatar=tt telugu=te thai=th turkish=tr turkmen=tk ukrainian=uk urdu=ur uzbek=uz \
    vietnamese=vi welsh=cy yoruba=yo zulu=zu";
/// The code for a language that has no other.
const UNDETERMINED: &str = "und";
/// Polygon's file for each part of a statement, and its heading.
const POLYGON_PARTS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

pub enum Body {
    /// Without its title.
    Markdown(String),
    /// With its `\problemname`.
    Tex(String),
    OnlyPdf,
}

pub struct Statement {
    /// A code such as `en`.
    pub language: String,
    pub title: String,
    pub body: Body,
    pub pdf: Option<PathBuf>,
    /// Pictures and the like, by the paths that it knows them by.
    pub attachments: Vec<(String, PathBuf)>,
}

/// The language and the extension of `statement.md`, `problem.sv.tex`, `problem_zh.md` and their like.
fn recognised(name: &str) -> Option<(&str, &str)> {
    let (stem, extension) = name.rsplit_once('.').filter(|(_, extension)| ["md", "tex", "pdf"].contains(extension))?;
    let rest = ["statement", "problem", "testo"].iter().find_map(|start| stem.strip_prefix(start))?;
    let code = if rest.is_empty() { "en" } else { rest.strip_prefix(['.', '_'])? };
    let main = code.split(['-', '_']).next().unwrap_or(code);
    ((2..=3).contains(&main.len()) && code.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte)))
        .then_some((code, extension))
}

/// The files in or below `folder` that a Markdown text shows.
fn pictures(markdown: &str, folder: &Path) -> Vec<(String, PathBuf)> {
    let shown = Parser::new(markdown).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    shown
        .filter(|inner| files::leads_down(inner.as_ref()))
        .map(|inner| (inner.clone(), folder.join(inner)))
        .filter(|(_, path)| path.is_file())
        .collect()
}

/// The name that a package's `problem.yaml` gives the problem.
fn stated_title(export: &Export, language: &str) -> Option<String> {
    let former = export.former_settings();
    [&former["name"][language], &former["name"], &former["title"]].iter().find_map(|name| name.as_str()).map(Into::into)
}

fn read(export: &Export, path: &Path, language: &str, extension: &str) -> Result<Statement> {
    let read_text = || {
        let mut text = files::read_text(path)?.replace("\r\n", "\n");
        for (name, value) in &export.problem.setting.constants {
            text = text.replace(&format!("{{{{{name}}}}}"), value).replace(&format!("\\constant{{{name}}}"), value);
        }
        Ok(text)
    };
    let (mut title, mut attachments) = (stated_title(export, language), Vec::new());
    let body = match extension {
        "pdf" => Body::OnlyPdf,
        "tex" => {
            let text: String = read_text()?;
            let named = text.split_once("\\problemname{").and_then(|(_, rest)| rest.lines().next()?.rsplit_once('}'));
            title = title.or(named.map(|(name, _)| name.to_owned()).filter(|name| !name.is_empty()));
            let heading = tex::heading(title.as_ref().unwrap_or(&export.problem.name));
            Body::Tex(if text.contains("\\problemname") { text } else { heading + &text })
        }
        _ => {
            let text = read_text()?;
            let titled = text.trim_start().strip_prefix("# ").map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
            title = title.or(titled.map(|(first, _)| first.trim().into()));
            attachments = pictures(&text, folder_of(path));
            Body::Markdown(titled.map_or(&*text, |(_, rest)| rest.trim_start_matches('\n')).into())
        }
    };
    if folder_of(path) != export.problem.root {
        attachments = visible_files(folder_of(path))?;
        attachments.retain(|(name, _)| recognised(name).is_none());
    }
    let (language, title) = (language.replace('_', "-"), title.unwrap_or_else(|| export.problem.name.clone()));
    Ok(Statement { language, title, body, pdf: (extension == "pdf").then(|| path.into()), attachments })
}

fn polygon_code(language: &str) -> Option<&'static str> {
    POLYGON_LANGUAGES.split_whitespace().find_map(|pair| pair.strip_prefix(language)?.strip_prefix('='))
}

/// Joins the parts that Polygon keeps a statement in.
fn from_polygon(folder: &Path, language: &str) -> Result<Statement> {
    let title = files::read_text(&folder.join("name.tex"))?.trim().to_owned();
    let mut text = tex::heading(&title);
    for (part, heading) in POLYGON_PARTS {
        let path = folder.join(part).with_extension("tex");
        if path.is_file() {
            text.extend((!heading.is_empty()).then(|| format!("\\section*{{{heading}}}\n\n")));
            text += &format!("{}\n\n", files::read_text(&path)?.replace("\r\n", "\n").replace("$$$", "$").trim());
        }
    }
    let mut attachments = visible_files(folder)?;
    attachments.retain(|(name, _)| !name.ends_with(".tex") && !name.starts_with("example."));
    Ok(Statement { language: language.into(), title, body: Body::Tex(text), pdf: None, attachments })
}

/// One for each language: the source that suits the target best, and any PDF.
pub fn find(export: &Export) -> Result<Vec<Statement>> {
    let root = &export.problem.root;
    let mut paths = Vec::new();
    for folder in FOLDERS.map(|name| root.join(name)).iter().chain([root]).filter(|folder| folder.is_dir()) {
        paths.extend(files::entries(folder)?.into_iter().filter(|path| path.is_file()));
    }
    let mut statements: Vec<Statement> = Vec::new();
    for wanted in if export.target == Target::Hydro { ["md", "tex", "pdf"] } else { ["tex", "md", "pdf"] } {
        for path in &paths {
            let name = name_of(path);
            let Some((language, extension)) = recognised(&name).filter(|(_, extension)| *extension == wanted) else {
                continue;
            };
            match statements.iter_mut().find(|own| own.language == language.replace('_', "-")) {
                None => statements.push(read(export, path, language, extension)?),
                Some(own) if extension == "pdf" && own.pdf.is_none() => own.pdf = Some(path.clone()),
                Some(_) => export
                    .draft
                    .remark(format!("{} is left out, since its language has a statement already", shown(path))),
            }
        }
    }
    let sections = root.join("statement-sections");
    for folder in if sections.is_dir() { files::entries(&sections)? } else { Vec::new() } {
        if !folder.join("name.tex").is_file() {
            continue;
        }
        let name = name_of(&folder);
        let code = polygon_code(&name).unwrap_or_else(|| {
            export
                .draft
                .remark(format!("the language `{name}` has no known code, so its statement has `{UNDETERMINED}`"));
            UNDETERMINED
        });
        if statements.iter().any(|own| own.language == code) {
            export.draft.remark(format!("{} is left out, since its language has a statement already", shown(&folder)));
        } else {
            let pdf = Some(root.join("statements/.pdf").join(name).join("problem.pdf")).filter(|pdf| pdf.is_file());
            statements.push(Statement { pdf, ..from_polygon(&folder, code)? });
        }
    }
    if statements.is_empty() {
        export.draft.remark("there is no statement; write statement.md, with the title on its first line as `# Title`");
    }
    statements.sort_by_key(|own| (own.language != "en", own.language.clone()));
    Ok(statements)
}

pub fn title_of(export: &Export, statements: &[Statement]) -> String {
    let first = statements.first().map(|first| first.title.clone());
    first.or_else(|| stated_title(export, "en")).unwrap_or_else(|| export.problem.name.clone())
}

impl Statement {
    pub fn write_for_icpc(&self, export: &Export) -> Result<()> {
        let (draft, is_legacy) = (&export.draft, export.target == Target::IcpcLegacy);
        let folder = if is_legacy { "problem_statement" } else { "statement" };
        let path = |extension: &str| format!("{folder}/problem.{}.{extension}", self.language);
        let heading = tex::heading(&self.title);
        match &self.body {
            // 2025-09 would take the Markdown, but BAPCtools knows only LaTeX.
            Body::Markdown(text) => draft.put(&path("tex"), heading + &tex::from_markdown(text))?,
            // In 2025-09 the name may be left to problem.yaml.
            Body::Tex(text) if is_legacy => {
                draft.put(&path("tex"), text.replacen("\\problemname{}", heading.trim_end(), 1))?
            }
            Body::Tex(text) => draft.put(&path("tex"), text.clone())?,
            Body::OnlyPdf => self.pdf.iter().try_for_each(|pdf| draft.put(&path("pdf"), Blob::open(pdf)?))?,
        }
        self.attachments.iter().try_for_each(|(inner, path)| draft.put(&format!("{folder}/{inner}"), Blob::open(path)?))
    }
}
