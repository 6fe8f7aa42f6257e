//! `judge verify --record-hashes`

use crate::support::Site;

const SETTINGS: &str = "generator = 'gen.sh {seed}'\r\nreference = 'solutions/accepted/a.sh' # mine\r\n\r\n\
    [generated]\r\none = { seed = 1 } # first\r\ntwo = { seed = 2 }\r\n";

fn generated(generator: &str) -> Site {
    let site = Site::new();
    site.file("p/problem.toml", SETTINGS).file("p/gen.sh", generator).file("p/solutions/accepted/a.sh", "cat");
    site
}

#[test]
fn missing_and_changed_hashes_are_recorded_and_nothing_else_changes() {
    let site = generated("echo $1");
    site.judge("verify p").exits(0).says("--record-hashes");
    assert_eq!(site.read("p/problem.toml"), SETTINGS);
    site.judge("verify p --record-hashes").exits(0).says("the hash of one, two").lacks("warning");
    let with_hash = |text: &str, seed: &str, input: &str| {
        text.replace(seed, &format!("{seed}, hash = \"{}\"", &blake3::hash(input.as_bytes()).to_hex()[..16]))
    };
    let first = with_hash(SETTINGS, "seed = 1", "1\n");
    assert_eq!(site.read("p/problem.toml"), with_hash(&first, "seed = 2", "2\n"));

    site.file("p/gen.sh", "echo $(($1 * $1))").judge("verify p").exits(2).says("no longer makes this input");
    site.judge("verify p --record-hashes").exits(0).says("the hash of two\n");
    assert_eq!(site.read("p/problem.toml"), with_hash(&first, "seed = 2", "4\n"));
}

#[test]
fn a_generator_that_ignores_its_seed_gets_no_hash() {
    let site = generated("echo $SRANDOM $RANDOM $RANDOM $RANDOM");
    site.judge("verify p --record-hashes").exits(2).says("case one").says("another input each time");
    assert_eq!(site.read("p/problem.toml"), SETTINGS);
}
