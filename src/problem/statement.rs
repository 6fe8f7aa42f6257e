//! A problem's statement. It is read only when something asks what it says.

use std::sync::OnceLock;

use crate::statement::Statement;

pub struct StatementText {
    /// Its file, for messages.
    pub name: String,
    text: String,
    read: OnceLock<Statement>,
}

impl StatementText {
    pub fn new(name: String, text: String) -> Self {
        Self { name, text, read: OnceLock::new() }
    }

    pub fn get(&self) -> &Statement {
        self.read.get_or_init(|| Statement::new(&self.text))
    }
}
