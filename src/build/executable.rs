//! Writing a file that is about to be run.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::base::units::Size;

/// What one page fault maps. Linux caches a file in the pieces that it was written in, and maps a piece at once.
const PIECE: usize = 64 << 10;
/// A larger program is mostly tables, and is not worth copying.
const LARGEST_COPIED: Size = Size::mib(8);

pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    content.chunks(PIECE).try_for_each(|piece| file.write_all(piece))?;
    file.set_permissions(Permissions::from_mode(0o755))?;
    // A process that another thread is starting holds a copy of the descriptor for a moment, and until then the file
    // is "busy" and cannot be run. The lock lasts as long as the last copy does.
    let is_locked = file.lock().is_ok();
    drop(file);
    if is_locked { File::open(path)?.lock_shared() } else { Ok(()) }
}

/// A linker writes in many small pieces, which makes every short run of its program about 8% slower. If the copy
/// cannot be made, that is all that is lost.
pub fn write_again(program: &Path) {
    let copy = program.with_extension("copy");
    if fs::symlink_metadata(program).is_ok_and(|file| file.is_file() && file.len() <= LARGEST_COPIED.0)
        && fs::read(program).and_then(|code| write(&copy, &code)).and_then(|()| fs::rename(&copy, program)).is_err()
    {
        let _ = fs::remove_file(copy);
    }
}
