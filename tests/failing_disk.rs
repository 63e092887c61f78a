//! A library that `saving.rs` builds and preloads into the binary, to make one of its writes to a file fail.
//!
//! `FAIL_AT` is the number of the write, from 1; truncating, copying and syncing count too. `FAIL_HOW` is `once`,
//! `half`, which first lets half of the bytes through, or `for-good`, which is `half` and then fails every later one.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

const NO_SPACE: c_int = 28;
const NEXT_LIBRARY: *mut c_void = -1_isize as *mut c_void;

static WRITES: AtomicUsize = AtomicUsize::new(0);
static IS_HALF_DONE: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn __errno_location() -> *mut c_int;
}

enum Fate {
    Passes,
    Halved,
    Fails,
}

fn fate(descriptor: c_int) -> Fate {
    if !std::fs::metadata(format!("/proc/self/fd/{descriptor}")).is_ok_and(|found| found.is_file()) {
        return Fate::Passes;
    }
    let at: usize = std::env::var("FAIL_AT").unwrap().parse().unwrap();
    let (how, number) = (std::env::var("FAIL_HOW").unwrap(), WRITES.fetch_add(1, SeqCst) + 1);
    if number == at {
        eprintln!("[the disk failed]");
        if how == "once" { Fate::Fails } else { Fate::Halved }
    } else if IS_HALF_DONE.swap(false, SeqCst) || number > at && how == "for-good" {
        Fate::Fails
    } else {
        Fate::Passes
    }
}

macro_rules! intercept {
    ($($name:ident($file:ident; $($arg:ident: $kind:ty),*) -> $result:ty $(, halving $count:ident)?;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_mut)]
        unsafe extern "C" fn $name($(mut $arg: $kind),*) -> $result {
            match fate($file) {
                Fate::Passes => {}
                $(Fate::Halved if $count > 1 => {
                    $count /= 2;
                    IS_HALF_DONE.store(true, SeqCst);
                })?
                _ => {
                    unsafe { *__errno_location() = NO_SPACE };
                    return -1;
                }
            }
            unsafe {
                let real = dlsym(NEXT_LIBRARY, concat!(stringify!($name), "\0").as_ptr().cast());
                std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($kind),*) -> $result>(real)($($arg),*)
            }
        }
    )*};
}

intercept! {
    write(file; file: c_int, bytes: *const c_void, count: usize) -> isize, halving count;
    ftruncate64(file; file: c_int, len: i64) -> c_int;
    fsync(file; file: c_int) -> c_int;
    fdatasync(file; file: c_int) -> c_int;
    copy_file_range(to; from: c_int, start: *mut i64, to: c_int, at: *mut i64, count: usize, flags: c_uint) -> isize;
}
