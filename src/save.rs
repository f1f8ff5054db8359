//! Writing a file so that it is whole or not there at all.

use std::{
    fs::{self, File, Permissions},
    io::{self, BufWriter, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write_to = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| Ok(buffered.flush()?))
    };
    let saved = match fs::metadata(path) {
        // A pipe or a device is written to, not replaced.
        Ok(about) if !about.is_file() || path.starts_with("/dev") => {
            File::options().append(true).open(path).map_err(Into::into).and_then(|file| write_to(&file))
        }
        Ok(about) => path
            .canonicalize()
            .map_err(Into::into)
            .and_then(|real| replace(&real, Some(about.permissions()), write_to)),
        Err(_) => replace(path, None, write_to),
    };
    saved.with_context(|| format!("cannot write {}", path.display()))
}

/// Fails if `save` plainly would, so that no long work is done for nothing.
pub fn check(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; name a file", path.display());
    let is_special = path.starts_with("/dev") || fs::metadata(path).is_ok_and(|about| !about.is_file());
    if !(is_special && path.exists()) {
        draft_beside(path).with_context(|| {
            format!("cannot write {}; choose a folder that exists and is yours", path.display())
        })?;
    }
    Ok(())
}

/// Fails if saving to `path` would replace one of `inputs`.
pub fn spare(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
    let is_input = inputs.into_iter().any(|input| {
        let name = input.as_ref().file_name();
        (name == path.file_name() || name == real.file_name())
            && input.as_ref().canonicalize().is_ok_and(|input| input == real)
    });
    ensure!(!is_input, "{} is one of the files that gavel reads; write to another", path.display());
    Ok(())
}

/// The folder that holds `path`, which for a bare name is the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn replace(
    path: &Path,
    permissions: Option<Permissions>,
    write: impl FnOnce(&File) -> Result<()>,
) -> Result<()> {
    let draft = draft_beside(path)?;
    permissions.map(|kept| draft.as_file().set_permissions(kept)).transpose()?;
    write(draft.as_file())?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    let draft = tempfile::Builder::new()
        .prefix(".gavel-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder);
    // The name of a draft that was never made would only puzzle.
    draft.map_err(|error| error.kind().into())
}
