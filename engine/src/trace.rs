//! The trace cache: for each function, a tree of the operations that it performed, branching on their results.
//!
//! A script is a pure function of its arguments and of those results, so a later call can walk the
//! tree and never enter the interpreter. The tree only grows, so a walk may hold a node while a
//! nested call adds others.

use std::cell::{Cell, OnceCell};
use std::mem::{Discriminant, discriminant};

use crate::operation::{Op, Site, Term};
use crate::script::FunctionId;
use crate::value::{Text, Value};

const DEFAULT_BYTES: usize = 48 << 20;
/// One function that branches wildly may take only this share of the room.
const SHARES: usize = 4;

/// The nodes that may follow, as a search tree on the hash of what was just seen.
#[derive(Default)]
pub struct Branches(OnceCell<Box<Node>>);

pub struct Node {
    /// The arguments or result that lead here.
    first: Shape,
    rest: Box<[Shape]>,
    pub action: Action,
    pub next: Branches,
    siblings: [Branches; 8],
}

pub enum Action {
    Perform { op: Op, args: Box<[Term]>, site: Site },
    Return { result: Term, work: u64 },
}

pub struct Cache {
    roots: Vec<Branches>,
    room: Cell<usize>,
    room_by_function: Vec<Cell<usize>>,
}

/// A value's kind and what a script can tell of it: nothing of a card or an event, and an array's length.
type Shape = (Discriminant<Value>, u64);

#[inline(always)]
fn shape(value: &Value) -> Shape {
    let visible = match *value {
        Value::Int(number) => number as u64,
        Value::Text(Text(id)) | Value::Seat(id) | Value::Zone(id) => id as u64,
        Value::Range(_) => value.bits(),
        Value::List(run) | Value::Map(run) => run.len() as u64,
        _ => 0,
    };
    (discriminant(value), visible)
}

impl Branches {
    /// The node for what was `seen`, or the free place where it belongs.
    #[inline(always)]
    pub fn find(&self, seen: &[Value]) -> Result<&Node, &Self> {
        let (first, rest) = seen.split_first().unwrap_or((&Value::None, &[]));
        let first = shape(first);
        let fits = |node: &Node| {
            node.first == first
                && node.rest.len() == rest.len()
                && node.rest.iter().zip(rest).all(|(known, value)| *known == shape(value))
        };
        let mut node = self.0.get().ok_or(self)?;
        if fits(node) {
            return Ok(node);
        }
        let stir = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        let mut hash = rest.iter().fold(stir(0, first.1), |hash, value| stir(hash, shape(value).1));
        loop {
            let sibling = &node.siblings[(hash >> 61) as usize];
            node = sibling.0.get().ok_or(sibling)?;
            if fits(node) {
                return Ok(node);
            }
            hash = hash.rotate_left(3);
        }
    }
}

impl Cache {
    pub fn new(functions: usize, bytes: Option<usize>) -> Self {
        let bytes = bytes.unwrap_or(DEFAULT_BYTES);
        Self {
            roots: std::iter::repeat_with(Branches::default).take(functions).collect(),
            room: Cell::new(bytes),
            room_by_function: vec![Cell::new(bytes / SHARES); functions],
        }
    }

    #[inline]
    pub fn root(&self, function: FunctionId) -> &Branches {
        &self.roots[function]
    }

    /// Notes what `function` does after it has `seen` something. Gives what follows, unless there is no room.
    pub fn grow<'a>(
        &self,
        function: FunctionId,
        branches: &'a Branches,
        seen: &[Value],
        action: impl FnOnce() -> Action,
    ) -> Option<&'a Branches> {
        let free = match branches.find(seen) {
            // A nested call of the same function got here first.
            Ok(node) => return Some(&node.next),
            Err(free) => free,
        };
        let action = action();
        let terms = match &action {
            Action::Perform { args, .. } => args.iter().map(term_bytes).sum(),
            Action::Return { result, .. } => term_bytes(result),
        };
        let bytes = size_of::<Node>() + size_of_val(seen) + terms;
        let own_room = &self.room_by_function[function];
        let (room, own) = (self.room.get().checked_sub(bytes)?, own_room.get().checked_sub(bytes)?);
        self.room.set(room);
        own_room.set(own);
        let (first, rest) =
            (shape(seen.first().unwrap_or(&Value::None)), seen.iter().skip(1).map(shape).collect());
        Some(
            &free
                .0
                .get_or_init(|| {
                    Box::new(Node {
                        first,
                        rest,
                        action,
                        next: Branches::default(),
                        siblings: Default::default(),
                    })
                })
                .next,
        )
    }
}

fn term_bytes(term: &Term) -> usize {
    size_of::<Term>()
        + match term {
            Term::List(items) => items.iter().map(term_bytes).sum(),
            Term::Map(entries) => entries.iter().map(|(_, value)| 8 + term_bytes(value)).sum(),
            _ => 0,
        }
}

/// A long call makes a long chain, which the default recursive drop would overflow the stack on.
impl Drop for Cache {
    fn drop(&mut self) {
        let mut nodes: Vec<Box<Node>> = self.roots.iter_mut().filter_map(|root| root.0.take()).collect();
        while let Some(mut node) = nodes.pop() {
            let Node { next, siblings, .. } = &mut *node;
            nodes.extend(siblings.iter_mut().chain([next]).filter_map(|branches| branches.0.take()));
        }
    }
}
