//! A handle on a living process, and what can be read through it.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::{mem, ptr};

use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle, FILETIME, HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, OpenProcess, PEB, PROCESS_BASIC_INFORMATION, PROCESS_DUP_HANDLE,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SUSPEND_RESUME, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE, PROCESS_VM_READ,
    QueryFullProcessImageNameW, RTL_USER_PROCESS_PARAMETERS, TerminateProcess, WaitForSingleObject,
};

use crate::process::system::{Channel, Identity, Pid};

// Offsets in `RTL_USER_PROCESS_PARAMETERS`, where Microsoft's headers call the fields reserved. They have stood since
// Vista, and a 32-bit process has this form too.
const CONSOLE: usize = 0x10;
const STANDARD_OUTPUT: usize = 0x28;
const FOLDER: usize = 0x38;
const COMMAND_LINE: usize = mem::offset_of!(RTL_USER_PROCESS_PARAMETERS, CommandLine);
const ENVIRONMENT: usize = 0x80;
const ENVIRONMENT_SIZE: usize = 0x3f0;

const _: () = assert!(COMMAND_LINE == 0x70, "the offsets are those of 64-bit Windows");

const ENVIRONMENT_LIMIT: usize = 4 << 20;
const PATH_LIMIT: usize = 32_768;

pub struct Opened {
    handle: OwnedHandle,
    pub identity: Identity,
    /// The pid that its parent had, which may be another's by now.
    pub starter: Pid,
    block: usize,
}

/// Takes over what a function has returned, which is null after a failure.
///
/// # Safety
///
/// Nothing else may close the handle.
pub unsafe fn owned(handle: HANDLE) -> Option<OwnedHandle> {
    // SAFETY: the caller vouches for it.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().ok()
}

impl Opened {
    pub fn to_look(pid: Pid) -> Option<Self> {
        Self::open(pid, 0)
    }

    pub fn to_signal(pid: Pid) -> Option<Self> {
        Self::open(pid, PROCESS_SUSPEND_RESUME | PROCESS_TERMINATE | PROCESS_DUP_HANDLE)
    }

    fn open(pid: Pid, rights: u32) -> Option<Self> {
        let rights = rights | PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
        // SAFETY: it takes no pointer, and the handle is new.
        let handle = unsafe { owned(OpenProcess(rights, 0, pid.cast_unsigned())) }?;
        let raw = handle.as_raw_handle();
        let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
        let mut basics = PROCESS_BASIC_INFORMATION::default();
        let (into, size) = ((&raw mut basics).cast(), size_of_val(&basics) as u32);
        // SAFETY: the handle is open, and each pointer leads to a value of the size that is expected or given.
        let is_alive = unsafe {
            WaitForSingleObject(raw, 0) == WAIT_TIMEOUT
                && GetProcessTimes(raw, &mut created, &mut exited, &mut kernel, &mut user) != 0
                && NtQueryInformationProcess(raw, ProcessBasicInformation, into, size, ptr::null_mut()) >= 0
        };
        let started = Some(u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime));
        let (starter, block) = (basics.InheritedFromUniqueProcessId as Pid, basics.PebBaseAddress.addr());
        is_alive.then_some(Self { handle, identity: Identity { started, pid }, starter, block })
    }

    pub fn raw(&self) -> HANDLE {
        self.handle.as_raw_handle()
    }

    pub fn parent(&self) -> Option<Self> {
        Self::to_look(self.starter).filter(|parent| !parent.identity.started_after(self.identity))
    }

    pub fn program(&self) -> Vec<u16> {
        let (mut path, mut length) = (vec![0; PATH_LIMIT], PATH_LIMIT as u32);
        // SAFETY: the handle is open, and `path` has room for `length` characters.
        let is_told = unsafe { QueryFullProcessImageNameW(self.raw(), 0, path.as_mut_ptr(), &mut length) } != 0;
        path.truncate(if is_told { length as usize } else { 0 });
        path
    }

    /// With the right to do so, this fails only for a process that is ending already.
    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(self.raw(), 1) };
    }

    fn memory<Number: Copy + Default>(&self, address: usize, count: usize) -> Option<Vec<Number>> {
        let mut numbers = vec![Number::default(); count];
        let (from, into) = (ptr::without_provenance(address), numbers.as_mut_ptr().cast());
        // SAFETY: the system checks the other process's address. `into` and the size describe `numbers`.
        let is_read = unsafe { ReadProcessMemory(self.raw(), from, into, size_of_val(&*numbers), ptr::null_mut()) };
        (is_read != 0).then_some(numbers)
    }
}

/// What a process was started with. Windows keeps it in the process's memory, and has no call that tells it.
pub struct Parameters {
    process: Opened,
    words: Vec<usize>,
}

impl Parameters {
    pub fn of(pid: Pid) -> Option<Self> {
        let process = Opened::open(pid, PROCESS_VM_READ)?;
        let address = process.memory::<usize>(process.block + mem::offset_of!(PEB, ProcessParameters), 1)?[0];
        let words = process.memory(address, ENVIRONMENT_SIZE / size_of::<usize>() + 1)?;
        Some(Self { process, words })
    }

    /// The second value is `DETACHED_PROCESS` before the process has begun to run.
    pub fn has_console(&self) -> bool {
        !matches!(self.word(CONSOLE), 0 | usize::MAX)
    }

    /// With a zero after each entry.
    pub fn environment(&self) -> Option<String> {
        let mut entries = self.text(self.word(ENVIRONMENT), self.word(ENVIRONMENT_SIZE).min(ENVIRONMENT_LIMIT))?;
        entries.truncate(entries.find("\0\0").map_or(entries.len(), |end| end + 1));
        Some(entries)
    }

    pub fn command_line(&self) -> Option<String> {
        self.counted_text(COMMAND_LINE)
    }

    pub fn folder(&self) -> Option<String> {
        self.counted_text(FOLDER)
    }

    pub fn output_pipe(&self) -> Option<Channel> {
        let (number, process) =
            (self.word(STANDARD_OUTPUT), Opened::open(self.process.identity.pid, PROCESS_DUP_HANDLE)?);
        let (its, mut copy) = (ptr::without_provenance_mut(number), ptr::null_mut());
        // SAFETY: the system checks the other process's handle. The copy is new, and stays null after a failure.
        let is_pipe = unsafe {
            DuplicateHandle(process.raw(), its, GetCurrentProcess(), &mut copy, 0, 0, DUPLICATE_SAME_ACCESS);
            owned(copy).is_some_and(|copy| GetFileType(copy.as_raw_handle()) == FILE_TYPE_PIPE)
        };
        is_pipe.then_some(number as Channel)
    }

    fn word(&self, offset: usize) -> usize {
        self.words[offset / size_of::<usize>()]
    }

    /// A `UNICODE_STRING`: its size in the first two bytes, and its address in the next word.
    fn counted_text(&self, offset: usize) -> Option<String> {
        self.text(self.word(offset + size_of::<usize>()), self.word(offset) & 0xffff)
    }

    fn text(&self, address: usize, size: usize) -> Option<String> {
        self.process.memory(address, size / size_of::<u16>()).map(|units| String::from_utf16_lossy(&units))
    }
}
