//! Why a value or a score is what it is, in no more than one seat knows.
//!
//! The hooks are run in a determinization that is drawn from the seat's view, and those of hidden cards are left out. So all
//! that the real game adds is the result, which the view has anyway. Where the two differ, something unseen did it.

mod attribution;

use indexmap::{IndexMap, IndexSet};

use super::call_stack::Frame;
use super::current::Evaluator;
use super::ledger::{Ledger, Read};
use super::machine::Machine;
use super::opening;
use super::session::{GivenAnswers, Session};
use crate::base::diagnostic::Place;
use crate::base::ids::{CardId, Seat};
use crate::base::rng::Rng;
use crate::base::stack;
use crate::base::value::{StringId, Value};
use crate::base::wording::plural;
use crate::observe::reason::Reason;
use crate::observe::view::{Item, plain_item};
use crate::rules::{Ruleset, Settings};
use crate::state::determinize::Determinizer;
use crate::state::{Buff, Change, Duration};

const UNSEEN: &str = "something that you cannot see";
/// A score that reads more than this has the rest counted.
const MAX_TERMS: usize = 60;

pub struct Explainer<'m, 'a> {
    rules: &'a Ruleset,
    real: &'m mut Machine<'a>,
    redrawn: &'m mut Machine<'a>,
    ledger: Ledger,
}

impl Session {
    /// Plays the game again to keep its ledger, and lends out what can explain it to `seat`.
    pub fn explain<T>(&self, seat: Seat, ask: impl FnOnce(&mut Explainer) -> Option<T>) -> Option<T> {
        let settings = Settings { is_interpreted: true, ..self.rules.settings.clone() };
        let rules = Ruleset::load(self.rules.bundle.clone(), settings).ok()?;
        let answers = [self.past.1.as_slice(), &self.answers].concat();
        let mut real =
            Machine::new(&rules, opening::state(&rules, self.seed).ok()?, GivenAnswers(answers.iter()));
        real.ledger = Some(Box::new(Ledger { seat, ..Ledger::default() }));
        stack::with_room(|| {
            while !self.is_at_base(&real.cx.state) {
                real.step().ok()?;
            }
            if self.ask().is_some() || self.journal.has_stopped {
                // Events are counted to find where a step that was stopped part-way did so.
                (real.journal.is_on, real.journal.stops_at) =
                    (self.journal.has_stopped, self.journal.stops_at);
                let _waits = real.step();
                real.journal.is_on = false;
            }
            let mut redrawn = Machine::new(&rules, real.cx.state.clone(), GivenAnswers([].iter()));
            Determinizer::default().determinize(&rules, &mut redrawn.cx.state, seat, &mut Rng::new(0));
            let ledger = *real.ledger.take()?;
            ask(&mut Explainer { rules: &rules, real: &mut real, redrawn: &mut redrawn, ledger })
        })
    }
}

fn reason(text: String, place: Option<&Place>, details: Vec<Reason>) -> Reason {
    Reason { text, place: place.map(ToString::to_string), details }
}

/// "+2", or for anything but integers what it became.
fn step(from: &Item, to: &Item) -> String {
    match (from, to) {
        (Item::Int(from), Item::Int(to)) => format!("{:+}", i128::from(*to) - i128::from(*from)),
        _ => format!("made {to}"),
    }
}

fn lasts(rules: &Ruleset, duration: Duration) -> String {
    match duration {
        Duration::Turn => "until this turn ends".to_owned(),
        Duration::Source => "while that card stays".to_owned(),
        Duration::Forever => "for good".to_owned(),
        Duration::NextTurn(seat) => format!("until the next turn of {}", rules.seat_name(seat)),
        Duration::Event(event) => {
            format!("until the next {}", rules.definition.strings.get(event).replace('_', " "))
        }
    }
}
impl Explainer<'_, '_> {
    /// `id` is the card's in the seat's view.
    pub fn card(&mut self, id: usize) -> Option<Reason> {
        let (rules, state, seat) = (self.rules, &self.real.cx.state, self.ledger.seat);
        let cards = rules.zone_ids().flat_map(|zone| state.zone_for(rules, seat, zone));
        let card = cards.filter(|&card| state.knows(seat, card)).nth(id.checked_sub(1)?)?;
        let card_type = &rules.definition.types[state.omniscient().card_type(card)];
        let mut details = Vec::new();
        if state.omniscient().is_silenced(card) {
            details.push(reason("it is silenced".to_owned(), None, Vec::new()));
        }
        for (slot, &name) in card_type.slots.iter().enumerate() {
            let Some((value, found)) = self.value(Read::Current(Value::Card(card), name)) else { continue };
            let is_figure =
                matches!(value, Value::Int(number) if number != 0 || slot < card_type.params.len());
            if is_figure || !found.details.is_empty() {
                details.push(found);
            }
        }
        if details.is_empty() {
            details.push(reason(
                "it has no figures, and nothing has changed it".to_owned(),
                None,
                Vec::new(),
            ));
        }
        Some(reason(self.name_of(card), None, details))
    }

    /// What the score reads, and any other value of that seat that a buff or a hook changes.
    pub fn score(&mut self, of: Seat) -> Reason {
        let rules = self.rules;
        let score = self.real.unmetered(|machine| machine.score(of)).unwrap_or(0);
        self.redrawn.ledger = Some(Box::new(Ledger { reads: Some(Vec::new()), ..Ledger::default() }));
        let _may_fail = self.redrawn.unmetered(|machine| machine.score(of));
        let reads = self.redrawn.ledger.take().and_then(|ledger| ledger.reads).unwrap_or_default();
        let mut details = self.terms(&reads.into_iter().collect());
        for field in &rules.definition.seat_values {
            let read = |is_current| if is_current { Read::Current } else { Read::Stored }(Value::Seat(of), field.name);
            if let [Some((stored, _)), Some((current, found))] = [false, true].map(|is| self.value(read(is)))
                && stored != current
                && !details.iter().any(|known| known.details == found.details)
            {
                details.push(Reason { text: format!("also, its {}", found.text), ..found });
            }
        }
        let place = rules.entries.score.map(|score| &rules.program.functions[score].place);
        let made_of = if details.is_empty() { "" } else { ", from what follows" };
        reason(format!("{}'s score is {score}{made_of}", rules.seat_name(of)), place, details)
    }

    fn terms(&mut self, reads: &IndexSet<Read>) -> Vec<Reason> {
        let (rules, seat) = (self.rules, self.ledger.seat);
        let (mut terms, mut zones) = (IndexMap::<Reason, usize>::new(), Vec::new());
        let mut has_hidden = false;
        for &read in reads {
            let (Read::Stored(target, name) | Read::Current(target, name)) = read else { continue };
            if let Value::Card(card) = target {
                zones.extend(
                    self.redrawn.cx.stored_plain(target, name).map(|_| self.redrawn.cx.state.zone_of(card)),
                );
            }
            has_hidden |= !self.redrawn.cx.is_known(seat, target, name);
            let Some((value, found)) = self.value(read) else { continue };
            let subject = match target {
                Value::Card(_)
                    if matches!(value, Value::Int(0) | Value::False) && found.details.is_empty() =>
                {
                    continue;
                }
                Value::Card(card) => format!("{}: ", self.name_of(card)),
                Value::Seat(owner) => format!("{}'s ", rules.seat_name(owner)),
                _ => "the game's ".to_owned(),
            };
            *terms.entry(Reason { text: subject + found.text.as_str(), ..found }).or_default() += 1;
        }
        let counted = |(term, count): (Reason, usize)| match count {
            1 => term,
            _ => Reason { text: format!("{count} × {}", term.text), ..term },
        };
        let mut lines = Vec::new();
        for &read in reads {
            if let Read::Zone(zone) = read
                && !zones.contains(&zone)
                && let count @ 1.. = self.real.cx.state.zone(zone).len()
            {
                lines.push(format!("{} in {}", plural(count, "card"), self.rules.zone_in_words(zone)));
            }
        }
        lines.extend((terms.len() > MAX_TERMS).then(|| format!("{} more", terms.len() - MAX_TERMS)));
        lines.extend(has_hidden.then(|| "cards or values that you cannot see".to_owned()));
        let lines = lines.into_iter().map(|text| reason(text, None, Vec::new()));
        terms.into_iter().take(MAX_TERMS).map(counted).chain(lines).collect()
    }

    /// The value, and how it came about. `None` unless it is a plain one that the seat knows.
    fn value(&mut self, read: Read) -> Option<(Value, Reason)> {
        let (Read::Stored(target, name) | Read::Current(target, name)) = read else { return None };
        let (rules, is_known) = (self.rules, self.real.cx.is_known(self.ledger.seat, target, name));
        let stored = self.real.cx.stored_plain(target, name).filter(|_| is_known)?;
        let (value, changes) = match read {
            Read::Current(..) if target != Value::Game => self.changes(target, name, stored),
            _ => (stored, Vec::new()),
        };
        let mut details = self.history(target, name, &plain_item(rules, stored));
        let printed = match target {
            Value::Card(card) => {
                let card_type = &rules.definition.types[self.real.cx.state.omniscient().card_type(card)];
                let param =
                    card_type.params.iter().find(|param| param.name == name).map(|param| &param.place);
                let is_start = card_type.slot(name).is_some_and(|slot| card_type.first_in(slot) == stored);
                param
                    .or((is_start && details.is_empty() && stored != Value::Int(0))
                        .then_some(&card_type.place))
            }
            _ => None,
        };
        let text = format!("{} is {}", rules.definition.strings.get(name), plain_item(rules, value));
        if details.is_empty() && changes.is_empty() {
            return Some((value, reason(text, printed, Vec::new())));
        }
        details.push(reason(format!("stored: {}", plain_item(rules, stored)), printed, Vec::new()));
        details.extend(changes);
        Some((value, reason(text, None, details)))
    }

    /// The last assignments, as far back as each leads to the next.
    fn history(&self, target: Value, name: StringId, stored: &Item) -> Vec<Reason> {
        let (mut lines, mut value) = (Vec::new(), stored);
        for write in self.ledger.writes.get(&(target, name)).into_iter().flatten().rev() {
            if write.to != *value {
                break;
            }
            let (author, place) =
                write.author.as_ref().map_or((UNSEEN, None), |by| (&by.name, by.place.as_ref()));
            let when = if write.turn == 0 { "setup".to_owned() } else { format!("turn {}", write.turn) };
            lines.push(reason(
                format!("{} by {author}, in {when}", step(&write.from, &write.to)),
                place,
                Vec::new(),
            ));
            value = &write.from;
        }
        lines
            .extend((!lines.is_empty()).then(|| reason(format!("earlier it was {value}"), None, Vec::new())));
        lines.reverse();
        lines
    }

    /// The current value, and each buff and hook that has a part in it.
    fn changes(&mut self, target: Value, name: StringId, stored: Value) -> (Value, Vec<Reason>) {
        let (rules, mut value, mut lines) = (self.rules, stored, Vec::new());
        let mut note = |value: &mut Value, new: Value, by: &str, place: Option<&Place>| {
            let [from, to] = [std::mem::replace(value, new), new].map(|value| plain_item(rules, value));
            lines.extend(
                (from != to).then(|| reason(format!("{} by {by}", step(&from, &to)), place, Vec::new())),
            );
        };
        let buffs = Vec::from_iter(
            self.real
                .cx
                .state
                .buffs()
                .iter()
                .filter(|buff| (buff.target, buff.name) == (target, name))
                .copied(),
        );
        let (bases, others): (Vec<Buff>, Vec<Buff>) =
            buffs.into_iter().partition(|buff| buff.change == Change::Base);
        let steps = self.known_steps(target, name, stored);
        let is_base =
            |(hook, _): &&(Frame, Value)| rules.program.functions[hook.function].name.starts_with("base_");
        for (buffs, hooks) in [bases, others]
            .into_iter()
            .zip(<[&[_]; 2]>::from(steps.split_at(steps.iter().take_while(is_base).count())))
        {
            for buff in buffs {
                let Some((_, author)) =
                    self.ledger.buffs.iter().find(|(known, _)| known.number == buff.number)
                else {
                    continue;
                };
                let (new, by) = (
                    buff.applied_to(value),
                    format!("a buff from {}, {}", author.name, lasts(rules, buff.duration)),
                );
                note(&mut value, new, &by, author.place.as_ref());
            }
            for &(hook, new) in hooks {
                let by = hook.card.map_or_else(|| "the rules".to_owned(), |(card, _)| self.name_of(card));
                note(&mut value, new, &by, Some(&rules.program.functions[hook.function].place));
            }
        }
        let current = self.real.current_or_stored(target, name, stored);
        note(&mut value, current, UNSEEN, None);
        (current, lines)
    }

    /// What each hook that the seat knows of makes of the value.
    fn known_steps(&mut self, target: Value, name: StringId, stored: Value) -> Vec<(Frame, Value)> {
        let Ok(mut modifiers) = self.redrawn.unmetered(|machine| machine.cx.modifiers(name)) else {
            return Vec::new();
        };
        let is_known = |(card, _)| self.redrawn.cx.state.knows(self.ledger.seat, card);
        let is_seen = |hook: &Frame| hook.card.is_none_or(is_known);
        modifiers.bases = modifiers.hooks[..modifiers.bases].iter().filter(|hook| is_seen(hook)).count();
        modifiers.hooks.retain(|hook| is_seen(hook));
        // The buffs of hidden cards are left out too.
        self.redrawn.cx.state.end_buffs(|buff| {
            (buff.target, buff.name) == (target, name)
                && self.ledger.buffs.iter().all(|(known, _)| known.number != buff.number)
        });
        let steps = |machine: &mut Machine| {
            let value = machine.cx.before_hooks(&modifiers, target, stored);
            Ok(Evaluator(machine).evaluate_step_by_step(&modifiers, target, value))
        };
        self.redrawn.unmetered(steps).unwrap_or_default()
    }

    fn name_of(&mut self, card: CardId) -> String {
        let label = self
            .real
            .unmetered(|machine| machine.label(card))
            .unwrap_or_else(|_| self.real.cx.plain_label(card));
        match self.real.cx.state.zone_of(card) {
            zone if zone == self.rules.limbo => label,
            zone => format!("{label} in {}", self.rules.zone_in_words(zone)),
        }
    }
}
