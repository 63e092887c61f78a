//! Interned strings, so that a string in a value is one word and compares as one.
//!
//! What the content spells out lasts as long as the game is loaded. What a script builds is *passing*:
//! between steps it is freed unless some state holds a [`Pin`] on it, and its number is used again.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// What the table spends on a string beside its bytes.
const ENTRY_BYTES: usize = 80;
/// Strings that a game builds again and again, such as labels, stay interned below this.
const UNSWEPT_BYTES: usize = 1 << 20;

/// An interned string. Its number depends on what was interned before, so only equality may use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StringId(pub usize);

macro_rules! known_names {
    ($($constant:ident $text:literal)*) => {
        /// Names that the engine gives a meaning to, interned first so that they can be matched on.
        pub mod name {
            #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
            enum Order { $($constant),* }
            $(pub const $constant: super::StringId = super::StringId(Order::$constant as usize);)*
            pub const ALL: &[&str] = &[$($text),*];
        }
    };
}

known_names! {
    TYPE "type" LABEL "label" TAGS "tags" PARAMS "params" ZONE "zone" OWNER "owner"
    NAME "name" INDEX "index" NEXT "next" PREVIOUS "previous" OTHERS "others" OPPONENT "opponent"
    TURN "turn" SEAT "seat" LEN "len" IS_EMPTY "is_empty"
    CARD "card" FROM "from" TO "to" SOURCE "source" CANCELLED "cancelled"
    PLAY "play" MOVE "move" FINISH "finish" DESTROY "destroy" TARGET "target"
    EVENT "event" ABILITY "ability" GAME "game" ARRAY "array" MAP "map" STRING "string" I64 "i64" BOOL "bool" UNIT "()"
    EFFECT "effect" HOME "home" CONTROLLER "controller" SET "set" BASE "base" OPTIONS "options" N "n" PROMPT "prompt"
}

/// Keeps a passing string from being freed.
#[derive(Clone, Debug)]
pub struct Pin(#[expect(dead_code, reason = "the table counts its owners")] Arc<()>);

/// The strings of one loaded game.
pub struct Strings(RefCell<Interner>);

#[derive(Default)]
struct Interner {
    entries: Vec<Entry>,
    ids: FxHashMap<Rc<str>, StringId>,
    free: Vec<StringId>,
    passing: Vec<StringId>,
    passing_bytes: usize,
    /// The passing bytes that the last sweep left.
    pinned_bytes: usize,
}

#[derive(Default)]
struct Entry {
    string: Rc<str>,
    is_passing: bool,
    /// Shared with each pin. It is not `string`, so that a state can go to another thread.
    pins: Option<Arc<()>>,
}

impl Default for Strings {
    fn default() -> Self {
        let strings = Self(RefCell::default());
        for known in name::ALL {
            strings.intern(known);
        }
        strings
    }
}

impl Strings {
    /// A string that is never freed.
    pub fn intern(&self, string: &str) -> StringId {
        let mut table = self.0.borrow_mut();
        let text = table.ids.get(string).copied().unwrap_or_else(|| table.add(string));
        table.entries[text.0].is_passing = false;
        text
    }

    /// A string that lasts until the next step begins, or while it is pinned.
    pub fn passing(&self, string: &str) -> StringId {
        let mut table = self.0.borrow_mut();
        table.ids.get(string).copied().unwrap_or_else(|| {
            let text = table.add(string);
            table.passing.push(text);
            table.passing_bytes += string.len() + ENTRY_BYTES;
            text
        })
    }

    pub fn find(&self, string: &str) -> Option<StringId> {
        self.0.borrow().ids.get(string).copied()
    }

    pub fn get(&self, text: StringId) -> Rc<str> {
        self.0.borrow().entries[text.0].string.clone()
    }

    pub fn string(&self, text: StringId) -> String {
        self.get(text).to_string()
    }

    pub fn compare(&self, one: StringId, other: StringId) -> Ordering {
        let entries = &self.0.borrow().entries;
        entries[one.0].string.cmp(&entries[other.0].string)
    }

    pub fn is_passing(&self, text: StringId) -> bool {
        self.0.borrow().entries[text.0].is_passing
    }

    /// `None` if the text needs no pin.
    pub fn pin(&self, text: StringId) -> Option<Pin> {
        let entry = &mut self.0.borrow_mut().entries[text.0];
        entry.is_passing.then(|| Pin(entry.pins.get_or_insert_default().clone()))
    }

    /// The memory of the passing strings that were made since the last sweep.
    pub fn fresh_bytes(&self) -> usize {
        let table = self.0.borrow();
        table.passing_bytes - table.pinned_bytes
    }

    /// Frees the passing strings that nobody pins, once there are enough. No step may be running.
    #[inline]
    pub fn sweep(&self) {
        let mut table = self.0.borrow_mut();
        if table.passing_bytes > UNSWEPT_BYTES + table.pinned_bytes + table.pinned_bytes / 4 {
            table.sweep();
        }
    }
}

impl Interner {
    fn add(&mut self, string: &str) -> StringId {
        let text = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            StringId(self.entries.len() - 1)
        });
        let string = Rc::<str>::from(string);
        self.ids.insert(string.clone(), text);
        self.entries[text.0] = Entry { string, is_passing: true, pins: None };
        text
    }

    #[cold]
    fn sweep(&mut self) {
        self.pinned_bytes = 0;
        for text in std::mem::take(&mut self.passing) {
            let entry = &mut self.entries[text.0];
            if !entry.is_passing {
                continue;
            }
            if entry.pins.as_ref().is_some_and(|pins| Arc::strong_count(pins) > 1) {
                self.pinned_bytes += entry.string.len() + ENTRY_BYTES;
                self.passing.push(text);
            } else {
                self.ids.remove(&std::mem::take(entry).string);
                self.free.push(text);
            }
        }
        self.passing_bytes = self.pinned_bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_frees_only_the_passing_texts_that_nobody_pins() {
        let strings = Strings::default();
        let [pinned, promoted, _] = ["pinned", "promoted", "loose"].map(|string| strings.passing(string));
        let pin = strings.pin(pinned);
        assert_eq!(strings.intern("promoted"), promoted);
        let flood = || {
            strings.passing(&"x".repeat(2 * UNSWEPT_BYTES));
            strings.sweep();
            ["pinned", "promoted", "loose"].map(|string| strings.find(string))
        };
        assert_eq!(flood(), [Some(pinned), Some(promoted), None]);
        drop(pin);
        assert_eq!(flood(), [None, Some(promoted), None]);
        assert!(strings.passing("new").0 < name::ALL.len() + 4, "numbers are used again");
    }
}
