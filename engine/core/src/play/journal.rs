//! The events of a game so far, with what a log needs beside them.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, IdVec, TypeId};
use crate::base::value::Value;
use crate::observe::event::{Event, Shown, Undo};
use crate::observe::view::Card;

#[derive(Clone, Default)]
pub struct Journal {
    pub is_on: bool,
    /// A step that is run again stays silent until this answer, the first new one. 0 means never.
    pub starts_at_answer: usize,
    pub events: Vec<Event>,
    /// For each event, the card whose hook set it off, by itself or through others.
    pub causes: Vec<Option<Shown>>,
    /// How many events there were each time that a turn had begun, or a play was done.
    pub rests: Vec<usize>,
    /// The rest at which the step is to be unwound, and whether it was.
    pub stops_at: Option<usize>,
    pub has_stopped: bool,
    /// In the order of their places.
    pub undos: Vec<Undo>,
    /// What scripts printed.
    pub prints: Vec<String>,
    /// The first error of a hook that was called only for the log.
    pub error: Option<Diagnostic>,
    /// A limit takes long to reach, so once such a hook has met one, the log calls no more.
    pub(super) has_met_limit: bool,
    /// The latest description of each card, shared by every event in which it is the same.
    pub(super) latest: IdVec<CardId, Option<Described>>,
    pub(super) bytes: usize,
}

#[derive(Clone)]
pub(super) struct Described {
    pub(super) card: Arc<Card>,
    /// The type and slots that it was made from, unless a hook or another card has a say in it too.
    pub(super) source: Option<(TypeId, Vec<Value>)>,
}
