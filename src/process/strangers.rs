//! Finds the processes that work in a folder. None is ever signalled.

use std::iter::successors;
use std::path::Path;

use super::system::{self, Pid};

/// A reused pid could make the chain of parents a circle.
const DEPTH_LIMIT: usize = 1000;

/// Those that are not below this host, which knows its own jobs, and keeps idle shells for its sessions.
pub fn strangers_in(real_folder: &Path) -> Vec<Pid> {
    let is_inside = |pid: &Pid| system::folder(*pid).is_some_and(|it| it.starts_with(real_folder));
    let is_stranger = |pid: &Pid| {
        let mut lineage = successors(Some(*pid), |pid| system::read(*pid).map(|it| it.parent)).take(DEPTH_LIMIT);
        lineage.all(|pid| pid != system::own_pid())
    };
    system::list().into_iter().filter(is_inside).filter(is_stranger).collect()
}
