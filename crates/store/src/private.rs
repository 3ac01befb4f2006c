//! Keeps what Wherefore writes from the other users of a machine.

use std::{fs, io, path::Path};

/// Makes a folder that only its owner can enter, unless it is there already.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// One that is shared with a group alone is not: that was done on purpose.
pub fn is_open_to_all(path: &Path) -> bool {
    mode(path).is_some_and(|mode| mode & 0o007 != 0)
}

/// Leaves a file or folder that is open to all to its owner. Somebody else's, or one on a read-only disk, can't be
/// changed, and is still usable.
pub fn tighten(path: &Path) {
    #[cfg(unix)]
    if let Some(mode) = mode(path).filter(|_| is_open_to_all(path)) {
        _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode & 0o700));
    }
    #[cfg(not(unix))]
    let _ = path;
}

#[cfg(unix)]
fn mode(path: &Path) -> Option<u32> {
    fs::metadata(path).ok().map(|about| std::os::unix::fs::MetadataExt::mode(&about))
}

/// There, a user's folders are private by default.
#[cfg(not(unix))]
fn mode(_: &Path) -> Option<u32> {
    None
}
