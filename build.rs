//! Gives the program a hash of its own source, so that no other build of it trusts its cache entries.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = blake3::Hasher::new();
    for folder in ["src", "cases", "solutions"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(entry.path().as_os_str().as_encoded_bytes()).update(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env=JUDGE_SOURCE_HASH={}", &hasher.finalize().to_hex()[..16]);
    Ok(())
}
