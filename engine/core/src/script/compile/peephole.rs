//! Peephole optimisations: they replace instructions with fewer or cheaper ones, and keep the count of work.

use rustc_hash::FxHashMap;

use super::code::{Action, Code, Comparison, Instruction, Scan};
use crate::base::text::StringId;
use crate::base::value::name;
use crate::content::definition::{Definition, Field, Slot};

pub fn optimise(code: &mut Code, definition: &Definition, card_slots: &FxHashMap<StringId, Slot>) {
    shorten_returns(&mut code.instructions);
    for at in 0..code.instructions.len() {
        if let Action::Next { item, state, target } = code.instructions[at].action
            && let Some(scan) = scan_of(&code.instructions, at, card_slots)
        {
            code.instructions[at].action =
                Action::Scan { item, state, target, scan: code.scans.len() as u16 };
            code.scans.push(scan);
        }
    }
    for Instruction { action, .. } in &mut code.instructions {
        let Action::Get { to, from, name } = *action else { continue };
        let among =
            |fields: &[Field]| u16::try_from(fields.iter().position(|field| field.name == name.text())?).ok();
        *action = match name.text() {
            field if let Some(&slot) = card_slots.get(&field) => {
                Action::GetCardField { to, from, name, slot }
            }
            _ if let Some(index) = among(&definition.game_values) => {
                Action::GetGameValue { to, from, name, index }
            }
            _ if let Some(index) = among(&definition.seat_values) => {
                Action::GetSeatValue { to, from, name, index }
            }
            name::OWNER if definition.hidden_properties.is_empty() => Action::GetOwner { to, from },
            name::LEN | name::IS_EMPTY => Action::GetSize { to, from, name },
            _ => continue,
        };
    }
}

/// A jump to a return becomes that return, and a value is not loaded only to be returned.
fn shorten_returns(instructions: &mut [Instruction]) {
    for at in (0..instructions.len()).rev() {
        let following = match instructions[at].action {
            Action::Jump { target } => target.into(),
            Action::Load { .. } => at + 1,
            _ => continue,
        };
        let Some(&Instruction { work, action: Action::Return { from: returned } }) =
            instructions.get(following)
        else {
            continue;
        };
        let from = match instructions[at].action {
            Action::Load { to, from } if to == returned => from,
            Action::Load { .. } => continue,
            _ => returned,
        };
        if let Some(work) = work.checked_add(instructions[at].work) {
            instructions[at] = Instruction { work, action: Action::Return { from } };
        }
    }
}

/// The scan for the loop that ends at `next`, if its body starts by testing a field of the item and skipping on.
fn scan_of(
    instructions: &[Instruction],
    next: usize,
    card_slots: &FxHashMap<StringId, Slot>,
) -> Option<Scan> {
    let Action::Next { item, target: body, .. } = instructions[next].action else { return None };
    let [get, test, rest @ ..] = instructions.get(usize::from(body)..next)? else { return None };
    let Action::Get { to: field, from, name } = get.action else { return None };
    let (left, right, comparison, when, target) = match test.action {
        Action::Equal { left, right, when, target } => (left, right, Comparison::EQUAL, when, target),
        Action::Compare { left, right, comparison, when, target } => (left, right, comparison, when, target),
        _ => return None,
    };
    let (operand, comparison) =
        if left == field { (right, comparison) } else { (left, comparison.mirrored()) };
    let is_the_test = from == item && field != item && (left == field) != (right == field) && operand != item;
    let (list, push_work) = match rest {
        &[Instruction { work, action: Action::Push { list, item: pushed } }]
            if pushed == item && ![item, field].contains(&list) =>
        {
            (Some(list), work)
        }
        _ => (None, 0),
    };
    let slot = *card_slots.get(&name.text())?;
    (is_the_test && usize::from(target) == next).then(|| Scan {
        name: name.text(),
        slot,
        field,
        operand,
        passing: if when { comparison.negated() } else { comparison },
        is_equality: matches!(test.action, Action::Equal { .. }),
        list,
        work: [u64::from(get.work) + u64::from(test.work), push_work.into(), instructions[next].work.into()],
    })
}
