//! The only code that changes a test on disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::platform;

/// Gives the file at `path` the bytes `new`, provided that it still holds `old`.
///
/// The bytes go to a draft beside the file, which then takes its name in one step. So the file is
/// wholly old or wholly new, whatever ends the run.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    let replaced = try_replace(path, old, new).context("cannot write it")?;
    ensure!(replaced, "it changed after it was read, and is not overwritten");
    Ok(())
}

fn try_replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let current = File::open(path)?;
    let metadata = current.metadata()?;
    let mut draft = tempfile::Builder::new()
        .prefix(".llfix-")
        .suffix(".tmp")
        .tempfile_in(path.parent().unwrap_or(path))?;
    draft.as_file_mut().write_all(new)?;
    // An ACL is one of the attributes and also sets the mode, so the mode is copied last.
    platform::copy_attributes(&current, draft.as_file())?;
    platform::copy_owner_and_mode(&metadata, draft.as_file())?;

    // The lock keeps another llfix out between the comparison and the rename. Some network file
    // systems cannot lock a file that is open for reading. There the comparison has to suffice.
    let _ = current.lock();
    if !holds(&current, old)? || !platform::is_same_file(&metadata, &fs::symlink_metadata(path)?) {
        return Ok(false);
    }
    draft.persist(path)?;
    Ok(true)
}

/// Compares bytes, since a time stamp misses an edit within the same tick of the clock.
fn holds(mut file: &File, mut expected: &[u8]) -> io::Result<bool> {
    /// The kernel copies fastest to the start of a page.
    #[repr(align(4096))]
    struct Pages([u8; 32 << 10]);
    let Pages(chunk) = &mut Pages([0; _]);
    loop {
        let count = file.read(chunk)?;
        match expected.strip_prefix(&chunk[..count]) {
            Some(rest) if count > 0 => expected = rest,
            _ => return Ok(count == 0 && expected.is_empty()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bytes_that_were_read_are_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.ll");
        for edited in ["", "ol", "odd", "older"] {
            fs::write(&path, edited).unwrap();
            assert!(replace(&path, b"old", b"new").is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), edited);
        }
        replace(&path, b"older", b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a draft was left behind");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_read_only_file_keeps_its_acl_and_its_extended_attributes() {
        use rustix::fs::{XattrFlags, getxattr, setxattr};
        // As the kernel stores it: a version, then the tag, the rights and the id of each entry.
        let mut acl = 2_u32.to_le_bytes().to_vec();
        for (tag, id) in [(1_u16, !0_u32), (2, 0), (4, !0), (16, !0), (32, !0)] {
            acl.extend([&tag.to_le_bytes()[..], &[4, 0], &id.to_le_bytes()].concat());
        }
        let attributes = [("user.origin", &b"a fork"[..]), ("system.posix_acl_access", &acl)];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.ll");
        fs::write(&path, "old").unwrap();
        for (name, value) in attributes {
            setxattr(&path, name, value, XattrFlags::empty()).unwrap();
        }
        replace(&path, b"old", b"new").unwrap();
        for (name, value) in attributes {
            let mut kept = [0; 64];
            let length = getxattr(&path, name, &mut kept).unwrap();
            assert_eq!(&kept[..length], value, "{name}");
        }
        assert!(path.metadata().unwrap().permissions().readonly());
    }
}
