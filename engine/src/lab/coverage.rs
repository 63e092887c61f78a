//! Which card types and hooks have run, in one load of a game or in several.

use serde::Serialize;

use crate::base::ids::TypeId;
use crate::rules::Ruleset;
use crate::script::Function;
use crate::script::compile::code::GiveUp;
use crate::state::State;

/// What one load of a game has seen, to be shown to another of the same files.
#[derive(Default)]
pub struct Seen {
    /// For each type, whether it was played and whether it appeared.
    types: Vec<[bool; 2]>,
    functions: Vec<(u8, bool, Option<GiveUp>)>,
}

/// What has not run.
#[derive(Serialize)]
pub struct Gaps {
    pub game: String,
    pub types: Vec<String>,
    pub hooks: Vec<IdleHook>,
}

#[derive(Serialize)]
pub struct IdleHook {
    pub name: String,
    pub file: String,
    pub line: usize,
    /// Whether it belongs only to types that are among the gaps themselves.
    #[serde(skip)]
    pub is_implied: bool,
}

impl Seen {
    pub fn of(rules: &Ruleset) -> Self {
        let coverage = &rules.coverage;
        let types = coverage.played.iter().zip(&coverage.appeared);
        let functions = rules.program.functions.iter_enumerated();
        Self {
            types: types.map(|(played, appeared)| [played.get(), appeared.get()]).collect(),
            functions: functions
                .map(|(id, function)| {
                    (function.facts(), coverage.missed_destruction[id].get(), coverage.gave_up[id].get())
                })
                .collect(),
        }
    }

    pub fn show_to(&self, rules: &Ruleset) {
        let coverage = &rules.coverage;
        for (id, seen) in coverage.played.keys().zip(&self.types) {
            coverage.played[id].update(|played| played || seen[0]);
            coverage.appeared[id].update(|appeared| appeared || seen[1]);
        }
        for ((id, function), &(facts, has_missed, gave_up)) in
            rules.program.functions.iter_enumerated().zip(&self.functions)
        {
            function.note(facts);
            coverage.missed_destruction[id].update(|known| known || has_missed);
            coverage.gave_up[id].update(|known| known.or(gave_up));
        }
    }
}

pub(super) fn note_cards(rules: &Ruleset, state: &State) {
    state.card_ids().for_each(|card| rules.coverage.appeared[state.omniscient().card_type(card)].set(true));
}

/// Whether a type has yet to be played or, if it is not there to be played, to be in a game.
pub(super) fn is_idle(rules: &Ruleset, id: TypeId, plays_cards: bool) -> bool {
    // A token with no effect of its own may be made straight where it belongs.
    let wants_playing = plays_cards && rules.definition.types[id].weight > 0
        || rules.program.hooks.on_play.of_type(id).is_some();
    !rules.coverage.played[id].get() && (wants_playing || !rules.coverage.appeared[id].get())
}

fn hooks(rules: &Ruleset) -> impl Iterator<Item = &Function> {
    rules.program.hooks.all().into_iter().map(|id| &rules.program.functions[id])
}

pub(super) fn idle_hooks(rules: &Ruleset) -> impl Iterator<Item = &Function> {
    hooks(rules).filter(|function| !function.has(Function::HAS_RUN))
}

pub fn gaps(rules: &Ruleset) -> Gaps {
    let (types, plays_cards) = (&rules.definition.types, rules.program.uses("play"));
    // A card that is laid out for its hook to be heard need not be played. `label` and `can_play` run for any in a hand.
    let effects = hooks(rules)
        .filter(|hook| hook.has(Function::HAS_RUN) && !["label", "can_play"].contains(&&*hook.name));
    let heard = Vec::from_iter(effects.map(|hook| rules.program.types_of(hook)));
    let is_gap = |&id: &TypeId| {
        is_idle(rules, id, plays_cards && !types[id].never_played) && !heard.contains(&&[id][..])
    };
    let idle = Vec::from_iter(types.keys().filter(is_gap));
    let hook = |function: &Function| {
        let owners = rules.program.types_of(function);
        IdleHook {
            name: function.name.clone(),
            file: function.place.source.name.clone(),
            line: function.place.line_and_column().0,
            is_implied: !owners.is_empty() && owners.iter().all(|owner| idle.contains(owner)),
        }
    };
    Gaps {
        game: rules.definition.id.clone(),
        hooks: idle_hooks(rules).map(hook).collect(),
        types: idle.iter().map(|&id| types[id].id.clone()).collect(),
    }
}
