//! The system calls that confined code may not make, as seccomp filters.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::c_long;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::{Protections, sanitizer};

/// Newer than some C libraries' lists, and the same on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;

const REFUSED: &[c_long] = &[
    // The network.
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    // Other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_setpriority,
    // Storage that outlives a game or escapes the limits.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_memfd_create,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_fallocate,
    // Changes to files that Landlock does not govern, or not on every kernel.
    libc::SYS_truncate,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SETXATTRAT,
    REMOVEXATTRAT,
    // Large parts of the kernel that no console program needs. Without `clone3`, `clone` is used.
    libc::SYS_clone3,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_mount,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
];

const SLEEPS: &[c_long] = &[libc::SYS_nanosleep, libc::SYS_clock_nanosleep];
const DETACHING: &[c_long] = &[libc::SYS_setsid, libc::SYS_setpgid];
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_utimensat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

pub fn refusals(may_check_for_leaks: bool) -> Result<BpfProgram> {
    let when = |argument, comparison, value| -> Result<SeccompRule> {
        Ok(SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?])?)
    };
    let new_user = libc::CLONE_NEWUSER as u64;
    let mut rules = always(REFUSED);
    rules.extend([
        (libc::SYS_clone, vec![when(0, SeccompCmpOp::MaskedEq(new_user), new_user)?]),
        (libc::SYS_prlimit64, vec![when(0, SeccompCmpOp::Ne, 0)?]),
        // A datagram socket can send to any named one, even if it was made as half of a pair.
        (libc::SYS_socketpair, vec![when(1, SeccompCmpOp::MaskedEq(0xe), libc::SOCK_DGRAM as u64)?]),
        (
            libc::SYS_ioctl,
            vec![when(1, SeccompCmpOp::Eq, libc::TIOCSTI as _)?, when(1, SeccompCmpOp::Eq, libc::TIOCSETD as _)?],
        ),
    ]);
    if may_check_for_leaks {
        let is_not = |request| SeccompCondition::new(0, SeccompCmpArgLen::Qword, SeccompCmpOp::Ne, request);
        let others = sanitizer::TRACING.map(is_not).into_iter().collect::<Result<_, _>>()?;
        rules.insert(libc::SYS_ptrace, vec![SeccompRule::new(others)?]);
    }
    compile(rules, libc::ENOSYS as u32)
}

/// Calls that seem to succeed and do nothing, because a refusal would break a correct program.
pub fn no_ops(protections: Protections, skip_sleeps: bool) -> Result<Option<BpfProgram>> {
    let mut calls = if skip_sleeps { SLEEPS.to_vec() } else { Vec::new() };
    if !protections.namespaces {
        // Everything then stays in one process group, which one signal ends.
        calls.extend(DETACHING);
        if !protections.own_user {
            calls.extend(METADATA);
        }
    }
    (!calls.is_empty()).then(|| compile(always(&calls), 0)).transpose()
}

fn always(calls: &[c_long]) -> BTreeMap<i64, Vec<SeccompRule>> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn compile(rules: BTreeMap<i64, Vec<SeccompRule>>, errno: u32) -> Result<BpfProgram> {
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(errno),
        std::env::consts::ARCH.try_into()?,
    )?;
    // The x32 interface offers the same calls again under numbers with bit 30 set.
    let instruction = |code: u32, jf, k| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut program = vec![
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        instruction(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 1 << 30),
        instruction(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
    ];
    program.extend(BpfProgram::try_from(filter)?);
    Ok(program)
}
