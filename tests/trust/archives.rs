//! Zip archives, sound and unsound.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::kit::{echo, names};

/// An archive of these files. Content that starts with `-> ` makes a link.
pub fn zipped<T: AsRef<str>>(files: &[(T, T)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files.iter().map(|(name, content)| (name.as_ref(), content.as_ref())) {
        if let Some(target) = content.strip_prefix("-> ") {
            archive.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
        } else {
            archive.start_file(name, SimpleFileOptions::default()).unwrap();
            archive.write_all(content.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn archives_from_macos_and_windows_are_read() {
    let site = echo();
    let mac =
        [("p/problem.toml", "time_limit = 7"), ("p/1.in", "1"), ("p/1.ans", "-> 1.in"), ("__MACOSX/p/._1.in", "x")];
    let report = site.file("p.zip", zipped(&mac)).report("test echo.c -p p.zip", 0);
    assert_eq!((names(&report), &report["results"][0]["time_limit_ms"]), (vec!["1"], &7000.0.into()));
    site.file("p.zip", zipped(&[("in\\2.txt", "2\r\n"), ("out\\2.txt", "2\r\n")]));
    assert_eq!(names(&site.report("test echo.c -p p.zip", 0)), ["2"]);
}

#[test]
fn an_archive_that_reaches_outside_its_folder_is_refused() {
    let site = crate::support::Site::with_own_cache();
    let (outside, here) = (site.path("escaped").display().to_string(), format!("-> {}", site.path("").display()));
    let entries: [&[(&str, &str)]; 6] = [
        &[("../escaped", "x")],
        &[("a\\..\\..\\escaped", "x")],
        &[(&outside, "x")],
        &[("1.ans", &here)],
        &[("a/b", "-> .."), ("1.ans", "-> a/b/../size")],
        &[("door", &here), ("door/escaped", "-> x")],
    ];
    for entries in entries {
        site.file("p.zip", zipped(entries)).judge("test --command cat -p p.zip").exits(2).says("outside its folder");
    }
    site.file("p.zip", zipped(&[("door", here.as_str()), ("door/escaped", "x")]))
        .judge("test --command cat -p p.zip")
        .exits(2);
    let home = walkdir::WalkDir::new(site.path(".."));
    assert!(home.into_iter().flatten().all(|entry| entry.file_name() != "escaped"));
}

#[test]
fn an_archive_that_would_unpack_past_the_cap_is_refused() {
    let mut bytes = zipped(&[("1.in", "1"), ("1.ans", "1")]);
    // Each record of the central directory states a file's size at this offset.
    for record in Vec::from_iter(memchr::memmem::find_iter(&bytes, b"PK\x01\x02")) {
        bytes[record + 24..record + 28].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    }
    echo().file("p.zip", bytes).judge("test echo.c -p p.zip").exits(2).says("more than 4 GiB");
}

#[test]
fn a_damaged_archive_is_named() {
    let (site, whole) = (echo(), zipped(&[("1.in", "some input\n"), ("1.ans", "some input\n")]));
    let mut flipped = whole.clone();
    flipped[38] ^= 1;
    for bytes in [&whole[..whole.len() / 2], b"", b"plain text", &flipped] {
        site.file("p.zip", bytes).judge("test echo.c -p p.zip").exits(2).says("p.zip");
    }
}
