//! Runs `modify_` hooks that read current values themselves.
//!
//! Say a Heron's attack equals its health, and an Oak adds 2 health. The Heron's hook reads its current health, which
//! runs the Oak's hook. That is plain recursion, and each value is worked out once.
//!
//! A hook can also depend on its own result. Say three Lords each give +1 attack to a unit whose attack is below 5.
//! Those three hooks are a *cycle*. A hook in a cycle sees every hook outside the cycle, and of those inside only the
//! ones that run before it. So a unit of 2 attack with a plain +1 aura is 3 to the first Lord, 4 to the second and 5
//! to the third, wherever the aura comes in the order. Magic: The Gathering treats a loop of dependencies likewise.
//!
//! Cycles are the strongly connected components of "this value's hooks read that value". Tarjan's algorithm (1972) finds them
//! during a first pass, in which a value that is still being worked out reads as it is before its hooks. If that pass
//! meets no cycle, its result stands. Otherwise the cycle's values are worked out again by the rule above.

use rustc_hash::{FxHashMap, FxHashSet};

use super::modifiers::Modifiers;
use crate::base::value::{StringId, Value};
use crate::play::call_stack::Frame;
use crate::play::context::Hooks;
use crate::script::operation::Outcome;

/// A hook's place in the order of all hooks. Two hooks of one card have the same place, so neither sees the other.
type Rank = (bool, u8, i64, u32);

/// The values that one read of a current value has led to. It is empty between such reads.
#[derive(Default)]
pub struct Dependencies {
    /// The value that was asked for. It becomes a node only once a hook reads a current value, which few do.
    first: Option<(Value, StringId)>,
    /// In the order that they were first read.
    nodes: Vec<Node>,
    /// The number of each node but the first, which most reads never get past.
    numbers: FxHashMap<(Value, StringId), usize>,
    /// The nodes whose component is not known yet.
    stack: Vec<usize>,
    /// The hook that is running, and the node that it modifies.
    reader: Option<(usize, Frame)>,
    /// The hooks that read a value of their own node's component.
    cyclic: FxHashSet<(usize, Frame)>,
    /// The value of a node in a cycle, as a hook of that rank sees it. With no rank, it is whole.
    partial: FxHashMap<(usize, Option<Rank>), Value>,
    /// What each hook made of the first node, if that is wanted.
    steps: Option<Vec<(Frame, Value)>>,
}

struct Node {
    key: (Value, StringId),
    /// The lowest node on the stack that it leads back to, if any.
    low: Option<usize>,
    status: Status,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    OnStack,
    /// In the cycle that starts at this node.
    InCycle(usize),
    Done(Value),
}

impl Dependencies {
    fn find(&self, key: (Value, StringId)) -> Option<usize> {
        if self.nodes.first()?.key == key { Some(0) } else { self.numbers.get(&key).copied() }
    }

    /// Puts a new node on the stack. Gives its number and its height there.
    fn open(&mut self, key: (Value, StringId)) -> (usize, usize) {
        let (node, height) = (self.nodes.len(), self.stack.len());
        self.nodes.push(Node { key, low: None, status: Status::OnStack });
        self.stack.push(node);
        if node > 0 {
            self.numbers.insert(key, node);
        }
        (node, height)
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.stack.clear();
        // Most reads get no further than their first value.
        if !self.numbers.is_empty() || !self.cyclic.is_empty() {
            self.numbers.clear();
            self.cyclic.clear();
            self.partial.clear();
        }
    }

    /// Notes that the running hook has read a node that is still on the stack, and so leads back to itself.
    fn link(&mut self, node: usize) {
        let Some((reader, hook)) = self.reader else { return };
        let reached = self.nodes[node].low.unwrap_or(node).min(node);
        let low = &mut self.nodes[reader].low;
        *low = Some(low.map_or(reached, |low| low.min(reached)));
        self.cyclic.insert((reader, hook));
    }
}

/// What evaluating needs beside running hooks.
pub trait EvaluatorHost<'a>: Hooks<'a> {
    fn graph(&mut self) -> &mut Dependencies;
}

pub struct Evaluator<'h, H>(pub &'h mut H);

impl<'a, H: EvaluatorHost<'a>> Evaluator<'_, H> {
    /// The current value, given the stored one.
    #[inline(always)]
    pub fn modified(&mut self, modifiers: &Modifiers, target: Value, stored: Value) -> Outcome {
        let cx = self.0.cx();
        if let Some(value) = cx.last_known(target, modifiers.name) {
            return Ok(value);
        }
        let value =
            if cx.state.buffs().is_empty() { stored } else { cx.before_hooks(modifiers, target, stored) };
        if modifiers.hooks.is_empty() { Ok(value) } else { self.evaluate(modifiers, target, value) }
    }

    /// The same, in a form that lasts beyond the running hook.
    pub fn lasting(&mut self, target: Value, name: StringId, stored: Value) -> Outcome {
        let modifiers = self.0.cx().modifiers(name)?;
        let current = self.modified(&modifiers, target, stored)?;
        self.0.cx().for_state(stored, current)
    }

    #[inline(always)]
    fn modify(&mut self, hook: Frame, target: Value, value: Value) -> Outcome {
        let value = self.0.cx().for_script(value);
        match self.0.read(hook, &[target, value])? {
            Value::None => Ok(value),
            new if new.kind() == value.kind() => Ok(new),
            new @ (Value::Card(_) | Value::Seat(_)) if value == Value::None => Ok(new),
            other => {
                Err(self.0.cx().wrong_result(hook.function, &format!("{} or `()`", value.kind_name()), other))
            }
        }
    }

    /// Takes the value from `before_hooks` through the hooks.
    #[inline(never)]
    fn evaluate(&mut self, modifiers: &Modifiers, target: Value, start: Value) -> Outcome {
        if self.0.graph().reader.is_some() {
            return self.evaluate_for_hook(modifiers, target, start);
        }
        self.0.graph().first = Some((target, modifiers.name));
        let mut result = Ok(start);
        for (count, &hook) in (1..).zip(&modifiers.hooks) {
            let Ok(value) = result else { break };
            self.0.graph().reader = Some((0, hook));
            result = self.modify(hook, target, value);
            if count == modifiers.bases {
                result = result.map(|base| self.0.cx().buffed(target, modifiers.name, base));
            }
        }
        self.0.graph().reader = None;
        if self.0.graph().nodes.is_empty() { result } else { self.finish_first(modifiers, start, result) }
    }

    #[inline(never)]
    fn finish_first(&mut self, modifiers: &Modifiers, start: Value, result: Outcome) -> Outcome {
        let is_alone = self.0.graph().nodes.len() == 1;
        let result = result
            .and_then(|value| if is_alone { Ok(value) } else { self.0.cx().lasting(start, value) })
            .and_then(|value| self.close((0, 0), modifiers, start, value));
        self.0.graph().clear();
        result
    }

    #[inline(never)]
    fn evaluate_for_hook(&mut self, modifiers: &Modifiers, target: Value, value: Value) -> Outcome {
        let graph = self.0.graph();
        if let Some(first) = graph.first.filter(|_| graph.nodes.is_empty()) {
            graph.open(first);
        }
        let Some(node) = self.0.graph().find((target, modifiers.name)) else {
            return self.visit(modifiers, target, value);
        };
        match self.0.graph().nodes[node].status {
            Status::Done(value) => Ok(value),
            Status::InCycle(_) => self.evaluate_in_cycle(node, modifiers, value),
            Status::OnStack => {
                self.0.graph().link(node);
                Ok(value)
            }
        }
    }

    /// Each hook, with the value that it leaves.
    pub fn evaluate_step_by_step(
        &mut self,
        modifiers: &Modifiers,
        target: Value,
        value: Value,
    ) -> Vec<(Frame, Value)> {
        self.0.graph().steps = Some(Vec::new());
        let _as_far_as_it_gets = self.visit(modifiers, target, value);
        self.0.graph().clear();
        self.0.graph().steps.take().unwrap_or_default()
    }

    fn visit(&mut self, modifiers: &Modifiers, target: Value, value: Value) -> Outcome {
        let (node, height) = self.0.graph().open((target, modifiers.name));
        let result = self.run_hooks(node, modifiers, value, None)?;
        self.close((node, height), modifiers, value, result)
    }

    /// Settles a node whose hooks have taken `value` to `result` in the first pass.
    fn close(
        &mut self,
        (node, height): (usize, usize),
        modifiers: &Modifiers,
        value: Value,
        result: Value,
    ) -> Outcome {
        let graph = self.0.graph();
        match graph.nodes[node].low {
            None => {
                graph.nodes[node].status = Status::Done(result);
                graph.stack.truncate(height);
                Ok(result)
            }
            Some(low) if low < node => {
                graph.link(node);
                Ok(result)
            }
            Some(_) => {
                for member in graph.stack.drain(height..) {
                    graph.nodes[member].status = Status::InCycle(node);
                }
                self.evaluate_in_cycle(node, modifiers, value)
            }
        }
    }

    #[cold]
    fn evaluate_in_cycle(&mut self, node: usize, modifiers: &Modifiers, value: Value) -> Outcome {
        let graph = self.0.graph();
        let reader =
            graph.reader.filter(|&(reader, _)| graph.nodes[reader].status == graph.nodes[node].status);
        // With its true values, a hook may read what it did not in the first pass.
        graph.cyclic.extend(reader);
        let before = reader.map(|(_, hook)| self.rank(hook));
        if let Some(&known) = self.0.graph().partial.get(&(node, before)) {
            return Ok(known);
        }
        let result = self.run_hooks(node, modifiers, value, before)?;
        self.0.graph().partial.insert((node, before), result);
        Ok(result)
    }

    /// Of the hooks in a cycle, it runs only those that rank `before`.
    #[inline(always)]
    fn run_hooks(
        &mut self,
        node: usize,
        modifiers: &Modifiers,
        start: Value,
        before: Option<Rank>,
    ) -> Outcome {
        let (target, outer) = (self.0.graph().nodes[node].key.0, self.0.graph().reader);
        if outer.is_none()
            && let Some(steps) = &mut self.0.graph().steps
        {
            steps.clear();
        }
        let mut value = start;
        for (count, &hook) in (1..).zip(&modifiers.hooks) {
            let is_left_out =
                |before| self.0.graph().cyclic.contains(&(node, hook)) && self.rank(hook) >= before;
            if !before.is_some_and(is_left_out) {
                self.0.graph().reader = Some((node, hook));
                let result = self.modify(hook, target, value);
                self.0.graph().reader = outer;
                value = result?;
                if outer.is_none()
                    && let Some(steps) = &mut self.0.graph().steps
                {
                    steps.push((hook, value));
                }
            }
            if count == modifiers.bases {
                value = self.0.cx().buffed(target, modifiers.name, value);
            }
        }
        // An array lasts only as long as the hook that asked for it, and the result may be read again after that.
        if self.0.graph().nodes.len() > 1 || before.is_some() {
            self.0.cx().lasting(start, value)
        } else {
            Ok(value)
        }
    }

    fn rank(&mut self, hook: Frame) -> Rank {
        let cx = self.0.cx();
        let function = &cx.rules.program.functions[hook.function];
        let is_above_buffs = !function.name.starts_with("base_");
        match hook.card {
            Some((card, card_type)) => {
                (is_above_buffs, 1, cx.rules.definition.types[card_type].priority, cx.state.arrival(card))
            }
            None => (is_above_buffs, if function.is_before_cards { 0 } else { 2 }, 0, function.file as u32),
        }
    }
}
