//! Turns a crash of this process into an error about its input.
//!
//! LLVM's reader can crash, hang or exhaust memory on corrupt input. A process that has one file loses nothing
//! else by that, so it needs no worker, which would double its start-up time.

// No safe interface handles a fault on the signal stack, which a stack overflow needs.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io;
use std::sync::OnceLock;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU};

const FATAL: [c_int; 7] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU];

/// A handler may not allocate, so its messages are ready beforehand.
static MESSAGES: OnceLock<[(c_int, Vec<u8>); FATAL.len()]> = OnceLock::new();

/// From now on a fatal signal prints its message on standard error, and ends the process with status 1.
pub fn report_with(message: impl Fn(c_int) -> Vec<u8>) -> io::Result<()> {
    MESSAGES.get_or_init(|| FATAL.map(|signal| (signal, message(signal))));
    // SAFETY: all zeros are an action with an empty mask.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = report as extern "C" fn(c_int) as libc::sighandler_t;
    // The standard library gives each thread a signal stack.
    action.sa_flags = libc::SA_ONSTACK;
    for signal in FATAL {
        // SAFETY: the handler reads only what no longer changes, and calls only async-signal-safe functions.
        if unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

extern "C" fn report(signal: c_int) {
    if let Some((_, message)) = MESSAGES.get().into_iter().flatten().find(|(its, _)| *its == signal) {
        // SAFETY: the pointer and the length are those of a live slice.
        unsafe { libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len()) };
    }
    // SAFETY: it runs nothing of the damaged process.
    unsafe { libc::_exit(1) }
}
