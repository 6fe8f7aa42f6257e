mod base;
mod build;
mod bundled;
mod check;
mod judging;
mod load;
mod problem;
mod run;
mod search;
fn main() {}
