//! macOS: libproc and `sysctl` to look, and the start time to tell a reused pid.

use std::mem::{self, MaybeUninit};
use std::ptr;

use libc::c_int;
use rustix::io::Errno;
use rustix::process;

use super::{Identity, Pid, Process, Refused, Signal, State, procargs};

/// More than the system has pids.
const PID_LIMIT: usize = 100_000;

pub fn list() -> Vec<Pid> {
    let mut pids: Vec<Pid> = vec![0; PID_LIMIT];
    // SAFETY: the pointer and the size in bytes describe `pids`.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), mem::size_of_val(&*pids) as c_int) };
    pids.truncate(count.try_into().unwrap_or(0));
    pids.retain(|pid| *pid > 0);
    pids
}

pub fn read(pid: Pid) -> Option<Process> {
    // SAFETY: both structures hold only integers. The long one is refused for another user's process.
    let (long, short) = unsafe {
        let long = info::<libc::proc_bsdinfo>(pid, libc::PROC_PIDTBSDINFO);
        (long, info::<libc::proc_bsdshortinfo>(pid, libc::PROC_PIDT_SHORTBSDINFO)?)
    };
    let started = long.map(|long| long.pbi_start_tvsec * 1_000_000 + long.pbi_start_tvusec);
    let state = match short.pbsi_status {
        libc::SZOMB => State::Dead,
        libc::SSTOP => State::Stopped,
        libc::SIDL => State::Blocked,
        _ => State::Running,
    };
    let session = super::session(pid)?;
    let (parent, group) = (short.pbsi_ppid.cast_signed(), short.pbsi_pgid.cast_signed());
    Some(Process { identity: Identity { pid, started }, parent, group, session, state })
}

pub fn environment(pid: Pid) -> Option<Vec<u8>> {
    let shown = arguments_and_environment(pid).and_then(|block| procargs::environment(&block));
    shown.or_else(|| read(pid).map(|_| Vec::new()))
}

pub fn send(identity: Identity, signal: Signal) -> Result<(), Refused> {
    if read(identity.pid).is_none_or(|now| now.identity != identity) {
        return Ok(());
    }
    let pid = identity.started.and(process::Pid::from_raw(identity.pid)).ok_or(Refused)?;
    process::kill_process(pid, signal.into()).or_else(|error| if error == Errno::SRCH { Ok(()) } else { Err(Refused) })
}

/// # Safety
///
/// Any bytes must be a valid `T`.
unsafe fn info<T>(pid: Pid, flavor: c_int) -> Option<T> {
    let mut info = MaybeUninit::<T>::zeroed();
    let size = mem::size_of::<T>() as c_int;
    // SAFETY: the pointer and the size describe `info`, and the caller vouches for its contents.
    unsafe { (libc::proc_pidinfo(pid, flavor, 0, info.as_mut_ptr().cast(), size) == size).then(|| info.assume_init()) }
}

fn arguments_and_environment(pid: Pid) -> Option<Vec<u8>> {
    let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid];
    // SAFETY: it takes no pointer.
    let mut size = usize::try_from(unsafe { libc::sysconf(libc::_SC_ARG_MAX) }).ok()?;
    let mut block = vec![0_u8; size];
    // SAFETY: `name` has three parts, `block` has `size` bytes, and no new value is passed.
    let status =
        unsafe { libc::sysctl(name.as_mut_ptr(), 3, block.as_mut_ptr().cast(), &mut size, ptr::null_mut(), 0) };
    block.truncate(size);
    (status == 0).then_some(block)
}
