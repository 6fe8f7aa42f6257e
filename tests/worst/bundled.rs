//! The bundled problems need no spec.

use crate::kit::{words, worst};
use crate::support::Site;

fn solution(inner: &str) -> String {
    format!("{}/solutions/{inner}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_slowest_board_is_named() {
    let site = Site::new();
    let stalled =
        worst(&site, &format!("{} -p poj1753 -t 0.3", solution("poj1753/time_limit_exceeded/every_order.c")), 1);
    assert!(
        words(&stalled).starts_with("the board ") && words(&stalled).ends_with("Impossible"),
        "{}",
        words(&stalled)
    );

    // One board of the 32 with the answer 1 costs a few more blocks, which no clock could see.
    let delay = "for (volatile int step = board == 0x0272 ? 1000 : 0; step; step--) {} int fewest = 17;";
    site.file("a.c", include_str!("../../solutions/poj1753/accepted/subsets.c").replace("int fewest = 17;", delay));
    let text = site.judge("worst a.c -p poj1753 --with answer=1");
    text.exits(0).prints("the board wwww wwbw wbbb wwbw, whose answer is 1").prints("the slowest of all 32 boards");
    site.judge("worst a.c -p poj1753 --count 20").exits(0).prints("the rest of the 65,536").lacks("of all");
}

#[test]
fn figures_that_stall_backtracking_and_a_quadratic_walk_are_found() {
    for (file, figure) in [("backtracking.cpp", "m = "), ("quadratic_walk.cpp", "a star of loops")] {
        let path = solution(&format!("one-stroke/time_limit_exceeded/{file}"));
        let result = worst(&Site::new(), &format!("{path} -p one-stroke --size 60000 -t 1 --count 40 -j 1"), 1);
        assert!(result["verdict"] == "TLE" && words(&result).contains(figure), "{file}: {}", words(&result));
    }
}

#[test]
fn a_figure_that_stalls_a_flow_of_one_path_at_a_time_is_found() {
    let site = Site::new();
    let parts = std::fs::read_to_string(solution("one-stroke/parts.h")).unwrap();
    let one_path = parts.replace("found |= turned > 0;", "if (turned > 0) return true;");
    assert_ne!(one_path, parts);
    let main = "int main() { Figure figure = read_figure(); print(solve(figure, possible_ends(figure))); }";
    site.file("slow.cpp", format!("{one_path}{main}")).file("sound.cpp", format!("{parts}{main}"));
    let result = worst(&site, "slow.cpp -p one-stroke --size 60000 -t 0.5 --count 40 -j 1 --out found", 1);
    assert_eq!(result["verdict"], "TLE");
    site.judge("test sound.cpp -p found -t 5").exits(0);
}

#[test]
fn the_generators_words_hold_in_every_figure() {
    let (site, sound) = (Site::new(), solution("one-stroke/accepted/trails.cpp"));
    worst(&site, &format!("{sound} -p one-stroke --with level=1 --size 300 --count 60 --out found"), 0);
    assert!(site.read("found/worst-1.in").lines().skip(1).all(|line| line.ends_with(" 1 0")));
    site.judge(&format!("worst {sound} -p one-stroke --with size=5")).exits(2).says("--size");
    site.judge(&format!("worst {sound} -p one-stroke --with colour=red")).exits(2).says("does not know `colour=red`");
}
