//! All that differs between Unix and other systems.

pub use attributes::copy_attributes;
pub use imp::*;

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod attributes {
    use std::fs::File;
    use std::io;

    use rustix::fs::{
        XattrFlags, fgetxattr, fgetxattr_query, flistxattr, flistxattr_query, fsetxattr,
    };
    use rustix::io::{Errno, Result};

    /// The kernel computes these from the bytes, so the old values would be wrong.
    const DIGESTS: [&[u8]; 2] = [b"security.ima", b"security.evm"];

    /// Copies the extended attributes that the user may set. A file without any costs one call.
    pub fn copy_attributes(from: &File, to: &File) -> io::Result<()> {
        let list = unless_refused(read(flistxattr_query(from), |buffer| flistxattr(from, buffer)))?;
        let names = list.split(|byte| *byte == 0);
        let mut names: Vec<_> =
            names.filter(|name| !name.is_empty() && !DIGESTS.contains(name)).collect();
        // Copy the ACL last, since it can take away the right to set the other attributes.
        names.sort_by_key(|name| name.starts_with(b"system."));
        names.into_iter().try_for_each(|name| {
            let value = read(fgetxattr_query(from, name), |buffer| fgetxattr(from, name, buffer));
            unless_refused(value.and_then(|value| fsetxattr(to, name, &value, XattrFlags::empty())))
        })
    }

    fn read(size: Result<usize>, fill: impl FnOnce(&mut [u8]) -> Result<usize>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; size?];
        if !bytes.is_empty() {
            let length = fill(&mut bytes)?;
            bytes.truncate(length);
        }
        Ok(bytes)
    }

    /// Some file systems have no attributes, and only root may set some.
    fn unless_refused<T: Default>(result: Result<T>) -> io::Result<T> {
        match result {
            Err(Errno::NOTSUP | Errno::NOSYS | Errno::PERM | Errno::ACCESS) => Ok(T::default()),
            result => Ok(result?),
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod attributes {
    pub fn copy_attributes(_: &std::fs::File, _: &std::fs::File) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
mod imp {
    use std::borrow::Cow;
    use std::ffi::OsStr;
    use std::fs::{File, Metadata, OpenOptions};
    use std::io;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};

    use rustix::fs::{AtFlags, Mode, OFlags, openat, statat};
    use rustix::process::{Pid, Signal, kill_process_group};

    /// Signals that a failed write raises, and that would kill the run.
    pub const FAILED_WRITE_SIGNALS: &[i32] = &[signal_hook::consts::SIGXFSZ];

    /// The signal of a closed terminal. None under `nohup`, which asks that it stay ignored.
    pub fn hang_up_signal() -> Option<i32> {
        // SAFETY: all zeroes are a valid `sigaction`, and without a new action the call only reads.
        let action = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
            action
        };
        (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
    }

    /// If standard output is a pipe, lets it hold `bytes`, so that its reader is woken less often.
    pub fn widen_pipe(bytes: usize) {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), bytes);
        let _ = bytes;
    }

    /// A relative path as git spells it.
    pub fn git_spelling(path: &Path) -> Cow<'_, [u8]> {
        Cow::Borrowed(path.as_os_str().as_bytes())
    }

    /// `path` without `folder` at its start. Both are resolved, so their bytes can be compared.
    pub fn below<'p>(path: &'p Path, folder: &Path) -> Option<&'p Path> {
        let (path, folder) = (path.as_os_str().as_bytes(), folder.as_os_str().as_bytes());
        match path.strip_prefix(folder.strip_suffix(b"/").unwrap_or(folder))? {
            [b'/', rest @ ..] | rest @ [] => Some(Path::new(OsStr::from_bytes(rest))),
            _ => None,
        }
    }

    pub fn open_folder(path: &Path) -> Option<File> {
        File::open(path).ok()
    }

    pub fn open_in(folder: &File, name: &Path) -> io::Result<File> {
        Ok(openat(folder, name, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?.into())
    }

    pub fn is_executable_in(folder: &File, name: &Path) -> bool {
        let status = statat(folder, name, AtFlags::empty());
        status.is_ok_and(|file| Mode::from_raw_mode(file.st_mode).contains(Mode::XUSR))
    }

    /// A folder has two links, and one more for each subfolder. A file system that does not count
    /// them reports 1, which gives false.
    pub fn has_no_subfolder(folder: &Metadata) -> bool {
        folder.nlink() == 2
    }

    pub fn is_executable(file: &Metadata) -> bool {
        file.mode() & 0o100 != 0
    }

    /// Makes `options` create a file that can be run.
    pub fn executable(options: &mut OpenOptions) -> &mut OpenOptions {
        options.mode(0o777)
    }

    pub fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
        (one.dev(), one.ino()) == (other.dev(), other.ino())
    }

    pub fn copy_owner_and_mode(from: &Metadata, to: &File) -> io::Result<()> {
        let fresh = to.metadata()?;
        if (fresh.uid(), fresh.gid()) != (from.uid(), from.gid()) {
            // Only root may give a file away. Others keep its group where they can, as editors do.
            let _ = fchown(to, None, Some(from.gid()));
            let _ = fchown(to, Some(from.uid()), None);
        }
        to.set_permissions(from.permissions())
    }

    /// Starts `command` so that [`kill_group`] also ends all that it has started.
    pub fn spawn_as_group(command: &mut Command) -> io::Result<Child> {
        command.process_group(0).spawn()
    }

    pub fn kill_group(leader: &mut Child) -> io::Result<()> {
        // This fails only if the group has ended by itself.
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
        leader.wait().map(drop)
    }
}

#[cfg(not(unix))]
mod imp {
    use std::borrow::Cow;
    use std::fs::{File, Metadata, OpenOptions};
    use std::io;
    use std::path::Path;
    use std::process::{Child, Command};

    pub const FAILED_WRITE_SIGNALS: &[i32] = &[];

    pub fn hang_up_signal() -> Option<i32> {
        None
    }

    pub fn widen_pipe(_: usize) {}

    pub fn git_spelling(path: &Path) -> Cow<'_, [u8]> {
        Cow::Owned(path.to_string_lossy().replace('\\', "/").into_bytes())
    }

    pub fn below<'p>(path: &'p Path, folder: &Path) -> Option<&'p Path> {
        path.strip_prefix(folder).ok()
    }

    /// Here a file is opened only by its whole path.
    pub fn open_folder(_: &Path) -> Option<File> {
        None
    }

    pub fn open_in(_: &File, _: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn is_executable_in(_: &File, _: &Path) -> bool {
        false
    }

    pub fn has_no_subfolder(_: &Metadata) -> bool {
        false
    }

    pub fn is_executable(_: &Metadata) -> bool {
        false
    }

    pub fn executable(options: &mut OpenOptions) -> &mut OpenOptions {
        options
    }

    pub fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
        (one.len(), one.modified().ok()) == (other.len(), other.modified().ok())
    }

    pub fn copy_owner_and_mode(from: &Metadata, to: &File) -> io::Result<()> {
        to.set_permissions(from.permissions())
    }

    pub fn spawn_as_group(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn kill_group(leader: &mut Child) -> io::Result<()> {
        leader.kill()?;
        leader.wait().map(drop)
    }
}
