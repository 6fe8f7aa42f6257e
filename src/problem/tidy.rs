//! Cases as people save them, read as the clean files that they stand for.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use crate::base::blob::{Blob, SMALL, Spool};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::notice::Notice;
use crate::check::is_space;

/// How a file differs from clean text, if it does. A file with NUL bytes is binary, and is left alone.
fn blemish(data: &Blob, every_line: bool) -> io::Result<Option<&'static str>> {
    let mut reader = data.reader();
    let head = reader.fill_buf()?;
    match head {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Ok(Some("is UTF-16")),
        [0xef, 0xbb, 0xbf, ..] => return Ok(Some("has a byte-order mark")),
        _ if head.is_empty() || memchr::memchr(0, head).is_some() => return Ok(None),
        _ if head.contains(&b'\r') && !head.contains(&b'\n') => return Ok(Some("has CR line ends")),
        _ if !every_line && data.len() > SMALL => return Ok(None),
        _ => {}
    }
    let mut last = 0;
    while let block @ [.., end] = reader.fill_buf()? {
        if memchr::memchr(b'\r', block).is_some() {
            return Ok(Some("has CRLF line ends"));
        }
        let count = block.len();
        last = *end;
        reader.consume(count);
    }
    Ok((last != b'\n').then_some("has no final newline"))
}

/// UTF-8 with no byte-order mark, in which every line ends in one LF.
fn clean(mut text: impl BufRead, out: &mut impl Write) -> io::Result<()> {
    // CRs before an LF end one line with it: Windows turns a CRLF into CR CR LF. Otherwise each CR ends a line.
    let (mut returns, mut line_is_open) = (0, false);
    while let block @ [_, ..] = text.fill_buf()? {
        let mut cleaned = Vec::with_capacity(block.len());
        for &byte in block {
            line_is_open = byte != b'\r' && byte != b'\n';
            if byte == b'\r' {
                returns += 1;
                continue;
            }
            if line_is_open {
                cleaned.resize(cleaned.len() + returns, b'\n');
            }
            cleaned.push(byte);
            returns = 0;
        }
        let count = block.len();
        out.write_all(&cleaned)?;
        text.consume(count);
    }
    out.write_all(&vec![b'\n'; returns + usize::from(line_is_open)])
}

/// The clean form of `data`, with one note per command if there was anything to clean. Without `every_line`,
/// a large file's line ends are left as they are: for a reader to which they make no difference.
pub fn tidy(data: Blob, origin: &Path, every_line: bool) -> Result<Blob> {
    let Some(blemish) = blemish(&data, every_line).at("read", origin)? else { return Ok(data) };
    Notice::Tidied { file: files::shown(origin), blemish: blemish.to_string() }.say();
    let mut spool = Spool::default();
    clean(BufReader::new(files::decoded(data.reader())), &mut spool).and_then(|()| spool.finish()).at("convert", origin)
}

/// The same bytes, with LF for each CRLF.
pub fn without_crlf(data: &Blob) -> io::Result<Blob> {
    let (mut reader, mut spool, mut line) = (data.reader(), Spool::default(), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        spool.write_all(&line)?;
        line.clear();
    }
    spool.finish()
}

/// The same words on the same lines, with single spaces between them and no blank line.
pub fn without_stray_space(data: &Blob) -> io::Result<Blob> {
    let mut spool = Spool::default();
    for line in data.reader().split(b'\n') {
        let line = line?;
        let words: Vec<&[u8]> = line.split(|&byte| is_space(byte)).filter(|word| !word.is_empty()).collect();
        if !words.is_empty() {
            spool.write_all(&words.join(&b' '))?;
            spool.write_all(b"\n")?;
        }
    }
    spool.finish()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn every_way_of_saving_reads_as_the_clean_text(
            lines in prop::collection::vec("[a-c é题]{0,4}", 0..5),
            line_end in prop::sample::select(vec!["\n", "\r\n", "\r\r\n", "\r"]),
            final_newline: bool,
            encoding in 0..4,
            capacity in 1usize..9,
        ) {
            let expected = lines.iter().map(|line| format!("{line}\n")).collect::<String>() + "end\n";
            let text = expected[..expected.len() - usize::from(!final_newline)].replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            let saved: Vec<u8> = match encoding {
                0 => text.into(),
                1 => marked.into(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            let mut cleaned = Vec::new();
            clean(BufReader::with_capacity(capacity, files::decoded(&saved[..])), &mut cleaned).unwrap();
            prop_assert_eq!(cleaned, expected.as_bytes());
            prop_assert_eq!(blemish(&saved.clone().into(), true).unwrap().is_none(), saved == expected.as_bytes());
        }
    }
}
