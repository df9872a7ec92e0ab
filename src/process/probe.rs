//! Asks the system the costly questions of the rule of ownership, each at most once in a pass over the machine.

use std::cell::RefCell;
use std::collections::HashMap;

use super::ownership::table::Probe;
use super::system::{self, Channel, Pid, Process, Sockets};

pub type Listeners = HashMap<Pid, Option<Vec<Channel>>>;

pub struct SystemProbe<'a> {
    ancestors: &'a [Process],
    sockets: RefCell<Sockets>,
    listeners: RefCell<&'a mut Listeners>,
    outputs: RefCell<HashMap<Pid, Option<Channel>>>,
    adopters: RefCell<HashMap<Pid, bool>>,
}

impl<'a> SystemProbe<'a> {
    /// Any ancestor of the host may have asked to adopt the orphans below it, which does not show.
    pub fn new(ancestors: &'a [Process], known: &'a mut Listeners) -> Self {
        Self {
            ancestors,
            sockets: RefCell::default(),
            listeners: known.into(),
            outputs: RefCell::default(),
            adopters: RefCell::default(),
        }
    }
}

impl Probe for SystemProbe<'_> {
    fn listeners(&self, pid: Pid) -> Option<Vec<Channel>> {
        self.listeners.borrow_mut().entry(pid).or_insert_with(|| self.sockets.borrow_mut().listeners(pid)).clone()
    }

    fn output_pipe(&self, pid: Pid) -> Option<Channel> {
        *self.outputs.borrow_mut().entry(pid).or_insert_with(|| system::output_pipe(pid))
    }

    fn adopts_orphans(&self, pid: Pid) -> bool {
        let ask = || pid <= 1 || self.ancestors.iter().any(|its| its.identity.pid == pid) || system::is_init(pid);
        *self.adopters.borrow_mut().entry(pid).or_insert_with(ask)
    }

    fn is_runner(&self, pid: Pid) -> bool {
        system::is_runner(pid)
    }
}
