//! Rebuilds when a bundled problem changes, and tells builds of one version number apart.

use std::{
    fs,
    hash::{DefaultHasher, Hasher},
    io,
};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=src");
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            hasher.write(&fs::read(entry.path())?);
        }
    }
    println!("cargo::rustc-env=GAVEL_SOURCE_DIGEST={:x}", hasher.finish());
    Ok(())
}
