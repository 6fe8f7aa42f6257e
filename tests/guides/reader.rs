//! Doing what a page says.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{JUDGE, Outcome, Site};
use crate::transcript::{Step, agrees, steps};

/// The words after a block's opening fence, and its text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let (mut blocks, mut events) = (Vec::new(), Parser::new(page));
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) = event {
            let text = events.by_ref().map_while(|event| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            blocks.push((label.into_string(), text.collect()));
        }
    }
    blocks
}

fn file_name(label: &str) -> Option<&str> {
    label.split_once(' ').map(|(_language, name)| name)
}

/// A search ends at its first finding, so a long budget costs nothing there, and lets it shrink on a busy machine.
fn repeatable(step: &Step) -> String {
    let options = match (step.command.split(' ').nth(1), step.code) {
        (Some("check"), 0) => "--seed 1 --duration 2",
        (Some("check"), _) => "--seed 1 --duration 300",
        (Some("stress"), _) => "--seed 1 --count 5000 --shrink-time 300",
        (Some("audit"), _) => "--seed 1 --duration 600",
        _ => "",
    };
    format!("{} {options}", step.command)
}

pub struct Reader {
    site: Site,
    folder: PathBuf,
}

impl Reader {
    pub fn in_folder(name: &str) -> Self {
        let site = Site::new();
        std::fs::create_dir(site.path(name)).unwrap();
        Self { site, folder: name.into() }
    }

    fn write(&self, name: &str, text: &str) {
        self.site.file(self.folder.join(name).to_str().unwrap(), text);
    }

    /// Saves only these files of a page.
    pub fn save(&self, page: &str, names: &[&str]) {
        let blocks = blocks(page);
        for name in names {
            let (_, text) = blocks.iter().find(|(label, _)| file_name(label) == Some(name)).expect(name);
            self.write(name, text);
        }
    }

    fn take(&mut self, step: &Step) {
        if let Some(inner) = step.command.strip_prefix("cd ") {
            return self.folder.push(inner);
        }
        let mut shell = self.site.program("sh");
        shell
            .current_dir(self.site.path("").join(&self.folder))
            .env("JUDGE_FOLDER", Path::new(JUDGE).parent().unwrap());
        shell.args(["-c", &format!("PATH=$JUDGE_FOLDER:$PATH\n{}", repeatable(step))]);
        let outcome = Outcome::of(shell, "");
        let (shown, printed) = (step.output.join("\n"), &outcome.exits(step.code).stdout);
        assert!(agrees(&shown, printed), "$ {}\n--- the page shows\n{shown}\n--- it prints\n{printed}", step.command);
    }

    /// Returns how many commands there were.
    pub fn follow(&mut self, page: &str) -> usize {
        let mut count = 0;
        for (label, text) in blocks(page) {
            if let Some(name) = file_name(&label) {
                self.write(name, &text);
            } else if label == "console" {
                for step in steps(&text) {
                    self.take(&step);
                    count += 1;
                }
            }
        }
        count
    }
}
