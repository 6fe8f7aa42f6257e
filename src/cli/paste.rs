//! `--paste`: a statement from the clipboard.

use std::path::{Path, PathBuf};

use crate::base::error::{Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::load::{STATEMENT_NAMES, statement_text};
use crate::statement::{Statement, extension_for};

pub struct Pasted {
    pub text: String,
    pub statement: Statement,
}

impl Pasted {
    /// A page's HTML keeps the subscripts and exponents that its text loses, so it comes first.
    pub fn from_clipboard() -> Result<Self> {
        let fix = "save the page or its text as statement.html or statement.txt in the problem's folder";
        let mut clipboard =
            arboard::Clipboard::new().map_err(|fault| error!("cannot open the clipboard ({fault}); {fix}"))?;
        let page = clipboard.get().html().map(|html| format!("<html>{html}</html>"));
        for text in page.into_iter().chain(clipboard.get_text()) {
            let text = statement_text(Path::new("the clipboard"), text.as_bytes())?;
            let statement = Statement::new(&text);
            if statement.describes_input() {
                return Ok(Self { text, statement });
            }
        }
        bail!(
            "the clipboard holds no statement with a section on the input; select the whole problem in the browser and copy it"
        )
    }

    pub fn file_name(&self) -> PathBuf {
        format!("statement.{}", extension_for(&self.text)).into()
    }

    /// Saves it where the problem in this folder will find it. It never takes the place of another.
    pub fn save_in(&self, folder: &Path) -> Result<()> {
        match STATEMENT_NAMES.iter().map(|name| folder.join(name)).find(|path| path.exists()) {
            Some(path) if files::read_text(&path)? == self.text.replace("\r\n", "\n") => {}
            Some(path) => bail!(
                "{} is there already, and differs from the clipboard; delete it, or leave out --paste",
                shown(&path)
            ),
            None => {
                let path = folder.join(self.file_name());
                files::create(&path, &self.text.clone().into())?;
                Notice::StatementSaved { path: shown(&path) }.say();
            }
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct PasteArgs {
    /// Take the statement from the clipboard, and save it in the problem's folder
    #[arg(long, conflicts_with = "statement")]
    paste: bool,
}

impl PasteArgs {
    /// `problem` is that of `-p`.
    pub fn save(&self, problem: Option<&Path>, solution: Option<&Path>) -> Result<()> {
        let folder = problem.or(solution.map(files::folder_of)).unwrap_or(Path::new("."));
        match self.paste {
            true if folder.is_dir() => Pasted::from_clipboard()?.save_in(folder),
            true => bail!(
                "{} is no folder to save a statement in; leave out --paste, or give --statement FILE",
                shown(folder)
            ),
            false => Ok(()),
        }
    }
}
