//! Lays out a scenario's `[given]`. No effect or event runs.

use super::selector::select_card;
use super::target::{Target, read_list, read_slots, read_value, targets};
use crate::base::ids::{CardId, TypeId, ZoneId};
use crate::base::limits;
use crate::base::value::{Stored, Value};
use crate::content::node::{Data, Node, Reader};
use crate::rules::Ruleset;
use crate::state::State;

/// Values that may hold cards, to be set once all are laid: the card that has the value, if one does, and its place.
type HeldCards<'n> = Vec<(Option<CardId>, usize, &'n Node)>;

pub fn lay_out(reader: &mut Reader, rules: &Ruleset, given: &Node, state: &mut State) {
    let mut targets = targets(reader, rules, given, [&[], &[]]);
    targets.sort_by_key(
        |(target, _)| if let Target::Zone(zone) = target { rules.zones[*zone].owner } else { None },
    );
    let mut held_cards = HeldCards::new();
    for (target, entry) in targets {
        let node = &entry.node;
        match target {
            Target::Zone(zone) => {
                for node in reader.list(Some(node)).unwrap_or_default().iter().take(limits::CARDS) {
                    lay_card(reader, rules, node, zone, state, &mut held_cards);
                }
            }
            Target::Value(index, field) if field.waits_for_cards(rules, node) => {
                held_cards.push((None, index, node))
            }
            Target::Value(index, field) => match read_value(reader, rules, node, field.sample) {
                Some(value) if let Some(value) = field.admit(value) => {
                    state.set_shared_value(rules, index, value)
                }
                Some(_) => reader.faults.push(node.mismatch(field.kind_name())),
                None => {}
            },
            Target::Special(_) => {}
        }
    }
    for (holder, index, node) in held_cards {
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
}

fn lay_card<'n>(
    reader: &mut Reader,
    rules: &Ruleset,
    node: &'n Node,
    zone: ZoneId,
    state: &mut State,
    held_cards: &mut HeldCards<'n>,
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
            .faults
            .push(label.place.error("a given card takes its label from its type").hint("give its params"));
    }
    let card_type = &definition.types[type_id];
    let (slots, [count, face_down, silenced]) =
        read_slots(reader, rules, type_id, node, ["count", "face_down", "silenced"]);
    // To a seat that cannot see it, a given card could be any.
    let card = state.add_unforeseen(rules, type_id, zone);
    for (slot, entry) in slots {
        let field = slot.checked_sub(card_type.params.len()).map(|index| card_type.values[index]);
        if field.is_some_and(|field| field.waits_for_cards(rules, &entry.node)) {
            held_cards.push((Some(card), slot, &entry.node));
        } else if let Some(value) =
            read_value(reader, rules, &entry.node, field.map_or(Value::None, |field| field.sample))
        {
            match card_type.admit(slot, value, &definition.texts) {
                Ok(value) => state.set_slot(rules, card, slot, value),
                Err(fault) => reader.faults.push(fault.at(entry.node.place.clone())),
            }
        }
    }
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
            .faults
            .push(count.place.error("only a card in a zone of piles has a `count`").hint("list each card"));
    }
    Some(())
}
