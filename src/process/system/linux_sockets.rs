//! Linux: which sockets a process holds, and which of them listen.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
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
        self.look(pid).or_else(|| {
            let has_ended =
                Stat::read(&format!("/proc/{pid}/stat")).is_none_or(|stat| stat.number(MEMORY_SIZE) == Some(0));
            has_ended.then(Vec::new)
        })
    }

    fn look(&mut self, pid: Pid) -> Option<Vec<Channel>> {
        // The folder may be listed where its links may not be read, but then neither may this one.
        let network = fs::read_link(format!("/proc/{pid}/ns/net")).ok()?;
        let files = fs::read_dir(format!("/proc/{pid}/fd")).ok()?;
        let sockets = files.flatten().filter_map(|file| channel(&file.path(), &["socket"]));
        let mut says = |name, socket: &Channel| match self.0.entry((network.clone(), name)) {
            Entry::Occupied(table) => table.get().get(socket).copied(),
            Entry::Vacant(place) => place.insert(read_table(pid, name)?).get(socket).copied(),
        };
        // The TCP tables are slow to read, and most sockets are the Unix ones that carry a command's output.
        let listens =
            |socket: &_| ["unix", "tcp", "tcp6"].into_iter().find_map(|name| says(name, socket)) == Some(true);
        Some(sockets.filter(listens).collect())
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
