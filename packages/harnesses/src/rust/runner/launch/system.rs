//! The few calls of the C library that the standard library doesn't offer.

use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::raw::{c_int, c_long};
use std::os::unix::io::FromRawFd;

extern "C" {
    fn atexit(function: extern "C" fn()) -> c_int;
    fn clock_gettime(clock: c_int, time: *mut [c_long; 2]) -> c_int;
    fn fcntl(descriptor: c_int, command: c_int, ...) -> c_int;
    fn getrusage(who: c_int, usage: *mut [c_long; 36]) -> c_int;
    fn fork() -> c_int;
    fn waitpid(process: c_int, status: *mut c_int, options: c_int) -> c_int;
    fn _exit(status: c_int) -> !;
}

const IS_APPLE: bool = cfg!(target_vendor = "apple");
pub const MONOTONIC: c_int = if IS_APPLE { 8 } else { 1 };
pub const PROCESS_CPU: c_int = if IS_APPLE { 12 } else { 2 };
pub const THREAD_CPU: c_int = if IS_APPLE { 16 } else { 3 };

pub const OWN: c_int = 0;
pub const CHILDREN: c_int = -1;

#[inline]
pub fn now(clock: c_int) -> u64 {
    let mut time = [0; 2];
    unsafe { clock_gettime(clock, &mut time) };
    time[0] as u64 * 1_000_000_000 + time[1] as u64
}

pub struct Usage {
    pub user_ns: u64,
    pub kernel_ns: u64,
    pub minor_faults: u64,
    pub major_faults: u64,
    pub sleeps: u64,
}

pub fn usage(who: c_int) -> Usage {
    let mut fields = [0; 36];
    unsafe { getrusage(who, &mut fields) };
    let field = |index: usize| fields[index] as u64;
    let time = |index| field(index) * 1_000_000_000 + u64::from(field(index + 1) as u32) * 1000;
    Usage { user_ns: time(0), kernel_ns: time(2), minor_faults: field(8), major_faults: field(9), sleeps: field(16) }
}

/// A descriptor that stays open.
pub fn file(descriptor: c_int) -> ManuallyDrop<File> {
    ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) })
}

pub fn close_on_exec(descriptor: c_int) {
    const SET_FLAGS: c_int = 2;
    const CLOSE_ON_EXEC: c_int = 1;
    unsafe { fcntl(descriptor, SET_FLAGS, CLOSE_ON_EXEC) };
}

pub fn at_exit(function: extern "C" fn()) {
    unsafe { atexit(function) };
}

/// For a process that has one thread.
pub fn in_copy(work: impl FnOnce()) {
    match unsafe { fork() } {
        0 => {
            work();
            exit()
        }
        copy => unsafe { waitpid(copy, &mut 0, 0) },
    };
}

/// Runs nothing of `at_exit`.
pub fn exit() -> ! {
    unsafe { _exit(0) }
}
