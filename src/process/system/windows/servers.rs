//! Who may be working for others: a process that listens on a port, or that shows a window.
//!
//! A browser or an editor takes its work through window messages and named pipes, where on Unix it has a socket.

use std::cell::LazyCell;
use std::collections::HashSet;

use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, HWND, LPARAM, NO_ERROR};
use windows_sys::Win32::NetworkManagement::IpHelper::{
    GetExtendedTcpTable, MIB_TCP6ROW_OWNER_PID, MIB_TCPROW_OWNER_PID, TCP_TABLE_OWNER_PID_LISTENER,
};
use windows_sys::Win32::Networking::WinSock::{ADDRESS_FAMILY, AF_INET, AF_INET6};
use windows_sys::Win32::UI::WindowsAndMessaging::{EnumWindows, GetWindowThreadProcessId, IsWindowVisible};
use windows_sys::core::BOOL;

use crate::process::system::{Channel, Pid};

pub struct Sockets(LazyCell<Option<HashSet<u32>>>);

impl Default for Sockets {
    fn default() -> Self {
        Self(LazyCell::new(|| {
            let ports = [listening::<MIB_TCPROW_OWNER_PID>(AF_INET)?, listening::<MIB_TCP6ROW_OWNER_PID>(AF_INET6)?];
            Some(ports.into_iter().chain([showing_windows()]).flatten().collect())
        }))
    }
}

impl Sockets {
    /// Windows names only the process that made a socket, so none counts as inherited, and the pid can stand for it.
    pub fn listeners(&mut self, pid: Pid) -> Option<Vec<Channel>> {
        Some(self.0.as_ref()?.get(&pid.cast_unsigned()).map(|pid| Channel::from(*pid)).into_iter().collect())
    }
}

/// The table is a count and then the rows, each of which ends with a pid.
fn listening<Row>(family: ADDRESS_FAMILY) -> Option<Vec<u32>> {
    let (mut table, mut size) = (vec![0_u32], size_of::<u32>() as u32);
    loop {
        let into = table.as_mut_ptr().cast();
        // SAFETY: `table` has at least `size` bytes.
        match unsafe { GetExtendedTcpTable(into, &mut size, 0, family.into(), TCP_TABLE_OWNER_PID_LISTENER, 0) } {
            NO_ERROR => break,
            ERROR_INSUFFICIENT_BUFFER => table.resize((size as usize).div_ceil(size_of::<u32>()), 0),
            // A machine may have no IPv6.
            _ => return (family == AF_INET6).then(Vec::new),
        }
    }
    let rows = table[1..].chunks_exact(size_of::<Row>() / size_of::<u32>()).take(table[0] as usize);
    Some(rows.filter_map(|row| row.last().copied()).collect())
}

fn showing_windows() -> Vec<u32> {
    unsafe extern "system" fn note(window: HWND, pids: LPARAM) -> BOOL {
        let mut pid = 0;
        // SAFETY: `pids` is the list below, which nothing else uses meanwhile.
        unsafe {
            if IsWindowVisible(window) != 0 && GetWindowThreadProcessId(window, &mut pid) != 0 {
                (*(pids as *mut Vec<u32>)).push(pid);
            }
        }
        1
    }
    let mut pids = Vec::new();
    // SAFETY: it calls `note` only before it returns.
    unsafe { EnumWindows(Some(note), &raw mut pids as LPARAM) };
    pids
}
