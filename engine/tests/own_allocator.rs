//! A program with a global allocator of its own. Run it with `--no-default-features`, as such a program is built.

#![cfg(not(feature = "metered-allocator"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cardwright_engine::{MeteredAllocator, Options, Pack, Rules};

static CALLS: AtomicUsize = AtomicUsize::new(0);

struct Own;

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Own {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: MeteredAllocator<Own> = MeteredAllocator::new(Own);

#[test]
fn it_keeps_the_limit_on_memory() {
    // 128 MiB: past the limit, but harmless where there is none.
    let rules = r#"fn setup() { let text = "x"; for n in 0..27 { text += text; } }
        fn turn(seat) {} fn is_over() { true } fn score(seat) { 0 }"#;
    let files = [("content/greedy/game.toml", "seats = [\"me\"]"), ("scripts/greedy/rules.rhai", rules)];
    let rules = Rules::load(&[Pack::from_files("test", files)], "greedy", &Options::default()).unwrap();
    let error = rules.start(0).err().expect("the script ran to its end").to_string();
    assert!(error.contains("this script uses too much memory"), "{error}");
    assert!(CALLS.load(Relaxed) > 0);
}
