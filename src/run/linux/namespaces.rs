//! A private world for one worker: its own processes, mounts, network and IPC.
//!
//! The worker becomes the first process of a PID namespace, so the kernel kills everything in it when the
//! worker dies, even by SIGKILL. The process that the harness started stays outside and only waits.

use std::ffi::CString;
use std::{fs, io};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change, mount_remount};
use rustix::process::{Signal, getegid, geteuid, set_parent_process_death_signal};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::run::TASK_CAP;
use crate::run::wire::{Purpose, Setup};

/// Once process ids wrap round, the kernel hands out none below this.
const RESERVED_PIDS: usize = 300;
const SCRATCH_FILES: usize = 16_384;

/// Enters the namespaces, in a new process. Returns whether the file system is now read-only.
pub fn enter(setup: &Setup) -> io::Result<bool> {
    let (user, group) = (geteuid(), getegid());
    let mut kinds = UnshareFlags::NEWPID | UnshareFlags::NEWNS | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    // In a user namespace, root's compiler could no longer read other users' sources.
    let as_itself = user.is_root() && setup.purpose == Purpose::Compilers;
    kinds.set(UnshareFlags::NEWUSER, !as_itself);
    // SAFETY: the danger of unshare is a descriptor table split between threads, and FILES is not asked for.
    unsafe { unshare_unsafe(kinds)? };
    if !as_itself {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    }
    become_first_process()?;

    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let read_only = setup.purpose == Purpose::Programs && make_read_only().is_ok();
    let inert = MountFlags::NOSUID | MountFlags::NODEV;
    mount("proc", "/proc", "proc", inert | MountFlags::NOEXEC, None)?;
    // Root is exempt from RLIMIT_NPROC. Before 6.14 this setting is the whole machine's, and must be left alone.
    if setup.purpose == Purpose::Programs && user.is_root() && super::kernel() >= (6, 14) {
        let _ = fs::write("/proc/sys/kernel/pid_max", (RESERVED_PIDS + TASK_CAP).to_string());
    }
    let _ = mount_remount("/proc", inert | MountFlags::NOEXEC | MountFlags::BIND | MountFlags::RDONLY, "");
    if setup.purpose == Purpose::Programs {
        let options = CString::new(format!("size={},nr_inodes={SCRATCH_FILES},mode=700", setup.scratch_size.0))?;
        mount("scratch", &*setup.scratch, "tmpfs", inert, Some(&*options))?;
    }
    Ok(read_only)
}

/// Forks, and returns only in the child.
fn become_first_process() -> io::Result<()> {
    // SAFETY: the worker has one thread, so the child's copy of every lock and allocation is consistent.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => Ok(set_parent_process_death_signal(Some(Signal::KILL))?),
        // SAFETY: waitpid accepts a null status, and _exit runs none of the destructors that the child will run.
        child => unsafe {
            libc::waitpid(child, std::ptr::null_mut(), 0);
            libc::_exit(0)
        },
    }
}

/// Makes every mount read-only at once. Needs Linux 5.12.
fn make_read_only() -> io::Result<()> {
    let change = libc::mount_attr { attr_set: libc::MOUNT_ATTR_RDONLY, attr_clr: 0, propagation: 0, userns_fd: 0 };
    // SAFETY: the path is a C string, and the last two arguments describe `change`, which outlives the call.
    let outcome = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            c"/".as_ptr(),
            libc::AT_RECURSIVE,
            &raw const change,
            size_of_val(&change),
        )
    };
    if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
