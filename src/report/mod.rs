//! Results as people and programs read them. Nothing here decides anything.
//!
//! A report may have been read from a file, so every string in it is escaped where it is shown.

mod audit;
mod case;
mod changes;
mod check;
mod diff;
mod failed;
mod groups;
mod growth;
mod html;
mod junit;
mod lone;
mod matrix;
mod mutation;
mod notices;
mod order;
mod screen;
mod search;
mod solved;
mod summary;
mod terminal;
mod unsure;
mod worst;

pub use audit::{audit, audit_overview};
pub use html::{is_page, page};
pub use junit::junit;
pub use lone::{lone_compile_error, lone_run};
pub use mutation::mutation;
pub use notices::worded;
pub use screen::{print, print_with, wrapped};
pub use solved::solved_page;
pub use terminal::Terminal;
