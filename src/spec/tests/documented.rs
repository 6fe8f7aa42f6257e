//! The specs that the docs and the bundled problems show.

use super::{Spec, violation};

#[test]
fn every_example_in_the_docs_can_be_drawn_from() {
    let examples: Vec<&str> = include_str!("../../../docs/spec.md").split("```").skip(1).step_by(2).collect();
    assert_eq!(examples.len(), 15);
    for example in examples {
        let spec = Spec::parse(example).unwrap_or_else(|mistake| panic!("{mistake}"));
        assert!(spec.warnings().is_empty() && spec.largest_size().is_ok(), "{spec}");
        for size in [1, 3, 30] {
            assert_eq!(violation(&spec, spec.draw(size, Some(size)).unwrap()), None, "{spec}");
        }
    }
}

#[test]
fn the_spec_of_one_stroke_has_the_bounds_of_its_statement() {
    let spec = Spec::parse(include_str!("../../../cases/one-stroke/input.spec")).unwrap();
    assert_eq!(violation(&spec, "100000 2\n1 100000 999999 1\n7 7 1 0\n"), None);
    for illegal in ["100001 1\n1 1 1 0\n", "1 0\n", "2 1\n1 3 1 0\n", "2 1\n1 2 0 0\n", "2 2\n1 2 1000000 0\n1 2 1 0\n"]
    {
        assert!(violation(&spec, illegal).is_some(), "{illegal}");
    }
    let has_arrow = "2 1\n1 2 1 1\n";
    let accepts = |group: &str| violation(&spec.in_group(group).unwrap(), has_arrow).is_none();
    assert_eq!(["level1", "level2", "level3"].map(accepts), [false, false, true]);
}
