//! `--set TYPE.PARAM=VALUE`: a card that is changed for one run.

use crate::base::error::Error;
use crate::base::ids::TypeId;
use crate::base::limits;
use crate::base::value::{StringId, Value};
use crate::base::wording::suggestion;
use crate::content::definition::{CardType, Definition, Domain, parse_like};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardChange {
    pub card_type: TypeId,
    /// A param, or a value whose start is changed.
    pub field: StringId,
    pub value: Value,
}

/// The type and the field that a setting names, unless it is an option's.
pub fn split<'a>(definition: &Definition, name: &'a str) -> Option<(&'a str, &'a str)> {
    name.split_once('.').filter(|_| !definition.option_names().contains(&name))
}

/// Makes the changes, and gives those that left a card other than its file has it.
pub fn apply(definition: &mut Definition, options: &[(String, String)]) -> Result<Vec<CardChange>, Error> {
    let mut changes = Vec::<CardChange>::new();
    for (name, typed) in options {
        if let Some((id, field)) = split(definition, name) {
            let change = read(definition, id, field, typed).map_err(Error::Request)?;
            changes.retain(|earlier| (earlier.card_type, earlier.field) != (change.card_type, change.field));
            changes.push(change);
        }
    }
    changes.retain(|change| set(&mut definition.types[change.card_type], change));
    Ok(changes)
}

/// The type, and the field's slot in it.
pub fn locate(definition: &Definition, id: &str, field: &str) -> Result<(TypeId, usize), String> {
    let strings = &definition.strings;
    let index = definition.type_named(id).ok_or_else(|| {
        format!("{} has no card type `{id}`; {}", definition.id, suggestion(id, definition.type_ids()))
    })?;
    let card_type = &definition.types[index];
    let slot = strings.find(field).and_then(|name| card_type.slot(name)).ok_or_else(|| {
        let hint = suggestion(field, card_type.slot_names(strings));
        format!("card `{id}` has no param or value `{field}`; {hint}")
    })?;
    Ok((index, slot))
}

pub fn read(definition: &Definition, id: &str, field: &str, typed: &str) -> Result<CardChange, String> {
    let (index, slot) = locate(definition, id, field)?;
    let (card_type, strings) = (&definition.types[index], &definition.strings);
    let sample = card_type.first_in(slot);
    let value = parse_like(sample, typed, strings).ok_or_else(|| match sample {
        Value::Int(_) | Value::True | Value::False => {
            format!("`{id}.{field}` cannot be `{typed}`: it takes {}", sample.kind_name())
        }
        _ => format!("`{id}.{field}` holds no integer, boolean or text, so it cannot be set"),
    })?;
    // Another text could only be a typo, where the card lists those that its script knows.
    if let Some(Domain::List(listed)) = card_type.params.get(slot).map(|param| &param.domain)
        && matches!(value, Value::Text(_))
        && listed.len() > 1
        && !listed.contains(&value)
    {
        let hint = suggestion(typed, listed.iter().map(|&listed| strings.show(listed)));
        return Err(format!("`{id}.{field}` cannot be `{typed}`; {hint}"));
    }
    Ok(CardChange { card_type: index, field: card_type.slots[slot], value })
}

/// Gives false if the card was so already.
fn set(card_type: &mut CardType, change: &CardChange) -> bool {
    let Some(slot) = card_type.slot(change.field) else { return false };
    let old = card_type.first_in(slot);
    let Some(param) = card_type.params.get_mut(slot) else {
        card_type.values[slot - card_type.params.len()].start = change.value;
        return old != change.value;
    };
    // It keeps its number of faces, so that `fill` and deck lists make as many cards as before.
    let size = Some(param.domain.size()).filter(|&size| size <= limits::CARDS as u64).unwrap_or(1);
    let was_varied = param.domain.size() > 1;
    param.domain = Domain::List(vec![change.value; size as usize]);
    was_varied || old != change.value
}
