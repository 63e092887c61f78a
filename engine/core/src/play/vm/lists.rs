//! Arrays and maps as values: `let b = a; b.push(1)` leaves `a` alone, and yet nothing is copied until it must be.
//!
//! Items are never changed while two values have them. A change first moves them to the top of the heap and marks the
//! run as owned, so the next change is made in place; copying the value takes the mark off again.
//!
//! Pushing needs no ownership. A run has its own length, so an item written just past its end is seen by no other
//! value. That place is free if it is the top of the heap or holds `SPARE`, of which a moved run is given some.

use std::convert::Infallible;

use super::frame::{Attempt, Frame, at};
use crate::base::ids::EventId;
use crate::base::limits;
use crate::base::text::Strings;
use crate::base::value::{Run, StringId, Value};
use crate::play::call_stack::Usage;
use crate::play::heap::Heap;
use crate::script::compile::code::{Code, GiveUp, Operands, Register};
use crate::script::{SMALL_BLOCK, exact_index, insertion_sort};

/// The interpreter charges more for each step once an array, grown by doubling, is no longer a small block.
pub(super) const MAX_ITEMS: usize = SMALL_BLOCK / 16 / 2;
const MAX_HEAP_ITEMS: usize = 2 << 20;
/// The interpreter needs 16 to 40 bytes for each, so below this it meets no limit on memory.
const MAX_COPIED: u64 = 1 << 20;
/// What Rhai spends on an array or a map beside its items, in items.
const LIST_WEIGHT: u64 = 2;
const MAP_WEIGHT: u64 = 28;
/// No event has this number.
const SPARE: Value = Value::Event(EventId::new(usize::MAX));

/// The VM's arrays and maps. Nothing here reaches the game.
pub(super) struct Collections<'m> {
    pub heap: &'m mut Heap,
    pub usage: &'m mut Usage,
}

impl Collections<'_> {
    pub(super) fn merged(&mut self, mut map: Run, more: Run) -> Attempt {
        for index in more.indices().step_by(2) {
            map = self.with_entry(map, self.heap[index].as_key(), self.heap[index + 1])?;
        }
        Ok(Value::Map(map))
    }

    /// Each item that is looked at is a step.
    #[inline]
    pub(super) fn position_in(&mut self, list: Run, item: Value) -> Option<usize> {
        let position = self.heap.items(list).iter().position(|&held| held == item);
        self.usage.work += position.map_or(list.len(), |position| position + 1) as u64;
        position
    }

    #[inline(never)]
    pub(super) fn collect(&mut self, code: &Code, frame: &mut Frame, items: Operands) -> Attempt<Run> {
        let registers = code.registers(items);
        self.require_room(registers.len())?;
        let start = self.heap.len();
        for &register in registers {
            let item = self.copy_of(frame, register)?;
            self.heap.push(item);
        }
        Ok(self.heap.run_from(start))
    }

    #[inline(always)]
    pub(super) fn item_at(&self, list: Run, index: i64) -> Attempt {
        exact_index(index, list.len())
            .map(|position| self.heap[list.start() + position])
            .ok_or(GiveUp::Unusual)
    }

    /// A register's value, for another place to hold as well.
    #[inline(always)]
    pub(super) fn copy_of(&mut self, frame: &mut Frame, register: Register) -> Attempt {
        match at(frame, register) {
            Value::List(_) | Value::Map(_) => self.share(&mut frame[usize::from(register)]),
            value => Ok(value),
        }
    }

    #[inline(never)]
    fn share(&mut self, value: &mut Value) -> Attempt {
        if let Value::List(run) | Value::Map(run) = value {
            *run = run.shared();
        }
        self.weigh_at(*value, 1).map(|()| *value)
    }

    /// Counts the copy that the interpreter would make, and gives up before it would meet a limit.
    pub(super) fn weigh(&mut self, value: Value) -> Attempt<()> {
        self.weigh_at(value, 1)
    }

    #[inline(always)]
    fn weigh_at(&mut self, value: Value, depth: usize) -> Attempt<()> {
        let (run, weight) = match value {
            Value::List(run) => (run, LIST_WEIGHT),
            Value::Map(run) => (run, MAP_WEIGHT),
            _ => return Ok(()),
        };
        self.count_copied(weight + run.len() as u64)?;
        if depth >= limits::VALUE_DEPTH || run.len() > MAX_ITEMS {
            return Err(GiveUp::Size);
        }
        if self.heap.items(run).iter().any(|item| matches!(item, Value::List(_) | Value::Map(_))) {
            self.weigh_items(run, depth + 1)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn weigh_items(&mut self, run: Run, depth: usize) -> Attempt<()> {
        run.indices().try_for_each(|index| self.weigh_at(self.heap[index], depth))
    }

    #[inline]
    pub(super) fn count_copied(&mut self, items: u64) -> Attempt<()> {
        self.usage.copied += items;
        if self.usage.copied > MAX_COPIED { Err(GiveUp::Size) } else { Ok(()) }
    }

    /// For a run of this many items.
    #[inline]
    pub(super) fn require_room(&self, len: usize) -> Attempt<()> {
        if len > MAX_ITEMS || self.heap.len() > MAX_HEAP_ITEMS { Err(GiveUp::Size) } else { Ok(()) }
    }

    /// A copy of the items at the top of the heap.
    pub(super) fn copy_run(&mut self, run: Run) -> Attempt<Run> {
        self.require_room(run.len())?;
        let start = self.heap.len();
        self.heap.extend_from_within(run.indices());
        Ok(self.heap.run_from(start))
    }

    /// The same items, where they may be changed.
    #[inline]
    pub(super) fn own(&mut self, run: Run) -> Attempt<Run> {
        if run.is_owned() { Ok(run) } else { self.copy_run(run).map(Run::owned) }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, run: Run, item: Value) -> Attempt<Run> {
        // An array's first item goes to the top, where it can usually stay and grow.
        let run = if run == Run::EMPTY { Run::new(self.heap.len(), 0) } else { run };
        let end = run.indices().end;
        self.require_room(run.len() + 1)?;
        if end == self.heap.len() {
            self.heap.push(item);
        } else if self.heap[end] == SPARE {
            self.heap[end] = item;
        } else {
            return self.push_elsewhere(run, item);
        }
        Ok(run.with_len(run.len() + 1))
    }

    #[inline(never)]
    fn push_elsewhere(&mut self, run: Run, item: Value) -> Attempt<Run> {
        let moved = self.copy_run(run)?;
        self.heap.push(item);
        self.heap.extend(std::iter::repeat_n(SPARE, run.len()));
        let moved = moved.with_len(run.len() + 1);
        Ok(if run.is_owned() { moved.owned() } else { moved })
    }

    pub(super) fn extended(&mut self, run: Run, more: Run) -> Attempt<Run> {
        self.require_room(run.len() + more.len())?;
        if run.indices().end != self.heap.len() {
            return more.indices().try_fold(run, |run, index| self.push(run, self.heap[index]));
        }
        self.heap.extend_from_within(more.indices());
        Ok(run.with_len(run.len() + more.len()))
    }

    /// A new array of both, neither of which is owned.
    pub(super) fn concatenated(&mut self, first: Run, second: Run) -> Attempt<Run> {
        if first.indices().end == second.start() {
            let len = first.len() + second.len();
            return self.require_room(len).map(|()| first.with_len(len));
        }
        let first = if first.indices().end == self.heap.len() { first } else { self.copy_run(first)? };
        self.extended(first, second)
    }

    pub(super) fn truncated(&mut self, run: Run, len: usize) -> Run {
        if run.is_owned() {
            self.heap[run.indices()][len..].fill(SPARE);
        }
        run.with_len(len)
    }

    /// Without `count` items from `index` on.
    pub(super) fn without(&mut self, run: Run, index: usize, count: usize) -> Attempt<Run> {
        if index + count == run.len() {
            return Ok(self.truncated(run, index));
        }
        let run = self.own(run)?;
        self.heap[run.indices()][index..].rotate_left(count);
        Ok(self.truncated(run, run.len() - count))
    }

    pub(super) fn with_item(&mut self, run: Run, index: usize, item: Value) -> Attempt<Run> {
        let run = self.own(run)?;
        self.heap[run.start() + index] = item;
        Ok(run)
    }

    pub(super) fn make_map(&mut self, code: &Code, frame: &mut Frame, items: Operands) -> Attempt {
        self.count_copied(MAP_WEIGHT)?;
        self.collect(code, frame, items).map(Value::Map)
    }

    /// Where the key is among a map's items.
    #[inline]
    pub(super) fn position_of_key(&self, map: Run, key: StringId) -> Option<usize> {
        let (entries, _) = self.heap.items(map).as_chunks::<2>();
        entries.iter().position(|entry| entry[0] == Value::Text(key)).map(|entry| 2 * entry)
    }

    #[inline]
    pub(super) fn entry(&self, map: Run, key: StringId) -> Value {
        self.position_of_key(map, key).map_or(Value::None, |index| self.heap[map.start() + index + 1])
    }

    pub(super) fn with_entry(&mut self, map: Run, key: StringId, value: Value) -> Attempt<Run> {
        match self.position_of_key(map, key) {
            Some(index) => self.with_item(map, index + 1, value),
            None => {
                let map = self.push(map, Value::Text(key))?;
                self.push(map, value)
            }
        }
    }

    /// A map keeps its keys as they came, but Rhai lists them in order.
    pub(super) fn with_sorted_keys(&mut self, strings: &Strings, map: Run) -> Attempt<Run> {
        let order =
            |one: &[Value; 2], other: &[Value; 2]| strings.compare(one[0].as_key(), other[0].as_key());
        if self.heap.items(map).as_chunks().0.is_sorted_by(|one, other| order(one, other).is_lt()) {
            return Ok(map);
        }
        let sorted = self.copy_run(map)?;
        self.heap[sorted.indices()].as_chunks_mut().0.sort_unstable_by(order);
        Ok(sorted)
    }

    /// A sorted copy of integers or of strings. An item goes after another if it compares to it as `wanted`.
    pub(super) fn sorted(&mut self, strings: &Strings, run: Run, wanted: std::cmp::Ordering) -> Option<Run> {
        let items = self.heap.items(run).to_vec();
        let is_text = |item: &Value| matches!(item, Value::Text(_));
        if !items.iter().all(|item| matches!(item, Value::Int(_))) && !items.iter().all(is_text) {
            return None;
        }
        let Ok(sorted) = insertion_sort(items, |&one, &other| {
            self.usage.work += 1;
            Ok::<_, Infallible>(
                wanted
                    == match (one, other) {
                        (Value::Int(one), Value::Int(other)) => one.cmp(&other),
                        _ => strings.compare(one.as_key(), other.as_key()),
                    },
            )
        });
        let start = self.heap.len();
        self.heap.extend(sorted);
        Some(self.heap.run_from(start))
    }
}
