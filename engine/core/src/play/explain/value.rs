//! One value as its parts: where it started, each assignment, each buff and each hook.

use super::{Explainer, UNSEEN, part, reason};
use crate::base::diagnostic::Place;
use crate::base::ids::CardId;
use crate::base::value::{StringId, Value};
use crate::observe::names::Names;
use crate::observe::reason::Reason;
use crate::observe::view::{Item, plain_item};
use crate::play::call_stack::Frame;
use crate::play::current::Evaluator;
use crate::play::ledger::{Author, Read};
use crate::play::machine::Machine;
use crate::rules::Ruleset;
use crate::state::{Buff, Change, Duration};

/// "+2 by Ox", or for anything but integers what it became.
fn step(from: &Item, to: &Item, cause: &str, place: Option<&Place>) -> Reason {
    match (from, to) {
        (Item::Int(from), Item::Int(to)) => part(to.saturating_sub(*from), cause, place),
        _ => reason(format!("made {to} {cause}"), place, Vec::new()),
    }
}

fn lasts(rules: &Ruleset, names: &Names, duration: Duration) -> String {
    match duration {
        Duration::Turn => "until this turn ends".to_owned(),
        Duration::Source => "while that card stays".to_owned(),
        Duration::Forever => "for good".to_owned(),
        Duration::NextTurn(seat) => {
            format!("until {}", names.of(&format!("{}.next turn", rules.seat_name(seat))))
        }
        Duration::Event(event) => {
            format!("until the next {}", rules.definition.strings.get(event).replace('_', " "))
        }
    }
}

impl Explainer<'_, '_> {
    /// The value, and how it came about. `None` unless it is a plain one that the reader knows.
    pub(super) fn value(&mut self, read: Read) -> Option<(Value, Reason)> {
        let (Read::Stored(target, name) | Read::Current(target, name)) = read else { return None };
        let (rules, is_known) = (self.rules, self.real.cx.is_known(self.ledger.reader, target, name));
        let stored = self.real.cx.stored_plain(target, name).filter(|_| is_known)?;
        let (value, changes) = match read {
            Read::Current(..) if target != Value::Game => self.changes(target, name, stored),
            _ => (stored, Vec::new()),
        };
        let (first, history) = self.history(target, name, plain_item(rules, stored));
        let printed = match target {
            Value::Card(card) => {
                let card_type = &rules.definition.types[self.real.cx.state.omniscient().card_type(card)];
                let param =
                    card_type.params.iter().find(|param| param.name == name).map(|param| &param.place);
                let is_start = card_type
                    .slot(name)
                    .is_some_and(|slot| plain_item(rules, card_type.first_in(slot)) == first);
                param.or((is_start && first != Item::Int(0)).then_some(&card_type.place))
            }
            _ => None,
        };
        let label = rules.definition.display.value_label(&rules.definition.strings.get(name));
        let text = format!("{label} is {}", plain_item(rules, value));
        if history.is_empty() && changes.is_empty() {
            return Some((value, reason(text, printed, Vec::new())));
        }
        let start = match first {
            Item::Int(number) if number != 0 => {
                Some(part(number, if printed.is_some() { "as printed" } else { "to begin with" }, printed))
            }
            _ => None,
        };
        Some((value, reason(text, None, start.into_iter().chain(history).chain(changes).collect())))
    }

    /// A figure that the card's look works out, such as its health less its wounds. It goes by its first name.
    pub(super) fn sum(&mut self, card: CardId, terms: &[(StringId, bool)]) -> Option<Reason> {
        let game = &self.rules.definition;
        let label = |name| game.display.value_label(&game.strings.get(name));
        let (mut parts, mut is_as_printed) = (Vec::new(), true);
        for (at, &(name, is_taken)) in terms.iter().enumerate() {
            let (Value::Int(number), found) = self.value(Read::Current(Value::Card(card), name))? else {
                return None;
            };
            let amount = if is_taken { number.saturating_neg() } else { number };
            is_as_printed &= at > 0 || found.details.is_empty();
            match (at, found.details) {
                (0, details) if details.is_empty() => {
                    parts.push(Reason { place: found.place, ..part(amount, "as printed", None) })
                }
                (0, details) => parts.extend(details),
                _ if number == 0 => {}
                (_, details) => {
                    let details =
                        Vec::from_iter((!details.is_empty()).then(|| reason(found.text, None, details)));
                    parts.push(Reason { details, ..part(amount, &format!("for its {}", label(name)), None) });
                }
            }
        }
        let total = parts.iter().filter_map(|part| part.amount).fold(0, i64::saturating_add);
        let text = format!("{} is {total}", label(terms.first()?.0));
        Some(match &parts[..] {
            [printed] if is_as_printed => {
                Reason { place: printed.place.clone(), ..reason(text, None, Vec::new()) }
            }
            _ => reason(text, None, parts),
        })
    }

    /// What it was before the last assignments, and those, as far back as each leads to the next.
    fn history(&self, target: Value, name: StringId, mut value: Item) -> (Item, Vec<Reason>) {
        let mut lines = Vec::new();
        for write in self.ledger.writes.get(&(target, name)).into_iter().flatten().rev() {
            if write.to != value {
                break;
            }
            let when = if write.turn == 0 { "setup".to_owned() } else { format!("turn {}", write.turn) };
            let cause = match &write.author {
                None => format!("by {UNSEEN}, in {when}"),
                Some(Author { card: Some(card), .. }) => format!("by {card}, in {when}"),
                Some(Author { note: Some(note), .. }) => {
                    format!("in {when}, after \"{}\"", self.names.in_text(note))
                }
                Some(_) => format!("in {when}"),
            };
            lines.push(step(
                &write.from,
                &write.to,
                &cause,
                write.author.as_ref().and_then(|by| by.place.as_ref()),
            ));
            value = write.from.clone();
            // Only a number is the sum of its changes.
            if !matches!(value, Item::Int(_)) {
                break;
            }
        }
        lines.reverse();
        (value, lines)
    }

    /// The current value, and each buff and hook that has a part in it.
    fn changes(&mut self, target: Value, name: StringId, stored: Value) -> (Value, Vec<Reason>) {
        let (rules, mut value, mut lines) = (self.rules, stored, Vec::new());
        let mut note = |value: &mut Value, new: Value, by: &str, place: Option<&Place>| {
            let [from, to] = [std::mem::replace(value, new), new].map(|value| plain_item(rules, value));
            lines.extend((from != to).then(|| step(&from, &to, &format!("by {by}"), place)));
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
                    format!(
                        "{}, {}",
                        author.card.as_deref().unwrap_or("the rules"),
                        lasts(rules, &self.names, buff.duration)
                    ),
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
        let is_known = |(card, _)| {
            self.redrawn.cx.is_known_to(self.ledger.reader, card)
                && self.redrawn.cx.state.zone_of(card) != self.rules.limbo
        };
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
}
