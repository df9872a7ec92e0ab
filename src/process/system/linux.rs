//! Linux: `/proc` to look, and a pidfd to signal.

#![forbid(unsafe_code)]

#[path = "linux_sockets.rs"]
mod sockets;

use std::fs::{self, File};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use rustix::buffer::spare_capacity;
use rustix::io::Errno;
use rustix::process::{self, PidfdFlags};

pub use self::sockets::{Sockets, output_pipe};
use super::{Identity, Pid, Process, Refused, Signal, State};

// The numbers that proc_pid_stat(5) gives its fields.
const STATE: usize = 3;
const PARENT: usize = 4;
const GROUP: usize = 5;
const SESSION: usize = 6;
const FLAGS: usize = 9;
const THREADS: usize = 20;
const STARTED: usize = 22;
const MEMORY_SIZE: usize = 23;
const CODE_START: usize = 26;
const ENVIRONMENT_START: usize = 50;
const ENVIRONMENT_END: usize = 51;

/// `PF_FORKNOEXEC` among the flags.
const FORKED_WITHOUT_EXEC: u64 = 0x40;

const EXEC_LOOKS: usize = 100;
const BETWEEN_EXEC_LOOKS: Duration = Duration::from_micros(200);

pub fn list() -> Vec<Pid> {
    let mut pids: Vec<_> = numbers_in("/proc").collect();
    pids.reverse();
    pids
}

pub fn read(pid: Pid) -> Option<Process> {
    let stat = Stat::read(&format!("/proc/{pid}/stat"))?;
    let mut state = stat.state();
    if state != State::Running && stat.number(THREADS)? > 1 {
        let folder = format!("/proc/{pid}/task");
        let threads = numbers_in(&folder).filter_map(|thread| Stat::read(&format!("{folder}/{thread}/stat")));
        state = threads.map(|thread| thread.state()).max()?;
    }
    let pid_in = |field| stat.field(field)?.parse().ok();
    let identity = Identity { pid, started: stat.number(STARTED) };
    let (parent, group, session) = (pid_in(PARENT)?, pid_in(GROUP)?, pid_in(SESSION)?);
    let has_run_a_program = stat.number(FLAGS)? & FORKED_WITHOUT_EXEC == 0;
    Some(Process { identity, parent, group, session, state, has_run_a_program })
}

pub fn environment(pid: Pid) -> Option<Vec<u8>> {
    // In the middle of an `exec` the file is empty, whatever the environment.
    for _ in 0..EXEC_LOOKS {
        let environment = contents(&format!("/proc/{pid}/environ"));
        if environment.as_ref().is_some_and(|environment| !environment.is_empty()) {
            return environment;
        }
        let stat = Stat::read(&format!("/proc/{pid}/stat"))?;
        if stat.number(MEMORY_SIZE) == Some(0) {
            // It is exiting, unless it is a thread of the kernel, which has no session.
            return (stat.number(SESSION) == Some(0) || stat.number(THREADS) > Some(1)).then(Vec::new);
        }
        let is_loaded = stat.number(CODE_START) != Some(0);
        if environment.is_none() || (is_loaded && stat.number(ENVIRONMENT_START) == stat.number(ENVIRONMENT_END)) {
            break;
        }
        thread::sleep(BETWEEN_EXEC_LOOKS);
    }
    Some(Vec::new())
}

pub fn arguments(pid: Pid) -> Vec<u8> {
    contents(&format!("/proc/{pid}/cmdline")).unwrap_or_default()
}

pub fn is_init(pid: Pid) -> bool {
    text(&format!("/proc/{pid}/status"))
        .lines()
        .any(|line| line == "Name:\tsystemd" || (line.starts_with("NSpid:") && line.ends_with("\t1")))
}

/// Where systemd runs for the user, DSH 0.2 puts each command into a scope, and signals all that is in it.
pub fn is_in_scope_of_dsh(pid: Pid) -> bool {
    let groups = |process: &str| text(&format!("/proc/{process}/cgroup"));
    let its = groups(&pid.to_string());
    its.contains("/dsh-subprocess-") && its != groups("self")
}

pub fn epoch_millis(started: u64) -> Option<u64> {
    let uptime = Duration::try_from_secs_f64(text("/proc/uptime").split(' ').next()?.parse().ok()?).ok()?;
    let boot = SystemTime::UNIX_EPOCH.elapsed().ok()?.checked_sub(uptime)?;
    Some(u64::try_from(boot.as_millis()).ok()? + started * 1000 / rustix::param::clock_ticks_per_second())
}

pub fn folder(pid: Pid) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

pub fn send(identity: Identity, signal: Signal) -> Result<(), Refused> {
    let pid = process::Pid::from_raw(identity.pid).ok_or(Refused)?;
    // Opened before the check, the handle is of the process that passes it. Kernels before 5.3 have none.
    let handle = process::pidfd_open(pid, PidfdFlags::empty());
    if Stat::read(&format!("/proc/{}/stat", identity.pid)).is_none_or(|stat| stat.number(STARTED) != identity.started) {
        return Ok(());
    }
    let sent = match handle {
        Ok(handle) => process::pidfd_send_signal(handle, signal.into()),
        Err(_) => process::kill_process(pid, signal.into()),
    };
    sent.or_else(|error| if error == Errno::SRCH { Ok(()) } else { Err(Refused) })
}

/// A `stat` file from its third field on. The second is a name, in which any byte can occur.
struct Stat(String);

impl Stat {
    fn read(path: &str) -> Option<Self> {
        let line = contents(path)?;
        String::from_utf8(line.rsplit(|byte| *byte == b')').next()?.into()).ok().map(Self)
    }

    fn field(&self, number: usize) -> Option<&str> {
        self.0.split_ascii_whitespace().nth(number - STATE)
    }

    fn number(&self, field: usize) -> Option<u64> {
        self.field(field)?.parse().ok()
    }

    fn state(&self) -> State {
        match self.field(STATE) {
            None | Some("Z" | "X") => State::Dead,
            Some("T") => State::Stopped,
            Some("D" | "t") => State::Blocked,
            Some(_) => State::Running,
        }
    }
}

/// Nearly always in one read, which an `exec` cannot cut short. `fs::read` takes several.
fn contents(path: &str) -> Option<Vec<u8>> {
    let file = File::open(path).ok()?;
    let mut bytes = Vec::new();
    while bytes.len() == bytes.capacity() {
        bytes.reserve(32 * 1024);
        rustix::io::read(&file, spare_capacity(&mut bytes)).ok()?;
    }
    Some(bytes)
}

fn text(path: &str) -> String {
    String::from_utf8_lossy(&contents(path).unwrap_or_default()).into()
}

fn numbers_in(folder: &str) -> impl Iterator<Item = Pid> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}
