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
//! Cycles are the strongly connected components of "this value's hooks read that value". Tarjan's algorithm finds them
//! during a first pass, in which a value that is still being worked out reads as it is before its hooks. If that pass
//! meets no cycle, its result stands. Otherwise the cycle's values are worked out again by the rule above.

use rustc_hash::{FxHashMap, FxHashSet};

use super::current::Modifiers;
use crate::base::value::{Text, Value};
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::script::operation::Outcome;

/// A hook's place in the order of all hooks. Two hooks of one card have the same place, so neither sees the other.
type Rank = (u8, i64, u32);

/// The values that one read of a current value has led to. It is empty between such reads.
#[derive(Default)]
pub struct Dependencies {
    /// In the order that they were first read.
    nodes: Vec<Node>,
    /// The number of each node but the first, which most reads never get past.
    numbers: FxHashMap<(Value, Text), usize>,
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
    key: (Value, Text),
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
    fn find(&self, key: (Value, Text)) -> Option<usize> {
        if self.nodes.first()?.key == key { Some(0) } else { self.numbers.get(&key).copied() }
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.stack.clear();
        self.numbers.clear();
        self.cyclic.clear();
        self.partial.clear();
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

impl Machine<'_> {
    /// Takes `value`, which has its buffs, through the hooks.
    pub(super) fn evaluate(&mut self, modifiers: &Modifiers, target: Value, value: Value) -> Outcome {
        if self.dependencies.reader.is_none() {
            let result = self.visit(modifiers, target, value);
            self.dependencies.clear();
            return result;
        }
        let Some(node) = self.dependencies.find((target, modifiers.name)) else {
            return self.visit(modifiers, target, value);
        };
        match self.dependencies.nodes[node].status {
            Status::Done(value) => Ok(value),
            Status::InCycle(_) => self.evaluate_in_cycle(node, modifiers, value),
            Status::OnStack => {
                self.dependencies.link(node);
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
        self.dependencies.steps = Some(Vec::new());
        let _as_far_as_it_gets = self.aside(|machine| machine.evaluate(modifiers, target, value));
        self.dependencies.steps.take().unwrap_or_default()
    }

    fn visit(&mut self, modifiers: &Modifiers, target: Value, value: Value) -> Outcome {
        let (graph, key) = (&mut self.dependencies, (target, modifiers.name));
        let (node, height) = (graph.nodes.len(), graph.stack.len());
        graph.nodes.push(Node { key, low: None, status: Status::OnStack });
        graph.stack.push(node);
        if node > 0 {
            graph.numbers.insert(key, node);
        }
        let result = self.run_hooks(node, modifiers, value, None)?;
        let graph = &mut self.dependencies;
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
        let graph = &mut self.dependencies;
        let reader =
            graph.reader.filter(|&(reader, _)| graph.nodes[reader].status == graph.nodes[node].status);
        // With its true values, a hook may read what it did not in the first pass.
        graph.cyclic.extend(reader);
        let before = reader.map(|(_, hook)| self.rank(hook));
        if let Some(&known) = self.dependencies.partial.get(&(node, before)) {
            return Ok(known);
        }
        let result = self.run_hooks(node, modifiers, value, before)?;
        self.dependencies.partial.insert((node, before), result);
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
        let (target, outer) = (self.dependencies.nodes[node].key.0, self.dependencies.reader);
        if outer.is_none()
            && let Some(steps) = &mut self.dependencies.steps
        {
            steps.clear();
        }
        let mut value = start;
        for &hook in &modifiers.hooks {
            let is_left_out =
                |before| self.dependencies.cyclic.contains(&(node, hook)) && self.rank(hook) >= before;
            if before.is_some_and(is_left_out) {
                continue;
            }
            self.dependencies.reader = Some((node, hook));
            let result = self.modify(hook, target, value);
            self.dependencies.reader = outer;
            value = result?;
            if outer.is_none()
                && let Some(steps) = &mut self.dependencies.steps
            {
                steps.push((hook, value));
            }
        }
        // An array lasts only as long as the hook that asked for it, and the result may be read again after that.
        if self.dependencies.nodes.len() > 1 || before.is_some() {
            self.for_state(start, value)
        } else {
            Ok(value)
        }
    }

    fn rank(&self, hook: Frame) -> Rank {
        match hook.card {
            Some((card, card_type)) => {
                (1, self.rules.definition.types[card_type].priority, self.state.arrival(card))
            }
            None => {
                let function = &self.rules.program.functions[hook.function];
                (if function.is_before_cards { 0 } else { 2 }, 0, function.file as u32)
            }
        }
    }
}
