//! A file that is a count and then so many tests: taking one apart, and putting one together.

use super::Spec;
use super::model::{Block, BlockKind, Expr, Item, Rounds};
use super::plan::{Node, ScopeId};
use super::read::{Listener, read};

/// How many lines had been read at the end of each test.
struct TestEnds {
    tests: ScopeId,
    lines: usize,
    ends: Vec<usize>,
}

impl Listener for TestEnds {
    fn line_ended(&mut self) {
        self.lines += 1;
    }

    fn round_ended(&mut self, scope: ScopeId) {
        if scope == self.tests {
            self.ends.push(self.lines);
        }
    }
}

/// The file that holds these tests, each of which ends in a newline.
pub fn file_of_tests(tests: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut file = format!("{}\n", tests.len()).into_bytes();
    tests.iter().for_each(|test| file.extend_from_slice(test.as_ref()));
    file
}

/// The one test of a file that holds no other.
pub fn only_test(file: &[u8]) -> &[u8] {
    file.strip_prefix(b"1\n").unwrap_or(file)
}

impl Spec {
    /// The name of the first number, if it is alone on its line and counts all the rest. The layout cannot show whether
    /// those rounds are tests that have nothing to do with each other.
    pub fn count_of_rounds(&self) -> Option<&str> {
        let [Block { shape: BlockKind::Line(items), .. }, Block { shape: BlockKind::Repeat { rounds, .. }, .. }] =
            &self.model().layout[..]
        else {
            return None;
        };
        let [Item::Token(name)] = &items[..] else { return None };
        (*rounds == Rounds::Count(Expr::name(name))).then_some(name)
    }

    /// The same, if its name says that they are.
    pub fn count_of_tests(&self) -> Option<&str> {
        self.count_of_rounds().filter(|name| super::names_tests(name))
    }

    /// The spec of the files that hold one test, if it has tests and allows such a file.
    pub fn with_one_test(&self) -> Option<Self> {
        self.with(&format!("{} = 1", self.count_of_tests()?)).ok().filter(|single| single.draw(1, Some(1)).is_ok())
    }

    /// A file of as many of these tests as the spec lets one hold, or of half as many. It also gives how many those are.
    pub fn packed(&self, tests: &[&[u8]]) -> Option<(Vec<u8>, usize)> {
        let counts = std::iter::successors(Some(tests.len()), |count| (*count > 1).then_some(count / 2));
        counts
            .map(|count| (file_of_tests(&tests[..count]), count))
            .find(|(file, _)| matches!(self.validate(&file[..]), Ok(None)))
    }

    /// The lines of each of those rounds. Nothing if the spec refuses the input.
    pub fn rounds_in<'a>(&self, input: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        self.count_of_rounds()?;
        let Some(Node::Repeat { scope, .. }) = self.plan().layout.last() else { return None };
        let mut listener = TestEnds { tests: *scope, lines: 0, ends: Vec::new() };
        if !matches!(read(self.plan(), input, &mut listener), Ok(None)) {
            return None;
        }
        let mut lengths = input.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::len);
        let (mut start, mut lines) = (lengths.next()?, 1);
        let next_round = |end: usize| {
            let length: usize = lengths.by_ref().take(end - lines).sum();
            (start, lines) = (start + length, end);
            &input[start - length..start]
        };
        Some(listener.ends.into_iter().map(next_round).collect())
    }
}
