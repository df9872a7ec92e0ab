//! macOS: libproc and `sysctl` to look, and the start time to tell a reused pid.

use std::ffi::OsString;
use std::mem::{self, MaybeUninit};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr;

use libc::c_int;
use rustix::io::Errno;
use rustix::process;

use super::{Channel, Identity, Pid, Process, Refused, Signal, State, procargs};

/// More than the system has pids.
const PID_LIMIT: usize = 100_000;

// From <sys/proc_info.h>, where the libc crate lacks them.
const PROC_FLAG_EXEC: u32 = 0x4000;
const PROC_PIDFDSOCKETINFO: c_int = 3;
const PROC_PIDFDPIPEINFO: c_int = 6;

/// How `socket_fdinfo` begins. `pipe_fdinfo` is the same up to the handle.
#[repr(C)]
struct ChannelInfo {
    _file: [u64; 3],
    _stat: libc::vinfo_stat,
    handle: Channel,
    _control_block: u64,
    _type_protocol_and_family: [c_int; 3],
    options: libc::c_short,
    /// The system takes a buffer that is too large, and refuses one that is too small.
    _rest: [u8; 1024],
}

const _: () = assert!(mem::offset_of!(ChannelInfo, handle) == 160 && mem::offset_of!(ChannelInfo, options) == 188);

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
    let has_run_a_program = short.pbsi_flags & PROC_FLAG_EXEC != 0;
    Some(Process { identity: Identity { pid, started }, parent, group, session, state, has_run_a_program })
}

pub fn environment(pid: Pid) -> Option<Vec<u8>> {
    let shown = arguments_and_environment(pid).and_then(|block| procargs::environment(&block));
    shown.or_else(|| read(pid).map(|_| Vec::new()))
}

pub fn arguments(pid: Pid) -> Vec<u8> {
    arguments_and_environment(pid).and_then(|block| procargs::arguments(&block)).unwrap_or_default()
}

#[derive(Default)]
pub struct Sockets;

impl Sockets {
    pub fn listeners(&mut self, pid: Pid) -> Option<Vec<Channel>> {
        let Some(files) = open_files(pid) else {
            return read(pid).is_none_or(|process| process.state == State::Dead).then(Vec::new);
        };
        let sockets = files.iter().filter(|file| file.proc_fdtype == libc::PROX_FDTYPE_SOCKET.cast_unsigned());
        let sockets = sockets.filter_map(|file| channel_info(pid, file.proc_fd, PROC_PIDFDSOCKETINFO));
        let listeners = sockets.filter(|socket| c_int::from(socket.options) & libc::SO_ACCEPTCONN != 0);
        Some(listeners.map(|socket| socket.handle).collect())
    }
}

pub fn output_pipe(pid: Pid) -> Option<Channel> {
    let as_kind = |flavor| channel_info(pid, libc::STDOUT_FILENO, flavor);
    as_kind(PROC_PIDFDSOCKETINFO).or_else(|| as_kind(PROC_PIDFDPIPEINFO)).map(|info| info.handle)
}

/// Only launchd adopts orphans.
pub fn is_init(pid: Pid) -> bool {
    pid == 1
}

pub fn is_in_scope_of_dsh(_: Pid) -> bool {
    false
}

pub fn epoch_millis(started: u64) -> Option<u64> {
    Some(started / 1000)
}

pub fn folder(pid: Pid) -> Option<PathBuf> {
    // SAFETY: the structure holds only integers.
    let folders = unsafe { info::<libc::proc_vnodepathinfo>(pid, libc::PROC_PIDVNODEPATHINFO) }?;
    let path = folders.pvi_cdir.vip_path.as_flattened().iter().map(|byte| byte.cast_unsigned());
    Some(OsString::from_vec(path.take_while(|byte| *byte != 0).collect()).into())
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

fn open_files(pid: Pid) -> Option<Vec<libc::proc_fdinfo>> {
    let count_of = |bytes: c_int| (bytes > 0).then(|| bytes as usize / mem::size_of::<libc::proc_fdinfo>());
    // SAFETY: without a buffer it only tells how large one must be, with room to spare.
    let room = count_of(unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDLISTFDS, 0, ptr::null_mut(), 0) })?;
    let mut files = vec![libc::proc_fdinfo { proc_fd: 0, proc_fdtype: 0 }; room];
    let size = mem::size_of_val(&*files) as c_int;
    // SAFETY: the pointer and the size in bytes describe `files`.
    let filled = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDLISTFDS, 0, files.as_mut_ptr().cast(), size) };
    files.truncate(count_of(filled).unwrap_or(0));
    Some(files)
}

/// `None` when the file is of another kind than the flavor asks about.
fn channel_info(pid: Pid, file: c_int, flavor: c_int) -> Option<ChannelInfo> {
    let mut info = MaybeUninit::<ChannelInfo>::zeroed();
    let size = mem::size_of::<ChannelInfo>() as c_int;
    // SAFETY: the pointer and the size describe `info`, which holds only integers.
    unsafe { (libc::proc_pidfdinfo(pid, file, flavor, info.as_mut_ptr().cast(), size) > 0).then(|| info.assume_init()) }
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
