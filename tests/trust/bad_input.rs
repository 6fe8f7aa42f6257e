//! Work that cannot be judged ends with exit code 2, and a message that names the cause.

use crate::kit::{echo, prepare};

#[test]
fn a_bad_command_line_names_its_cause() {
    let site = echo();
    site.case("1", "1\n", "1\n").file("a.xyz", "text").file("empty/notes.md", "");
    let rows = [
        ("test absent.cpp", "absent.cpp"),
        ("test a.xyz", "unknown extension .xyz"),
        ("test empty -p .", "no source"),
        ("test echo.c -p absent", "poj1753"),
        ("test echo.c -t soon", "`soon` is not a time"),
        ("test echo.c -t 0", "out of range"),
        ("test echo.c -t -1", "`-1`"),
        ("test echo.c -m 268435456", "a bare number is MiB"),
        ("test echo.c --tolerance nan", "`nan`"),
        ("test echo.c --compare fuzzy", "tokens"),
        ("test echo.c -j 0", "--jobs"),
        ("test echo.c --checker absent.cpp", "absent.cpp"),
        ("test echo.c --input-file ../up", "../up"),
        ("test --command no-such-tool", "no-such-tool"),
        ("test --command \"cat 'a\"", "unclosed quote"),
    ];
    for (line, cause) in rows {
        site.judge(line).exits(2).says(cause);
    }
}

#[test]
fn no_cases_says_where_it_looked_and_for_what() {
    let site = echo();
    let folder = site.path("").canonicalize().unwrap();
    site.judge("test echo.c").exits(2).says(folder.to_str().unwrap()).says("1.in + 1.ans");
}

#[test]
fn bad_settings_name_the_line_and_the_nearest_key() {
    let site = echo();
    site.case("1", "1\n", "1\n");
    let rows = [
        ("timelimit = 2", "`time_limit`"),
        ("time_limit = 'soon'", "`soon`"),
        ("compare = 'fuzzy'", "tokens"),
        ("raw =\u{a0}true", "unusual space"),
    ];
    for (line, cause) in rows {
        let shown = site.file("problem.toml", format!("\u{feff}name = 'p'\r\n{line}\r\n")).judge("test echo.c");
        shown.exits(2).says("problem.toml, line 2").says(cause);
    }
    std::fs::write(site.config(), "[languages.cpp]\nflag = []\n").unwrap();
    site.judge("test echo.c").exits(2).says("config.toml").says("`flags`");
}

#[test]
fn a_pipe_in_place_of_a_file_is_refused_and_not_waited_for() {
    let site = echo();
    prepare(site.file("p/1.ans", "").case("1", "1\n", "1\n"), "mkfifo p/1.in pipe.c");
    site.judge("test echo.c -p p").exits(2).says("not a regular file");
    site.judge("test pipe.c").exits(2).says("regular file");
    site.judge("test echo.c").exits(0);
}
