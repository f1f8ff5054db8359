//! The files of one program, held in memory so that the originals are never changed.

use std::{
    fs::{self, File},
    io::{Read, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::{Language, Languages, Outline};
use crate::{exec::Temp, save::folder_of, units::Bytes};

/// The most that a problem's program, or a folder of files that it provides, may hold.
const LARGEST_FOLDER: Bytes = Bytes::mib(256);

/// A file of a program, as it was saved.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct SourceFile {
    /// A relative path with `/` between its parts, and no `..` among them.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Hash)]
pub struct Source {
    /// The name of the file that holds the entry point; its extension gives the language.
    pub main: String,
    /// Every file, `main` among them.
    pub files: Vec<SourceFile>,
}

impl SourceFile {
    /// The file at `path`, or every file under it that is not hidden.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let (mut files, mut room) = (Vec::new(), LARGEST_FOLDER.0);
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        }) {
            let entry = entry.map_err(|error| anyhow::anyhow!("cannot read {}: {error}", path.display()))?;
            if entry.file_type().is_file() {
                let mut bytes = Vec::new();
                File::open(entry.path())
                    .and_then(|file| file.take(room + 1).read_to_end(&mut bytes))
                    .with_context(|| format!("cannot read {}", entry.path().display()))?;
                room = room.checked_sub(bytes.len() as u64).with_context(|| {
                    format!("{} holds over {LARGEST_FOLDER}; make it smaller", path.display())
                })?;
                let inner = entry.path().strip_prefix(path).ok().filter(|_| entry.depth() > 0);
                let name = inner.map_or(entry.file_name(), Path::as_os_str).to_string_lossy().into_owned();
                files.push(Self { name, bytes });
            }
        }
        Ok(files)
    }

    /// Writes `files` into `folder`, all executable, since archives and Windows lose that bit.
    pub fn write_all(files: &[Self], folder: &Path) -> Result<()> {
        for file in files {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| {
                    File::options().write(true).create(true).truncate(true).mode(0o700).open(&path)
                })
                .and_then(|mut copy| copy.write_all(&file.bytes))
                .context(Temp::NO_ROOM)?;
        }
        Ok(())
    }

    pub fn stem(&self) -> &str {
        stem_of(&self.name)
    }
}

/// A name without its folders and its extension.
pub fn stem_of(path: &str) -> &str {
    let base = path.rsplit(['/', '\\']).next().unwrap_or_default();
    base.rsplit_once('.').map_or(base, |(stem, _)| stem)
}

impl Source {
    /// The name of `main` in a program that brings its own `build` or `run` script.
    pub const SCRIPT: &str = "run";

    pub fn single(name: &str, bytes: Vec<u8>) -> Self {
        Self { main: name.to_owned(), files: vec![SourceFile { name: name.to_owned(), bytes }] }
    }

    /// One of a problem's own programs: a file, with the headers beside it, or a folder, which
    /// starts in `entry` if that is one of its files.
    pub fn read(path: &Path, entry: Option<&str>, languages: &Languages) -> Result<Self> {
        let mut files = SourceFile::read_all(path)?;
        if path.is_dir() {
            let main = match entry.filter(|entry| files.iter().any(|file| file.name == *entry)) {
                Some(entry) => entry.to_owned(),
                None => main_of(&files, languages).with_context(|| path.display().to_string())?,
            };
            return Ok(Self { main, files });
        }
        let file = files.pop().with_context(|| format!("{} is not a regular file", path.display()))?;
        let Some(language) = languages.of(&file.name) else {
            let name = if file.bytes.starts_with(b"#!")
                && (file.name.ends_with(".sh") || !file.name.contains('.'))
            {
                Self::SCRIPT
            } else {
                &file.name
            };
            return Ok(Self::single(name, file.bytes));
        };
        let text = crate::text::decode(&file.bytes);
        let beside = folder_of(path);
        for entry in fs::read_dir(beside).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if language.is_header(&name) && text.contains(&name) {
                files.extend(SourceFile::read_all(&entry.path())?);
            }
        }
        let main = file.name.clone();
        files.push(file);
        Ok(Self { main, files })
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.files.iter().map(|file| file.bytes.len() as u64).sum())
    }
}

/// Where a folder's program starts, by the rules of the Kattis format.
pub(super) fn main_of(files: &[SourceFile], languages: &Languages) -> Result<String> {
    if files.iter().any(|file| file.name == "build" || file.name == Source::SCRIPT) {
        return Ok(Source::SCRIPT.into());
    }
    let sources: Vec<_> = files.iter().filter_map(|file| Some((file, languages.of(&file.name)?))).collect();
    if sources.is_empty() {
        return Ok(files.first().context("the folder is empty")?.name.clone());
    }
    let rank = |&(file, language): &(&SourceFile, &Arc<Language>)| {
        (
            Outline::new(language, file).has_entry_point,
            file.stem() == "__main__",
            file.stem().eq_ignore_ascii_case("main"),
        )
    };
    let best = sources.iter().map(rank).max();
    match sources.iter().filter(|source| Some(rank(source)) == best).collect::<Vec<_>>()[..] {
        [(file, _)] => Ok(file.name.clone()),
        // The compiler gets them all, and will say what is wrong.
        [(file, _), ..] if best.is_some_and(|(starts, ..)| starts.is_some()) => Ok(file.name.clone()),
        _ => bail!("any of its files could be the one to run; name that one main"),
    }
}
