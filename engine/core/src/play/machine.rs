//! The `Machine` plays a game, one step at a time.
//!
//! It owns the parts, and connects them, since a script calls operations and an operation may call scripts. Each part
//! borrows only what it needs:
//!
//! | part | borrows | job |
//! | --- | --- | --- |
//! | `Context` | nothing | the state, the heap and the budget; all that runs no hook |
//! | `Asker` | the `Context` and `Questions` | shows a seat its options |
//! | `Dispatcher` | an `EventHost` | runs the hooks of an event |
//! | `Evaluator` | an `EvaluatorHost` | works out current values |
//! | `find_groups` | a `PredicateHost` | searches for groups |
//! | `Vm` | a `VmHost` | runs compiled scripts |
//!
//! The machine is each of those hosts. Its own methods are the steps, the calls of hooks, the operations and the log.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::asker::Questions;
use super::context::Context;
use super::coverage::Coverage;
use super::current::Dependencies;
use super::events::Events;
use super::groups::Scratch;
use super::journal::Journal;
use super::ledger::Ledger;
use super::question::{Driver, Groups, SharedDriver};
use crate::rules::Ruleset;
use crate::state::State;

/// A state, a driver that answers its questions, and working memory that is reused from step to step.
pub struct Machine<'a> {
    pub journal: Journal,
    pub questions: Questions,
    pub(super) events: Events,
    pub(super) dependencies: Dependencies,
    pub(super) group_scratch: Scratch,
    pub(super) found_groups: Groups,
    pub(super) ledger: Option<Box<Ledger>>,
    pub cx: Context<'a>,
}

impl<'a> Machine<'a> {
    pub fn new(rules: &'a Ruleset, state: State, driver: impl Driver + 'a) -> Self {
        Self::sharing(rules, state, Rc::new(RefCell::new(driver)))
    }

    /// For a caller who reads or changes the driver between steps.
    pub fn sharing(rules: &'a Ruleset, state: State, driver: SharedDriver<'a>) -> Self {
        Self {
            journal: Journal::default(),
            questions: Questions::default(),
            events: Events::default(),
            dependencies: Dependencies::default(),
            group_scratch: Scratch::default(),
            found_groups: Groups::default(),
            ledger: None,
            cx: Context::new(rules, state, driver),
        }
    }

    /// Has it record what runs, if there is a `coverage` to record it in.
    pub fn with_coverage(mut self, coverage: Option<Arc<Coverage>>) -> Self {
        self.cx.is_profiling = coverage.as_ref().is_some_and(|coverage| coverage.is_profiling());
        self.cx.coverage = coverage;
        self
    }

    pub fn into_state(self) -> State {
        self.cx.state
    }
}
