//! Stops and continues a process, so that doing either twice is the same as doing it once.
//!
//! Windows counts suspensions, and does not say whose they are. So a named event says whether one of them is ours. The
//! process itself is given a handle on it: the event then lasts just as long, and a later host finds it after a crash.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr;

use windows_sys::Win32::Foundation::{DuplicateHandle, HANDLE, NTSTATUS, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CreateEventW, EVENT_MODIFY_STATE, GetCurrentProcess, OpenEventW, ResetEvent, SYNCHRONIZATION_SYNCHRONIZE, SetEvent,
    WaitForSingleObject,
};

use super::opened::{Opened, owned};
use crate::process::system::{Identity, Refused};

windows_link::link!("ntdll.dll" "system" fn NtSuspendProcess(process: HANDLE) -> NTSTATUS);
windows_link::link!("ntdll.dll" "system" fn NtResumeProcess(process: HANDLE) -> NTSTATUS);

pub fn is_suspended(identity: Identity) -> bool {
    Flag::find(identity).is_some_and(|flag| flag.is_set())
}

/// The flag is set first and cleared last, so that no crash leaves a suspension that nobody knows of.
pub fn suspend(process: &Opened) -> Result<(), Refused> {
    let flag = Flag::find(process.identity).or_else(|| Flag::leave_with(process)).ok_or(Refused)?;
    if flag.is_set() {
        return Ok(());
    }
    flag.set(true);
    // SAFETY: the handle is open.
    if unsafe { NtSuspendProcess(process.raw()) } < 0 {
        flag.set(false);
        return Err(Refused);
    }
    Ok(())
}

pub fn resume(process: &Opened) -> Result<(), Refused> {
    let Some(flag) = Flag::find(process.identity).filter(Flag::is_set) else { return Ok(()) };
    // SAFETY: the handle is open.
    if unsafe { NtResumeProcess(process.raw()) } < 0 {
        return Err(Refused);
    }
    flag.set(false);
    Ok(())
}

struct Flag(OwnedHandle);

impl Flag {
    fn find(identity: Identity) -> Option<Self> {
        let rights = SYNCHRONIZATION_SYNCHRONIZE | EVENT_MODIFY_STATE;
        // SAFETY: the name ends with a zero, and the handle is new.
        unsafe { owned(OpenEventW(rights, 0, name(identity).as_ptr())) }.map(Self)
    }

    /// The process's handle carries no right to change it.
    fn leave_with(process: &Opened) -> Option<Self> {
        // SAFETY: the name ends with a zero, and the handle is new.
        let event = unsafe { owned(CreateEventW(ptr::null(), 1, 0, name(process.identity).as_ptr())) }?;
        let (ours, mut its, rights) = (event.as_raw_handle(), ptr::null_mut(), SYNCHRONIZATION_SYNCHRONIZE);
        // SAFETY: both handles are open.
        let is_left = unsafe { DuplicateHandle(GetCurrentProcess(), ours, process.raw(), &mut its, rights, 0, 0) };
        (is_left != 0).then_some(Self(event))
    }

    fn is_set(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.0.as_raw_handle(), 0) == WAIT_OBJECT_0 }
    }

    fn set(&self, is_set: bool) {
        // SAFETY: the handle is open.
        unsafe { if is_set { SetEvent(self.0.as_raw_handle()) } else { ResetEvent(self.0.as_raw_handle()) } };
    }
}

fn name(Identity { pid, started }: Identity) -> Vec<u16> {
    format!("Local\\dsh-task-control-frozen-{pid}-{}\0", started.unwrap_or(0)).encode_utf16().collect()
}
