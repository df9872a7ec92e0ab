//! Linux: which sockets a process holds, and which of them listen.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::super::{Channel, Pid};
use super::{MEMORY_SIZE, Stat};

/// The tables of each network namespace, read when they are first needed.
#[derive(Default)]
pub struct Sockets(HashMap<(PathBuf, &'static str), HashMap<Channel, bool>>);

impl Sockets {
    pub fn listeners(&mut self, pid: Pid) -> Option<Vec<Channel>> {
        let (Ok(network), Ok(files)) =
            (fs::read_link(format!("/proc/{pid}/ns/net")), fs::read_dir(format!("/proc/{pid}/fd")))
        else {
            let stat = Stat::read(&format!("/proc/{pid}/stat"));
            return stat.is_none_or(|stat| stat.number(MEMORY_SIZE) == Some(0)).then(Vec::new);
        };
        let mut listens = |socket: &Channel| {
            // The TCP tables are slow to read, and most sockets are the Unix ones that carry a command's output.
            let mut says = |name| {
                let key = (network.clone(), name);
                if !self.0.contains_key(&key) {
                    self.0.insert(key.clone(), read_table(pid, name)?);
                }
                self.0[&key].get(socket).copied()
            };
            ["unix", "tcp", "tcp6"].into_iter().find_map(&mut says) == Some(true)
        };
        Some(files.flatten().filter_map(|file| channel(&file.path(), &["socket"])).filter(&mut listens).collect())
    }
}

pub fn output_pipe(pid: Pid) -> Option<Channel> {
    channel(format!("/proc/{pid}/fd/1").as_ref(), &["socket", "pipe"])
}

/// The link reads `socket:[inode]`.
fn channel(link: &Path, kinds: &[&str]) -> Option<Channel> {
    let target = fs::read_link(link).ok()?;
    let (kind, inode) = target.to_str()?.strip_suffix(']')?.split_once(":[")?;
    inode.parse().ok().filter(|_| kinds.contains(&kind))
}

/// Whether each socket listens. In both layouts the fourth column tells.
fn read_table(pid: Pid, name: &str) -> Option<HashMap<Channel, bool>> {
    let (listening, inode_column) = if name == "unix" { ("00010000", 6) } else { ("0A", 9) };
    // A Unix socket's path need not be text.
    let lines = BufReader::new(File::open(format!("/proc/{pid}/net/{name}")).ok()?).split(b'\n').map_while(Result::ok);
    let rows = lines.filter_map(|line| {
        let line = String::from_utf8_lossy(&line);
        let column = |index| line.split_ascii_whitespace().nth(index);
        Some((column(inode_column)?.parse().ok()?, column(3)? == listening))
    });
    // The TCP tables have their listeners first.
    Some(rows.take_while(|(_, listens)| *listens || name == "unix").collect())
}
