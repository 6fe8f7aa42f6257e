//! The system calls that a worker and its programs are refused, with EPERM.
//!
//! The filter is installed once per worker, since doing so per run would cost a third of a short run. It
//! grows where a missing layer leaves a gap.

use std::collections::BTreeMap;

use libc::c_long;
use rustix::process::{Pid, getpgid, getpid};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use crate::run::Protections;
use crate::run::wire::Purpose;

/// Queued system calls, other processes, the machine, and state that outlives a process.
#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_pidfd_getfd,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_mount, libc::SYS_umount2, libc::SYS_pivot_root,
    libc::SYS_mount_setattr, libc::SYS_open_tree, libc::SYS_move_mount, libc::SYS_fsopen, libc::SYS_open_by_handle_at,
    libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd,
    libc::SYS_init_module, libc::SYS_finit_module, libc::SYS_delete_module, libc::SYS_kexec_load, libc::SYS_reboot,
];

// Numbers that are the same on every architecture, and too new for the libc crate to have on each.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;

/// Places to keep data that neither the memory limit nor the emptying of the scratch folder would see.
const STORAGE: &[c_long] =
    &[libc::SYS_memfd_create, libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr, SETXATTRAT];

/// Changes to a file that Landlock does not cover.
#[rustfmt::skip]
const METADATA: &[c_long] = &[
    libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_truncate, libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, REMOVEXATTRAT,
    #[cfg(target_arch = "x86_64")] libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")] libc::SYS_chown,
    #[cfg(target_arch = "x86_64")] libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")] libc::SYS_utime,
    #[cfg(target_arch = "x86_64")] libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")] libc::SYS_futimesat,
];

/// Refuses the x32 numbering of system calls, which the rules below would not recognise.
const REFUSE_X32: [sock_filter; 3] = [
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: 0 },
    sock_filter { code: (libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K) as u16, jt: 0, jf: 1, k: 0x4000_0000 },
    sock_filter { code: libc::BPF_RET as u16, jt: 0, jf: 0, k: libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32 },
];

fn when(argument: u8, test: SeccompCmpOp, value: i32) -> Result<SeccompRule, seccompiler::BackendError> {
    SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, u64::from(value as u32))?])
}

pub fn install(purpose: Purpose, active: &Protections, harness: Option<Pid>) -> Result<(), seccompiler::Error> {
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    let mut refuse = |calls: &[c_long]| rules.extend(calls.iter().map(|&call| (call, Vec::new())));
    refuse(ALWAYS);
    if purpose == Purpose::Programs {
        refuse(STORAGE);
        if !active.read_only {
            refuse(METADATA);
        }
    }
    if purpose == Purpose::Programs && active.namespaces && active.landlock >= Some(super::landlock::GUARDS_SOCKETS) {
        // Python's `multiprocessing` talks to its helpers over named sockets. Landlock keeps those to the scratch
        // folder, and the network namespace has no other.
        let mut refused = vec![when(0, SeccompCmpOp::Ne, libc::AF_UNIX)?];
        for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
            refused.push(when(1, SeccompCmpOp::MaskedEq(0xf), kind)?);
        }
        rules.insert(libc::SYS_socket, refused);
    } else {
        rules.extend([(libc::SYS_socket, Vec::new()), (libc::SYS_connect, Vec::new())]);
    }
    // A datagram socket can be aimed at any socket in the file system, without `connect`.
    let datagram = |kind| when(1, SeccompCmpOp::MaskedEq(0xf), kind);
    rules.insert(libc::SYS_socketpair, vec![datagram(libc::SOCK_DGRAM)?, datagram(libc::SOCK_RAW)?]);
    rules.insert(libc::SYS_prlimit64, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    rules.insert(libc::SYS_setpriority, vec![when(0, SeccompCmpOp::Ne, 0)?, when(1, SeccompCmpOp::Ne, 0)?]);
    if !active.contains_signals() {
        let ours = [Some(getpid()), harness, getpgid(harness).ok()].map(Pid::as_raw);
        let targets = ours.into_iter().filter(|&pid| pid != 0).flat_map(|pid| [pid, -pid]).chain([-1]);
        let aimed_at_us = targets.map(|pid| when(0, SeccompCmpOp::Eq, pid)).collect::<Result<Vec<_>, _>>()?;
        for call in
            [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo]
        {
            rules.insert(call, aimed_at_us.clone());
        }
        rules.insert(libc::SYS_pidfd_send_signal, Vec::new());
    }
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&[&REFUSE_X32[..], &BpfProgram::try_from(filter)?].concat())
}
