//! Lays out a scenario's `[given]`. No effect or event runs.

use super::selector::select_card;
use super::target::{Target, read_list, read_slots, read_value, targets};
use crate::base::ids::{CardId, Seat, TypeId, ZoneId};
use crate::base::limits;
use crate::base::text::StringId;
use crate::base::value::{Stored, Value, name};
use crate::content::keys::scenario::{BUFF, GIVEN_CARD, GIVEN_SEAT};
use crate::content::node::{Data, Node, Reader};
use crate::rules::Ruleset;
use crate::state::{Buff, Change, Duration, State};

/// What can be done only once every card is laid.
#[derive(Default)]
struct Waiting<'n> {
    /// Values that may hold cards: the card that has the value, if one does, and its place.
    values: Vec<(Option<CardId>, usize, &'n Node)>,
    /// Each card or seat that has `buffs`.
    buffs: Vec<(Value, &'n Node)>,
    entries: Vec<(i64, CardId)>,
}

pub fn lay_out(reader: &mut Reader, rules: &Ruleset, given: &Node, state: &mut State) {
    let mut targets = targets(reader, rules, given, [&[], &GIVEN_SEAT]);
    targets.sort_by_key(
        |(target, _)| if let Target::Zone(zone) = target { rules.zones[*zone].owner } else { None },
    );
    let mut waiting = Waiting::default();
    for (target, entry) in targets {
        let node = &entry.node;
        match target {
            Target::Zone(zone) => {
                for node in reader.list(Some(node)).unwrap_or_default().iter().take(limits::CARDS) {
                    lay_card(reader, rules, node, zone, state, &mut waiting);
                }
            }
            Target::Value(index, field) if field.waits_for_cards(rules, node) => {
                waiting.values.push((None, index, node))
            }
            Target::Value(index, field) => match read_value(reader, rules, node, field.sample) {
                Some(value) if let Some(value) = field.admit(value) => {
                    state.set_shared_value(rules, index, value)
                }
                Some(_) => reader.diagnostics.push(node.mismatch(field.kind_name())),
                None => {}
            },
            Target::Special(seat) => waiting.buffs.extend(seat.map(|seat| (Value::Seat(seat), node))),
        }
    }
    waiting.finish(reader, rules, state);
}

impl Waiting<'_> {
    fn finish(mut self, reader: &mut Reader, rules: &Ruleset, state: &mut State) {
        self.entries.sort_by_key(|&(rank, _)| rank);
        self.entries.into_iter().for_each(|(_, card)| state.arrive_last(card));
        for (holder, index, node) in self.values {
            let held = match &node.data {
                Data::List(items) => read_list(reader, rules, items, state)
                    .map(|items| Value::Kept(state.keep_list(rules, &items))),
                _ => select_card(reader, rules, node, state).map(Value::Card),
            };
            let Some(held) = held.and_then(Stored::new) else { continue };
            match holder {
                Some(card) => state.set_slot(rules, card, index, held),
                None => state.set_shared_value(rules, index, held),
            }
        }
        for (target, listed) in self.buffs {
            for node in reader.list(Some(listed)).unwrap_or_default() {
                read_buff(reader, rules, node, target, state).inspect(|&buff| state.add_buff(rules, buff));
            }
        }
    }
}

fn lay_card<'n>(
    reader: &mut Reader,
    rules: &Ruleset,
    node: &'n Node,
    zone: ZoneId,
    state: &mut State,
    waiting: &mut Waiting<'n>,
) -> Option<()> {
    let definition = &rules.definition;
    let type_id = match node.get("type") {
        _ if !node.is_table() => return reader.reject(node.mismatch("a card, such as `{ type = \"...\" }`")),
        None if definition.types.len() == 1 => TypeId::new(0),
        None => return reader.reject(node.place.error("this card has no `type`")),
        named => reader.one_of(named, "card type", &definition.type_ids())?.into(),
    };
    if let Some(label) = node.get("label") {
        reader
            .diagnostics
            .push(label.place.error("a given card takes its label from its type").hint("give its params"));
    }
    let card_type = &definition.types[type_id];
    let (slots, [_, count, face_down, silenced, buffs, home, controller, entered]) =
        read_slots(reader, rules, type_id, node, GIVEN_CARD);
    // To a seat that cannot see it, a given card could be any.
    let card = state.add_unforeseen(rules, type_id, zone);
    for (slot, entry) in slots {
        let field = slot.checked_sub(card_type.params.len()).map(|index| card_type.values[index]);
        if field.is_some_and(|field| field.waits_for_cards(rules, &entry.node)) {
            waiting.values.push((Some(card), slot, &entry.node));
        } else if let Some(value) =
            read_value(reader, rules, &entry.node, field.map_or(Value::None, |field| field.sample))
        {
            match card_type.admit(slot, value, &definition.strings) {
                Ok(value) => state.set_slot(rules, card, slot, value),
                Err(error) => reader.diagnostics.push(error.at(entry.node.place.clone())),
            }
        }
    }
    let mut seat = |node: &Node| match read_value(reader, rules, node, Value::Seat(Seat::default())) {
        Some(Value::Seat(seat)) => Some(seat),
        _ => None,
    };
    home.inspect(|home| state.set_home(card, seat(home)));
    match (controller, controller.and_then(seat), rules.zones[zone].owner) {
        (Some(node), named, Some(owner)) if named != Some(owner) => reader.diagnostics.push(
            node.place
                .error("a card in a seat's zone has that seat as its controller")
                .hint("say whose it first was with `home`"),
        ),
        (_, named, None) => {
            state.set_controller(card, named);
            state.set_home(card, if home.is_some() { state.home(card) } else { named });
        }
        _ => {}
    }
    waiting.buffs.extend(buffs.map(|buffs| (Value::Card(card), buffs)));
    waiting.entries.extend(reader.int(entered).map(|rank| (rank, card)));
    if reader.flag(silenced) == Some(true) {
        state.silence(rules, card);
    }
    if reader.flag(face_down) == Some(true) {
        state.lay_face_down(rules, card);
    }
    if rules.zones[zone].piles {
        state.set_pile_size(card, reader.count(count, 1..=limits::CARDS).unwrap_or(1) as u32);
        state.stack(rules, card);
    } else if let Some(count) = count {
        reader
            .diagnostics
            .push(count.place.error("only a card in a zone of piles has a `count`").hint("list each card"));
    }
    Some(())
}

fn read_buff(
    reader: &mut Reader,
    rules: &Ruleset,
    node: &Node,
    target: Value,
    state: &State,
) -> Option<Buff> {
    reader.allow_keys(node, BUFF);
    let mut given = Change::ALL.into_iter().filter_map(|change| Some((change, node.get(change.key())?)));
    let (name, change, value) = match (given.next(), given.next(), node.get("name")) {
        (Some((change @ (Change::Grant | Change::Revoke), tag)), None, None) => {
            reader.text(Some(tag))?;
            (name::TAGS, change, reader.scalar(tag)?)
        }
        (Some((change @ (Change::Add | Change::Set | Change::Base), amount)), None, Some(name)) => {
            let (name, value) = read_amount(reader, rules, [name, amount], target, state)?;
            (name, change, value)
        }
        _ => {
            return reader.reject(
                node.place
                    .error("a buff needs a `name` and an `amount`")
                    .note("`set` or `base` can stand for `amount`, and `grant` or `revoke` for both"),
            );
        }
    };
    let source = match node.get("source") {
        Some(source) => Some(select_card(reader, rules, source, state)?),
        None => None,
    };
    let lasts = reader.text(node.get("lasts")).unwrap_or("forever");
    if let Some((error, node)) = rules.program.hooks.duration_error(lasts).zip(node.get("lasts")) {
        return reader.reject(error.at(node.place.clone()));
    }
    let holder = match target {
        Value::Card(card) => state.controller(card),
        _ => Some(Seat::new(target.bits() as usize)),
    };
    let seat = reader.one_of(node.get("seat"), "seat", rules.seat_names()).map(Seat::new).or(holder);
    let duration = Duration::named(lasts, seat.unwrap_or(state.progress().seat), &rules.definition.strings);
    if duration == Duration::Source && source.is_none() {
        return reader.reject(node.place.error("this buff has no `source` to last as long as"));
    }
    Some(Buff { target, name, change, amount: value, source, duration, number: 0 })
}

/// The name of one of the target's values, and an amount of that value's kind.
fn read_amount(
    reader: &mut Reader,
    rules: &Ruleset,
    [name, amount]: [&Node; 2],
    target: Value,
    state: &State,
) -> Option<(StringId, Value)> {
    let (definition, all) = (&rules.definition, state.omniscient());
    let (names, samples): (Vec<_>, Vec<Value>) = match target {
        Value::Card(card) => definition.types[all.card_type(card)].slots.iter().zip(all.slots(card)).unzip(),
        _ => definition.seat_values.iter().map(|field| (field.name, field.sample)).unzip(),
    };
    let known = Vec::from_iter(names.iter().map(|&name| definition.strings.string(name)));
    let (slot, value) = (reader.one_of(Some(name), "value", &known)?, reader.scalar(amount)?);
    if samples[slot].kind() != value.kind() {
        return reader.reject(amount.mismatch(samples[slot].kind_name()));
    }
    Some((names[slot], value))
}
