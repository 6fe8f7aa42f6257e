//! The specs of the bundled problems.

use crate::support::Site;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn three_lines_give_every_board_and_the_white_only_solution_fails_on_761() {
    let site = Site::new();
    let spec = std::fs::read_to_string(format!("{ROOT}/cases/poj1753/input.spec")).unwrap();
    assert_eq!(spec.lines().count(), 3);
    site.file("input.spec", spec).file("problem.toml", "time_limit = 20\n");
    for (name, source) in [("a.cpp", "wrong_answer/white_only.cpp"), ("right.rs", "accepted/gauss.rs")] {
        site.file(name, std::fs::read(format!("{ROOT}/solutions/poj1753/{source}")).unwrap());
    }
    let result = &site.report("exhaust a.cpp --reference right.rs --max-failures 0 --no-explain", 1)["results"][0];
    assert_eq!([&result["total"], &result["counts"]["WA"], &result["counts"]["AC"]], [65_536, 761, 64_775]);
    assert_eq!(result["search"]["complete"], true);
}
